//! Cutting a long advance into shorter jumps, where one would be too much for the memory or would
//! leave no exact generation for too long.

use num_bigint::BigUint;

use super::plan::MOST_BITS;

/// The first jump after one that was too long for the memory is 2 to this power.
const AFTER_CHAOS: u64 = 6;
/// Where exact generations are wanted every so often, a jump that takes this many times as long is
/// given up for shorter ones. They find most of its work memoized.
const OVERDUE: f64 = 2.0;
/// A jump is not split for time before it has computed this many results for each node of its tree.
/// Even one generation takes about four for each, so until then every part would take nearly as
/// long as the whole.
pub(super) const LEAST_RESULTS_PER_NODE: u64 = 32;
/// A jump twice as long as the last that takes less than this many times as long is mostly the cost
/// of starting one.
const OVERHEAD: f64 = 1.3;

/// The longest next jump, a power of two.
#[derive(Default)]
pub(super) struct Stride {
    /// None while there is no reason for a limit.
    exponent: Option<u64>,
    /// Whether the limit was set for lack of memory, and not of time.
    for_memory: bool,
    /// The generations since it was set. Jumps start at multiples of their length, as the parts of
    /// one long jump do, so they find each other's results.
    done: BigUint,
    /// The seconds of the last jump, if it was half as long as the next.
    half_time: Option<f64>,
}

impl Stride {
    pub(super) fn limit(&self, generations: &BigUint) -> BigUint {
        match self.exponent {
            Some(exponent) if generations.bits() > exponent => BigUint::from(1_u8) << exponent,
            _ => generations.clone(),
        }
    }

    /// Whether a jump of this length may give up for lack of memory.
    pub(super) fn may_split(&self, generations: &BigUint) -> bool {
        !self.for_memory && *generations > (1_u32 << AFTER_CHAOS).into()
    }

    pub(super) fn split_for_memory(&mut self) {
        self.set(AFTER_CHAOS);
        self.for_memory = true;
    }

    /// The seconds after which a jump of this length is given up. One whose progress cannot be
    /// counted never is.
    pub(super) fn time_allowed(&self, generations: &BigUint, exact_every: Option<f64>) -> f64 {
        let Some(exact_every) =
            exact_every.filter(|_| (2..MOST_BITS.into()).contains(&generations.bits()))
        else {
            return f64::INFINITY;
        };
        OVERDUE * exact_every.max(2.0 * self.half_time.unwrap_or(0.0))
    }

    /// After a jump of `generations` was given up with `reached` of them done.
    pub(super) fn split_for_time(&mut self, generations: &BigUint, reached: f64) {
        self.set(((reached / OVERDUE).log2() as u64).min(generations.bits() - 2));
    }

    fn set(&mut self, exponent: u64) {
        self.exponent = Some(exponent);
        self.done = BigUint::ZERO;
        self.half_time = None;
    }

    /// Takes note of a finished jump.
    pub(super) fn adapt(
        &mut self,
        generations: &BigUint,
        seconds: f64,
        collections: u32,
        exact_every: Option<f64>,
    ) {
        let Some(exponent) = self.exponent else {
            return;
        };
        self.done += generations;
        // Single generations, however slow, do not show how much of their time is overhead.
        let is_quick = exponent == 0
            || exact_every.is_none_or(|exact_every| seconds < exact_every)
            || self.half_time.is_some_and(|half| seconds < OVERHEAD * half);
        let fits = !self.for_memory || collections <= 1;
        if collections >= 8 && self.for_memory && exponent > AFTER_CHAOS {
            self.exponent = Some(exponent - 1);
            self.half_time = None;
        } else if self.done.bit(exponent) {
            // Not yet at a multiple of twice the length.
        } else if is_quick && fits && generations.bits() > exponent {
            self.exponent = Some(exponent + 1);
            self.half_time = Some(seconds);
        } else {
            self.half_time = None;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slow_jumps_grow_while_their_time_does_not() {
        let (mut stride, asked) = (Stride::default(), BigUint::from(128_u8));
        stride.split_for_time(&asked, 0.0);
        let lengths = [(); 6].map(|()| {
            let length = stride.limit(&asked);
            stride.adapt(&length, 1.0, 0, Some(0.15));
            length
        });
        assert_eq!(lengths, [1_u8, 1, 2, 4, 8, 16].map(BigUint::from));
    }
}
