//! Giving the objects in a census of an earlier release the names that a search gives them now.
//!
//! Those releases made a code's layers from the bits of the states, did not turn an object of a
//! History rule, and spelled out objects that are too large for Catagolue. So each old code is
//! decoded, and its cells are named anew. Several old codes may get one name.

use std::collections::BTreeMap;

use super::{Census, Find};
use crate::objects::layers::Layers;
use crate::objects::{Cell, is_oversized, wechsler};
use crate::rule::Dynamics;
use crate::{Budget, Config, Control, Error, Point, Rule, Snapshot, Variant};

/// Renames the objects of a census whose JSON lacks the field `apgcodes`.
pub(super) fn rename_objects(census: &mut Census, control: &Control) -> Result<(), Error> {
    let renamer = Renamer::new(&census.rule);
    for find in std::mem::take(&mut census.finds).into_values() {
        let apgcode = renamer.new_code(&find.apgcode, control)?;
        let counted = census.finds.get(&apgcode).map_or(0, |known| known.count);
        counted.checked_add(find.count).ok_or(Error::TooLarge {
            what: "the count of an object",
            limit: u64::MAX,
        })?;
        // A common name belongs to a code.
        let name = find.name.filter(|_| apgcode == find.apgcode);
        census.add(&Find {
            apgcode,
            name,
            ..find
        });
    }
    Ok(())
}

struct Renamer {
    /// The rule, unless its name may be that of a file, which need not be on this machine. The
    /// codes of a rule file have kept their layers and their one orientation.
    rule: Option<Rule>,
    /// Whether even a small object may have another code now.
    renames_all: bool,
    config: Config,
}

impl Renamer {
    fn new(name: &str) -> Renamer {
        let is_spelled_out = |rule: &Rule| {
            let is_named = matches!(
                rule.dynamics(),
                Dynamics::Table(_) | Dynamics::VonNeumann(_)
            );
            !is_named && rule.to_string() == name
        };
        let rule = name.parse().ok().filter(is_spelled_out);
        // A background that flashes bears on the period.
        let is_like_life = |rule: &Rule| rule.variant() == Some(Variant::Plain) && !rule.flashes();
        Renamer {
            renames_all: rule.as_ref().is_some_and(|rule| !is_like_life(rule)),
            rule,
            config: Config::default().budget(&Budget::default()),
        }
    }

    fn new_code(&self, old: &str, control: &Control) -> Result<String, Error> {
        // The names of what grows or has no end hold no cells, and are as they were.
        let Some(object) = OldObject::decode(old) else {
            return Ok(old.to_owned());
        };
        let is_oversized = is_oversized(&object.cells, object.layers);
        if (self.renames_all || is_oversized)
            && let Some(rule) = &self.rule
        {
            let empty = Snapshot::empty(rule.clone(), &self.config)?;
            let cells = empty.with_cells_under(&Point::default(), object.cells.clone(), control)?;
            if let Some(code) = cells.apgcode_under(object.period.saturating_mul(2), control)? {
                return Ok(code);
            }
        }
        // Its other phases are not known, so it keeps this one.
        if is_oversized {
            return Ok(format!("ov_{}", object.kind));
        }
        let layers = self.rule.as_ref().map_or(Layers::States, Layers::of);
        let value = |&(x, y, state): &Cell| (x, y, layers.value(state));
        let values: Vec<_> = object.cells.iter().map(value).collect();
        Ok(format!("x{}_{}", object.kind, wechsler::encode(&values)))
    }
}

/// What an old code says.
struct OldObject<'a> {
    /// Such as `s4` or `q4`.
    kind: &'a str,
    layers: &'a str,
    period: u64,
    cells: Vec<Cell>,
}

impl OldObject<'_> {
    fn decode(code: &str) -> Option<OldObject<'_>> {
        let (kind, layers) = code.strip_prefix('x')?.split_once('_')?;
        let period = match kind.split_at_checked(1)? {
            ("s", _) => 1,
            ("p" | "q", period) => period.parse().ok()?,
            _ => return None,
        };
        let mut states = BTreeMap::<(i64, i64), u8>::new();
        for (bit, layer) in (0..).zip(layers.split('_')) {
            for place in wechsler::decode(layer) {
                *states.entry(place?).or_default() |= 1_u8.checked_shl(bit)?;
            }
        }
        let cells = states.into_iter().map(|((x, y), state)| (x, y, state));
        Some(OldObject {
            kind,
            layers,
            period,
            cells: cells.collect(),
        })
    }
}
