//! Running one soup on the field until it is proved to be over.
//!
//! There are two proofs. Nearly always the field falls quiet, so that it has period 4, while no
//! lifted ship is heading for it. Otherwise a population that repeats suggests a period, and the
//! soup is over if it consists of objects that each repeat alone and never come near each other.
//!
//! Time moves by *epochs* of [`EPOCH`] generations, between which ships are lifted and put back.

use super::escapes::{self, Ship};
use super::shapes::{NEVER_FAILS, Shapes};
use super::ships::{EPOCH, Ships};
use super::trend;
use crate::field::{Field, Outgrown, PASS, Stamp};
use crate::kernel::BitRule;
use crate::objects::{
    Cell, Envelope, Lab, ListRule, Object, RANGE_1_REACH, last_interaction, sort, united,
};
use crate::{CensusEntry, Control, Kernel, Rule};

/// A soup with more cells than this on the field is taken to explode.
pub(super) const MAX_POPULATION: u32 = 1 << 16;
/// Generations between counts of the population. The common periods divide it.
const SAMPLE: i64 = 15 * EPOCH;
/// The longest period of the population that is noticed, in samples. Each sample tries every period
/// up to this.
const MAX_LAG: usize = 128;
/// Up to so many generations are run on a list of cells, which costs less than running a long soup
/// again from its start.
const MAX_LIST_RUN: i64 = 16;
const EPOCH_PASSES: u32 = (EPOCH / PASS) as u32;

/// Why a soup was not followed to its end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Stop {
    /// It needs more room or time than the field has.
    Hard,
    Explodes,
    Cancelled,
}

impl From<Outgrown> for Stop {
    fn from(_: Outgrown) -> Stop {
        Stop::Hard
    }
}

pub(super) struct Settler {
    field: Field,
    ships: Ships,
    pub shapes: Shapes,
    /// What the last soup that settled consists of.
    pub ending: Vec<Object>,
    /// No soup is run for more than an epoch past this.
    pub cut_off: i64,
    time: i64,
    /// The generation at which the field fell quiet, or the present if it has not.
    active_until: i64,
    /// One every [`SAMPLE`] generations, since the last proof that failed.
    populations: Vec<u32>,
    stamps: Vec<(Stamp, (i64, i64))>,
    cells: Vec<Cell>,
}

impl Settler {
    /// `None` if the field cannot run the rule.
    pub fn new(rule: &Rule, kernel: Kernel) -> Option<Settler> {
        let ListRule { tables, states } = ListRule::of(rule)?;
        Some(Settler {
            field: Field::new(BitRule::new(&tables, states), kernel),
            ships: Ships::default(),
            shapes: Shapes::new(Lab::of_lists(rule)?),
            ending: Vec::new(),
            cut_off: i64::MAX,
            time: 0,
            active_until: 0,
            populations: Vec::new(),
            stamps: Vec::new(),
            cells: Vec::new(),
        })
    }

    /// Finds the soup's [`ending`](Self::ending), and a generation by which that has begun.
    pub fn settle(&mut self, soup: &[Cell], limit: i64, control: &Control) -> Result<i64, Stop> {
        self.load(soup)?;
        self.populations.clear();
        let mut next_sample = 2 * SAMPLE;
        let mut next_try = 0;
        let mut failures = 0;
        loop {
            if self.field.is_quiet() {
                match self.ships.next_risk(&self.field, self.time) {
                    Some(time) => self.time = time,
                    None => return self.gather_quiet().map(|()| self.active_until),
                }
            }
            if self.time >= self.cut_off {
                return Err(Stop::Hard);
            }
            if self.time >= next_sample {
                next_sample = self.time - self.time % SAMPLE + SAMPLE;
                if let Some(period) = self.sample(limit, control)?
                    && self.time >= next_try
                {
                    // The population may repeat sooner than the cells do, so 1, 2 and 4 times its
                    // period are tried in turn.
                    if self.prove((period << (failures % 3)).min(self.time), control)? {
                        return Ok(self.time);
                    }
                    next_try = self.time + self.time / 8;
                    failures += 1;
                    self.populations.clear();
                    next_sample = self.time - self.time % SAMPLE + SAMPLE;
                }
            }
            self.epoch(EPOCH_PASSES)?;
        }
    }

