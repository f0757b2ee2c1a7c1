//! Sixteen rows of 32 cells, and a generation of Life on two such values.

use std::ops::{BitAnd, BitOr, BitXor};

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
    /// In a [dealt](Self::dealt) value, lane `j` takes lane `j - 1`. What lane 0 takes is unspecified.
    fn previous_lanes(self) -> Self;
    /// In a dealt value, lane `j` takes lane `j + 1`. What lane 15 takes is unspecified.
    fn next_lanes(self) -> Self;
    /// Bit `j` is set where lane `j` has one of `columns`.
    fn lanes_with(self, columns: u32) -> u16;

    #[inline(always)]
    fn splat(lane: u32) -> Self {
        Self::from_array([lane; 16])
    }

    /// The lanes in the order in which they are cheapest to move by one.
    #[inline(always)]
    fn dealt(self) -> Self {
        self
    }

    /// Undoes [`dealt`](Self::dealt).
    #[inline(always)]
    fn gathered(self) -> Self {
        self
    }

    /// The columns that any lane has.
    #[inline(always)]
    fn columns(self) -> u32 {
        self.to_array().into_iter().fold(0, BitOr::bitor)
    }

    /// Writes the [`INNER_LANES`].
    #[inline(always)]
    fn store_inner(self, lanes: &mut [u32; 16]) {
        lanes[INNER_LANES].copy_from_slice(&self.to_array()[INNER_LANES]);
    }

    /// The low and the high bit of `a + b + c`.
    #[inline(always)]
    fn add(a: Self, b: Self, c: Self) -> [Self; 2] {
        let half = a ^ b;
        [half ^ c, (a & b) | (half & c)]
    }

    /// Life's next state of `centre`, from the sums of three cells above, below and in its `own` row.
    #[inline(always)]
    fn decide(centre: Self, above: [Self; 2], _own: [Self; 2], below: [Self; 2]) -> Self {
        // These two are halfway to `own`, so they cost nothing.
        let (west, east) = (centre.shift_left::<1>(), centre.shift_right::<1>());
        let [ones, carry] = Self::add(above[0], below[0], west ^ east);
        // Two or three neighbours make exactly one of these four twos.
        let [a, b, c, d] = [above[1], below[1], west & east, carry];
        (ones | centre) & ((a | b) ^ (c | d)) & (a ^ b ^ c ^ d)
    }
}

/// A loop that is written once over [`Rows`], and compiled for each instruction set. Only code that
/// is inlined into `run` gets that set.
pub(super) trait RowsWork {
    type Output;
    fn run<V: Rows>(self) -> Self::Output;
}

/// One generation of Life on a window's even and odd rows, which are [dealt](Rows::dealt).
#[inline(always)]
pub(super) fn life<V: Rows>([even, odd]: [V; 2]) -> [V; 2] {
    let upper = V::add(even.shift_left::<1>(), even.shift_right::<1>(), even);
    let lower = V::add(odd.shift_left::<1>(), odd.shift_right::<1>(), odd);
    let above = [lower[0].previous_lanes(), lower[1].previous_lanes()];
    let below = [upper[0].next_lanes(), upper[1].next_lanes()];
    [
        V::decide(even, above, upper, lower),
        V::decide(odd, upper, lower, below),
    ]
}
