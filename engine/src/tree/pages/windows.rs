//! Private memory on Windows, where `memmap2` would make a shared section.

use std::ops::Range;

use windows_sys::Win32::System::Memory::{
    MEM_COMMIT, MEM_RELEASE, MEM_RESERVE, MEM_RESET, PAGE_READWRITE, VirtualAlloc, VirtualFree,
    VirtualUnlock,
};

use super::Piece;

/// Windows never overcommits, so a piece is reserved and committed at once, and a refusal comes
/// here and not at a later write.
pub(super) struct Mapping(*mut u8);

impl Mapping {
    /// All of it lies in small pages.
    pub(super) fn new(bytes: usize, _sparse: usize) -> Option<Mapping> {
        let kind = MEM_RESERVE | MEM_COMMIT;
        // SAFETY: the system chooses the address, so no memory in use is touched.
        let start = unsafe { VirtualAlloc(std::ptr::null(), bytes.max(1), kind, PAGE_READWRITE) };
        (!start.is_null()).then(|| Mapping(start.cast()))
    }
}

// SAFETY: committed pages are zeroed and page-aligned, and are owned until the drop.
unsafe impl Piece for Mapping {
    fn start(&self) -> *mut u8 {
        self.0
    }

    /// What `DiscardVirtualMemory` is for, which Wine lacks.
    unsafe fn discard(&self, bytes: Range<usize>) -> bool {
        // SAFETY: the bytes are committed and writable, hold only integers, and are not being read.
        unsafe {
            let start = self.0.add(bytes.start).cast();
            let is_reset = !VirtualAlloc(start, bytes.len(), MEM_RESET, PAGE_READWRITE).is_null();
            // On pages that are not locked this fails, and takes them out of the working set.
            VirtualUnlock(start, bytes.len());
            is_reset
        }
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: this is the whole of an allocation, and nothing borrows it any more.
        unsafe { VirtualFree(self.0.cast(), 0, MEM_RELEASE) };
    }
}
