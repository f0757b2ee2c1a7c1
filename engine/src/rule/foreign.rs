//! Notations that other programs run and we do not, so that they are refused by name. They are
//! those of LifeViewer, lifelib and CAViewer.

use super::{notation, variant};

/// CAViewer's families that are a suffix on a rule of two states.
const SUFFIXES: [(&str, &str); 4] = [
    ("symbiosis", "Symbiosis"),
    ("deadlyenemies", "Deadly Enemies"),
    ("energetic", "Energetic"),
    ("exnergetic", "Energetic"),
];

/// CAViewer's long-range families, by the letters of their fields, less a final neighbourhood.
const LONG_RANGE: [(&str, &str); 6] = [
    ("r d s b", "deficient"),
    ("r b s g", "extended Generations"),
    ("r b s f k l", "BSFKL"),
    ("r g l b s rb rs", "regenerating Generations"),
    ("r i s b", "integer"),
    ("r c w", "long-range or many-state Wolfram"),
];

/// How CAViewer's isotropic rules of a longer range end, after an optional `N`.
const WIDE_NEIGHBOURHOODS: [&str; 7] = ["k", "b", "fc", "fe", "c2", "v2", "c3"];

/// The family of a rule string that we could not read, if it is valid elsewhere. `states` gives
/// the number of states of a rule string, if we can read it.
pub(super) fn family(text: &str, states: impl Fn(&str) -> Option<u16>) -> Option<&'static str> {
    let text = String::from_iter(text.split_whitespace()).to_ascii_lowercase();
    let suffixed = SUFFIXES.iter().find(|(suffix, _)| {
        (text.strip_suffix(suffix)).is_some_and(|base| states(base) == Some(2))
    });
    (suffixed.map(|(_, family)| *family))
        .or_else(|| long_range(&text))
        .or_else(|| range_one(&text))
        .or_else(|| compound(&text, &states))
}

/// The families that are spelled with commas, as `R2,D0,S0-3,11,B0-5,NN` is.
fn long_range(text: &str) -> Option<&'static str> {
    let fields = text.split(',').take_while(|field| !field.starts_with('n'));
    let letters = fields.filter_map(|field| field.split(|c: char| !c.is_alphabetic()).next());
    let letters = Vec::from_iter(letters.filter(|letters| !letters.is_empty())).join(" ");
    if let Some((_, family)) = LONG_RANGE.iter().find(|known| known.0 == letters) {
        return Some(family);
    }
    (letters.starts_with("r c b") && letters.contains(" m")).then_some("cyclic")
}

/// The families that are spelled like `B3/S23`, and those that have a spelling of their own.
fn range_one(text: &str) -> Option<&'static str> {
    // Whether the text is a notation, then `letter`, then digits and some of `others`.
    let extends = |letter: char, others: &str| {
        (text.rsplit_once(letter))
            .is_some_and(|(base, rest)| is_notation(base) && is_digits_and(rest, others))
    };
    let fields: Vec<&str> = text.split(['/', '_']).collect();
    let has_field = |letter: char| fields.iter().any(|field| field.starts_with(letter));
    let has_birth_and_survival = has_field('b') && has_field('s');
    let last = fields[fields.len() - 1];
    let is_three_dimensional = |rest: &str| rest.contains('/') && is_digits_and(rest, ",/fcehm");

    Some(if text == "none" {
        "display-only"
    } else if (text.strip_prefix('w')).is_some_and(|number| number.parse::<u8>().is_ok()) {
        "odd-numbered Wolfram"
    } else if text.starts_with("{{{") {
        "turmite"
    } else if text.strip_prefix("3d").is_some_and(is_three_dimensional) {
        "three-dimensional"
    } else if (text.strip_suffix("ht")).is_some_and(|base| is_notation(base) && base.len() > 1) {
        "tripod"
    } else if extends('f', "/kl") && text.contains('k') && text.contains('l') {
        "BSFKL"
    } else if extends('d', "-") && has_stages(text.rsplit('d').next()?)
        || extends('/', "-") && fields.len() == 3 && has_stages(last)
    {
        "extended Generations"
    } else if extends('d', "") || has_birth_and_survival && has_field('d') {
        "deficient"
    } else if has_birth_and_survival && has_field('m') && last.starts_with('c') {
        "cyclic"
    } else if has_birth_and_survival && last.starts_with('e') && last.contains(['m', 'r']) {
        "Euclidean"
    } else if notation::is_generations_with_b0(text) {
        "B0 Generations"
    } else if fields.len() > 2 && WIDE_NEIGHBOURHOODS.contains(&last.trim_start_matches('n')) {
        "long-range isotropic"
    } else {
        return None;
    })
}

/// History, and two rules that alternate, over rules that we run only alone.
fn compound(text: &str, states: impl Fn(&str) -> Option<u16>) -> Option<&'static str> {
    let (base, suffix) = variant::split(text);
    if suffix.is_some() && states(base) == Some(2) && !is_notation(base) {
        return Some("long-range or non-square History");
    }
    let (even, odd) = text.split_once('|')?;
    (states(even)? == states(odd)? && !is_notation(even) && !is_notation(odd))
        .then_some("long-range or non-square alternating")
}

fn is_notation(text: &str) -> bool {
    notation::parse(text.trim_end_matches('/')).is_ok()
}

fn is_digits_and(text: &str, others: &str) -> bool {
    (text.chars()).all(|c| c.is_ascii_digit() || others.contains(c))
}

/// Whether a field is like the `1-1-1` of extended Generations.
fn has_stages(field: &str) -> bool {
    field.contains('-') && field.split('-').all(|count| count.parse::<u8>().is_ok())
}
