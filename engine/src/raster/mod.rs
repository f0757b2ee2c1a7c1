//! Cells to pixels, at a cost that follows the pixels and not the pattern.
//!
//! A picture is never wider than the smallest power of two that holds it, so it meets at most four
//! squares of the tree of that size. Those are found by reading the bits of the big coordinates from
//! the root down; everything below them is drawn with machine integers.
//!
//! `nearest` and `places` find what is worth looking at, at a cost that follows the tree's depth.

mod canvas;
mod inks;
mod nearest;
mod pair;
mod places;
mod rows;
#[cfg(test)]
mod tests;

use num_traits::{Signed, ToPrimitive};

use crate::tree::{Block, Level, NodeId, Tree};
use crate::{BigInt, Point, Snapshot};
use canvas::{Canvas, Ink};
use inks::{Blend, Changes, Occupied, Shades, States};
use pair::{Pair, Square};

impl Snapshot {
    /// Fills `pixels`, which are rows of `width`, with the state of one cell each. The first pixel
    /// is the cell at `corner`.
    ///
    /// ```
    /// # use hashlife_engine::{Config, Point, Rule, Universe};
    /// let mut universe = Universe::new(Rule::life(), &Config::default())?;
    /// universe.set_cell(&Point::new(11, 20), 1)?;
    /// let mut pixels = [0; 4];
    /// universe.snapshot().raster_states(&Point::new(10, 20), 2, &mut pixels);
    /// assert_eq!(pixels, [0, 1, 0, 0]);
    /// # Ok::<(), hashlife_engine::Error>(())
    /// ```
    pub fn raster_states(&self, corner: &Point, width: usize, pixels: &mut [u8]) {
        let side = width.max(pixels.len() / width.max(1));
        Raster::new(self, corner, 0, side).states([0, 0], width, pixels);
    }
}

/// The part of a snapshot that a picture shows, ready to be drawn a piece at a time.
///
/// Each method fills `pixels`, which are rows of `width` that start at column and row `from`.
pub struct Raster<'a> {
    tree: &'a Tree,
    shrink: Level,
    level: Level,
    /// Squares of `level`, each with the pixel of its corner.
    squares: [(Square, [i64; 2]); 4],
}

impl std::fmt::Debug for Raster<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Raster").finish_non_exhaustive()
    }
}

impl<'a> Raster<'a> {
    /// Up to `side` by `side` pixels, each a square of 2^`shrink` cells a side. The first is the
    /// square that holds the cell `corner`.
    ///
    /// The squares are those of a macrocell file: each starts at a column that is a multiple of its
    /// side, and one row below such a multiple.
    pub fn new(cells: &'a Snapshot, corner: &Point, shrink: u32, side: usize) -> Raster<'a> {
        let tree = cells.tree();
        let level = shrink.saturating_add(side.next_power_of_two().ilog2());
        let level = level.max(Block::LEVEL);
        let span = level - shrink;
        // The first pixel, counted in pixels from the centre of the root.
        let first: [BigInt; 2] = [&corner.x >> shrink, (&corner.y - 1) >> shrink];
        let squares = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|step: [u8; 2]| {
            let place = [0, 1].map(|axis| (&first[axis] >> span) + step[axis]);
            let square = square(tree, level, &place);
            let at = [0, 1].map(|axis| ((&place[axis] << span) - &first[axis]).to_i64());
            (square, at.map(|at| at.expect("within two squares")))
        });
        Raster {
            tree,
            shrink,
            level,
            squares,
        }
    }

    /// The state of each cell.
    ///
    /// # Panics
    /// If a pixel is more than one cell.
    pub fn states(&self, from: [usize; 2], width: usize, pixels: &mut [u8]) {
        assert_eq!(self.shrink, 0, "only a single cell has a state");
        pixels.fill(0);
        self.draw(States(self.tree.store()), from, width, pixels);
    }

