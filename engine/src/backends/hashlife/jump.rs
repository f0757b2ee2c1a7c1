//! One jump on the unbounded plane: starting it, pausing it, and making room for it.

use std::sync::Arc;

use num_bigint::BigUint;
use parking_lot::Mutex;
use rayon::ThreadPool;

use super::MAX_BATCH;
use super::job::{Job, Stop, Task};
use super::kit::Kits;
use super::plan::{Plan, Tags};
use super::teamwork::Teamwork;
use super::worker;
use crate::Error;
use crate::backends::backend::{Context, Counts};
use crate::backends::compiled::CompiledRule;
use crate::clock::Deadline;
use crate::tree::{Full, Heap, Keep, Level, NodeId, Tree, Waiting, level_for};

/// A jump runs on the caller's thread for this many seconds: most are over before threads would help.
const SERIAL_TIME: f64 = 0.005;
/// A jump keeps the heap for this long before it lets another thread in, and for so much more for
/// each level that it must then go down again.
const TURN: f64 = 0.005;
const TURN_PER_LEVEL: f64 = 10e-6;
/// The length in turns of a spell, for which [`Teamwork`] times all threads or one.
const TURNS_PER_SPELL: f64 = 2.0;
/// A jump that collects this often is short of memory.
const THRASHING: u32 = 10;
/// A collection was futile if less than one part in this many of the room could then be filled.
const FUTILE: usize = 16;

/// What the jumps of one rule share, apart from the results in the heap. Only the holder of the
/// heap uses it.
#[derive(Default)]
struct Shared {
    tags: Mutex<Tags>,
    kits: Kits,
    teamwork: Mutex<Teamwork>,
}

/// An advance that has begun and can be paused.
pub(crate) struct Jump {
    /// The record whose result is wanted. For [windows](super::windows) it is empty.
    top: Tree,
    plan: Plan,
    /// Roughly how many generations' worth of work is done.
    reached: f64,
    /// Seconds that it has run.
    spent: f64,
    /// Seconds for which it runs on the caller's thread alone.
    serial_time: f64,
    /// Nodes a batch. A batch's intermediate nodes cannot be collected, so less memory means fewer.
    batch: usize,
    counts: Counts,
    collections: u32,
    /// How many collections in a row have been [futile](FUTILE).
    futile_collections: u32,
    /// The bytes that the last collection left in use.
    kept_bytes: usize,
    /// While it is paused, what it was in the middle of. A collection spares that.
    busy: Option<Arc<Vec<NodeId>>>,
}

/// How long a jump may go on, and where it reports.
pub(crate) struct Terms<'a> {
    pub(crate) deadline: Deadline<'a>,
    /// Whether it may end with [`Reached::TooLong`].
    pub(crate) may_split: bool,
    /// Takes the generations that the jump has reached.
    pub(crate) report: &'a (dyn Fn(f64) + Sync),
}

impl Terms<'_> {
    /// For a jump that nobody watches, and that is not to be split.
    pub(crate) fn until(deadline: Deadline) -> Terms {
        Terms {
            deadline,
            may_split: false,
            report: &|_| (),
        }
    }
}

pub(crate) enum Reached<T = Tree> {
    End(T),
    /// The context's allowance is used up, the deadline has passed, or a learned rule has questions.
    Pause,
    /// Chaos has filled the memory. One long jump would compute what it forgets again and again,
    /// and be slow to find that the pattern cannot fit, so shorter ones are better.
    TooLong,
    /// The tags of its plan have been given new meanings. It must begin again.
    Stale,
}

impl Jump {
    /// Prepares to advance `tree` by `generations`, which is not zero. With `odd`, it is one, and
    /// follows the rule of odd generations.
    pub(crate) fn begin(
        context: &Context,
        tree: &Tree,
        generations: &BigUint,
        odd: bool,
    ) -> Result<Jump, Error> {
        let mut heap = context.store.heap().lock(context.control)?;
        // The cells fill at most the central quarter, and have the ring around that to grow into.
        let level = (tree.level() + 2).max(level_for(generations.bits()) + 3);
        let outer = heap.pin_widened(tree, level)?;
        let mut jump = Jump::planned(context, &mut heap, generations, odd, level)?;
        let key = heap.store().record(outer.root()).key();
        let top = heap.retry(|builder| builder.record(key, jump.plan.top_tag()))?;
        jump.top = heap.pin((top, level));
        Ok(jump)
    }

