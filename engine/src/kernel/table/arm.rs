//! Byte shuffles on AArch64: NEON's `TBL` looks a row of cells up in a 64-entry page.

#![allow(unsafe_code)]
// Each body below is intrinsics alone, all under the one condition that `Bytes` states.
#![allow(unsafe_op_in_unsafe_fn)]

use std::arch::aarch64::*;

use super::Field;
use super::shuffle::{Bytes, Program};
use crate::kernel::Kernel;
use crate::rule::DecisionTree;

pub(super) struct Shuffler(Program);

impl Shuffler {
    /// A way to shuffle within `kernel`, if there is one for this tree.
    pub(super) fn new(tree: &DecisionTree, kernel: Kernel) -> Option<Shuffler> {
        match kernel {
            Kernel::Neon => Program::new::<uint8x16_t>(tree).map(Shuffler),
            _ => None,
        }
    }

    pub(super) fn step(&self, leaves: [&[u8; 64]; 4], generations: u32) -> [u8; 64] {
        let mut field = Field::new(leaves);
        // SAFETY: every AArch64 system that has the standard library has NEON.
        unsafe {
            if generations > 3 {
                self.0.generation::<uint8x16_t, 14>(&mut field, 1);
            }
            if generations > 2 {
                self.0.generation::<uint8x16_t, 12>(&mut field, 2);
            }
            if generations > 1 {
                self.0.generation::<uint8x16_t, 10>(&mut field, 3);
            }
            self.0.generation::<uint8x16_t, 8>(&mut field, 4);
        }
        field.centre(|state| state)
    }
}

impl Bytes for uint8x16_t {
    const LANES: usize = 16;
    const PAGE: usize = 64;
    /// Not timed: it allows about as many operations for each cell as AVX2's limit does.
    const MAX_PAGES: usize = 16;

    #[inline(always)]
    unsafe fn load(bytes: &[u8]) -> Self {
        vld1q_u8(bytes[..16].as_ptr())
    }

    #[inline(always)]
    unsafe fn store(self, bytes: &mut [u8]) {
        vst1q_u8(bytes[..16].as_mut_ptr(), self);
    }

    #[inline(always)]
    unsafe fn zero() -> Self {
        vdupq_n_u8(0)
    }

    #[inline(always)]
    unsafe fn add(self, other: Self) -> Self {
        vaddq_u8(self, other)
    }

    #[inline(always)]
    unsafe fn times(self, factor: u8) -> Self {
        vmulq_u8(self, vdupq_n_u8(factor))
    }

    #[inline(always)]
    unsafe fn locate(self, factor: u8, digit: Self) -> (Self, Self) {
        let low = vmlal_u8(
            vmovl_u8(vget_low_u8(digit)),
            vget_low_u8(self),
            vdup_n_u8(factor),
        );
        let high = vmlal_high_u8(vmovl_high_u8(digit), self, vdupq_n_u8(factor));
        let low_bytes = vuzp1q_u8(vreinterpretq_u8_u16(low), vreinterpretq_u8_u16(high));
        (
            vshrn_high_n_u16::<6>(vshrn_n_u16::<6>(low), high),
            vandq_u8(low_bytes, vdupq_n_u8(63)),
        )
    }

    #[inline(always)]
    unsafe fn shuffle(self, page: &[u8]) -> Self {
        vqtbl4q_u8(vld1q_u8_x4(page[..64].as_ptr()), self)
    }

    #[inline(always)]
    unsafe fn merge(self, other: Self, pages: Self, page: u8) -> Self {
        vbslq_u8(vceqq_u8(pages, vdupq_n_u8(page)), other, self)
    }
}
