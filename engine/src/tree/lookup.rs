//! Interning many records at once, so that their cache misses overlap.
//!
//! A search takes three steps: its bucket is fetched, then the record that the bucket suggests, and
//! then that is compared with the key. Each step runs over many searches and takes no branch on what
//! it loads, so the processor has all of the loads in flight together. The few searches whose guess
//! was wrong are then made again, one at a time.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::buckets::Bucket;
use super::node::Record;
use super::store::Kind;
use super::{Cursors, Full, Heap, Key, NodeId, Tag};
use crate::kernel::prefetch;

/// A long list is searched in parts, each a step behind the next, so that the memory is kept busy. A
/// step on a smaller part would be over before its loads are.
const PART: usize = 128;

/// Records, and the result that each had when it was found.
pub(crate) struct Answers<'a> {
    pub(crate) nodes: &'a mut [NodeId],
    pub(crate) results: &'a mut [NodeId],
    /// Starts with the indices of the results that were not known, of which there are `lacking_count`.
    lacking: &'a mut [u16],
    lacking_count: usize,
}

impl<'a> Answers<'a> {
    /// Takes room for `len` answers from the front of the two buffers.
    #[inline(always)]
    pub(crate) fn take(buffers: &mut (&'a mut [NodeId], &'a mut [u16]), len: usize) -> Answers<'a> {
        let (room, places) = std::mem::take(buffers);
        let (room, rest) = room.split_at_mut(2 * len);
        let (lacking, places) = places.split_at_mut(len);
        *buffers = (rest, places);
        let (nodes, results) = room.split_at_mut(len);
        Answers {
            nodes,
            results,
            lacking,
            lacking_count: 0,
        }
    }

    /// Lists those of the first `len` places whose results are not known. The list must be empty.
    #[inline(always)]
    pub(crate) fn note_lacking(&mut self, len: usize) {
        let mut lacking_count = 0;
        for (place, result) in self.results[..len].iter().enumerate() {
            self.lacking[lacking_count] = place as u16;
            lacking_count += usize::from(!result.is_known());
        }
        self.lacking_count = lacking_count;
    }

    /// The nodes, their results, and the places of the results that were not known.
    #[inline(always)]
    pub(crate) fn parts(&mut self) -> (&[NodeId], &mut [NodeId], &[u16]) {
        (
            self.nodes,
            self.results,
            &self.lacking[..self.lacking_count],
        )
    }
}

/// One thread's searches of a heap.
pub(crate) struct Lookups<'a> {
    heap: &'a Heap,
    /// For each search in hand: its hash and its bucket, and the record that it has guessed.
    probes: Vec<(u64, &'a Bucket)>,
    guesses: Vec<&'a Record>,
}

impl<'a> Lookups<'a> {
    pub(crate) fn new(heap: &'a Heap) -> Lookups<'a> {
        Lookups {
            heap,
            probes: Vec::new(),
            guesses: Vec::new(),
        }
    }

    /// Finds or makes the record of each key, and puts them at the end of the `answers`. With
    /// `RESULTS` it also reads their results, and lists those that are not known. After an error, those
    /// answers hold valid but unspecified nodes, and results that mean nothing.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(crate) fn find<const RESULTS: bool>(
        &mut self,
        cursors: &mut Cursors,
        keys: &[Key],
        tag: Tag,
        answers: &mut Answers,
    ) -> Result<(), Full> {
        let heap = self.heap;
        let len = keys.len();
        let first = answers.nodes.len() - len;
        let (nodes, results) = (&mut answers.nodes[first..], &mut answers.results[first..]);
        let places = &mut answers.lacking[answers.lacking_count..];
        if self.probes.len() < len {
            self.probes.resize(len, (0, heap.vacant_bucket()));
            self.guesses.resize(len, heap.store().record(NodeId::EMPTY));
        }
        let (probes, guesses) = (&mut self.probes[..len], &mut self.guesses[..len]);
        let mut wrong = 0;
        // How many searches have been through each step.
        let (mut checked, mut guessed, mut fetched) = (0, 0, 0);
        while checked < len {
            let next = len.min(fetched + PART);
            if fetched < next {
                fetch_buckets(heap, &keys[fetched..next], tag, &mut probes[fetched..]);
            }
            if guessed < fetched {
                let (nodes, guesses) = (&mut nodes[guessed..], &mut guesses[guessed..]);
                guess(heap, &probes[guessed..fetched], nodes, guesses);
            }
            if checked < guessed {
                let part = checked..guessed;
                let list = &mut places[wrong..];
                wrong += check::<RESULTS>(part, guesses, keys, tag, results, list);
            }
            (checked, guessed, fetched) = (guessed, fetched, next);
        }
        let mut lacking_count = 0;
        for position in 0..wrong {
            let place = usize::from(places[position]);
            nodes[place] = heap.intern_record(cursors, keys[place], tag, probes[place].0)?;
            if RESULTS {
                results[place] = heap.store().record(nodes[place]).result();
                places[lacking_count] = (first + place) as u16;
                lacking_count += usize::from(!results[place].is_known());
            }
        }
        answers.lacking_count += lacking_count;
        Ok(())
    }
}

// The steps are functions of their own so that each has all the registers.
#[inline(never)]
fn fetch_buckets<'a>(heap: &'a Heap, keys: &[Key], tag: Tag, probes: &mut [(u64, &'a Bucket)]) {
    let buckets = heap.buckets(Kind::Records);
    let vacant = heap.vacant_bucket();
    for (key, probe) in keys.iter().zip(probes) {
        let hash = key.hash(tag);
        // A vacant bucket suggests the empty node.
        let bucket = select_unpredictable(key.is_empty(), vacant, buckets.home_of(hash));
        prefetch(bucket);
        *probe = (hash, bucket);
    }
}

#[inline(never)]
fn guess<'a>(
    heap: &'a Heap,
    probes: &[(u64, &Bucket)],
    nodes: &mut [NodeId],
    guesses: &mut [&'a Record],
) {
    let records = heap.store().records();
    for ((&(hash, bucket), node), guess) in probes.iter().zip(nodes).zip(guesses) {
        let slot = bucket.guess(hash);
        let record = records.at(slot);
        record.prefetch();
        (*node, *guess) = (records.id(slot), record);
    }
}

/// Compares a `part` of the guesses with their keys, lists the `wrong` ones, and returns their number.
/// With `RESULTS` it copies the results too, and also lists a right guess whose result is not known.
#[inline(never)]
fn check<const RESULTS: bool>(
    part: Range<usize>,
    guesses: &[&Record],
    keys: &[Key],
    tag: Tag,
    results: &mut [NodeId],
    wrong: &mut [u16],
) -> usize {
    let searches = guesses[part.clone()].iter().zip(&keys[part.clone()]);
    let mut count = 0;
    for (place, ((record, &key), answer)) in part.clone().zip(searches.zip(&mut results[part])) {
        let is_right = match tag {
            Tag::NODE => record.is_node_of(key),
            _ => record.is_memo_of(key, tag),
        };
        wrong[count] = place as u16;
        if RESULTS {
            *answer = select_unpredictable(is_right, record.result(), NodeId::UNKNOWN);
            count += usize::from(!answer.is_known());
        } else {
            count += usize::from(!is_right);
        }
    }
    count
}