    /// A jump with no top yet, for nodes of at most `level`.
    pub(super) fn planned(
        context: &Context,
        heap: &mut Heap,
        generations: &BigUint,
        odd: bool,
        level: Level,
    ) -> Result<Jump, Error> {
        let shared = context.store.compiled(Shared::default);
        let mut tags = shared.tags.lock();
        if tags.are_running_out() {
            heap.collect(&[], Keep::NoResults)?;
            tags.start_again();
        }
        let plan = Plan::new(generations, odd, level, &mut tags);
        Ok(Jump {
            top: context.store.heap().empty_tree().clone(),
            plan,
            reached: 0.0,
            spent: 0.0,
            serial_time: SERIAL_TIME,
            batch: (heap.account().limit() >> 20).clamp(2, MAX_BATCH),
            counts: Counts::default(),
            collections: 0,
            futile_collections: 0,
            kept_bytes: 0,
            busy: None,
        })
    }

    /// Makes a whole jump, as [`begin`](Self::begin) describes it. It fails if the context's allowance
    /// is used up first.
    pub(crate) fn make(
        context: &Context,
        tree: &Tree,
        generations: u64,
        odd: bool,
    ) -> Result<Tree, Error> {
        let terms = &Terms::until(Deadline::NEVER);
        let counts = &mut Counts::default();
        while generations > 0 && !tree.is_empty() {
            context.spend(0.0)?;
            let mut jump = Jump::begin(context, tree, &generations.into(), odd)?;
            if let Reached::End(later) = jump.resume(context, terms, counts)? {
                return Ok(later);
            }
        }
        Ok(tree.clone())
    }

    /// Uses all threads from the start. That is for a jump in a long series, which is worth them
    /// however short it is.
    pub(crate) fn share_at_once(&mut self) {
        self.serial_time = 0.0;
    }

    pub(crate) fn reached(&self) -> f64 {
        self.reached
    }

    pub(crate) fn spent(&self) -> f64 {
        self.spent
    }

    /// How many results it has computed.
    pub(super) fn results(&self) -> u64 {
        self.counts.nodes
    }

    pub(crate) fn collections(&self) -> u32 {
        self.collections
    }

    /// Works until the jump is done or must stop, and adds what it did to `counts`.
    pub(crate) fn resume(
        &mut self,
        context: &Context,
        terms: &Terms,
        counts: &mut Counts,
    ) -> Result<Reached, Error> {
        let top = self.top.clone();
        let solve = |job: &Job, kits: &Kits| worker::solve(job, kits, &top);
        self.run_attempts(context, terms, counts, solve, |heap, result| {
            let result = heap.pin((result, top.level() - 1));
            heap.edit(|_| Ok(result.square()))
        })
    }

