//! Splitting a repeating pattern into its objects, and counting them.
//!
//! Two parts are separate objects if each would do alone just what it does beside the other. So two
//! blocks side by side are two blocks, but a block that holds another shape steady belongs to it.

use std::collections::BTreeMap;

use ahash::AHashMap;

use super::cycle::Cycle;
use super::ending::Ending;
use super::identity::CensusEntry;
use super::naming::Namer;
use super::orbit::{
    Cell, CellMap, Lab, MAX_ORBIT_CELLS, Orbit, anchored, corner, list, moved, sort,
};
use super::ships::reach;
use super::timeline::{Moment, Timeline};
use crate::{Control, Error, Snapshot, Universe};

/// The most cells, summed over one period, in a pattern whose objects are counted.
const MAX_CENSUS_CELLS: u64 = 1 << 25;
/// The longest period of a pattern whose objects are counted.
const MAX_CENSUS_PERIOD: u64 = 1 << 16;
/// The most cells in one object.
const MAX_OBJECT_CELLS: usize = 1 << 16;
/// How many cells may be stepped in search of a way to split one cluster. Past that it is counted
/// as one object.
const SPLIT_EFFORT: usize = 1 << 18;

/// The apgcode of an ending without ships, and the census of any. Each is left out when it is too
/// large, or when the pattern needs its bounded grid to do what it does.
pub(super) fn describe(
    timeline: &mut Timeline,
    ending: &Ending,
) -> Result<(Option<String>, Vec<CensusEntry>), Error> {
    let core = &ending.core.cells;
    let period = ending.cycle.period;
    if period > MAX_CENSUS_PERIOD
        || core.population() * period > MAX_CENSUS_CELLS.into()
        || (core.rule().grid().is_some() && !repeats_unbounded(timeline, ending)?)
    {
        return Ok((None, Vec::new()));
    }
    let mut census = Census::new(timeline, core)?;
    let Some(clusters) = clusters(timeline, &ending.core, ending.cycle)? else {
        return Ok((None, Vec::new()));
    };
    let mut cells = clusters.concat();
    sort(&mut cells);
    let mut apgcode = None;
    if ending.ships.is_empty() {
        let orbit = census
            .orbit(&cells, ending.cycle)?
            .filter(|o| o.cycle == ending.cycle);
        apgcode = orbit.map(|orbit| census.namer.apgcode(&orbit, census.lab.odd));
    }

    // A spaceship's wake can hand cells from one cluster on to the next, so it is split as a whole.
    let clusters = if ending.cycle.moves() {
        vec![cells]
    } else {
        clusters
    };
    let parts = clusters.into_iter().map(|cells| (cells, ending.cycle));
    let ships = ending
        .ships
        .iter()
        .map(|ship| (ship.cells(0), ship.orbit.cycle));
    let mut counts = AHashMap::new();
    for (cells, cycle) in parts.chain(ships) {
        let Some(objects) = census.cluster(&cells, cycle)? else {
            return Ok((apgcode, Vec::new()));
        };
        for object in objects {
            *counts.entry(object.clone()).or_default() += 1;
        }
    }
    Ok((apgcode, census.entries(counts)))
}

/// Whether a pattern on a bounded grid has the same cycle without the grid.
fn repeats_unbounded(timeline: &mut Timeline, ending: &Ending) -> Result<bool, Error> {
    let core = &ending.core;
    let mut universe = Universe::from_snapshot(&core.cells, core.cells.config())?;
    universe.set_rule(core.cells.rule().with_grid(None))?;
    let start = Moment {
        time: core.time,
        cells: universe.snapshot(),
    };
    let mut unbounded = Timeline {
        universe: &mut universe,
        control: timeline.control,
    };
    // Set free, it may explode, so it is given up at the first sign of a difference.
    for generations in (0..ending.cycle.period.ilog2()).map(|power| 1 << power) {
        let free = unbounded.after(&start, generations)?;
        if free.cells.population() != timeline.after(core, generations)?.cells.population() {
            return Ok(false);
        }
    }
    Ok(unbounded.prove(&start, ending.cycle.period)? == Some(ending.cycle))
}

