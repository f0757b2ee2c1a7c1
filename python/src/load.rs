//! The module's functions that make patterns: from files, names and pickles.

use std::io;
use std::path::{Path, PathBuf};

use hashlife_engine::{Pattern as File, Patterns, ReadOptions, Rule};
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::error::{Failure, Result};
use crate::files::Read;
use crate::lists;
use crate::numbers::Int;
use crate::pattern::Pattern;
use crate::session::Session;

/// About what each pattern of a file takes for its own copy of its rule and settings.
const OWN_RULE_BYTES: u64 = 2048;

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
        Read::of(match named(&source)? {
            Some(text) => File::from_bytes(text.as_bytes(), &source.to_string_lossy(), &options),
            None => File::open(&source, &options),
        }?)
    })?;
    Pattern::from_read(py, &session, read)
}

/// Reads every pattern of a file or a zip.
#[pyfunction]
#[pyo3(signature = (source, rule=None))]
pub fn load_all<'py>(
    py: Python<'py>,
    source: PathBuf,
    rule: Option<&str>,
) -> Result<Bound<'py, PyList>> {
    let session = Session::current(py);
    let (all, memory) = session.long(py, |_| {
        let (options, text) = (read_options(&session, &source, rule)?, named(&source)?);
        let patterns = match &text {
            Some(text) => {
                Patterns::from_bytes(text.as_bytes(), &source.to_string_lossy(), &options)
            }
            None => Patterns::open(&source, &options),
        };
        let mut memory = session.config.reserve(0)?;
        let mut all = Vec::new();
        for pattern in patterns? {
            let read = Read::of(pattern?)?;
            memory.grow(listed_bytes(&read))?;
            all.push(read);
        }
        Ok((all, memory))
    })?;
    let patterns = (all.into_iter()).map(|read| Pattern::from_read(py, &session, read));
    lists::write(py, patterns, memory)
}

/// What a pattern of a file takes in a list, apart from its nodes.
fn listed_bytes(read: &Read) -> u64 {
    let metadata = &read.metadata;
    let lines = (metadata.comments.iter().chain(&read.warnings))
        .chain(&metadata.name)
        .chain(&metadata.author);
    let text: u64 = lines
        .map(|line| lists::ITEM_BYTES + line.len() as u64)
        .sum();
    Pattern::LISTED_BYTES + OWN_RULE_BYTES + text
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
    Ok(session.read_options(
        rule.map(|rule| session.config.find_rule(rule, &dirs))
            .transpose()?,
    ))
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
        let mut read = Read::text(&session, cells, Some(rule))?;
        read.cells = read.cells.with_generation(generation.clone());
        read.warnings.clear();
        Ok(read)
    })?;
    Pattern::from_read(py, &session, read)
}
