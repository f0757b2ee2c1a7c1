//! Choosing among the back ends, by counted work. `docs/architecture.md` has the policy and its bound.
//!
//! The *default* back end is the first that can run the rule, as a rule Hashlife. It starts every job.
//! Its cost cannot be foreseen: it is slow until it has seen the pattern's parts, and may then be
//! faster than the others by any factor. The others are [`Candidate`]s, whose cost a [`Trial`] foretells.
//!
//! The current back end runs in slices that grow with the job. Between two slices:
//!
//! 1. The default takes the job back, if it has had much less than its [share](Selector::share).
//! 2. Each candidate gets a trial, if the job has paid for its last one.
//! 3. One that was faster takes over, if the default has had its share.

use num_bigint::BigUint;

use super::candidate::Candidate;
use super::course::{Course, SwitchReason};
use super::drive::{Drive, Pace};
use super::trial::{Trial, latest_cells};
use crate::backends::{Counts, Estimate, Outlook, approximate, first_able};
use crate::meter::{MICROSECOND, MILLISECOND, SECOND};
use crate::{Engine, Error};

/// A job that is over within this much work is not worth a look at the pattern. A pause costs a
/// descent of the tree, so the first slice is longer for each binary digit of the count.
const FIRST_SLICE: f64 = 500.0 * MICROSECOND;
const FIRST_SLICE_PER_BIT: f64 = 10.0 * MICROSECOND;
/// Each later slice is this share of the work so far. Less reacts sooner, and pauses more often.
const SLICE_SHARE: f64 = 1.0 / 3.0;
/// No trial takes more work than the job has so far, and this.
const TRIAL_HEAD_START: f64 = 2.0 * MILLISECOND;
/// A candidate must be so many times as fast, since a count of work is only about right.
const MARGIN: f64 = 1.3;
/// The default takes the job back when its share is so many times what it has had.
const OVERDUE: f64 = 1.5;
/// Machinery also looks like chaos, until Hashlife has worked about so long on it.
const LEARNING_WORK: f64 = 100.0 * MILLISECOND;
/// What an advance remembers of those before it, so that a series of short ones is one job.
const REMEMBERED_WORK: f64 = SECOND;

#[derive(Default)]
pub(super) struct Selector {
    /// By the place of each back end in the list.
    candidates: Vec<Candidate>,
    job: Job,
    pub(super) course: Course,
}

/// What is known of the advances since the pattern was last edited.
#[derive(Default)]
struct Job {
    start: Option<BigUint>,
    default: usize,
    /// The candidate that has taken over, if one has.
    chosen: Option<usize>,
    default_work: f64,
    chosen_work: f64,
    /// The current back end's pace, in which each slice counts twice as much as the one before.
    pace: Pace,
    /// The work that is left of the slice in hand, which may span several short advances.
    slice_left: Option<f64>,
    /// What the default back end did in its latest slice.
    counts: Counts,
}

impl Job {
    fn work(&self) -> f64 {
        self.default_work + self.chosen_work
    }
}

impl Selector {
    /// Starts a new job.
    pub(super) fn forget_pattern(&mut self) {
        self.job = Job::default();
        (self.candidates.iter_mut()).for_each(Candidate::forget_pattern);
    }

    pub(super) fn advance(&mut self, drive: &mut Drive, engine: Engine) -> Result<(), Error> {
        if drive.is_done() {
            return Ok(());
        }
        self.job.default = first_able(drive.backends, engine, &drive.context)?;
        if engine != Engine::Auto {
            (self.course).switch(drive, self.job.default, SwitchReason::Forced);
            drive.may_give_up = false;
            return drive.run(self.job.default, f64::INFINITY).map(drop);
        }
        if self.job.chosen.is_none() {
            (self.course).switch(drive, self.job.default, SwitchReason::Default);
        }
        (self.job.start).get_or_insert_with(|| drive.present.generation().clone());
        let fading = (REMEMBERED_WORK / self.job.work()).min(1.0);
        self.job.default_work *= fading;
        self.job.chosen_work *= fading;
        let outcome = self.run_slices(drive);
        self.drop_trials();
        outcome
    }

    fn run_slices(&mut self, drive: &mut Drive) -> Result<(), Error> {
        let first_slice = FIRST_SLICE + FIRST_SLICE_PER_BIT * drive.remaining().bits() as f64;
        let earlier_work = self.job.work();
        while !drive.is_done() {
            if self.job.slice_left.take_if(|left| *left <= 0.0).is_some() {
                self.review(drive)?;
            }
            let slice = first_slice.max(SLICE_SHARE * (self.job.work() - earlier_work));
            let left = *self.job.slice_left.get_or_insert(slice);
            self.run_current(drive, slice.min(left))?;
        }
        Ok(())
    }

    fn run_current(&mut self, drive: &mut Drive, work: f64) -> Result<(), Error> {
        let job = &mut self.job;
        let earlier_counts = drive.counts;
        let pace = match drive.run(job.chosen.unwrap_or(job.default), work) {
            Err(error) => return self.hand_back(drive, Some(error)),
            Ok(pace) => pace,
        };
        job.pace.add(0.5, pace);
        job.slice_left = job.slice_left.map(|left| left - pace.work);
        if job.chosen.is_some() {
            job.chosen_work += pace.work;
        } else {
            job.default_work += pace.work;
            job.counts = drive.counts.since(earlier_counts);
        }
        for candidate in &mut self.candidates {
            candidate.earn(pace.work);
        }
        Ok(())
    }

