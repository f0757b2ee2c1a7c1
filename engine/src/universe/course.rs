//! The record of which back end ran when, and why.

use std::collections::VecDeque;
use std::fmt;

use num_bigint::BigUint;

use super::drive::Drive;
use super::trial::Trial;
use crate::{Engine, Error};

/// A universe that runs all day keeps only so many stretches.
const MOST_STRETCHES: usize = 1024;

/// A part of a run that one back end made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stretch {
    /// The back end. It is never [`Engine::Auto`].
    pub engine: Engine,
    /// Why it was chosen.
    pub reason: SwitchReason,
    /// By how much it advanced the pattern. That is zero for a jump that was given up.
    pub generations: BigUint,
    /// The time until the next took over, with the trials that others lost meanwhile.
    pub seconds: f64,
    /// The counted work in that time, of which a unit takes about a nanosecond. On one thread it is
    /// the same in every run.
    pub work: u64,
}

/// Why a back end was given the pattern.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum SwitchReason {
    /// The configuration names it.
    Forced,
    /// It is the first that can run the rule.
    Default,
    /// Its trial was faster than the back end before it.
    #[non_exhaustive]
    Faster {
        /// How many times as fast it was forecast to be, for the rest of the job.
        times: f64,
    },
    /// Its trial reached the end of the job.
    Finished,
    /// Its trial proved a way to skip much of Hashlife's work.
    Shortcut,
    /// It is the default, and has had less than its share of the job's work.
    ItsTurn,
    /// The back end before it was not suited to the rest.
    GaveUp,
    /// The back end before it ran out of memory, or lost its cells.
    Failed,
}

impl SwitchReason {
    /// Why a candidate takes over. `beaten` is the forecast of the back end that it replaces.
    pub(super) fn for_trial(trial: &Trial, beaten: f64) -> SwitchReason {
        let times = beaten / trial.forecast();
        match (trial.has_finished(), trial.copy.has_shortcut()) {
            (true, _) => SwitchReason::Finished,
            (false, true) => SwitchReason::Shortcut,
            (false, false) => SwitchReason::Faster { times },
        }
    }

    /// Why the default back end gets the job back, after a candidate's failure or without one.
    pub(super) fn for_handing_back(failure: Option<&Error>) -> SwitchReason {
        match failure {
            None => SwitchReason::ItsTurn,
            Some(Error::EngineUnsuited { .. }) => SwitchReason::GaveUp,
            Some(_) => SwitchReason::Failed,
        }
    }
}

impl fmt::Display for SwitchReason {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            SwitchReason::Forced => "it was asked for",
            SwitchReason::Default => "it is the default for the rule",
            SwitchReason::Faster { times } if *times < 100.0 => {
                return write!(
                    formatter,
                    "a trial forecast it to be {times:.1} times as fast"
                );
            }
            SwitchReason::Faster { .. } => "a trial forecast it to be far faster",
            SwitchReason::Finished => "its trial finished the job",
            SwitchReason::Shortcut => "its trial proved a shortcut",
            SwitchReason::ItsTurn => "it was owed a turn",
            SwitchReason::GaveUp => "the one before was not suited to the rest",
            SwitchReason::Failed => "the one before ran out of memory or lost its cells",
        })
    }
}

/// Time and counted work.
#[derive(Clone, Copy, Default)]
pub(super) struct Cost {
    seconds: f64,
    work: u64,
}

impl Cost {
    pub(super) fn so_far(drive: &Drive) -> Cost {
        Cost {
            seconds: drive.context.clock.now(),
            work: drive.context.allowance.meter.counted(),
        }
    }

    pub(super) fn add_since(&mut self, before: Cost, drive: &Drive) {
        let now = Cost::so_far(drive);
        self.seconds += now.seconds - before.seconds;
        self.work += now.work - before.work;
    }
}

/// A moment of an advance.
struct Mark {
    generation: BigUint,
    cost: Cost,
}

#[derive(Default)]
pub(super) struct Course {
    stretches: VecDeque<Stretch>,
    /// During an advance, how far the last stretch has been credited.
    mark: Option<Mark>,
}

impl Course {
    pub(super) fn stretches(&self) -> &VecDeque<Stretch> {
        &self.stretches
    }

    pub(super) fn begin_advance(&mut self, drive: &Drive) {
        self.mark = None;
        self.credit(drive);
    }

    /// Notes that `backend` runs from the drive's present on.
    pub(super) fn switch(&mut self, drive: &Drive, backend: usize, reason: SwitchReason) {
        let engine = drive.backends[backend].engine();
        if (self.stretches.back()).is_some_and(|last| last.engine == engine) {
            return;
        }
        self.credit(drive);
        if self.stretches.len() == MOST_STRETCHES {
            self.stretches.pop_front();
        }
        self.stretches.push_back(Stretch {
            engine,
            reason,
            generations: BigUint::ZERO,
            seconds: 0.0,
            work: 0,
        });
    }

    /// The same for a candidate, whose winning `trial` is the start of its stretch.
    pub(super) fn take_over(
        &mut self,
        drive: &Drive,
        backend: usize,
        reason: SwitchReason,
        trial: Cost,
    ) {
        self.switch(drive, backend, reason);
        let mut latest = self.stretches.iter_mut().rev();
        if let (Some(new), Some(old)) = (latest.next(), latest.next()) {
            old.seconds -= trial.seconds;
            old.work -= trial.work;
            new.seconds += trial.seconds;
            new.work += trial.work;
        }
    }

    /// Adds to the last stretch what has happened since the mark.
    pub(super) fn credit(&mut self, drive: &Drive) {
        let now = Mark {
            generation: drive.present.generation().clone(),
            cost: Cost::so_far(drive),
        };
        if let (Some(last), Some(then)) = (self.stretches.back_mut(), self.mark.take()) {
            // The generation may have gone down, if a back end has lost its cells.
            let reached = &last.generations + &now.generation;
            last.generations = reached.max(then.generation.clone()) - then.generation;
            last.seconds += now.cost.seconds - then.cost.seconds;
            last.work += now.cost.work - then.cost.work;
        }
        self.mark = Some(now);
    }
}
