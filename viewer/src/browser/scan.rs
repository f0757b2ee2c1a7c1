//! Finds a shelf's patterns, on another thread.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::{fs, io, thread};

use hashlife_engine::Patterns;
use hashlife_explorer::protocol::Source;
use hashlife_explorer::words;

use super::item::Item;
use super::{comments, lexicon};
use crate::folders::is_pattern_name;

/// A folder is searched, the shallowest first, until this many files and folders have been seen.
/// More would find more in a huge tree, such as a home folder, and delay its list.
const MAX_SCANNED: usize = 50_000;
/// How many folders deep the search goes.
const MAX_DEPTH: usize = 6;
/// Once a shelf has this many bytes of comments, its other files are found by their paths alone.
/// Each key that is typed goes through all of them.
const MAX_COMMENTS: usize = 16 << 20;

/// Where a shelf's patterns are.
#[derive(Clone)]
pub(super) enum Root {
    /// A folder or a zip file.
    Files(PathBuf),
    /// The folder of the Life Lexicon's pages.
    Lexicon(PathBuf),
}

/// What a scan has found so far.
pub(super) struct Found {
    pub items: Vec<Arc<Item>>,
    /// False if the same items will come again with their comments, which take longer to read.
    pub is_final: bool,
}

/// A scan that is under way. Dropping it stops it.
pub(super) struct Scan {
    found: Receiver<Found>,
    stopped: Arc<AtomicBool>,
}

impl Scan {
    pub fn start(root: Root) -> io::Result<Scan> {
        let (sender, found) = mpsc::channel();
        let stopped = Arc::new(AtomicBool::new(false));
        let scan = Scan {
            found,
            stopped: Arc::clone(&stopped),
        };
        let send = move |items: Vec<Item>, is_final| {
            let items = items.into_iter().map(Arc::new).collect();
            // It fails only if the scan has been dropped.
            let _ = sender.send(Found { items, is_final });
        };
        let work = move || match root {
            Root::Lexicon(folder) => send(lexicon::items_in(&folder), true),
            Root::Files(root) => {
                let mut items = items_in(&root);
                send(items.clone(), false);
                add_comments(&mut items, &stopped);
                send(items, true);
            }
        };
        thread::Builder::new().name("scan".into()).spawn(work)?;
        Ok(scan)
    }

    /// The latest that it has found, if that is new.
    pub fn take(&self) -> Option<Found> {
        self.found.try_iter().last()
    }
}

impl Drop for Scan {
    fn drop(&mut self) {
        self.stopped.store(true, Ordering::Relaxed);
    }
}

fn add_comments(items: &mut [Item], stopped: &AtomicBool) {
    let mut total = 0;
    for item in items {
        if total >= MAX_COMMENTS || stopped.load(Ordering::Relaxed) {
            return;
        }
        if let Source::File(path) = &item.source
            && !is_zip(path)
        {
            let words = comments::words_in(path);
            total += words.len();
            item.add_comments(&words);
        }
    }
}

fn is_zip(path: &Path) -> bool {
    path.extension()
        .is_some_and(|ending| ending.eq_ignore_ascii_case("zip"))
}

/// Whether a path is that of a folder, or of a zip file with several patterns.
pub(crate) fn is_collection(path: &Path) -> bool {
    path.is_dir() || is_zip(path) && Patterns::in_zip(path).is_ok_and(|names| names.len() > 1)
}

/// The patterns in and below a folder or a zip file, in order of path.
fn items_in(root: &Path) -> Vec<Item> {
    let mut paths = match root.is_dir() {
        true => files_below(root),
        false => (Patterns::in_zip(root).into_iter().flatten())
            .map(|name| root.join(name))
            .collect(),
    };
    paths.sort();
    let item = |path: PathBuf| {
        let within = path.strip_prefix(root).unwrap_or(&path);
        let about = words::plain(&within.to_string_lossy());
        let folder = within.parent().unwrap_or(within).to_owned();
        let mut item = Item::new(words::file_name(&path), about, Source::File(path));
        item.folder = folder;
        item
    };
    paths.into_iter().map(item).collect()
}

fn files_below(root: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    let mut folders = VecDeque::from([(root.to_owned(), 0)]);
    let mut budget = MAX_SCANNED;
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
