//! A document's words: its name, author and comments, and the LifeViewer script in those.
//!
//! Labels are lines of that script, so they are saved and copied as any comment is, and LifeViewer
//! shows them too. A script places its labels from the top left corner of its file's cells, and its
//! views from their middle. While a document is open, those two points stay where they were on
//! opening. Its bounds may change meanwhile, so each save or copy adjusts the script's numbers.

use hashlife_engine::internal::{
    Annotation, ViewScript, view_script, with_annotations_moved, with_views_moved,
};
use hashlife_engine::{BigUint, Metadata, Pattern, Point, Snapshot};
use num_traits::{CheckedSub, ToPrimitive};

use crate::rects;

#[derive(Debug, Default)]
pub struct Notes {
    pub metadata: Metadata,
    pub script: ViewScript,
    /// The generation that the script counts from.
    pub start: BigUint,
    /// Changes with each edit of the notes, and changes back when that is undone.
    pub revision: u64,
}

fn corner(cells: &Snapshot) -> Point {
    cells.bounds().map(rects::corner).unwrap_or_default()
}

/// The middle of the cells' bounds, counted from their corner.
fn middle(cells: &Snapshot) -> [f64; 2] {
    let half = |side: &BigUint| side.to_f64().filter(|it| it.is_finite()).unwrap_or(0.0) / 2.0;
    (cells.bounds()).map_or([0.0; 2], |bounds| {
        [half(&bounds.width), half(&bounds.height)]
    })
}

impl Notes {
    /// The notes of a pattern that has just been read, and has these `cells`.
    pub(crate) fn of(pattern: &Pattern, cells: &Snapshot) -> Notes {
        let mut script = view_script(pattern).clone();
        if script == ViewScript::default() {
            script.origin = corner(cells);
            script.middle = middle(cells);
        }
        Notes {
            metadata: pattern.metadata.clone(),
            script,
            start: cells.generation().clone(),
            revision: 0,
        }
    }

    /// The metadata to write into a file with `cells`, with its labels and views adjusted to their bounds.
    pub fn for_file(&self, cells: &Snapshot) -> Metadata {
        let by = rects::offset(&corner(cells), &self.script.origin);
        // `TRACK` moves the views with each generation. In the new file it counts from zero again,
        // so the distance that it has covered is added to the views.
        let time = cells
            .generation()
            .checked_sub(&self.start)
            .unwrap_or_default();
        let time = time.to_f64().unwrap_or(f64::MAX).min(f64::MAX);
        let track: [f64; 2] = self.script.track.unwrap_or_default().into();
        let corners = [&by.x, &by.y].map(|cells| cells.to_f64().unwrap_or(f64::NAN));
        let views = [0, 1].map(|axis| {
            corners[axis] + self.script.middle[axis] - middle(cells)[axis] + track[axis] * time
        });
        with_views_moved(with_annotations_moved(&self.metadata, &by), views)
    }

    /// The labels and other annotations, with their places counted from the plane's origin.
    pub(crate) fn annotations(&self) -> impl Iterator<Item = Annotation> {
        (self.script.annotations.iter()).map(|it| it.moved(&self.script.origin))
    }

    /// The comments, followed by script lines for any of `annotations` that they do not have yet.
    pub(crate) fn comments_with(
        &self,
        annotations: impl Iterator<Item = Annotation>,
    ) -> Vec<String> {
        let back = rects::offset(&self.script.origin, &Point::default());
        let is_new = |new: &Annotation| !self.script.annotations.contains(new);
        let new = Vec::from_iter(annotations.map(|it| it.moved(&back)).filter(is_new));
        [
            self.metadata.comments.clone(),
            self.script.comments_for(&new),
        ]
        .concat()
    }

    pub(crate) fn edited(&self, comments: Vec<String>, revision: u64) -> Notes {
        let mut metadata = self.metadata.clone();
        metadata.comments = comments;
        Notes {
            script: self.script.reread(&metadata),
            metadata,
            start: self.start.clone(),
            revision,
        }
    }
}
