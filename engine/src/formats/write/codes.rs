//! Writing the one-line formats: apgcodes and the coordinate code.

use std::io::Write;

use super::{
    Out, Stop, control_of,
    omissions::{self, Margin},
    rows::{Rows, check_bytes},
};
use crate::objects::{layers::Layers, wechsler};
use crate::{Control, IdentifyOptions, Pattern, ReadOptions, Snapshot};

/// Cells in an apgcode, which is made in memory.
const MAX_APGCODE_CELLS: u32 = 1_000_000;

/// A pattern is run in search of its period if its sides and that period are within this.
const MAX_NAMED_SIZE: u32 = 1024;

pub(super) fn write_apgcode(snapshot: &Snapshot, out: &mut Out) -> Result<(), Stop> {
    if snapshot.is_empty() {
        return Ok(writeln!(out, "xs0_0")?);
    }
    let rows = Rows::new(snapshot, control_of(out))?;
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
        && let Some(code) = canonical_code(snapshot, control_of(out))
    {
        return Ok(writeln!(out, "{code}")?);
    }
    omissions::check_parity(snapshot)?;
    let Margin { left, top } = omissions::centred_margin(snapshot)?;
    let layers = Layers::of(snapshot.rule());
    let mut cells = Vec::new();
    rows.for_each_run(|run| {
        let value = layers.value(run.state);
        let start = run.x + left;
        let y = (run.y + top) as i64;
        cells.extend((start..start + run.length).map(|x| (x as i64, y, value)));
        Ok(())
    })?;
    Ok(writeln!(out, "xp0_{}", wechsler::encode(&cells))?)
}

/// The code of a pattern that is a still life, an oscillator or a spaceship already.
fn canonical_code(snapshot: &Snapshot, control: &Control) -> Option<String> {
    let code = snapshot
        .apgcode_under(MAX_NAMED_SIZE.into(), control)
        .ok()??;
    // A code that starts with `ov_` would lose the cells.
    let has_cells = code.starts_with('x');
    (has_cells && (snapshot.rule().grid().is_none() || holds_on_grid(&code, snapshot, control)))
        .then_some(code)
}

/// Whether the pattern is the object `code` on its grid too, and is so again once the code is read
/// into the middle of the grid. Turned, it may reach an edge.
fn holds_on_grid(code: &str, snapshot: &Snapshot, control: &Control) -> bool {
    let is_the_object = |cells: &Snapshot| {
        let options = IdentifyOptions {
            max_generations: MAX_NAMED_SIZE.into(),
            config: cells.config().clone(),
            ..IdentifyOptions::default()
        };
        let identity = cells.identify(&options, control);
        identity.is_ok_and(|identity| {
            identity.since() == Some(cells.generation())
                && identity.apgcode.as_deref() == Some(code)
        })
    };
    let options = ReadOptions {
        config: snapshot.config().clone(),
        rule: Some(snapshot.rule().clone()),
        ..ReadOptions::default()
    };
    is_the_object(snapshot)
        && Pattern::from_bytes_under(code.as_bytes(), "the code", &options, control).is_ok_and(
            |read| (read.universe.snapshot_under(control)).is_ok_and(|cells| is_the_object(&cells)),
        )
}

pub(super) fn write_coordinates(snapshot: &Snapshot, out: &mut Out) -> Result<(), Stop> {
    let rows = Rows::new(snapshot, control_of(out))?;
    if snapshot.is_empty() {
        return Err(Stop::Refused(
            "it has no way to say that nothing lives; use RLE".into(),
        ));
    }
    omissions::check_parity(snapshot)?;
    let Margin { left, top } = omissions::coordinates_margin(snapshot, &rows.bounds)?;
    let bits = (&rows.bounds.width + left).bits() + (&rows.bounds.height + top).bits();
    rows.check_spelled(snapshot.population() * (bits * 3 / 10 + 4))?;
    let mut separator = "";
    rows.for_each_cell(|x, y| {
        let separator = std::mem::replace(&mut separator, "b");
        Ok(write!(out, "{separator}{}a{}", top + y + 1, left + x + 1)?)
    })?;
    Ok(writeln!(out)?)
}
