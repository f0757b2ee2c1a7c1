//! Everything that reaches the terminal. Nothing here panics on a closed pipe, as `println!` does,
//! and no text from a file or an argument passes as an escape code.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Context, Result};
use serde_json::Value;

/// Whether the command was given `--quiet`.
static QUIET: AtomicBool = AtomicBool::new(false);

/// Prints one line of results.
pub fn line(text: impl Display) -> Result<()> {
    bytes(format!("{}\n", plain(&text.to_string())).as_bytes())
}

/// Prints a value as one line of JSON, without holding all of its text.
pub fn json(value: &Value) -> Result<()> {
    let mut out = Escaping(BufWriter::new(io::stdout().lock()));
    (write!(out, "{value}"))
        .and_then(|()| writeln!(out.0))
        .and_then(|()| out.flush())
        .context("cannot write the output")
}

/// Writes control characters as `\u` escapes. JSON itself escapes only those of ASCII, and terminals
/// obey others too.
struct Escaping<W>(W);

impl<W: Write> Write for Escaping<W> {
    /// `write!` gives it whole characters.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut rest = str::from_utf8(bytes).map_err(io::Error::other)?;
        while let Some((at, control)) = rest.char_indices().find(|&(_, c)| is_control(c)) {
            write!(self.0, "{}\\u{:04x}", &rest[..at], u32::from(control))?;
            rest = &rest[at + control.len_utf8()..];
        }
        self.0.write_all(rest.as_bytes())?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Prints results as they are, so they must not hold a user's text.
pub fn bytes(bytes: &[u8]) -> Result<()> {
    let mut stdout = io::stdout().lock();
    stdout
        .write_all(bytes)
        .and_then(|()| stdout.flush())
        .context("cannot write the output")
}

/// Prints one line on standard error. If that fails, there is nowhere to say so.
pub fn message(text: impl Display) {
    let _ = io::stderr().write_all(format!("{}\n", plain(&text.to_string())).as_bytes());
}

/// Prints a warning, unless the command is quiet.
pub fn warning(text: impl Display) {
    if !is_quiet() {
        message(format_args!("warning: {text}"));
    }
}

pub fn set_quiet(quiet: bool) {
    QUIET.store(quiet, Relaxed);
}

pub fn is_quiet() -> bool {
    QUIET.load(Relaxed)
}

fn plain(text: &str) -> String {
    text.replace('\t', " ").replace(is_control, "\u{fffd}")
}

/// The control characters, and those that reorder the text after them.
fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
