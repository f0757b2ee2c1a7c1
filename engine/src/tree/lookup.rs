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
#[derive(Default)]
pub(crate) struct Answers<'a> {
    pub(crate) nodes: &'a mut [NodeId],
    pub(crate) results: &'a mut [NodeId],
    /// The first `lacks` are the places whose results were not known.
    lacking: &'a mut [u16],
    lacks: usize,
}

impl<'a> Answers<'a> {
    /// Takes room for `len` answers from the front of the two buffers.
    #[inline(always)]
    pub(crate) fn take(buffers: &mut (&'a mut [NodeId], &'a mut [u16]), len: usize) -> Answers<'a> {
        let (room, places) = std::mem::take(buffers);
        let ((room, rest), (lacking, places)) =
            (room.split_at_mut(2 * len), places.split_at_mut(len));
        *buffers = (rest, places);
        let (nodes, results) = room.split_at_mut(len);
        Answers {
            nodes,
            results,
            lacking,
            lacks: 0,
        }
    }

    /// Answers a place that has no answer yet. It takes no branch on the result.
    #[inline(always)]
    pub(crate) fn set(&mut self, place: usize, node: NodeId, result: NodeId) {
        (self.nodes[place], self.results[place]) = (node, result);
        self.lacking[self.lacks] = place as u16;
        self.lacks += usize::from(!result.is_known());
    }

    /// The nodes, their results, and the places of the results that were not known.
    #[inline(always)]
    pub(crate) fn parts(&mut self) -> (&[NodeId], &mut [NodeId], &[u16]) {
        (self.nodes, self.results, &self.lacking[..self.lacks])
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

    /// Finds or makes every record that `ask` pushes. Only with `RESULTS` are the lacking ones all
    /// listed. After an error, `answers` hold valid but
    /// unspecified nodes, and results that mean nothing.
    #[inline(always)]
    pub(crate) fn find<const RESULTS: bool>(
        &mut self,
        (heap, cursors): (&Heap, &mut Cursors),
        tag: Tag,
        answers: &mut Answers,
        ask: impl FnOnce(&mut Batch, &mut Answers),
    ) -> Result<(), Full> {
        let len = Self::start(&mut self.searches, heap, tag, |batch| ask(batch, answers));
        let searches = &mut self.searches[..len];
        guess(heap, searches);
        let wrong = check::<RESULTS>(heap, searches, tag, answers, &mut self.wrong);
        for &position in &self.wrong[..wrong] {
            let search = &searches[usize::from(position)];
            let node = heap.intern_record(cursors, search.key, tag, search.hash)?;
            match RESULTS {
                true => answers.set(
                    search.place as usize,
                    node,
                    heap.store().record(node).result(),
                ),
                false => answers.nodes[search.place as usize] = node,
            }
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
        search.guess = records.id(buckets.guess(search.hash));
        records.prefetch(search.guess);
    }
}

/// Answers each search with its guess, and returns how many of them it has listed as wrong. With
/// `RESULTS`, one that lacks its result is too.
#[inline(never)]
fn check<const RESULTS: bool>(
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
        let result = if RESULTS {
            record.result()
        } else {
            NodeId::EMPTY
        };
        nodes[place] = search.guess;
        if RESULTS {
            results[place] = result;
        }
        wrong[count % CAPACITY] = position as u16;
        count += usize::from(!record.matches(search.key, tag) | !result.is_known());
    }
    count
}
