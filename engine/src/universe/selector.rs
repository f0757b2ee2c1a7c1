//! Choosing among the back ends, by counted work. `docs/architecture.md` has the policy and its bound.
//!
//! The *default* back end is the first that can run the rule, usually Hashlife. It starts every job.
//! Its cost cannot be foreseen: it is slow until it has seen the pattern's parts, and may then be
//! faster than the others by any factor. The others are [`Candidate`]s, whose cost a [`Trial`] foretells.
//!
//! The current back end runs in slices that grow with the job. Between two slices comes a *review*:
//!
//! 1. The default takes the job back, if it has had much less than its [share](Selector::share).
//! 2. Each candidate gets a trial, if the job has paid for its last one.
//! 3. One that was faster takes over, if the default has had its share.
//!
//! A candidate that learns as the default does is tried in a [race](Estimate::race). Once it has won, the
//! two swap roles: the default is then the only candidate, and gets trials.

use std::collections::BTreeMap;

use super::candidate::Candidate;
use super::course::{Course, SwitchReason};
use super::drive::{Drive, Pace};
use super::present::Present;
use super::trial::{Trial, latest_cells};
use crate::backends::{Counts, Estimate, Outlook, approximate, first_able};
use crate::meter::{MICROSECOND, MILLISECOND, SECOND};
use crate::{Engine, Error, Rect};

/// A job that is over within this much work is not worth a look at the pattern. A pause costs a
/// descent of the tree, so the first slice is longer for each binary digit of the count.
const FIRST_SLICE: f64 = 500.0 * MICROSECOND;
const FIRST_SLICE_PER_BIT: f64 = 10.0 * MICROSECOND;
/// Each later slice is this share of the work so far. Less reacts sooner, and pauses more often.
const SLICE_SHARE: f64 = 1.0 / 3.0;
/// Work that is added to the job's own when a trial is budgeted, so that a young job can afford
/// one. A trial starts when its conversions should take no more than that sum. At twice the sum it
/// waits for the job to grow, or fails if it is still loading.
const TRIAL_HEAD_START: f64 = 500.0 * MICROSECOND;
/// A candidate that looks faster is tried again at once, unless its debt is this share of the job.
const MOST_DEBT: f64 = 1.0 / 4.0;
/// The default takes the job back when its share is so many times what it has had.
const OVERDUE: f64 = 1.5;
/// The winner of a race is slow until it has learnt more. The default starts with this share of the
/// race's work as its debt, and so is first tried when the job is some 8 times as long.
const DEBT_AFTER_RACE: f64 = 1.0 / 8.0;
/// Hashlife's share in chaos starts at this. Even a regular machine looks like chaos until Hashlife
/// has worked about so long on it.
const LEARNING_WORK: f64 = 100.0 * MILLISECOND;
/// What an advance remembers of those before it, so that a series of short ones is one job.
const REMEMBERED_WORK: f64 = SECOND;
/// A new job starts if turning the present into a tree cost this share of the advance before it.
const MOST_CONVERSION: f64 = 1.0 / 2.0;

#[derive(Default)]
pub(super) struct Selector {
    /// By the place of each back end in the list.
    candidates: Vec<Candidate>,
    /// Those of their trials that wait until the job can afford the rest.
    trials: BTreeMap<usize, Trial>,
    job: Job,
    pub(super) course: Course,
}

/// What is known of the advances since the pattern was last edited.
#[derive(Default)]
struct Job {
    /// The generations that it has made.
    age: f64,
    default: usize,
    /// The candidate that has taken over, if one has.
    chosen: Option<usize>,
    /// The work of the default back end, and that of all the candidates that have taken over.
    default_work: f64,
    chosen_work: f64,
    /// The work of its latest advance.
    last_advance: f64,
    /// The current back end's pace, in which each slice counts twice as much as the one before.
    pace: Pace,
    /// The work that is left of the slice in hand, which may span several short advances.
    slice_left: Option<f64>,
    /// What the default back end did in its latest slice.
    counts: Counts,
    /// The pattern's bounds at the first review. The outer `None` is for before it.
    first_bounds: Option<Option<Rect>>,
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
        // A caller who takes a snapshot after each short advance pays for a conversion each time,
        // which only Hashlife does without. So the job starts again with that.
        if let Some(chosen) = self.job.chosen
            && self.race_winner().is_none()
            && drive.present.past_conversion_work() > MOST_CONVERSION * self.job.last_advance
        {
            self.candidates[chosen].debt += self.job.last_advance;
            self.forget_pattern();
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
        let fading = (REMEMBERED_WORK / self.job.work()).min(1.0);
        self.job.default_work *= fading;
        self.job.chosen_work *= fading;
        let outcome = self.run_slices(drive);
        self.trials.clear();
        outcome
    }

