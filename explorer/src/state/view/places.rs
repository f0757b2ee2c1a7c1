//! The places that a view can go back to, or on to: its trail, its bookmarks and its tour.

use hashlife_engine::Point;
use hashlife_picture::internal::Camera;

/// The most views to go back through.
const MAX_TRAIL: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub struct Bookmark {
    pub name: String,
    pub cell: Point,
    pub zoom: f64,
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

/// A round of the places where something is happening.
#[derive(Default)]
pub(super) struct Tour {
    /// How many have been visited since the last round ended.
    visited: usize,
}

impl Tour {
    /// The next place, and its number from 1. The places may have moved since the last.
    pub fn next<'a>(&mut self, places: &'a [Point]) -> Option<(usize, &'a Point)> {
        self.visited = self.visited.checked_rem(places.len())? + 1;
        Some((self.visited, &places[self.visited - 1]))
    }
}
