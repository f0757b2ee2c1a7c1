//! The live cell nearest to a point.
//!
//! The search goes down the tree a level at a time, and keeps the squares that can hold the answer.
//! Their positions are counted in their own sides from the square that holds the point, so they stay
//! small numbers at any depth.

use num_traits::ToPrimitive;

use crate::tree::{Axis, NodeId};
use crate::{BigInt, BigUint, Point, Snapshot};

/// The most squares that are kept at a level. It bounds the work where many are about as near.
const KEPT: usize = 256;
/// From 2^this sides away, nothing but the direction tells the parts of a square apart.
const FAR_BITS: u64 = 24;

#[derive(Clone, Copy)]
struct Candidate {
    node: NodeId,
    /// Columns and rows of such squares, from the one that holds the point.
    away: [i64; 2],
    /// Four times its parent's place among the candidates of the level above, plus which child it is.
    origin: u16,
}

impl Candidate {
    /// The square of the least (with a `slack` of -1) or greatest (1) distance to any of its cells.
    fn distance(&self, slack: i64) -> i64 {
        let along = |away: i64| (away.abs() + slack).max(0).pow(2);
        along(self.away[0]) + along(self.away[1])
    }
}

impl Snapshot {
    /// The live cell that is nearest to `point`, if any lives. The cost follows the depth of the
    /// tree, not its cells, so where very many cells are about equally near, the answer may be a
    /// little farther than the best.
    pub fn nearest_cell(&self, point: &Point) -> Option<Point> {
        let (tree, store) = (self.tree(), self.tree().store());
        let (top, leaf_level) = (tree.level(), store.leaf_level());
        let start = [Axis::X.start(top), Axis::Y.start(top)];
        let target = [&point.x - &start[0], &point.y - &start[1]];
        let squares = target.each_ref().map(|target| -(target >> top));
        let excess = (squares[0].bits().max(squares[1].bits())).saturating_sub(FAR_BITS);
        // The point's place in its square of the root's size.
        let inside = [0, 1].map(|axis| (&target[axis] + (&squares[axis] << top)).into_parts().1);

        let mut candidates = vec![Candidate {
            node: tree.root(),
            away: squares.map(|away| (away >> excess).to_i64().unwrap_or(0)),
            origin: 0,
        }];
        let mut origins: Vec<Vec<u16>> = Vec::new();
        for level in (leaf_level..top).rev() {
            let halves = inside.each_ref().map(|at| i64::from(at.bit(level.into())));
            let mut below = Vec::with_capacity(4 * candidates.len());
            for (parent, candidate) in (0..).zip(&candidates) {
                for (child, node) in (0..).zip(store.children(candidate.node)) {
                    let away = [0, 1].map(|axis| {
                        2 * candidate.away[axis] + i64::from(child >> axis & 1_u16) - halves[axis]
                    });
                    let origin = 4 * parent + child;
                    below.extend((!node.is_empty()).then_some(Candidate { node, away, origin }));
                }
            }
            candidates = nearest_of(below)?;
            origins.push(candidates.iter().map(|kept| kept.origin).collect());
        }

        let side = 1 << leaf_level;
        let within = inside.map(|at| (at % side as u64).to_i64().unwrap_or(0));
        let cells = candidates.iter().enumerate().flat_map(|(place, leaf)| {
            let cells = store.block(leaf.node).live_cells();
            cells.map(move |(x, y)| {
                let along = |axis: usize, at| leaf.away[axis] * side + at as i64 - within[axis];
                (along(0, x).pow(2) + along(1, y).pow(2), place, [x, y])
            })
        });
        let (_, mut place, cell) = cells.min()?;
        let mut offset = cell.map(BigUint::from);
        for (level, origins) in (u64::from(leaf_level)..).zip(origins.iter().rev()) {
            for (axis, offset) in offset.iter_mut().enumerate() {
                offset.set_bit(level, origins[place] >> axis & 1 == 1);
            }
            place = usize::from(origins[place] / 4);
        }
        let ([x, y], [left, top]) = (offset.map(BigInt::from), start);
        Some(Point::new(left + x, top + y))
    }
}

/// The candidates that can hold the nearest cell, or the best `KEPT` of them.
fn nearest_of(mut candidates: Vec<Candidate>) -> Option<Vec<Candidate>> {
    candidates.sort_unstable_by_key(|candidate| candidate.distance(0));
    let first = candidates.first_mut()?;
    if first.distance(0) >> (2 * FAR_BITS) > 0 {
        first.away = first.away.map(|away| away / 2);
        candidates.truncate(1);
    }
    let bound = candidates[0].distance(1);
    candidates.retain(|candidate| candidate.distance(-1) <= bound);
    candidates.truncate(KEPT);
    Some(candidates)
}
