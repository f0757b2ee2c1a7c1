//! Errors as the readers raise them: by byte offset, so that no reader has to count lines.

use std::collections::TryReserveError;
use std::io;

use crate::formats::FormatError;
use crate::{Error, RuleError};

pub(super) enum Fault {
    Io(io::Error),
    Invalid { at: Option<usize>, reason: String },
    Rule { at: Option<usize>, cause: RuleError },
    Engine(Error),
}

/// What is wrong with packed data, on its way through `io::Read`.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(super) struct Damage(pub String);

impl Fault {
    /// A fault in the line that holds byte `at` of the text.
    #[cold]
    pub fn at(at: usize, reason: impl Into<String>) -> Fault {
        Fault::Invalid {
            at: Some(at),
            reason: reason.into(),
        }
    }

    /// A fault of the file as a whole.
    pub fn whole(reason: impl Into<String>) -> Fault {
        Fault::Invalid {
            at: None,
            reason: reason.into(),
        }
    }

    /// The character at byte `at` of `text` does not belong where it is.
    #[cold]
    pub fn unexpected(text: &[u8], at: usize, wanted: &str) -> Fault {
        let rest = &text[at..text.len().min(at + 4)];
        let found = match String::from_utf8_lossy(rest).chars().next() {
            None => "the end of the file".to_owned(),
            Some('\n' | '\r') => "the end of the line".to_owned(),
            Some(found) => format!("{found:?}"),
        };
        Fault::at(at, format!("found {found}, expected {wanted}"))
    }

    #[cold]
    pub fn bad_state(at: usize, state: u64, states: u16) -> Fault {
        let last = states - 1;
        Fault::at(
            at,
            format!("a cell is in state {state}, but the rule has only states 0 to {last}"),
        )
    }

    /// The error for the user, with the `line` of an offset in place of that offset.
    pub fn report(self, name: &str, line: impl Fn(usize) -> Option<usize>) -> FormatError {
        let name = name.to_owned();
        match self {
            Fault::Io(cause) => FormatError::Io { name, cause },
            Fault::Invalid { at, reason } => FormatError::Invalid {
                name,
                line: at.and_then(line),
                reason,
            },
            Fault::Rule { at, cause } => FormatError::Rule {
                name,
                line: at.and_then(line),
                cause,
            },
            Fault::Engine(cause) => FormatError::Engine { name, cause },
        }
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Fault {
        match error.downcast() {
            Ok(Damage(reason)) => Fault::whole(reason),
            Err(error) => Fault::Io(error),
        }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Fault {
        Fault::Engine(error)
    }
}

impl From<TryReserveError> for Fault {
    fn from(error: TryReserveError) -> Fault {
        Fault::Io(error.into())
    }
}
