//! Making nodes: the index and the allocator of a store, within a memory limit.
//!
//! Threads intern through a shared `&Heap`. When a table is full they get [`Full`] and unwind;
//! the owner then grows the index or collects through `&mut Heap`, and they start again. So the
//! hot path has no lock and no safe point.

use std::sync::Arc;

use super::arena::{Arena, Lack};
use super::buckets::{Bucket, Buckets, Entry};
use super::history::History;
use super::slots::Cursor;
use super::store::{Kind, Roots, hash_leaf};
use super::{Account, Key, Layout, Level, NodeId, Store, Tag, Tree, Waiting};
use crate::kernel::prefetch;
use crate::{Control, Error};

/// A heap that cannot give memory back aims at no more than this much of the limit. Otherwise one long
/// jump would leave none for tiles, for a file that is read, or for a pattern of another rule.
const QUARTERS_FOR_A_HEAP_THAT_CANNOT_SHRINK: usize = 3;

/// An arena or its index has no room. [`Heap::grow`] or [`Heap::collect`] makes some.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Full(pub(super) Kind, pub(super) Lack);

/// One thread's free slots. They must go back by [`Heap::give_back`] before the heap changes.
#[derive(Default)]
pub(crate) struct Cursors([Cursor; 2]);

pub(crate) struct Heap {
    store: Arc<Store>,
    account: Arc<Account>,
    /// The control of the call whose turn it is. It cancels collections, and may lift the limit.
    control: Control,
    arenas: [Arena; 2],
    roots: Roots,
    history: History,
    /// Whether several threads may be interning.
    shared: bool,
    vacant_bucket: Bucket,
}

/// A heap taken apart for its collector.
pub(super) struct Parts<'a> {
    pub(super) store: &'a Store,
    pub(super) control: &'a Control,
    pub(super) arenas: &'a mut [Arena; 2],
    pub(super) roots: &'a mut Roots,
    pub(super) history: &'a mut History,
}

impl Heap {
    /// A heap of at most `max_slots` records, and as many leaves.
    pub(super) fn new(
        layout: Layout,
        account: &Arc<Account>,
        max_slots: usize,
    ) -> Result<Heap, Error> {
        let make = || {
            let store = Store::new(layout, account.source())?;
            let arena = |kind| Arena::new(kind, &store, account, max_slots);
            Some(Heap {
                arenas: [arena(Kind::Records)?, arena(Kind::Leaves)?],
                store: Arc::new(store),
                account: Arc::clone(account),
                control: Control::default(),
                roots: Roots::default(),
                history: History::default(),
                shared: false,
                vacant_bucket: Bucket::default(),
            })
        };
        make().ok_or(Error::MemoryRefused {
            used: account.used() as u64,
        })
    }

    #[inline(always)]
    pub(crate) fn store(&self) -> &Store {
        &self.store
    }

    pub(crate) fn account(&self) -> &Arc<Account> {
        &self.account
    }

    #[inline(always)]
    pub(crate) fn control(&self) -> &Control {
        &self.control
    }

    pub(super) fn set_control(&mut self, control: Control) {
        self.control = control;
    }

    /// What this turn can still take from the account.
    pub(super) fn spare(&self) -> usize {
        let spare = self.account.spare(&self.control);
        if self.account.heaps_can_shrink() || self.control.may_overdraw() {
            return spare;
        }
        let most = self.account.limit() / 4 * QUARTERS_FOR_A_HEAP_THAT_CANNOT_SHRINK;
        spare.min(most.saturating_sub(self.resident_bytes()))
    }

    pub(super) fn arenas(&self) -> &[Arena; 2] {
        &self.arenas
    }

    pub(super) fn history(&self) -> &History {
        &self.history
    }

