//! What a front end hands in with each order: the time, the clipboard, the files, and a way to be shown
//! how far a step has come.

use std::path::{Path, PathBuf};
use std::time::Duration;

use hashlife_engine::{
    Config, Control, Metadata, Pattern, ReadOptions, Rect, Rule, RuleError, Snapshot,
};
use hashlife_picture::internal::{CellsAt, Film};

use crate::failure::{Failure, refused};
use crate::protocol::{ScriptSurroundings, Source};

/// All that a [`Workspace`](crate::Workspace) knows of the world outside.
pub struct Host<'a> {
    /// The time since any fixed moment. It decides only how many of a run's steps are shown.
    pub clock: &'a dyn Fn() -> Duration,
    pub clipboard: &'a mut dyn Clipboard,
    pub files: &'a mut dyn Files,
    /// Takes the cells about once a second during a long step, for [`Explorer::glimpse`](crate::Explorer::glimpse).
    pub glimpse: &'a dyn Fn(&Snapshot),
}

/// The text that is copied to other programs, and pasted from them.
pub trait Clipboard {
    /// The length of the longest text that it takes. A larger copy can be pasted only here.
    fn max_bytes(&self) -> usize;

    /// Empty if it holds no text.
    fn read(&mut self) -> Result<String, Failure>;

    /// After a failure, it keeps its old text.
    fn write(&mut self, text: &str) -> Result<(), Failure>;
}

/// Where patterns and rules are kept. A path means what the front end wants it to.
pub trait Files {
    /// Whether saving to `path` would replace a file.
    fn is_file(&self, path: &Path) -> bool;

    fn open(&self, path: &Path, options: &ReadOptions) -> Result<Pattern, Failure>;

    /// Writes the format that the extension names. After a failure, an old file is as it was.
    fn save(&mut self, path: &Path, cells: &Snapshot, metadata: &Metadata) -> Result<(), Failure>;

    /// Writes a film, as the kind of file that the extension names. After a failure there is no file.
    fn save_film(&mut self, path: &Path, film: &Film, cells_at: CellsAt) -> Result<(), Failure>;

    /// Runs one of Golly's scripts to its end, or until `control` is cancelled.
    fn run_script(&mut self, _: &ScriptJob, _: &Control) -> Result<ScriptResult, Failure> {
        Err(refused("Scripts cannot be run here"))
    }

    /// The folders that may hold the rules of a pattern in `folder`, with those that the user has
    /// `given`, in the order of the search.
    fn rule_folders(&self, folder: Option<&Path>, given: &[PathBuf]) -> Vec<PathBuf>;

    /// The rule that `text` spells out, or names in one of `folders`.
    fn find_rule(
        &self,
        text: &str,
        folders: &[PathBuf],
        config: &Config,
    ) -> Result<Rule, RuleError>;
}

/// One of Golly's scripts, and all that it starts with.
pub struct ScriptJob<'a> {
    pub script: &'a Path,
    /// The document's name.
    pub name: &'a str,
    pub cells: &'a Snapshot,
    /// The cells as they were opened or last edited, if they have run since.
    pub start: Option<&'a Snapshot>,
    pub metadata: &'a Metadata,
    pub selection: Option<&'a Rect>,
    pub surroundings: &'a ScriptSurroundings,
    pub clipboard: &'a str,
    /// How to read the patterns that the script leaves.
    pub options: &'a ReadOptions,
}

/// What a script has left when it ends.
pub struct ScriptResult {
    pub cells: Snapshot,
    /// Whether it has started a new pattern, of which the old comments are not true.
    pub is_new: bool,
    pub selection: Option<Rect>,
    pub surroundings: ScriptSurroundings,
    pub clipboard: String,
    /// Golly's layers other than the one in `cells`. Each opens in a new tab.
    pub other_layers: Vec<Source>,
}
