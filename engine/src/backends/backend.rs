//! What every way to move time has in common.
//!
//! A [`Backend`] says whether it can run a rule and what a trial would cost, and loads a tree into a
//! [`State`] of its own. The state runs for a while at a time, and becomes a tree again only when
//! something needs one.

use std::ops::AddAssign;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::rule_store::RuleStore;
use crate::clock::{Clock, Deadline};
use crate::meter::Allowance;
use crate::threads::Threads;
use crate::tree::Tree;
use crate::{Control, Engine, Error, Rect, Rule};

pub(crate) trait Backend: Sync {
    /// The name under which it is forced and reported.
    fn engine(&self) -> Engine;

    /// Whether it can run the rule on its grid, and if not, why.
    fn can_run(&self, context: &Context) -> Result<(), &'static str>;

    /// What a trial of it would take, or `None` if it has no hope with such a job. This is asked
    /// often, so it must be quick.
    fn estimate(&self, context: &Context, outlook: &Outlook) -> Option<Estimate>;

    /// A closer look than `estimate`, at the cells that a trial is about to start from. Its work is
    /// charged to the meter, and counts as part of the trial.
    fn confirms_hope(&self, _: &Context, _: &Outlook) -> bool {
        true
    }

    /// Takes up a tree that is not empty. `odd` is the parity of its generation. It pays for its
    /// work with [`Context::spend`], and so fails where a trial's allowance ends.
    fn load(&self, context: &Context, tree: &Tree, odd: bool) -> Result<Box<dyn State>, Error>;
}

/// A pattern at an exact generation, in a back end's own form. It takes its memory from
/// [`RuleStore::account`].
pub(crate) trait State: Send + Sync {
    /// Advances by at most what is asked, and charges its work to the meter. It returns soon after
    /// [`Context::must_pause`], and may return earlier if it has done some work.
    fn run(&mut self, context: &Context, request: &Request) -> Outcome;

    /// The cells as a tree in the context's store. This must work after any [`End`].
    fn to_tree(&mut self, context: &Context) -> Result<Tree, Error>;

    /// About the memory that `to_tree` needs. Zero says that it also takes no time.
    fn tree_bytes(&self) -> usize;

    /// Whether it has proved a way to skip much of Hashlife's work, whatever its pace so far.
    fn has_shortcut(&self) -> bool {
        false
    }
}

/// What a back end works with.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub(crate) rule: &'a Rule,
    pub(crate) store: &'a RuleStore,
    pub(crate) threads: &'a Threads,
    /// To be obeyed within some tens of milliseconds. Whatever takes memory or a turn at the heap
    /// is given it too.
    pub(crate) control: &'a Control,
    pub(crate) clock: &'a dyn Clock,
    /// Where work is charged, and how much may be done.
    pub(crate) allowance: Allowance<'a>,
}

impl Context<'_> {
    /// The same context, with so much work allowed from now on.
    pub(crate) fn allowing(&self, work: f64) -> Self {
        Context {
            allowance: self.allowance.meter.allow(work),
            ..*self
        }
    }

    /// For [`Backend::can_run`] of a back end that works through Hashlife's jumps on the unbounded plane.
    pub(crate) fn require_plane_of_range_1(&self) -> Result<(), &'static str> {
        (self.rule.grid().is_none() && self.rule.ranged().is_none())
            .then_some(())
            .ok_or("it is on a bounded grid, or its rule is a ranged one")
    }

    /// A tree of the context's store, moved right by `dx` and down by `dy`.
    pub(crate) fn shifted(&self, tree: &Tree, dx: &BigInt, dy: &BigInt) -> Result<Tree, Error> {
        (self.store.heap()).edit(self.control, |builder| builder.shift(tree.square(), dx, dy))
    }

    pub(crate) fn must_pause(&self, deadline: Deadline) -> bool {
        self.allowance.is_used_up() || deadline.has_passed()
    }

    /// Charges for a step of loading. It fails after a cancel, or if the allowance is used up.
    pub(crate) fn spend(&self, work: f64) -> Result<(), Error> {
        self.control.check()?;
        self.allowance.spend(work)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    /// Not zero.
    pub(crate) generations: &'a BigUint,
    /// The parity of the present generation.
    pub(crate) odd: bool,
    pub(crate) deadline: Deadline<'a>,
    /// If set, about the most seconds that may pass between exact generations.
    pub(crate) exact_every: Option<f64>,
    /// Whether another back end could take over. If so, this one may fail with
    /// [`Error::EngineUnsuited`] as soon as the pattern is not of the kind that it is fast on.
    pub(crate) may_give_up: bool,
    /// Is given the generations' worth of work that is done so far.
    pub(crate) report: &'a (dyn Fn(f64) + Sync),
}

