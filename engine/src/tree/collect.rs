//! Making room in a heap: growing an index, and collecting garbage.
//!
//! Both end by building an index anew from its arena, and whoever uses the heap next finishes that
//! with [`Heap::settle`].

use rayon::ThreadPool;

use super::arena::{Arena, INDEX_BYTES_PER_ENTRY, Lack};
use super::heap::Parts;
use super::mark::Marker;
use super::slots::{Bitmap, CHUNK};
use super::store::hash_leaf;
use super::{Full, Heap, NodeId};
use crate::Error;

/// Below this capacity an index quadruples, since its memory matters less than rebuilding it.
const SMALL_INDEX: usize = 1 << 20;
/// How much of the free memory a collection fills with results. More would mean less to compute
/// again, but more collections.
const MEMO_SIXTEENTHS: usize = 8;
/// The same in a collection that the limit does not force.
const EARLY_MEMO_SIXTEENTHS: usize = 5;
/// Uses of records are counted once the heap is this far on the way to its next collection. Starting
/// sooner would tell the collector more, but each count is a cache miss.
const WARM_SIXTEENTHS: usize = 9;

/// Which memoized results a collection spares, beyond those of the records that it is given.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keep {
    /// Those that have been used most of late, as far as there is room.
    UsefulResults,
    /// The same, as far as they fit a size that is below the limit.
    FewResults,
    /// Only those that are kept anyway.
    Little,
    /// None: their tags are to get new meanings.
    NoResults,
}

impl Heap {
    pub(crate) fn collections(&self) -> u64 {
        self.history().collections
    }

    /// What the last collection could not do without.
    pub(crate) fn live_bytes(&self) -> usize {
        self.history().live_bytes
    }

    pub(super) fn resident_bytes(&self) -> usize {
        self.arenas().iter().map(Arena::resident_bytes).sum()
    }

    /// The bytes that the used slots and their index entries need.
    pub(crate) fn used_bytes(&self) -> usize {
        let bytes = |arena: &Arena| arena.count() * arena.entry_bytes();
        self.arenas().iter().map(bytes).sum()
    }

    /// At most what shedding could give back.
    pub(super) fn sheddable_bytes(&mut self) -> usize {
        if self.parts().roots.have_lost_a_kept_tree() {
            self.parts().history.shed_bytes = 0;
        }
        (self.resident_bytes()).saturating_sub(self.history().shed_bytes)
    }

    /// The most that the heap can come to: what the account allows, or less if an arena would run
    /// out of numbers for its slots first.
    pub(crate) fn room(&self) -> usize {
        let used = self.used_bytes() as f64;
        let allowed = self.resident_bytes().saturating_add(self.spare());
        let at_last_slot = |arena: &Arena| match arena.count() {
            0 => usize::MAX,
            count => (used * arena.max_slots() as f64 / count as f64) as usize,
        };
        self.arenas()
            .iter()
            .map(at_last_slot)
            .fold(allowed, usize::min)
    }

    /// The used bytes from which a collection is near enough for uses of records to be worth counting.
    pub(crate) fn warm_bytes(&self) -> usize {
        self.room().min(self.history().target()) / 16 * WARM_SIXTEENTHS
    }

    /// Whether it is the limit that will force the next collection.
    pub(crate) fn is_scarce(&self) -> bool {
        self.room() <= self.history().target()
    }

    /// Whether so much has been made since the last collection that another is worth its time,
    /// although the limit does not force it.
    pub(crate) fn is_due(&self) -> bool {
        self.used_bytes() > self.history().target() / 6 * 5
    }

    /// Says that all that is in use is needed.
    pub(super) fn note_all_live(&mut self) {
        let used = self.used_bytes();
        self.parts().history.raise_target(used.saturating_mul(2));
    }

    /// Finds a full arena more room without collecting it, if the limit allows: from the caches of
    /// other heaps, and by enlarging its index.
    pub(crate) fn grow(&mut self, Full(kind, lack): Full) -> bool {
        let account = self.account();
        let share = account.limit() / 8;
        let spare_before = self.spare();
        if spare_before < share && account.used() > self.resident_bytes() + share / 2 {
            account.make_room(share, self.control());
        }
        let spare = self.spare();
        let gained = spare > spare_before.saturating_add(share / 8);
        let arena = &self.arenas()[kind as usize];
        if lack == Lack::Slots {
            self.parts().arenas.iter_mut().for_each(Arena::rewind);
            return gained;
        }
        // What this arena would hold once a collection is due, if both go on filling at their rates.
        let aim = if self.is_due() {
            self.room()
        } else {
            self.room().min(self.history().target())
        };
        let growth = aim as f64 / self.used_bytes().max(1) as f64;
        let at_limit = ((arena.count() as f64 * growth) as usize).saturating_add(CHUNK);
        let capacity = arena.capacity();
        let factor = if capacity < SMALL_INDEX { 4 } else { 2 };
        let wanted = (capacity * factor)
            .min(at_limit)
            .min(capacity + spare / INDEX_BYTES_PER_ENTRY);
        let index = (wanted > capacity + capacity / 8).then(|| arena.new_index(wanted));
        let arena = &mut self.parts().arenas[kind as usize];
        index
            .flatten()
            .map(|index| arena.set_index(index))
            .is_some()
    }

