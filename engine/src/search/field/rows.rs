//! Sixteen rows of 32 cells, and a generation of Life on two such values.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor};

use crate::Kernel;

/// The lanes of a window that are still right after a pass.
pub(super) const INNER_LANES: std::ops::Range<usize> = 2..14;

/// The few primitives in which the instruction sets differ. Bit `x` of a lane is column `x`.
pub(super) trait Rows:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    fn from_array(lanes: [u32; 16]) -> Self;
    fn to_array(self) -> [u32; 16];
    fn shift_left<const BITS: u32>(self) -> Self;
    fn shift_right<const BITS: u32>(self) -> Self;
    /// Lane `j` takes lane `j - 1`. What lane 0 takes is unspecified.
    fn previous_lanes(self) -> Self;
    /// Lane `j` takes lane `j + 1`. What lane 15 takes is unspecified.
    fn next_lanes(self) -> Self;
    /// Bit `j` is set where lane `j` has one of `columns`.
    fn lanes_with(self, columns: u32) -> u16;

    #[inline(always)]
    fn splat(lane: u32) -> Self {
        Self::from_array([lane; 16])
    }

    /// Writes the [`INNER_LANES`].
    #[inline(always)]
    fn store_inner(self, lanes: &mut [u32; 16]) {
        lanes[INNER_LANES].copy_from_slice(&self.to_array()[INNER_LANES]);
    }

    /// The low and the high bit of `a + b + c`. Calls that differ only in `c` share gates.
    #[inline(always)]
    fn add(a: Self, b: Self, c: Self) -> [Self; 2] {
        let half = a ^ b;
        [half ^ c, (a & b) | (half & c)]
    }

    /// Life's next state of `centre`, from the sums of the three rows around it. Calls that differ
    /// only in `third` share gates.
    #[inline(always)]
    fn decide(centre: Self, a: [Self; 2], b: [Self; 2], third: [Self; 2]) -> Self {
        let (half, [twos, fours]) = (a[0] ^ b[0], Self::add(a[1], b[1], a[0] & b[0]));
        let ones = half ^ third[0];
        let [twos, carry] = Self::add(twos, third[1], half & third[0]);
        // The nine cells add up to 3, or to 4 with a live centre. Eight or nine match neither.
        let fours = fours ^ carry;
        (twos ^ fours) & (ones ^ fours) & (ones | centre)
    }
}

/// A loop that is written once over [`Rows`], and compiled for each instruction set. Only code that
/// is inlined into `run` gets that set.
pub(super) trait RowsWork: Sized {
    type Output;
    fn run<V: Rows>(self) -> Self::Output;

    fn on(self, kernel: Kernel) -> Self::Output {
        match kernel {
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx512 | Kernel::Avx2 => super::x86::run(kernel, self),
            _ => self.run::<Portable>(),
        }
    }
}

/// One generation of Life on a window's even and odd rows.
#[inline(always)]
pub(super) fn life<V: Rows>([even, odd]: [V; 2]) -> [V; 2] {
    let upper = V::add(even.shift_left::<1>(), even.shift_right::<1>(), even);
    let lower = V::add(odd.shift_left::<1>(), odd.shift_right::<1>(), odd);
    let above = [lower[0].previous_lanes(), lower[1].previous_lanes()];
    let below = [upper[0].next_lanes(), upper[1].next_lanes()];
    [
        V::decide(even, upper, lower, above),
        V::decide(odd, upper, lower, below),
    ]
}

/// Plain Rust, which the compiler turns into SSE2 or NEON.
#[derive(Clone, Copy)]
pub(super) struct Portable([u32; 16]);

macro_rules! lanewise {
    ($($name:ident $method:ident),*) => {$(
        impl $name for Portable {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Portable(from_fn(|j| self.0[j].$method(other.0[j])))
            }
        }
    )*};
}
lanewise!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Rows for Portable {
    #[inline(always)]
    fn from_array(lanes: [u32; 16]) -> Self {
        Portable(lanes)
    }
    #[inline(always)]
    fn to_array(self) -> [u32; 16] {
        self.0
    }
    #[inline(always)]
    fn shift_left<const BITS: u32>(self) -> Self {
        Portable(from_fn(|j| self.0[j] << BITS))
    }
    #[inline(always)]
    fn shift_right<const BITS: u32>(self) -> Self {
        Portable(from_fn(|j| self.0[j] >> BITS))
    }
    #[inline(always)]
    fn previous_lanes(self) -> Self {
        Portable(from_fn(|j| self.0[(j + 15) % 16]))
    }
    #[inline(always)]
    fn next_lanes(self) -> Self {
        Portable(from_fn(|j| self.0[(j + 1) % 16]))
    }
    #[inline(always)]
    fn lanes_with(self, columns: u32) -> u16 {
        (0..16).fold(0, |bits, j| bits | u16::from(self.0[j] & columns != 0) << j)
    }
}
