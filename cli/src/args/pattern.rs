//! Which pattern to load, from where, and under which rule.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use hashlife_engine::{Config, Error, FormatError, Pattern, Patterns, Point, ReadOptions, Rule};

use super::values;
use crate::status::usage_error;
use crate::{output, paths, progress};

/// A smaller file is read before a progress bar would show, so no thread is started to draw one.
const QUICK_BYTES: u64 = 1 << 20;

#[derive(Clone, clap::Args)]
pub struct PatternArgs {
    /// A file, - for standard input, a built-in name (see `hashlife patterns`) or an apgcode
    pattern: Option<PathBuf>,
    /// Take the pattern from the clipboard
    #[arg(long, help_heading = "Pattern", conflicts_with = "pattern")]
    clipboard: bool,
    #[command(flatten)]
    pub rule: RuleArgs,
    /// Move the pattern right by X and down by Y
    #[arg(long, value_name = "X,Y", help_heading = "Pattern", allow_hyphen_values = true,
          value_parser = values::point)]
    offset: Option<Point>,
    /// Drop the cells that fall outside a bounded grid, instead of failing
    #[arg(long, help_heading = "Pattern")]
    clip: bool,
    /// Take the codes of an unmarked .apg file for Catagolue's, as all other apgcodes are
    #[arg(long, help_heading = "Pattern")]
    catagolue: bool,
}

/// For `#[command(mut_arg("pattern", args::required))]`, on commands that need a pattern.
pub fn required(pattern: clap::Arg) -> clap::Arg {
    pattern.required_unless_present("clipboard")
}

#[derive(Clone, clap::Args)]
pub struct RuleArgs {
    /// The rule in Golly's spelling, such as B36/S23, WireWorld or B3/S23:T100,100
    #[arg(long, help_heading = "Pattern")]
    rule: Option<String>,
    /// Look for .rule files here too; may be repeated
    #[arg(long = "rules-dir", value_name = "DIR", help_heading = "Pattern")]
    pub dirs: Vec<PathBuf>,
}

impl RuleArgs {
    /// The rule of cells that come from no file.
    pub fn or_life(&self, config: &Config) -> Result<Rule> {
        Ok(self.find(None, config)?.unwrap_or_default())
    }

    /// The rule that was asked for, whose file may also lie in the folder `beside`.
    pub fn find(&self, beside: Option<&Path>, config: &Config) -> Result<Option<Rule>> {
        for dir in &self.dirs {
            ensure!(
                dir.is_dir(),
                "--rules-dir: {} is not a folder",
                dir.display()
            );
        }
        let dirs = Rule::dirs_for(beside, &self.dirs);
        Ok(self
            .rule
            .as_ref()
            .map(|text| config.find_rule(text, &dirs))
            .transpose()?)
    }
}

impl PatternArgs {
    /// The same options, for another PATTERN.
    pub fn with_pattern(&self, pattern: PathBuf) -> PatternArgs {
        PatternArgs {
            pattern: Some(pattern),
            ..self.clone()
        }
    }

    pub fn is_given(&self) -> bool {
        self.clipboard || self.pattern.is_some()
    }

    /// The word in the place of the PATTERN, if the pattern is on the clipboard instead.
    pub fn take_spare_word(&mut self) -> Option<PathBuf> {
        self.pattern.take_if(|_| self.clipboard)
    }

    /// What to call the pattern: its path or name as given.
    pub fn name(&self) -> String {
        let given = self.pattern.as_ref().filter(|name| *name != "-");
        given.map_or("untitled".into(), |name| {
            name.to_string_lossy().into_owned()
        })
    }

    /// The file that the pattern comes from, if it comes from one. It may lie inside a zip.
    pub fn file(&self) -> Option<&Path> {
        let is_file = |path: &Path| path.exists() && !path.is_dir();
        self.pattern
            .as_deref()
            .filter(|path| *path != "-" && path.ancestors().any(is_file))
    }

    /// The first pattern, with its warnings printed.
    pub fn load(&self, config: Config) -> Result<Pattern> {
        let options = self.read_options(config)?;
        checked(match self.source()? {
            Source::File(path) => self.watch(|| Pattern::open(path, &options)),
            Source::Stream(bytes, name) => Pattern::from_reader(bytes, &name, &options),
        })
    }

    /// Every pattern of the file, stream or zip, with its warnings printed.
    pub fn load_all(&self, config: Config) -> Result<impl Iterator<Item = Result<Pattern>>> {
        let options = self.read_options(config)?;
        let mut patterns = match self.source()? {
            Source::File(path) => Patterns::open(path, &options),
            Source::Stream(bytes, name) => Patterns::from_reader(bytes, &name, &options),
        }?;
        Ok(std::iter::from_fn(move || self.watch(|| patterns.next())).map(checked))
    }

    fn source(&self) -> Result<Source<'_>> {
        let text = |text: String, name| Source::Stream(Box::new(io::Cursor::new(text)), name);
        Ok(match (self.file(), &self.pattern) {
            (Some(path), _) => Source::File(path),
            (None, Some(name)) if name == "-" => {
                Source::Stream(Box::new(io::stdin()), "standard input".into())
            }
            (None, Some(name)) => text(named(name)?, self.name()),
            (None, None) if self.clipboard => text(clipboard()?, "the clipboard".into()),
            (None, None) => return Err(usage_error("give a PATTERN, or --clipboard")),
        })
    }

    /// Shows the progress of `read` if it may take long. Without that, Ctrl-C ends it at once.
    fn watch<T>(&self, read: impl FnOnce() -> T) -> T {
        let is_small = |path: &Path| path.metadata().is_ok_and(|file| file.len() < QUICK_BYTES);
        match self.file() {
            Some(path) if !is_small(path) && !paths::is_special(path) => {
                progress::file("loading ", read)
            }
            _ => read(),
        }
    }

    pub fn read_options(&self, config: Config) -> Result<ReadOptions> {
        let mut options = ReadOptions::default();
        options.rule = (self.rule).find(self.file().and_then(Path::parent), &config)?;
        options.config = config;
        options.rule_dirs = self.rule.dirs.clone();
        options.offset = self.offset.clone().unwrap_or_default();
        options.clip = self.clip;
        options.catagolue = self.catagolue;
        options.rule_alone = self.clipboard;
        Ok(options)
    }
}

enum Source<'a> {
    File(&'a Path),
    Stream(Box<dyn io::Read>, String),
}

fn checked(read: Result<Pattern, FormatError>) -> Result<Pattern> {
    let pattern = read.map_err(|error| match error {
        FormatError::Engine {
            cause: Error::OutsideGrid { .. },
            ..
        } => anyhow!("{error}; move the pattern with --offset, or drop them with --clip"),
        error => error.into(),
    })?;
    pattern.warnings.iter().for_each(output::warning);
    Ok(pattern)
}

/// The text of a built-in pattern or an apgcode.
fn named(path: &Path) -> Result<String> {
    let name = path.to_string_lossy();
    match (hashlife_patterns::text_of(&name), path.metadata()) {
        (Some(text), _) => Ok(text.into()),
        (_, Ok(_)) => bail!("{name} is a folder, not a pattern"),
        (_, Err(error)) if error.kind() != io::ErrorKind::NotFound => bail!("{name}: {error}"),
        _ => bail!("{name}: no such file or built-in pattern; `hashlife patterns` lists those"),
    }
}

fn clipboard() -> Result<String> {
    let text = arboard::Clipboard::new().and_then(|mut clipboard| clipboard.get_text());
    text.context("cannot read the clipboard (pipe the pattern in, with - as its name)")
}
