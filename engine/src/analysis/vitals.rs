//! The figures by which oscillators and spaceships are compared.

use ahash::AHashMap;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::identity::Vitals;
use super::listing::{Listed, corner, list};
use super::rulespace::Transitions;
use super::timeline::{Moment, Timeline};
use crate::objects::{Cell, anchor};
use crate::rule::turned;
use crate::{Error, Rect, Rule};

/// The most cells, summed over one period, in a pattern that is measured.
const MAX_MEASURED_CELLS: u64 = 1 << 24;
/// The longest period of a pattern that is measured.
const MAX_MEASURED_PERIOD: u64 = 1 << 16;
/// What the tables take for each place that ever lives.
const BYTES_PER_PLACE: usize = 96;
/// What the neighbourhoods of one generation, and a turned copy of it, take for each cell.
const BYTES_PER_CELL: usize = 256;

/// Measures the period that starts at `first`, unless that is too much work.
pub(super) fn measure(
    timeline: &mut Timeline,
    first: &Moment,
    period: &BigUint,
    moves: bool,
) -> Result<Option<Vitals>, Error> {
    let rule = first.cells.rule();
    let period = period.to_u64().unwrap_or(u64::MAX);
    if period > MAX_MEASURED_PERIOD || first.cells.population() * period > MAX_MEASURED_CELLS.into()
    {
        return Ok(None);
    }
    let origin = corner(&first.cells);
    let Some(mut now) = list(&first.cells, &origin, timeline.control)? else {
        return Ok(None);
    };
    let mut memory = first.cells.config().empty_reservation();
    let mut shape = now.cells.clone();
    anchor(rule, &mut shape);

    let mut transitions = Transitions::of(rule);
    // For each place that ever lives, whether it changes.
    let mut places: AHashMap<(i64, i64), bool> = AHashMap::new();
    let (mut low, mut high) = ((i64::MAX, i64::MAX), (i64::MIN, i64::MIN));
    let mut least = usize::MAX;
    let mut most = 0;
    let mut changes = 0;
    let mut modulus = period;
    let mut moment = first.clone();
    for elapsed in 1..=period {
        let Listed { cells, .. } = &now;
        let bytes = (places.len() + cells.len()) * BYTES_PER_PLACE + cells.len() * BYTES_PER_CELL;
        memory.grow_to(bytes as u64, timeline.control)?;
        for &(x, y, _) in cells {
            (low, high) = ((low.0.min(x), low.1.min(y)), (high.0.max(x), high.1.max(y)));
            places.entry((x, y)).or_insert(false);
        }
        least = least.min(cells.len());
        most = most.max(cells.len());
        if let Some(transitions) = &mut transitions {
            transitions.record(cells, moment.cells.generation().bit(0));
        }
        moment = timeline.after(&moment, 1)?;
        let Some(next) = list(&moment.cells, &origin, timeline.control)? else {
            return Ok(None);
        };
        for place in changed(cells, &next.cells) {
            places.insert(place, true);
            changes += 1_u64;
        }
        if elapsed < modulus
            && period.is_multiple_of(elapsed)
            && (elapsed % 2 == 0 || !rule.has_even_periods())
            && can_turn_into(rule, &next.cells, &shape)
        {
            modulus = elapsed;
        }
        now = next;
    }
    let rotor = places.values().filter(|&&changes| changes).count();
    Ok(Some(Vitals {
        heat: changes as f64 / period as f64,
        // In time a spaceship leaves every one of its cells.
        volatility: match moves {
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

/// Whether one of the rule's symmetries makes `cells` into the anchored `shape`.
fn can_turn_into(rule: &Rule, cells: &[Cell], shape: &[Cell]) -> bool {
    cells.len() == shape.len()
        && rule.symmetries().iter().any(|matrix| {
            let turn = |&(x, y, state): &Cell| {
                let (x, y) = turned(matrix, x, y);
                (x, y, state)
            };
            let mut image = Vec::from_iter(cells.iter().map(turn));
            anchor(rule, &mut image);
            image == shape
        })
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
