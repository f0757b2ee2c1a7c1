//! 64 cells at a time.
//!
//! A loop over the lanes of a chunk has a fixed length, so the compiler turns it into the vector
//! instructions of whichever [`Kernel`](crate::Kernel) it is inlined into.

use bytemuck::Pod;
use num_traits::PrimInt;

pub(super) const CHUNK: usize = 64;

pub(super) type Chunk<T> = [T; CHUNK];

/// An unsigned integer that holds a sum. All arithmetic wraps.
pub(super) trait Lane: Pod + Default + PrimInt {
    fn of(value: i64) -> Self;
    /// From a signed byte.
    fn widen(byte: u8) -> Self;
    fn index(self) -> usize;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
}

macro_rules! lane {
    ($($integer:ty),*) => {$(
        impl Lane for $integer {
            #[inline(always)]
            fn of(value: i64) -> Self {
                value as Self
            }
            #[inline(always)]
            fn widen(byte: u8) -> Self {
                byte as i8 as Self
            }
            #[inline(always)]
            fn index(self) -> usize {
                self as usize
            }
            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }
            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }
            #[inline(always)]
            fn times(self, other: Self) -> Self {
                self.wrapping_mul(other)
            }
        }
    )*};
}
lane!(u8, u16, u32);

/// Adds lane by lane.
#[inline(always)]
pub(super) fn add<L: Lane>(to: &mut Chunk<L>, more: &Chunk<L>) {
    for lane in 0..CHUNK {
        to[lane] = to[lane].plus(more[lane]);
    }
}

#[inline(always)]
pub(super) fn subtract<L: Lane>(from: &mut Chunk<L>, less: &Chunk<L>) {
    for lane in 0..CHUNK {
        from[lane] = from[lane].minus(less[lane]);
    }
}

#[inline(always)]
pub(super) fn chunk_at<T>(values: &[T], at: usize) -> &Chunk<T> {
    &values[at..at + CHUNK].as_chunks().0[0]
}

#[inline(always)]
pub(super) fn chunk_at_mut<T>(values: &mut [T], at: usize) -> &mut Chunk<T> {
    &mut values[at..at + CHUNK].as_chunks_mut().0[0]
}

/// All bits set in the first `count` lanes, and none in the others.
#[inline(always)]
pub(super) fn first_lanes(count: usize) -> &'static Chunk<u8> {
    static STEP: [[u8; CHUNK]; 2] = [[!0; CHUNK], [0; CHUNK]];
    chunk_at(STEP.as_flattened(), CHUNK - count.min(CHUNK))
}

/// Room for `count` values that starts on a cache line. It holds whatever it held.
#[inline(always)]
pub(super) fn aligned<L: Lane>(room: &mut Vec<u8>, count: usize) -> &mut [L] {
    let bytes = count * size_of::<L>();
    if room.len() < bytes + CHUNK {
        *room = vec![0; bytes + bytes / 8 + CHUNK];
    }
    let skip = room.as_ptr().addr().wrapping_neg() % CHUNK;
    bytemuck::cast_slice_mut(&mut room[skip..skip + bytes])
}

#[inline(always)]
pub(super) fn zeros(room: &mut Vec<u8>, count: usize) -> &mut [u8] {
    let bytes = aligned(room, count);
    bytes.fill(0);
    bytes
}
