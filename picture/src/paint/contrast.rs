//! Stretching the contrast of a view that is full of cells, whose densities hardly differ.

use super::values::Values;
use crate::camera::{Samples, Window};

/// How many rows of the view are sampled. More would give a steadier mean, and cost time in every frame.
const ROWS: usize = 12;
/// Stretching begins when the first of these shares of the view has cells, and is whole at the second.
const FILLED: [f32; 2] = [0.5, 0.9];
/// The share of the ramp of colours that one standard deviation of the shades is spread over.
const DEVIATION: f32 = 0.25;
/// The most of that ramp between two shades. More would make stripes of their rounding.
const STEEPEST: f32 = 0.12;

/// How far to spread the shades around their mean. It changes smoothly as the view moves.
#[derive(Clone, Copy)]
pub(super) struct Stretch {
    mean: f32,
    /// The share of the ramp between two shades, at full strength.
    slope: f32,
    /// From 0, for no stretch, to 1.
    strength: f32,
}

impl Stretch {
    /// `None` if too little of the view has cells.
    pub fn of(values: &Values, samples: &Samples) -> Option<Stretch> {
        let [width, height] = samples.squares();
        let mut buffer = Vec::new();
        let [mut count, mut sum, mut squares] = [0_u64; 3];
        for row in 0..ROWS {
            let window = Window {
                from: [0, (2 * row + 1) * height / (2 * ROWS)],
                size: [width, 1],
            };
            for &shade in values.read(window, &mut buffer) {
                count += u64::from(shade != 0);
                sum += u64::from(shade);
                squares += u64::from(shade).pow(2);
            }
        }
        let filled = count as f32 / (ROWS * width) as f32;
        let strength = ((filled - FILLED[0]) / (FILLED[1] - FILLED[0])).min(1.0);
        let deviation = ((count * squares - sum * sum) as f32).sqrt() / count as f32;
        (strength > 0.0).then(|| Stretch {
            mean: sum as f32 / count as f32,
            slope: (DEVIATION / deviation).min(STEEPEST),
            strength,
        })
    }

    /// A shade's place on the ramp, given the `usual` places. It may lie beyond either end.
    pub fn apply(self, shade: f32, usual: impl Fn(f32) -> f32) -> f32 {
        let gap = usual(shade) - usual(self.mean);
        let wider = (shade - self.mean) * self.slope;
        let gain = if wider.abs() > gap.abs() {
            wider - gap
        } else {
            0.0
        };
        usual(shade) + gain * self.strength
    }
}
