//! Attempts to run a pattern as an automaton of its tiles: each finds the period, and then runs until
//! a proof fails.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::run::Run;
use super::{lattice, period};
use crate::Error;
use crate::backends::backend::{Context, End, Outcome, Request, State, approximate};
use crate::backends::hashlife::{Jump, Reached, Steps, Terms};
use crate::meter::MILLISECOND;
use crate::tree::{Level, NodeId, Tree};

/// A job of fewer periods does not repay the learning.
pub(super) const LEAST_PERIODS: f64 = 1024.0;
/// The gain comes from signals that are slower than light. Under `auto`, a period is at least as long as
/// light takes to cross so many tiles.
pub(super) const LEAST_CROSSINGS: u64 = 4;
/// The period is looked for in so many of the commonest tiles, since the first may be a blank one.
const TILES_TRIED: usize = 4;
/// An attempt can fail just for the moment at which it starts its periods. A guess sees only a tile's
/// neighbours, which is too little while signals are passing between tiles; and a tile explodes if it is
/// cut out while an oscillator reaches over its edge. So up to this many moments are tried.
const ATTEMPTS: u32 = 7;
/// The share of a period between two attempts. The golden section spreads them evenly over the period,
/// and over the phases of the tile's own oscillators.
const DELAY_SHARE: f64 = 0.381_966;
/// The first so many attempts also guess by analogy, which is cheaper but may mislead.
const ATTEMPTS_BY_ANALOGY: u32 = 3;
/// The work that the first attempt has to prove [`CONVINCING_PERIODS`]. Each later one has twice as much.
const FIRST_ATTEMPT_WORK: f64 = 500.0 * MILLISECOND;
/// The tiles are taken to be unit cells when so many periods are proved.
const CONVINCING_PERIODS: u8 = 7;
/// About the bytes of new nodes that turning a state back into cells makes.
const TREE_BYTES: usize = 4 << 20;

pub(super) struct Tiled {
    /// How far the cells are moved to lie on the lattice.
    offset: [BigInt; 2],
    /// The present cells, moved by `offset`. During a run, they are those that it started from.
    cells: Tree,
    /// The longest period that a tile has shown. It has zero generations until one does.
    period: Steps,
    stage: Stage,
    /// The number of this attempt, from zero, and the work in which it must yet prove to be a shortcut.
    attempt: u32,
    work_left: f64,
}

enum Stage {
    /// Hashlife takes the cells on by so many generations, to where the attempt starts.
    Waiting(u64),
    /// These tiles may yet give the period.
    FindingPeriod(Vec<NodeId>),
    Running(Box<Run>),
}

fn attempt_work(attempt: u32) -> f64 {
    FIRST_ATTEMPT_WORK * f64::from(1 << attempt)
}

impl Tiled {
    pub(super) fn new(context: &Context, tree: &Tree, level: Level) -> Result<Tiled, Error> {
        let offset @ [dx, dy] = &lattice::offset(tree, level);
        let moved = context.shifted(tree, dx, dy)?;
        Ok(Tiled {
            offset: offset.clone(),
            period: Steps {
                level,
                generations: 0,
            },
            stage: Stage::Waiting(0),
            cells: moved,
            attempt: 0,
            work_left: attempt_work(0),
        })
    }

    fn has_long_period(&self) -> bool {
        self.period.generations >= LEAST_CROSSINGS << self.period.level
    }

