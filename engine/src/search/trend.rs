//! Catagolue's codes for a soup with no proved end. Each is a guess, from how its population grows.
//!
//! The population is taken to be a power of the time, and the *exponent* decides the code. It is 2
//! for a breeder, and about 0.58 for HighLife's replicator. A replicator's copies keep cancelling,
//! which gives the graph of its population *teeth*, like a saw's:
//!
//! ```text
//!   cells                        /|
//!                   /|       /| / |       A replicator's teeth grow with it. Those of
//!          /|   /| / |  /|  / |/  |       a gun or a puffer stay the same size.
//!    /| /|/ |/|/ |/  |_/ |_/      |_
//! ```

use num_traits::ToPrimitive;

use crate::{Control, Error, Snapshot, Universe};

pub(super) const PATHOLOGICAL: &str = "PATHOLOGICAL";
pub(super) const REPLICATOR: &str = "zz_REPLICATOR";
pub(super) const LINEAR: &str = "zz_LINEAR";
pub(super) const EXPLOSIVE: &str = "zz_EXPLOSIVE";
pub(super) const QUADRATIC: &str = "zz_QUADRATIC";

/// The exponents at which apgsearch's codes begin.
const EXPLOSIVE_FROM: f64 = 1.1;
const QUADRATIC_FROM: f64 = 1.9;
/// Replicators that fill a plane have an exponent of 1.58. Those on a line stay well below this, even
/// while the ash that they run into is still breeding more of them.
const PLANE_FROM: f64 = 1.45;

/// Generations between counts of the population. Fewer cost more, and more miss a replicator's teeth.
const STRIDE: u64 = 256;
/// No guess is made sooner, since many a soup is still spreading out.
pub(super) const FIRST_GUESS: u64 = 1 << 14;
/// What shows no trend by then is left to a proof.
const LAST_GUESS: u64 = 1 << 16;

/// The code of a soup that was stopped while it spread, from its populations at half the time and
/// at the end.
pub(super) fn of_spreading(halfway: u64, at_end: u64) -> &'static str {
    match at_end as f64 / halfway.max(1) as f64 {
        ratio if ratio >= QUADRATIC_FROM.exp2() => QUADRATIC,
        ratio if ratio >= EXPLOSIVE_FROM.exp2() => EXPLOSIVE,
        _ => PATHOLOGICAL,
    }
}

/// Runs a soup for up to `limit` generations, and gives its code if it replicates or grows faster
/// than linearly. Trying to prove the end of such a soup takes a hundred times as long, and fails.
pub(super) fn guess(
    start: &Snapshot,
    limit: u64,
    control: &Control,
) -> Result<Option<&'static str>, Error> {
    let mut universe = Universe::from_snapshot_under(start, start.config(), control)?;
    let mut populations = Vec::new();
    for time in (STRIDE..=limit.min(LAST_GUESS)).step_by(STRIDE as usize) {
        universe.advance_with(&STRIDE.into(), control)?;
        let now = universe.snapshot_under(control)?;
        populations.push(now.population_under(control)?.to_f64().unwrap_or(f64::MAX));
        if time >= FIRST_GUESS
            && time.is_power_of_two()
            && let Some(code) = code_of(&populations)
        {
            return Ok(Some(code));
        }
    }
    Ok(None)
}

/// The populations from some generation to twice that.
struct Octave {
    mean: f64,
    /// How far a population is from the mean of its two neighbours, on average.
    teeth: f64,
}

impl Octave {
    fn of(populations: &[f64]) -> Octave {
        let bends = (populations.array_windows()).map(|[a, b, c]| (b - a.midpoint(*c)).abs());
        Octave {
            mean: populations.iter().sum::<f64>() / populations.len() as f64,
            teeth: bends.sum::<f64>() / (populations.len() - 2) as f64,
        }
    }
}

fn code_of(populations: &[f64]) -> Option<&'static str> {
    let count = populations.len();
    let [first, second, third, last] =
        [3, 2, 1, 0].map(|back| Octave::of(&populations[count >> (back + 1)..count >> back]));
    // Late collisions look like growth, but they come to an end, and the population is then level.
    let latest = &populations[count - count / 8..];
    if latest
        .iter()
        .all(|it| (it - latest[0]).abs() < last.mean / 16.0)
    {
        return None;
    }
    // Differences between octaves leave out the constant ash near the start.
    let gains = [
        second.mean - first.mean,
        third.mean - second.mean,
        last.mean - third.mean,
    ];
    // Linear growth doubles its gain in each octave, and quadratic growth quadruples it.
    let speeds_up = gains[0] > 0.0 && gains[1] > 3.0 * gains[0] && gains[2] > 3.0 * gains[1];
    if speeds_up {
        let is_quadratic = gains[2] >= QUADRATIC_FROM.exp2() * gains[1];
        return Some(if is_quadratic { QUADRATIC } else { EXPLOSIVE });
    }
    let teeth_grow = last.teeth > 1.5 * first.teeth.max(second.teeth) && third.teeth > first.teeth;
    let replicates = teeth_grow && last.teeth > last.mean / 16.0 && last.mean > 1.25 * second.mean;
    let fills_plane = last.mean >= (2.0 * PLANE_FROM).exp2() * second.mean;
    replicates.then_some(if fills_plane { EXPLOSIVE } else { REPLICATOR })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn growth_that_has_ended_gets_no_code() {
        let squares_until =
            |end: u32| Vec::from_iter((1..=64).map(|time| f64::from(end.min(time).pow(2))));
        assert_eq!(code_of(&squares_until(64)), Some(QUADRATIC));
        assert_eq!(code_of(&squares_until(54)), None);
    }
}
