//! The census of a soup that is proved to grow: a `yl` code for each source, and the ash beside it.

use ahash::AHashSet;
use md5::{Digest, Md5};
use num_traits::ToPrimitive;

use crate::analysis::{Cell, list, moved};
use crate::{Control, Error, Identity, Point, Rect, Snapshot, Source, Universe};

/// The longest period for which every generation's population is counted.
const MAX_LAP: u64 = 1 << 16;
/// The most cells that are counted beside a source.
const MAX_ASH: usize = 1 << 17;

/// Catagolue's code for what `source` does by itself: the periods of its population and of the gain
/// in it, the gain in one period, and a digest of two moments. `start` gives the rule.
pub(super) fn code(
    start: &Snapshot,
    identity: &Identity,
    source: &Source,
    control: &Control,
) -> Result<Option<String>, Error> {
    let Some(lap) = identity.lap.filter(|&lap| lap <= MAX_LAP) else {
        return Ok(None);
    };
    let mut universe = holding(start, identity, &source.cells)?;
    // Where its stream was cut off, something may still have to die down.
    universe.advance_with(&lap.into(), control)?;
    let mut populations = Vec::new();
    for _ in 0..3 * lap {
        populations.extend(universe.snapshot().population().to_i64());
        universe.advance_with(&1_u8.into(), control)?;
    }
    Ok(linear_code(&populations))
}

/// From the populations in three laps.
fn linear_code(populations: &[i64]) -> Option<String> {
    let lap = populations.len() / 3;
    let gain = |time: usize, span: usize| populations[time + span] - populations[time];
    let repeats = |span, after| (0..lap).all(|time| gain(time, span) == gain(time + after, span));
    let period = (1..=lap).find(|&period| repeats(period, period))?;
    let beat = (1..=period).find(|&beat| repeats(period, beat))?;
    // Catagolue's sums have 32 bits.
    let [total, squares, cubes] = [1, 2, 3].map(|power| {
        let terms = (0..period).map(|time| (gain(time, beat) as i32).wrapping_pow(power));
        terms.fold(0, i32::wrapping_add)
    });
    let digest = u128::from_be_bytes(Md5::digest(format!("{squares}#{cubes}")).into());
    (total != 0).then(|| format!("yl{period}_{beat}_{total}_{digest:032x}"))
}

/// What is left without the sources and their streams, which are the parts that come back when a
/// source does, moved as it has. `None` beside a gun, where that is true of the ash as well.
pub(super) fn ash(
    start: &Snapshot,
    identity: &Identity,
    control: &Control,
) -> Result<Option<Snapshot>, Error> {
    let mut universe = Universe::from_snapshot(start, start.config())?;
    universe.advance_with(&identity.generation, control)?;
    let now = universe.snapshot();
    // The streams may be millions of cells long, so they are taken away on the tree.
    let mut others = now.clone();
    for source in &identity.sources {
        let by = &source.displacement;
        if *by == Point::default() {
            return Ok(None);
        }
        universe.restore(&now)?;
        let mut returning = now.clone();
        // Two periods, since a piece of ash may have one double by chance.
        for laps in 1..=2 {
            universe.advance_with(&source.period, control)?;
            let back = Point::new(-laps * &by.x, -laps * &by.y);
            returning = returning.intersection(&universe.snapshot().shift(&back)?)?;
        }
        others = others.difference(&returning)?;
    }
    if *others.population() > MAX_ASH.into() {
        return Ok(None);
    }

    // Single cells of the ash may still have come back by chance.
    let mut cells = list(&others, &Point::default()).unwrap_or_default();
    let mut seen: AHashSet<Cell> = cells.iter().copied().collect();
    let reach = 2 * start.rule().range();
    for index in 0..MAX_ASH {
        let Some(&(x, y, _)) = cells.get(index) else {
            return Ok(Some(holding(start, identity, &cells)?.snapshot()));
        };
        let (corner, side) = ((x - i64::from(reach), y - i64::from(reach)), 2 * reach + 1);
        let near = now.cells(&Rect::new(corner.0, corner.1, side, side), usize::MAX)?;
        cells.extend(
            moved(&near, corner)
                .into_iter()
                .filter(|&cell| seen.insert(cell)),
        );
    }
    Ok(None)
}

fn holding(start: &Snapshot, identity: &Identity, cells: &[Cell]) -> Result<Universe, Error> {
    let mut universe = Universe::new(start.rule().clone(), start.config())?;
    universe.set_generation(identity.generation.clone());
    universe.set_cells(&Point::default(), cells.iter().copied())?;
    Ok(universe)
}