/// The cells of `core`, in groups that stay out of each other's reach for a whole period.
fn clusters(
    timeline: &mut Timeline,
    core: &Moment,
    cycle: Cycle,
) -> Result<Option<Vec<Vec<Cell>>>, Error> {
    let origin = corner(&core.cells);
    let mut envelope = Envelope::default();
    let mut moment = core.clone();
    for _ in 0..cycle.period {
        let Some(cells) = list(&moment.cells, &origin) else {
            return Ok(None);
        };
        envelope.add(&cells);
        moment = timeline.after(&moment, 1)?;
    }
    envelope
        .groups(reach(core.cells.rule()), timeline.control)
        .map(Some)
}

/// Every place that is alive in some phase. Those that are dead in the first have state 0.
#[derive(Default)]
struct Envelope(CellMap);

impl Envelope {
    fn of(orbit: &Orbit) -> Envelope {
        let mut envelope = Envelope::default();
        orbit.phases.iter().for_each(|phase| envelope.add(phase));
        envelope
    }

    fn add(&mut self, phase: &[Cell]) {
        let is_first = self.0.first().is_none();
        self.0.add(
            phase
                .iter()
                .map(|&(x, y, state)| (x, y, if is_first { state } else { 0 })),
        );
    }

    /// The first phase, grouped by the connected parts of the envelope.
    fn groups(mut self, hop: i64, control: &Control) -> Result<Vec<Vec<Cell>>, Error> {
        let mut groups = Vec::new();
        while let Some(seed) = self.0.first() {
            control.check()?;
            let mut group = self.0.take_group(seed, hop, usize::MAX);
            group.retain(|&(_, _, state)| state != 0);
            groups.extend((!group.is_empty()).then_some(group));
        }
        Ok(groups)
    }
}

/// Takes parts of one pattern apart into objects, and names them.
pub(super) struct Census<'a> {
    pub lab: Lab<'a>,
    namer: Namer,
    /// The apgcodes of the objects in each cluster met so far.
    known: AHashMap<Vec<Cell>, Vec<String>>,
}

impl<'a> Census<'a> {
    pub fn new(timeline: &Timeline<'a>, whole: &Snapshot) -> Result<Self, Error> {
        Ok(Census {
            lab: Lab::new(whole, timeline.control)?,
            namer: Namer::new(whole.rule()),
            known: AHashMap::new(),
        })
    }

