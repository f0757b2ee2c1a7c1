//! Sorting a census's objects into kinds, and telling its finds from the rest.
//!
//! The engine's [`Find`] is any object of a census. The page calls only the notable ones *finds*.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use hashlife_engine::Find;

/// A census keeps ten sample soups of an object, so it is known to be rare only if it has fewer.
const COMMON_SOUPS: usize = 10;
/// Smaller still lifes keep turning up for as long as a search runs.
const NOTABLE_CELLS: u64 = 24;

/// What an apgcode says of its object, in the order of the page.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Ship { period: Reverse<u64> },
    Source { period: Reverse<u64> },
    Oscillator { period: Reverse<u64> },
    Unsettled,
    StillLife { cells: Reverse<u64> },
}

impl Kind {
    fn of(apgcode: &str) -> Kind {
        let known = || {
            let rest = ["ov_", "x", "y"]
                .iter()
                .find_map(|mark| apgcode.strip_prefix(mark))?;
            let (letter, number) = rest.split('_').next()?.split_at_checked(1)?;
            let number = Reverse(number.parse().ok()?);
            match letter {
                "q" => Some(Kind::Ship { period: number }),
                "l" => Some(Kind::Source { period: number }),
                "p" => Some(Kind::Oscillator { period: number }),
                "s" => Some(Kind::StillLife { cells: number }),
                _ => None,
            }
        };
        known().unwrap_or(Kind::Unsettled)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Kind::Ship { period } => write!(f, "Spaceships of period {}", period.0),
            Kind::Source { period } => {
                write!(f, "Guns and puffers whose growth has period {}", period.0)
            }
            Kind::Oscillator { period } => write!(f, "Oscillators of period {}", period.0),
            Kind::Unsettled => write!(f, "Soups with no proved end, by a guess at their growth"),
            Kind::StillLife { cells: Reverse(1) } => write!(f, "Still lifes of 1 cell"),
            Kind::StillLife { cells } => write!(f, "Still lifes of {} cells", cells.0),
        }
    }
}

pub(super) const WHAT_FINDS_ARE: &str = "Whatever grows or has no proved end, and what fewer than ten soups leave, \
    except still lifes of under 24 cells.";

pub(super) fn is_find(object: &Find) -> bool {
    let is_rare = object.samples.len() < COMMON_SOUPS;
    match Kind::of(&object.apgcode) {
        Kind::Source { .. } | Kind::Unsettled => true,
        Kind::Ship { .. } | Kind::Oscillator { .. } => is_rare,
        Kind::StillLife { cells } => is_rare && cells.0 >= NOTABLE_CELLS,
    }
}

/// The objects of each kind stay in the order that they came in.
pub(super) fn by_kind<'a>(objects: &[&'a Find]) -> BTreeMap<Kind, Vec<&'a Find>> {
    let mut kinds = BTreeMap::<_, Vec<_>>::new();
    for &object in objects {
        kinds
            .entry(Kind::of(&object.apgcode))
            .or_default()
            .push(object);
    }
    kinds
}
