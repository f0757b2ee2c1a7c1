//! A window that slides over a stream.
//!
//! ```text
//!   consumed: only its lines are counted |  text(): held, within the budget  | still to be read
//! ```
//!
//! Every offset, in a reader or in a [`Fault`], counts from the start of the window, and so is
//! good until the next [`Input::consume`].

use std::cell::Cell;
use std::io::Read;
use std::rc::Rc;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::fault::Fault;
use super::source::{Source, most_unpacked};
use super::text::{self, Document, Gauge, Line};
use crate::{Config, Control, Reservation};

/// How much is read at once: it fits the cache, and takes about a millisecond to parse.
const CHUNK_BYTES: usize = 128 << 10;

/// A window this small is not counted against the budget, so that any limit can read a file.
const FREE_BYTES: usize = 8 << 20;

pub(super) struct Input<'a> {
    bytes: Box<dyn Read + 'a>,
    length: u64,
    read: Rc<Cell<u64>>,
    buffer: Vec<u8>,
    /// Where the window starts in `buffer`.
    start: usize,
    has_ended: bool,
    lines_consumed: usize,
    room: Reservation,
    gauge: Gauge,
}

impl<'a> Input<'a> {
    /// The bytes as they are.
    pub fn binary(
        source: Source<'a>,
        config: &Config,
        control: &Control,
    ) -> Result<Input<'a>, Fault> {
        Ok(Input {
            bytes: source.bytes,
            length: source.length,
            read: source.read,
            buffer: Vec::new(),
            start: 0,
            has_ended: false,
            lines_consumed: 0,
            room: config.empty_reservation(),
            gauge: Gauge::new(control.clone()),
        })
    }

    /// The bytes as UTF-8, unless a byte-order mark says that they are something else.
    pub fn text_of(
        mut source: Source<'a>,
        config: &Config,
        control: &Control,
    ) -> Result<Input<'a>, Fault> {
        text::refuse_known_binary(&source.magic)?;
        let mut decoder = DecodeReaderBytesBuilder::new();
        source.bytes = Box::new(decoder.utf8_passthru(true).build(source.bytes));
        let mut input = Input::binary(source, config, control)?;
        input.fill()?;
        text::refuse_binary(input.text())?;
        Ok(input)
    }

    /// What is in the window.
    pub fn text(&self) -> &[u8] {
        &self.buffer[self.start..]
    }

    /// Whether the window reaches the end of the stream.
    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// The window up to byte `end`, with its body at byte `body`.
    pub fn document(&self, body: usize, end: usize) -> Document<'_> {
        Document {
            text: &self.text()[..end],
            body,
            gauge: &self.gauge,
        }
    }

    pub fn gauge(&self) -> &Gauge {
        &self.gauge
    }

    /// From now on, this control cancels the reading and is told its progress.
    pub fn watch(&mut self, control: &Control) {
        self.gauge.control = control.clone();
    }

    /// Widens the window. False if the stream had ended.
    pub fn fill(&mut self) -> Result<bool, Fault> {
        self.gauge.control.check()?;
        if self.has_ended {
            return Ok(false);
        }
        self.buffer.drain(..std::mem::take(&mut self.start));
        let (held, limit) = (self.buffer.len(), most_unpacked(self.length));
        if held as u64 > limit {
            return Err(Fault::whole(format!(
                "over the limit of {} MiB for what has to be held at once",
                limit >> 20
            )));
        }
        if self.buffer.capacity() > FREE_BYTES.max(4 * held) {
            self.buffer.shrink_to(held + CHUNK_BYTES);
        }
        self.room
            .resize_under(held.saturating_sub(FREE_BYTES) as u64, &self.gauge.control)?;
        if held > 0 {
            self.buffer.try_reserve(CHUNK_BYTES)?;
        }
        let mut chunk = self.bytes.by_ref().take(CHUNK_BYTES as u64);
        let count = chunk.read_to_end(&mut self.buffer)?;
        self.has_ended = count < CHUNK_BYTES;
        if self.length > 0 {
            let share = self.read.get() as f64 / self.length as f64;
            self.gauge.calibrate(self.buffer.len(), share);
        }
        Ok(count > 0)
    }

    /// Widens the window to `length` bytes, or to the end of the stream.
    pub fn hold(&mut self, length: usize) -> Result<(), Fault> {
        while self.text().len() < length && self.fill()? {}
        Ok(())
    }

    /// All that is left of the stream, with its place in the budget.
    pub fn into_bytes(mut self) -> Result<(Vec<u8>, Reservation), Fault> {
        self.hold(usize::MAX)?;
        self.buffer.drain(..self.start);
        Ok((self.buffer, self.room))
    }

    /// The line that starts at byte `start`, for which the window is widened.
    pub fn line(&mut self, start: usize) -> Result<Option<Line<'_>>, Fault> {
        self.line_up_to(start, usize::MAX)
    }

    /// Like [`Input::line`], but a line of more than `most` bytes may come cut short.
    pub fn line_up_to(&mut self, start: usize, most: usize) -> Result<Option<Line<'_>>, Fault> {
        let mut searched = start;
        loop {
            let text = self.text();
            if let Some(found) = memchr::memchr2(b'\n', b'\r', &text[searched..]) {
                self.hold(searched + found + text::LONGEST_LINE_END)?;
                break;
            }
            searched = text.len();
            if searched - start >= most || !self.fill()? {
                break;
            }
        }
        let text = self.text();
        Ok((start < text.len()).then(|| Line::read(text, start)))
    }

    /// Drops the first `length` bytes of the window.
    pub fn consume(&mut self, length: usize) {
        self.lines_consumed += text::count_line_ends(self.text(), length);
        self.start += length;
        self.gauge.slide(length);
    }

    /// The line of the stream, counted from 1, that holds byte `at`.
    pub fn line_number(&self, at: usize) -> usize {
        self.lines_consumed + text::count_line_ends(self.text(), at) + 1
    }
}
