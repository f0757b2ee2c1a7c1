//! Many lines of text that the user edits: a pattern's comments.

use super::PAGE;
use super::field::Field;
use crate::state::keys::{Code, Key};

#[derive(Clone, Debug)]
pub struct Editor {
    /// The comments that it was opened with.
    original: Vec<String>,
    /// Never empty. A `Field` cleans up its text, so a line is taken from `field` only once edited.
    lines: Vec<String>,
    focus: usize,
    /// The line at `focus`.
    field: Field,
}

impl Editor {
    /// With the caret on a new line after the others.
    pub(in crate::state) fn new(comments: &[String]) -> Editor {
        Editor {
            original: comments.to_vec(),
            lines: [comments, &[String::new()]].concat(),
            focus: comments.len(),
            field: Field::default(),
        }
    }

    pub fn lines(&self) -> &[String] {
        &self.lines
    }

    /// The line that has the caret, and its number from 0.
    pub fn focus(&self) -> (&Field, usize) {
        (&self.field, self.focus)
    }

    /// The lines, less the empty one that `new` added. `None` if they are as they were.
    pub(super) fn finish(mut self) -> Option<Vec<String>> {
        self.lines.pop_if(|last| last.is_empty());
        Some(self.lines).filter(|lines| *lines != self.original)
    }

    pub(super) fn replace(&mut self, text: &str) {
        *self = Editor {
            original: std::mem::take(&mut self.original),
            ..Editor::new(&Vec::from_iter(text.lines().map(Into::into)))
        };
    }

    /// Puts the caret on a line, after so many characters if it has them.
    pub(super) fn go_to(&mut self, line: usize, column: usize) {
        self.focus = line.min(self.lines.len() - 1);
        self.field = Field::new("", &self.lines[self.focus]);
        self.field.selected = false;
        let start = self.field.text.char_indices().nth(column);
        self.field.cursor = start.map_or(self.field.text.len(), |(at, _)| at);
    }

    pub(super) fn insert(&mut self, text: &str) {
        for (index, line) in text.lines().enumerate() {
            if index > 0 {
                self.break_line();
            }
            self.edit(|field| field.insert(line));
        }
    }

    pub(super) fn press(&mut self, key: Key) {
        let Field {
            text,
            cursor,
            selected,
            ..
        } = &self.field;
        let column = text[..*cursor].chars().count();
        let is_at_start = *cursor == 0 && self.focus > 0 && !selected;
        let is_at_end = *cursor == text.len() && self.focus + 1 < self.lines.len() && !selected;
        match key.code {
            Code::Enter => self.break_line(),
            Code::Up => self.go_to(self.focus.saturating_sub(1), column),
            Code::Down => self.go_to(self.focus + 1, column),
            Code::PageUp => self.go_to(self.focus.saturating_sub(PAGE), column),
            Code::PageDown => self.go_to(self.focus + PAGE, column),
            Code::Left if is_at_start => self.go_to(self.focus - 1, usize::MAX),
            Code::Right if is_at_end => self.go_to(self.focus + 1, 0),
            Code::Backspace if is_at_start => self.join(self.focus - 1),
            Code::Delete if is_at_end => self.join(self.focus),
            _ => self.edit(|field| field.press(key)),
        }
    }

    fn edit(&mut self, edit: impl FnOnce(&mut Field)) {
        let before = self.field.text.clone();
        edit(&mut self.field);
        if self.field.text != before {
            self.lines[self.focus].clone_from(&self.field.text);
        }
    }

    fn break_line(&mut self) {
        let (first, rest) = self.field.text.split_at(self.field.cursor);
        self.lines
            .splice(self.focus..=self.focus, [first.into(), rest.into()]);
        self.go_to(self.focus + 1, 0);
    }

    /// Appends the line after `line` to it.
    fn join(&mut self, line: usize) {
        let column = self.lines[line].chars().count();
        let next = self.lines.remove(line + 1);
        self.lines[line] += &next;
        self.go_to(line, column);
    }
}
