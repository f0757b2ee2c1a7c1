//! The engine for rules that see further than one cell, or that depend on where a cell is.
//!
//! The plane is cut into tiles several times as wide as the range. Each tile keeps its live cells
//! as a *patch*, a byte each and cut down to their bounds, so that empty space costs nothing. A
//! generation computes only the part of a tile that is near enough to live cells for a birth:
//!
//! ```text
//!   +-----------+-----------+
//!   |           |     ......|..      ##  a patch
//!   |           |     .####.|..      ..  what is computed
//!   |           |     .####.|..
//!   +-----------+-----......+..
//! ```
//!
//! As in the tile engine, a generation replaces the one two before it, and a tile sleeps while all
//! that it sees is as it was then. Once the whole pattern is seen to be back, in any place, the
//! rest of time is arithmetic.

mod chunk;
mod convert;
mod cycle;
mod field;
mod generation;
mod patch;
mod running;
mod state;
mod step;
#[cfg(test)]
mod tests;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;
use parking_lot::Mutex;

use super::backend::{Context, Request, State};
use crate::meter::BETWEEN_CHECKS;
use crate::objects::Cycle;
use crate::tree::Reservation;
use crate::{Error, Point};
use cycle::Anchor;
use field::{Field, Tiling};
use patch::{Area, both};
pub(super) use state::Patching;
use state::rule_of;
use step::Scratch;

/// The generations before the first anchor. A run of single steps needs none.
const FIRST_ANCHOR: u64 = 2;
/// The work of a generation whatever its size, and of each cell that is computed.
const GENERATION_WORK: f64 = 500.0;
const CELL_WORK: f64 = 0.5;

/// A pattern on patches.
struct Patches {
    now: Field,
    /// The generation before, in every tile that `stirred` does not wake.
    before: Field,
    /// Where the present differs from two generations ago.
    stirred: Vec<Area>,
    /// Whether `before` has been lost, so that the next two generations must compute everything.
    restless: bool,
    /// Where the patches' cell (0, 0) lies.
    origin: Point,
    /// The parity of the present generation.
    odd: bool,
    /// The generations computed.
    age: u64,
    anchor: Option<Anchor>,
    cycle: Option<Cycle>,
    /// See [`step::fates`].
    fates: Vec<u8>,
    /// One for each thread.
    scratch: Vec<Mutex<Scratch>>,
    scratch_bytes: usize,
    /// The bits in a state.
    planes: usize,
    memory: Reservation,
}

impl Patches {
    fn bytes(&self) -> usize {
        let anchor = self.anchor.as_ref().map_or(0, |anchor| anchor.bytes);
        self.now.bytes() + self.before.bytes() + anchor + self.scratch_bytes + self.fates.len()
    }

    /// Reserves this much, and room for the tree that the cells will become.
    fn claim(&mut self, bytes: usize, context: &Context) -> Result<(), Error> {
        self.memory
            .resize_under((bytes + self.tree_bytes()) as u64, context.control)
    }

    /// Keeps nothing but the present.
    fn forget_the_past(&mut self) {
        (self.before, self.restless) = (Field::new(self.now.tiling), true);
        (self.anchor, self.scratch, self.scratch_bytes) = (None, Vec::new(), 0);
    }

    /// Advances until no generations are `left`, or it must pause. Even after an error
    /// the patches hold an exact generation, and `left` counts from it.
    fn advance(
        &mut self,
        left: &mut BigUint,
        context: &Context,
        request: &Request,
    ) -> Result<(), Error> {
        let mut done = 0_u64;
        let mut unchecked = 0.0;
        while *left != BigUint::ZERO {
            if let Some(cycle) = self.cycle.filter(|cycle| *left >= cycle.period.into()) {
                let (laps, rest) = left.div_rem(&cycle.period.into());
                self.go_round(cycle, laps, context)?;
                *left = rest;
                continue;
            }
            self.keep_in_one_tile(context)?;
            let work = match self.next_generation(context) {
                // The search for a cycle is a luxury.
                Err(error) if error.is_lack_of_memory() && self.anchor.take().is_some() => continue,
                outcome => outcome?,
            };
            *left -= 1_u8;
            done += 1;
            self.look_for_cycle(work.tiles, context);
            let charge = GENERATION_WORK + CELL_WORK * work.cells as f64;
            context.allowance.meter.charge(charge);
            unchecked += charge;
            if unchecked >= BETWEEN_CHECKS {
                unchecked = 0.0;
                (request.report)(done as f64);
                if context.must_pause(request.deadline) {
                    break;
                }
            }
        }
        Ok(())
    }

