//! Writing Life 1.05 and Life 1.06.

use std::io::{self, Write};

use num_bigint::{BigInt, BigUint};

use super::{Out, Stop, comments, control_of, omissions, rows::Rows};
use crate::formats::Metadata;
use crate::{Rect, Rule, Snapshot};

/// Life 1.05, with one `#P` block for each leaf, so that empty space costs nothing.
pub(super) fn write_blocks(
    snapshot: &Snapshot,
    metadata: &Metadata,
    out: &mut Out,
) -> Result<(), Stop> {
    let rows = start(snapshot, metadata, "1.05", out)?;
    if *snapshot.rule() == Rule::life() {
        writeln!(out, "#N")?;
    }
    rows.for_each_band(|top, leaves| {
        for &(left, leaf) in leaves {
            let bits = snapshot.tree().store().bits(leaf);
            let margin = bits.iter().fold(0, |any, row| any | row).trailing_zeros();
            let first = bits.iter().position(|&row| row != 0).unwrap_or(0);
            let last = bits.iter().rposition(|&row| row != 0).unwrap_or(0);
            write!(out, "#P ")?;
            write_position(
                out,
                &rows.bounds,
                left + i64::from(margin),
                top + first as i64,
            )?;
            for row in bits[first..=last].iter().map(|row| row >> margin) {
                let cells: [u8; 32] =
                    std::array::from_fn(|x| if row >> x & 1 == 1 { b'*' } else { b'.' });
                out.write_all(&cells[..(32 - row.leading_zeros() as usize).max(1)])?;
                out.write_all(b"\n")?;
            }
        }
        Ok(())
    })
}

/// Life 1.06.
pub(super) fn write_list(
    snapshot: &Snapshot,
    metadata: &Metadata,
    out: &mut Out,
) -> Result<(), Stop> {
    let rows = start(snapshot, metadata, "1.06", out)?;
    rows.for_each_cell(|x, y| Ok(write_position(out, &rows.bounds, x as i64, y as i64)?))
}

/// Checks that the format holds the pattern, then writes the header, the comments and any rule but Life.
fn start<'a>(
    snapshot: &'a Snapshot,
    metadata: &Metadata,
    version: &str,
    out: &mut Out,
) -> Result<Rows<'a>, Stop> {
    let rows = Rows::new(snapshot, control_of(out))?;
    let Rect {
        x,
        y,
        width,
        height,
    } = &rows.bounds;
    let digits = |start: &BigInt, size: &BigUint| start.bits().max(size.bits()) * 3 / 10 + 2;
    rows.check_spelled(snapshot.population() * (digits(x, width) + digits(y, height)))?;
    omissions::check_rule_name(snapshot.rule())?;
    omissions::check_parity(snapshot)?;
    writeln!(out, "#Life {version}")?;
    comments::write_labelled(metadata, "#D ", out)?;
    if *snapshot.rule() != Rule::life() {
        writeln!(out, "#R {}", survival_first(snapshot.rule().to_string()))?;
    }
    Ok(rows)
}

/// `B36/S23` as `23/36`, the only spelling that old programs know. Other rules stay as they are.
fn survival_first(rule: String) -> String {
    match rule
        .strip_prefix('B')
        .and_then(|rest| rest.split_once("/S"))
    {
        Some((birth, survival))
            if birth
                .bytes()
                .chain(survival.bytes())
                .all(|b| b.is_ascii_digit()) =>
        {
            format!("{survival}/{birth}")
        }
        _ => rule,
    }
}

fn write_position(out: &mut Out, bounds: &Rect, x: i64, y: i64) -> io::Result<()> {
    for (start, offset, end) in [(&bounds.x, x, b" "), (&bounds.y, y, b"\n")] {
        match i64::try_from(start)
            .ok()
            .and_then(|start| start.checked_add(offset))
        {
            Some(small) => out.write_all(itoa::Buffer::new().format(small).as_bytes())?,
            None => write!(out, "{}", start + offset)?,
        }
        out.write_all(end)?;
    }
    Ok(())
}
