//! One advance: running back ends on the present until it is at the target. Which of them runs, and
//! for how long, is for the selector to say.

use num_bigint::BigUint;

use super::Snapshot;
use super::present::{Loaded, Present};
use super::recurrence::Recurrence;
use crate::backends::{Backend, Context, End, Outcome, Request, Work, approximate};
use crate::clock::Deadline;
use crate::tree::Tree;
use crate::{Engine, Error};

/// While someone watches, the seconds of work that a cancel may lose: at least this, and else this
/// share of the time so far. Less would make Hashlife start over too often.
const LEAST_GRAIN: f64 = 0.15;
const GRAIN_SHARE: f64 = 1.0 / 8.0;

/// More than a conversion takes beyond its nodes, in part-used chunks and a larger index.
const SLACK: usize = 4 << 20;

/// What a universe has done.
#[derive(Default)]
pub(super) struct Record {
    pub(super) work: Work,
    pub(super) last_engine: Option<Engine>,
}

/// Someone who wants to see the present now and then.
pub(super) struct Watcher<'a> {
    pub(super) every: f64,
    pub(super) see: &'a mut dyn FnMut(&Snapshot),
}

struct Watch<'a> {
    watcher: Watcher<'a>,
    started: f64,
    due: f64,
    seen: BigUint,
}

/// What a stretch of running came to.
#[derive(Default)]
pub(super) struct Stretch {
    pub(super) work: Work,
    /// Generations' worth of work beyond the present.
    pub(super) in_flight: f64,
    /// Whether the back end has given the rest up.
    pub(super) spent: bool,
}

pub(super) struct Drive<'a> {
    pub(super) context: Context<'a>,
    backends: &'a [&'a dyn Backend],
    present: &'a mut Present,
    record: &'a mut Record,
    target: BigUint,
    total: f64,
    recurrence: Recurrence,
    watch: Option<Watch<'a>>,
}

