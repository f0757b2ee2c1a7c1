//! Hashlife: the future of a square is computed once, and remembered with the square.
//!
//! Nothing travels faster than a cell a generation, so a node of side `4s` decides its centre, of
//! side `2s`, for `s` generations. That centre is the node's *result*. It comes from two rounds of
//! results one level down, each `s/2` generations long:
//!
//! ```text
//!   the node's 4x4       nine overlapping 2x2s     four overlapping 2x2s     the result
//!   grandchildren        give nine results         of those give four
//!    a b c d
//!    e f g h               1 2 3                     w x                       w x
//!    i j k l      ->       4 5 6            ->       y z               ->      y z
//!    m n o p               7 8 9
//!                        (1 from abef, 2 from bcfg)  (w from 1245)
//! ```
//!
//! The recursion ends one level above the leaves, in a vector kernel ([`base`]). Three things here
//! differ from the textbook:
//!
//! - **Any count is one pass** ([`plan`]). Besides its full result, a node may have one for the
//!   count's remainder at its level, in a tagged record. No change of step discards anything.
//! - **The recursion takes a batch of nodes** ([`worker`]), not one, so that dozens of cache misses
//!   are in flight together. Halves of a batch are what threads steal.
//! - **Every interruption is an unwinding.** To grow the table, collect, meet a deadline or obey a
//!   cancel, all threads return. What they had finished is memoized, so starting again from the
//!   top costs one descent.

mod base;
mod bounded;
mod job;
mod plan;
mod squares;
mod worker;

use std::time::{Duration, Instant};

use num_bigint::BigUint;

pub(crate) use base::Base;
pub(crate) use bounded::Hop;
use job::{Job, Stop};
use plan::{Plan, Tags};
use worker::Crew;

use crate::threads::Threads;
use crate::tree::{Full, Heap, Keep, Lookups, NodeId, Tree, level_for};
use crate::{Control, Error};

/// The most nodes in a batch. More overlap more misses, but spill their scratch out of the cache.
const MAX_BATCH: usize = 128;
const _: () = assert!(9 * MAX_BATCH <= Lookups::CAPACITY);
/// A jump runs on the caller's thread for this long: most are over before threads would help.
const SERIAL_TIME: Duration = Duration::from_millis(5);
/// A jump that collects this often is short of memory.
const THRASHING: u32 = 10;
/// A collection was futile if less than one part in this many of the limit could then be filled.
const FUTILE: usize = 16;

#[derive(Clone, Copy, Default)]
pub(crate) struct Counts {
    /// Results computed, base cases included.
    pub(crate) nodes: u64,
    pub(crate) base_cases: u64,
    /// The longest chain of batches that had to follow one another. It holds for one thread.
    pub(crate) span: u64,
}

impl Counts {
    /// Whether next to nothing has repeated. If nothing does, 7 in 8 results are base cases.
    pub(crate) fn show_chaos_since(self, earlier: Counts) -> bool {
        5 * (self.base_cases - earlier.base_cases) > 4 * (self.nodes - earlier.nodes)
    }
}

/// What Hashlife keeps between jumps, apart from the results in the heap.
#[derive(Default)]
pub(crate) struct Hashlife {
    tags: Tags,
    crew: Crew,
    pub(crate) counts: Counts,
}

/// An advance on the unbounded plane that has begun and can be paused.
pub(crate) struct Jump {
    /// The record whose result is wanted.
    top: Tree,
    plan: Plan,
    /// Roughly how many generations' worth of work is done.
    pub(crate) reached: f64,
    started: Instant,
    /// Nodes a batch. A batch's intermediate nodes cannot be collected, so less memory means fewer.
    batch: usize,
    counts_at_start: Counts,
    pub(crate) collections: u32,
    /// How many in a row have been futile.
    futile_collections: u32,
    /// What the last one left in use.
    kept_bytes: usize,
}

/// What a jump runs with.
pub(crate) struct Setting<'a> {
    pub(crate) base: &'a Base,
    pub(crate) threads: &'a Threads,
    pub(crate) control: &'a Control,
    pub(crate) deadline: Option<Instant>,
    /// Whether it may end with [`Outcome::TooLong`].
    pub(crate) may_split: bool,
    /// Takes the generations that the jump has reached.
    pub(crate) report: &'a (dyn Fn(f64) + Sync),
}

pub(crate) enum Outcome {
    Done(Tree),
    /// The deadline has passed.
    Paused,
    /// Chaos has filled the memory. One long jump would compute what it forgets again and again,
    /// and be slow to find that the pattern cannot fit, so shorter ones are better.
    TooLong,
}

