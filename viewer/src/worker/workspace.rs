//! The documents of all the tabs, in one memory budget, and the carrying out of orders on them.

use std::collections::HashMap;

use hashlife_engine::{BigInt, Control, Error};

use super::clipboard::Clipboard;
use super::clips::Clips;
use super::document::Document;
use super::failure::Failure;
use super::files::Files;
use super::selection::Selection;
use super::{editing, inquiries, reports};
use crate::launch::Launch;
use crate::protocol::{Command, Frame, Gesture, Order, Outcome, Source, TabId};
use crate::words;

pub(crate) struct Workspace {
    documents: HashMap<TabId, Document>,
    files: Files,
    clips: Clips,
    /// Each order that may make a revision takes the next number.
    last_revision: u64,
}

impl Workspace {
    /// With the pattern of `launch` in the default tab, whose first frame is returned too.
    pub fn new(launch: Launch, clipboard: Clipboard) -> Result<(Workspace, Frame), Error> {
        let name = (launch.name.as_str(), launch.file);
        let document = Document::new(launch.universe, launch.metadata, name, 0)?;
        let frame = document.frame();
        let workspace = Workspace {
            documents: [(TabId::default(), document)].into(),
            files: Files(launch.options),
            clips: Clips::new(clipboard),
            last_revision: 0,
        };
        Ok((workspace, frame))
    }

    #[cfg(test)]
    pub fn clipboard(&mut self) -> &mut Clipboard {
        self.clips.clipboard()
    }

    pub fn frame(&self, tab: TabId, control: &Control) -> Option<Frame> {
        control.scope(|| self.documents.get(&tab).map(Document::frame))
    }

    /// Carries out an order, wholly or not at all.
    pub fn execute(&mut self, order: &Order, control: &Control) -> Outcome {
        loop {
            let result = control.scope(|| self.attempt(order, control));
            let mut document = self.documents.get_mut(&order.tab);
            let failure = match result {
                Ok(outcome) => {
                    if document.is_some_and(Document::finds_memory_short) {
                        self.documents
                            .values_mut()
                            .for_each(Document::thin_timeline);
                    }
                    return outcome;
                }
                Err(failure) => failure,
            };
            if let Some(Err(error)) = document.take().map(Document::recover) {
                return Outcome::Failed(error.to_string());
            }
            match failure.cause() {
                Some(Error::Cancelled) => return Outcome::Cancelled,
                Some(cause) if cause.is_lack_of_memory() && self.shed() => {}
                _ => return Outcome::Failed(words::sentence(&failure.to_string())),
            }
        }
    }

    /// Has every document give up some of its past. False if none had any.
    fn shed(&mut self) -> bool {
        let documents = self.documents.values_mut();
        documents.map(Document::shed).filter(|&shed| shed).count() > 0
    }

    fn attempt(&mut self, order: &Order, control: &Control) -> Result<Outcome, Failure> {
        let Workspace { files, clips, .. } = self;
        let tab = match order.command {
            Command::Open { beside, .. } => beside,
            _ => order.tab,
        };
        // Its tab may have failed to open.
        let document = self.documents.get_mut(&tab).ok_or(Error::Cancelled)?;
        self.last_revision += 1;
        let (revision, gesture) = (self.last_revision, order.gesture);
        match &order.command {
            Command::Advance { step, most } => {
                return document.advance((step, *most), gesture, control);
            }
            Command::GoTo(generation) => return document.go_to(Some(generation), gesture, control),
            Command::Reset => return document.go_to(None, gesture, control),
            Command::Pause | Command::Stop => {}
            Command::Undo => return document.undo_or_redo(true),
            Command::Redo => return document.undo_or_redo(false),
            Command::Edit(edit) => {
                let edited = editing::edited(document, edit, clips, files)?;
                document.edit(edited, revision, gesture)?;
            }
            Command::Select(area) => document.select(area.clone().map(Selection::new)),
            Command::SelectObject(near) => {
                let object = Selection::object(document.now(), near, document.selection())?;
                document.select(Some(object));
            }
            Command::Copy => {
                return clips.copy(&editing::selection(document)?.piece(document.now())?);
            }
            Command::PickUp(source) => {
                return pick_up(source, document, (clips, files), (revision, gesture));
            }
            Command::TurnClip(transform) => {
                return clips.change(Some(*transform), &BigInt::ZERO, document.now());
            }
            Command::AdvanceClip(by) => return clips.change(None, by, document.now()),
            Command::ReadText => return Ok(Outcome::Text(clips.clipboard().read()?)),
            Command::WriteText(text) => {
                clips.clipboard().write(text)?;
                return Ok(Outcome::Said("Copied the text".into()));
            }
            Command::Identify => {
                let identity = inquiries::identify(document, control)?;
                return Ok(Outcome::Report(reports::identity(&identity)));
            }
            Command::Describe => {
                let text = reports::description(document.now(), document.metadata());
                return Ok(Outcome::Report(text));
            }
            Command::Track => return inquiries::velocity(document, control).map(Outcome::Velocity),
            Command::FindActivity => {
                return inquiries::activity(document.now()).map(Outcome::Activity);
            }
            Command::Open { source, .. } => {
                let text = (*source == Source::Clipboard)
                    .then(|| clips.clipboard().read())
                    .transpose()?;
                let text = text.as_deref().unwrap_or("");
                let (document, opening) = files.open((source, text), document, revision)?;
                self.documents.insert(order.tab, document);
                return Ok(Outcome::Opened(Box::new(opening)));
            }
            Command::Close => drop(self.documents.remove(&tab)),
            Command::Save { path, overwrite } if !overwrite && path.is_file() => {
                return Ok(Outcome::Exists(path.clone()));
            }
            Command::Save { path, .. } => return document.save(path, &words::file_name(path)),
        }
        Ok(Outcome::Done)
    }
}

/// Lets a pattern float over the document. A rule that comes with no cells becomes its rule instead.
fn pick_up(
    source: &Source,
    document: &mut Document,
    (clips, files): (&mut Clips, &Files),
    (revision, gesture): (u64, Gesture),
) -> Result<Outcome, Failure> {
    clips.drop_floating();
    let text = (*source == Source::Clipboard)
        .then(|| clips.clipboard().read())
        .transpose()?;
    if !text.as_ref().is_some_and(|text| clips.holds(text)) {
        let read = files.read(source, text.as_deref().unwrap_or(""), document)?;
        let (cells, now) = (read.universe.snapshot(), document.now());
        if cells.is_empty() && cells.rule().is_embedded() {
            let rule = cells.rule().with_grid(now.rule().grid().copied());
            let said = format!("The rule is now {rule}");
            document.edit((now.convert(rule)?, None), revision, gesture)?;
            return Ok(Outcome::Said(said));
        }
        clips.take_up(&cells, text)?;
    }
    clips.float(document.now())
}
