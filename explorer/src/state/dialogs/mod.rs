//! The panel that takes the keys until it is closed, if one is open.

mod editor;
mod field;
mod forms;
mod list;
mod paths;

use std::path::PathBuf;

use super::actions::Group;
use super::keys::{Code, Key};
use crate::protocol::{Command, Edit, Source};
pub use editor::Editor;
pub use field::Field;
pub use forms::{Form, Listing, expand_home};
pub(super) use forms::{Leaving, Purpose, new_rule, signed};
pub(super) use list::Pick;
pub use list::{List, ListKind, Row, Rows};

const DISCARD: &str = "Discard";
/// The lines that a page key moves by.
const PAGE: usize = 10;

#[derive(Clone, Debug)]
pub enum Dialog {
    Form(Form),
    Question(Question),
    Report { title: &'static str, text: String },
    List(List),
    Comments(Editor),
    Help,
}

#[derive(Clone, Debug)]
pub struct Question {
    pub title: &'static str,
    pub text: String,
    /// The first is the yes. Each is also chosen by its first letter, and Escape chooses the last.
    pub answers: &'static [&'static str],
    pub focus: usize,
    subject: Subject,
}

/// What a question is about.
#[derive(Clone, Debug)]
pub(super) enum Subject {
    /// With the form that led here.
    Unsaved(Leaving, Option<Box<Form>>),
    Overwrite(PathBuf, Option<Leaving>),
    Recover(Vec<Source>),
}

/// What one of a question's answers means.
#[derive(Clone, Copy)]
pub(super) enum Answer {
    /// Save, replace or recover.
    Yes,
    Discard,
    Cancel,
}

/// What a dialog leaves for the explorer to do.
pub(super) enum Response {
    Submit(Form),
    Answer(Subject, Answer),
    Pick(Pick),
    RemoveBookmark(usize),
    OpenMenu(Group),
    Send(Command),
    /// The key has closed the dialog, and is to do its usual job too.
    Pass(Key),
}

#[derive(Default)]
pub(super) struct Dialogs {
    open: Option<Dialog>,
}

impl Dialogs {
    pub fn open(&self) -> Option<&Dialog> {
        self.open.as_ref()
    }

    pub fn show(&mut self, dialog: Dialog) {
        self.open = Some(dialog);
    }

    /// Shows a form again, with why its answer was refused.
    pub fn refuse(&mut self, form: Form, reason: &str) {
        let error = Some(crate::words::plain(reason));
        self.show(Dialog::Form(Form { error, ..form }));
    }

    pub fn ask(&mut self, subject: Subject, text: String) {
        let (title, answers): (_, &[_]) = match subject {
            Subject::Unsaved(..) => ("Save your edits?", &["Save", DISCARD, "Cancel"]),
            Subject::Overwrite(..) => ("Replace the file?", &["Replace", "Cancel"]),
            Subject::Recover(_) => ("Recover your edits?", &["Recover", DISCARD, "Later"]),
        };
        self.show(Dialog::Question(Question {
            title,
            text: crate::words::plain(&text),
            answers,
            focus: 0,
            subject,
        }));
    }

    /// Takes one of a question's answers, a line of a list, or one of a form's candidates.
    pub fn choose(&mut self, index: usize) -> Option<Response> {
        match self.open.take()? {
            Dialog::Question(question) => {
                let answer = match question.answers.get(index) {
                    Some(&DISCARD) => Answer::Discard,
                    _ if index == 0 => Answer::Yes,
                    _ => Answer::Cancel,
                };
                return Some(Response::Answer(question.subject, answer));
            }
            Dialog::List(list) => match list.rows.get(index) {
                Some(row) => return Some(Response::Pick(row.pick.clone())),
                None => self.show(Dialog::List(list)),
            },
            Dialog::Comments(mut editor) => {
                editor.go_to(index, usize::MAX);
                self.show(Dialog::Comments(editor));
            }
            Dialog::Form(mut form) => {
                match form.take_suggestion(index) || form.choose_candidate(index) {
                    true => return Some(Response::Submit(form)),
                    false => self.show(Dialog::Form(form)),
                }
            }
            other => self.show(other),
        }
        None
    }

    /// Moves to a field of the open form, and makes one of its choices.
    pub fn focus(&mut self, field: usize, choice: Option<usize>) {
        if let Some(Dialog::Form(form)) = &mut self.open {
            form.focus = field.min(form.fields.len() - 1);
            if let Some(choice) = choice {
                form.fields[form.focus].choose(choice);
            }
        }
    }

    pub fn type_text(&mut self, text: &str) {
        match &mut self.open {
            Some(Dialog::Form(form)) => {
                form.fields[form.focus].insert(text.trim());
                form.edited();
            }
            Some(Dialog::List(list)) => list.edit(|search| search.insert(text.trim())),
            Some(Dialog::Comments(editor)) => editor.insert(text),
            _ => {}
        }
    }

    pub fn set_text(&mut self, field: usize, text: &str) {
        match &mut self.open {
            Some(Dialog::Form(form)) if field < form.fields.len() => {
                form.focus = field;
                form.fields[field].replace(text);
                form.edited();
            }
            Some(Dialog::List(list)) => list.edit(|search| search.replace(text)),
            Some(Dialog::Comments(editor)) => editor.replace(text),
            _ => {}
        }
    }

    pub fn suggest(&mut self, rows: Vec<Row>) {
        if let Some(Dialog::Form(form)) = &mut self.open {
            form.suggestions = Some(Rows::new(rows, None));
        }
    }

