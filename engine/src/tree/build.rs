//! Making trees on one thread.

use std::hash::Hash;

use super::memo::{FREE_BYTES, Memo};
use super::pages::can_map;
use super::sort::sort_by;
use super::store::hash_leaf;
use super::{
    Account, Block, Cursors, Full, Heap, Keep, Key, Layout, Level, MAX_LEVEL, MIN_LEVEL, NodeId,
    Quad, Store, Tag, Tree,
};
use crate::{Control, Error};

/// More stack than any recursion takes for a level of a tree.
const STACK_PER_LEVEL: usize = 2 << 10;
/// Parts of a walk below this share of it are not reported.
const LEAST_SHARE: f64 = 1.0 / 4096.0;

/// A node and its level, taken as centred on the origin. It is valid while its builder lives.
pub(crate) type Square = (NodeId, Level);

/// Makes nodes, under its heap's [`Control`]. It never collects, so all that it has made stays
/// valid while it lives.
pub(crate) struct Builder<'a> {
    heap: &'a mut Heap,
    cursors: Cursors,
    /// The part of the progress bar that the present walk fills: its start and its length.
    progress: (f64, f64),
}

impl Heap {
    fn with_builder<T, E: From<Error>>(
        &mut self,
        make: impl FnOnce(&mut Builder) -> Result<T, E>,
    ) -> Result<T, E> {
        if self.is_due() {
            self.collect(&[], Keep::FewResults)?;
        }
        self.settle(None)?;
        make(&mut Builder {
            heap: self,
            cursors: Cursors::default(),
            progress: (0.0, 0.0),
        })
    }

    /// The tree that `make` builds. It has one try, so garbage that may be in its way goes first.
    pub(super) fn build<E: From<Error>>(
        &mut self,
        make: impl FnOnce(&mut Builder) -> Result<Square, E>,
    ) -> Result<Tree, E> {
        let allowed = (self.account().refused_at()).unwrap_or(self.account().limit());
        if self.sheddable_bytes() > allowed / 16 {
            self.shed()?;
        }
        let square = self.with_builder(|builder| -> Result<Square, E> {
            let square = make(builder)?;
            Ok(builder.tighten(square)?)
        })?;
        self.note_all_live();
        Ok(self.pin(square))
    }

    /// Like `build`, but if memory runs out it collects and calls `make` again.
    pub(crate) fn edit(
        &mut self,
        make: impl Fn(&mut Builder) -> Result<Square, Error>,
    ) -> Result<Tree, Error> {
        let square =
            self.retry(|builder| make(builder).and_then(|square| builder.tighten(square)))?;
        Ok(self.pin(square))
    }

    /// Keeps a tree's cells in a square of at least `level`, which is not tightened.
    pub(crate) fn pin_widened(&mut self, tree: &Tree, level: Level) -> Result<Tree, Error> {
        let wide = self.retry(|builder| builder.widen(tree.square(), level))?;
        Ok(self.pin(wide))
    }

    /// Calls `make` until it has memory enough, collecting harder each time.
    pub(crate) fn retry<T>(
        &mut self,
        make: impl Fn(&mut Builder) -> Result<T, Error>,
    ) -> Result<T, Error> {
        for keep in [Keep::UsefulResults, Keep::Little] {
            match self.with_builder(&make) {
                Err(error) if error.is_lack_of_memory() => {
                    self.collect(&[], keep)?;
                }
                outcome => return outcome,
            }
        }
        self.trim();
        self.with_builder(make)
    }
}

impl Drop for Builder<'_> {
    fn drop(&mut self) {
        self.heap.give_back(&mut self.cursors);
    }
}

impl Tree {
    pub(crate) fn square(&self) -> Square {
        (self.root(), self.level())
    }
}

