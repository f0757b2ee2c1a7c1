//! Counting the objects of an ending.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::ending::Ending;
use super::identity::CensusEntry;
use super::listing::{MAX_TRIAL_WORK, corner, list};
use super::places::{Parts, PlacedObject, place};
use super::timeline::{Moment, Timeline};
use crate::objects::{Catalogue, Cycle, Effort, Limits, Object, Separation, separate};
use crate::{Error, Snapshot, Universe};

/// The most work that is spent on taking one pattern apart.
pub(super) const MAX_SEPARATION_WORK: u64 = 1 << 28;
/// The work that any pattern may get in the last attempt to take it apart. It takes under a second.
pub(super) const LAST_SEPARATION_WORK: u64 = 1 << 23;
/// A pattern that repeats is stepped through several of its periods if one takes no more work than
/// this. A larger one is most often a single machine, and its census is not worth the wait.
const MAX_PERIOD_WORK: u64 = 1 << 25;
/// The [`Effort::periods_earned`] of a census. It lets a collection of many kinds of object be
/// counted although it is past [`MAX_PERIOD_WORK`].
const PERIODS_EARNED: u64 = 256;
/// Most patterns' parts have found each other, and repeated, within so many periods.
const PERIODS_TO_SEPARATE: u64 = 6;
/// Whatever the common period, the common oscillators have repeated within so many generations.
const GENERATIONS_TO_SEPARATE: u64 = 128;

/// Objects, counted by kind.
#[derive(Default)]
pub(super) struct Count {
    /// Commonest first.
    pub entries: Vec<CensusEntry>,
    /// See [`Identity::unsplit`](super::Identity::unsplit).
    pub unsplit: u64,
}

impl Count {
    /// For what could not be taken apart at all.
    pub const UNSPLIT: Count = Count {
        entries: Vec::new(),
        unsplit: 1,
    };

    /// `counts` has indices in the catalogue's names, and how often each occurs.
    pub fn of(catalogue: &Catalogue, counts: impl IntoIterator<Item = (usize, u64)>) -> Count {
        let mut totals = BTreeMap::new();
        let mut unsplit = 0;
        for (number, count) in counts {
            let name = &catalogue.names()[number];
            *totals.entry((&name.apgcode, name.common)).or_default() += count;
            unsplit += if name.is_unsplit { count } else { 0 };
        }
        let entries = totals
            .into_iter()
            .map(|((apgcode, name), count)| CensusEntry {
                apgcode: apgcode.clone(),
                name,
                count,
            });
        let mut entries = Vec::from_iter(entries);
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.count));
        Count { entries, unsplit }
    }

    /// The apgcode, if there is just one object.
    fn only_code(&self) -> Option<String> {
        match &self.entries[..] {
            [only] if only.count == 1 => Some(only.apgcode.clone()),
            _ => None,
        }
    }
}

/// The census of an ending, and its apgcode if it repeats as a whole with `period`. `first` is the
/// whole pattern. Neither is given if the pattern needs its bounded grid to do what it does.
pub(super) fn describe(
    timeline: &mut Timeline,
    ending: &Ending,
    first: &Snapshot,
    period: Option<&BigUint>,
) -> Result<(Option<String>, Count), Error> {
    if first.rule().grid().is_some() && !repeats_unbounded(timeline, &ending.core, ending.cycle)? {
        return Ok((None, Count::default()));
    }
    let count = count(&mut timeline.catalogue, ending)?;
    let apgcode = match period {
        None => None,
        Some(_) if let Some(code) = count.only_code() => Some(code),
        Some(period) if first.population() * period > MAX_TRIAL_WORK.into() => None,
        Some(period) => first.apgcode_under(period.to_u64().unwrap_or(0), timeline.control)?,
    };
    Ok((apgcode, count))
}

