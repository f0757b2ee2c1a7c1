//! Where a command streams a picture or a table: a file, or standard output.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};
use clap::ValueEnum;
use hashlife_engine::internal::AtomicFile;
use hashlife_engine::{Control, Error, Universe};

use crate::args::OutputArgs;
use crate::report::Report;
use crate::{destination, paths, progress};

pub struct Sink<'a, F> {
    /// `None` for standard output.
    path: Option<&'a Path>,
    pub format: F,
    json: bool,
    quiet: bool,
}

impl<'a, F: ValueEnum> Sink<'a, F> {
    /// Finds now, before any long work, what would stop the output from being written. With no
    /// `format`, a file's extension names it, and standard output takes the one that is `text`.
    pub fn new(path: &'a Path, format: Option<F>, text: F, output: &OutputArgs) -> Result<Self> {
        let (json, quiet) = (output.json, output.quiet);
        if destination::takes_stdout(path, output)? {
            return Ok(Sink {
                path: None,
                format: format.unwrap_or(text),
                json,
                quiet,
            });
        }
        let by_extension = || F::from_str(path.extension()?.to_str()?, true).ok();
        let format = format.or_else(by_extension).with_context(|| {
            let values = F::value_variants().iter().filter_map(F::to_possible_value);
            let names: Vec<_> = values
                .map(|value| format!(".{}", value.get_name()))
                .collect();
            format!(
                "{}: the extension names no format; use {}, or give --format",
                path.display(),
                names.join(", ")
            )
        })?;
        paths::check_writable(path)?;
        Ok(Sink {
            path: Some(path),
            format,
            json,
            quiet,
        })
    }

    /// A file is replaced only if `write` succeeds and is not interrupted.
    pub fn write(&self, write: impl FnOnce(&mut dyn Write, &Control) -> Result<()>) -> Result<()> {
        let Some(path) = self.path else {
            return pass(io::stdout().lock(), &Control::default(), write)
                .context("cannot write the output");
        };
        let save = |control: &Control| -> Result<()> {
            let mut file = AtomicFile::create(path)?;
            pass(&mut file, control, write)?;
            Ok(file.commit()?)
        };
        // A pipe may block for ever and leaves nothing to clear up, so there Ctrl-C exits at once.
        let saved = if paths::is_special(path) {
            save(&Control::default())
        } else {
            progress::spin(self.quiet, save)
        };
        saved.with_context(|| format!("cannot write {}", path.display()))
    }

    /// Prints the state that the pattern reached, if `--json` asked for it.
    pub fn report(&self, universe: &Universe) -> Result<()> {
        if self.json {
            Report::new(universe, None)?.print(true)
        } else {
            Ok(())
        }
    }
}

/// Lets `write` fill `out`, until `control` is cancelled.
fn pass(
    out: impl Write,
    control: &Control,
    write: impl FnOnce(&mut dyn Write, &Control) -> Result<()>,
) -> Result<()> {
    let mut out = BufWriter::new(Outlet {
        out,
        control,
        closed: false,
    });
    let written = write(&mut out, control).and_then(|()| Ok(out.flush()?));
    if control.is_cancelled() {
        Err(Error::Cancelled.into())
    } else if out.get_ref().closed {
        Err(io::Error::from(io::ErrorKind::BrokenPipe).into())
    } else {
        written
    }
}

struct Outlet<'a, W> {
    out: W,
    control: &'a Control,
    /// Whether the reader has gone. The PNG encoder does not pass the kind of an error on.
    closed: bool,
}

impl<W: Write> Write for Outlet<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.control.is_cancelled() {
            return Err(io::Error::other(Error::Cancelled));
        }
        self.out
            .write(bytes)
            .inspect_err(|error| self.closed |= error.kind() == io::ErrorKind::BrokenPipe)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
