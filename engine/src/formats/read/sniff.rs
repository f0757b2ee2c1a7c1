//! Telling the format from the content.
//!
//! A header settles it, whatever prose stands above. With no header, the first line that can be
//! read as cells does, but only near the top, so that a stray `...` in a letter is no pattern.

use super::comments::tagged;
use super::fault::Fault;
use super::input::Input;
use super::rule_blocks::Place;
use super::text::{self, Line, strip_prefix, words};
use super::{marks, number, plaintext, rle_header, ship_list, xlife};
use crate::formats::Format;
use crate::formats::metadata::NAME_LABEL;

/// Lines that are searched for a header, comments and blank lines aside.
const MAX_LINES_ABOVE_HEADER: usize = 200;

/// Lines of prose that may stand above cells that have no header and no `[code]` tag.
const MAX_TITLE_LINES: usize = 3;

/// How much of a line is enough to tell what it is.
const SAMPLE_BYTES: usize = 200;

/// Bytes of such lines that are searched.
const MAX_BYTES_ABOVE_HEADER: usize = 1 << 20;

/// Brings into the window all the lines that [`sniff`] and a header need.
pub(super) fn hold_top(input: &mut Input) -> Result<(), Fault> {
    let (mut start, mut lines, mut bytes) = (0, 0, 0);
    while lines <= 2 * MAX_LINES_ABOVE_HEADER
        && bytes < MAX_BYTES_ABOVE_HEADER
        && let Some(line) = input.line_up_to(start, MAX_BYTES_ABOVE_HEADER)?
    {
        start = if line.is_remark() {
            input.line(start)?.map_or(start, |line| line.next)
        } else {
            (lines, bytes) = (lines + 1, bytes + line.next - start);
            line.next
        };
    }
    Ok(())
}

/// The format of the first pattern in `text`, and the start of the line that gives it away.
pub(super) fn sniff(text: &[u8]) -> Result<(Format, usize), Fault> {
    let found = |format, body| Ok((format, body));
    let (mut guess, mut life_header, mut block, mut directive) = (None, None, None, None);
    let (mut under_bang, mut is_named) = (false, false);
    let (mut seen, mut prose, mut first_prose, mut stray_rule) = (0, 0, None, None);
    for line in text::lines(text, 0) {
        if line.closes && guess.is_none() && line.text.is_empty() || is_tagged(text, line) {
            prose = 0;
        }
        let starts = |prefix| strip_prefix(line.text, prefix).is_some();
        // Cells under a header of their own are a pattern, and any other header starts the next.
        let is_settled = guess.is_some() && (life_header.is_some() || is_named);
        let is_life = life_header.is_some() || block.is_some();
        let may_start = guess.is_none() && prose <= MAX_TITLE_LINES;
        let starts_picture = || may_start && marks::starts_picture(text, line);
        match line.text {
            [] => {}
            _ if is_settled && (opens_file(line.text) || rle_header::states_size(line.text)) => {
                break;
            }
            _ if guess.is_some() && Place::opens(line.text) => break,
            _ if starts("[M2]") => return found(Format::Macrocell, line.start),
            _ if starts("#MCell") => return found(Format::MCell, line.start),
            [b'#', ..] if !is_life && marks::is_hash_row(line.text) && starts_picture() => {
                guess = Some((Format::Plaintext, line.start));
            }
            [b'#', ..] => {
                if let (None, Some(life)) = (life_header, life_version(line.text)) {
                    (life_header, guess, prose) = (Some((life, line.start)), None, 0);
                }
                if guess.is_none() && matches!(tagged(line.text), Some((b'P' | b'p', _))) {
                    block = block.or(Some(line.start));
                }
                if guess.is_none() && xlife::is_only_xlife(line.text, life_header.is_some()) {
                    directive = directive.or(Some(line.start));
                }
            }
            [b'!', comment @ ..] => {
                under_bang = true;
                is_named |= guess.is_none() && strip_prefix(comment, NAME_LABEL).is_some();
            }
            // A header wins even over `#Life`: such files are often RLE.
            _ if rle_header::find_header(line.text).is_some() => {
                return found(Format::Rle, line.start);
            }
            _ if guess.is_none() && ship_list::is_meant_as_entry(line.text) => {
                if ship_list::Entry::of(line.text).is_none() {
                    let reason = "expected a population, a rule, dx, dy, a period and RLE, as in \
                                  5, B3/S23, 1, 1, 4, bo$2bo$3o!";
                    return Err(Fault::at(line.at, reason));
                }
                return found(Format::Rle, line.start);
            }
            _ => {
                if seen == 0 {
                    refuse_other_documents(line)?;
                }
                seen += 1;
                let format = match guess_format(line.text) {
                    _ if under_bang && plaintext::is_dblife(line.text) => Some(Format::Plaintext),
                    None | Some(Format::Rle) if starts_picture() => Some(Format::Plaintext),
                    format => format,
                };
                if may_start {
                    guess = format.map(|format| (format, line.start));
                }
                if format.is_none() {
                    prose += 1;
                    first_prose = first_prose.or(Some(line.at));
                    if guess.is_none() && rle_header::names_rule(line.text) {
                        stray_rule = Some(line.at);
                    }
                }
                let ended = format == Some(Format::Rle) && ends_rle(line.text) && guess.is_some();
                if ended || seen > MAX_LINES_ABOVE_HEADER {
                    break;
                }
            }
        }
    }
    if let (Some(at), Some(_), None) = (stray_rule, guess, life_header) {
        let reason =
            "this seems to name a rule, but is no header such as x = 3, y = 3, rule = B3/S23";
        return Err(Fault::at(at, reason));
    }
    if let Some(body) = directive {
        return found(Format::Xlife, body);
    }
    match (guess, life_header, block) {
        (Some((Format::Rle, body)), ..) => found(Format::Rle, body),
        (_, Some((format, body)), _) => found(format, body),
        (Some((Format::Plaintext, _)), _, Some(body)) => found(Format::Life105, body),
        (Some((format, body)), ..) => found(format, body),
        (None, ..) => last_resort(text, first_prose),
    }
}

