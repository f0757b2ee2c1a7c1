//! LifeViewer's scripts, which lie between `[[` and `]]` in a pattern's comments.

mod pastes;
mod tokens;

use std::borrow::Cow;

use num_traits::Zero;

use super::{Format, Metadata};
use crate::{Point, Snapshot};
pub(super) use pastes::{Mode, Paste, Pastes};
use tokens::{Token, Tokens};

/// Commands whose next word is an argument, even if it looks like a command.
const WITH_WORD: [&str; 7] = [
    "COLOR",
    "COLOUR",
    "THEME",
    "LINEAR",
    "BEZIER",
    "SHADER",
    "LABELALIGN",
];

/// Words in capitals that are only ever arguments.
const ARGUMENTS: [&str; 4] = ["OFF", "ON", "FIXED", "INITIAL"];

/// Names of commands that are listed for the user.
const MAX_OTHERS: usize = 64;

/// How a pattern's script asks for it to be shown at the start. Places are in cells from `origin`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ViewScript {
    /// The top left cell of the file's cells.
    pub origin: Point,
    /// The middle of the view, if `X` or `Y` moves it from the middle of the pattern.
    pub centre: Option<(f64, f64)>,
    /// Pixels a cell, which may be below 1.
    pub zoom: Option<f64>,
    /// Generations a step.
    pub step: Option<u64>,
    /// What `GPS` gives.
    pub steps_per_second: Option<f64>,
    /// The generation to pause at.
    pub stop: Option<u64>,
    /// The generation at which to go back to the start.
    pub loop_at: Option<u64>,
    /// Keep the pattern fitted.
    pub autofit: bool,
    /// Run at once.
    pub autostart: bool,
    /// How the view moves, in cells a generation.
    pub track: Option<(f64, f64)>,
    /// Texts to draw over the cells.
    pub labels: Vec<ViewLabel>,
    /// The commands that are none of these, each once.
    pub others: Vec<String>,
}

/// A text at a place in a pattern.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ViewLabel {
    /// Its middle, in cells to the right of the script's origin.
    pub x: f64,
    /// And in cells below it.
    pub y: f64,
    /// The pixels a cell at which it is best read.
    pub zoom: f64,
    /// It may have several lines.
    pub text: String,
}

/// All the scripts of a pattern. The view's centre is still measured from the pattern's middle.
#[derive(Default)]
pub(super) struct Script {
    pub view: ViewScript,
    pub pastes: Pastes,
    /// Its end was too far to read.
    pub is_cut: bool,
    /// A waypoint or a second point of interest has begun, whose view is not the first one.
    is_past_start: bool,
}

impl Script {
    pub fn of(metadata: &Metadata) -> Script {
        Script::read(&mut Tokens::of(&metadata.comments))
    }

    /// The most memory that reading the scripts takes.
    pub fn bytes_for(metadata: &Metadata) -> usize {
        let words = Tokens::words(&metadata.comments).take(tokens::MAX_TOKENS);
        // Any second word may be a paste, whose RLE is joined, kept and drawn.
        let bytes = |word: Token| size_of::<Token>() + size_of::<Paste>() / 2 + 3 * word.text.len();
        words.map(bytes).sum()
    }

    fn read(tokens: &mut Tokens) -> Script {
        let mut script = Script {
            is_cut: tokens.is_cut,
            ..Script::default()
        };
        loop {
            if tokens.string().is_some() {
                continue;
            }
            let Some(word) = tokens.next() else {
                return script;
            };
            if pastes::is_command(word)
                && !script.pastes.read(word, tokens)
                && script.read_view(word, tokens).is_none()
            {
                script.skip(word, tokens);
            }
        }
    }