    /// The generation at which a soup settles: the first whose cells are those of its final
    /// objects, run backwards, with no interaction from then on. `None` if that is before `floor`.
    /// The soup must be one that [`settle`](Self::settle) succeeds on.
    pub fn lifespan(&mut self, soup: &[Cell], floor: i64) -> Option<i64> {
        let bound = self.settle(soup, i64::MAX, &Control::default()).ok()?;
        // The latest generation that was found to be still running, and its cells.
        let mut latest: Option<(i64, Vec<Cell>)> = None;
        let mut has_ended = |time: i64| {
            let cells = match &latest {
                Some((from, cells)) if time - from <= MAX_LIST_RUN => {
                    self.shapes.run(cells, *from, time)
                }
                _ => self.cells_at(soup, time).unwrap_or_default(),
            };
            let ending = self.ending.iter().map(|o| self.shapes.cells(o, time));
            let has_ended = cells == united(ending)
                && last_interaction(&self.shapes.catalogue.lab, &self.ending, time..bound)
                    .expect(NEVER_FAILS)
                    .is_none();
            if !has_ended {
                latest = Some((time, cells));
            }
            has_ended
        };
        // The bound is seldom more than a few generations late.
        let mut ended = bound;
        let mut stride = MAX_LIST_RUN;
        let mut running = loop {
            let time = (ended - stride).max(floor - 1);
            if time < 0 || !has_ended(time) {
                break time;
            } else if time < floor {
                return None;
            }
            ended = time;
            stride *= 8;
        };
        while ended - running > 1 {
            let middle = running.midpoint(ended);
            if has_ended(middle) {
                ended = middle;
            } else {
                running = middle;
            }
        }
        Some(ended)
    }

    /// The soup's cells at generation `time`, in row order, where they are on the field.
    pub fn cells_at(&mut self, soup: &[Cell], time: i64) -> Result<Vec<Cell>, Outgrown> {
        self.run_to(soup, time)?;
        Ok(self.shapes.run(&self.present(), self.time, time))
    }

    /// The ships that lead the soup that has just been stopped. `None` if it never fitted the field.
    pub fn escaped_ships(&mut self) -> Option<Vec<CensusEntry>> {
        let cells = (self.time > 0).then(|| self.present())?;
        let as_ship = |group: &[Cell]| {
            let object = (self.shapes).object(&mut group.to_vec(), self.time, escapes::MAX_PERIOD);
            let Some(object) = object.filter(Object::moves) else {
                return Ok(None);
            };
            let catalogue = &mut self.shapes.catalogue;
            let names = catalogue.names_in(&object)?.iter();
            let objects = names
                .map(|&name| &catalogue.names()[name])
                .map(|name| CensusEntry {
                    apgcode: name.apgcode.clone(),
                    name: name.common,
                    count: 1,
                });
            Ok(Some(Ship {
                shift: object.cycle().shift,
                objects: objects.collect(),
            }))
        };
        Some(escapes::leading_ships(&cells, RANGE_1_REACH, as_ship).expect(NEVER_FAILS))
    }