/// For a text in which no line looked like cells. Its first line of prose is at `first_prose`.
fn last_resort(text: &[u8], first_prose: Option<usize>) -> Result<(Format, usize), Fault> {
    match first_prose {
        // Letters from p to z are live cells in old files, but words too, so they come last.
        Some(at) if is_old_rle(Line::read(text, at).text) => Ok((Format::Rle, at)),
        Some(at) => Err(Fault::at(
            at,
            "not a pattern: expected RLE, macrocell, plaintext, Life 1.05 or 1.06, Xlife, \
             MCell, an apgcode or a coordinate code",
        )),
        None if text::lines(text, 0).all(|line| line.text.is_empty()) => {
            Err(Fault::whole("not a pattern: it is empty"))
        }
        None => Err(Fault::whole(
            "not a pattern: there are comments but no cells",
        )),
    }
}

/// Whether a line is one that only the top of a file has.
pub(super) fn opens_file(line: &[u8]) -> bool {
    let starts = |prefix| strip_prefix(line, prefix).is_some();
    starts("[M2]") || starts("#MCell") || life_version(line).is_some()
}

/// Whether a line that is about to be taken for a comment may have been meant as cells.
pub(super) fn might_be_cells(line: &[u8]) -> bool {
    let line = &line[..line.len().min(SAMPLE_BYTES)];
    let is_ellipsis = line.iter().all(|&byte| byte == b'.');
    let is_numbers = words(line).count() > 1 && words(line).all(number::is_integer);
    !is_ellipsis
        && (guess_format(line).is_some() || is_numbers || ship_list::starts_like_entry(line))
}

/// Whether a line is RLE cells and nothing else.
pub(super) fn is_bare_rle(line: &[u8]) -> bool {
    let cells = line.strip_suffix(b"!").unwrap_or(line);
    let belongs =
        |byte: &u8| matches!(byte, b'0'..=b'9' | b'$' | b'.' | b'b' | b'o'..=b'z' | b'A'..=b'X');
    (cells.len() < line.len() || cells.contains(&b'$')) && cells.iter().all(belongs) && is_rle(line)
}

fn is_tagged(text: &[u8], line: Line) -> bool {
    text[line.start..line.at].contains(&b'[')
}

