//! Pictures of cells, which are painted again only when the cells, camera or style have changed.

use hashlife_engine::internal::Look;
use hashlife_engine::{BigUint, Snapshot};
use hashlife_picture::Style;
use hashlife_picture::internal::{Camera, Color, Painter};

use crate::protocol::Frame;

/// What a picture is of.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub frame: &'a Frame,
    /// In the activity view, the cells that the frame's are compared with.
    pub before: Option<&'a Snapshot>,
    /// It must be upright: a `Turner` turns the finished picture.
    pub camera: &'a Camera,
    pub style: Style,
    pub look: &'a Look,
}

/// Tells one subject from another. A revision and a generation settle the cells.
#[derive(PartialEq)]
struct Key {
    revision: u64,
    generation: BigUint,
    before: Option<BigUint>,
    camera: Camera,
    style: Style,
    look: Look,
}

impl Subject<'_> {
    fn key(self) -> Option<Key> {
        Some(Key {
            revision: self.frame.revision,
            generation: self.frame.snapshot.generation().clone(),
            before: self.before.map(|before| before.generation().clone()),
            camera: self.camera.clone(),
            style: self.style,
            look: self.look.clone(),
        })
    }

    fn paint(self, painter: &mut Painter, out: &mut [Color]) {
        painter.look.clone_from(self.look);
        painter.stretches = true;
        painter.paint_changes(
            self.before,
            &self.frame.snapshot,
            self.camera,
            &self.style,
            out,
        );
    }
}

/// A painter with its last picture.
#[derive(Default)]
pub struct Layer {
    painter: Painter,
    pixels: Vec<Color>,
    /// What `pixels` show.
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
}
