//! The machine's own files, for the explorer.

use std::io::BufWriter;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;

use hashlife_engine::internal::AtomicFile;
use hashlife_engine::{Config, Control, Metadata, Pattern, ReadOptions, Rule, RuleError, Snapshot};
use hashlife_explorer::{Failure, Files, ScriptJob, ScriptResult, refused};
use hashlife_picture::internal::{CellsAt, Film};
use hashlife_picture::render::{Container, RenderError};

use crate::scripts::{self, Message};

pub(crate) struct Disk {
    /// Takes what a running script says and asks to the front end.
    pub messages: Sender<Message>,
}

impl Files for Disk {
    fn is_file(&self, path: &Path) -> bool {
        path.is_file()
    }

    fn open(&self, path: &Path, options: &ReadOptions) -> Result<Pattern, Failure> {
        open_pattern(path, options)
    }

    fn save(&mut self, path: &Path, cells: &Snapshot, metadata: &Metadata) -> Result<(), Failure> {
        Ok(cells.save(path, None, metadata)?)
    }

    fn save_film(&mut self, path: &Path, film: &Film, cells_at: CellsAt) -> Result<(), Failure> {
        let container =
            Container::of(path).ok_or_else(|| refused("End with .gif, .mp4 or .webm"))?;
        let mut write = || {
            container.check()?;
            let mut file = BufWriter::new(AtomicFile::create(path)?);
            film.write(cells_at, container, &mut file)?;
            Ok(file
                .into_inner()
                .map_err(|error| error.into_error())?
                .commit()?)
        };
        write().map_err(|error| match error {
            RenderError::Engine(error) => error.into(),
            other => refused(format!("{}: {other}", path.display())),
        })
    }

    fn run_script(&mut self, job: &ScriptJob, control: &Control) -> Result<ScriptResult, Failure> {
        scripts::run(job, &self.messages, control)
    }

    fn rule_folders(&self, folder: Option<&Path>, given: &[PathBuf]) -> Vec<PathBuf> {
        Rule::dirs_for(folder, given)
    }

    fn find_rule(
        &self,
        text: &str,
        folders: &[PathBuf],
        config: &Config,
    ) -> Result<Rule, RuleError> {
        config.find_rule(text, folders)
    }
}

pub(crate) fn open_pattern(path: &Path, options: &ReadOptions) -> Result<Pattern, Failure> {
    Ok(Pattern::open(path, options)?)
}

/// A path as a shell would take it, with `~` for the user's home folder.
pub(crate) fn expand_home(text: &str) -> PathBuf {
    hashlife_explorer::expand_home(text, std::env::home_dir().as_deref())
}
