//! The collections that the browser lists, and the patterns in each.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hashlife_explorer::protocol::Source;
use hashlife_explorer::words;

use super::item::Item;
use super::lexicon;
use super::scan::{Root, Scan};

/// Where installers put Golly's collection.
const GOLLY_FOLDERS: [&str; 4] = [
    "/usr/share/golly/Patterns",
    "/usr/local/share/golly/Patterns",
    "/Applications/Golly/Patterns",
    r"C:\Program Files\Golly\Patterns",
];

/// One collection: the built-in patterns, a folder, a zip file or the Life Lexicon.
pub(super) struct Shelf {
    pub name: String,
    /// None for the built-in patterns.
    root: Option<Root>,
    scan: Option<Scan>,
    /// None until the root has been searched.
    items: Option<Vec<Arc<Item>>>,
    /// Each folder that has items in or below it, and how many. A folder sorts just before its
    /// subfolders.
    folders: BTreeMap<PathBuf, usize>,
}

impl Shelf {
    /// The shelf of a folder or a zip file.
    pub fn of(path: PathBuf) -> Shelf {
        Shelf::new(&words::file_name(&path), Some(Root::Files(path)))
    }

    fn new(name: &str, root: Option<Root>) -> Shelf {
        Shelf {
            name: name.into(),
            root,
            scan: None,
            items: None,
            folders: BTreeMap::new(),
        }
    }

    pub fn is_of(&self, path: &Path) -> bool {
        matches!(&self.root, Some(Root::Files(root)) if root == path)
    }

    /// Starts to look for its patterns anew. The Lexicon does not change, and is read once.
    pub fn scan(&mut self) {
        let root = match &self.root {
            None => return,
            Some(Root::Lexicon(_)) if self.items.is_some() => return,
            Some(root) => root.clone(),
        };
        self.scan = Scan::start(root).ok();
        if self.scan.is_none() {
            self.stock(Vec::new());
        }
    }

    pub fn is_scanning(&self) -> bool {
        self.scan.is_some()
    }

    /// Takes in what the scan has found. True if there was anything.
    pub fn update(&mut self) -> bool {
        let Some(found) = self.scan.as_ref().and_then(Scan::take) else {
            return false;
        };
        if found.is_final {
            self.scan = None;
        } else if self.items.is_some() {
            // The old items stay until the new ones have their comments. Otherwise what a search has
            // found by its comments would vanish for a moment.
            return false;
        }
        self.stock(found.items);
        true
    }

    pub fn items(&self) -> Option<&[Arc<Item>]> {
        self.items.as_deref()
    }

    pub fn below(&self, folder: &Path) -> impl Iterator<Item = &Arc<Item>> {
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

    fn stock(&mut self, items: Vec<Arc<Item>>) {
        self.folders.clear();
        for folder in items.iter().flat_map(|item| item.folder.ancestors()) {
            *self.folders.entry(folder.to_owned()).or_default() += 1;
        }
        self.items = Some(items);
    }

    /// The built-in patterns, the current folder, the user's own folders, Golly's patterns and the
    /// Life Lexicon. One of the user's folders may be that of a Golly in an unusual place.
    pub fn standard(folders: &[PathBuf]) -> Vec<Shelf> {
        let builtins = hashlife_patterns::all().iter().map(|builtin| {
            Arc::new(Item::new(
                builtin.title.into(),
                builtin.description(),
                Source::Builtin(builtin.name),
            ))
        });
        let mut built_in = Shelf::new("Built in", None);
        built_in.stock(builtins.collect());
        let golly = GOLLY_FOLDERS
            .iter()
            .map(PathBuf::from)
            .find(|folder| folder.is_dir());
        let lexicon = folders
            .iter()
            .chain(&golly)
            .find_map(|folder| lexicon::beside(folder));

        let files = |name, folder| Shelf::new(name, Some(Root::Files(folder)));
        let mut shelves = vec![built_in];
        shelves.extend(std::env::current_dir().map(|folder| files("Current folder", folder)));
        shelves.extend(folders.iter().cloned().map(Shelf::of));
        shelves.extend(golly.map(|folder| files("Golly", folder)));
        shelves
            .extend(lexicon.map(|folder| Shelf::new("Life Lexicon", Some(Root::Lexicon(folder)))));
        shelves
    }
}
