//! Text as people have it: any line ends, wrapped in a forum's or a mailer's marks.
//!
//! Everything but comments is ASCII, so the readers work on bytes, and a comment in an old code
//! page costs no cells.

use std::borrow::Cow;

use super::fault::Fault;
use crate::Control;

/// Invisible characters that web pages and editors leave in text: no-break, zero-width, thin and
/// ideographic spaces, a stray byte-order mark, and the DOS end-of-file mark.
const INVISIBLE: [&str; 7] = [
    "\u{a0}", "\u{200b}", "\u{2009}", "\u{202f}", "\u{3000}", "\u{feff}", "\x1a",
];

/// How much of a file shows whether it is text.
const HEAD_BYTES: usize = 1024;

/// CRLF that was converted to CRLF again.
pub(super) const LONGEST_LINE_END: usize = 3;

/// A name, comment or rule is cut after this many bytes, because decoding can triple them.
const MAX_STRING_BYTES: usize = 1 << 20;

/// Formats that are not text, by their first bytes.
const BINARY: [(&[u8], &str); 6] = [
    (b"\xfd7zXZ", "an xz archive; unpack it first"),
    (b"BZh9", "a bzip2 archive; unpack it first"),
    (b"\x28\xb5\x2f\xfd", "a zstd archive; unpack it first"),
    (b"7z\xbc\xaf", "a 7z archive; unpack it first"),
    (b"\x1f\x8b", "gzip data that is packed again and again"),
    (b"%PDF", "a PDF document, not a pattern"),
];

pub(super) fn refuse_known_binary(bytes: &[u8]) -> Result<(), Fault> {
    match BINARY.iter().find(|(magic, _)| bytes.starts_with(magic)) {
        Some((_, what)) => Err(Fault::whole(format!("this is {what}"))),
        None => Ok(()),
    }
}

/// Clipboards end their text with a NUL; one anywhere else near the top means that it is no text.
pub(super) fn refuse_binary(text: &[u8]) -> Result<(), Fault> {
    let head = &text[..text.len().min(HEAD_BYTES)];
    if head.split_last().is_some_and(|(_, rest)| rest.contains(&0)) {
        return Err(Fault::whole(
            "this is binary data, not a pattern; if it is UTF-16 with no byte-order mark, \
             save it as UTF-8",
        ));
    }
    Ok(())
}

/// A comment as a string, cut between two characters if it is too long.
pub(super) fn to_string(bytes: &[u8]) -> Cow<'_, str> {
    let starts_character = |&at: &usize| bytes.get(at).is_none_or(|byte| byte & 0xc0 != 0x80);
    let end = (0..=bytes.len().min(MAX_STRING_BYTES)).rfind(starts_character);
    String::from_utf8_lossy(&bytes[..end.unwrap_or(0)])
}

/// The most bytes that [`to_string`] gives.
pub(super) fn string_length(bytes: &[u8]) -> usize {
    let kept = &bytes[..bytes.len().min(MAX_STRING_BYTES)];
    let flaws = kept
        .utf8_chunks()
        .filter(|chunk| !chunk.invalid().is_empty());
    kept.len() + 2 * flaws.count()
}

/// The characters of `text`, with U+FFFD for what is not UTF-8.
pub(super) fn characters(text: &[u8]) -> impl Iterator<Item = char> {
    text.utf8_chunks().flat_map(|chunk| {
        let flaw = (!chunk.invalid().is_empty()).then_some(char::REPLACEMENT_CHARACTER);
        chunk.valid().chars().chain(flaw)
    })
}

/// The length of the blank at the start of `text`, or 0. A line end is not a blank.
pub(super) fn blank_length(text: &[u8]) -> usize {
    match text {
        // A lone 0xa0 is Latin-1's no-break space.
        [b' ' | b'\t' | b'\x0c' | 0xa0, ..] | [0] => 1,
        [b'!'..=b'~', ..] => 0,
        _ => INVISIBLE
            .iter()
            .find(|mark| text.starts_with(mark.as_bytes()))
            .map_or(0, |m| m.len()),
    }
}

