//! Turns the outcome of a command into a message and an exit status.

use std::error::Error as StdError;
use std::io;
use std::process::ExitCode;

use clap::error::ErrorKind;
use hashlife_engine::{Error, FormatError};

use crate::interrupt::{self, INTERRUPTED};
use crate::output;

const FAILURE: u8 = 1;
const USAGE: u8 = 2;

/// A mistake in the arguments that clap cannot see.
pub fn usage_error(message: &str) -> anyhow::Error {
    clap::Error::raw(ErrorKind::ValueValidation, message).into()
}

pub fn report(outcome: anyhow::Result<()>) -> ExitCode {
    let interrupted = interrupt::caught().then_some(INTERRUPTED);
    let status = match outcome {
        Ok(()) => interrupted.unwrap_or(0),
        Err(error) => match error.downcast_ref::<clap::Error>() {
            Some(error) => usage(error),
            None if error.chain().any(is_closed_pipe) => 0,
            None if error.chain().any(is_cancellation) => INTERRUPTED,
            None => {
                output::message(format_args!("error: {}", describe(&error)));
                interrupted.unwrap_or(FAILURE)
            }
        },
    };
    ExitCode::from(status)
}

/// Whether something went wrong, and the user neither stopped the command nor closed its pipe.
pub fn is_failure(error: &anyhow::Error) -> bool {
    !(error.chain()).any(|cause| is_closed_pipe(cause) || is_cancellation(cause))
}

/// The chain of causes, less those that the one before already spells out.
pub fn describe(error: &anyhow::Error) -> String {
    let mut text = error.to_string();
    for cause in error.chain().skip(1).map(ToString::to_string) {
        if !text.contains(&cause) {
            text = format!("{text}: {cause}");
        }
    }
    text
}

fn usage(error: &clap::Error) -> u8 {
    if !error.use_stderr() {
        // Help, which holds no text of the user's. A closed pipe is no reason to fail.
        let _ = error.print();
        return 0;
    }
    error.render().to_string().lines().for_each(output::message);
    USAGE
}

fn is_closed_pipe(error: &(dyn StdError + 'static)) -> bool {
    let cause = match error.downcast_ref() {
        Some(FormatError::Io { cause, .. }) => Some(cause),
        _ => error.downcast_ref::<io::Error>(),
    };
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

fn is_cancellation(error: &(dyn StdError + 'static)) -> bool {
    let cause = match error.downcast_ref() {
        Some(FormatError::Engine { cause, .. }) => Some(cause),
        _ => error.downcast_ref::<Error>(),
    };
    cause == Some(&Error::Cancelled)
}
