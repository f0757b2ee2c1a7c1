//! Advancing a universe, and getting its present back as a tree.

use std::sync::Arc;
use std::time::Duration;

use num_bigint::BigUint;

use super::drive::Drive;
use super::watch::Watch;
use super::{Snapshot, Universe};
use crate::backends::cycle::find_period;
use crate::backends::{Context, approximate};
use crate::clock::{Clock, WallClock};
use crate::kernel::with_stack;
use crate::meter::Meter;
use crate::objects::Cycle;
use crate::{Config, Control, Engine, Error};

/// Runs `work` in the context of a snapshot's rule and home.
pub(super) fn with_context<T>(
    snapshot: &Snapshot,
    clock: &dyn Clock,
    control: &Control,
    work: impl FnOnce(Context) -> T,
) -> T {
    let home = snapshot.home();
    let meter = Meter::new(home.config().thread_count(), clock);
    let context = Context {
        rule: snapshot.rule(),
        store: home.store(),
        threads: &home.budget().threads(home.config().thread_count()),
        control,
        clock,
        allowance: meter.allow(f64::INFINITY),
    };
    with_stack(|| work(context))
}

impl Snapshot {
    /// Looks for a cycle of the whole pattern within `limit` generations. Gives the pattern where
    /// it is found to be back, the generations until then, and the cycle. It is for giant patterns
    /// on the unbounded plane, in a rule that is not ranged.
    pub(crate) fn next_return(
        &self,
        limit: u64,
        control: &Control,
    ) -> Result<Option<(Snapshot, u64, Cycle)>, Error> {
        let odd = self.generation().bit(0);
        let found = with_context(self, &WallClock, control, |context| {
            find_period(&context, self.tree(), odd, limit)
        })?;
        Ok(found
            .map(|(cycle, tree, age)| (self.with_tree(tree, self.generation() + age), age, cycle)))
    }
}

impl Universe {
    /// Advances by exactly this many generations, under the thread's [`Control::scope`] if it has one.
    pub fn advance(&mut self, generations: impl Into<BigUint>) -> Result<(), Error> {
        self.advance_with(&generations.into(), &Control::current())
    }

    /// Like [`advance`](Self::advance), while another thread watches or cancels through `control`.
    ///
    /// # Errors
    /// After an error the universe is at an exact generation between the start and the target,
    /// perhaps the start, and keeps what it has memoized. For all or nothing, take a snapshot
    /// first and [`restore`](Self::restore) it. Only if the engine's cells then find no room as a
    /// tree, it goes further back, to the last generation that a snapshot was taken of.
    pub fn advance_with(&mut self, generations: &BigUint, control: &Control) -> Result<(), Error> {
        self.advance_within(generations, control, f64::INFINITY)
    }

    /// Like [`advance_with`](Self::advance_with), but it fails with [`Error::EngineUnsuited`] once it
    /// has taken so much of the [meter](crate::meter)'s work.
    pub(crate) fn advance_within(
        &mut self,
        generations: &BigUint,
        control: &Control,
        work: f64,
    ) -> Result<(), Error> {
        self.drive(generations, control, f64::INFINITY, &mut |_| (), work)
    }

    /// Like [`advance_with`](Self::advance_with), and shows `see` the present about `every` so often
    /// on the way, as for a checkpoint. If it is cancelled, it is at a recent generation: it loses
    /// about an eighth of the time that it has run, or half of `every` if that is less. On a very
    /// large pattern it may lose as long as about eight single generations take.
    pub fn advance_watched(
        &mut self,
        generations: &BigUint,
        control: &Control,
        every: Duration,
        mut see: impl FnMut(&Snapshot),
    ) -> Result<(), Error> {
        let see = &mut |now: &Snapshot| control.muted().scope(|| see(now));
        self.drive(
            generations,
            control,
            every.as_secs_f64(),
            see,
            f64::INFINITY,
        )
    }