    fn look_for_cycle(&mut self, awake: usize, context: &Context) {
        let (rule, Tiling(axes)) = (rule_of(context), self.now.tiling);
        if self.cycle.is_some() {
            return;
        } else if self.stirred.is_empty() {
            let (period, shift) = (2, (0, 0));
            (self.cycle, self.anchor) = (Some(Cycle { period, shift }), None);
            return;
        }
        let keeps = |[x, y]: [i64; 2]| rule.ignores_shift(x & 1 == 1, y & 1 == 1);
        // On a torus a pattern may move, if the lattice joins up across the edges.
        let [width, height] = axes.map(|axis| axis.length.unwrap_or(0));
        let joins = keeps([width, 0]) && keeps([0, height]);
        let is_free = axes.map(|axis| axis.length.is_none() || (axis.wraps && joins));
        let is_allowed = |by: [i64; 2]| keeps(by) && (0..2).all(|a| by[a] == 0 || is_free[a]);
        if let Some(anchor) = &mut self.anchor {
            let period = self.age - anchor.generation;
            let room = &mut self.scratch[0].get_mut().states;
            if (period.is_even() || !rule.alternates())
                && let Some(shift) = anchor.find_in(&self.now, awake, is_allowed, room)
            {
                let shift = shift.into();
                (self.cycle, self.anchor) = (Some(Cycle { period, shift }), None);
                return;
            }
        }
        if self.age >= FIRST_ANCHOR && self.age.is_power_of_two() {
            self.anchor = None;
            if self.claim(self.bytes() + self.now.bytes(), context).is_ok() {
                self.anchor = Some(Anchor::new(&self.now, self.age));
            }
        }
    }

    /// Advances by whole periods.
    fn go_round(&mut self, cycle: Cycle, laps: BigUint, context: &Context) -> Result<(), Error> {
        let (laps, tiling) = (BigInt::from(laps), self.now.tiling);
        let mut by = <[i64; 2]>::from(cycle.shift).map(|shift| &laps * shift);
        let around = [0, 1].map(|axis| match tiling.0[axis].length {
            Some(length) => (std::mem::take(&mut by[axis]) % length)
                .to_i64()
                .unwrap_or(0),
            None => 0,
        });
        if around != [0, 0] {
            self.relay(tiling, around, context)?;
        }
        self.origin.x += &by[0];
        self.origin.y += &by[1];
        self.odd ^= laps.bit(0) && cycle.period.is_odd();
        Ok(())
    }

    /// Moves the tiles' edges out of the way of a small pattern, since each tile that it is on has
    /// a margin of its own to compute.
    fn keep_in_one_tile(&mut self, context: &Context) -> Result<(), Error> {
        let tiling = self.now.tiling;
        if (2..=4).contains(&self.now.patches().len())
            && tiling.0.iter().all(|axis| axis.length.is_none())
            && let Some(bounds) = self.now.bounds()
            && both(|a| 4 * (bounds.end[a] - bounds.start[a]) <= 3 * tiling.0[a].side) == [true; 2]
        {
            self.relay(tiling.centred_on(&bounds), [0, 0], context)?;
        }
        Ok(())
    }

    fn relay(&mut self, tiling: Tiling, by: [i64; 2], context: &Context) -> Result<(), Error> {
        self.restless = true;
        self.before = Field::new(self.now.tiling);
        let held = self.bytes();
        self.now = self.now.relaid(tiling, by, |bytes| {
            context.control.check()?;
            self.memory
                .resize_under((held + bytes) as u64, context.control)
        })?;
        Ok(())
    }
}
