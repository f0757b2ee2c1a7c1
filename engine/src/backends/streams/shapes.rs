//! Learning which small shapes are spaceships, by running each alone.

use std::hash::{Hash, Hasher};
use std::ops::ControlFlow;

use ahash::AHashMap;
use num_traits::ToPrimitive;

use super::ship::{Kinds, MOST_SIDE, Phase};
use crate::Error;
use crate::backends::Context;
use crate::backends::hashlife::Jump;
use crate::objects::{Area, Cell, ListRule, Vector, displacement, sort};
use crate::tree::NodeId;

/// Cells that are at most this far apart belong to one shape.
pub(super) const GAP: usize = 3;
/// The longest period of a ship. A new shape is run for up to this long, and a slope must fit in bytes.
const MOST_PERIOD: usize = 64;
/// With so many kinds of ship known, no more shapes are run, and new ships stay in the tree.
const MOST_KINDS: usize = 256;
/// At so many shapes, which is about 2 MiB, those that are no ships are forgotten.
const MOST_SHAPES: usize = 1 << 15;
/// The work of stepping a cell of a list, and of a step through the tree.
const CELL_WORK: f64 = 30.0;
const TREE_STEP_WORK: f64 = 10_000.0;

/// The cells in a box.
#[derive(Default, PartialEq, Eq)]
pub(super) struct Shape {
    /// Bit `x` of row `y` is set for a live cell.
    pub(super) rows: [u16; MOST_SIDE],
    /// Their states in row order, in a rule with more than two.
    pub(super) states: Option<Vec<u8>>,
}

/// The kinds of ship, and the shapes that have been met in even generations.
#[derive(Default)]
pub(super) struct Shapes {
    pub(super) kinds: Kinds,
    /// For a ship, its kind and its phase.
    known: AHashMap<Shape, Option<(u16, u16)>>,
}

// A scan looks up every ship, and the derived hash is several times as slow.
impl Hash for Shape {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let [upper, lower]: [u128; 2] = bytemuck::cast(self.rows);
        hasher.write_u128(upper ^ lower.rotate_left(7));
    }
}

impl Shape {
    fn cells(&self) -> Vec<Cell> {
        let rows = (0..).zip(self.rows);
        let live = rows.flat_map(|(y, row)| crate::tree::ones(row.into()).map(move |x| (x, y)));
        let states = self
            .states
            .iter()
            .flatten()
            .copied()
            .chain(std::iter::repeat(1));
        (live.zip(states).map(|((x, y), state)| (x as i64, y, state))).collect()
    }

    fn of(phase: &Phase, has_states: bool) -> Shape {
        let mut shape = Shape::default();
        (phase.cells.iter()).for_each(|&(x, y, _)| shape.rows[y as usize] |= 1 << x);
        shape.states = has_states.then(|| phase.cells.iter().map(|cell| cell.2).collect());
        shape
    }
}

impl Shapes {
    /// The kind and the phase of a shape, if it is a ship.
    #[inline]
    pub(super) fn ship(
        &mut self,
        context: &Context,
        shape: Shape,
    ) -> Result<Option<(u16, u16)>, Error> {
        match self.known.get(&shape) {
            Some(&known) => Ok(known),
            None => self.learn(context, shape),
        }
    }

    #[cold]
    fn learn(&mut self, context: &Context, shape: Shape) -> Result<Option<(u16, u16)>, Error> {
        if self.known.len() >= MOST_SHAPES {
            self.known.retain(|_, ship| ship.is_some());
        }
        if self.kinds.len() < MOST_KINDS
            && let Some((history, shift)) = orbit_if_ship(context, shape.cells())?
        {
            let number = self.kinds.len() as u16;
            let phases = (0..).zip(&self.kinds.add(&history, shift).phases);
            for (time, phase) in phases.step_by(1 + usize::from(context.rule.alternates())) {
                // A phase that is in pieces is not taken for the ship: a scan could find one of
                // the pieces as a ship of its own as well.
                let ship = is_connected(&phase.cells).then_some((number, time));
                (self.known).insert(Shape::of(phase, shape.states.is_some()), ship);
            }
        }
        Ok(*self.known.entry(shape).or_default())
    }
}

/// A ship's cells in each generation of one period, and how far it moves in that time.
type Orbit = (Vec<Vec<Cell>>, Vector);

/// Runs the cells alone. They are a ship if they come back in another place, and stay small meanwhile.
fn orbit_if_ship(context: &Context, first: Vec<Cell>) -> Result<Option<Orbit>, Error> {
    let list_rule = ListRule::of(context.rule);
    let mut history = vec![first];
    while history.len() <= MOST_PERIOD {
        let time = history.len() - 1;
        let cells = &history[time];
        (context.allowance.meter).charge(CELL_WORK * cells.len() as f64);
        let next = match &list_rule {
            Some(rule) => rule.step(cells, time as i64),
            None => step_in_tree(context, cells, time % 2 == 1)?,
        };
        let is_in_step = history.len() % 2 == 0 || !context.rule.alternates();
        if is_in_step && let Some(shift) = displacement(&history[0], &next) {
            return Ok((shift != (0, 0)).then_some((history, shift)));
        }
        let is_small = Area::around(&next).is_some_and(|it| it.longest_side() <= MOST_SIDE as i64);
        let has_settled = time > 0 && history[time - 1] == next;
        if !is_small || has_settled {
            break;
        }
        history.push(next);
    }
    Ok(None)
}

/// The next generation in any rule, many times slower than a list.
fn step_in_tree(context: &Context, cells: &[Cell], odd: bool) -> Result<Vec<Cell>, Error> {
    context.allowance.meter.charge(TREE_STEP_WORK);
    let heap = context.store.heap();
    let nothing = (NodeId::EMPTY, heap.empty_tree().level());
    let zero = &0.into();
    let tree = heap.edit(context.control, |builder| {
        builder.set_cells(nothing, (zero, zero), cells)
    })?;
    let tree = Jump::make(context, &tree, 1, odd && context.rule.alternates())?;
    let mut next = Vec::new();
    if let Some(bounds) = tree.bounds() {
        let [left, top] = [&bounds.x, &bounds.y].map(|at| at.to_i64().expect("it is small"));
        let _ = tree.visit_cells::<()>(&bounds, |x, y, state| {
            next.push((left + x, top + y, state));
            ControlFlow::Continue(())
        });
    }
    sort(&mut next);
    Ok(next)
}

fn is_connected(cells: &[Cell]) -> bool {
    let (mut reached, mut rest) = (cells[..1].to_vec(), cells[1..].to_vec());
    while let Some((x, y, _)) = reached.pop() {
        let is_near = |cell: &mut Cell| cell.0.abs_diff(x).max(cell.1.abs_diff(y)) <= GAP as u64;
        reached.extend(rest.extract_if(.., is_near));
    }
    rest.is_empty()
}
