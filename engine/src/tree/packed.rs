//! Squares of 32x32 cells in the words of [`Layout::Planes`], whichever bit planes a store has. Back
//! ends with a layout of their own read and write trees in these.

use bytemuck::{cast_slice, cast_slice_mut};

use super::{Builder, Layout, NodeId, Store};
use crate::Error;
use crate::kernel::{LEAF_WORDS, leaf_word, small_leaf_row};

impl Store {
    /// The words of a node of [`Block::LEVEL`](super::Block::LEVEL), for which it may use `room`.
    pub(crate) fn packed_block<'a>(
        &'a self,
        node: NodeId,
        room: &'a mut [u32; Layout::MAX_WORDS],
    ) -> &'a [u32] {
        let Layout::SmallPlanes(planes) = self.layout() else {
            return self.words(node);
        };
        let quad: [&[[u16; 16]]; 4] = self.children(node).map(|leaf| cast_slice(self.words(leaf)));
        let room = &mut room[..planes * LEAF_WORDS];
        for (plane, words) in room.as_chunks_mut::<LEAF_WORDS>().0.iter_mut().enumerate() {
            for y in 0..32 {
                let half = |side: usize| quad[y / 16 * 2 + side][plane][small_leaf_row(y % 16)];
                words[leaf_word(y)] = u32::from(half(0)) | u32::from(half(1)) << 16;
            }
        }
        room
    }
}

impl Builder<'_> {
    /// The reverse of [`Store::packed_block`].
    pub(crate) fn packed_block(&mut self, words: &[u32]) -> Result<NodeId, Error> {
        let layout @ Layout::SmallPlanes(_) = self.store().layout() else {
            return self.packed_leaf(words);
        };
        let (mut quad, mut leaf) = ([NodeId::EMPTY; 4], [0; Layout::MAX_WORDS / 4]);
        let leaf = &mut leaf[..layout.words()];
        for (corner, child) in quad.iter_mut().enumerate() {
            let planes: &mut [[u16; 16]] = cast_slice_mut(leaf);
            for (small, words) in planes.iter_mut().zip(words.as_chunks::<LEAF_WORDS>().0) {
                for y in 0..16 {
                    let row = words[leaf_word(corner / 2 * 16 + y)];
                    small[small_leaf_row(y)] = (row >> (corner % 2 * 16)) as u16;
                }
            }
            *child = self.packed_leaf(leaf)?;
        }
        self.join(quad)
    }
}
