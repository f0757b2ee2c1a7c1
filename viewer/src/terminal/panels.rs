//! The explorer's dialogs, as boxes of text.

use hashlife_explorer::{
    Action, Dialog, Editor, Explorer, Field, Form, Group, List, ListKind, Question, Rows, words,
};

use super::bars::BAR_ROWS;
use super::help::{HELP_COLUMNS, help};
use super::screen::{Ink, Inks, Line, Screen, width, wrap};

const PANEL_COLUMNS: usize = 64;
/// The rows of a panel that are not for the lines of its list: its frame, its head and its foot.
const TRIM_ROWS: usize = 8;

#[derive(Default)]
struct Panel {
    lines: Vec<Line>,
    /// The column and line of the caret.
    caret: Option<(usize, usize)>,
}

impl Panel {
    fn paragraph(&mut self, text: &str, room: usize, ink: Ink) {
        self.lines
            .extend(wrap(text, room).into_iter().map(|line| vec![(line, ink)]));
    }
}

/// Draws a dialog in the middle of the picture, and brings `scroll` back into range.
pub(super) fn draw(explorer: &Explorer, dialog: &Dialog, scroll: &mut usize, screen: &mut Screen) {
    let inks = screen.inks;
    let most = screen.columns.saturating_sub(4).max(1);
    let mut room = most.min(PANEL_COLUMNS);
    let mut panel = Panel::default();
    let rows = screen.rows.saturating_sub(BAR_ROWS + TRIM_ROWS).max(1);
    let title = match dialog {
        Dialog::Form(form) => fill_form(&mut panel, form, room, rows, inks),
        Dialog::Question(question) => fill_question(&mut panel, question, room, inks),
        Dialog::Report { title, text } => {
            panel.paragraph(text, room, inks.text);
            title
        }
        Dialog::List(list) => {
            fill_list(&mut panel, explorer, list, room, rows, inks);
            &list.title()
        }
        Dialog::Comments(editor) => fill_comments(&mut panel, editor, room, rows, inks),
        Dialog::Help => {
            let columns = (most / HELP_COLUMNS).clamp(1, 4);
            room = most.min(columns * HELP_COLUMNS);
            panel.lines = help(explorer, columns, inks);
            "Keys"
        }
    };
    frame(&panel, title, room, scroll, screen);
}

/// Draws the lines of a panel that are in sight, in a box that is `room` columns wide inside.
fn frame(panel: &Panel, title: &str, room: usize, scroll: &mut usize, screen: &mut Screen) {
    let inks = screen.inks;
    let rows = screen.rows.saturating_sub(BAR_ROWS);
    let height = panel.lines.len().min(rows.saturating_sub(2).max(1));
    let hidden = panel.lines.len() - height;
    *scroll = panel.caret.map_or(*scroll, |(_, line)| line).min(hidden);
    let (left, top) = (
        screen.columns.saturating_sub(room + 4) / 2,
        rows.saturating_sub(height + 2) / 2,
    );
    let end = left + room + 4;
    let edge = "─".repeat(room + 2);
    screen.text(left, top, end, &format!("┌{edge}┐"), inks.dim);
    screen.text(left + 2, top, end - 1, &format!(" {title} "), inks.text);
    for (row, line) in (top + 1..).zip(&panel.lines[*scroll..][..height]) {
        screen.text(left, row, end, &format!("│ {:room$} │", ""), inks.dim);
        line.iter().fold(left + 2, |column, (text, ink)| {
            screen.text(column, row, end - 2, text, *ink)
        });
    }
    screen.text(left, top + height + 1, end, &format!("└{edge}┘"), inks.dim);
    if hidden > 0 && panel.caret.is_none() {
        screen.text(
            left + 2,
            top + height + 1,
            end - 1,
            " Up and Down scroll ",
            inks.accent,
        );
    }
    screen.cursor = panel
        .caret
        .map(|(column, line)| (left + 2 + column, top + 1 + line - *scroll));
}

fn fill_form(panel: &mut Panel, form: &Form, room: usize, rows: usize, inks: Inks) -> &'static str {
    let labels = form
        .fields
        .iter()
        .map(|field| field.label.len())
        .max()
        .unwrap_or(0)
        + 2;
    for (index, field) in form.fields.iter().enumerate() {
        let focused = index == form.focus;
        let mut line = vec![(
            format!("{:labels$}", field.label),
            if focused { inks.accent } else { inks.dim },
        )];
        let mut caret = 0;
        if field.choices.is_empty() {
            let text;
            (text, caret) = around_caret(field, room.saturating_sub(labels + 1));
            line.push((
                text.into(),
                if focused && field.selected {
                    inks.chosen
                } else {
                    inks.text
                },
            ));
        }
        line.extend(
            field
                .choices
                .iter()
                .map(|choice| option(choice, *choice == field.text, inks)),
        );
        if focused {
            panel.caret = Some((labels + caret, panel.lines.len()));
        }
        panel.lines.push(line);
    }
    if let Some(suggestions) = &form.suggestions {
        fill_rows(panel, suggestions, |_| false, room, rows, inks);
    }
    panel.lines.push(Line::new());
    match &form.error {
        Some(error) => panel.paragraph(error, room, inks.error),
        None => panel.paragraph(&form.hint, room, inks.dim),
    }
    form.title
}