pub(super) fn trim_start(mut text: &[u8]) -> &[u8] {
    while let length @ 1.. = blank_length(text) {
        text = &text[length..];
    }
    text
}

fn trim_end(mut text: &[u8]) -> &[u8] {
    loop {
        text = text.trim_ascii_end();
        if text.last().is_none_or(u8::is_ascii_graphic) {
            return text;
        }
        let shorter = INVISIBLE
            .iter()
            .find_map(|mark| text.strip_suffix(mark.as_bytes()));
        match shorter.or_else(|| text.strip_suffix(b"\0")) {
            Some(shorter) => text = shorter,
            None => return text,
        }
    }
}

/// `text` after `prefix`, in any letter case.
pub(super) fn strip_prefix<'a>(text: &'a [u8], prefix: &str) -> Option<&'a [u8]> {
    let (head, rest) = text.split_at_checked(prefix.len())?;
    head.eq_ignore_ascii_case(prefix.as_bytes()).then_some(rest)
}

/// Whether a line is blank, or starts with `#` or `!`.
pub(super) fn is_remark(line: &[u8]) -> bool {
    matches!(line, [] | [b'#' | b'!', ..])
}

/// The runs of `text` between blanks and commas.
pub(super) fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let separates = |byte: &u8| matches!(byte, b' ' | b'\t' | b',' | 0xc2 | 0xa0);
    text.split(separates).filter(|word| !word.is_empty())
}

/// The number of lines of `text` that are over before byte `end`.
pub(super) fn count_line_ends(text: &[u8], end: usize) -> usize {
    let stands_alone = |&at: &usize| !matches!(text[at + 1..], [b'\n', ..] | [b'\r', b'\n', ..]);
    let returns = memchr::memchr_iter(b'\r', &text[..end]).filter(stands_alone);
    memchr::memchr_iter(b'\n', &text[..end]).count() + returns.count()
}

/// Where the line that holds byte `from` ends, and where the next one starts.
fn line_end(text: &[u8], from: usize) -> (usize, usize) {
    let end = memchr::memchr2(b'\n', b'\r', &text[from..]).map_or(text.len(), |n| from + n);
    let length = match text[end..] {
        [b'\r', b'\r', b'\n', ..] => LONGEST_LINE_END,
        [b'\r', b'\n', ..] => 2,
        [] => 0,
        _ => 1,
    };
    (end, end + length)
}

/// A line, less its indentation, `>` quote marks, `[code]` tags and trailing blanks.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub text: &'a [u8],
    /// Where the line starts in the file, where `text` does, and where the next line does.
    pub start: usize,
    pub at: usize,
    pub next: usize,
    /// It has a `[/code]` tag or is a Markdown fence.
    pub closes: bool,
}

