//! What the selector knows of a back end that could take over.
//!
//! A candidate's *debt* is the work of its trials, which the job's other work pays off. The *age* is
//! the generations since the job began. `docs/architecture.md` defines the other terms.

use super::drive::Drive;
use super::trial::Trial;
use crate::Error;
use crate::backends::{Estimate, Outlook};

/// A candidate's trials take this share of the job, apart from its latest. More would notice a
/// faster back end sooner, and waste more where there is none.
const TRIAL_SHARE: f64 = 1.0 / 64.0;
/// A race waits while it has taken this share of the current back end's forecast.
const MOST_RACE_SHARE: f64 = 1.0 / 4.0;
/// The highest power of the age with which the cost of a generation is taken to grow. It grows at
/// most with the pattern's area, and so with the square of the age.
const MOST_COST_EXPONENT: f64 = 2.0;
/// Growth often stops, so a forecast is at most so many times what the latest pace would give.
const MOST_SLOWDOWN: f64 = 4.0;
/// Two paces show how a candidate slows down only if the later is at so many times the age of the
/// earlier.
const LEAST_AGE_RATIO: f64 = 1.5;

/// The work of a generation, so many generations into the job.
#[derive(Clone, Copy)]
struct Sample {
    age: f64,
    work: f64,
}

#[derive(Default)]
pub(super) struct Candidate {
    /// From its latest [`Estimate`].
    pub(super) patience: f64,
    margin: f64,
    /// Whether its trial is a [race](Estimate::race).
    pub(super) races: bool,
    /// The work of its trials that its share of the job has yet to cover.
    pub(super) debt: f64,
    /// Whether it has run out of memory or lost its cells.
    has_failed: bool,
    /// The pace of its latest trial, and an earlier one to compare that with.
    latest: Option<Sample>,
    earlier: Option<Sample>,
    /// The work of a generation has grown with this power of the age.
    cost_exponent: f64,
}

impl Candidate {
    /// The debt stays, or a program that edits often would pay for a trial each time.
    pub(super) fn forget_pattern(&mut self) {
        *self = Candidate {
            debt: self.debt,
            ..Candidate::default()
        };
    }

    /// Forgets its pace, and has it wait for its next trial as if it had just taken so much work.
    pub(super) fn set_aside(&mut self, work: f64) {
        self.debt = work;
        self.latest = None;
    }

    pub(super) fn pay_off_debt(&mut self, job_work: f64) {
        self.debt = (self.debt - TRIAL_SHARE * job_work).max(0.0);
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
        self.margin = estimate.margin;
        self.races = estimate.is_race();
        Some(estimate)
    }

    /// Goes on with its trial, and adds the work to its debt. Says whether the back end was able to
    /// run.
    pub(super) fn run(
        &mut self,
        trial: &mut Trial,
        drive: &Drive,
        allowed: f64,
        outlook: &Outlook,
    ) -> Result<bool, Error> {
        if self.races && trial.spent > MOST_RACE_SHARE * outlook.forecast {
            return Ok(true);
        }
        self.debt -= trial.spent;
        let outcome = trial.run(drive, allowed);
        self.debt += trial.spent;
        if let Err(error) = outcome {
            if trial.spent < allowed {
                // The back end has refused the pattern, which may yet change its nature. So the
                // debt for loading is capped at what the job pays off by growing ninefold.
                let loading = trial.spent - trial.run_work;
                self.debt -= (loading - 8.0 * TRIAL_SHARE * outlook.spent).max(0.0);
            }
            return self.note_failure(error).map(|()| false);
        } else if trial.is_over() && (!self.races || trial.copy.has_shortcut()) {
            self.note_pace(trial, outlook);
        }
        Ok(true)
    }

    fn note_pace(&mut self, trial: &Trial, outlook: &Outlook) {
        let age = outlook.age + outlook.remaining - trial.remaining;
        let now = Sample {
            age: (age - trial.pace.generations / 2.0).max(1.0),
            work: trial.forecast() / outlook.remaining,
        };
        let earlier = *self.earlier.get_or_insert(now);
        if now.age > LEAST_AGE_RATIO * earlier.age && now.work.is_finite() {
            let power = (now.work / earlier.work).log(now.age / earlier.age);
            self.cost_exponent = power.clamp(0.0, MOST_COST_EXPONENT);
            self.earlier = Some(now);
        }
        self.latest = Some(now);
    }

    /// Whether its latest pace would beat the current back end's, or it has won its race.
    pub(super) fn looks_faster(&self, outlook: &Outlook) -> bool {
        if self.races {
            return self.latest.is_some();
        }
        let work = self.latest.map_or(f64::INFINITY, |latest| latest.work);
        work.is_finite() && self.margin * work * outlook.remaining < outlook.forecast
    }

    /// Its work for the rest of the job, if it goes on slowing down as it has.
    pub(super) fn forecast(&self, outlook: &Outlook) -> f64 {
        let Some(Sample { age, work }) = self.latest else {
            return f64::INFINITY;
        };
        let power = 1.0 + self.cost_exponent;
        let work_until = |end: f64| work * age * (end / age).powf(power) / power;
        let rest = work_until(outlook.age + outlook.remaining) - work_until(outlook.age);
        rest.min(MOST_SLOWDOWN * work * outlook.remaining)
    }

    /// Gives the error back, unless another back end might do what this one could not.
    pub(super) fn note_failure(&mut self, error: Error) -> Result<(), Error> {
        match error {
            Error::Cancelled | Error::TooLarge { .. } => return Err(error),
            // The pattern may yet become one that suits it.
            Error::EngineUnsuited { .. } => {}
            _ => self.has_failed = true,
        }
        self.latest = None;
        Ok(())
    }
}
