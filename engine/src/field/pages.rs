//! The memory of a sheet. Most of it is never touched, and so should cost nothing.

use std::ops::{Deref, DerefMut};

use super::Sheet;

/// A sheet that starts empty. It is mapped where that can be done, since an allocator may clear all of it by hand.
pub(super) struct SheetPages(
    #[cfg(not(target_family = "wasm"))] memmap2::MmapMut,
    #[cfg(target_family = "wasm")] Vec<u32>,
);

impl SheetPages {
    #[cfg(not(target_family = "wasm"))]
    pub fn new() -> SheetPages {
        let layout = std::alloc::Layout::new::<Sheet>();
        let pages = memmap2::MmapMut::map_anon(layout.size())
            .unwrap_or_else(|_| std::alloc::handle_alloc_error(layout));
        // One cell would make a huge page resident. This is only advice, so it may fail.
        #[cfg(target_os = "linux")]
        let _ = pages.advise(memmap2::Advice::NoHugePage);
        SheetPages(pages)
    }

    #[cfg(target_family = "wasm")]
    pub fn new() -> SheetPages {
        SheetPages(vec![0; size_of::<Sheet>() / size_of::<u32>()])
    }
}

impl Deref for SheetPages {
    type Target = Sheet;

    #[inline(always)]
    fn deref(&self) -> &Sheet {
        (bytemuck::cast_slice(&self.0).first_chunk()).expect("it has the length of a sheet")
    }
}

impl DerefMut for SheetPages {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Sheet {
        (bytemuck::cast_slice_mut(&mut self.0).first_chunk_mut())
            .expect("it has the length of a sheet")
    }
}
