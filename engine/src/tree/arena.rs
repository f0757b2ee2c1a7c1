//! The slots of one kind: which are in use, the index that finds them, and the memory of both.

use std::ops::Range;
use std::sync::Arc;

use parking_lot::Mutex;
use rayon::ThreadPool;
use rayon::prelude::*;

use super::buckets::{Bucket, Buckets, LOAD};
use super::pages::Pages;
use super::slots::{Bitmap, CHUNK, Cursor, Slots};
use super::stamps::CHECKS_IDS;
use super::store::Kind;
use super::{Account, Reservation, Store};
use crate::kernel::prefetch;
use crate::{Control, Error};

/// The index of a new heap: a page or two.
const MIN_CAPACITY: usize = 4 * CHUNK;
pub(super) const INDEX_BYTES_PER_ENTRY: usize = size_of::<Bucket>() / LOAD;
/// Bitmap words that one thread indexes between looks at the cancel flag: about a millisecond.
const PIECE: usize = 512;
/// Buckets that one thread clears in that time: a huge page.
const CLEARED_PIECE: usize = (2 << 20) / size_of::<Bucket>();

/// What an arena ran out of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Lack {
    Index,
    Slots,
}

pub(super) struct Arena {
    kind: Kind,
    index: Pages<Bucket>,
    index_memory: Reservation,
    /// How many of its buckets, from the first, no longer hold what they did before.
    cleared: usize,
    /// The first word of the bitmap whose slots the index lacks, if any does.
    unindexed: Option<usize>,
    /// The reservation is for the chunks that are resident.
    slots: Mutex<(Slots, Reservation)>,
    slot_bytes: usize,
    max_slots: usize,
}

impl Arena {
    pub(super) fn new(
        kind: Kind,
        store: &Store,
        account: &Arc<Account>,
        max_slots: usize,
    ) -> Option<Arena> {
        let mut index_memory = account.open();
        index_memory.force(MIN_CAPACITY * INDEX_BYTES_PER_ENTRY);
        Some(Arena {
            kind,
            index: Pages::new(account.source(), MIN_CAPACITY / LOAD, 0)?,
            index_memory,
            cleared: 0,
            unindexed: None,
            slots: Mutex::new((Slots::default(), account.open())),
            slot_bytes: store.slot_bytes(kind),
            max_slots,
        })
    }