    fn run_slices(&mut self, drive: &mut Drive) -> Result<(), Error> {
        let first_slice = FIRST_SLICE + FIRST_SLICE_PER_BIT * drive.remaining().bits() as f64;
        let earlier_work = self.job.work();
        while !drive.is_done() {
            let slice = first_slice.max(SLICE_SHARE * (self.job.work() - earlier_work));
            let outcome = match *self.job.slice_left.get_or_insert(slice) {
                ..=0.0 => self.review(drive),
                left => self.run_current(drive, slice.min(left)),
            };
            outcome.or_else(|error| self.hand_back(drive, Some(error)))?;
            self.job.last_advance = self.job.work() - earlier_work;
        }
        Ok(())
    }

    fn run_current(&mut self, drive: &mut Drive, work: f64) -> Result<(), Error> {
        let job = &mut self.job;
        let earlier_counts = drive.counts;
        let pace = drive.run(job.chosen.unwrap_or(job.default), work)?;
        job.pace.add(0.5, pace);
        job.age += pace.generations;
        job.slice_left = job.slice_left.map(|left| left - pace.work);
        if job.chosen.is_some() {
            job.chosen_work += pace.work;
        } else {
            job.default_work += pace.work;
            job.counts = drive.counts.since(earlier_counts);
        }
        for candidate in &mut self.candidates {
            candidate.pay_off_debt(pace.work);
        }
        Ok(())
    }

    fn review(&mut self, drive: &mut Drive) -> Result<(), Error> {
        (self.candidates).resize_with(drive.backends.len(), Candidate::default);
        self.job.slice_left = None;
        let remaining = approximate(&drive.remaining()) - drive.present.in_flight();
        let tree = drive.present.latest().tree();
        let mut outlook = Outlook {
            tree: tree.clone(),
            first_bounds: (self.job.first_bounds)
                .get_or_insert_with(|| tree.bounds())
                .clone(),
            squares: tree.occupied_squares(),
            age: self.job.age,
            remaining,
            spent: self.job.work(),
            forecast: remaining * self.job.pace.work_per_generation(),
            counts: self.job.counts,
        };
        if let Some(chosen) = self.job.chosen
            && self.share(chosen, outlook.forecast) > OVERDUE * self.job.default_work
        {
            return self.hand_back(drive, None);
        }
        let candidates = match self.race_winner() {
            Some(_) => self.job.default..self.job.default + 1,
            None => self.job.default + 1..drive.backends.len(),
        };
        for backend in candidates {
            if self.job.chosen != Some(backend)
                && self.try_candidate(drive, backend, &mut outlook)?
            {
                break;
            }
        }
        Ok(())
    }

    fn race_winner(&self) -> Option<usize> {
        (self.job.chosen).filter(|&chosen| self.candidates[chosen].races)
    }

    /// The work that the default back end is owed, beside a candidate with this forecast. It gets that
    /// in advance, since it may finish at any moment. But in lasting chaos the two take turns.
    fn share(&self, backend: usize, forecast: f64) -> f64 {
        let share = self.candidates[backend].patience * (self.job.chosen_work + forecast);
        match self.job.counts.show_chaos() {
            true => share.min(LEARNING_WORK + self.job.chosen_work / 2.0),
            false => share,
        }
    }

    fn may_take_over(&self, backend: usize, outlook: &Outlook) -> bool {
        let candidate = &self.candidates[backend];
        let share = self.share(backend, candidate.forecast(outlook));
        candidate.looks_faster(outlook)
            && (candidate.races || self.job.chosen.is_some() || self.job.default_work >= share)
    }