impl Builder<'_> {
    pub(crate) fn store(&self) -> &Store {
        self.heap.store()
    }

    pub(crate) fn account(&self) -> &std::sync::Arc<Account> {
        self.heap.account()
    }

    #[inline(always)]
    pub(crate) fn control(&self) -> &Control {
        self.heap.control()
    }

    /// Makes the walks from here on report to the control. Their number is not known, so each
    /// fills three quarters of what is left.
    pub(crate) fn report_progress(&mut self) {
        self.progress = (0.0, 0.75);
    }

    /// Runs `work`, which makes many small walks, without reporting each.
    pub(super) fn quietly<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let progress = std::mem::take(&mut self.progress);
        let outcome = work(self);
        self.progress = progress;
        outcome
    }

    /// Runs a walk over a tree, which remembers what it has made of each key.
    pub(super) fn walk<K: Hash + Eq, T>(
        &mut self,
        walk: impl FnOnce(&mut Self, &mut Memo<K, NodeId>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (start, share) = self.progress;
        let mut memo = Memo::new(self.account(), self.control());
        let outcome = walk(self, &mut memo);
        self.progress = (start + share, share / 4.0);
        outcome
    }

    #[inline(always)]
    fn intern(
        &mut self,
        attempt: impl Fn(&Heap, &mut Cursors) -> Result<NodeId, Full>,
    ) -> Result<NodeId, Error> {
        self.control().check()?;
        loop {
            match attempt(self.heap, &mut self.cursors) {
                Ok(node) => return Ok(node),
                Err(full) => self.make_room(full)?,
            }
        }
    }

    #[cold]
    fn make_room(&mut self, full: Full) -> Result<(), Error> {
        self.heap.give_back(&mut self.cursors);
        if !self.heap.grow(full) {
            self.control().check()?;
            return Err(self.account().out_of_memory());
        }
        self.heap.settle(None)
    }

    /// The node with these children, which are all of one level.
    pub(crate) fn join(&mut self, quad: Quad) -> Result<NodeId, Error> {
        self.record(Key::new(quad), Tag::NODE)
    }

    pub(crate) fn record(&mut self, key: Key, tag: Tag) -> Result<NodeId, Error> {
        if key.is_empty() {
            return Ok(NodeId::EMPTY);
        }
        self.intern(|heap, cursors| heap.intern_record(cursors, key, tag, key.hash(tag)))
    }

    /// The leaf with the cells at the block's top left corner.
    pub(crate) fn leaf(&mut self, block: &Block) -> Result<NodeId, Error> {
        let (layout, mut words) = (self.store().layout(), [0; Layout::MAX_WORDS]);
        let words = &mut words[..layout.words()];
        layout.pack(block, words);
        self.packed_leaf(words)
    }

    /// The leaf with these words; see [`Layout`].
    pub(crate) fn packed_leaf(&mut self, words: &[u32]) -> Result<NodeId, Error> {
        let hash = hash_leaf(words);
        self.intern(|heap, cursors| heap.intern_leaf(cursors, words, hash))
    }

    /// The same cells in a square of at least `level`.
    pub(crate) fn widen(
        &mut self,
        (mut node, from): Square,
        level: Level,
    ) -> Result<Square, Error> {
        if level > MAX_LEVEL {
            let what = "the number of binary digits in a coordinate or a step";
            return Err(Error::TooLarge {
                what,
                limit: MAX_LEVEL.into(),
            });
        }
        // A stack that cannot grow would be a panic.
        if level > 1024 && !can_map(level as usize * STACK_PER_LEVEL) {
            let most = (10..)
                .map(|bits| 1 << bits)
                .take_while(|&levels| can_map(levels * STACK_PER_LEVEL));
            return Err(Error::TooLarge {
                what: "in the memory that this process may map, the number of binary digits in a coordinate or a step",
                limit: most.last().unwrap_or(1024) as u64,
            });
        }
        for current in from..level {
            let quad = if current == self.store().leaf_level() {
                self.split_leaf(node)?
            } else {
                let mut quad = self.store().children(node);
                for (corner, child) in quad.iter_mut().enumerate() {
                    let mut padded = [NodeId::EMPTY; 4];
                    padded[3 - corner] = *child;
                    *child = self.join(padded)?;
                }
                quad
            };
            node = self.join(quad)?;
        }
        Ok((node, from.max(level)))
    }

    /// Four leaves with the given one at their centre.
    fn split_leaf(&mut self, leaf: NodeId) -> Result<Quad, Error> {
        let half = 1 << (self.store().leaf_level() - 1);
        let mut quad = [NodeId::EMPTY; 4];
        for (corner, child) in quad.iter_mut().enumerate() {
            let mut around = [NodeId::EMPTY; 4];
            around[3 - corner] = leaf;
            *child = self.leaf_window(around, half, half)?;
        }
        Ok(quad)
    }

    /// The same cells in the smallest square that a tree may have.
    pub(super) fn tighten(&mut self, square: Square) -> Result<Square, Error> {
        let (mut node, mut level) = self.widen(square, MIN_LEVEL)?;
        while level > MIN_LEVEL {
            let quads = self
                .store()
                .children(node)
                .map(|child| self.store().children(child));
            let centre: Quad = std::array::from_fn(|corner| quads[corner][3 - corner]);
            let occupied = |nodes: &[NodeId]| nodes.iter().filter(|node| !node.is_empty()).count();
            if occupied(quads.as_flattened()) > occupied(&centre) {
                break;
            }
            (node, level) = (self.join(centre)?, level - 1);
        }
        self.widen((node, level), level)
    }

    /// The tree of these leaves, each given once with its row and column, counted in leaves from
    /// the one whose top left cell is (0, 1).
    pub(crate) fn assemble(&mut self, leaves: Vec<((i64, i64), NodeId)>) -> Result<Square, Error> {
        self.assemble_level(self.store().leaf_level(), leaves)
    }

    /// The same for nodes of any one level.
    pub(crate) fn assemble_level(
        &mut self,
        mut level: Level,
        mut nodes: Vec<((i64, i64), NodeId)>,
    ) -> Result<Square, Error> {
        // The list and its parents.
        let bytes = 2 * size_of_val(&nodes[..]);
        let _memory = self
            .account()
            .reserve(bytes.saturating_sub(FREE_BYTES) as u64, self.control())?;
        let central = |(row, column): (i64, i64)| matches!((row, column), (-1..=0, -1..=0));
        while !nodes.iter().all(|&(place, _)| central(place)) {
            let parent = |&((row, column), _): &((i64, i64), NodeId)| (row >> 1, column >> 1);
            sort_by(
                &mut nodes,
                &|a, b| parent(a).cmp(&parent(b)),
                self.control(),
            )?;
            let mut parents = Vec::with_capacity(nodes.len() / 2);
            for siblings in nodes.chunk_by(|a, b| parent(a) == parent(b)) {
                let mut quad = [NodeId::EMPTY; 4];
                for &((row, column), node) in siblings {
                    quad[(2 * (row & 1) + (column & 1)) as usize] = node;
                }
                parents.push((parent(&siblings[0]), self.join(quad)?));
            }
            (nodes, level) = (parents, level + 1);
        }
        let mut quad = [NodeId::EMPTY; 4];
        for ((row, column), node) in nodes {
            quad[(2 * (row + 1) + column + 1) as usize] = node;
        }
        Ok((self.join(quad)?, level + 1))
    }

    /// The tree of the leaves that `leaf` draws, given their top left cells, in a rectangle of this
    /// size. Its corner is taken as (0, 0), and lands on the cell (0, 1).
    pub(crate) fn draw(
        &mut self,
        size: [u64; 2],
        leaf: &impl Fn(u64, u64) -> Block,
    ) -> Result<Square, Error> {
        let level = size[0]
            .max(size[1])
            .next_power_of_two()
            .ilog2()
            .max(MIN_LEVEL);
        let (start, share) = std::mem::take(&mut self.progress);
        let mut done = 0;
        let area = size[0] as f64 * size[1] as f64;
        let node = self.draw_node([0, 0], level, size, &mut |builder, x, y| {
            done += 1_u64 << (2 * builder.store().leaf_level());
            builder
                .control()
                .set_progress(start + share * (done as f64 / area).min(1.0));
            builder.leaf(&leaf(x, y))
        })?;
        self.progress = (start + share, share / 4.0);
        Ok((
            self.join([NodeId::EMPTY, NodeId::EMPTY, NodeId::EMPTY, node])?,
            level + 1,
        ))
    }

    fn draw_node(
        &mut self,
        [x, y]: [u64; 2],
        level: Level,
        size: [u64; 2],
        leaf: &mut impl FnMut(&mut Self, u64, u64) -> Result<NodeId, Error>,
    ) -> Result<NodeId, Error> {
        if x >= size[0] || y >= size[1] {
            return Ok(NodeId::EMPTY);
        } else if level == self.store().leaf_level() {
            return leaf(self, x, y);
        }
        self.join_with(level, |builder, corner| {
            let [east, south] = [corner % 2, corner / 2].map(|half| (half as u64) << (level - 1));
            builder.draw_node([x + east, y + south], level - 1, size, leaf)
        })
    }

    /// The node whose children are `make(self, 0)` to `make(self, 3)`.
    #[inline(always)]
    pub(super) fn join_with(
        &mut self,
        level: Level,
        mut make: impl FnMut(&mut Self, usize) -> Result<NodeId, Error>,
    ) -> Result<NodeId, Error> {
        let mut quad = [NodeId::EMPTY; 4];
        let (start, share) = self.progress;
        for (corner, child) in quad.iter_mut().enumerate() {
            if share > LEAST_SHARE {
                self.progress = (start + corner as f64 * share / 4.0, share / 4.0);
                self.control().set_progress(self.progress.0);
            }
            *child = super::deeper(level, || make(self, corner))?;
        }
        self.progress = (start, share);
        self.join(quad)
    }
}
