//! The recursion, on batches of nodes and on any number of threads.
//!
//! A thread claims a record by marking its result as pending, which also removes repeats from a
//! batch. Nobody blocks: a thread that has finished its own claims and still lacks a result waits a
//! moment, and then computes that record too. It then finds most of the work below either done or
//! unclaimed, so it helps.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::MAX_BATCH;
use super::base::{Cases, Scratch};
use super::job::{Halted, Job, Progress, Stop};
use super::plan::Step;
use super::squares::{ask_four, ask_nine, centre, quarters};
use crate::backends::backend::Counts;
use crate::meter::BETWEEN_CHECKS;
use crate::tree::{Answers, Cursors, Heap, Key, Level, Lookups, NodeId, Tag, Tree, Uses, deeper};

/// Base cases that a thread computes before it publishes them.
const SHARED_PIECE: usize = 16;
/// How long a thread waits for another's result before it computes it too. Two threads that follow
/// each other down the tree only slow each other.
const WAIT: Duration = Duration::from_micros(30);
/// The work of a batch, whatever its size.
const BATCH_WORK: f64 = 170.0;
/// A batch is offered to other threads if its nodes, doubled for each level above the base case,
/// reach this. Less would cost more in stealing than it shares.
const FORK_WEIGHT: usize = 64;
/// On the way down to the level of a short step, the halves of a smaller batch have most of their
/// work in common.
const LEAST_DESCENDING_FORK: usize = 64;

/// Workers that are not at work. Clones are handles on the same ones.
#[derive(Clone, Default)]
pub(super) struct IdleWorkers(Arc<Mutex<Vec<Worker>>>);

impl IdleWorkers {
    fn employ<R>(&self, job: &Job, branch: usize, work: impl FnOnce(&mut Worker) -> R) -> R {
        let worker = self.0.lock().pop();
        let mut worker = worker.unwrap_or_default();
        (worker.colleagues, worker.branch) = (Some(self.clone()), branch);
        let outcome = work(&mut worker);
        worker.charge(job);
        worker.colleagues = None;
        self.0.lock().push(worker);
        outcome
    }

    /// The result of the record at the top of a jump.
    pub(super) fn solve(&self, job: &Job, top: &Tree) -> Result<NodeId, Stop> {
        let record = job.store.record(top.root());
        if !record.result().is_known() {
            let step = Step::Remainder(job.task.plan.top_tag());
            let progress = Progress {
                start: 0.0,
                share: 1.0,
            };
            self.employ(job, 0, |worker| {
                worker.solve(job, top.level(), step, &[top.root()], progress)
            })
            .map_err(|Halted| *job.stop.wait())?;
        }
        Ok(record.result())
    }

    /// Ends a job. Returns the nodes that it was in the middle of, and what it has done.
    pub(super) fn finish(&self, heap: &mut Heap) -> (Vec<NodeId>, Counts) {
        let mut busy = Vec::new();
        let mut counts = Counts::default();
        for worker in self.0.lock().iter_mut() {
            heap.give_back(&mut worker.cursors);
            match heap.heat() {
                Some(heat) => heat.warm(&mut worker.uses),
                // Their ids must not outlive the next collection.
                None => worker.uses = Uses::default(),
            }
            busy.append(&mut worker.busy);
            worker.buffers.truncate(128);
            counts += std::mem::take(&mut worker.counts);
        }
        (busy, counts)
    }
}

/// What one thread needs of its own.
#[derive(Default)]
struct Worker {
    cursors: Cursors,
    lookups: Lookups,
    uses: Uses,
    scratch: Box<Scratch>,
    keys: Vec<Key>,
    /// Spare scratch space, one for each level that has been in progress at once.
    buffers: Vec<Buffer>,
    /// What the interrupted calls had in hand, for the collector to spare.
    busy: Vec<NodeId>,
    counts: Counts,
    /// Where a thread that steals from this worker finds one of its own.
    colleagues: Option<IdleWorkers>,
    /// Work that has yet to go on the meter.
    uncharged: f64,
    /// Its place among the job's branches.
    branch: usize,
}