impl<'a> Request<'a> {
    /// A request with no deadline and no reports, which no other back end could take over.
    pub(crate) fn plain(generations: &'a BigUint, odd: bool) -> Request<'a> {
        Request {
            generations,
            odd,
            deadline: Deadline::NEVER,
            exact_every: None,
            may_give_up: false,
            report: &|_| (),
        }
    }
}

pub(crate) struct Outcome {
    /// By how much the state has advanced.
    pub(crate) generations: BigUint,
    /// Generations' worth of work beyond that, which the same request would take up again.
    pub(crate) in_flight: f64,
    pub(crate) counts: Counts,
    pub(crate) end: End,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum End {
    /// The state can run again.
    Paused,
    /// The request is met, but the state can only be read from now on.
    Spent,
    /// The run has failed, and the state can only be read.
    Failed(Error),
}

impl Outcome {
    pub(crate) fn new(generations: impl Into<BigUint>, end: End) -> Outcome {
        Outcome {
            generations: generations.into(),
            in_flight: 0.0,
            counts: Counts::default(),
            end,
        }
    }
}

/// Counts of what has been done.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    /// Results that Hashlife has computed.
    pub nodes: u64,
    /// Those of them that came straight from the rule's kernel.
    pub base_cases: u64,
    /// On one thread, the longest chain of batches that had to follow one another.
    pub span: u64,
    /// The time in Hashlife's recursion, collector and index, all of which threads can share.
    pub jump_seconds: f64,
    /// Runs of the rule's kernel on tiles.
    pub tile_steps: u64,
}

impl Counts {
    pub(crate) fn since(self, earlier: Counts) -> Counts {
        Counts {
            nodes: self.nodes - earlier.nodes,
            base_cases: self.base_cases - earlier.base_cases,
            span: self.span - earlier.span,
            jump_seconds: self.jump_seconds - earlier.jump_seconds,
            tile_steps: self.tile_steps - earlier.tile_steps,
        }
    }

    /// How much has repeated, from 0 to 1. If nothing does, 7 in 8 results are base cases.
    pub(crate) fn repeats(self) -> f64 {
        (1.0 - self.base_cases as f64 / (0.875 * self.nodes.max(1) as f64)).max(0.0)
    }

    /// Whether next to nothing has repeated.
    pub(crate) fn show_chaos(self) -> bool {
        5 * self.base_cases > 4 * self.nodes
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, more: Counts) {
        self.nodes += more.nodes;
        self.base_cases += more.base_cases;
        self.span += more.span;
        self.jump_seconds += more.jump_seconds;
        self.tile_steps += more.tile_steps;
    }
}

/// What is known of a job when another back end could take it over.
pub(crate) struct Outlook {
    /// The latest cells that have been a tree.
    pub(crate) tree: Tree,
    /// The bounds of the cells early in the job.
    pub(crate) first_bounds: Option<Rect>,
    /// About how many squares of 64x64 cells are not empty.
    pub(crate) squares: f64,
    /// Generations since the job began, and to its end.
    pub(crate) age: f64,
    pub(crate) remaining: f64,
    /// The work that the current back end would take for the rest, at its present pace.
    pub(crate) forecast: f64,
    /// What Hashlife has done lately, which tells how much repeats.
    pub(crate) counts: Counts,
    /// The work that the job has taken.
    pub(crate) spent: f64,
}

impl Outlook {
    /// Whether the pattern has become much larger during the job.
    pub(crate) fn has_grown(&self) -> bool {
        let both = self.tree.bounds().zip(self.first_bounds.as_ref());
        both.is_some_and(|(now, first)| now.has_outgrown(first))
    }
}

/// What a candidate asks of the selector. Work is in the [meter](crate::meter)'s units.
#[derive(Clone, Copy)]
pub(crate) struct Estimate {
    /// The work of loading the pattern. A trial starts only when the job can afford that.
    pub(crate) load: f64,
    /// The work for which a trial is to run. Its pace is that of the second half.
    pub(crate) run: f64,
    /// The share of this back end's expected work that Hashlife may use before it is replaced. It is
    /// large where Hashlife is never much slower, since Hashlife may turn out faster by any factor.
    pub(crate) patience: f64,
    /// How many times as fast it must look in a trial, to take over.
    pub(crate) margin: f64,
}

impl Estimate {
    /// For a back end whose pace cannot be foreseen, since it learns as Hashlife does. Its trial has
    /// no end: it is a *race* with the current back end, which it wins by finishing, or as
    /// soon as it [has found its shortcut](State::has_shortcut).
    pub(crate) fn race(load: f64) -> Estimate {
        Estimate {
            load,
            run: f64::INFINITY,
            patience: 0.0,
            margin: 0.0,
        }
    }

    pub(crate) fn is_race(&self) -> bool {
        self.run.is_infinite()
    }
}

/// The margin for a back end whose pace is steady. A count of work is only about right.
pub(crate) const USUAL_MARGIN: f64 = 1.3;

/// A count as a finite float.
pub(crate) fn approximate(count: &BigUint) -> f64 {
    count.to_f64().unwrap_or(f64::MAX).min(2_f64.powi(1000))
}
