//! One part of a pattern: stepped until it repeats, and from then on known for all time.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::patch::{Patch, Stepper};
use crate::Point;

/// Cells this far apart or less along both axes have a neighbour in common.
pub(super) const TOUCH: i64 = 2;

/// A box that moves evenly: at time `t` its sides are at `(sides + speed * t) / scale`.
#[derive(Clone, Copy)]
pub(super) struct Track {
    sides: [[i128; 2]; 2],
    speed: [i128; 2],
    scale: i128,
}

impl Track {
    fn still(bounds: [[i64; 2]; 2]) -> Track {
        Track {
            sides: bounds.map(|side| side.map(i128::from)),
            speed: [0; 2],
            scale: 1,
        }
    }

    /// Widens it to hold `bounds` at `time`, and says whether that was a change.
    fn cover(&mut self, bounds: [[i64; 2]; 2], time: u64) -> bool {
        let old = self.sides;
        for (axis, [low, high]) in self.sides.iter_mut().enumerate() {
            let at = |side: usize| {
                i128::from(bounds[axis][side]) * self.scale - self.speed[axis] * i128::from(time)
            };
            (*low, *high) = (at(0).min(*low), at(1).max(*high));
        }
        self.sides != old
    }

    /// A box that holds it from time 0 on, for a quick first test.
    pub(super) fn sweep(&self) -> [[i64; 2]; 2] {
        const FAR: i128 = 1 << 62;
        [0, 1].map(|axis| {
            let [low, high] = self.sides[axis].map(|side| side.div_euclid(self.scale));
            let low = if self.speed[axis] < 0 { -FAR } else { low };
            let high = if self.speed[axis] > 0 { FAR } else { high };
            [low, high].map(|side| side.clamp(-FAR, FAR) as i64)
        })
    }

    /// The first time from `now` on at which the two touch.
    pub(super) fn meeting(&self, other: &Track, now: u64) -> Option<u64> {
        let (mut first, mut last) = (i128::from(now), i128::MAX);
        for (axis, (a, b)) in [0, 1]
            .into_iter()
            .flat_map(|axis| [(axis, (self, other)), (axis, (other, self))])
        {
            // They touch while `gap + rate * t <= 0` on all four sides.
            let touch = i128::from(TOUCH) * a.scale * b.scale;
            let gap = a.sides[axis][0] * b.scale - b.sides[axis][1] * a.scale - touch;
            match a.speed[axis] * b.scale - b.speed[axis] * a.scale {
                0 if gap > 0 => return None,
                0 => {}
                rate @ 1.. => last = last.min((-gap).div_euclid(rate)),
                rate => first = first.max(-(-gap).div_euclid(-rate)),
            }
        }
        (first <= last).then(|| first.min(i128::from(u64::MAX - 1)) as u64)
    }
}

pub(super) struct Island {
    /// The cells at `time`.
    pub(super) patch: Patch,
    time: u64,
    /// Holds the cells from their time on: for ever once they repeat, and else until they are stepped.
    pub(super) track: Track,
    /// The cells at the ages 0, 1, 2, 4 and so on, with their times, to recognise a repetition by.
    past: Vec<(u64, Patch)>,
    /// The period, and how far it moves in one.
    cycle: Option<(u64, [i64; 2])>,
}

impl Island {
    pub(super) fn new(patch: Patch, time: u64) -> Island {
        Island {
            track: Track::still(patch.bounds()),
            past: vec![(time, patch.clone())],
            cycle: None,
            patch,
            time,
        }
    }

    pub(super) fn repeats(&self) -> bool {
        self.cycle.is_some()
    }

    pub(super) fn age(&self) -> u64 {
        self.past.first().map_or(0, |(born, _)| self.time - born)
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Island>() + self.patch.bytes() * (1 + self.past.len())
    }

    /// Makes one generation, and says whether the track has changed. Odd times are odd generations.
    pub(super) fn step(&mut self, stepper: &mut Stepper) -> bool {
        stepper.step(&mut self.patch, self.time % 2 == 1);
        self.time += 1;
        if self.patch.is_empty() {
            return false;
        }
        let grown = self.track.cover(self.patch.bounds(), self.time);
        let alike = self.past.iter().rfind(|(then, patch)| {
            patch.has_shape_of(&self.patch)
                && !(stepper.rule().alternates() && (self.time - then) % 2 == 1)
        });
        let Some((then, patch)) = alike else {
            if self.age().is_power_of_two() {
                self.past.push((self.time, self.patch.clone()));
            }
            return grown;
        };
        let (period, shift) = (
            self.time - then,
            [0, 1].map(|axis| self.patch.corner[axis] - patch.corner[axis]),
        );
        (self.cycle, self.past) = (Some((period, shift)), Vec::new());
        if shift == [0; 2] {
            return grown;
        }
        self.track = Track {
            sides: [[i128::MAX, i128::MIN]; 2],
            speed: shift.map(i128::from),
            scale: period.into(),
        };
        let mut patch = self.patch.clone();
        for time in self.time..self.time + period {
            self.track.cover(patch.bounds(), time);
            stepper.step(&mut patch, time % 2 == 1);
        }
        true
    }

    /// The cells at `time`, and how far they are to be moved. It is their own time unless they repeat.
    pub(super) fn at(&self, time: &BigUint, stepper: &mut Stepper) -> (Patch, Point) {
        let mut patch = self.patch.clone();
        let Some((period, [dx, dy])) = self.cycle else {
            return (patch, Point::default());
        };
        let (laps, rest) = (time - self.time).div_rem(&period.into());
        for time in self.time..self.time + rest.to_u64().expect("it is under the period") {
            stepper.step(&mut patch, time % 2 == 1);
        }
        let laps = BigInt::from(laps);
        (patch, Point::new(&laps * dx, laps * dy))
    }
}
