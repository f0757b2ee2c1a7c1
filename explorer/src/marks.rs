//! What every front end paints over the cells: those that are on their way somewhere.

use hashlife_engine::{Point, Rect};
use hashlife_picture::internal::{Color, Painter, ThemeColors};

use crate::rects;
use crate::state::Explorer;

/// Paints the cells that a click would paste, or that a drag is carrying or drawing, where they
/// would land. `pixels` are those of the explorer's camera.
pub fn paint_ghost(painter: &mut Painter, explorer: &Explorer, pixels: &mut [Color]) {
    let camera = explorer.camera();
    let theme = explorer.preferences().style.theme;
    let mut paint = |cells, from: Point, to: &Rect| {
        let mut moved = camera.clone();
        moved.shift(&rects::offset(&rects::corner(to), &from), &1.into());
        painter.overlay(cells, &moved, camera.area_of(to), theme, pixels);
    };
    if let Some((clip, to)) = explorer.floating() {
        paint(&clip.cells, Point::default(), &to);
    } else if let (Some(from), Some(to)) = (explorer.carried_from(), explorer.selection()) {
        paint(explorer.snapshot(), rects::corner(from), to);
    }
    let frame = camera.frame();
    for cell in explorer.sketch() {
        let area = camera.area_of(&rects::single(&cell)).within(frame);
        for y in area.y..area.bottom() {
            pixels[(y * frame.width + area.x) as usize..][..area.width as usize]
                .fill(theme.accent());
        }
    }
}
