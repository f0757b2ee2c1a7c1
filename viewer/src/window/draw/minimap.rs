//! The small picture of the whole pattern.

use hashlife_engine::Point;
use hashlife_explorer::stage::{Layer, Subject};
use hashlife_picture::Style;
use hashlife_picture::internal::{Area, Camera, ThemeColors};

use super::target::Target;
use super::widgets::Ui;

#[derive(Default)]
pub(super) struct Minimap {
    layer: Layer,
    /// The camera that it was last drawn with, to find the cell under a click.
    camera: Option<Camera>,
}

impl Minimap {
    pub fn cell_at(&self, x: i32, y: i32) -> Option<Point> {
        Some(self.camera.as_ref()?.cell_at(x, y))
    }
}

impl Ui<'_> {
    /// The whole pattern with the view marked on it, while part of the pattern is out of sight.
    pub fn minimap(&mut self, minimap: &mut Minimap) {
        let explorer = self.explorer;
        let camera = self.explorer.camera();
        let Some(bounds) = explorer
            .shown()
            .snapshot
            .bounds()
            .filter(|_| explorer.preferences().minimap)
        else {
            return;
        };
        let width = (self.picture.width / 7).clamp(140, 260);
        let area = Area::new(
            self.front_area().right() - width - 14,
            self.picture.y
                + if self.picture.width < 1100 && explorer.describe_selection().is_some() {
                    60
                } else {
                    14
                },
            width,
            width * 2 / 3,
        );
        let in_sight =
            camera.area_of(bounds).within(camera.frame().inset(-1)) == camera.area_of(bounds);
        if in_sight || self.picture.width < 3 * width || self.picture.height < 2 * area.height {
            return;
        }
        let scale = self.surface.scale;
        let pixels = scale.area(area);
        let mut overview = Camera::new(pixels.width as u32, pixels.height as u32);
        overview.set_lattice(camera.lattice());
        overview.fit_closely(bounds, camera.zoom().min(3.0));
        let subject = Subject {
            frame: explorer.shown(),
            before: explorer.compared_with(),
            camera: &overview,
            style: Style::from(explorer.preferences().style.theme),
            look: &explorer.look(),
        };
        self.boxed(area.inset(-4), self.colors.well, self.colors.edge);
        self.surface
            .blit(area, minimap.layer.pixels(subject), pixels.width as usize);

        // The view is kept visible and on the map, so that it always shows which way to go.
        let view = overview.area_of(&camera.visible());
        let [x, y, width, height] =
            [view.x, view.y, view.width, view.height].map(|it| scale.points(it));
        let view = Area::new(area.x + x, area.y + y, width, height).within(area.inset(2));
        let view = if view.width.min(view.height) < 5 {
            view.inset(-2)
        } else {
            view
        };
        self.surface.outline(
            view,
            explorer.preferences().style.theme.pick(0xffb454, 0xe8590c),
        );
        self.target(Target::Minimap, area);
        minimap.camera = Some(overview);
    }
}
