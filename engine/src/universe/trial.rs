//! Running a candidate on a copy of the pattern, to see its pace.

use num_bigint::BigUint;

use super::Snapshot;
use super::course::{Course, SwitchReason};
use super::drive::{Drive, Pace};
use super::present::Present;
use crate::Error;
use crate::backends::approximate;
use crate::meter::Allowance;

/// A paused jump that has done fewer generations has nothing worth keeping.
const LEAST_KEPT_GENERATIONS: f64 = 32.0;
/// The share of a trial's allowance that may go to catching up with a paused jump.
const CATCH_UP_SHARE: f64 = 1.0 / 8.0;

pub(super) struct Trial {
    backend: usize,
    start: Snapshot,
    copy: Present,
    /// The work for which it is to run, and has run. Its pace is that of the second half.
    length: f64,
    has_run: f64,
    pub(super) pace: Pace,
    /// All of its work, conversions included.
    pub(super) spent: f64,
    /// Generations from the copy to the target.
    pub(super) remaining: f64,
}

impl Trial {
    /// A trial that is to run for a `length` of work, from cells that have cost `spent`.
    pub(super) fn new(backend: usize, start: Snapshot, length: f64, spent: f64) -> Trial {
        Trial {
            backend,
            copy: Present::new(start.clone()),
            start,
            length,
            has_run: 0.0,
            pace: Pace::default(),
            spent,
            remaining: f64::INFINITY,
        }
    }

    /// Goes on until it is over, or has taken `allowed` in all.
    pub(super) fn run(&mut self, drive: &Drive, allowed: f64) -> Result<(), Error> {
        let allowance = drive.context.allowance.meter.allow(allowed - self.spent);
        let outcome = self.run_within(drive, allowance);
        self.spent = allowed - allowance.left();
        outcome
    }

    fn run_within(&mut self, drive: &Drive, allowance: Allowance) -> Result<(), Error> {
        let target = drive.target.clone();
        let mut copy = Drive::new(drive.context, drive.backends, &mut self.copy, target);
        copy.load(self.backend, allowance.left())?;
        while self.has_run < self.length && !allowance.is_used_up() && !copy.is_done() {
            let is_warm = self.has_run >= self.length / 2.0;
            let end = self.length / if is_warm { 1.0 } else { 2.0 };
            let pace = copy.run(self.backend, (end - self.has_run).min(allowance.left()))?;
            self.has_run += pace.work;
            if is_warm {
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
        self.has_finished() || self.has_run >= self.length
    }

    /// The candidate's work for the rest of the job, at the pace that it has shown.
    pub(super) fn forecast(&self) -> f64 {
        self.remaining * self.pace.work_per_generation() + self.copy.conversion_work()
    }

    /// Makes the copy the present. `beaten` is the forecast of the back end that it replaces.
    pub(super) fn take_over(self, drive: &mut Drive, course: &mut Course, beaten: f64) {
        let times = beaten / self.forecast();
        let reason = match self.has_finished() {
            true => SwitchReason::Finished,
            false => SwitchReason::Faster { times },
        };
        *drive.present = Present::new(self.start);
        course.switch(drive, self.backend, reason);
        *drive.present = self.copy;
    }
}

/// The cells that the current back end has come to, and the work of getting them. A paused jump has
/// memoized most of a shorter one, which is made now if a trial of `allowed` can afford it.
pub(super) fn latest_cells(drive: &mut Drive, allowed: f64) -> Result<(Snapshot, f64), Error> {
    let allowance = drive.context.allowance.meter.allow(allowed);
    let mut cells = drive.snapshot()?;
    let in_flight = drive.present.in_flight();
    if let Some(backend) = drive.present.backend()
        && in_flight >= LEAST_KEPT_GENERATIONS
    {
        // Three binary digits lose at most a fifth, and each further one costs a descent.
        let shift = in_flight.log2() as i32 - 2;
        let jump = BigUint::from((in_flight / 2_f64.powi(shift)) as u8) << shift;
        let target = (cells.generation() + jump).min(drive.target.clone());
        let mut copy = Present::new(cells);
        let mut ahead = Drive::new(drive.context, drive.backends, &mut copy, target);
        ahead.run(backend, CATCH_UP_SHARE * allowed)?;
        cells = ahead.snapshot()?;
    }
    Ok((cells, allowed - allowance.left()))
}
