//! A list of the cells that may change, for rule tables in which only a handful do.
//!
//! A turmite or a worm changes two cells a generation and seldom repeats itself. Hashlife then steps
//! some hundreds of cells for each one that matters, and remembers them in vain.

mod field;

use std::sync::Arc;

use num_traits::ToPrimitive;

use super::backend::{
    Backend, Context, End, Estimate, Outcome, Outlook, Request, State, USUAL_MARGIN,
};
use crate::meter::{BETWEEN_CHECKS, MICROSECOND};
use crate::rule::{DecisionTree, Dynamics, Transitions};
use crate::tree::Tree;
use crate::{Engine, Error};
use field::Field;

/// A larger tree is not worth a second copy.
const MOST_BRANCHES: usize = 1 << 21;
/// The work of a generation whatever changes, of looking at a cell, and of changing one.
const GENERATION_WORK: f64 = 14.0;
const LOOK_WORK: f64 = 8.0;
const CHANGE_WORK: f64 = 14.0;
/// The work of a trial after loading, which is enough for some hundreds of generations.
const TRIAL: f64 = 200.0 * MICROSECOND;
/// The share of the job that loading for a trial may take.
const CHEAP_LOAD_SHARE: f64 = 1.0 / 8.0;
/// On a turmite, Hashlife is ten or twenty times as slow.
const PATIENCE: f64 = 1.0 / 8.0;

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
        Engine::Cells
    }

    fn can_run(&self, context: &Context) -> Result<(), &'static str> {
        (decision_tree(context).is_some() && context.rule.grid().is_none())
            .then_some(())
            .ok_or("it is not a rule table on the unbounded plane")
    }

    fn estimate(&self, _: &Context, outlook: &Outlook) -> Option<Estimate> {
        let load = outlook.squares * field::LEAVES_PER_SQUARE * field::LEAF_WORK;
        // Only a trial can tell whether few cells change, so it must be a cheap one.
        (load < CHEAP_LOAD_SHARE * outlook.spent).then_some(Estimate {
            load,
            run: TRIAL,
            patience: PATIENCE,
            margin: USUAL_MARGIN,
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
    /// Makes generations until `done` meets the request, or a check of the allowance is due.
    /// `LAYERS` is the tree's depth.
    fn step<const LAYERS: usize>(
        &mut self,
        context: &Context,
        request: &Request,
        done: &mut u64,
    ) -> Result<(), Error> {
        let offsets: [usize; LAYERS] = std::array::from_fn(|i| field::offset(self.chain.cells[i]));
        let generations = request.generations.to_u64().unwrap_or(u64::MAX);
        let branches = &self.chain.branches[..];
        let mut work = 0.0;
        while *done < generations && work < BETWEEN_CHECKS {
            work += GENERATION_WORK + LOOK_WORK * self.field.waiting() as f64;
            let count = self.field.find_changes(&mut self.changes, |around| {
                let read = |node: u32, &offset: &usize| {
                    branches[node as usize + usize::from(around[offset])]
                };
                offsets.iter().fold(0, read) as u8
            });
            self.field.apply::<LAYERS>(
                &self.changes[..count],
                &self.chain.likeness,
                context.control,
            )?;
            *done += 1;
            work += CHANGE_WORK * count as f64;
        }
        context.allowance.meter.charge(work);
        Ok(())
    }
}

impl State for List {
    fn run(&mut self, context: &Context, request: &Request) -> Outcome {
        let generations = request.generations.to_u64().unwrap_or(u64::MAX);
        let mut done = 0;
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
                .and_then(|()| step(self, context, request, &mut done));
            let end = end.map_or_else(End::Failed, |()| End::Paused);
            if self.field.is_still() && end == End::Paused {
                return Outcome::new(request.generations.clone(), end);
            } else if end != End::Paused
                || done == generations
                || context.must_pause(request.deadline)
            {
                return Outcome::new(done, end);
            }
            (request.report)(done as f64);
        }
    }

    fn to_tree(&mut self, context: &Context) -> Result<Tree, Error> {
        self.field.release_room_for_tree();
        context.store.heap().edit(context.control, |builder| {
            self.field.to_tree(builder, context.control)
        })
    }

    fn tree_bytes(&self) -> usize {
        self.field.tree_bytes()
    }
}
