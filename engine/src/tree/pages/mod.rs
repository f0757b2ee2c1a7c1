//! One piece of zeroed memory, which never moves. A [`Source`] says where it comes from.

#![allow(unsafe_code)]

mod allocated;
#[cfg(all(any(unix, windows), not(miri)))]
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod mapped;

use std::cell::UnsafeCell;
use std::hint::black_box;
use std::ops::{Deref, Range};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::ptr::NonNull;
use std::sync::atomic::{AtomicPtr, AtomicU8};

use super::buckets::Bucket;
use super::node::Record;
use allocated::Allocation;

/// What the start of every piece is a multiple of: a cache line.
const ALIGNMENT: usize = 64;
/// A multiple of the page size.
const PAGE: usize = if cfg!(target_arch = "x86_64") {
    4 << 10
} else {
    64 << 10
};
/// A piece of up to so many bytes is not worth a huge page.
const SMALL: usize = 512 << 10;
/// Address space that is left for the allocator and for stacks, which cannot fail gently.
const HEADROOM: usize = 48 << 20;

/// # Safety
/// All zeros must be a valid value, every byte must lie in an `UnsafeCell`, and the type must
/// need no drop.
pub(super) unsafe trait Shared {}
// SAFETY: only atomic integers.
unsafe impl Shared for Record {}
// SAFETY: only atomic integers.
unsafe impl Shared for Bucket {}
// SAFETY: an atomic integer.
unsafe impl Shared for AtomicU8 {}
// SAFETY: an atomic pointer, which is null when it is zero.
unsafe impl<T> Shared for AtomicPtr<T> {}
// SAFETY: an integer in a cell.
unsafe impl Shared for UnsafeCell<u32> {}

/// Where pages come from. The default is the best that the target has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Source {
    /// Mappings from the operating system. They can lie in huge pages, and be given back in parts.
    #[cfg(all(any(unix, windows), not(miri)))]
    #[default]
    System,
    /// Rust's allocator, which every target has. Freed slots are used again, but their memory goes
    /// back only with their store, and until then it counts against the limit.
    #[allow(
        dead_code,
        reason = "where the system maps pages, only tests choose it"
    )]
    #[cfg_attr(not(all(any(unix, windows), not(miri))), default)]
    Allocator,
}

impl Source {
    /// Whether the memory of freed slots can go back before their whole store does.
    pub(super) fn takes_pages_back(self) -> bool {
        self != Source::Allocator
    }

    /// `bytes` zeros, of which the first `sparse` lie in small pages. That is all of them, or a whole
    /// number of pages.
    fn take(self, bytes: usize, sparse: usize) -> Option<Box<dyn Piece>> {
        assert!(sparse >= bytes || sparse.is_multiple_of(PAGE));
        Some(match self {
            #[cfg(all(any(unix, windows), not(miri)))]
            Source::System => Box::new(mapped::Mapping::new(bytes, sparse)?),
            Source::Allocator => Box::new(Allocation::new(bytes)?),
        })
    }
}

/// Whether `bytes` more of address space can be had.
pub(super) fn can_map(bytes: usize) -> bool {
    // The compiler may take an allocation that nothing uses for a success.
    match Source::default() {
        #[cfg(all(any(unix, windows), not(miri)))]
        Source::System => black_box(Source::System.take(bytes, bytes)).is_some(),
        // Zeros would have to be written, and so take real memory.
        Source::Allocator => {
            let mut probe = Vec::<u8>::new();
            let is_granted = probe.try_reserve_exact(bytes).is_ok();
            black_box(probe);
            is_granted
        }
    }
}

/// The memory behind [`Pages`]. Ranges count bytes from its start.
///
/// # Safety
/// `start` must be a multiple of [`ALIGNMENT`], and point to as many bytes as were asked for. They
/// must begin as zeros, and any thread must be free to use them until the piece is dropped.
unsafe trait Piece {
    fn start(&self) -> *mut u8;

    /// Only advice: without huge pages all is slower, but as correct.
    fn prefer_huge(&self, _wanted: bool) {}

    /// Gives whole pages back to the system, and says whether it took them.
    ///
    /// # Safety
    /// The bytes must lie in the piece, nobody may be reading them, and they may turn to zeros.
    unsafe fn discard(&self, _bytes: Range<usize>) -> bool {
        false
    }

    /// Takes back any discarded pages that the bytes touch.
    ///
    /// # Safety
    /// The bytes must lie in the piece.
    unsafe fn reuse(&self, _bytes: Range<usize>) {}
}

pub(super) struct Pages<T> {
    piece: Box<dyn Piece>,
    start: NonNull<T>,
    len: usize,
}

// SAFETY: `start` points into `piece`, which is owned, so this is as safe to send as a `Box<[T]>`.
unsafe impl<T: Send> Send for Pages<T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for Pages<T> {}
// A piece has no state that a panic could leave half changed.
impl<T: RefUnwindSafe> RefUnwindSafe for Pages<T> {}
impl<T: RefUnwindSafe> UnwindSafe for Pages<T> {}

impl<T: Shared> Pages<T> {
    /// `len` zeros. The first `sparse` bytes take memory only in small pages, as they are touched.
    pub(super) fn new(source: Source, len: usize, sparse: usize) -> Option<Pages<T>> {
        const { assert!(align_of::<T>() <= ALIGNMENT) };
        let bytes = len.checked_mul(size_of::<T>())?;
        let is_small = bytes <= SMALL;
        let piece = source.take(bytes, if is_small { bytes } else { sparse })?;
        if !is_small && !can_map(HEADROOM) {
            return None;
        }
        let start = NonNull::new(piece.start().cast())?;
        Some(Pages { piece, start, len })
    }

    /// Only advice: without huge pages all is slower, but as correct.
    pub(super) fn prefer_huge(&self, wanted: bool) {
        self.piece.prefer_huge(wanted);
    }

    /// Gives the whole pages within `range` back to the system, and returns the part that it took.
    /// They can be used again after [`reuse`](Self::reuse), and then hold their old values or zeros.
    ///
    /// # Safety
    /// No thread may be reading the range, and no reference that takes it as plain values may exist.
    pub(super) unsafe fn release(&self, range: Range<usize>) -> Range<usize> {
        let span = self[range].as_ptr_range();
        let from = span.start.addr().next_multiple_of(PAGE);
        let to = span.end.addr() / PAGE * PAGE;
        if from >= to {
            return 0..0;
        }
        let start = self.start.addr().get();
        let bytes = from - start..to - start;
        // SAFETY: the pages lie in the range, for which the caller answers, and `Shared` allows zeros.
        if !unsafe { self.piece.discard(bytes.clone()) } {
            return 0..0;
        }
        bytes.start.div_ceil(size_of::<T>())..bytes.end / size_of::<T>()
    }

    /// Takes back any released pages that `range` touches.
    pub(super) fn reuse(&self, range: Range<usize>) {
        if !self[range.clone()].is_empty() {
            let bytes = range.start * size_of::<T>()..range.end * size_of::<T>();
            // SAFETY: indexing has checked the range.
            unsafe { self.piece.reuse(bytes) };
        }
    }
}

impl<T: Shared> Deref for Pages<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the piece holds `len` aligned values from `start`; they began as zeros, which
        // `Shared` makes valid, and they are only ever shared.
        unsafe { std::slice::from_raw_parts(self.start.as_ptr(), self.len) }
    }
}
