//! Boxes that stand still or move at a steady speed, and when two of them meet.

use std::ops::RangeInclusive;

use super::{Area, Cycle, Vector};

/// No side of an [`Area`] that is given out lies further from the origin.
const FAR: i128 = 1 << 62;

/// A box that moves with an object, and holds every phase of it at all times.
///
/// With places and times below 2^62, and periods and shifts below 2^31, nothing here overflows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Envelope {
    period: i64,
    axes: [Axis; 2],
}

/// At time `t` the box reaches from `(low + shift t) / period` to `(high + shift t) / period`.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Axis {
    low: i128,
    high: i128,
    shift: i64,
}

impl Envelope {
    pub fn standing(area: Area) -> Envelope {
        Envelope::new(Cycle::STILL, area, 0)
    }

    /// The box that moves as `cycle` does, and is `area` at `time`. It has yet to
    /// [`cover`](Self::cover) the other phases.
    pub fn new(cycle: Cycle, area: Area, time: i64) -> Envelope {
        let period = if cycle.moves() { cycle.period } else { 1 } as i64;
        let axis = |low: i64, high: i64, shift: i64| Axis {
            low: product(low, period) - product(time, shift),
            high: product(high, period) - product(time, shift),
            shift,
        };
        Envelope {
            period,
            axes: [
                axis(area.left, area.right, cycle.shift.0),
                axis(area.top, area.bottom, cycle.shift.1),
            ],
        }
    }

    /// Widens the box to hold `area` at `time`, and says whether that was a change.
    pub fn cover(&mut self, area: Area, time: i64) -> bool {
        let before = self.axes;
        let phase = Envelope::new(self.motion(), area, time);
        for (axis, phase) in self.axes.iter_mut().zip(phase.axes) {
            axis.low = axis.low.min(phase.low);
            axis.high = axis.high.max(phase.high);
        }
        self.axes != before
    }

    /// The same box, moved by `by` and delayed by `time`.
    pub fn placed(mut self, by: Vector, time: i64) -> Envelope {
        for (axis, by) in self.axes.iter_mut().zip([by.0, by.1]) {
            let offset = product(by, self.period) - product(time, axis.shift);
            axis.low += offset;
            axis.high += offset;
        }
        self
    }

    /// All the cells that the box covers from time `from` to time `to`.
    #[inline]
    pub fn sweep(&self, from: i64, to: i64) -> Area {
        let period = i128::from(self.period);
        let [(left, right), (top, bottom)] = self.axes.map(|Axis { low, high, shift }| {
            let start = product(from, shift);
            let end = product(to, shift);
            let first = -floor_div(-low - start.min(end), period);
            let last = floor_div(high + start.max(end), period);
            (first.clamp(-FAR, FAR) as i64, last.clamp(-FAR, FAR) as i64)
        });
        Area {
            left,
            top,
            right,
            bottom,
        }
    }

    /// All the cells that the box ever covers from time 0 on.
    pub fn sweep_for_ever(&self) -> Area {
        let start = self.sweep(0, self.period);
        let far = FAR as i64;
        let (dx, dy) = self.motion().shift;
        Area {
            left: if dx < 0 { -far } else { start.left },
            top: if dy < 0 { -far } else { start.top },
            right: if dx > 0 { far } else { start.right },
            bottom: if dy > 0 { far } else { start.bottom },
        }
    }

    /// A time until which the box is out of `reach` of anything that starts in `area` at `time` and
    /// spreads by one cell a generation. `None` if the box outruns that for ever.
    pub fn caught_from(&self, area: Area, reach: i64, time: i64) -> Option<i64> {
        let sides = [(area.left, area.right), (area.top, area.bottom)];
        let mut wait = 0;
        for (axis, (low, high)) in self.axes.iter().zip(sides) {
            let moved = product(axis.shift, time);
            let beyond = axis.low + moved - product(high + reach, self.period);
            let before = product(low - reach, self.period) - axis.high - moved;
            // Gaps and speeds are both multiplied by the period.
            for (gap, speed_away) in [(beyond, axis.shift), (before, -axis.shift)] {
                if gap > 0 {
                    let closing = Some(self.period - speed_away).filter(|&speed| speed > 0)?;
                    wait = wait.max(floor_div(gap, closing.into()));
                }
            }
        }
        Some(saturated(wait + i128::from(time)))
    }

    pub fn keeps_pace_with(&self, other: &Envelope) -> bool {
        self.motion().same_velocity(&other.motion())
    }

    /// The times from `from` on at which the two are within `reach` of each other. A time past
    /// `i64::MAX` is given as that.
    pub fn meeting(&self, other: &Envelope, reach: i64, from: i64) -> Option<RangeInclusive<i64>> {
        let mut first = i128::from(from);
        let mut last = i128::MAX;
        for (a, b) in [(self, other), (other, self)] {
            for (ahead, behind) in a.axes.iter().zip(&b.axes) {
                // They can meet only while `gap + rate t` is not above zero.
                let gap = ahead.low * i128::from(b.period)
                    - (behind.high + product(reach, b.period)) * i128::from(a.period);
                let rate = product(ahead.shift, b.period) - product(behind.shift, a.period);
                if rate >= 0 && gap + rate * i128::from(from) > 0 {
                    return None;
                } else if rate > 0 {
                    last = last.min(floor_div(-gap, rate));
                } else if rate < 0 {
                    first = first.max(-floor_div(-gap, -rate));
                }
            }
        }
        (first <= last).then(|| saturated(first)..=saturated(last))
    }

    fn motion(&self) -> Cycle {
        Cycle {
            period: self.period as u64,
            shift: (self.axes[0].shift, self.axes[1].shift),
        }
    }
}

fn product(a: i64, b: i64) -> i128 {
    i128::from(a) * i128::from(b)
}

fn saturated(time: i128) -> i64 {
    time.try_into().unwrap_or(i64::MAX)
}

/// `divisor` is positive. A soup's numbers fit 64 bits, where division is one instruction.
#[inline]
fn floor_div(number: i128, divisor: i128) -> i128 {
    match (i64::try_from(number), i64::try_from(divisor)) {
        (Ok(number), Ok(divisor)) => number.div_euclid(divisor).into(),
        _ => number.div_euclid(divisor),
    }
}
