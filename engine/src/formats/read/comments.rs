//! Collecting name, author and comments from the lines that hold them.

use std::sync::Arc;

use super::text::{self, strip_prefix};
use crate::formats::metadata::{AUTHOR_LABEL, NAME_LABEL, printable};
use crate::formats::{Format, Metadata};
use crate::room::Room;
use crate::{Config, Control, Error, Point};

/// Comment lines that are kept; the rest are skipped, so that blank ones cannot fill the memory.
const MAX_COMMENT_LINES: usize = 100_000;

/// Comments are skipped, too, once those that are kept take this much.
const MAX_COMMENT_BYTES: usize = 16 << 20;

/// Comments this small are not counted against the memory limit.
const FREE_BYTES: usize = 2 << 20;

/// What a line takes besides its text: its place in the list, and what the allocator adds.
const LINE_BYTES: usize = 56;

/// Room is taken for a second copy of the comments, which saving a pattern makes.
const COPIES: usize = 2;

/// What a reader learns besides the cells.
#[derive(Default)]
pub(super) struct Notes {
    pub metadata: Metadata,
    /// The format, where the whole text shows it to be a relative of what its top suggested.
    pub dialect: Option<Format>,
    /// Where the file's first cell lies, dead or alive, if it has such a thing.
    pub corner: Option<Point>,
    comment_bytes: usize,
    /// Counts the comments, and what is made of their script.
    pub room: Room,
    /// Why a comment could not be kept. It is reported once the cells are read.
    memory_error: Option<Error>,
}

/// The letter and the text of a line such as `#N Glider`.
pub(super) fn tagged(line: &[u8]) -> Option<(u8, &[u8])> {
    match *line {
        [b'#', tag] => Some((tag, &[])),
        [b'#', tag @ (b'A'..=b'Z' | b'a'..=b'z'), ref rest @ ..] => {
            let blank = text::blank_length(rest);
            (blank > 0).then(|| (tag, &rest[blank..]))
        }
        _ => None,
    }
}

impl Notes {
    pub fn new(config: &Config, control: &Control) -> Notes {
        Notes {
            room: config.room(FREE_BYTES, control),
            ..Notes::default()
        }
    }

    /// Fails if a comment did not fit in memory.
    pub fn check(&self) -> Result<(), Error> {
        self.memory_error.clone().map_or(Ok(()), Err)
    }

    /// The metadata, which counts against the limit for as long as any copy of it lives.
    pub fn into_metadata(self) -> Metadata {
        Metadata {
            _room: Some(Arc::new(self.room)),
            ..self.metadata
        }
    }

    /// Takes in a line of RLE or macrocell: `#N name`, `#O author`, a comment or plain prose.
    pub(super) fn read_line(&mut self, line: &[u8]) {
        match tagged(line) {
            Some((b'N' | b'n', name)) if self.metadata.name.is_none() => {
                self.metadata.name = field(name)
            }
            Some((b'O' | b'o', author)) if self.metadata.author.is_none() => {
                self.metadata.author = field(author)
            }
            Some((b'C' | b'c' | b'D' | b'd' | b'N' | b'O', comment)) => self.read_comment(comment),
            _ if line.is_empty() => {}
            _ => self.read_comment(text::trim_start(line.strip_prefix(b"#").unwrap_or(line))),
        }
    }

    /// Takes in what follows `!` or `#D `: a labelled name or author, or a comment.
    pub(super) fn read_labelled(&mut self, line: &[u8]) {
        if let (None, Some(name)) = (&self.metadata.name, strip_prefix(line, NAME_LABEL)) {
            self.metadata.name = field(name);
        } else if let (None, Some(author)) =
            (&self.metadata.author, strip_prefix(line, AUTHOR_LABEL))
        {
            self.metadata.author = field(author);
        } else {
            self.read_comment(&line[text::blank_length(line)..]);
        }
    }

    fn read_comment(&mut self, comment: &[u8]) {
        let comments = &mut self.metadata.comments;
        let is_full =
            comments.len() >= MAX_COMMENT_LINES || self.comment_bytes >= MAX_COMMENT_BYTES;
        if is_full || self.memory_error.is_some() {
            return;
        }
        let bytes = COPIES * (text::string_length(comment) + LINE_BYTES);
        if let Err(error) = self.room.take(bytes) {
            *comments = Vec::new();
            self.memory_error = Some(error);
            return;
        }
        let comment = printable(&text::to_string(comment));
        self.comment_bytes += comment.len();
        comments.push(comment);
    }
}

fn field(value: &[u8]) -> Option<String> {
    let value = printable(&text::to_string(value)).trim().to_owned();
    (!value.is_empty()).then_some(value)
}
