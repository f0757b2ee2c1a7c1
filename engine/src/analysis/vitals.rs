//! The figures by which oscillators and spaceships are compared.

use ahash::AHashMap;

use super::cycle::Cycle;
use super::identity::Vitals;
use super::orbit::{Cell, anchored, corner, list, sort};
use super::rulespace::Transitions;
use super::timeline::{Moment, Timeline};
use crate::rule::turned;
use crate::{Error, Rect};

/// The most cells, summed over one period, in a pattern that is measured.
const MAX_MEASURED_CELLS: u64 = 1 << 24;
/// The longest period of a pattern that is measured.
const MAX_MEASURED_PERIOD: u64 = 1 << 16;

/// Measures the period that starts at `first`, unless that is too much work.
pub(super) fn measure(
    timeline: &mut Timeline,
    first: &Moment,
    cycle: Cycle,
) -> Result<Option<Vitals>, Error> {
    let (rule, period) = (first.cells.rule(), cycle.period);
    if period > MAX_MEASURED_PERIOD || first.cells.population() * period > MAX_MEASURED_CELLS.into()
    {
        return Ok(None);
    }
    let origin = corner(&first.cells);
    let Some(mut cells) = list(&first.cells, &origin) else {
        return Ok(None);
    };
    let images = rule.symmetries().into_iter().map(|matrix| {
        let turn = |&(x, y, state): &Cell| {
            let (x, y) = turned(&matrix, x, y);
            (x, y, state)
        };
        let mut image: Vec<Cell> = cells.iter().map(turn).collect();
        sort(&mut image);
        anchored(rule, &image).0
    });
    let images: Vec<_> = images.collect();

    let mut transitions = Transitions::of(rule);
    // For each place that ever lives, whether it changes.
    let mut places: AHashMap<(i64, i64), bool> = AHashMap::new();
    let (mut low, mut high) = ((i64::MAX, i64::MAX), (i64::MIN, i64::MIN));
    let (mut least, mut most, mut changes, mut modulus) = (usize::MAX, 0, 0, period);
    let mut moment = first.clone();
    for elapsed in 1..=period {
        for &(x, y, _) in &cells {
            (low, high) = ((low.0.min(x), low.1.min(y)), (high.0.max(x), high.1.max(y)));
            places.entry((x, y)).or_insert(false);
        }
        (least, most) = (least.min(cells.len()), most.max(cells.len()));
        if let Some(transitions) = &mut transitions {
            transitions.record(&cells, moment.cells.generation().bit(0));
        }
        moment = timeline.after(&moment, 1)?;
        let Some(next) = list(&moment.cells, &origin) else {
            return Ok(None);
        };
        for place in changed(&cells, &next) {
            places.insert(place, true);
            changes += 1_u64;
        }
        if elapsed < modulus
            && period % elapsed == 0
            && (elapsed % 2 == 0 || !rule.alternates())
            && images.contains(&anchored(rule, &next).0)
        {
            modulus = elapsed;
        }
        cells = next;
    }
    let rotor = places.values().filter(|&&changes| changes).count();
    Ok(Some(Vitals {
        heat: changes as f64 / period as f64,
        // In time a spaceship leaves every one of its cells.
        volatility: match cycle.moves() {
            true => 1.0,
            false => rotor as f64 / places.len() as f64,
        },
        modulus,
        min_population: least.into(),
        max_population: most.into(),
        envelope: Rect::new(
            &origin.x + low.0,
            &origin.y + low.1,
            high.0.abs_diff(low.0) + 1,
            high.1.abs_diff(low.1) + 1,
        ),
        rules: transitions.and_then(|transitions| transitions.extremes()),
    }))
}

/// The places whose state differs between two lists.
fn changed<'a>(before: &'a [Cell], after: &'a [Cell]) -> impl Iterator<Item = (i64, i64)> + 'a {
    let state_in = |cells: &[Cell], &(x, y, _): &Cell| {
        let found = cells.binary_search_by_key(&(y, x), |cell| (cell.1, cell.0));
        found.map_or(0, |index| cells[index].2)
    };
    let altered = (before.iter()).filter(move |cell| state_in(after, cell) != cell.2);
    let born = after.iter().filter(move |cell| state_in(before, cell) == 0);
    altered.chain(born).map(|&(x, y, _)| (x, y))
}
