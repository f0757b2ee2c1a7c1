//! The collections that the browser lists, and the patterns in each.

use std::collections::{BTreeMap, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use hashlife_engine::Patterns;
use hashlife_explorer::protocol::Source;
use hashlife_explorer::words;

use crate::folders::is_pattern_name;

/// A folder is searched, nearest first, until this many files and folders have been seen.
const MAX_SCANNED: usize = 50_000;
/// How many folders deep the search goes.
const MAX_DEPTH: usize = 6;
/// Where installers put Golly's collection.
const GOLLY_FOLDERS: [&str; 4] = [
    "/usr/share/golly/Patterns",
    "/usr/local/share/golly/Patterns",
    "/Applications/Golly/Patterns",
    r"C:\Program Files\Golly\Patterns",
];

#[derive(Clone)]
pub(crate) struct Item {
    pub title: String,
    /// What it does, or where it is.
    pub about: String,
    pub source: Source,
    /// Within its shelf.
    folder: PathBuf,
}

pub(super) struct Shelf {
    pub name: String,
    /// A folder or a zip file; None for the built-in patterns.
    pub root: Option<PathBuf>,
    /// None until the root has been searched.
    items: Option<Vec<Item>>,
    /// Each folder that has items in or below it, and how many. A folder sorts just before its own.
    folders: BTreeMap<PathBuf, usize>,
}

impl Shelf {
    pub fn of(root: PathBuf) -> Shelf {
        Shelf {
            name: words::file_name(&root),
            root: Some(root),
            items: None,
            folders: BTreeMap::new(),
        }
    }

    pub fn items(&self) -> Option<&[Item]> {
        self.items.as_deref()
    }

    pub fn below(&self, folder: &Path) -> impl Iterator<Item = &Item> {
        let items = self.items.iter().flatten();
        items.filter(move |item| item.folder.starts_with(folder))
    }

    /// The folders that are directly in `shown` or in one above it, with their numbers of patterns.
    pub fn folders_towards(&self, shown: &Path) -> impl Iterator<Item = (&Path, usize)> {
        let folders = self
            .folders
            .iter()
            .map(|(folder, &count)| (&**folder, count));
        folders.filter(move |(folder, _)| folder.parent().is_some_and(|it| shown.starts_with(it)))
    }

    pub fn stock(&mut self, items: Vec<Item>) {
        self.folders.clear();
        for folder in items.iter().flat_map(|item| item.folder.ancestors()) {
            *self.folders.entry(folder.to_owned()).or_default() += 1;
        }
        self.items = Some(items);
    }

    /// The built-in patterns, Golly's, the current folder and the user's own folders.
    pub fn standard(folders: &[PathBuf]) -> Vec<Shelf> {
        let builtins = hashlife_patterns::all().iter().map(|builtin| Item {
            title: builtin.title.into(),
            about: format!("{} Discoverer: {}.", builtin.about, builtin.discoverer),
            source: Source::Builtin(builtin.name),
            folder: PathBuf::new(),
        });
        let named = |name: &str, folder| Shelf {
            name: name.into(),
            ..Shelf::of(folder)
        };
        let mut shelves = vec![Shelf {
            name: "Built in".into(),
            root: None,
            items: Some(builtins.collect()),
            folders: BTreeMap::new(),
        }];
        shelves.extend(std::env::current_dir().map(|folder| named("Current folder", folder)));
        shelves.extend(folders.iter().cloned().map(Shelf::of));
        shelves.extend(
            GOLLY_FOLDERS
                .iter()
                .map(PathBuf::from)
                .find(|folder| folder.is_dir())
                .map(|folder| named("Golly", folder)),
        );
        shelves
    }
}

/// Whether a path is that of a folder, or of a zip file with several patterns.
pub(crate) fn is_collection(path: &Path) -> bool {
    let is_zip = path
        .extension()
        .is_some_and(|ending| ending.eq_ignore_ascii_case("zip"));
    path.is_dir() || is_zip && Patterns::in_zip(path).is_ok_and(|names| names.len() > 1)
}

/// The patterns in and below a folder or a zip file, in order of path.
pub(super) fn scan(root: &Path) -> Vec<Item> {
    let mut paths = match root.is_dir() {
        true => files_below(root),
        false => (Patterns::in_zip(root).into_iter().flatten())
            .map(|name| root.join(name))
            .collect(),
    };
    paths.sort();
    let item = |path: PathBuf| {
        let within = path.strip_prefix(root).unwrap_or(&path);
        Item {
            title: words::file_name(&path),
            about: words::plain(&within.to_string_lossy()),
            folder: within.parent().unwrap_or(within).to_owned(),
            source: Source::File(path),
        }
    };
    paths.into_iter().map(item).collect()
}

fn files_below(root: &Path) -> Vec<PathBuf> {
    let (mut paths, mut folders, mut budget) = (
        Vec::new(),
        VecDeque::from([(root.to_owned(), 0)]),
        MAX_SCANNED,
    );
    while let Some((folder, depth)) = folders.pop_front().filter(|_| budget > 0) {
        for entry in fs::read_dir(folder)
            .into_iter()
            .flatten()
            .flatten()
            .take(budget)
        {
            budget -= 1;
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.starts_with('.') {
                continue;
            } else if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.extend((depth < MAX_DEPTH).then(|| (entry.path(), depth + 1)));
            } else if is_pattern_name(&name) && entry.path().is_file() {
                paths.push(entry.path());
            }
        }
    }
    paths
}
