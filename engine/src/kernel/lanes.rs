//! The few primitives in which the instruction sets differ.

use std::ops::{BitAnd, BitOr, BitXor};

use super::Kernel;
use super::native::Code;
use super::quarters::SmallLeaf;

/// Words in one plane of a 32x32 leaf: a row each, bit `x` for column `x`.
pub(crate) const LEAF_WORDS: usize = 32;
/// Words in one plane of a 48x48 tile: a row each, in the low 48 bits.
pub(crate) const TILE_WORDS: usize = 48;

/// Words that hold the 64 rows of a block in order, and a register's worth more.
pub(super) const ROW_WORDS: usize = 80;

/// Where a 32x32 leaf keeps row `y`: in the block's order, so that loading it takes few shuffles.
#[inline(always)]
pub(crate) const fn leaf_word(y: usize) -> usize {
    y % 8 * 4 + y / 8
}

/// Where a tile keeps row `y`.
#[inline(always)]
pub(crate) const fn tile_word(y: usize) -> usize {
    y % 8 * 6 + y / 8
}

#[inline(always)]
pub(super) fn first<T, const N: usize>(words: &[T]) -> &[T; N] {
    words.first_chunk().expect("within the array")
}

/// Lanes of 64 cells, each a row.
pub(crate) trait Bits:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    /// `self & !other`.
    fn without(self, other: Self) -> Self;
    fn shift_left<const BITS: u32>(self) -> Self;
    fn shift_right<const BITS: u32>(self) -> Self;
    /// Bit `j` is set where lane `j` is not zero.
    fn nonzero_lanes(self) -> u8;
}

/// Eight lanes.
pub(crate) trait Lanes: Bits {
    /// As many of the lanes as a register holds.
    type Part: Bits;
    /// One or two.
    const PARTS: usize;
    const KERNEL: Kernel;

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

    /// The centres of two squares of Life, each of four small leaves, after up to 8 generations.
    fn life_squares(_squares: [[&SmallLeaf; 4]; 2], _generations: u32) -> [SmallLeaf; 2] {
        unreachable!("with {:?}, Life has large leaves", Self::KERNEL)
    }

    /// The centre of four large leaves of Life, after up to 16 generations.
    fn life_leaves(_leaves: [&[u32; LEAF_WORDS]; 4], _generations: u32) -> [u32; LEAF_WORDS] {
        unreachable!("with {:?}, Life has small leaves", Self::KERNEL)
    }

    /// Runs machine code for this instruction set on the first lanes of the rows above, the rows
    /// and the rows below.
    fn call(code: &Code, rows: [&[u64]; 3]) -> Self::Part;

    /// Whether looking up rows is faster than machine code of so many instructions.
    #[inline(always)]
    fn prefers_look_up(_instructions: usize) -> bool {
        false
    }

    /// Steps the `due` rows by byte shuffles, and returns those of the target that changed in these
    /// `columns`. Bit `k` of `tables[0][i]` is the next state for the middle and bottom triples `i`
    /// and the top triple `k`. In `tables[1]`, `i` is the top and middle ones, and `k` the bottom.
    fn look_up(
        _source: &[u64; ROW_WORDS],
        _target: &mut [u64; ROW_WORDS],
        _due: u64,
        _columns: u64,
        _tables: &[[u8; 64]; 2],
    ) -> u64 {
        unreachable!("{:?} never prefers it", Self::KERNEL)
    }

    /// Lane `j` of value `i` becomes lane `i` of value `j`.
    fn transpose(block: [Self; 8]) -> [Self; 8];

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
#[repr(C, align(64))]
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
        for (i, value) in block.iter_mut().enumerate() {
            *value = V::from_array(self.0[i]);
        }
        block
    }

    #[inline(always)]
    pub(crate) fn store<V: Lanes>(&mut self, block: &[V; 8]) {
        for (i, value) in block.iter().enumerate() {
            self.0[i] = value.to_array();
        }
    }

    /// How many of the eight bands of rows have a live cell.
    #[inline(always)]
    pub(super) fn occupied_bands<V: Lanes>(&self) -> u32 {
        let mut all = V::splat(0);
        for value in self.load::<V>() {
            all = all | value;
        }
        all.nonzero_lanes().count_ones()
    }

    #[inline(always)]
    pub(crate) fn row_mut(&mut self, y: usize) -> &mut u64 {
        &mut self.0[y % 8][y / 8]
    }
}
