//! Interning many records at once, so that their cache misses overlap.

use super::buckets::Buckets;
use super::store::Kind;
use super::{Cursors, Full, Heap, Key, NodeId, Tag};
use crate::kernel::prefetch;

/// The most searches in one batch: a power of two, so that a mask replaces the bounds check.
const CAPACITY: usize = 2048;

#[derive(Clone, Copy, Default)]
struct Search {
    key: Key,
    hash: u64,
    /// Where the answer goes.
    place: u32,
    guess: NodeId,
}

/// Scratch space for a batch of searches.
pub(crate) struct Lookups {
    searches: Box<[Search; CAPACITY]>,
    /// The searches whose guess was wrong.
    wrong: Box<[u16; CAPACITY]>,
}

impl Default for Lookups {
    fn default() -> Lookups {
        Lookups {
            searches: Box::new([Search::default(); CAPACITY]),
            wrong: Box::new([0; CAPACITY]),
        }
    }
}

/// Records, and the result that each had when it was found.
pub(crate) struct Answers<'a> {
    pub(crate) nodes: &'a mut [NodeId],
    pub(crate) results: &'a mut [NodeId],
}

impl<'a> Answers<'a> {
    /// Takes room for `len` answers from the front of `buffer`.
    #[inline(always)]
    pub(crate) fn take(buffer: &mut &'a mut [NodeId], len: usize) -> Answers<'a> {
        let (room, rest) = std::mem::take(buffer).split_at_mut(2 * len);
        *buffer = rest;
        let (nodes, results) = room.split_at_mut(len);
        Answers { nodes, results }
    }
}

/// Searches that have been started. Each step runs over the whole batch and takes no branch on
/// what it loads, so the processor has all of the loads in flight together.
pub(crate) struct Batch<'a> {
    buckets: Buckets<'a>,
    searches: &'a mut [Search; CAPACITY],
    len: usize,
    tag: Tag,
}

impl Batch<'_> {
    /// Asks for the record with this key as answer `place`. An empty key leaves that as it is.
    #[inline(always)]
    pub(crate) fn push(&mut self, key: Key, place: usize) {
        let hash = key.hash(self.tag);
        prefetch(self.buckets.address(hash));
        let search = &mut self.searches[self.len % CAPACITY];
        (search.key, search.hash, search.place) = (key, hash, place as u32);
        self.len += usize::from(!key.is_empty());
    }
}

impl Lookups {
    /// The most searches that a batch takes.
    pub(crate) const CAPACITY: usize = CAPACITY - 1;

    /// Finds or makes every record that `ask` pushes. After an error, `answers` hold valid but
    /// unspecified nodes, and results that mean nothing.
    #[inline(always)]
    pub(crate) fn find(
        &mut self,
        (heap, cursors): (&Heap, &mut Cursors),
        tag: Tag,
        answers: &mut Answers,
        ask: impl FnOnce(&mut Batch, &mut Answers),
    ) -> Result<(), Full> {
        let len = Self::start(&mut self.searches, heap, tag, |batch| ask(batch, answers));
        let searches = &mut self.searches[..len];
        guess(heap, searches);
        let wrong = check(heap, searches, tag, answers, &mut self.wrong);
        for &position in &self.wrong[..wrong] {
            let search = &searches[usize::from(position)];
            let node = heap.intern_record(cursors, search.key, tag, search.hash)?;
            answers.nodes[search.place as usize] = node;
            answers.results[search.place as usize] = heap.store().record(node).result();
        }
        Ok(())
    }

    // The steps are functions of their own so that each has all the registers.
    #[inline(never)]
    fn start(
        searches: &mut [Search; CAPACITY],
        heap: &Heap,
        tag: Tag,
        ask: impl FnOnce(&mut Batch),
    ) -> usize {
        let mut batch = Batch {
            buckets: heap.buckets(Kind::Records),
            searches,
            len: 0,
            tag,
        };
        ask(&mut batch);
        batch.len
    }
}

#[inline(never)]
fn guess(heap: &Heap, searches: &mut [Search]) {
    let buckets = heap.buckets(Kind::Records);
    let records = heap.store().records();
    for search in searches {
        search.guess = NodeId(buckets.guess(search.hash));
        records.prefetch(search.guess);
    }
}

/// Answers each search with its guess, and returns how many of them it has listed as wrong.
#[inline(never)]
fn check(
    heap: &Heap,
    searches: &[Search],
    tag: Tag,
    answers: &mut Answers,
    wrong: &mut [u16; CAPACITY],
) -> usize {
    let (records, nodes) = (heap.store().records(), &mut *answers.nodes);
    let (results, mut count) = (&mut answers.results[..nodes.len()], 0);
    for (position, search) in searches.iter().enumerate() {
        let (record, place) = (records.get(search.guess), search.place as usize);
        (nodes[place], results[place]) = (search.guess, record.result());
        wrong[count % CAPACITY] = position as u16;
        count += usize::from(!record.matches(search.key, tag));
    }
    count
}
