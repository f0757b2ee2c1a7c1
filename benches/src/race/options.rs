//! The arguments of the race.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Parser, ValueEnum};
use hashlife_engine::Engine;

/// Races hashlife against the peers that are installed. Paths count from the repository's root.
#[derive(Parser)]
#[command(name = "race", bin_name = "cargo bench --bench race --")]
pub struct Options {
    /// What to measure
    #[arg(long, value_enum, default_value_t = Mode::Race)]
    pub(super) mode: Mode,
    /// Tab-separated rows: name, class, pattern, generations, golly, population
    #[arg(long, value_name = "FILE", default_value = "benches/workloads.tsv")]
    workloads: PathBuf,
    /// Only the rows with these names, or with a part of their name between stars: '*worm*'
    #[arg(long, value_delimiter = ',')]
    pub(super) rows: Vec<String>,
    /// Only the rows of these classes
    #[arg(long, value_delimiter = ',')]
    classes: Vec<String>,
    /// The peers to race, where installed; with no value, none
    #[arg(long, value_enum, value_delimiter = ',', num_args = 0..,
          default_value = "bgolly,lifelib,gol-engines")]
    pub(super) peers: Vec<Peer>,
    /// Run the peers' StreamLife only on the rows of these classes [default: on all]
    #[arg(long, value_delimiter = ',', value_name = "CLASSES")]
    streamlife: Vec<String>,
    /// Our engines to race; with no value, none
    #[arg(long, value_delimiter = ',', num_args = 0.., default_value = "auto",
          value_parser = Vec::from_iter(Engine::ALL.iter().map(|engine| engine.name())))]
    pub(super) engines: Vec<String>,
    /// Thread counts, for us and for the parallel engines of gol_engines
    #[arg(long, value_delimiter = ',', default_value = "1")]
    pub(super) threads: Vec<usize>,
    /// Our instruction set [default: the best that the machine has]
    #[arg(long, value_parser = ["avx512", "avx2", "neon", "portable"])]
    pub(super) kernel: Option<String>,
    /// Runs of each program on each row [default: 3, or 1 for a collection]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    repeats: Option<u32>,
    /// For a collection: count user and system time, which a busy machine disturbs less
    #[arg(long)]
    pub(super) cpu_time: bool,
    /// For a collection: an older hashlife binary, to compare time and peak memory with
    #[arg(long, value_name = "FILE")]
    older: Option<PathBuf>,
    /// The memory limit of every program
    #[arg(long, value_name = "SIZE", default_value = "4GiB",
          value_parser = |text: &str| parse_size::Config::new().with_binary().parse_size(text))]
    pub(super) memory: u64,
    /// Stop a run after this long
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    timeout: u32,
    /// Stop lifelib or gol_engines once it has taken this many times as long as a comparable peer
    #[arg(long, value_name = "FACTOR", default_value_t = 4)]
    pub(super) patience: u32,
    /// Use the peers' best settings from the last race in the output folder, with no new search
    #[arg(long)]
    pub(super) reuse_settings: bool,
    /// The hashlife binary [default: build it in release mode]
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
    /// The bgolly binary [default: the one on the PATH]
    #[arg(long, value_name = "FILE")]
    bgolly: Option<PathBuf>,
    /// The folder that holds Golly's Patterns and Rules
    #[arg(long, value_name = "DIR", default_value = "/usr/share/golly")]
    golly_dir: PathBuf,
    /// Where the tables and the chart go
    #[arg(long, value_name = "DIR", default_value = "target/race")]
    out: PathBuf,
    /// Cargo passes this to every benchmark.
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Mode {
    /// Time and peak memory beside the peers
    Race,
    /// Many rows beside bgolly, whole process: means, the count under 2 times, and the ten worst
    Collection,
    /// Each row with a quarter of the memory that it takes when unconstrained
    Memory,
    /// A jump of 10^k beside the nearest power of two
    Steps,
    /// The whole process of `hashlife run glider --gens 2^64`
    Small,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum Peer {
    Bgolly,
    Lifelib,
    GolEngines,
}

fn admits(filter: &[String], value: &str) -> bool {
    filter.is_empty() || filter.iter().any(|wanted| wanted == value)
}

/// Cargo starts a benchmark in its package's folder, wherever the user stands.
pub(super) fn from_root(path: impl AsRef<Path>) -> PathBuf {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    package.parent().unwrap_or(package).join(path)
}

impl Options {
    pub(super) fn wants_class(&self, class: &str) -> bool {
        admits(&self.classes, class)
    }

    pub(super) fn repeats(&self) -> u32 {
        let collection = matches!(self.mode, Mode::Collection);
        self.repeats.unwrap_or(if collection { 1 } else { 3 })
    }

    pub(super) fn older(&self) -> Option<PathBuf> {
        self.older.as_ref().map(from_root)
    }

    pub(super) fn bgolly(&self) -> PathBuf {
        self.bgolly.as_ref().map_or("bgolly".into(), from_root)
    }

    /// The `Rules` beside the workload file, or else Golly's own.
    pub(super) fn rules_dir(&self) -> PathBuf {
        let beside = self.workloads().with_file_name("Rules");
        match beside.is_dir() {
            true => beside,
            false => self.golly_dir().join("Rules"),
        }
    }

    pub(super) fn wants_streamlife(&self, class: &str) -> bool {
        admits(&self.streamlife, class)
    }

    pub(super) fn workloads(&self) -> PathBuf {
        from_root(&self.workloads)
    }

    pub(super) fn binary(&self) -> Option<PathBuf> {
        self.binary.as_ref().map(from_root)
    }

    pub(super) fn golly_dir(&self) -> PathBuf {
        from_root(&self.golly_dir)
    }

    pub(super) fn out_dir(&self) -> PathBuf {
        from_root(&self.out)
    }

    pub(super) fn timeout(&self) -> Duration {
        Duration::from_secs(self.timeout.into())
    }
}