fn ends_rle(line: &[u8]) -> bool {
    let is_counted = is_bare_rle(line) && line.iter().any(u8::is_ascii_digit);
    line.contains(&b'!') && (line.contains(&b'$') || is_counted)
}

fn life_version(line: &[u8]) -> Option<Format> {
    match text::trim_start(strip_prefix(line, "#Life")?) {
        [b'1', b'.', b'0', b'6', ..] => Some(Format::Life106),
        [b'1', b'.', b'0', ..] => Some(Format::Life105),
        _ => None,
    }
}

fn refuse_other_documents(first: Line) -> Result<(), Fault> {
    let starts = |prefix: &&str| strip_prefix(first.text, prefix).is_some();
    if [
        "<!doctype",
        "<html",
        "<head",
        "<body",
        "<?xml",
        "<!--",
        "<meta",
        "<script",
        "<div",
    ]
    .iter()
    .any(starts)
    {
        return Err(Fault::whole(
            "this looks like HTML, a web page, not a pattern; save the raw file that it shows",
        ));
    }
    Ok(())
}

/// The format of which `line` could be the first cells. A line that is nearly right counts, so
/// that its reader reports the flaw and the line is not dropped as a title.
fn guess_format(line: &[u8]) -> Option<Format> {
    let line = &line[..line.len().min(SAMPLE_BYTES)];
    let count = |set: &[u8]| line.iter().filter(|byte| set.contains(byte)).count();
    let digits = |text: &[u8]| text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let row = digits(line);
    if row > 0
        && let [b'a' | b'A', column @ ..] = text::trim_start(&line[row..])
        && digits(text::trim_start(column)) > 0
        && count(b"0123456789abAB \t") == line.len()
        && !line.contains(&b'$')
    {
        Some(Format::Coordinates)
    } else if is_apgcode(line) {
        Some(Format::Apgcode)
    } else if words(line).count() == 2 && words(line).all(number::is_integer) {
        Some(Format::Life106)
    } else if count(b".oO*@xX \t") == line.len() && count(b"xX \t") < line.len()
        || count(b"0123456789.O") == line.len() && count(b".") > 0 && count(b"O") > 0
    {
        Some(Format::Plaintext)
    } else if is_rle(line) {
        Some(Format::Rle)
    } else {
        (line.len() >= 3 && 2 * count(b".O*") > line.len()).then_some(Format::Plaintext)
    }
}

pub(super) fn is_apgcode(line: &[u8]) -> bool {
    let starts = |prefix: &&str| strip_prefix(line, prefix);
    let numbered = ["xs", "xp", "xq", "xg", "yl"].iter().find_map(starts);
    numbered
        .is_some_and(|rest| rest.first().is_some_and(u8::is_ascii_digit) && rest.contains(&b'_'))
        || ["ov_", "zz_"].iter().any(|prefix| starts(prefix).is_some())
}

fn is_rle(line: &[u8]) -> bool {
    let cells = line.split(|&byte| byte == b'!').next().unwrap_or(line);
    let has = |byte| cells.contains(&byte);
    let only = |letters: fn(&u8) -> bool| {
        cells
            .iter()
            .all(|byte| byte.is_ascii_digit() || b"$ \t".contains(byte) || letters(byte))
    };
    let counted = cells
        .windows(2)
        .any(|pair| pair[0].is_ascii_digit() && pair[1].is_ascii_uppercase());
    only(|byte| b"bo".contains(byte)) && (has(b'o') || has(b'b'))
        || only(|byte| matches!(byte, b'.' | b'A'..=b'X' | b'p'..=b'y'))
            && !has(b' ')
            && (counted
                || has(b'.') && cells.iter().any(u8::is_ascii_uppercase) && !has(b'O')
                || cells.len() < line.len() && cells.iter().all(|&byte| byte == b'A'))
        || has(b'$') && !has(b' ')
}

fn is_old_rle(line: &[u8]) -> bool {
    let belongs = |byte: &u8| matches!(byte, b'0'..=b'9' | b'b' | b'o'..=b'z');
    (line.strip_suffix(b"!")).is_some_and(|cells| cells.iter().all(belongs))
}
