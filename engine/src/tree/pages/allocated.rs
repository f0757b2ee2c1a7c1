//! Memory from Rust's allocator, for targets that cannot map pages, such as WebAssembly and Miri.

use std::alloc::{Layout, alloc_zeroed, dealloc};
use std::ptr::NonNull;

use super::{ALIGNMENT, Piece};

/// The allocator takes back only a whole allocation, so no part of this is ever released.
pub(super) struct Allocation {
    first_byte: NonNull<u8>,
    layout: Layout,
}

impl Allocation {
    pub(super) fn new(bytes: usize) -> Option<Allocation> {
        // Asked for the alignment, the allocator would write the zeros, and so touch every page.
        let layout = Layout::array::<u8>(bytes.checked_add(ALIGNMENT)?).ok()?;
        // SAFETY: the size is not zero.
        let first_byte = NonNull::new(unsafe { alloc_zeroed(layout) })?;
        Some(Allocation { first_byte, layout })
    }
}

// SAFETY: the allocation is zeroed, is owned until the drop, and has `ALIGNMENT` bytes to spare
// for rounding its start up.
unsafe impl Piece for Allocation {
    fn start(&self) -> *mut u8 {
        let first_byte = self.first_byte.as_ptr();
        first_byte.map_addr(|address| address.next_multiple_of(ALIGNMENT))
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        // SAFETY: `new` allocated it with this layout, and nothing borrows it any more.
        unsafe { dealloc(self.first_byte.as_ptr(), self.layout) }
    }
}