    /// The code for how the soup that has just been stopped was spreading. It runs the soup again.
    pub fn trend(&mut self, soup: &[Cell]) -> &'static str {
        let at_end = self.field.population();
        match self.run_to(soup, self.time / 2) {
            Ok(()) => trend::of_spreading(self.field.population().into(), at_end.into()),
            Err(Outgrown) => trend::PATHOLOGICAL,
        }
    }

    /// Runs a soup to the last whole pass before `time`.
    fn run_to(&mut self, soup: &[Cell], time: i64) -> Result<(), Outgrown> {
        self.load(soup)?;
        while self.time + PASS <= time {
            self.epoch(((time - self.time).min(EPOCH) / PASS) as u32)?;
        }
        Ok(())
    }

    /// The cells of the field and of the lifted ships, in row order.
    fn present(&self) -> Vec<Cell> {
        let mut cells = Vec::new();
        if let Some(bounds) = self.field.bounds() {
            self.field.cells_in(bounds, &mut cells);
        }
        cells.extend(
            self.ships
                .objects()
                .flat_map(|ship| self.shapes.cells(ship, self.time)),
        );
        sort(&mut cells);
        cells
    }

    fn load(&mut self, soup: &[Cell]) -> Result<(), Outgrown> {
        self.ships.clear();
        (self.time, self.active_until) = (0, 0);
        self.field.load(soup)
    }

    /// Runs an epoch, or its first `passes`.
    fn epoch(&mut self, passes: u32) -> Result<(), Outgrown> {
        self.ships.land(&mut self.field, &self.shapes, self.time)?;
        (self.ships).lift(&mut self.field, &mut self.shapes, self.time)?;
        let made = self.field.advance(passes)?;
        if made > 0 {
            self.active_until = self.time + i64::from(made) * PASS;
        }
        self.time += i64::from(passes) * PASS;
        Ok(())
    }

    /// Counts the cells. Returns the time after which the counts have lately repeated.
    fn sample(&mut self, limit: i64, control: &Control) -> Result<Option<i64>, Stop> {
        let population = self.field.population();
        if control.is_cancelled() {
            return Err(Stop::Cancelled);
        } else if population > MAX_POPULATION {
            return Err(Stop::Explodes);
        } else if self.time > limit {
            return Err(Stop::Hard);
        }
        self.populations.push(population);
        let latest = || self.populations.iter().rev();
        let repeats = |&lag: &usize| {
            let equal = latest().zip(latest().skip(lag)).take(lag.max(2));
            equal.take_while(|(a, b)| a == b).count() == lag.max(2)
        };
        let lag = (1..=MAX_LAG.min(self.populations.len() / 2)).find(repeats);
        Ok(lag.map(|lag| lag as i64 * SAMPLE))
    }

    /// Finds the ending of a field that is quiet.
    fn gather_quiet(&mut self) -> Result<(), Stop> {
        self.field.wake();
        self.field.trace(1)?;
        self.gather(PASS).then_some(()).ok_or(Stop::Hard)
    }

    /// Runs for `period` more generations, to see which cells belong together, and tries to prove
    /// that the soup is then over.
    fn prove(&mut self, period: i64, control: &Control) -> Result<bool, Stop> {
        self.field.wake();
        for _ in 0..period / EPOCH {
            let landed = self.ships.land(&mut self.field, &self.shapes, self.time);
            let traced = landed.and_then(|()| self.field.trace(EPOCH_PASSES));
            if traced.is_err() || control.is_cancelled() {
                self.field.forget_envelope();
                return Err(traced.map_or(Stop::Hard, |_| Stop::Cancelled));
            }
            self.time += EPOCH;
        }
        self.active_until = self.time;
        Ok(self.gather(period) && self.keep_apart(period))
    }

    /// Fills `ending` with the lifted ships, and an object for each part of the field's envelope.
    /// False if a part does not repeat within `max_period`.
    fn gather(&mut self, max_period: i64) -> bool {
        self.ending.clear();
        self.ending.extend(self.ships.objects().cloned());
        let took_all = self.field.take_stamps(&mut self.stamps);
        let mut all_repeat = self.stamps.iter().all(|(stamp, corner)| {
            let object = (self.shapes).stamped_object(stamp, *corner, self.time, max_period as u64);
            object.map(|object| self.ending.push(object)).is_some()
        });
        if took_all {
            return all_repeat;
        }
        self.field.take_groups(&mut self.cells, |cells| {
            let object =
                all_repeat.then(|| self.shapes.object(cells, self.time, max_period as u64));
            match object.flatten() {
                Some(object) => self.ending.push(object),
                None => all_repeat = false,
            }
        });
        all_repeat
    }

    /// Whether the objects of the ending never meet. Neighbours that keep pace become one object.
    fn keep_apart(&mut self, max_period: i64) -> bool {
        let mut apart: Vec<(Object, Envelope)> = Vec::new();
        while let Some(object) = self.ending.pop() {
            let envelope = object.envelope();
            let meets = |(_, other): &(Object, Envelope)| {
                envelope.meeting(other, RANGE_1_REACH, self.time).is_some()
            };
            let Some(index) = apart.iter().position(meets) else {
                apart.push((object, envelope));
                continue;
            };
            let (other, its_envelope) = apart.swap_remove(index);
            if !envelope.keeps_pace_with(&its_envelope) {
                return false;
            }
            let mut both = united([object, other].map(|one| self.shapes.cells(&one, self.time)));
            match self.shapes.object(&mut both, self.time, max_period as u64) {
                Some(both) => self.ending.push(both),
                None => return false,
            }
        }
        self.ending
            .extend(apart.into_iter().map(|(object, _)| object));
        true
    }
}
