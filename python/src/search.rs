//! The native half of `hashlife.search`. A census crosses to Python, and between machines, as JSON.

use std::io::Write;
use std::path::{Path, PathBuf};

use hashlife_engine::internal::{AtomicFile, complete_rule};
use hashlife_engine::{Census, Error, Search, SearchError};
use hashlife_picture::internal::{page, report};
use pyo3::prelude::*;

use crate::error::{Failure, Result};
use crate::session::Session;

impl From<SearchError> for Failure {
    fn from(error: SearchError) -> Failure {
        match error {
            SearchError::Engine(cause) => cause.into(),
            _ => Failure::value(error),
        }
    }
}

/// What another machine needs to run a share of a search: the rule's name and the text of its file
/// if it has one, the symmetry, the seed, and the limit on generations.
type Settings = (String, Option<String>, String, String, u64);

/// Checks a search, and returns its settings and its census of no soups.
#[pyfunction(name = "_plan_search")]
pub fn plan(
    py: Python,
    rule: Option<&str>,
    symmetry: &str,
    seed: String,
    max_gens: Option<u64>,
) -> Result<(Settings, Tally)> {
    let session = Session::current(py);
    let mut search = Search::default();
    (search.rule, search.symmetry) = (session.rule(rule)?, symmetry.parse()?);
    search.max_generations = max_gens.unwrap_or(search.max_generations);
    (search.seed, search.config) = (seed, session.config.clone());
    session.long(py, |_| Ok(search.check()?))?;
    let tally = Tally(search.empty_census());
    let (name, source) = (search.rule.to_string(), search.rule.source());
    let (source, symmetry) = (source.map(str::to_owned), search.symmetry.to_string());
    let settings = (name, source, symmetry, search.seed, search.max_generations);
    Ok((settings, tally))
}

/// The census of soups `first` to `end - 1`.
#[pyfunction(name = "_run_search")]
pub fn run(py: Python, settings: Settings, first: u64, end: u64, alone: bool) -> Result<String> {
    let (name, source, symmetry, seed, max_generations) = settings;
    let session = Session::current(py);
    session.long(py, |_| {
        let mut search = Search::default();
        search.rule = session.carried_rule(&name, source.as_deref())?;
        (search.symmetry, search.seed) = (symmetry.parse()?, seed);
        (search.max_generations, search.config) = (max_generations, session.config.clone());
        if !alone {
            search.config = search.config.threads(1);
        }
        Ok(Tally(search.run(first..end)?).json())
    })
}

/// The `(x, y)` cells of one of Catagolue's soups.
#[pyfunction(name = "_soup_cells")]
pub fn soup_cells(id: &str, symmetry: &str) -> Result<Vec<(i64, i64)>> {
    let cells = symmetry.parse::<hashlife_engine::Symmetry>()?.soup(id);
    Ok(cells.into_iter().map(|(x, y, _)| (x, y)).collect())
}

fn parse(json: &str) -> Result<Census> {
    let census = serde_json::from_str(json.trim_start_matches('\u{feff}'));
    census.map_err(|cause| Failure::value(format!("not a census: {cause}")))
}

/// A census that others are added to.
#[pyclass(name = "_Tally", module = "hashlife._core")]
pub struct Tally(Census);

#[pymethods]
impl Tally {
    #[new]
    fn new(py: Python, json: &str) -> Result<Tally> {
        let session = Session::current(py);
        let mut census = parse(json)?;
        complete_rule(&mut census, |name| session.rule(Some(name)).ok());
        Ok(Tally(census))
    }

    fn add(&mut self, json: &str) -> Result<()> {
        Ok(self.0.merge(&parse(json)?)?)
    }

    fn missing(&self, first: u64, end: u64) -> Vec<(u64, u64)> {
        let ranges = self.0.missing(first..end).into_iter();
        ranges.map(|range| (range.start, range.end)).collect()
    }

    fn soups(&self) -> u64 {
        self.0.soups()
    }

    fn json(&self) -> String {
        serde_json::to_string(&self.0).expect("every key is a string")
    }

    fn save(&self, path: PathBuf) -> Result<()> {
        write_file(&path, &(self.json() + "\n"))
    }

    fn save_text(&self, path: PathBuf) -> Result<()> {
        write_file(&path, &report(&self.0))
    }

    fn save_page(&self, py: Python, path: PathBuf) -> Result<()> {
        let session = Session::current(py);
        session.long(py, |control| {
            let text = page(&self.0, &session.config, &session.rule_dirs);
            // After Ctrl-C the page lacks pictures.
            if control.is_cancelled() {
                return Err(Error::Cancelled.into());
            }
            write_file(&path, &text)
        })
    }
}

fn write_file(path: &Path, text: &str) -> Result<()> {
    let write = || {
        let mut file = AtomicFile::create(path)?;
        file.write_all(text.as_bytes())?;
        file.commit()
    };
    write().map_err(|cause| Failure::io(&cause, format!("{}: {cause}", path.display())))
}