    /// `None` if `command` is not one that is followed, or lacks its arguments.
    fn read_view(&mut self, command: &str, tokens: &mut Tokens) -> Option<()> {
        let count = |tokens: &mut Tokens| tokens.number().filter(|&n| n >= 1.0).map(|n| n as u64);
        let view = &mut self.view;
        match command {
            "X" | "Y" | "Z" | "ZOOM" | "STEP" | "GPS" | "AUTOFIT" if self.is_past_start => {}
            "X" => view.centre = Some((tokens.number()?, view.centre.unwrap_or_default().1)),
            "Y" => view.centre = Some((view.centre.unwrap_or_default().0, tokens.number()?)),
            "Z" | "ZOOM" => view.zoom = Some(zoom(tokens)?),
            "STEP" => view.step = Some(count(tokens)?),
            "GPS" => view.steps_per_second = Some(tokens.number().filter(|&n| n > 0.0)?),
            "STOP" if tokens.skip("OFF") => view.stop = None,
            "STOP" => view.stop = Some(count(tokens)?),
            "LOOP" if tokens.skip("OFF") => view.loop_at = None,
            "LOOP" => view.loop_at = Some(count(tokens)?),
            "AUTOFIT" => view.autofit = !tokens.skip("OFF"),
            "AUTOSTART" => view.autostart = !tokens.skip("OFF"),
            "TRACK" => view.track = Some((tokens.number()?, tokens.number()?)),
            "LABEL" => {
                let (x, y, zoom) = (tokens.number()?, tokens.number()?, zoom(tokens)?);
                tokens.skip("FIXED");
                let text = tokens.string()?;
                view.labels.push(ViewLabel { x, y, zoom, text });
            }
            _ => return None,
        }
        Some(())
    }

    fn skip(&mut self, command: &str, tokens: &mut Tokens) {
        let others = &mut self.view.others;
        let is_listed = others.iter().any(|other| other == command);
        self.is_past_start |= match command {
            "T" => tokens.number() != Some(0.0),
            "POI" | "PAUSE" => is_listed,
            _ => false,
        };
        if WITH_WORD.contains(&command) {
            tokens.next();
        }
        if !is_listed && !ARGUMENTS.contains(&command) && others.len() < MAX_OTHERS {
            others.push(command[..command.len().min(40)].to_owned());
        }
    }
}

/// A negative zoom is cells a pixel.
fn zoom(tokens: &mut Tokens) -> Option<f64> {
    let zoom = tokens.number()?;
    Some(if zoom < 0.0 { -1.0 / zoom } else { zoom }).filter(|zoom| zoom.is_normal())
}

/// The comments to save with `cells`, so that reading the file adds no cell to them.
///
/// A paste whose cells were added on reading is left out. Any other is kept: as it is, in a file
/// past generation 0, and otherwise as a plain comment.
pub(super) fn for_saving<'a>(
    metadata: &'a Metadata,
    cells: &Snapshot,
    format: Format,
) -> Cow<'a, Metadata> {
    let has_generation = matches!(format, Format::Rle | Format::Macrocell);
    if has_generation && !cells.generation().is_zero() && !metadata.has_pasted {
        return Cow::Borrowed(metadata);
    }
    let mut tokens = Tokens::of(&metadata.comments);
    let pastes = Script::read(&mut tokens).pastes.at_start;
    if pastes.is_empty() {
        return Cow::Borrowed(metadata);
    }
    let commands = pastes.iter().map(|paste| &tokens.all[paste.tokens.clone()]);
    let mut saved = without(metadata, &Vec::from_iter(commands.clone().flatten()));
    if !metadata.has_pasted {
        saved.comments.extend(commands.map(|words| {
            let words = Vec::from_iter(words.iter().map(|word| word.text));
            format!("Not pasted: {}", words.join(" "))
        }));
    }
    Cow::Owned(saved)
}

/// The comments less some `words`, which are in order, and less the lines that had no others.
fn without(metadata: &Metadata, words: &[&Token]) -> Metadata {
    let mut metadata = metadata.clone();
    let mut emptied = Vec::new();
    for words in words.chunk_by(|a, b| a.line == b.line) {
        let comment = &mut metadata.comments[words[0].line];
        let (mut kept, mut from) = (String::new(), 0);
        for word in words {
            kept += comment[from..word.bytes.start].trim_end();
            from = word.bytes.end;
        }
        *comment = (kept + &comment[from..]).trim().to_owned();
        if matches!(comment.as_str(), "" | "[[ ]]") {
            emptied.push(words[0].line);
        }
    }
    let mut lines = 0..;
    (metadata.comments).retain(|_| {
        lines
            .next()
            .is_none_or(|n| emptied.binary_search(&n).is_err())
    });
    metadata
}
