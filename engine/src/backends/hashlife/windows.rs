//! The futures of many separate squares, for a back end that puts them together itself.

use super::MAX_BATCH;
use super::job::{Halted, Job};
use super::jump::{Jump, Reached, Terms};
use super::kit::Kits;
use super::plan::Step;
use super::squares;
use super::worker::{Worker, with_worker};
use crate::Error;
use crate::backends::backend::{Context, Counts};
use crate::clock::Deadline;
use crate::tree::{Key, Level, NodeId, Quad, Square, Tree};

/// A span of time, cut into steps that a *window*, which is 2x2 nodes of one level, can make. Each
/// step is half as long as a node is wide, but the last may be shorter.
#[derive(Clone, Copy)]
pub(crate) struct Steps {
    /// The level of the nodes. It is above that of the leaves.
    pub(crate) level: Level,
    pub(crate) generations: u64,
}

/// Finds the centres of windows, now or a step later. Its nodes are valid while it lives.
pub(crate) struct Windows<'a, 'job> {
    worker: &'a mut Worker<'job>,
    job: &'a Job<'a>,
    steps: Steps,
}

impl Steps {
    pub(crate) fn count(self) -> usize {
        self.generations.div_ceil(1 << (self.level - 1)) as usize
    }

    /// Runs `work`, and keeps the squares that it gives. It is run again whenever the heap has had
    /// to make room. `None` says that it was paused before its end; what was done stays memoized.
    pub(crate) fn run<T: Send>(
        self,
        context: &Context,
        deadline: Deadline,
        counts: &mut Counts,
        work: impl Fn(&mut Windows) -> Result<(T, Vec<Square>), Halted> + Sync,
    ) -> Result<Option<(T, Vec<Tree>)>, Error> {
        let mut jump = Jump::planned(
            context,
            &mut *context.store.heap().lock(context.control)?,
            &self.generations.into(),
            false,
            self.level + 1,
        )?;
        let terms = Terms::until(deadline);
        let attempt = |job: &Job, kits: &Kits| {
            let steps = self;
            with_worker(job, kits, 0, |worker| {
                work(&mut Windows { worker, job, steps })
            })
            .map_err(|Halted| *job.stop.wait())
        };
        let reached =
            jump.run_attempts(context, &terms, counts, attempt, |heap, (value, kept)| {
                Ok((value, kept.into_iter().map(|it| heap.pin(it)).collect()))
            })?;
        Ok(match reached {
            Reached::End(outcome) => Some(outcome),
            Reached::Pause | Reached::TooLong | Reached::Stale => None,
        })
    }
}

impl Windows<'_, '_> {
    /// The centre of each window after the step of this `number`.
    pub(crate) fn advance(
        &mut self,
        windows: &[Quad],
        number: usize,
    ) -> Result<Vec<NodeId>, Halted> {
        let step = match self.job.task.plan.top_remainder() {
            Some(tag) if number + 1 == self.steps.count() => Step::Remainder(tag),
            _ => Step::Full,
        };
        self.find(Some(step), &keys(windows))
    }

    /// The centre of each window as it is.
    pub(crate) fn centres(&mut self, windows: &[Quad]) -> Result<Vec<NodeId>, Halted> {
        let mut keys = keys(windows);
        squares::centres(self.job.store.records(), &mut keys);
        self.find(None, &keys)
    }

    /// The nodes with these children, which may be of any level.
    pub(crate) fn join(&mut self, quads: &[Quad]) -> Result<Vec<NodeId>, Halted> {
        self.find(None, &keys(quads))
    }

    fn find(&mut self, step: Option<Step>, keys: &[Key]) -> Result<Vec<NodeId>, Halted> {
        let mut found = Vec::with_capacity(keys.len());
        for keys in keys.chunks(9 * MAX_BATCH) {
            (self.worker).find_all(self.steps.level + 1, step, keys, &mut found)?;
        }
        Ok(found)
    }
}

fn keys(quads: &[Quad]) -> Vec<Key> {
    quads.iter().copied().map(Key::new).collect()
}
