//! [`Half`] in plain Rust.

use std::ops::{BitAnd, BitOr, BitXor};

use super::halves::Half;
use super::{Bits, Kernel};

#[derive(Clone, Copy)]
pub(super) struct Portable([u64; 4]);

/// The value whose lane `j` is the expression.
macro_rules! lanes {
    ($j:ident => $lane:expr) => {{
        let mut lanes = [0; 4];
        for ($j, lane) in lanes.iter_mut().enumerate() {
            *lane = $lane;
        }
        Portable(lanes)
    }};
}

macro_rules! operator {
    ($name:ident, $method:ident) => {
        impl $name for Portable {
            type Output = Portable;
            #[inline(always)]
            fn $method(self, other: Portable) -> Portable {
                lanes!(j => self.0[j].$method(other.0[j]))
            }
        }
    };
}
operator!(BitAnd, bitand);
operator!(BitOr, bitor);
operator!(BitXor, bitxor);

impl Bits for Portable {
    #[inline(always)]
    fn without(self, other: Self) -> Self {
        lanes!(j => self.0[j] & !other.0[j])
    }
    #[inline(always)]
    fn shift_left<const BITS: u32>(self) -> Self {
        lanes!(j => self.0[j] << BITS)
    }
    #[inline(always)]
    fn shift_right<const BITS: u32>(self) -> Self {
        lanes!(j => self.0[j] >> BITS)
    }
    #[inline(always)]
    fn nonzero_lanes(self) -> u8 {
        (0..4).fold(0, |mask, j| mask | u8::from(self.0[j] != 0) << j)
    }
}

impl Half for Portable {
    const KERNEL: Kernel = Kernel::Portable;

    #[inline(always)]
    fn from_array(lanes: [u64; 4]) -> Self {
        Portable(lanes)
    }
    #[inline(always)]
    fn to_array(self) -> [u64; 4] {
        self.0
    }
    #[inline(always)]
    fn from_pairs([a, b]: [u64; 2], [c, d]: [u64; 2]) -> Self {
        Portable([a, b, c, d])
    }
    #[inline(always)]
    fn permute<const ORDER: i32>(self) -> Self {
        lanes!(j => self.0[ORDER as usize >> (2 * j) & 3])
    }
    #[inline(always)]
    fn with_first(mut self, other: Self) -> Self {
        self.0[0] = other.0[0];
        self
    }
    #[inline(always)]
    fn with_last(mut self, other: Self) -> Self {
        self.0[3] = other.0[3];
        self
    }
    #[inline(always)]
    fn interleave(self, other: Self) -> [Self; 2] {
        let (a, b) = (self.0, other.0);
        [
            Portable([a[0], b[0], a[2], b[2]]),
            Portable([a[1], b[1], a[3], b[3]]),
        ]
    }
    #[inline(always)]
    fn zip_pairs(self, other: Self) -> [Self; 2] {
        let ([a, b, c, d], [e, f, g, h]) = (self.0, other.0);
        [Portable([a, b, e, f]), Portable([c, d, g, h])]
    }
}
