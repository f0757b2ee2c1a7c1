//! One piece of zeroed memory from the system, which never moves.

#![allow(unsafe_code)]

use std::cell::UnsafeCell;
use std::ops::{Deref, Range};
use std::ptr::NonNull;
use std::sync::atomic::{AtomicPtr, AtomicU8};

use super::buckets::Bucket;
use super::node::Record;
use system::{Map, map};

const HUGE_PAGE: usize = 2 << 20;
/// A multiple of the page size.
const PAGE: usize = if cfg!(target_arch = "x86_64") {
    4 << 10
} else {
    64 << 10
};
/// Less than this is not worth a huge page.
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

pub(super) struct Pages<T> {
    map: Map,
    start: NonNull<T>,
    len: usize,
    /// Where in the map huge pages are wanted from.
    huge_from: Option<usize>,
}

// SAFETY: `start` points into `map`, which is owned, so this is as safe to send as a `Box<[T]>`.
unsafe impl<T: Send> Send for Pages<T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for Pages<T> {}

impl<T: Shared> Pages<T> {
    /// `len` zeros. The first `sparse` bytes take memory only in small pages, as they are touched.
    pub(super) fn new(len: usize, sparse: usize) -> Option<Pages<T>> {
        let bytes = len.checked_mul(size_of::<T>())?;
        let huge = cfg!(target_os = "linux") && bytes > SMALL && bytes > sparse;
        let padded = match huge {
            true => (bytes - sparse).checked_next_multiple_of(HUGE_PAGE)? + sparse + HUGE_PAGE,
            false => bytes.max(1),
        };
        let map = map(padded).filter(|_| bytes <= SMALL || can_map(HEADROOM))?;
        let address = map.as_mut_ptr().addr();
        let huge_from = huge.then(|| (address + sparse).next_multiple_of(HUGE_PAGE) - address);
        let offset = huge_from.map_or(0, |boundary| boundary - sparse);
        let pages = Pages {
            start: NonNull::new(map.as_mut_ptr().wrapping_add(offset).cast())?,
            map,
            len,
            huge_from,
        };
        pages.prefer_huge(true);
        Some(pages)
    }

    /// Only advice: without huge pages all is slower, but as correct.
    pub(super) fn prefer_huge(&self, wanted: bool) {
        #[cfg(target_os = "linux")]
        if let Some(from) = self.huge_from {
            use memmap2::Advice::{HugePage, NoHugePage};
            let advice = if wanted { HugePage } else { NoHugePage };
            let _ = self.map.advise_range(advice, from, self.map.len() - from);
        }
        #[cfg(not(target_os = "linux"))]
        let _ = (wanted, self.huge_from);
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
        // SAFETY: the pages lie in the range, for which the caller answers.
        if from >= to || !unsafe { self.discard(from - self.map.as_mut_ptr().addr(), to - from) } {
            return 0..0;
        }
        let start = self.start.addr().get();
        (from - start).div_ceil(size_of::<T>())..(to - start) / size_of::<T>()
    }

    /// Takes back any released pages that `range` touches. Only macOS must be told: until then it
    /// counts them as free, and leaves them out of the process's memory.
    pub(super) fn reuse(&self, range: Range<usize>) {
        let values = &self[range];
        #[cfg(target_os = "macos")]
        if !values.is_empty() {
            let advice = memmap2::UncheckedAdvice::FreeReuse;
            let offset = values.as_ptr().addr() - self.map.as_mut_ptr().addr();
            // SAFETY: the bytes lie in the map, and this advice changes no page that is in use.
            let _ =
                unsafe { (self.map).unchecked_advise_range(advice, offset, size_of_val(values)) };
        }
        #[cfg(not(target_os = "macos"))]
        let _ = values;
    }

    /// # Safety
    /// As for `release`, of these bytes of the map.
    #[cfg(unix)]
    unsafe fn discard(&self, offset: usize, len: usize) -> bool {
        #[cfg(not(target_os = "macos"))]
        let advice = memmap2::UncheckedAdvice::DontNeed;
        #[cfg(target_os = "macos")]
        let advice = memmap2::UncheckedAdvice::FreeReusable;
        // SAFETY: `Shared` allows the bytes to turn to zeros, and nobody is reading them.
        unsafe { self.map.unchecked_advise_range(advice, offset, len).is_ok() }
    }

    /// # Safety
    /// As for `release`, of these bytes of the map.
    #[cfg(windows)]
    unsafe fn discard(&self, offset: usize, len: usize) -> bool {
        use windows_sys::Win32::System::Memory::{
            MEM_RESET, PAGE_READWRITE, VirtualAlloc, VirtualUnlock,
        };
        // What `DiscardVirtualMemory` is for, which Wine lacks.
        // SAFETY: the bytes are committed and writable, hold only integers, and are not being read.
        unsafe {
            let start = self.map.as_mut_ptr().add(offset).cast();
            let reset = !VirtualAlloc(start, len, MEM_RESET, PAGE_READWRITE).is_null();
            // On pages that are not locked this fails, and takes them out of the working set.
            VirtualUnlock(start, len);
            reset
        }
    }
}

impl<T: Shared> Deref for Pages<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the map holds `len` values from `start`, which is page-aligned; they began as
        // zeros, which `Shared` makes valid, and they are only ever shared.
        unsafe { std::slice::from_raw_parts(self.start.as_ptr(), self.len) }
    }
}

#[cfg(unix)]
mod system {
    pub(super) use memmap2::MmapRaw as Map;

    pub(super) fn map(bytes: usize) -> Option<Map> {
        let mut options = memmap2::MmapOptions::new();
        let map = options.len(bytes).no_reserve_swap().map_anon();
        map.ok().map(Map::from)
    }
}

/// Private memory, where `memmap2` would make a shared section. Windows never overcommits, so a
/// piece is reserved and committed at once, and a refusal comes here and not at a later write.
#[cfg(windows)]
mod system {
    use windows_sys::Win32::System::Memory::{
        MEM_COMMIT, MEM_RELEASE, MEM_RESERVE, PAGE_READWRITE, VirtualAlloc, VirtualFree,
    };

    pub(super) struct Map(*mut u8);

    pub(super) fn map(bytes: usize) -> Option<Map> {
        let kind = MEM_RESERVE | MEM_COMMIT;
        // SAFETY: the system chooses the address, so no memory in use is touched.
        let start = unsafe { VirtualAlloc(std::ptr::null(), bytes, kind, PAGE_READWRITE) };
        (!start.is_null()).then(|| Map(start.cast()))
    }

    impl Map {
        pub(super) fn as_mut_ptr(&self) -> *mut u8 {
            self.0
        }
    }

    impl Drop for Map {
        fn drop(&mut self) {
            // SAFETY: this is the whole of an allocation, and nothing borrows it any more.
            unsafe { VirtualFree(self.0.cast(), 0, MEM_RELEASE) };
        }
    }
}

/// Whether `bytes` more of address space can be had.
pub(super) fn can_map(bytes: usize) -> bool {
    map(bytes).is_some()
}
