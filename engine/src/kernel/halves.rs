//! [`Lanes`] for instruction sets of up to 256 bits and two-input gates: a pair of [`Half`]s.

use std::ops::{BitAnd, BitOr, BitXor};

use super::lanes::first;
use super::native::Code;
use super::quarters::SmallLeaf;
use super::{Bits, Kernel, Lanes, TILE_WORDS, life};

/// Four lanes of 64 cells.
pub(super) trait Half: Bits {
    const KERNEL: Kernel;

    fn from_array(lanes: [u64; 4]) -> Self;
    fn to_array(self) -> [u64; 4];
    fn from_pairs(low: [u64; 2], high: [u64; 2]) -> Self;
    /// Lane `j` takes the lane that bits `2j` and `2j + 1` of `ORDER` name.
    fn permute<const ORDER: i32>(self) -> Self;
    /// This, with lane 0 from `other`.
    fn with_first(self, other: Self) -> Self;
    /// This, with lane 3 from `other`.
    fn with_last(self, other: Self) -> Self;
    /// The even lanes of the two in turn, and the odd ones. Done twice, it changes nothing.
    fn interleave(self, other: Self) -> [Self; 2];
    /// The low pairs of the two, and the high pairs.
    fn zip_pairs(self, other: Self) -> [Self; 2];
    /// As [`Lanes::call`].
    fn call(_code: &Code, _rows: [&[u64; 4]; 3]) -> Self {
        unreachable!("no code is made for {:?}", Self::KERNEL)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Pair<H>(H, H);

macro_rules! operator {
    ($name:ident, $method:ident) => {
        impl<H: Half> $name for Pair<H> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Pair(self.0.$method(other.0), self.1.$method(other.1))
            }
        }
    };
}
operator!(BitAnd, bitand);
operator!(BitOr, bitor);
operator!(BitXor, bitxor);

impl<H: Half> Bits for Pair<H> {
    #[inline(always)]
    fn without(self, other: Self) -> Self {
        Pair(self.0.without(other.0), self.1.without(other.1))
    }
    #[inline(always)]
    fn shift_left<const BITS: u32>(self) -> Self {
        Pair(self.0.shift_left::<BITS>(), self.1.shift_left::<BITS>())
    }
    #[inline(always)]
    fn shift_right<const BITS: u32>(self) -> Self {
        Pair(self.0.shift_right::<BITS>(), self.1.shift_right::<BITS>())
    }
    #[inline(always)]
    fn nonzero_lanes(self) -> u8 {
        self.0.nonzero_lanes() | self.1.nonzero_lanes() << 4
    }
}

/// `N` words from `start`.
#[inline(always)]
fn words<T: Copy, const N: usize>(all: &[T], start: usize) -> [T; N] {
    *first(&all[start..])
}

#[inline(always)]
fn transpose<H: Half>([a, b, c, d]: [H; 4]) -> [H; 4] {
    let (upper, lower) = (a.interleave(b), c.interleave(d));
    let (even, odd) = (upper[0].zip_pairs(lower[0]), upper[1].zip_pairs(lower[1]));
    [even[0], odd[0], even[1], odd[1]]
}

impl<H: Half> Lanes for Pair<H> {
    type Part = H;
    const PARTS: usize = 2;
    const KERNEL: Kernel = H::KERNEL;

    #[inline(always)]
    fn load_part(lanes: &[u64; 8], index: usize) -> H {
        H::from_array(words(lanes, 4 * index))
    }
    #[inline(always)]
    fn store_part(part: H, lanes: &mut [u64; 8], index: usize) {
        lanes.as_chunks_mut().0[index] = part.to_array();
    }
    #[inline(always)]
    fn from_array(lanes: [u64; 8]) -> Self {
        let [low, high] = bytemuck::cast(lanes);
        Pair(H::from_array(low), H::from_array(high))
    }
    #[inline(always)]
    fn to_array(self) -> [u64; 8] {
        bytemuck::cast([self.0.to_array(), self.1.to_array()])
    }
    #[inline(always)]
    fn previous_lanes(self) -> Self {
        let (low, high) = (self.0.permute::<0x93>(), self.1.permute::<0x93>());
        Pair(low, high.with_first(low))
    }
    #[inline(always)]
    fn next_lanes(self) -> Self {
        let (low, high) = (self.0.permute::<0x39>(), self.1.permute::<0x39>());
        Pair(low.with_last(high), high)
    }

    #[inline(always)]
    fn life(mut block: [Self; 8], generations: u32) -> [Self; 8] {
        // Four strips of 16 rows, in lanes 0, 2, 1 and 3.
        let mut rows = [block[0].0; 16];
        for (i, value) in block.iter().enumerate() {
            [rows[i], rows[i + 8]] = value.0.interleave(value.1);
        }
        for _ in 0..generations {
            let (above, below) = (rows[15].permute::<0x48>(), rows[0].permute::<0xde>());
            life::step_strips(&mut rows, above, below);
        }
        for (i, value) in block.iter_mut().enumerate() {
            [value.0, value.1] = rows[i].interleave(rows[i + 8]);
        }
        block
    }

    #[inline(always)]
    fn life_squares(squares: [[&SmallLeaf; 4]; 2], generations: u32) -> [SmallLeaf; 2] {
        life::step_squares::<H>(squares, generations)
    }

    #[inline(always)]
    fn call(code: &Code, [above, rows, below]: [&[u64]; 3]) -> H {
        H::call(code, [first(above), first(rows), first(below)])
    }

    #[inline(always)]
    fn transpose(block: [Self; 8]) -> [Self; 8] {
        let mut turned = block;
        for (side, [a, b, c, d]) in block.as_chunks().0.iter().enumerate() {
            let (low, high) = (
                transpose([a.0, b.0, c.0, d.0]),
                transpose([a.1, b.1, c.1, d.1]),
            );
            for i in 0..4 {
                if side == 0 {
                    (turned[i].0, turned[i + 4].0) = (low[i], high[i]);
                } else {
                    (turned[i].1, turned[i + 4].1) = (low[i], high[i]);
                }
            }
        }
        turned
    }

    #[inline(always)]
    fn from_tiles<const UPPER: usize>(
        upper: &[u64; TILE_WORDS],
        lower: &[u64; TILE_WORDS],
        i: usize,
    ) -> Self {
        const { assert!(UPPER == 2 || UPPER == 6) };
        let seam = H::from_pairs(words(upper, 6 * i + 4), words(lower, 6 * i));
        if UPPER == 6 {
            Pair(H::from_array(words(upper, 6 * i)), seam)
        } else {
            Pair(seam, H::from_array(words(lower, 6 * i + 2)))
        }
    }

    #[inline(always)]
    fn load_tile(tile: &[u64; TILE_WORDS], i: usize) -> Self {
        Pair(
            H::from_array(words(tile, 6 * i)).permute::<0x90>(),
            H::from_array(words(tile, 6 * i + 2)).permute::<0xf9>(),
        )
    }

    #[inline(always)]
    fn store_tile(self, tile: &mut [u64; TILE_WORDS], i: usize) {
        let Pair(low, high) = self.next_lanes();
        tile[6 * i..][..4].copy_from_slice(&low.to_array());
        tile[6 * i + 4..][..2].copy_from_slice(&high.to_array()[..2]);
    }
}
