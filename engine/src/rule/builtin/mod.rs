//! Rules that are known by name.
//!
//! A *first* name is looked up before the files in the user's and Golly's folders. A *later* name is
//! looked up only when no file has it: those in `names.txt`, and von Neumann's rules.

mod names;

use super::file::RuleFile;
use super::{Definition, RuleError, jvn};
use crate::room::Room;
use names::key;

/// The first names, which hide several files that are slower tables of the same rules. A new name goes
/// in `names.txt` instead, so that it cannot hide a file that somebody uses.
const FIRST: &[(&str, &str)] = &[
    ("conway", "B3/S23"),
    ("conwayslife", "B3/S23"),
    ("highlife", "B36/S23"),
    ("daynight", "B3678/S34678"),
    ("dayandnight", "B3678/S34678"),
    ("seeds", "B2/S"),
    ("2x2", "B36/S125"),
    ("34life", "B34/S34"),
    ("anneal", "B4678/S35678"),
    ("antilife", "B0123478/S01234678"),
    ("coral", "B3/S45678"),
    ("diamoeba", "B35678/S5678"),
    ("drylife", "B37/S23"),
    ("justfriends", "B2-a/S12"),
    ("lifewithoutdeath", "B3/S012345678"),
    ("longlife", "B345/S5"),
    ("maze", "B3/S12345"),
    ("morley", "B368/S245"),
    ("replicator", "B1357/S1357"),
    ("serviettes", "B234/S"),
    ("tlife", "B3/S2-i34q"),
    ("briansbrain", "/2/3"),
    ("starwars", "345/2/4"),
    ("lifehistory", "B3/S23History"),
];

pub(crate) fn named_rules() -> impl Iterator<Item = (&'static str, &'static str)> {
    let listed = names::ALL.iter().map(|named| (named.name, named.notation));
    let tables = ["WireWorld", "JvN29", "Nobili32", "Hutton32"];
    listed.chain(tables.map(|name| (name, "")))
}

/// Reads the notation that a name stands for.
type Reader = fn(&str) -> Option<Definition>;

fn first_notation(name: &str) -> Option<&'static str> {
    let key = key(name);
    Some(FIRST.iter().find(|entry| entry.0 == key)?.1)
}

/// The rule of a first name. WireWorld is one too, though it has a table and no notation.
pub(super) fn first_name(name: &str, read: Reader) -> Result<Option<Definition>, RuleError> {
    if key(name) != "wireworld" {
        return Ok(first_notation(name).and_then(read));
    }
    let compiled =
        RuleFile::new(include_bytes!("WireWorld.rule"), name, &Room::default())?.definition()?;
    Ok(compiled.map(|definition| Definition {
        source: None,
        ..definition
    }))
}

/// The rule of a later name.
pub(super) fn later_name(name: &str, read: Reader) -> Option<Definition> {
    jvn::named(&key(name)).or_else(|| read(names::notation_of(name)?))
}

pub(super) fn is_later_name(name: &str) -> bool {
    first_notation(name).is_none() && names::notation_of(name).is_some()
}

/// The notation that a name stands for.
pub(super) fn notation_of(name: &str) -> Option<&'static str> {
    first_notation(name).or_else(|| names::notation_of(name))
}

#[cfg(test)]
mod tests {
    use super::names::ALL;
    use crate::Rule;

    #[test]
    fn every_listed_name_is_its_own_notation() {
        let mut refused = Vec::new();
        for named in ALL.iter() {
            for grid in ["", ":T400,400"] {
                let by_name = format!("{}{grid}", named.name).parse::<Rule>();
                let by_notation = format!("{}{grid}", named.notation).parse::<Rule>();
                assert_eq!(by_name.ok(), by_notation.ok(), "{}", named.name);
            }
            refused.extend(named.name.parse::<Rule>().err().map(|e| e.to_string()));
        }
        assert_eq!(
            refused,
            [
                "rule \"Randomizer 2\" is of the odd-numbered Wolfram family, which is not supported",
                "bad rule \"Simple Brain\": it stands for 234e/e3/3: unexpected 'e'",
            ]
        );
    }
}
