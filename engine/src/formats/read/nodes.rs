//! The numbered nodes of a macrocell file, as they become nodes of our tree.
//!
//! The file's smallest nodes are smaller than our leaves. Up to 8x8 they are kept as one `u64`
//! for each plane, and above that as four children, until there are enough to make a leaf.

use std::collections::TryReserveError;

use crate::Error;
use crate::tree::{Block, Builder, Level, NodeId};

/// The level of a square that fits a `u64`, as a byte for each row.
pub(super) const WORD_LEVEL: Level = 3;

/// Stands in `levels` for a level that is in `tall`.
const TALL: u8 = u8::MAX;

/// Four node numbers, or at level 1 four states: nw, ne, sw, se.
pub(super) type Children = [u32; 4];

pub(super) struct Nodes<'a, 'b> {
    builder: &'a mut Builder<'b>,
    leaf_level: Level,
    planes: usize,
    /// By number, each node's level, and its place in the list for that level: `words` up to 8x8,
    /// then `quads`, and `trees` from the leaves on. Node 0 is the empty square of every level, and
    /// has place 0 in each list. A large file is mostly these, so they are kept small.
    levels: Vec<u8>,
    places: Vec<u32>,
    /// The levels that do not fit a byte, by rising number.
    tall: Vec<(usize, Level)>,
    trees: Vec<NodeId>,
    words: Vec<u64>,
    quads: Vec<Children>,
    block: Block,
}

impl<'a, 'b> Nodes<'a, 'b> {
    pub fn new(builder: &'a mut Builder<'b>) -> Self {
        let (leaf_level, planes) = (builder.store().leaf_level(), builder.store().planes());
        Nodes {
            builder,
            leaf_level,
            planes,
            levels: vec![0],
            places: vec![0],
            tall: vec![],
            trees: vec![NodeId::EMPTY],
            words: vec![0; planes],
            quads: vec![[0; 4]],
            block: Block::EMPTY,
        }
    }

    /// The number of the last node.
    pub fn last(&self) -> usize {
        self.levels.len() - 1
    }

    /// The level of a node, if it exists.
    #[inline]
    pub fn level(&self, number: usize) -> Option<Level> {
        match *self.levels.get(number)? {
            TALL => Some(self.tall[self.tall.partition_point(|tall| tall.0 < number)].1),
            level => Some(level.into()),
        }
    }

    /// The memory that is held outside the tree.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.levels[..])
            + size_of_val(&self.places[..])
            + size_of_val(&self.tall[..])
            + size_of_val(&self.trees[..])
            + size_of_val(&self.words[..])
            + size_of_val(&self.quads[..])
    }

    /// Makes room for `count` more nodes, so that a lack of it is an error and not an abort.
    pub fn make_room(&mut self, count: usize) -> Result<(), TryReserveError> {
        self.levels.try_reserve(count)?;
        self.places.try_reserve(count)?;
        self.trees.try_reserve(count)?;
        self.words.try_reserve(count * self.planes)?;
        self.quads.try_reserve(count)
    }

    /// Adds an 8x8 square of cells in state 1.
    pub fn push_bits(&mut self, bits: u64) -> Result<(), Error> {
        self.push_words(WORD_LEVEL, |_, plane| if plane == 0 { bits } else { 0 })
    }

    /// Adds a node whose children exist and are one level lower, or whose states the rule has.
    pub fn push(&mut self, level: Level, children: Children) -> Result<(), Error> {
        if level <= WORD_LEVEL {
            let half = 1 << (level - 1);
            self.push_words(level, |nodes, plane| {
                let [nw, ne, sw, se] = children.map(|child| match level {
                    1 => u64::from(child >> plane & 1),
                    _ => nodes.words[nodes.place(child) + plane],
                });
                nw | ne << half | (sw | se << half) << (8 * half)
            })
        } else if level < self.leaf_level {
            self.quads.push(children);
            self.record(level, self.quads.len() - 1);
            Ok(())
        } else if level == self.leaf_level {
            self.clear_block();
            self.paint_children(children, level, 0, 0);
            self.push_block()
        } else {
            let quad = children.map(|child| self.trees[self.place(child)]);
            self.trees.push(self.builder.join(quad)?);
            self.record(level, self.trees.len() - 1);
            Ok(())
        }
    }

    fn push_words(
        &mut self,
        level: Level,
        word: impl Fn(&Self, usize) -> u64,
    ) -> Result<(), Error> {
        let place = self.words.len();
        for plane in 0..self.planes {
            self.words.push(word(self, plane));
        }
        if level < self.leaf_level {
            self.record(level, place);
            return Ok(());
        }
        self.clear_block();
        self.paint(level, place, 0, 0);
        self.words.truncate(place);
        self.push_block()
    }

    fn push_block(&mut self) -> Result<(), Error> {
        self.trees.push(self.builder.leaf(&self.block)?);
        self.record(self.leaf_level, self.trees.len() - 1);
        Ok(())
    }

    #[inline]
    fn record(&mut self, level: Level, place: usize) {
        if level >= TALL.into() {
            self.tall.push((self.levels.len(), level));
        }
        self.levels.push(level.min(TALL.into()) as u8);
        self.places.push(place as u32);
    }

    #[inline]
    fn place(&self, number: u32) -> usize {
        self.places[number as usize] as usize
    }

    /// The last node, which is the root, and its level.
    pub fn finish(mut self) -> Result<(NodeId, Level), Error> {
        let level = self.level(self.last()).unwrap_or(0);
        let place = self.place(self.last() as u32);
        if level >= self.leaf_level {
            return Ok((self.trees[place], level));
        }
        let margin = ((1 << self.leaf_level) - (1 << level)) / 2;
        self.clear_block();
        if place != 0 {
            self.paint(level, place, margin, margin);
        }
        Ok((self.builder.leaf(&self.block)?, self.leaf_level))
    }

    fn clear_block(&mut self) {
        self.block.planes[..self.planes].fill([0; 32]);
    }

    fn paint_children(&mut self, children: Children, level: Level, x: usize, y: usize) {
        let half = 1 << (level - 1);
        for (i, child) in children.into_iter().enumerate() {
            if child != 0 {
                let (x, y) = (x + i % 2 * half, y + i / 2 * half);
                self.paint(level - 1, self.place(child), x, y);
            }
        }
    }

    /// Paints a node that is no larger than a leaf, and is not in the tree.
    #[inline(always)]
    fn paint(&mut self, level: Level, place: usize, x: usize, y: usize) {
        if level > WORD_LEVEL {
            return self.paint_children(self.quads[place], level, x, y);
        }
        let words = &self.words[place..][..self.planes];
        for (plane, word) in self.block.planes.iter_mut().zip(words) {
            for (row, byte) in plane[y..y + 8].iter_mut().zip(word.to_le_bytes()) {
                *row |= u32::from(byte) << x;
            }
        }
    }
}
