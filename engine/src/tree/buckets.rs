//! The hash index from contents to slots: open addressing, lock-free, insert-only.
//!
//! A bucket is half a cache line: six slot numbers, and one word with seven bits of each one's
//! hash. So a key that is absent costs one cache miss, and one that is present a second, in the
//! arena. The index never deletes or grows: the heap builds a new one from the arena instead.

use super::atomic::{AtomicU32, AtomicU64, Ordering::*};

const WAYS: usize = 6;
/// Entries a bucket at the fullest. More would save memory, and make more searches spill over.
pub(super) const LOAD: usize = 4;
/// A one in the byte of each way.
const ONES: u64 = 0x0101_0101_0101;
/// The top bit of a way's byte says that the way is taken.
const TAKEN: u64 = 0x80 * ONES;

#[derive(Default)]
#[repr(C, align(32))]
pub(super) struct Bucket {
    /// Zero where the way is free, or taken so lately that its tag is still to come.
    tags: AtomicU64,
    /// Filled from the front. Slot 0 is never indexed, so zero means free.
    slots: [AtomicU32; WAYS],
}

impl Bucket {
    /// The slot that most probably holds the entry; any other, or 0, if none does. It takes no
    /// branch.
    #[inline(always)]
    pub(super) fn guess(&self, hash: u64) -> u32 {
        // After the XOR, a way with the tag is a zero byte, and subtracting one sets its top bit. A
        // free way may have that bit too. With no such way, the last one is taken.
        let ways = (self.tags.load(Acquire) ^ (tag(hash) * ONES)).wrapping_sub(ONES) & TAKEN;
        self.slots[first(ways | 0x80 << (8 * (WAYS - 1)))].load(Acquire)
    }

    pub(super) fn clear(&self) {
        self.tags.store(0, Relaxed);
        self.slots.iter().for_each(|slot| slot.store(0, Relaxed));
    }
}

/// The arena side of [`Buckets::find_or_insert`].
pub(super) trait Entry {
    fn is_at(&self, slot: u32) -> bool;
    /// Writes the entry to an unused slot, the same one on every call, if there is one.
    fn write(&mut self) -> Option<u32>;
}

#[inline(always)]
fn tag(hash: u64) -> u64 {
    hash & 0x7f | 0x80
}

/// The top bit of each way with these seven bits of a hash, and perhaps of some free ways.
#[inline(always)]
fn ways_like(tags: u64, hash: u64) -> u64 {
    !(((tags & !TAKEN) ^ ((hash & 0x7f) * ONES)) + 0x7f * ONES) & TAKEN
}

/// The first way of a set, or at least `WAYS` if there is none.
#[inline(always)]
fn first(ways: u64) -> usize {
    ways.trailing_zeros() as usize / 8
}

/// An index of an even number of buckets, borrowed so that its address and length stay in registers.
#[derive(Clone, Copy)]
pub(super) struct Buckets<'a>(pub(super) &'a [Bucket]);

impl<'a> Buckets<'a> {
    #[inline(always)]
    fn home(self, hash: u64) -> usize {
        match usize::BITS {
            64 => ((u128::from(hash) * self.0.len() as u128) >> 64) as usize,
            _ => (((hash >> 32) * self.0.len() as u64) >> 32) as usize,
        }
    }

    /// Where the search for a hash starts.
    #[inline(always)]
    pub(super) fn home_of(self, hash: u64) -> &'a Bucket {
        &self.0[self.home(hash)]
    }

    /// The entry's slot and whether it is new, or `None` if it is absent and cannot be written.
    /// `shared` says whether other threads may be inserting.
    #[inline(always)]
    pub(super) fn find_or_insert(
        self,
        hash: u64,
        shared: bool,
        entry: &mut impl Entry,
    ) -> Option<(u32, bool)> {
        let home = self.home(hash);
        let tag = tag(hash);
        let mut position = home;
        loop {
            let bucket = &self.0[position];
            let tags = bucket.tags.load(Acquire);
            let mut ways = ways_like(tags, hash) & tags;
            while ways != 0 {
                let slot = bucket.slots[first(ways)].load(Acquire);
                if entry.is_at(slot) {
                    return Some((slot, false));
                }
                ways &= ways - 1;
            }
            for way in first(!tags & TAKEN)..WAYS {
                let (new, placed) = (entry.write()?, tag << (8 * way));
                if !shared {
                    bucket.slots[way].store(new, Release);
                    bucket.tags.store(tags | placed, Release);
                    return Some((new, true));
                }
                // Whoever loses a way compares with the winner, so no entry goes in twice.
                match bucket.slots[way].compare_exchange(0, new, AcqRel, Acquire) {
                    Ok(_) => {
                        bucket.tags.fetch_or(placed, Release);
                        return Some((new, true));
                    }
                    Err(winner) if entry.is_at(winner) => return Some((winner, false)),
                    Err(_) => {}
                }
            }
            position = self.after(position, home);
        }
    }

    /// Where a search that began at `home` goes on from a full bucket. The other half of the cache
    /// line comes first.
    #[inline(always)]
    fn after(self, position: usize, home: usize) -> usize {
        let beside = position ^ 1;
        match beside % 2 == home % 2 {
            false => beside,
            true if beside + 2 < self.0.len() => beside + 2,
            true => beside % 2,
        }
    }

    /// Adds a slot whose entry is known to be absent, while nobody searches. `shared` says whether
    /// other threads are adding too.
    #[inline(always)]
    pub(super) fn insert(self, hash: u64, shared: bool, slot: u32) {
        let home = self.home(hash);
        let mut position = home;
        loop {
            let bucket = &self.0[position];
            let tags = bucket.tags.load(Relaxed);
            let way = first(!tags & TAKEN);
            if way >= WAYS {
                position = self.after(position, home);
                continue;
            }
            let taken = tags | tag(hash) << (8 * way);
            if !shared {
                bucket.tags.store(taken, Relaxed);
            } else if (bucket.tags.compare_exchange(tags, taken, Relaxed, Relaxed)).is_err() {
                continue;
            }
            return bucket.slots[way].store(slot, Relaxed);
        }
    }
}