    /// 1 where a square has a live cell, and 0 elsewhere.
    pub fn occupied(&self, from: [usize; 2], width: usize, pixels: &mut [u8]) {
        pixels.fill(0);
        self.draw(Occupied(self.tree.store()), from, width, pixels);
    }

    /// The density of each square. A pixel is 0 only if its square is empty. A full square is 255
    /// and each halving of the density takes 8 off, down to a floor of 1, so a lone cell shows at
    /// every scale.
    pub fn shades(&self, from: [usize; 2], width: usize, pixels: &mut [u8]) {
        pixels.fill(0);
        let ink = Shades::new(self.tree.store(), self.shrink);
        self.draw(ink, from, width, pixels);
    }

    /// The mean colour of the live cells of each square, as `0x00RRGGBB`. The pixel of an empty
    /// square is left as it is. A square of many leaves is judged by one in its densest part.
    ///
    /// `tints` has for each state its blue, green and red times a weight, and then that weight,
    /// which is zero for state 0 alone.
    pub fn blend(
        &self,
        tints: &[[f32; 4]; 256],
        from: [usize; 2],
        width: usize,
        pixels: &mut [u32],
    ) {
        self.draw(Blend::new(self.tree.store(), tints), from, width, pixels);
    }

    /// 1 where any cell of the square has another state in `other`, a raster of the same pixels,
    /// and 0 elsewhere. Cells are not compared between rules that store them differently.
    pub fn changes(&self, other: &Raster, from: [usize; 2], width: usize, pixels: &mut [u8]) {
        pixels.fill(0);
        let Some(pair) = Pair::new(self.tree, other.tree) else {
            return;
        };
        let mut parts = Vec::new();
        for (&(square, at), &(other, _)) in self.squares.iter().zip(&other.squares) {
            for (nodes, level, child) in pair.align([square, other]) {
                let at = self.place(at, square.corner, level, child);
                parts.push((nodes, level, at));
            }
        }
        let mut canvas = Canvas::new(Changes(pair), self.shrink, from, width, pixels);
        for (nodes, level, at) in parts {
            canvas.draw(nodes, level, at);
        }
    }

    fn draw<I: Ink<Node = NodeId>>(
        &self,
        ink: I,
        from: [usize; 2],
        width: usize,
        pixels: &mut [I::Pixel],
    ) {
        let mut canvas = Canvas::new(ink, self.shrink, from, width, pixels);
        for (square, at) in self.squares {
            let at = self.place(at, square.corner, square.level, square.corner);
            canvas.draw(square.node, square.level, at);
        }
    }

    /// The first pixel of a node of `level`, which is that `child` of the node in that `corner` of
    /// the square whose first pixel is `at`.
    fn place(&self, at: [i64; 2], corner: usize, level: Level, child: usize) -> [i64; 2] {
        let side = |level: Level| 1_i64 << level.saturating_sub(self.shrink);
        [0, 1].map(|axis| {
            let far = |corner: usize| (corner >> axis & 1) as i64;
            at[axis]
                + far(corner) * (side(self.level) - side(level + 1))
                + far(child) * (side(level + 1) - side(level))
        })
    }
}

/// The square of `level` in the given column and row of such squares, counted from the centre.
fn square(tree: &Tree, level: Level, place: &[BigInt; 2]) -> Square {
    let corner = usize::from(place[0].is_negative()) + 2 * usize::from(place[1].is_negative());
    let depth = u64::from(tree.level().saturating_sub(level).max(1));
    let half = BigInt::from(1) << (depth - 1);
    let place = place.each_ref().map(|place| place + &half);
    let outside = |place: &BigInt| place.is_negative() || place.bits() > depth;
    let mut node = match place.iter().any(outside) {
        true => NodeId::EMPTY,
        false => tree.root(),
    };
    for bit in (0..depth).rev() {
        if node.is_empty() {
            break;
        }
        let child = usize::from(place[0].bit(bit)) + 2 * usize::from(place[1].bit(bit));
        node = tree.store().children(node)[child];
    }
    Square {
        node,
        level: level.min(tree.level() - 1),
        corner,
    }
}
