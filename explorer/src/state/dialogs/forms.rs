//! The prompts: what each asks, and how its answers are read.

use std::path::{Path, PathBuf};

use hashlife_engine::{BigInt, Point, parse_count};

use super::field::Field;
use super::list::Rows;
use crate::protocol::{Source, TabId};
use crate::shapes::Symmetry;
use crate::words;

const EDGES: &[&str] = &["Unbounded", "Dead", "Torus"];
const DEFAULT_SIZE: &str = "100 x 100";

/// A way of giving up the document in front.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::state) enum Leaving {
    Open(Source),
    Close,
    /// The user has yet to be asked about any unsaved edits.
    Quit,
    /// The user wants them all saved, and these tabs have been.
    SaveAndQuit(Vec<TabId>),
}

#[derive(Clone, Debug, PartialEq)]
pub(in crate::state) enum Purpose {
    New,
    Open,
    /// With what to do once the file is saved.
    Save(Option<Leaving>),
    Rule,
    Generation,
    Step,
    Cell,
    Fill,
    Bookmark,
    /// A label at this cell.
    Label(Point),
    Film,
    Script,
    /// A running script waits for the answer.
    Prompt,
}

/// What a folder holds.
#[derive(Clone, Debug)]
pub struct Listing {
    /// The folder as it was typed.
    pub typed: String,
    /// Its full path, or why it cannot be read.
    pub folder: Result<PathBuf, String>,
    /// Folders, which end in a separator, and then pattern files.
    pub names: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Form {
    pub title: &'static str,
    pub hint: String,
    pub fields: Vec<Field>,
    pub focus: usize,
    /// Why the last answer was refused.
    pub error: Option<String>,
    /// For a path, the folder that it is in.
    pub listing: Option<Listing>,
    /// Answers to choose from, in place of typing one.
    pub suggestions: Option<Rows>,
    pub(in crate::state) purpose: Purpose,
}

impl Form {
    /// The form for a purpose. `first` and `second` are the answers that it suggests, where it has
    /// any. For a script's prompt, `second` is the question.
    pub(in crate::state) fn new(purpose: Purpose, first: &str, second: &str) -> Form {
        let (title, hint, fields) = match purpose {
            Purpose::New => (
                "New universe",
                "For a grid with edges, type a size such as 100 x 100. Tab moves to the next line.",
                vec![
                    Field {
                        placeholder: "No limit",
                        ..Field::new("Size", "")
                    },
                    Field::choice("Edges", EDGES, EDGES[0]),
                    Field::new("Rule", first),
                ],
            ),
            Purpose::Open => (
                "Open",
                "A pattern or rule file, a folder, an apgcode, or a name such as gosper-gun. Tab completes.",
                vec![Field::new("File", first)],
            ),
            Purpose::Save(_) => (
                "Save as",
                "End with .rle, .mc (best for huge patterns), .cells or .lif; .gz compresses.",
                vec![Field::new("File", first)],
            ),
            Purpose::Rule => (
                "Change the rule",
                "Such as B36/S23, HighLife, /2/3, WireWorld, or B3/S23:T100,100 for a torus.",
                vec![Field::new("Rule", first)],
            ),
            Purpose::Generation => (
                "Go to a generation",
                "Such as 1000, 2^100 or 1e30; or +100 or -1 to count from here.",
                vec![Field::new("Generation", first)],
            ),
            Purpose::Step => (
                "Set the step",
                "A step such as 30, 1e6 or 2^64, and from 1 to 60 of them a second.",
                vec![
                    Field::new("Generations a step", first),
                    Field::new("Steps a second", second),
                ],
            ),
            Purpose::Cell => (
                "Go to a cell",
                "x grows to the right and y downwards. Such as -250 or 2^64.",
                vec![Field::new("x", "0"), Field::new("y", "0")],
            ),
            Purpose::Fill => (
                "Random fill",
                "The percentage of cells to bring alive. C2 and C4 are turns; + mirrors in the axes, \
                 and x in the diagonals. Later fills use these too.",
                vec![
                    Field::new("Density", first),
                    Field::choice("Symmetry", Symmetry::NAMES, second),
                ],
            ),
            Purpose::Bookmark => (
                "Bookmark the view",
                "It keeps the generation and the step too. One of the same name is replaced.",
                vec![Field::new("Name", first)],
            ),
            Purpose::Label(_) => (
                "Add a label",
                "It becomes a line of the comments, where you can change it or take it out.",
                vec![Field::new("Text", first)],
            ),
            Purpose::Film => (
                "Film the bookmarks",
                "It flies from each to the next, with their names as captions. End with .gif, or with \
                 .mp4 or .webm if ffmpeg is installed.",
                vec![Field::new("File", first)],
            ),
            Purpose::Script => (
                "Run a Golly script",
                "A Python file. It can do whatever a program can, so run only one that you trust.",
                vec![Field::new("File", first)],
            ),
            Purpose::Prompt => ("The script asks", second, vec![Field::new("Answer", first)]),
        };
        Form {
            title,
            hint: hint.into(),
            fields,
            focus: 0,
            error: None,
            listing: None,
            suggestions: None,
            purpose,
        }
    }

