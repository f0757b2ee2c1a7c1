//! Starting an explorer and its workspace.

use std::path::PathBuf;

use hashlife_engine::{Error, Pattern, ReadOptions};

use crate::state::{Action, Explorer, Keymap, Preferences, Settings};
use crate::workspace::{Document, Workspace};

/// What an explorer starts with. Make one with [`new`](Self::new), and set the fields that matter.
pub struct Setup {
    /// The pattern of the first tab.
    pub pattern: Pattern,
    pub name: String,
    /// The file that the pattern is saved to, if it has one.
    pub file: Option<PathBuf>,
    /// How to read the patterns that are opened later.
    pub options: ReadOptions,
    /// The width and height of the picture, in pixels.
    pub size: (u32, u32),
    pub preferences: Preferences,
    pub keymap: Keymap,
    /// The actions that this front end lacks, which are left out of the menus.
    pub absent: &'static [Action],
    /// The actions that it carries out itself, when it gets [`Request::Perform`](crate::Request::Perform).
    pub delegated: &'static [Action],
    /// For random fills.
    pub seed: u64,
    /// The folder that `~` stands for in a typed path.
    pub home: Option<PathBuf>,
}

impl Setup {
    /// Patterns that the user opens later get the limits of this one, and their own rule and position.
    pub fn new(pattern: Pattern, name: &str) -> Setup {
        let mut options = ReadOptions::default();
        // Every tab, copy and thumbnail shares the first pattern's memory budget.
        options.config = pattern.universe.snapshot().config().clone();
        Setup {
            pattern,
            name: name.into(),
            file: None,
            options,
            size: (640, 480),
            preferences: Preferences::default(),
            keymap: Keymap::default(),
            absent: &[],
            delegated: &[],
            seed: 1,
            home: None,
        }
    }

    /// An explorer that shows the pattern, and the workspace that is to carry out its orders.
    pub fn start(self) -> Result<(Explorer, Workspace), Error> {
        let warnings = self.pattern.warnings.clone();
        let document = Document::of(self.pattern, &self.name, self.file, 0)?;
        let settings = Settings {
            preferences: self.preferences,
            keymap: self.keymap,
            absent: self.absent,
            delegated: self.delegated,
            seed: self.seed,
            home: self.home,
        };
        let explorer = Explorer::new(document.frame(), warnings, self.size, settings);
        Ok((explorer, Workspace::new(document, self.options)))
    }
}
