//! Streams of ships outside the tree, as a back end.

use std::ops::Range;

use num_traits::ToPrimitive;

use super::StreamState;
use super::pace::EXPONENTS;
use super::scan::is_rich_in_ships;
use crate::backends::backend::{
    Backend, Context, Counts, End, Estimate, Outcome, Outlook, Request, State,
};
use crate::backends::hashlife::{Jump, Reached, Terms};
use crate::clock::Deadline;
use crate::meter::{MICROSECOND, MILLISECOND};
use crate::tree::Tree;
use crate::{Engine, Error};

/// With fewer ships passing each other, Hashlife has no trouble.
const LEAST_ONCOMING: usize = 200;
/// A pattern of fewer occupied squares has no room for so many.
const LEAST_SQUARES: f64 = 100.0;
/// The work of looking for streams in an occupied square, and of taking them out.
const LOAD_WORK_PER_SQUARE: f64 = 0.6 * MICROSECOND;
/// The work allowed for sampling the pattern before it is loaded: this much, or this share of the job so
/// far if that is more.
const LEAST_SAMPLING: f64 = 3.0 * MILLISECOND;
const SAMPLING_SHARE: f64 = 1.0 / 64.0;
/// The work of beginning a stride, whatever the pattern.
const STRIDE_WORK: f64 = 10.0 * MICROSECOND;
/// A trial needs some strides to find their best length, and each has an exchange to pay for.
const LEAST_TRIAL: f64 = 10.0 * MILLISECOND;
/// It shares Hashlife's memo, so Hashlife loses little by being replaced.
const PATIENCE: f64 = 1.0 / 32.0;
/// How many times as fast it must look in a trial. This is more than usual, since its first strides find
/// much of their work in that memo. Where streams matter, it is many times as fast anyway.
const MARGIN: f64 = 2.0;
/// A shorter job does not repay taking the streams out, and a longer one would never end.
const GENERATIONS: Range<f64> = 5120.0..(1_u64 << 42) as f64;
/// What drawing a ship adds to the tree. Its cells are seldom in more than two leaves.
const TREE_BYTES_PER_SHIP: usize = 400;

pub(crate) struct Streams;

impl Backend for Streams {
    fn engine(&self) -> Engine {
        Engine::Streams
    }

    fn can_run(&self, context: &Context) -> Result<(), &'static str> {
        context.require_plane_of_range_1()
    }

    fn estimate(&self, _: &Context, outlook: &Outlook) -> Option<Estimate> {
        let has_hope = outlook.squares >= LEAST_SQUARES && GENERATIONS.contains(&outlook.remaining);
        let load = outlook.squares * LOAD_WORK_PER_SQUARE;
        has_hope.then_some(Estimate {
            load,
            run: load.max(LEAST_TRIAL),
            patience: PATIENCE,
            margin: MARGIN,
        })
    }

    fn confirms_hope(&self, context: &Context, outlook: &Outlook) -> bool {
        let limited = &context.allowing(LEAST_SAMPLING.max(SAMPLING_SHARE * outlook.spent));
        is_rich_in_ships(limited, &outlook.tree) == Ok(true)
    }

    fn load(&self, context: &Context, tree: &Tree, odd: bool) -> Result<Box<dyn State>, Error> {
        Ok(Box::new(StreamState::load(context, tree, odd)?))
    }
}

impl Streams {
    /// Whether a job is too long for this back end, on a pattern whose streams make it slow for Hashlife.
    pub(crate) fn is_needed_beyond_its_range(context: &Context, outlook: &Outlook) -> bool {
        outlook.remaining >= GENERATIONS.end
            && outlook.squares >= LEAST_SQUARES
            && StreamState::load(context, &outlook.tree, false).is_ok_and(|it| it.ships_out() > 0)
    }
}

/// A jump of the tree, while the ships that are out of it move by arithmetic.
pub(super) struct Stride {
    jump: Jump,
    generations: u64,
    /// The work of the exchange before it, and of all of it so far.
    exchange_work: f64,
    work: f64,
}

