//! Where one pattern ends and the next begins, in a stream of several.
//!
//! ```text
//! x = 3, y = 1          cells
//! 3o!
//! found by Bob          trailer: comments, a script, @RULE blocks
//! #N Block              the next pattern: a header, with the comments just above it
//! x = 2, y = 2
//! ```

use super::comments::tagged;
use super::fault::Fault;
use super::input::Input;
use super::rule_blocks::Place;
use super::text::{is_remark, strip_prefix, words};
use super::{marks, rle_header, ship_list, sniff};
use crate::formats::Format;
use crate::formats::metadata::NAME_LABEL;

/// Holds a pattern whose format has no end mark, from its `body` on, and returns where it ends:
/// at the mark that closes its paste, at a rule block, or at the next pattern.
pub(super) fn end_of_cells(input: &mut Input, body: usize, format: Format) -> Result<usize, Fault> {
    let (mut start, mut remarks) = (body, Remarks::default());
    while let Some(line) = input.line(start)? {
        if start > body {
            let is_code = format == Format::Apgcode && sniff::is_apgcode(line.text);
            if format == Format::Plaintext && marks::is_hash_row(line.text) {
                if let Some(next) = std::mem::take(&mut remarks).name {
                    return Ok(next);
                }
            } else if let Some(next) = remarks.next_pattern(line.text, start, is_code) {
                return Ok(next);
            }
            if Place::opens(line.text) {
                return Ok(start);
            }
        }
        if line.closes {
            return Ok(line.at + line.text.len());
        }
        start = line.next;
        if remarks.start.is_none() {
            start = after_plain_rows(input.text(), start);
        }
    }
    Ok(start)
}

/// Skips the whole lines from `start` on that can only be cells, which most of a large file are.
fn after_plain_rows(text: &[u8], mut start: usize) -> usize {
    while let [b'0'..=b'9' | b'-' | b'.' | b'*' | b'O', rest @ ..] = &text[start..]
        && let Some(end) = memchr::memchr3(b'\n', b'\r', b'[', rest)
    {
        start += match rest[end..] {
            [b'\n', ..] => end + 2,
            [b'\r', b'\n', ..] => end + 3,
            _ => break,
        };
    }
    start
}

/// Holds the text from `start`, which is just after some cells, and returns where it ends: at the
/// next pattern, or at the end of the stream.
pub(super) fn end_of_trailer(input: &mut Input, mut start: usize) -> Result<usize, Fault> {
    let (first, mut remarks) = (start, Remarks::default());
    let (mut place, mut in_script) = (Place::default(), false);
    while let Some(line) = input.line(start)? {
        let in_rule = place.takes(line);
        // A rule's description may show a pattern, and so may a script.
        let is_quoted = in_script || place == Place::Description;
        if is_quoted || start == first && line.text.is_empty() {
            remarks = Remarks::default();
        } else {
            let is_cells = !in_rule && sniff::is_bare_rle(line.text);
            if let Some(next) = remarks.next_pattern(line.text, start, is_cells) {
                return Ok(next);
            }
        }
        in_script = !in_rule && is_in_script_after(line.text, in_script);
        start = line.next;
    }
    Ok(start)
}

/// Whether a `[[ script ]]` is open after this line.
pub(super) fn is_in_script_after(line: &[u8], was_open: bool) -> bool {
    words(line).fold(was_open, |open, word| {
        word == b"[[" || open && word != b"]]"
    })
}

/// Whether a line among the nodes of a macrocell file belongs to the next pattern.
pub(super) fn ends_macrocell(line: &[u8]) -> bool {
    sniff::opens_file(line) || rle_header::states_size(line) || is_name(line) || is_title(line)
}

fn starts_rle(line: &[u8]) -> bool {
    rle_header::states_size(line) || ship_list::is_meant_as_entry(line)
}

/// Whether a comment is of a kind that RLE files begin with.
fn is_title(line: &[u8]) -> bool {
    matches!(tagged(line), Some((b'N', [_, ..]))) || strip_prefix(line, "#CXRLE").is_some()
}

fn is_name(line: &[u8]) -> bool {
    (line.strip_prefix(b"!")).is_some_and(|rest| strip_prefix(rest, NAME_LABEL).is_some())
}

/// The comments and blank lines since the last other line.
#[derive(Default)]
struct Remarks {
    start: Option<usize>,
    /// The first of them that is blank, or that files begin with.
    gap: Option<usize>,
    /// The first `!Name:`, which is all the header that plaintext has.
    name: Option<usize>,
}

impl Remarks {
    /// Takes in the line at `start`. If it shows that a pattern has begun, returns where.
    fn next_pattern(&mut self, line: &[u8], start: usize, is_cells: bool) -> Option<usize> {
        if sniff::opens_file(line) {
            return Some(start);
        }
        // These hold MCell's cells, and end or include Xlife's.
        let is_content = matches!(tagged(line), Some((b'L' | b'E' | b'I', _)));
        if !is_content && is_remark(line) {
            self.start.get_or_insert(start);
            if is_name(line) {
                self.name.get_or_insert(start);
            }
            if line.is_empty() || is_title(line) {
                self.gap.get_or_insert(start);
            }
            return None;
        }
        let above = std::mem::take(self);
        if is_cells || starts_rle(line) {
            return above.gap.or(above.start).or(Some(start));
        }
        above.name
    }
}
