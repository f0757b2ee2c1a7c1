//! Lists of cells, and the rectangles around them.

use crate::Rule;

/// `(x, y, state)`. A list of cells is in row order, and has no dead ones.
pub(crate) type Cell = (i64, i64, u8);

/// A distance along x and along y.
pub(crate) type Vector = (i64, i64);

/// Cells further apart than this share no neighbour, so neither affects the other.
pub(crate) fn reach(rule: &Rule) -> i64 {
    2 * i64::from(rule.range())
}

/// The [`reach`] of a rule that sees only a cell's eight neighbours.
pub(crate) const RANGE_1_REACH: i64 = 2;

pub(crate) fn sort(cells: &mut [Cell]) {
    cells.sort_unstable_by_key(|&(x, y, _)| (y, x));
}

pub(crate) fn moved(cells: &[Cell], by: Vector) -> Vec<Cell> {
    cells
        .iter()
        .map(|&(x, y, state)| (x + by.0, y + by.1, state))
        .collect()
}

/// Several lists as one. A place that two of them share is listed once.
pub(crate) fn united(lists: impl IntoIterator<Item = impl AsRef<[Cell]>>) -> Vec<Cell> {
    let mut cells = Vec::new();
    for list in lists {
        cells.extend_from_slice(list.as_ref());
    }
    // The stable sort merges sorted runs in one sweep.
    cells.sort_by_key(|&(x, y, _)| (y, x));
    cells.dedup_by_key(|&mut (x, y, _)| (x, y));
    cells
}

/// How far `earlier` must move to become `later`, if it can.
pub(crate) fn displacement(earlier: &[Cell], later: &[Cell]) -> Option<Vector> {
    let (from, to) = earlier.first().zip(later.first())?;
    let (dx, dy) = (to.0 - from.0, to.1 - from.1);
    let arrives = |(&(x, y, state), cell): (&Cell, &Cell)| (x + dx, y + dy, state) == *cell;
    (earlier.len() == later.len() && earlier.iter().zip(later).all(arrives)).then_some((dx, dy))
}

/// A place at most one cell left of and above `at` that the rule does not tell from the origin.
/// Triangles, for one, point up and down in turn.
pub(crate) fn aligned(rule: &Rule, at: Vector) -> Vector {
    let mut near = [(0, 0), (1, 0), (0, 1), (1, 1)]
        .into_iter()
        .map(|(dx, dy)| (at.0 - dx, at.1 - dy));
    near.find(|&(x, y)| rule.ignores_shift(x % 2 != 0, y % 2 != 0))
        .expect("one of four neighbours is even along both axes")
}

/// Sorts the cells, and moves them so that the first is as near the origin as the rule allows.
/// Equal shapes then have equal lists. Returns the shift that would move them back.
pub(crate) fn anchor(rule: &Rule, cells: &mut [Cell]) -> Vector {
    sort(cells);
    let (x, y, _) = cells.first().copied().unwrap_or_default();
    let (x, y) = aligned(rule, (x, y));
    for cell in cells {
        cell.0 -= x;
        cell.1 -= y;
    }
    (x, y)
}

/// A rectangle of cells. All four bounds are inclusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Area {
    pub left: i64,
    pub top: i64,
    pub right: i64,
    pub bottom: i64,
}

impl Area {
    pub fn around(cells: &[Cell]) -> Option<Area> {
        let areas = cells.iter().map(|&(x, y, _)| Area {
            left: x,
            top: y,
            right: x,
            bottom: y,
        });
        areas.reduce(Area::joined)
    }

    pub fn joined(self, other: Area) -> Area {
        Area {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    pub fn grown(self, by: i64) -> Area {
        Area {
            left: self.left - by,
            top: self.top - by,
            right: self.right + by,
            bottom: self.bottom + by,
        }
    }

    pub fn moved(self, (x, y): Vector) -> Area {
        Area {
            left: self.left + x,
            top: self.top + y,
            right: self.right + x,
            bottom: self.bottom + y,
        }
    }

    pub fn contains(&self, other: &Area) -> bool {
        self.joined(*other) == *self
    }

    pub fn overlaps(&self, other: &Area) -> bool {
        // Without branches, since most pairs fail on some side that nothing predicts.
        (self.left <= other.right)
            & (other.left <= self.right)
            & (self.top <= other.bottom)
            & (other.top <= self.bottom)
    }

    pub fn width(&self) -> i64 {
        self.right - self.left + 1
    }

    pub fn height(&self) -> i64 {
        self.bottom - self.top + 1
    }

    pub fn longest_side(&self) -> i64 {
        self.width().max(self.height())
    }
}
