//! Proving that a pattern becomes objects that never come within reach of each other.
//!
//! The pattern is cut into parts wherever its cells are out of reach, and the parts are stepped side
//! by side, each alone. Each has a *footprint*: all the places in which it has had a live cell. Two
//! parts become one as soon as their footprints come within reach, so every generation is the true
//! one. That is how a spark finds its oscillator, a glider its loop, and a Cordership's engines each
//! other.
//!
//! A part that repeats in its place is not stepped any more, unless something comes to join it. So
//! each oscillator costs its own period, and never the common one. A spaceship flies on, and its
//! footprint is only its present cells, so that another may follow in its lane. When every part
//! repeats, and no ship's envelope will meet another envelope, the proof is complete.

use std::ops::ControlFlow::Break;

use ahash::AHashMap;

use super::cells::displacement;
use super::footprints::Footprints;
use super::standing::Standing;
use super::{Anchors, Catalogue, Cell, Cycle, Envelope, Limits, Object, groups, reach, united};
use crate::tree::Sets;
use crate::{Error, Reservation};

/// The most ships. Every pair of them is compared.
const MAX_SHIPS: usize = 1 << 15;
/// A ship's footprint is new in every generation, which makes its cells this much more work.
const SHIP_WORK: u64 = 2;
/// What a part takes beside its cells, here and as an object afterwards.
const BYTES_PER_PART: usize = 256 + Standing::BYTES_PER_BOX;
/// A part that is stepped is listed in two generations, and once more when it joins another.
const BYTES_PER_STEPPED_CELL: usize = 3 * size_of::<Cell>();

/// How hard to try. Most patterns never come apart, and only the limit on work ends the attempt.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    /// The longest period of one object.
    pub period: u64,
    /// The work that may be done on any pattern.
    pub work: u64,
    /// Each kind of object among the parts *earns* more work: that of so many of its periods. Many
    /// kinds suggest a collection, whose other members may take longer to repeat.
    pub periods_earned: u64,
    /// The limit on `work` and the earned work together.
    pub most_work: u64,
}

/// What an attempt came to.
pub(crate) struct Separation {
    /// From `time` on, the pattern is these objects. `None` if that was not proved.
    pub objects: Option<Vec<Object>>,
    pub time: i64,
    pub work: u64,
    /// Reserved for the objects, and for one list of their cells.
    pub memory: Reservation,
}

/// Runs `cells`, which are those of `time`, until they are objects or the effort is spent.
pub(crate) fn separate(
    catalogue: &mut Catalogue,
    cells: &[Cell],
    time: i64,
    effort: Effort,
) -> Result<Separation, Error> {
    let rule = catalogue.lab.rule();
    let lists = groups(cells, reach(rule));
    let mut memory = catalogue.lab.memory();
    memory.grow_to(
        (lists.len() * BYTES_PER_PART) as u64,
        catalogue.lab.control(),
    )?;
    let mut scene = Scene {
        sets: Sets::new(lists.len()),
        stepped: (0..lists.len()).collect(),
        parts: lists.into_iter().map(Part::new).collect(),
        footprints: Footprints::new(rule.range()),
        ship_footprints: Footprints::new(rule.range()),
        past_cells: 0,
        kinds: AHashMap::new(),
        earning_work: 0,
        work: 0,
        catalogue,
        effort,
        time,
        memory,
    };
    let is_proved = scene.run()?;
    let objects = scene.parts.into_iter().filter_map(|part| part.object);
    let objects = is_proved.then(|| Vec::from_iter(objects));
    let count = objects.as_ref().map_or(0, Vec::len);
    let bytes = count * size_of::<Object>() + cells.len() * BYTES_PER_STEPPED_CELL;
    scene.memory.resize_under(
        if is_proved { bytes as u64 } else { 0 },
        scene.catalogue.lab.control(),
    )?;
    Ok(Separation {
        objects,
        time: scene.time,
        work: scene.work,
        memory: scene.memory,
    })
}

struct Part {
    /// The present generation, while it is stepped.
    cells: Vec<Cell>,
    /// Earlier times and their cells, until it repeats.
    past: Anchors<(i64, Vec<Cell>)>,
    object: Option<Object>,
}

impl Part {
    fn new(cells: Vec<Cell>) -> Part {
        Part {
            cells,
            past: Anchors::all(),
            object: None,
        }
    }

    /// Whether it has died, or joined another.
    fn is_gone(&self) -> bool {
        self.cells.is_empty() && self.object.is_none()
    }
}

