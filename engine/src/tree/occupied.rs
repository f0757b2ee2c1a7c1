//! Listing the occupied squares of a tree one by one, however far apart they are.

use num_bigint::BigUint;

use super::{Axis, Level, NodeId, Tree};
use crate::Point;

/// The nodes of one level that are not empty, each with its top left cell, in the tree's order.
pub(crate) struct Occupied {
    tree: Tree,
    level: Level,
    /// Nodes to come, each with its level and its corner in its parent.
    stack: Vec<(NodeId, Level, usize)>,
    /// Of the latest node, from the root's top left cell. Bits below its level mean nothing.
    offset: [BigUint; 2],
}

impl Tree {
    /// `level` is from that of the leaves to that of the root.
    pub(crate) fn occupied(&self, level: Level) -> Occupied {
        Occupied {
            stack: Vec::from_iter((!self.is_empty()).then_some((self.root(), self.level(), 0))),
            tree: self.clone(),
            level,
            offset: Default::default(),
        }
    }
}

impl Iterator for Occupied {
    type Item = (Point, NodeId);

    fn next(&mut self) -> Option<(Point, NodeId)> {
        loop {
            let (node, level, corner) = self.stack.pop()?;
            for (offset, axis) in self.offset.iter_mut().zip([Axis::X, Axis::Y]) {
                offset.set_bit(level.into(), axis.half(corner));
            }
            if level == self.level {
                let at = |axis: Axis| {
                    axis.start(self.tree.level())
                        + num_bigint::BigInt::from(self.offset[axis as usize].clone())
                };
                return Some((
                    Point {
                        x: at(Axis::X),
                        y: at(Axis::Y),
                    },
                    node,
                ));
            }
            let children = self
                .tree
                .store()
                .children(node)
                .into_iter()
                .enumerate()
                .rev();
            let occupied = children.filter(|(_, child)| !child.is_empty());
            self.stack
                .extend(occupied.map(|(corner, child)| (child, level - 1, corner)));
        }
    }
}