    /// The candidate's estimate, if it is due for a trial.
    fn estimate_if_due(
        &mut self,
        drive: &Drive,
        backend: usize,
        outlook: &Outlook,
    ) -> Option<Estimate> {
        let estimate = self.candidates[backend].estimate(drive, backend, outlook)?;
        let conversions = estimate.load + drive.present.conversion_work();
        let is_affordable =
            conversions < (outlook.spent + TRIAL_HEAD_START).min(outlook.forecast / 4.0);
        let most_debt = match self.may_take_over(backend, outlook) {
            true => MOST_DEBT * outlook.spent + TRIAL_HEAD_START,
            false => 0.0,
        };
        (is_affordable && self.candidates[backend].debt <= most_debt).then_some(estimate)
    }

    /// Begins or goes on with a candidate's trial. Says whether it has taken over.
    fn try_candidate(
        &mut self,
        drive: &mut Drive,
        backend: usize,
        outlook: &mut Outlook,
    ) -> Result<bool, Error> {
        let allowed = 2.0 * (outlook.spent + TRIAL_HEAD_START);
        let mut trial = match self.trials.remove(&backend) {
            Some(trial) => trial,
            None if self.estimate_if_due(drive, backend, outlook).is_none() => return Ok(false),
            None => {
                let allowance = drive.context.allowance.meter.allow(allowed);
                let cells = latest_cells(drive, self.job.default, allowed)?;
                // The pattern may have outgrown the first estimate.
                outlook.squares = cells.tree().occupied_squares();
                outlook.tree = cells.tree().clone();
                let estimate = (self.estimate_if_due(drive, backend, outlook))
                    .filter(|_| drive.backends[backend].confirms_hope(&drive.context, outlook));
                let work = allowed - allowance.left();
                self.candidates[backend].debt += work;
                match estimate {
                    Some(estimate) => Trial::new(backend, cells, estimate, work),
                    None => return Ok(false),
                }
            }
        };
        if !self.candidates[backend].run(&mut trial, drive, allowed, outlook)? {
            return Ok(false);
        } else if !trial.is_over() {
            self.trials.insert(backend, trial);
            return Ok(false);
        }
        if !trial.has_finished() && !self.may_take_over(backend, outlook) {
            return Ok(false);
        }
        self.take_over(drive, backend, trial, outlook);
        Ok(true)
    }

    /// Goes on from a trial's cells. Its back end becomes the current one only if it looks faster:
    /// a slower one may have won just by finishing a short advance.
    fn take_over(&mut self, drive: &mut Drive, backend: usize, trial: Trial, outlook: &Outlook) {
        let is_faster = self.candidates[backend].looks_faster(outlook);
        if let Some(beaten) = self.race_winner() {
            self.candidates[beaten].set_aside(self.job.chosen_work);
        } else if self.candidates[backend].races {
            self.candidates[self.job.default].set_aside(DEBT_AFTER_RACE * trial.spent);
        }
        if is_faster {
            self.candidates[backend].debt = 0.0;
        }
        self.job.chosen = (is_faster && backend != self.job.default).then_some(backend);
        self.job.chosen_work += trial.spent;
        self.job.age += outlook.remaining - trial.remaining;
        self.job.pace = trial.pace;
        self.trials.clear();
        let reason = SwitchReason::for_trial(&trial, outlook.forecast);
        *drive.present = Present::new(trial.start);
        self.course.take_over(drive, backend, reason, trial.cost);
        *drive.present = trial.copy;
    }

    /// Gives the job back to the default back end: for its turn, or after a candidate's `failure`.
    fn hand_back(&mut self, drive: &mut Drive, failure: Option<Error>) -> Result<(), Error> {
        let reason = SwitchReason::for_handing_back(failure.as_ref());
        let has_made_room = !std::mem::take(&mut self.trials).is_empty();
        let Some(chosen) = self.job.chosen else {
            // The default itself has failed. A trial that waited may have filled the memory.
            return match failure {
                Some(error) if !(has_made_room && error.is_lack_of_memory()) => Err(error),
                _ => Ok(()),
            };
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
