//! One tab's pattern, with its selection, its undo history and its timeline.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use hashlife_engine::internal::{Raster, rule_file};
use hashlife_engine::{
    BigUint, Control, Error, Pattern, RepeatWatch, Rule, Snapshot, Stretch, Universe,
};
use hashlife_picture::internal::Film;

use super::batch::Batch;
use super::editing::Edited;
use super::history::{Change, Entry, History};
use super::reports;
use super::rule_versions::RuleVersions;
use super::selection::Selection;
use super::timeline::{Mark, Timeline};
use crate::failure::{Failure, refused};
use crate::host::{Files, Host};
use crate::protocol::{Frame, Gesture, Notes, Outcome};
use crate::{rects, words};

/// A long step shows its cells this often. Each time costs a snapshot and a count of its cells.
const GLIMPSE_INTERVAL: Duration = Duration::from_secs(1);

/// Cells that have been computed but are not yet the present, such as the last glimpse of a step.
pub(super) struct Reached {
    pub cells: Snapshot,
    route: Route,
}

/// How a generation is reached.
#[derive(Clone, Copy)]
enum Route {
    /// By running on from the present. Edits at later generations are forgotten.
    Step,
    /// Along the timeline, from the edit with this revision.
    Timeline(u64),
}

/// What tells whether a document is as it was saved.
#[derive(Clone, Copy, PartialEq)]
struct Revisions {
    cells: u64,
    notes: u64,
}

/// A method that fails leaves everything as it was, once `recover` has been called.
pub(crate) struct Document {
    /// Runs the steps. Between commands it is at `now`.
    universe: Universe,
    /// Its population and bounds are already worked out.
    now: Snapshot,
    /// `now` before the last step.
    before: Option<Snapshot>,
    /// How far the last step had come, if it was abandoned and nothing has happened since.
    reached: Option<Reached>,
    batch: Batch,
    selection: Option<Selection>,
    notes: Arc<Notes>,
    name: String,
    file: Option<PathBuf>,
    revision: u64,
    /// What the user has saved, if anything.
    saved: Option<Revisions>,
    /// Reading a rule's file again makes a revision, but leaves nothing to save. This maps each such
    /// revision to that of the user's last edit before it.
    edits_behind: HashMap<u64, u64>,
    rule_versions: RuleVersions,
    history: History,
    timeline: Timeline,
    /// None once a repeat has been reported.
    watch: Option<RepeatWatch>,
    /// The engine's count of collections when memory was last looked at.
    collections: u64,
}

/// Does the walks of the tree whose results a snapshot keeps: better here than while drawing.
fn counted(snapshot: Snapshot) -> Result<Snapshot, Error> {
    snapshot.try_population()?;
    snapshot.bounds();
    Ok(snapshot)
}

/// Has the densities counted here, by way of the smallest picture, and not while a frame is drawn.
fn count_densities(cells: &Snapshot) {
    if let Some(bounds) = cells.bounds() {
        let shrink = bounds.width.bits().max(bounds.height.bits()) as u32;
        Raster::new(cells, &rects::corner(bounds), shrink, 2).shades([0, 0], 2, &mut [0; 4]);
    }
}

impl Document {
    pub fn of(
        pattern: Pattern,
        name: &str,
        file: Option<PathBuf>,
        revision: u64,
    ) -> Result<Document, Error> {
        let notes = Notes::of(&pattern, &pattern.universe.try_snapshot()?);
        Document::new(pattern.universe, notes, name, file, revision)
    }

    pub fn new(
        universe: Universe,
        notes: Notes,
        name: &str,
        file: Option<PathBuf>,
        revision: u64,
    ) -> Result<Document, Error> {
        let now = counted(universe.try_snapshot()?)?;
        Ok(Document {
            timeline: Timeline::new(Mark::new(now.clone(), revision)),
            universe,
            now,
            before: None,
            reached: None,
            batch: Batch::default(),
            selection: None,
            saved: Some(Revisions {
                cells: revision,
                notes: notes.revision,
            }),
            edits_behind: HashMap::new(),
            rule_versions: RuleVersions::default(),
            notes: notes.into(),
            name: words::plain(name),
            file,
            revision,
            history: History::default(),
            watch: Some(RepeatWatch::default()),
            collections: 0,
        })
    }

    pub fn now(&self) -> &Snapshot {
        &self.now
    }

    pub fn notes(&self) -> &Notes {
        &self.notes
    }

