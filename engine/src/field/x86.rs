//! [`Rows`] for AVX-512 and AVX2.
//!
//! The two types are private to this module, and only [`run`] names them, after it has checked the
//! processor. That is what makes every intrinsic in their methods safe to execute.

#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr, BitXor};

use bytemuck::cast;

use super::rows::{Rows, RowsWork};
use crate::Kernel;

/// Runs intrinsics that touch no memory.
macro_rules! in_registers {
    ($body:expr) => {
        // SAFETY: the processor has the instructions (see the module's header).
        unsafe { $body }
    };
}

pub(super) fn run<W: RowsWork>(kernel: Kernel, work: W) -> W::Output {
    #[target_feature(enable = "avx512f,avx512bw,avx512vl,bmi2")]
    fn avx512<W: RowsWork>(work: W) -> W::Output {
        work.run::<Avx512>()
    }
    #[target_feature(enable = "avx2,bmi2")]
    fn avx2<W: RowsWork>(work: W) -> W::Output {
        work.run::<Avx2>()
    }
    match kernel {
        // SAFETY: the guard has checked every feature that the function enables.
        Kernel::Avx512 if kernel.is_available() => unsafe { avx512(work) },
        // SAFETY: as above.
        Kernel::Avx2 if kernel.is_available() => unsafe { avx2(work) },
        _ => unreachable!("a config chooses only a kernel that the machine has"),
    }
}

#[derive(Clone, Copy)]
struct Avx512(__m512i);

#[derive(Clone, Copy)]
struct Avx2(__m256i, __m256i);

macro_rules! operators {
    ($($name:ident $method:ident $wide:ident $narrow:ident),*) => {$(
        impl $name for Avx512 {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                in_registers!(Avx512($wide(self.0, other.0)))
            }
        }
        impl $name for Avx2 {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                in_registers!(Avx2($narrow(self.0, other.0), $narrow(self.1, other.1)))
            }
        }
    )*};
}
operators!(
    BitAnd bitand _mm512_and_si512 _mm256_and_si256,
    BitOr bitor _mm512_or_si512 _mm256_or_si256,
    BitXor bitxor _mm512_xor_si512 _mm256_xor_si256
);

impl Avx512 {
    /// Any function of three bits: bit `4a + 2b + c` of `TABLE`.
    #[inline(always)]
    fn gate<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        in_registers!(Avx512(_mm512_ternarylogic_epi32::<TABLE>(a.0, b.0, c.0)))
    }
}

impl Rows for Avx512 {
    #[inline(always)]
    fn from_array(lanes: [u32; 16]) -> Self {
        Avx512(cast(lanes))
    }
    #[inline(always)]
    fn to_array(self) -> [u32; 16] {
        cast(self.0)
    }
    #[inline(always)]
    fn shift_left<const BITS: u32>(self) -> Self {
        in_registers!(Avx512(_mm512_slli_epi32::<BITS>(self.0)))
    }
    #[inline(always)]
    fn shift_right<const BITS: u32>(self) -> Self {
        in_registers!(Avx512(_mm512_srli_epi32::<BITS>(self.0)))
    }
    #[inline(always)]
    fn previous_lanes(self) -> Self {
        in_registers!(Avx512(_mm512_alignr_epi32::<15>(self.0, self.0)))
    }
    #[inline(always)]
    fn next_lanes(self) -> Self {
        in_registers!(Avx512(_mm512_alignr_epi32::<1>(self.0, self.0)))
    }
    #[inline(always)]
    fn lanes_with(self, columns: u32) -> u16 {
        in_registers!(_mm512_test_epi32_mask(self.0, Self::splat(columns).0))
    }
    #[inline(always)]
    fn store_inner(self, lanes: &mut [u32; 16]) {
        // SAFETY: the pointer is to sixteen lanes.
        unsafe { _mm512_mask_storeu_epi32(lanes.as_mut_ptr().cast(), 0x3ffc, self.0) }
    }
    #[inline(always)]
    fn add(a: Self, b: Self, c: Self) -> [Self; 2] {
        [Self::gate::<0x96>(a, b, c), Self::gate::<0xe8>(a, b, c)]
    }
    #[inline(always)]
    fn decide(centre: Self, above: [Self; 2], own: [Self; 2], below: [Self; 2]) -> Self {
        // The three gates of the block kernel, on a count of s0 + 2 s1 + 2 t0 + 4 t1.
        let [s0, s1] = Self::add(above[0], own[0], below[0]);
        let [t0, t1] = Self::add(above[1], own[1], below[1]);
        let first = Self::gate::<0x3a>(s0, t1, centre);
        Self::gate::<0x84>(s0, first, Self::gate::<0xbc>(s1, t0, t1))
    }
}

impl Rows for Avx2 {
    #[inline(always)]
    fn from_array(lanes: [u32; 16]) -> Self {
        let [low, high] = cast(lanes);
        Avx2(low, high)
    }
    #[inline(always)]
    fn to_array(self) -> [u32; 16] {
        cast([self.0, self.1])
    }
    #[inline(always)]
    fn shift_left<const BITS: u32>(self) -> Self {
        let by = cast([BITS; 8]);
        in_registers!(Avx2(
            _mm256_sllv_epi32(self.0, by),
            _mm256_sllv_epi32(self.1, by)
        ))
    }
    #[inline(always)]
    fn shift_right<const BITS: u32>(self) -> Self {
        let by = cast([BITS; 8]);
        in_registers!(Avx2(
            _mm256_srlv_epi32(self.0, by),
            _mm256_srlv_epi32(self.1, by)
        ))
    }
    /// The first half gets lanes 0, 2, 8, 10, 4, 6, 12 and 14, and the second the lane after each.
    #[inline(always)]
    fn dealt(self) -> Self {
        in_registers!(Avx2(
            cast(_mm256_shuffle_ps::<0x88>(cast(self.0), cast(self.1))),
            cast(_mm256_shuffle_ps::<0xdd>(cast(self.0), cast(self.1)))
        ))
    }
    #[inline(always)]
    fn gathered(self) -> Self {
        in_registers!(Avx2(
            _mm256_unpacklo_epi32(self.0, self.1),
            _mm256_unpackhi_epi32(self.0, self.1)
        ))
    }
    #[inline(always)]
    fn previous_lanes(self) -> Self {
        let order = cast([7, 0, 5, 2, 1, 4, 3, 6_u32]);
        in_registers!(Avx2(_mm256_permutevar8x32_epi32(self.1, order), self.0))
    }
    #[inline(always)]
    fn next_lanes(self) -> Self {
        let order = cast([1, 4, 3, 6, 5, 2, 7, 0_u32]);
        in_registers!(Avx2(self.1, _mm256_permutevar8x32_epi32(self.0, order)))
    }
    #[inline(always)]
    fn lanes_with(self, columns: u32) -> u16 {
        let Avx2(low, high) = self & Self::splat(columns);
        in_registers!({
            let zero = _mm256_setzero_si256();
            let low = _mm256_movemask_ps(cast(_mm256_cmpeq_epi32(low, zero)));
            let high = _mm256_movemask_ps(cast(_mm256_cmpeq_epi32(high, zero)));
            !(low | high << 8) as u16
        })
    }
}
