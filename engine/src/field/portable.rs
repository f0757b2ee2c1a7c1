//! [`Rows`] in the 128-bit vectors that every processor of the target has, such as SSE2 or NEON.

use std::ops::{BitAnd, BitOr, BitXor};

use bytemuck::cast;
use wide::u32x4;

use super::rows::Rows;

#[derive(Clone, Copy)]
pub(super) struct Portable([u32x4; 4]);

/// The value whose quarter `j` is the expression.
macro_rules! quarters {
    ($j:ident => $quarter:expr) => {{
        let mut quarters = [u32x4::ZERO; 4];
        for ($j, quarter) in quarters.iter_mut().enumerate() {
            *quarter = $quarter;
        }
        Portable(quarters)
    }};
}

macro_rules! operators {
    ($($name:ident $method:ident),*) => {$(
        impl $name for Portable {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                quarters!(j => self.0[j].$method(other.0[j]))
            }
        }
    )*};
}
operators!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Rows for Portable {
    #[inline(always)]
    fn from_array(lanes: [u32; 16]) -> Self {
        Portable(cast(lanes))
    }
    #[inline(always)]
    fn to_array(self) -> [u32; 16] {
        cast(self.0)
    }
    #[inline(always)]
    fn shift_left<const BITS: u32>(self) -> Self {
        quarters!(j => self.0[j] << BITS)
    }
    #[inline(always)]
    fn shift_right<const BITS: u32>(self) -> Self {
        quarters!(j => self.0[j] >> BITS)
    }
    /// Quarter `j` gets lanes `j`, `j + 4`, `j + 8` and `j + 12`.
    #[inline(always)]
    fn dealt(self) -> Self {
        Portable(u32x4::transpose(self.0))
    }
    #[inline(always)]
    fn gathered(self) -> Self {
        self.dealt()
    }
    #[inline(always)]
    fn previous_lanes(self) -> Self {
        let [first, second, third, last] = self.0;
        let [a, b, c, d] = last.to_array();
        Portable([u32x4::from_array([d, a, b, c]), first, second, third])
    }
    #[inline(always)]
    fn next_lanes(self) -> Self {
        let [first, second, third, last] = self.0;
        let [a, b, c, d] = first.to_array();
        Portable([second, third, last, u32x4::from_array([b, c, d, a])])
    }
    #[inline(always)]
    fn lanes_with(self, columns: u32) -> u16 {
        let mut empty = 0;
        for (j, quarter) in (self & Self::splat(columns)).0.into_iter().enumerate() {
            empty |= quarter.simd_eq(u32x4::ZERO).to_bitmask() << (4 * j);
        }
        !empty as u16
    }
}
