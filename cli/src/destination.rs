//! Where a command writes its pattern: a file, or standard output.

use std::io;
use std::path::Path;

use anyhow::{Context, Result, bail};
use hashlife_engine::internal::apgcode_mark;
use hashlife_engine::{BigUint, Format, Metadata, Snapshot};

use crate::args::OutputArgs;
use crate::paths::{check_writable, is_special, stdout_is_file};
use crate::status::usage_error;
use crate::{mark, output, progress};

pub struct Destination<'a> {
    /// `None` for standard output.
    path: Option<&'a Path>,
    format: Format,
}

impl<'a> Destination<'a> {
    /// Finds now, before any long work, what would stop the pattern from being written.
    pub fn new(path: &'a Path, format: Option<Format>, output: &OutputArgs) -> Result<Self> {
        match format.or_else(|| Format::from_path(path)) {
            Some(Format::MCell) => bail!("MCell can only be read; use .rle or .mc"),
            Some(format) if !format.is_writable() => {
                bail!("{format} can only be read; use .rle or .mc")
            }
            _ => {}
        }
        if takes_stdout(path, output)? {
            return Ok(Destination {
                path: None,
                format: format.unwrap_or(Format::Rle),
            });
        }
        let format = format
            .or_else(|| Format::from_path(path))
            .with_context(|| {
                format!(
                    "{}: the extension names no format; use .rle or .mc, or give --format",
                    path.display()
                )
            })?;
        check_writable(path)?;
        Ok(Destination {
            path: Some(path),
            format,
        })
    }

    /// Fails if the format cannot be counted on to hold `first` after a run of `generations`.
    pub fn check_for_run(&self, first: &Snapshot, generations: Option<&BigUint>) -> Result<()> {
        Ok(first.check_format_for_run(self.format, generations)?)
    }

    /// `None` for standard output.
    pub fn path(&self) -> Option<&Path> {
        self.path
    }

    pub fn is_stdout(&self) -> bool {
        self.path.is_none()
    }

    /// Ctrl-C stops it, and then an old file stays as it was.
    pub fn write(&self, snapshot: &Snapshot, metadata: &Metadata) -> Result<()> {
        let format = self.format;
        let metadata = &mark::removed(metadata);
        // Under some rules an `.apg` file needs a line above its code, to be read back correctly.
        // Standard output may have been redirected to such a file. A pipe gets the code alone.
        if self.is_stdout()
            && format == Format::Apgcode
            && stdout_is_file()
            && let Some(mark) = apgcode_mark(snapshot.rule())
        {
            output::line(mark)?;
        }
        match self.path {
            None => snapshot.write(io::stdout().lock(), format, metadata),
            Some(path) if is_special(path) => snapshot.save(path, Some(format), metadata),
            Some(path) => progress::file("saving ", || snapshot.save(path, Some(format), metadata)),
        }?;
        let warnings = match self.path {
            Some(path) => snapshot.file_warnings(path, Some(format)),
            None => snapshot.warnings(format),
        };
        warnings.iter().for_each(output::warning);
        Ok(())
    }
}

/// Whether `path` means standard output, which it cannot share with `--json`.
pub fn takes_stdout(path: &Path, output: &OutputArgs) -> Result<bool> {
    if path == "-" && output.json {
        return Err(usage_error(
            "--json and a FILE of - cannot both have standard output",
        ));
    }
    Ok(path == "-")
}
