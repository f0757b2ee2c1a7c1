//! The documents of all the tabs, in one memory budget, and the carrying out of orders on them.
//!
//! Each order goes to a `document`, to the `clips` or to the `opener`. An edit is a function from one
//! snapshot to another, so one that fails or is cancelled has changed nothing.

mod batch;
mod clips;
mod document;
mod drawing;
mod editing;
mod history;
mod inquiries;
mod lane;
mod objects;
mod opener;
mod piece;
mod reports;
mod rule_versions;
mod scripts;
mod selection;
mod timeline;

use std::collections::HashMap;

use hashlife_engine::internal::rule_file;
use hashlife_engine::{BigInt, Control, Error, ReadOptions, Rule};

use crate::failure::{Failure, refused};
use crate::host::Host;
use crate::protocol::{Command, Edit, Frame, Notes, Order, Outcome, Reply, Source, TabId};
use crate::words;
use clips::Clips;
pub(crate) use document::Document;
use editing::Edited;
use opener::Opener;
pub use opener::read_source;
use selection::Selection;

/// Every tab's document, and what has been copied.
pub struct Workspace {
    documents: HashMap<TabId, Document>,
    opener: Opener,
    clips: Clips,
    /// Each order takes the next number, for any revision that it makes.
    last_revision: u64,
}

impl Workspace {
    /// With `first` in the default tab. Later patterns are read with `options`.
    pub(crate) fn new(first: Document, options: ReadOptions) -> Workspace {
        Workspace {
            documents: [(TabId::default(), first)].into(),
            opener: Opener::new(options),
            clips: Clips::default(),
            last_revision: 0,
        }
    }

    /// Carries out an order, and adds its tab's frame. A front end whose orders queue up can call
    /// [`execute`](Self::execute) instead, and ask for a [`frame`](Self::frame) less often.
    pub fn reply_to(&mut self, order: &Order, control: &Control, host: &mut Host) -> Reply {
        let outcome = self.execute(order, control, host);
        Reply {
            gesture: order.gesture,
            frame: self.frame(order.tab, control),
            outcome,
        }
    }

    /// A tab's document as it is now, if the tab is open. It costs a walk of the tree.
    pub fn frame(&self, tab: TabId, control: &Control) -> Option<Frame> {
        control.scope(|| self.documents.get(&tab).map(Document::frame))
    }

