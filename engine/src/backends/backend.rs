//! What every way to move time has in common.
//!
//! A [`Backend`] says whether it can run a rule and what that would cost, and loads a tree into a
//! [`State`] of its own. The state runs for a while at a time, and becomes a tree again only when
//! something needs one.

use std::ops::AddAssign;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::rule_store::RuleStore;
use crate::clock::{Clock, Deadline};
use crate::threads::Threads;
use crate::tree::Tree;
use crate::{Control, Error, Rule};

/// A way to move time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Measures the others as it runs, and moves the pattern to the fastest.
    #[default]
    Auto,
    /// Hashlife: exponentially fast where a pattern repeats itself in space or time.
    Hash,
    /// Tiles, a generation after another: fastest on chaos. Not for rule tables.
    Tile,
    /// Every generation on a graphics card, for two-state and Generations rules on a plane or a
    /// torus. It runs only with the cargo feature `gpu`.
    Gpu,
}

pub(crate) trait Backend: Sync {
    /// The name under which it is reported.
    fn engine(&self) -> Engine;

    /// Whether it may run when the user forces `engine`.
    fn answers_to(&self, engine: Engine) -> bool {
        engine == self.engine()
    }

    /// Whether it steps by the lead's memo. What the lead has yet to learn then slows it as well.
    fn learns(&self) -> bool {
        false
    }

    /// Whether it can run the rule on its grid, and if not, why.
    fn can_run(&self, context: &Context) -> Result<(), &'static str>;

    /// What it would cost to take over from the back end that leads, or `None` if that is not worth
    /// a thought now. This is asked often, so it must be quick.
    fn estimate(&self, context: &Context, outlook: &Outlook) -> Option<Estimate>;

    /// Takes up a tree that is not empty. `odd` is the parity of its generation.
    fn load(&self, context: &Context, tree: &Tree, odd: bool) -> Result<Box<dyn State>, Error>;
}

/// A pattern at an exact generation, in a back end's own form. It takes its memory from
/// [`RuleStore::account`].
pub(crate) trait State: Send + Sync {
    /// Advances by at most what is asked. It may return early, if it has done some work.
    fn run(&mut self, context: &Context, request: &Request) -> Outcome;

    /// The cells as a tree in the context's store. This must work after any [`End`].
    fn to_tree(&mut self, context: &Context) -> Result<Tree, Error>;

    /// About the memory that `to_tree` needs. Zero says that it also takes no time.
    fn tree_bytes(&self) -> usize;
}

/// What a back end works with.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub(crate) rule: &'a Rule,
    pub(crate) store: &'a RuleStore,
    pub(crate) threads: &'a Threads,
    /// To be obeyed within some tens of milliseconds. It is also the thread's current control.
    pub(crate) control: &'a Control,
    pub(crate) clock: &'a dyn Clock,
}

#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    /// Not zero.
    pub(crate) generations: &'a BigUint,
    /// The parity of the present generation.
    pub(crate) odd: bool,
    pub(crate) deadline: Deadline<'a>,
    /// If set, about the most seconds that may pass between exact generations.
    pub(crate) grain: Option<f64>,
    /// Takes the generations' worth of work that is done so far.
    pub(crate) report: &'a (dyn Fn(f64) + Sync),
}

pub(crate) struct Outcome {
    /// By how much the state has advanced.
    pub(crate) generations: BigUint,
    /// Generations' worth of work beyond that, which the same request would take up again.
    pub(crate) in_flight: f64,
    pub(crate) work: Work,
    pub(crate) end: End,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum End {
    /// The state can run again.
    Paused,
    /// The rest is for another back end, or for a new state. This one can only be read.
    Spent,
    /// It can only be read.
    Failed(Error),
}

impl Outcome {
    pub(crate) fn new(generations: impl Into<BigUint>, end: End) -> Outcome {
        Outcome {
            generations: generations.into(),
            in_flight: 0.0,
            work: Work::default(),
            end,
        }
    }
}

/// Counts of what has been done.
#[derive(Clone, Copy, Default)]
pub(crate) struct Work {
    /// Results memoized, base cases included.
    pub(crate) nodes: u64,
    pub(crate) base_cases: u64,
    /// The longest chain of batches that had to follow one another. It holds for one thread.
    pub(crate) span: u64,
    /// Runs of a kernel whose results are not memoized.
    pub(crate) tile_steps: u64,
}

impl Work {
    /// Whether next to nothing has repeated. If nothing does, 7 in 8 results are base cases.
    pub(crate) fn shows_chaos(self) -> bool {
        5 * self.base_cases > 4 * self.nodes
    }

    /// Whether little has repeated but the smallest squares, as where chaos burns in ash.
    pub(crate) fn shows_novelty(self) -> bool {
        8 * self.base_cases > 5 * self.nodes
    }
}

impl AddAssign for Work {
    fn add_assign(&mut self, more: Work) {
        self.nodes += more.nodes;
        self.base_cases += more.base_cases;
        self.span += more.span;
        self.tile_steps += more.tile_steps;
    }
}

/// What is known of a job when another back end could take it over.
pub(crate) struct Outlook {
    /// About how many squares of 64x64 cells are not empty.
    pub(crate) squares: f64,
    pub(crate) remaining: f64,
    /// Whether the lead finds that nothing repeats.
    pub(crate) chaotic: bool,
    /// Whether it finds that little does.
    pub(crate) novel: bool,
    /// Seconds that the job has taken, since the lead last finished one.
    pub(crate) spent: f64,
}

/// Costs are counted in the time that the lead is taking for a node, which follows the machine, its
/// load and the rule.
#[derive(Clone, Copy)]
pub(crate) struct Estimate {
    pub(crate) generation: Cost,
    /// Loading, and turning back into a tree.
    pub(crate) conversion: f64,
    /// The share of this back end's time for the job that the lead gets to catch up in. It is large
    /// if the lead is never much slower, since the lead may turn out faster by any factor.
    pub(crate) patience: f64,
}

#[derive(Clone, Copy)]
pub(crate) enum Cost {
    Known(f64),
    /// It must be measured: on twice this many generations or more, after as many to warm up.
    Measure(u32),
    /// It finishes the job at a stroke, or gives up, and nothing tells when. It runs beside the lead
    /// for a share of the time, which is then what its `patience` says.
    Unknown,
}

/// A count as a finite float.
pub(crate) fn approximate(count: &BigUint) -> f64 {
    count.to_f64().unwrap_or(f64::MAX).min(2_f64.powi(1000))
}