/// The state of one attempt.
struct Scene<'a> {
    catalogue: &'a mut Catalogue,
    effort: Effort,
    time: i64,
    /// Of parts that have joined, the one with the lowest index has the cells.
    parts: Vec<Part>,
    /// Which indices in `parts` have joined.
    sets: Sets,
    /// The parts that have `cells`: ships, and those that do not repeat yet.
    stepped: Vec<usize>,
    footprints: Footprints,
    /// The ships' present cells. It is cleared in every generation.
    ship_footprints: Footprints,
    /// The cells in every part's `past`.
    past_cells: usize,
    /// How many objects of each kind are among the parts.
    kinds: AHashMap<usize, usize>,
    /// The work of one period of each of those kinds.
    earning_work: u64,
    work: u64,
    memory: Reservation,
}

impl Scene<'_> {
    /// Steps until the proof is complete, or returns false when it is given up.
    fn run(&mut self) -> Result<bool, Error> {
        let start = self.time;
        let mut next_check = start;
        loop {
            self.leave_footprints()?;
            if !self.find_cycles()? {
                return Ok(false);
            }
            let repeats = |&index: &usize| self.parts[index].object.is_some();
            if self.time >= next_check && self.stepped.iter().all(repeats) {
                if self.stepped.len() > MAX_SHIPS {
                    return Ok(false);
                }
                let Some(meeting) = self.next_meeting()? else {
                    return Ok(true);
                };
                let wait = (meeting - self.time) as u64;
                if wait.saturating_mul(self.stepped_cells() as u64) > self.work_left() {
                    return Ok(false);
                }
                // `next_meeting` compares every pair of ships, so it is called ever more rarely.
                next_check = meeting + 1 + (self.time - start) / 4;
            }
            if self.work_left() == 0 {
                return Ok(false);
            }
            self.step()?;
        }
    }

    fn work_left(&self) -> u64 {
        let earned = self.earning_work.saturating_mul(self.effort.periods_earned);
        let allowed = earned.saturating_add(self.effort.work);
        allowed.min(self.effort.most_work).saturating_sub(self.work)
    }

    fn stepped_cells(&self) -> usize {
        let lengths = self.stepped.iter().map(|&at| self.parts[at].cells.len());
        lengths.sum()
    }

    /// Reserves what the scene takes with so many cells being stepped.
    fn reserve(&mut self, stepped_cells: usize) -> Result<(), Error> {
        let bytes = self.parts.len() * BYTES_PER_PART
            + self.footprints.bytes()
            + self.ship_footprints.bytes()
            + stepped_cells * BYTES_PER_STEPPED_CELL
            + self.past_cells * size_of::<Cell>();
        self.memory
            .grow_to(bytes as u64, self.catalogue.lab.control())
    }

    fn step(&mut self) -> Result<(), Error> {
        for &index in &self.stepped {
            let Part { cells, object, .. } = &mut self.parts[index];
            let weight = if object.is_some() { SHIP_WORK } else { 1 };
            self.work += cells.len() as u64 * weight * self.catalogue.lab.work_per_cell();
            *cells = self.catalogue.lab.step(cells, self.time)?;
        }
        self.time += 1;
        for index in std::mem::take(&mut self.stepped) {
            if self.parts[index].is_gone() {
                self.take(index);
            } else {
                self.stepped.push(index);
            }
        }
        Ok(())
    }

    /// Adds the present cells to the footprints, and joins the parts that have come within reach.
    fn leave_footprints(&mut self) -> Result<(), Error> {
        let cells = self.stepped_cells();
        let is_ship = |&index: &usize| self.parts[index].object.is_some();
        let (ships, others): (Vec<usize>, Vec<usize>) =
            self.stepped.iter().partition(|i| is_ship(i));
        self.ship_footprints.clear();
        let mut pairs = Vec::new();
        let mut near = Vec::new();
        // Ships come last, to find the others' present cells.
        for index in others.into_iter().chain(ships) {
            self.catalogue.lab.control().check()?;
            self.reserve(cells)?;
            let meet = &mut |other: usize| {
                if other != index && near.last() != Some(&other) {
                    near.push(other);
                }
            };
            let Part { cells, object, .. } = &self.parts[index];
            if object.is_some() {
                (cells.iter()).for_each(|cell| self.footprints.visit_near(cell, meet));
                self.ship_footprints.add(index, cells, &mut self.sets, meet);
            } else {
                self.footprints.add(index, cells, &mut self.sets, meet);
            }
            for other in near.drain(..).map(|member| self.sets.find(member)) {
                if other != index && !self.parts[other].is_gone() {
                    pairs.push((index, other));
                }
            }
        }
        self.join(&pairs)
    }

    fn join(&mut self, pairs: &[(usize, usize)]) -> Result<(), Error> {
        if pairs.is_empty() {
            return Ok(());
        }
        pairs.iter().for_each(|&(a, b)| self.sets.join(a, b));
        let joining = pairs.iter().flat_map(|&(a, b)| [a, b]);
        let mut joining = Vec::from_iter(joining.map(|index| (self.sets.find(index), index)));
        joining.sort_unstable();
        joining.dedup();
        for members in joining.chunk_by(|a, b| a.0 == b.0) {
            let mut lists = Vec::new();
            for &(_, index) in members {
                let part = self.take(index);
                lists.push(match part.object {
                    Some(object) => object.cells(&self.catalogue.lab, self.time)?,
                    None => part.cells,
                });
            }
            let lowest = members[0].0;
            self.parts[lowest] = Part::new(united(lists));
            self.stepped.push(lowest);
        }
        self.stepped.retain(|&index| !self.parts[index].is_gone());
        self.stepped.sort_unstable();
        self.stepped.dedup();
        Ok(())
    }

    /// Takes a part out of the scene, and out of `past_cells`, `kinds` and `earning_work`.
    fn take(&mut self, index: usize) -> Part {
        let part = std::mem::replace(&mut self.parts[index], Part::new(Vec::new()));
        self.past_cells -= part.past.iter().map(|past| past.1.len()).sum::<usize>();
        if let Some(object) = &part.object {
            let count = self.kinds.entry(object.kind()).or_default();
            *count -= 1;
            self.earning_work -= if *count == 0 { object.work() } else { 0 };
        }
        part
    }

    /// Makes objects of the parts that have come back. False if one's period is too long.
    fn find_cycles(&mut self) -> Result<bool, Error> {
        let time = self.time;
        for position in 0..self.stepped.len() {
            let index = self.stepped[position];
            let part = &mut self.parts[index];
            if part.object.is_some() {
                continue;
            }
            let cycle = part.past.iter().find_map(|(then, cells)| {
                let cycle = Cycle {
                    period: (time - then) as u64,
                    shift: displacement(cells, &part.cells)?,
                };
                cycle.suits(self.catalogue.lab.rule()).then_some(cycle)
            });
            let Some(cycle) = cycle else {
                part.past.offer(|| {
                    self.past_cells += part.cells.len();
                    (time, part.cells.clone())
                });
                continue;
            };
            if cycle.period > self.effort.period {
                return Ok(false);
            }
            let cells = self.take(index).cells;
            let limits = Limits::known(cycle.period);
            let object = self.catalogue.object(&mut cells.clone(), time, &limits)?;
            if let Some(object) = &object {
                let count = self.kinds.entry(object.kind()).or_default();
                *count += 1;
                self.earning_work += if *count == 1 { object.work() } else { 0 };
            }
            if cycle.moves() {
                // As a new part, it is rid of its footprint.
                self.stepped[position] = self.parts.len();
                self.sets.push();
                self.parts.push(Part {
                    object,
                    ..Part::new(cells)
                });
            } else {
                self.parts[index].object = object;
            }
        }
        (self.stepped).retain(|&index| !self.parts[index].cells.is_empty());
        Ok(true)
    }

    /// When every part repeats: a time at which a ship's envelope meets another, if one ever does.
    /// Ships that fly side by side with their envelopes in reach are joined.
    fn next_meeting(&mut self) -> Result<Option<i64>, Error> {
        let lab = &self.catalogue.lab;
        let meeting = |a: &Envelope, b: &Envelope| a.meeting(b, reach(lab.rule()), self.time);
        let envelope =
            |&index: &usize| Some((index, self.parts[index].object.as_ref()?.envelope()));
        let ships = Vec::from_iter(self.stepped.iter().filter_map(envelope));
        let standing = self.parts.iter().enumerate().filter_map(|(index, part)| {
            let object = part.object.as_ref().filter(|object| !object.moves())?;
            Some((index, object.envelope()))
        });
        // With no ship, there is nothing to look up.
        let standing = Standing::new(standing.take_while(|_| !ships.is_empty()));
        let mut convoys = Vec::new();
        for (position, (index, ship)) in ships.iter().enumerate() {
            lab.control().check()?;
            let found = standing.visit(|other| meeting(ship, other), |_, times| Break(times));
            if let Break(times) = found {
                return Ok(Some(*times.start()));
            }
            for (other_index, other) in &ships[..position] {
                match meeting(ship, other) {
                    Some(_) if ship.keeps_pace_with(other) => convoys.push((*index, *other_index)),
                    Some(times) => return Ok(Some(*times.start())),
                    None => {}
                }
            }
        }
        self.join(&convoys)?;
        Ok((!convoys.is_empty()).then_some(self.time))
    }
}
