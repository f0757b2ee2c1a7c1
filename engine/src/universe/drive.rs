//! Running back ends on a present until it is at a target. Which of them runs, and for how long, is
//! for the selector to say.

use num_bigint::BigUint;

use super::Snapshot;
use super::present::{Loaded, Present};
use super::recurrence::Recurrence;
use super::watch::Watch;
use crate::Error;
use crate::backends::{Backend, Context, Counts, End, Request, approximate};
use crate::clock::Deadline;

/// The search for a cycle may spend this share of a slice on turning the present into a tree.
const CYCLE_SHARE: f64 = 1.0 / 16.0;

/// How far a back end got with some work. A part of a jump counts by its share.
#[derive(Clone, Copy, Default)]
pub(super) struct Pace {
    pub(super) generations: f64,
    pub(super) work: f64,
}

impl Pace {
    pub(super) fn work_per_generation(self) -> f64 {
        self.work / self.generations.max(0.0)
    }

    /// Takes `more` in, and scales what there was by `weight`.
    pub(super) fn add(&mut self, weight: f64, more: Pace) {
        self.generations = weight * self.generations + more.generations;
        self.work = weight * self.work + more.work;
    }
}

/// One advance or one trial in progress. Back ends are named by their places in `backends`.
pub(super) struct Drive<'a> {
    pub(super) context: Context<'a>,
    pub(super) backends: &'a [&'a dyn Backend],
    pub(super) present: &'a mut Present,
    pub(super) target: BigUint,
    /// Whether a back end may leave the rest to another.
    pub(super) may_give_up: bool,
    pub(super) counts: Counts,
    recurrence: Recurrence,
    /// `None` in a trial.
    pub(super) watch: Option<Watch<'a>>,
}

impl<'a> Drive<'a> {
    pub(super) fn new(
        context: Context<'a>,
        backends: &'a [&'a dyn Backend],
        present: &'a mut Present,
        target: BigUint,
    ) -> Drive<'a> {
        Drive {
            context,
            backends,
            present,
            target,
            may_give_up: true,
            counts: Counts::default(),
            recurrence: Recurrence::new(),
            watch: None,
        }
    }

    pub(super) fn remaining(&self) -> BigUint {
        &self.target - self.present.generation()
    }

    /// Whether the present is at the target. An empty pattern is moved there at once.
    pub(super) fn is_done(&mut self) -> bool {
        if let Some(empty) = self.present.as_tree().filter(|now| now.is_empty()) {
            *self.present = Present::new(empty.with_generation(self.target.clone()));
        }
        *self.present.generation() == self.target
    }

    pub(super) fn snapshot(&mut self) -> Result<Snapshot, Error> {
        self.present.convert_or_go_back(&self.context)
    }

    /// Puts the present in a back end's own form, unless no cell lives. It fails if that would take
    /// more than `work`.
    pub(super) fn load(&mut self, backend: usize, work: f64) -> Result<(), Error> {
        if self.present.backend() == Some(backend) {
            return Ok(());
        }
        let now = self.snapshot()?;
        // The last back end's state would only take up memory.
        *self.present = Present::new(now.clone());
        if !now.is_empty() {
            let context = self.context.allowing(work);
            let state =
                self.backends[backend].load(&context, now.tree(), now.generation().bit(0))?;
            (self.present).put(Loaded::new(backend, state), &BigUint::ZERO);
        }
        Ok(())
    }

    /// Runs a back end to the target, unless it first uses up so much `work`.
    pub(super) fn run(&mut self, backend: usize, work: f64) -> Result<Pace, Error> {
        let context = self
            .context
            .allowing(work.min(self.context.allowance.left()));
        let started = context.allowance.meter.reading();
        let mut pace = Pace::default();
        while !self.is_done() && pace.work < work {
            self.context.spend(0.0)?;
            self.load(backend, f64::INFINITY)?;
            if let Some(loaded) = self.present.take() {
                pace.generations += self.run_once(loaded, &context)?;
            }
            pace.work = context.allowance.meter.reading() - started;
            // A trial ends as soon as it has won its race. The advance itself goes on from there.
            if self.watch.is_none() && self.present.has_shortcut() {
                break;
            }
        }
        Ok(pace)
    }

    /// Returns the generations' worth of work that was done.
    fn run_once(&mut self, mut loaded: Loaded, context: &Context) -> Result<f64, Error> {
        let remaining = self.remaining();
        let [now, left] = [self.present.generation(), &remaining].map(approximate);
        let watch = self.watch.as_ref();
        let progress = watch.map(|watch| watch.progress);
        let request = Request {
            generations: &remaining,
            odd: self.present.generation().bit(0),
            deadline: watch.map_or(Deadline::NEVER, Watch::next_look),
            exact_every: watch.and_then(Watch::exact_every),
            may_give_up: self.may_give_up,
            report: &|done| {
                progress
                    .iter()
                    .for_each(|show| show(now + done, left - done))
            },
        };
        let started = context.allowance.meter.reading();
        let outcome = loaded.state.run(context, &request);
        let done = approximate(&outcome.generations);
        (request.report)(done + outcome.in_flight);

        self.counts += outcome.counts;
        let was_in_flight = std::mem::replace(&mut loaded.in_flight, outcome.in_flight);
        loaded.can_run = outcome.end == End::Paused;
        let is_tree = loaded.state.tree_bytes() == 0;
        self.present.put(loaded, &outcome.generations);
        if is_tree {
            self.snapshot()?;
        }
        if let End::Failed(error) = outcome.end {
            return Err(error);
        }
        if done > 0.0 && !self.is_done() && self.watch.is_some() {
            self.look_for_cycle(CYCLE_SHARE * (context.allowance.meter.reading() - started))?;
            if self.watch.as_ref().is_some_and(Watch::is_due) {
                let now = self.snapshot()?;
                self.watch.iter_mut().for_each(|watch| watch.show(&now));
            }
        }
        Ok(done + outcome.in_flight - was_in_flight)
    }

    fn look_for_cycle(&mut self, most_work: f64) -> Result<(), Error> {
        let is_cheap = self.present.conversion_work() <= most_work;
        let Some(grid) = self.context.rule.grid().filter(|_| is_cheap) else {
            return Ok(());
        };
        let now = self.snapshot()?;
        if let Some(later) = self
            .recurrence
            .visit(now, grid, &self.target, self.context.control)?
        {
            *self.present = Present::new(later);
        }
        Ok(())
    }
}
