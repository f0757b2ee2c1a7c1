//! How much each record has been used lately, for the collector to choose by.

use std::hint::select_unpredictable;
use std::ops::{Range, RangeInclusive};
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::NodeId;
use super::segments::Segments;
use super::slots::{Bitmap, ones};

/// What a use counts for, above the base case and in it. A base case is the cheapest result to
/// compute again, and the largest to keep.
const WORTH: [u8; 2] = [5, 4];

/// A byte for each record. Threads may lose one another's counts, which only blurs the choice.
pub(crate) struct Heat(pub(super) Segments<AtomicU8, 18>);

impl Heat {
    /// Counts a use of each of `nodes`.
    #[inline(never)]
    pub(crate) fn warm(&self, nodes: &[NodeId], are_base_cases: bool) {
        let (heats, worth) = (self.0.view(), WORTH[usize::from(are_base_cases)]);
        let elsewhere = AtomicU8::new(0);
        for node in nodes {
            let heat = heats.get(node.record_slot());
            let (warmer, is_full) = heat.load(Relaxed).overflowing_add(worth);
            // The hottest bytes are only read, so that threads do not pass them back and forth.
            select_unpredictable(is_full, &elsewhere, heat).store(warmer, Relaxed);
        }
    }

    /// Those of `slots` whose heat is in the range.
    pub(super) fn within(
        &self,
        range: RangeInclusive<u8>,
        slots: Range<usize>,
    ) -> impl Iterator<Item = u32> {
        let (least, spread) = (*range.start(), range.end() - range.start());
        let is_within = move |heat: &AtomicU8| heat.load(Relaxed).wrapping_sub(least) <= spread;
        let runs = slots.step_by(64).map(|start| (start, self.run(start)));
        runs.flat_map(move |(start, heats)| {
            let bits =
                (heats.iter().rev()).fold(0, |bits, heat| 2 * bits + u64::from(is_within(heat)));
            ones(bits).map(move |bit| (start + bit) as u32)
        })
    }

    /// The heat of 64 records, from a multiple of 64.
    fn run(&self, start: usize) -> &[AtomicU8] {
        self.0.slice(start as u32, 64)
    }

    /// Lets the past of the `kept` records count for a little less, and forgets the others'.
    pub(super) fn cool(&self, kept: &Bitmap) {
        for (start, &word) in (0..).step_by(64).zip(&kept.0) {
            for (bit, heat) in self.run(start).iter().enumerate() {
                let cooled = u32::from(heat.load(Relaxed)) * 7 / 8;
                heat.store(cooled as u8 * (word >> bit & 1) as u8, Relaxed);
            }
        }
    }
}
