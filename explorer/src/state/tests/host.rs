//! A clipboard and files that are only in memory.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use hashlife_engine::{
    Config, Control, Format, Metadata, Pattern, ReadOptions, Rule, RuleError, Snapshot,
};
use hashlife_picture::internal::{CellsAt, Film};
use hashlife_picture::render::Container;

use crate::{Clipboard, Failure, Files, ScriptJob, ScriptResult, refused};

pub struct MemoryClipboard {
    pub text: String,
    pub max_bytes: usize,
}

impl Default for MemoryClipboard {
    fn default() -> MemoryClipboard {
        MemoryClipboard {
            text: String::new(),
            max_bytes: 16_000_000,
        }
    }
}

impl Clipboard for MemoryClipboard {
    fn max_bytes(&self) -> usize {
        self.max_bytes
    }

    fn read(&mut self) -> Result<String, Failure> {
        Ok(self.text.clone())
    }

    fn write(&mut self, text: &str) -> Result<(), Failure> {
        self.text = text.into();
        Ok(())
    }
}

/// The text of each file. Every folder exists, except one named `missing`.
#[derive(Default)]
pub struct MemoryFiles {
    texts: HashMap<PathBuf, String>,
    pub scripts_run: u32,
}

impl MemoryFiles {
    pub fn put(&mut self, path: &str, text: &str) {
        self.texts.insert(path.into(), text.into());
    }

    pub fn text(&self, path: &str) -> &str {
        &self.texts[Path::new(path)]
    }
}

fn not_found(path: &Path) -> Failure {
    refused(format!("{}: not found", path.display()))
}

impl Files for MemoryFiles {
    /// The script `greedy.py` runs out of memory, and any other changes nothing.
    fn run_script(&mut self, job: &ScriptJob, _: &Control) -> Result<ScriptResult, Failure> {
        self.scripts_run += 1;
        if job.script == Path::new("greedy.py") {
            drop(job.cells.config().reserve(1 << 40)?);
        }
        Ok(ScriptResult {
            cells: job.cells.clone(),
            is_new: false,
            selection: None,
            surroundings: job.surroundings.clone(),
            clipboard: job.clipboard.into(),
            other_layers: Vec::new(),
        })
    }

    fn is_file(&self, path: &Path) -> bool {
        self.texts.contains_key(path)
    }

    fn open(&self, path: &Path, options: &ReadOptions) -> Result<Pattern, Failure> {
        let text = self.texts.get(path).ok_or_else(|| not_found(path))?;
        Ok(Pattern::from_bytes(
            text.as_bytes(),
            &path.to_string_lossy(),
            options,
        )?)
    }

    fn save(&mut self, path: &Path, cells: &Snapshot, metadata: &Metadata) -> Result<(), Failure> {
        if path.starts_with("missing") {
            return Err(not_found(path));
        }
        let mut bytes = Vec::new();
        cells.write(&mut bytes, Format::from_path(path).unwrap(), metadata)?;
        self.texts
            .insert(path.into(), String::from_utf8(bytes).unwrap());
        Ok(())
    }

    /// Its text is the generation of each frame.
    fn save_film(&mut self, path: &Path, film: &Film, cells_at: CellsAt) -> Result<(), Failure> {
        let mut frames = Vec::new();
        let mut noted = |generation: &_| {
            let cells = cells_at(generation)?;
            frames.push(format!("{}:{}", cells.generation(), cells.population()));
            Ok(cells)
        };
        film.write(&mut noted, Container::Gif, std::io::sink())
            .unwrap();
        self.texts.insert(path.into(), frames.join(" "));
        Ok(())
    }

    fn rule_folders(&self, folder: Option<&Path>, given: &[PathBuf]) -> Vec<PathBuf> {
        folder
            .map(PathBuf::from)
            .into_iter()
            .chain(given.to_vec())
            .collect()
    }

    fn find_rule(&self, text: &str, folders: &[PathBuf], _: &Config) -> Result<Rule, RuleError> {
        let name = format!("{text}.rule");
        match folders
            .iter()
            .find_map(|folder| self.texts.get(&folder.join(&name)))
        {
            Some(file) => Rule::from_rule_file(file.as_bytes(), &name),
            None => text.parse(),
        }
    }
}
