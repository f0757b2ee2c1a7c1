//! A list of the cells that may change, for rule tables in which only a handful do.
//!
//! A turmite or a worm changes two cells a generation and seldom repeats itself. Hashlife then steps
//! some hundreds of cells for each one that matters, and remembers them in vain.

mod field;

use std::sync::Arc;

use num_traits::ToPrimitive;

use super::backend::{Backend, Context, Cost, End, Estimate, Outcome, Outlook, Request, State};
use crate::rule::{DecisionTree, Dynamics, Transitions};
use crate::tree::Tree;
use crate::{Engine, Error};
use field::Field;

/// With more changes in a generation, Hashlife's vectors and its memory are worth more than the list.
const MOST_CHANGES: usize = 192;
/// A larger tree is not worth a second copy.
const MOST_BRANCHES: usize = 1 << 21;
/// What an occupied square costs to load and to turn back into a tree, in nodes.
const CONVERSION_COST: f64 = 150.0;
/// Seconds that a job must have taken, and more for each square, so that a look costs a small share.
const LEAST_TIME: [f64; 2] = [2e-3, 1e-3];
/// On a turmite, Hashlife is ten or twenty times as slow.
const PATIENCE: f64 = 1.0 / 8.0;
/// Changes between looks at the clock.
const CLOCK_INTERVAL: usize = 4096;

pub(crate) struct Cells;

fn decision_tree<'a>(context: &Context<'a>) -> Option<&'a DecisionTree> {
    let Dynamics::Table(transitions) = context.rule.dynamics() else {
        return None;
    };
    let Transitions::Tree(tree) = &**transitions else {
        return None;
    };
    let branches: usize = tree.layers().iter().map(|layer| layer.branches.len()).sum();
    (branches <= MOST_BRANCHES).then_some(tree)
}

impl Backend for Cells {
    fn engine(&self) -> Engine {
        Engine::Hash
    }

    fn can_run(&self, context: &Context) -> Result<(), &'static str> {
        (decision_tree(context).is_some() && context.rule.grid().is_none())
            .then_some(())
            .ok_or("it is not a rule table on the unbounded plane")
    }

    fn estimate(&self, _: &Context, outlook: &Outlook) -> Option<Estimate> {
        (outlook.spent > LEAST_TIME[0] + LEAST_TIME[1] * outlook.squares).then_some(Estimate {
            generation: Cost::Measure(128),
            conversion: outlook.squares * CONVERSION_COST,
            patience: PATIENCE,
        })
    }

    fn load(&self, context: &Context, tree: &Tree, _: bool) -> Result<Box<dyn State>, Error> {
        let rule = decision_tree(context).expect("`can_run` has checked");
        let chain = context.store.compiled(|| Chain::new(rule));
        Ok(Box::new(List {
            field: Field::from_tree(tree, &chain.cells, context)?,
            chain,
            changes: Vec::new(),
        }))
    }
}

/// A decision tree in one table, where a node is the place of its first branch.
struct Chain {
    /// The cell that each layer reads, from 0 to 8 in row order.
    cells: Vec<usize>,
    branches: Vec<u32>,
    /// For each state and each layer, the first state that the layer takes for the same. A cell
    /// need not be looked at again for a change that it cannot tell.
    likeness: Box<[[u8; 9]; 256]>,
}

impl Chain {
    fn new(tree: &DecisionTree) -> Chain {
        let (layers, mut branches) = (tree.layers(), Vec::new());
        for (depth, layer) in (1..).zip(layers) {
            let (next, stride) = match depth == layers.len() {
                true => (0, 1),
                false => (
                    (branches.len() + layer.branches.len()) as u32,
                    tree.states().into(),
                ),
            };
            branches.extend(layer.branches.iter().map(|node| next + node * stride));
        }
        let (states, mut likeness) = (usize::from(tree.states()), Box::new([[0; 9]; 256]));
        for (depth, layer) in layers.iter().enumerate() {
            let alike =
                |a: usize, b: usize| layer.branches.chunks(states).all(|node| node[a] == node[b]);
            for state in 0..states {
                let mut firsts =
                    (0..state).filter(|&other| usize::from(likeness[other][depth]) == other);
                let first = firsts.find(|&other| alike(other, state)).unwrap_or(state);
                likeness[state][depth] = first as u8;
            }
        }
        Chain {
            likeness,
            cells: layers.iter().map(|layer| layer.cell).collect(),
            branches,
        }
    }
}

struct List {
    field: Field,
    chain: Arc<Chain>,
    /// Room for the places and new states of a generation.
    changes: Vec<(u32, u8)>,
}

impl List {
    /// Makes generations until there have been so many, or enough changes for a look at the clock.
    /// `LAYERS` is the tree's depth.
    fn step<const LAYERS: usize>(
        &mut self,
        generations: u64,
        done: &mut u64,
    ) -> Result<End, Error> {
        let offsets: [usize; LAYERS] = std::array::from_fn(|i| field::offset(self.chain.cells[i]));
        let (branches, mut work) = (&self.chain.branches[..], 0);
        while *done < generations && work < CLOCK_INTERVAL {
            let count = self.field.find_changes(&mut self.changes, |around| {
                let read = |node: u32, &offset: &usize| {
                    branches[node as usize + usize::from(around[offset])]
                };
                offsets.iter().fold(0, read) as u8
            });
            if count > MOST_CHANGES {
                return Ok(End::Spent);
            }
            self.field
                .apply::<LAYERS>(&self.changes[..count], &self.chain.likeness)?;
            (*done, work) = (*done + 1, work + count + 1);
        }
        Ok(End::Paused)
    }
}

impl State for List {
    fn run(&mut self, context: &Context, request: &Request) -> Outcome {
        let (generations, mut done) = (request.generations.to_u64().unwrap_or(u64::MAX), 0);
        let step = [
            List::step::<1>,
            List::step::<2>,
            List::step::<3>,
            List::step::<4>,
            List::step::<5>,
            List::step::<6>,
            List::step::<7>,
            List::step::<8>,
            List::step::<9>,
        ][self.chain.cells.len() - 1];
        loop {
            let end = context
                .control
                .check()
                .and_then(|()| step(self, generations, &mut done));
            let end = end.unwrap_or_else(End::Failed);
            if self.field.is_still() && end == End::Paused {
                return Outcome::new(request.generations.clone(), end);
            } else if end != End::Paused || done == generations || request.deadline.has_passed() {
                return Outcome::new(done, end);
            }
            (request.report)(done as f64);
        }
    }

    fn to_tree(&mut self, context: &Context) -> Result<Tree, Error> {
        context
            .store
            .heap()
            .edit(|builder| self.field.to_tree(builder, context.control))
    }

    fn tree_bytes(&self) -> usize {
        self.field.tree_bytes()
    }
}
