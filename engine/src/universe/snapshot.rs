//! A moment of a universe, which never changes.

use std::hash::{Hash, Hasher};
use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use num_bigint::BigUint;

use super::home::Home;
use crate::tree::Tree;
use crate::{Config, Control, Error, Point, Rect, Rule};

/// The cells, rule and generation of a universe at one moment.
///
/// It is cheap to clone, and any thread can read it while its universe advances, collects garbage
/// or is dropped. It is also a value that needs no universe: see [`from_cells`](Self::from_cells)
/// and the methods after it, which can be cancelled by a [`Control::scope`]. Snapshots are equal,
/// and hash alike, if their cells and rules are; generations do not count.
#[derive(Clone)]
pub struct Snapshot(Arc<Moment>);

struct Moment {
    home: Arc<Home>,
    tree: Tree,
    rule: Rule,
    generation: BigUint,
    population: OnceLock<BigUint>,
    bounds: OnceLock<Option<Rect>>,
    hash: OnceLock<u64>,
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("Snapshot");
        fields
            .field("rule", &self.rule().to_string())
            .field("generation", self.generation());
        fields.finish_non_exhaustive()
    }
}

impl PartialEq for Snapshot {
    fn eq(&self, other: &Snapshot) -> bool {
        self.rule() == other.rule() && self.same_cells(other)
    }
}

impl Eq for Snapshot {}

impl Hash for Snapshot {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let cells = self.0.hash.get_or_init(|| self.tree().hash_cells());
        (cells, self.rule().states()).hash(hasher);
    }
}

impl Snapshot {
    pub(super) fn new(home: Arc<Home>, tree: Tree, rule: Rule, generation: BigUint) -> Snapshot {
        Snapshot(Arc::new(Moment {
            home,
            tree,
            rule,
            generation,
            population: OnceLock::new(),
            bounds: OnceLock::new(),
            hash: OnceLock::new(),
        }))
    }

    /// Other cells of the same home and rule.
    pub(super) fn with_tree(&self, tree: Tree, generation: BigUint) -> Snapshot {
        Snapshot::new(
            Arc::clone(self.home()),
            tree,
            self.rule().clone(),
            generation,
        )
    }

    /// The same cells with another number. Some rules with B0 depend on its parity.
    #[must_use]
    pub fn with_generation(&self, generation: impl Into<BigUint>) -> Snapshot {
        self.with_tree(self.tree().clone(), generation.into())
    }

    pub(super) fn home(&self) -> &Arc<Home> {
        &self.0.home
    }

    /// What the snapshot's universe was made with, and its budget. What is built with this shares
    /// the snapshot's memory and memoized results.
    pub fn config(&self) -> &Config {
        self.home().config()
    }

    pub(crate) fn tree(&self) -> &Tree {
        &self.0.tree
    }

    /// The rule, with its grid.
    pub fn rule(&self) -> &Rule {
        &self.0.rule
    }

    /// The generation.
    pub fn generation(&self) -> &BigUint {
        &self.0.generation
    }

    /// Whether no cell lives.
    pub fn is_empty(&self) -> bool {
        self.tree().is_empty()
    }

    /// The number of cells that are not in state 0. It is counted on the first call.
    pub fn population(&self) -> &BigUint {
        self.0.population.get_or_init(|| self.tree().population())
    }

    /// Like [`population`](Self::population), but a [`Control::scope`] can cancel the count.
    pub fn try_population(&self) -> Result<&BigUint, Error> {
        self.population_under(&Control::current())
    }

    pub(crate) fn population_under(&self, control: &Control) -> Result<&BigUint, Error> {
        if let Some(population) = self.0.population.get() {
            return Ok(population);
        }
        let population = self.tree().count_cells(control)?;
        Ok(self.0.population.get_or_init(|| population))
    }

    /// The smallest rectangle around the live cells, if there are any.
    pub fn bounds(&self) -> Option<&Rect> {
        self.0.bounds.get_or_init(|| self.tree().bounds()).as_ref()
    }

    /// The state of one cell.
    pub fn cell(&self, at: &Point) -> u8 {
        let rect = Rect::new(at.x.clone(), at.y.clone(), 1_u8, 1_u8);
        self.tree()
            .visit_cells(&rect, |_, _, state| ControlFlow::Break(state))
            .break_value()
            .unwrap_or(0)
    }

    /// The live cells of `rect` as (x, y, state), relative to its top left cell, in row order.
    ///
    /// # Errors
    /// [`Error::TooLarge`] if there are more than `limit`, or a side is 2^62 or longer.
    pub fn cells(&self, rect: &Rect, limit: usize) -> Result<Vec<(i64, i64, u8)>, Error> {
        if rect.width.bits().max(rect.height.bits()) > Tree::VISIT_BITS {
            return Err(Error::TooLarge {
                what: "the side of a list of cells",
                limit: 1 << Tree::VISIT_BITS,
            });
        }
        let mut cells = Vec::new();
        let visited = self.tree().visit_cells(rect, |x, y, state| {
            cells.push((x, y, state));
            if cells.len() > limit {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        if visited.is_break() {
            return Err(Error::TooLarge {
                what: "the number of cells",
                limit: limit as u64,
            });
        }
        cells.sort_unstable_by_key(|&(x, y, _)| (y, x));
        Ok(cells)
    }

    /// Every live cell with its state, square by square. It takes next to no memory, and no time
    /// for the empty space between them.
    pub fn iter_cells(&self) -> impl Iterator<Item = (Point, u8)> + Send + Sync + use<> {
        let tree = self.tree().clone();
        let leaves = tree.occupied(tree.store().leaf_level());
        leaves.flat_map(move |(corner, leaf)| {
            let block = Box::new(tree.store().block(leaf));
            let cells = block.live_cells();
            cells.map(move |(x, y)| (Point::new(&corner.x + x, &corner.y + y), block.get(x, y)))
        })
    }

    /// Whether both have the same states in the same places. The answer is exact, and within one
    /// budget and rule it takes constant time.
    pub fn same_cells(&self, other: &Snapshot) -> bool {
        self.tree().same_cells(other.tree())
    }
}
