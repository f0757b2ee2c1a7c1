//! The menu bar, and the menu that hangs from it.

use hashlife_explorer::{Code, Group, Rows};
use hashlife_picture::internal::{Area, mix};
use lucide_icons::Icon;

use super::fonts::Font;
use super::target::Target;
use super::widgets::Ui;

pub(super) const MENU_HEIGHT: i32 = 29;
const ITEM_HEIGHT: i32 = 23;
const ITEM_WIDTH: i32 = 300;
const MARGIN: i32 = 5;

impl Ui<'_> {
    /// Draws the menus' names, and returns where the open one's is.
    pub fn menu_bar(&mut self) -> Area {
        let mut area = Area::new(MARGIN, 3, 0, MENU_HEIGHT - 5);
        let mut open = area;
        for group in Group::MENUS {
            let name = format!("{group:?}");
            area.x = area.right();
            area.width = self.surface.fonts.width(Font::BODY, &name) + 18;
            let is_open = self.explorer.menu() == Some(group);
            let hovered = self.target(Target::Menu(group), area);
            self.surface.fill(area, self.colors.panel);
            self.highlight(area, 5, is_open, hovered);
            self.surface
                .centred(Font::BODY, &name, area, self.colors.text);
            open = if is_open { area } else { open };
        }
        open
    }

    /// A menu that is too long for the window goes on in more columns.
    pub fn menu(&mut self, rows: &Rows) {
        self.tooltip = None;
        self.target(Target::Key(Code::Escape), self.window);
        let name = self.menu_bar();
        let count = rows.iter().len() as i32;
        let room = ((self.window.height - name.bottom() - 3 * MARGIN) / ITEM_HEIGHT).max(1);
        let columns = (count + room - 1) / room;
        let per_column = (count + columns - 1) / columns;
        let width = ITEM_WIDTH.min((self.window.width - 2 * MARGIN) / columns);
        let x = name.x.min(self.window.width - columns * width - 2 * MARGIN);
        let card = Area::new(
            x,
            name.bottom(),
            columns * width + 2 * MARGIN,
            per_column * ITEM_HEIGHT + 2 * MARGIN,
        );
        self.card(card);
        let colors = self.colors;
        let is_pointed_at = matches!(self.hover, Some((Target::Choice(_), _)));
        for (index, row) in (0..).zip(rows.iter()) {
            let (x, y) = (index / per_column * width, index % per_column * ITEM_HEIGHT);
            let area = Area::new(card.x + MARGIN + x, card.y + MARGIN + y, width, ITEM_HEIGHT);
            let hovered = self.target(Target::Choice(index as usize), area);
            let chosen = rows.chosen() == Some(index as usize);
            self.highlight(area, 4, hovered || chosen && !is_pointed_at, chosen);
            let middle = area.y + ITEM_HEIGHT / 2;
            let keys = (self.surface).text_before(
                Font::SMALL,
                &row.detail,
                area.right() - 8,
                middle,
                colors.dim,
            );
            let ink = match row.action().is_some_and(|it| self.explorer.is_useful(it)) {
                true => colors.text,
                false => mix(colors.panel, colors.dim, 0.7),
            };
            let label = self
                .surface
                .fonts
                .fitted(Font::BODY, &row.label, keys - area.x - 32);
            self.surface
                .text(Font::BODY, &label, area.x + 26, middle, ink);
            if row.action().is_some_and(|it| self.explorer.is_on(it)) {
                self.icon(Icon::Check, Area { width: 26, ..area }, colors.accent);
            }
        }
    }
}
