//! [`Lanes`] for AVX-512.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::jit::{Code, call_avx512};
use crate::kernel::lanes::{ROW_WORDS, first};
use crate::kernel::{Bits, Kernel, LEAF_WORDS, Lanes, TILE_WORDS};

/// A circuit of so many instructions takes as long for a typical run of rows as looking them up.
const LOOK_UP_COST: usize = 50;

#[derive(Clone, Copy)]
pub(super) struct Avx512(__m512i);

operator!(Avx512, BitAnd, bitand, _mm512_and_si512);
operator!(Avx512, BitOr, bitor, _mm512_or_si512);
operator!(Avx512, BitXor, bitxor, _mm512_xor_si512);

impl Avx512 {
    /// Any function of three bits: bit `4a + 2b + c` of `TABLE`.
    #[inline(always)]
    fn gate<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        simd!(Avx512(_mm512_ternarylogic_epi64::<TABLE>(a.0, b.0, c.0)))
    }

    /// The low and the high bit of `a + b + c`.
    #[inline(always)]
    fn add(a: Self, b: Self, c: Self) -> [Self; 2] {
        [Self::gate::<0x96>(a, b, c), Self::gate::<0xe8>(a, b, c)]
    }

    /// Picks 32-bit words from `a` (0 to 15) and `b` (16 to 31).
    #[inline(always)]
    fn pick(a: __m512i, b: __m512i, words: [u32; 16]) -> __m512i {
        simd!(_mm512_permutex2var_epi32(a, cast(words), b))
    }

    /// The block made of four leaves: north-west, north-east, south-west, south-east.
    #[inline(always)]
    fn from_leaves([nw, ne, sw, se]: [&[u32; LEAF_WORDS]; 4]) -> [Self; 8] {
        const FIRST: [u32; 16] = [0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23];
        const SECOND: [u32; 16] = [8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31];
        let [nw, ne, sw, se]: [[__m512i; 2]; 4] = [cast(*nw), cast(*ne), cast(*sw), cast(*se)];
        let mut block = [Self::splat(0); 8];
        for pair in 0..4 {
            let (half, words) = (pair / 2, if pair % 2 == 0 { FIRST } else { SECOND });
            let north = Self::pick(nw[half], ne[half], words);
            let south = Self::pick(sw[half], se[half], words);
            block[2 * pair] = simd!(Avx512(_mm512_shuffle_i64x2::<0x44>(north, south)));
            block[2 * pair + 1] = simd!(Avx512(_mm512_shuffle_i64x2::<0xee>(north, south)));
        }
        block
    }

    /// The centre of a block, as a leaf.
    #[inline(always)]
    fn centre(block: &[Self; 8]) -> [u32; LEAF_WORDS] {
        const LOW_HALVES: [u32; 16] = [0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30];
        let mut middles = [Self::splat(0); 4];
        for (pair, middle) in middles.iter_mut().enumerate() {
            let (a, b) = (block[2 * pair].0, block[2 * pair + 1].0);
            *middle = simd!(Avx512(_mm512_shuffle_i64x2::<0x99>(a, b))).shift_right::<16>();
        }
        let [a, b, c, d] = middles;
        cast([
            Self::pick(a.0, b.0, LOW_HALVES),
            Self::pick(c.0, d.0, LOW_HALVES),
        ])
    }
}

impl Bits for Avx512 {
    #[inline(always)]
    fn nonzero_lanes(self) -> u8 {
        simd!(_mm512_test_epi64_mask(self.0, self.0))
    }
    #[inline(always)]
    fn without(self, other: Self) -> Self {
        simd!(Avx512(_mm512_andnot_si512(other.0, self.0)))
    }
    #[inline(always)]
    fn shift_left<const BITS: u32>(self) -> Self {
        simd!(Avx512(_mm512_slli_epi64::<BITS>(self.0)))
    }
    #[inline(always)]
    fn shift_right<const BITS: u32>(self) -> Self {
        simd!(Avx512(_mm512_srli_epi64::<BITS>(self.0)))
    }
}

impl Lanes for Avx512 {
    type Part = Self;
    const PARTS: usize = 1;
    const KERNEL: Kernel = Kernel::Avx512;

