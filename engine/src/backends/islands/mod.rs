//! Oscillators and spaceships that leave each other alone, each moved by arithmetic.
//!
//! Hashlife remembers squares, and a square with several objects repeats only when all of them do.
//! So it is at its worst on a collection of many periods, or on one long and odd period. Here the
//! pattern is cut into *islands*, which are stepped side by side until each repeats. Each has a box
//! that holds its cells, and two become one whenever their boxes touch, so the result is exact. When
//! all repeat, time jumps to the next meeting of two boxes, or to the end.
//!
//! An island is never cut again. If one keeps growing, as a gun does, this back end gives up.

mod island;
mod patch;
mod sweeps;

use std::ops::ControlFlow;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::backend::{
    Backend, Context, End, Estimate, Outcome, Outlook, Request, State, USUAL_MARGIN, approximate,
};
use super::compiled::CompiledRule;
use crate::meter::{BETWEEN_CHECKS, MICROSECOND, MILLISECOND};
use crate::objects::{Area, Cell, RANGE_1_REACH, groups, sort};
use crate::rule::Dynamics;
use crate::tree::{NodeId, Tree};
use crate::{Engine, Error, Point, Rect, Reservation};
use island::Island;
use patch::{Patch, Stepper};
use sweeps::Sweeps;

/// A larger pattern seldom comes to rest.
const MOST_SQUARES: f64 = 2000.0;
const MOST_CELLS: usize = 1 << 16;
const MOST_ISLANDS: usize = 1 << 12;
/// An island may cover so many cells, and be this much wider or higher than the whole first pattern.
const MOST_AREA: i64 = 1 << 18;
const MOST_GROWTH: i64 = 96;
/// The limit on the area instead, if this back end may give up. A larger island is usually a machine,
/// which another back end runs faster.
const MOST_PROMISING_AREA: i64 = 1 << 15;
/// These keep the arithmetic of envelopes within its integers.
const REACH_BITS: u32 = 40;
const LAST_MEETING: u64 = 1 << 40;
const MOST_AGE: u64 = 1 << 20;
/// Hashlife does a shorter jump in the time that periods take to find.
const LEAST_GENERATIONS: f64 = 4096.0;
/// The work of sorting a cell into its island, of finding an island's next meeting, and of each other
/// island that is near enough to be compared for that.
const CELL_WORK: f64 = 170.0;
const MEETING_WORK: f64 = 800.0;
const COMPARISON_WORK: f64 = 30.0;
/// The usual work of loading an occupied square.
const LOAD_WORK_PER_SQUARE: f64 = 15.0 * MICROSECOND;
/// Its pace tells nothing until all islands repeat. So a trial is long enough for the common periods.
const LEAST_TRIAL: f64 = 14.0 * MILLISECOND;
/// Hashlife gets a large share, since this is no faster than tiles until all islands repeat.
const PATIENCE: f64 = 1.0 / 3.0;

const UNSUITED: Error = Error::EngineUnsuited {
    reason: "it is not a few small objects",
};

pub(crate) struct Islands;

impl Backend for Islands {
    fn engine(&self) -> Engine {
        Engine::Islands
    }

    fn can_run(&self, context: &Context) -> Result<(), &'static str> {
        let is_bits = matches!(
            context.rule.dynamics(),
            Dynamics::Bits { .. } | Dynamics::Marked { .. }
        );
        (is_bits && context.rule.grid().is_none())
            .then_some(())
            .ok_or("it is not a rule of bit planes on the unbounded plane")
    }

    fn estimate(&self, _: &Context, outlook: &Outlook) -> Option<Estimate> {
        let has_hope = outlook.squares <= MOST_SQUARES && outlook.remaining >= LEAST_GENERATIONS;
        has_hope.then_some(Estimate {
            load: outlook.squares * LOAD_WORK_PER_SQUARE,
            run: LEAST_TRIAL,
            patience: PATIENCE,
            margin: USUAL_MARGIN,
        })
    }

    fn load(&self, context: &Context, tree: &Tree, odd: bool) -> Result<Box<dyn State>, Error> {
        let (corner, side) = (-1_i64 << REACH_BITS, 2_u64 << REACH_BITS);
        let mut cells = Vec::new();
        let population = tree.population();
        if tree.level() > REACH_BITS || population > MOST_CELLS.into() {
            return Err(UNSUITED);
        }
        context.spend(CELL_WORK * approximate(&population))?;
        let _ = tree.visit_cells::<()>(&Rect::new(corner, corner, side, side), |x, y, state| {
            cells.push((corner + x, corner + y, state));
            ControlFlow::Continue(())
        });
        sort(&mut cells);
        let whole = Area::around(&cells).ok_or(UNSUITED)?;
        let mut set = IslandSet {
            widest: [whole.width(), whole.height()].map(|side| side + MOST_GROWTH),
            most_area: MOST_AREA,
            planes: tree.store().planes(),
            now: odd.into(),
            beyond: BigUint::ZERO,
            islands: Vec::new(),
            sweeps: Sweeps::default(),
            meetings: Vec::new(),
            soonest: 0,
            restless: Vec::new(),
            memory: context.store.account().open(),
        };
        let parts = groups(&cells, RANGE_1_REACH);
        if parts.len() > MOST_ISLANDS {
            return Err(UNSUITED);
        }
        for (index, part) in parts.iter().enumerate() {
            let island = set.island(part).ok_or(UNSUITED)?;
            set.memory
                .resize_under(set.memory.bytes() + island.bytes() as u64, context.control)?;
            set.sweeps.set(index, &island.envelope);
            set.meetings.push(0);
            set.restless.push(index);
            set.islands.push(Some(island));
        }
        Ok(Box::new(set))
    }
}

