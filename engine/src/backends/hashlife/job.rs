//! What the threads of one attempt at a jump share.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use parking_lot::Mutex;

use super::plan::Plan;
use crate::Control;
use crate::backends::compiled::CompiledRule;
use crate::clock::Deadline;
use crate::tree::{Full, Heap, Heat, Level, NodeId, Store};

/// Why a job ended early.
#[derive(Clone, Copy)]
pub(super) enum Stop {
    Full(Full),
    Cancelled,
    Deadline,
    /// Another thread waits for the heap.
    Wanted,
}

/// The job's [`Stop`] is set, and this thread is unwinding.
pub(super) struct Halted;

/// What a job is to do, and when it must stop.
pub(super) struct Task<'a> {
    pub(super) rule: &'a CompiledRule,
    pub(super) plan: &'a Plan,
    pub(super) control: &'a Control,
    pub(super) report: &'a (dyn Fn(f64) + Sync),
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
    pub(super) heat: Option<&'a Heat>,
    pub(super) base_level: Level,
    pub(super) stop: OnceLock<Stop>,
    /// The bits of an `f64` that is not negative, which order as the numbers do.
    reached: AtomicU64,
    /// How far each *strand* has got: the first thread's work, and each part that was stolen. The jump
    /// is as far as the last of them. A free place is infinite.
    strands: Mutex<Vec<f64>>,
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
    /// What follows a step of this batch's nodes.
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
        Job {
            task,
            heap,
            store: heap.store(),
            heat: heap.heat(),
            base_level: heap.store().leaf_level() + 1,
            stop: OnceLock::new(),
            reached: AtomicU64::new(reached.to_bits()),
            strands: Mutex::new(vec![0.0]),
        }
    }

    pub(super) fn reached(&self) -> f64 {
        f64::from_bits(self.reached.load(Relaxed))
    }

    #[cold]
    pub(super) fn halt(&self, stop: Stop) -> Halted {
        self.stop.get_or_init(|| stop);
        Halted
    }

    pub(super) fn add_strand(&self, start: f64) -> usize {
        let mut strands = self.strands.lock();
        let free = strands.iter().position(|place| place.is_infinite());
        let strand = free.unwrap_or_else(|| {
            strands.push(start);
            strands.len() - 1
        });
        strands[strand] = start;
        strand
    }

    pub(super) fn move_strand(&self, strand: usize, to: f64) {
        self.strands.lock()[strand] = to;
    }

    #[cold]
    pub(super) fn check_in(&self, strand: usize, progress: Progress) -> Result<(), Halted> {
        let last = {
            let mut strands = self.strands.lock();
            strands[strand] = progress.start;
            strands.iter().copied().fold(f64::INFINITY, f64::min)
        };
        if self.reached.fetch_max(last.to_bits(), Relaxed) < last.to_bits() {
            (self.task.report)(last);
        }
        if self.task.deadline.has_passed() {
            return Err(self.halt(Stop::Deadline));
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
        let (records, mut claims) = (self.store.records(), 0);
        for node in places.iter().map(|&place| nodes[usize::from(place)]) {
            let record = records.get(node);
            let is_new = record.result() == NodeId::UNKNOWN;
            claimed[claims] = node;
            // Alone, a thread finds a result unknown or pending, and which cannot be predicted.
            claims += usize::from(match self.task.parallel {
                true => is_new && record.replace_result(NodeId::UNKNOWN, NodeId::PENDING),
                false => {
                    record.set_result(NodeId::PENDING);
                    is_new
                }
            });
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
