//! Pictures of cells, which are painted again only when the cells, camera or style have changed.

use hashlife_engine::{BigUint, Snapshot};
use hashlife_explorer::protocol::Frame;
use hashlife_picture::Style;
use hashlife_picture::internal::{Camera, Color, Painter};

/// What a picture is of.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub frame: &'a Frame,
    /// For the activity view.
    pub before: Option<&'a Snapshot>,
    pub camera: &'a Camera,
    pub style: Style,
}

/// Tells one subject from another. A revision and a generation settle the cells.
type Key = (u64, BigUint, Option<BigUint>, Camera, Style);

impl Subject<'_> {
    fn key(self) -> Option<Key> {
        let generation = |snapshot: &Snapshot| snapshot.generation().clone();
        let (now, before) = (
            generation(&self.frame.snapshot),
            self.before.map(generation),
        );
        Some((
            self.frame.revision,
            now,
            before,
            self.camera.clone(),
            self.style,
        ))
    }

    fn paint(self, painter: &mut Painter, out: &mut [Color]) {
        painter.paint_changes(
            self.before,
            &self.frame.snapshot,
            self.camera,
            &self.style,
            out,
        );
    }
}

#[derive(Default)]
pub(super) struct Layer {
    painter: Painter,
    pixels: Vec<Color>,
    shown: Option<Key>,
    /// What `paint_into` was last asked for.
    asked: Option<Key>,
}

impl Layer {
    pub fn pixels(&mut self, subject: Subject) -> &[Color] {
        if std::mem::replace(&mut self.shown, subject.key()) != self.shown {
            let (width, height) = subject.camera.size();
            self.pixels.resize(width as usize * height as usize, 0);
            subject.paint(&mut self.painter, &mut self.pixels);
        }
        &self.pixels
    }

    /// Fills `out` with the picture. One that keeps changing is painted straight there, since a
    /// copy costs as much again; it is kept once it has been asked for twice.
    pub fn paint_into(&mut self, subject: Subject, out: &mut [Color]) {
        if std::mem::replace(&mut self.asked, subject.key()) == self.asked {
            out.copy_from_slice(self.pixels(subject));
        } else {
            self.shown = None;
            subject.paint(&mut self.painter, out);
        }
    }

    pub fn camera(&self) -> Option<&Camera> {
        self.shown.as_ref().map(|(.., camera, _)| camera)
    }
}
