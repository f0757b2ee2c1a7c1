//! Finding what a collection keeps.

use std::ops::RangeInclusive;

use super::arena::Arena;
use super::slots::Bitmap;
use super::{NodeId, Store};
use crate::{Control, Error};

/// Heats that count as equal, the warmest first. Each grade costs a sweep of the heat.
const GRADES: [RangeInclusive<u8>; 5] = [48..=255, 16..=47, 8..=15, 3..=7, 1..=2];
/// Records marked at a time, so that their cache misses overlap.
const GROUP: usize = 64;
/// Slots searched for warm records at a time.
const SWEEP: usize = 4096;

pub(super) struct Marker<'a> {
    store: &'a Store,
    control: &'a Control,
    pub(super) live: [Bitmap; 2],
    pub(super) bytes: usize,
    slot_bytes: [usize; 2],
}

impl<'a> Marker<'a> {
    pub(super) fn new(store: &'a Store, arenas: &[Arena; 2], control: &'a Control) -> Marker<'a> {
        Marker {
            store,
            control,
            live: arenas.each_ref().map(Arena::empty_bitmap),
            bytes: 0,
            slot_bytes: arenas.each_ref().map(Arena::entry_bytes),
        }
    }

    pub(super) fn result(&self, node: NodeId) -> NodeId {
        self.store.record(node).result()
    }

    /// Marks records and their results, the warmest first, until `max_bytes` are marked.
    pub(super) fn mark_warm(&mut self, max_bytes: usize) -> Result<(), Error> {
        let slots = 64 * self.live[0].0.len();
        for grade in GRADES {
            for start in (0..slots).step_by(SWEEP).rev() {
                if self.bytes >= max_bytes {
                    return Ok(());
                } else if self.control.is_cancelled() {
                    return Err(Error::Cancelled);
                }
                let warm = self
                    .store
                    .heat()
                    .within(grade.clone(), start..slots.min(start + SWEEP));
                let mut roots = Vec::new();
                warm.for_each(|slot| {
                    let node = self.store.records().id(slot);
                    let result = self.result(node);
                    if result.is_known() {
                        roots.extend([node, result]);
                    }
                });
                self.mark(roots, max_bytes)?;
            }
        }
        Ok(())
    }

    /// Marks `roots` and all below them, taking up no new root once `max_bytes` are marked.
    pub(super) fn mark(&mut self, mut roots: Vec<NodeId>, max_bytes: usize) -> Result<(), Error> {
        roots.retain(|root| !root.is_empty());
        let records = self.store.records();
        let (mut stack, mut group) = (Vec::new(), [NodeId::EMPTY; GROUP]);
        while !stack.is_empty() || (!roots.is_empty() && self.bytes < max_bytes) {
            if self.control.is_cancelled() {
                return Err(Error::Cancelled);
            }
            let source = if stack.is_empty() {
                &mut roots
            } else {
                &mut stack
            };
            let mut len = 0;
            // Whether a node is marked cannot be predicted, so nothing here branches on it.
            for node in source.drain(source.len().saturating_sub(GROUP)..) {
                self.store.check(node);
                let arena = usize::from(node.is_leaf());
                let new = self.live[arena].insert_if(node.slot() as usize, !node.is_empty());
                self.bytes += usize::from(new) * self.slot_bytes[arena];
                group[len % GROUP] = node;
                len += usize::from(new & !node.is_leaf());
            }
            group[..len].iter().for_each(|&node| records.prefetch(node));
            for &node in &group[..len] {
                stack.extend(records.get(node).key().quad());
            }
        }
        Ok(())
    }
}
