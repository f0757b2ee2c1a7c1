//! The picture of cells that are on their way somewhere.

use hashlife_engine::{Point, Rect};

use super::Explorer;
use crate::picture::{Color, Painter};

/// Paints the cells that a click would paste, or that a drag is carrying, where they would land.
pub(crate) fn paint_ghost(painter: &mut Painter, explorer: &Explorer, pixels: &mut [Color]) {
    let mut paint = |cells, from: Point, to: &Rect| {
        let mut camera = explorer.camera().clone();
        camera.shift(&Point::new(from.x - &to.x, from.y - &to.y), &1.into());
        painter.overlay(
            cells,
            &camera,
            explorer.camera().area_of(to),
            explorer.preferences().style.theme,
            pixels,
        );
    };
    if let Some((clip, to)) = explorer.floating() {
        paint(&clip.cells, Point::default(), &to);
    } else if let (Some(from), Some(to)) = (explorer.carried_from(), explorer.selection()) {
        paint(explorer.snapshot(), crate::protocol::corner(from), to);
    }
}
