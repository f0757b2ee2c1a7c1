//! The pattern that floats over the cells until it is placed.

use hashlife_engine::Point;

use crate::protocol::Clip;

/// A nudged paste stays where it is until the mouse has moved this many pixels, so that a click
/// does not undo the nudge.
const PIN_SLACK: i32 = 6;

#[derive(Default)]
pub(super) struct Paste {
    /// None until the workspace has fetched it.
    pub clip: Option<Clip>,
    /// The cell that keys have put it at, and where the mouse was then.
    pinned: Option<(Point, (i32, i32))>,
}

impl Paste {
    /// The cell that it is held by, when the mouse is over `hovered`.
    pub fn position(&self, hovered: Point) -> Point {
        (self.pinned.as_ref()).map_or(hovered, |(cell, _)| cell.clone())
    }

    pub fn nudge(&mut self, by: &Point, hovered: Point, mouse: (i32, i32)) {
        let at = self.position(hovered);
        self.pinned = Some((Point::new(at.x + &by.x, at.y + &by.y), mouse));
    }

    pub fn mouse_moved(&mut self, (x, y): (i32, i32)) {
        self.pinned
            .take_if(|(_, at)| (at.0 - x).abs().max((at.1 - y).abs()) > PIN_SLACK);
    }
}
