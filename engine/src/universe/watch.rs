//! What an advance shows on its way: its progress, and to a watcher, the present now and then.

use super::Snapshot;
use crate::clock::{Clock, Deadline};

/// While someone watches, the seconds of work that a cancel may lose: at least this, and else this
/// share of the time so far. Less would make Hashlife start over too often.
const LEAST_LOSS: f64 = 0.15;
const LOSS_SHARE: f64 = 1.0 / 8.0;

/// Someone who wants to see the present `every` so many seconds.
pub(super) struct Watcher<'a> {
    pub(super) every: f64,
    pub(super) see: &'a mut dyn FnMut(&Snapshot),
}

/// Takes the generations that are left.
pub(super) type Progress<'a> = &'a (dyn Fn(f64) + Sync);

pub(super) struct Watch<'a> {
    pub(super) progress: Progress<'a>,
    watcher: Option<Watcher<'a>>,
    clock: &'a dyn Clock,
    started: f64,
    last_shown: f64,
}

impl<'a> Watch<'a> {
    pub(super) fn new(
        progress: Progress<'a>,
        watcher: Option<Watcher<'a>>,
        clock: &'a dyn Clock,
    ) -> Watch<'a> {
        let now = clock.now();
        Watch {
            progress,
            watcher,
            clock,
            started: now,
            last_shown: now,
        }
    }

    /// The most seconds that may pass between exact generations.
    pub(super) fn exact_every(&self) -> Option<f64> {
        let every = self.watcher.as_ref()?.every;
        let share = LOSS_SHARE * (self.clock.now() - self.started);
        Some(share.min(every / 2.0).max(LEAST_LOSS))
    }

    /// When a back end must pause for the watcher. One that is late gets a while longer.
    pub(super) fn next_look(&self) -> Deadline<'a> {
        let Some(Watcher { every, .. }) = self.watcher else {
            return Deadline::NEVER;
        };
        let soonest = self.clock.now() + every.clamp(0.01, LEAST_LOSS);
        Deadline::at(self.clock, soonest.max(self.last_shown + every))
    }

    pub(super) fn is_due(&self) -> bool {
        (self.watcher.as_ref())
            .is_some_and(|watcher| self.clock.now() >= self.last_shown + watcher.every)
    }

    pub(super) fn show(&mut self, now: &Snapshot) {
        if let Some(watcher) = &mut self.watcher {
            (watcher.see)(now);
            self.last_shown = self.clock.now();
        }
    }
}
