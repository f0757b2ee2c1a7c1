//! Keeps a finished result that could not be written where it was wanted.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result, anyhow};
use hashlife_engine::{Snapshot, Universe};

use crate::{paths, status};

/// The cells that a run has come to. They may have taken days, so they may pass the memory limit.
pub fn cells(universe: &Universe) -> Result<Snapshot> {
    match universe.try_snapshot() {
        Err(error) if error.is_lack_of_memory() => Ok(universe.snapshot()),
        cells => Ok(cells?),
    }
}

/// Has `save` write the result to a new file, and adds that file's path to the message of `failure`.
///
/// The file lies beside `wanted`, or else in the current folder or the temporary one, which may be
/// on other disks. Nothing is kept if the user stopped the writing or closed the pipe.
pub fn keep(
    failure: Error,
    wanted: Option<&Path>,
    extension: &str,
    save: impl Fn(&Path) -> Result<()>,
) -> Error {
    if !status::is_failure(&failure) {
        return failure;
    }
    // A device's folder is no place for a file, and `/dev/stdout` may lead to one elsewhere.
    let wanted = wanted.filter(|path| !paths::is_special(path));
    let wanted = wanted.map(|path| path.canonicalize().unwrap_or_else(|_| path.to_owned()));
    let name = wanted.as_deref().and_then(Path::file_prefix);
    let name = name.map_or("result".into(), |name| name.to_string_lossy());
    let beside = wanted.as_deref().and_then(Path::parent).map(Path::to_owned);
    let keep_in = |folder: PathBuf| -> Result<PathBuf> {
        let path = claim(&folder, &name, extension)?;
        save(&path).inspect_err(|_| drop(fs::remove_file(&path)))?;
        Ok(path)
    };
    for folder in beside
        .into_iter()
        .chain([PathBuf::new(), std::env::temp_dir()])
    {
        match keep_in(folder) {
            Ok(path) => return kept_in(failure, &path),
            Err(error) if !status::is_failure(&error) => return error,
            Err(_) => {}
        }
    }
    let cause = status::describe(&failure);
    anyhow!("{cause}. The result could not be kept in the current or the temporary folder either")
}

/// Adds to the message of `failure` that `path` holds the result.
pub fn kept_in(failure: Error, path: &Path) -> Error {
    if !status::is_failure(&failure) {
        return failure;
    }
    let cause = status::describe(&failure);
    anyhow!("{cause}. The result is kept in {}", path.display())
}

/// Makes an empty file under a name that nothing in `folder` has, so that nothing is replaced.
fn claim(folder: &Path, name: &str, extension: &str) -> io::Result<PathBuf> {
    let mut path = folder.join(format!("{name}-kept.{extension}"));
    let mut number = 1;
    loop {
        match File::create_new(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
            made => return made.map(|_| path),
        }
        path = folder.join(format!("{name}-kept-{number}.{extension}"));
    }
}
