//! Forms, questions and reports.

use hashlife_explorer::{Code, Dialog, Field, Form, Question};
use hashlife_picture::internal::{Area, ThemeColors};

use lucide_icons::Icon;

use super::fonts::Font;
use super::target::Target;
use super::widgets::{BUTTON, LINE, Ui};

const PADDING: i32 = 20;
const TITLE_HEIGHT: i32 = 52;
const DIALOG_WIDTH: i32 = 480;
/// Enough for the 80 columns that the notes in pattern files are written for.
const REPORT_WIDTH: i32 = 680;
const MAX_REPORT_LINES: usize = 3000;
const FIELD_HEIGHT: i32 = 40;
const SUGGESTION_HEIGHT: i32 = 26;
const BUTTONS_HEIGHT: i32 = 44;

impl Ui<'_> {
    pub fn dialog(&mut self, dialog: &Dialog, scroll: &mut i32) {
        match dialog {
            Dialog::Form(form) => self.form(form, scroll),
            Dialog::Question(question) => self.question(question),
            Dialog::Report { title, text } => self.report(title, text, scroll),
            Dialog::List(list) => self.list(list, scroll),
            Dialog::Comments(editor) => self.comments(editor, scroll),
            Dialog::Help => self.help(scroll),
        }
    }

    /// The width inside a panel that would like to be `width` inside.
    pub fn room(&self, width: i32) -> i32 {
        width.min(self.window.width - 2 * PADDING - 16)
    }

    /// Dims the window, and draws a titled panel in its middle. Returns the area inside, which is
    /// as large as asked if there is room. `outside` is what a click beside the panel does.
    pub fn panel(&mut self, title: &str, width: i32, height: i32, outside: Target) -> Area {
        self.tooltip = None;
        self.surface.tint(
            self.window,
            0,
            self.explorer.preferences().style.theme.pick(45, 25) as f32 / 100.0,
        );
        self.target(outside, self.window);
        let (width, height) = (
            self.room(width) + 2 * PADDING,
            (height + TITLE_HEIGHT + PADDING).min(self.window.height - 16),
        );
        let card = Area::new(
            (self.window.width - width) / 2,
            (self.window.height - height) * 2 / 5,
            width,
            height,
        );
        self.card(card);
        self.surface.text(
            Font::TITLE,
            title,
            card.x + PADDING,
            card.y + 27,
            self.colors.text,
        );
        let close = Area::new(card.right() - BUTTON - 12, card.y + 12, BUTTON, BUTTON);
        let hovered = self.target(Target::Key(Code::Escape), close);
        self.icon(
            Icon::X,
            close,
            if hovered {
                self.colors.text
            } else {
                self.colors.dim
            },
        );
        Area::new(
            card.x + PADDING,
            card.y + TITLE_HEIGHT,
            width - 2 * PADDING,
            height - TITLE_HEIGHT - PADDING,
        )
    }

    fn form(&mut self, form: &Form, scroll: &mut i32) {
        let colors = self.colors;
        let room = self.room(DIALOG_WIDTH);
        let hint = self.surface.fonts.wrapped(Font::SMALL, &form.hint, room, 8);
        let error =
            self.surface
                .fonts
                .wrapped(Font::BODY, form.error.as_deref().unwrap_or(""), room, 8);
        let height = form.fields.len() as i32 * FIELD_HEIGHT
            + (hint.len() + error.len()) as i32 * LINE
            + BUTTONS_HEIGHT
            + 4;
        let listing = match form.wants_path() || form.suggestions.is_some() {
            true => Ui::listing_height(self.window.height - height - TITLE_HEIGHT - 3 * PADDING),
            false => 0,
        };
        let body = self.panel(form.title, DIALOG_WIDTH, height + listing, Target::Nothing);
        let labels = form.fields.iter().map(|field| field.label);
        let labels = self.surface.fonts.widest(Font::BODY, labels) + 14;
        let mut y = body.y;
        for (index, field) in form.fields.iter().enumerate() {
            let (area, focused) = (
                Area::new(body.x + labels, y, body.width - labels, 32),
                index == form.focus,
            );
            self.surface.text(
                Font::BODY,
                field.label,
                body.x,
                y + 16,
                if focused { colors.text } else { colors.dim },
            );
            self.field(field, index, area, focused);
            y += FIELD_HEIGHT;
        }
        self.listing(form, Area::new(body.x, y, body.width, listing), scroll);
        if let Some(rows) = &form.suggestions {
            self.rows(
                rows,
                Area::new(body.x, y, body.width, listing - 8),
                SUGGESTION_HEIGHT,
                scroll,
            );
        }
        y += listing;
        y = self.lines(Font::SMALL, &hint, body.x, y, colors.dim);
        self.lines(Font::BODY, &error, body.x, y + 4, colors.danger);
        self.buttons(
            body,
            &[
                ("OK", Target::Key(Code::Enter)),
                ("Cancel", Target::Key(Code::Escape)),
            ],
            0,
        );
    }

    /// A line to type on, or a row of choices.
    fn field(&mut self, field: &Field, index: usize, area: Area, focused: bool) {
        let colors = self.colors;
        self.target(Target::Field(index, None), area);
        self.text_field(field, area, focused && field.choices.is_empty());
        if field.choices.is_empty() {
            return;
        }
        let edge = if focused { colors.accent } else { colors.edge };
        self.boxed(area, colors.well, edge);
        let width = (area.width - 6) / field.choices.len() as i32;
        for (choice, name) in field.choices.iter().enumerate() {
            let segment = Area::new(area.x + 3 + choice as i32 * width, area.y + 3, width, 26);
            let hovered = self.target(Target::Field(index, Some(choice)), segment);
            let chosen = field.text == *name;
            self.highlight(segment, 4, chosen, hovered);
            let color = if chosen { colors.text } else { colors.dim };
            self.surface.centred(Font::BODY, name, segment, color);
        }
    }

    fn report(&mut self, title: &str, text: &str, scroll: &mut i32) {
        let room = self.room(REPORT_WIDTH);
        let fonts = &mut self.surface.fonts;
        let lines = fonts.wrapped(Font::FIXED, text, room, MAX_REPORT_LINES);
        let width = fonts.widest(Font::FIXED, &lines).max(DIALOG_WIDTH);
        let height = lines.len() as i32 * LINE;
        let body = self.panel(
            title,
            width,
            height + BUTTONS_HEIGHT,
            Target::Key(Code::Escape),
        );
        let page = Area {
            height: (body.height - BUTTONS_HEIGHT).max(LINE),
            ..body
        };
        self.scrolled(page, scroll, height);
        let first = (*scroll / LINE) as usize;
        let in_sight = &lines[first..lines.len().min(first + (page.height / LINE) as usize + 2)];
        self.surface.clip = page.within(self.window);
        self.lines(
            Font::FIXED,
            in_sight,
            page.x,
            page.y - *scroll % LINE,
            self.colors.text,
        );
        self.surface.clip = self.window;
        let buttons = [
            ("Copy", Target::CopyText),
            ("Close", Target::Key(Code::Escape)),
        ];
        self.buttons(body, &buttons, 1);
    }

    fn question(&mut self, question: &Question) {
        let lines =
            self.surface
                .fonts
                .wrapped(Font::BODY, &question.text, self.room(DIALOG_WIDTH), 8);
        let body = self.panel(
            question.title,
            DIALOG_WIDTH,
            lines.len() as i32 * LINE + BUTTONS_HEIGHT + 6,
            Target::Nothing,
        );
        self.lines(Font::BODY, &lines, body.x, body.y, self.colors.text);
        let answers: Vec<_> = question
            .answers
            .iter()
            .enumerate()
            .map(|(index, &answer)| (answer, Target::Choice(index)))
            .collect();
        self.buttons(body, &answers, question.focus);
    }

    /// A row of buttons in the bottom right of `body`.
    pub fn buttons(&mut self, body: Area, buttons: &[(&str, Target)], primary: usize) {
        let width = (body.width / buttons.len() as i32).min(100);
        for (index, &(label, target)) in buttons.iter().enumerate() {
            let x = body.right() - (buttons.len() - index) as i32 * width + 8;
            self.button(
                label,
                Area::new(x, body.bottom() - 32, width - 8, 32),
                target,
                index == primary,
            );
        }
    }
}
