//! What the lists hold, and what choosing from them does.

use std::collections::HashSet;
use std::path::PathBuf;

use hashlife_engine::internal::named_rules;
use hashlife_engine::{Point, Rule, Snapshot};

use super::dialogs::{Dialog, List, ListKind, Pick, Row};
use super::{ACTIONS, Action, Explorer, Group, Request};
use crate::protocol::{Census, Command, Sought, Source};
use crate::words;

/// These come before the hundreds of other rules.
const FAMILIAR_RULES: [&str; 8] = [
    "Life",
    "LifeHistory",
    "HighLife",
    "Day & Night",
    "Seeds",
    "tlife",
    "Brian's Brain",
    "WireWorld",
];

impl Explorer {
    /// Opens one of the menus. Any other dialog has to be closed first.
    pub fn open_menu(&mut self, group: Group) {
        if self.dialogs.open().is_none() || self.menu().is_some() {
            let rows = self.action_rows(|it| it == group);
            self.list(List::new(ListKind::Menu(group), rows, 0));
        }
    }

    /// The menu that is open.
    pub fn menu(&self) -> Option<Group> {
        match self.dialogs.open()? {
            Dialog::List(List {
                kind: ListKind::Menu(group),
                ..
            }) => Some(*group),
            _ => None,
        }
    }

    /// Answers [`Request::ListRecent`], with the latest first.
    pub fn list_recent(&mut self, files: Vec<PathBuf>) {
        let row = |file: PathBuf| {
            let folder = file
                .parent()
                .unwrap_or(&file)
                .to_string_lossy()
                .into_owned();
            Row::new(
                &words::file_name(&file),
                &folder,
                Pick::Open(Source::File(file)),
            )
        };
        match files.is_empty() {
            true => self.say("No files have been opened or saved yet"),
            false => self.list(List::new(
                ListKind::Recent,
                files.into_iter().map(row).collect(),
                0,
            )),
        }
    }

    /// Answers [`Request::Browse`] with the built-in patterns alone. `read` gives the cells of an RLE.
    pub fn list_builtins(&mut self, read: impl Fn(&str) -> Option<Snapshot>) {
        let rows = hashlife_patterns::all().iter().map(|it| Row {
            picture: read(it.rle),
            ..Row::new(
                it.title,
                &it.description(),
                Pick::Open(Source::Builtin(it.name)),
            )
        });
        self.list(List::new(ListKind::Patterns, rows.collect(), 0));
    }

    /// Answers [`Request::ListRules`]. The rules that are known by name are added.
    pub fn suggest_rules(&mut self, recent: &[String], installed: &[String]) {
        let recent = recent.iter().map(|name| (name.as_str(), "recent"));
        let installed = installed.iter().map(|name| (name.as_str(), "installed"));
        let familiar =
            FAMILIAR_RULES.map(|name| named_rules().find(|it| it.0 == name).unwrap_or((name, "")));
        let rules = recent
            .chain(familiar)
            .chain(installed)
            .chain(named_rules().map(|it| (it.0, it.1)));
        let mut seen = HashSet::new();
        let rules = rules.filter(|(name, _)| seen.insert(*name));
        (self.dialogs).suggest(
            rules
                .map(|(name, detail)| Row::new(name, detail, Pick::Answer))
                .collect(),
        );
        self.changed = true;
    }

    pub fn remove_bookmark(&mut self, index: usize) {
        let mut bookmarks = self.bookmarks().to_vec();
        if index < bookmarks.len() {
            bookmarks.remove(index);
            self.set_bookmarks(self.front_tab(), bookmarks);
            self.requests
                .push(Request::StoreBookmarks(self.front_tab()));
            self.list_bookmarks(index);
        }
    }

    pub(super) fn list_commands(&mut self) {
        self.list(List::new(ListKind::Commands, self.action_rows(|_| true), 0));
    }

    pub(super) fn list_bookmarks(&mut self, chosen: usize) {
        let bookmarks = self.bookmarks().iter().enumerate().map(|(index, it)| {
            let time = it
                .generation
                .as_ref()
                .map(|it| format!("generation {}", words::count(it)));
            Row::new(&it.name, &time.unwrap_or_default(), Pick::Bookmark(index))
        });
        let mut rows = Vec::from_iter(bookmarks);
        rows.push(self.action_row(Action::AddBookmark));
        self.list(List::new(ListKind::Bookmarks, rows, chosen));
    }

    /// Of each kind, the object that is nearest to `near` comes first.
    pub(super) fn list_census(&mut self, census: Census, near: &Point) {
        let rows = census.kinds.into_iter().map(|(entry, picture)| {
            let label = format!(
                "{} × {}",
                words::grouped(entry.count),
                entry.name.unwrap_or(&entry.apgcode)
            );
            let detail = entry
                .name
                .map(|_| entry.apgcode.clone())
                .unwrap_or_default();
            let sought = Sought {
                entry,
                generation: census.generation.clone(),
                near: near.clone(),
                passed: 0,
            };
            Row {
                picture,
                ..Row::new(&label, &detail, Pick::Object(sought.into()))
            }
        });
        self.list(List {
            text: census.summary,
            ..List::new(ListKind::Census, rows.collect(), 0)
        });
    }

    pub(super) fn pick(&mut self, pick: Pick) {
        match pick {
            Pick::Action(action) => self.perform(action),
            Pick::Open(source) => self.open(source, None),
            Pick::Bookmark(index) => {
                let tab = self.tabs.front_mut();
                if let Some(bookmark) = tab.view.bookmarks().get(index).cloned() {
                    tab.visit(bookmark, &mut self.outbox);
                }
            }
            Pick::Object(sought) => self.seek(*sought),
            Pick::Answer => {}
        }
    }

    pub(super) fn seek(&mut self, sought: Sought) {
        self.tabs.front_mut().sought = Some(sought.clone());
        self.pause_and(Command::FindObject(sought));
    }

    /// For a rule whose table came inside a pattern, a sentence on how to keep it for other patterns.
    pub(super) fn offer_to_keep(&self, rule: &Rule) -> Option<String> {
        let key = self.keymap.name(Action::KeepRule);
        let name = rule.with_grid(None);
        (rule.is_embedded() && self.offers(Action::KeepRule))
            .then(|| format!("{key} keeps the rule {name} for other patterns"))
    }

    fn action_rows(&self, such: impl Fn(Group) -> bool) -> Vec<Row> {
        let entries = ACTIONS
            .iter()
            .filter(|it| such(it.group) && self.offers(it.action));
        entries.map(|entry| self.action_row(entry.action)).collect()
    }

    fn action_row(&self, action: Action) -> Row {
        let key = self.keymap.keys(action).next().map(|key| key.to_string());
        Row::new(
            action.entry().label,
            &key.unwrap_or_default(),
            Pick::Action(action),
        )
    }

    fn list(&mut self, list: List) {
        self.dialogs.show(Dialog::List(list));
        self.changed = true;
    }
}
