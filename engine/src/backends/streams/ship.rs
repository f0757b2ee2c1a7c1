//! Small spaceships, and what is known of each kind.

use num_integer::Integer;

use super::lanes::Lane;
use crate::objects::{Area, Cell, Cycle, RANGE_1_REACH, Vector, moved};

/// The longest side of a ship's box, in any phase.
pub(super) const MOST_SIDE: usize = 16;

/// A ship, placed by the top left cell of its present phase's box.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Ship {
    pub(super) x: i64,
    pub(super) y: i64,
    /// Its place among the [`Kinds`].
    pub(super) kind: u16,
    pub(super) phase: u16,
}

pub(super) struct Phase {
    /// Relative to the top left corner of its box.
    pub(super) cells: Vec<Cell>,
    /// That corner, relative to the first phase's.
    corner: Vector,
    pub(super) size: Vector,
    /// A ship is *lone* with so many dead cells around its box. Two lone ships of one velocity never touch.
    pub(super) clearance: usize,
}

pub(super) struct Kind {
    pub(super) cycle: Cycle,
    pub(super) phases: Vec<Phase>,
    /// The lane of one whose first phase has its corner at the origin.
    lane: Lane,
}

/// The kinds of ship that a pattern has shown.
#[derive(Default)]
pub(super) struct Kinds(Vec<Kind>);

impl Kinds {
    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// Adds the ship that has these cells in the generations of a period.
    pub(super) fn add(&mut self, history: &[Vec<Cell>], shift: Vector) -> &Kind {
        let cycle = Cycle {
            period: history.len() as u64,
            shift,
        };
        let phases = (0..history.len()).map(|time| {
            let area = Area::around(&history[time]).expect("a ship has cells");
            Phase {
                cells: moved(&history[time], (-area.left, -area.top)),
                corner: (area.left, area.top),
                size: (area.width(), area.height()),
                clearance: clearance(history, cycle, time, area),
            }
        });
        // The shortest step along its path, the same for both ways.
        let divisor = shift.0.gcd(&shift.1) * if shift > (0, 0) { 1 } else { -1 };
        let slope = (shift.0 / divisor, shift.1 / divisor);
        let sideways = || (history.iter().flatten()).map(|&(x, y, _)| across(slope, (x, y)));
        let alike = (self.0.iter()).position(|kind| kind.cycle.same_velocity(&cycle));
        let lane = Lane {
            first: sideways().min().unwrap_or(0),
            last: sideways().max().unwrap_or(0) + RANGE_1_REACH * (slope.0.abs() + slope.1.abs()),
            slope: (slope.0 as i8, slope.1 as i8),
            velocity: alike.unwrap_or(self.0.len()) as u16,
        };
        let phases = phases.collect();
        self.0.push(Kind {
            cycle,
            phases,
            lane,
        });
        &self.0[self.0.len() - 1]
    }

    /// The motion of the ships whose lanes have this velocity.
    pub(super) fn motion(&self, velocity: u16) -> Cycle {
        self.0[usize::from(velocity)].cycle
    }

    pub(super) fn phase(&self, ship: Ship) -> &Phase {
        &self.0[usize::from(ship.kind)].phases[usize::from(ship.phase)]
    }

    /// The ship so many generations later, or earlier.
    pub(super) fn after(&self, ship: Ship, generations: i64) -> Ship {
        let kind = &self.0[usize::from(ship.kind)];
        let (phase, (dx, dy)) = kind.cycle.at(i64::from(ship.phase) + generations);
        let (from, to) = (self.phase(ship).corner, kind.phases[phase as usize].corner);
        Ship {
            x: ship.x + dx + to.0 - from.0,
            y: ship.y + dy + to.1 - from.1,
            phase: phase as u16,
            ..ship
        }
    }

    pub(super) fn lane(&self, ship: Ship) -> Lane {
        let (lane, corner) = (self.0[usize::from(ship.kind)].lane, self.phase(ship).corner);
        let slope = (lane.slope.0.into(), lane.slope.1.into());
        let by = across(slope, (ship.x - corner.0, ship.y - corner.1));
        Lane {
            first: lane.first + by,
            last: lane.last + by,
            ..lane
        }
    }
}

/// A coordinate that does not change along a slope.
fn across(slope: Vector, (x, y): Vector) -> i64 {
    slope.1 * x - slope.0 * y
}

/// The clearance of the phase at `time`, whose box is `area`.
///
/// Seen from a frame that moves with a ship, all of its phases lie within some distance `b` of this
/// box, and within `c` of these cells. Of two ships with clearances `reach + b + c`, at least one's is
/// no less than the reach, its own `b` and the other's `c`. So they stay out of each other's reach.
fn clearance(history: &[Vec<Cell>], cycle: Cycle, time: usize, area: Area) -> usize {
    // Distances are multiplied by the period, so that they are whole numbers.
    let period = cycle.period as i64;
    let (mut from_box, mut from_cells) = (0, 0);
    for (other, cells) in history.iter().enumerate() {
        let elapsed = other as i64 - time as i64;
        for cell in cells {
            let x = cell.0 * period - cycle.shift.0 * elapsed;
            let y = cell.1 * period - cycle.shift.1 * elapsed;
            let across = (area.left * period - x).max(x - area.right * period);
            let down = (area.top * period - y).max(y - area.bottom * period);
            from_box = from_box.max(across).max(down);
            let distance = |own: &Cell| (own.0 * period - x).abs().max((own.1 * period - y).abs());
            from_cells = from_cells.max(history[time].iter().map(distance).min().unwrap_or(0));
        }
    }
    RANGE_1_REACH as usize + ((from_box + from_cells) as usize).div_ceil(period as usize)
}
