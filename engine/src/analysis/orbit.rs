//! Small objects as lists of cells, and running them on their own.

use std::collections::BTreeMap;

use num_traits::ToPrimitive;

use super::cycle::{Cycle, Vector};
use crate::{Control, Engine, Error, Point, Rule, Snapshot, Universe};

/// The most cells that are taken out of the tree to be sorted into objects.
pub(super) const MAX_LISTED_CELLS: usize = 1 << 22;
/// The most cells, summed over one period, in one object.
pub(super) const MAX_ORBIT_CELLS: usize = 1 << 21;
/// Listed cells lie this near their origin, which leaves room to move them.
const MAX_LISTED_DISTANCE: u64 = 1 << 61;

/// `(x, y, state)`. Lists of cells are in row order.
pub(crate) type Cell = (i64, i64, u8);

/// The live cells relative to `origin`, unless they are too many or too far away.
pub(crate) fn list(cells: &Snapshot, origin: &Point) -> Option<Vec<Cell>> {
    let Some(bounds) = cells.bounds() else {
        return Some(Vec::new());
    };
    let by = (
        (&bounds.x - &origin.x).to_i64()?,
        (&bounds.y - &origin.y).to_i64()?,
    );
    let reach = (&bounds.width).max(&bounds.height) + by.0.unsigned_abs().max(by.1.unsigned_abs());
    if reach > MAX_LISTED_DISTANCE.into() || *cells.population() > MAX_LISTED_CELLS.into() {
        return None;
    }
    Some(moved(&cells.cells(bounds, MAX_LISTED_CELLS).ok()?, by))
}

/// An origin at or next to the top left corner of a pattern's bounds.
pub(super) fn corner(cells: &Snapshot) -> Point {
    let corner = cells.bounds().map(|b| Point::new(b.x.clone(), b.y.clone()));
    aligned_point(cells.rule(), corner.unwrap_or_default())
}

/// A place at most one cell left of and above `at` that the rule does not tell from the origin.
/// Triangles, for one, point up and down in turn.
pub(super) fn aligned(rule: &Rule, at: Vector) -> Vector {
    let mut near = [(0, 0), (1, 0), (0, 1), (1, 1)]
        .into_iter()
        .map(|(dx, dy)| (at.0 - dx, at.1 - dy));
    near.find(|&(x, y)| rule.ignores_shift(x % 2 != 0, y % 2 != 0))
        .expect("one of four neighbours is even along both axes")
}

pub(super) fn aligned_point(rule: &Rule, at: Point) -> Point {
    let odd = (at.x.bit(0).into(), at.y.bit(0).into());
    let (x, y) = aligned(rule, odd);
    Point::new(at.x + (x - odd.0), at.y + (y - odd.1))
}

pub(crate) fn moved(cells: &[Cell], by: Vector) -> Vec<Cell> {
    cells
        .iter()
        .map(|&(x, y, state)| (x + by.0, y + by.1, state))
        .collect()
}

/// The cells moved so that the first is as near the origin as the rule allows, and the way back.
pub(super) fn anchored(rule: &Rule, cells: &[Cell]) -> (Vec<Cell>, Vector) {
    let (x, y, _) = cells.first().copied().unwrap_or_default();
    let (x, y) = aligned(rule, (x, y));
    (moved(cells, (-x, -y)), (x, y))
}

pub(crate) fn sort(cells: &mut [Cell]) {
    cells.sort_unstable_by_key(|&(x, y, _)| (y, x));
}

/// Cells that can be looked up by neighbourhood.
#[derive(Default)]
pub(super) struct CellMap(BTreeMap<(i64, i64), u8>);

impl CellMap {
    /// Adds cells. A place that is already taken keeps its state.
    pub fn add(&mut self, cells: impl IntoIterator<Item = Cell>) {
        for (x, y, state) in cells {
            self.0.entry((y, x)).or_insert(state);
        }
    }

