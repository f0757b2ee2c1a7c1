//! Why a command did nothing.

use hashlife_engine::{Error, FormatError, RuleError};

#[derive(Debug, thiserror::Error)]
pub enum Failure {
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
    pub(crate) fn cause(&self) -> Option<&Error> {
        match self {
            Failure::Engine(cause) | Failure::Format(FormatError::Engine { cause, .. }) => {
                Some(cause)
            }
            _ => None,
        }
    }
}

/// A failure with a reason in words, for the user.
pub fn refused(reason: impl Into<String>) -> Failure {
    Failure::Refused(reason.into())
}
