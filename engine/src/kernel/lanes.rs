//! The few primitives in which the instruction sets differ.

use std::ops::{BitAnd, BitOr, BitXor};

use super::rows::Rows;
use super::sums::ByCount;

/// Words in one plane of a 32x32 leaf: a row each, bit `x` for column `x`.
pub(crate) const LEAF_WORDS: usize = 32;
/// Words in one plane of a 48x48 tile: a row each, in the low 48 bits.
pub(crate) const TILE_WORDS: usize = 48;

/// Where a leaf keeps row `y`: in the block's order, so that loading it takes few shuffles.
#[inline(always)]
pub(crate) const fn leaf_word(y: usize) -> usize {
    y % 8 * 4 + y / 8
}

/// Where a tile keeps row `y`.
#[inline(always)]
pub(crate) const fn tile_word(y: usize) -> usize {
    y % 8 * 6 + y / 8
}

/// Lanes of 64 cells, each a row.
pub(crate) trait Bits:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    /// `self & !other`.
    fn without(self, other: Self) -> Self;
    fn shift_left<const BITS: u32>(self) -> Self;
    fn shift_right<const BITS: u32>(self) -> Self;

    /// The low and the high bit of `a + b + c`.
    #[inline(always)]
    fn add(a: Self, b: Self, c: Self) -> [Self; 2] {
        let half = a ^ b;
        [half ^ c, (a & b) | (half & c)]
    }
}

/// Eight lanes.
pub(crate) trait Lanes: Bits {
    /// As many of the lanes as a register holds.
    type Part: Bits;
    /// One or two.
    const PARTS: usize;

    fn load_part(lanes: &[u64; 8], index: usize) -> Self::Part;
    fn store_part(part: Self::Part, lanes: &mut [u64; 8], index: usize);
    fn from_array(lanes: [u64; 8]) -> Self;
    fn to_array(self) -> [u64; 8];
    /// Lane `j` takes lane `j - 1`. What lane 0 takes is unspecified.
    fn previous_lanes(self) -> Self;
    /// Lane `j` takes lane `j + 1`. What lane 7 takes is unspecified.
    fn next_lanes(self) -> Self;

    #[inline(always)]
    fn splat(lane: u64) -> Self {
        Self::from_array([lane; 8])
    }

    /// `set` where `self` has a one, `clear` elsewhere.
    #[inline(always)]
    fn select(self, set: Self, clear: Self) -> Self {
        clear ^ (self & (set ^ clear))
    }

    /// Steps a block of Life, in registers.
    fn life(block: [Self; 8], generations: u32) -> [Self; 8];

    /// One generation of a rule that goes by the count, where any function of three bits is one
    /// instruction.
    #[inline(always)]
    fn by_count(_block: &[Self; 8], _rule: &ByCount) -> Option<[Self; 8]> {
        None
    }

    /// One generation of any rule through byte shuffles, where the processor has them. Bit `k` of
    /// `table[i]` is the next state for the top and middle triples `i` and the bottom triple `k`.
    /// `None` if that is slower than a formula of so many `instructions`.
    #[inline(always)]
    fn look_up(_block: &[Self; 8], _table: &[u8; 64], _instructions: usize) -> Option<[Self; 8]> {
        None
    }

    /// The most rows that [`look_up_rows`](Self::look_up_rows) does in less time than a whole block
    /// takes, beside a formula of so many `instructions`. Zero if it cannot be used.
    fn rows_worth_looking_up(instructions: usize) -> u32;

    /// As [`look_up`](Self::look_up), for some of the rows. Returns those that changed.
    fn look_up_rows(rows: Rows, table: &[u8; 64]) -> u64;

    /// The block made of four leaves: north-west, north-east, south-west, south-east.
    fn from_leaves(leaves: [&[u32; LEAF_WORDS]; 4]) -> [Self; 8];

    /// Writes the centre of a block as a leaf.
    fn to_leaf(block: &[Self; 8], leaf: &mut [u32; LEAF_WORDS]);

    /// Value `i` of a column of two tiles: the last `UPPER` lanes of one, then the first of the
    /// other.
    fn from_tiles<const UPPER: usize>(
        upper: &[u64; TILE_WORDS],
        lower: &[u64; TILE_WORDS],
        i: usize,
    ) -> Self;

    /// Value `i` of a tile in lanes 1 to 6. The other two are unspecified.
    fn load_tile(tile: &[u64; TILE_WORDS], i: usize) -> Self;

    /// Writes lanes 1 to 6 as value `i` of a tile.
    fn store_tile(self, tile: &mut [u64; TILE_WORDS], i: usize);

    /// Bit `j` is set where lane `j` is not zero.
    #[inline(always)]
    fn nonzero_lanes(self) -> u8 {
        let mut mask = 0;
        for (j, lane) in self.to_array().into_iter().enumerate() {
            mask |= u8::from(lane != 0) << j;
        }
        mask
    }
}

/// Value `i` of a plane.
#[inline(always)]
pub(super) fn get<V: Lanes>(plane: &Plane, i: usize) -> V {
    V::from_array(plane.0[i])
}

#[inline(always)]
pub(super) fn put<V: Lanes>(plane: &mut Plane, i: usize, value: V) {
    plane.0[i] = value.to_array();
}

#[inline(always)]
pub(super) fn any<V: Lanes>(cells: V) -> bool {
    cells.nonzero_lanes() != 0
}

/// One plane of a block, in memory.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(crate) struct Plane(pub(super) [[u64; 8]; 8]);

impl Plane {
    /// The cells that are in one of these columns and in one of these rows.
    #[inline(always)]
    pub(crate) fn product(columns: u64, rows: u64) -> Plane {
        let mut plane = Plane::default();
        for (i, lanes) in plane.0.iter_mut().enumerate() {
            for (j, lane) in lanes.iter_mut().enumerate() {
                *lane = columns & (rows >> (8 * j + i) & 1).wrapping_neg();
            }
        }
        plane
    }

    #[inline(always)]
    pub(crate) fn load<V: Lanes>(&self) -> [V; 8] {
        let mut block = [V::splat(0); 8];
        for (value, &lanes) in block.iter_mut().zip(&self.0) {
            *value = V::from_array(lanes);
        }
        block
    }

    #[inline(always)]
    pub(crate) fn store<V: Lanes>(&mut self, block: &[V; 8]) {
        for (lanes, value) in self.0.iter_mut().zip(block) {
            *lanes = value.to_array();
        }
    }
}
