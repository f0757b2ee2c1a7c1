//! Why a command did nothing.

use hashlife_engine::{Error, FormatError, RuleError};

#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error(transparent)]
    Engine(#[from] Error),
    #[error(transparent)]
    Format(#[from] FormatError),
    #[error(transparent)]
    Rule(#[from] RuleError),
    #[error("{0}")]
    Refused(String),
}

impl Failure {
    /// The engine's own error, also from inside a file's.
    pub(super) fn cause(&self) -> Option<&Error> {
        match self {
            Failure::Engine(cause) | Failure::Format(FormatError::Engine { cause, .. }) => {
                Some(cause)
            }
            _ => None,
        }
    }
}

pub(super) fn refused(reason: impl Into<String>) -> Failure {
    Failure::Refused(reason.into())
}
