//! Which cells count towards a cell's sum, and how much.

use crate::rule::{Matrix, turned};

/// A step (dx, dy), forwards in row order, along which a shape has long straight edges.
pub(super) type Direction = (i64, i64);

const EAST: Direction = (1, 0);
const SOUTH: Direction = (0, 1);
const SOUTH_EAST: Direction = (1, 1);
const SOUTH_WEST: Direction = (-1, 1);
const COMPASS: &[Direction] = &[EAST, SOUTH, SOUTH_EAST, SOUTH_WEST];

/// A weight for each cell near the one at (0, 0).
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Neighbourhood {
    /// The largest dx and dy.
    pub(super) range: [i64; 2],
    /// In row order.
    pub(super) weights: Vec<i16>,
    /// Whether it is upside down where x + y is odd, as on the triangular lattice.
    pub(super) flips: bool,
    /// Where running sums may pay. Any list gives the same sums.
    pub(super) directions: &'static [Direction],
}

impl std::fmt::Debug for Neighbourhood {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Neighbourhood(range {:?})", self.range)
    }
}

impl Neighbourhood {
    /// The neighbourhood with these weights, in row order.
    pub(super) fn listed(range: [i64; 2], weights: Vec<i16>, flips: bool) -> Neighbourhood {
        Neighbourhood {
            range,
            weights,
            flips,
            directions: COMPASS,
        }
    }

    /// The neighbourhood of range `r` that Golly calls by this letter.
    pub(super) fn named(letter: char, r: i64) -> Option<Neighbourhood> {
        type Weight = fn(i64, i64, i64) -> i64;
        let (weight, directions): (Weight, &[Direction]) = match letter {
            'M' => (|_, _, _| 1, &[EAST, SOUTH]),
            'N' => (
                |x, y, r| (x.abs() + y.abs() <= r).into(),
                &[SOUTH_EAST, SOUTH_WEST],
            ),
            'C' => (|x, y, r| (x * x + y * y <= r * r + r).into(), &[SOUTH]),
            '2' => (|x, y, r| (x * x + y * y <= r * r).into(), &[SOUTH]),
            'B' => (|x, y, _| (x + y) & 1, &[(2, 0), (0, 2)]),
            'D' => (|x, y, _| !(x + y) & 1, &[(2, 0), (0, 2)]),
            '+' => (|x, y, _| (x == 0 || y == 0).into(), &[EAST, SOUTH]),
            'X' => (
                |x, y, _| (x.abs() == y.abs()).into(),
                &[SOUTH_EAST, SOUTH_WEST],
            ),
            '*' => (|x, y, _| (x * y == 0 || x.abs() == y.abs()).into(), COMPASS),
            '#' => (
                |x, y, _| (x.abs() == 1 || y.abs() == 1).into(),
                &[EAST, SOUTH],
            ),
            'H' => (
                |x, y, r| ((x - y).abs() <= r).into(),
                &[EAST, SOUTH, SOUTH_EAST],
            ),
            'A' => (
                |x, y, _| (x * y == 0 || x == y).into(),
                &[EAST, SOUTH, SOUTH_EAST],
            ),
            '3' => (
                |x, y, _| ((x * y == 0 && x + y < 0) || (x == y && x >= 0)).into(),
                &[EAST, SOUTH, SOUTH_EAST],
            ),
            'L' => (
                |x, y, r| (x.abs() <= (2 * r + 1 + y).min(2 * r - y)).into(),
                &[EAST, SOUTH_EAST, SOUTH_WEST],
            ),
            'G' => (
                |x, y, r| (r + 1 - x.abs()) * (r + 1 - y.abs()),
                &[EAST, EAST, SOUTH, SOUTH],
            ),
            _ => return None,
        };
        let flips = letter == 'L';
        let range = [if flips { 2 * r } else { r }, r];
        Some(Neighbourhood {
            range,
            weights: offsets(range)
                .map(|(x, y)| weight(x, y, r) as i16)
                .collect(),
            flips,
            directions,
        })
    }

    pub(super) fn weight(&self, x: i64, y: i64) -> i64 {
        let [across, down] = self.range;
        match x.abs() <= across && y.abs() <= down {
            true => self.weights[((y + down) * (2 * across + 1) + x + across) as usize].into(),
            false => 0,
        }
    }

    /// The sum of the positive weights, and that of the negative ones.
    pub(super) fn totals(&self) -> (i64, i64) {
        let total = |part: fn(i16) -> i16| self.weights.iter().map(|&w| i64::from(part(w))).sum();
        (total(|w| w.max(0)), total(|w| w.min(0)))
    }

    /// What a cell sees where x + y is odd.
    pub(super) fn upside_down(&self) -> Neighbourhood {
        let rows = self.weights.rchunks(2 * self.range[0] as usize + 1);
        Neighbourhood {
            weights: rows.flatten().copied().collect(),
            ..*self
        }
    }

    /// The furthest that a cell can be from a rectangle, along x and along y, while the magnitudes
    /// of its weights inside that rectangle add up to `needed`.
    pub(super) fn furthest_seeing(&self, needed: i64) -> [i64; 2] {
        let mut lines = self.range.map(|range| vec![0; 2 * range as usize + 1]);
        for (y, row) in self.weights.chunks(lines[0].len()).enumerate() {
            for (x, weight) in row.iter().enumerate() {
                lines[0][x] += i64::from(weight.abs());
                lines[1][y] += i64::from(weight.abs());
            }
        }
        lines.map(|lines| {
            let (range, mut seen) = (lines.len() / 2, [0, 0]);
            let enough = (0..range).find(|&depth| {
                seen = [seen[0] + lines[depth], seen[1] + lines[2 * range - depth]];
                seen[0].max(seen[1]) >= needed
            });
            enough.map_or(0, |depth| (range - depth) as i64)
        })
    }

    pub(super) fn is_symmetry(&self, matrix: &Matrix) -> bool {
        // A triangle must still point the same way.
        let upright = matches!(matrix, [_, 0, 0, 1]);
        (upright || !self.flips)
            && (offsets(self.range).zip(&self.weights)).all(|((x, y), &weight)| {
                let (x, y) = turned(matrix, x, y);
                weight == 0 || self.weight(x, y) == weight.into()
            })
    }
}

/// Each (dx, dy) within `range`, in row order.
fn offsets([across, down]: [i64; 2]) -> impl Iterator<Item = (i64, i64)> {
    (-down..down + 1).flat_map(move |y| (-across..across + 1).map(move |x| (x, y)))
}