#[derive(Default)]
struct Buffer {
    nodes: Vec<NodeId>,
    places: Vec<u16>,
}

/// A batch's scratch space: for each node, its nine squares, its four and its result.
struct Rounds<'a> {
    nine: Answers<'a>,
    four: Answers<'a>,
    one: Answers<'a>,
    /// Room for the squares of a round that lack their results.
    claimed: &'a mut [NodeId],
}

impl<'a> Rounds<'a> {
    /// The answers for each node, and what it takes of a buffer's nodes.
    const ANSWERS: usize = 9 + 4 + 1;
    const SLOTS: usize = 2 * Self::ANSWERS + 9;

    #[inline(always)]
    fn within(buffer: &'a mut Buffer, count: usize) -> Rounds<'a> {
        let mut buffer = (&mut buffer.nodes[..], &mut buffer.places[..]);
        Rounds {
            nine: Answers::take(&mut buffer, 9 * count),
            four: Answers::take(&mut buffer, 4 * count),
            one: Answers::take(&mut buffer, count),
            claimed: buffer.0,
        }
    }
}

impl Worker {
    fn charge(&mut self, job: &Job) {
        let work = std::mem::take(&mut self.uncharged);
        job.task.allowance.meter.charge(work);
    }

    /// Stores the result of each of `nodes`, which are at most a batch.
    fn solve(
        &mut self,
        job: &Job,
        level: Level,
        step: Step,
        nodes: &[NodeId],
        progress: Progress,
    ) -> Result<(), Halted> {
        if job.stop.get().is_some() {
            return Err(Halted);
        } else if job.task.control.is_cancelled() {
            return Err(job.halt(Stop::Cancelled));
        }
        self.counts.span += 1;
        self.uncharged += BATCH_WORK;
        if self.uncharged >= BETWEEN_CHECKS {
            self.charge(job);
            job.check_in(self.branch, progress)?;
        }
        if level == job.base_level {
            // In small pieces, so that a thread that helps soon sees what is done.
            let piece = if job.task.parallel {
                SHARED_PIECE
            } else {
                MAX_BATCH
            };
            return (nodes.chunks(piece)).try_for_each(|nodes| self.solve_base(job, step, nodes));
        }
        let is_solved = |node: &NodeId| job.store.record(*node).result().is_known();
        let unsolved: Vec<NodeId>;
        let mut nodes = nodes;
        if job.task.parallel && nodes.iter().any(is_solved) {
            unsolved = nodes
                .iter()
                .copied()
                .filter(|node| !is_solved(node))
                .collect();
            nodes = &unsolved;
        }
        let (mut buffer, count) = (self.buffers.pop().unwrap_or_default(), nodes.len());
        if buffer.nodes.len() < Rounds::SLOTS * count {
            buffer.nodes.resize(Rounds::SLOTS * count, NodeId::EMPTY);
            buffer.places.resize(Rounds::ANSWERS * count, 0);
        }
        // The answers start as empty.
        buffer.nodes[..2 * Rounds::ANSWERS * count].fill(NodeId::EMPTY);
        let outcome = deeper(level, || {
            self.solve_above_base(job, level, step, nodes, progress, &mut buffer)
        });
        if outcome.is_err() {
            let Rounds { nine, four, .. } = Rounds::within(&mut buffer, count);
            self.busy.extend(nine.nodes.iter().chain(&*four.nodes));
        }
        self.buffers.push(buffer);
        outcome
    }

