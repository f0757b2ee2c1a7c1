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

/// Which 16 bits of a small leaf are row `y`. The order is 0-3, 8-11, 4-7, 12-15, so the first half
/// of the leaf goes into the block's first four values, and the second into the other four.
#[inline(always)]
pub(crate) const fn small_leaf_row(y: usize) -> usize {
    y % 8 / 4 * 8 + y / 8 * 4 + y % 4
}

/// Swaps the odd fields of `BITS` in `a` with the even ones in `b`. `even` is a mask of those.
#[inline(always)]
fn exchange<B: Bits, const BITS: u32>(a: B, b: B, even: B) -> [B; 2] {
    let differences = (a.shift_right::<BITS>() ^ b) & even;
    [a ^ differences.shift_left::<BITS>(), b ^ differences]
}

/// Masks of the even fields of 16 bits in a lane, and of 32.
pub(super) const EVEN_FIELDS: [u64; 2] = [0x0000_ffff_0000_ffff, 0xffff_ffff];

/// Four rows of 64 cells in each lane, from the same four rows of four `columns` of small leaves.
/// `masks` are [`EVEN_FIELDS`] in every lane.
#[inline(always)]
pub(super) fn rows_of<B: Bits>(columns: [B; 4], masks: [B; 2]) -> [B; 4] {
    let [a, b] = exchange::<B, 16>(columns[0], columns[1], masks[0]);
    let [c, d] = exchange::<B, 16>(columns[2], columns[3], masks[0]);
    let [first, third] = exchange::<B, 32>(a, c, masks[1]);
    let [second, fourth] = exchange::<B, 32>(b, d, masks[1]);
    [first, second, third, fourth]
}

/// The middle 16 cells of the western half of four rows, and of the eastern, as in a small leaf.
#[inline(always)]
pub(super) fn middles_of<B: Bits>([a, b, c, d]: [B; 4], masks: [B; 2]) -> [B; 2] {
    let upper = (a.shift_right::<8>() & masks[0]) | b.shift_left::<8>().without(masks[0]);
    let lower = (c.shift_right::<8>() & masks[0]) | d.shift_left::<8>().without(masks[0]);
    exchange::<B, 32>(upper, lower, masks[1])
}

#[inline(always)]
fn masks<V: Lanes>() -> [V; 2] {
    [V::splat(EVEN_FIELDS[0]), V::splat(EVEN_FIELDS[1])]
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
            for (i, value) in rows_of(columns, masks()).into_iter().enumerate() {
                self.0[4 * half + i] = value.to_array();
            }
        }
    }

    /// The centre of each quarter.
    #[inline(always)]
    pub(crate) fn centres<V: Lanes>(&self) -> [SmallLeaf; 4] {
        let mut leaves = [[[0_u64; 2]; 2]; 4];
        for (half, &rows) in self.load::<V>().as_chunks().0.iter().enumerate() {
            for (side, value) in middles_of(rows, masks()).into_iter().enumerate() {
                let lanes = value.to_array();
                leaves[side][half] = [lanes[1], lanes[2]];
                leaves[2 + side][half] = [lanes[5], lanes[6]];
            }
        }
        cast(leaves)
    }
}
