//! Apgcodes, and the common names of the objects that soups leave.

use super::orbit::{Cell, Lab, MAX_ORBIT_CELLS, Orbit, aligned, corner, list};
use super::wechsler::encode;
use crate::rule::{Matrix, ORIENTATIONS, turned};
use crate::{Control, Error, Rule, Snapshot};

/// The longest side of an object that is given an apgcode.
const MAX_APGCODE_SIDE: i64 = 1024;

const COMMON_NAMES: &[(&str, &str)] = &[
    ("xs4_33", "block"),
    ("xs4_252", "tub"),
    ("xs5_253", "boat"),
    ("xs6_696", "beehive"),
    ("xs6_356", "ship"),
    ("xs6_25a4", "barge"),
    ("xs6_39c", "aircraft carrier"),
    ("xs6_bd", "snake"),
    ("xs7_2596", "loaf"),
    ("xs7_25ac", "long boat"),
    ("xs7_178c", "eater 1"),
    ("xs8_6996", "pond"),
    ("xs8_69ic", "mango"),
    ("xs8_25ak8", "long barge"),
    ("xs8_35ac", "long ship"),
    ("xs8_3pm", "shillelagh"),
    ("xs8_178k8", "tub with tail"),
    ("xs8_312ko", "canoe"),
    ("xs9_31ego", "integral sign"),
    ("xs9_4aar", "hat"),
    ("xs9_178ko", "trans-boat with tail"),
    ("xs10_g8o652z01", "boat-tie"),
    ("xs12_g8o653z11", "ship-tie"),
    ("xs12_raar", "table on table"),
    ("xs14_g88m952z121", "half-bakery"),
    ("xs14_69bqic", "paperclip"),
    ("xs14_g88b96z123", "big S"),
    ("xs16_g88m996z1221", "bi-pond"),
    ("xp2_7", "blinker"),
    ("xp2_7e", "toad"),
    ("xp2_318c", "beacon"),
    ("xp2_2a54", "clock"),
    ("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", "pulsar"),
    ("xp4_37bkic", "mold"),
    ("xp8_gk2gb3z11", "figure eight"),
    ("xp15_4r4z4r4", "pentadecathlon"),
    ("xq4_153", "glider"),
    ("xq4_6frc", "lightweight spaceship"),
    ("xq4_27dee6", "middleweight spaceship"),
    ("xq4_27deee6", "heavyweight spaceship"),
];

impl Snapshot {
    /// The apgcode, if the cells are back within `max_period` generations and are not too many.
    /// The rule's bounded grid is ignored.
    ///
    /// For one small object this is much cheaper than [`identify`](Self::identify).
    pub fn apgcode(&self, max_period: u64) -> Result<Option<String>, Error> {
        let control = Control::current();
        let Some(cells) = list(self, &corner(self)) else {
            return Ok(None);
        };
        let mut lab = Lab::new(self, &control)?;
        let orbit = lab.orbit(&cells, max_period, MAX_ORBIT_CELLS)?;
        Ok(orbit.and_then(|orbit| Namer::new(self.rule()).apgcode(&orbit, lab.odd)))
    }
}

/// Names the objects of one rule.
pub(crate) struct Namer {
    /// The orientations in which an object is still the same object.
    symmetries: Vec<Matrix>,
    rule: Rule,
    /// Whether shapes go by the names that they have in Life.
    like_life: bool,
}

impl Namer {
    pub fn new(rule: &Rule) -> Namer {
        let symmetries = rule.symmetries();
        let like_life = rule.states() == 2 && rule.range() == 1 && symmetries == ORIENTATIONS[..8];
        Namer {
            symmetries,
            rule: rule.clone(),
            like_life,
        }
    }

    /// The shortest code of any phase and orientation, and of those the first in ASCII order.
    /// `odd` is whether the orbit's first phase is an odd generation.
    pub fn apgcode(&self, orbit: &Orbit, odd: bool) -> Option<String> {
        // A code is read as generation 0, so under B0 it must show an even generation.
        let phases = (usize::from(odd)..).zip(&orbit.phases);
        let phases =
            phases.filter(|(generation, _)| !self.rule.alternates() || generation % 2 == 0);
        let codes = phases.flat_map(|(_, cells)| {
            self.symmetries
                .iter()
                .filter_map(|m| layers(&self.rule, cells, m))
        });
        let code = codes.min_by(|a, b| (a.len(), a).cmp(&(b.len(), b)))?;
        Some(match orbit.cycle.period {
            period if orbit.cycle.moves() => format!("xq{period}_{code}"),
            1 => format!("xs{}_{code}", orbit.phases[0].len()),
            period => format!("xp{period}_{code}"),
        })
    }

    pub fn common_name(&self, apgcode: &str) -> Option<&'static str> {
        let (_, name) = COMMON_NAMES
            .iter()
            .find(|(code, _)| self.like_life && *code == apgcode)?;
        Some(name)
    }
}

/// The code of one orientation: a layer for each bit of the states, all from the same corner.
fn layers(rule: &Rule, cells: &[Cell], matrix: &Matrix) -> Option<String> {
    let places: Vec<_> = cells
        .iter()
        .map(|&(x, y, _)| turned(matrix, x, y))
        .collect();
    let left = places.iter().map(|place| place.0).min()?;
    let top = places.iter().map(|place| place.1).min()?;
    let (left, top) = aligned(rule, (left, top));
    if places
        .iter()
        .any(|&(x, y)| (x - left).max(y - top) >= MAX_APGCODE_SIDE)
    {
        return None;
    }
    let moved = places.iter().zip(cells);
    let moved = moved.map(|(&(x, y), cell)| (x - left, y - top, cell.2));
    Some(encode(&moved.collect::<Vec<_>>()))
}

#[cfg(test)]
mod tests {
    use super::COMMON_NAMES;
    use crate::{Control, IdentifyOptions, Pattern, ReadOptions};

    #[test]
    fn every_named_code_is_the_code_of_one_object_in_life() {
        for &(code, name) in COMMON_NAMES {
            let pattern = Pattern::from_bytes(code.as_bytes(), name, &ReadOptions::default());
            let cells = pattern.unwrap().universe.snapshot();
            let identity = cells
                .identify(&IdentifyOptions::default(), &Control::default())
                .unwrap();
            assert_eq!(
                (identity.apgcode.as_deref(), identity.name()),
                (Some(code), Some(name))
            );
        }
    }
}
