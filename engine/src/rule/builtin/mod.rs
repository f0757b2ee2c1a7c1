//! Rules that are known by name.
//!
//! Names are compared in lower case, by their letters and digits alone.

mod names;

use super::file::RuleFile;
use super::{Definition, RuleError, jvn};

/// These beat the files in the user's and Golly's folders, several of which are slower tables of
/// the same rules. A name that is added must not: it goes in [`names`].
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

/// Reads the notation that a name stands for.
type Reader = fn(&str) -> Option<Definition>;

fn key(name: &str) -> String {
    (name.replace([' ', '-', '_', '&', '\'', '’'], "")).to_ascii_lowercase()
}

fn look_in(list: &[(&str, &'static str)], name: &str) -> Option<&'static str> {
    let key = key(name);
    list.iter()
        .find(|entry| entry.0 == key)
        .map(|entry| entry.1)
}

pub(super) fn first_name(name: &str, read: Reader) -> Result<Option<Definition>, RuleError> {
    if key(name) != "wireworld" {
        return Ok(look_in(FIRST, name).and_then(read));
    }
    let compiled = RuleFile::new(include_bytes!("WireWorld.rule"), name)?.definition()?;
    Ok(compiled.map(|definition| Definition {
        source: None,
        ..definition
    }))
}

/// The rule of a name that any file beats.
pub(super) fn later_name(name: &str, read: Reader) -> Option<Definition> {
    jvn::named(&key(name)).or_else(|| read(look_in(names::LATER, name)?))
}

/// The notation that a name stands for.
pub(super) fn notation_of(name: &str) -> Option<&'static str> {
    look_in(FIRST, name).or_else(|| look_in(names::LATER, name))
}
