//! What a rule says of itself: how far a cell sees, and which changes of time, place and
//! orientation leave the rule as it is. Nothing else may assume any of these.

use super::{Dynamics, Rule};

/// `[a, b, c, d]` takes (x, y) to (ax + by, cx + dy).
pub(crate) type Matrix = [i64; 4];

/// The rotations and reflections of the square grid, then those that only the hexagonal one has.
pub(crate) const ORIENTATIONS: [Matrix; 16] = [
    [1, 0, 0, 1],
    [-1, 0, 0, 1],
    [1, 0, 0, -1],
    [-1, 0, 0, -1],
    [0, 1, 1, 0],
    [0, -1, 1, 0],
    [0, 1, -1, 0],
    [0, -1, -1, 0],
    [1, -1, 1, 0],
    [-1, 1, -1, 0],
    [0, -1, 1, -1],
    [0, 1, -1, 1],
    [1, 0, 1, -1],
    [-1, 0, -1, 1],
    [1, -1, 0, -1],
    [-1, 1, 0, 1],
];

pub(crate) fn turned([a, b, c, d]: &Matrix, x: i64, y: i64) -> (i64, i64) {
    (a * x + b * y, c * x + d * y)
}

impl Rule {
    /// How far a cell sees along each axis, and so the speed of light in cells a generation.
    ///
    /// Cells more than twice this far apart share no neighbour.
    pub fn range(&self) -> u32 {
        1
    }

    /// Whether odd and even generations follow different rules, as with B0. Equal cells then have
    /// the same future only if their generations have the same parity.
    #[doc(hidden)]
    pub fn alternates(&self) -> bool {
        matches!(self.dynamics(), Dynamics::Bits { tables, .. } | Dynamics::Marked { tables, .. } if tables[0] != tables[1])
    }

    /// Whether a pattern on the plane behaves the same when it is moved by a distance with these
    /// parities. An even distance along both axes never matters.
    pub(crate) fn ignores_shift(&self, _x_is_odd: bool, _y_is_odd: bool) -> bool {
        true
    }

    /// The turns and reflections about the cell (0, 0) after which a pattern on the plane behaves
    /// the same. The identity is first.
    pub(crate) fn symmetries(&self) -> Vec<Matrix> {
        let keeps = |matrix: &Matrix| match self.dynamics() {
            Dynamics::Bits { tables, .. } => tables.iter().all(|table| is_symmetry(matrix, table)),
            // Turning an object of a rule table may mean changing its states too.
            // LifeHistory's apgcodes are those of a table too.
            Dynamics::Table(_) | Dynamics::Marked { .. } | Dynamics::VonNeumann(_) => {
                *matrix == ORIENTATIONS[0]
            }
        };
        ORIENTATIONS.into_iter().filter(keeps).collect()
    }
}

/// Whether every neighbourhood has the same result when turned. A hexagonal turn carries two
/// corners out of the neighbourhood, so it passes only if the rule ignores them.
fn is_symmetry(matrix: &Matrix, table: &[bool; 512]) -> bool {
    (0..512).all(|index: usize| {
        let live = (0..9).filter(|bit| index >> bit & 1 == 1);
        let places = live.map(|bit| turned(matrix, 1 - bit % 3, 1 - bit / 3));
        let inside = places.filter(|(x, y)| x.abs() <= 1 && y.abs() <= 1);
        table[inside
            .map(|(x, y)| 1 << (3 * (1 - y) + 1 - x))
            .sum::<usize>()]
            == table[index]
    })
}

#[cfg(test)]
mod tests {
    use crate::Rule;

    #[test]
    fn a_rule_knows_its_symmetries_and_whether_it_alternates() {
        for (text, symmetries, alternates) in [
            ("B3/S23", 8, false),
            ("B2/S34H", 12, false),
            ("W30", 1, false),
            ("W90", 2, false),
            ("B03/S23", 8, true),
            ("B03/S238", 8, false),
            ("WireWorld", 1, false),
        ] {
            let rule: Rule = text.parse().unwrap();
            let found = (rule.symmetries().len(), rule.alternates());
            assert_eq!(found, (symmetries, alternates), "{text}");
        }
    }
}
