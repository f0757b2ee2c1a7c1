//! What the threads of one attempt at a jump share.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use parking_lot::Mutex;

use super::branches::Branches;
use super::plan::Plan;
use crate::Control;
use crate::backends::compiled::CompiledRule;
use crate::clock::Deadline;
use crate::meter::Allowance;
use crate::tree::{Full, Heap, Level, NodeId, Store};

/// The work of the look-ups for a node above the base case, and of storing a base case's leaf.
const NODE_WORK: f64 = 125.0;
const LEAF_WORK: f64 = 105.0;
/// Those look-ups miss the processor's cache more often as the heap grows. Each doubling of the
/// heap beyond `CACHED_BYTES` adds `MISS_SHARE` to their prices.
const CACHED_BYTES: usize = 4 << 20;
const MISS_SHARE: f64 = 0.13;

/// Why a job ended early.
#[derive(Clone, Copy)]
pub(super) enum Stop {
    Full(Full),
    Cancelled,
    /// The allowance is used up, or the deadline has passed.
    Pause,
    /// Another thread waits for the heap.
    Wanted,
    /// A learned rule lacks a transition.
    Unlearned,
}

/// The job's [`Stop`] is set, and this thread is unwinding.
pub(crate) struct Halted;

/// What a job is to do, and when it must stop.
pub(super) struct Task<'a> {
    pub(super) rule: &'a CompiledRule,
    pub(super) plan: &'a Plan,
    pub(super) control: &'a Control,
    pub(super) report: &'a (dyn Fn(f64) + Sync),
    pub(super) allowance: Allowance<'a>,
    pub(super) deadline: Deadline<'a>,
    /// After this it also stops if any thread is `waiting` for the heap.
    pub(super) turn_end: Deadline<'a>,
    pub(super) waiting: &'a AtomicUsize,
    pub(super) batch: usize,
    pub(super) parallel: bool,
}

/// One attempt at a jump, shared by its threads.
pub(super) struct Job<'a> {
    pub(super) task: Task<'a>,
    pub(super) heap: &'a Heap,
    pub(super) store: &'a Store,
    /// Whether uses of records are counted for the collector. That starts once the heap has
    /// `warm_bytes` in use, and so is near a collection.
    is_warm: AtomicBool,
    warm_bytes: usize,
    pub(super) is_memory_scarce: bool,
    pub(super) base_level: Level,
    pub(super) node_work: f64,
    pub(super) leaf_work: f64,
    pub(super) stop: OnceLock<Stop>,
    pub(super) branches: Mutex<Branches>,
}

/// Where a batch lies in the jump, for reporting progress.
#[derive(Clone, Copy)]
pub(super) struct Progress {
    /// Generations' worth of work before it.
    pub(super) start: f64,
    /// Its share of the pattern's area.
    pub(super) share: f64,
}

impl Progress {
    pub(super) const WHOLE: Progress = Progress {
        start: 0.0,
        share: 1.0,
    };

    /// Where the jump is once this batch has been advanced by so many generations.
    #[inline(always)]
    pub(super) fn after(self, generations: f64) -> Progress {
        Progress {
            start: self.start + self.share * generations,
            ..self
        }
    }
}

impl<'a> Job<'a> {
    pub(super) fn new(heap: &'a Heap, task: Task<'a>, reached: f64) -> Job<'a> {
        let used_bytes = heap.used_bytes();
        let doublings = (used_bytes / CACHED_BYTES).max(1).ilog2();
        let slowness = 1.0 + MISS_SHARE * f64::from(doublings);
        let warm_bytes = heap.warm_bytes();
        Job {
            node_work: NODE_WORK * slowness,
            leaf_work: LEAF_WORK * slowness,
            task,
            heap,
            store: heap.store(),
            is_warm: AtomicBool::new(used_bytes >= warm_bytes),
            warm_bytes,
            is_memory_scarce: heap.is_scarce(),
            base_level: heap.store().leaf_level() + 1,
            stop: OnceLock::new(),
            branches: Mutex::new(Branches::new(reached)),
        }
    }

    #[inline(always)]
    pub(super) fn is_warm(&self) -> bool {
        self.is_warm.load(Relaxed)
    }

    #[cold]
    pub(super) fn halt(&self, stop: Stop) -> Halted {
        self.stop.get_or_init(|| stop);
        Halted
    }

    /// Reports a branch's progress, and halts the job if it must pause or let another thread in.
    #[cold]
    pub(super) fn check_in(&self, branch: usize, progress: Progress) -> Result<(), Halted> {
        let reached = self.branches.lock().check_in(branch, progress.start);
        (self.task.report)(reached);
        if !self.is_warm() && self.heap.used_bytes() >= self.warm_bytes {
            self.is_warm.store(true, Relaxed);
        }
        if self.task.allowance.is_used_up() || self.task.deadline.has_passed() {
            return Err(self.halt(Stop::Pause));
        } else if self.task.waiting.load(Relaxed) > 0 && self.task.turn_end.has_passed() {
            return Err(self.halt(Stop::Wanted));
        }
        Ok(())
    }

    /// Claims the `nodes` at these `places` whose results are unknown, starts to fetch their
    /// children, and lists them in `claimed`. Returns how many they are.
    #[inline(never)]
    pub(super) fn claim(
        &self,
        level: Level,
        nodes: &[NodeId],
        places: &[u16],
        claimed: &mut [NodeId],
    ) -> usize {
        let records = self.store.records();
        let mut claims = 0;
        for node in places.iter().map(|&place| nodes[usize::from(place)]) {
            let record = records.get(node);
            let result = record.result();
            // With no lock, two threads may both claim a record. This may also hide a result that another
            // has just stored, and leave the record pending with no owner. Whoever then lacks the result
            // computes it again, which costs less than the lock would.
            if !result.is_known() {
                record.set_result(NodeId::PENDING);
            }
            // A branch on this would often be mispredicted.
            claimed[claims] = node;
            claims += usize::from(result == NodeId::UNKNOWN);
        }
        for &node in &claimed[..claims] {
            let children = records.get(node).key().quad();
            if level == self.base_level {
                (children.iter()).for_each(|&leaf| self.store.prefetch_leaf(leaf));
            } else {
                children.iter().for_each(|&child| records.prefetch(child));
            }
        }
        claims
    }
}
