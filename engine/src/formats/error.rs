//! What can go wrong with a file.

use std::io;

use super::{Format, metadata::printable};
use crate::{Error, RuleError};

/// Why a pattern could not be read or written. The message is complete in itself: it names the
/// file, the line and the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FormatError {
    /// The system refused to read or write.
    #[error("{}: {cause}", place(name, &None))]
    #[non_exhaustive]
    Io {
        /// The file or stream.
        name: String,
        /// What the system said.
        cause: io::Error,
    },
    /// The content is not a pattern, is damaged, or passes a limit.
    #[error("{}: {}", place(name, line), printable(reason))]
    #[non_exhaustive]
    Invalid {
        /// The file or stream.
        name: String,
        /// The line, counted from 1, where there is one to blame.
        line: Option<usize>,
        /// What is wrong.
        reason: String,
    },
    /// The file names a rule that is misspelled, missing or not supported.
    #[error("{}: {cause}", place(name, line))]
    #[non_exhaustive]
    Rule {
        /// The file or stream.
        name: String,
        /// The line that names the rule, counted from 1.
        line: Option<usize>,
        /// What is wrong with the rule.
        cause: RuleError,
    },
    /// The cells do not fit the grid or the memory limit, or the call was cancelled.
    #[error("{}: {cause}", place(name, &None))]
    #[non_exhaustive]
    Engine {
        /// The file or stream.
        name: String,
        /// What the universe said.
        cause: Error,
    },
    /// The format cannot hold this pattern.
    #[error("cannot write {format}: {reason}")]
    #[non_exhaustive]
    Unwritable {
        /// The format that was asked for.
        format: Format,
        /// Why not, and which format to use instead.
        reason: String,
    },
    /// No format has this name, or this file's extension.
    #[error(
        "{}: no such format; use rle, mc, cells, lif, life106, apg or coords",
        place(name, &None)
    )]
    #[non_exhaustive]
    UnknownFormat {
        /// The name or path that was given.
        name: String,
    },
}

fn place(name: &str, line: &Option<usize>) -> String {
    match line {
        Some(line) => format!("{}: line {line}", printable(name)),
        None => printable(name),
    }
}