    /// The counts added up by apgcode, commonest first.
    pub fn entries(&self, counts: impl IntoIterator<Item = (String, u64)>) -> Vec<CensusEntry> {
        let mut totals = BTreeMap::new();
        for (apgcode, count) in counts {
            *totals.entry(apgcode).or_default() += count;
        }
        let entry = |(apgcode, count): (String, u64)| CensusEntry {
            name: self.namer.common_name(&apgcode),
            apgcode,
            count,
        };
        let mut entries: Vec<_> = totals.into_iter().map(entry).collect();
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.count));
        entries
    }

    /// The apgcodes of the objects in an orbit, unless one is too large to name.
    pub fn objects(&mut self, orbit: &Orbit) -> Result<Option<Vec<String>>, Error> {
        let clusters = if orbit.cycle.moves() {
            vec![orbit.phases[0].clone()]
        } else {
            Envelope::of(orbit).groups(reach(self.lab.rule()), self.lab.control)?
        };
        let mut objects = Vec::new();
        for cells in clusters {
            let Some(apgcodes) = self.cluster(&cells, orbit.cycle)? else {
                return Ok(None);
            };
            objects.extend_from_slice(apgcodes);
        }
        Ok(Some(objects))
    }

    /// The orbit of a part of something that has `cycle`, unless it is too large.
    fn orbit(&mut self, cells: &[Cell], cycle: Cycle) -> Result<Option<Orbit>, Error> {
        if cells.len() > MAX_OBJECT_CELLS {
            return Ok(None);
        }
        self.lab.orbit(cells, cycle.period, MAX_ORBIT_CELLS)
    }

    /// The apgcodes of the objects in one cluster, unless one is too large to name.
    fn cluster(&mut self, cells: &[Cell], cycle: Cycle) -> Result<Option<&[String]>, Error> {
        self.lab.control.check()?;
        let (shape, _) = anchored(self.lab.rule(), cells);
        if !self.known.contains_key(&shape) {
            let mut apgcodes = Vec::new();
            let mut pending = vec![shape.clone()];
            let mut effort = SPLIT_EFFORT;
            while let Some(part) = pending.pop() {
                let Some(orbit) = self.orbit(&part, cycle)? else {
                    return Ok(None);
                };
                if let Some(halves) = self.split(&orbit, &mut effort)? {
                    pending.extend(halves);
                } else {
                    apgcodes.push(self.namer.apgcode(&orbit, self.lab.odd));
                }
            }
            self.known.insert(shape.clone(), apgcodes);
        }
        Ok(Some(&self.known[&shape]))
    }

    /// Two or more parts that do not need each other. Tries the fewest islands first.
    fn split(
        &mut self,
        whole: &Orbit,
        effort: &mut usize,
    ) -> Result<Option<Vec<Vec<Cell>>>, Error> {
        let range = self.lab.rule().range().into();
        let islands = Envelope::of(whole).groups(range, self.lab.control)?;
        if islands.len() < 2 {
            return Ok(None);
        }
        if self.independent(whole, &islands)? {
            return Ok(Some(islands));
        }
        for size in 1..=islands.len() / 2 {
            let mut chosen: Vec<usize> = (0..size).collect();
            loop {
                let Some(left) = effort.checked_sub(whole.phases[0].len()) else {
                    return Ok(None);
                };
                *effort = left;
                let mut halves = vec![Vec::new(); 2];
                for (index, island) in islands.iter().enumerate() {
                    halves[usize::from(!chosen.contains(&index))].extend(island);
                }
                halves.iter_mut().for_each(|half| sort(half));
                if self.independent(whole, &halves)? {
                    return Ok(Some(halves));
                }
                if !next_choice(&mut chosen, islands.len()) {
                    break;
                }
            }
        }
        Ok(None)
    }

    /// Whether `parts`, each run alone, add up to `whole` in every phase and each come back.
    fn independent(&mut self, whole: &Orbit, parts: &[Vec<Cell>]) -> Result<bool, Error> {
        let mut missing: usize = whole.phases[1..].iter().map(Vec::len).sum();
        for part in parts {
            self.lab.load(part)?;
            for phase in &whole.phases[1..] {
                let cells = self.lab.step()?;
                let in_phase = |&(x, y, state): &Cell| {
                    phase
                        .binary_search_by_key(&(y, x, state), |c| (c.1, c.0, c.2))
                        .is_ok()
                };
                if cells.len() > missing || !cells.iter().all(in_phase) {
                    return Ok(false);
                }
                missing -= cells.len();
            }
            if self.lab.step()? != moved(part, whole.cycle.shift) {
                return Ok(false);
            }
        }
        Ok(missing == 0)
    }
}

/// Steps to the next rising list of indices below `count`. False after the last.
pub(crate) fn next_choice(chosen: &mut [usize], count: usize) -> bool {
    let size = chosen.len();
    let Some(slot) = (0..size).rfind(|&slot| chosen[slot] < count - size + slot) else {
        return false;
    };
    let first = chosen[slot] + 1;
    chosen[slot..]
        .iter_mut()
        .zip(first..)
        .for_each(|(index, value)| *index = value);
    true
}