    #[inline(always)]
    fn load_part(lanes: &[u64; 8], _: usize) -> Self {
        Self::from_array(*lanes)
    }
    #[inline(always)]
    fn store_part(part: Self, lanes: &mut [u64; 8], _: usize) {
        *lanes = part.to_array();
    }
    #[inline(always)]
    fn from_array(lanes: [u64; 8]) -> Self {
        Avx512(cast(lanes))
    }
    #[inline(always)]
    fn to_array(self) -> [u64; 8] {
        cast(self.0)
    }
    #[inline(always)]
    fn splat(lane: u64) -> Self {
        simd!(Avx512(_mm512_set1_epi64(lane as i64)))
    }
    #[inline(always)]
    fn previous_lanes(self) -> Self {
        simd!(Avx512(_mm512_alignr_epi64::<7>(self.0, self.0)))
    }
    #[inline(always)]
    fn next_lanes(self) -> Self {
        simd!(Avx512(_mm512_alignr_epi64::<1>(self.0, self.0)))
    }
    #[inline(always)]
    fn select(self, set: Self, clear: Self) -> Self {
        Self::gate::<0xca>(self, set, clear)
    }

    #[inline(always)]
    fn life(mut block: [Self; 8], generations: u32) -> [Self; 8] {
        for _ in 0..generations {
            let sums = row_sums(&block);
            for (i, centre) in block.iter_mut().enumerate() {
                // The nine cells hold s0 + 2 s1 + 2 t0 + 4 t1 live ones. An exhaustive search over
                // networks of three gates found this one.
                let (above, here, below) = (sums[i], sums[i + 1], sums[i + 2]);
                let [s0, s1] = Self::add(above[0], here[0], below[0]);
                let [t0, t1] = Self::add(above[1], here[1], below[1]);
                let a = Self::gate::<0x3a>(s0, t1, *centre);
                let b = Self::gate::<0xbc>(s1, t0, t1);
                *centre = Self::gate::<0x84>(s0, a, b);
            }
        }
        block
    }

    #[inline(always)]
    fn life_leaves(leaves: [&[u32; LEAF_WORDS]; 4], generations: u32) -> [u32; LEAF_WORDS] {
        Self::centre(&Self::life(Self::from_leaves(leaves), generations))
    }

    #[inline(always)]
    fn call(code: &Code, [above, rows, below]: [&[u64]; 3]) -> Self {
        simd!(Avx512(call_avx512(
            code,
            [first(above), first(rows), first(below)]
        )))
    }

    #[inline(always)]
    fn prefers_look_up(instructions: usize) -> bool {
        instructions >= LOOK_UP_COST && is_x86_feature_detected!("avx512vbmi")
    }

    #[inline(always)]
    fn look_up(
        source: &[u64; ROW_WORDS],
        target: &mut [u64; ROW_WORDS],
        due: u64,
        columns: u64,
        tables: &[[u8; 64]; 2],
    ) -> u64 {
        assert!(is_x86_feature_detected!("avx512vbmi"));
        // SAFETY: VBMI has just been checked, and the rest at the entry point.
        unsafe { look_up_vbmi(source, target, due, columns, tables) }
    }

    /// Three rounds, each of which turns the bits of a lane's and a value's number by one place.
    #[inline(always)]
    fn transpose(mut block: [Self; 8]) -> [Self; 8] {
        const LOW: [u32; 16] = [0, 1, 16, 17, 2, 3, 18, 19, 4, 5, 20, 21, 6, 7, 22, 23];
        const HIGH: [u32; 16] = [8, 9, 24, 25, 10, 11, 26, 27, 12, 13, 28, 29, 14, 15, 30, 31];
        for _ in 0..3 {
            let old = block;
            for i in 0..4 {
                block[2 * i] = Avx512(Self::pick(old[i].0, old[i + 4].0, LOW));
                block[2 * i + 1] = Avx512(Self::pick(old[i].0, old[i + 4].0, HIGH));
            }
        }
        block
    }

    #[inline(always)]
    fn from_tiles<const UPPER: usize>(
        upper: &[u64; TILE_WORDS],
        lower: &[u64; TILE_WORDS],
        i: usize,
    ) -> Self {
        const { assert!(UPPER >= 2 && UPPER <= 6) };
        let mask = (1 << UPPER) - 1;
        let upper = upper[6 * i..][..6].as_ptr().wrapping_add(6 - UPPER);
        let lower = lower[6 * i..][..6].as_ptr().wrapping_sub(UPPER);
        // SAFETY: each mask selects only lanes within the six words sliced above.
        unsafe {
            let top = _mm512_maskz_loadu_epi64(mask, upper.cast());
            Avx512(_mm512_mask_loadu_epi64(top, !mask, lower.cast()))
        }
    }

