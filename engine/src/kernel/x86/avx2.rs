//! [`Half`] for AVX2.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::jit::{Code, call_avx2};
use crate::kernel::halves::Half;
use crate::kernel::{Bits, Kernel};

#[derive(Clone, Copy)]
pub(super) struct Avx2(__m256i);

operator!(Avx2, BitAnd, bitand, _mm256_and_si256);
operator!(Avx2, BitOr, bitor, _mm256_or_si256);
operator!(Avx2, BitXor, bitxor, _mm256_xor_si256);

impl Bits for Avx2 {
    #[inline(always)]
    fn without(self, other: Self) -> Self {
        simd!(Avx2(_mm256_andnot_si256(other.0, self.0)))
    }
    #[inline(always)]
    fn shift_left<const BITS: u32>(self) -> Self {
        simd!(Avx2(_mm256_sllv_epi64(self.0, cast([u64::from(BITS); 4]))))
    }
    #[inline(always)]
    fn shift_right<const BITS: u32>(self) -> Self {
        simd!(Avx2(_mm256_srlv_epi64(self.0, cast([u64::from(BITS); 4]))))
    }
    #[inline(always)]
    fn nonzero_lanes(self) -> u8 {
        let zero = simd!(_mm256_cmpeq_epi64(self.0, _mm256_setzero_si256()));
        simd!(_mm256_movemask_pd(cast(zero))) as u8 ^ 15
    }
}

impl Half for Avx2 {
    const KERNEL: Kernel = Kernel::Avx2;

    #[inline(always)]
    fn from_array(lanes: [u64; 4]) -> Self {
        Avx2(cast(lanes))
    }
    #[inline(always)]
    fn to_array(self) -> [u64; 4] {
        cast(self.0)
    }
    #[inline(always)]
    fn from_pairs(low: [u64; 2], high: [u64; 2]) -> Self {
        simd!(Avx2(_mm256_set_m128i(cast(high), cast(low))))
    }
    #[inline(always)]
    fn permute<const ORDER: i32>(self) -> Self {
        simd!(Avx2(_mm256_permute4x64_epi64::<ORDER>(self.0)))
    }
    #[inline(always)]
    fn with_first(self, other: Self) -> Self {
        simd!(Avx2(_mm256_blend_epi32::<0x03>(self.0, other.0)))
    }
    #[inline(always)]
    fn with_last(self, other: Self) -> Self {
        simd!(Avx2(_mm256_blend_epi32::<0xc0>(self.0, other.0)))
    }
    #[inline(always)]
    fn interleave(self, other: Self) -> [Self; 2] {
        simd!([
            Avx2(_mm256_unpacklo_epi64(self.0, other.0)),
            Avx2(_mm256_unpackhi_epi64(self.0, other.0)),
        ])
    }
    #[inline(always)]
    fn zip_pairs(self, other: Self) -> [Self; 2] {
        simd!([
            Avx2(_mm256_permute2x128_si256::<0x20>(self.0, other.0)),
            Avx2(_mm256_permute2x128_si256::<0x31>(self.0, other.0)),
        ])
    }
    #[inline(always)]
    fn call(code: &Code, rows: [&[u64; 4]; 3]) -> Self {
        simd!(Avx2(call_avx2(code, rows)))
    }
}
