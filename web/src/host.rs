//! The explorer's files and clipboard in a browser: what the page has handed in, and downloads.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use flate2::Compression;
use flate2::write::GzEncoder;
use hashlife_engine::{Config, Format, Metadata, Pattern, ReadOptions, Rule, RuleError, Snapshot};
use hashlife_explorer::{Clipboard, Failure, Files, refused, words};
use hashlife_picture::internal::{CellsAt, Film};

use crate::messages::Event;

/// More text than this would hold up the page while it is passed along.
const MAX_CLIPBOARD_BYTES: usize = 16_000_000;
const MAX_FILE_BYTES: usize = 250_000_000;

thread_local! {
    /// Pattern files, until they are read.
    static PATTERNS: RefCell<BTreeMap<PathBuf, Rc<[u8]>>> = RefCell::default();
    static RULES: RefCell<BTreeMap<PathBuf, Arc<str>>> = RefCell::default();
    static CLIPBOARD: RefCell<String> = RefCell::default();
}

/// The page hands things in during the pauses of a read or a write, so no method may keep the
/// thread-locals above borrowed while it works.
pub struct Browser;

impl Browser {
    pub fn add_file(path: &Path, bytes: Vec<u8>) {
        if path
            .extension()
            .is_some_and(|it| it.eq_ignore_ascii_case("rule"))
        {
            let text = String::from_utf8_lossy(&bytes).into();
            RULES.with_borrow_mut(|rules| rules.insert(path.into(), text));
        } else {
            Browser::add_pattern(path, bytes);
        }
    }

    pub fn add_pattern(path: &Path, bytes: Vec<u8>) {
        PATTERNS.with_borrow_mut(|patterns| patterns.insert(path.into(), bytes.into()));
    }

    pub fn take_file(path: &Path) -> Option<Rc<[u8]>> {
        PATTERNS.with_borrow_mut(|patterns| patterns.remove(path))
    }

    pub fn set_clipboard(text: String) {
        CLIPBOARD.set(text);
    }

    /// The names of the rule files that have been opened.
    pub fn rule_names() -> Vec<String> {
        let name = |path: &PathBuf| Some(path.file_stem()?.to_str()?.into());
        RULES.with_borrow(|rules| rules.keys().filter_map(name).collect())
    }
}

/// The bytes of a file of this name.
pub fn file_of(path: &Path, cells: &Snapshot, metadata: &Metadata) -> Result<Vec<u8>, Failure> {
    let format = Format::from_path(path)
        .ok_or_else(|| refused("End the name with .rle, .mc, .cells or .lif"))?;
    let mut bytes = Download::default();
    if path
        .extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("gz"))
    {
        let mut gzip = GzEncoder::new(&mut bytes, Compression::default());
        cells.write(&mut gzip, format, metadata)?;
        gzip.finish().map_err(|error| refused(error.to_string()))?;
    } else {
        cells.write(&mut bytes, format, metadata)?;
    }
    Ok(bytes.0)
}

/// A file's bytes. Too many are an error, where a plain vector would abort the module.
#[derive(Default)]
struct Download(Vec<u8>);

impl Write for Download {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.len() > MAX_FILE_BYTES || self.0.try_reserve(bytes.len()).is_err() {
            return Err(io::Error::other(
                "the file is too large for a web page. Save it as .mc.gz",
            ));
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Files for Browser {
    /// A download replaces nothing, so only rules count.
    fn is_file(&self, path: &Path) -> bool {
        RULES.with_borrow(|rules| rules.contains_key(path))
    }

    fn open(&self, path: &Path, options: &ReadOptions) -> Result<Pattern, Failure> {
        let bytes = PATTERNS.with_borrow(|patterns| patterns.get(path).cloned());
        let bytes = bytes.ok_or_else(|| refused(format!("Choose {} again", path.display())))?;
        let mut options = options.clone();
        options.rule_texts = RULES.with_borrow(|rules| rules.values().cloned().collect());
        Ok(Pattern::from_bytes(
            &bytes,
            &words::file_name(path),
            &options,
        )?)
    }

    fn save(&mut self, path: &Path, cells: &Snapshot, metadata: &Metadata) -> Result<(), Failure> {
        let name = path.to_string_lossy().into();
        Event::Download { name }.emit_with(&file_of(path, cells, metadata)?);
        Ok(())
    }

    fn save_film(&mut self, _: &Path, _: &Film, _: CellsAt) -> Result<(), Failure> {
        Err(refused("A web page cannot make films"))
    }

    fn rule_folders(&self, _: Option<&Path>, _: &[PathBuf]) -> Vec<PathBuf> {
        Vec::new()
    }

    /// The rule of a file counts as the pattern's own, and so goes into its files and links.
    fn find_rule(&self, text: &str, _: &[PathBuf], config: &Config) -> Result<Rule, RuleError> {
        let name = text.split(':').next().unwrap_or(text).trim();
        let has_name = |path: &Path| {
            path.file_stem()
                .is_some_and(|it| it.eq_ignore_ascii_case(name))
        };
        let file = RULES.with_borrow(|rules| {
            let (path, blocks) = rules.iter().find(|(path, _)| has_name(path))?;
            Some((path.to_string_lossy().into_owned(), blocks.clone()))
        });
        match file {
            Some((file_name, blocks)) => Rule::find_embedded(text, &blocks, &file_name, 1, &[]),
            None => config.find_rule(text, &[]),
        }
    }
}

impl Clipboard for Browser {
    fn max_bytes(&self) -> usize {
        MAX_CLIPBOARD_BYTES
    }

    fn read(&mut self) -> Result<String, Failure> {
        Ok(CLIPBOARD.with_borrow(String::clone))
    }

    fn write(&mut self, text: &str) -> Result<(), Failure> {
        CLIPBOARD.set(text.into());
        Event::Copy { text: text.into() }.emit();
        Ok(())
    }
}
