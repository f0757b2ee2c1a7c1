//! A hash of a pattern from which its place can be divided out.
//!
//! The hash is the polynomial `Σ X^x · Y^y · Z^plane` over the set bits of all cells, modulo a
//! prime. Moving a pattern multiplies it by a power of `X` and `Y`, so each distinct node is hashed once.

use ahash::AHashMap;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::{Level, NodeId, Store, Tree, deeper};

pub(crate) const PRIME: u64 = (1 << 61) - 1;

/// `a · b + c`, modulo the prime. `a` may be up to four times the prime.
pub(crate) const fn mul_add(a: u64, b: u64, c: u64) -> u64 {
    let wide = a as u128 * b as u128 + c as u128;
    ((wide as u64 & PRIME) + (wide >> 61) as u64) % PRIME
}

pub(crate) const fn power(mut base: u64, mut exponent: u64) -> u64 {
    let mut result = 1;
    while exponent > 0 {
        if exponent & 1 == 1 {
            result = mul_add(result, base, 0);
        }
        base = mul_add(base, base, 0);
        exponent >>= 1;
    }
    result
}

// Any three unrelated residues do.
pub(crate) const X: u64 = 0x0b50_4f33_3f9d_e648;
pub(crate) const Y: u64 = 0x1bb6_7ae8_584c_aa73;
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

#[derive(Default)]
pub(crate) struct Fingerprint {
    /// It is below 2^61.
    pub(crate) hash: u64,
    /// The number of distinct nodes: a measure of how irregular the pattern is.
    pub(crate) nodes: usize,
}

impl Tree {
    /// Equal for two patterns of which one is the other moved along the `free` axes, and almost
    /// never otherwise.
    pub(crate) fn fingerprint(&self, free: [bool; 2]) -> Fingerprint {
        let Some(bounds) = self.bounds() else {
            return Fingerprint::default();
        };
        // Dividing by the powers for the corner of the bounds moves that corner to the origin.
        let mut print = self.polynomial(Y);
        for (base, free, start) in [(X, free[0], bounds.x), (Y, free[1], bounds.y)] {
            if free {
                print.hash = times_power(print.hash, base, &-start);
            }
        }
        print
    }

    /// The polynomial itself, which does depend on the place, with `y` for `Y`.
    pub(crate) fn polynomial(&self, y: u64) -> Fingerprint {
        let square = |&(x, y): &(u64, u64)| Some((mul_add(x, x, 0), mul_add(y, y, 0)));
        let mut row = 1;
        let mut hasher = TreeHasher {
            store: self.store(),
            sides: std::iter::successors(Some((X, y)), square)
                .take(self.level() as usize)
                .collect(),
            rows: std::array::from_fn(|_| {
                let next = mul_add(row, y, 0);
                std::mem::replace(&mut row, next)
            }),
            known: AHashMap::new(),
        };
        let hash = hasher.node(self.root(), self.level());
        let corner = -(BigInt::from(1) << (self.level() - 1));
        Fingerprint {
            hash: times_power(hash, mul_add(X, y, 0), &corner),
            nodes: hasher.known.len(),
        }
    }
}

fn times_power(value: u64, base: u64, exponent: &BigInt) -> u64 {
    let exponent = exponent.mod_floor(&BigInt::from(PRIME - 1));
    mul_add(value, power(base, exponent.to_u64().unwrap_or(0)), 0)
}

struct TreeHasher<'a> {
    store: &'a Store,
    /// `X` and `Y` to the power of the side of a node of each level.
    sides: Vec<(u64, u64)>,
    /// `Y` to the power of each row of a leaf.
    rows: [u64; 32],
    known: AHashMap<NodeId, u64>,
}

impl TreeHasher<'_> {
    fn node(&mut self, node: NodeId, level: Level) -> u64 {
        if node.is_empty() {
            return 0;
        }
        if let Some(&hash) = self.known.get(&node) {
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
        self.known.insert(node, hash);
        hash
    }

    fn leaf(&self, leaf: NodeId) -> u64 {
        let (layout, words) = (self.store.layout(), self.store.words(leaf));
        (0..layout.planes()).fold(0, |hash, plane| {
            let rows = layout.plane(words, plane);
            let occupied = rows.iter().zip(&self.rows).filter(|(row, _)| **row != 0);
            occupied.fold(mul_add(hash, Z, 0), |sum, (row, &power)| {
                let bytes = row.to_le_bytes().into_iter().zip(&ROW_BYTES);
                let row = bytes.map(|(byte, table)| table[usize::from(byte)]).sum();
                mul_add(row, power, sum)
            })
        })
    }
}