impl Hashlife {
    /// Prepares to advance `tree` by `generations`, which is not zero. With `odd`, it is one, and
    /// follows the rule of odd generations.
    pub(crate) fn begin(
        &mut self,
        heap: &mut Heap,
        tree: &Tree,
        generations: &BigUint,
        odd: bool,
    ) -> Result<Jump, Error> {
        // The cells fill at most the central quarter, and have the ring around that to grow into.
        let level = (tree.level() + 2).max(level_for(generations.bits()) + 3);
        let (outer, _) = heap.retry(|builder| builder.widen(tree.square(), level))?;
        let outer = heap.pin((outer, level));
        if self.tags.are_running_out() {
            heap.collect(&[], Keep::Little, &Control::default())?;
            self.tags = Tags::default();
        }
        let plan = Plan::new(generations, odd, level, &mut self.tags);
        let key = heap.store().record(outer.root()).key();
        let top = heap.retry(|builder| builder.record(key, plan.top_tag()))?;
        Ok(Jump {
            top: heap.pin((top, level)),
            plan,
            reached: 0.0,
            started: Instant::now(),
            batch: (heap.limit() >> 20).clamp(2, MAX_BATCH),
            counts_at_start: self.counts,
            collections: 0,
            futile_collections: 0,
            kept_bytes: 0,
        })
    }

    /// Works on a jump until it is done or must stop.
    pub(crate) fn resume(
        &mut self,
        heap: &mut Heap,
        jump: &mut Jump,
        setting: &Setting,
    ) -> Result<Outcome, Error> {
        loop {
            let threaded = setting.threads.count() > 1 && jump.batch > 1;
            let early =
                Some(jump.started + SERIAL_TIME).filter(|&end| threaded && Instant::now() < end);
            let pool = (threaded && early.is_none())
                .then(|| setting.threads.pool())
                .flatten();
            heap.settle(pool, setting.control)?;
            heap.set_shared(pool.is_some());
            let deadline = setting.deadline.into_iter().chain(early).min();
            let job = Job::new(heap, jump, setting, &self.crew, deadline, pool.is_some());
            let outcome = match pool {
                Some(pool) => pool.install(|| job.run(&jump.top)),
                None => job.run(&jump.top),
            };
            jump.reached = job.reached();
            heap.set_shared(false);
            let busy = self.crew.disband(heap, &mut self.counts);
            match outcome {
                Ok(result) => {
                    let result = heap.pin((result, jump.top.level() - 1));
                    return heap.edit(|_| Ok(result.square())).map(Outcome::Done);
                }
                Err(Stop::Cancelled) => return Err(Error::Cancelled),
                Err(Stop::Deadline) if deadline == setting.deadline => return Ok(Outcome::Paused),
                Err(Stop::Deadline) => {}
                Err(Stop::Full(full)) if heap.grow(full) => {}
                Err(Stop::Full(full)) => {
                    jump.make_room(heap, full, &busy, setting.control)?;
                    jump.kept_bytes = heap.used_bytes();
                    if setting.may_split
                        && jump.collections == 2
                        && self.counts.show_chaos_since(jump.counts_at_start)
                    {
                        return Ok(Outcome::TooLong);
                    }
                }
            }
        }
    }
}

impl Jump {
    /// Collects, and gives up more of the memo and of the batch the less that has helped.
    fn make_room(
        &mut self,
        heap: &mut Heap,
        full: Full,
        busy: &[NodeId],
        control: &Control,
    ) -> Result<(), Error> {
        let futile =
            self.collections > 0 && heap.used_bytes() < self.kept_bytes + heap.limit() / FUTILE;
        self.futile_collections = if futile {
            self.futile_collections + 1
        } else {
            0
        };
        self.collections += 1;
        if self.collections == THRASHING {
            control.set_thrashing();
        }
        if !futile {
            heap.collect(busy, Keep::UsefulResults, control)?;
            if heap.has_room(full) {
                return Ok(());
            }
        }
        heap.collect(busy, Keep::Little, control)?;
        if futile {
            heap.trim();
        }
        if heap.has_room(full) && self.futile_collections < 3 {
            return Ok(());
        } else if self.batch == 1 {
            return Err(heap.out_of_memory());
        }
        (self.batch, self.futile_collections) = (1, 0);
        heap.collect(&[], Keep::Little, control)
    }
}