/// The objects of an ending, where they are in the whole pattern `first`. `None` wherever
/// [`describe`] gives no census.
pub(super) fn locate(
    timeline: &mut Timeline,
    ending: &Ending,
    first: &Moment,
) -> Result<Option<Vec<PlacedObject>>, Error> {
    let is_bounded = first.cells.rule().grid().is_some();
    if is_bounded && !repeats_unbounded(timeline, &ending.core, ending.cycle)? {
        return Ok(None);
    }
    let catalogue = &mut timeline.catalogue;
    let Some(in_core) = separate_core(catalogue, ending)?.and_then(|found| found.objects) else {
        return Ok(None);
    };
    let parts = [
        (in_core, corner(&ending.core.cells)),
        (ending.objects.clone(), ending.origin.clone()),
    ];
    let time = first.object_time();
    let parts = parts.map(|(objects, origin)| Parts {
        objects,
        origin,
        time,
    });
    place(catalogue, &first.cells, &parts).map(Some)
}

fn count(catalogue: &mut Catalogue, ending: &Ending) -> Result<Count, Error> {
    let separation = separate_core(catalogue, ending)?;
    let Some(in_core) = separation.as_ref().and_then(|found| found.objects.as_ref()) else {
        return Ok(Count::UNSPLIT);
    };
    let counts = tally(catalogue, in_core.iter().chain(&ending.objects))?;
    Ok(Count::of(catalogue, counts))
}

/// How hard to try at taking a pattern apart, by the work of one generation and of a known period.
pub(super) fn effort(generation_work: u64, period_work: u64) -> Effort {
    Effort {
        period: u64::MAX,
        work: LAST_SEPARATION_WORK
            + GENERATIONS_TO_SEPARATE * generation_work
            + PERIODS_TO_SEPARATE * period_work,
        periods_earned: PERIODS_EARNED,
        most_work: MAX_SEPARATION_WORK,
    }
}

/// Takes an ending's core apart, with coordinates from its corner. `None` if it is too large to list.
fn separate_core(catalogue: &mut Catalogue, ending: &Ending) -> Result<Option<Separation>, Error> {
    let core = &ending.core;
    let Some(mut listed) = list(&core.cells, &corner(&core.cells), catalogue.lab.control())? else {
        return Ok(None);
    };
    let generation_work = listed.cells.len() as u64 * catalogue.lab.work_per_cell();
    let period_work = generation_work.saturating_mul(ending.cycle.period);
    let period_work = Some(period_work).filter(|&work| work <= MAX_PERIOD_WORK);
    let effort = effort(generation_work, period_work.unwrap_or(0));
    let time = core.object_time();
    let mut separation = separate(catalogue, &listed.cells, time, effort)?;
    // A slow ship's debris can lie for dozens of periods before the ship's tail comes to clear it.
    // The whole is known to repeat, so it is split as it is.
    if separation.objects.is_none() && period_work.is_some() {
        let limits = Limits::known(ending.cycle.period);
        let whole = catalogue.object(&mut listed.cells, time, &limits)?;
        separation.objects = whole.map(|whole| vec![whole]);
    }
    Ok(Some(separation))
}

/// How often each of the catalogue's names occurs among the smallest parts of `objects`.
fn tally<'a>(
    catalogue: &mut Catalogue,
    objects: impl Iterator<Item = &'a Object>,
) -> Result<BTreeMap<usize, u64>, Error> {
    let mut counts = BTreeMap::new();
    for object in objects {
        for &number in catalogue.names_in(object)? {
            *counts.entry(number).or_default() += 1;
        }
    }
    Ok(counts)
}

/// Whether a pattern on a bounded grid has the same cycle without the grid.
fn repeats_unbounded(timeline: &mut Timeline, core: &Moment, cycle: Cycle) -> Result<bool, Error> {
    let control = timeline.control;
    let start = Moment {
        time: core.time,
        cells: (core.cells).with_rule_unchecked(core.cells.rule().with_grid(None)),
    };
    let mut universe = Universe::at(start.cells.clone(), start.cells.config());
    let mut unbounded = Timeline::new(&mut universe, &start.cells, control);
    // Without the grid it may explode, so it is given up as soon as the populations differ.
    for generations in (0..cycle.period.ilog2()).map(|power| 1 << power) {
        let free = unbounded.after(&start, generations)?;
        if free.cells.population() != timeline.after(core, generations)?.cells.population() {
            return Ok(false);
        }
    }
    Ok(unbounded.prove(&start, cycle.period)? == Some(cycle))
}
