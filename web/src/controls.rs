//! What the page's controls show, read from the explorer.

use std::collections::HashMap;
use std::fmt::Write;

use hashlife_explorer::queue::Progress;
use hashlife_explorer::{ACTIONS, Action, Dialog, Explorer, Field, Group, Row, Rows, Tool};
use hashlife_picture::Theme;
use serde::Serialize;

use crate::keys;
use crate::messages::{Event, Place};

/// The side in pixels of the picture beside a line of a list.
const PICTURE_SIDE: u32 = 48;
/// Of a longer list, only the first lines are shown until it is searched.
const MAX_ROWS: usize = 200;

/// A row of the table of actions.
#[derive(Serialize)]
pub struct Command {
    name: &'static str,
    label: &'static str,
    group: String,
    icon: Option<String>,
    /// Each key as it is shown, and as the browser names it.
    keys: Vec<(String, String)>,
}

pub fn commands(explorer: &Explorer) -> Event {
    let offered = ACTIONS.iter().filter(|entry| explorer.offers(entry.action));
    let commands = offered.map(|entry| Command {
        name: entry.name,
        label: entry.label,
        group: format!("{:?}", entry.group),
        icon: entry.icon.map(|icon| format!("{icon:?}")),
        keys: explorer
            .keymap()
            .keys(entry.action)
            .map(|key| (key.to_string(), keys::name(key)))
            .collect(),
    });
    Event::Commands {
        commands: commands.collect(),
        menus: Group::MENUS.map(|group| format!("{group:?}")).into(),
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Controls {
    name: String,
    is_unsaved: bool,
    /// Whether the cells that are shown can be had again from the file of the last [`Event::Keep`].
    is_kept: bool,
    is_dark: bool,
    generation: String,
    population: String,
    place: Option<Place>,
    /// Each with its label, its value, and the action that changes it.
    status: Vec<(&'static str, String, &'static str)>,
    cell: Option<String>,
    selection: Option<String>,
    /// The actions that are switched on, and those that have nothing to work on.
    on: Vec<&'static str>,
    idle: Vec<&'static str>,
    /// Whether a drag moves the view.
    pans: bool,
    /// The state that is drawn, and the highest.
    pen: [u16; 2],
    /// From 0 to 1, if there is any history to go through.
    timeline: Option<f64>,
    /// Its text, and whether it is an error.
    notice: Option<(String, bool)>,
    /// What is being done, and the percentage that is done.
    progress: Option<(String, Option<u8>)>,
}

impl Controls {
    pub fn of(explorer: &Explorer, progress: Option<&Progress>, is_kept: bool) -> Controls {
        let frame = explorer.frame();
        let names = |such: &dyn Fn(Action) -> bool| {
            ACTIONS
                .iter()
                .filter(|it| such(it.action))
                .map(|it| it.name)
                .collect()
        };
        Controls {
            name: frame.name.clone(),
            is_unsaved: frame.unsaved,
            is_kept,
            is_dark: explorer.preferences().style.theme == Theme::Dark,
            generation: frame.snapshot.generation().to_string(),
            population: frame.snapshot.population().to_string(),
            place: explorer.place().map(Place::of),
            status: explorer
                .status()
                .map(|(label, value, action)| (label, value, action.entry().name))
                .into(),
            cell: explorer.describe_cell(),
            selection: explorer.describe_selection(),
            on: names(&|action| explorer.is_on(action)),
            idle: names(&|action| !explorer.is_useful(action)),
            pans: explorer.tool_in_effect() == Tool::Move,
            pen: [explorer.pen().into(), frame.snapshot.rule().states() - 1],
            timeline: (frame.timeline.len() > 1).then(|| explorer.document().timeline_position()),
            notice: explorer.notice().map(|it| (it.text.clone(), it.is_error)),
            progress: progress.map(|it| (it.text.clone(), it.percent)),
        }
    }
}

/// Any dialog. Each kind leaves some parts empty.
#[derive(Clone, Default, PartialEq, Serialize)]
pub struct Panel {
    kind: &'static str,
    title: String,
    text: String,
    error: Option<String>,
    fields: Vec<Entry>,
    lines: Vec<Line>,
    chosen: Option<usize>,
    answers: Vec<&'static str>,
}

#[derive(Clone, PartialEq, Serialize)]
struct Entry {
    label: &'static str,
    text: String,
    placeholder: &'static str,
    /// Whether typing replaces the text.
    selected: bool,
    choices: &'static [&'static str],
}

#[derive(Clone, PartialEq, Serialize)]
struct Line {
    label: String,
    detail: String,
    action: Option<&'static str>,
    /// The outline of its cells, as an SVG path.
    picture: Option<String>,
}

/// Reads panels. It keeps their pictures while they are open.
#[derive(Default)]
pub struct Panels {
    pictures: HashMap<String, Option<String>>,
}

impl Panels {
    pub fn read(&mut self, explorer: &Explorer) -> Option<Panel> {
        let Some(dialog) = explorer.dialog() else {
            self.pictures.clear();
            return None;
        };
        let plain = |kind, title: &str, text: &str| Panel {
            kind,
            title: title.into(),
            text: text.into(),
            ..Panel::default()
        };
        Some(match dialog {
            Dialog::Form(form) => Panel {
                error: form.error.clone(),
                fields: form.fields.iter().map(entry).collect(),
                lines: form
                    .suggestions
                    .iter()
                    .flat_map(|rows| self.lines(rows))
                    .collect(),
                chosen: form.suggestions.as_ref().and_then(Rows::chosen),
                ..plain("form", form.title, &form.hint)
            },
            Dialog::Question(question) => Panel {
                answers: question.answers.into(),
                ..plain("question", question.title, &question.text)
            },
            Dialog::List(list) => Panel {
                fields: list.search.iter().map(entry).collect(),
                lines: self.lines(&list.rows),
                chosen: list.rows.chosen(),
                ..plain(
                    if explorer.menu().is_some() {
                        "menu"
                    } else {
                        "list"
                    },
                    &list.title(),
                    &list.text,
                )
            },
            Dialog::Report { title, text } => plain("report", title, text),
            Dialog::Comments(editor) => plain("comments", "Comments", &editor.lines().join("\n")),
            Dialog::Help => plain("help", "Keys", ""),
        })
    }

    fn lines(&mut self, rows: &Rows) -> Vec<Line> {
        let line = |row: &Row| Line {
            label: row.label.clone(),
            detail: row.detail.clone(),
            action: row.action().map(|action| action.entry().name),
            picture: (self.pictures.entry(row.label.clone()))
                .or_insert_with(|| outline(row))
                .clone(),
        };
        rows.iter().take(MAX_ROWS).map(line).collect()
    }
}

fn entry(field: &Field) -> Entry {
    Entry {
        label: field.label,
        text: field.text.clone(),
        placeholder: field.placeholder,
        selected: field.selected,
        choices: field.choices,
    }
}

fn outline(row: &Row) -> Option<String> {
    let pixels = row.painted(PICTURE_SIDE, Theme::Dark)?;
    let mut path = String::new();
    // The picture has a margin, so its first pixel is of the background.
    let is_live = |pixel: &u32| *pixel != pixels[0];
    for (y, pixels) in pixels.chunks_exact(PICTURE_SIDE as usize).enumerate() {
        let mut x = 0;
        for run in pixels.chunk_by(|a, b| is_live(a) == is_live(b)) {
            if is_live(&run[0]) {
                write!(path, "M{x} {y}h{0}v1h-{0}z", run.len()).ok()?;
            }
            x += run.len();
        }
    }
    Some(path)
}
