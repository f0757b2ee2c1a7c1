//! A block as four *quarters* of 32x32 cells that have nothing to do with each other.
//!
//! Each is made of four small leaves, and after up to 8 generations its centre is a small leaf.
//!
//! ```text
//!   0 1 | 4 5        leaves; quarter q has 4q to 4q + 3
//!   2 3 | 6 7
//!   ----+----
//!   8 9 | c d
//!   a b | e f
//! ```

use bytemuck::cast;

use super::{Bits, Lanes, Plane};

/// Words in one plane of a 16x16 leaf: two rows each.
pub(crate) const SMALL_LEAF_WORDS: usize = 8;

pub(super) type SmallLeaf = [u32; SMALL_LEAF_WORDS];

/// Which 16 bits of a small leaf are row `y`. Its first half has what goes into the block's first
/// four values, as two lanes.
#[inline(always)]
pub(crate) const fn small_leaf_row(y: usize) -> usize {
    y % 8 / 4 * 8 + y / 8 * 4 + y % 4
}

/// Swaps the odd fields of `BITS` in `a` with the even ones in `b`. `even` is a mask of those.
#[inline(always)]
pub(super) fn exchange<B: Bits, const BITS: u32>(a: B, b: B, even: B) -> [B; 2] {
    let differences = (a.shift_right::<BITS>() ^ b) & even;
    [a ^ differences.shift_left::<BITS>(), b ^ differences]
}

#[inline(always)]
fn exchange_lanes<V: Lanes, const BITS: u32>(a: V, b: V) -> [V; 2] {
    exchange::<V, BITS>(a, b, V::splat(!0 / ((1 << BITS) + 1)))
}

impl Plane {
    #[inline(always)]
    pub(crate) fn set_quarters<V: Lanes>(&mut self, leaves: [&SmallLeaf; 16]) {
        for half in 0..2 {
            let mut columns = [V::splat(0); 4];
            for (column, value) in columns.iter_mut().enumerate() {
                let mut pairs = [[0_u64; 2]; 4];
                for (row, pair) in pairs.iter_mut().enumerate() {
                    let leaf = leaves[row / 2 * 8 + column / 2 * 4 + row % 2 * 2 + column % 2];
                    *pair = cast(leaf.as_chunks::<4>().0[half]);
                }
                *value = V::from_array(cast(pairs));
            }
            let [a, b] = exchange_lanes::<V, 16>(columns[0], columns[1]);
            let [c, d] = exchange_lanes::<V, 16>(columns[2], columns[3]);
            let ([first, third], [second, fourth]) =
                (exchange_lanes::<V, 32>(a, c), exchange_lanes::<V, 32>(b, d));
            for (i, value) in [first, second, third, fourth].into_iter().enumerate() {
                self.0[4 * half + i] = value.to_array();
            }
        }
    }

    /// The centre of each quarter.
    #[inline(always)]
    pub(crate) fn centres<V: Lanes>(&self) -> [SmallLeaf; 4] {
        let (block, even) = (self.load::<V>(), V::splat(0x0000_ffff_0000_ffff));
        let mut leaves = [[[0_u64; 2]; 2]; 4];
        for (half, [a, b, c, d]) in block.as_chunks().0.iter().enumerate() {
            let sides = exchange_lanes::<V, 32>(
                even.select(a.shift_right::<8>(), b.shift_left::<8>()),
                even.select(c.shift_right::<8>(), d.shift_left::<8>()),
            );
            for (side, value) in sides.into_iter().enumerate() {
                let lanes = value.to_array();
                leaves[side][half] = [lanes[1], lanes[2]];
                leaves[2 + side][half] = [lanes[5], lanes[6]];
            }
        }
        cast(leaves)
    }
}
