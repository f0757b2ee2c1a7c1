//! LifeViewer's scripts, which lie between `[[` and `]]` in a pattern's comments.

mod annotations;
mod colors;
mod pastes;
mod tokens;
mod view;

use std::borrow::Cow;
use std::ops::Range;

use num_traits::Zero;

use super::{Format, Metadata};
use crate::{Point, Snapshot};
pub use annotations::{Align, Annotation, Drawing, Pen, Place};
pub use colors::{Look, Rgb};
pub(super) use pastes::{Mode, Paste, Pastes};
use tokens::{Token, Tokens};
pub use view::{ViewScript, Waypoint};

/// Commands that may be skipped, and whose next word is an argument even if it looks like a command.
const WITH_WORD: [&str; 2] = ["THEME", "SHADER"];

/// Words in capitals that are only ever arguments.
const ARGUMENTS: [&str; 4] = ["OFF", "ON", "FIXED", "INITIAL"];

const AXES: [&str; 2] = ["X", "Y"];

/// The most commands that are not followed whose names are listed for the user.
const MAX_OTHERS: usize = 64;

/// All the scripts of a pattern. The view's origin and middle are not filled in.
#[derive(Default)]
pub(super) struct Script {
    pub view: ViewScript,
    pub pastes: Pastes,
    /// It has over [`tokens::MAX_TOKENS`] words, and the rest were not read.
    pub is_cut: bool,
    /// For each of the view's annotations, the tokens of its places.
    coordinates: Vec<Range<usize>>,
    centres: Vec<Centre>,
}

/// An `X` or a `Y` command, which places the centre of a view.
struct Centre {
    axis: usize,
    /// The token of its number.
    token: usize,
    /// Identifies its view: the number of waypoints and points of interest so far.
    view: usize,
    /// Whether its view leaves the other axis at 0 by not stating it.
    is_alone: bool,
}

impl Script {
    pub fn of(metadata: &Metadata) -> Script {
        Script::read(&mut Tokens::of(&metadata.comments))
    }

    /// The most memory that reading the scripts takes.
    pub fn bytes_for(metadata: &Metadata) -> usize {
        let words = Tokens::words(&metadata.comments).take(tokens::MAX_TOKENS);
        // Any word may begin a view, or be the RLE of a paste, which is joined, kept and drawn.
        let kept = size_of::<Waypoint>().max(size_of::<Paste>() / 2);
        let bytes = |word: Token| size_of::<Token>() + kept + 3 * word.text.len();
        words.map(bytes).sum()
    }

    fn read(tokens: &mut Tokens) -> Script {
        let mut script = Script {
            is_cut: tokens.is_cut,
            ..Script::default()
        };
        loop {
            if let Some(caption) = tokens.string() {
                script.view.current().caption = caption;
                continue;
            }
            let Some(word) = tokens.next() else {
                return script;
            };
            if !pastes::is_command(word) || script.pastes.read(word, tokens) {
                continue;
            }
            if let Some((annotation, coordinates)) = script.view.pens.draw(word, tokens) {
                script.view.annotations.push(annotation);
                script.coordinates.push(coordinates);
            } else if script.view.read(word, tokens).is_none() {
                script.skip(word, tokens);
            } else if let Some(axis) = AXES.iter().position(|&axis| axis == word) {
                script.note_centre(axis, tokens.at - 1);
            }
        }
    }

    fn note_centre(&mut self, axis: usize, token: usize) {
        let view = self.view.waypoints.len() + self.view.points_of_interest.len();
        // Only a view's last `X` or `Y` may be marked as alone, so that the other axis is added once.
        if let Some(last) = self.centres.last_mut().filter(|last| last.view == view) {
            last.is_alone = false;
        }
        let is_alone = self.view.current().centre[1 - axis].is_none();
        self.centres.push(Centre {
            axis,
            token,
            view,
            is_alone,
        });
    }

    fn skip(&mut self, command: &str, tokens: &mut Tokens) {
        if WITH_WORD.contains(&command) {
            tokens.next();
        }
        // The text of a command such as TITLE is no caption.
        tokens.string();
        let others = &mut self.view.others;
        let is_listed = others.iter().any(|other| other == command);
        if !is_listed && !ARGUMENTS.contains(&command) && others.len() < MAX_OTHERS {
            others.push(command[..command.len().min(40)].to_owned());
        }
    }
}

impl ViewScript {
    /// The script of other comments for the same cells.
    #[must_use]
    pub fn reread(&self, metadata: &Metadata) -> ViewScript {
        let mut view = Script::of(metadata).view;
        view.origin = self.origin.clone();
        view.middle = self.middle;
        view
    }

    /// The comments that add `annotations`, when they follow those of this script.
    pub fn comments_for(&self, annotations: &[Annotation]) -> Vec<String> {
        let mut pens = self.pens.clone();
        annotations.iter().map(|it| pens.write(it)).collect()
    }
}

/// The same comments, with all their annotations moved.
pub fn with_annotations_moved(metadata: &Metadata, by: &Point) -> Metadata {
    let mut moved = metadata.clone();
    if *by == Point::default() {
        return moved;
    }
    let mut tokens = Tokens::of(&metadata.comments);
    let script = Script::read(&mut tokens);
    // From the end, so that the bytes of the earlier words stay where they are.
    for (annotation, coordinates) in script.view.annotations.iter().zip(script.coordinates).rev() {
        let words = annotation.places.iter().flat_map(|it| it.moved(by).words());
        for (word, token) in words.rev().zip(tokens.all[coordinates].iter().rev()) {
            moved.comments[token.line].replace_range(token.bytes.clone(), &word);
        }
    }
    moved
}

/// The same comments, with each view that has an `X` or a `Y` moved by some cells.
pub fn with_views_moved(mut metadata: Metadata, by: [f64; 2]) -> Metadata {
    if by == [0.0; 2] || !by.iter().all(|cells| cells.is_finite()) {
        return metadata;
    }
    let mut tokens = Tokens::of(&metadata.comments);
    let centres = Script::read(&mut tokens).centres;
    let changes = Vec::from_iter(centres.iter().filter_map(|centre| {
        let token = &tokens.all[centre.token];
        let mut words = (tokens::number(token.text)? + by[centre.axis]).to_string();
        let other = 1 - centre.axis;
        if centre.is_alone && by[other] != 0.0 {
            words += &format!(" {} {}", AXES[other], by[other]);
        }
        Some((token.line, token.bytes.clone(), words))
    }));
    for (line, bytes, words) in changes.into_iter().rev() {
        metadata.comments[line].replace_range(bytes, &words);
    }
    metadata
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
        let mut kept = String::new();
        let mut from = 0;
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
