//! The recursion, on batches of nodes and on any number of threads.
//!
//! A thread claims a record by marking its result as pending, which also removes repeats from a
//! batch. Nobody blocks: a thread that has finished its own claims and still lacks a result waits a
//! moment, and then computes that record too. It then finds most of the work below either done or
//! unclaimed, so it helps.

use super::MAX_BATCH;
use super::base::Cases;
use super::job::{Halted, Job, Progress, Stop};
use super::kit::{Kit, Kits, Rounds};
use super::plan::Step;
use super::squares;
use crate::backends::compiled::Stepper;
use crate::clock::{Deadline, WallClock};
use crate::meter::BETWEEN_CHECKS;
use crate::platform::MAX_THREADS;
use crate::tree::{Answers, Key, Level, Lookups, NodeId, Sampler, Tag, Tree, deeper};

/// Base cases that a thread computes before it publishes them. With more, other threads would
/// repeat more of them; with fewer, fewer cache misses would overlap.
const SHARED_PIECE: usize = 16;
/// The seconds that a thread waits for another's result before it computes it too. Two threads that
/// follow each other down the tree only slow each other.
const WAIT: f64 = 30e-6;
/// The work of a batch, whatever its size.
const BATCH_WORK: f64 = 170.0;
/// One search's share of the work of a node.
const SEARCH_SHARE: f64 = 0.1;
/// A batch is offered to other threads if its nodes, doubled for each level above the base case,
/// reach this. Less would cost more in stealing than it shares.
const FORK_WEIGHT: usize = 64;
/// On the way down to the level of a short step, the halves of a smaller batch have most of their
/// work in common.
const LEAST_DESCENDING_FORK: usize = 64;

/// The result of the record at the top of a jump.
pub(super) fn solve(job: &Job, kits: &Kits, top: &Tree) -> Result<NodeId, Stop> {
    let record = job.store.record(top.root());
    if !record.result().is_known() {
        let step = Step::Remainder(job.task.plan.top_tag());
        with_worker(job, kits, 0, |worker| {
            worker.solve(top.level(), step, &[top.root()], Progress::WHOLE)
        })
        .map_err(|Halted| *job.stop.wait())?;
    }
    Ok(record.result())
}

/// Runs `work` on this thread, with a kit borrowed for it, as this `branch` of the job.
pub(super) fn with_worker<R>(
    job: &Job,
    kits: &Kits,
    branch: usize,
    work: impl FnOnce(&mut Worker) -> R,
) -> R {
    kits.lend(|kit| {
        let mut worker = Worker {
            job,
            kit,
            kits,
            lookups: Lookups::new(job.heap),
            sampler: Sampler::new(job.is_memory_scarce),
            uncharged: 0.0,
            branch,
        };
        let outcome = work(&mut worker);
        worker.charge();
        outcome
    })
}

/// One thread at work on a job.
pub(super) struct Worker<'a> {
    job: &'a Job<'a>,
    kit: &'a mut Kit,
    /// Where a thread that steals from this one finds a kit of its own.
    kits: &'a Kits,
    lookups: Lookups<'a>,
    sampler: Sampler,
    /// Work that has yet to go on the meter.
    uncharged: f64,
    /// Its place among the job's branches.
    branch: usize,
}

