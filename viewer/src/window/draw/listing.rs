//! The folder's contents, in a form that asks for a file.

use std::path::MAIN_SEPARATOR;

use hashlife_explorer::{Form, words};
use hashlife_picture::internal::Area;

use lucide_icons::Icon;

use super::fonts::Font;
use super::target::Target;
use super::widgets::{LINE, Ui};

const ROW: i32 = 24;
const COLUMNS: i32 = 2;
/// The height of the folder's name and of the box's margins.
const TRIM: i32 = LINE + 18;

impl Ui<'_> {
    /// The height that a listing would like, out of `spare`.
    pub fn listing_height(spare: i32) -> i32 {
        ((spare - TRIM) / ROW).clamp(1, 9) * ROW + TRIM
    }

    pub fn listing(&mut self, form: &Form, area: Area, scroll: &mut i32) {
        let (colors, names) = (self.colors, form.candidates());
        let Some(listing) = &form.listing else { return };
        let heading = match &listing.folder {
            Ok(folder) => format!("In {}", words::plain(&folder.to_string_lossy())),
            Err(error) => error.clone(),
        };
        let heading = self.surface.fonts.fitted(Font::SMALL, &heading, area.width);
        self.lines(Font::SMALL, &[heading], area.x, area.y, colors.dim);

        let well = Area::new(
            area.x,
            area.y + LINE + 2,
            area.width,
            area.height - TRIM + 8,
        );
        self.boxed(well, colors.well, colors.edge);
        let inside = well.inset(4);
        let rows = (names.len() as i32 + COLUMNS - 1) / COLUMNS;
        self.scrolled(
            Area {
                width: inside.width + 4,
                ..inside
            },
            scroll,
            rows * ROW,
        );
        self.surface.clip = inside.within(self.window);
        let (width, first) = (inside.width / COLUMNS, *scroll / ROW * COLUMNS);
        let in_sight = (inside.height / ROW + 1) * COLUMNS;
        for (index, name) in (0..)
            .zip(names)
            .skip(first as usize)
            .take(in_sight as usize)
        {
            let (x, y) = (index % COLUMNS * width, index / COLUMNS * ROW - *scroll);
            let cell = Area::new(inside.x + x, inside.y + y, width, ROW);
            if self.target(Target::Choice(index as usize), cell) {
                self.surface.rounded(cell, 4, colors.raised);
            }
            let (icon, color) = match name {
                ".." => (Icon::FolderUp, colors.accent),
                _ if name.ends_with(MAIN_SEPARATOR) => (Icon::Folder, colors.accent),
                _ => (Icon::File, colors.dim),
            };
            self.icon(icon, Area { width: 28, ..cell }, color);
            let name = name.trim_end_matches(MAIN_SEPARATOR);
            let name = self.surface.fonts.fitted(Font::BODY, name, width - 36);
            self.surface.text(
                Font::BODY,
                &name,
                cell.x + 30,
                cell.y + ROW / 2,
                colors.text,
            );
        }
        self.surface.clip = self.window;
    }
}
