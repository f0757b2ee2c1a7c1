//! How many of a run's steps to take before the pattern is shown again.
//!
//! Showing a giant means making a tree of the back end's state and counting it, and a short advance
//! visits every part of it too. Beside that, a few more generations are nearly free. So when steps
//! fall behind their rate, those that are due are taken in one advance, for as long as that hardly
//! slows the frames.

use std::time::Duration;

use hashlife_engine::BigUint;

/// A pattern that takes less than this to step and show is shown at every step.
const SLOW: Duration = Duration::from_millis(50);
/// A batch may take this many times as long as one step.
const ALLOWANCE: f64 = 1.5;
/// Past this many generations, the cost follows their number and a batch saves nothing.
const MAX_GENERATIONS: u32 = 64;

#[derive(Default)]
pub(super) struct Batch {
    /// What one step last took, with its showing.
    single: Duration,
    /// The base-2 logarithm of the most steps: Hashlife takes a power of two in one pass.
    doublings: u32,
}

impl Batch {
    /// The steps to take now, when `due` of them are due.
    pub fn size(&self, step: &BigUint, due: u32) -> u32 {
        let room = u32::try_from(step).map_or(0, |step| MAX_GENERATIONS / step.max(1));
        1 << self.doublings.min(due.min(room).max(1).ilog2())
    }

    pub fn took(&mut self, steps: u32, time: Duration) {
        if steps == 1 {
            self.single = time;
        }
        let pays = self.single >= SLOW && time <= self.single.mul_f64(ALLOWANCE);
        self.doublings = steps
            .ilog2()
            .saturating_add_signed(if pays { 1 } else { -1 });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The batches of a run whose advances take `fixed` milliseconds, and `each` for every step.
    fn sizes(step: u32, due: u32, [fixed, each]: [u32; 2]) -> [u32; 7] {
        let mut batch = Batch::default();
        std::array::from_fn(|_| {
            let steps = batch.size(&step.into(), due);
            batch.took(steps, Duration::from_millis((fixed + each * steps).into()));
            steps
        })
    }

    #[test]
    fn steps_are_joined_only_while_they_are_due_and_nearly_free() {
        assert_eq!(sizes(1, 20, [300, 2]), [1, 2, 4, 8, 16, 16, 16]);
        assert_eq!(sizes(1, 1, [300, 2]), [1; 7]);
        assert_eq!(sizes(1, 20, [20, 0]), [1; 7]);
        assert_eq!(sizes(1, 20, [0, 300]), [1, 2, 1, 2, 1, 2, 1]);
        assert_eq!(sizes(1000, 20, [300, 2]), [1; 7]);
    }
}