    /// The cells as they were opened or last edited.
    pub fn last_edit(&self) -> &Snapshot {
        &self.timeline.last_origin().snapshot
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    pub(super) fn selection(&self) -> Option<&Selection> {
        self.selection.as_ref()
    }

    pub(super) fn select(&mut self, selection: Option<Selection>) {
        self.selection = selection;
    }

    pub fn frame(&self) -> Frame {
        count_densities(&self.now);
        let count = |selection: &Selection| {
            let cells = selection.cells(&self.now).ok()?;
            cells.try_population().ok().cloned()
        };
        Frame {
            snapshot: self.now.clone(),
            before: self.before.clone(),
            selection: self.selection().map(|selection| selection.area().clone()),
            selected: self.selection().and_then(count),
            last_edit: self.last_edit().clone(),
            last_revision: self.timeline.last_origin().revision,
            notes: self.notes.clone(),
            name: self.name.clone(),
            file: self.file.clone(),
            revision: self.revision,
            // After going back in time, the last edit is not the one that is shown.
            unsaved: self.saved != Some(self.revisions(self.timeline.last_origin().revision)),
            can_undo: self.history.peek(true).is_some(),
            can_redo: self.history.peek(false).is_some(),
            reached: (self.reached.as_ref()).map(|reached| reached.cells.generation().clone()),
            timeline: self.timeline.moments(),
        }
    }

    /// What to compare with `saved` for the cells of `revision` and the present notes.
    fn revisions(&self, revision: u64) -> Revisions {
        Revisions {
            cells: *self.edits_behind.get(&revision).unwrap_or(&revision),
            notes: self.notes.revision,
        }
    }

    /// For edits that were recovered, and are in no file of the user's.
    pub fn mark_unsaved(&mut self) {
        self.saved = None;
    }

    pub fn save(&mut self, path: &Path, files: &mut dyn Files) -> Result<Outcome, Failure> {
        files.save(path, &self.now, &self.notes.for_file(&self.now))?;
        self.name = words::plain(&words::file_name(path));
        self.file = Some(path.to_owned());
        self.saved = Some(self.revisions(self.revision));
        let warnings = self.now.file_warnings(path, None);
        Ok(Outcome::Saved(path.into(), warnings))
    }

    /// Takes in the result of an edit.
    pub(super) fn edit(
        &mut self,
        edited: Edited,
        revision: u64,
        gesture: Gesture,
    ) -> Result<(), Error> {
        let Edited {
            cells,
            selection,
            comments,
        } = edited;
        let same = cells.rule() == self.now.rule()
            && cells.rule().source() == self.now.rule().source()
            && cells.rule().is_embedded() == self.now.rule().is_embedded()
            && rule_file(cells.rule()) == rule_file(self.now.rule())
            && cells.generation() == self.now.generation()
            && cells.same_cells(&self.now);
        let comments = comments.filter(|comments| *comments != self.notes.metadata.comments);
        let before = (!same || comments.is_some()).then(|| self.entry(selection.is_some()));
        if !same {
            self.replace(counted(cells)?)?;
            self.rule_versions.refresh(self.now.rule());
            self.revision = revision;
            self.timeline.branch(Mark::new(self.now.clone(), revision));
        }
        if let Some(comments) = comments {
            self.notes = self.notes.edited(comments, revision).into();
        }
        if let Some(before) = before {
            self.history.record(before, Change::Edit, gesture);
        }
        self.selection = selection.or(self.selection.take());
        Ok(())
    }

    /// Takes a new version of the rule, for the whole timeline: a reset is to run under it. That is
    /// no edit of the user's, to save or to undo.
    pub fn revise_rule(&mut self, rule: Rule, revision: u64) -> Result<(), Error> {
        let mut versions = self.rule_versions.clone();
        versions.insert(rule);
        self.restore(self.entry(false), &versions, revision)?;
        self.rule_versions = versions;
        Ok(())
    }

    /// Puts an entry of the undo history in place, under the latest `versions` of its rules. If a rule
    /// has changed since, the entry's cells no longer follow from its earlier generations, so they
    /// become an origin of the timeline, with `revision`.
    fn restore(
        &mut self,
        entry: Entry,
        versions: &RuleVersions,
        revision: u64,
    ) -> Result<(), Error> {
        let origins = entry.origins.iter().map(|origin| &origin.snapshot);
        if origins
            .chain([&entry.snapshot])
            .any(|cells| versions.is_outdated(cells))
        {
            let updated = |cells| counted(versions.updated(cells)?);
            let now = updated(&entry.snapshot)?;
            let mut origins = vec![Mark::new(now.clone(), revision)];
            for origin in &entry.origins {
                if origin.snapshot.generation() != now.generation() {
                    origins.push(Mark::new(updated(&origin.snapshot)?, origin.revision));
                }
            }
            origins.sort_by(|a, b| a.snapshot.generation().cmp(b.snapshot.generation()));
            self.replace(now)?;
            self.revision = revision;
            (self.edits_behind).insert(revision, self.revisions(entry.revision).cells);
            self.timeline.restart(origins);
        } else {
            self.replace(entry.snapshot)?;
            self.revision = entry.revision;
            self.timeline.replace_origins(entry.origins);
        }
        self.notes = entry.notes;
        self.selection = entry.selection.or(self.selection.take());
        Ok(())
    }

    /// Writes a film of any generations of the timeline, or later ones. The present stays as it is.
    pub fn film(
        &mut self,
        film: &Film,
        path: &Path,
        files: &mut dyn Files,
    ) -> Result<Outcome, Failure> {
        let Document {
            universe, timeline, ..
        } = self;
        let mut revision = None;
        files.save_film(path, film, &mut |generation| {
            let generation = generation.max(timeline.first_generation());
            let mark = timeline
                .nearest(generation)
                .expect("it is not before the first");
            let is_on_the_way =
                (mark.snapshot.generation()..=generation).contains(&universe.generation());
            if revision.replace(mark.revision) != Some(mark.revision) || !is_on_the_way {
                universe.restore(&mark.snapshot)?;
            }
            universe.advance(generation - universe.generation())?;
            universe.try_snapshot()
        })?;
        self.recover()?;
        Ok(Outcome::Said(format!("Saved {}", path.display())))
    }

    pub fn undo_or_redo(&mut self, undo: bool, revision: u64) -> Result<Outcome, Failure> {
        let Some(entry) = self.history.peek(undo).cloned() else {
            let verb = if undo { "undo" } else { "redo" };
            return Ok(Outcome::Said(format!("Nothing to {verb}")));
        };
        let replaced = self.entry(entry.selection.is_some());
        self.restore(entry, &self.rule_versions.clone(), revision)?;
        self.history.exchange(undo, replaced);
        Ok(Outcome::Done)
    }

    /// Takes one step, or up to `most` as one. Only the last is made a snapshot of.
    pub fn advance(
        &mut self,
        step: &BigUint,
        most: u32,
        gesture: Gesture,
        control: &Control,
        host: &Host,
    ) -> Result<Outcome, Failure> {
        let started = (host.clock)();
        let steps = self.batch.size(step, most);
        let now = self.travel(&(step * steps), Route::Step, control, host)?;
        self.batch
            .took(steps, (host.clock)().saturating_sub(started));
        Ok(match self.arrive(now, Route::Step, gesture) {
            Outcome::Done if !self.now.is_empty() => {
                self.look_for_repeat().map_or(Outcome::Done, Outcome::Said)
            }
            outcome => outcome,
        })
    }

    /// Goes to a generation, or else to the first.
    pub fn go_to(
        &mut self,
        target: Option<&BigUint>,
        gesture: Gesture,
        control: &Control,
        host: &Host,
    ) -> Result<Outcome, Failure> {
        let target = target.unwrap_or(self.timeline.first_generation()).clone();
        let reached = self.reach(&target, control, host)?;
        Ok(self.go_where(reached, gesture))
    }

    /// Makes what [`reach`](Self::reach) has just given the present.
    pub(super) fn go_where(&mut self, reached: Option<Reached>, gesture: Gesture) -> Outcome {
        reached.map_or(Outcome::Done, |it| self.arrive(it.cells, it.route, gesture))
    }

    /// The cells of a generation, unless that is the present one.
    pub(super) fn reach(
        &mut self,
        target: &BigUint,
        control: &Control,
        host: &Host,
    ) -> Result<Option<Reached>, Failure> {
        let Some(mark) = self.timeline.nearest(target).cloned() else {
            let first = words::count(self.timeline.first_generation());
            return Err(refused(format!(
                "This pattern's history starts at generation {first}"
            )));
        };
        if control.is_cancelled() {
            return Err(Error::Cancelled.into());
        }
        let now = self.now.generation();
        if now == target {
            return Ok(None);
        }
        if now > target || now < mark.snapshot.generation() {
            self.universe.restore(&mark.snapshot)?;
        }
        let left = target - self.universe.generation();
        let route = Route::Timeline(mark.revision);
        let cells = self.travel(&left, route, control, host)?;
        Ok(Some(Reached { cells, route }))
    }

    pub fn keep_reached(&mut self, gesture: Gesture) -> Result<Outcome, Failure> {
        let Some(Reached { cells, route }) = &self.reached else {
            return Ok(Outcome::Said("No step has been stopped on its way".into()));
        };
        self.universe.restore(cells)?;
        let kept = format!("Kept generation {}", words::count(cells.generation()));
        Ok(match self.arrive(cells.clone(), *route, gesture) {
            Outcome::Done => Outcome::Said(kept),
            outcome => outcome,
        })
    }

    /// Advances the universe and gives its cells. On the way it shows them to the host now and then.
    fn travel(
        &mut self,
        generations: &BigUint,
        route: Route,
        control: &Control,
        host: &Host,
    ) -> Result<Snapshot, Error> {
        self.reached = None;
        (self.universe).advance_watched(generations, control, GLIMPSE_INTERVAL, |cells| {
            if let Ok(cells) = counted(cells.clone()) {
                count_densities(&cells);
                (host.glimpse)(&cells);
                self.reached = Some(Reached { cells, route });
            }
        })?;
        counted(self.universe.try_snapshot()?)
    }

    /// The engine that ran last, and why.
    pub fn last_stretch(&self) -> Option<&Stretch> {
        self.universe.stretches().next_back()
    }

    /// Brings the universe back from a step that failed part of the way.
    pub fn recover(&mut self) -> Result<(), Error> {
        self.universe.restore(&self.now)
    }

    /// Frees memory: the snapshots that can be worked out again, or else some undo history. False if
    /// neither is left.
    pub fn shed(&mut self) -> bool {
        let mut any = self.before.take().is_some() | self.reached.take().is_some();
        while self.timeline.thin() {
            any = true;
        }
        any || self.history.thin()
    }

    pub fn thin_timeline(&mut self) {
        self.timeline.thin();
    }

    /// Whether a collection has just found that what is kept fills half of the memory.
    pub fn finds_memory_short(&mut self) -> bool {
        let stats = self.universe.stats();
        let before = std::mem::replace(&mut self.collections, stats.collections);
        before != stats.collections && stats.live_bytes > stats.memory_limit / 2
    }

    fn entry(&self, with_selection: bool) -> Entry {
        Entry {
            snapshot: self.now.clone(),
            selection: self.selection.clone().filter(|_| with_selection),
            revision: self.revision,
            notes: self.notes.clone(),
            origins: self.timeline.origins().to_vec(),
        }
    }

    /// Takes cells that did not come from a step.
    fn replace(&mut self, now: Snapshot) -> Result<(), Error> {
        self.universe.restore(&now)?;
        self.now = now;
        self.before = None;
        self.reached = None;
        self.selection.iter_mut().for_each(Selection::set_down);
        self.watch = Some(RepeatWatch::default());
        Ok(())
    }

    /// Takes the cells that the universe has been moved to in time.
    fn arrive(&mut self, now: Snapshot, route: Route, gesture: Gesture) -> Outcome {
        let entry = self.entry(false);
        match route {
            Route::Step => self.timeline.forget_edits_after(self.now.generation()),
            Route::Timeline(revision) => {
                self.revision = revision;
                self.watch = Some(RepeatWatch::default());
            }
        }
        self.reached = None;
        let before = std::mem::replace(&mut self.now, now.clone());
        self.before = Some(before).filter(|before| before.generation() < now.generation());
        self.selection.iter_mut().for_each(Selection::set_down);
        self.timeline.extend(Mark::new(now.clone(), self.revision));
        self.history.record(entry, Change::Travel, gesture);
        match &self.before {
            Some(before) if now.is_empty() && !before.is_empty() => {
                Outcome::DiedOut(reports::extinction(before, &now))
            }
            _ => Outcome::Done,
        }
    }

    /// Tells, once, of cells that the steps have shown before. The watch is only a courtesy, so a
    /// failure of its own does not spoil the step.
    fn look_for_repeat(&mut self) -> Option<String> {
        let repeat = self.watch.as_mut()?.observe(&self.universe).ok()??;
        self.watch = None;
        Some(reports::repeat(&repeat))
    }
}
