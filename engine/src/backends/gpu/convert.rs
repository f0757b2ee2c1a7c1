//! Moving a pattern from a tree to the card and back.

use std::ops::ControlFlow;

use ahash::AHashSet;
use wgpu::BufferUsages;

use super::card::Card;
use super::field::Field;
use super::geometry::{Geometry, Place};
use super::{Extent, HALO, PLANE_WORDS, ROW_WORDS, SIDE, TRAILER_WORDS, word_at};
use crate::kernel::{LEAF_WORDS, leaf_word};
use crate::tree::{Block, Builder, Layout, Square, Tree};
use crate::{Control, Error, Point, Rect};

/// The side of the squares that go to and from a tree. Some rules split these into smaller leaves.
const LEAF: usize = 32;
/// Along a side of a tile.
const LEAVES: usize = SIDE as usize / LEAF;
/// The most that is on its way to or from the card at a time.
const CHUNK_BYTES: u64 = 16 << 20;

/// A row of a block, a byte for each eight columns.
type Bytes = [u8; 4 * ROW_WORDS];

/// Where a leaf's columns are in [`Bytes`].
fn leaf_bytes(column: usize) -> std::ops::Range<usize> {
    let start = HALO as usize / 8 + 4 * column;
    start..start + 4
}

/// Bit `j` of byte `i` becomes bit `i` of byte `j`.
fn transpose(bytes: [u8; 8]) -> [u8; 8] {
    let mut bits = u64::from_le_bytes(bytes);
    for (shift, mask) in [
        (7, 0x00aa_00aa_00aa_00aa),
        (14, 0x0000_cccc_0000_cccc),
        (28, 0xf0f0_f0f0),
    ] {
        let swapped = (bits ^ bits >> shift) & mask;
        bits ^= swapped | swapped << shift;
    }
    bits.to_le_bytes()
}

fn interleave(row: &Bytes) -> [u32; ROW_WORDS] {
    let quarters: [_; 4] = std::array::from_fn(|quarter| transpose(row.as_chunks().0[quarter]));
    std::array::from_fn(|word| u32::from_le_bytes(quarters.map(|bytes| bytes[word])))
}

fn straighten(words: [u32; ROW_WORDS]) -> Bytes {
    let quarter = |quarter: usize| transpose(words.map(|word| word.to_le_bytes()[quarter]));
    bytemuck::cast([0, 1, 2, 3].map(quarter))
}

/// The places that have cells. Coordinates count from `origin`, and `window` holds the pattern.
/// `allow` is asked now and then whether there may be so many.
pub(super) fn occupied_places(
    tree: &Tree,
    (origin, window): (&Point, &Rect),
    geometry: &Geometry,
    mut allow: impl FnMut(usize) -> Result<(), Error>,
) -> Result<Vec<Place>, Error> {
    let [left, top] = [&window.x - &origin.x, &window.y - &origin.y]
        .map(|at| i64::try_from(at).expect("the window is around the origin"));
    let mut places = AHashSet::new();
    let visited = tree.visit_level(Block::LEVEL, window, |x, y, _| {
        let is_new = places.insert(geometry.place(left + x, top + y));
        match is_new && places.len().is_multiple_of(1024) {
            true => allow(places.len()).map_or_else(ControlFlow::Break, ControlFlow::Continue),
            false => ControlFlow::Continue(()),
        }
    });
    visited
        .break_value()
        .map_or(Ok(Vec::from_iter(places)), Err)
}

/// Writes the leaves of a tile's square into words that are zero.
fn pack(tree: &Tree, square: &Rect, tile: &mut [u32]) -> Extent {
    let (mut nodes, mut extent) = ([[None; LEAVES]; LEAVES], [0; 2]);
    let _ = tree.visit_level::<()>(Block::LEVEL, square, |x, y, node| {
        nodes[y as usize / LEAF][x as usize / LEAF] = Some(node);
        ControlFlow::Continue(())
    });
    let mut rooms = [[0; Layout::MAX_WORDS]; LEAVES];
    for band in (0..LEAVES).filter(|&band| nodes[band].iter().any(Option::is_some)) {
        let leaves = nodes[band].iter().zip(&mut rooms);
        let leaves =
            leaves.map(|(node, room)| node.map(|node| tree.store().packed_block(node, room)));
        let leaves = Vec::from_iter(leaves);
        for (plane, words) in tile.chunks_mut(PLANE_WORDS).enumerate() {
            for y in band * LEAF..(band + 1) * LEAF {
                let mut row = Bytes::default();
                for (column, leaf) in leaves.iter().enumerate() {
                    let cells =
                        leaf.map_or(0, |leaf| leaf[plane * LEAF_WORDS + leaf_word(y % LEAF)]);
                    row[leaf_bytes(column)].copy_from_slice(&cells.to_le_bytes());
                }
                for (word, cells) in interleave(&row).into_iter().enumerate() {
                    words[word_at(y, word)] = cells;
                    extent[0] |= cells;
                    extent[1] |= u32::from(cells != 0) << ((y + HALO as usize) / 8);
                }
            }
        }
    }
    extent
}