    /// Makes one of the suggestions the answer. False if there is none at `index`.
    pub(super) fn take_suggestion(&mut self, index: usize) -> bool {
        let row = self.suggestions.as_ref().and_then(|rows| rows.get(index));
        let field = row.map(|row| Field::new(self.fields[0].label, &row.label));
        field.map(|field| self.fields[0] = field).is_some()
    }

    /// Narrows the suggestions, and keeps a new universe's size and edges in step: typing a size
    /// means that it has edges.
    pub(super) fn edited(&mut self) {
        self.error = None;
        if let Some(rows) = self
            .suggestions
            .as_mut()
            .filter(|_| !self.fields[0].selected)
        {
            rows.search(&self.fields[0].text, None);
        }
        if let (Purpose::New, 0, [size, edges, _]) =
            (&self.purpose, self.focus, &mut self.fields[..])
        {
            match (size.text.is_empty(), edges.text == EDGES[0]) {
                (false, true) => edges.choose(2),
                (true, false) => edges.choose(0),
                _ => {}
            }
        }
    }
}

/// A path as a shell would take it, with `~` for the home folder.
pub fn expand_home(text: &str, home: Option<&Path>) -> PathBuf {
    match (Path::new(text).strip_prefix("~"), home) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => text.into(),
    }
}

/// Reads a count such as `2^64` or `1e6`, which may have a sign.
pub(in crate::state) fn signed(text: &str) -> Result<BigInt, String> {
    let size = parse_count(text.strip_prefix(['+', '-']).unwrap_or(text).trim());
    let size = BigInt::from(size.map_err(|error| words::plain(&error.to_string()))?);
    Ok(if text.starts_with('-') { -size } else { size })
}

/// The rule of a new universe, with its grid.
pub(in crate::state) fn new_rule(size: &str, edges: &str, rule: &str) -> Result<String, String> {
    let rule = if rule.is_empty() { "B3/S23" } else { rule };
    if edges == EDGES[0] {
        return Ok(rule.into());
    }
    let size = if size.is_empty() { DEFAULT_SIZE } else { size };
    let sides = size
        .split(['x', 'X', '×', '*', ',', ' '])
        .filter(|side| !side.is_empty())
        .map(str::parse::<u32>);
    let (width, height) = match sides.collect::<Result<Vec<_>, _>>().as_deref() {
        Ok(&[side]) if side > 0 => (side, side),
        Ok(&[width, height]) if width.min(height) > 0 => (width, height),
        _ => {
            return Err(format!(
                "The size is a width and a height, such as {DEFAULT_SIZE}"
            ));
        }
    };
    let name = rule.split(':').next().unwrap_or(rule);
    Ok(format!(
        "{name}:{}{width},{height}",
        if edges == EDGES[1] { 'P' } else { 'T' }
    ))
}
