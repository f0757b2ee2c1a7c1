//! Running a candidate on a copy of the pattern, to see its pace.

use num_bigint::BigUint;

use super::Snapshot;
use super::course::Cost;
use super::drive::{Drive, Pace};
use super::present::Present;
use crate::Error;
use crate::backends::{Estimate, approximate};
use crate::meter::{Allowance, MILLISECOND};

/// A paused jump that has done fewer generations has nothing worth keeping.
const LEAST_KEPT_GENERATIONS: f64 = 32.0;
/// The share of a trial's allowance that may go to catching up with a paused jump.
const CATCH_UP_SHARE: f64 = 1.0 / 16.0;
/// Catching up seldom takes more than this, unless a collection has dropped the results that it
/// needs. So it gets at most this and an eighth of its share.
const USUAL_CATCH_UP: f64 = 4.0 * MILLISECOND;

pub(super) struct Trial {
    backend: usize,
    /// The cells that it began with, and those that it has come to.
    pub(super) start: Snapshot,
    pub(super) copy: Present,
    /// Half of the work that it is to run for. The first half is a warm-up, and `pace` is measured
    /// over the second.
    half: f64,
    /// A race has no warm-up and no end.
    is_race: bool,
    /// The work of running, without that of loading.
    pub(super) run_work: f64,
    pub(super) pace: Pace,
    /// All of its work, conversions included.
    pub(super) spent: f64,
    /// Its time and counted work, for the record of stretches.
    pub(super) cost: Cost,
    /// Generations from the copy to the target.
    pub(super) remaining: f64,
}

impl Trial {
    /// A trial that runs as its back end has asked, from cells that have cost `spent`.
    pub(super) fn new(backend: usize, start: Snapshot, estimate: Estimate, spent: f64) -> Trial {
        Trial {
            backend,
            copy: Present::new(start.clone()),
            start,
            half: estimate.run / 2.0,
            is_race: estimate.is_race(),
            run_work: 0.0,
            pace: Pace::default(),
            spent,
            cost: Cost::default(),
            remaining: f64::INFINITY,
        }
    }

    /// Goes on until it is over, or has taken `allowed` in all.
    pub(super) fn run(&mut self, drive: &Drive, allowed: f64) -> Result<(), Error> {
        let allowance = drive.context.allowance.meter.allow(allowed - self.spent);
        let before = Cost::so_far(drive);
        let outcome = self.run_within(drive, allowance);
        self.cost.add_since(before, drive);
        self.spent = allowed - allowance.left();
        outcome
    }

    fn run_within(&mut self, drive: &Drive, allowance: Allowance) -> Result<(), Error> {
        let target = drive.target.clone();
        let mut copy = Drive::new(drive.context, drive.backends, &mut self.copy, target);
        copy.load(self.backend, allowance.left())?;
        while self.pace.work < self.half && !allowance.is_used_up() && !copy.is_done() {
            if copy.present.has_shortcut() {
                break;
            }
            let is_warm = self.run_work >= self.half;
            let done = if is_warm {
                self.pace.work
            } else {
                self.run_work
            };
            let left = allowance.left();
            let pace = copy.run(self.backend, (self.half - done).min(left));
            self.run_work += left - allowance.left();
            let pace = pace?;
            if is_warm || self.is_race {
                self.pace.add(1.0, pace);
            }
        }
        self.remaining = approximate(&copy.remaining());
        Ok(())
    }

    pub(super) fn has_finished(&self) -> bool {
        self.remaining == 0.0
    }

    pub(super) fn is_over(&self) -> bool {
        self.has_finished() || self.copy.has_shortcut() || self.pace.work >= self.half
    }

    /// The candidate's work for the rest of the job at the pace that it has shown, or all that it
    /// has spent if it has finished the job.
    pub(super) fn forecast(&self) -> f64 {
        let running = match self.has_finished() {
            true => self.spent,
            false => self.remaining * self.pace.work_per_generation(),
        };
        running + self.copy.conversion_work()
    }
}

/// The cells that the job has come to, for a trial to start from. A paused jump of the `default`
/// back end has memoized most of a shorter one. That is made now, to *catch up*, if a trial of
/// `allowed` can afford it.
pub(super) fn latest_cells(
    drive: &mut Drive,
    default: usize,
    allowed: f64,
) -> Result<Snapshot, Error> {
    let mut cells = drive.snapshot()?;
    let in_flight = drive.present.in_flight();
    if drive.present.backend() == Some(default) && in_flight >= LEAST_KEPT_GENERATIONS {
        // The jump is rounded down to three binary digits. That loses at most a fifth, and each
        // further digit would cost a descent of the tree.
        let shift = in_flight.log2() as i32 - 2;
        let jump = BigUint::from((in_flight / 2_f64.powi(shift)) as u8) << shift;
        let target = (cells.generation() + jump).min(drive.target.clone());
        let mut copy = Present::new(cells);
        let mut ahead = Drive::new(drive.context, drive.backends, &mut copy, target);
        // If this fails, the trial starts from older cells.
        let share = CATCH_UP_SHARE * allowed;
        let _ = ahead.run(default, share.min(USUAL_CATCH_UP + share / 8.0));
        cells = ahead.snapshot()?;
    }
    Ok(cells)
}
