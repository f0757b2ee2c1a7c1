//! The public type: cells, a rule and a generation, with both engines behind it.

mod advance;
mod edit;
mod flying;
mod pilot;
mod snapshot;
mod soup;
#[cfg(test)]
mod tests;
mod trial;

use num_bigint::BigUint;

pub use edit::{PasteMode, Transform};
pub use snapshot::Snapshot;

use crate::backends::hashlife::{Base, Hashlife};
use crate::backends::tiles::Tiles;
use crate::threads::Threads;
use crate::tree::{Builder, Heap, Keep, Square, Tree};
use crate::{Config, Control, Engine, Error, Kernel, Rule};
use pilot::Pilot;

/// A pattern that can be edited and advanced. Read it through a [`snapshot`](Self::snapshot).
///
/// Every method that fails leaves the universe as it was, except that a failed advance may have
/// got part of the way.
pub struct Universe {
    /// The present. Between calls it is always a tree, whichever engine ran last.
    now: Snapshot,
    config: Config,
    heap: Heap,
    base: Base,
    threads: Threads,
    hashlife: Hashlife,
    /// The present on tiles too, if they ran last and nothing has changed it since.
    tiles: Option<Tiles>,
    pilot: Pilot,
    last_engine: Engine,
    tile_steps: u64,
}

/// How a universe is running, and how much work it has done.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stats {
    /// The instruction set in use.
    pub kernel: Kernel,
    /// The most threads that it uses.
    pub threads: usize,
    /// The engine that ran last: [`Engine::Hash`] or [`Engine::Tile`].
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
        formatter
            .debug_struct("Universe")
            .field("now", &self.now)
            .finish_non_exhaustive()
    }
}

impl Universe {
    /// An empty universe at generation 0.
    pub fn new(rule: Rule, config: &Config) -> Result<Universe, Error> {
        let base = Base::new(&rule, config.chosen_kernel());
        let heap = Heap::new(base.layout(), config.memory_limit())?;
        Ok(Universe {
            now: Snapshot::new(heap.empty_tree(), rule, BigUint::ZERO),
            config: config.clone(),
            heap,
            base,
            threads: Threads::new(config.thread_count()),
            hashlife: Hashlife::default(),
            tiles: None,
            pilot: Pilot::default(),
            last_engine: Engine::Hash,
            tile_steps: 0,
        })
    }

    /// A universe of its own with a snapshot's cells, rule and generation.
    pub fn from_snapshot(snapshot: &Snapshot, config: &Config) -> Result<Universe, Error> {
        let mut universe = Universe::new(snapshot.rule().clone(), config)?;
        universe.restore(snapshot)?;
        Ok(universe)
    }

    /// The rule, with its grid.
    pub fn rule(&self) -> &Rule {
        self.now.rule()
    }

    /// What the universe was made with.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// The present generation.
    pub fn generation(&self) -> &BigUint {
        self.now.generation()
    }

    /// Renumbers the present generation. Some rules with B0 depend on its parity.
    pub fn set_generation(&mut self, generation: BigUint) {
        self.drop_tiles();
        self.now = self.now.renumbered(generation);
    }

    /// The present, in constant time. Its memory counts against the limit until it is dropped.
    pub fn snapshot(&self) -> Snapshot {
        self.now.clone()
    }

    /// Changes the rule and keeps the cells, which must fit its states and its grid.
    pub fn set_rule(&mut self, rule: Rule) -> Result<(), Error> {
        let tree = self.tree().clone();
        check_states(&self.now, &rule)?;
        self.check_grid(&tree, &rule)?;
        self.restore(&Snapshot::new(tree, rule, self.generation().clone()))
    }

    /// Takes a snapshot's cells, rule and generation. For one of this universe's own snapshots,
    /// under the same rule, that takes constant time.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Error> {
        self.drop_tiles();
        let (rule, source) = (snapshot.rule(), snapshot.tree());
        let base =
            (rule.dynamics() != self.rule().dynamics()).then(|| Base::new(rule, self.base.kernel));
        if base.is_some() {
            self.heap
                .collect(&[], Keep::NoResults, &Control::default())?;
        }
        let tree = match base.as_ref().map(Base::layout) {
            Some(layout) if layout != self.heap.store().layout() => {
                self.heap.trim();
                let mut heap = Heap::new(layout, self.config.memory_limit())?;
                let tree = heap.edit(|builder| builder.import(source))?;
                self.heap = heap;
                Some(tree)
            }
            _ if source.is_in(self.heap.store()) => None,
            _ => Some(self.heap.edit(|builder| builder.import(source))?),
        };
        self.now = match tree {
            Some(tree) => Snapshot::new(tree, rule.clone(), snapshot.generation().clone()),
            None => snapshot.clone(),
        };
        if let Some(base) = base {
            (self.base, self.pilot) = (base, Pilot::default());
        }
        Ok(())
    }

    /// Figures for status lines and benchmarks.
    pub fn stats(&self) -> Stats {
        Stats {
            kernel: self.base.kernel,
            threads: self.threads.count(),
            engine: self.last_engine,
            memory_bytes: (self.heap.resident_bytes() + self.tiles.as_ref().map_or(0, Tiles::bytes))
                as u64,
            live_bytes: self.heap.live_bytes() as u64,
            memory_limit: self.heap.limit() as u64,
            collections: self.heap.collections(),
            nodes_computed: self.hashlife.counts.nodes,
            base_cases: self.hashlife.counts.base_cases,
            span: self.hashlife.counts.span,
            tile_steps: self.tile_steps,
        }
    }

    /// Replaces the cells by the square that `make` builds, without looking at the grid.
    pub(crate) fn build<E: From<Error>>(
        &mut self,
        make: impl FnOnce(&mut Builder) -> Result<Square, E>,
    ) -> Result<(), E> {
        let tree = self.heap.build(make)?;
        self.set_tree(tree);
        Ok(())
    }

    fn tree(&self) -> &Tree {
        self.now.tree()
    }

    fn set_tree(&mut self, tree: Tree) {
        self.drop_tiles();
        self.now = Snapshot::new(tree, self.rule().clone(), self.generation().clone());
    }

    fn drop_tiles(&mut self) {
        self.tiles = None;
        self.heap.lend(0);
    }
}

/// Refuses cells in a state that `rule` lacks.
fn check_states(cells: &Snapshot, rule: &Rule) -> Result<(), Error> {
    let states = rule.states();
    match (cells.rule().states() > states).then(|| cells.tree().highest_state()) {
        Some(state) if u16::from(state) >= states => Err(Error::BadState { state, states }),
        _ => Ok(()),
    }
}
