//! Reading patterns and finding rules.

use std::path::{Path, PathBuf};

use hashlife_engine::internal::view_script;
use hashlife_engine::{Metadata, Pattern, ReadOptions, Rule, Universe};

use super::document::Document;
use super::failure::{Failure, refused};
use crate::protocol::{Opening, Source};
use crate::words::file_name;

/// What a document is called until it is saved.
const UNTITLED: &str = "untitled";

/// Reads a file or a built-in pattern; for any other source, `text`.
pub(crate) fn read(source: &Source, text: &str, options: &ReadOptions) -> Result<Pattern, Failure> {
    Ok(match source {
        Source::File(path) | Source::Autosave { path, .. } => Pattern::open(path, options)?,
        Source::Builtin(name) => {
            let builtin = hashlife_patterns::find(name)
                .ok_or_else(|| refused(format!("There is no built-in pattern {name}")))?;
            Pattern::from_bytes(builtin.rle.as_bytes(), name, options)?
        }
        _ if text.trim().is_empty() => return Err(refused("The clipboard holds no text")),
        _ => Pattern::from_bytes(text.as_bytes(), "the clipboard", options)?,
    })
}

/// How every tab's patterns are read. Its configuration holds the one memory budget.
pub(super) struct Files(pub ReadOptions);

impl Files {
    /// A new document. `text` is the clipboard's, and `beside` the document that was in front.
    pub fn open(
        &mut self,
        (source, text): (&Source, &str),
        beside: &Document,
        revision: u64,
    ) -> Result<(Document, Opening), Failure> {
        if let Source::Autosave { rule_dirs, .. } = source {
            self.0.rule_dirs.extend_from_slice(rule_dirs);
        }
        let (universe, metadata, opening) = if let Source::Empty { rule } = source {
            let universe = Universe::new(self.find_rule(rule, beside)?, &self.0.config)?;
            (universe, Metadata::default(), Opening::default())
        } else {
            let pattern = self.read(source, text, beside)?;
            let script = view_script(&pattern).clone();
            let warnings = pattern.warnings;
            (
                pattern.universe,
                pattern.metadata,
                Opening { script, warnings },
            )
        };
        let (name, file) = match source {
            // A pattern inside a zip file has no file of its own to be saved to.
            Source::File(path) => (file_name(path), path.is_file().then(|| path.clone())),
            Source::Builtin(name) => (name.to_string(), None),
            Source::Autosave { .. } => ("recovered".into(), None),
            Source::Empty { .. } | Source::Clipboard => (UNTITLED.into(), None),
        };
        let mut document = Document::new(universe, metadata, (&name, file), revision)?;
        if matches!(source, Source::Autosave { .. }) {
            document.mark_unsaved();
        }
        Ok((document, opening))
    }

    pub fn read(&self, source: &Source, text: &str, beside: &Document) -> Result<Pattern, Failure> {
        let mut options = self.0.clone();
        if *source == Source::Clipboard {
            options.default_rule = Some(beside.now().rule().with_grid(None));
            (options.rule_dirs, options.rule_alone) = (self.rule_dirs(beside), true);
        }
        read(source, text, &options)
    }

    pub fn find_rule(&self, text: &str, beside: &Document) -> Result<Rule, Failure> {
        // The rule in use may have come from inside a file, where it cannot be found again.
        let current = beside.now().rule().with_grid(None);
        let (name, grid) = text
            .split_once(':')
            .map_or((text, None), |(name, grid)| (name, Some(grid)));
        match grid.map(str::parse).transpose() {
            Ok(grid) if name == current.to_string() => Ok(current.with_grid(grid)),
            _ => Ok(self.0.config.find_rule(text, &self.rule_dirs(beside))?),
        }
    }

    fn rule_dirs(&self, beside: &Document) -> Vec<PathBuf> {
        Rule::dirs_for(beside.file().and_then(Path::parent), &self.0.rule_dirs)
    }
}
