//! The engine's settings.

use std::sync::OnceLock;

use anyhow::{Context, Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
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
    /// The back end to run on; auto moves the pattern to the one that takes the least work
    #[arg(long, value_name = "NAME", help_heading = "Engine", ignore_case = true,
          default_value = "auto", value_parser = engine_names())]
    engine: Engine,
}

fn engine_names() -> impl TypedValueParser<Value = Engine> {
    let engines = || Engine::ALL.iter().copied();
    PossibleValuesParser::new(engines().map(Engine::name)).map(move |name| {
        (engines().find(|engine| engine.name().eq_ignore_ascii_case(&name)))
            .expect("the parser has checked the name")
    })
}

impl EngineArgs {
    fn forces_gpu(&self) -> bool {
        self.engine == Engine::Gpu
    }

    pub fn config(&self) -> Result<Config> {
        if self.forces_gpu() && !cfg!(feature = "gpu") {
            bail!(
                "this build has no GPU engine; use a released binary, or build with `--features gpu`, \
                 as in `cargo install --locked --path cli --features gpu`"
            );
        }
        let mut config = Config::default().engine(self.engine);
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
