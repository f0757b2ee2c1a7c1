//! Reading the cells of a tree.

use std::ops::ControlFlow;

use ahash::{AHashMap, AHashSet};
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use super::store::hash_leaf;
use super::{Axis, Block, Level, NodeId, Store, Tree, deeper};
use crate::Rect;

impl Store {
    /// Visits the leaves under `node`, whose top left cell is `at`, that meet `0..size`.
    pub(super) fn visit<B>(
        &self,
        (node, level): (NodeId, Level),
        bottom: Level,
        at: [i128; 2],
        size: [i128; 2],
        visit: &mut impl FnMut(i64, i64, NodeId) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let side = 1 << level;
        if node.is_empty() || (0..2).any(|axis| at[axis] >= size[axis] || at[axis] + side <= 0) {
            return ControlFlow::Continue(());
        } else if level == bottom {
            return visit(at[0] as i64, at[1] as i64, node);
        }
        for (corner, child) in (0..).zip(self.children(node)) {
            let at = [at[0] + corner % 2 * side / 2, at[1] + corner / 2 * side / 2];
            self.visit((child, level - 1), bottom, at, size, visit)?;
        }
        ControlFlow::Continue(())
    }
}

impl Tree {
    /// The longest side of a rectangle that `visit_leaves` takes, in binary digits.
    pub(crate) const VISIT_BITS: u64 = 62;

    /// Visits each occupied leaf that meets `rect`, with its position relative to that.
    pub(crate) fn visit_leaves<B>(
        &self,
        rect: &Rect,
        visit: impl FnMut(i64, i64, NodeId) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        self.visit_level(self.store().leaf_level(), rect, visit)
    }

    /// The same for the nodes of level `bottom`, which is below [`MIN_LEVEL`](super::MIN_LEVEL).
    pub(crate) fn visit_level<B>(
        &self,
        bottom: Level,
        rect: &Rect,
        mut visit: impl FnMut(i64, i64, NodeId) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let (store, level) = (self.store(), self.level());
        let size = [&rect.width, &rect.height].map(|side| i128::from(side.to_i64().unwrap_or(0)));
        let mut offsets = [
            &rect.x - Axis::X.start(level),
            &rect.y - Axis::Y.start(level),
        ];
        // A rectangle may start before the tree: `lead` is by how much.
        let mut lead = [0; 2];
        for (offset, lead) in offsets.iter_mut().zip(&mut lead) {
            if offset.is_negative() {
                let Some(before) = offset.to_i64() else {
                    return ControlFlow::Continue(());
                };
                (*offset, *lead) = (BigInt::ZERO, -i128::from(before));
            } else if offset.bits() > level.into() {
                return ControlFlow::Continue(());
            }
        }
        // Narrow a 2x2 of nodes around the rectangle until machine integers can address it.
        let mut quad = [self.root(), NodeId::EMPTY, NodeId::EMPTY, NodeId::EMPTY];
        let small = level.min(64);
        for below in (small..level).rev() {
            let [x, y] = offsets
                .each_ref()
                .map(|offset| usize::from(offset.bit(below.into())));
            quad = store.inner_quad(quad, x, y);
        }
        let low = offsets.map(|offset| i128::from(offset.iter_u64_digits().next().unwrap_or(0)));
        for (corner, node) in (0_i128..).zip(quad) {
            let at = [(corner % 2) << small, (corner / 2) << small];
            let at = [0, 1].map(|axis| at[axis] - low[axis] + lead[axis]);
            store.visit((node, small), bottom, at, size, &mut visit)?;
        }
        ControlFlow::Continue(())
    }

    /// Visits each occupied node of level `bottom` in a tree of under [`VISIT_BITS`](Self::VISIT_BITS)
    /// levels, with its position relative to the root's top left cell. It needs no big numbers.
    pub(crate) fn visit_all<B>(
        &self,
        bottom: Level,
        mut visit: impl FnMut(i64, i64, NodeId) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let size = [1 << self.level(); 2];
        (self.store()).visit(self.square(), bottom, [0, 0], size, &mut visit)
    }

    /// Visits the live cells of `rect`, relative to it, leaf by leaf.
    pub(crate) fn visit_cells<B>(
        &self,
        rect: &Rect,
        mut visit: impl FnMut(i64, i64, u8) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let [columns, rows] = [&rect.width, &rect.height].map(|side| 0..side.to_i64().unwrap_or(0));
        self.visit_leaves(rect, |left, top, leaf| {
            let block = self.store().block(leaf);
            for (x, y) in block.live_cells() {
                let (column, row) = (left + x as i64, top + y as i64);
                if columns.contains(&column) && rows.contains(&row) {
                    visit(column, row, block.get(x, y))?;
                }
            }
            ControlFlow::Continue(())
        })
    }

    /// A hash of the cells, which is the same in every store of one layout.
    pub(crate) fn hash_cells(&self) -> u64 {
        let nodes = hash(
            self.store(),
            self.root(),
            self.level(),
            &mut AHashMap::new(),
        );
        nodes.wrapping_add(self.level().into())
    }

    /// Whether two trees, of any stores, have the same cells in the same places.
    pub(crate) fn same_cells(&self, other: &Tree) -> bool {
        if self.is_in(other.store()) {
            return self.root() == other.root();
        }
        let (stores, roots) = ([self.store(), other.store()], [self.root(), other.root()]);
        self.level() == other.level() && equal(stores, roots, self.level(), &mut AHashSet::new())
    }
}

fn hash(store: &Store, node: NodeId, level: Level, known: &mut AHashMap<NodeId, u64>) -> u64 {
    if let Some(&hash) = known.get(&node).or(node.is_empty().then_some(&0)) {
        return hash;
    } else if level == store.leaf_level() {
        return hash_leaf(store.words(node));
    }
    let parts =
        (store.children(node)).map(|child| deeper(level, || hash(store, child, level - 1, known)));
    *known
        .entry(node)
        .or_insert(hash_leaf(bytemuck::cast_slice(&parts)))
}

fn equal(
    stores: [&Store; 2],
    nodes: [NodeId; 2],
    level: Level,
    seen: &mut AHashSet<[NodeId; 2]>,
) -> bool {
    if nodes[0].is_empty() || nodes[1].is_empty() {
        nodes[0] == nodes[1]
    } else if !seen.insert(nodes) {
        true
    } else if level == Block::LEVEL {
        stores[0].gather(nodes[0], level) == stores[1].gather(nodes[1], level)
    } else {
        let mut pairs = stores[0]
            .children(nodes[0])
            .into_iter()
            .zip(stores[1].children(nodes[1]));
        pairs.all(|pair| deeper(level, || equal(stores, pair.into(), level - 1, seen)))
    }
}