    pub fn first(&self) -> Option<Cell> {
        self.0
            .first_key_value()
            .map(|(&(y, x), &state)| (x, y, state))
    }

    pub fn contains(&self, (x, y, _): Cell) -> bool {
        self.0.contains_key(&(y, x))
    }

    /// Removes the cells that `seed` reaches by hops of at most `hop` along each axis. Stops early
    /// once it has more than `limit`.
    pub fn take_group(&mut self, seed: Cell, hop: i64, limit: usize) -> Vec<Cell> {
        self.0.remove(&(seed.1, seed.0));
        let mut group = vec![seed];
        let mut next = 0;
        while next < group.len() && group.len() <= limit {
            let (x, y, _) = group[next];
            for row in y - hop..=y + hop {
                let near = self
                    .0
                    .extract_if((row, x - hop)..=(row, x + hop), |_, _| true);
                group.extend(near.map(|((y, x), state)| (x, y, state)));
            }
            next += 1;
        }
        sort(&mut group);
        group
    }
}

/// One period of an object that repeats.
pub(crate) struct Orbit {
    pub phases: Vec<Vec<Cell>>,
    pub cycle: Cycle,
}

impl Orbit {
    /// The cells after `elapsed` generations, which may be negative.
    pub fn at(&self, elapsed: i64) -> Vec<Cell> {
        let (phase, by) = self.cycle.at(elapsed);
        moved(&self.phases[phase as usize], by)
    }
}

/// An unbounded universe in which parts of a pattern are run alone.
pub(super) struct Lab<'a> {
    universe: Universe,
    pub control: &'a Control,
    /// Whether the parts come from an odd generation.
    pub odd: bool,
}

impl<'a> Lab<'a> {
    /// A lab for parts of `whole`, in its budget.
    pub fn new(whole: &Snapshot, control: &'a Control) -> Result<Self, Error> {
        let config = whole.config().clone().engine(Engine::Auto).threads(1);
        let universe = Universe::new(whole.rule().with_grid(None), &config)?;
        Ok(Lab {
            universe,
            control,
            odd: whole.generation().bit(0),
        })
    }

    pub fn rule(&self) -> &Rule {
        self.universe.rule()
    }

    pub fn load(&mut self, cells: &[Cell]) -> Result<(), Error> {
        self.universe.clear();
        self.universe.set_generation(u8::from(self.odd).into());
        self.universe
            .set_cells(&Point::default(), cells.iter().copied())
    }

    /// The next generation of what was loaded.
    pub fn step(&mut self) -> Result<Vec<Cell>, Error> {
        self.control.check()?;
        self.universe.advance(1u32)?;
        let too_large = Error::TooLarge {
            what: "the number of cells in an object",
            limit: MAX_LISTED_CELLS as u64,
        };
        list(&self.universe.try_snapshot()?, &Point::default()).ok_or(too_large)
    }

    /// The orbit of `cells`, if they are back within `max_period` generations and `max_cells` cells
    /// summed over the phases.
    pub fn orbit(
        &mut self,
        cells: &[Cell],
        max_period: u64,
        max_cells: usize,
    ) -> Result<Option<Orbit>, Error> {
        let (shape, start) = anchored(self.rule(), cells);
        let even_only = self.rule().alternates();
        let mut phases = vec![cells.to_vec()];
        let mut total = cells.len();
        self.load(cells)?;
        for period in 1..=max_period {
            let next = self.step()?;
            if next.len() == shape.len() && (period % 2 == 0 || !even_only) {
                let (next_shape, at) = anchored(self.rule(), &next);
                if next_shape == shape {
                    let shift = (at.0 - start.0, at.1 - start.1);
                    return Ok(Some(Orbit {
                        phases,
                        cycle: Cycle { period, shift },
                    }));
                }
            }
            total += next.len();
            if next.is_empty() || total > max_cells {
                break;
            }
            phases.push(next);
        }
        Ok(None)
    }
}
