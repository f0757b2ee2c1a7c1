//! What lies at a path, and whether a file can be written there.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use hashlife_engine::internal::AtomicFile;

use crate::interrupt;

/// Links that are followed before giving up on a loop.
const MAX_LINKS: usize = 40;

/// Fails if no file can be written at `path`. It leaves the path as it was.
pub fn check_writable(path: &Path) -> Result<()> {
    ensure!(
        !path.is_dir(),
        "cannot write {}: it is a folder",
        path.display()
    );
    if is_special(path) {
        return Ok(());
    }
    let _hold = interrupt::hold();
    AtomicFile::create(path)
        .map(drop)
        .with_context(|| format!("cannot write {}", path.display()))
}

/// Whether writing to one path would replace the file at the other, which need not exist yet.
pub fn are_one_file(a: &Path, b: &Path) -> bool {
    fn resolved(path: &Path) -> Option<PathBuf> {
        let mut path = std::path::absolute(path).ok()?;
        for _ in 0..MAX_LINKS {
            let Ok(target) = path.read_link() else { break };
            path = path.parent()?.join(target);
        }
        let in_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
        path.canonicalize().ok().or_else(in_folder)
    }
    resolved(a).is_some_and(|a| Some(a) == resolved(b))
}

/// A pipe or a device may block for ever, and its reader takes a trial opening for the real one.
pub fn is_special(path: &Path) -> bool {
    path.exists() && !path.is_file()
}

/// Whether standard output leads to a regular file, and not to a pipe or a terminal.
#[cfg(unix)]
pub fn stdout_is_file() -> bool {
    use std::os::fd::AsFd;

    let copy = std::io::stdout().as_fd().try_clone_to_owned();
    let facts = copy.and_then(|copy| std::fs::File::from(copy).metadata());
    facts.is_ok_and(|facts| facts.is_file())
}

/// Whether standard output leads to a regular file, and not to a pipe or a terminal.
#[cfg(windows)]
pub fn stdout_is_file() -> bool {
    winapi_util::file::typ(winapi_util::HandleRef::stdout()).is_ok_and(|kind| kind.is_disk())
}
