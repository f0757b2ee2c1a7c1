//! Finding the spaceships on a pattern's outskirts, and proving that they never meet anything.

use std::rc::Rc;

use ahash::AHashMap;

use super::cycle::{Cycle, Vector};
use super::orbit::{Cell, CellMap, Lab, MAX_ORBIT_CELLS, Orbit, anchored, moved};
use crate::{Error, Rule};

/// The longest period of an escaping ship.
pub(super) const MAX_SHIP_PERIOD: u64 = 1024;
/// The most cells in an escaping ship.
const MAX_SHIP_CELLS: usize = 2048;
/// The most escaping ships. Every pair of them is checked.
const MAX_SHIPS: usize = 1 << 15;
/// How far apart the parts of one ship may be, in ranges of the rule. The widest is tried first, so
/// that a ship is not parted from what it tows. A ship that is wider still is found by its velocity.
pub(super) const HOPS: [i64; 3] = [24, 6, 2];

/// Cells further apart than this share no neighbour, so neither affects the other.
pub(super) fn reach(rule: &Rule) -> i64 {
    2 * i64::from(rule.range())
}

/// The orbits of the shapes that have been run alone, for those that have one.
pub(super) type Orbits = AHashMap<Vec<Cell>, Option<Rc<Orbit>>>;

/// The orbit of an anchored shape, if it is back within `max_period` generations.
pub(super) fn orbit_of(
    lab: &mut Lab,
    known: &mut Orbits,
    shape: Vec<Cell>,
    max_period: u64,
) -> Result<Option<Rc<Orbit>>, Error> {
    if let Some(orbit) = known.get(&shape) {
        return Ok(orbit.clone());
    }
    // What swells far beyond its size is exploding, not repeating.
    let max_cells = (4 * shape.len() + 64).saturating_mul(max_period as usize);
    let orbit = lab.orbit(&shape, max_period, max_cells.min(MAX_ORBIT_CELLS))?;
    Ok(known.entry(shape).or_insert(orbit.map(Rc::new)).clone())
}

/// A spaceship, or several that fly together.
pub(super) struct Ship {
    pub orbit: Rc<Orbit>,
    pub at: Vector,
}

impl Ship {
    pub fn cells(&self, elapsed: i64) -> Vec<Cell> {
        moved(&self.orbit.at(elapsed), self.at)
    }

    pub fn course(&self) -> Course {
        let cycle = self.orbit.cycle;
        let mut spans = [(i128::MAX, i128::MIN); 2];
        for (phase, cells) in (0..).zip(&self.orbit.phases) {
            for &(x, y, _) in cells {
                let axes = [
                    (x + self.at.0, cycle.shift.0),
                    (y + self.at.1, cycle.shift.1),
                ];
                for (span, (place, shift)) in spans.iter_mut().zip(axes) {
                    let at_start =
                        i128::from(place) * i128::from(cycle.period) - phase * i128::from(shift);
                    *span = (span.0.min(at_start), span.1.max(at_start));
                }
            }
        }
        Course { cycle, spans }
    }
}

/// A box that moves at a steady speed, and holds an object at all times.
pub(super) struct Course {
    cycle: Cycle,
    /// The lowest and highest x, then y, at time zero, in units of one cell over the period.
    spans: [(i128, i128); 2],
}

impl Course {
    /// The course of cells known in one phase only. In half a period, forwards or backwards, they
    /// spread no faster than light.
    pub fn around(rule: &Rule, cells: &[Cell], cycle: Cycle) -> Course {
        let period = i128::from(cycle.period);
        let span = |place: fn(&Cell) -> i64, shift: i64| {
            let margin = period / 2 * (period * i128::from(rule.range()) + i128::from(shift.abs()));
            let places = || cells.iter().map(|cell| i128::from(place(cell)) * period);
            (
                places().min().unwrap_or(0) - margin,
                places().max().unwrap_or(0) + margin,
            )
        };
        Course {
            cycle,
            spans: [span(|c| c.0, cycle.shift.0), span(|c| c.1, cycle.shift.1)],
        }
    }

    /// Whether the two are out of each other's reach along an axis on which they never get nearer.
    pub fn never_meets(&self, other: &Course, reach: i64) -> bool {
        let leads = |a: &Course, b: &Course| {
            let (pa, pb) = (i128::from(a.cycle.period), i128::from(b.cycle.period));
            let shifts = [
                (a.cycle.shift.0, b.cycle.shift.0),
                (a.cycle.shift.1, b.cycle.shift.1),
            ];
            shifts.into_iter().enumerate().any(|(axis, (da, db))| {
                i128::from(da) * pb >= i128::from(db) * pa
                    && a.spans[axis].0 * pb - b.spans[axis].1 * pa > i128::from(reach) * pa * pb
            })
        };
        leads(self, other) || leads(other, self)
    }
}

/// Takes ships from each of the four sides of `cells`, inwards, until it meets something else.
/// Returns them and the cells that are left.
pub(super) fn peel(
    lab: &mut Lab,
    mut cells: Vec<Cell>,
    max_period: u64,
) -> Result<(Vec<Ship>, Vec<Cell>), Error> {
    let mut left = CellMap::default();
    left.add(cells.iter().copied());
    let mut known = Orbits::new();
    let hops = HOPS.map(|hop| hop * i64::from(lab.rule().range()));
    // The number of hops at which a cell's group has proved to be no ship. Without it, a gun's
    // whole stream would be run again for each glider that is taken from its end.
    let mut failures: AHashMap<Cell, usize> = AHashMap::new();
    let mut ships = Vec::new();
    let sides: [fn(&Cell) -> i64; 4] = [|c| c.1, |c| -c.1, |c| c.0, |c| -c.0];
    for depth in sides {
        lab.control.check()?;
        cells.sort_by_key(depth);
        'inwards: for &seed in &cells {
            if !left.contains(seed) {
                continue;
            }
            lab.control.check()?;
            let failed = failures.get(&seed).copied().unwrap_or(0);
            for (attempt, &hop) in hops.iter().enumerate().skip(failed) {
                let group = left.take_group(seed, hop, MAX_SHIP_CELLS);
                if group.len() <= MAX_SHIP_CELLS && ships.len() < MAX_SHIPS {
                    let (shape, at) = anchored(lab.rule(), &group);
                    let orbit = orbit_of(lab, &mut known, shape, max_period)?;
                    if let Some(orbit) = orbit.filter(|orbit| orbit.cycle.moves()) {
                        ships.push(Ship { orbit, at });
                        continue 'inwards;
                    }
                }
                failures.extend(group.iter().map(|&cell| (cell, attempt + 1)));
                left.add(group);
            }
            break;
        }
    }
    cells.retain(|&cell| left.contains(cell));
    Ok((ships, cells))
}
