//! The bytes of a file or stream, unpacked as they are read.

use std::cell::Cell;
use std::io::{self, BufReader, Cursor, Read};
use std::rc::Rc;

use flate2::bufread::MultiGzDecoder;

use super::fault::{Damage, Fault};

/// Any gzip or zip may hold this much, and so may the text that a reader needs all at once.
const ALWAYS_ALLOWED_BYTES: u64 = 256 << 20;

/// A file may hold more than that if it expands by no more than this factor. Macrocell files
/// expand about 5 times, and bombs 1000 times.
const MAX_EXPANSION: u64 = 30;

/// Enough for the mark of any container or picture.
const MAGIC_BYTES: u64 = 18;

pub(super) struct Source<'a> {
    pub bytes: Box<dyn Read + 'a>,
    /// The first of `bytes`, which are still to be read.
    pub magic: Vec<u8>,
    pub is_gzip: bool,
    /// The length of the file, or 0 for a stream, and how much of it has been read.
    pub length: u64,
    pub read: Rc<Cell<u64>>,
}

impl<'a> Source<'a> {
    /// Unpacks gzip, and passes anything else through. Browsers sometimes gzip a gzip.
    pub fn new(reader: impl Read + 'a, length: u64) -> Result<Source<'a>, Fault> {
        let read = Rc::new(Cell::new(0));
        let mut bytes: Box<dyn Read> = Box::new(Counted(reader, read.clone()));
        let mut layers = 0;
        loop {
            let mut magic = Vec::new();
            bytes.by_ref().take(MAGIC_BYTES).read_to_end(&mut magic)?;
            bytes = Box::new(Cursor::new(magic.clone()).chain(bytes));
            if layers == 2 || !magic.starts_with(b"\x1f\x8b") {
                return Ok(Source {
                    bytes,
                    magic,
                    is_gzip: layers > 0,
                    length,
                    read,
                });
            }
            let gzip = MultiGzDecoder::new(BufReader::with_capacity(1 << 16, bytes));
            let read = read.clone();
            bytes = Box::new(Unpacked::new("gzip", gzip, move || length.max(read.get())));
            layers += 1;
        }
    }

    pub fn is_zip(&self) -> bool {
        self.magic.starts_with(b"PK\x03\x04") || self.magic.starts_with(b"PK\x05\x06")
    }
}

/// The most that a file of this length may unpack to.
pub(super) fn most_unpacked(length: u64) -> u64 {
    ALWAYS_ALLOWED_BYTES.max(length.saturating_mul(MAX_EXPANSION))
}

struct Counted<R>(R, Rc<Cell<u64>>);

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1.set(self.1.get() + count as u64);
        Ok(count)
    }
}

/// A decompressor that stops a bomb, and words its failures for the user.
pub(super) struct Unpacked<R, F> {
    kind: &'static str,
    inner: R,
    packed: F,
    size: u64,
}

impl<R: Read, F: Fn() -> u64> Unpacked<R, F> {
    /// `packed` gives the size of the packed data, as far as that is known.
    pub fn new(kind: &'static str, inner: R, packed: F) -> Self {
        Unpacked {
            kind,
            inner,
            packed,
            size: 0,
        }
    }
}

impl<R: Read, F: Fn() -> u64> Read for Unpacked<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        use io::ErrorKind::{InvalidData, InvalidInput, UnexpectedEof};
        let kind = self.kind;
        let damage = |what: String| io::Error::other(Damage(format!("the {kind} data {what}")));
        let count = self
            .inner
            .read(buffer)
            .map_err(|error| match error.kind() {
                UnexpectedEof => damage("is cut short".into()),
                InvalidData | InvalidInput => damage(format!("is damaged: {error}")),
                _ => error,
            })?;
        self.size += count as u64;
        let limit = most_unpacked((self.packed)());
        if self.size > limit {
            return Err(damage(format!(
                "unpacks to more than the limit of {} MiB; if you trust the file, unpack it first",
                limit >> 20
            )));
        }
        Ok(count)
    }
}
