//! Finding what a collection keeps, on any number of threads.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use rayon::ThreadPool;
use rayon::prelude::*;

use super::arena::Arena;
use super::heat::Grades;
use super::slots::{Bitmap, ones};
use super::{NodeId, Store};
use crate::{Control, Error};

/// Records marked at a time, so that their cache misses overlap.
const GROUP: usize = 64;
/// What one thread takes at a time: so many roots, or the warm records in so many words of a bitmap.
const PIECE: usize = 64;
/// Pieces for each thread between two looks at how much is marked.
const PIECES_PER_THREAD: usize = 16;

pub(super) struct Marker<'a> {
    store: &'a Store,
    control: &'a Control,
    pool: Option<&'a ThreadPool>,
    /// For each arena, a bit for each slot.
    live: [Vec<AtomicU64>; 2],
    bytes: AtomicUsize,
    slot_bytes: [usize; 2],
}

impl<'a> Marker<'a> {
    pub(super) fn new(
        store: &'a Store,
        arenas: &[Arena; 2],
        control: &'a Control,
        pool: Option<&'a ThreadPool>,
    ) -> Marker<'a> {
        let unmarked = |arena: &Arena| (0..arena.bitmap_words()).map(|_| 0.into()).collect();
        Marker {
            store,
            control,
            pool,
            live: arenas.each_ref().map(unmarked),
            bytes: AtomicUsize::new(0),
            slot_bytes: arenas.each_ref().map(Arena::entry_bytes),
        }
    }

    /// What the marked slots take.
    pub(super) fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    /// Does `work` on each of so many pieces.
    fn each(
        &self,
        pieces: usize,
        work: impl Fn(usize) -> Result<(), Error> + Sync,
    ) -> Result<(), Error> {
        match self.pool {
            Some(pool) => pool.install(|| (0..pieces).into_par_iter().try_for_each(&work)),
            None => (0..pieces).try_for_each(work),
        }
    }

    /// Marks `roots` and all below them.
    pub(super) fn mark_all(&self, roots: &[NodeId]) -> Result<(), Error> {
        let pieces: Vec<_> = roots.chunks(PIECE).collect();
        self.each(pieces.len(), |piece| {
            self.mark(pieces[piece].to_vec(), usize::MAX)
        })
    }

    /// Marks records and their results, the [warmest](super::heat) and then the newest first, until
    /// `max_bytes` are marked.
    pub(super) fn mark_warm(&self, max_bytes: usize) -> Result<(), Error> {
        let heat = self.store.heat();
        let words = 0..self.live[0].len();
        let grades_of = |word| match self.control.is_cancelled() {
            true => Grades::default(),
            false => heat.grades(word),
        };
        let grades: Vec<Grades> = match self.pool {
            Some(pool) => pool.install(|| words.into_par_iter().map(grades_of).collect()),
            None => words.map(grades_of).collect(),
        };
        let pieces: Vec<_> = grades.chunks(PIECE).enumerate().rev().collect();
        let threads = self.pool.map_or(1, ThreadPool::current_num_threads);
        for grade in 0..Grades::default().len() {
            for pieces in pieces.chunks(PIECES_PER_THREAD * threads) {
                self.control.check()?;
                if self.bytes() >= max_bytes {
                    return Ok(());
                }
                self.each(pieces.len(), |piece| {
                    let (number, grades) = pieces[piece];
                    let words = (number * PIECE..).zip(grades);
                    let slots = words.flat_map(|(word, grades)| {
                        ones(grades[grade]).map(move |bit| 64 * word + bit)
                    });
                    self.mark(self.with_results(slots), max_bytes)
                })?;
            }
        }
        Ok(())
    }

    /// The records in these slots that have a result, each followed by it.
    fn with_results(&self, slots: impl Iterator<Item = usize>) -> Vec<NodeId> {
        let records = self.store.records();
        let mut nodes = Vec::new();
        slots.for_each(|slot| {
            let node = records.id(slot as u32);
            let result = records.get(node).result();
            if result.is_known() {
                nodes.extend([node, result]);
            }
        });
        nodes
    }

    /// Marks `roots` and all below them, taking up no new root once `max_bytes` are marked.
    fn mark(&self, mut roots: Vec<NodeId>, max_bytes: usize) -> Result<(), Error> {
        roots.retain(|root| !root.is_empty());
        let records = self.store.records();
        let mut stack = Vec::new();
        let mut group = [NodeId::EMPTY; GROUP];
        let mut bytes = 0;
        while !stack.is_empty() || (!roots.is_empty() && self.bytes() < max_bytes) {
            self.control.check()?;
            let source = if stack.is_empty() {
                &mut roots
            } else {
                &mut stack
            };
            let mut unmarked = 0;
            // Whether a node is marked cannot be predicted, so nothing here branches on it.
            for node in source.drain(source.len().saturating_sub(GROUP)..) {
                self.store.check(node);
                let (word, bit) = self.bit(node);
                group[unmarked % GROUP] = node;
                unmarked += usize::from((word.load(Relaxed) & bit == 0) & !node.is_empty());
            }
            let mut len = 0;
            for place in 0..unmarked {
                let node = group[place];
                let is_new = self.set(node);
                bytes += usize::from(is_new) * self.slot_bytes[usize::from(node.is_leaf())];
                group[len] = node;
                len += usize::from(is_new & !node.is_leaf());
            }
            group[..len].iter().for_each(|&node| records.prefetch(node));
            for &node in &group[..len] {
                stack.extend(records.get(node).key().quad());
            }
            if stack.is_empty() {
                self.bytes.fetch_add(std::mem::take(&mut bytes), Relaxed);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn bit(&self, node: NodeId) -> (&AtomicU64, u64) {
        let live = &self.live[usize::from(node.is_leaf())];
        let slot = node.slot();
        (&live[slot as usize / 64], 1 << (slot % 64))
    }

    /// Marks a node, and says whether that was a change.
    #[inline(always)]
    fn set(&self, node: NodeId) -> bool {
        let (word, bit) = self.bit(node);
        if self.pool.is_some() {
            return word.fetch_or(bit, Relaxed) & bit == 0;
        }
        let old = word.load(Relaxed);
        word.store(old | bit, Relaxed);
        old & bit == 0
    }

    /// Cools every record, and gives the marked slots of each arena.
    pub(super) fn finish(self) -> [Bitmap; 2] {
        let cool = |(word, kept): (usize, &AtomicU64)| {
            self.store.heat().cool(word, kept.load(Relaxed));
        };
        match self.pool {
            Some(pool) => pool.install(|| self.live[0].par_iter().enumerate().for_each(cool)),
            None => self.live[0].iter().enumerate().for_each(cool),
        }
        (self.live).map(|words| Bitmap(words.into_iter().map(AtomicU64::into_inner).collect()))
    }
}
