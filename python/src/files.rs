//! Patterns to and from the bytes of files and pickles.

use std::io;

use hashlife_engine::{Format, Metadata, Pattern as File, Reservation, Rule, Snapshot};
use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;

use crate::error::Result;
use crate::numbers::Int;
use crate::session::Session;

/// A pattern that has been read, and is yet to be given to Python.
pub struct Read {
    pub cells: Snapshot,
    pub metadata: Metadata,
    pub warnings: Vec<String>,
}

impl Read {
    pub fn of(pattern: File) -> Result<Read> {
        Ok(Read {
            cells: pattern.universe.try_snapshot()?,
            metadata: pattern.metadata,
            warnings: pattern.warnings,
        })
    }

    pub fn text(session: &Session, text: &[u8], rule: Option<Rule>) -> Result<Read> {
        let options = session.read_options(rule);
        Read::of(File::from_bytes(text, "the text", &options)?)
    }
}

pub fn warn(py: Python, warnings: Vec<String>) -> PyResult<()> {
    warnings.into_iter().try_for_each(|text| {
        let category = py.get_type::<PyUserWarning>();
        py.import("warnings")?
            .call_method1("warn", (text, category))
            .map(drop)
    })
}

/// A file's content, within the memory limit.
pub fn bytes(cells: &Snapshot, format: Format, metadata: &Metadata) -> Result<Vec<u8>> {
    struct Buffer(Vec<u8>, Reservation);

    impl io::Write for Buffer {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            // Python's copy counts too.
            let grown = self.1.grow(2 * bytes.len() as u64);
            grown.map_err(|error| io::Error::new(io::ErrorKind::OutOfMemory, error))?;
            self.0.write(bytes)
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    let mut buffer = Buffer(Vec::new(), cells.config().reserve(0)?);
    cells.write(&mut buffer, format, metadata)?;
    Ok(buffer.0)
}

/// The arguments of `_unpickle`: a macrocell file, the rule, the text of the rule's file if it has
/// one, and the generation. Stored pickles depend on these.
pub type Pickle = (Vec<u8>, String, Option<String>, Int);

pub fn pickle(cells: &Snapshot, metadata: &Metadata) -> Result<Pickle> {
    let (bytes, rule) = (bytes(cells, Format::Macrocell, metadata)?, cells.rule());
    let generation = Int(cells.generation().clone().into());
    Ok((
        bytes,
        rule.to_string(),
        rule.source().map(Into::into),
        generation,
    ))
}
