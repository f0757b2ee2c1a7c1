//! A universe whose time is counted from the start of an analysis.

use num_bigint::BigUint;

use super::listing::catalogue_for;
use crate::objects::Catalogue;
use crate::{Control, Error, Snapshot, Universe};

/// A state of the pattern, `time` generations after the start.
#[derive(Clone)]
pub(super) struct Moment {
    pub time: u64,
    pub cells: Snapshot,
}

impl Moment {
    /// Its time for [`crate::objects`], which must have the parity of the true generation.
    pub fn object_time(&self) -> i64 {
        let started_odd = self.cells.generation().bit(0) != (self.time % 2 == 1);
        self.time as i64 + i64::from(started_odd)
    }
}

/// Moves moments forward. All of them share one universe, and so its memoized results.
pub(super) struct Timeline<'a> {
    pub universe: &'a mut Universe,
    pub control: &'a Control,
    /// The objects that have been found in any of the moments.
    pub catalogue: Catalogue,
}

impl<'a> Timeline<'a> {
    /// `start` is the universe's present.
    pub fn new(universe: &'a mut Universe, start: &Snapshot, control: &'a Control) -> Timeline<'a> {
        Timeline {
            catalogue: catalogue_for(start, control),
            universe,
            control,
        }
    }

    /// The pattern `generations` after `from`.
    pub fn after(&mut self, from: &Moment, generations: u64) -> Result<Moment, Error> {
        Ok(Moment {
            time: from.time + generations,
            cells: self.jump(&from.cells, &generations.into())?,
        })
    }

    /// The cells `generations` after `from`.
    pub fn jump(&mut self, from: &Snapshot, generations: &BigUint) -> Result<Snapshot, Error> {
        self.control.check()?;
        self.universe.restore_under(from, self.control)?;
        self.universe.advance_with(generations, self.control)?;
        self.universe.snapshot_under(self.control)
    }

    /// The first moment after `low`, and no later than `high`, at which `holds` is true. It must
    /// be false at `low`, true at `high`, and stay true once it is.
    pub fn bisect(
        &mut self,
        mut low: Moment,
        mut high: Moment,
        mut holds: impl FnMut(&mut Self, &Moment) -> Result<bool, Error>,
    ) -> Result<Moment, Error> {
        while high.time - low.time > 1 {
            // A power of two is the cheapest jump.
            let middle = self.after(&low, 1 << (high.time - low.time - 1).ilog2())?;
            if holds(self, &middle)? {
                high = middle;
            } else {
                low = middle;
            }
        }
        Ok(high)
    }
}
