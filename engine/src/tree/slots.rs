//! Which slots of an arena are in use. Threads take free slots a chunk at a time.

use std::ops::Range;

const CHUNK_WORDS: usize = 4;
/// Slots in a chunk. More would take the allocator's lock less often, and waste more of a small
/// memory limit.
pub(super) const CHUNK: usize = 64 * CHUNK_WORDS;

/// A set of slots.
#[derive(Clone, Default)]
pub(super) struct Bitmap(pub(super) Vec<u64>);

impl Bitmap {
    #[inline(always)]
    pub(super) fn contains(&self, slot: usize) -> bool {
        self.0[slot / 64] >> (slot % 64) & 1 == 1
    }

    /// The members among the 64 slots from `64 * word`.
    #[inline(always)]
    pub(super) fn members(&self, word: usize) -> impl Iterator<Item = usize> {
        ones(self.0[word]).map(move |bit| 64 * word + bit)
    }

    /// The members that `other`, which is as long, lacks.
    pub(super) fn without(&self, other: &Bitmap) -> impl Iterator<Item = usize> {
        let words = self.0.iter().zip(&other.0).enumerate();
        words.flat_map(|(word, (own, other))| ones(own & !other).map(move |bit| 64 * word + bit))
    }
}

/// The places of a word's set bits.
#[inline(always)]
pub(crate) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(bit)
    })
}

/// The free slots of one chunk, which belong to one thread.
#[derive(Default)]
pub(super) struct Cursor {
    chunk: usize,
    word: usize,
    free: [u64; CHUNK_WORDS],
}

impl Cursor {
    /// The next free slot. It stays free until [`take`](Self::take).
    #[inline(always)]
    pub(super) fn peek(&mut self) -> Option<u32> {
        while *self.free.get(self.word)? == 0 {
            self.word += 1;
        }
        let bit = self.free[self.word].trailing_zeros() as usize;
        Some((self.chunk * CHUNK + self.word * 64 + bit) as u32)
    }

    #[inline(always)]
    pub(super) fn take(&mut self) {
        self.free[self.word] &= self.free[self.word] - 1;
    }
}

/// The allocator of one arena. Slot 0, the empty node or leaf, is never handed out or counted.
#[derive(Default)]
pub(super) struct Slots {
    /// Slots that hold something or lie in a cursor.
    used: Bitmap,
    count: usize,
    /// For each chunk, whether it has memory behind it.
    resident: Vec<bool>,
    resident_chunks: usize,
    /// Chunks before this one have been handed out since the last collection.
    next: usize,
}

impl Slots {
    pub(super) fn used(&self) -> &Bitmap {
        &self.used
    }

    pub(super) fn count(&self) -> usize {
        self.count
    }

    pub(super) fn resident(&self) -> usize {
        self.resident_chunks * CHUNK
    }

    /// Whether all of these slots, which are whole chunks, have memory or have never had any.
    pub(super) fn has_no_hole(&self, slots: Range<usize>) -> bool {
        let chunks = slots.start / CHUNK..self.resident.len().min(slots.end / CHUNK);
        self.resident[chunks].iter().rev().all(|&resident| resident)
    }

    /// The next chunk with free slots. One that has no memory is taken only if `back`, which is
    /// told its first slot and whether it has had memory before, finds it some.
    pub(super) fn take_chunk(
        &mut self,
        mut back: impl FnMut(usize, bool) -> bool,
    ) -> Option<Cursor> {
        let mut may_grow = true;
        loop {
            let chunk = self.next;
            let is_old = chunk < self.resident.len();
            if !is_old || !self.resident[chunk] {
                may_grow = may_grow && back(chunk * CHUNK, is_old);
                if !may_grow && is_old {
                    self.next += 1;
                    continue;
                } else if !may_grow {
                    return None;
                } else if !is_old {
                    self.resident.push(false);
                    self.used.0.extend([0; CHUNK_WORDS]);
                }
                self.resident[chunk] = true;
                self.resident_chunks += 1;
            }
            self.next += 1;
            let words = &mut self.used.0[chunk * CHUNK_WORDS..][..CHUNK_WORDS];
            let mut free: [u64; CHUNK_WORDS] = std::array::from_fn(|word| !words[word]);
            free[0] &= !u64::from(chunk == 0);
            for (word, free) in words.iter_mut().zip(free) {
                *word |= free;
                self.count += free.count_ones() as usize;
            }
            if free != [0; CHUNK_WORDS] {
                return Some(Cursor {
                    chunk,
                    word: 0,
                    free,
                });
            }
        }
    }

    /// Starts the search for free chunks again, since those that had no memory may now get some.
    pub(super) fn rewind(&mut self) {
        self.next = 0;
    }

    /// Takes back what a cursor has left.
    pub(super) fn give_back(&mut self, cursor: Cursor) {
        for (word, free) in cursor
            .free
            .into_iter()
            .enumerate()
            .filter(|&(_, free)| free != 0)
        {
            self.used.0[cursor.chunk * CHUNK_WORDS + word] &= !free;
            self.count -= free.count_ones() as usize;
            self.next = self.next.min(cursor.chunk);
        }
    }

    /// Frees every slot but the `live` ones. No cursor may be out.
    pub(super) fn keep_only(&mut self, live: Bitmap) {
        self.count = live.0.iter().map(|word| word.count_ones() as usize).sum();
        self.used = live;
        self.next = 0;
    }

    /// Offers each run of unused chunks to `release`, which returns the slots that it freed. No
    /// run crosses a multiple of `segment` slots.
    pub(super) fn trim(&mut self, segment: usize, release: impl Fn(Range<usize>) -> Range<usize>) {
        let unused: Vec<(usize, bool)> = (self.used.0.chunks(CHUNK_WORDS).enumerate())
            .map(|(chunk, words)| {
                (
                    chunk * CHUNK / segment,
                    chunk > 0 && words == [0; CHUNK_WORDS],
                )
            })
            .collect();
        let mut start = 0;
        for run in unused.chunk_by(|a, b| a == b) {
            let chunks = start..start + run.len();
            start = chunks.end;
            if run[0].1 && self.resident[chunks.clone()].contains(&true) {
                let freed = release(chunks.start * CHUNK..chunks.end * CHUNK);
                for chunk in freed.start.div_ceil(CHUNK)..freed.end / CHUNK {
                    self.resident[chunk] = false;
                }
            }
        }
        self.resident_chunks = self.resident.iter().filter(|&&resident| resident).count();
    }
}
