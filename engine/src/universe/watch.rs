//! What an advance shows on its way: its progress, and the present now and then.

use super::Snapshot;
use crate::clock::{Clock, Deadline};

/// While the present is shown, the seconds of work that a cancel may lose: at least this, and else
/// this share of the time so far. Less would make Hashlife start over too often.
const LEAST_LOSS: f64 = 0.15;
const LOSS_SHARE: f64 = 1.0 / 8.0;

pub(super) struct Watch<'a> {
    /// Is given the approximate generation that the advance has come to, and the generations left.
    pub(super) progress: &'a (dyn Fn(f64, f64) + Sync),
    /// Is given the present `every` so many seconds, which may be infinite.
    pub(super) see: &'a mut dyn FnMut(&Snapshot),
    pub(super) every: f64,
    pub(super) clock: &'a dyn Clock,
    pub(super) started: f64,
    pub(super) last_shown: f64,
}

impl<'a> Watch<'a> {
    /// The most seconds that may pass between exact generations.
    pub(super) fn exact_every(&self) -> Option<f64> {
        let share = LOSS_SHARE * (self.clock.now() - self.started);
        let seconds = share.min(self.every / 2.0).max(LEAST_LOSS);
        self.every.is_finite().then_some(seconds)
    }

    /// When a back end must pause for the present to be shown. One that is late gets a while longer.
    pub(super) fn next_look(&self) -> Deadline<'a> {
        let soonest = self.clock.now() + self.every.clamp(0.01, LEAST_LOSS);
        Deadline::at(self.clock, soonest.max(self.last_shown + self.every))
    }

    pub(super) fn is_due(&self) -> bool {
        self.clock.now() >= self.last_shown + self.every
    }

    pub(super) fn show(&mut self, now: &Snapshot) {
        (self.see)(now);
        self.last_shown = self.clock.now();
    }
}
