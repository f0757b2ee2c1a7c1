//! Paints the window from the explorer's state, and remembers which control is where.

mod bars;
mod comments;
mod dialogs;
mod fonts;
mod gallery;
mod graph;
mod help;
mod listing;
mod lists;
mod menus;
mod messages;
mod minimap;
mod overlays;
mod surface;
mod target;
mod toolbar;
mod widgets;

use hashlife_engine::Point;
use hashlife_explorer::Explorer;
use hashlife_explorer::stage::{Detail, Loupe, Stage};
use hashlife_picture::internal::{Area, Color};

use super::thumbnails::Thumbnails;
use crate::app::App;
pub(super) use bars::{along_slider, rate_at, step_at};
use fonts::Fonts;
use minimap::Minimap;
use surface::{Scale, Surface};
pub(super) use target::Target;
use widgets::{Colors, Ui};

/// A smaller window shows the top left of a layout of this size.
const MIN_SIZE: (usize, usize) = (320, 240);
/// The controls are not enlarged so far that the window has fewer points than this.
const ROOMY_SIZE: (f64, f64) = (640.0, 480.0);

/// All that a painting depends on. Positions are in points.
pub(super) struct Scene<'a> {
    pub app: &'a mut App,
    /// While the browser is open.
    pub thumbnails: Option<&'a mut Thumbnails>,
    pub hover: Option<(Target, Area)>,
    pub mouse: Option<(i32, i32)>,
    pub recording: bool,
    /// How far the open panel is scrolled, or `None` at its starting place. Painting brings it into range.
    pub scroll: &'a mut Option<i32>,
}

pub(super) struct Renderer {
    /// In pixels.
    window: Area,
    scale: Scale,
    pixels: Vec<Color>,
    fonts: Fonts,
    stage: Stage,
    minimap: Minimap,
    loupe: Loupe,
    /// The cells alone, when they were last asked for.
    plain: Vec<Color>,
    /// In points.
    targets: Vec<(Target, Area)>,
}

impl Renderer {
    pub fn new() -> Renderer {
        Renderer {
            window: Area::default(),
            scale: Scale(1.0),
            pixels: Vec::new(),
            fonts: Fonts::new(),
            stage: Stage::default(),
            minimap: Minimap::default(),
            loupe: Loupe::default(),
            plain: Vec::new(),
            targets: Vec::new(),
        }
    }

    /// Sets the size in pixels, and the pixels a point that are wanted. True if either is new.
    pub fn resize(&mut self, size: (usize, usize), scale: f64) -> bool {
        let (width, height) = (size.0.max(MIN_SIZE.0), size.1.max(MIN_SIZE.1));
        let most = (width as f64 / ROOMY_SIZE.0).min(height as f64 / ROOMY_SIZE.1);
        let scale = Scale(scale.min(most.max(1.0)) as f32);
        self.pixels.resize(width * height, 0);
        let window = Area::new(0, 0, width as i32, height as i32);
        let is_new = (window, scale) != (self.window, self.scale);
        (self.window, self.scale) = (window, scale);
        is_new
    }

    /// The point that a pixel is in.
    pub fn point(&self, (x, y): (i32, i32)) -> (i32, i32) {
        (self.scale.points(x), self.scale.points(y))
    }

    /// The pixels that show the cells: the whole width, between the bars.
    pub fn picture_area(&self) -> Area {
        let area = self.scale.area(self.layout().1);
        Area {
            width: self.window.width,
            ..area
        }
    }

    pub fn thumbnail_size(&self) -> (u32, u32) {
        let area = self.scale.area(gallery::THUMBNAIL);
        (area.width as u32, area.height as u32)
    }

    pub fn width(&self) -> usize {
        self.window.width as usize
    }

    pub fn pixels(&self) -> &[Color] {
        &self.pixels
    }

    /// The cells alone.
    pub fn picture(&mut self, explorer: &Explorer) -> &[Color] {
        let (width, height) = explorer.size();
        self.plain.resize(width as usize * height as usize, 0);
        (self.stage).paint(explorer, Detail::Cells, &mut self.plain, &mut |_, _, _| ());
        &self.plain
    }

    pub fn target_at(&self, (x, y): (i32, i32)) -> Option<(Target, Area)> {
        let mut from_the_top = self.targets.iter().rev();
        from_the_top.find(|(_, area)| area.contains(x, y)).copied()
    }

    #[cfg(test)]
    pub fn targets(&self) -> &[(Target, Area)] {
        &self.targets
    }

    /// The cell at a point of the minimap.
    pub fn minimap_cell(&self, x: i32, y: i32) -> Option<Point> {
        let (x, y) = (self.scale.pixels(x), self.scale.pixels(y));
        self.minimap.cell_at(x, y)
    }

    pub fn paint(&mut self, scene: Scene) {
        let progress = scene.app.progress().cloned();
        let width = self.width();
        let App {
            explorer, browser, ..
        } = scene.app;
        self.paint_cells(explorer);
        let (window, picture) = self.layout();
        self.targets.clear();
        let mut ui = Ui {
            surface: Surface::new(&mut self.pixels, width, self.scale, &mut self.fonts),
            colors: Colors::of(explorer.preferences().style.theme),
            explorer,
            window,
            picture,
            hover: scene.hover,
            mouse: scene.mouse,
            recording: scene.recording,
            targets: &mut self.targets,
            tooltip: None,
        };
        ui.target(Target::Picture, picture);
        ui.panes();
        ui.loupe(&mut self.loupe);
        ui.minimap(&mut self.minimap);
        ui.graph();
        ui.state_picker();
        ui.selection_bar();
        ui.toolbar();
        ui.menu_bar();
        ui.transport();
        ui.status_line();
        match (scene.thumbnails, explorer.dialog()) {
            (Some(thumbnails), _) => ui.gallery(browser, thumbnails, scene.scroll),
            (None, Some(dialog)) => ui.dialog(dialog, scene.scroll.get_or_insert(0)),
            (None, None) if progress.is_none() => ui.hints(),
            (None, None) => {}
        }
        ui.messages(progress.as_ref());
        ui.draw_tooltip();
    }

    /// The window and its picture, in points.
    fn layout(&self) -> (Area, Area) {
        let (right, bottom) = self.point((self.window.width - 1, self.window.height - 1));
        let window = Area::new(0, 0, right + 1, bottom + 1);
        let top = toolbar::toolbar_height(right + 1);
        let height = (window.height - top - bars::BOTTOM_HEIGHT).max(1);
        (window, Area::new(0, top, window.width, height))
    }

    fn paint_cells(&mut self, explorer: &Explorer) {
        let picture = self.picture_area();
        let width = self.width();
        let rows = &mut self.pixels[picture.y as usize * width..picture.bottom() as usize * width];
        let detail = Detail::Full(self.scale.0.into());
        (self.stage).paint(explorer, detail, rows, &mut |_, overlay, pixels| {
            overlay.paint(pixels)
        });
    }
}
