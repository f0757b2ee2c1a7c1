//! Our apgcodes, restated as Catagolue has them.

use super::layers::Layers;
use super::{Format, FormatError, Pattern, ReadOptions};
use crate::analysis::wechsler;
use crate::rule::turned;
use crate::{Config, Rule};

/// Catagolue spells out a phase if its box, with a margin of one cell, has no more cells than this,
const MAX_AREA: i64 = 40_000;
/// and if its code is no longer than this.
const MAX_CODE_LENGTH: usize = 1280;

/// Why some cells have no code.
pub(super) const NO_WALLS: &str = "Catagolue has no state 6 in a History rule";

impl Rule {
    /// Catagolue's code for the object that [`Snapshot::identify`](crate::Snapshot::identify) calls
    /// `apgcode`. They differ under Generations and History, and for an object that is too large
    /// for Catagolue to spell out: that is `ov_`, and then its kind and size.
    ///
    /// ```
    /// use hashlife_engine::{Config, Rule};
    ///
    /// let star_wars: Rule = "345/2/4".parse().unwrap();
    /// let code = star_wars.catagolue_code("xq1_55_33", &Config::default())?;
    /// assert_eq!(code, "xq1_11_66_22");
    /// # Ok::<(), hashlife_engine::FormatError>(())
    /// ```
    pub fn catagolue_code(&self, apgcode: &str, config: &Config) -> Result<String, FormatError> {
        let prefix = apgcode.split('_').next().unwrap_or_default();
        let period = match prefix.split_at_checked(2) {
            Some(("xs", _)) => 1,
            Some(("xp" | "xq", digits)) if let Ok(period @ 1..) = digits.parse::<u64>() => period,
            _ => return Ok(apgcode.to_owned()),
        };
        let options = ReadOptions {
            config: config.clone(),
            rule: Some(self.with_grid(None)),
            ..ReadOptions::default()
        };
        let mut universe = Pattern::from_bytes(apgcode.as_bytes(), apgcode, &options)?.universe;
        let failed = |cause| FormatError::Engine {
            name: apgcode.to_owned(),
            cause,
        };
        let (layers, symmetries) = (Layers::of(self, true), self.symmetries());
        // A code is read as generation 0, so where two rules take turns it shows an even one.
        let step = 1 + u8::from(self.alternates());
        let mut best: Option<String> = None;
        for _ in (0..period).step_by(step.into()) {
            let phase = universe.snapshot();
            let Some(bounds) = phase.bounds() else {
                return Ok("xs0_0".into());
            };
            let cells = phase.cells(bounds, usize::MAX).map_err(failed)?;
            for matrix in &symmetries {
                let turn = |&(x, y, state)| (turned(matrix, x, y), state);
                let code = spell(cells.iter().map(turn).collect(), layers)?;
                best =
                    (best.into_iter().chain(code)).min_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
            }
            universe.advance(step).map_err(failed)?;
        }
        Ok(match best {
            Some(code) => format!("{prefix}_{code}"),
            None => format!("ov_{}", &prefix[1..]),
        })
    }
}

/// The code of one phase and orientation, if Catagolue would spell it out.
fn spell(cells: Vec<((i64, i64), u8)>, layers: Layers) -> Result<Option<String>, FormatError> {
    let least = |axis: fn(&(i64, i64)) -> i64| cells.iter().map(|c| axis(&c.0)).min().unwrap_or(0);
    let (left, top) = (least(|at| at.0), least(|at| at.1));
    let (right, bottom) = (-least(|at| -at.0), -least(|at| -at.1));
    if (right - left + 3).saturating_mul(bottom - top + 3) > MAX_AREA {
        return Ok(None);
    }
    let moved = cells
        .iter()
        .map(|&((x, y), state)| (x - left, y - top, state));
    let code =
        encode(&moved.collect::<Vec<_>>(), layers).ok_or_else(|| FormatError::Unwritable {
            format: Format::Catagolue,
            reason: NO_WALLS.into(),
        })?;
    Ok(Some(code).filter(|code| code.len() <= MAX_CODE_LENGTH))
}

/// The layers of these `(x, y, state)` cells as they lie, unless a state has none. No coordinate is
/// negative.
pub(super) fn encode(cells: &[(i64, i64, u8)], layers: Layers) -> Option<String> {
    let values = (cells.iter()).map(|&(x, y, state)| Some((x, y, layers.value(state)?)));
    let values: Vec<_> = values.collect::<Option<_>>()?;
    let highest = values.iter().fold(1, |highest, cell| cell.2.max(highest));
    let layer = |bit: u32| {
        let set = values.iter().filter(|cell| cell.2 >> bit & 1 == 1);
        wechsler::encode(&set.map(|&(x, y, _)| (x, y, 1)).collect::<Vec<_>>())
    };
    Some(
        (0..=highest.ilog2())
            .map(layer)
            .collect::<Vec<_>>()
            .join("_"),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_history_wall_is_refused_as_one_that_catagolue_lacks() {
        let history: Rule = "LifeHistory".parse().unwrap();
        let wall = history.catagolue_code("xs1_0_1_1", &Config::default());
        let message = wall.unwrap_err().to_string();
        assert!(message.contains("Catagolue has no state 6"), "{message}");
    }
}
