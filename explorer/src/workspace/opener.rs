//! Reading patterns and finding rules.

use std::path::{Path, PathBuf};

use hashlife_engine::internal::{embedded, rule_file};
use hashlife_engine::{Pattern, ReadOptions, Rule, Universe};

use super::document::Document;
use crate::failure::{Failure, refused};
use crate::host::{Clipboard, Files, Host};
use crate::protocol::{Notes, Source};
use crate::words::file_name;

/// What a document is called until it is saved.
const UNTITLED: &str = "untitled";

/// Reads the pattern of a source. `text` is the clipboard's, and `open_file` reads a source that is
/// a file.
pub fn read_source(
    source: &Source,
    text: Option<&str>,
    options: &ReadOptions,
    open_file: impl FnOnce(&Path, &ReadOptions) -> Result<Pattern, Failure>,
) -> Result<Pattern, Failure> {
    Ok(match source {
        Source::File(path) | Source::Autosave { path, .. } => open_file(path, options)?,
        Source::Builtin(name) => {
            let builtin = hashlife_patterns::find(name)
                .ok_or_else(|| refused(format!("There is no built-in pattern {name}")))?;
            Pattern::from_bytes(builtin.rle.as_bytes(), name, options)?
        }
        Source::Text { name, text } | Source::Layer { name, text } => {
            Pattern::from_bytes(text.as_bytes(), name, options)?
        }
        Source::Clipboard | Source::Empty { .. } => {
            let text = text.filter(|text| !text.trim().is_empty());
            let text = text.ok_or_else(|| refused("The clipboard holds no text"))?;
            Pattern::from_bytes(text.as_bytes(), "the clipboard", options)?
        }
    })
}

/// The clipboard's text, if that is the source.
pub(super) fn text_of(
    source: &Source,
    clipboard: &mut dyn Clipboard,
) -> Result<Option<String>, Failure> {
    match source {
        Source::Clipboard => clipboard.read().map(Some),
        _ => Ok(None),
    }
}

/// Reads every tab's patterns and rules. In its methods, `beside` is the document that was in front.
pub(super) struct Opener {
    /// Its configuration holds the one memory budget.
    options: ReadOptions,
}

impl Opener {
    pub fn new(options: ReadOptions) -> Opener {
        Opener { options }
    }

    /// A new document, and what was wrong with its file.
    pub fn open(
        &mut self,
        source: &Source,
        beside: &Document,
        revision: u64,
        host: &mut Host,
    ) -> Result<(Document, Vec<String>), Failure> {
        if let Source::Empty { rule } = source {
            let rule = self.find_rule(rule, beside, host.files)?;
            let universe = Universe::new(rule, &self.options.config)?;
            let document = Document::new(universe, Notes::default(), UNTITLED, None, revision)?;
            return Ok((document, Vec::new()));
        }
        if let Source::Autosave { rule_dirs, .. } = source {
            self.options.rule_dirs.extend_from_slice(rule_dirs);
        }
        let text = text_of(source, host.clipboard)?;
        let pattern = self.read(source, text.as_deref(), beside, host.files)?;
        let warnings = pattern.warnings.clone();
        let name = match source {
            Source::File(path) => file_name(path),
            Source::Builtin(name) => name.to_string(),
            Source::Text { name, .. }
            | Source::Layer { name, .. }
            | Source::Autosave { name, .. } => name.clone(),
            Source::Empty { .. } | Source::Clipboard => UNTITLED.into(),
        };
        let file = match source {
            // A pattern inside a zip file has no file of its own to be saved to.
            Source::File(path) if host.files.is_file(path) => Some(path.clone()),
            _ => None,
        };
        let mut document = Document::of(pattern, &name, file, revision)?;
        if matches!(source, Source::Autosave { .. } | Source::Layer { .. }) {
            document.mark_unsaved();
        }
        Ok((document, warnings))
    }