impl<'a> Line<'a> {
    /// The line that starts at byte `start` of `file`, or the rest of the one that is there.
    pub fn read(file: &'a [u8], start: usize) -> Line<'a> {
        let (end, next) = line_end(file, start);
        let mut text = trim_start(&file[start..end]);
        while let Some(rest) = text.strip_prefix(b">").or_else(|| after_opening_tag(text)) {
            text = trim_start(rest);
        }
        let at = end - text.len();
        let closer = match text {
            // Comments may speak of tags.
            [b'#' | b'!', ..] => None,
            [b'`', b'`', b'`', ..] | [b'~', b'~', b'~', ..] => Some(0),
            _ => {
                memchr::memchr_iter(b'[', text).find(|&n| strip_prefix(&text[n..], "[/").is_some())
            }
        };
        let text = trim_end(&text[..closer.unwrap_or(text.len())]);
        Line {
            text,
            start,
            at,
            next,
            closes: closer.is_some(),
        }
    }

    pub fn is_remark(&self) -> bool {
        is_remark(self.text)
    }

    /// The number of spaces just before its text, in the `file` that it was read from.
    pub fn indent(&self, file: &[u8]) -> usize {
        // A no-break space ends in 0xa0, and in UTF-8 starts with 0xc2.
        let before = file[self.start..self.at].iter().rev();
        let spaces = before.take_while(|byte| matches!(byte, b' ' | 0xc2 | 0xa0));
        spaces.filter(|&&byte| byte != 0xc2).count()
    }
}

/// What follows `[code]`, `[code=life]`, `[quote]` or `[pre]`.
fn after_opening_tag(text: &[u8]) -> Option<&[u8]> {
    let rest = text.strip_prefix(b"[")?;
    let rest = ["code", "quote", "pre"]
        .iter()
        .find_map(|tag| strip_prefix(rest, tag))?;
    Some(&rest[memchr::memchr(b']', rest)? + 1..])
}

pub(super) fn lines(file: &[u8], mut start: usize) -> impl Iterator<Item = Line<'_>> {
    std::iter::from_fn(move || {
        let line = (start < file.len()).then(|| Line::read(file, start))?;
        start = line.next;
        Some(line)
    })
}

/// Turns an offset in the window into the share of the file that is done.
pub(super) struct Gauge {
    pub control: Control,
    /// Bytes of text before the window.
    before: u64,
    share_per_byte: f64,
}

impl Gauge {
    pub fn new(control: Control) -> Gauge {
        Gauge {
            control,
            before: 0,
            share_per_byte: 0.0,
        }
    }

    /// Notes that the text up to byte `at` came from this share of the file.
    pub fn calibrate(&mut self, at: usize, share: f64) {
        self.share_per_byte = share / (self.before + at as u64).max(1) as f64;
    }

    pub fn slide(&mut self, length: usize) {
        self.before += length as u64;
        self.report(0);
    }

    pub fn report(&self, at: usize) {
        let done = (self.before + at as u64) as f64;
        self.control.set_progress(done * self.share_per_byte);
    }
}

/// A pattern's text, split where its format first shows.
#[derive(Clone, Copy)]
pub(super) struct Document<'a> {
    pub text: &'a [u8],
    /// The start of the line that gave the format away.
    pub body: usize,
    pub gauge: &'a Gauge,
}

impl<'a> Document<'a> {
    /// The comments, titles and blank lines above the body.
    pub fn preamble(self) -> impl Iterator<Item = Line<'a>> {
        lines(&self.text[..self.body], 0)
    }

    /// The lines of the body, up to the end of the text or of the paste. They also end when the
    /// read is cancelled, which the caller of every reader then reports.
    pub fn lines(self) -> impl Iterator<Item = Line<'a>> {
        let mut closed = false;
        lines(self.text, self.body).take_while(move |line| {
            !std::mem::replace(&mut closed, line.closes) && !self.gauge.control.is_cancelled()
        })
    }

    /// [`Document::lines`], for the pass that draws the cells, and so counts as progress.
    pub fn lines_to_draw(self) -> impl Iterator<Item = Line<'a>> {
        self.lines().inspect(|line| self.gauge.report(line.at))
    }

    /// The lines of the body that start with `#`, found without a look at the others.
    pub fn hashed_lines(self) -> impl Iterator<Item = Line<'a>> {
        let mut from = self.body;
        let with_hash = std::iter::from_fn(move || {
            let rest = &self.text[from..];
            let before = &rest[..memchr::memchr(b'#', rest)?];
            let start = memchr::memrchr2(b'\n', b'\r', before).map_or(0, |end| end + 1);
            let line = Line::read(self.text, from + start);
            from = line.next;
            (!self.gauge.control.is_cancelled()).then_some(line)
        });
        with_hash.filter(|line| line.text.starts_with(b"#"))
    }
}
