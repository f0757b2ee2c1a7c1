//! Choosing the length of a stride.
//!
//! Each stride costs an exchange of gliders, which looks at every busy zone. A longer one needs fewer
//! exchanges, but leaves more of the streams in the tree, where they are dear. So the length follows
//! the share of the time that goes to exchanges: short for a Demonoid, long for Gemini.

use std::ops::RangeInclusive;

/// Strides are 2 to these powers. A zone of the shortest is two leaves wide.
pub(super) const EXPONENTS: RangeInclusive<u32> = 7..=16;
const FIRST: u32 = 9;
/// Halving a stride about doubles the share, so these are further apart than that.
const SHARES: RangeInclusive<f64> = 0.16..=0.42;
/// Strides that are timed together, after one that moves the gliders for the new length.
const ROUND: u32 = 6;

pub(super) struct Pace {
    exponent: u32,
    strides: u32,
    /// Seconds of this round.
    exchanging: f64,
    stepping: f64,
}

impl Default for Pace {
    fn default() -> Pace {
        Pace::at(FIRST)
    }
}

impl Pace {
    fn at(exponent: u32) -> Pace {
        Pace {
            exponent: exponent.clamp(*EXPONENTS.start(), *EXPONENTS.end()),
            strides: 0,
            exchanging: 0.0,
            stepping: 0.0,
        }
    }

    pub(super) fn exponent(&self) -> u32 {
        self.exponent
    }

    /// Takes the seconds of a stride's two parts.
    pub(super) fn note(&mut self, exchanging: f64, stepping: f64) {
        self.strides += 1;
        if self.strides > 1 {
            self.exchanging += exchanging;
            self.stepping += stepping;
        }
        if self.strides > ROUND {
            let share = self.exchanging / (self.exchanging + self.stepping);
            let (longer, shorter) = (share > *SHARES.end(), share < *SHARES.start());
            *self = Pace::at(self.exponent + u32::from(longer) - u32::from(shorter));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stride_settles_near_the_cheapest() {
        for best in [8, 11, 13] {
            // A stride's exchange costs the same at any length, and its oncoming streams the square.
            let mut pace = Pace::default();
            for _ in 0..100 {
                let length = 2_f64.powi(pace.exponent() as i32 - best);
                pace.note(1.0, 1.5 * length + length * length);
            }
            assert_eq!(pace.exponent(), best as u32);
        }
    }
}
