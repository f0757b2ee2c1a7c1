//! The attempts to prove that a pattern has come apart into objects, and what each may cost.
//!
//! Most attempts fail, because the pattern is still changing, and stepping a list is far slower than
//! Hashlife. So an attempt gets about the time that the round's search for a period takes. At
//! generation 4,096 that search looks at the pattern 128 times. Ash of 10,000 cells in 1,000 distinct
//! nodes may then step its cells 8 times, and do 160,000 more work for the 1,000 nodes.

use super::census::{LAST_SEPARATION_WORK, MAX_SEPARATION_WORK};
use super::cycle::fingerprint;
use super::ending::Ending;
use super::listing::{corner, list};
use super::search::MAX_SEARCHED_PERIOD;
use super::timeline::{Moment, Timeline};
use crate::Error;
use crate::objects::{Effort, separate};

/// Enough to show that ash and gliders repeat.
const FEW_GENERATIONS: u64 = 8;
/// The cells that can be stepped in the time that the search for a period spends on one node, when
/// it looks at the pattern four times.
const WORK_PER_NODE: u64 = 4;
/// A small pattern may be stepped for an eighth of the generations so far, up to about this work,
/// which takes a few milliseconds.
const SMALL_WORK: u64 = 1 << 16;
/// Once failed attempts have done this much work, no more is earned: see [`Effort::periods_earned`].
const MAX_WASTE: u64 = 2 * MAX_SEPARATION_WORK;

pub(super) struct Separations {
    /// The longest period of an object.
    limit: u64,
    /// The work of the attempts that failed.
    wasted: u64,
    /// The error of the latest attempt, if it ran out of memory.
    pub shortage: Option<Error>,
}

impl Separations {
    pub fn new(limit: u64) -> Separations {
        Separations {
            limit,
            wasted: 0,
            shortage: None,
        }
    }

    /// The ending of `now`, if it soon comes apart into objects, and the whole pattern by then.
    /// `is_last` allows more work. A lack of memory ends only this attempt, since the other proofs
    /// need no lists.
    pub fn attempt(
        &mut self,
        timeline: &mut Timeline,
        now: &Moment,
        is_last: bool,
    ) -> Result<Option<(Ending, Moment)>, Error> {
        self.shortage = None;
        match self.separate(timeline, now, is_last) {
            Err(error) if error.is_lack_of_memory() => {
                self.shortage = Some(error);
                Ok(None)
            }
            outcome => outcome,
        }
    }

    fn separate(
        &mut self,
        timeline: &mut Timeline,
        now: &Moment,
        is_last: bool,
    ) -> Result<Option<(Ending, Moment)>, Error> {
        if now.cells.rule().grid().is_some() {
            return Ok(None);
        }
        let Some(listed) = list(&now.cells, &corner(&now.cells), timeline.control)? else {
            return Ok(None);
        };
        let catalogue = &mut timeline.catalogue;
        let generation_work = listed.cells.len() as u64 * catalogue.lab.work_per_cell();
        let effort = self.effort(now, generation_work, is_last);
        let separation = separate(catalogue, &listed.cells, now.object_time(), effort)?;
        self.wasted += separation.work;
        Ending::of_objects(timeline, now, separation)
    }

    /// `generation_work` is what one step of all the cells takes.
    fn effort(&self, now: &Moment, generation_work: u64, is_last: bool) -> Effort {
        let time = now.time.min(MAX_SEARCHED_PERIOD);
        // About a quarter of the `2 * sqrt(time)` looks that the search for a period takes.
        let share = FEW_GENERATIONS + time.isqrt() / 2;
        let nodes = fingerprint(&now.cells).nodes as u64;
        let more = match is_last {
            true => (generation_work * (time + FEW_GENERATIONS)).min(LAST_SEPARATION_WORK),
            false => (generation_work * time / 8).min(SMALL_WORK + time),
        };
        let work = FEW_GENERATIONS * generation_work + WORK_PER_NODE * nodes * share + more;
        Effort {
            period: self.limit,
            work,
            periods_earned: share,
            most_work: (MAX_WASTE.saturating_sub(self.wasted).max(work)).min(MAX_SEPARATION_WORK),
        }
    }
}
