//! The engine's settings.

use std::sync::OnceLock;

use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use hashlife_engine::{Budget, Config, Engine, Kernel};
use indicatif::HumanBytes;

use super::values;
use crate::output;

/// Far above any machine's cores, and below what exhausts a system's threads.
const MAX_THREADS: u16 = 1024;
const KERNEL_VARIABLE: &str = "HASHLIFE_KERNEL";

/// The one limit on all that the process loads, runs and draws.
static BUDGET: OnceLock<Budget> = OnceLock::new();

/// Says so if the system gave less memory than the limit allows.
pub fn warn_of_refused_memory() {
    if let Some(bytes) = BUDGET.get().and_then(Budget::refused_at) {
        output::warning(format_args!(
            "the system gave only {} of memory, which is less than --memory allows",
            HumanBytes(bytes)
        ));
    }
}

#[derive(clap::Args)]
pub struct EngineArgs {
    /// Worker threads [default: the cores available]
    #[arg(long, value_name = "N", help_heading = "Engine",
          value_parser = values::count_in(1..=MAX_THREADS))]
    threads: Option<u16>,
    /// Memory limit, such as 512MiB or 4G, taken only as needed [default: half of the machine's]
    #[arg(long, value_name = "SIZE", help_heading = "Engine", value_parser = values::bytes)]
    memory: Option<u64>,
    /// Hashlife for patterns that repeat, tiles or a GPU for chaos, or whichever is faster at the moment
    #[arg(
        long,
        value_enum,
        help_heading = "Engine",
        ignore_case = true,
        default_value = "auto"
    )]
    engine: EngineName,
}

#[derive(Clone, Copy, ValueEnum)]
enum EngineName {
    Auto,
    Hash,
    Tile,
    Gpu,
}

impl EngineArgs {
    pub fn forces_gpu(&self) -> bool {
        matches!(self.engine, EngineName::Gpu)
    }

    pub fn config(&self) -> Result<Config> {
        let mut config = Config::default().engine(match self.engine {
            EngineName::Auto => Engine::Auto,
            EngineName::Hash => Engine::Hash,
            EngineName::Tile => Engine::Tile,
            EngineName::Gpu if cfg!(feature = "gpu") => Engine::Gpu,
            EngineName::Gpu => bail!(
                "this build has no GPU engine; use a released binary, or build with `--features gpu`, \
                 as in `cargo install --locked --path cli --features gpu`"
            ),
        });
        if let Some(threads) = self.threads {
            config = config.threads(threads.into());
        }
        config = config
            .budget(BUDGET.get_or_init(|| self.memory.map_or_else(Budget::default, Budget::new)));
        if let Some(name) = std::env::var_os(KERNEL_VARIABLE).filter(|name| !name.is_empty()) {
            config = config.kernel(kernel(&name.to_string_lossy())?);
        }
        Ok(config)
    }
}

fn kernel(name: &str) -> Result<Kernel> {
    let available = Kernel::available();
    let named = available
        .iter()
        .find(|kernel| kernel.name().eq_ignore_ascii_case(name.trim()));
    named.copied().with_context(|| {
        let names: Vec<_> = available.iter().map(|kernel| kernel.name()).collect();
        format!(
            "{KERNEL_VARIABLE} is {name}, but this machine runs only: {}",
            names.join(", ")
        )
    })
}
