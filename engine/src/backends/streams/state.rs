//! Glider streams outside the tree, as a back end.

use num_traits::ToPrimitive;

use super::Flight;
use super::pace::EXPONENTS;
use crate::backends::backend::{
    Backend, Context, Cost, End, Estimate, Outcome, Outlook, Request, State, Work,
};
use crate::backends::compiled::CompiledRule;
use crate::backends::hashlife::{Jump, Reached, Terms};
use crate::clock::Deadline;
use crate::tree::Tree;
use crate::{Engine, Error};

/// Generations for which a flight is tried, to see its pace.
const TRIED: u32 = 1024;
/// With fewer gliders passing each other, Hashlife has no trouble.
const LEAST_ONCOMING: usize = 200;
/// What it costs to look for streams and to put them back, in nodes for each occupied square.
const SCAN_COST: f64 = 3.5;
/// A job that takes fewer seconds or generations is not worth a look.
const LEAST_TIME: f64 = 0.02;
const LEAST_GENERATIONS: f64 = 5.0 * TRIED as f64;
/// No flight could finish more.
const MOST_GENERATIONS: f64 = (1_u64 << 42) as f64;
/// Where streams pass each other, Hashlife is many times as slow.
const PATIENCE: f64 = 1.0 / 16.0;
/// A glider's cells are in at most four leaves, and seldom in more than two.
const TREE_BYTES_PER_GLIDER: usize = 400;

pub(crate) struct Streams;

impl Backend for Streams {
    fn engine(&self) -> Engine {
        Engine::Hash
    }

    fn learns(&self) -> bool {
        true
    }

    fn can_run(&self, context: &Context) -> Result<(), &'static str> {
        let is_life = || {
            CompiledRule::of(context)
                .bit_rule()
                .is_some_and(|rule| rule.is_life())
        };
        (context.rule.grid().is_none() && context.rule.ranged().is_none() && is_life())
            .then_some(())
            .ok_or("it is not Life on the unbounded plane")
    }

    fn estimate(&self, _: &Context, outlook: &Outlook) -> Option<Estimate> {
        let can_finish = (LEAST_GENERATIONS..MOST_GENERATIONS).contains(&outlook.remaining);
        (can_finish && !outlook.chaotic && outlook.spent > LEAST_TIME).then_some(Estimate {
            generation: Cost::Measure(TRIED),
            conversion: outlook.squares * SCAN_COST,
            patience: PATIENCE,
        })
    }

    fn load(&self, context: &Context, tree: &Tree, _: bool) -> Result<Box<dyn State>, Error> {
        let mut flight = Flight::new(tree);
        let exponent = flight.pace.exponent();
        flight.exchange(context.store.heap(), exponent, LEAST_ONCOMING)?;
        if flight.oncoming() < LEAST_ONCOMING {
            return Err(Error::EngineUnsuited {
                reason: "it has no streams that pass each other",
            });
        }
        Ok(Box::new(flight))
    }
}

impl Flight {
    /// Advances by `2^exponent` generations, or after an error by none.
    pub(crate) fn fly(
        &mut self,
        context: &Context,
        exponent: u32,
        work: &mut Work,
    ) -> Result<(), Error> {
        let terms = Terms {
            deadline: Deadline::NEVER,
            may_split: false,
            report: &|_| (),
        };
        let (started, mut exchanged) = (context.clock.now(), 0.0);
        self.stride(context.store.heap(), exponent, |tree| {
            exchanged = context.clock.now();
            loop {
                let mut jump = Jump::begin(context, tree, &(1_u32 << exponent).into(), false)?;
                jump.share_at_once();
                if let Reached::End(tree) = jump.resume(context, &terms, work)? {
                    return Ok(tree);
                }
            }
        })?;
        if exponent == self.pace.exponent() {
            self.pace
                .note(exchanged - started, context.clock.now() - started);
        }
        Ok(())
    }
}

impl State for Flight {
    /// Flies whole strides, for as long as the streams have not dwindled.
    fn run(&mut self, context: &Context, request: &Request) -> Outcome {
        let asked = request.generations.to_u64().unwrap_or(u64::MAX);
        let (mut done, mut work) = (0, Work::default());
        let end = loop {
            let exponent = self.pace.exponent().min((asked - done).ilog2());
            if exponent < *EXPONENTS.start() || self.gliders_out() < LEAST_ONCOMING {
                break End::Spent;
            } else if let Err(error) = self.fly(context, exponent, &mut work) {
                break End::Failed(error);
            }
            done += 1 << exponent;
            (request.report)(done as f64);
            if done == asked || request.deadline.has_passed() {
                break End::Paused;
            }
        };
        Outcome {
            work,
            ..Outcome::new(done, end)
        }
    }

    fn to_tree(&mut self, context: &Context) -> Result<Tree, Error> {
        self.land(context.store.heap())
    }

    fn tree_bytes(&self) -> usize {
        (self.gliders_out() + 1) * TREE_BYTES_PER_GLIDER
    }
}
