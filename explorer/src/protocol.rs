//! What the explorer asks of the workspace, and what comes back. Each order gets exactly one reply.

use std::path::PathBuf;
use std::sync::Arc;

use hashlife_engine::{BigInt, BigUint, CensusEntry, Point, Rect, Snapshot, Transform};
use hashlife_picture::internal::Film;

pub use crate::notes::Notes;
use crate::shapes::{Shape, Symmetry};

/// One of the user's strokes, runs or key presses. All that a gesture does is undone together.
pub type Gesture = u64;

/// Names a tab and its document. The one that an explorer starts with is the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TabId(pub u64);

#[derive(Clone, Debug)]
pub struct Order {
    pub tab: TabId,
    pub command: Command,
    pub gesture: Gesture,
}

#[derive(Clone, Debug)]
pub enum Command {
    /// One step, or up to `most` of them if the pattern is too slow to show each.
    Advance {
        step: BigUint,
        most: u32,
    },
    GoTo(BigUint),
    /// Abandons the tab's steps that were ordered before it.
    Pause,
    /// Abandons whatever is taking long.
    Stop,
    /// Goes to the generation of the last glimpse of an abandoned step.
    KeepReached,
    Reset,
    Undo,
    Redo,
    Edit(Edit),
    Select(Option<Rect>),
    /// Selects the cells that touch the live cell nearest to this one.
    SelectObject(Point),
    Copy,
    /// Takes up a pattern, to be placed by `Edit::Paste`.
    PickUp(Source),
    TurnClip(Transform),
    /// Moves the clip forwards or back by some generations.
    AdvanceClip(BigInt),
    /// Reads the clipboard, for a paste into a dialog.
    ReadText,
    WriteText(String),
    /// Identifies the selection, or else the whole pattern.
    Identify,
    Describe,
    /// Finds the velocity of the spaceship in the selection.
    Track,
    /// Finds the places where the pattern is changing, for a tour.
    FindActivity,
    /// Selects an object of a census. If the census is of a later generation, it goes there first.
    FindObject(Sought),
    /// Reads the rule's file again.
    ReloadRule,
    /// Runs one of Golly's scripts. All that it does to the document is one edit.
    RunScript(PathBuf, Box<ScriptSurroundings>),
    /// Writes a film to a file that must not exist yet.
    Film(Box<Film>, PathBuf),
    /// Opens a source in the order's tab, which may be a new one. The tab `beside` supplies the rule
    /// of clipboard text that names none, and a folder to look for rules in.
    Open {
        source: Source,
        beside: TabId,
    },
    Close,
    Save {
        path: PathBuf,
        overwrite: bool,
    },
}

impl Command {
    /// Whether it takes the pattern through time, which can be abandoned with nothing changed.
    pub fn is_step(&self) -> bool {
        matches!(self, Command::Advance { .. } | Command::GoTo(_))
    }
}

/// What one of Golly's scripts sees of the explorer, apart from the document. It may change all but
/// the pen.
#[derive(Clone, Debug)]
pub struct ScriptSurroundings {
    /// The cell in the middle of the view.
    pub middle: Point,
    /// The zoom, rounded: a cell is 2^`magnification` pixels across.
    pub magnification: i64,
    pub step: BigUint,
    /// The state to draw with.
    pub pen: u8,
}

/// Which object of a census to find: one of the kind `entry`, by its distance from `near`.
#[derive(Clone, Debug)]
pub struct Sought {
    pub entry: CensusEntry,
    /// The generation from which the census holds.
    pub generation: BigUint,
    pub near: Point,
    /// How many nearer objects to pass over. After the last comes the first again.
    pub passed: usize,
}

#[derive(Clone, Debug)]
pub enum Edit {
    Toggle {
        at: Point,
        state: u8,
    },
    Draw {
        shape: Shape,
        from: Point,
        to: Point,
        state: u8,
    },
    Flood {
        at: Point,
        within: Rect,
        state: u8,
    },
    Fill {
        cells: Rect,
        density: f64,
        symmetry: Symmetry,
        seed: u64,
    },
    Clear,
    Selection(SelectionEdit),
    Paste {
        at: Point,
        mode: PasteMode,
    },
    Rule(String),
    RuleFile(PathBuf),
    /// Switches between a rule and its History form.
    SwitchHistory,
    /// Renumbers the present generation as the first.
    MakeStart,
    /// Adds a label. Here `zoom` is LifeViewer's: the pixels across a cell, not their logarithm.
    Label {
        text: String,
        at: Point,
        zoom: f64,
    },
    Comments(Vec<String>),
}

#[derive(Clone, Debug)]
pub enum SelectionEdit {
    Delete,
    Cut,
    Crop,
    Shift(Point),
    Turn(Transform),
    AdvanceInside(BigUint),
    AdvanceOutside(BigUint),
}

/// What a paste does to the cells in its rectangle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum PasteMode {
    /// Adds its live cells.
    #[default]
    Or,
    /// Replaces them all.
    Copy,
    /// Toggles those under its live cells.
    Xor,
    /// Keeps only those under its live cells.
    And,
}

