//! Lines to choose from: a menu, the palette of commands, recent files, bookmarks, a census, and the
//! suggestions under a form.

use hashlife_engine::Snapshot;
use hashlife_picture::Theme;
use hashlife_picture::internal::{Camera, Color, Painter};

use super::PAGE;
use super::field::Field;
use crate::protocol::{Sought, Source};
use crate::state::actions::{Action, Group};
use crate::state::keys::{Code, Key};
use crate::words;

/// What choosing a line does.
#[derive(Clone, Debug)]
pub(in crate::state) enum Pick {
    Action(Action),
    Open(Source),
    Bookmark(usize),
    Object(Box<Sought>),
    /// Its label answers the form.
    Answer,
}

#[derive(Clone, Debug)]
pub struct Row {
    pub label: String,
    /// Such as an action's keys, or a file's folder.
    pub detail: String,
    pub picture: Option<Snapshot>,
    pub(in crate::state) pick: Pick,
}

impl Row {
    pub(in crate::state) fn new(label: &str, detail: &str, pick: Pick) -> Row {
        Row {
            label: words::plain(label),
            detail: words::plain(detail),
            picture: None,
            pick,
        }
    }

    pub fn action(&self) -> Option<Action> {
        match self.pick {
            Pick::Action(action) => Some(action),
            _ => None,
        }
    }

    /// Its picture, as rows of `side` pixels.
    pub fn painted(&self, side: u32, theme: Theme) -> Option<Vec<Color>> {
        let cells = self.picture.as_ref()?;
        let mut camera = Camera::new(side, side);
        camera.set_lattice(cells.rule().lattice());
        if let Some(bounds) = cells.bounds() {
            camera.fit_closely(bounds, f64::from(side / 6).log2());
        }
        let mut pixels = vec![0; (side * side) as usize];
        Painter::default().paint(cells, &camera, &theme.into(), &mut pixels);
        Some(pixels)
    }

    /// A bookmark has a number, and can be removed.
    pub fn is_bookmark(&self) -> bool {
        matches!(self.pick, Pick::Bookmark(_))
    }
}

#[derive(Clone, Debug)]
pub struct Rows {
    all: Vec<Row>,
    /// Indices into `all`: those that the search finds, the best first.
    found: Vec<usize>,
    /// An index into `found`.
    chosen: Option<usize>,
}

impl Rows {
    pub(in crate::state) fn new(all: Vec<Row>, chosen: Option<usize>) -> Rows {
        Rows {
            found: (0..all.len()).collect(),
            all,
            chosen,
        }
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Row> + Clone {
        self.found.iter().map(|&index| &self.all[index])
    }

    pub fn chosen(&self) -> Option<usize> {
        self.chosen
    }

    pub(super) fn get(&self, index: usize) -> Option<&Row> {
        self.iter().nth(index)
    }

    /// Keeps the lines that have every word of `text`, and moves the choice to `chosen`. A label that
    /// is the text comes first, then those that start with it, then those that have all its words.
    pub(super) fn search(&mut self, text: &str, chosen: Option<usize>) {
        let text = text.trim().to_lowercase();
        let has_all = |within: &str| text.split_whitespace().all(|word| within.contains(word));
        let rank = |row: &Row| {
            let label = row.label.to_lowercase();
            let name = row.action().map_or("", |action| action.entry().name);
            let is_found = has_all(&format!("{label} {name} {}", row.detail.to_lowercase()));
            is_found.then(|| (label != text, !label.starts_with(&text), !has_all(&label)))
        };
        let ranked = self
            .all
            .iter()
            .enumerate()
            .filter_map(|(index, row)| Some((rank(row)?, index)));
        let mut ranked = Vec::from_iter(ranked);
        ranked.sort();
        self.found = ranked.into_iter().map(|(_, index)| index).collect();
        self.chosen = chosen;
    }

    /// False if the key is not one that moves along the lines.
    pub(super) fn press(&mut self, key: Key) -> bool {
        let count = self.found.len().max(1);
        let is_back = key.code == Code::Up || key.code == Code::Tab && key.shift;
        self.chosen = Some(match (key.code, self.chosen) {
            (_, chosen) if is_back => (chosen.unwrap_or(0) + count - 1) % count,
            (Code::Down | Code::Tab, chosen) => chosen.map_or(0, |it| (it + 1) % count),
            (Code::PageUp, chosen) => chosen.unwrap_or(0).saturating_sub(PAGE),
            (Code::PageDown, chosen) => (chosen.unwrap_or(0) + PAGE).min(count - 1),
            _ => return false,
        });
        true
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ListKind {
    Menu(Group),
    Commands,
    Recent,
    Patterns,
    Bookmarks,
    Census,
}

#[derive(Clone, Debug)]
pub struct List {
    pub kind: ListKind,
    /// What stands above the lines.
    pub text: String,
    pub search: Option<Field>,
    pub rows: Rows,
}

impl List {
    pub(in crate::state) fn new(kind: ListKind, rows: Vec<Row>, chosen: usize) -> List {
        let search = Field {
            placeholder: "Type to search",
            ..Field::default()
        };
        List {
            kind,
            text: String::new(),
            search: matches!(
                kind,
                ListKind::Commands | ListKind::Recent | ListKind::Patterns
            )
            .then_some(search),
            rows: Rows::new(rows, Some(chosen)),
        }
    }

    pub fn title(&self) -> String {
        match self.kind {
            ListKind::Menu(group) => format!("{group:?}"),
            ListKind::Recent => "Recent files".into(),
            kind => format!("{kind:?}"),
        }
    }

    /// Changes the search, if there is one.
    pub(super) fn edit(&mut self, edit: impl FnOnce(&mut Field)) {
        if let Some(search) = &mut self.search {
            edit(search);
            self.rows.search(&search.text, Some(0));
        }
    }

    /// All of it, for the clipboard.
    pub(super) fn as_text(&self) -> String {
        let rows = self
            .rows
            .iter()
            .map(|row| format!("\n{}\t{}", row.label, row.detail));
        [self.text.clone()].into_iter().chain(rows).collect()
    }
}