    pub(super) fn parts(&mut self) -> Parts<'_> {
        Parts {
            store: &self.store,
            control: &self.control,
            arenas: &mut self.arenas,
            roots: &mut self.roots,
            history: &mut self.history,
        }
    }

    #[inline(always)]
    pub(super) fn buckets(&self, kind: Kind) -> Buckets<'_> {
        self.arenas[kind as usize].buckets()
    }

    /// A bucket outside the index, which stays empty. A search for the empty node is sent there, so
    /// that it needs no branch.
    #[inline(always)]
    pub(super) fn vacant_bucket(&self) -> &Bucket {
        &self.vacant_bucket
    }

    pub(super) fn empty_tree(&self) -> Tree {
        Tree::empty(&self.store)
    }

    /// Keeps a record alive as it is. Only a tightened square makes a tree fit to be read.
    pub(crate) fn pin(&mut self, (node, level): (NodeId, Level)) -> Tree {
        self.roots.pin(&self.store, node, level)
    }

    /// Keeps the `busy` nodes and their results from the collector, while the list lives. Only the
    /// collector may read it.
    pub(crate) fn spare_work(&mut self, busy: Vec<NodeId>, waiting: Waiting) -> Arc<Vec<NodeId>> {
        let busy = Arc::new(busy);
        self.roots.add_work(&busy, waiting);
        busy
    }

    /// Says whether several threads are about to intern at once.
    pub(crate) fn set_shared(&mut self, shared: bool) {
        self.shared = shared;
    }

    pub(crate) fn give_back(&mut self, cursors: &mut Cursors) {
        for (arena, cursor) in self.arenas.iter_mut().zip(std::mem::take(cursors).0) {
            arena.give_back(cursor);
        }
    }

    #[cold]
    fn refill(&self, kind: Kind, cursor: &mut Cursor) -> Result<u32, Lack> {
        *cursor = self.arenas[kind as usize].take_chunk(&self.store, &self.control)?;
        cursor.peek().ok_or(Lack::Slots)
    }

    #[inline(always)]
    fn intern<C: Contents>(
        &self,
        cursors: &mut Cursors,
        hash: u64,
        contents: C,
    ) -> Result<u32, Full> {
        let mut entry = Candidate {
            heap: self,
            cursor: &mut cursors.0[C::KIND as usize],
            contents,
            lack: Lack::Slots,
        };
        let found = (self.buckets(C::KIND)).find_or_insert(hash, self.shared, &mut entry);
        let (slot, new) = found.ok_or(Full(C::KIND, entry.lack))?;
        if new {
            entry.cursor.take();
        }
        Ok(slot)
    }

    /// The record with this key, which is not empty, and tag.
    #[inline(always)]
    pub(super) fn intern_record(
        &self,
        cursors: &mut Cursors,
        key: Key,
        tag: Tag,
        hash: u64,
    ) -> Result<NodeId, Full> {
        debug_assert!(!key.is_empty());
        let slot = self.intern(cursors, hash, (key, tag))?;
        Ok(self.store.records().id(slot))
    }

    /// Starts the search for a leaf, and returns the hash that finishes it.
    #[inline(always)]
    pub(crate) fn announce_leaf(&self, leaf: &[u32]) -> u64 {
        let hash = hash_leaf(leaf);
        prefetch(self.buckets(Kind::Leaves).home_of(hash));
        hash
    }

    /// Starts to fetch the leaf that an announced search will probably find.
    #[inline(always)]
    pub(crate) fn expect_leaf(&self, hash: u64) {
        let guess = self.buckets(Kind::Leaves).home_of(hash).guess(hash);
        self.store.prefetch_leaf(self.store.leaf_id(guess));
    }

    #[inline(always)]
    pub(crate) fn intern_leaf(
        &self,
        cursors: &mut Cursors,
        leaf: &[u32],
        hash: u64,
    ) -> Result<NodeId, Full> {
        if leaf.iter().fold(0, |any, word| any | word) == 0 {
            return Ok(NodeId::EMPTY);
        }
        let slot = self.intern(cursors, hash, leaf)?;
        Ok(self.store.leaf_id(slot))
    }
}

/// What a slot of one of the arenas holds.
trait Contents {
    const KIND: Kind;
    fn is_at(&self, store: &Store, slot: u32) -> bool;
    /// Fills the cursor's next slot, if it has one.
    fn write(&self, store: &Store, cursor: &mut Cursor) -> Option<u32>;
}

impl Contents for (Key, Tag) {
    const KIND: Kind = Kind::Records;

    #[inline(always)]
    fn is_at(&self, store: &Store, slot: u32) -> bool {
        store.records().at(slot).matches(self.0, self.1)
    }

    #[inline(always)]
    fn write(&self, store: &Store, cursor: &mut Cursor) -> Option<u32> {
        let slot = cursor.peek()?;
        store.records().at(slot).fill(self.0, self.1);
        Some(slot)
    }
}

impl Contents for &[u32] {
    const KIND: Kind = Kind::Leaves;

    #[inline(always)]
    fn is_at(&self, store: &Store, slot: u32) -> bool {
        let pairs = self.iter().zip(&store.leaves().get(slot)[..self.len()]);
        pairs.fold(0, |differs, (a, b)| differs | (a ^ b)) == 0
    }

    #[inline(always)]
    #[allow(unsafe_code)]
    fn write(&self, store: &Store, cursor: &mut Cursor) -> Option<u32> {
        let slot = cursor.peek()?;
        // SAFETY: the cursor holds the slot, and `intern` takes it out as it is published.
        unsafe { store.leaves().fill(slot, self) };
        Some(slot)
    }
}

struct Candidate<'a, C> {
    heap: &'a Heap,
    cursor: &'a mut Cursor,
    contents: C,
    /// Why it could not be written.
    lack: Lack,
}

impl<C: Contents> Entry for Candidate<'_, C> {
    #[inline(always)]
    fn is_at(&self, slot: u32) -> bool {
        self.contents.is_at(&self.heap.store, slot)
    }

    #[inline(always)]
    fn write(&mut self) -> Option<u32> {
        if self.cursor.peek().is_none()
            && let Err(lack) = self.heap.refill(C::KIND, self.cursor)
        {
            self.lack = lack;
        }
        self.contents.write(&self.heap.store, self.cursor)
    }
}
