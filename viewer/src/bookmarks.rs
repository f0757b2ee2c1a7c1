//! The file that keeps bookmarks from one run to the next: a table for each pattern.
//!
//! ```toml
//! ["/home/me/gemini.mc.gz"]
//! "North arm" = { x = "-2108903", y = "-2110095", zoom = 2.0 }
//! ```

use std::io;
use std::path::Path;

use hashlife_engine::Point;
use hashlife_explorer::protocol::Frame;
use hashlife_explorer::{Bookmark, words};
use toml_edit::{InlineTable, Item, Table};

use crate::toml_file;

/// A document's full path, or its name if it is built in. Any other is not the same next time.
fn key(frame: &Frame) -> Option<String> {
    match &frame.file {
        Some(file) => Some(file.canonicalize().ok()?.to_string_lossy().into()),
        None => hashlife_patterns::find(&frame.name).map(|builtin| builtin.name.into()),
    }
}

pub(crate) fn load(path: &Path, frame: &Frame) -> io::Result<Vec<Bookmark>> {
    let document = toml_file::read(path)?;
    let table = key(frame).and_then(|key| document.get(&key)?.as_table());
    let bookmark = |(name, place): (&str, &Item)| {
        let coordinate = |axis| place.get(axis)?.as_str()?.parse().ok();
        Some(Bookmark {
            name: words::plain(name),
            cell: Point {
                x: coordinate("x")?,
                y: coordinate("y")?,
            },
            zoom: place.get("zoom")?.as_float()?,
        })
    };
    Ok(table.into_iter().flatten().filter_map(bookmark).collect())
}

pub(crate) fn store(path: &Path, frame: &Frame, bookmarks: &[Bookmark]) -> io::Result<()> {
    let Some(key) = key(frame) else { return Ok(()) };
    let mut document = toml_file::read(path)?;
    let entry = |Bookmark { name, cell, zoom }: &Bookmark| {
        let mut place =
            InlineTable::from_iter([("x", cell.x.to_string()), ("y", cell.y.to_string())]);
        place.insert("zoom", (*zoom).into());
        (name.clone(), place)
    };
    match bookmarks {
        [] => document.remove(&key),
        _ => document.insert(&key, Table::from_iter(bookmarks.iter().map(entry)).into()),
    };
    toml_file::write(path, &document)
}
