//! Finding a period without visiting every generation.
//!
//! A *fingerprint* is a hash of the cells that does not depend on their place. The search goes in
//! *rounds* of baby steps and giant steps. Each keeps the fingerprints of `n` generations in a row, and
//! then looks at every `n`-th generation. If the round is long enough, one of those lies a whole
//! period after a kept one, and the cells themselves are compared to prove it. Otherwise `n` doubles.
//!
//! ```text
//!   ||||   |   |   |   |   |   |   ||||||||       |       |       |
//!   a round with n = 4             the next, with n = 8
//! ```

use ahash::AHashMap;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::runner::Runner;
use crate::backends::backend::{Context, Counts, Request};
use crate::objects::Cycle;
use crate::tree::Tree;
use crate::{Error, Rect};

/// The first `n`. A step this long costs Hashlife little more than one generation.
const FIRST_STRIDE: u64 = 16;
/// A round makes this many times `n` giant steps. More would find longer periods with the same `n`,
/// but put off the next round, which a pattern that settles late needs.
const GIANT_STEPS_PER_BABY_STEP: u64 = 2;
/// The work of a fingerprint, for each distinct node.
const NODE_WORK: f64 = 70.0;

pub(super) struct Search {
    pub(super) runner: Runner,
    /// The generations since the search began, and to its next look at the cells.
    pub(super) age: u64,
    next_look: u64,
    /// Whether the pattern has become much larger than it was at first.
    pub(super) has_grown: bool,
    first_bounds: Option<Rect>,
    rounds: Vec<Round>,
    /// The fingerprints of the baby steps, each with the latest age that had it.
    seen: AHashMap<u64, u64>,
}

struct Round {
    age: u64,
    odd: bool,
    stride: u64,
    /// The cells at its start. A proof runs them again, up to the age of the fingerprint that matched.
    cells: Tree,
}

impl Round {
    fn is_over_at(&self, age: u64) -> bool {
        age - self.age > GIANT_STEPS_PER_BABY_STEP * self.stride * self.stride
    }
}

impl Search {
    pub(super) fn new(context: &Context, tree: &Tree, odd: bool) -> Result<Search, Error> {
        Ok(Search {
            runner: Runner::new(context, tree, odd, 1)?,
            age: 0,
            next_look: 0,
            has_grown: false,
            first_bounds: None,
            rounds: Vec::new(),
            seen: AHashMap::new(),
        })
    }

    /// Drops what it has kept for a proof.
    pub(super) fn forget(&mut self) {
        (self.rounds, self.seen) = Default::default();
    }

    /// Works for a while, on at most so many generations. Gives the cycle that the present is on, once
    /// that is proved. Its period may be a multiple of the least.
    pub(super) fn go_on(
        &mut self,
        context: &Context,
        most: u64,
        request: &Request,
        counts: &mut Counts,
    ) -> Result<Option<Cycle>, Error> {
        if self.age == self.next_look {
            return self.look(context);
        }
        let generations = most.min(self.next_look - self.age);
        (self.runner).run(context, generations, request, &mut self.age, counts)?;
        Ok(None)
    }

    fn look(&mut self, context: &Context) -> Result<Option<Cycle>, Error> {
        let cells = self.runner.cells(context)?;
        let odd = self.runner.odd;
        let print = cells.fingerprint([true; 2]);
        (context.allowance.meter).charge(NODE_WORK * print.nodes as f64);
        let hash = print.hash | u64::from(odd && context.rule.has_even_periods()) << 63;
        if let Some(&then) = self.seen.get(&hash)
            && let Some(cycle) = self.prove(context, then, &cells)?
        {
            return Ok(Some(cycle));
        }
        if let Some(bounds) = cells.bounds() {
            self.has_grown = bounds.has_outgrown(self.first_bounds.get_or_insert(bounds.clone()));
        }
        let next_stride = match self.rounds.last() {
            None => Some(FIRST_STRIDE),
            Some(round) => round.is_over_at(self.age).then_some(2 * round.stride),
        };
        if let Some(stride) = next_stride {
            self.runner = Runner::new(context, &cells, odd, 1)?;
            self.rounds.push(Round {
                age: self.age,
                odd,
                stride,
                cells: cells.clone(),
            });
        }
        let round = &self.rounds[self.rounds.len() - 1];
        let last_baby_step = round.age + round.stride - 1;
        if self.age <= last_baby_step {
            self.seen.insert(hash, self.age);
        }
        if self.age == last_baby_step {
            self.runner = Runner::new(context, &cells, odd, round.stride)?;
        }
        self.next_look += if self.age < last_baby_step {
            1
        } else {
            round.stride
        };
        Ok(None)
    }

    /// The cycle, if the cells of an earlier age are those of `now` in another place.
    fn prove(&self, context: &Context, then: u64, now: &Tree) -> Result<Option<Cycle>, Error> {
        let round = (self.rounds.iter().rfind(|round| round.age <= then)).expect("it has seen it");
        let context = &context.allowing(f64::INFINITY);
        let mut runner = Runner::new(context, &round.cells, round.odd, 1)?;
        let mut age = round.age;
        let counts = &mut Counts::default();
        let nothing = BigUint::ZERO;
        let unwatched = &Request::plain(&nothing, false);
        while age < then {
            runner.run(context, then - age, unwatched, &mut age, counts)?;
        }
        let earlier = runner.cells(context)?;
        let (Some(from), Some(to)) = (earlier.bounds(), now.bounds()) else {
            return Ok((earlier.is_empty() && now.is_empty()).then_some(Cycle::STILL));
        };
        let (dx, dy) = (to.x - from.x, to.y - from.y);
        let moved = context.shifted(&earlier, &dx, &dy)?;
        let period = self.age - then;
        let shift = dx.to_i64().zip(dy.to_i64());
        let cycle = shift.map(|shift| Cycle { period, shift });
        Ok(cycle.filter(|cycle| moved.same_cells(now) && cycle.suits(context.rule)))
    }
}

/// The cycle of a pattern on the unbounded plane, the cells at which it was proved, and their
/// generations since `tree`. Its period may be a multiple of the least. `None` if the pattern grows, or
/// has not come back within `limit` generations.
pub(crate) fn find_period(
    context: &Context,
    tree: &Tree,
    odd: bool,
    limit: u64,
) -> Result<Option<(Cycle, Tree, u64)>, Error> {
    let mut search = Search::new(context, tree, odd)?;
    let counts = &mut Counts::default();
    let nothing = BigUint::ZERO;
    let unwatched = &Request::plain(&nothing, false);
    while search.age <= limit && !search.has_grown {
        if let Some(cycle) = search.go_on(context, u64::MAX, unwatched, counts)? {
            return Ok(Some((cycle, search.runner.cells(context)?, search.age)));
        }
    }
    Ok(None)
}