    /// Works on the request for a while, and puts the generations that it makes in the outcome.
    fn go_on(
        &mut self,
        context: &Context,
        request: &Request,
        outcome: &mut Outcome,
    ) -> Result<(), Error> {
        let counts = &mut outcome.counts;
        let level = self.period.level;
        let has_long_period = self.has_long_period();
        match &mut self.stage {
            Stage::Waiting(0) => {
                self.stage =
                    Stage::FindingPeriod(lattice::common_tiles(&self.cells, level, TILES_TRIED));
            }
            Stage::Waiting(left) => {
                let step = (request.generations.to_u64()).map_or(*left, |asked| asked.min(*left));
                let mut jump = Jump::begin(context, &self.cells, &step.into(), false)?;
                let terms = &Terms::until(request.deadline);
                if let Reached::End(later) = jump.resume(context, terms, counts)? {
                    self.cells = later;
                    outcome.generations = step.into();
                    *left -= step;
                }
            }
            Stage::FindingPeriod(tiles) if !tiles.is_empty() && !has_long_period => {
                let answer = period::of_tile(context, request.deadline, tiles[0], level, counts)?;
                if let Some(period) = answer {
                    self.period.generations = self.period.generations.max(period);
                    tiles.remove(0);
                }
            }
            Stage::FindingPeriod(_) => {
                self.stage = Stage::Running(self.begin_run(context, request)?)
            }
            Stage::Running(run) => {
                let age = run.age();
                let result = run.advance(context, request, &(&age + request.generations), counts);
                outcome.generations = run.age() - age;
                outcome.in_flight = run.in_flight();
                match result {
                    Err(error @ Error::EngineUnsuited { .. }) => {
                        outcome.in_flight = 0.0;
                        self.try_again(context, error)?;
                    }
                    result => result?,
                }
            }
        }
        Ok(())
    }

    fn begin_run(&self, context: &Context, request: &Request) -> Result<Box<Run>, Error> {
        let periods = approximate(request.generations) / self.period.generations as f64;
        if self.period.generations == 0 {
            let reason = "its tiles have no period";
            return Err(Error::EngineUnsuited { reason });
        } else if request.may_give_up && !(self.has_long_period() && periods >= LEAST_PERIODS) {
            let reason = "its period is short, or too few periods are left";
            return Err(Error::EngineUnsuited { reason });
        }
        let by_analogy = self.attempt < ATTEMPTS_BY_ANALOGY;
        Run::new(context, &self.cells, self.period, by_analogy).map(Box::new)
    }

    /// Begins the next attempt from the last proved cells. If none is left, it gives the `failure` back.
    fn try_again(&mut self, context: &Context, failure: Error) -> Result<(), Error> {
        if self.attempt + 1 == ATTEMPTS {
            return Err(failure);
        }
        let longest = self
            .period
            .generations
            .max(LEAST_CROSSINGS << self.period.level);
        // If all went well for a while, the moment was good, and an analogy may have misled.
        let (wait, attempt) = match self.has_shortcut() && self.attempt < ATTEMPTS_BY_ANALOGY {
            true => (0, ATTEMPTS_BY_ANALOGY),
            false => ((longest as f64 * DELAY_SHARE) as u64, self.attempt + 1),
        };
        if let Stage::Running(run) = &mut self.stage {
            self.cells = run.cells(context)?;
        }
        self.stage = Stage::Waiting(wait);
        self.attempt = attempt;
        self.work_left = attempt_work(attempt);
        Ok(())
    }
}

impl State for Tiled {
    fn run(&mut self, context: &Context, request: &Request) -> Outcome {
        let mut outcome = Outcome::new(0_u8, End::Paused);
        let is_on_trial = !self.has_shortcut() && !matches!(self.stage, Stage::Waiting(_));
        let result = if !is_on_trial {
            self.go_on(context, request, &mut outcome)
        } else if self.work_left > 0.0 {
            let allowed = self.work_left.min(context.allowance.left());
            let limited = context.allowing(allowed);
            let attempt = self.attempt;
            let meter = context.allowance.meter;
            let counted = meter.counted();
            let result = self.go_on(&limited, request, &mut outcome);
            if self.attempt == attempt {
                self.work_left -= (meter.counted() - counted) as f64;
            }
            result
        } else {
            let reason = "its tiles do not settle into a rule";
            self.try_again(context, Error::EngineUnsuited { reason })
        };
        outcome.end = result.map_or_else(End::Failed, |()| End::Paused);
        outcome
    }

    fn to_tree(&mut self, context: &Context) -> Result<Tree, Error> {
        let cells = match &mut self.stage {
            Stage::Running(run) => run.cells(context)?,
            _ => self.cells.clone(),
        };
        let [dx, dy] = &self.offset;
        context.shifted(&cells, &-dx, &-dy)
    }

    fn tree_bytes(&self) -> usize {
        TREE_BYTES
    }

    fn has_shortcut(&self) -> bool {
        matches!(&self.stage, Stage::Running(run) if *run.periods() >= CONVINCING_PERIODS.into())
    }
}