    /// Frees what neither a tree nor the `busy` nodes and their results can reach.
    pub(crate) fn collect(&mut self, busy: &[NodeId], keep: Keep) -> Result<(), Error> {
        self.collect_on(None, busy, keep)
    }

    /// As [`collect`](Self::collect), on the threads of a pool.
    pub(crate) fn collect_on(
        &mut self,
        pool: Option<&ThreadPool>,
        busy: &[NodeId],
        keep: Keep,
    ) -> Result<(), Error> {
        self.settle(pool)?;
        let room = self.room();
        let target = self.history().target();
        let used = self.used_bytes();
        let Parts {
            store,
            control,
            arenas,
            roots,
            history,
        } = self.parts();
        let marker = Marker::new(store, arenas, control, pool);
        if matches!(keep, Keep::Little | Keep::NoResults) {
            roots.forget_paused_work();
        }
        let busy = [busy, &roots.work()].concat();
        let records = busy.iter().filter(|node| !node.is_leaf());
        let results = records.map(|&node| store.record(node).result());
        let mut wanted: Vec<NodeId> = results.filter(|result| result.is_known()).collect();
        wanted.extend(busy.iter().copied().chain(roots.keep()));
        marker.mark_all(&wanted)?;
        let live_bytes = marker.bytes();
        let memo = match keep {
            Keep::UsefulResults => Some((room, MEMO_SIXTEENTHS)),
            Keep::FewResults => Some((target.min(room), EARLY_MEMO_SIXTEENTHS)),
            Keep::Little | Keep::NoResults => None,
        };
        if let Some((room, sixteenths)) = memo {
            let memo_bytes = room.saturating_sub(live_bytes) / 16 * sixteenths;
            marker.mark_warm(live_bytes + memo_bytes)?;
        }
        let bytes = marker.bytes();
        let live = marker.finish();
        if keep == Keep::NoResults {
            for slot in (0..live[0].0.len()).flat_map(|word| live[0].members(word)) {
                store.records().at(slot as u32).set_result(NodeId::UNKNOWN);
            }
        }
        for (arena, live) in arenas.iter_mut().zip(live) {
            arena.keep_only(store, live);
        }
        let freed = if busy.is_empty() {
            0
        } else {
            used.saturating_sub(bytes)
        };
        history.note_collection(live_bytes, bytes, freed);
        Ok(())
    }

    /// Gives the memory that a collection has freed back to the system.
    pub(crate) fn trim(&mut self) {
        let Parts { store, arenas, .. } = self.parts();
        arenas.iter_mut().for_each(|arena| arena.trim(store));
    }

    /// Gives back all but the trees.
    pub(super) fn shed(&mut self) -> Result<(), Error> {
        self.collect(&[], Keep::Little)?;
        self.trim();
        let resident = self.resident_bytes();
        self.parts().history.note_shedding(resident);
        Ok(())
    }

    /// After a collection, whether the arena that was full has enough room to be worth going on.
    /// If the other arena is sitting on the memory, this takes it back.
    pub(crate) fn has_room(&mut self, Full(kind, _): Full) -> bool {
        let free = |heap: &Heap| {
            let arena = &heap.arenas()[kind as usize];
            let count = arena.count();
            let unindexed = (count + count / 8 + CHUNK).saturating_sub(arena.capacity());
            let numbered = (arena.max_slots() - count).saturating_mul(arena.entry_bytes());
            match heap.spare().checked_sub(unindexed * INDEX_BYTES_PER_ENTRY) {
                Some(spare) => arena.vacant_bytes().saturating_add(spare).min(numbered),
                None => 0,
            }
        };
        if free(self) < self.room() / 16 {
            self.trim();
        }
        free(self) >= self.room() / 64
    }

    /// Finishes the work that `grow` or `collect` began. Nothing may be interned before this.
    pub(crate) fn settle(&mut self, pool: Option<&ThreadPool>) -> Result<(), Error> {
        if self.arenas().iter().all(Arena::is_indexed) {
            return Ok(());
        }
        let Parts {
            store,
            control,
            arenas: [records, leaves],
            history,
            ..
        } = self.parts();
        let dangling = history.dangling;
        let used_leaves = leaves.used();
        records.fill_index(pool, control, |slot, used_records| {
            let record = store.records().at(slot);
            if dangling && !is_among(record.result(), [used_records, used_leaves]) {
                record.set_result(NodeId::UNKNOWN);
            }
            record.key().hash(record.tag())
        })?;
        history.dangling = false;
        leaves.fill_index(pool, control, |slot, _| hash_leaf(store.leaves().get(slot)))
    }
}

fn is_among(node: NodeId, used: [&Bitmap; 2]) -> bool {
    let is_used = || used[usize::from(node.is_leaf())].contains(node.slot() as usize);
    node.is_empty() || node.is_known() && is_used()
}
