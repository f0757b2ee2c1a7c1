//! Groups of arguments that the commands share.

mod engine;
mod pattern;
pub mod values;

pub use engine::{EngineArgs, warn_of_refused_memory};
pub use pattern::{PatternArgs, RuleArgs, required};

#[derive(clap::Args)]
pub struct OutputArgs {
    /// Print the result as JSON
    #[arg(long, help_heading = "Output")]
    pub json: bool,
    /// Show no progress bar and no messages but errors
    #[arg(long, short, help_heading = "Output")]
    pub quiet: bool,
}
