//! Writing plaintext: the bounding box as rows of `.` and `O`.

use std::io::{self, Write};

use super::{Out, Stop, comments, control_of, omissions, rows::Rows};
use crate::formats::Metadata;
use crate::formats::metadata::RULE_LABEL;
use crate::{Rule, Snapshot};

pub(super) fn write(snapshot: &Snapshot, metadata: &Metadata, out: &mut Out) -> Result<(), Stop> {
    let rows = Rows::new(snapshot, control_of(out))?;
    rows.check_spelled((&rows.bounds.width + 1u8) * &rows.bounds.height)?;
    omissions::check_rule_name(snapshot.rule())?;
    omissions::check_parity(snapshot)?;
    let margin = omissions::centred_margin(snapshot)?;
    comments::write_labelled(metadata, "!", out)?;
    if *snapshot.rule() != Rule::life() {
        writeln!(out, "!{RULE_LABEL} {}", snapshot.rule())?;
    }
    // An empty pattern is one dead cell, so that the file is still a picture.
    let width = u64::try_from(&rows.bounds.width).unwrap_or(0).max(1) + margin.left;
    let (mut x, mut y) = (0, 0);
    rows.for_each_run(|run| {
        let start = run.x + margin.left;
        while y < run.y + margin.top {
            repeat(out, b'.', width - x)?;
            writeln!(out)?;
            (x, y) = (0, y + 1);
        }
        repeat(out, b'.', start - x)?;
        x = start + run.length;
        Ok(repeat(out, b'O', run.length)?)
    })?;
    repeat(out, b'.', width - x)?;
    Ok(writeln!(out)?)
}

fn repeat(out: &mut Out, character: u8, mut count: u64) -> io::Result<()> {
    while count > 0 {
        let part = count.min(64);
        out.write_all(&[character; 64][..part as usize])?;
        count -= part;
    }
    Ok(())
}
