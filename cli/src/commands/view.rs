//! `hashlife view`, which is also what `hashlife` does with no command.

use anyhow::{Context, Result, bail};
use hashlife_engine::{Error, Pattern};
use hashlife_viewer::{Launch, WindowError, run_window};

use crate::args::{EngineArgs, PatternArgs};
use crate::interrupt;

/// What an explorer opens when it is given no pattern.
const DEFAULT_PATTERN: &str = "breeder";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pattern: PatternArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

impl Args {
    /// Loads the pattern for an explorer.
    pub fn launch(&self) -> Result<Launch> {
        let config = self.engine.config()?;
        let options = self.pattern.read_options(config.clone())?;
        if self.pattern.is_given() {
            return Ok(Launch::new(
                self.pattern.load(config)?,
                &self.pattern.name(),
                &options,
            ));
        }
        let builtin =
            hashlife_patterns::find(DEFAULT_PATTERN).context("the default pattern is missing")?;
        Ok(Launch::new(
            Pattern::from_bytes(builtin.rle.as_bytes(), builtin.name, &options)?,
            builtin.name,
            &options,
        ))
    }
}

pub fn run(args: Args) -> Result<()> {
    #[cfg(unix)]
    if hashlife_viewer::lacks_input_method() {
        return Err(start_again_without_input_method().into());
    }
    let launch = args.launch()?;
    // The window winds up by itself, so that its unsaved edits are kept.
    let _hold = interrupt::hold();
    match run_window(launch, interrupt::caught) {
        Err(error @ WindowError::NoDisplay(_)) => bail!(
            "{error}. With no display, use `hashlife run PATTERN --gens N`, or `hashlife term` to explore in the terminal"
        ),
        Ok(()) if interrupt::caught() => Err(Error::Cancelled.into()),
        outcome => Ok(outcome?),
    }
}

/// Xlib reads the variable from the environment, which a running program cannot safely change.
#[cfg(unix)]
fn start_again_without_input_method() -> std::io::Error {
    use std::os::unix::process::CommandExt;
    match std::env::current_exe() {
        Ok(program) => std::process::Command::new(program)
            .args(std::env::args_os().skip(1))
            .env("XMODIFIERS", "@im=none")
            .exec(),
        Err(error) => error,
    }
}
