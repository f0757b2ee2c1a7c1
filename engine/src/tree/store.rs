//! The nodes themselves, and the handle that keeps a tree of them alive.

use std::ops::Range;
use std::sync::{Arc, Weak};

use super::node::{Record, fold};
use super::pages::Source;
use super::segments::{Leaves, Segments, View};
use super::stamps::{Stamps, StampsView};
use super::{Block, Heat, Key, Layout, Level, MIN_LEVEL, NodeId, Quad, Tag};
use crate::kernel::prefetch;

/// Records in a segment, in binary digits: three huge pages.
const RECORD_SHIFT: u32 = 18;
/// Every word of a freed leaf, in a debug build.
pub(super) const POISON: u32 = 0xdead_beef;

/// The two kinds of slot, which also index arrays with an entry for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Records,
    Leaves,
}

/// The nodes of one heap. Anyone who holds a [`Tree`] may read its nodes at any time.
pub(crate) struct Store {
    records: Segments<Record, RECORD_SHIFT>,
    leaves: Leaves,
    heat: Heat,
    /// For each [`Kind`].
    stamps: [Stamps; 2],
    layout: Layout,
}

#[inline(always)]
pub(super) fn hash_leaf(leaf: &[u32]) -> u64 {
    let (mut sum, mut salt) = (0_u64, 0x2d35_8dcc_aa6c_78a5_u64);
    for words in leaf.as_chunks::<4>().0 {
        let [a, b]: [u64; 2] = bytemuck::cast(*words);
        sum = sum.wrapping_add(fold(a ^ salt, b ^ salt.rotate_left(29)));
        salt = salt.wrapping_add(0x9e37_79b9_7f4a_7c15);
    }
    fold(sum, 0xa076_1d64_78bd_642f)
}

/// The memory behind the slots.
impl Store {
    pub(super) fn new(layout: Layout, source: Source) -> Option<Store> {
        Some(Store {
            records: Segments::new(source, 1)?,
            leaves: Leaves(Segments::new(source, layout.words())?),
            heat: Heat(Segments::new(source, 1)?),
            stamps: [Stamps::new(source)?, Stamps::new(source)?],
            layout,
        })
    }

    /// A record counts its byte of heat.
    pub(super) fn slot_bytes(&self, kind: Kind) -> usize {
        match kind {
            Kind::Records => size_of::<Record>() + 1,
            Kind::Leaves => 4 * self.layout.words(),
        }
    }

    pub(super) fn segment_slots(kind: Kind) -> usize {
        match kind {
            Kind::Records => 1 << RECORD_SHIFT,
            Kind::Leaves => Leaves::SEGMENT_SLOTS,
        }
    }

    /// Makes `slot` exist, if the system allows.
    pub(super) fn extend_to(&self, kind: Kind, slot: usize) -> bool {
        let exists = match kind {
            Kind::Records => self.records.extend_to(slot) && self.heat.0.extend_to(slot),
            Kind::Leaves => self.leaves.0.extend_to(slot),
        };
        exists && self.stamps[kind as usize].extend_to(slot)
    }

    /// Makes the ids of a freed slot stale, and overwrites it for whoever still holds a reference:
    /// a record gets children that panic when they are read, and a leaf gets [`POISON`].
    ///
    /// # Safety
    /// No valid [`NodeId`] may name the slot, and no cursor may hold it.
    #[allow(unsafe_code)]
    pub(super) unsafe fn poison(&self, kind: Kind, slot: u32) {
        self.stamps[kind as usize].note_freed(slot);
        match kind {
            Kind::Records => {
                let children = Key::new([NodeId::UNKNOWN; 4]);
                self.records().at(slot).fill(children, Tag::NODE);
            }
            Kind::Leaves => {
                let words = &[POISON; Layout::MAX_WORDS][..self.layout.words()];
                // SAFETY: the caller's.
                unsafe { self.leaves.fill(slot, words) }
            }
        }
    }

    /// In a debug build, panics if this node or leaf has been collected.
    #[inline(always)]
    pub(super) fn check(&self, node: NodeId) {
        self.stamps[usize::from(node.is_leaf())].view().check(node);
    }

