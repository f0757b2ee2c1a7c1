//! The census of a soup that is proved to grow: a `yl` code for each source, and the ash beside it.
//!
//! A *source* is a gun, a puffer or a rake. The *lap* is the period that all of a soup's sources
//! share: the population gains the same in each lap.

use ahash::AHashSet;
use md5::{Digest, Md5};
use num_traits::ToPrimitive;

use crate::analysis::list;
use crate::objects::{Cell, moved};
use crate::tree::Merge;
use crate::{Control, Error, Identity, Mechanism, Point, Rect, Snapshot, Source, Universe};

/// The longest period for which every generation's population is counted.
pub(super) const MAX_LAP: u64 = 1 << 16;
/// A source is watched for at least so many generations, to see what moves beside it or behind it.
const MIN_SPAN: u64 = 256;
/// The most cells that are counted beside a source.
const MAX_ASH: usize = 1 << 17;

/// A growing soup, taken apart at the generation of its proof.
pub(super) struct Parts {
    /// Each source with some of its stream, and a time in which it repeats.
    pub sources: Vec<(Snapshot, u64)>,
    /// All else, unless it is too much to count.
    pub ash: Option<Snapshot>,
}

pub(super) fn parts(
    start: &Snapshot,
    identity: &Identity,
    lap: u64,
    control: &Control,
) -> Result<Parts, Error> {
    let is_gun = |source: &&Source| source.mechanism == Mechanism::Gun;
    let (guns, mut listed): (Vec<_>, Vec<_>) = identity.sources.iter().partition(is_gun);
    let mut parts = Parts {
        sources: Vec::new(),
        ash: without_trails(start, identity, &listed, control)?,
    };
    // With many sources, the lap that they share is far longer than the period of any.
    let span = |source: &Source| source.period.to_u64().unwrap_or(lap).max(MIN_SPAN).min(lap);
    if let Some(span) = guns.iter().map(|gun| span(gun)).max() {
        parts.take_guns(span, lap, control)?;
        if parts.sources.is_empty() {
            listed.extend(guns);
            parts.ash = None;
        }
    }
    for source in listed {
        let cells = snapshot_of(start, identity, &source.cells, control)?;
        parts.sources.push((cells, span(source)));
    }
    Ok(parts)
}

impl Parts {
    /// A gun stands as still as the ash does. But in a period its cells sweep out one piece with those
    /// of its stream, and only such a piece gains cells in a lap.
    fn take_guns(&mut self, span: u64, lap: u64, control: &Control) -> Result<(), Error> {
        let Some(ash) = &mut self.ash else {
            return Ok(());
        };
        let mut universe = Universe::from_snapshot_under(ash, ash.config(), control)?;
        let mut envelope = ash.clone();
        for _ in 0..span {
            universe.advance_with(&1_u8.into(), control)?;
            let phase = universe.snapshot_under(control)?;
            envelope = envelope.merged(&phase, Merge::Replace, control)?;
        }
        universe.advance_with(&(lap - span).into(), control)?;
        let later = universe.snapshot_under(control)?;
        for piece in envelope.components_under(2 * ash.rule().range(), control)? {
            let cells = ash.merged(&piece, Merge::Mask, control)?;
            if later.merged(&piece, Merge::Mask, control)?.population() > cells.population() {
                *ash = ash.merged(&cells, Merge::Erase, control)?;
                self.sources.push((cells, span));
            }
        }
        Ok(())
    }
}

/// Catagolue's code for what `source` does by itself: the periods of its population and of the gain
/// in it, the gain in one period, and a digest of two moments. The periods are sought within `span`,
/// and then within ever more of `lap`.
pub(super) fn code(
    source: &Snapshot,
    mut span: u64,
    lap: u64,
    control: &Control,
) -> Result<Option<String>, Error> {
    let mut universe = Universe::from_snapshot_under(source, source.config(), control)?;
    // Where its stream was cut off, something may still have to die down.
    universe.advance_with(&lap.into(), control)?;
    let mut populations = Vec::new();
    loop {
        while (populations.len() as u64) < 3 * span {
            let population = universe.snapshot_under(control)?.population().to_i64();
            populations.push(population.unwrap_or(i64::MAX));
            universe.advance_with(&1_u8.into(), control)?;
        }
        let code = linear_code(&populations);
        if code.is_some() || span == lap {
            return Ok(code);
        }
        span = lap.min(2 * span);
    }
}

/// From the populations in three times the longest period that is sought.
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
    // A stream may burn back from where it was cut off, and then this is not the source's growth.
    (total > 0).then(|| format!("yl{period}_{beat}_{total}_{digest:032x}"))
}

/// What is left without these moving sources and their streams, which are the parts that come back
/// when a source does, moved as it has.
fn without_trails(
    start: &Snapshot,
    identity: &Identity,
    sources: &[&Source],
    control: &Control,
) -> Result<Option<Snapshot>, Error> {
    let mut universe = Universe::from_snapshot_under(start, start.config(), control)?;
    universe.advance_with(&identity.generation, control)?;
    let now = universe.snapshot_under(control)?;
    // The streams may be millions of cells long, so they are taken away on the tree.
    let mut others = now.clone();
    for source in sources {
        let by = &source.displacement;
        universe.restore_under(&now, control)?;
        let mut returning = now.clone();
        // Two periods, since a piece of ash may have one double by chance.
        for laps in 1..=2 {
            universe.advance_with(&source.period, control)?;
            let back = Point::new(-laps * &by.x, -laps * &by.y);
            let moved_back = universe
                .snapshot_under(control)?
                .shift_under(&back, control)?;
            returning = returning.merged(&moved_back, Merge::Mask, control)?;
        }
        others = others.merged(&returning, Merge::Erase, control)?;
    }
    if *others.population() > MAX_ASH.into() {
        return Ok(None);
    }

    // Single cells of the ash may still have come back by chance.
    let listed = list(&others, &Point::default(), control)?;
    let mut cells = listed.map(|listed| listed.cells).unwrap_or_default();
    let mut seen: AHashSet<Cell> = cells.iter().copied().collect();
    let reach = 2 * start.rule().range();
    for index in 0..MAX_ASH {
        let Some(&(x, y, _)) = cells.get(index) else {
            return snapshot_of(start, identity, &cells, control).map(Some);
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

/// A snapshot of just these cells, under the rule of `start` and at the generation of the proof.
fn snapshot_of(
    start: &Snapshot,
    identity: &Identity,
    cells: &[Cell],
    control: &Control,
) -> Result<Snapshot, Error> {
    let empty = start.cleared().with_generation(identity.generation.clone());
    empty.with_cells_under(&Point::default(), cells.iter().copied(), control)
}
