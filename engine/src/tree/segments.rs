//! Arrays that grow a segment at a time, so that their values never move and they take address
//! space only as they need it. Any thread may read while another adds a segment.

#![allow(unsafe_code)]

use std::cell::UnsafeCell;
use std::ops::Range;
use std::sync::atomic::{AtomicPtr, Ordering::*};

use parking_lot::Mutex;

use super::pages::{Pages, Shared, Source};
use super::slots::CHUNK;

/// The first segment starts with this much in small pages, so that a small universe stays small.
const SMALL_START: usize = 256 << 10;
/// Leaves in a segment, in binary digits: at least a huge page.
const LEAF_SHIFT: u32 = 16;

/// Up to 2^32 slots of `width` values each, in segments of `2^SHIFT` slots.
pub(super) struct Segments<T, const SHIFT: u32> {
    /// Where each segment starts, or null. There is an entry for every `u32`.
    starts: Pages<AtomicPtr<T>>,
    /// Owns what `starts` points to. It only grows.
    segments: Mutex<Vec<Pages<T>>>,
    source: Source,
    width: usize,
}

/// The slots of [`Segments`], borrowed so that their table's address stays in a register.
pub(super) struct View<'a, T, const SHIFT: u32>(&'a [AtomicPtr<T>]);

impl<T, const SHIFT: u32> Copy for View<'_, T, SHIFT> {}

impl<T, const SHIFT: u32> Clone for View<'_, T, SHIFT> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<'a, T: Shared, const SHIFT: u32> View<'a, T, SHIFT> {
    #[inline(always)]
    fn locate(self, slot: u32) -> (*const T, usize) {
        // SAFETY: `Segments::new` made an entry for every value of the slot's high bits.
        let start = unsafe { self.0.get_unchecked((slot >> SHIFT) as usize) };
        (start.load(Acquire), slot as usize % (1 << SHIFT))
    }

    /// The first value of a slot of width 1, which panics if its segment does not exist.
    #[inline(always)]
    pub(super) fn get(self, slot: u32) -> &'a T {
        let (start, offset) = self.locate(slot);
        assert!(!start.is_null());
        // SAFETY: a segment has at least 2^SHIFT values, and lives as long as its `Segments`.
        unsafe { &*start.add(offset) }
    }

    /// Where a slot would be, for a prefetch.
    #[inline(always)]
    pub(super) fn address(self, slot: u32, width: usize) -> *const T {
        let (start, offset) = self.locate(slot);
        start.wrapping_add(offset * width)
    }
}

impl<T: Shared, const SHIFT: u32> Segments<T, SHIFT> {
    const SLOTS: usize = 1 << SHIFT;

    /// With its first segment. `width` is not zero.
    pub(super) fn new(source: Source, width: usize) -> Option<Self> {
        assert!(width > 0);
        let segments = Segments {
            starts: Pages::new(source, 1 << (32 - SHIFT), usize::MAX)?,
            segments: Mutex::default(),
            source,
            width,
        };
        segments.extend_to(0).then_some(segments)
    }

    #[inline(always)]
    pub(super) fn view(&self) -> View<'_, T, SHIFT> {
        View(&self.starts)
    }

    /// The values of `count` slots that lie in one segment.
    #[inline(always)]
    pub(super) fn slice(&self, slot: u32, count: usize) -> &[T] {
        let (start, offset) = self.view().locate(slot);
        assert!(!start.is_null() && count <= Self::SLOTS - offset);
        // SAFETY: a segment has `width` values for each slot, and lives as long as `self`.
        unsafe { std::slice::from_raw_parts(start.add(offset * self.width), count * self.width) }
    }

    /// Adds segments until `slot` exists. Says whether the system allowed that.
    pub(super) fn extend_to(&self, slot: usize) -> bool {
        if !self.starts[slot >> SHIFT].load(Relaxed).is_null() {
            return true;
        }
        let mut segments = self.segments.lock();
        while segments.len() <= slot >> SHIFT {
            let sparse = if segments.is_empty() { SMALL_START } else { 0 };
            let Some(pages) = Pages::<T>::new(self.source, Self::SLOTS * self.width, sparse) else {
                return false;
            };
            self.starts[segments.len()].store(pages.as_ptr().cast_mut(), Release);
            segments.push(pages);
        }
        true
    }

    /// Gives the pages of some chunks of one segment back, and returns the slots of the chunks that
    /// lay wholly in them. Those need [`reuse`](Self::reuse) before they are written.
    ///
    /// # Safety
    /// As for [`Pages::release`].
    pub(super) unsafe fn release(&self, slots: Range<usize>) -> Range<usize> {
        let (pages, first) = (
            &self.segments.lock()[slots.start >> SHIFT],
            slots.start >> SHIFT << SHIFT,
        );
        // Otherwise the kernel would fill the holes again to form huge pages.
        pages.prefer_huge(false);
        let values = (slots.start - first) * self.width..(slots.end - first) * self.width;
        // SAFETY: the caller's.
        let freed = unsafe { pages.release(values) };
        let chunk = CHUNK * self.width;
        let start = freed.start.next_multiple_of(chunk).min(freed.end);
        let end = (freed.end / chunk * chunk).max(start);
        // No `reuse` will come for a chunk that is only partly released, so its pages go back now.
        pages.reuse(freed.start..start);
        pages.reuse(end..freed.end);
        first + start / self.width..first + end / self.width
    }

    /// Takes back the pages of the released chunk that starts at `slot`.
    pub(super) fn reuse(&self, slot: usize) {
        let start = slot % Self::SLOTS * self.width;
        self.segments.lock()[slot >> SHIFT].reuse(start..start + CHUNK * self.width);
    }

    /// Says that the segment of `slot` has no released pages left.
    pub(super) fn note_whole(&self, slot: usize) {
        self.segments.lock()[slot >> SHIFT].prefer_huge(true);
    }
}

/// The leaves. They are plain words, not atomics, so that vector loads can read them.
///
/// That is free of races by the validity rule of [`NodeId`](super::NodeId): a slot is written only
/// by the thread whose cursor holds it, before the index publishes it with a release store, and is
/// not written again until the collector has found that nothing names it.
pub(super) struct Leaves(pub(super) Segments<UnsafeCell<u32>, LEAF_SHIFT>);

// SAFETY: see above.
unsafe impl Sync for Leaves {}

impl Leaves {
    pub(super) const SEGMENT_SLOTS: usize = 1 << LEAF_SHIFT;

    #[inline(always)]
    pub(super) fn address(&self, slot: u32) -> *const u32 {
        self.0.view().address(slot, self.0.width).cast()
    }

    #[inline(always)]
    pub(super) fn get(&self, slot: u32) -> &[u32] {
        let cells = self.0.slice(slot, 1);
        // SAFETY: a cell has the layout of its word, and `fill` and `release` leave named slots be.
        unsafe { std::slice::from_raw_parts(cells.as_ptr().cast(), cells.len()) }
    }

    /// # Safety
    /// No valid id may name the slot, and it must be the caller's alone: in its cursor and not yet
    /// published, or just freed by its collection.
    #[inline(always)]
    pub(super) unsafe fn fill(&self, slot: u32, leaf: &[u32]) {
        let target = UnsafeCell::raw_get(self.0.slice(slot, 1)[..leaf.len()].as_ptr());
        // SAFETY: the range was just checked, and nobody else can name this slot.
        unsafe { target.copy_from_nonoverlapping(leaf.as_ptr(), leaf.len()) }
    }
}
