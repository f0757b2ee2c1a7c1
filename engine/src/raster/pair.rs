//! Two trees, walked side by side. Equal squares of one store are one node, so the walk skips all
//! that has not changed without looking inside.

use ahash::AHashMap;

use crate::tree::{Level, NodeId, Store, Tree, deeper};

/// A square of the plane. It may be larger than the whole of a tree's quarter, which then lies in
/// the corner that is nearest the origin.
#[derive(Clone, Copy)]
pub(super) struct Square {
    pub node: NodeId,
    /// The level of the node.
    pub level: Level,
    /// The child that is nearest the origin.
    pub corner: usize,
}

pub(super) struct Pair<'a> {
    stores: [&'a Store; 2],
    /// Which nodes are equal. It stays empty if the stores are one.
    known: AHashMap<[NodeId; 2], bool>,
}

impl<'a> Pair<'a> {
    /// `None` if the trees have leaves of different shapes.
    pub fn new(first: &'a Tree, second: &'a Tree) -> Option<Self> {
        let stores = [first.store(), second.store()];
        (stores[0].layout() == stores[1].layout()).then(|| Pair {
            stores,
            known: AHashMap::new(),
        })
    }

    pub fn leaf_level(&self) -> Level {
        self.stores[0].leaf_level()
    }

    #[inline]
    pub fn same(&mut self, nodes: [NodeId; 2], level: Level) -> bool {
        if std::ptr::eq(self.stores[0], self.stores[1]) || nodes.contains(&NodeId::EMPTY) {
            nodes[0] == nodes[1]
        } else {
            self.same_inside(nodes, level)
        }
    }

    fn same_inside(&mut self, nodes: [NodeId; 2], level: Level) -> bool {
        if level == self.leaf_level() {
            return self.stores[0].words(nodes[0]) == self.stores[1].words(nodes[1]);
        } else if let Some(&same) = self.known.get(&nodes) {
            return same;
        }
        let mut children = self.children(nodes).into_iter();
        let same = children.all(|nodes| deeper(level, || self.same(nodes, level - 1)));
        self.known.insert(nodes, same);
        same
    }

    #[inline]
    pub fn children(&self, nodes: [NodeId; 2]) -> [[NodeId; 2]; 4] {
        let [first, second] = [0, 1].map(|side| self.stores[side].children(nodes[side]));
        std::array::from_fn(|child| [first[child], second[child]])
    }

    /// The rows of the cells in which two leaves differ; bit `x` is column `x`.
    #[inline]
    pub fn rows(&self, leaves: [NodeId; 2]) -> [u32; 32] {
        let (layout, mut rows) = (self.stores[0].layout(), [0; 32]);
        for bit in 0..layout.planes() {
            let plane = |side: usize| layout.plane(self.stores[side].words(leaves[side]), bit);
            let (first, second) = (plane(0), plane(1));
            rows = std::array::from_fn(|y| rows[y] | (first[y] ^ second[y]));
        }
        rows
    }

    /// The same square of both trees as pairs of nodes of one level. With each comes its level,
    /// and which child it is of the node in the square's corner.
    pub fn align(&self, mut squares: [Square; 2]) -> Vec<([NodeId; 2], Level, usize)> {
        let (corner, mut parts) = (squares[0].corner, Vec::new());
        let larger = usize::from(squares[1].level > squares[0].level);
        let level = squares[1 - larger].level;
        let square = &mut squares[larger];
        while square.level > level && !square.node.is_empty() {
            let children = self.stores[larger].children(square.node);
            (square.node, square.level) = (children[corner], square.level - 1);
            for child in (0..4).filter(|&child| child != corner && !children[child].is_empty()) {
                let mut nodes = [NodeId::EMPTY; 2];
                nodes[larger] = children[child];
                parts.push((nodes, square.level, child));
            }
        }
        parts.push((squares.map(|square| square.node), level, corner));
        parts
    }
}
