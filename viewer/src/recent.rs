//! The file that keeps the files and the rules that were used last, the latest first.
//!
//! ```toml
//! files = ["/home/me/gemini.mc.gz"]
//! rules = ["B36/S23"]
//! ```

use std::io;
use std::path::Path;

use toml_edit::{Array, DocumentMut, Item};

use crate::toml_file;

/// The most of each kind that are kept.
const MAX_RECENT: usize = 30;

pub(crate) const FILES: &str = "files";
pub(crate) const RULES: &str = "rules";

pub(crate) fn load(path: &Path, kind: &str) -> io::Result<Vec<String>> {
    Ok(entries(&toml_file::read(path)?, kind))
}

/// Puts `latest` first among its kind. The file is read anew, since another window may have added to it.
pub(crate) fn note(path: &Path, kind: &str, latest: &str) -> io::Result<()> {
    let mut document = toml_file::read(path)?;
    let others = entries(&document, kind)
        .into_iter()
        .filter(|it| it != latest);
    let all = [latest.to_owned()].into_iter().chain(others);
    document[kind] = Array::from_iter(all.take(MAX_RECENT)).into();
    toml_file::write(path, &document)
}

fn entries(document: &DocumentMut, kind: &str) -> Vec<String> {
    let values = document
        .get(kind)
        .and_then(Item::as_array)
        .into_iter()
        .flatten();
    values
        .filter_map(|value| Some(value.as_str()?.into()))
        .collect()
}