/// The end of a field's text that keeps its caret within `room` columns, and the caret's column.
pub(super) fn around_caret(field: &Field, room: usize) -> (&str, usize) {
    let before = &field.text[..field.cursor];
    let starts = before.char_indices().rev().map(|(at, _)| at);
    let start = starts
        .take_while(|&at| width(&before[at..]) <= room)
        .last()
        .unwrap_or(field.cursor);
    (&field.text[start..], width(&before[start..]))
}

fn fill_question(panel: &mut Panel, question: &Question, room: usize, inks: Inks) -> &'static str {
    panel.paragraph(&question.text, room, inks.text);
    let answers = question
        .answers
        .iter()
        .enumerate()
        .map(|(index, answer)| option(answer, index == question.focus, inks));
    panel.lines.extend([Line::new(), answers.collect()]);
    question.title
}

fn fill_list(
    panel: &mut Panel,
    explorer: &Explorer,
    list: &List,
    room: usize,
    rows: usize,
    inks: Inks,
) {
    if let ListKind::Menu(open) = list.kind {
        let names = Group::MENUS.map(|group| option(&format!("{group:?}"), group == open, inks));
        panel.lines.extend([names.into(), Line::new()]);
    }
    panel.paragraph(&list.text, room, inks.text);
    if let Some(search) = &list.search {
        let (text, caret) = around_caret(search, room.saturating_sub(1));
        panel.caret = Some((caret, panel.lines.len()));
        panel.lines.push(vec![match text {
            "" => (search.placeholder.into(), inks.dim),
            text => (text.into(), inks.text),
        }]);
    }
    let rows = (rows + 3).saturating_sub(panel.lines.len()).max(1);
    fill_rows(
        panel,
        &list.rows,
        |action| explorer.is_on(action),
        room,
        rows,
        inks,
    );
    match list.kind {
        ListKind::Bookmarks => {
            panel.paragraph("Enter goes there, and Delete removes it.", room, inks.dim)
        }
        ListKind::Census => panel.paragraph("Enter goes to such an object.", room, inks.dim),
        _ => {}
    }
}

/// As many of the lines as fit, around the chosen one.
fn fill_rows(
    panel: &mut Panel,
    all: &Rows,
    is_on: impl Fn(Action) -> bool,
    room: usize,
    rows: usize,
    inks: Inks,
) {
    let first = (all.chosen().unwrap_or(0) + 2)
        .min(all.iter().len())
        .saturating_sub(rows.max(2));
    for (index, row) in all.iter().enumerate().skip(first).take(rows.max(2)) {
        let mark = match index {
            0..9 if row.is_bookmark() => format!("{} ", index + 1),
            _ if row.action().is_some_and(&is_on) => "✓ ".into(),
            _ => "  ".into(),
        };
        let label = option(&row.label, all.chosen() == Some(index), inks);
        let gap = room
            .saturating_sub(2 + width(&label.0) + width(&row.detail))
            .max(1);
        let detail = format!("{:gap$}{}", "", row.detail);
        panel
            .lines
            .push(vec![(mark, inks.accent), label, (detail, inks.dim)]);
    }
}

fn fill_comments(
    panel: &mut Panel,
    editor: &Editor,
    room: usize,
    rows: usize,
    inks: Inks,
) -> &'static str {
    let (field, focus) = editor.focus();
    let lines = editor.lines().iter().enumerate();
    for (index, line) in lines.skip((focus + 1).saturating_sub(rows)).take(rows) {
        let mut line = words::plain(line);
        if index == focus {
            let (text, caret) = around_caret(field, room.saturating_sub(1));
            panel.caret = Some((caret, panel.lines.len()));
            line = text.into();
        }
        panel.lines.push(vec![(line, inks.text)]);
    }
    panel.lines.push(Line::new());
    panel.paragraph(
        "Escape keeps them, and Undo takes that back.",
        room,
        inks.dim,
    );
    "Comments"
}

/// The brackets mark the choice where there is no colour.
pub(super) fn option(name: &str, chosen: bool, inks: Inks) -> (String, Ink) {
    if chosen {
        (format!("[{name}]"), inks.chosen)
    } else {
        (format!(" {name} "), inks.text)
    }
}
