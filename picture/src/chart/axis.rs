//! Axes for whole numbers of any size.

use std::f64::consts::LOG10_2;
use std::ops::Range;

use hashlife_engine::BigUint;
use num_traits::{ToPrimitive, Zero};
use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

use crate::camera::log2;
use crate::labels::grouped;

/// Labels up to this power of ten are written out in full.
const PLAIN_POWER: u32 = 6;

/// How numbers are spaced along an axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scale {
    /// Equal differences take equal space.
    Linear,
    /// Equal ratios take equal space. Zero is left out.
    Log,
}

/// Places on a logarithmic axis are powers of ten. On a linear one they are in units of `10^unit`,
/// which keeps any number within the range of a float.
#[derive(Clone)]
pub(super) struct Axis {
    scale: Scale,
    unit: u32,
    range: Range<f64>,
}

impl Axis {
    /// An axis that ends exactly at the largest value.
    pub fn time<'a>(scale: Scale, values: impl Iterator<Item = &'a BigUint>) -> Axis {
        let highest = values.max().filter(|value| !value.is_zero());
        let power = highest.map_or(0.0, log10) as u32;
        let unit = if scale == Scale::Linear && power > PLAIN_POWER {
            power
        } else {
            0
        };
        let mut axis = Axis {
            scale,
            unit,
            range: 0.0..1.0,
        };
        axis.range.end = highest
            .and_then(|value| axis.place(value))
            .filter(|&end| end > 0.0)
            .unwrap_or(1.0);
        axis
    }

    /// An axis with some room above the largest value.
    pub fn values<'a>(scale: Scale, values: impl Iterator<Item = &'a BigUint> + Clone) -> Axis {
        let mut axis = Axis::time(scale, values.clone());
        if scale == Scale::Log {
            let lowest = values.filter(|value| !value.is_zero()).min();
            axis.range.start = lowest.map_or(0.0, log10).floor();
            axis.range.end = axis.range.end.max(axis.range.start + 1.0);
        }
        axis.range.end += axis.length() * 0.04;
        axis
    }

    pub fn length(&self) -> f64 {
        self.range.end - self.range.start
    }

    fn is_plain_log(&self) -> bool {
        self.scale == Scale::Log && self.range.end < f64::from(PLAIN_POWER + 1)
    }

    /// Where `value` goes, if the axis can show it.
    pub fn place(&self, value: &BigUint) -> Option<f64> {
        match self.scale {
            Scale::Log => (!value.is_zero()).then(|| log10(value)),
            Scale::Linear if self.unit == 0 => value.to_f64(),
            Scale::Linear => Some(10f64.powf(log10(value) - f64::from(self.unit))),
        }
    }
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, place: &f64, (first, last): (i32, i32)) -> i32 {
        let along = (place - self.range.start) / (self.range.end - self.range.start);
        first + (along * f64::from(last - first)).round() as i32
    }

    /// Multiples of 1, 2 or 5 times a power of ten, and never a fraction of a cell. A long
    /// logarithmic axis has whole decades only.
    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.max_num_points() == 0 {
            return Vec::new();
        }
        if self.is_plain_log() && self.length() * 3.0 <= hint.max_num_points() as f64 {
            let decades = (0..=PLAIN_POWER).map(f64::from);
            let places = decades.flat_map(|power| [1f64, 2.0, 5.0].map(|n| power + n.log10()));
            return places
                .filter(|place| (self.range.start..=self.range.end + 1e-9).contains(place))
                .collect();
        }
        let least = self.length() / hint.max_num_points() as f64;
        let least = if self.unit == 0 {
            least.max(1.0)
        } else {
            least
        };
        let power = 10f64.powf(least.log10().floor());
        let step = power
            * [1.0, 2.0, 5.0]
                .into_iter()
                .find(|n| n * power >= least)
                .unwrap_or(10.0);
        let multiples =
            (self.range.start / step).ceil() as u64..=(self.range.end / step + 1e-9) as u64;
        multiples.map(|n| n as f64 * step).collect()
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, &place: &f64) -> String {
        match self.scale {
            _ if self.is_plain_log() => grouped(10f64.powf(place).round() as u64),
            Scale::Log if place == 0.0 => "1".to_string(),
            Scale::Log => power_of_ten(place as u32),
            Scale::Linear if self.unit == 0 || place == 0.0 => grouped(place as u64),
            Scale::Linear => format!(
                "{}×{}",
                (place * 1000.0).round() / 1000.0,
                power_of_ten(self.unit)
            ),
        }
    }
}

/// Exact enough that a power of ten does not fall just short of itself.
fn log10(value: &BigUint) -> f64 {
    value
        .to_f64()
        .filter(|float| float.is_finite())
        .map_or_else(|| log2(value) * LOG10_2, f64::log10)
}

fn power_of_ten(exponent: u32) -> String {
    const RAISED: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    let digits = exponent.to_string();
    let raised = digits
        .bytes()
        .map(|digit| RAISED[usize::from(digit - b'0')]);
    "10".chars().chain(raised).collect()
}