/// Visits the leaves of a tile that are not empty, with their row and column.
fn unpack(
    tile: &[u32],
    mut visit: impl FnMut(usize, usize, &[u32]) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut leaves = [[0; Layout::MAX_WORDS]; LEAVES];
    for band in 0..LEAVES {
        for (plane, words) in tile.chunks(PLANE_WORDS).enumerate() {
            for y in 0..LEAF {
                let row = straighten(std::array::from_fn(|word| {
                    words[word_at(band * LEAF + y, word)]
                }));
                for (column, leaf) in leaves.iter_mut().enumerate() {
                    let cells = row[leaf_bytes(column)].try_into().expect("four bytes");
                    leaf[plane * LEAF_WORDS + leaf_word(y)] = u32::from_le_bytes(cells);
                }
            }
        }
        for (column, leaf) in leaves.iter().enumerate() {
            let leaf = &leaf[..tile.len() / PLANE_WORDS * LEAF_WORDS];
            if leaf.iter().any(|&cells| cells != 0) {
                visit(band, column, leaf)?;
            }
        }
    }
    Ok(())
}

impl Field {
    /// Each a shard, its first slot, and the numbers of some tiles that follow one another.
    fn chunks(&self) -> Vec<(usize, usize, std::ops::Range<usize>)> {
        let (most, mut chunks) = ((CHUNK_BYTES / self.tile_bytes) as usize, Vec::new());
        for (index, shard) in self.layout.shards.iter().enumerate() {
            for first in shard.own.clone().step_by(most) {
                chunks.push((
                    index,
                    first - shard.own.start,
                    first..shard.own.end.min(first + most),
                ));
            }
        }
        chunks
    }

    /// Fills empty tiles from a tree.
    pub(super) fn write(
        &mut self,
        (card, geometry): (&Card, &Geometry),
        (tree, origin): (&Tree, &Point),
        control: &Control,
    ) -> Result<(), Error> {
        let tile_words = self.tile_bytes as usize / size_of::<u32>();
        for (shard, slot, tiles) in self.chunks() {
            control.check()?;
            let mut words = vec![0; tiles.len() * tile_words];
            for (tile, words) in tiles.zip(words.chunks_mut(tile_words)) {
                let [x, y] = geometry.corner(self.layout.places[tile]);
                let square = Rect::new(&origin.x + x, &origin.y + y, SIDE as u32, SIDE as u32);
                let (planes, trailer) = words.split_at_mut(tile_words - TRAILER_WORDS);
                self.headers[tile].extent = pack(tree, &square, planes);
                trailer[TRAILER_WORDS - 2..].copy_from_slice(&self.headers[tile].stamp);
            }
            let at = self.tile_at((shard, slot));
            card.write(&self.buffers[shard], at, &words);
            card.run(card.encoder())?;
        }
        self.write_headers(card)
    }

    /// The cells, in the coordinates of the geometry.
    pub(super) fn read(
        &self,
        (card, geometry): (&Card, &Geometry),
        builder: &mut Builder,
    ) -> Result<Square, Error> {
        card.check()?;
        let bytes = CHUNK_BYTES.min(self.layout.places.len() as u64 * self.tile_bytes);
        let (results, mut leaves) = (card.buffer(bytes, BufferUsages::MAP_READ)?, Vec::new());
        for (shard, slot, tiles) in self.chunks() {
            let (mut commands, at) = (card.encoder(), self.tile_at((shard, slot)));
            let bytes = tiles.len() as u64 * self.tile_bytes;
            card.copy(
                &mut commands,
                (&self.buffers[shard], at),
                (&results, 0),
                bytes,
            );
            card.read(commands, &results, |words| {
                let all = tiles.zip(words.chunks(self.tile_bytes as usize / size_of::<u32>()));
                all.filter(|&(tile, _)| self.is_occupied(tile))
                    .try_for_each(|(tile, words)| {
                        let (planes, trailer) = words.split_at(words.len() - TRAILER_WORDS);
                        if !trailer.ends_with(&self.headers[tile].stamp) {
                            return Err(card.give_up_for_skipping());
                        }
                        // Leaves start at x = 0 and y = 1.
                        let [x, y] = geometry.corner(self.layout.places[tile]);
                        let [left, top] = [x, y - 1].map(|at| at / LEAF as i64);
                        unpack(planes, |row, column, words| {
                            let place = (top + row as i64, left + column as i64);
                            leaves.push((place, builder.packed_block(words)?));
                            Ok(())
                        })
                    })
            })??;
        }
        builder.assemble_level(Block::LEVEL, leaves)
    }
}