    /// The id of the leaf that is in this slot now.
    #[inline(always)]
    pub(super) fn leaf_id(&self, slot: u32) -> NodeId {
        NodeId::leaf(slot, self.stamps[Kind::Leaves as usize].view().of(slot))
    }

    /// See [`Segments::release`].
    ///
    /// # Safety
    /// No valid [`NodeId`] may name one of the slots, and no cursor may hold one.
    #[allow(unsafe_code)]
    pub(super) unsafe fn release(&self, kind: Kind, slots: Range<usize>) -> Range<usize> {
        // SAFETY: a slot is read only through a valid id.
        unsafe {
            match kind {
                Kind::Records => self.records.release(slots),
                Kind::Leaves => self.leaves.0.release(slots),
            }
        }
    }

    /// See [`Segments::reuse`].
    pub(super) fn reuse(&self, kind: Kind, slot: usize) {
        match kind {
            Kind::Records => self.records.reuse(slot),
            Kind::Leaves => self.leaves.0.reuse(slot),
        }
    }

    pub(super) fn note_whole(&self, kind: Kind, slot: usize) {
        match kind {
            Kind::Records => self.records.note_whole(slot),
            Kind::Leaves => self.leaves.0.note_whole(slot),
        }
    }

    #[inline(always)]
    pub(super) fn leaves(&self) -> &Leaves {
        &self.leaves
    }

    pub(crate) fn heat(&self) -> &Heat {
        &self.heat
    }
}

impl Store {
    #[inline(always)]
    pub(crate) fn layout(&self) -> Layout {
        self.layout
    }

    #[inline(always)]
    pub(crate) fn leaf_level(&self) -> Level {
        self.layout.leaf_level()
    }

    /// The bits in a state.
    #[inline(always)]
    pub(crate) fn planes(&self) -> usize {
        self.layout.planes()
    }

    #[inline(always)]
    pub(crate) fn records(&self) -> Records<'_> {
        Records {
            slots: self.records.view(),
            stamps: self.stamps[Kind::Records as usize].view(),
        }
    }

    #[inline(always)]
    pub(crate) fn record(&self, node: NodeId) -> &Record {
        self.records().get(node)
    }

    #[inline(always)]
    pub(crate) fn children(&self, node: NodeId) -> Quad {
        self.record(node).key().quad()
    }

    /// A leaf as it is stored; see [`Layout`].
    #[inline(always)]
    pub(crate) fn words(&self, leaf: NodeId) -> &[u32] {
        debug_assert!(leaf.is_leaf() || leaf.is_empty(), "{leaf:x?} is not a leaf");
        self.check(leaf);
        self.leaves.get(leaf.slot())
    }

    pub(crate) fn block(&self, leaf: NodeId) -> Block {
        self.layout.unpack(self.words(leaf))
    }

    /// The rows of a leaf's cells that are not in state 0; bit `x` is column `x`.
    #[inline]
    pub(crate) fn bits(&self, leaf: NodeId) -> [u32; 32] {
        let words = self.words(leaf);
        let mut rows = self.layout.plane(words, 0);
        for bit in 1..self.planes() {
            for (row, more) in rows.iter_mut().zip(self.layout.plane(words, bit)) {
                *row |= more;
            }
        }
        rows
    }

    #[inline(always)]
    pub(crate) fn prefetch_leaf(&self, leaf: NodeId) {
        let words = self.leaves.address(leaf.slot());
        prefetch(words);
        prefetch(words.wrapping_add(self.layout.words() - 1));
    }
}

/// The records of a store, borrowed so that their address and number stay in registers.
#[derive(Clone, Copy)]
pub(crate) struct Records<'a> {
    slots: View<'a, Record, RECORD_SHIFT>,
    stamps: StampsView<'a>,
}

impl<'a> Records<'a> {
    #[inline(always)]
    pub(crate) fn get(self, node: NodeId) -> &'a Record {
        debug_assert!(!node.is_leaf() || !node.is_known(), "{node:x?} is a leaf");
        self.stamps.check(node);
        self.at(node.record_slot())
    }

    /// Whatever is in a slot now.
    #[inline(always)]
    pub(super) fn at(self, slot: u32) -> &'a Record {
        self.slots.get(slot)
    }

    /// The id of the record that is in this slot now.
    #[inline(always)]
    pub(super) fn id(self, slot: u32) -> NodeId {
        NodeId::record(slot, self.stamps.of(slot))
    }

    #[inline(always)]
    pub(crate) fn prefetch(self, node: NodeId) {
        let record = self.slots.address(node.record_slot(), 1);
        // A quarter of the records straddle two cache lines.
        prefetch(record);
        prefetch(record.cast::<u8>().wrapping_add(size_of::<Record>() - 1));
    }
}

