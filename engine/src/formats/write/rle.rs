//! Writing RLE.

use std::io::{self, Write};

use num_traits::Zero;

use super::{Out, Stop, comments, control_of, rows::Rows};
use crate::Snapshot;
use crate::formats::Metadata;

const LINE_LENGTH: usize = 70;

pub(super) fn write(snapshot: &Snapshot, metadata: &Metadata, out: &mut Out) -> Result<(), Stop> {
    let rows = Rows::new(snapshot, control_of(out))?;
    let (bounds, rule, generation) = (&rows.bounds, snapshot.rule(), snapshot.generation());
    // Golly reads this line only if it is the first. Without it, it centres a pattern on a grid.
    if !(bounds.x.is_zero() && bounds.y.is_zero() && generation.is_zero() && rule.grid().is_none())
    {
        write!(out, "#CXRLE Pos={},{}", bounds.x, bounds.y)?;
        if !generation.is_zero() {
            write!(out, " Gen={generation}")?;
        }
        writeln!(out)?;
    }
    comments::write_tagged(metadata, out)?;
    writeln!(
        out,
        "x = {}, y = {}, rule = {rule}",
        bounds.width, bounds.height
    )?;

    let two_states = rule.states() == 2;
    let mut line = Line {
        text: [0; _],
        length: 0,
        out,
    };
    let (mut x, mut y) = (0, 0);
    rows.for_each_run(|run| {
        if run.y > y {
            line.push(run.y - y, *b"$")?;
            (x, y) = (0, run.y);
        }
        if run.x > x {
            line.push(run.x - x, if two_states { *b"b" } else { *b"." })?;
        }
        x = run.x + run.length;
        let (high, letter) = ((run.state - 1) / 24, b'A' + (run.state - 1) % 24);
        Ok(match high {
            0 => line.push(run.length, if two_states { *b"o" } else { [letter] }),
            _ => line.push(run.length, [b'o' + high, letter]),
        }?)
    })?;
    line.push(1, *b"!")?;
    line.end(line.length)?;
    if let Some(text) = comments::rule_text(rule) {
        writeln!(out, "\n{text}")?;
    }
    Ok(())
}

/// The line being written, with room for one run past its end.
struct Line<'a, 'b> {
    text: [u8; 2 * LINE_LENGTH],
    length: usize,
    out: &'a mut Out<'b>,
}

impl Line<'_, '_> {
    #[inline(always)]
    fn push<const N: usize>(&mut self, count: u64, letters: [u8; N]) -> io::Result<()> {
        let start = self.length;
        if count < 10 {
            // A count of 1 is overwritten, which is cheaper than a branch.
            self.text[start] = b'0' + count as u8;
            self.length += usize::from(count > 1);
        } else {
            for digit in itoa::Buffer::new().format(count).bytes() {
                self.text[self.length] = digit;
                self.length += 1;
            }
        }
        self.text[self.length..][..N].copy_from_slice(&letters);
        self.length += N;
        if self.length > LINE_LENGTH {
            self.end(start)
        } else {
            Ok(())
        }
    }

    /// Writes the first `length` bytes as a line, and keeps the rest for the next.
    fn end(&mut self, length: usize) -> io::Result<()> {
        self.out.write_all(&self.text[..length])?;
        self.text.copy_within(length..self.length, 0);
        self.length -= length;
        self.out.write_all(b"\n")
    }
}
