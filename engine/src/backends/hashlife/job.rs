//! What the threads of one attempt at a jump share.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use super::plan::{Plan, Step};
use super::worker::Crew;
use super::{Jump, Setting};
use crate::tree::{Full, Heap, Heat, Level, NodeId, Store, Tree};

/// Why a job ended early.
#[derive(Clone, Copy)]
pub(super) enum Stop {
    Full(Full),
    Cancelled,
    Deadline,
}

/// The job's [`Stop`] is set, and this thread is unwinding.
pub(super) struct Halted;

/// One attempt at a jump, shared by its threads.
pub(super) struct Job<'a> {
    pub(super) heap: &'a Heap,
    pub(super) store: &'a Store,
    pub(super) heat: Option<&'a Heat>,
    pub(super) plan: &'a Plan,
    pub(super) setting: &'a Setting<'a>,
    pub(super) crew: &'a Crew,
    deadline: Option<Instant>,
    pub(super) base_level: Level,
    pub(super) batch: usize,
    pub(super) parallel: bool,
    pub(super) stop: OnceLock<Stop>,
    /// The bits of an `f64` that is not negative, which order as the numbers do.
    reached: AtomicU64,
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
    pub(super) fn new(
        heap: &'a Heap,
        jump: &'a Jump,
        setting: &'a Setting<'a>,
        crew: &'a Crew,
        deadline: Option<Instant>,
        parallel: bool,
    ) -> Job<'a> {
        Job {
            heap,
            store: heap.store(),
            heat: heap.heat(),
            plan: &jump.plan,
            setting,
            crew,
            deadline,
            base_level: heap.store().leaf_level() + 1,
            batch: jump.batch,
            parallel,
            stop: OnceLock::new(),
            reached: AtomicU64::new(jump.reached.to_bits()),
        }
    }

    pub(super) fn run(&self, top: &Tree) -> Result<NodeId, Stop> {
        let record = self.store.record(top.root());
        if !record.result().is_known() {
            let (step, progress) = (
                Step::Remainder(self.plan.top_tag()),
                Progress {
                    start: 0.0,
                    share: 1.0,
                },
            );
            let outcome = self
                .crew
                .employ(|worker| worker.solve(self, top.level(), step, &[top.root()], progress));
            outcome.map_err(|Halted| *self.stop.wait())?;
        }
        Ok(record.result())
    }

    pub(super) fn reached(&self) -> f64 {
        f64::from_bits(self.reached.load(Relaxed))
    }

    #[cold]
    pub(super) fn halt(&self, stop: Stop) -> Halted {
        self.stop.get_or_init(|| stop);
        Halted
    }

    #[cold]
    pub(super) fn check_in(&self, progress: Progress) -> Result<(), Halted> {
        if self.reached.fetch_max(progress.start.to_bits(), Relaxed) < progress.start.to_bits() {
            (self.setting.report)(progress.start);
        }
        match self.deadline {
            Some(deadline) if Instant::now() >= deadline => Err(self.halt(Stop::Deadline)),
            _ => Ok(()),
        }
    }

    /// Claims those of `nodes` whose results are unknown, starts to fetch their children, and
    /// moves them to the front. Returns how many they are.
    pub(super) fn claim(&self, level: Level, nodes: &mut [NodeId]) -> usize {
        let (records, mut claims) = (self.store.records(), 0);
        for position in 0..nodes.len() {
            let (node, record) = (nodes[position], records.get(nodes[position]));
            if record.result() != NodeId::UNKNOWN {
                continue;
            } else if !self.parallel {
                record.set_result(NodeId::PENDING);
            } else if !record.replace_result(NodeId::UNKNOWN, NodeId::PENDING) {
                continue;
            }
            let children = record.key().quad();
            if level == self.base_level {
                children
                    .iter()
                    .for_each(|&leaf| self.store.prefetch_leaf(leaf));
            } else {
                children.iter().for_each(|&child| records.prefetch(child));
            }
            nodes[claims] = node;
            claims += 1;
        }
        claims
    }
}