    /// Makes one `attempt` after another, with more room each time, until one gets to its end. Its
    /// nodes go to `keep` before anything can collect them.
    pub(super) fn run_attempts<Nodes: Send, T>(
        &mut self,
        context: &Context,
        terms: &Terms,
        counts: &mut Counts,
        attempt: impl Fn(&Job, &Kits) -> Result<Nodes, Stop> + Sync,
        keep: impl FnOnce(&mut Heap, Nodes) -> Result<T, Error>,
    ) -> Result<Reached<T>, Error> {
        let shared = context.store.compiled(Shared::default);
        let rule = CompiledRule::of(context);
        let mut heap = context.store.heap().lock(context.control)?;
        self.busy = None;
        let clock = context.clock;
        let turn = TURN + TURN_PER_LEVEL * f64::from(self.top.level());
        let started = clock.now() - self.spent;
        let mut turn_end = Deadline::at(clock, started + self.spent + turn);
        while shared.tags.lock().still_name(&self.plan) {
            let threaded = context.threads.count() > 1 && self.batch > 1;
            let is_large = threaded && self.spent >= self.serial_time;
            let pool = is_large.then(|| context.threads.pool()).flatten();
            heap.settle(pool)?;
            let mut teamwork = shared.teamwork.lock();
            let spell = TURNS_PER_SPELL * turn;
            let before = pool.map(|_| (heap.used_bytes(), clock.now()));
            let until = match before {
                Some((_, now)) => now + teamwork.seconds_left(spell),
                None if threaded && !is_large => started + self.serial_time,
                None => f64::INFINITY,
            };
            let team = pool.filter(|_| teamwork.is_shared());
            heap.set_shared(team.is_some());
            let task = Task {
                rule: &rule,
                plan: &self.plan,
                control: context.control,
                report: terms.report,
                allowance: context.allowance,
                deadline: terms.deadline.min(Deadline::at(clock, until)),
                turn_end,
                waiting: heap.waiting(),
                batch: self.batch,
                parallel: team.is_some(),
            };
            let job = Job::new(&heap, task, self.reached);
            let run = || attempt(&job, &shared.kits);
            let outcome = team.map_or_else(run, |pool| pool.install(run));
            self.reached = job.branches.lock().reached();
            heap.set_shared(false);
            let (busy, mut done) = shared.kits.finish(&mut heap);
            done.jump_seconds = clock.now() - started - self.spent;
            self.spent += done.jump_seconds;
            if let Some((bytes, then)) = before {
                let made = heap.used_bytes().saturating_sub(bytes);
                teamwork.note(made, started + self.spent - then, spell);
            }
            drop(teamwork);
            self.counts += done;
            *counts += done;
            match outcome {
                Ok(nodes) => return keep(&mut heap, nodes).map(Reached::End),
                Err(Stop::Cancelled) => return Err(Error::Cancelled),
                Err(Stop::Pause) if !context.must_pause(terms.deadline) => {}
                Err(Stop::Pause | Stop::Unlearned) => {
                    self.busy = Some(heap.spare_work(busy, Waiting::Paused));
                    return Ok(Reached::Pause);
                }
                Err(Stop::Wanted) => {
                    heap.let_others_in(busy);
                    turn_end = Deadline::after(clock, turn);
                }
                Err(Stop::Full(_)) if heap.is_due() => {
                    heap.collect_on(pool, &busy, Keep::FewResults)?;
                }
                Err(Stop::Full(full)) if heap.grow(full) => {}
                Err(Stop::Full(full)) => {
                    self.make_room(&mut heap, pool, full, &busy)?;
                    self.kept_bytes = heap.used_bytes();
                    if terms.may_split && self.collections == 2 && self.counts.show_chaos() {
                        return Ok(Reached::TooLong);
                    }
                }
            }
        }
        Ok(Reached::Stale)
    }

    /// Collects, and gives up more of the memo and of the batch the less that has helped.
    fn make_room(
        &mut self,
        heap: &mut Heap,
        pool: Option<&ThreadPool>,
        full: Full,
        busy: &[NodeId],
    ) -> Result<(), Error> {
        let futile =
            self.collections > 0 && heap.used_bytes() < self.kept_bytes + heap.room() / FUTILE;
        self.futile_collections = if futile {
            self.futile_collections + 1
        } else {
            0
        };
        self.collections += 1;
        if self.collections == THRASHING {
            heap.control().set_thrashing();
        }
        if !futile {
            heap.collect_on(pool, busy, Keep::UsefulResults)?;
            if heap.has_room(full) {
                return Ok(());
            }
        }
        heap.collect_on(pool, busy, Keep::Little)?;
        if futile {
            heap.trim();
        }
        if heap.has_room(full) && self.futile_collections < 3 {
            return Ok(());
        } else if self.batch == 1 {
            return Err(heap.account().out_of_memory());
        }
        self.batch = 1;
        self.futile_collections = 0;
        heap.collect(&[], Keep::Little)
    }
}
