//! Which exception each failure becomes.

use std::io;

use hashlife_engine::{Error, FormatError, RuleError};
use hashlife_picture::render::RenderError;
use pyo3::PyErr;
use pyo3::exceptions::{PyMemoryError, PyValueError};

/// An exception. It can be made without the GIL.
pub struct Failure(PyErr);

pub type Result<T> = std::result::Result<T, Failure>;

impl Failure {
    pub fn value(message: impl ToString) -> Failure {
        Failure(PyValueError::new_err(message.to_string()))
    }

    /// The subclass of `OSError` that suits `cause`.
    pub fn io(cause: &io::Error, message: impl ToString) -> Failure {
        Failure(io::Error::new(cause.kind(), message.to_string()).into())
    }

    fn engine(cause: &Error, message: impl ToString) -> Failure {
        match cause.is_lack_of_memory() {
            true => Failure(PyMemoryError::new_err(message.to_string())),
            false => Failure::value(message),
        }
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> PyErr {
        failure.0
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Failure {
        Failure(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        Failure(error.into())
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure::engine(&error, &error)
    }
}

impl From<RuleError> for Failure {
    fn from(error: RuleError) -> Failure {
        match &error {
            RuleError::Memory { cause, .. } => Failure::engine(cause, &error),
            _ => Failure::value(error),
        }
    }
}

impl From<FormatError> for Failure {
    fn from(error: FormatError) -> Failure {
        match &error {
            FormatError::Io { cause, .. } => Failure::io(cause, &error),
            FormatError::Engine { cause, .. }
            | FormatError::Rule {
                cause: RuleError::Memory { cause, .. },
                ..
            } => Failure::engine(cause, &error),
            _ => Failure::value(error),
        }
    }
}

impl From<RenderError> for Failure {
    fn from(error: RenderError) -> Failure {
        match error {
            RenderError::Engine(cause) => cause.into(),
            RenderError::Io(cause) => cause.into(),
            _ => Failure::value(error),
        }
    }
}
