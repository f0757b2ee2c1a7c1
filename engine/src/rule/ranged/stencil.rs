//! A neighbourhood's sum as a few cells to add and subtract, followed by running sums.
//!
//! Two sums that are one step apart share all but the cells on the edges that face that step. Take
//! such a difference for each direction in which the shape has edges, and only its corners are left:
//!
//! ```text
//!                          + . . -
//!   1 1 1     - . . +      . . . .
//!   1 1 1     - . . +      . . . .
//!   1 1 1     - . . +      - . . +
//!   square    east         east, then south
//! ```
//!
//! A running sum along each of those directions undoes its difference. All of it is exact modulo
//! the size of a lane, so a lane only needs to hold the final sum.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::neighbourhood::{Direction, Neighbourhood};

/// A neighbourhood of more cells takes all of its directions, and tries no subset.
const MOST_CELLS_TO_COMPARE: usize = 100 * 100;

/// How to compute the sums of a rule.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Stencil {
    /// The bytes in a lane: 1, 2 or 4.
    pub(crate) lane: usize,
    /// The step of a running sum along the row that goes a whole vector at a time. Each cell is
    /// first replaced by the sum of a vector's width of cells, this far apart, from it rightwards.
    pub(crate) window: Option<usize>,
    /// The steps of the other running sums.
    pub(crate) steps: Vec<Direction>,
    /// The cells to add up. On the triangular lattice, a second list is for odd x + y.
    pub(crate) corners: Vec<Vec<Group>>,
}

/// Cells whose total fits a signed byte, so that a vector adds 64 at once.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Group {
    pub(crate) added: Vec<(i64, i64)>,
    pub(crate) subtracted: Vec<(i64, i64)>,
    /// What the total is multiplied by.
    pub(crate) scale: i32,
}

impl Stencil {
    /// For cells that have these `values`, and sums that fit `lane` bytes.
    pub(super) fn new(shape: &Neighbourhood, values: RangeInclusive<i64>, lane: usize) -> Stencil {
        let all = (1 << shape.directions.len()) - 1;
        let fewest = if shape.weights.len() > MOST_CELLS_TO_COMPARE {
            all
        } else {
            0
        };
        let candidates = (fewest..all).map(|subset: usize| {
            let directions = shape.directions.iter().enumerate();
            let chosen = directions.filter(|(bit, _)| subset >> bit & 1 == 1);
            Stencil::along(
                chosen.map(|(_, &step)| step).collect(),
                shape,
                &values,
                lane,
            )
        });
        let whole = Stencil::along(shape.directions.to_vec(), shape, &values, lane);
        candidates.fold(whole, |best, other| {
            std::cmp::min_by_key(best, other, Stencil::cost)
        })
    }

    fn along(
        mut steps: Vec<Direction>,
        shape: &Neighbourhood,
        values: &RangeInclusive<i64>,
        lane: usize,
    ) -> Stencil {
        let mut corners = vec![differences(shape, &steps)];
        if shape.flips {
            corners.push(differences(&shape.upside_down(), &steps));
        }
        let (mut low, mut high, mut shift) = (*values.start(), *values.end(), 0);
        let lanes = 64 / lane as i64;
        let fits = lane == 1 || lanes * high.max(-low) <= i8::MAX.into();
        let along_row = steps.iter().position(|&(_, dy)| fits && dy == 0);
        let window = along_row.map(|at| steps.remove(at).0);
        if let Some(step) = window {
            (low, high, shift) = (low * lanes / step, high * lanes / step, lanes - step);
        }
        // A byte may overflow if the lane would have done so too.
        let limits = if lane == 1 { (0, 0) } else { (low, high) };
        Stencil {
            lane,
            window: window.map(|step| step as usize),
            steps,
            corners: (corners.iter().map(|cells| groups(cells, shift, limits))).collect(),
        }
    }

    /// Roughly the processor's cycles for 64 cells.
    fn cost(&self) -> usize {
        let group = |group: &Group| group.added.len() + group.subtracted.len() + 2 + 2 * self.lane;
        let step = |&(_, dy): &Direction| if dy == 0 { 64 } else { 2 + 2 * self.lane };
        self.corners.iter().flatten().map(group).sum::<usize>()
            + self.corners.len() * self.steps.iter().map(step).sum::<usize>()
            + self.window.map_or(0, |_| 14)
    }
}

/// The offsets and weights of what is left after a difference along each of `steps`.
fn differences(shape: &Neighbourhood, steps: &[Direction]) -> Vec<(i64, i64, i32)> {
    let margin: i64 = steps.iter().map(|(dx, dy)| dx.abs().max(*dy)).sum();
    let [across, down] = shape.range.map(|range| range + margin);
    let width = 2 * across + 1;
    let mut weights = vec![0_i32; (width * (2 * down + 1)) as usize];
    let rows = weights.chunks_mut(width as usize).skip(margin as usize);
    for (row, source) in rows.zip(shape.weights.chunks(2 * shape.range[0] as usize + 1)) {
        (row[margin as usize..].iter_mut().zip(source)).for_each(|(to, &from)| *to = from.into());
    }
    for (dx, dy) in steps {
        let ahead = (dy * width + dx) as usize;
        for at in 0..weights.len() - ahead {
            weights[at] -= weights[at + ahead];
        }
    }
    let left = (0..).zip(weights).filter(|&(_, weight)| weight != 0);
    left.map(|(at, weight)| (at % width - across, at / width - down, weight))
        .collect()
}

/// Sorts weighted cells, moved `shift` to the left, into groups. Each cell is from `low` to `high`.
fn groups(cells: &[(i64, i64, i32)], shift: i64, (low, high): (i64, i64)) -> Vec<Group> {
    let mut by_scale: BTreeMap<i32, Vec<Group>> = BTreeMap::new();
    for &(x, y, weight) in cells {
        let has_room = |group: &Group| {
            let added = group.added.len() as i64 + i64::from(weight > 0);
            let subtracted = group.subtracted.len() as i64 + i64::from(weight < 0);
            added * high - subtracted * low <= i8::MAX.into()
                && added * low - subtracted * high >= i8::MIN.into()
        };
        let groups = by_scale.entry(weight.abs()).or_default();
        let at = groups.iter().position(has_room).unwrap_or_else(|| {
            groups.push(Group {
                scale: weight.abs(),
                ..Group::default()
            });
            groups.len() - 1
        });
        match weight > 0 {
            true => groups[at].added.push((x - shift, y)),
            false => groups[at].subtracted.push((x - shift, y)),
        }
    }
    by_scale.into_values().flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shape_with_straight_edges_costs_the_same_at_any_range() {
        for letter in "MNBD+X*#HA3L".chars() {
            let cost = |range| {
                let shape = Neighbourhood::named(letter, range).unwrap();
                Stencil::new(&shape, 0..=1, 4).cost()
            };
            assert_eq!(cost(60), cost(120), "{letter}");
        }
    }
}
