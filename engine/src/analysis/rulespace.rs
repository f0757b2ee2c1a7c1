//! The least and the greatest isotropic rule in which a pattern does what it does.
//!
//! A rule must agree with this one on each neighbourhood that occurs. The least has no other birth
//! or survival, and the greatest has every other.

use ahash::AHashMap;

use crate::Rule;
use crate::objects::Cell;
use crate::rule::hensel::{CENTRE, SQUARE, images, letters};
use crate::rule::{Dynamics, ORIENTATIONS};

/// The index of a neighbourhood in which all nine cells live.
const FULL: usize = 511;

/// The neighbourhoods that have occurred, and what became of each.
pub(super) struct Transitions {
    tables: [[bool; 512]; 2],
    states: u16,
    /// Whether the stored cells are the true ones inverted, in even and in odd generations. That is
    /// how the background stays dead under B0.
    inverted: [bool; 2],
    results: [Option<bool>; 512],
}

impl Transitions {
    /// `None` unless the rule has Hensel's notation, and no bounded grid.
    pub fn of(rule: &Rule) -> Option<Transitions> {
        let Dynamics::Bits { tables, states } = rule.dynamics() else {
            return None;
        };
        let symmetries = rule.symmetries();
        let is_isotropic = ORIENTATIONS[..8].iter().all(|m| symmetries.contains(m));
        let name = rule.to_string();
        let has_b0 = name.starts_with("B0");
        // Two rules that take turns are not one rule with B0, although their tables are alike.
        let is_single = !name.contains('|') && (has_b0 || !rule.alternates());
        (is_isotropic && is_single && rule.grid().is_none()).then(|| Transitions {
            tables: **tables,
            states: *states,
            inverted: [has_b0 && !rule.flashes(), has_b0],
            results: [None; 512],
        })
    }

    /// Notes every neighbourhood of one generation.
    pub fn record(&mut self, cells: &[Cell], odd: bool) {
        let mut around: AHashMap<(i64, i64), usize> = AHashMap::with_capacity(4 * cells.len());
        for &(x, y, _) in cells.iter().filter(|cell| cell.2 == 1) {
            for bit in 0..9 {
                *around
                    .entry((x + bit % 3 - 1, y + bit / 3 - 1))
                    .or_default() |= 1 << bit;
            }
        }
        // A dying cell does not look at its neighbours.
        for &(x, y, _) in cells.iter().filter(|cell| cell.2 > 1) {
            around.remove(&(x, y));
        }
        let (now, next) = (usize::from(odd), usize::from(!odd));
        let flip = if self.inverted[now] { FULL } else { 0 };
        for index in around.into_values().chain([0]) {
            self.results[index ^ flip] = Some(self.tables[now][index] ^ self.inverted[next]);
        }
    }

    pub fn extremes(&self) -> Option<(Rule, Rule)> {
        Some((self.rule(false)?, self.rule(true)?))
    }

    /// The rule in which every neighbourhood that never occurs gives `unused`.
    fn rule(&self, unused: bool) -> Option<Rule> {
        let [birth, survival] = [0, CENTRE].map(|centre| {
            let lives = |neighbours: usize| {
                let mut results =
                    images(SQUARE, neighbours).map(|image| self.results[image | centre]);
                results.find_map(|result| result).unwrap_or(unused)
            };
            // A background that lives for ever has still to be born.
            let none = lives(0) || centre == 0 && self.inverted[0];
            let lettered = (1..8).flat_map(|count| {
                let chosen = letters(SQUARE, count).filter(|&(_, neighbours)| lives(neighbours));
                chosen.map(move |(letter, _)| format!("{count}{letter}"))
            });
            let ends = [(none, "0"), (lives(FULL - CENTRE), "8")];
            let ends = ends.into_iter().filter(|end| end.0);
            lettered
                .chain(ends.map(|end| end.1.into()))
                .collect::<String>()
        });
        format!("B{birth}/S{survival}/{}", self.states).parse().ok()
    }
}
