//! The panel in which a pattern's comments are edited.

use hashlife_explorer::{Code, Editor, words};
use hashlife_picture::internal::Area;

use super::fonts::Font;
use super::target::Target;
use super::widgets::{LINE, Ui};

const WIDTH: i32 = 720;
const ROW: i32 = 24;
const ROWS: i32 = 16;
const FOOT: i32 = 44;

impl Ui<'_> {
    pub fn comments(&mut self, editor: &Editor, scroll: &mut i32) {
        let colors = self.colors;
        let body = self.panel("Comments", WIDTH, ROWS * ROW + FOOT, Target::Nothing);
        let page = Area {
            height: (body.height - FOOT).max(ROW),
            ..body
        };
        let (field, focus) = editor.focus();
        // Until the user scrolls, the caret's line is kept in sight.
        if *scroll == 0 {
            *scroll = (focus as i32 + 2) * ROW - page.height;
        }
        self.boxed(page, colors.well, colors.edge);
        self.scrolled(page, scroll, editor.lines().len() as i32 * ROW + 8);
        self.surface.clip = page.inset(1).within(self.window);
        let in_sight = editor
            .lines()
            .iter()
            .enumerate()
            .skip((*scroll / ROW) as usize);
        for (index, line) in in_sight.take(ROWS as usize + 1) {
            let area = Area::new(
                page.x + 4,
                page.y + 4 - *scroll + index as i32 * ROW,
                page.width - 8,
                ROW,
            );
            self.target(Target::Choice(index), area);
            if index == focus {
                self.text_field(
                    field,
                    Area {
                        y: area.y - 2,
                        height: ROW + 4,
                        ..area
                    },
                    true,
                );
            } else {
                let line = self.surface.fonts.fitted(Font::BODY, line, area.width - 18);
                (self.surface).text(
                    Font::BODY,
                    &words::plain(&line),
                    area.x + 9,
                    area.y + ROW / 2,
                    colors.text,
                );
            }
        }
        self.surface.clip = self.window;
        let hint = "Escape keeps them, and Undo takes that back. LifeViewer's commands go between [[ and ]].";
        let hint = self
            .surface
            .fonts
            .fitted(Font::SMALL, hint, body.width - 110);
        self.lines(
            Font::SMALL,
            &[hint],
            body.x,
            body.bottom() - LINE - 6,
            colors.dim,
        );
        self.buttons(body, &[("Done", Target::Key(Code::Escape))], 0);
    }
}