    /// Carries out an order, wholly or not at all.
    pub fn execute(&mut self, order: &Order, control: &Control, host: &mut Host) -> Outcome {
        // A script would ask its questions and write its files again.
        let may_repeat = !matches!(order.command, Command::RunScript(..));
        loop {
            let result = control.scope(|| self.attempt(order, control, host));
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
                Some(cause) if cause.is_lack_of_memory() && may_repeat && self.shed() => {}
                _ => return Outcome::Failed(words::sentence(&failure.to_string())),
            }
        }
    }

    /// Has every document give up some of its past. False if none had any.
    fn shed(&mut self) -> bool {
        let documents = self.documents.values_mut();
        documents.map(Document::shed).filter(|&shed| shed).count() > 0
    }

    fn attempt(
        &mut self,
        order: &Order,
        control: &Control,
        host: &mut Host,
    ) -> Result<Outcome, Failure> {
        let Workspace { opener, clips, .. } = self;
        let tab = match order.command {
            Command::Open { beside, .. } => beside,
            _ => order.tab,
        };
        // Its tab may have failed to open.
        let document = self.documents.get_mut(&tab).ok_or(Error::Cancelled)?;
        self.last_revision += 1;
        let revision = self.last_revision;
        let gesture = order.gesture;
        match &order.command {
            Command::Advance { step, most } => {
                return document.advance(step, *most, gesture, control, host);
            }
            Command::GoTo(generation) => {
                return document.go_to(Some(generation), gesture, control, host);
            }
            Command::Reset => return document.go_to(None, gesture, control, host),
            Command::KeepReached => return document.keep_reached(gesture),
            Command::Pause | Command::Stop => {}
            Command::Undo => return document.undo_or_redo(true, revision),
            Command::Redo => return document.undo_or_redo(false, revision),
            Command::Edit(edit) => {
                let edited = editing::edited(document, edit, clips, opener, host)?;
                document.edit(edited, revision, gesture)?;
                if matches!(edit, Edit::RuleFile(_)) {
                    return Ok(Outcome::RuleTaken);
                }
            }
            Command::Select(area) => document.select(area.clone().map(Selection::new)),
            Command::SelectObject(near) => {
                let object = Selection::object(document.now(), near, document.selection())?;
                document.select(Some(object));
            }
            Command::Copy => {
                let piece = editing::selection(document)?.piece(document.now())?;
                return clips.copy(&piece, document, host.clipboard);
            }
            Command::PickUp(source) => {
                return match pick_up(source, document, clips, opener, host)? {
                    PickedUp::Cells => clips.float(document.now()),
                    PickedUp::Rule(rule) => {
                        let edited = Edited::cells(document.now().convert(rule)?);
                        document.edit(edited, revision, gesture)?;
                        Ok(Outcome::RuleTaken)
                    }
                };
            }
            Command::TurnClip(transform) => {
                return clips.change(Some(*transform), &BigInt::ZERO, document.now());
            }
            Command::AdvanceClip(by) => return clips.change(None, by, document.now()),
            Command::ReadText => return Ok(Outcome::Text(host.clipboard.read()?)),
            Command::WriteText(text) => {
                host.clipboard.write(text)?;
                return Ok(Outcome::Said("Copied the text".into()));
            }
            Command::Identify => {
                let identity = inquiries::identify(document, control)?;
                let summary = reports::identity(&identity);
                return Ok(
                    match identity.census.iter().map(|it| it.count).sum::<u64>() {
                        0 | 1 => Outcome::Report(summary),
                        _ => Outcome::Census(objects::census(summary, identity, document.now())),
                    },
                );
            }
            Command::FindObject(sought) => {
                let generation = (&sought.generation)
                    .max(document.now().generation())
                    .clone();
                let reached = document.reach(&generation, control, host)?;
                let cells = reached.as_ref().map_or(document.now(), |it| &it.cells);
                let (area, outcome) = objects::find(sought, cells)?;
                document.go_where(reached, gesture);
                document.select(Some(Selection::new(area)));
                return Ok(outcome);
            }
            Command::ReloadRule => {
                let old = document.now().rule();
                let rule = opener.reread_rule(old, document, host.files)?;
                if let Some(file) = rule_file(old).filter(|_| rule.source() != old.source()) {
                    let said = format!("Read {} again", file.display());
                    document.revise_rule(rule, revision)?;
                    return Ok(Outcome::Said(said));
                }
            }
            Command::RunScript(script, surroundings) => {
                let (edited, outcome) =
                    scripts::run(script, surroundings, document, opener, control, host)?;
                let selection = edited.selection.clone();
                document.edit(edited, revision, gesture)?;
                document.select(selection);
                return Ok(outcome);
            }
            Command::Film(_, path) if host.files.is_file(path) => {
                return Err(refused(format!("{} already exists", path.display())));
            }
            Command::Film(film, path) => return document.film(film, path, host.files),
            Command::Describe => {
                let text = reports::description(
                    document.now(),
                    document.last_stretch(),
                    &document.notes().metadata,
                );
                return Ok(Outcome::Report(text));
            }
            Command::Track => return inquiries::velocity(document, control).map(Outcome::Velocity),
            Command::FindActivity => {
                return inquiries::activity(document.now()).map(Outcome::Activity);
            }
            Command::Open { source, .. } => {
                let (document, warnings) = opener.open(source, document, revision, host)?;
                self.documents.insert(order.tab, document);
                return Ok(Outcome::Opened(warnings));
            }
            Command::Close => drop(self.documents.remove(&tab)),
            Command::Save { path, overwrite } if !overwrite && host.files.is_file(path) => {
                return Ok(Outcome::Exists(path.clone()));
            }
            Command::Save { path, .. } => return document.save(path, host.files),
        }
        Ok(Outcome::Done)
    }
}

/// What a source turns out to hold, when it is picked up for pasting.
enum PickedUp {
    /// Cells, which `Clips` now holds.
    Cells,
    /// A rule with no cells, on the document's grid.
    Rule(Rule),
}

fn pick_up(
    source: &Source,
    document: &Document,
    clips: &mut Clips,
    opener: &Opener,
    host: &mut Host,
) -> Result<PickedUp, Failure> {
    clips.drop_floating();
    let text = opener::text_of(source, host.clipboard)?;
    if text.as_ref().is_some_and(|text| clips.holds(text)) {
        return Ok(PickedUp::Cells);
    }
    let pattern = opener.read(source, text.as_deref(), document, host.files)?;
    let cells = pattern.universe.try_snapshot()?;
    if cells.is_empty() && cells.rule().is_embedded() {
        let grid = document.now().rule().grid().copied();
        return Ok(PickedUp::Rule(cells.rule().with_grid(grid)));
    }
    clips.take_up(&cells, &Notes::of(&pattern, &cells), text)?;
    Ok(PickedUp::Cells)
}
