//! The colours of the controls, and the small parts that every panel is made of.

use hashlife_explorer::{Action, Explorer, Field};
use hashlife_picture::Theme;
use hashlife_picture::internal::{Area, Color, ThemeColors, mix};

use lucide_icons::Icon;

use super::fonts::Font;
use super::surface::Surface;
use super::target::Target;

/// The side of a button with an icon.
pub(super) const BUTTON: i32 = 30;
pub(super) const LINE: i32 = 20;

#[derive(Clone, Copy)]
pub(super) struct Colors {
    pub panel: Color,
    pub well: Color,
    pub raised: Color,
    pub edge: Color,
    pub text: Color,
    pub dim: Color,
    pub accent: Color,
    pub danger: Color,
}

impl Colors {
    pub fn of(theme: Theme) -> Colors {
        Colors {
            panel: theme.pick(0x1a1f29, 0xeff1f4),
            well: theme.background(),
            raised: theme.pick(0x2b3342, 0xdde1e8),
            edge: theme.pick(0x353e50, 0xc6ccd6),
            text: theme.pick(0xe3e9f3, 0x1b2430),
            dim: theme.pick(0x97a3b8, 0x586476),
            accent: theme.accent(),
            danger: theme.pick(0xff7b7b, 0xc92a2a),
        }
    }

    /// The background of something that is switched on or chosen.
    pub fn chosen(self) -> Color {
        mix(self.panel, self.accent, 0.22)
    }
}

/// One painting of the window. What is painted later is on top, for the mouse too.
pub(super) struct Ui<'a> {
    pub surface: Surface<'a>,
    pub colors: Colors,
    pub explorer: &'a Explorer,
    pub window: Area,
    pub picture: Area,
    pub hover: Option<(Target, Area)>,
    pub mouse: Option<(i32, i32)>,
    pub recording: bool,
    pub targets: &'a mut Vec<(Target, Area)>,
    /// What to say about the control under the mouse, and the place that it points at.
    pub tooltip: Option<(String, String, Area)>,
}

