//! The native half of `hashlife.search`. A census crosses to Python, and between machines, as JSON.

use std::io::Write;
use std::path::{Path, PathBuf};

use hashlife_engine::internal::{AtomicFile, check_own_soup, complete_rule, skip_trial};
use hashlife_engine::{Census, Error, Search, SearchError, Snapshot, Soup};
use hashlife_page::Script;
use hashlife_picture::internal::{page, report, summary};
use pyo3::prelude::*;

use crate::error::{Failure, Result};
use crate::pattern::Pattern;
use crate::session::Session;

pyo3::import_exception!(hashlife._search, ExplodingRuleError);

impl From<SearchError> for Failure {
    fn from(error: SearchError) -> Failure {
        match error {
            SearchError::Engine(cause) => cause.into(),
            SearchError::Unsettled { .. } => {
                let advice = "ships_within=500 searches it anyway, for the ships that escape";
                ExplodingRuleError::new_err(format!("{error}; {advice}")).into()
            }
            _ => Failure::value(error),
        }
    }
}

/// What another machine needs to run a share of a search: the rule's name and the text of its file
/// if it has one, the symmetry, the seed, `max_gens` and `ships_within`.
type Settings = (String, Option<String>, String, String, u64, Option<u64>);

#[derive(FromPyObject)]
pub enum RuleSource<'py> {
    Name(String),
    OfPattern(Bound<'py, Pattern>),
}

/// A task's soups.
#[derive(FromPyObject)]
pub enum Soups {
    /// So many of the seed's.
    Count(u64),
    /// From [`pack`], a soup to a line.
    Own(String),
}

/// Checks a search, and returns its settings and its census of no soups. With no seed, the soups
/// are the user's own. One that `has_begun` is spared the rule's trial.
#[pyfunction(name = "_plan_search")]
pub fn plan(
    py: Python,
    rule: Option<RuleSource>,
    symmetry: &str,
    seed: Option<String>,
    max_gens: Option<u64>,
    ships_within: Option<u64>,
    has_begun: bool,
) -> Result<(Settings, Tally)> {
    let session = Session::current(py);
    let mut search = Search::default();
    search.rule = match rule {
        Some(RuleSource::OfPattern(pattern)) => pattern.get().snapshot(py)?.rule().clone(),
        Some(RuleSource::Name(name)) => session.rule(Some(&name))?,
        None => session.rule(None)?,
    };
    search.symmetry = symmetry.parse()?;
    search.max_generations = max_gens.unwrap_or(search.max_generations);
    search.ships_within = ships_within;
    search.config = session.config.clone();
    if has_begun {
        skip_trial(&search, seed.is_none());
    }
    let census = session.long(py, |_| match seed {
        Some(seed) => {
            search.seed = seed;
            search.check()?;
            Ok(search.empty_census())
        }
        None => {
            search.check_own()?;
            Ok(search.empty_own_census())
        }
    })?;
    let settings = (
        search.rule.to_string(),
        search.rule.source().map(str::to_owned),
        search.symmetry.to_string(),
        search.seed,
        search.max_generations,
        ships_within,
    );
    Ok((settings, Tally(census)))
}

/// The census of soups from number `first` on, in a search that has been planned.
#[pyfunction(name = "_run_search")]
pub fn run(
    py: Python,
    settings: Settings,
    first: u64,
    soups: Soups,
    alone: bool,
) -> Result<String> {
    let (name, source, symmetry, seed, max_generations, ships_within) = settings;
    let session = Session::current(py);
    session.long(py, |_| {
        let mut search = Search::default();
        search.rule = session.carried_rule(&name, source.as_deref())?;
        (search.symmetry, search.seed) = (symmetry.parse()?, seed);
        (search.max_generations, search.config) = (max_generations, session.config.clone());
        search.ships_within = ships_within;
        if !alone {
            search.config = search.config.threads(1);
        }
        skip_trial(&search, matches!(soups, Soups::Own(_)));
        let census = match soups {
            Soups::Count(count) => search.run(first..first.saturating_add(count))?,
            Soups::Own(lines) => {
                let mut census = search.empty_own_census();
                search.extend_own(&mut census, first, unpack(&lines)?, |_, _| ())?;
                census
            }
        };
        Ok(Tally(census).json())
    })
}

/// Patterns as the soups from number `first` on, in a form that travels. They must all have the
/// rule of the pattern `like`.
#[pyfunction(name = "_pack_soups")]
pub fn pack(
    py: Python,
    patterns: Vec<Bound<Pattern>>,
    first: u64,
    like: Option<Bound<Pattern>>,
) -> Result<Vec<String>> {
    let snapshot = |pattern: &Bound<Pattern>| pattern.get().snapshot(py);
    let like = like.as_ref().map(snapshot).transpose()?;
    let patterns = patterns.iter().map(snapshot).collect::<Result<Vec<_>>>()?;
    let pack = |(number, cells): (u64, &Snapshot)| {
        if let Some(like) = like.as_ref().filter(|like| like.rule() != cells.rule()) {
            return Err(Failure::value(format!(
                "soup {number} is under {}, and the first under {}; choose one with rule=",
                cells.rule(),
                like.rule()
            )));
        }
        let soup =
            Soup::of(cells).map_err(|cause| Failure::value(format!("soup {number}: {cause}")));
        Ok(soup?.to_string())
    };
    Session::current(py).quick(py, |control| {
        let soups = (first..u64::MAX)
            .zip(&patterns)
            .map(|soup| match control.is_cancelled() {
                true => Err(Error::Cancelled.into()),
                false => pack(soup),
            });
        soups.collect()
    })
}

fn unpack(lines: &str) -> Result<Vec<Soup>> {
    lines.lines().map(|text| Ok(text.parse()?)).collect()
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

    /// Fails if other soups have been counted under the numbers from `first` on.
    fn check_own(&self, first: u64, soups: &str) -> Result<()> {
        for (number, soup) in (first..u64::MAX).zip(unpack(soups)?) {
            check_own_soup(&self.0, number, &soup)?;
        }
        Ok(())
    }

    fn soup(&self, py: Python, number: u64) -> Result<Pattern> {
        let cells = self.0.soup(number).ok_or_else(|| {
            let kept = "only samples, and the soups that are long-lived or unsettled";
            Failure::value(format!(
                "the census has not kept soup {number}; it keeps {kept}"
            ))
        })?;
        let session = Session::current(py);
        let rule = session.rule(Some(self.0.rule()))?;
        let soup = session.long(py, |_| {
            Ok(Snapshot::from_cells(rule, &session.config, cells)?)
        })?;
        Ok(Pattern::new(&session, soup))
    }

    fn summary(&self, py: Python) -> Result<String> {
        let session = Session::current(py);
        session.long(py, |_| {
            Ok(summary(&self.0, &session.config, &session.rule_dirs))
        })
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
        let script = Script::find_if_any().map_err(Failure::value)?;
        session.long(py, |control| {
            let explorer = script.as_ref().map(Script::text);
            let text = page(&self.0, &session.config, &session.rule_dirs, explorer);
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
