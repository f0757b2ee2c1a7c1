//! Reading and replacing a TOML file that the user may edit too.

use std::io::{self, Write};
use std::path::Path;

use hashlife_engine::internal::AtomicFile;
use toml_edit::DocumentMut;

/// A file that is not there is empty.
pub(crate) fn read(path: &Path) -> io::Result<DocumentMut> {
    let text = match std::fs::read_to_string(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
        text => text?,
    };
    text.parse().map_err(|error: toml_edit::TomlError| {
        let before = error.span().map_or(0, |span| span.start);
        let line = text
            .bytes()
            .take(before)
            .filter(|&byte| byte == b'\n')
            .count()
            + 1;
        io::Error::other(format!("line {line}: {}", error.message()))
    })
}

pub(crate) fn write(path: &Path, document: &DocumentMut) -> io::Result<()> {
    path.parent().map(std::fs::create_dir_all).transpose()?;
    let mut file = AtomicFile::create(path)?;
    file.write_all(document.to_string().as_bytes())?;
    file.commit()
}
