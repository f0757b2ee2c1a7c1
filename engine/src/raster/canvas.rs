//! Draws nodes that are near enough to the picture for machine integers.

use std::collections::hash_map::Entry;
use std::hash::Hash;

use ahash::AHashMap;

use crate::tree::Level;

/// A node of at least this many pixels a side is drawn once and then copied. Below it, the look-up
/// costs more than the drawing that it saves.
const COPIED_SIDE: i64 = 8;

/// What a pixel says of its square.
pub(super) trait Ink {
    type Node: Copy + Eq + Hash;
    type Pixel: Copy;

    fn leaf_level(&self) -> Level;
    /// Whether there is nothing to draw.
    fn is_blank(&mut self, node: Self::Node, level: Level) -> bool;
    fn children(&self, node: Self::Node) -> [Self::Node; 4];
    /// The pixel that holds the whole of a node, which is not blank.
    fn pixel(&mut self, node: Self::Node, level: Level) -> Self::Pixel;
    /// Draws a leaf of two or more pixels a side, each of which is `CELLS` cells a side.
    fn leaf<const CELLS: usize>(&self, leaf: Self::Node, tile: Tile<Self::Pixel>);
}

/// The pixels of one leaf, of which any part may be out of the picture.
pub(super) struct Tile<'a, P> {
    pixels: &'a mut [P],
    size: [i64; 2],
    at: [i64; 2],
    pub side: usize,
}

impl<P: Copy> Tile<'_, P> {
    /// Sets one pixel.
    #[inline(always)]
    pub fn set(&mut self, column: usize, row: usize, pixel: P) {
        let (x, y) = (self.at[0] + column as i64, self.at[1] + row as i64);
        if (0..self.size[0]).contains(&x) && (0..self.size[1]).contains(&y) {
            self.pixels[(y * self.size[0] + x) as usize] = pixel;
        }
    }

    /// Sets a row to the first `side` of `pixels`.
    #[inline(always)]
    pub fn set_row(&mut self, row: usize, pixels: &[P; 32]) {
        let ([width, height], x, y) = (self.size, self.at[0], self.at[1] + row as i64);
        if !(0..height).contains(&y) {
            return;
        }
        let (first, last) = ((-x).max(0), (self.side as i64).min(width - x));
        let out = &mut self.pixels[(y * width + x + first) as usize..];
        let pixels = &pixels[first as usize..last as usize];
        // A copy of a known length is a few instructions; any other is a call.
        match pixels.len() {
            32 => out[..32].copy_from_slice(pixels),
            16 => out[..16].copy_from_slice(pixels),
            8 => out[..8].copy_from_slice(pixels),
            length => out[..length].copy_from_slice(pixels),
        }
    }
}

pub(super) struct Canvas<'a, I: Ink> {
    ink: I,
    shrink: Level,
    /// The raster's pixel that is the first of `pixels`.
    from: [i64; 2],
    width: i64,
    height: i64,
    /// All alike to begin with: blank squares are never drawn.
    pixels: &'a mut [I::Pixel],
    /// The first pixel of each node that has been drawn whole.
    drawn: AHashMap<I::Node, usize>,
}

impl<'a, I: Ink> Canvas<'a, I> {
    pub fn new(
        ink: I,
        shrink: Level,
        from: [usize; 2],
        width: usize,
        pixels: &'a mut [I::Pixel],
    ) -> Self {
        Canvas {
            ink,
            shrink,
            from: from.map(|from| from as i64),
            width: width as i64,
            height: pixels.len().checked_div(width).unwrap_or(0) as i64,
            pixels,
            drawn: AHashMap::new(),
        }
    }

    /// Draws the visible part of `node`, whose corner is at the raster's pixel `at`.
    pub fn draw(&mut self, node: I::Node, level: Level, at: [i64; 2]) {
        if self.height > 0 {
            self.node(node, level, at[0] - self.from[0], at[1] - self.from[1]);
        }
    }

    fn node(&mut self, node: I::Node, level: Level, x: i64, y: i64) {
        let side = 1i64 << level.saturating_sub(self.shrink);
        let outside = x >= self.width || y >= self.height || x <= -side || y <= -side;
        if outside || self.ink.is_blank(node, level) {
            return;
        }
        if level <= self.shrink {
            self.pixels[(y * self.width + x) as usize] = self.ink.pixel(node, level);
            return;
        }
        if side >= COPIED_SIDE && self.copy(node, x, y, side) {
            return;
        }
        if level == self.ink.leaf_level() {
            let tile = Tile {
                pixels: self.pixels,
                size: [self.width, self.height],
                at: [x, y],
                side: side as usize,
            };
            return match self.shrink {
                0 => self.ink.leaf::<1>(node, tile),
                1 => self.ink.leaf::<2>(node, tile),
                2 => self.ink.leaf::<4>(node, tile),
                3 => self.ink.leaf::<8>(node, tile),
                _ => self.ink.leaf::<16>(node, tile),
            };
        }
        let half = side / 2;
        let [nw, ne, sw, se] = self.ink.children(node);
        self.node(nw, level - 1, x, y);
        self.node(ne, level - 1, x + half, y);
        self.node(sw, level - 1, x, y + half);
        self.node(se, level - 1, x + half, y + half);
    }

    /// Copies an earlier drawing of `node`, or notes where this one will be and returns false.
    fn copy(&mut self, node: I::Node, x: i64, y: i64, side: i64) -> bool {
        if x < 0 || y < 0 || x + side > self.width || y + side > self.height {
            return false;
        }
        let (width, side) = (self.width as usize, side as usize);
        let to = y as usize * width + x as usize;
        match self.drawn.entry(node) {
            Entry::Vacant(entry) => {
                entry.insert(to);
                false
            }
            Entry::Occupied(entry) => {
                for row in 0..side {
                    let (from, to) = (entry.get() + row * width, to + row * width);
                    match side {
                        8 => self.pixels.copy_within(from..from + 8, to),
                        _ => self.pixels.copy_within(from..from + side, to),
                    }
                }
                true
            }
        }
    }
}