impl StreamState {
    fn load(context: &Context, tree: &Tree, odd: bool) -> Result<StreamState, Error> {
        let mut state = StreamState::new(tree);
        if !(odd && context.rule.alternates()) {
            state.exchange(context, state.pace.exponent(), LEAST_ONCOMING)?;
        }
        Ok(state)
    }

    /// Begins a stride of `2^exponent` generations. Before a very short one, all ships come back.
    fn begin(&mut self, context: &Context, exponent: u32, odd: bool) -> Result<Stride, Error> {
        let meter = context.allowance.meter;
        let started = meter.reading();
        meter.charge(STRIDE_WORK);
        if EXPONENTS.contains(&exponent) {
            self.exchange(context, exponent, 0)?;
        } else {
            self.tree = self.land(context.store.heap(), context.control)?;
            self.transit = Default::default();
        }
        let generations = 1_u64 << exponent;
        let mut jump = Jump::begin(context, &self.tree, &generations.into(), odd)?;
        jump.share_at_once();
        let work = meter.reading() - started;
        Ok(Stride {
            jump,
            generations,
            exchange_work: work,
            work,
        })
    }

    /// Works on a stride of `2^exponent` generations. Returns them if it is finished, and else zero.
    /// With `odd` it is one generation, under the rule of odd ones.
    pub(crate) fn stride(
        &mut self,
        context: &Context,
        exponent: u32,
        odd: bool,
        deadline: Deadline,
        counts: &mut Counts,
    ) -> Result<u64, Error> {
        let mut stride = match self.paused.take() {
            Some(paused) if paused.generations == 1 << exponent => paused,
            _ => match self.begin(context, exponent, odd) {
                // An exchange that the allowance cuts short changes nothing, and is made again.
                Err(Error::EngineUnsuited { .. }) if context.allowance.is_used_up() => {
                    return Ok(0);
                }
                begun => begun?,
            },
        };
        let terms = Terms::until(deadline);
        let started = context.allowance.meter.reading();
        let reached = stride.jump.resume(context, &terms, counts)?;
        stride.work += context.allowance.meter.reading() - started;
        match reached {
            Reached::End(tree) => {
                self.tree = tree;
                self.transit.advance(stride.generations as i64);
                if exponent == self.pace.exponent() {
                    self.pace.note(stride.exchange_work, stride.work);
                }
                return Ok(stride.generations);
            }
            Reached::Pause => self.paused = Some(stride),
            Reached::TooLong | Reached::Stale => {}
        }
        Ok(0)
    }
}

impl State for StreamState {
    fn run(&mut self, context: &Context, request: &Request) -> Outcome {
        let asked = request.generations.to_u64().unwrap_or(u64::MAX);
        if asked as f64 >= GENERATIONS.end {
            let reason = "it is to advance by 2^42 generations or more";
            return Outcome::new(0_u8, End::Failed(Error::EngineUnsuited { reason }));
        }
        let mut done = 0;
        let mut counts = Counts::default();
        let end = loop {
            let odd = context.rule.alternates() && request.odd != (done % 2 == 1);
            let exponent = (self.pace.exponent()).min(if odd { 0 } else { (asked - done).ilog2() });
            let is_pointless = exponent < *EXPONENTS.start() || self.ships_out() < LEAST_ONCOMING;
            if is_pointless && request.may_give_up {
                let reason =
                    "it has no streams that pass each other, or too few generations are left";
                break End::Failed(Error::EngineUnsuited { reason });
            }
            match self.stride(context, exponent, odd, request.deadline, &mut counts) {
                Ok(generations) => done += generations,
                Err(error) => break End::Failed(error),
            }
            (request.report)(done as f64);
            if done == asked || context.must_pause(request.deadline) {
                break End::Paused;
            }
        };
        Outcome {
            in_flight: (self.paused.as_ref()).map_or(0.0, |stride| stride.jump.reached()),
            counts,
            ..Outcome::new(done, end)
        }
    }

    fn to_tree(&mut self, context: &Context) -> Result<Tree, Error> {
        self.land(context.store.heap(), context.control)
    }

    fn tree_bytes(&self) -> usize {
        (self.ships_out() + 1) * TREE_BYTES_PER_SHIP
    }
}
