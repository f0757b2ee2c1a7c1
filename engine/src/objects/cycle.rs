//! A period with its shift, and the way to notice one.

use num_integer::Integer;

use super::Vector;
use crate::Rule;

/// A proved motion: after `period` generations the same cells are back, moved by `shift`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cycle {
    pub period: u64,
    pub shift: Vector,
}

impl Cycle {
    /// What an empty universe or a still life does.
    pub const STILL: Cycle = Cycle {
        period: 1,
        shift: (0, 0),
    };

    pub fn moves(&self) -> bool {
        self.shift != (0, 0)
    }

    pub fn same_velocity(&self, other: &Cycle) -> bool {
        let scaled = |a: &Cycle, b: &Cycle| {
            [a.shift.0, a.shift.1].map(|cells| i128::from(cells) * i128::from(b.period))
        };
        scaled(self, other) == scaled(other, self)
    }

    /// The greatest common divisor of the period and the shift. Any shorter cycle of the same
    /// pattern is this one [`divided`](Self::divided) by a factor of it.
    pub fn common_factor(&self) -> u64 {
        self.period
            .gcd(&self.shift.0.gcd(&self.shift.1).unsigned_abs())
    }

    pub fn divided(&self, factor: u64) -> Cycle {
        Cycle {
            period: self.period / factor,
            shift: (self.shift.0 / factor as i64, self.shift.1 / factor as i64),
        }
    }

    /// Whether cells that come back like this on the plane have the same future again. Under some
    /// rules an odd period or an odd shift changes it.
    pub fn suits(&self, rule: &Rule) -> bool {
        (self.period.is_multiple_of(2) || !rule.has_even_periods())
            && rule.ignores_shift(self.shift.0 % 2 != 0, self.shift.1 % 2 != 0)
    }

    /// The phase at `elapsed` generations, which may be negative, and how far whole periods have
    /// moved the pattern by then.
    pub fn at(&self, elapsed: i64) -> (u64, Vector) {
        let (laps, phase) = elapsed.div_mod_floor(&(self.period as i64));
        (phase as u64, (laps * self.shift.0, laps * self.shift.1))
    }
}

/// In rising order, each as often as it divides `number`.
pub(crate) fn prime_factors(mut number: u64) -> Vec<u64> {
    let mut factors = Vec::new();
    let mut divisor = 2;
    while divisor * divisor <= number {
        if number.is_multiple_of(divisor) {
            factors.push(divisor);
            number /= divisor;
        } else {
            divisor += 1;
        }
    }
    factors.extend((number > 1).then_some(number));
    factors
}

/// The earlier states that a new one is compared with, to notice a cycle (Brent's method).
///
/// Of the states that it is offered, it keeps numbers 0, 1, 2, 4, 8 and so on. Once one of those
/// lies on the cycle and is kept for a period, a later state equals it.
#[derive(Clone, Debug)]
pub(crate) struct Anchors<T> {
    kept: Vec<T>,
    offered: u64,
    keeps_all: bool,
}

impl<T> Anchors<T> {
    /// Keeps one state at a time, and may take three periods to notice a cycle.
    pub fn latest() -> Anchors<T> {
        Anchors {
            kept: Vec::new(),
            offered: 0,
            keeps_all: false,
        }
    }

    /// Keeps them all, and so notices a cycle after one period if it starts on it.
    pub fn all() -> Anchors<T> {
        Anchors {
            keeps_all: true,
            ..Anchors::latest()
        }
    }

    /// Counts the next state. `make` is called only if that state is to be kept.
    pub fn offer(&mut self, make: impl FnOnce() -> T) {
        if self.offered == 0 || self.offered.is_power_of_two() {
            if !self.keeps_all {
                self.kept.clear();
            }
            self.kept.push(make());
        }
        self.offered += 1;
    }

    /// How many states have been offered.
    pub fn offered(&self) -> u64 {
        self.offered
    }

    /// The kept states, from the newest.
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.kept.iter().rev()
    }
}
