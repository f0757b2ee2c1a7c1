//! Writing the one-line formats: apgcodes and the coordinate code.

use std::io::Write;

use num_bigint::BigInt;

use super::{
    Out, Stop,
    rows::{Rows, check_bytes},
};
use crate::analysis::{layers::Layers, wechsler};
use crate::formats::format::first_coordinates;
use crate::{Control, IdentifyOptions, Snapshot};

/// Cells in an apgcode, which is made in memory.
const MAX_APGCODE_CELLS: u32 = 1_000_000;

/// A pattern is run in search of its period if its sides and that period are within this.
const MAX_NAMED_SIZE: u32 = 1024;

pub(super) fn write_apgcode(snapshot: &Snapshot, out: &mut Out) -> Result<(), Stop> {
    if snapshot.is_empty() {
        return Ok(writeln!(out, "xs0_0")?);
    }
    let rows = Rows::new(snapshot)?;
    if *snapshot.population() > MAX_APGCODE_CELLS.into() {
        return Err(Stop::too_large(format_args!(
            "more than {MAX_APGCODE_CELLS} live cells"
        )));
    }
    // A character for each strip of 5 rows, and two for each 39 empty columns before a cell.
    let strips = &rows.bounds.height / 5u8 + 1u8;
    let layer = &rows.bounds.width / 19u8 * snapshot.population().min(&strips) + &strips;
    check_bytes(layer * snapshot.tree().store().planes())?;
    if (&rows.bounds.width).max(&rows.bounds.height) <= &MAX_NAMED_SIZE.into()
        && let Some(code) = canonical_code(snapshot)
    {
        return Ok(writeln!(out, "{code}")?);
    }
    let layers = Layers::of(snapshot.rule());
    let mut cells = Vec::new();
    rows.for_each_run(|run| {
        let value = layers.value(run.state);
        cells.extend((run.x..run.x + run.length).map(|x| (x as i64, run.y as i64, value)));
        Ok(())
    })?;
    Ok(writeln!(out, "xp0_{}", wechsler::encode(&cells))?)
}

/// The code of a pattern that is a still life, an oscillator or a spaceship already.
fn canonical_code(snapshot: &Snapshot) -> Option<String> {
    let options = IdentifyOptions {
        max_generations: MAX_NAMED_SIZE.into(),
        config: snapshot.config().clone(),
        ..IdentifyOptions::default()
    };
    let identity = snapshot.identify(&options, &Control::current()).ok()?;
    let repeats_already = identity.since() == Some(snapshot.generation());
    // A code that starts with `ov_` would lose the cells.
    (identity.apgcode).filter(|code| repeats_already && code.starts_with('x'))
}

pub(super) fn write_coordinates(snapshot: &Snapshot, out: &mut Out) -> Result<(), Stop> {
    let rows = Rows::new(snapshot)?;
    if snapshot.is_empty() {
        return Err(Stop::Refused(
            "it has no way to say that nothing lives; use RLE".into(),
        ));
    }
    // The position is kept where the code can say it. Otherwise the pattern starts at 1a1.
    let (left, top) = first_coordinates(snapshot.rule());
    let gap = |start: &BigInt, first: i64| u32::try_from(start - first).ok().map(u64::from);
    let (left, top) = gap(&rows.bounds.x, left)
        .zip(gap(&rows.bounds.y, top))
        .unwrap_or((0, 0));
    let bits = (&rows.bounds.width + left).bits() + (&rows.bounds.height + top).bits();
    rows.check_spelled(snapshot.population() * (bits * 3 / 10 + 4))?;
    let mut separator = "";
    rows.for_each_cell(|x, y| {
        let separator = std::mem::replace(&mut separator, "b");
        Ok(write!(out, "{separator}{}a{}", top + y + 1, left + x + 1)?)
    })?;
    Ok(writeln!(out)?)
}
