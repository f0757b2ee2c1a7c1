//! A digest of a pattern's cells that can be stored: no release, rule or memory limit changes it.
//!
//! Each square of 32x32 cells is hashed, and then each larger one from its quarters.

use ahash::AHashMap;
use md5::{Digest, Md5};

use crate::Snapshot;
use crate::tree::{Block, Level, NodeId, Store, deeper};

/// It guards against mistakes, not forgery, and one is kept for each node.
type Sum = [u8; 8];

impl Snapshot {
    /// A digest of the cells' places and states.
    pub(crate) fn digest(&self) -> u64 {
        let (tree, known) = (self.tree(), &mut AHashMap::new());
        u64::from_be_bytes(sum(tree.store(), tree.root(), tree.level(), known))
    }
}

fn sum(store: &Store, node: NodeId, level: Level, known: &mut AHashMap<NodeId, Sum>) -> Sum {
    if node.is_empty() {
        return Sum::default();
    } else if let Some(&sum) = known.get(&node) {
        return sum;
    }
    let found = if level == Block::LEVEL {
        sum_of_block(store, node)
    } else {
        let quarters = (store.children(node))
            .map(|child| deeper(level, || sum(store, child, level - 1, known)));
        finish(Md5::new_with_prefix(quarters.as_flattened()).chain_update(level.to_le_bytes()))
    };
    known.insert(node, found);
    found
}

// Inlined, its block would be on the stack at every level.
#[inline(never)]
fn sum_of_block(store: &Store, node: NodeId) -> Sum {
    let mut hasher = Md5::new();
    for (bit, plane) in (0_u8..).zip(&store.gather(node, Block::LEVEL).planes) {
        if *plane != [0; 32] {
            hasher.update([bit]);
            hasher.update(plane.map(u32::to_le_bytes).as_flattened());
        }
    }
    finish(hasher)
}

fn finish(hasher: Md5) -> Sum {
    let bytes: [u8; 16] = hasher.finalize().into();
    std::array::from_fn(|index| bytes[index])
}

#[cfg(test)]
mod tests {
    use crate::{Config, Point, Snapshot};

    fn glider(rule: &str, state: u8) -> Snapshot {
        let cells = [(1, 0, state), (2, 1, 1), (0, 2, 1), (1, 2, 1), (2, 2, 1)];
        Snapshot::from_cells(rule.parse().unwrap(), &Config::default(), cells).unwrap()
    }

    #[test]
    fn the_digest_follows_the_cells_and_not_how_a_rule_stores_them() {
        // Worked out with Python's hashlib. Stored checkpoints depend on it.
        let expected = 0xa104_68a4_b414_17f4;
        for rule in ["Life", "HighLife", "LifeHistory", "WireWorld", "//256"] {
            assert_eq!(glider(rule, 1).digest(), expected, "{rule}");
        }
        assert_ne!(glider("WireWorld", 2).digest(), expected);
        let moved = glider("Life", 1).shift(&Point::new(-32, 0)).unwrap();
        assert_ne!(moved.digest(), expected);
    }
}
