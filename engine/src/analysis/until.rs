//! Running a pattern until something happens.

use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::follow::{Outcome, Purpose, follow};
use super::timeline::{Moment, Timeline};
use crate::{Control, Error, Snapshot, Universe};

/// Where [`Universe::advance_until`] stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Until {
    /// At the first generation with no live cell.
    Extinct,
    /// At the first generation from which everything repeats: the pattern is extinct, a still life,
    /// an oscillator or a spaceship, or has settled into such objects.
    Periodic,
}

impl Universe {
    /// Advances to the first generation at which `until` holds and returns true, or else advances
    /// by `limit` generations and returns false. After an error the universe is as it was.
    pub fn advance_until(
        &mut self,
        until: Until,
        limit: &BigUint,
        control: &Control,
    ) -> Result<bool, Error> {
        let start = self.snapshot_under(control)?;
        let mut timeline = Timeline::new(self, &start, control);
        let result = match until {
            Until::Extinct => extinct(&mut timeline, start.clone(), limit),
            Until::Periodic => periodic(&mut timeline, start.clone(), limit),
        };
        self.restore_under(result.as_ref().map_or(&start, |(end, _)| end), control)?;
        result.map(|(_, reached)| reached)
    }
}

/// Doubles the jump while the pattern lives, then halves it towards the last generation that does.
fn extinct(
    timeline: &mut Timeline,
    mut alive: Snapshot,
    limit: &BigUint,
) -> Result<(Snapshot, bool), Error> {
    if alive.is_empty() {
        return Ok((alive, true));
    }
    let end = alive.generation() + limit;
    let mut step = BigUint::one();
    let mut overshot = false;
    loop {
        step = step.min(&end - alive.generation());
        if step.is_zero() {
            return Ok((alive, false));
        }
        let next = timeline.jump(&alive, &step)?;
        if !next.is_empty() {
            alive = next;
        } else if step.is_one() {
            return Ok((next, true));
        } else {
            overshot = true;
        }
        step = if overshot {
            (step + 1u8) >> 1
        } else {
            step << 1
        };
    }
}

fn periodic(
    timeline: &mut Timeline,
    start: Snapshot,
    limit: &BigUint,
) -> Result<(Snapshot, bool), Error> {
    match follow(
        timeline,
        Moment {
            time: 0,
            cells: start,
        },
        limit,
        Purpose::Until,
    )? {
        Outcome::Ends(_, first) => Ok((first.cells, true)),
        Outcome::Open(_, last) | Outcome::Streams(_, last) => {
            Ok((timeline.jump(&last.cells, &(limit - last.time))?, false))
        }
    }
}
