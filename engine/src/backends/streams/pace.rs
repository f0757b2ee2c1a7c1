//! Choosing the length of a stride.
//!
//! Each stride costs an exchange of ships, which looks at every busy zone. A longer one needs fewer
//! exchanges, but leaves more of the streams in the tree, where they are dear. The best is short for
//! a Demonoid and long for Gemini, so now and then another length is tried, and kept if it is faster.
//! That is a *trial*. Lengths are compared by *rounds*, which are several strides measured together.

use std::ops::RangeInclusive;

use crate::meter::MILLISECOND;

/// Strides are 2 to these powers.
pub(super) const EXPONENTS: RangeInclusive<u32> = 7..=30;
/// The exponent of the first stride.
const FIRST: u32 = 9;
/// A run can stop only between strides, so one that takes more work than this is not made longer.
const LONGEST: f64 = 50.0 * MILLISECOND;
/// If exchanges take more than this share of the work, the stride is made longer without a trial.
const MOST_EXCHANGING: f64 = 0.7;
/// It then grows until its jump should cost as much as the exchange, but by at most so many doublings.
const MOST_DOUBLINGS: u32 = 3;
/// A round has at least so many strides, and so much work. Longer rounds measure more steadily, but
/// spend longer on a bad length.
const ROUND_STRIDES: u32 = 4;
const ROUND_WORK: f64 = 3.0 * MILLISECOND;
/// Rounds between a trial that has failed and the next.
const REST: u32 = 5;
/// A trial succeeds if a generation takes at most this share of the work that it took before.
const GAIN: f64 = 0.95;

#[derive(Default)]
struct Round {
    strides: u32,
    exchanging: f64,
    work: f64,
}

pub(super) struct Pace {
    exponent: u32,
    /// Whether there has been a stride of this length. The first is not measured, since its exchange
    /// moves all the ships that the change of length concerns.
    is_settled: bool,
    round: Round,
    /// During a trial, the exponent before it and its work for a generation.
    before: Option<(u32, f64)>,
    /// The next trial, and the rounds until it.
    tries_longer: bool,
    rest: u32,
}

impl Pace {
    pub(super) fn new() -> Pace {
        Pace {
            exponent: FIRST,
            is_settled: false,
            round: Round::default(),
            before: None,
            tries_longer: true,
            rest: 0,
        }
    }

    pub(super) fn exponent(&self) -> u32 {
        self.exponent
    }

    /// Records a finished stride: the work of its exchange, and its whole work, which includes that.
    pub(super) fn note(&mut self, exchanging: f64, work: f64) {
        if !std::mem::replace(&mut self.is_settled, true) {
            return;
        }
        let round = &mut self.round;
        round.strides += 1;
        round.exchanging += exchanging;
        round.work += work;
        let stride_work = round.work / f64::from(round.strides);
        let is_too_short = round.exchanging > MOST_EXCHANGING * round.work;
        if round.work < ROUND_WORK || round.strides < ROUND_STRIDES && !is_too_short {
            return;
        }
        self.round = Round::default();
        if is_too_short && self.before.is_none() && stride_work < LONGEST {
            let doublings = (exchanging / (work - exchanging)).log2() as u32;
            self.exponent =
                (self.exponent + doublings.clamp(1, MOST_DOUBLINGS)).min(*EXPONENTS.end());
            self.is_settled = false;
            self.tries_longer = true;
            self.rest = 0;
        } else {
            self.end_round(stride_work);
        }
    }

    fn end_round(&mut self, stride_work: f64) {
        let cost = stride_work / f64::from(1_u32 << self.exponent);
        match self.before.take() {
            Some((exponent, least)) if cost > GAIN * least => {
                (self.exponent, self.is_settled, self.rest) = (exponent, false, REST);
                self.tries_longer ^= true;
            }
            None if self.rest > 0 => self.rest -= 1,
            _ => {
                let other = match self.tries_longer {
                    true => self.exponent + u32::from(stride_work < LONGEST),
                    false => self.exponent - 1,
                };
                if other == self.exponent || !EXPONENTS.contains(&other) {
                    self.tries_longer ^= true;
                } else {
                    self.before = Some((self.exponent, cost));
                    (self.exponent, self.is_settled) = (other, false);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn most_strides_have_the_cheapest_length() {
        for best in [7, 8, 11, 18] {
            let (mut pace, mut hits) = (Pace::new(), 0);
            for stride in 0..1200 {
                // An exchange costs the same at any length, the machinery in proportion, and the
                // oncoming streams the square.
                let length = 2_f64.powi(pace.exponent() as i32 - best as i32);
                hits += u32::from(stride >= 200 && pace.exponent() == best);
                pace.note(
                    MILLISECOND,
                    MILLISECOND * (1.0 + 2.0 * length + length * length),
                );
            }
            assert!(hits > 750, "{best}: {hits}");
        }
    }

    #[test]
    fn a_stride_never_takes_very_long() {
        let mut pace = Pace::new();
        for _ in 0..1000 {
            // Each doubling is well worth it.
            let work = MILLISECOND * 1.5_f64.powi((pace.exponent() - FIRST) as i32);
            assert!(work < 2.0 * LONGEST);
            pace.note(0.0, work);
        }
        assert!(pace.exponent() > 16);
    }
}
