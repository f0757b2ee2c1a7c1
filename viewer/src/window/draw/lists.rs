//! Lines to choose from: commands, files, bookmarks, rules, and the objects of a census.

use hashlife_explorer::{Code, List, ListKind, Row, Rows};
use hashlife_picture::internal::Area;
use lucide_icons::Icon;

use super::fonts::Font;
use super::target::Target;
use super::widgets::{BUTTON, LINE, Ui};

const WIDTH: i32 = 540;
/// The height of a line with a picture.
const PICTURE_ROW: i32 = 54;
const SEARCH_HEIGHT: i32 = 42;
/// A list that is searched keeps the room for so many lines, however many are found.
const SEARCHED_ROWS: i32 = 12;

impl Ui<'_> {
    pub fn list(&mut self, list: &List, scroll: &mut i32) {
        if let ListKind::Menu(_) = list.kind {
            return self.menu(&list.rows);
        }
        let text = (self.surface.fonts).wrapped(Font::BODY, &list.text, self.room(WIDTH), 8);
        let row = if list.kind == ListKind::Census {
            PICTURE_ROW
        } else {
            BUTTON
        };
        let (head, rows) = match &list.search {
            Some(_) => (SEARCH_HEIGHT, SEARCHED_ROWS),
            None if text.is_empty() => (0, list.rows.iter().len() as i32),
            None => (text.len() as i32 * LINE + 10, list.rows.iter().len() as i32),
        };
        let body = self.panel(
            &list.title(),
            WIDTH,
            head + rows * row,
            Target::Key(Code::Escape),
        );
        self.lines(Font::BODY, &text, body.x, body.y, self.colors.text);
        if let Some(search) = &list.search {
            self.text_field(search, Area { height: 32, ..body }, true);
        }
        let area = Area::new(
            body.x,
            body.y + head,
            body.width,
            (body.height - head).max(row),
        );
        self.rows(&list.rows, area, row, scroll);
    }

    /// Draws lines of `height` points. A `scroll` of 0 means that the user has not scrolled, and is
    /// changed to bring the chosen line into sight.
    pub fn rows(&mut self, rows: &Rows, area: Area, height: i32, scroll: &mut i32) {
        if *scroll == 0 {
            *scroll = (rows.chosen().unwrap_or(0) as i32 + 1) * height - area.height;
        }
        self.scrolled(area, scroll, rows.iter().len() as i32 * height);
        self.surface.clip = area.within(self.window);
        let in_sight = rows.iter().enumerate().skip((*scroll / height) as usize);
        for (index, row) in in_sight.take((area.height / height + 2) as usize) {
            let line = Area::new(
                area.x,
                area.y - *scroll + index as i32 * height,
                area.width,
                height,
            );
            let hovered = self.target(Target::Choice(index), line);
            self.highlight(line, 6, rows.chosen() == Some(index), hovered);
            self.row(row, index, line);
        }
        self.surface.clip = self.window;
    }

    fn row(&mut self, row: &Row, index: usize, line: Area) {
        let colors = self.colors;
        let start = Area {
            width: line.height,
            ..line
        };
        let mut left = start.right();
        let mut right = line.right() - 10;
        let side = self.surface.scale.pixels(line.height - 6) as u32;
        if let Some(pixels) = row.painted(side, self.explorer.preferences().style.theme) {
            self.surface.blit(start.inset(3), &pixels, side as usize);
            left += 10;
        } else if row.is_bookmark() {
            let number = if index < 9 {
                (index + 1).to_string()
            } else {
                String::new()
            };
            self.surface
                .centred(Font::STRONG, &number, start, colors.accent);
            let end = Area {
                x: line.right() - BUTTON,
                ..start
            };
            let hovered = self.target(Target::RemoveBookmark(index), end);
            self.icon(
                Icon::Trash,
                end,
                if hovered { colors.danger } else { colors.dim },
            );
            right = end.x - 4;
        } else if let Some(action) = row.action() {
            let icon = self
                .explorer
                .is_on(action)
                .then_some(Icon::Check)
                .or(action.entry().icon);
            icon.into_iter()
                .for_each(|icon| self.icon(icon, start, colors.dim));
        } else {
            left = line.x + 10;
        }
        let middle = line.y + line.height / 2;
        let label = self
            .surface
            .fonts
            .fitted(Font::BODY, &row.label, right - left);
        let end = self
            .surface
            .text(Font::BODY, &label, left, middle, colors.text)
            + 20;
        if right - end > 20 {
            let detail = self
                .surface
                .fonts
                .fitted(Font::SMALL, &row.detail, right - end);
            self.surface
                .text_before(Font::SMALL, &detail, right, middle, colors.dim);
        }
    }
}
