//! A small picture of the true cells under the mouse, while the view is too far out to show them.

use hashlife_engine::{Point, Rect, Snapshot};
use hashlife_picture::internal::{Camera, Color, Turner};

use super::layer::{Layer, Subject};
use crate::rects;
use crate::state::Explorer;

/// The cells across the loupe. More show more of the surroundings, each cell smaller.
const CELLS: u32 = 56;
/// The loupe shows while the view has fewer than two pixels a cell.
const BELOW_ZOOM: f64 = 1.0;
/// A live cell this many pixels from the mouse counts as under it.
const REACH: i32 = 6;

#[derive(Default)]
pub struct Loupe {
    layer: Layer,
    turner: Turner,
    pixels: Vec<Color>,
    aim: Option<Aim>,
}

/// The cell that the loupe was last centred on, and the view and mouse that it was chosen for.
struct Aim {
    view: Camera,
    mouse: (i32, i32),
    cell: Point,
}

impl Loupe {
    /// Its rows of `side` pixels, unless it is off or there are no cells under the mouse.
    pub fn paint(&mut self, explorer: &Explorer, side: u32) -> Option<&[Color]> {
        let view = explorer.camera();
        let mouse = explorer.pointer_position()?;
        if !explorer.preferences().loupe || view.zoom() >= BELOW_ZOOM {
            return None;
        }
        let cell = self.aim(view, mouse, &explorer.shown().snapshot)?;
        let mut camera = view.clone();
        camera.resize(side, side);
        camera.set_zoom(f64::from((side / CELLS).max(2)).log2());
        camera.centre_on(&rects::single(&cell));
        self.pixels.resize((side * side) as usize, 0);
        self.turner.paint(&camera, &mut self.pixels, |camera, out| {
            let subject = Subject {
                frame: explorer.shown(),
                before: explorer.compared_with(),
                camera,
                style: explorer.preferences().style,
                look: &explorer.look(),
            };
            self.layer.paint_into(subject, out);
        });
        Some(&self.pixels)
    }

    /// The cell to centre on. A pixel may hold far more cells than the loupe does, so if it would be
    /// empty it goes to a live cell nearby. While the pattern runs it stays there, for as long as
    /// there is anything to see.
    fn aim(&mut self, view: &Camera, mouse: (i32, i32), cells: &Snapshot) -> Option<Point> {
        let has_cells = |middle: &Point| {
            let Rect { x, y, .. } = rects::around(middle, CELLS.into(), CELLS.into());
            let mut states = [0; (CELLS * CELLS) as usize];
            cells.raster_states(&Point::new(x, y), CELLS as usize, &mut states);
            states.iter().any(|&state| state != 0)
        };
        let kept = self
            .aim
            .take()
            .filter(|aim| aim.view == *view && aim.mouse == mouse);
        let under = view.cell_at(mouse.0, mouse.1);
        let nearest = || {
            cells.nearest_cell(&under).filter(|cell| {
                let (x, y) = view.pixel_of(cell);
                (x - mouse.0).abs().max((y - mouse.1).abs()) <= REACH
            })
        };
        let mut tried = kept.map(|aim| aim.cell).into_iter().chain([under.clone()]);
        let cell = tried.find(has_cells).or_else(nearest)?;
        self.aim = Some(Aim {
            view: view.clone(),
            mouse,
            cell: cell.clone(),
        });
        Some(cell)
    }
}