/// Where a pattern comes from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Empty {
        rule: String,
    },
    File(PathBuf),
    Builtin(&'static str),
    Clipboard,
    /// A pattern's own text, such as an apgcode or an entry of a lexicon.
    Text {
        name: String,
        text: Arc<str>,
    },
    /// A layer that one of Golly's scripts has made. It is in no file, so it opens as unsaved.
    Layer {
        name: String,
        text: Arc<str>,
    },
    /// Edits that an earlier run left behind, and the folders that its rule may be in.
    Autosave {
        name: String,
        path: PathBuf,
        rule_dirs: Vec<PathBuf>,
    },
}

pub struct Reply {
    /// The order's gesture, by which it is found: an interrupted step is answered after the orders
    /// that overtook it.
    pub gesture: Gesture,
    /// The order's document afterwards. It may be left out if it is unchanged, or about to change.
    pub frame: Option<Frame>,
    pub outcome: Outcome,
}

pub enum Outcome {
    Done,
    /// Nothing was done.
    Cancelled,
    /// Nothing was done, for this reason.
    Failed(String),
    /// Done, with a short notice for the user.
    Said(String),
    DiedOut(String),
    /// What was opened or picked up was a rule with no cells, and is now the document's.
    RuleTaken,
    /// With warnings about the file.
    Opened(Vec<String>),
    /// With warnings of what another program would misread in the file.
    Saved(PathBuf, Vec<String>),
    /// Nothing was saved, since that would replace this file.
    Exists(PathBuf),
    Clip {
        clip: Clip,
        remark: Option<String>,
    },
    /// One of Golly's scripts has ended, and left these surroundings and these layers for new tabs.
    Scripted(ScriptSurroundings, Vec<Source>),
    /// The clipboard's text.
    Text(String),
    /// A longer text, for a dialog.
    Report(String),
    Velocity(Velocity),
    /// The places where the pattern is changing.
    Activity(Vec<Point>),
    Census(Census),
    /// The object is now selected. With its number, counted from 1, and how many of its kind there are.
    Found(usize, BigUint),
}

/// The objects that a pattern ends as.
pub struct Census {
    /// The rest of the identification, in words.
    pub summary: String,
    /// The generation from which the census holds.
    pub generation: BigUint,
    /// Each kind, with its cells if its apgcode spells them out.
    pub kinds: Vec<(CensusEntry, Option<Snapshot>)>,
}

/// A displacement in a number of generations.
#[derive(Clone)]
pub struct Velocity {
    pub cells: Point,
    pub generations: BigInt,
}

/// A document at one instant. Its population and bounds are already worked out.
#[derive(Clone)]
pub struct Frame {
    pub snapshot: Snapshot,
    /// The cells before the last step, unless something else has happened since.
    pub before: Option<Snapshot>,
    pub selection: Option<Rect>,
    /// The live cells of the selection, unless their count was given up.
    pub selected: Option<BigUint>,
    /// The cells as they were opened or last edited. All later generations follow from them.
    pub last_edit: Snapshot,
    /// The revision of `last_edit`.
    pub last_revision: u64,
    pub notes: Arc<Notes>,
    pub name: String,
    /// The file that it was last opened from or saved to.
    pub file: Option<PathBuf>,
    /// Changes with each edit, and changes back when the edit is undone. No two tabs share one.
    pub revision: u64,
    pub unsaved: bool,
    pub can_undo: bool,
    pub can_redo: bool,
    /// The generation that [`Command::KeepReached`] would go to.
    pub reached: Option<BigUint>,
    /// In order of generation, and never empty.
    pub timeline: Vec<Moment>,
}

/// A point on the timeline or on the population graph.
#[derive(Clone)]
pub struct Moment {
    pub generation: BigUint,
    /// The base-2 logarithm of the population.
    pub magnitude: f64,
}

impl Moment {
    pub fn of(snapshot: &Snapshot) -> Moment {
        Moment {
            generation: snapshot.generation().clone(),
            magnitude: hashlife_picture::internal::log2(snapshot.population()),
        }
    }
}

/// A pattern that is about to be pasted.
#[derive(Clone)]
pub struct Clip {
    /// With the corner of `area` at the origin.
    pub cells: Snapshot,
    /// Relative to the cell that the mouse holds the clip by.
    pub area: Rect,
    /// How far it has been advanced.
    pub generations: BigUint,
    /// If it is a spaceship.
    pub lane: Option<Lane>,
}

/// The strip that a spaceship's cells pass over.
#[derive(Clone, Debug, PartialEq)]
pub struct Lane {
    /// The ship's heading, as a vector that is one cell long.
    pub direction: [f64; 2],
    /// A point on each edge, in cells from the middle of the clip's top left cell.
    pub edges: [[f64; 2]; 2],
    /// Such as `c/4 diagonal`.
    pub speed: String,
}
