//! What floats over the cells: marks, the minimap, small bars and messages.

use hashlife_engine::Rect;
use lucide_icons::Icon;

use super::Target;
use super::bars::buttons;
use super::fonts::Font;
use super::layers::Layer;
use super::widgets::{BUTTON, LINE, Ui};
use crate::app::Progress;
use crate::explorer::{Action, Group, Tool};
use crate::picture::{Area, Camera, Style};

const SWATCH: i32 = 20;
/// A whole pattern that has shrunk to this many pixels gets a box around it, to be found by.
const SPECK: i32 = 3;
/// The hovered cell is outlined from this zoom.
const OUTLINE_ZOOM: f64 = 2.0;

impl Ui<'_> {
    /// The selection, the outline of a paste and the cell under the mouse.
    pub fn marks(&mut self) {
        let (explorer, accent, picture) = (self.explorer, self.colors.accent, self.picture);
        let place = |cells: &Rect| {
            let area = explorer.camera().area_of(cells);
            Area {
                y: area.y + picture.y,
                ..area
            }
        };
        self.surface.clip = picture;
        if let Some(speck) = (explorer.snapshot().bounds().map(place))
            .filter(|area| area.width.max(area.height) <= SPECK && explorer.camera().zoom() < 0.0)
        {
            self.surface.outline(speck.inset(-7), self.colors.dim);
        }
        if let Some(selection) = explorer.selection() {
            self.surface.tint(place(selection), accent, 0.16);
            self.surface.outline(place(selection).inset(-1), accent);
        }
        if let Some((_, cells)) = explorer.floating() {
            self.surface.outline(place(&cells).inset(-1), accent);
        } else if let Some(cell) = explorer.hovered_cell().filter(|_| {
            self.hover == Some((Target::Picture, picture))
                && explorer.camera().zoom() >= OUTLINE_ZOOM
        }) {
            let area = place(&Rect::new(cell.x, cell.y, 1u32, 1u32));
            self.surface.tint(area, accent, 0.3);
            self.surface.outline(
                Area {
                    width: area.width + 1,
                    height: area.height + 1,
                    ..area
                },
                accent,
            );
        }
        self.surface.clip = self.window;
    }

    /// The whole pattern with the view marked on it, while part of the pattern is out of sight.
    pub fn minimap(&mut self, layer: &mut Layer) {
        let (explorer, camera) = (self.explorer, self.explorer.camera());
        let Some(bounds) = explorer
            .snapshot()
            .bounds()
            .filter(|_| explorer.preferences().minimap)
        else {
            return;
        };
        let width = (self.picture.width / 7).clamp(140, 260);
        let area = Area::new(
            self.picture.right() - width - 14,
            self.picture.y + 14,
            width,
            width * 2 / 3,
        );
        let in_sight =
            camera.area_of(bounds).within(camera.frame().inset(-1)) == camera.area_of(bounds);
        if in_sight || self.picture.width < 3 * width || self.picture.height < 2 * area.height {
            return;
        }
        let mut overview = Camera::new(area.width as u32, area.height as u32);
        overview.fit_closely(bounds, camera.zoom().min(3.0));
        layer.update(
            explorer.frame(),
            &overview,
            Style::from(explorer.preferences().style.theme),
        );
        self.boxed(area.inset(-4), self.colors.well, self.colors.edge);
        self.surface.blit(area, layer.pixels());

        // The view is kept visible and on the map, so that it always shows which way to go.
        let view = overview.area_of(&camera.visible());
        let view = Area {
            x: view.x + area.x,
            y: view.y + area.y,
            ..view
        }
        .within(area.inset(2));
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
    }

    /// The states of a many-state rule, to draw with.
    pub fn state_picker(&mut self) {
        let (explorer, rule) = (self.explorer, self.explorer.snapshot().rule());
        let count = i32::from(rule.states()) - 1;
        if count < 2 || explorer.tool_in_effect() != Tool::Draw {
            return;
        }
        let rows = count.min(((self.picture.height - 170) / SWATCH).clamp(4, 16));
        let columns = (count + rows - 1) / rows;
        let card = Area::new(
            10,
            self.picture.y + 10,
            (columns * SWATCH).max(28) + 12,
            rows * SWATCH + 32,
        );
        self.card(card);
        self.surface.centred(
            Font::SMALL,
            &explorer.pen().to_string(),
            Area { height: 28, ..card },
            self.colors.text,
        );
        let left = card.x + (card.width - columns * SWATCH) / 2;
        for index in 0..count {
            let state = index as u8 + 1;
            let area = Area::new(
                left + index / rows * SWATCH,
                card.y + 26 + index % rows * SWATCH,
                SWATCH,
                SWATCH,
            );
            if state == explorer.pen() {
                self.surface.rounded(area, 5, self.colors.text);
                self.surface.rounded(area.inset(2), 3, self.colors.panel);
            }
            self.surface.rounded(
                area.inset(3),
                2,
                explorer.preferences().style.theme.state(rule, state),
            );
            if self.target(Target::Pen(state), area) {
                let keys = [Action::PreviousState, Action::NextState]
                    .map(|action| explorer.keymap().name(action));
                self.tooltip = Some((format!("Draw state {state}"), keys.join("  "), area));
            }
        }
    }

    /// The buttons for the selection, or for the pattern that is about to be pasted.
    pub fn selection_bar(&mut self) {
        let pasting = self.explorer.floating().is_some();
        if !pasting && (self.explorer.selection().is_none() || self.explorer.is_dragging()) {
            return;
        }
        let label = if pasting {
            "Click to paste"
        } else {
            "Selection"
        };
        let actions: Vec<Action> = buttons(Group::Selection)
            .filter(|&action| self.explorer.is_useful(action))
            .collect();
        let width =
            self.surface.fonts.width(Font::SMALL, label) + actions.len() as i32 * BUTTON + 26;
        let card = Area::new(
            (self.picture.width - width) / 2,
            self.picture.y + 10,
            width,
            BUTTON + 8,
        );
        self.card(card);
        let start = self.surface.text(
            Font::SMALL,
            label,
            card.x + 12,
            card.y + card.height / 2,
            self.colors.dim,
        ) + 10;
        for (x, action) in (start..).step_by(BUTTON as usize).zip(actions) {
            self.action_button(action, Area::new(x, card.y + 4, BUTTON, BUTTON));
        }
    }

    /// The first keys to learn.
    pub fn hints(&mut self) {
        let mut hints = self.explorer.hints();
        if hints.is_empty()
            || self.explorer.notice().is_some()
            || self.explorer.preferences().graph && self.picture.width < 1400
        {
            return;
        }
        hints.insert(1, ("Wheel".into(), "zoom"));
        let mut widths: Vec<i32> = hints
            .iter()
            .map(|(key, what)| {
                self.keycap_width(key) + self.surface.fonts.width(Font::BODY, what) + 22
            })
            .collect();
        while widths.iter().sum::<i32>() + 30 > self.picture.width && hints.len() > 2 {
            hints.remove(hints.len() - 2);
            widths.remove(widths.len() - 2);
        }
        let width = widths.iter().sum::<i32>() + 8;
        let card = Area::new(
            (self.picture.width - width) / 2,
            self.picture.bottom() - 50,
            width,
            38,
        );
        self.boxed(card, self.colors.panel, self.colors.edge);
        let (mut x, middle) = (card.x + 12, card.y + card.height / 2);
        for (key, what) in hints {
            x = self.keycap(&key, x, middle) + 6;
            x = self
                .surface
                .text(Font::BODY, what, x, middle, self.colors.dim)
                + 16;
        }
    }

    /// The progress of a long order, and above it the latest notice.
    pub fn messages(&mut self, progress: Option<&Progress>) {
        let (colors, mut bottom) = (self.colors, self.picture.bottom() - 12);
        if let Some(progress) = progress {
            let card = self.message(&progress.text, Icon::Hourglass, colors.accent, bottom);
            if let Some(percent) = progress.percent {
                let track = Area::new(card.x + 8, card.bottom() - 6, card.width - 16, 3);
                self.surface.fill(track, colors.raised);
                self.surface.fill(
                    Area {
                        width: track.width * i32::from(percent) / 100,
                        ..track
                    },
                    colors.accent,
                );
            }
            bottom = card.y - 6;
        }
        if let Some(notice) = self.explorer.notice() {
            let (icon, color) = if notice.is_error {
                (Icon::TriangleAlert, colors.danger)
            } else {
                (Icon::Info, colors.accent)
            };
            self.message(&notice.text, icon, color, bottom);
        }
    }

    fn message(&mut self, text: &str, icon: Icon, color: u32, bottom: i32) -> Area {
        let lines =
            self.surface
                .fonts
                .wrapped(Font::BODY, text, (self.picture.width - 90).min(720), 6);
        let width = lines
            .iter()
            .map(|line| self.surface.fonts.width(Font::BODY, line))
            .max()
            .unwrap_or(0)
            + 54;
        let height = lines.len() as i32 * LINE + 18;
        let card = Area::new(
            (self.picture.width - width) / 2,
            bottom - height,
            width,
            height,
        );
        self.boxed(card, self.colors.panel, color);
        self.icon(
            icon,
            Area::new(card.x + 6, card.y + 4, BUTTON, BUTTON),
            color,
        );
        self.lines(
            Font::BODY,
            &lines,
            card.x + 40,
            card.y + 9,
            self.colors.text,
        );
        card
    }
}
