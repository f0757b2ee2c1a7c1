//! What each edit makes of a document's cells.

use hashlife_engine::internal::Annotation;
use hashlife_engine::{Rule, Snapshot, Variant};

use super::clips::Clips;
use super::document::Document;
use super::drawing;
use super::opener::Opener;
use super::piece::as_start;
use super::selection::Selection;
use crate::failure::{Failure, refused};
use crate::host::Host;
use crate::protocol::{Edit, SelectionEdit};
use crate::shapes::Shape;

/// The result of an edit.
pub(super) struct Edited {
    pub cells: Snapshot,
    /// `None` leaves the selection as it is; and the same for the comments.
    pub selection: Option<Selection>,
    pub comments: Option<Vec<String>>,
}

impl Edited {
    pub fn cells(cells: Snapshot) -> Edited {
        Edited {
            cells,
            selection: None,
            comments: None,
        }
    }
}

pub(super) fn edited(
    document: &Document,
    edit: &Edit,
    clips: &mut Clips,
    opener: &Opener,
    host: &mut Host,
) -> Result<Edited, Failure> {
    let now = document.now();
    let commented = |cells, comments| {
        Ok(Edited {
            comments: Some(comments),
            ..Edited::cells(cells)
        })
    };
    let cells = match edit {
        Edit::Toggle { at, state } => {
            let state = if now.cell(at) == *state { 0 } else { *state };
            drawing::draw(now, Shape::Line, at, at, state)?
        }
        Edit::Draw {
            shape,
            from,
            to,
            state,
        } => drawing::draw(now, *shape, from, to, *state)?,
        Edit::Flood { at, within, state } => drawing::flood(now, at, within, *state)?,
        Edit::Fill {
            cells,
            density,
            symmetry,
            seed,
        } => drawing::fill(now, cells, *density, *seed, *symmetry)?,
        Edit::Clear => now.cleared(),
        Edit::Selection(edit) => {
            let selection = selection(document)?;
            if matches!(edit, SelectionEdit::Cut) {
                clips.copy(&selection.piece(now)?, document, host.clipboard)?;
            }
            let (cells, selection) = selection.edited(now, edit)?;
            return Ok(Edited {
                selection: Some(selection),
                ..Edited::cells(cells)
            });
        }
        Edit::Paste { at, mode } => {
            let cells = clips.floating()?.shifted(at).pasted(now, *mode)?;
            return commented(
                cells,
                document.notes().comments_with(clips.annotations_at(at)),
            );
        }
        Edit::Label { text, at, zoom } => {
            let label = Annotation::label(text, at.clone(), *zoom);
            return commented(
                now.clone(),
                document.notes().comments_with([label].into_iter()),
            );
        }
        Edit::Comments(comments) => return commented(now.clone(), comments.clone()),
        Edit::RuleFile(path) => {
            let rule = opener.open_rule(path, document, host.files)?;
            now.convert(rule.with_grid(now.rule().grid().copied()))?
        }
        Edit::Rule(text) => now.convert(opener.find_rule(text, document, host.files)?)?,
        Edit::SwitchHistory => now.convert(other_form(now.rule())?)?,
        Edit::MakeStart => as_start(now),
    };
    Ok(Edited::cells(cells))
}

pub(super) fn selection(document: &Document) -> Result<&Selection, Failure> {
    (document.selection()).ok_or_else(|| refused("Nothing is selected"))
}

fn other_form(rule: &Rule) -> Result<Rule, Failure> {
    let other = match rule.variant() {
        Some(Variant::Plain) => Variant::History,
        _ => Variant::Plain,
    };
    let name = rule.with_grid(None);
    (rule.to_variant(other)).ok_or_else(|| refused(format!("{name} has no History form")))
}
