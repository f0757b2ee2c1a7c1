//! What a rule says of itself: how far a cell sees, and which changes of time, place and
//! orientation leave the rule as it is. Nothing else may assume any of these.

use super::ranged::Ranged;
use super::{Dynamics, Rule};
use crate::Point;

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
        self.ranged().map_or(1, |rule| rule.range()[0] as u32)
    }

    /// Whether odd and even generations follow different rules, as with B0. Equal cells then have
    /// the same future only if their generations have the same parity.
    pub fn alternates(&self) -> bool {
        match self.dynamics() {
            Dynamics::Bits { tables, .. } | Dynamics::Marked { tables, .. } => {
                tables[0] != tables[1]
            }
            Dynamics::Table(_) | Dynamics::VonNeumann(_) => false,
            Dynamics::Ranged(rule) => rule.alternates(),
        }
    }

    /// Whether the true background is alive in odd generations, as with B0 and no S8. The stored cells
    /// are then the true ones inverted. A rule that is its own black and white reversal can flash
    /// although it does not [alternate](Self::alternates).
    pub(crate) fn flashes(&self) -> bool {
        self.definition.flashes
    }

    /// Whether equal cells are the same pattern only if their generations have the same parity.
    pub(crate) fn has_even_periods(&self) -> bool {
        self.flashes() || self.alternates()
    }

    /// Whether a pattern on the plane behaves the same when it is moved by a distance with these
    /// parities. An even distance along both axes never matters.
    pub(crate) fn ignores_shift(&self, x_is_odd: bool, y_is_odd: bool) -> bool {
        (self.ranged()).is_none_or(|rule| rule.ignores_shift(x_is_odd, y_is_odd))
    }

    /// The move to make in place of `by` when a file's cells, which start at `start`, are centred
    /// on the grid. LifeViewer keeps triangles and blocks as they lie in the file.
    pub(crate) fn centring_move(&self, start: &Point, mut by: Point) -> Point {
        if let (Some(false), Some(grid)) = (self.ranged().map(Ranged::is_gollys), self.grid()) {
            for (by, start, edge, side) in [
                (&mut by.x, &start.x, grid.left(), grid.width()),
                (&mut by.y, &start.y, grid.top(), grid.height()),
            ] {
                if by.bit(0) && (side == 0 || start + &*by > edge.into()) {
                    *by -= 1;
                }
            }
        }
        by
    }

    /// The turns and reflections about the cell (0, 0) after which a pattern on the plane behaves
    /// the same. The identity is first.
    pub(crate) fn symmetries(&self) -> Vec<Matrix> {
        let keeps = |matrix: &Matrix| match self.dynamics() {
            Dynamics::Bits { tables, .. } => tables.iter().all(|table| is_symmetry(matrix, table)),
            Dynamics::Ranged(rule) => rule.is_symmetry(matrix),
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
    let bits: [usize; 9] = std::array::from_fn(|bit| {
        let (x, y) = turned(matrix, 1 - bit as i64 % 3, 1 - bit as i64 / 3);
        match x.abs() <= 1 && y.abs() <= 1 {
            true => 1 << (3 * (1 - y) + 1 - x),
            false => 0,
        }
    });
    // Each image is an earlier one with one more cell. Every apgcode asks, so this must be quick.
    let mut images = [0; 512];
    (1..512).all(|index: usize| {
        images[index] = images[index & (index - 1)] | bits[index.trailing_zeros() as usize];
        table[images[index]] == table[index]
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
