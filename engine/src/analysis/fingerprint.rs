//! A hash of a pattern that does not depend on where it is.
//!
//! The hash is the polynomial `Σ X^x · Y^y · Z^plane` over the set bits of all cells, modulo a
//! prime. Moving a pattern multiplies it by a power of `X` and `Y`, so each distinct node is hashed
//! once, and the position is divided out at the end.

use ahash::AHashMap;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::cycle::unbounded_axes;
use super::modular::{PRIME, mul_add, power};
use crate::Snapshot;
use crate::tree::{Level, NodeId, Store, deeper};

// Any three unrelated residues do.
pub(super) const X: u64 = 0x0b50_4f33_3f9d_e648;
pub(super) const Y: u64 = 0x1bb6_7ae8_584c_aa73;
const Z: u64 = 0x03c6_ef37_2fe9_4f83;

/// The hash of each value of each byte of a leaf's row.
static ROW_BYTES: [[u64; 256]; 4] = {
    let mut table = [[0; 256]; 4];
    let mut index: usize = 0;
    while index < 4 * 256 {
        let (byte, value) = (index / 256, index % 256);
        if value != 0 {
            let x = 8 * byte as u64 + value.trailing_zeros() as u64;
            table[byte][value] = mul_add(power(X, x), 1, table[byte][value & (value - 1)]);
        }
        index += 1;
    }
    table
};

pub(super) struct Fingerprint {
    /// Equal for two states of which one repeats the other, and almost never otherwise.
    pub hash: u64,
    /// The number of distinct nodes: a measure of how irregular the pattern is.
    pub nodes: usize,
}

pub(super) fn fingerprint(cells: &Snapshot) -> Fingerprint {
    let Some(bounds) = cells.bounds() else {
        return Fingerprint { hash: 0, nodes: 0 };
    };
    let (free_x, free_y) = unbounded_axes(cells.rule());
    let (mut hash, nodes) = hash_tree(cells, Y);
    for (base, free, start) in [(X, free_x, &bounds.x), (Y, free_y, &bounds.y)] {
        if free {
            hash = times_power(hash, base, &-start);
        }
    }
    let odd = cells.generation().bit(0) && cells.rule().has_even_periods();
    Fingerprint {
        hash: hash | u64::from(odd) << 63,
        nodes,
    }
}

/// The polynomial itself, which does depend on the place, with `y` for `Y`.
pub(super) fn polynomial(cells: &Snapshot, y: u64) -> u64 {
    hash_tree(cells, y).0
}

/// The polynomial, and the number of distinct nodes.
fn hash_tree(cells: &Snapshot, y: u64) -> (u64, usize) {
    let tree = cells.tree();
    let square = |&(x, y): &(u64, u64)| Some((mul_add(x, x, 0), mul_add(y, y, 0)));
    let mut hasher = TreeHasher {
        store: tree.store(),
        sides: std::iter::successors(Some((X, y)), square)
            .take(tree.level() as usize)
            .collect(),
        known: AHashMap::new(),
    };
    let hash = hasher.node(tree.root(), tree.level());
    let corner = -(BigInt::from(1) << (tree.level() - 1));
    let hash = times_power(hash, mul_add(X, y, 0), &corner);
    (hash, hasher.known.len())
}

fn times_power(value: u64, base: u64, exponent: &BigInt) -> u64 {
    let exponent = exponent.mod_floor(&BigInt::from(PRIME - 1));
    mul_add(value, power(base, exponent.to_u64().unwrap_or(0)), 0)
}

struct TreeHasher<'a> {
    store: &'a Store,
    /// `X` and `Y` to the power of the side of a node of each level.
    sides: Vec<(u64, u64)>,
    known: AHashMap<(NodeId, Level), u64>,
}

impl TreeHasher<'_> {
    fn node(&mut self, node: NodeId, level: Level) -> u64 {
        if node.is_empty() {
            return 0;
        }
        if let Some(&hash) = self.known.get(&(node, level)) {
            return hash;
        }
        let hash = if level == self.store.leaf_level() {
            self.leaf(node)
        } else {
            let children = self.store.children(node);
            let [nw, ne, sw, se] =
                deeper(level, || children.map(|child| self.node(child, level - 1)));
            let (x, y) = self.sides[level as usize - 1];
            mul_add(mul_add(se, x, sw), y, mul_add(ne, x, nw))
        };
        self.known.insert((node, level), hash);
        hash
    }

    fn leaf(&self, leaf: NodeId) -> u64 {
        let block = self.store.block(leaf);
        let side = 1 << self.store.leaf_level();
        block.planes[..self.store.planes()]
            .iter()
            .fold(0, |hash, plane| {
                let rows = plane[..side].iter().rev().fold(0, |below, row| {
                    let bytes = row.to_le_bytes().into_iter().zip(&ROW_BYTES);
                    mul_add(
                        below,
                        self.sides[0].1,
                        bytes.map(|(byte, table)| table[usize::from(byte)]).sum(),
                    )
                });
                mul_add(hash, Z, rows)
            })
    }
}
