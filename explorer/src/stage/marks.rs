//! What every front end paints over the cells: the *ghost* of cells that are being pasted, dragged or
//! drawn, and a ship's lane.

use hashlife_engine::{Point, Rect};
use hashlife_picture::internal::{Camera, Color, Figure, Ink, Overlay, Painter, ThemeColors};

use crate::rects;
use crate::state::Explorer;

/// Paints the cells that a click would paste, or that a drag is carrying or drawing, where they
/// would land. `pixels` are those of `camera`.
pub(super) fn paint_ghost(
    painter: &mut Painter,
    explorer: &Explorer,
    camera: &Camera,
    pixels: &mut [Color],
) {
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

/// Adds the edges of a floating ship's lane: bright ahead of it, and faint behind.
pub(super) fn add_lane(explorer: &Explorer, scale: f64, overlay: &mut Overlay) {
    let Some((Some(lane), area)) = explorer.floating().map(|(clip, area)| (&clip.lane, area))
    else {
        return;
    };
    let camera = explorer.camera();
    let (width, height) = camera.size();
    let cells = f64::from(width + height) / camera.zoom().exp2();
    for edge in lane.edges {
        for (length, alpha) in [(cells, 0.8), (-cells, 0.3)] {
            let ends = [
                edge,
                [0, 1].map(|axis| edge[axis] + lane.direction[axis] * length),
            ];
            overlay.figures.push(Figure {
                points: ends
                    .map(|end| camera.spot(&rects::corner(&area), end))
                    .into(),
                width: Some(1.5 * scale),
                ink: Ink {
                    color: explorer.preferences().style.theme.accent(),
                    alpha,
                    shadow: None,
                },
            });
        }
    }
}
