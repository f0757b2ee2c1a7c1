//! The search for a period, and the jumps by it, as a back end.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::runner::{LEAST_STREAM_STEP, Runner};
use super::search::Search;
use super::travel::{has_travelled, will_travel};
use crate::backends::backend::{Backend, Context, End, Estimate, Outcome, Outlook, Request, State};
use crate::backends::streams::Streams;
use crate::meter::MILLISECOND;
use crate::objects::Cycle;
use crate::tree::Tree;
use crate::{Engine, Error};

/// A job that is over within this much work is not worth a look.
const LEAST_WORK: f64 = 50.0 * MILLISECOND;
/// The rest of the job must look like so many times the work so far, since a search takes several periods.
const LEAST_FORECAST: f64 = 32.0;
/// Nor can a search of some dozen steps gain on a job of fewer generations.
const LEAST_GENERATIONS: f64 = 2048.0;
/// The share of the job so far that may go to seeing whether the pattern travels.
const PROBE_SHARE: f64 = 1.0 / 64.0;
/// About the bytes of new nodes that shifting a pattern makes for each occupied square, and their cap.
const TREE_BYTES_PER_SQUARE: f64 = 100.0;
const MOST_TREE_BYTES: f64 = 16e6;

pub(crate) struct Cycles;

impl Backend for Cycles {
    fn engine(&self) -> Engine {
        Engine::Cycle
    }

    fn can_run(&self, context: &Context) -> Result<(), &'static str> {
        context.require_plane_of_range_1()
    }

    fn estimate(&self, _: &Context, outlook: &Outlook) -> Option<Estimate> {
        let is_long = outlook.remaining >= LEAST_GENERATIONS
            && outlook.forecast > LEAST_FORECAST * outlook.spent;
        (outlook.spent > LEAST_WORK && is_long && !outlook.has_grown())
            .then_some(Estimate::race(0.0))
    }

    fn confirms_hope(&self, context: &Context, outlook: &Outlook) -> bool {
        let (Some(before), Some(now)) = (&outlook.first_bounds, outlook.tree.bounds()) else {
            return false;
        };
        let probing = &context.allowing(PROBE_SHARE * outlook.spent);
        // A self-constructing ship moves only once in a period, which Hashlife alone would take hours over.
        has_travelled(before, &now)
            || Streams::is_needed_beyond_its_range(probing, outlook)
            || will_travel(probing, &outlook.tree, &now) == Ok(true)
    }

    fn load(&self, context: &Context, tree: &Tree, odd: bool) -> Result<Box<dyn State>, Error> {
        let bytes = (TREE_BYTES_PER_SQUARE * tree.occupied_squares()).min(MOST_TREE_BYTES);
        Ok(Box::new(Repeating {
            search: Search::new(context, tree, odd)?,
            cycle: None,
            moved: Default::default(),
            moved_bytes: bytes as usize,
        }))
    }
}

struct Repeating {
    search: Search,
    /// Once there is one, the search's runner only makes what is left over from whole periods.
    cycle: Option<Cycle>,
    /// How far whole periods have moved the runner's cells.
    moved: [BigInt; 2],
    /// About the bytes of the nodes that this shift will make.
    moved_bytes: usize,
}

impl Repeating {
    fn has_moved(&self) -> bool {
        self.moved != <[BigInt; 2]>::default()
    }

    /// Works on the request for a while, and adds the generations that it makes to the outcome.
    fn go_on(
        &mut self,
        context: &Context,
        request: &Request,
        outcome: &mut Outcome,
    ) -> Result<(), Error> {
        let left = request.generations;
        let Some(Cycle { period, shift }) = self.cycle else {
            let age = self.search.age;
            let most = left.to_u64().unwrap_or(u64::MAX);
            let found = self
                .search
                .go_on(context, most, request, &mut outcome.counts);
            outcome.generations += self.search.age - age;
            self.cycle = found?;
            return match (self.cycle, request.may_give_up && self.search.has_grown) {
                (Some(_), _) => {
                    self.search.forget();
                    Ok(())
                }
                (None, true) => Err(Error::EngineUnsuited { reason: "it grows" }),
                (None, false) => Ok(()),
            };
        };
        let (laps, rest) = left.div_rem(&period.into());
        outcome.generations += &laps * period;
        let has_lapped = laps.bits() > 0;
        let laps = BigInt::from(laps);
        self.moved[0] += &laps * shift.0;
        self.moved[1] += laps * shift.1;
        let runner = &mut self.search.runner;
        let mut made = 0;
        let rest = rest.to_u64().expect("it is less than the period");
        if rest == 0 {
            return Ok(());
        } else if has_lapped {
            *runner = Runner::new(context, &runner.cells(context)?, runner.odd, rest)?;
        }
        let result = runner.run(context, rest, request, &mut made, &mut outcome.counts);
        outcome.generations += made;
        result
    }
}

impl State for Repeating {
    fn run(&mut self, context: &Context, request: &Request) -> Outcome {
        let mut outcome = Outcome::new(0_u8, End::Paused);
        if let Err(error) = self.go_on(context, request, &mut outcome) {
            outcome.end = End::Failed(error);
        }
        outcome.in_flight = self.search.runner.in_flight;
        outcome
    }

    fn to_tree(&mut self, context: &Context) -> Result<Tree, Error> {
        let cells = self.search.runner.cells(context)?;
        let [dx, dy] = &self.moved;
        let moved = context.shifted(&cells, dx, dy)?;
        // Going on from the shifted cells spares later small steps the shift. A longer period may
        // need the streams back end, which works only near the origin, so its runner stays there.
        if self
            .cycle
            .is_some_and(|cycle| cycle.period < LEAST_STREAM_STEP)
            && self.has_moved()
        {
            self.search.runner = Runner::new(context, &moved, self.search.runner.odd, 1)?;
            self.moved = Default::default();
        }
        Ok(moved)
    }

    fn tree_bytes(&self) -> usize {
        self.search.runner.tree_bytes() + self.moved_bytes
    }

    fn has_shortcut(&self) -> bool {
        self.cycle.is_some()
    }
}