impl Ui<'_> {
    /// Makes `area` answer to the mouse, and says whether the mouse is on it.
    pub fn target(&mut self, target: Target, area: Area) -> bool {
        let area = area.within(self.surface.clip);
        self.targets.push((target, area));
        self.hover == Some((target, area))
    }

    /// A panel that floats over the picture.
    pub fn card(&mut self, area: Area) {
        self.boxed(area, self.colors.panel, self.colors.edge);
        self.target(Target::Nothing, area);
    }

    /// A bar across the window, with a line along the row `edge`.
    pub fn bar(&mut self, area: Area, edge: i32) {
        self.surface.fill(area, self.colors.panel);
        (self.surface).fill(Area::new(0, edge, area.width, 1), self.colors.edge);
        self.target(Target::Nothing, area);
    }

    /// Shades a button or a line of a list, if it is chosen or the mouse is on it.
    pub fn highlight(&mut self, area: Area, radius: i32, chosen: bool, hovered: bool) {
        if chosen {
            self.surface.rounded(area, radius, self.colors.chosen());
        } else if hovered {
            self.surface.rounded(area, radius, self.colors.raised);
        }
    }

    pub fn boxed(&mut self, area: Area, inside: Color, edge: Color) {
        self.surface.rounded(area, 7, edge);
        self.surface.rounded(area.inset(1), 6, inside);
    }

    pub fn icon(&mut self, icon: Icon, area: Area, color: Color) {
        self.surface.centred(
            Font::ICON,
            char::from(icon).encode_utf8(&mut [0; 4]),
            area,
            color,
        );
    }

    /// The keys of an action, as in `Enter or Space`.
    pub fn keys_of(&self, action: Action, separator: &str) -> String {
        self.explorer
            .keymap()
            .keys(action)
            .map(|key| key.to_string())
            .collect::<Vec<_>>()
            .join(separator)
    }

    /// The first key of each of some actions.
    pub fn keys_for(&self, actions: [Action; 2]) -> String {
        actions
            .map(|action| self.explorer.keymap().name(action))
            .join("  ")
    }

    pub fn explain(&mut self, action: Action, area: Area) {
        self.tooltip = Some((
            action.entry().label.into(),
            self.keys_of(action, " or "),
            area,
        ));
    }

    pub fn action_button(&mut self, action: Action, area: Area) {
        let colors = self.colors;
        let recording = action == Action::Record && self.recording;
        let (on, hovered) = (
            self.explorer.is_on(action),
            self.target(Target::Action(action), area),
        );
        self.highlight(area, 6, on, hovered);
        let color = match () {
            () if recording => colors.danger,
            () if on || action == Action::Run => colors.accent,
            () if self.explorer.is_useful(action) => colors.text,
            () => mix(colors.panel, colors.dim, 0.5),
        };
        let icon = match action {
            Action::Run if on => Some(Icon::Pause),
            Action::NewTab => Some(Icon::Plus),
            Action::Record if recording => Some(Icon::CircleStop),
            _ => action.entry().icon,
        };
        icon.into_iter()
            .for_each(|icon| self.icon(icon, area, color));
        if hovered {
            self.explain(action, area);
        }
    }

    /// A button with a word on it; the `primary` one is what Enter presses.
    pub fn button(&mut self, label: &str, area: Area, target: Target, primary: bool) {
        let colors = self.colors;
        let (face, text) = if primary {
            (colors.accent, colors.well)
        } else {
            (colors.raised, colors.text)
        };
        let lift = if self.target(target, area) { 0.15 } else { 0.0 };
        self.surface.rounded(area, 6, mix(face, colors.text, lift));
        self.surface.centred(
            if primary { Font::STRONG } else { Font::BODY },
            label,
            area,
            text,
        );
    }

    pub fn keycap_width(&mut self, key: &str) -> i32 {
        (self.surface.fonts.width(Font::SMALL, key) + 12).max(20)
    }

    /// A key's name in a box that starts at `x`; returns where it ends.
    pub fn keycap(&mut self, key: &str, x: i32, middle: i32) -> i32 {
        let area = Area::new(x, middle - 10, self.keycap_width(key), 20);
        self.surface.rounded(area, 4, self.colors.raised);
        self.surface
            .centred(Font::SMALL, key, area, self.colors.text);
        area.right()
    }

    pub fn text_field(&mut self, field: &Field, area: Area, focused: bool) {
        let colors = self.colors;
        self.boxed(
            area,
            colors.well,
            if focused { colors.accent } else { colors.edge },
        );
        let inside = Area::new(area.x + 9, area.y + 5, area.width - 18, area.height - 10);
        let outer = self.surface.clip;
        self.surface.clip = inside.within(outer);
        let cursor = self
            .surface
            .fonts
            .width(Font::BODY, &field.text[..field.cursor]);
        let (x, middle) = (
            inside.x - (cursor + 2 - inside.width).max(0),
            area.y + area.height / 2,
        );
        if focused && field.selected {
            let width = self.surface.fonts.width(Font::BODY, &field.text);
            self.surface
                .tint(Area { x, width, ..inside }, colors.accent, 0.35);
        } else if focused {
            self.surface.fill(
                Area {
                    x: x + cursor,
                    width: 1,
                    ..inside
                },
                colors.text,
            );
        }
        match field.text.is_empty() {
            true => self
                .surface
                .text(Font::BODY, field.placeholder, x + 2, middle, colors.dim),
            false => self
                .surface
                .text(Font::BODY, &field.text, x, middle, colors.text),
        };
        self.surface.clip = outer;
    }

    /// Writes lines downwards from `top`, and returns the row below them.
    pub fn lines(&mut self, font: Font, lines: &[String], x: i32, top: i32, color: Color) -> i32 {
        for (row, line) in (0..).zip(lines) {
            self.surface
                .text(font, line, x, top + row * LINE + LINE / 2, color);
        }
        top + lines.len() as i32 * LINE
    }

    /// Draws a curve of heights from 0 to 1, spread evenly over `area`, and shades what is under it.
    pub fn curve(&mut self, heights: &[f64], area: Area, color: Color) {
        let mut last = None;
        for column in 0..area.width {
            let place =
                f64::from(column) / f64::from((area.width - 1).max(1)) * (heights.len() - 1) as f64;
            let (from, to) = (
                heights[place as usize],
                heights[(place as usize + 1).min(heights.len() - 1)],
            );
            let y = area.bottom()
                - 1
                - ((from + (to - from) * place.fract()) * f64::from(area.height - 1)).round()
                    as i32;
            let before: i32 = last.replace(y).unwrap_or(y);
            self.surface.tint(
                Area::new(area.x + column, y, 1, area.bottom() - y),
                color,
                0.16,
            );
            self.surface.fill(
                Area::new(area.x + column, y.min(before), 1, (y - before).abs() + 1),
                color,
            );
        }
    }

    /// Keeps `scroll` within contents that are `height` high, and draws the bar for it.
    pub fn scrolled(&mut self, area: Area, scroll: &mut i32, height: i32) {
        *scroll = (*scroll).min(height - area.height).max(0);
        self.scrollbar(area, *scroll, area.height, height);
    }

    /// A bar beside `area` that shows which part of `total` is in sight.
    pub fn scrollbar(&mut self, area: Area, first: i32, shown: i32, total: i32) {
        if shown < total {
            let scaled = |length: i32| {
                (i64::from(area.height) * i64::from(length) / i64::from(total)) as i32
            };
            let height = scaled(shown).max(16);
            let thumb = Area::new(
                area.right() + 5,
                (area.y + scaled(first)).min(area.bottom() - height),
                4,
                height,
            );
            self.surface.rounded(thumb, 2, self.colors.dim);
        }
    }

    pub fn draw_tooltip(&mut self) {
        let Some((text, keys, anchor)) = self.tooltip.take() else {
            return;
        };
        let keys_width = if keys.is_empty() {
            0
        } else {
            self.surface.fonts.width(Font::STRONG, &keys) + 10
        };
        let width = self.surface.fonts.width(Font::BODY, &text) + keys_width + 20;
        let x = (anchor.x + (anchor.width - width) / 2)
            .min(self.window.width - width - 4)
            .max(4);
        let y = if anchor.y < self.window.height / 2 {
            anchor.bottom() + 8
        } else {
            anchor.y - 36
        };
        self.boxed(
            Area::new(x, y, width, 28),
            self.colors.raised,
            self.colors.edge,
        );
        let end = self
            .surface
            .text(Font::BODY, &text, x + 10, y + 14, self.colors.text);
        self.surface
            .text(Font::STRONG, &keys, end + 10, y + 14, self.colors.accent);
    }
}
