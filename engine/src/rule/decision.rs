//! A many-state rule as a minimal decision tree.

use ahash::AHashMap;

/// The most branches (nodes times states) in a decision tree: 64 MiB of them.
pub(super) const MAX_TREE_BRANCHES: usize = 1 << 24;
/// A tree of more branches times states is not reordered. It trades load time for a small tree.
const REORDER_EFFORT: usize = 1 << 19;

/// One question of a [`DecisionTree`]: the state of one cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Layer {
    /// The cell that is read, from 0 to 8 in row order.
    pub(crate) cell: usize,
    /// At `node * states + state`, a node of the next layer; in the last layer, the new state.
    pub(crate) branches: Vec<u32>,
}

/// Gives a cell's next state by reading its neighbourhood one cell at a time.
///
/// Every path runs through every layer, from node 0 of the first. There is at least one layer, no
/// two nodes of a layer are equivalent, and a cell that never matters has no layer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct DecisionTree {
    states: u16,
    layers: Vec<Layer>,
}

impl DecisionTree {
    pub(crate) fn states(&self) -> u16 {
        self.states
    }

    pub(crate) fn layers(&self) -> &[Layer] {
        &self.layers
    }

    pub(super) fn bytes(&self) -> usize {
        let layers = self.layers.iter();
        layers.map(|layer| size_of_val(&layer.branches[..])).sum()
    }

    /// The next state of the middle one of nine cells in row order.
    pub(crate) fn next(&self, cells: [u8; 9]) -> u8 {
        let states = usize::from(self.states);
        let end = self.layers.iter().fold(0, |node, layer| {
            layer.branches[node as usize * states + usize::from(cells[layer.cell])]
        });
        end as u8
    }

    /// The smallest of the trees that read the first cell later instead.
    ///
    /// A table is compiled centre first, so each later layer must remember the centre, in case no
    /// transition matches and it stays. Reading it last often halves the tree.
    fn reordered(self) -> DecisionTree {
        let size = |tree: &Self| tree.layers.iter().map(|l| l.branches.len()).sum::<usize>();
        let states = usize::from(self.states);
        if size(&self) * states > REORDER_EFFORT {
            return self;
        }
        let mut best = self.clone();
        let mut tree = self;
        for depth in 1..tree.layers.len() {
            if size(&tree) * states > REORDER_EFFORT {
                break;
            }
            tree.exchange(depth - 1, depth);
            if size(&tree) < size(&best) {
                best = tree.clone();
            }
        }
        best
    }

    /// Swaps the cells that two adjacent layers read. The rule stays the same.
    fn exchange(&mut self, upper: usize, lower: usize) {
        let states = usize::from(self.states);
        let old = std::mem::take(&mut self.layers[lower].branches);
        let (mut known, mut new) = (AHashMap::new(), Vec::new());
        for node in self.layers[upper].branches.chunks_mut(states) {
            let children = node.to_vec();
            for (state, branch) in node.iter_mut().enumerate() {
                let child = children.iter().map(|&c| old[c as usize * states + state]);
                let entry = known.entry(child.collect::<Vec<u32>>());
                *branch = *entry.or_insert_with_key(|child| {
                    new.extend(child);
                    (new.len() / states - 1) as u32
                });
            }
        }
        let cell = self.layers[upper].cell;
        self.layers[upper].cell = self.layers[lower].cell;
        self.layers[lower] = Layer {
            cell,
            branches: new,
        };
    }
}

/// Builds a [`DecisionTree`] from its last layer up, sharing equal nodes.
pub(super) struct TreeBuilder {
    tree: DecisionTree,
    /// For each layer, its nodes by their hash, or by the first free number after it.
    known: Vec<AHashMap<u64, u32>>,
    branches: usize,
}

impl TreeBuilder {
    /// For a tree that reads `cells` in that order.
    pub(super) fn new(states: u16, cells: &[usize]) -> TreeBuilder {
        let layers = cells.iter().map(|&cell| Layer {
            cell,
            branches: Vec::new(),
        });
        TreeBuilder {
            tree: DecisionTree {
                states,
                layers: layers.collect(),
            },
            known: vec![AHashMap::new(); cells.len()],
            branches: 0,
        }
    }

    /// The most memory that one more node takes: its branches, and its entry in a map that grows.
    pub(super) fn node_bytes(&self) -> usize {
        usize::from(self.tree.states) * size_of::<u32>() + 64
    }

    /// The node of layer `depth` that has these branches, one for each state. Add only nodes that
    /// the root reaches. `None` past [`MAX_TREE_BRANCHES`].
    pub(super) fn node(&mut self, depth: usize, branches: &[u32]) -> Option<u32> {
        let (known, layer) = (
            &mut self.known[depth],
            &mut self.tree.layers[depth].branches,
        );
        let mut key = known.hasher().hash_one(branches);
        while let Some(&node) = known.get(&key) {
            if layer[node as usize * branches.len()..].starts_with(branches) {
                return Some(node);
            }
            key = key.wrapping_add(1);
        }
        let node = known.len() as u32;
        known.insert(key, node);
        layer.extend(branches);
        self.branches += branches.len();
        (self.branches <= MAX_TREE_BRANCHES).then_some(node)
    }

    pub(super) fn finish(self) -> DecisionTree {
        let mut tree = self.tree;
        let states = usize::from(tree.states);
        for depth in (0..tree.layers.len()).rev() {
            let mut nodes = tree.layers[depth].branches.chunks(states);
            let ignored = nodes.all(|node| node.iter().all(|&branch| branch == node[0]));
            if ignored && tree.layers.len() > 1 {
                let skipped = tree.layers.remove(depth).branches;
                if let Some(above) = depth.checked_sub(1) {
                    for branch in &mut tree.layers[above].branches {
                        *branch = skipped[*branch as usize * states];
                    }
                }
            }
        }
        tree.reordered()
    }
}
