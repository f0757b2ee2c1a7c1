//! Reading plaintext: rows of `.` and `O` under `!` comments. David Bell's dblife is the same
//! with counts, as in `12.3O`.

use super::canvas::{self, Canvas};
use super::comments::Notes;
use super::context::{Context, RuleName, centre_on_grid};
use super::fault::Fault;
use super::marks::{self, Marks, Survey};
use super::number;
use super::text::{self, Document, Line, strip_prefix};
use crate::formats::Format;
use crate::formats::metadata::RULE_LABEL;
use crate::{Point, Snapshot};

/// What an error says was expected.
const CELLS: &str = ". for a dead cell or O for a live one";

/// Whether a character of a Life 1.05 or Xlife picture is a live cell or a dead one, if it is either.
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

/// Whether `#` is the picture's mark, so that a row such as `# #` is no comment.
fn is_drawn_with_hashes(document: Document) -> bool {
    let is_row = |line: &Line| !line.text.is_empty() && !marks::is_comment(line.text);
    let has_live_cell = |line: &Line| {
        line.text
            .iter()
            .any(|&mark| mark == b'#' || is_live(mark) == Some(true))
    };
    let first = document.lines().filter(is_row).find(has_live_cell);
    first.is_none_or(|row| row.text.contains(&b'#')) && document.hashed_lines().next().is_some()
}

pub(super) fn read(document: Document, context: &mut Context) -> Result<(Snapshot, Notes), Fault> {
    let text = document.text;
    let mut notes = context.notes();
    let mut rule = None;
    let has_hashes = is_drawn_with_hashes(document);
    let is_comment = |line: &Line| {
        marks::is_comment(line.text) && !(has_hashes && marks::is_hash_row(line.text))
    };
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
    let marks = Survey::of(rows().map(|row| row.text)).marks();

    // Where spaces are the dead cells, only the common indent goes.
    let spaced = marks.is_spaced();
    let filled = rows().filter(|row| !row.text.is_empty());
    let margin = spaced.then(|| filled.map(|row| row.indent(text)).min().unwrap_or(0));

    let empty = context.empty(rule)?;
    let pen = Pen::new(marks, empty.rule().states());
    let drawn = canvas::draw(
        &empty,
        &Point::new(0, top.unwrap_or(0)),
        &context.control,
        |canvas| {
            for row in document.lines_to_draw().filter(|line| !is_comment(line)) {
                let indent = margin.map_or(0, |margin| row.indent(text).saturating_sub(margin));
                canvas.run(indent as u64, 0)?;
                if is_command(row.text) || pen.draw_row(text, row, canvas)? {
                    notes.dialect = Some(Format::Dblife);
                }
                canvas.next_rows(&1u8.into())?;
            }
            Ok(())
        },
    )?;
    Ok((centre_on_grid(drawn, &context.control)?, notes))
}

/// Turns the characters of rows into cells.
struct Pen {
    marks: Marks,
    /// The state of each ASCII character that is a cell.
    ascii: [Option<u8>; 128],
    states: u16,
}

impl Pen {
    /// Under a rule of many `states`, letters are those states.
    fn new(marks: Marks, states: u16) -> Pen {
        let has_states = states > 2 && marks.are_states();
        let ascii = std::array::from_fn(|code| match marks.is_live(char::from(code as u8))? {
            true if has_states => (code as u8).checked_sub(b'@'),
            live => Some(live.into()),
        });
        Pen {
            marks,
            ascii,
            states,
        }
    }

    /// Returns whether the row has counts.
    fn draw_row(&self, text: &[u8], row: Line, canvas: &mut Canvas) -> Result<bool, Fault> {
        let mut at = row.at;
        let mut count = 0u32;
        let mut has_counts = false;
        let end = row.at + row.text.len();
        while at < end {
            let rest = &text[at..end];
            let run = self.first_run(rest);
            match run.state {
                Some(state) if u16::from(state) >= self.states => {
                    return Err(Fault::bad_state(at, state.into(), self.states));
                }
                Some(state) => {
                    let repeats = std::mem::take(&mut count).saturating_sub(1);
                    canvas.run(run.cells + u64::from(repeats), state)?;
                }
                None if rest[0].is_ascii_digit() && run.bytes < rest.len() => {
                    count = number::with_digits(count, &rest[..run.bytes], at)?;
                    has_counts = true;
                }
                None if rest[0].is_ascii_digit() => {
                    return Err(Fault::unexpected(text, end, CELLS));
                }
                None => return Err(Fault::unexpected(text, at, CELLS)),
            }
            at += run.bytes;
        }
        Ok(has_counts)
    }

    /// The equal ASCII characters that `row` starts with, or else its first character.
    fn first_run(&self, row: &[u8]) -> Run {
        if let Some(&state) = self.ascii.get(usize::from(row[0])) {
            let bytes = row.iter().take_while(|&&mark| mark == row[0]).count();
            let cells = bytes as u64;
            return Run {
                state,
                cells,
                bytes,
            };
        }
        let first = text::characters(&row[..row.len().min(size_of::<char>())]).next();
        let mark = first.unwrap_or(char::REPLACEMENT_CHARACTER);
        Run {
            state: self.marks.is_live(mark).map(u8::from),
            cells: 1,
            bytes: mark.len_utf8(),
        }
    }
}

struct Run {
    /// `None` if the characters are no cells.
    state: Option<u8>,
    cells: u64,
    bytes: usize,
}
