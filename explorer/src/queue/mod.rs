//! The orders that a front end has taken and has had no replies to, and which give way to which.
//!
//! A front end carries out each [`Job`] that it gets from here, in that order. Meanwhile it calls
//! [`Queue::make_way`] now and then, which cancels a long job that holds up a more urgent one.

mod progress;

use std::collections::VecDeque;
use std::time::Duration;

use hashlife_engine::Control;

use crate::protocol::{Command, Order, Outcome, Reply};
pub use progress::{Gauge, Progress};

/// A step that has lasted this long gives way to an order behind it. Shorter ones are left to
/// finish, so that quick key presses take effect in the order they were made.
pub const GRACE: Duration = Duration::from_millis(60);
/// The same for any work that `Command::Stop` is behind.
const STOP_GRACE: Duration = Duration::from_millis(35);

/// An order, and the means to cancel it and to read its progress.
#[derive(Clone)]
pub struct Job {
    pub order: Order,
    pub control: Control,
}

/// What has come of a job.
pub enum Finished {
    /// For the explorer.
    Reply(Box<Reply>),
    /// It gave way, and is to be carried out again after the others.
    Again(Box<Job>),
}

struct Outstanding {
    job: Job,
    /// Whether it is a step that has given way once, and been ordered again.
    resumed: bool,
}

/// What an order does to a long step that was ordered before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Urgency {
    Waits,
    /// The step is taken up again afterwards.
    Interrupts,
    Abandons,
}

/// Whether a command runs the pattern. Only those are put off or dropped for another's sake.
fn runs(command: &Command) -> bool {
    use Command::{FindActivity, FindObject, Identify, Track};
    command.is_step() || matches!(command, Identify | Track | FindActivity | FindObject(_))
}

impl Outstanding {
    fn urgency(&self, earlier: &Order) -> Urgency {
        use Command::{Close, GoTo, KeepReached, Open, Pause, Redo, Reset, Select, Stop, Undo};
        match &self.job.order.command {
            _ if self.resumed => Urgency::Waits,
            Stop => Urgency::Abandons,
            Select(_) => Urgency::Waits,
            _ if self.job.order.tab != earlier.tab => Urgency::Interrupts,
            GoTo(_) | KeepReached | Pause | Reset | Undo | Redo | Open { .. } | Close => {
                Urgency::Abandons
            }
            command if runs(command) => Urgency::Waits,
            _ => Urgency::Interrupts,
        }
    }
}

/// Each `now` is the time since one fixed moment.
#[derive(Default)]
pub struct Queue {
    outstanding: VecDeque<Outstanding>,
    /// When the first job began.
    since: Duration,
}

impl Queue {
    pub fn push(&mut self, order: Order, now: Duration) -> Job {
        if matches!(order.command, Command::GoTo(_)) {
            // A drag along the timeline makes more of these than can be shown.
            let queued = self.outstanding.iter().skip(1).map(|old| &old.job);
            let overtaken = queued.filter(|old| old.order.gesture == order.gesture);
            overtaken.for_each(|old| old.control.cancel());
        }
        self.append(order, false, now)
    }

    /// The first job, and how long it has taken so far.
    pub fn current(&self, now: Duration) -> Option<(&Job, Duration)> {
        Some((
            &self.outstanding.front()?.job,
            now.saturating_sub(self.since),
        ))
    }

    /// Takes the reply to the first job.
    pub fn finish(&mut self, reply: Reply, now: Duration) -> Finished {
        let gave_way = self.urgency_behind(0) == Urgency::Interrupts;
        let done = self
            .outstanding
            .pop_front()
            .expect("a reply has its job")
            .job;
        self.since = now;
        match reply.outcome {
            Outcome::Cancelled if gave_way && done.control.is_cancelled() => {
                Finished::Again(self.append(done.order, true, now).into())
            }
            _ => Finished::Reply(reply.into()),
        }
    }

    /// Cancels the work that holds up a more urgent order.
    pub fn make_way(&self, now: Duration) {
        let is_stop = |later: &Outstanding| matches!(later.job.order.command, Command::Stop);
        let stopping = self.outstanding.iter().skip(1).any(is_stop);
        if now < self.since + if stopping { STOP_GRACE } else { GRACE } {
            return;
        }
        for (index, entry) in self.outstanding.iter().enumerate() {
            if stopping && index == 0 || self.urgency_behind(index) != Urgency::Waits {
                entry.job.control.cancel();
            }
        }
    }

    fn append(&mut self, order: Order, resumed: bool, now: Duration) -> Job {
        if self.outstanding.is_empty() {
            self.since = now;
        }
        let control = Control::default();
        let job = Job { order, control };
        self.outstanding
            .push_back_mut(Outstanding { job, resumed })
            .job
            .clone()
    }

    /// The greatest urgency that any later order has for the one at `index`.
    fn urgency_behind(&self, index: usize) -> Urgency {
        let order = &self.outstanding[index].job.order;
        let later = self.outstanding.range(index + 1..);
        let most = runs(&order.command).then(|| later.map(|later| later.urgency(order)).max());
        most.flatten().unwrap_or(Urgency::Waits)
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        (self.outstanding.iter()).for_each(|entry| entry.job.control.cancel());
    }
}
