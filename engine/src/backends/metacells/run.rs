//! Running the automaton, and keeping only what is proved.
//!
//! A step of the automaton asks for proofs of the trajectories that it starts from, so the latest are
//! unproved. Only their first frames are known to be true:
//!
//! ```text
//!   steps                      0             1          2
//!   states                     lone frames   period 0   period 1
//!   first frames, in periods   0             0          1
//! ```

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::automaton::Automaton;
use crate::Error;
use crate::backends::backend::{Backend, Context, Counts, End, Request, State};
use crate::backends::hashlife::{Hashlife, Jump, Steps};
use crate::tree::Tree;

/// Each jump is as long as all before it, so a proof that fails loses at most half of the periods.
/// Once 2 to this power of periods have passed, the rest is made in one jump.
const TRUSTED_BITS: u64 = 32;
/// If the cells and the trajectories fill over `1 / KEPT_DIVISOR` of the memory limit, too little is left
/// for the results of two heaps. Hashlife alone then does better.
const KEPT_DIVISOR: usize = 3;

pub(super) struct Run {
    automaton: Automaton,
    /// States whose first frames are the true cells, so many `periods` after the start.
    proved: Tree,
    periods: BigUint,
    /// The generations from then to the present, which are less than a period.
    beyond: u64,
    /// The cells that were last asked for within this period, with what `beyond` was then.
    latest: Option<(Tree, u64)>,
    /// Hashlife on the states, and the steps that it has made.
    hashlife: Box<dyn State>,
    steps: BigUint,
    /// How far its unfinished jump has got beyond those, in steps.
    in_flight: f64,
}

impl Run {
    pub(super) fn new(
        context: &Context,
        start: &Tree,
        period: Steps,
        by_analogy: bool,
    ) -> Result<Run, Error> {
        let mut automaton = Automaton::new(context, period, start, by_analogy)?;
        let proved = automaton.first_states(context)?;
        Ok(Run {
            hashlife: Hashlife.load(context, &proved, false)?,
            automaton,
            proved,
            periods: BigUint::ZERO,
            beyond: 0,
            latest: None,
            steps: BigUint::ZERO,
            in_flight: 0.0,
        })
    }

    fn period(&self) -> u64 {
        self.automaton.period.generations
    }

    pub(super) fn periods(&self) -> &BigUint {
        &self.periods
    }

    /// The generations since the start.
    pub(super) fn age(&self) -> BigUint {
        &self.periods * self.period() + self.beyond
    }

    /// How far an unfinished jump has got beyond the present, in generations.
    pub(super) fn in_flight(&self) -> f64 {
        (self.in_flight * self.period() as f64 - self.beyond as f64).max(0.0)
    }

    /// Goes on until it is as old as `target`, or must pause. The request's generations are ignored.
    pub(super) fn advance(
        &mut self,
        context: &Context,
        request: &Request,
        target: &BigUint,
        counts: &mut Counts,
    ) -> Result<(), Error> {
        let period = self.period();
        let last = target / period;
        if self.steps > &last + 1_u8 {
            // An earlier call went further than this one is to, and was stopped before its proofs.
            self.hashlife = Hashlife.load(context, &self.proved, false)?;
            self.steps = &self.periods + u8::from(!self.periods.is_zero());
        }
        while self.automaton.learn(context, request.deadline, counts)? {
            let on_states = &Context {
                store: &self.automaton.store,
                ..*context
            };
            if self.steps > &self.periods + 1_u8 {
                self.proved = self.hashlife.to_tree(on_states)?;
                self.periods = &self.steps - 1_u8;
                self.beyond = 0;
                self.latest = None;
                if self.periods < last {
                    break;
                }
            }
            if self.periods == last {
                self.beyond = (target % period)
                    .to_u64()
                    .expect("it is less than a period");
                break;
            } else if context.must_pause(request.deadline) {
                break;
            }
            let account = context.store.account();
            if request.may_give_up
                && context.store.heap().live_bytes() > account.limit() / KEPT_DIVISOR
            {
                return Err(account.out_of_memory());
            }
            let mut steps = &last + 1_u8 - &self.steps;
            if self.steps.bits() <= TRUSTED_BITS {
                steps = steps.min(self.steps.clone().max(1_u8.into()));
            }
            let outcome = self.hashlife.run(
                on_states,
                &Request {
                    generations: &steps,
                    odd: false,
                    report: &|steps| (request.report)(steps * period as f64),
                    ..*request
                },
            );
            *counts += outcome.counts;
            self.steps += outcome.generations;
            self.in_flight = outcome.in_flight;
            if let End::Failed(error) = outcome.end {
                return Err(error);
            }
        }
        Ok(())
    }

    pub(super) fn cells(&mut self, context: &Context) -> Result<Tree, Error> {
        let (earlier, since) = match self.latest.clone() {
            Some(latest) => latest,
            None => (self.automaton.cells(context, &self.proved)?, 0),
        };
        let unlimited = &context.allowing(f64::INFINITY);
        let later = Jump::make(unlimited, &earlier, self.beyond - since, false)?;
        self.latest = Some((later.clone(), self.beyond));
        Ok(later)
    }
}
