//! One part of a pattern: stepped until it repeats, and from then on known for all time.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::patch::{Patch, Stepper};
use crate::Point;
use crate::objects::{Anchors, Cycle, Envelope};

pub(super) struct Island {
    /// The cells at `time`.
    pub(super) patch: Patch,
    time: u64,
    /// Holds the cells from their time on: for ever once they repeat, and else until they are stepped.
    pub(super) envelope: Envelope,
    /// Earlier times and their cells, until it repeats.
    past: Anchors<(u64, Patch)>,
    cycle: Option<Cycle>,
}

impl Island {
    pub(super) fn new(patch: Patch, time: u64) -> Island {
        let mut past = Anchors::all();
        past.offer(|| (time, patch.clone()));
        Island {
            envelope: Envelope::standing(patch.bounds()),
            past,
            cycle: None,
            patch,
            time,
        }
    }

    pub(super) fn repeats(&self) -> bool {
        self.cycle.is_some()
    }

    /// For how many generations it has been stepped without repeating.
    pub(super) fn age(&self) -> u64 {
        self.past.offered()
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Island>() + self.patch.bytes() * (1 + self.past.iter().count())
    }

    /// Makes one generation, and says whether the envelope has changed. Odd times are odd generations.
    pub(super) fn step(&mut self, stepper: &mut Stepper) -> bool {
        stepper.step(&mut self.patch, self.time % 2 == 1);
        self.time += 1;
        if self.patch.is_empty() {
            return false;
        }
        let grown = self.envelope.cover(self.patch.bounds(), self.time as i64);
        let alike = self.past.iter().find(|(then, patch)| {
            patch.has_shape_of(&self.patch)
                && !(stepper.rule().alternates() && (self.time - then) % 2 == 1)
        });
        let Some((then, patch)) = alike else {
            self.past.offer(|| (self.time, self.patch.clone()));
            return grown;
        };
        let cycle = Cycle {
            period: self.time - then,
            shift: [0, 1]
                .map(|axis| self.patch.corner[axis] - patch.corner[axis])
                .into(),
        };
        self.cycle = Some(cycle);
        self.past = Anchors::all();
        if !cycle.moves() {
            return grown;
        }
        self.envelope = Envelope::new(cycle, self.patch.bounds(), self.time as i64);
        let mut patch = self.patch.clone();
        for time in self.time..self.time + cycle.period {
            self.envelope.cover(patch.bounds(), time as i64);
            stepper.step(&mut patch, time % 2 == 1);
        }
        true
    }

    /// The cells at `time`, and how far they are to be moved. It is their own time unless they repeat.
    pub(super) fn at(&self, time: &BigUint, stepper: &mut Stepper) -> (Patch, Point) {
        let mut patch = self.patch.clone();
        let Some(Cycle { period, shift }) = self.cycle else {
            return (patch, Point::default());
        };
        let (laps, rest) = (time - self.time).div_rem(&period.into());
        for time in self.time..self.time + rest.to_u64().expect("it is under the period") {
            stepper.step(&mut patch, time % 2 == 1);
        }
        let laps = BigInt::from(laps);
        (patch, Point::new(&laps * shift.0, laps * shift.1))
    }
}