struct IslandSet {
    /// Odd in odd generations.
    now: u64,
    /// The last jump, after which the islands can only be read.
    beyond: BigUint,
    /// `None` for one that has died or joined another.
    islands: Vec<Option<Island>>,
    sweeps: Sweeps,
    /// When to compare each with the others next. Of two that meet, the one whose envelope changed
    /// last has that time or an earlier one.
    meetings: Vec<u64>,
    /// No island needs to be compared before this time.
    soonest: u64,
    /// Those that do not repeat yet, and perhaps some that are gone.
    restless: Vec<usize>,
    /// The largest width and height of an island.
    widest: [i64; 2],
    most_area: i64,
    planes: usize,
    memory: Reservation,
}

impl IslandSet {
    /// These cells of the present as an island, unless they are too large for one.
    fn island(&self, cells: &[Cell]) -> Option<Island> {
        let bounds = Area::around(cells).filter(|&bounds| self.allows(bounds))?;
        Some(Island::new(
            Patch::new(cells, bounds, self.planes),
            self.now,
        ))
    }

    fn allows(&self, bounds: Area) -> bool {
        let (width, height) = (bounds.width(), bounds.height());
        width <= self.widest[0]
            && height <= self.widest[1]
            && width.saturating_mul(height) <= self.most_area
    }

    /// The next time at which an island touches another, and which. It adds to `work`.
    fn meeting(&self, index: usize, work: &mut f64) -> Option<(u64, usize)> {
        let envelope = |index: usize| Some(&self.islands[index].as_ref()?.envelope);
        let own = envelope(index)?;
        let meeting = |other: usize| {
            *work += COMPARISON_WORK;
            let times = own.meeting(envelope(other)?, RANGE_1_REACH, self.now as i64)?;
            Some((*times.start() as u64, other))
        };
        self.sweeps.near(index).filter_map(meeting).min()
    }

    /// Joins the islands that touch, and returns false if one has become too large. It stops early
    /// when a check of the allowance is due; `soonest` is then unchanged, so it is called again.
    fn join(&mut self, stepper: &mut Stepper) -> bool {
        for index in 0..self.islands.len() {
            while self.meetings[index] <= self.now {
                if stepper.uncharged >= BETWEEN_CHECKS {
                    return true;
                }
                stepper.uncharged += MEETING_WORK;
                let meeting = self.meeting(index, &mut stepper.uncharged);
                let (time, other) = meeting.unwrap_or((u64::MAX, index));
                self.meetings[index] = time;
                if time > self.now {
                    break;
                }
                let mut cells = Vec::new();
                for island in [index, other].iter().flat_map(|&part| &self.islands[part]) {
                    let (mut patch, Point { x, y }) = island.at(&self.now.into(), stepper);
                    for (corner, moved) in patch.corner.iter_mut().zip([x, y]) {
                        *corner += moved.to_i64().expect("no more than the time");
                    }
                    patch.add_cells_to(&mut cells, self.planes);
                }
                let Some(island) = self.island(&cells) else {
                    return false;
                };
                self.sweeps.set(index, &island.envelope);
                self.meetings[other] = u64::MAX;
                (self.islands[index], self.islands[other]) = (Some(island), None);
                self.restless.push(index);
            }
        }
        self.restless.sort_unstable();
        self.restless.dedup();
        self.restless.retain(|&index| self.islands[index].is_some());
        self.soonest = self.meetings.iter().copied().min().unwrap_or(u64::MAX);
        true
    }

