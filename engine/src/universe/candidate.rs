//! What the selector knows of a back end that could take over.

use super::drive::{Drive, Pace};
use super::trial::Trial;
use crate::Error;
use crate::backends::{Estimate, Outlook};

/// A candidate's trials take this share of the job, apart from its latest.
const TRIAL_SHARE: f64 = 1.0 / 64.0;
/// The cost of a generation grows at most with the pattern's area, which is with the square of its age.
const MOST_SLOWING: f64 = 2.0;
/// Two paces tell how it slows down only if one is at so many times the age of the other.
const LEAST_AGE_RATIO: f64 = 1.5;

/// The work of a generation, so many generations into the job.
#[derive(Clone, Copy, Default)]
struct Sample {
    age: f64,
    work: f64,
}

#[derive(Default)]
pub(super) struct Candidate {
    /// A trial that waits until the job can afford the rest of it.
    pub(super) trial: Option<Trial>,
    pub(super) was_faster: bool,
    /// From its latest [`Estimate`].
    pub(super) patience: f64,
    /// The work of its trials that its share of the job has yet to cover.
    pub(super) debt: f64,
    /// Whether it has run out of memory or lost its cells.
    has_failed: bool,
    latest: Sample,
    earlier: Option<Sample>,
    /// The work of a generation has grown with this power of the age.
    slowing: f64,
}

impl Candidate {
    /// The debt stays, or a program that edits often would pay for a trial each time.
    pub(super) fn forget_pattern(&mut self) {
        *self = Candidate {
            debt: self.debt,
            ..Candidate::default()
        };
    }

    pub(super) fn earn(&mut self, job_work: f64) {
        self.debt = (self.debt - TRIAL_SHARE * job_work).max(0.0);
    }

    pub(super) fn drop_trial(&mut self) {
        self.debt += self.trial.take().map_or(0.0, |trial| trial.spent);
    }

    /// What the back end asks for a trial, if it can run at all. Trials grow with the job.
    pub(super) fn estimate(
        &mut self,
        drive: &Drive,
        backend: usize,
        outlook: &Outlook,
    ) -> Option<Estimate> {
        let backend = drive.backends[backend];
        if self.has_failed || backend.can_run(&drive.context).is_err() {
            return None;
        }
        let mut estimate = backend.estimate(&drive.context, outlook)?;
        estimate.run = estimate.run.max(TRIAL_SHARE * outlook.spent);
        self.patience = estimate.patience;
        Some(estimate)
    }

    /// Takes its pace over the generations up to `age`.
    pub(super) fn note_pace(&mut self, pace: Pace, age: f64) {
        let now = Sample {
            age: (age - pace.generations / 2.0).max(1.0),
            work: pace.work_per_generation(),
        };
        let earlier = *self.earlier.get_or_insert(now);
        if now.age > LEAST_AGE_RATIO * earlier.age && now.work.is_finite() {
            let power = (now.work / earlier.work).log(now.age / earlier.age);
            self.slowing = power.clamp(0.0, MOST_SLOWING);
            self.earlier = Some(now);
        }
        self.latest = now;
    }

    /// Its work for the rest of the job, if it goes on slowing down as it has.
    pub(super) fn forecast(&self, outlook: &Outlook) -> f64 {
        let Sample { age, work } = self.latest;
        let power = 1.0 + self.slowing;
        let work_until = |end: f64| work * age * (end / age).powf(power) / power;
        work_until(outlook.age + outlook.remaining) - work_until(outlook.age)
    }

    /// Gives the error back, unless another back end might do what this one could not.
    pub(super) fn note_failure(&mut self, error: Error) -> Result<(), Error> {
        match error {
            Error::Cancelled | Error::TooLarge { .. } => return Err(error),
            // The pattern may yet become one that suits it.
            Error::EngineUnsuited { .. } => {}
            _ => self.has_failed = true,
        }
        self.was_faster = false;
        Ok(())
    }
}