impl<'a> Drive<'a> {
    pub(super) fn new(
        context: Context<'a>,
        backends: &'a [&'a dyn Backend],
        (present, record): (&'a mut Present, &'a mut Record),
        generations: &BigUint,
        watcher: Option<Watcher<'a>>,
    ) -> Drive<'a> {
        let watch = watcher.map(|watcher| {
            let started = context.clock.now();
            Watch {
                due: started + watcher.every,
                seen: present.generation().clone(),
                watcher,
                started,
            }
        });
        Drive {
            target: present.generation() + generations,
            total: approximate(generations),
            context,
            backends,
            present,
            record,
            recurrence: Recurrence::new(),
            watch,
        }
    }

    pub(super) fn backends(&self) -> &'a [&'a dyn Backend] {
        self.backends
    }

    pub(super) fn generation(&self) -> &BigUint {
        self.present.generation()
    }

    pub(super) fn remaining(&self) -> BigUint {
        &self.target - self.generation()
    }

    pub(super) fn is_done(&mut self) -> bool {
        if let Some(empty) = self.present.as_tree().filter(|now| now.is_empty()) {
            *self.present = Present::new(empty.with_generation(self.target.clone()));
        }
        *self.generation() == self.target
    }

    /// The present as a tree. If that fails for another reason than a cancel, the present goes back
    /// to the latest generation that was one.
    pub(super) fn snapshot(&mut self) -> Result<Snapshot, Error> {
        let snapshot = self.present.convert(&self.context).cloned();
        if snapshot
            .as_ref()
            .is_err_and(|error| *error != Error::Cancelled)
        {
            self.present.fall_back();
        }
        snapshot
    }

    /// Drops every form of the present but the tree, which must exist, and those of `backend`.
    pub(super) fn unload_all_but(&mut self, backend: usize) {
        self.present.retain(|loaded| loaded.backend == backend);
    }

    /// The present in a new state of a back end, or `None` if no cell lives.
    pub(super) fn load(&mut self, backend: usize) -> Result<Option<Loaded>, Error> {
        let now = self.snapshot()?;
        self.load_tree(backend, now.tree(), now.generation())
    }

    /// The same for the cells of any generation.
    pub(super) fn load_tree(
        &self,
        backend: usize,
        tree: &Tree,
        generation: &BigUint,
    ) -> Result<Option<Loaded>, Error> {
        if tree.is_empty() {
            return Ok(None);
        }
        Ok(Some(Loaded {
            state: self.backends[backend].load(&self.context, tree, generation.bit(0))?,
            backend,
            can_run: true,
        }))
    }

    /// Runs a state that is `ahead` of the present, without moving the present.
    pub(super) fn run_aside(
        &mut self,
        loaded: &mut Loaded,
        ahead: &BigUint,
        generations: &BigUint,
        deadline: Deadline,
    ) -> Outcome {
        let (control, total) = (self.context.control, self.total);
        let before = total - approximate(&(self.remaining() - ahead));
        let grain = |watch: &Watch| {
            let share = GRAIN_SHARE * (self.context.clock.now() - watch.started);
            share.min(watch.watcher.every / 2.0).max(LEAST_GRAIN)
        };
        let request = Request {
            generations,
            odd: self.generation().bit(0) != ahead.bit(0),
            deadline,
            grain: self.watch.as_ref().map(grain),
            report: &|more| control.set_progress((before + more) / total),
        };
        let outcome = loaded.state.run(&self.context, &request);
        loaded.can_run = outcome.end == End::Paused;
        self.record.work += outcome.work;
        outcome
    }

    /// Moves the present to a state that is `generations` ahead of it.
    pub(super) fn arrive(&mut self, loaded: Loaded, generations: &BigUint) -> Result<(), Error> {
        let (engine, is_tree) = (
            self.backends[loaded.backend].engine(),
            loaded.state.tree_bytes() == 0,
        );
        self.present.put(loaded, generations);
        if *generations == BigUint::ZERO {
            return Ok(());
        }
        self.record.last_engine = Some(engine);
        let left = approximate(&self.remaining());
        self.context.control.set_progress(1.0 - left / self.total);
        if is_tree {
            self.snapshot()?;
        }
        Ok(())
    }

    /// Runs a back end to the target, or for `limit` generations, unless the deadline passes or it
    /// gives the rest up.
    pub(super) fn run(
        &mut self,
        backend: usize,
        deadline: Deadline<'a>,
        limit: Option<BigUint>,
    ) -> Result<Stretch, Error> {
        let goal = limit.map(|limit| limit + self.generation());
        let mut stretch = Stretch::default();
        while !self.is_done() && goal.as_ref().is_none_or(|goal| goal > self.generation()) {
            self.context.control.check()?;
            let mut loaded = match self.present.take(backend) {
                Some(loaded) => loaded,
                None => match self.load(backend)? {
                    Some(loaded) => loaded,
                    None => continue,
                },
            };
            let generations =
                goal.as_ref().unwrap_or(&self.target).min(&self.target) - self.generation();
            let pause = deadline.min(self.next_look());
            let outcome = self.run_aside(&mut loaded, &BigUint::ZERO, &generations, pause);
            self.arrive(loaded, &outcome.generations)?;
            stretch.work += outcome.work;
            (stretch.in_flight, stretch.spent) = (outcome.in_flight, outcome.end == End::Spent);
            if let End::Failed(error) = outcome.end {
                return Err(error);
            } else if outcome.generations != BigUint::ZERO && !self.is_done() {
                self.look_for_cycle()?;
                self.show_watcher()?;
            }
            if stretch.spent || deadline.has_passed() {
                break;
            }
        }
        Ok(stretch)
    }

    /// When a back end must pause for the watcher. One that is late gets a while longer.
    fn next_look(&self) -> Deadline<'a> {
        self.watch.as_ref().map_or(Deadline::NEVER, |watch| {
            let clock = self.context.clock;
            Deadline::at(
                clock,
                watch
                    .due
                    .max(clock.now() + LEAST_GRAIN.min(watch.watcher.every.max(0.01))),
            )
        })
    }

    fn show_watcher(&mut self) -> Result<(), Error> {
        let (clock, generation) = (self.context.clock, self.present.generation());
        if (self.watch.as_ref())
            .is_some_and(|watch| clock.now() >= watch.due && watch.seen < *generation)
        {
            let now = self.snapshot()?;
            if let Some(watch) = &mut self.watch {
                (watch.watcher.see)(&now);
                (watch.due, watch.seen) =
                    (clock.now() + watch.watcher.every, now.generation().clone());
            }
        }
        Ok(())
    }

    fn look_for_cycle(&mut self) -> Result<(), Error> {
        let Some(grid) = self.context.rule.grid() else {
            return Ok(());
        };
        let now = self.snapshot()?;
        if let Some(later) = self.recurrence.visit(now, grid, &self.target)? {
            *self.present = Present::new(later);
        }
        Ok(())
    }

    /// Ends the advance. Where memory is short, the present becomes a tree now, while that can
    /// still fail; a later conversion has no way to.
    pub(super) fn finish(mut self) -> Result<(), Error> {
        self.present.retain(|loaded| loaded.state.tree_bytes() > 0);
        let spare = self.context.store.account().spare();
        let is_tight =
            (self.present.conversion_bytes()).is_some_and(|bytes| 2 * bytes + SLACK > spare);
        if is_tight && !self.context.control.is_cancelled() {
            self.snapshot()?;
        }
        Ok(())
    }
}
