//! The time that is left, but only where the past bears the forecast out.
//!
//! Progress counts generations, and their price changes: a pattern that grows slows down, and one
//! that repeats speeds up without bound. So the latest half of the run is compared with the quarter
//! before it, and a forecast is made only if both had the same pace, or followed the same power law.
//!
//! ```text
//! 0        t/4       t/2                 t
//! | warm-up | earlier |       later       | forecast ...
//! ```

use crate::labels::grouped;

/// Nothing is forecast from less than this many seconds.
const LEAST_SECONDS: f64 = 2.0;

/// A sample is kept when the run is this much older than at the one before.
const SAMPLE_SPACING: f64 = 1.01;

/// If the two spans' paces are within this factor, no power law is tried.
const STEADY: f64 = 1.15;
/// The factor within which their exponents must agree, for a forecast by a power law.
const SAME_POWER: f64 = 1.12;
/// The factor within which their paces must agree, for a forecast at the later pace.
const ROUGHLY_STEADY: f64 = 1.4;

/// Follows the progress of one run.
#[derive(Default)]
pub struct Forecast {
    /// Seconds, and the share that was first seen to be done then.
    samples: Vec<(f64, f64)>,
}

impl Forecast {
    /// Notes that `done` of the work is done after `now` seconds, and returns the seconds left.
    pub fn update(&mut self, now: f64, done: f64) -> Option<f64> {
        // `done` may also fall, when the trial of another engine is given up.
        let (last_time, last_done) = self.samples.last().copied().unwrap_or_default();
        if done != last_done && now > last_time * SAMPLE_SPACING {
            self.samples.push((now, done));
        }
        // Progress comes in steps, so paces are measured from one step to another.
        let before = |time: f64| {
            self.samples
                .iter()
                .rfind(|sample| sample.0 <= time)
                .copied()
        };
        let end = before(now).filter(|end| end.0 >= LEAST_SECONDS.max(now / 2.0))?;
        let middle = before(end.0 / 2.0)?;
        let start = before(middle.0 / 2.0)?;
        let spans = [(start, middle), (middle, end)];
        let paces = spans.map(|(from, to)| (to.1 - from.1) / (to.0 - from.0));
        let powers = spans.map(|(from, to)| (to.1 / from.1).ln() / (to.0 / from.0).ln());
        let agree = |[a, b]: [f64; 2], factor: f64| a < b * factor && b < a * factor;
        let finish = if !agree(paces, STEADY) && agree(powers, SAME_POWER) {
            end.0 * end.1.powf(-1.0 / powers[1])
        } else if agree(paces, ROUGHLY_STEADY) {
            end.0 + (1.0 - end.1) / paces[1]
        } else {
            return None;
        };
        Some(finish - now).filter(|left| left.is_finite() && *left >= 0.0)
    }
}

/// Where a run is, as far as that is known: `near generation 1,230,000, about 4 min left at this pace`.
pub fn whereabouts(generation: f64, seconds_left: Option<f64>) -> Option<String> {
    let place = (generation >= 1.0).then(|| format!("near generation {}", rounded(generation)));
    let parts = Vec::from_iter(place.into_iter().chain(seconds_left.map(in_words)));
    (!parts.is_empty()).then(|| parts.join(", "))
}

/// A count to three digits.
fn rounded(count: f64) -> String {
    let unit = 10_f64.powf((count.log10().floor() - 2.0).max(0.0));
    match count {
        ..1e15 => grouped(((count / unit).floor() * unit) as u64),
        _ => format!("{count:.2e}"),
    }
}

/// Two digits at most, since no more are known.
fn in_words(seconds: f64) -> String {
    let units = [
        (365.0 * 86400.0, "years"),
        (86400.0, "days"),
        (3600.0, "h"),
        (60.0, "min"),
    ];
    let unit = units.into_iter().find(|unit| seconds >= 2.0 * unit.0);
    let (size, name) = unit.unwrap_or((1.0, "s"));
    match seconds / size {
        1000.0.. => format!("over 1000 {name} left at this pace"),
        count @ 100.0.. => format!("about {:.0}0 {name} left at this pace", count / 10.0),
        count => format!("about {:.0} {name} left at this pace", count.ceil()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TOTAL: f64 = 1000.0;

    /// The forecasts of the total time for a run in which `done(share of the time)` is done.
    fn totals(done: impl Fn(f64) -> f64) -> Vec<Option<f64>> {
        let mut forecast = Forecast::default();
        let times = (1..9500).map(|tenths| f64::from(tenths) / 10.0);
        let total = |now: f64| Some(now + forecast.update(now, done(now / TOTAL))?);
        times.map(total).collect()
    }

    #[test]
    fn runs_that_are_steady_fall_back_slow_down_step_or_start_late_are_forecast_well() {
        let runs: [fn(f64) -> f64; 6] = [
            |time| time,
            |time| time * (1.0 + 0.01 * (time * 500.0).fract()),
            |time| time.sqrt(),
            |time| time.cbrt(),
            |time| (time * 64.0).floor() / 64.0,
            |time| (time - 0.02).max(0.0) / 0.98,
        ];
        for (index, run) in runs.into_iter().enumerate() {
            let totals = totals(run);
            assert!(totals[1500..].iter().all(Option::is_some), "{index}");
            let is_near = |total: &f64| (total / TOTAL - 1.0).abs() < 0.1;
            assert!(totals.iter().flatten().all(is_near), "{index}");
        }
    }

    #[test]
    fn a_jump_that_doubles_its_pace_again_and_again_gets_no_forecast() {
        let totals = totals(|time| (1000.0 * (time - 1.0)).exp2());
        assert!(totals[100..].iter().all(Option::is_none));
    }

    #[test]
    fn a_run_that_stalls_loses_its_forecast() {
        let totals = totals(|time| time.min(0.3));
        assert!(totals[2900].is_some() && totals[6100].is_none());
    }

    #[test]
    fn a_run_says_what_is_known_of_where_it_is() {
        assert_eq!(whereabouts(0.0, None), None);
        let said = [
            (7.9, None),
            (1_234_567.0, Some(200.0)),
            (2_f64.powi(100), None),
        ];
        assert_eq!(
            said.map(|(generation, left)| whereabouts(generation, left).unwrap()),
            [
                "near generation 7",
                "near generation 1,230,000, about 4 min left at this pace",
                "near generation 1.27e30"
            ]
        );
    }

    #[test]
    fn times_are_rounded() {
        let words = [0.2, 754.0, 86400.0 * 123.0, 1e30].map(in_words);
        assert_eq!(
            words.map(|words| words.replace(" left at this pace", "")),
            [
                "about 1 s",
                "about 13 min",
                "about 120 days",
                "over 1000 years"
            ]
        );
    }
}