    /// Closes the comments or a label's form, if one is open. The response makes an edit of its text.
    pub fn close_typing(&mut self) -> Option<Response> {
        let is_typing = |dialog: &mut Dialog| match dialog {
            Dialog::Form(form) => matches!(form.purpose, Purpose::Label(_)),
            other => matches!(other, Dialog::Comments(_)),
        };
        match self.open.take_if(is_typing)? {
            Dialog::Comments(editor) => Some(Response::Send(Command::Edit(Edit::Comments(
                editor.finish()?,
            )))),
            Dialog::Form(form) if !form.fields[0].text.trim().is_empty() => {
                Some(Response::Submit(form))
            }
            _ => None,
        }
    }

    pub fn set_listing(&mut self, listing: Listing) {
        if let Some(Dialog::Form(form)) = &mut self.open {
            form.listing = Some(listing);
        }
    }

    pub fn press(&mut self, key: Key) -> Option<Response> {
        match (self.open.as_mut()?, key.code) {
            (Dialog::Question(question), _) => {
                return question.press(key).and_then(|it| self.choose(it));
            }
            (Dialog::Comments(_), Code::Escape) => return self.close_typing(),
            (_, Code::Escape) | (Dialog::Help | Dialog::Report { .. }, Code::Enter) => {
                self.open = None
            }
            (Dialog::Form(form), Code::Enter) => {
                let mut form = form.clone();
                let chosen = form.suggestions.as_ref().and_then(Rows::chosen);
                chosen.map(|index| form.take_suggestion(index));
                self.open = None;
                return Some(Response::Submit(form));
            }
            (
                Dialog::Form(_)
                | Dialog::Comments(_)
                | Dialog::List(List {
                    search: Some(_), ..
                }),
                Code::Char('v'),
            ) if key.ctrl => {
                return Some(Response::Send(Command::ReadText));
            }
            (Dialog::Comments(editor), _) => editor.press(key),
            (Dialog::List(_), _) => return self.press_in_list(key),
            (
                Dialog::Form(Form {
                    suggestions: Some(rows),
                    ..
                }),
                Code::Up | Code::Down | Code::PageUp | Code::PageDown | Code::Tab,
            ) => {
                rows.press(key);
            }
            (Dialog::Form(form), Code::Tab) if form.wants_path() => form.complete(),
            (Dialog::Form(form), Code::Tab | Code::Up | Code::Down) => {
                form.focus = moved(form.focus, form.fields.len(), key, Code::Up, Code::Down);
            }
            (Dialog::Form(form), _) => {
                form.fields[form.focus].press(key);
                form.edited();
            }
            (Dialog::Report { text, .. }, Code::Char('c')) if key.ctrl => {
                return Some(Response::Send(Command::WriteText(text.clone())));
            }
            (Dialog::Help | Dialog::Report { .. }, _) => {
                self.open = None;
                return Some(Response::Pass(key));
            }
        }
        None
    }

    fn press_in_list(&mut self, key: Key) -> Option<Response> {
        let Some(Dialog::List(list)) = &mut self.open else {
            return None;
        };
        let chosen = list.rows.chosen()?;
        match (list.kind, key.code) {
            _ if list.rows.press(key) => {}
            (_, Code::Enter) => return self.choose(chosen),
            (ListKind::Commands | ListKind::Recent | ListKind::Patterns, _) => {
                list.edit(|search| search.press(key))
            }
            (ListKind::Menu(group), Code::Left | Code::Right) => {
                let next = moved(
                    group as usize,
                    Group::MENUS.len(),
                    key,
                    Code::Left,
                    Code::Right,
                );
                return Some(Response::OpenMenu(Group::MENUS[next]));
            }
            (ListKind::Bookmarks, Code::Delete | Code::Backspace) => {
                return Some(Response::RemoveBookmark(chosen));
            }
            (ListKind::Bookmarks, Code::Char(digit @ '1'..='9')) => {
                let line = digit as usize - '1' as usize;
                list.rows.get(line).filter(|row| row.is_bookmark())?;
                return self.choose(line);
            }
            (ListKind::Bookmarks, _) => {}
            (ListKind::Census, Code::Char('c')) if key.ctrl => {
                return Some(Response::Send(Command::WriteText(list.as_text())));
            }
            (ListKind::Census | ListKind::Menu(_), _) => {
                self.open = None;
                return Some(Response::Pass(key));
            }
        }
        None
    }
}

impl Question {
    /// The answer that a key gives, if any.
    fn press(&mut self, key: Key) -> Option<usize> {
        let count = self.answers.len();
        self.focus = moved(self.focus, count, key, Code::Left, Code::Right);
        match key.code {
            Code::Enter | Code::Char(' ') => Some(self.focus),
            Code::Escape => Some(count - 1),
            Code::Char(c) if !key.ctrl => {
                let starts = |answer: &&str| answer.starts_with(c.to_ascii_uppercase());
                self.answers.iter().position(starts)
            }
            _ => None,
        }
    }
}

/// Where a key moves the focus to, among `count` places in a ring.
fn moved(focus: usize, count: usize, key: Key, back: Code, forward: Code) -> usize {
    match key.code {
        code if code == back || (code == Code::Tab && key.shift) => (focus + count - 1) % count,
        code if code == forward || code == Code::Tab => (focus + 1) % count,
        _ => focus,
    }
}
