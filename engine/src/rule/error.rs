//! Why a rule cannot be had.

use crate::Error;

/// How much of a user's text a message repeats, in characters.
const EXCERPT_LENGTH: usize = 120;

/// Why a rule cannot be had. Text from the user is shortened, and its control characters escaped.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RuleError {
    /// The notation or the grid suffix is wrong.
    #[error("bad rule \"{rule}\": {cause}")]
    #[non_exhaustive]
    Invalid {
        /// The rule string.
        rule: String,
        /// What is wrong with it.
        cause: String,
    },
    /// The rule is of a family that other programs run and this library does not.
    #[error("rule \"{rule}\" is of the {family} family, which is not supported")]
    #[non_exhaustive]
    Unsupported {
        /// The rule string.
        rule: String,
        /// The family's name, such as `BSFKL`.
        family: &'static str,
    },
    /// The name is not built in, and no rule file has it.
    #[error(
        "unknown rule \"{name}\": it is not built in, and no file {name}.rule with a @TABLE \
         or @TREE was found beside the pattern or in a rules folder"
    )]
    #[non_exhaustive]
    NotFound {
        /// The rule's name.
        name: String,
    },
    /// A rule file cannot be read.
    #[error("{file}: {cause}")]
    #[non_exhaustive]
    Unreadable {
        /// The file's name.
        file: String,
        /// What the system said.
        cause: String,
    },
    /// A rule file is malformed, or past a limit.
    #[error("{file}, line {line}: {cause}")]
    #[non_exhaustive]
    File {
        /// The file's name.
        file: String,
        /// The line at fault, counting from 1.
        line: usize,
        /// What is wrong there.
        cause: String,
    },
    /// A rule file, or what it compiles to, does not fit in memory.
    #[error("{file}: {}", lack(cause))]
    #[non_exhaustive]
    Memory {
        /// The file's name.
        file: String,
        /// Whether the limit or the system refused.
        cause: Error,
    },
}

fn lack(cause: &Error) -> String {
    match cause {
        Error::OutOfMemory { limit } => format!(
            "the rule does not fit in the memory limit of {:.1} MiB; raise the limit",
            *limit as f64 / 1_048_576.0
        ),
        _ => "the system refused memory for the rule; free some, or raise the system's limit \
              (`ulimit -v`)"
            .into(),
    }
}

/// Why a line of a rule file cannot be taken in.
#[derive(Debug)]
pub(super) enum Cause {
    Malformed(String),
    Memory(Error),
}

impl From<String> for Cause {
    fn from(text: String) -> Cause {
        Cause::Malformed(text)
    }
}

impl From<&str> for Cause {
    fn from(text: &str) -> Cause {
        Cause::Malformed(text.into())
    }
}

impl From<Error> for Cause {
    fn from(error: Error) -> Cause {
        Cause::Memory(error)
    }
}

/// A fault in a rule file whose name is not at hand.
#[derive(Debug)]
pub(super) struct Fault {
    line: usize,
    cause: Cause,
}

impl Fault {
    pub(super) fn new(line: usize, cause: impl Into<Cause>) -> Fault {
        let cause = cause.into();
        Fault { line, cause }
    }

    pub(super) fn in_file(self, file: &str) -> RuleError {
        let file = printable(file);
        let line = self.line;
        match self.cause {
            Cause::Malformed(cause) => RuleError::File { file, line, cause },
            Cause::Memory(cause) => RuleError::Memory { file, cause },
        }
    }
}

impl RuleError {
    pub(crate) fn memory(file: &str, cause: Error) -> RuleError {
        let file = printable(file);
        RuleError::Memory { file, cause }
    }
}

/// `text` with its control characters escaped.
pub(super) fn printable(text: &str) -> String {
    let mut out = String::new();
    for c in text.chars() {
        match c.is_control() {
            true => out.extend(c.escape_default()),
            false => out.push(c),
        }
    }
    out
}

/// The start of `text`, fit for a message.
pub(super) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(EXCERPT_LENGTH) {
        Some((end, _)) => printable(&text[..end]) + "...",
        None => printable(text),
    }
}
