//! Finding a name in `names.txt`.

use std::sync::LazyLock;

/// A line of the list.
pub(super) struct Named {
    pub name: &'static str,
    pub notation: &'static str,
    key: String,
}

pub(super) static ALL: LazyLock<Vec<Named>> = LazyLock::new(|| {
    let lines = include_str!("names.txt").lines();
    let named = |(name, notation)| Named {
        name,
        notation,
        key: key(name),
    };
    let pairs = lines.filter_map(|line| line.split_once('\t'));
    pairs.map(named).collect()
});

/// A name in lower case, without the marks between its words. Hyphens at its end are between no
/// words: `Conway--` is not `Conway`.
pub(super) fn key(name: &str) -> String {
    let (words, hyphens) = name.split_at(name.trim_end_matches('-').len());
    let joined = words
        .replace("&amp;", "")
        .replace([' ', '-', '_', '&', '\'', '’'], "");
    joined.to_ascii_lowercase() + hyphens
}

/// The notation of the name that is spelled most like `name`. `BoatLife` and `boatLife` are two
/// rules, and so are `Hex Life` and `HexLife`; `hex_life` could be either, and so is neither.
pub(super) fn notation_of(name: &str) -> Option<&'static str> {
    let key = key(name);
    let alike: Vec<&Named> = ALL.iter().filter(|named| named.key == key).collect();
    let exact = alike.iter().find(|named| named.name == name);
    let in_any_case = || (alike.iter()).find(|named| named.name.eq_ignore_ascii_case(name));
    let is_unambiguous = alike
        .windows(2)
        .all(|two| two[0].notation == two[1].notation);
    let only = alike.first().filter(|_| is_unambiguous);
    Some(exact.or_else(in_any_case).or(only)?.notation)
}