    fn drive(
        &mut self,
        generations: &BigUint,
        control: &Control,
        every: f64,
        see: &mut dyn FnMut(&Snapshot),
        work: f64,
    ) -> Result<(), Error> {
        control.set_progress(0.0);
        // Only for its rule and home: the cells must not be kept alive.
        let place = self.present.latest().cleared().with_generation(0_u8);
        place.home().store().account().ask_again();
        let clock = Arc::clone(&self.clock);
        let engine = self.config.chosen_engine();
        with_context(&place, &*clock, control, |context| {
            let context = context.allowing(work);
            let total = approximate(generations);
            let progress = |generation: f64, left: f64| {
                control.set_generation(generation);
                control.set_progress(1.0 - left / total);
            };
            let target = self.present.generation() + generations;
            let mut drive = Drive::new(context, self.backends, &mut self.present, target);
            let started = clock.now();
            drive.watch = Some(Watch {
                progress: &progress,
                see,
                every,
                clock: context.clock,
                started,
                last_shown: started,
            });
            self.selector.course.begin_advance(&drive);
            let outcome = self.selector.advance(&mut drive, engine);
            let outcome = outcome.and(drive.present.settle(&context));
            self.selector.course.credit(&drive);
            self.counts += drive.counts;
            self.work += context.allowance.meter.counted();
            outcome
        })?;
        control.set_progress(1.0);
        Ok(())
    }

    /// The present. Its memory counts against the limit until it is dropped.
    ///
    /// This takes constant time, except for the first call after an advance that ended on another
    /// engine than Hashlife: that turns the engine's cells into a tree.
    ///
    /// Since it may not fail, that first call cannot be cancelled, passes the memory limit if it
    /// must, and computes the cells again if a graphics card has lost them.
    /// [`try_snapshot`](Self::try_snapshot) returns an error in place of each of these.
    ///
    /// # Panics
    /// If the system has no memory for the tree.
    pub fn snapshot(&self) -> Snapshot {
        if let Some(snapshot) = self.present.as_tree() {
            return snapshot.clone();
        }
        let account = self.present.home().store().account();
        let uncancelled = &Control::default();
        // The advance left room for this, but another user of the budget may have taken it since.
        // Only this call may then pass the limit.
        let past_limit = |control: &Control| {
            let alone = self.config.clone().engine(Engine::Hash).threads(1);
            (self.snapshot_under(control)).or_else(|_| self.replay(alone, control))
        };
        self.snapshot_under(uncancelled)
            .or_else(|_| account.overdraw(uncancelled, past_limit))
            .expect("the system has memory for the pattern")
    }

    /// Like [`snapshot`](Self::snapshot), but it can be cancelled by a [`Control::scope`], and never
    /// passes the memory limit.
    pub fn try_snapshot(&self) -> Result<Snapshot, Error> {
        self.snapshot_under(&Control::current())
    }

    pub(crate) fn snapshot_under(&self, control: &Control) -> Result<Snapshot, Error> {
        if let Some(snapshot) = self.present.as_tree() {
            return Ok(snapshot.clone());
        }
        let converted = with_context(self.present.latest(), &*self.clock, control, |context| {
            self.present.convert(&context).cloned()
        });
        match converted {
            // A failure of the graphics card is reported only if the user forced that engine.
            Err(Error::Gpu { .. }) if self.config.chosen_engine() == Engine::Auto => {
                self.replay(self.config.clone(), control)
            }
            converted => converted,
        }
    }

    /// Computes the present again from the latest tree, when a back end has lost its cells.
    fn replay(&self, config: Config, control: &Control) -> Result<Snapshot, Error> {
        let latest = self.present.latest();
        let config = config.budget(latest.home().budget());
        let mut universe = Universe::from_snapshot_under(latest, &config, control)?;
        universe.advance_with(&(self.generation() - latest.generation()), control)?;
        let tree = universe.snapshot_under(control)?.tree().clone();
        Ok(self
            .present
            .accept(latest.with_tree(tree, self.generation().clone()))
            .clone())
    }
}