    #[inline(always)]
    fn load_tile(tile: &[u64; TILE_WORDS], i: usize) -> Self {
        let start = tile[6 * i..][..6].as_ptr().wrapping_sub(1);
        // SAFETY: the mask selects lanes 1 to 6, which are the six words sliced above.
        unsafe { Avx512(_mm512_maskz_loadu_epi64(0x7e, start.cast())) }
    }

    #[inline(always)]
    fn store_tile(self, tile: &mut [u64; TILE_WORDS], i: usize) {
        let start = tile[6 * i..][..6].as_mut_ptr().wrapping_sub(1);
        // SAFETY: as in `load_tile`.
        unsafe { _mm512_mask_storeu_epi64(start.cast(), 0x7e, self.0) }
    }
}

/// For each row, the two bits of west + centre + east; entry `i + 1` belongs to value `i`.
#[inline(always)]
fn row_sums(block: &[Avx512; 8]) -> [[Avx512; 2]; 10] {
    let mut sums = [[block[0]; 2]; 10];
    for (i, &row) in block.iter().enumerate() {
        sums[i + 1] = Avx512::add(row.shift_left::<1>(), row, row.shift_right::<1>());
    }
    sums[0] = [sums[8][0].previous_lanes(), sums[8][1].previous_lanes()];
    sums[9] = [sums[1][0].next_lanes(), sums[1][1].next_lanes()];
    sums
}

/// Two rows at a time, a byte for each cell: the six cells in those rows pick a byte of each table,
/// and the three above or below them pick its bit.
#[target_feature(enable = "avx512f,avx512bw,avx512vl,avx512vbmi,bmi1,bmi2")]
fn look_up_vbmi(
    source: &[u64; ROW_WORDS],
    target: &mut [u64; ROW_WORDS],
    mut due: u64,
    columns: u64,
    tables: &[[u8; 64]; 2],
) -> u64 {
    const fn starts(back: usize) -> [u8; 64] {
        let (mut bytes, mut x) = ([0; 64], 0);
        while x < 64 {
            bytes[x] = ((x + 64 - back) % 64) as u8;
            x += 1;
        }
        bytes
    }
    let (low_triple, high_triple) = (cast(const { starts(1) }), cast(const { starts(4) }));
    // A single bit for each value of the low three bits of an index, and of its high three.
    let by_low = _mm512_set1_epi64(0x8040_2010_0804_0201_u64 as i64);
    let by_high = cast([1_u64, 2, 4, 8, 16, 32, 64, 128].map(|bit| bit * 0x0101_0101_0101_0101));
    let [upper, lower]: [__m512i; 2] = cast(*tables);
    let low_bits = _mm512_set1_epi8(7);
    let triples = |shifts, row: u64| _mm512_multishift_epi64_epi8(shifts, Avx512::splat(row).0);
    let mut changed = 0;
    while due != 0 {
        let mut y = due.trailing_zeros() as usize;
        let mut high = triples(high_triple, source[(y + 63) % 64]);
        let mut low = triples(low_triple, source[y]);
        loop {
            y %= 64;
            let above = _mm512_permutexvar_epi8(high, by_high);
            high = triples(high_triple, source[y + 1]);
            let index = _mm512_ternarylogic_epi64::<0xca>(low_bits, low, high);
            low = triples(low_triple, source[y + 2]);
            let below = _mm512_permutexvar_epi8(low, by_low);
            let first = _mm512_test_epi8_mask(_mm512_permutexvar_epi8(index, upper), above);
            let second = _mm512_test_epi8_mask(_mm512_permutexvar_epi8(index, lower), below);
            let differs = |old: &mut u64, new| (std::mem::replace(old, new) ^ new) & columns != 0;
            let pair = u64::from(differs(&mut target[y], first))
                + 2 * u64::from(differs(&mut target[y + 1], second));
            changed |= pair << y;
            due &= !(3 << y);
            if due & 12 << y == 0 {
                break;
            }
            y += 2;
        }
    }
    changed
}