    #[inline(always)]
    pub(super) fn buckets(&self) -> Buckets<'_> {
        Buckets(&self.index)
    }

    /// The most entries that the index may take.
    pub(super) fn capacity(&self) -> usize {
        self.index.len() * LOAD
    }

    pub(super) fn count(&self) -> usize {
        self.slots.lock().0.count()
    }

    pub(super) fn max_slots(&self) -> usize {
        self.max_slots
    }

    /// A slot and its share of a full index.
    pub(super) fn entry_bytes(&self) -> usize {
        self.slot_bytes + INDEX_BYTES_PER_ENTRY
    }

    pub(super) fn resident_bytes(&self) -> usize {
        (self.slots.lock().1.bytes() + self.index_memory.bytes()) as usize
    }

    /// The resident slots that are not in use.
    pub(super) fn vacant_bytes(&self) -> usize {
        let slots = &self.slots.lock().0;
        (slots.resident() - slots.count()) * self.slot_bytes
    }

    /// The length of a bitmap of its slots.
    pub(super) fn bitmap_words(&self) -> usize {
        self.slots.lock().0.used().0.len()
    }

    pub(super) fn take_chunk(&self, store: &Store, control: &Control) -> Result<Cursor, Lack> {
        let (slots, memory) = &mut *self.slots.lock();
        if slots.count() + CHUNK > self.capacity() {
            return Err(Lack::Index);
        }
        let mut refilled = None;
        let cursor = slots.take_chunk(|first, was_released| {
            let before = memory.bytes() as usize;
            if first + CHUNK > self.max_slots || !memory.try_add(CHUNK * self.slot_bytes, control) {
                return false;
            } else if !store.extend_to(self.kind, first) {
                memory.force(before);
                memory.account().note_refusal();
                return false;
            }
            if was_released {
                store.reuse(self.kind, first);
            }
            refilled = was_released.then_some(first);
            true
        });
        if let Some(slot) = refilled {
            let size = Store::segment_slots(self.kind);
            if slots.has_no_hole(slot / size * size..(slot / size + 1) * size) {
                store.note_whole(self.kind, slot);
            }
        }
        cursor.ok_or(Lack::Slots)
    }

    pub(super) fn give_back(&mut self, cursor: Cursor) {
        self.slots.get_mut().0.give_back(cursor);
    }

    pub(super) fn rewind(&mut self) {
        self.slots.get_mut().0.rewind();
    }

    /// An empty index. Untouched, it takes no memory while the old one still does.
    pub(super) fn new_index(&self, capacity: usize) -> Option<Pages<Bucket>> {
        let account = self.index_memory.account();
        let index = Pages::new(
            account.source(),
            capacity.max(MIN_CAPACITY) / LOAD / 2 * 2,
            0,
        );
        if index.is_none() {
            account.note_refusal();
        }
        index
    }

    /// Nothing may be interned between this and [`fill_index`](Self::fill_index).
    pub(super) fn set_index(&mut self, index: Pages<Bucket>) {
        (self.index, self.cleared, self.unindexed) = (index, 0, Some(0));
        self.index_memory.force(size_of_val(&*self.index));
    }

    /// Frees every slot but the `live` ones, which must then be indexed again. No cursor may be out.
    pub(super) fn keep_only(&mut self, store: &Store, live: Bitmap) {
        let slots = &mut self.slots.get_mut().0;
        if CHECKS_IDS {
            for slot in slots.used().without(&live) {
                #[allow(unsafe_code)]
                // SAFETY: nothing that is kept names the slot, and `&mut self` keeps it from cursors.
                unsafe {
                    store.poison(self.kind, slot as u32);
                }
            }
        }
        slots.keep_only(live);
        (self.cleared, self.unindexed) = (0, Some(0));
    }

    /// Gives free slots and the index's spare room back to the system.
    pub(super) fn trim(&mut self, store: &Store) {
        let (kind, (slots, memory)) = (self.kind, self.slots.get_mut());
        #[allow(unsafe_code)]
        // SAFETY: only slots that are neither in use nor in a cursor are offered, and `&mut self`
        // keeps them so.
        slots.trim(Store::segment_slots(kind), |free| unsafe {
            store.release(kind, free)
        });
        memory.force(slots.resident() * self.slot_bytes);
        let wanted = slots.count() / 4 * 5 + MIN_CAPACITY;
        if let Some(index) = (wanted < self.capacity())
            .then(|| self.new_index(wanted))
            .flatten()
        {
            self.set_index(index);
        }
    }

    pub(super) fn is_indexed(&self) -> bool {
        self.unindexed.is_none()
    }

    pub(super) fn used(&mut self) -> &Bitmap {
        self.slots.get_mut().0.used()
    }

    /// New pages are cleared too: each is then faulted in by one thread, and not by all at once.
    fn clear_index(&mut self, pool: Option<&ThreadPool>, control: &Control) -> Result<(), Error> {
        let pool = pool.filter(|_| self.index.len() > CLEARED_PIECE);
        let most = CLEARED_PIECE * pool.map_or(1, |pool| 2 * pool.current_num_threads());
        let clear = |buckets: &[Bucket]| buckets.iter().for_each(Bucket::clear);
        for buckets in self.index[self.cleared..].chunks(most) {
            control.check()?;
            match pool {
                None => clear(buckets),
                Some(pool) => pool.install(|| buckets.par_chunks(CLEARED_PIECE).for_each(clear)),
            }
            self.cleared += buckets.len();
        }
        Ok(())
    }

    /// Enters the slots that the index lacks, each by its `hash`. That can take longer than a
    /// cancelled call may, so it goes in pieces, and a later call takes up the rest.
    pub(super) fn fill_index(
        &mut self,
        pool: Option<&ThreadPool>,
        control: &Control,
        hash: impl Fn(u32, &Bitmap) -> u64 + Sync,
    ) -> Result<(), Error> {
        if !self.is_indexed() {
            self.clear_index(pool, control)?;
        }
        let (buckets, used) = (Buckets(&self.index), self.slots.get_mut().0.used());
        let pool = pool.filter(|_| used.0.len() > PIECE / 4);
        let enter = |words: Range<usize>| {
            // The buckets for one word's slots are prefetched while those of the word before are filled.
            let mut groups = [[(0, 0); 64]; 2];
            let [mut coming, mut ready] = groups.each_mut();
            let mut waiting = 0;
            for word in words.clone().chain([words.end]) {
                let mut len = 0;
                if word < words.end {
                    for slot in used.members(word) {
                        let hash = hash(slot as u32, used);
                        prefetch(buckets.home_of(hash));
                        coming[len % 64] = (hash, slot as u32);
                        len += 1;
                    }
                }
                for &(hash, slot) in &ready[..waiting] {
                    buckets.insert(hash, pool.is_some(), slot);
                }
                std::mem::swap(&mut coming, &mut ready);
                waiting = len;
            }
        };
        while let Some(start) = self.unindexed {
            control.check()?;
            let threads = pool.map_or(1, ThreadPool::current_num_threads);
            let end = used.0.len().min(start + PIECE * threads);
            match pool {
                None => enter(start..end),
                Some(pool) => pool.install(|| {
                    let starts = (start..end).into_par_iter().step_by(64);
                    starts.for_each(|word| enter(word..end.min(word + 64)));
                }),
            }
            self.unindexed = (end < used.0.len()).then_some(end);
        }
        Ok(())
    }
}