struct Root {
    store: Arc<Store>,
    node: NodeId,
    level: Level,
}

impl Root {
    fn new(store: &Arc<Store>, node: NodeId, level: Level) -> Arc<Root> {
        let store = Arc::clone(store);
        Arc::new(Root { store, node, level })
    }
}

/// What a collection must keep: every tree that may still exist, and the work of waiting jumps.
#[derive(Default)]
pub(super) struct Roots {
    trees: Vec<Arc<Root>>,
    /// How many of the first trees the last collection kept, and whether one has gone since.
    kept: usize,
    kept_one_is_gone: bool,
    /// The nodes that each interrupted jump was working on, which a collection keeps.
    work: Vec<(Weak<Vec<NodeId>>, Waiting)>,
}

/// Why a jump is not running.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Waiting {
    /// It goes on after another thread's turn. That turn must not cost it its work.
    ForTurn,
    /// It may never go on, so its work gives way when memory runs short.
    Paused,
}

impl Roots {
    pub(super) fn pin(&mut self, store: &Arc<Store>, node: NodeId, level: Level) -> Tree {
        if self.trees.len() == self.trees.capacity() {
            self.forget_dropped();
            self.trees.reserve(self.trees.len());
        }
        let root = Root::new(store, node, level);
        self.trees.push(Arc::clone(&root));
        Tree(root)
    }

    pub(super) fn add_work(&mut self, busy: &Arc<Vec<NodeId>>, waiting: Waiting) {
        self.work.retain(|(busy, _)| busy.strong_count() > 0);
        self.work.push((Arc::downgrade(busy), waiting));
    }

    pub(super) fn forget_paused_work(&mut self) {
        self.work.retain(|&(_, waiting)| waiting != Waiting::Paused);
    }

    pub(super) fn work(&self) -> Vec<NodeId> {
        let lists = self.work.iter().filter_map(|(busy, _)| busy.upgrade());
        lists.flat_map(|busy| busy.to_vec()).collect()
    }

    /// The trees, for a collection to keep.
    pub(super) fn keep(&mut self) -> impl Iterator<Item = NodeId> {
        self.forget_dropped();
        (self.kept, self.kept_one_is_gone) = (self.trees.len(), false);
        self.trees.iter().map(|root| root.node)
    }

    /// Whether some of what the last collection kept may be garbage by now.
    pub(super) fn have_lost_a_kept_tree(&mut self) -> bool {
        self.forget_dropped();
        self.kept_one_is_gone
    }

    /// Unlike a look at the count, `get_mut` acquires. So all that the last holder of a tree read
    /// happens before its slots are written again.
    fn forget_dropped(&mut self) {
        let (mut place, kept) = (0, self.kept);
        self.trees.retain_mut(|root| {
            let is_gone = Arc::get_mut(root).is_some();
            self.kept -= usize::from(is_gone && place < kept);
            place += 1;
            !is_gone
        });
        self.kept_one_is_gone |= self.kept < kept;
    }
}

/// An immutable pattern, centred on the origin, that the collector leaves alone.
#[derive(Clone)]
pub(crate) struct Tree(Arc<Root>);

impl Tree {
    /// The collector has nothing to keep for it.
    pub(super) fn empty(store: &Arc<Store>) -> Tree {
        Tree(Root::new(store, NodeId::EMPTY, MIN_LEVEL))
    }

    pub(crate) fn root(&self) -> NodeId {
        self.0.node
    }

    /// The lowest level that holds the cells, but at least [`MIN_LEVEL`]. So
    /// within a store, equal patterns have equal roots.
    pub(crate) fn level(&self) -> Level {
        self.0.level
    }

    pub(crate) fn store(&self) -> &Store {
        &self.0.store
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.root().is_empty()
    }

    pub(crate) fn is_in(&self, store: &Store) -> bool {
        std::ptr::eq(self.store(), store)
    }
}
