//! LifeViewer's rules on triangles: `B45/S34L`, `34/45/3LV`.

use super::neighbourhood::Neighbourhood;
use super::{Ranged, SumRule, Sums};
use crate::rule::{Definition, Lattice, notation};

/// Each suffix, and the neighbours of a triangle that points down.
const SHAPES: [(&str, [&str; 3]); 7] = [
    ("L", ["#####", "##.##", ".###."]),
    ("LE", ["..#..", ".#.#.", "....."]),
    ("LV", ["##.##", "#...#", ".###."]),
    ("LI", ["#.#.#", ".#.#.", "..#.."]),
    ("LO", [".#.#.", "#...#", ".#.#."]),
    ("LB", [".###.", "##.##", ".#.#."]),
    ("LR", ["#...#", ".....", "..#.."]),
];

/// The counts from 0 to 12.
const DIGITS: &str = "0123456789xyz";

/// `text` is in upper case, with no blanks.
pub(super) fn parse(text: &str) -> Option<Result<Definition, String>> {
    let (suffix, rows) = SHAPES.iter().find(|shape| text.ends_with(shape.0))?;
    let counts = text[..text.len() - suffix.len()].to_ascii_lowercase();
    let (birth, survival, states) = notation::split_fields(&counts).ok()?;
    let is_list = |list: &str| list.chars().all(|c| DIGITS.contains(c));
    (is_list(birth) && is_list(survival)).then(|| define([birth, survival], states, suffix, rows))
}

fn define(
    lists: [&str; 2],
    states: u16,
    suffix: &str,
    rows: &[&str; 3],
) -> Result<Definition, String> {
    let weights = rows.concat().chars().map(|c| (c == '#').into()).collect();
    let shape = Neighbourhood::listed([2, 1], weights, true);
    let most = shape.totals().0;
    let (possible, impossible) = DIGITS.split_at(most as usize + 1);
    if let Some(digit) = lists.concat().chars().find(|&c| impossible.contains(c)) {
        return Err(format!("'{digit}' is more than the {most} neighbours"));
    }
    let [birth, survival] = lists.map(|list| possible.replace(|c| !list.contains(c), ""));
    let name = match states {
        2 => format!("B{birth}/S{survival}{suffix}"),
        _ => format!("{survival}/{birth}/{states}{suffix}"),
    };
    let conditions = lists.map(|list| {
        let counts = (0..)
            .zip(possible.chars())
            .filter(|&(_, c)| list.contains(c));
        Sums::new(counts.map(|(count, _)| (count, count)))
    });
    let rule = Ranged::Sums(SumRule::new(shape, states, None, conditions)?.into());
    Ok(super::define(name, rule, Lattice::Triangular))
}
