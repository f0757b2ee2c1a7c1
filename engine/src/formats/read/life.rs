//! Reading Life 1.05, which is blocks of picture, and Life 1.06, which is a list of cells.
//! Files mix the two and mislabel them, so one reader takes both.

use super::comments::{Notes, tagged};
use super::context::{Context, RuleName};
use super::fault::Fault;
use super::plaintext::is_live;
use super::scatter::Scatter;
use super::text::{Document, strip_prefix, words};
use super::{number, xlife, xlife_includes};
use crate::{Point, Snapshot};

pub(super) fn read(document: Document, context: &mut Context) -> Result<(Snapshot, Notes), Fault> {
    if xlife::is_used_in(document) {
        if xlife::has_rows_that_golly_skips(document) {
            context.warn("a blank line in a picture is a row, as in Xlife; Golly would skip it");
        }
        return xlife_includes::read(document, context);
    }
    let mut notes = context.notes();
    let mut rule = None;
    for line in document.preamble().chain(document.hashed_lines()) {
        match tagged(line.text) {
            Some((b'N' | b'n', [])) => rule = RuleName::new(b"B3/S23", line.at),
            Some((b'R' | b'r', name)) => rule = RuleName::new(name, line.at),
            Some((b'D' | b'd', comment)) => notes.read_labelled(comment),
            _ if block_position(line.text).is_some() => {}
            _ if strip_prefix(line.text, "#Life").is_some() => {}
            _ => notes.read_line(line.text),
        }
    }
    let empty = context.empty(rule)?;
    let cells = draw(document, Scatter::new(&empty, &context.control))?;
    Ok((cells, notes))
}

fn draw(document: Document, mut cells: Scatter) -> Result<Snapshot, Fault> {
    let mut y = 0;
    for line in document.lines_to_draw() {
        match (line.text, block_position(line.text)) {
            ([], _) | (_, Some([])) | ([b'#', ..], None) => {}
            (_, Some(position)) => {
                cells.move_to(&point(position, line.at)?)?;
                y = 0;
            }
            ([b'+' | b'-' | b'0'..=b'9', ..], _) => {
                cells.move_to(&point(line.text, line.at)?)?;
                cells.push(0, 0, 1)?;
            }
            (row, _) => {
                for (x, &character) in row.iter().enumerate() {
                    let wanted = ". for a dead cell, * for a live one, or a pair of numbers";
                    let flaw = || Fault::unexpected(document.text, line.at + x, wanted);
                    if is_live(character).ok_or_else(flaw)? {
                        cells.push(x as i64, y, 1)?;
                    }
                }
                y += 1;
            }
        }
    }
    Ok(cells.finish()?)
}

/// What follows `#P`, unless that is just how a comment's first word starts.
fn block_position(line: &[u8]) -> Option<&[u8]> {
    strip_prefix(line, "#P").filter(|rest| !rest.first().is_some_and(u8::is_ascii_alphabetic))
}

fn point(text: &[u8], at: usize) -> Result<Point, Fault> {
    let mut words = words(text);
    let (Some(x), Some(y), None) = (words.next(), words.next(), words.next()) else {
        return Err(Fault::at(at, "expected two numbers, x and y"));
    };
    Ok(Point {
        x: number::integer(x, "x", at)?,
        y: number::integer(y, "y", at)?,
    })
}
