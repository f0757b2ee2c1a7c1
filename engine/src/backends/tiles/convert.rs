//! Moving a pattern from a tree to tiles and back.

use std::ops::ControlFlow;

use num_bigint::BigInt;

use super::Tiles;
use super::border::{Border, bit_range};
use super::map::{TileMap, VOID, area, places};
use crate::backends::Context;
use crate::geometry::{Area, intersect};
use crate::kernel::{LEAF_WORDS, leaf_word, tile_word};
use crate::tree::{Block, Builder, Layout, Square, Tree};
use crate::{Error, Grid, Point, Rect};

/// Tiles have machine-sized coordinates: a pattern may span this many binary digits.
const WIDTH_BITS: u64 = 58;
const LEAF: i64 = 32;
/// The work of laying out one plane of a leaf.
pub(super) const LEAF_WORK: f64 = 700.0;

impl Tiles {
    /// Lays out a tree of bit planes that is not empty.
    pub(crate) fn from_tree(tree: &Tree, context: &Context, odd: bool) -> Result<Tiles, Error> {
        let rule = context.rule;
        let (origin, window) = frame(tree, rule.grid())?;
        let store = tree.store();
        let corner = -(1 << (WIDTH_BITS + 1));
        let mut map = TileMap::new(store.planes(), context.store.account().open());
        let mut room = [0; Layout::MAX_WORDS];
        let mut add_leaf = |x: i64, y: i64, leaf| {
            let cells = [x..x + LEAF, y..y + LEAF];
            let words = store
                .packed_block(leaf, &mut room)
                .as_chunks::<LEAF_WORDS>()
                .0;
            for place in places(&cells, 0) {
                let to = area(place, 0);
                let Some([columns, rows]) = intersect(&cells, &to) else {
                    continue;
                };
                let mask = bit_range(columns.start - to[0].start, columns.end - to[0].start);
                let turn = (x - to[0].start).rem_euclid(64) as u32;
                let tile = map.find_or_add(place, context.control)? as usize;
                for (plane, words) in map.cells[0][tile * words.len()..].iter_mut().zip(words) {
                    for row in rows.clone() {
                        let bits = u64::from(words[leaf_word((row - y) as usize)]);
                        plane[tile_word((row - to[1].start) as usize)] |=
                            bits.rotate_left(turn) & mask;
                    }
                }
            }
            context.spend(LEAF_WORK * store.planes() as f64)
        };
        let visited = tree.visit_level(Block::LEVEL, &window, |x, y, leaf| {
            match add_leaf(x + corner, y + corner, leaf) {
                Ok(()) => ControlFlow::Continue(()),
                Err(error) => ControlFlow::Break(error),
            }
        });
        visited.break_value().map_or(Ok(()), Err)?;
        let border = rule.grid().map(|grid| Border::new(grid, rule));
        if let Some(border) = &border {
            let tiles = map.tiles().collect();
            border.mirror(&mut map, 0, tiles, context.control)?;
        }
        let awake = map.places.len();
        Ok(Tiles {
            map,
            origin,
            border,
            phase: 0,
            odd,
            stride: 0,
            restless: 0,
            awake,
            steps: 0,
            uncharged: 0.0,
        })
    }

    pub(crate) fn to_tree(&self, builder: &mut Builder) -> Result<Square, Error> {
        let (map, phase) = (&self.map, self.phase);
        let mut wanted = Vec::new();
        for tile in map.tiles().filter(|&tile| !map.is_empty(phase, tile)) {
            // Leaves start at x = 0 and y = 1.
            let [x, y] = area(map.places[tile as usize], phase);
            for row in (y.start - 1).div_euclid(LEAF)..=(y.end - 2).div_euclid(LEAF) {
                wanted.extend(
                    (x.start.div_euclid(LEAF)..=(x.end - 1).div_euclid(LEAF))
                        .map(|column| (row, column)),
                );
            }
        }
        wanted.sort_unstable();
        wanted.dedup();
        let mut leaves = Vec::with_capacity(wanted.len());
        let mut words = [0; Layout::MAX_WORDS];
        let words = &mut words[..map.planes * LEAF_WORDS];
        for (row, column) in wanted {
            self.read_leaf(column * LEAF, row * LEAF + 1, words);
            let leaf = builder.packed_block(words)?;
            leaves.extend((!leaf.is_empty()).then_some(((row, column), leaf)));
        }
        let square = builder.assemble_level(Block::LEVEL, leaves)?;
        builder.shift(square, &self.origin.x, &self.origin.y)
    }

    /// The cells, but no ghosts, of the leaf whose top left cell is (`x`, `y`).
    fn read_leaf(&self, x: i64, y: i64, words: &mut [u32]) {
        words.fill(0);
        let whole: Area = [x..x + LEAF, y..y + LEAF];
        let inside = self.border.as_ref().map_or(&whole, Border::inside);
        let Some(cells) = intersect(&whole, inside) else {
            return;
        };
        for place in places(&cells, self.phase) {
            let (tile, from) = (self.map.find(place), area(place, self.phase));
            let Some([columns, rows]) = intersect(&cells, &from).filter(|_| tile != VOID) else {
                continue;
            };
            let mask = bit_range(columns.start - x, columns.end - x);
            let turn = (from[0].start - x).rem_euclid(64) as u32;
            for (words, plane) in words
                .as_chunks_mut::<LEAF_WORDS>()
                .0
                .iter_mut()
                .zip(self.map.tile(self.phase, tile))
            {
                for row in rows.clone() {
                    let bits = plane[tile_word((row - from[1].start) as usize)];
                    words[leaf_word((row - y) as usize)] |= (bits.rotate_left(turn) & mask) as u32;
                }
            }
        }
    }
}

/// The origin for a tree's tiles, and a window around it that holds the cells.
pub(crate) fn frame(tree: &Tree, grid: Option<&Grid>) -> Result<(Point, Rect), Error> {
    let mut origin = Point::default();
    if let Some(bounds) = (u64::from(tree.level()) > WIDTH_BITS)
        .then(|| tree.bounds())
        .flatten()
    {
        if bounds.width.bits().max(bounds.height.bits()) > WIDTH_BITS {
            return Err(Error::EngineUnsuited {
                reason: "it is over 2^58 cells across",
            });
        }
        // A bounded side stays where it is, and a coarse origin makes moving the tree back cheap.
        let coarse = |at: &BigInt, size: u32| {
            if size == 0 {
                at >> 40 << 40
            } else {
                BigInt::ZERO
            }
        };
        origin.x = coarse(&bounds.x, grid.map_or(0, Grid::width));
        origin.y = coarse(&bounds.y, grid.map_or(0, Grid::height));
    }
    let half = 1_u64 << (WIDTH_BITS + 1);
    let window = Rect::new(&origin.x - half, &origin.y - half, 2 * half, 2 * half);
    Ok((origin, window))
}
