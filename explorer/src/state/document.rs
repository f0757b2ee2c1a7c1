//! What the explorer knows of a tab's document: its last frame, and what the frames do not say.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use hashlife_engine::{BigUint, Rect, Snapshot};
use num_traits::ToPrimitive;

use crate::protocol::{Frame, Moment};

/// The steps that the population graph remembers.
const GRAPH_SAMPLES: usize = 300;
/// The places that a drag along the timeline can stop at between two moments.
const NOTCHES: u32 = 1024;

pub struct DocumentState {
    frame: Frame,
    /// The frame with the cells that a long step has come to, until that step ends.
    glimpse: Option<Frame>,
    /// Newer than the frame's selection, until the workspace has heard of it.
    selection: Option<Rect>,
    /// In order of generation, and never empty.
    samples: VecDeque<Moment>,
    /// The file that the user has saved to, which "Save" then writes without asking.
    saved_to: Option<PathBuf>,
}

impl DocumentState {
    pub(super) fn new(frame: Frame) -> DocumentState {
        DocumentState {
            samples: [Moment::of(&frame.snapshot)].into(),
            frame,
            glimpse: None,
            selection: None,
            saved_to: None,
        }
    }

    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// What is to be drawn.
    pub fn shown(&self) -> &Frame {
        self.glimpse.as_ref().unwrap_or(&self.frame)
    }

    pub(super) fn set_glimpse(&mut self, cells: Option<Snapshot>) {
        self.glimpse = cells.map(|snapshot| Frame {
            snapshot,
            before: None,
            selected: None,
            ..self.frame.clone()
        });
    }

    pub fn snapshot(&self) -> &Snapshot {
        &self.frame.snapshot
    }

    pub fn selection(&self) -> Option<&Rect> {
        self.selection.as_ref()
    }

    /// The live cells of the selection, once they are counted.
    pub fn selected(&self) -> Option<&BigUint> {
        (self.frame.selected.as_ref()).filter(|_| self.selection == self.frame.selection)
    }

    /// The population at each of the last steps.
    pub fn samples(&self) -> &VecDeque<Moment> {
        &self.samples
    }

    pub(super) fn saved_to(&self) -> Option<&Path> {
        self.saved_to.as_deref()
    }

    pub(super) fn set_saved_to(&mut self, path: PathBuf) {
        self.saved_to = Some(path);
    }

    /// Shows a selection that the workspace does not have yet.
    pub(super) fn outline(&mut self, selection: Option<Rect>) {
        self.selection = selection;
    }

    /// Takes in a frame, and returns the one before. While the user is `selecting`, the frame's
    /// selection is out of date and is not shown.
    pub(super) fn show(&mut self, frame: Frame, selecting: bool) -> Frame {
        if !selecting {
            self.selection.clone_from(&frame.selection);
        }
        self.glimpse = None;
        let samples = &mut self.samples;
        let now = Moment::of(&frame.snapshot);
        samples.truncate(samples.partition_point(|sample| sample.generation < now.generation));
        samples.push_back(now);
        samples.drain(..samples.len().saturating_sub(GRAPH_SAMPLES));
        std::mem::replace(&mut self.frame, frame)
    }

    /// How far along the timeline the present is, from 0 to 1. Its moments are evenly spaced,
    /// however many generations lie between.
    pub fn timeline_position(&self) -> f64 {
        let moments = &self.frame.timeline;
        let now = self.frame.snapshot.generation();
        let next = moments
            .partition_point(|moment| moment.generation <= *now)
            .max(1);
        let Some(after) = moments.get(next) else {
            return 1.0;
        };
        let before = &moments[next - 1].generation;
        let notches = (now - before) * NOTCHES / (&after.generation - before);
        ((next - 1) as f64 + notches.to_f64().unwrap_or(0.0) / f64::from(NOTCHES))
            / (moments.len() - 1) as f64
    }

    /// The generation at a position from 0 to 1.
    pub fn generation_at(&self, position: f64) -> BigUint {
        let moments = &self.frame.timeline;
        let place = position.clamp(0.0, 1.0) * (moments.len() - 1) as f64;
        let before = &moments[place as usize].generation;
        let after = moments
            .get(place as usize + 1)
            .map_or(before, |moment| &moment.generation);
        before
            + ((after - before) * (place.fract() * f64::from(NOTCHES)) as u32 + NOTCHES / 2)
                / NOTCHES
    }

    /// The name without its endings, to name other files after.
    pub fn stem(&self) -> &str {
        let name = Path::new(self.frame.name.trim_end_matches(".gz"));
        (name.file_stem().and_then(|stem| stem.to_str())).unwrap_or("pattern")
    }

    pub(super) fn suggested_file(&self) -> PathBuf {
        let ending = self.suited_extension();
        // The file that was opened, if its format holds all that the document has.
        let opened = self.frame.file.as_ref().filter(|_| {
            let name = self.frame.name.trim_end_matches(".gz");
            name.ends_with(".mc") || name.ends_with(&format!(".{ending}"))
        });
        (self.saved_to.as_ref().or(opened).cloned())
            .unwrap_or_else(|| format!("{}.{ending}", self.stem()).into())
    }

    /// RLE, which everything reads, unless the pattern is too large for it.
    pub(super) fn suited_extension(&self) -> &'static str {
        let far = |it: &Rect| {
            let bits = [it.x.bits(), it.y.bits(), it.width.bits(), it.height.bits()];
            bits.iter().any(|&bits| bits > 28)
        };
        let snapshot = self.snapshot();
        if snapshot.population().bits() > 20 || snapshot.bounds().is_some_and(far) {
            "mc"
        } else {
            "rle"
        }
    }
}
