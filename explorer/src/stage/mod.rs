//! The explorer's picture, as every front end paints it: the cells of each tab in sight, and what
//! lies over them. Only the controls around it are a front end's own.

mod layer;
mod loupe;
mod marks;

use hashlife_picture::internal::{
    Camera, Color, Overlay, Painter, Palette, ThemeColors, Turner, mark, rule_lines,
};

use crate::rects;
use crate::state::{Explorer, Pane};
pub use layer::{Layer, Subject};
pub use loupe::Loupe;

/// The hovered cell is outlined from this zoom.
const OUTLINE_ZOOM: f64 = 2.0;

/// How much goes into a picture.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// Nothing but the cells, for saving.
    Cells,
    /// For a terminal's few large pixels: no lines between cells, no icons, and no tint on the selection.
    Coarse,
    /// Everything, with the screen's scale: the pixels to a point, which is the unit of lines and text.
    Full(f64),
}

#[derive(Default)]
pub struct Stage {
    /// For the left tab and the right.
    layers: [Layer; 2],
    /// For cells that are being pasted or dragged.
    ghost: Painter,
    turner: Turner,
    /// With two tabs side by side, each is painted here and then copied into its half.
    half: Vec<Color>,
}

impl Stage {
    /// Fills `pixels`, which are those of the whole picture. `finish` gets each tab's own pixels, to
    /// paint its overlay on in the front end's way.
    pub fn paint(
        &mut self,
        explorer: &Explorer,
        detail: Detail,
        pixels: &mut [Color],
        finish: &mut dyn FnMut(&Pane, Overlay, &mut [Color]),
    ) {
        let width = explorer.size().0 as usize;
        let theme = explorer.preferences().style.theme;
        for (side, pane) in explorer.panes().enumerate() {
            let palette = Palette::with_look(theme, pane.frame.snapshot.rule(), &pane.look);
            let left = pane.area.x as usize;
            let columns = pane.area.width as usize;
            let out = if columns == width {
                &mut *pixels
            } else {
                self.half.resize(columns * pane.area.height as usize, 0);
                &mut self.half[..]
            };
            self.turner.paint_quickly(pane.camera, out, |camera, out| {
                paint_cells(&mut self.layers[side], explorer, &pane, camera, detail, out);
                if detail != Detail::Cells {
                    paint_marks(
                        &mut self.ghost,
                        explorer,
                        &pane,
                        camera,
                        detail,
                        &palette,
                        out,
                    );
                }
            });
            finish(&pane, overlay(explorer, &pane, detail, &palette), out);
            if columns != width {
                for (row, half) in pixels
                    .chunks_exact_mut(width)
                    .zip(self.half.chunks_exact(columns))
                {
                    // The gap between the two tabs.
                    row[columns.min(width - columns)..width - columns].fill(theme.accent());
                    row[left..][..columns].copy_from_slice(half);
                }
            }
        }
    }
}

fn paint_cells(
    layer: &mut Layer,
    explorer: &Explorer,
    pane: &Pane,
    camera: &Camera,
    detail: Detail,
    out: &mut [Color],
) {
    let mut style = explorer.preferences().style;
    let mut look = pane.look.clone();
    if detail == Detail::Coarse {
        style.icons = false;
        look.grid = Some(false);
    }
    let subject = Subject {
        frame: pane.frame,
        before: pane.before,
        camera,
        style,
        look: &look,
    };
    layer.paint_into(subject, out);
}

fn paint_marks(
    ghost: &mut Painter,
    explorer: &Explorer,
    pane: &Pane,
    camera: &Camera,
    detail: Detail,
    palette: &Palette,
    out: &mut [Color],
) {
    let style = explorer.preferences().style;
    let is_full = detail != Detail::Coarse;
    if is_full && style.grid_lines {
        rule_lines(camera, palette, out);
    }
    if pane.is_front {
        marks::paint_ghost(ghost, explorer, camera, out);
    }
    if let Some(selection) = pane.selection.filter(|_| is_full) {
        mark(camera, selection, style.theme.selection(), 0.14, out);
    }
    match (explorer.floating(), explorer.hovered_cell()) {
        _ if !(is_full && pane.is_front) => {}
        (Some((_, cells)), _) => mark(camera, &cells, style.theme.accent(), 0.0, out),
        (None, Some(cell)) if camera.zoom() >= OUTLINE_ZOOM => {
            mark(
                camera,
                &rects::single(&cell),
                style.theme.accent(),
                0.3,
                out,
            );
        }
        _ => {}
    }
}

fn overlay(explorer: &Explorer, pane: &Pane, detail: Detail, palette: &Palette) -> Overlay {
    let scale = match detail {
        Detail::Full(scale) => scale,
        _ => 0.5,
    };
    let mut overlay = Overlay::new(pane.camera, palette, scale);
    if detail == Detail::Cells {
        return overlay;
    }
    let notes = &pane.frame.notes;
    overlay.add_annotations(&notes.script, &pane.frame.snapshot, &notes.start);
    if pane.is_front {
        marks::add_lane(explorer, scale, &mut overlay);
    }
    if detail != Detail::Coarse {
        overlay.add_scale_bar();
        overlay.add_caption(pane.caption, &pane.look);
    }
    overlay
}
