//! The places that a view can go back to, or on to: its trail and its bookmarks.

use hashlife_engine::{BigUint, Point};
use hashlife_picture::internal::Camera;

/// The most views to go back through.
const MAX_TRAIL: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub struct Bookmark {
    pub name: String,
    pub cell: Point,
    pub zoom: f64,
    /// In degrees, clockwise.
    pub angle: f64,
    /// With none, a visit leaves the generation as it is; and the same for the step.
    pub generation: Option<BigUint>,
    pub step: Option<BigUint>,
}

impl Bookmark {
    /// Its view, with the size and the lattice of `like`.
    pub(in crate::state) fn camera(&self, like: &Camera) -> Camera {
        let mut camera = like.clone();
        camera.set_zoom(self.zoom);
        camera.set_angle(self.angle);
        camera.centre_on(&crate::rects::single(&self.cell));
        camera
    }
}

/// The views before and after the present one, as in a web browser.
#[derive(Default)]
pub(super) struct Trail {
    back: Vec<Camera>,
    forward: Vec<Camera>,
}

impl Trail {
    /// Notes a view that the user is leaving.
    pub fn leave(&mut self, camera: &Camera) {
        self.forward.clear();
        if self.back.last() != Some(camera) {
            self.back.push(camera.clone());
            self.back.drain(..self.back.len().saturating_sub(MAX_TRAIL));
        }
    }

    /// Exchanges the present view for the one before it, or after it.
    pub fn walk(&mut self, back: bool, present: &Camera) -> Option<Camera> {
        let (from, to) = match back {
            true => (&mut self.back, &mut self.forward),
            false => (&mut self.forward, &mut self.back),
        };
        let camera = std::iter::from_fn(|| from.pop()).find(|camera| camera != present)?;
        to.push(present.clone());
        Some(camera)
    }
}
