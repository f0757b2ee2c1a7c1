//! How much each record has been used lately, for the collector to choose by.
//!
//! A record's *heat* is a byte that each counted use raises and each collection lowers. Heats are
//! sorted into a few *grades*, and the collector keeps the results of the warmest grades first.

use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::segments::Segments;
use super::{NodeId, gather_64};

/// The heat that a use adds: to a record above Hashlife's base case, and to a base case. That gets less,
/// since its result is the cheapest to compute again and the largest to keep.
const HEAT_PER_USE: [u8; 2] = [5, 4];
/// The least heat of each grade, the warmest first. Records of one grade count as equally useful.
const GRADES: [u8; 5] = [48, 16, 8, 3, 1];

/// For each grade, which of 64 records have it.
pub(super) type Grades = [u64; GRADES.len()];

/// Picks the uses that one thread counts.
pub(crate) struct Sampler {
    /// One in so many.
    every: usize,
    to_skip: usize,
}

impl Sampler {
    /// Each count is a cache miss, and counting every third use still finds the records that matter
    /// most. Where memory `is_scarce`, those that are used only a few times matter too, so all count.
    pub(crate) fn new(is_scarce: bool) -> Sampler {
        Sampler {
            every: if is_scarce { 1 } else { 3 },
            to_skip: 0,
        }
    }
}

/// A byte for each record. Threads may lose one another's counts, which only blurs the choice.
pub(crate) struct Heat(pub(super) Segments<AtomicU8, 18>);

impl Heat {
    /// Takes note of a use of each of `nodes`.
    #[inline(never)]
    pub(crate) fn warm(&self, nodes: &[NodeId], are_base_cases: bool, sampler: &mut Sampler) {
        let heats = self.0.view();
        let added = HEAT_PER_USE[usize::from(are_base_cases)];
        let mut place = sampler.to_skip;
        let unused = AtomicU8::new(0);
        while let Some(node) = nodes.get(place) {
            // The empty node is not counted, since all threads would contend for its cache line.
            let heat =
                select_unpredictable(node.is_empty(), &unused, heats.get(node.record_slot()));
            heat.store(heat.load(Relaxed).saturating_add(added), Relaxed);
            place += sampler.every;
        }
        sampler.to_skip = place - nodes.len();
    }

    /// The grades of the 64 records from slot `64 * word`.
    pub(super) fn grades(&self, word: usize) -> Grades {
        let mut heats = [0; 64];
        for (copy, heat) in heats.iter_mut().zip(self.heats_of_word(word)) {
            *copy = heat.load(Relaxed);
        }
        let mut warmer = 0;
        GRADES.map(|least| {
            let as_warm = gather_64(heats.map(|heat| u8::from(heat >= least)));
            as_warm & !std::mem::replace(&mut warmer, as_warm)
        })
    }

    fn heats_of_word(&self, word: usize) -> &[AtomicU8] {
        self.0.slice(64 * word as u32, 64)
    }

    /// Of the 64 records from slot `64 * word`, those that are `kept` lose an eighth of their heat, and
    /// the others all of it.
    pub(super) fn cool(&self, word: usize, kept: u64) {
        for (bit, heat) in self.heats_of_word(word).iter().enumerate() {
            let cooled = u32::from(heat.load(Relaxed)) * 7 / 8;
            heat.store(cooled as u8 * (kept >> bit & 1) as u8, Relaxed);
        }
    }
}