impl Worker<'_> {
    fn charge(&mut self) {
        let work = std::mem::take(&mut self.uncharged);
        self.job.task.allowance.meter.charge(work);
    }

    /// Appends to `found` the record of each of `keys`, which are of `level`, or with a `step` its
    /// result. There may be up to `9 * MAX_BATCH` keys.
    pub(super) fn find_all(
        &mut self,
        level: Level,
        step: Option<Step>,
        keys: &[Key],
        found: &mut Vec<NodeId>,
    ) -> Result<(), Halted> {
        let mut buffer = self.kit.buffers.pop().unwrap_or_default();
        let (mut answers, claimed) = buffer.answers(keys.len());
        self.kit.keys[..keys.len()].copy_from_slice(keys);
        self.uncharged += BATCH_WORK + self.job.node_work * SEARCH_SHARE * keys.len() as f64;
        let outcome = match step {
            None => self.find::<false>(keys.len(), Tag::NODE, &mut answers),
            Some(step) => (self.find::<true>(keys.len(), step.tag(), &mut answers))
                .and_then(|()| self.gather(level, step, &mut answers, claimed, Progress::WHOLE)),
        };
        match (&outcome, step) {
            (Err(Halted), _) => self.spare(&[answers.nodes]),
            (Ok(()), None) => found.extend(&*answers.nodes),
            (Ok(()), Some(_)) => found.extend(&*answers.results),
        }
        self.kit.buffers.push(buffer);
        outcome
    }

    /// Stores the result of each of `nodes`, which are at most a batch.
    fn solve(
        &mut self,
        level: Level,
        step: Step,
        nodes: &[NodeId],
        progress: Progress,
    ) -> Result<(), Halted> {
        let job = self.job;
        if job.stop.get().is_some() {
            return Err(Halted);
        } else if job.task.control.is_cancelled() {
            return Err(job.halt(Stop::Cancelled));
        }
        self.kit.counts.span += 1;
        self.uncharged += BATCH_WORK;
        if self.uncharged >= BETWEEN_CHECKS {
            self.charge();
            job.check_in(self.branch, progress)?;
        }
        if level == job.base_level {
            // In small pieces, so that a thread that helps soon sees what is done.
            let piece = if job.task.parallel {
                SHARED_PIECE
            } else {
                MAX_BATCH
            };
            return (nodes.chunks(piece)).try_for_each(|nodes| self.solve_base(step, nodes));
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
        let mut buffer = self.kit.buffers.pop().unwrap_or_default();
        let outcome = deeper(level, || {
            self.solve_above_base(level, step, nodes, progress, buffer.rounds(nodes.len()))
        });
        self.kit.buffers.push(buffer);
        outcome
    }

    #[inline(always)]
    fn solve_above_base(
        &mut self,
        level: Level,
        step: Step,
        nodes: &[NodeId],
        progress: Progress,
        rounds: Rounds,
    ) -> Result<(), Halted> {
        let Rounds {
            mut nine,
            mut four,
            mut one,
            claimed,
        } = rounds;
        let job = self.job;
        let records = job.store.records();
        let count = nodes.len();
        let (first, second) = job.task.plan.rounds(level, step);
        self.uncharged += job.node_work * count as f64;

        let searches = if first == Step::Full { 5 } else { 9 } * count;
        let keys = &mut self.kit.keys[..searches];
        if first == Step::Full {
            squares::seams(records, nodes, keys, nine.nodes, nine.results);
            nine.note_lacking(4 * count);
        } else {
            squares::nine(records, nodes, keys);
        }
        self.find::<true>(searches, first.tag(), &mut nine)
            .and_then(|()| self.gather(level - 1, first, &mut nine, claimed, progress))
            .inspect_err(|_| self.spare(&[nine.nodes]))?;

        let keys = &mut self.kit.keys[..4 * count];
        squares::four(nine.results, keys);
        let centres = if let Some(second) = second {
            let progress = progress.after(job.task.plan.length(level - 1, first));
            self.find::<true>(4 * count, second.tag(), &mut four)
                .and_then(|()| self.gather(level - 1, second, &mut four, claimed, progress))
                .inspect_err(|_| self.spare(&[nine.nodes, four.nodes]))?;
            &*four.results
        } else {
            let found = if level - 1 == job.base_level {
                self.step_leaves(0, false, four.nodes)
            } else {
                squares::centres(records, keys);
                self.find::<false>(4 * count, Tag::NODE, &mut four)
            };
            found.inspect_err(|_| self.spare(&[nine.nodes]))?;
            &*four.nodes
        };

        for (key, &quad) in self.kit.keys.iter_mut().zip(centres.as_chunks().0) {
            *key = Key::new(quad);
        }
        self.find::<false>(count, Tag::NODE, &mut one)
            .inspect_err(|_| self.spare(&[nine.nodes, four.nodes]))?;
        for (&node, &result) in nodes.iter().zip(&*one.nodes) {
            records.get(node).set_result(result);
        }
        self.kit.counts.nodes += count as u64;
        Ok(())
    }

    /// Searches for so many of the kit's keys.
    #[inline(always)]
    fn find<const RESULTS: bool>(
        &mut self,
        searches: usize,
        tag: Tag,
        answers: &mut Answers,
    ) -> Result<(), Halted> {
        let Kit { cursors, keys, .. } = self.kit;
        (self.lookups)
            .find::<RESULTS>(cursors, &keys[..searches], tag, answers)
            .map_err(|full| self.job.halt(Stop::Full(full)))
    }

    /// Keeps what an interrupted call has in hand from the collector.
    #[cold]
    fn spare(&mut self, rounds: &[&[NodeId]]) {
        self.kit.busy.extend(rounds.iter().copied().flatten());
    }

    /// Computes the results that `answers` lack.
    #[inline(always)]
    fn gather(
        &mut self,
        level: Level,
        step: Step,
        answers: &mut Answers,
        claimed: &mut [NodeId],
        progress: Progress,
    ) -> Result<(), Halted> {
        let job = self.job;
        let records = job.store.records();
        let (nodes, results, lacking) = answers.parts();
        if job.is_warm() {
            job.store
                .heat()
                .warm(nodes, level == job.base_level, &mut self.sampler);
        }
        if lacking.is_empty() {
            return Ok(());
        }
        let claims = job.claim(level, nodes, lacking, claimed);
        if let Err(Halted) = self.solve_all(level, step, &claimed[..claims], progress) {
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
            self.help(level, step, nodes, progress)?;
        }
    }

    /// Computes those of `nodes` that another thread has claimed and not yet finished.
    #[cold]
    fn help(
        &mut self,
        level: Level,
        step: Step,
        nodes: &[NodeId],
        progress: Progress,
    ) -> Result<(), Halted> {
        let job = self.job;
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
            let end_of_wait = Deadline::after(&WallClock, WAIT);
            let first = job.store.record(nodes[0]);
            while !first.result().is_known() && !end_of_wait.has_passed() {
                std::hint::spin_loop();
            }
            if first.result().is_known() {
                continue;
            }
            let last = nodes.split_off(nodes.len().saturating_sub(job.task.batch.div_ceil(4)));
            self.solve(level, step, &last, progress)?;
        }
    }

    /// Solves any number of nodes, in batches, and offers half of them to an idle thread.
    fn solve_all(
        &mut self,
        level: Level,
        step: Step,
        nodes: &[NodeId],
        progress: Progress,
    ) -> Result<(), Halted> {
        let job = self.job;
        let weight = nodes.len() << (level - job.base_level).min(16);
        let least = match job.task.plan.only_descends(level, step) {
            true => LEAST_DESCENDING_FORK,
            false => 2,
        };
        let fork = MAX_THREADS > 1
            && job.task.parallel
            && nodes.len() >= least
            && weight >= FORK_WEIGHT
            && rayon_core::current_thread_has_pending_tasks() == Some(false);
        if nodes.is_empty() {
            return Ok(());
        } else if !fork && nodes.len() <= job.task.batch {
            return self.solve(level, step, nodes, progress);
        }
        let (front, back) = nodes.split_at(nodes.len() / 2);
        let length = job.task.plan.length(level, step);
        if !fork {
            let early = Progress {
                share: progress.share / 2.0,
                ..progress
            };
            let before = self.kit.counts.span;
            self.solve_all(level, step, front, early)?;
            let after_front = std::mem::replace(&mut self.kit.counts.span, before);
            let outcome = self.solve_all(level, step, back, early.after(length));
            self.kit.counts.span = self.kit.counts.span.max(after_front);
            return outcome;
        }
        // Side by side, both halves go through the same generations.
        let solve = |worker: &mut Worker, nodes| {
            let outcome = worker.solve_all(level, step, nodes, progress);
            if outcome.is_ok() {
                job.branches
                    .lock()
                    .move_to(worker.branch, progress.after(length).start);
            }
            outcome
        };
        let kits = self.kits;
        let (front, stolen) = rayon::join_context(
            |_| solve(self, front),
            |context| {
                let branch = context
                    .migrated()
                    .then(|| job.branches.lock().add(progress.start))?;
                Some((
                    branch,
                    with_worker(job, kits, branch, |worker| solve(worker, back)),
                ))
            },
        );
        front?;
        let Some((branch, outcome)) = stolen else {
            return self.solve_all(level, step, back, progress);
        };
        outcome.map(|()| job.branches.lock().move_to(branch, f64::INFINITY))
    }

    // Inlined, its array would be on the stack at every level.
    #[inline(never)]
    fn solve_base(&mut self, step: Step, nodes: &[NodeId]) -> Result<(), Halted> {
        let job = self.job;
        let mut unsolved = [NodeId::EMPTY; MAX_BATCH];
        let mut count = 0;
        for (&node, record) in nodes.iter().map(|node| (node, job.store.record(*node))) {
            if !record.result().is_known() {
                self.kit.keys[count] = record.key();
                unsolved[count] = node;
                count += 1;
            }
        }
        let mut results = [NodeId::PENDING; MAX_BATCH];
        let results = &mut results[..count];
        let generations = job.task.plan.base_generations(job.base_level, step);
        let outcome = self.step_leaves(generations, job.task.plan.odd, results);
        for (&node, &result) in unsolved.iter().zip(&*results) {
            if result.is_known() {
                job.store.record(node).set_result(result);
            }
        }
        self.kit.counts.nodes += count as u64;
        self.kit.counts.base_cases += count as u64;
        outcome
    }

    /// The centre of each of the kit's first keys, which are of leaves, `generations` later.
    fn step_leaves(
        &mut self,
        generations: u32,
        odd: bool,
        results: &mut [NodeId],
    ) -> Result<(), Halted> {
        let job = self.job;
        let count = results.len();
        let cases = Cases {
            rule: job.task.rule,
            heap: job.heap,
            cursors: &mut self.kit.cursors,
            scratch: &mut self.kit.scratch,
            keys: &self.kit.keys[..count],
            results,
            generations,
            odd,
        };
        let (stepped, is_learned) = match &job.task.rule.stepper {
            Stepper::Learned(rule) => (cases.look_up(rule), true),
            _ => (job.task.rule.kernel.run(cases), false),
        };
        self.uncharged += stepped.map_err(|full| job.halt(Stop::Full(full)))?;
        self.uncharged += job.leaf_work * count as f64;
        if is_learned && !results.iter().all(|result| result.is_known()) {
            return Err(job.halt(Stop::Unlearned));
        }
        Ok(())
    }
}
