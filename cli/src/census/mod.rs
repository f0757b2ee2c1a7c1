//! The files and reports of a soup search.

mod feed;
mod meter;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use hashlife_engine::internal::{AtomicFile, complete_rule};
use hashlife_engine::{Census, Config};
use hashlife_page::Script;
use hashlife_picture::internal::{headline, page, report};

use crate::args::OutputArgs;
use crate::{interrupt, output, paths, rescue};
pub use feed::Feed;
pub use meter::Meter;

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Text,
    Json,
    Html,
}

/// Where a census goes.
pub struct Outputs<'a> {
    file: Option<(&'a Path, Form)>,
    /// The web explorer's script, if the file is a page and this build has the script.
    explorer: Option<Script>,
    json: bool,
    config: &'a Config,
    rule_dirs: &'a [PathBuf],
}

impl<'a> Outputs<'a> {
    /// Finds now, before the search, what would stop its census from being written.
    pub fn new(
        out: Option<&'a Path>,
        output: &OutputArgs,
        config: &'a Config,
        dirs: &'a [PathBuf],
    ) -> Result<Self> {
        let out = out.filter(|&path| path != "-");
        out.map(paths::check_writable).transpose()?;
        let form = |path: &Path| {
            let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
            match extension.to_str() {
                Some("json") => Form::Json,
                Some("html" | "htm") => Form::Html,
                _ => Form::Text,
            }
        };
        let file = out.map(|path| (path, form(path)));
        Ok(Outputs {
            file,
            explorer: match file {
                Some((_, Form::Html)) => Script::find_if_any()?,
                _ => None,
            },
            json: output.json,
            config,
            rule_dirs: dirs,
        })
    }

    pub fn would_replace(&self, other: &Path) -> bool {
        (self.file).is_some_and(|(path, _)| paths::are_one_file(path, other))
    }

    /// Whether the output is the file `other`, and would fill it with something else than JSON.
    pub fn would_spoil(&self, other: &Path) -> bool {
        self.would_replace(other) && self.file.is_some_and(|(_, form)| form != Form::Json)
    }

    /// If the file cannot be written, the whole census is printed, and kept as JSON elsewhere.
    pub fn write(&self, census: &Census) -> Result<()> {
        let saved = self.file.map(|(path, form)| {
            let text = match form {
                Form::Text => report(census),
                Form::Json => json(census),
                Form::Html => {
                    let explorer = self.explorer.as_ref().map(Script::text);
                    page(census, self.config, self.rule_dirs, explorer)
                }
            };
            let save_json = |path: &Path| save(path, &json(census));
            save(path, &text)
                .map_err(|failure| rescue::keep(failure, Some(path), "json", save_json))
        });
        let printed = match saved {
            _ if self.json => output::json(&serde_json::to_value(census)?),
            Some(Ok(())) => output::line(headline(census)),
            _ => report(census).lines().try_for_each(output::line),
        };
        saved.unwrap_or(Ok(())).and(printed)
    }
}

pub fn json(census: &Census) -> String {
    serde_json::to_string(census).expect("every key is a string") + "\n"
}

/// Ctrl-C waits for the file, so that no temporary file is left behind.
pub fn save(path: &Path, text: &str) -> Result<()> {
    let _hold = (!paths::is_special(path)).then(interrupt::hold);
    let write = || {
        let mut file = AtomicFile::create(path)?;
        file.write_all(text.as_bytes())?;
        file.commit()
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

pub fn read(path: &Path) -> Result<Census> {
    let text = if path == "-" {
        io::read_to_string(io::stdin())
    } else {
        fs::read_to_string(path)
    };
    let text = text.with_context(|| format!("cannot read {}", path.display()))?;
    let census = serde_json::from_str(text.trim_start_matches('\u{feff}'));
    census.with_context(|| format!("{} is not a census in JSON", path.display()))
}

pub fn merge(paths: &[PathBuf], config: &Config, rule_dirs: &[PathBuf]) -> Result<Census> {
    let (first, others) = paths.split_first().context("there is nothing to merge")?;
    let mut total = read(first)?;
    for path in others {
        let refused = || format!("cannot merge {}", path.display());
        total.merge(&read(path)?).with_context(refused)?;
    }
    complete_rule(&mut total, |name| config.find_rule(name, rule_dirs).ok());
    Ok(total)
}
