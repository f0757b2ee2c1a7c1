//! The scratch space of the threads, which outlasts their jobs.

use parking_lot::Mutex;

use super::MAX_BATCH;
use super::base::Scratch;
use crate::backends::backend::Counts;
use crate::tree::{Answers, Cursors, Heap, Key, NodeId};

/// The most buffers that a kit keeps between jobs. A deeper recursion must allocate the rest again.
const KEPT_BUFFERS: usize = 128;

/// What one thread needs of its own.
pub(super) struct Kit {
    pub(super) cursors: Cursors,
    pub(super) scratch: Scratch,
    /// The keys of the round in hand.
    pub(super) keys: [Key; 9 * MAX_BATCH],
    /// Spare buffers. Each level of the recursion takes one, and puts it back when it returns.
    pub(super) buffers: Vec<Buffer>,
    /// What the interrupted calls had in hand, for the collector to spare.
    pub(super) busy: Vec<NodeId>,
    pub(super) counts: Counts,
}

/// The kits that no thread is using.
#[derive(Default)]
#[allow(clippy::vec_box, reason = "a kit is too large to move about")]
pub(super) struct Kits(Mutex<Vec<Box<Kit>>>);

impl Kits {
    pub(super) fn lend<R>(&self, work: impl FnOnce(&mut Kit) -> R) -> R {
        let kit = self.0.lock().pop();
        let mut kit = kit.unwrap_or_else(Kit::new);
        let outcome = work(&mut kit);
        self.0.lock().push(kit);
        outcome
    }

    /// Ends a job. Returns the nodes that it was in the middle of, and what it has done.
    pub(super) fn finish(&self, heap: &mut Heap) -> (Vec<NodeId>, Counts) {
        let mut busy = Vec::new();
        let mut counts = Counts::default();
        for kit in self.0.lock().iter_mut() {
            heap.give_back(&mut kit.cursors);
            busy.append(&mut kit.busy);
            kit.buffers.truncate(KEPT_BUFFERS);
            counts += std::mem::take(&mut kit.counts);
        }
        (busy, counts)
    }
}

impl Kit {
    // Inlined, a kit would take room on the stack at every level.
    #[inline(never)]
    fn new() -> Box<Kit> {
        Box::new(Kit {
            cursors: Cursors::default(),
            scratch: Scratch::default(),
            keys: [Key::default(); _],
            buffers: Vec::new(),
            busy: Vec::new(),
            counts: Counts::default(),
        })
    }
}

/// Room for the [`Rounds`] of a batch.
#[derive(Default)]
pub(super) struct Buffer {
    nodes: Vec<NodeId>,
    places: Vec<u16>,
}

/// For each node of a batch: its nine squares, its four and its result.
pub(super) struct Rounds<'a> {
    pub(super) nine: Answers<'a>,
    pub(super) four: Answers<'a>,
    pub(super) one: Answers<'a>,
    /// Room for the squares of a round that lack their results.
    pub(super) claimed: &'a mut [NodeId],
}

impl Buffer {
    /// The searches for each node of a batch.
    const ANSWERS: usize = 9 + 4 + 1;
    /// The ids for each node of a batch: a record and a result for each search, and nine claims.
    const SLOTS: usize = 2 * Self::ANSWERS + 9;

    /// For one list of so many searches: their answers, and room for those that lack their results.
    pub(super) fn answers(&mut self, searches: usize) -> (Answers<'_>, &mut [NodeId]) {
        let mut room = self.room(searches.div_ceil(9));
        (Answers::take(&mut room, searches), room.0)
    }

    #[inline(always)]
    fn room(&mut self, count: usize) -> (&mut [NodeId], &mut [u16]) {
        if self.nodes.len() < Self::SLOTS * count {
            self.nodes.resize(Self::SLOTS * count, NodeId::EMPTY);
            self.places.resize(Self::ANSWERS * count, 0);
        }
        (&mut self.nodes, &mut self.places)
    }

    /// For so many nodes. The answers start with stale ids.
    #[inline(always)]
    pub(super) fn rounds(&mut self, count: usize) -> Rounds<'_> {
        let mut room = self.room(count);
        Rounds {
            nine: Answers::take(&mut room, 9 * count),
            four: Answers::take(&mut room, 4 * count),
            one: Answers::take(&mut room, count),
            claimed: room.0,
        }
    }
}