    /// One generation. Says whether there is still hope that all will repeat.
    fn step(&mut self, stepper: &mut Stepper) -> bool {
        let mut restless = std::mem::take(&mut self.restless);
        let mut hope = true;
        self.now += 1;
        restless.retain(|&index| {
            let Some(island) = &mut self.islands[index] else {
                return false;
            };
            let changed = island.step(stepper);
            if island.patch.is_empty() {
                self.islands[index] = None;
                return false;
            }
            let repeats = island.repeats();
            let bounds = island.patch.bounds();
            if changed {
                self.sweeps.set(index, &island.envelope);
                (self.meetings[index], self.soonest) = (self.now, self.now);
            }
            hope &= island.age() < MOST_AGE;
            hope &= self.allows(bounds);
            !repeats
        });
        self.restless = restless;
        hope
    }

    fn advance(
        &mut self,
        stepper: &mut Stepper,
        context: &Context,
        request: &Request,
    ) -> Result<End, Error> {
        let end = request.generations + self.now;
        let mut looks = 0_u32;
        let last = end.to_u64().unwrap_or(u64::MAX);
        while self.now < last {
            if self.soonest <= self.now {
                if !self.join(stepper) {
                    return Err(UNSUITED);
                }
            } else if !self.restless.is_empty() {
                if !self.step(stepper) {
                    return Err(UNSUITED);
                }
            } else if self.soonest >= last && (last < u64::MAX || self.soonest == u64::MAX) {
                self.beyond = end - self.now;
                return Ok(End::Spent);
            } else if self.soonest > LAST_MEETING {
                return Err(UNSUITED);
            } else {
                self.now = self.soonest;
            }
            if stepper.uncharged >= BETWEEN_CHECKS {
                (context.allowance.meter).charge(std::mem::take(&mut stepper.uncharged));
                looks += 1;
                context.control.check()?;
                if looks.is_power_of_two() {
                    let bytes: usize = self.islands.iter().flatten().map(Island::bytes).sum();
                    self.memory.resize_under(bytes as u64, context.control)?;
                }
                if context.must_pause(request.deadline) {
                    break;
                }
            }
        }
        Ok(End::Paused)
    }
}

fn with_stepper<T>(context: &Context, work: impl FnOnce(&mut Stepper) -> T) -> T {
    let rule = CompiledRule::of(context);
    let mut stepper = Stepper::new(rule.bit_rule().expect("`can_run` has checked"), rule.kernel);
    let outcome = work(&mut stepper);
    context.allowance.meter.charge(stepper.uncharged);
    outcome
}

impl State for IslandSet {
    fn run(&mut self, context: &Context, request: &Request) -> Outcome {
        let start = self.now;
        if request.may_give_up {
            self.most_area = MOST_PROMISING_AREA;
        }
        let end = with_stepper(context, |stepper| self.advance(stepper, context, request));
        Outcome::new(
            &self.beyond + (self.now - start),
            end.unwrap_or_else(End::Failed),
        )
    }

    fn to_tree(&mut self, context: &Context) -> Result<Tree, Error> {
        let time = &self.beyond + self.now;
        // The first has all that have not moved.
        let mut groups: Vec<(Point, Vec<Cell>)> = vec![Default::default()];
        with_stepper(context, |stepper| {
            for island in self.islands.iter().flatten() {
                context.control.check()?;
                let (patch, moved) = island.at(&time, stepper);
                let group = groups
                    .iter()
                    .position(|group| group.0 == moved)
                    .unwrap_or_else(|| {
                        groups.push((moved, Vec::new()));
                        groups.len() - 1
                    });
                patch.add_cells_to(&mut groups[group].1, self.planes);
            }
            Ok::<(), Error>(())
        })?;
        let heap = context.store.heap();
        heap.edit(context.control, |builder| {
            let mut groups = groups.iter().filter(|group| !group.1.is_empty());
            groups.try_fold(
                (NodeId::EMPTY, heap.empty_tree().level()),
                |square, (moved, cells)| builder.set_cells(square, (&moved.x, &moved.y), cells),
            )
        })
    }

    fn tree_bytes(&self) -> usize {
        self.memory.bytes() as usize + 1
    }
}
