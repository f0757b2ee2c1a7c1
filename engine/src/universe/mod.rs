//! The public types: a [`Universe`], which changes, and a [`Snapshot`], which is a value.

mod advance;
mod algebra;
mod candidate;
mod convert;
mod course;
mod drive;
mod edit;
mod home;
mod matching;
mod present;
mod recurrence;
mod selector;
mod small;
mod snapshot;
mod soup;
#[cfg(test)]
mod tests;
mod transform;
mod trial;
mod unchecked;
mod watch;

use std::sync::Arc;

use num_bigint::BigUint;

pub use course::{Stretch, SwitchReason};
pub use matching::MatchOptions;
pub use snapshot::Snapshot;
pub use transform::Transform;

use crate::backends::{self, Backend, Counts};
use crate::clock::{Clock, WallClock};
use crate::{Config, Control, Engine, Error, Kernel, Rule};
use present::Present;
use selector::Selector;

/// A universe with a budget of its own gives memory back as it is dropped, if it has more than this.
const TRIMMED_ON_DROP: u64 = 32 << 20;

/// A pattern that can be edited and advanced. Read it through a [`snapshot`](Self::snapshot).
///
/// Every method that fails leaves the universe as it was, except that a failed advance may have
/// got part of the way.
pub struct Universe {
    present: Present,
    config: Config,
    selector: Selector,
    counts: Counts,
    /// The counted work of all its advances.
    work: u64,
    backends: &'static [&'static dyn Backend],
    clock: Arc<dyn Clock>,
}

/// How a universe is running, and how much work it has done.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stats {
    /// The instruction set in use.
    pub kernel: Kernel,
    /// The most threads that it uses.
    pub threads: usize,
    /// The engine that ran last. It is never [`Engine::Auto`].
    pub engine: Engine,
    /// The memory in use, garbage and memoized results included.
    pub memory_bytes: u64,
    /// The memory that the last collection could not free: the pattern and its snapshots.
    pub live_bytes: u64,
    /// The memory limit.
    pub memory_limit: u64,
    /// Garbage collections.
    pub collections: u64,
    /// The counted work of all its advances, as in [`Stretch::work`].
    pub work: u64,
}

impl std::fmt::Debug for Universe {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("Universe");
        fields
            .field("rule", self.rule())
            .field("generation", self.generation());
        fields.finish_non_exhaustive()
    }
}

impl Drop for Universe {
    /// A small snapshot that outlives its universe should not keep all that the universe memoized.
    fn drop(&mut self) {
        let budget = self.present.home().budget();
        let is_large = self.counts.nodes > 0 && budget.used() > TRIMMED_ON_DROP;
        if is_large && !self.config.shares_budget() {
            let budget = budget.clone();
            self.clear();
            budget.trim();
        }
    }
}

impl Universe {
    /// An empty universe at generation 0. It has a memory limit of its own, unless the
    /// configuration names a [`Budget`](crate::Budget).
    pub fn new(rule: Rule, config: &Config) -> Result<Universe, Error> {
        Ok(Universe::at(Snapshot::empty(rule, config)?, config))
    }

    /// A universe that starts at a snapshot, which was made with `config`.
    pub(crate) fn at(snapshot: Snapshot, config: &Config) -> Universe {
        Universe {
            present: Present::new(snapshot),
            config: config.clone(),
            selector: Selector::default(),
            counts: Counts::default(),
            work: 0,
            backends: backends::ALL,
            clock: Arc::new(WallClock),
        }
    }

    /// A universe of its own with a snapshot's cells, rule and generation. Within the snapshot's
    /// budget that takes constant time.
    pub fn from_snapshot(snapshot: &Snapshot, config: &Config) -> Result<Universe, Error> {
        Universe::from_snapshot_under(snapshot, config, &Control::current())
    }

    pub(crate) fn from_snapshot_under(
        snapshot: &Snapshot,
        config: &Config,
        control: &Control,
    ) -> Result<Universe, Error> {
        let mut universe = Universe::new(snapshot.rule().clone(), config)?;
        universe.restore_under(snapshot, control)?;
        Ok(universe)
    }

    /// The rule, with its grid.
    pub fn rule(&self) -> &Rule {
        self.present.latest().rule()
    }

    /// What the universe was made with.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// The present generation.
    pub fn generation(&self) -> &BigUint {
        self.present.generation()
    }

    /// Renumbers the present generation. Some rules with B0 depend on its parity.
    ///
    /// It takes a [`snapshot`](Self::snapshot), at the cost of that.
    pub fn set_generation(&mut self, generation: BigUint) {
        self.set(self.snapshot().with_generation(generation));
    }

    /// Changes the rule and keeps the cells, which must fit its states and its grid.
    pub fn set_rule(&mut self, rule: Rule) -> Result<(), Error> {
        self.set_rule_under(rule, &Control::current())
    }

    pub(crate) fn set_rule_under(&mut self, rule: Rule, control: &Control) -> Result<(), Error> {
        let change = |universe: &mut Universe, control: &Control| {
            let changed = universe
                .snapshot_under(control)?
                .with_rule_under(rule.clone(), control)?;
            universe.restore_under(&changed, control)
        };
        match change(self, control) {
            // The cells move to the new rule's store, and are in both for a moment. A limit of the
            // universe's own need hold them only once.
            Err(Error::OutOfMemory { .. })
                if !self.config.shares_budget() && rule.states() <= self.rule().states() =>
            {
                let account = Arc::clone(self.present.home().store().account());
                account.overdraw(control, |control| change(self, control))
            }
            outcome => outcome,
        }
    }

    /// Takes a snapshot's cells, rule and generation. For a snapshot of the same budget, such as one
    /// of this universe's own, that takes constant time.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Error> {
        self.restore_under(snapshot, &Control::current())
    }

    pub(crate) fn restore_under(
        &mut self,
        snapshot: &Snapshot,
        control: &Control,
    ) -> Result<(), Error> {
        let rule = snapshot.rule();
        let home = self.present.home().for_rule(rule)?;
        self.set(match Arc::ptr_eq(&home, snapshot.home()) {
            true => snapshot.clone(),
            false => {
                let tree = home.adopt(snapshot.tree(), control)?;
                Snapshot::new(home, tree, rule.clone(), snapshot.generation().clone())
            }
        });
        Ok(())
    }

    /// Figures for status lines and benchmarks. Those of memory are of the whole budget.
    pub fn stats(&self) -> Stats {
        let home = self.present.home();
        Stats {
            kernel: home.store().kernel(),
            threads: self.config.thread_count(),
            engine: self
                .stretches()
                .next_back()
                .map_or(Engine::Hash, |last| last.engine),
            memory_bytes: home.budget().used(),
            live_bytes: home.heap().live_bytes() as u64,
            memory_limit: home.budget().limit(),
            collections: home.heap().collections(),
            work: self.work,
        }
    }

    /// Which back ends have advanced this universe and why, in order. Only the last 1,024 are kept.
    pub fn stretches(&self) -> impl DoubleEndedIterator<Item = &Stretch> {
        self.selector.course.stretches().iter()
    }

    pub(crate) fn counts(&self) -> Counts {
        self.counts
    }

    fn set(&mut self, snapshot: Snapshot) {
        self.present = Present::new(snapshot);
        self.selector.forget_pattern();
    }
}
