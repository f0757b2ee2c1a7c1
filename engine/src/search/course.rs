//! Boxes that stand still or move at a steady speed, and when two of them meet.

use crate::analysis::{Cell, Orbit};

/// Cells further apart than this share no neighbour, so neither affects the other.
pub(super) const REACH: i64 = 2;

/// A rectangle of cells, with its edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Area {
    pub left: i64,
    pub top: i64,
    pub right: i64,
    pub bottom: i64,
}

impl Area {
    pub fn around(cells: &[Cell]) -> Option<Area> {
        let areas = cells.iter().map(|&(x, y, _)| Area {
            left: x,
            top: y,
            right: x,
            bottom: y,
        });
        areas.reduce(Area::joined)
    }

    pub fn joined(self, other: Area) -> Area {
        Area {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    pub fn grown(self, by: i64) -> Area {
        Area {
            left: self.left - by,
            top: self.top - by,
            right: self.right + by,
            bottom: self.bottom + by,
        }
    }

    pub fn moved(self, (x, y): (i64, i64)) -> Area {
        Area {
            left: self.left + x,
            top: self.top + y,
            right: self.right + x,
            bottom: self.bottom + y,
        }
    }

    pub fn contains(&self, other: &Area) -> bool {
        self.joined(*other) == *self
    }

    pub fn longest_side(&self) -> i64 {
        (self.right - self.left).max(self.bottom - self.top) + 1
    }
}

/// A moving box that holds an object at all times.
#[derive(Clone, Copy)]
pub(super) struct Course {
    period: i64,
    axes: [Axis; 2],
}

/// At time `t` the box reaches from `(low + shift t) / period` to `(high + shift t) / period`.
#[derive(Clone, Copy)]
struct Axis {
    low: i64,
    high: i64,
    shift: i64,
}

impl Course {
    /// For an object that is in its first phase at time zero.
    pub fn of(orbit: &Orbit) -> Course {
        let period = orbit.cycle.period as i64;
        let axis = |shift: i64, place: fn(&Cell) -> i64| {
            let (mut low, mut high) = (i64::MAX, i64::MIN);
            for (time, cells) in (0..).zip(&orbit.phases) {
                for at_zero in cells.iter().map(|cell| place(cell) * period - time * shift) {
                    (low, high) = (low.min(at_zero), high.max(at_zero));
                }
            }
            Axis { low, high, shift }
        };
        let (dx, dy) = orbit.cycle.shift;
        Course {
            period,
            axes: [axis(dx, |cell| cell.0), axis(dy, |cell| cell.1)],
        }
    }

    pub fn standing(area: Area) -> Course {
        let sides = [(area.left, area.right), (area.top, area.bottom)];
        let shift = 0;
        Course {
            period: 1,
            axes: sides.map(|(low, high)| Axis { low, high, shift }),
        }
    }

    /// The same course, moved by `by` and begun at `time`.
    pub fn placed(mut self, by: (i64, i64), time: i64) -> Course {
        for (axis, by) in self.axes.iter_mut().zip([by.0, by.1]) {
            let offset = by * self.period - time * axis.shift;
            (axis.low, axis.high) = (axis.low + offset, axis.high + offset);
        }
        self
    }

    /// All that the box covers from `from` to `to`.
    pub fn sweep(&self, from: i64, to: i64) -> Area {
        let [(left, right), (top, bottom)] = self.axes.map(|Axis { low, high, shift }| {
            let (start, end) = (from * shift, to * shift);
            let first = (low + start.min(end) + self.period - 1).div_euclid(self.period);
            (first, (high + start.max(end)).div_euclid(self.period))
        });
        Area {
            left,
            top,
            right,
            bottom,
        }
    }

    /// The first time at which light that leaves `area` at `time` is within reach of the box.
    pub fn caught_from(&self, area: Area, time: i64) -> Option<i64> {
        let sides = [(area.left, area.right), (area.top, area.bottom)];
        let mut wait = 0;
        for (axis, (low, high)) in self.axes.iter().zip(sides) {
            let moved = axis.shift * time;
            let beyond = axis.low + moved - (high + REACH) * self.period;
            let before = (low - REACH) * self.period - axis.high - moved;
            for (gap, flight) in [(beyond, axis.shift), (before, -axis.shift)] {
                if gap > 0 {
                    wait = wait.max(gap.checked_div(self.period - flight)?);
                }
            }
        }
        Some(time + wait)
    }

    pub fn keeps_pace_with(&self, other: &Course) -> bool {
        let mut axes = self.axes.iter().zip(&other.axes);
        axes.all(|(a, b)| a.shift * other.period == b.shift * self.period)
    }

    /// The first time from `from` on at which the two are within each other's reach.
    pub fn meeting(&self, other: &Course, from: i64) -> Option<i64> {
        let (mut first, mut last) = (from, i64::MAX);
        for (a, b) in [(self, other), (other, self)] {
            for (ahead, behind) in a.axes.iter().zip(&b.axes) {
                // They can meet only while `gap + rate t` is not above zero.
                let gap = ahead.low * b.period - (behind.high + REACH * b.period) * a.period;
                let rate = ahead.shift * b.period - behind.shift * a.period;
                if rate >= 0 && gap + rate * from > 0 {
                    return None;
                } else if rate > 0 {
                    last = last.min((-gap).div_euclid(rate));
                } else if rate < 0 {
                    first = first.max(-(-gap).div_euclid(-rate));
                }
            }
        }
        (first <= last).then_some(first)
    }
}
