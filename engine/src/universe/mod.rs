//! The public types: a [`Universe`], which changes, and a [`Snapshot`], which is a value.

mod advance;
mod algebra;
mod convert;
mod drive;
mod edit;
mod home;
mod long_shots;
mod present;
mod probe;
mod recurrence;
mod selector;
mod snapshot;
mod soup;
#[cfg(test)]
mod tests;
mod transform;
mod trial;
mod unchecked;

use std::sync::Arc;

use num_bigint::BigUint;

pub use snapshot::Snapshot;
pub use transform::Transform;

use crate::backends::{self, Backend};
use crate::clock::{Clock, WallClock};
use crate::{Config, Engine, Error, Kernel, Rule};
use drive::Record;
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
    record: Record,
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
    /// The engine that ran last: [`Engine::Hash`], [`Engine::Tile`] or [`Engine::Gpu`].
    pub engine: Engine,
    /// The memory in use, garbage and memoized results included.
    pub memory_bytes: u64,
    /// The memory that the last collection could not free: the pattern and its snapshots.
    pub live_bytes: u64,
    /// The memory limit.
    pub memory_limit: u64,
    /// Garbage collections.
    pub collections: u64,
    /// Results that Hashlife has computed.
    #[doc(hidden)]
    pub nodes_computed: u64,
    /// Those of them that came straight from the rule's kernel.
    #[doc(hidden)]
    pub base_cases: u64,
    /// On one thread, how many of `nodes_computed` had to follow one another. The quotient of the two
    /// is the most threads that could have been kept busy.
    #[doc(hidden)]
    pub span: u64,
    /// Runs of the rule's kernel in the tile engine.
    #[doc(hidden)]
    pub tile_steps: u64,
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
        let is_large = self.record.work.nodes > 0 && budget.used() > TRIMMED_ON_DROP;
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

    fn at(snapshot: Snapshot, config: &Config) -> Universe {
        Universe {
            present: Present::new(snapshot),
            config: config.clone(),
            selector: Selector::default(),
            record: Record::default(),
            backends: backends::ALL,
            clock: Arc::new(WallClock),
        }
    }

    /// A universe of its own with a snapshot's cells, rule and generation. Within the snapshot's
    /// budget that takes constant time.
    pub fn from_snapshot(snapshot: &Snapshot, config: &Config) -> Result<Universe, Error> {
        let mut universe = Universe::new(snapshot.rule().clone(), config)?;
        universe.restore(snapshot)?;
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
    pub fn set_generation(&mut self, generation: BigUint) {
        self.set(self.snapshot().with_generation(generation));
    }

    /// Changes the rule and keeps the cells, which must fit its states and its grid.
    pub fn set_rule(&mut self, rule: Rule) -> Result<(), Error> {
        let change = |universe: &mut Universe| universe.edit(|now| now.with_rule(rule.clone()));
        match change(self) {
            // The cells move to the new rule's store, and are in both for a moment. A limit of the
            // universe's own need hold them only once.
            Err(Error::OutOfMemory { .. })
                if !self.config.shares_budget() && rule.states() <= self.rule().states() =>
            {
                let account = Arc::clone(self.present.home().store().account());
                account.overdraw(|| change(self))
            }
            outcome => outcome,
        }
    }

    /// Takes a snapshot's cells, rule and generation. For a snapshot of the same budget, such as one
    /// of this universe's own, that takes constant time.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Error> {
        let (rule, home) = (
            snapshot.rule(),
            self.present.home().for_rule(snapshot.rule())?,
        );
        if rule != self.rule() {
            self.selector = Selector::default();
        }
        self.set(match Arc::ptr_eq(&home, snapshot.home()) {
            true => snapshot.clone(),
            false => {
                let tree = home.adopt(snapshot.tree())?;
                Snapshot::new(home, tree, rule.clone(), snapshot.generation().clone())
            }
        });
        Ok(())
    }

    /// Figures for status lines and benchmarks. Those of memory are of the whole budget.
    pub fn stats(&self) -> Stats {
        let (home, work) = (self.present.home(), self.record.work);
        Stats {
            kernel: home.store().kernel(),
            threads: self.config.thread_count(),
            engine: self.record.last_engine.unwrap_or(Engine::Hash),
            memory_bytes: home.budget().used(),
            live_bytes: home.heap().live_bytes() as u64,
            memory_limit: home.budget().limit(),
            collections: home.heap().collections(),
            nodes_computed: work.nodes,
            base_cases: work.base_cases,
            span: work.span,
            tile_steps: work.tile_steps,
        }
    }

    fn set(&mut self, snapshot: Snapshot) {
        self.present = Present::new(snapshot);
    }
}