    #[inline(always)]
    fn solve_above_base(
        &mut self,
        job: &Job,
        level: Level,
        step: Step,
        nodes: &[NodeId],
        progress: Progress,
        buffer: &mut Buffer,
    ) -> Result<(), Halted> {
        let (records, count) = (job.store.records(), nodes.len());
        let full = |full| job.halt(Stop::Full(full));
        let Rounds {
            mut nine,
            mut four,
            mut one,
            claimed,
        } = Rounds::within(buffer, count);
        let (first, second) = job.task.plan.rounds(level, step);
        self.uncharged += job.node_work * count as f64;

        let table = (job.heap, &mut self.cursors);
        let found = self
            .lookups
            .find::<true>(table, first.tag(), &mut nine, |batch, nine| {
                ask_nine(records, nodes, first == Step::Full, batch, nine);
            });
        found.map_err(full)?;
        self.gather(job, level - 1, first, &mut nine, claimed, progress)?;

        let grids = nine.results.as_chunks().0;
        let table = (job.heap, &mut self.cursors);
        let centres = if let Some(second) = second {
            let found = self
                .lookups
                .find::<true>(table, second.tag(), &mut four, |batch, _| {
                    ask_four(grids, batch, |key| key);
                });
            found.map_err(full)?;
            let progress = progress.after(job.task.plan.length(level - 1, first));
            self.gather(job, level - 1, second, &mut four, claimed, progress)?;
            four.results
        } else if level - 1 == job.base_level {
            self.keys.clear();
            self.keys.extend(grids.iter().flat_map(quarters));
            self.step_leaves(job, 0, false, four.nodes)?;
            four.nodes
        } else {
            let found = self
                .lookups
                .find::<false>(table, Tag::NODE, &mut four, |batch, _| {
                    ask_four(grids, batch, |key| centre(records, key));
                });
            found.map_err(full)?;
            four.nodes
        };

        let table = (job.heap, &mut self.cursors);
        let found = self
            .lookups
            .find::<false>(table, Tag::NODE, &mut one, |batch, _| {
                for (i, &quad) in centres.as_chunks().0.iter().enumerate() {
                    batch.push(Key::new(quad), i);
                }
            });
        found.map_err(full)?;
        for (&node, &result) in nodes.iter().zip(&*one.nodes) {
            records.get(node).set_result(result);
        }
        self.counts.nodes += count as u64;
        Ok(())
    }

    /// Computes the results that `answers` lack.
    #[inline(always)]
    fn gather(
        &mut self,
        job: &Job,
        level: Level,
        step: Step,
        answers: &mut Answers,
        claimed: &mut [NodeId],
        progress: Progress,
    ) -> Result<(), Halted> {
        let (records, (nodes, results, lacking)) = (job.store.records(), answers.parts());
        if let Some(heat) = job.heat {
            self.uses.note(heat, nodes, level == job.base_level);
        }
        if lacking.is_empty() {
            return Ok(());
        }
        let claims = job.claim(level, nodes, lacking, claimed);
        if let Err(Halted) = self.solve_all(job, level, step, &claimed[..claims], progress) {
            for &node in &claimed[..claims] {
                records
                    .get(node)
                    .replace_result(NodeId::PENDING, NodeId::UNKNOWN);
            }
            return Err(Halted);
        }
        loop {
            let mut complete = true;
            for place in lacking.iter().map(|&place| usize::from(place)) {
                results[place] = records.get(nodes[place]).result();
                complete &= results[place].is_known();
            }
            if complete {
                return Ok(());
            }
            self.help(job, level, step, nodes, progress)?;
        }
    }

    /// Computes those of `nodes` that another thread has claimed and not yet finished.
    #[cold]
    fn help(
        &mut self,
        job: &Job,
        level: Level,
        step: Step,
        nodes: &[NodeId],
        progress: Progress,
    ) -> Result<(), Halted> {
        let mut nodes = nodes.to_vec();
        nodes.retain(|&node| !job.store.record(node).result().is_known());
        nodes.sort_unstable();
        nodes.dedup();
        // From the far end, to meet the owner in the middle.
        loop {
            nodes.retain(|&node| !job.store.record(node).result().is_known());
            if nodes.is_empty() {
                return Ok(());
            }
            let (started, first) = (Instant::now(), job.store.record(nodes[0]));
            while !first.result().is_known() && started.elapsed() < WAIT {
                std::hint::spin_loop();
            }
            if first.result().is_known() {
                continue;
            }
            let last = nodes.split_off(nodes.len().saturating_sub(job.task.batch.div_ceil(4)));
            self.solve(job, level, step, &last, progress)?;
        }
    }