    fn review(&mut self, drive: &mut Drive) -> Result<(), Error> {
        (self.candidates).resize_with(drive.backends.len(), Candidate::default);
        let start = self.job.start.as_ref().unwrap_or(&BigUint::ZERO);
        let in_flight = drive.present.in_flight();
        let remaining = approximate(&drive.remaining()) - in_flight;
        let mut outlook = Outlook {
            squares: drive.present.latest().tree().occupied_squares(),
            age: approximate(&(drive.present.generation().max(start) - start)) + in_flight,
            remaining,
            spent: self.job.work(),
            forecast: remaining * self.job.pace.work_per_generation(),
            counts: self.job.counts,
        };
        if let Some(chosen) = self.job.chosen {
            self.candidates[chosen].note_pace(self.job.pace, outlook.age);
            if self.share(chosen, &outlook) > OVERDUE * self.job.default_work {
                return self.hand_back(drive, None);
            }
        }
        for backend in self.job.default + 1..drive.backends.len() {
            if self.try_candidate(drive, backend, &mut outlook)? {
                break;
            }
        }
        Ok(())
    }

    /// The work that the default back end is owed, beside this candidate. It gets that in advance,
    /// since it may finish at any moment. But in lasting chaos it gains nothing so, and takes turns.
    fn share(&self, backend: usize, outlook: &Outlook) -> f64 {
        let candidate = &self.candidates[backend];
        let share = candidate.patience * (self.job.chosen_work + candidate.forecast(outlook));
        match outlook.counts.show_chaos() {
            true => share.min(LEARNING_WORK + self.job.chosen_work / 2.0),
            false => share,
        }
    }

    fn may_take_over(&self, backend: usize, outlook: &Outlook) -> bool {
        self.candidates[backend].was_faster
            && (self.job.chosen.is_some() || self.job.default_work >= self.share(backend, outlook))
    }

    /// The candidate's estimate, if it is due for a trial.
    fn due(&mut self, drive: &Drive, backend: usize, outlook: &Outlook) -> Option<Estimate> {
        if self.job.chosen == Some(backend) {
            return None;
        }
        let estimate = self.candidates[backend].estimate(drive, backend, outlook)?;
        let conversions = estimate.load + drive.present.conversion_work();
        let is_affordable =
            conversions < (outlook.spent + TRIAL_HEAD_START).min(outlook.forecast / 4.0);
        let is_paid_for = self.candidates[backend].debt == 0.0;
        (is_affordable && (is_paid_for || self.may_take_over(backend, outlook))).then_some(estimate)
    }

    /// Begins or goes on with a candidate's trial. Says whether it has taken over.
    fn try_candidate(
        &mut self,
        drive: &mut Drive,
        backend: usize,
        outlook: &mut Outlook,
    ) -> Result<bool, Error> {
        let allowed = outlook.spent + TRIAL_HEAD_START;
        let mut trial = match self.candidates[backend].trial.take() {
            Some(trial) => trial,
            None if self.due(drive, backend, outlook).is_none() => return Ok(false),
            None => {
                let (cells, work) = latest_cells(drive, allowed)?;
                outlook.squares = cells.tree().occupied_squares();
                // The pattern may have outgrown the first estimate.
                let Some(estimate) = self.due(drive, backend, outlook) else {
                    self.candidates[backend].debt += work;
                    return Ok(false);
                };
                Trial::new(backend, cells, estimate.run, work)
            }
        };
        let outcome = trial.run(drive, allowed);
        let candidate = &mut self.candidates[backend];
        if let Err(error) = outcome {
            candidate.debt += trial.spent;
            return candidate.note_failure(error).map(|()| false);
        } else if !trial.is_over() {
            candidate.trial = Some(trial);
            return Ok(false);
        }
        candidate.note_pace(
            trial.pace,
            outlook.age + outlook.remaining - trial.remaining,
        );
        candidate.was_faster = MARGIN * trial.forecast() < outlook.forecast;
        if !trial.has_finished() && !self.may_take_over(backend, outlook) {
            self.candidates[backend].debt += trial.spent;
            return Ok(false);
        }
        self.job.chosen = Some(backend);
        self.job.chosen_work += trial.spent;
        self.job.pace = trial.pace;
        self.drop_trials();
        trial.take_over(drive, &mut self.course, outlook.forecast);
        Ok(true)
    }

    fn drop_trials(&mut self) {
        self.candidates.iter_mut().for_each(Candidate::drop_trial);
    }

    /// Gives the job back to the default back end: for its turn, or after a candidate's `failure`.
    fn hand_back(&mut self, drive: &mut Drive, failure: Option<Error>) -> Result<(), Error> {
        let reason = SwitchReason::for_handing_back(failure.as_ref());
        let Some(chosen) = self.job.chosen else {
            return failure.map_or(Ok(()), Err);
        };
        let candidate = &mut self.candidates[chosen];
        failure.map_or(Ok(()), |error| candidate.note_failure(error))?;
        if let Err(error) = drive.snapshot() {
            candidate.note_failure(error)?;
        }
        self.job.chosen = None;
        self.job.pace = Pace::default();
        self.job.slice_left = None;
        self.course.switch(drive, self.job.default, reason);
        Ok(())
    }
}
