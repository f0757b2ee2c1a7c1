//! Catching a stale [`NodeId`] in debug builds.
//!
//! A slot's *stamp* counts how often the collector has freed it. An id carries the low bits of the
//! stamp that its slot had when the node was made, and each read compares the two. So an id that
//! has outlived its node panics, whether the slot is still free or holds another node by now. It
//! escapes only if the slot has been freed an exact multiple of eight times since.
//!
//! In a release build ids have no such bits, the types here have no size, and their methods are
//! empty.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::NodeId;
use super::pages::Source;
use super::segments::{Segments, View};

/// Whether this build checks ids, and poisons the slots that it frees.
pub(super) const CHECKS_IDS: bool = cfg!(debug_assertions);
/// Slots in a segment of stamps, in binary digits.
const SHIFT: u32 = 18;
/// An array of this length is an `Option` that takes no room in a release build.
const IF_CHECKED: usize = CHECKS_IDS as usize;

/// The stamps of one kind of slot. Their byte a slot is not counted against the memory limit, so
/// that a debug build collects when a release build does.
pub(super) struct Stamps([Segments<AtomicU8, SHIFT>; IF_CHECKED]);

impl Stamps {
    pub(super) fn new(source: Source) -> Option<Stamps> {
        let tables = (0..IF_CHECKED).map(|_| Segments::new(source, 1));
        let tables: Vec<_> = tables.collect::<Option<_>>()?;
        tables.try_into().ok().map(Stamps)
    }

    /// Gives `slot` a stamp, if the system allows.
    pub(super) fn extend_to(&self, slot: usize) -> bool {
        self.0.iter().all(|table| table.extend_to(slot))
    }

    /// Makes every id that names this slot stale.
    pub(super) fn note_freed(&self, slot: u32) {
        for table in &self.0 {
            let stamp = table.view().get(slot);
            stamp.store(stamp.load(Relaxed).wrapping_add(1), Relaxed);
        }
    }

    #[inline(always)]
    pub(super) fn view(&self) -> StampsView<'_> {
        StampsView(self.0.each_ref().map(Segments::view))
    }
}

/// [`Stamps`], borrowed.
#[derive(Clone, Copy)]
pub(super) struct StampsView<'a>([View<'a, AtomicU8, SHIFT>; IF_CHECKED]);

impl StampsView<'_> {
    /// The present stamp of a slot.
    #[inline(always)]
    pub(super) fn of(self, slot: u32) -> u8 {
        match self.0.first() {
            Some(table) => table.get(slot).load(Relaxed),
            None => 0,
        }
    }

    /// Panics if the node has been collected.
    #[inline(always)]
    pub(super) fn check(self, node: NodeId) {
        if CHECKS_IDS && !(node.is_known() && node.has_stamp(self.of(node.slot()))) {
            stale(node);
        }
    }
}

#[cold]
fn stale(node: NodeId) -> ! {
    panic!("a stale node id: {node:x?} has been collected, or never named a node")
}
