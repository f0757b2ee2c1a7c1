//! Choosing the length of a stride, and whether threads share it.
//!
//! Each stride costs an exchange of gliders, which looks at every busy zone. A longer one needs fewer
//! exchanges, but leaves more of the streams in the tree, where they are dear. The best is short for
//! a Demonoid and long for Gemini, so now and then another gait is tried, and kept if it is faster.

use std::ops::RangeInclusive;

/// Strides are 2 to these powers.
pub(super) const EXPONENTS: RangeInclusive<u32> = 7..=30;
const FIRST: u32 = 9;
/// A stride cannot be paused, so one that takes more seconds than this is not made longer.
const LONGEST: f64 = 0.05;
/// With more of the time going to exchanges, a longer stride needs no trial.
const MOST_EXCHANGING: f64 = 0.7;
/// A round has at least so many strides and seconds.
const ROUND: (u32, f64) = (4, 3e-3);
/// Rounds between a trial that has failed and the next.
const REST: u32 = 5;
/// A trial must take less than this share of the time to succeed.
const GAIN: f64 = 0.95;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Gait {
    pub(super) exponent: u32,
    /// Whether other threads help from the start of a stride.
    pub(super) shared: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Change {
    Longer,
    Shorter,
    Sharing,
}

/// Strides of one gait that are timed together.
#[derive(Default)]
struct Round {
    strides: u32,
    exchanging: f64,
    seconds: f64,
}

pub(super) struct Pace {
    gait: Gait,
    can_share: bool,
    /// Whether a stride has moved the gliders for this gait. That one is not timed.
    is_settled: bool,
    round: Round,
    /// During a trial, the gait before it and its seconds a generation.
    before: Option<(Gait, f64)>,
    /// The next trial, and the rounds until it.
    change: Change,
    rest: u32,
}

impl Pace {
    pub(super) fn new(can_share: bool) -> Pace {
        Pace {
            gait: Gait {
                exponent: FIRST,
                shared: false,
            },
            can_share,
            is_settled: false,
            round: Round::default(),
            before: None,
            change: Change::Longer,
            rest: 0,
        }
    }

    pub(super) fn gait(&self) -> Gait {
        self.gait
    }

    /// Takes the seconds of a stride's exchange, and of all of it.
    pub(super) fn note(&mut self, exchanging: f64, seconds: f64) {
        if !std::mem::replace(&mut self.is_settled, true) {
            return;
        }
        let round = &mut self.round;
        round.strides += 1;
        round.exchanging += exchanging;
        round.seconds += seconds;
        let stride_time = round.seconds / f64::from(round.strides);
        let is_too_short = round.exchanging > MOST_EXCHANGING * round.seconds;
        if round.seconds < ROUND.1 || round.strides < ROUND.0 && !is_too_short {
            return;
        }
        self.round = Round::default();
        if is_too_short && self.before.is_none() {
            (self.change, self.rest) = (Change::Longer, 0);
        }
        self.end_round(stride_time);
    }

    fn end_round(&mut self, stride_time: f64) {
        let cost = stride_time / f64::from(1_u32 << self.gait.exponent);
        match self.before.take() {
            Some((gait, least)) if cost > GAIN * least => {
                (self.gait, self.is_settled, self.rest) = (gait, false, REST);
                self.turn_to_next_change();
                return;
            }
            // To change that again would be to go back.
            Some(_) if self.change == Change::Sharing => self.turn_to_next_change(),
            None if self.rest > 0 => {
                self.rest -= 1;
                return;
            }
            _ => {}
        }
        let mut gait = self.gait;
        match self.change {
            Change::Longer => gait.exponent += u32::from(stride_time < LONGEST),
            Change::Shorter => gait.exponent -= 1,
            Change::Sharing => gait.shared ^= self.can_share,
        }
        if gait == self.gait || !EXPONENTS.contains(&gait.exponent) {
            self.turn_to_next_change();
        } else {
            (self.before, self.gait, self.is_settled) = (Some((self.gait, cost)), gait, false);
        }
    }

    fn turn_to_next_change(&mut self) {
        self.change = match self.change {
            Change::Longer => Change::Sharing,
            Change::Sharing => Change::Shorter,
            Change::Shorter => Change::Longer,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The share of many strides, after some to begin with, that have the `best` gait.
    fn share_of(best: Gait, can_share: bool, gain_of_sharing: f64) -> f64 {
        let (mut pace, mut hits) = (Pace::new(can_share), 0);
        for stride in 0..1200 {
            // An exchange costs the same at any length, the machinery in proportion, and the
            // oncoming streams the square.
            let gait = pace.gait();
            let length = 2_f64.powi(gait.exponent as i32 - best.exponent as i32);
            let gain = if gait.shared { gain_of_sharing } else { 1.0 };
            pace.note(1e-3, 1e-3 * (1.0 + 2.0 * length + length * length) / gain);
            hits += u32::from(stride >= 200 && gait == best);
        }
        f64::from(hits) / 1000.0
    }

    #[test]
    fn most_strides_have_the_cheapest_gait() {
        for exponent in [7, 8, 11, 18] {
            for (can_share, gain, shared) in
                [(false, 2.0, false), (true, 1.3, true), (true, 0.8, false)]
            {
                let share = share_of(Gait { exponent, shared }, can_share, gain);
                assert!(share > 0.75, "{exponent}, {can_share}, {gain}: {share}");
            }
        }
    }

    #[test]
    fn a_stride_never_grows_long_in_time() {
        let mut pace = Pace::new(false);
        for _ in 0..1000 {
            // Each doubling is well worth it.
            let seconds = 1e-3 * 1.5_f64.powi((pace.gait().exponent - FIRST) as i32);
            assert!(seconds < 2.0 * LONGEST);
            pace.note(0.0, seconds);
        }
        assert!(pace.gait().exponent > 16);
    }
}
