//! Patterns from files, names and pickles.

use std::io;
use std::path::{Path, PathBuf};

use hashlife_engine::{
    Format, Metadata, Pattern as File, Patterns, ReadOptions, Reservation, Rule, Snapshot,
};
use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;

use crate::error::{Failure, Result};
use crate::numbers::Int;
use crate::pattern::Pattern;
use crate::session::Session;

/// Reads a file in any format, a built-in pattern such as "gosper-gun", or an apgcode.
///
/// An existing file wins over a name. `rule` replaces the file's own. Of several patterns in one
/// file, this is the first.
#[pyfunction]
#[pyo3(signature = (source, rule=None))]
pub fn load(py: Python, source: PathBuf, rule: Option<&str>) -> Result<Pattern> {
    let session = Session::current(py);
    let read = session.long(py, |_| {
        let options = read_options(&session, &source, rule)?;
        Ok(Read::from(match named(&source)? {
            Some(text) => File::from_bytes(text.as_bytes(), &source.to_string_lossy(), &options),
            None => File::open(&source, &options),
        }?))
    })?;
    read.finish(py, &session)
}

/// Reads every pattern of a file or a zip.
#[pyfunction]
#[pyo3(signature = (source, rule=None))]
pub fn load_all(py: Python, source: PathBuf, rule: Option<&str>) -> Result<Vec<Pattern>> {
    let session = Session::current(py);
    let all: Vec<Read> = session.long(py, |_| {
        let (options, text) = (read_options(&session, &source, rule)?, named(&source)?);
        let patterns = match &text {
            Some(text) => {
                Patterns::from_bytes(text.as_bytes(), &source.to_string_lossy(), &options)
            }
            None => Patterns::open(&source, &options),
        };
        patterns?.map(|pattern| Ok(pattern?.into())).collect()
    })?;
    all.into_iter()
        .map(|read| read.finish(py, &session))
        .collect()
}

/// The names that `load` knows.
#[pyfunction]
pub fn builtin_names() -> Vec<&'static str> {
    let all = hashlife_patterns::all().iter();
    all.map(|pattern| pattern.name).collect()
}

/// `rule` is also looked for near the file.
fn read_options(session: &Session, source: &Path, rule: Option<&str>) -> Result<ReadOptions> {
    let dirs = Rule::dirs_for(source.parent(), &session.rule_dirs);
    Ok(session.read_options(rule.map(|rule| Rule::find(rule, &dirs)).transpose()?))
}

/// The text of a built-in pattern or an apgcode, unless `source` is a file or lies in a zip.
fn named(source: &Path) -> Result<Option<String>> {
    let name = source.to_string_lossy();
    Ok(match hashlife_patterns::text_of(&name) {
        _ if source
            .ancestors()
            .any(|path| path.exists() && !path.is_dir()) =>
        {
            None
        }
        Some(text) => Some(text.into()),
        None if source.is_dir() => None,
        None => {
            let message = format!("{name}: no such file or built-in pattern");
            return Err(Failure::io(&io::ErrorKind::NotFound.into(), message));
        }
    })
}

/// A pattern that has been read, and is yet to be given to Python.
pub struct Read(Snapshot, Metadata, Vec<String>);

impl From<File> for Read {
    fn from(pattern: File) -> Read {
        Read(
            pattern.universe.snapshot(),
            pattern.metadata,
            pattern.warnings,
        )
    }
}

impl Read {
    pub fn text(session: &Session, text: &[u8], rule: Option<Rule>) -> Result<Read> {
        let options = session.read_options(rule);
        Ok(File::from_bytes(text, "the text", &options)?.into())
    }

    pub fn finish(self, py: Python, session: &Session) -> Result<Pattern> {
        warn(py, self.2)?;
        Ok(Pattern::new(session, self.0).with_metadata(self.1))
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
            let grown = self.1.resize(2 * (self.0.len() + bytes.len()) as u64);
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

/// The arguments of [`unpickle`]: a macrocell file, the rule, the text of the rule's file if it has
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

/// What `pickle` calls to make a pattern again.
#[pyfunction(name = "_unpickle")]
pub fn unpickle(
    py: Python,
    cells: &[u8],
    rule: &str,
    source: Option<&str>,
    generation: Int,
) -> Result<Pattern> {
    let (session, generation) = (Session::current(py), generation.count("the generation")?);
    let read = session.quick(py, |_| {
        let rule = session.carried_rule(rule, source)?;
        let Read(cells, metadata, _) = Read::text(&session, cells, Some(rule))?;
        Ok(Read(
            cells.with_generation(generation.clone()),
            metadata,
            Vec::new(),
        ))
    })?;
    read.finish(py, &session)
}
