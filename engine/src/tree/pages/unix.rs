//! Anonymous mappings on Unix.

use std::ops::Range;

use memmap2::{MmapOptions, MmapRaw, UncheckedAdvice};

use super::Piece;

const HUGE_PAGE: usize = 2 << 20;

pub(super) struct Mapping {
    map: MmapRaw,
    /// Where in the map the piece starts.
    offset: usize,
    /// Where in the map huge pages are wanted from.
    huge_from: Option<usize>,
}

impl Mapping {
    /// The first `sparse` bytes lie in small pages. On Linux, the rest lie in huge ones.
    pub(super) fn new(bytes: usize, sparse: usize) -> Option<Mapping> {
        let is_huge = cfg!(target_os = "linux") && bytes > sparse;
        let padded = match is_huge {
            true => (bytes - sparse).checked_next_multiple_of(HUGE_PAGE)? + sparse + HUGE_PAGE,
            false => bytes.max(1),
        };
        let map = MmapOptions::new().len(padded).no_reserve_swap().map_anon();
        let map = MmapRaw::from(map.ok()?);
        let address = map.as_mut_ptr().addr();
        let huge_from = is_huge.then(|| (address + sparse).next_multiple_of(HUGE_PAGE) - address);
        let mapping = Mapping {
            map,
            offset: huge_from.map_or(0, |boundary| boundary - sparse),
            huge_from,
        };
        mapping.prefer_huge(true);
        Some(mapping)
    }

    /// # Safety
    /// The bytes must lie in the piece, and the caller must be able to bear what the advice does.
    unsafe fn advise(&self, advice: UncheckedAdvice, bytes: Range<usize>) -> bool {
        let offset = self.offset + bytes.start;
        // SAFETY: the caller's.
        unsafe { self.map.unchecked_advise_range(advice, offset, bytes.len()) }.is_ok()
    }
}

// SAFETY: an anonymous map is zeroed, and is owned until the drop. `new` has left room for the
// bytes after the offset, which is a whole number of pages because `sparse` is.
unsafe impl Piece for Mapping {
    fn start(&self) -> *mut u8 {
        self.map.as_mut_ptr().wrapping_add(self.offset)
    }

    fn prefer_huge(&self, wanted: bool) {
        #[cfg(target_os = "linux")]
        if let Some(from) = self.huge_from {
            use memmap2::Advice::{HugePage, NoHugePage};
            let advice = if wanted { HugePage } else { NoHugePage };
            let _ = self.map.advise_range(advice, from, self.map.len() - from);
        }
        #[cfg(not(target_os = "linux"))]
        let _ = (wanted, self.huge_from);
    }

    unsafe fn discard(&self, bytes: Range<usize>) -> bool {
        #[cfg(not(target_os = "macos"))]
        let advice = UncheckedAdvice::DontNeed;
        #[cfg(target_os = "macos")]
        let advice = UncheckedAdvice::FreeReusable;
        // SAFETY: the caller allows the bytes to turn to zeros.
        unsafe { self.advise(advice, bytes) }
    }

    /// Until it is told, macOS counts the pages as free, and leaves them out of the process's memory.
    #[cfg(target_os = "macos")]
    unsafe fn reuse(&self, bytes: Range<usize>) {
        // SAFETY: the bytes lie in the piece, and this advice changes no page that is in use.
        unsafe { self.advise(UncheckedAdvice::FreeReuse, bytes) };
    }
}
