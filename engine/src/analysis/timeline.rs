//! A universe whose time is counted from the start of an analysis.

use num_bigint::BigUint;

use crate::{Control, Error, Snapshot, Universe};

/// A state of the pattern, `time` generations after the start.
#[derive(Clone)]
pub(super) struct Moment {
    pub time: u64,
    pub cells: Snapshot,
}

/// Moves moments forward. All of them share one universe, and so its memoized results.
pub(super) struct Timeline<'a> {
    pub universe: &'a mut Universe,
    pub control: &'a Control,
}

impl Timeline<'_> {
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
        self.universe.restore(from)?;
        self.universe.advance_with(generations, self.control)?;
        self.universe.try_snapshot()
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
