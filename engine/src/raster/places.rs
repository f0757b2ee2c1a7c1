//! Where something is happening: cells, far apart, in which two snapshots differ.

use super::pair::{Pair, Square};
use crate::tree::{Axis, Level, NodeId};
use crate::{BigInt, BigUint, Point, Snapshot};

/// Squares that differ are split until there are this many. More would tell closer places apart,
/// and take longer.
const SQUARES: usize = 2048;
/// Changes nearer together than 2^this cells are one place: a screen shows them all.
const PLACE_LEVEL: Level = 7;

/// A square in which the trees differ.
#[derive(Clone)]
struct Part {
    nodes: [NodeId; 2],
    level: Level,
    /// Its first column and row, counted from those of the larger tree.
    offset: [BigUint; 2],
}

impl Snapshot {
    /// Up to `limit` cells whose state is another in `other`, as far from each other as can be, from
    /// the top down. It is empty only if no cell differs, or if the two rules store cells
    /// differently. The cost follows the depth of the trees and not their cells.
    pub(crate) fn changed_places(&self, other: &Snapshot, limit: usize) -> Vec<Point> {
        let trees = [self.tree(), other.tree()];
        let Some(mut pair) = Pair::new(trees[0], trees[1]) else {
            return Vec::new();
        };
        let top = trees[0].level().max(trees[1].level());
        let mut parts = Vec::new();
        for quarter in 0..4 {
            let squares = trees.map(|tree| Square {
                node: tree.store().children(tree.root())[quarter],
                level: tree.level() - 1,
                corner: 3 - quarter,
            });
            for (nodes, level, child) in pair.align(squares) {
                let offset = [0, 1].map(|axis| {
                    // In its own sides, from the middle of the trees.
                    let steps = (child >> axis & 1) as i8 + 2 * (quarter >> axis & 1) as i8 - 2;
                    let offset = (BigInt::from(1) << (top - 1)) + (BigInt::from(steps) << level);
                    offset.into_parts().1
                });
                if !pair.same(nodes, level) {
                    parts.push(Part {
                        nodes,
                        level,
                        offset,
                    });
                }
            }
        }
        let mut level = top - 1;
        while level > pair.leaf_level() && parts.len() < SQUARES {
            for part in std::mem::take(&mut parts) {
                match part.level == level {
                    true => part.split(&mut pair, &mut parts),
                    false => parts.push(part),
                }
            }
            level -= 1;
        }
        let apart = BigUint::from(1_u8) << PLACE_LEVEL.max(level + 1);
        let cells = spread_out(parts, &apart, limit).into_iter().map(|part| {
            let [x, y] = part.cell(&mut pair).map(BigInt::from);
            Point::new(Axis::X.start(top) + x, Axis::Y.start(top) + y)
        });
        let mut cells: Vec<Point> = cells.collect();
        cells.sort_by(|a, b| (&a.y, &a.x).cmp(&(&b.y, &b.x)));
        cells
    }
}

impl Part {
    /// Adds the quarters that differ to `parts`.
    fn split(self, pair: &mut Pair, parts: &mut Vec<Part>) {
        let (level, children) = (self.level - 1, pair.children(self.nodes));
        let differing: Vec<usize> = (0..4)
            .filter(|&child| !pair.same(children[child], level))
            .collect();
        // The last takes the offset itself: in a deep tree, most squares have only one.
        let offsets = std::iter::repeat_n(self.offset, differing.len());
        for (child, mut offset) in differing.into_iter().zip(offsets) {
            for (axis, offset) in offset.iter_mut().enumerate() {
                offset.set_bit(level.into(), child >> axis & 1 == 1);
            }
            parts.push(Part {
                nodes: children[child],
                level,
                offset,
            });
        }
    }

    /// The offset of a cell that differs.
    fn cell(mut self, pair: &mut Pair) -> [BigUint; 2] {
        let mut parts = Vec::new();
        while self.level > pair.leaf_level() {
            self.split(pair, &mut parts);
            self = parts.swap_remove(0);
            parts.clear();
        }
        let rows = pair.rows(self.nodes);
        let y = rows.iter().position(|&row| row != 0).unwrap_or(0);
        let [left, top] = self.offset;
        [left + rows[y].trailing_zeros(), top + y]
    }
}

/// Takes the first part, and then again and again the one that is farthest from all that are taken,
/// so the ends of a long pattern come before its middle.
fn spread_out(parts: Vec<Part>, apart: &BigUint, limit: usize) -> Vec<Part> {
    let mut left: Vec<(Option<BigUint>, Part)> = parts.into_iter().map(|p| (None, p)).collect();
    let (mut taken, mut next) = (Vec::new(), 0);
    while taken.len() < limit && !left.is_empty() {
        let (_, part) = left.swap_remove(next);
        left.retain_mut(|(nearest, other)| {
            let [across, down] = [0, 1].map(|axis| {
                let (a, b) = (&part.offset[axis], &other.offset[axis]);
                a.max(b) - a.min(b)
            });
            let distance = across.max(down);
            let distance = nearest.take().into_iter().fold(distance, Ord::min);
            &*nearest.insert(distance) >= apart
        });
        next = (0..left.len()).max_by_key(|&i| &left[i].0).unwrap_or(0);
        taken.push(part);
    }
    taken
}
