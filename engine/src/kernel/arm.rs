//! The entry point that selects NEON, and [`Half`] in two of its registers.
//!
//! Every AArch64 system that has Rust's standard library has NEON. That is what makes the
//! intrinsics here safe to execute. Where the target also has SHA3, as Apple's does, the compiler
//! joins pairs of gates into `EOR3` and `BCAX`.

#![allow(unsafe_code)]

use std::arch::aarch64::*;
use std::arch::{asm, is_aarch64_feature_detected};

use bytemuck::cast;

use super::halves::{Half, Pair};
use super::portable::Portable;
use super::{Bits, Kernel, VectorWork};

#[inline]
pub(super) fn supports(kernel: Kernel) -> bool {
    kernel == Kernel::Portable || kernel == Kernel::Neon && is_aarch64_feature_detected!("neon")
}

#[inline]
pub(super) fn run<W: VectorWork>(kernel: Kernel, work: W) -> W::Output {
    #[inline(never)]
    fn with<H: Half, W: VectorWork>(work: W) -> W::Output {
        work.run::<Pair<H>>()
    }
    match kernel {
        Kernel::Neon => with::<Neon, W>(work),
        _ => with::<Portable, W>(work),
    }
}

#[inline(always)]
pub(super) fn prefetch(address: *const u8) {
    // SAFETY: a prefetch never faults, and changes nothing that a program can see.
    unsafe {
        asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags))
    }
}

/// Lanes 0 and 1, and lanes 2 and 3.
#[derive(Clone, Copy)]
struct Neon(uint64x2_t, uint64x2_t);

/// Runs intrinsics that touch no memory.
macro_rules! simd {
    ($body:expr) => {
        // SAFETY: the processor has the instructions (see the module's header).
        unsafe { $body }
    };
}

macro_rules! in_both {
    ($intrinsic:ident($a:expr, $b:expr)) => {
        simd!(Neon($intrinsic($a.0, $b.0), $intrinsic($a.1, $b.1)))
    };
}

macro_rules! operator {
    ($name:ident, $method:ident, $intrinsic:ident) => {
        impl std::ops::$name for Neon {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                in_both!($intrinsic(self, other))
            }
        }
    };
}
operator!(BitAnd, bitand, vandq_u64);
operator!(BitOr, bitor, vorrq_u64);
operator!(BitXor, bitxor, veorq_u64);

impl Neon {
    /// To the right, if `bits` is negative.
    #[inline(always)]
    fn shift(self, bits: i64) -> Self {
        let bits = cast([bits; 2]);
        simd!(Neon(vshlq_u64(self.0, bits), vshlq_u64(self.1, bits)))
    }

    /// The lanes that the low two pairs of bits name. For a constant, that is one instruction at most.
    #[inline(always)]
    fn pick(self, order: i32) -> uint64x2_t {
        let a = if order & 2 == 0 { self.0 } else { self.1 };
        let b = if order & 8 == 0 { self.0 } else { self.1 };
        simd!(match (order & 1, order >> 2 & 1) {
            (0, 0) => vzip1q_u64(a, b),
            (0, _) => vcopyq_laneq_u64::<1, 1>(a, b),
            (_, 0) => vextq_u64::<1>(a, b),
            (_, _) => vzip2q_u64(a, b),
        })
    }
}

impl Bits for Neon {
    #[inline(always)]
    fn without(self, other: Self) -> Self {
        in_both!(vbicq_u64(self, other))
    }
    #[inline(always)]
    fn shift_left<const BITS: u32>(self) -> Self {
        self.shift(i64::from(BITS))
    }
    #[inline(always)]
    fn shift_right<const BITS: u32>(self) -> Self {
        self.shift(-i64::from(BITS))
    }
    #[inline(always)]
    fn nonzero_lanes(self) -> u8 {
        let any = simd!(vpmaxq_u32(cast(self.0), cast(self.1)));
        let bits = simd!(vandq_u32(vtstq_u32(any, any), cast([1_u32, 2, 4, 8])));
        simd!(vaddvq_u32(bits)) as u8
    }
}

impl Half for Neon {
    const KERNEL: Kernel = Kernel::Neon;

    #[inline(always)]
    fn from_array([a, b, c, d]: [u64; 4]) -> Self {
        Neon::from_pairs([a, b], [c, d])
    }
    #[inline(always)]
    fn to_array(self) -> [u64; 4] {
        cast([self.0, self.1])
    }
    #[inline(always)]
    fn from_pairs(low: [u64; 2], high: [u64; 2]) -> Self {
        Neon(cast(low), cast(high))
    }
    #[inline(always)]
    fn permute<const ORDER: i32>(self) -> Self {
        Neon(self.pick(ORDER), self.pick(ORDER >> 4))
    }
    #[inline(always)]
    fn with_first(self, other: Self) -> Self {
        Neon(simd!(vcopyq_laneq_u64::<0, 0>(self.0, other.0)), self.1)
    }
    #[inline(always)]
    fn with_last(self, other: Self) -> Self {
        Neon(self.0, simd!(vcopyq_laneq_u64::<1, 1>(self.1, other.1)))
    }
    #[inline(always)]
    fn interleave(self, other: Self) -> [Self; 2] {
        [
            in_both!(vzip1q_u64(self, other)),
            in_both!(vzip2q_u64(self, other)),
        ]
    }
    #[inline(always)]
    fn zip_pairs(self, other: Self) -> [Self; 2] {
        [Neon(self.0, other.0), Neon(self.1, other.1)]
    }
}

#[test]
fn neon_is_chosen_and_the_portable_kernel_remains() {
    assert_eq!(Kernel::available(), [Kernel::Neon, Kernel::Portable]);
}