    /// Solves any number of nodes, in batches, and offers half of them to an idle thread.
    fn solve_all(
        &mut self,
        job: &Job,
        level: Level,
        step: Step,
        nodes: &[NodeId],
        progress: Progress,
    ) -> Result<(), Halted> {
        let weight = nodes.len() << (level - job.base_level).min(16);
        let least = match job.task.plan.only_descends(level, step) {
            true => LEAST_DESCENDING_FORK,
            false => 2,
        };
        let fork = job.task.parallel
            && nodes.len() >= least
            && weight >= FORK_WEIGHT
            && rayon_core::current_thread_has_pending_tasks() == Some(false);
        if nodes.is_empty() {
            return Ok(());
        } else if !fork && nodes.len() <= job.task.batch {
            return self.solve(job, level, step, nodes, progress);
        }
        let (front, back) = nodes.split_at(nodes.len() / 2);
        let length = job.task.plan.length(level, step);
        if !fork {
            let early = Progress {
                share: progress.share / 2.0,
                ..progress
            };
            let before = self.counts.span;
            self.solve_all(job, level, step, front, early)?;
            let after_front = std::mem::replace(&mut self.counts.span, before);
            let outcome = self.solve_all(job, level, step, back, early.after(length));
            self.counts.span = self.counts.span.max(after_front);
            return outcome;
        }
        // Side by side, both halves go through the same generations.
        let solve = |worker: &mut Worker, nodes| {
            let outcome = worker.solve_all(job, level, step, nodes, progress);
            if outcome.is_ok() {
                job.branches
                    .lock()
                    .move_to(worker.branch, progress.after(length).start);
            }
            outcome
        };
        let colleagues = self.colleagues.clone().unwrap_or_default();
        let (front, stolen) = rayon::join_context(
            |_| solve(self, front),
            |context| {
                let branch = context
                    .migrated()
                    .then(|| job.branches.lock().add(progress.start))?;
                Some((
                    branch,
                    colleagues.employ(job, branch, |worker| solve(worker, back)),
                ))
            },
        );
        front?;
        let Some((branch, outcome)) = stolen else {
            return self.solve_all(job, level, step, back, progress);
        };
        outcome.map(|()| job.branches.lock().move_to(branch, f64::INFINITY))
    }

    // Inlined, its array would be on the stack at every level.
    #[inline(never)]
    fn solve_base(&mut self, job: &Job, step: Step, nodes: &[NodeId]) -> Result<(), Halted> {
        let (mut unsolved, mut count) = ([NodeId::EMPTY; MAX_BATCH], 0);
        self.keys.clear();
        for (&node, record) in nodes.iter().map(|node| (node, job.store.record(*node))) {
            if !record.result().is_known() {
                self.keys.push(record.key());
                unsolved[count] = node;
                count += 1;
            }
        }
        let mut results = [NodeId::PENDING; MAX_BATCH];
        let (results, generations) = (
            &mut results[..count],
            job.task.plan.base_generations(job.base_level, step),
        );
        let outcome = self.step_leaves(job, generations, job.task.plan.odd, results);
        for (&node, &result) in unsolved.iter().zip(&*results) {
            if result.is_known() {
                job.store.record(node).set_result(result);
            }
        }
        self.counts.nodes += count as u64;
        self.counts.base_cases += count as u64;
        outcome
    }

    /// The centre of each of `self.keys`, which are of leaves, `generations` later.
    fn step_leaves(
        &mut self,
        job: &Job,
        generations: u32,
        odd: bool,
        results: &mut [NodeId],
    ) -> Result<(), Halted> {
        let Worker {
            cursors,
            scratch,
            keys,
            ..
        } = self;
        let rule = job.task.rule;
        let cases = Cases {
            rule,
            heap: job.heap,
            cursors,
            scratch,
            keys,
            results,
            generations,
            odd,
        };
        let stepped = rule.kernel.run(cases);
        self.uncharged += stepped.map_err(|full| job.halt(Stop::Full(full)))?;
        self.uncharged += job.leaf_work * self.keys.len() as f64;
        Ok(())
    }
}