    /// Reads the pattern of a source. `text` is the clipboard's, which gets the rule of `beside` unless
    /// it names one.
    pub fn read(
        &self,
        source: &Source,
        text: Option<&str>,
        beside: &Document,
        files: &dyn Files,
    ) -> Result<Pattern, Failure> {
        let mut options = self.options.clone();
        if *source == Source::Clipboard {
            options.default_rule = Some(beside.now().rule().with_grid(None));
            options.rule_dirs = self.rule_folders(beside, files);
            options.rule_alone = true;
        } else if matches!(source, Source::Layer { .. }) {
            options = self.options_beside(beside, files);
        }
        read_source(source, text, &options, |path, options| {
            files.open(path, options)
        })
    }

    /// Options that find the rule of `beside`, for the patterns that a script has made from it.
    pub fn options_beside(&self, beside: &Document, files: &dyn Files) -> ReadOptions {
        let mut options = self.options.clone();
        options.rule_dirs = self.rule_folders(beside, files);
        options
    }

    pub fn find_rule(
        &self,
        text: &str,
        beside: &Document,
        files: &dyn Files,
    ) -> Result<Rule, Failure> {
        // A rule is read anew, since its file may have been edited. One from inside a pattern has none.
        let current = beside.now().rule().with_grid(None);
        let (name, grid) = text
            .split_once(':')
            .map_or((text, None), |(name, grid)| (name, Some(grid)));
        match grid.map(str::parse).transpose() {
            Ok(grid)
                if name == current.to_string()
                    && rule_file(&current).is_some_and(|file| files.is_file(file)) =>
            {
                Ok(self.reread_rule(&current, beside, files)?.with_grid(grid))
            }
            Ok(grid) if current.is_embedded() && name == current.to_string() => {
                Ok(current.with_grid(grid))
            }
            _ => {
                let folders = self.rule_folders(beside, files);
                Ok(files.find_rule(text, &folders, &self.options.config)?)
            }
        }
    }

    /// The rule of a file that the user has opened. Unless a search by name would find the same rule,
    /// it is marked as embedded, so that its text goes into the pattern's saves and copies.
    pub fn open_rule(
        &self,
        path: &Path,
        beside: &Document,
        files: &dyn Files,
    ) -> Result<Rule, Failure> {
        let rule = self.read_rule(path, beside, files)?;
        let is_known = rule.is_embedded()
            || (files.find_rule(&rule.to_string(), &[], &self.options.config))
                .is_ok_and(|known| known.source() == rule.source());
        Ok(if is_known { rule } else { embedded(rule) })
    }

    /// A rule as its file has it now.
    pub fn reread_rule(
        &self,
        old: &Rule,
        beside: &Document,
        files: &dyn Files,
    ) -> Result<Rule, Failure> {
        let file = rule_file(old).ok_or_else(|| refused("This rule has no file"))?;
        let rule = self.read_rule(file, beside, files)?;
        Ok(if old.is_embedded() {
            embedded(rule)
        } else {
            rule
        })
    }

    /// Reads a rule's file. Patterns name a rule by its file, so it is refused if that name already
    /// stands for another rule.
    fn read_rule(
        &self,
        path: &Path,
        beside: &Document,
        files: &dyn Files,
    ) -> Result<Rule, Failure> {
        let refusal = |reason: &str| refused(format!("{}: {reason}", path.display()));
        if !files.is_file(path) {
            return Err(refusal("there is no such file"));
        }
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let mut folders = self.rule_folders(beside, files);
        folders.splice(..0, path.parent().map(PathBuf::from));
        let rule = files.find_rule(&name, &folders, &self.options.config)?;
        let is_elsewhere = rule_file(&rule).is_some_and(|file| file.parent() != path.parent());
        if rule.source().is_none() || is_elsewhere {
            return Err(refusal(&format!(
                "a rule goes by its file's name, and {name} stands for {rule} without this file. \
                 It needs another name, and a @TABLE or a @TREE"
            )));
        }
        Ok(rule)
    }

    fn rule_folders(&self, beside: &Document, files: &dyn Files) -> Vec<PathBuf> {
        let folder = beside.file().and_then(Path::parent);
        files.rule_folders(folder, &self.options.rule_dirs)
    }
}
