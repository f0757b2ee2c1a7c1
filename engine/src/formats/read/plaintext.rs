//! Reading plaintext: rows of `.` and `O` under `!` comments. David Bell's dblife is the same
//! with counts, as in `12.3O`.

use super::canvas::{self, Canvas};
use super::comments::Notes;
use super::context::{Context, RuleName, centre_on_grid};
use super::fault::Fault;
use super::number;
use super::text::{Document, Line, strip_prefix};
use crate::formats::Format;
use crate::formats::metadata::RULE_LABEL;
use crate::{Point, Universe};

const CELLS: &str = ". for a dead cell or O for a live one";

/// Whether a character of a picture is a live cell or a dead one, if it is either.
pub(super) fn is_live(character: u8) -> Option<bool> {
    match character {
        b'O' | b'o' | b'*' | b'@' | b'X' | b'x' => Some(true),
        b'.' => Some(false),
        _ => None,
    }
}

/// Whether a line under a `!` comment is a row of dblife.
pub(super) fn is_dblife(line: &[u8]) -> bool {
    let belongs = |byte: &u8| byte.is_ascii_digit() || b".O*".contains(byte);
    is_command(line) || line.iter().all(belongs) && !line.last().is_none_or(u8::is_ascii_digit)
}

/// Whether a line moves dblife's cursor, as `5k10h@!` does. Golly takes it for an empty row.
fn is_command(line: &[u8]) -> bool {
    let moves = line.strip_suffix(b"@!").or(line.strip_suffix(b"@"));
    moves.is_some_and(|moves| {
        moves.last().is_some_and(u8::is_ascii_lowercase)
            && moves.iter().all(|byte| b"0123456789hjkl".contains(byte))
    })
}

fn is_comment(line: &Line) -> bool {
    matches!(line.text, [b'!', ..] | [b'#', b' ' | 0xc2 | 0xa0 | b'A'..=b'Z' | b'a'..=b'z', ..])
}

pub(super) fn read(document: Document, context: &mut Context) -> Result<(Universe, Notes), Fault> {
    let text = document.text;
    let (mut notes, mut rule) = (Notes::default(), None);
    // Under `!` comments, as in Golly, empty lines above the first cells are rows too.
    let mut top = None;
    for line in document
        .preamble()
        .chain(document.lines().filter(is_comment))
    {
        match line.text {
            [b'!', comment @ ..] => match strip_prefix(comment, RULE_LABEL) {
                Some(name) if rule.is_none() => rule = RuleName::new(name, line.at),
                _ => notes.read_labelled(comment),
            },
            [b'#', b'#' | b'.', ..] if line.text.iter().all(|byte| b"#.".contains(byte)) => {
                return Err(Fault::unexpected(text, line.at, CELLS));
            }
            other => notes.read_line(other),
        }
        if line.start < document.body {
            top = match line.text {
                [b'!', ..] => Some(0),
                [] if !line.closes => top.map(|rows: u64| rows + 1),
                _ => None,
            };
        }
    }
    let rows = || document.lines().filter(|line| !is_comment(line));

    // In a picture with no dots, spaces are the dead cells, so only the common indent goes.
    let spaced = rows().all(|row| !row.text.contains(&b'.'));
    let filled = rows().filter(|row| !row.text.is_empty());
    let margin = spaced.then(|| filled.map(|row| row.indent(text)).min().unwrap_or(0));

    let mut universe = context.universe(rule)?;
    canvas::draw(&mut universe, &Point::new(0, top.unwrap_or(0)), |canvas| {
        for row in document.lines_to_draw().filter(|line| !is_comment(line)) {
            let indent = margin.map_or(0, |margin| row.indent(text).saturating_sub(margin));
            canvas.run(indent as u64, 0)?;
            if is_command(row.text) || draw_row(text, row, spaced, canvas)? {
                notes.dialect = Some(Format::Dblife);
            }
            canvas.next_rows(&1u8.into())?;
        }
        Ok(())
    })?;
    centre_on_grid(&mut universe)?;
    Ok((universe, notes))
}

/// Returns whether the row has counts.
fn draw_row(text: &[u8], row: Line, spaced: bool, canvas: &mut Canvas) -> Result<bool, Fault> {
    let (mut at, mut count, mut has_counts) = (row.at, 0u32, false);
    for run in row.text.chunk_by(u8::eq) {
        if let Some(live) = is_live(run[0]).or((spaced && run[0] == b' ').then_some(false)) {
            let repeats = std::mem::take(&mut count).saturating_sub(1);
            canvas.run(run.len() as u64 + u64::from(repeats), live.into())?;
        } else if run[0].is_ascii_digit() {
            count = number::with_digits(count, run, at)?;
            has_counts = true;
        } else {
            return Err(Fault::unexpected(text, at, CELLS));
        }
        at += run.len();
    }
    match row.text.last() {
        Some(b'0'..=b'9') => Err(Fault::unexpected(text, at, CELLS)),
        _ => Ok(has_counts),
    }
}
