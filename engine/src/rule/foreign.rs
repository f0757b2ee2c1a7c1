//! Notations that other programs run and we do not, so that they are refused by name.

use super::{notation, variant};

/// The family of a rule string that we could not read, if it is valid elsewhere. `states` gives
/// those of a string that we can read.
pub(super) fn family(text: &str, states: impl Fn(&str) -> Option<u16>) -> Option<&'static str> {
    let text = text
        .split_whitespace()
        .collect::<String>()
        .to_ascii_lowercase();
    let is_notation = |text: &str| notation::parse(text.trim_end_matches('/')).is_ok();
    let only = |text: &str, others: &str| {
        text.chars()
            .all(|c| c.is_ascii_digit() || others.contains(c))
    };
    // Whether the text is a notation, then `letter`, then digits and some of `others`.
    let extends = |letter: char, others: &str| {
        (text.rsplit_once(letter))
            .is_some_and(|(base, rest)| is_notation(base) && only(rest, others))
    };
    let (base, suffix) = variant::split(&text);
    let wolfram = text
        .strip_prefix('w')
        .and_then(|number| number.parse::<u8>().ok());

    Some(if text == "none" {
        "display-only"
    } else if wolfram.is_some() {
        "odd-numbered Wolfram"
    } else if text
        .strip_prefix("3d")
        .is_some_and(|rest| rest.contains('/') && only(rest, ",/fcehm"))
    {
        "three-dimensional"
    } else if text
        .strip_suffix("ht")
        .is_some_and(|base| is_notation(base) && base.len() > 1)
    {
        "tripod"
    } else if extends('f', "/kl") && text.contains('k') && text.contains('l') {
        "BSFKL"
    } else if extends('d', "") {
        "deficient"
    } else if extends('d', "-")
        || extends('/', "-") && text.matches('/').count() == 2 && has_stages(&text)
    {
        "extended Generations"
    } else if notation::is_generations_with_b0(&text) {
        "B0 Generations"
    } else if suffix.is_some() && states(base) == Some(2) && !is_notation(base) {
        "long-range or non-square History"
    } else if let Some((even, odd)) = text.split_once('|')
        && states(even).is_some()
        && states(even) == states(odd)
        && !is_notation(even)
        && !is_notation(odd)
    {
        "long-range or non-square alternating"
    } else {
        return None;
    })
}

/// Whether the last field is like the `1-1-1` of extended Generations.
fn has_stages(text: &str) -> bool {
    let stages = text.rsplit('/').next().unwrap_or_default();
    stages.contains('-') && stages.split('-').all(|count| count.parse::<u8>().is_ok())
}
