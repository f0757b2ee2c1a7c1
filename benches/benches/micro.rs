//! Micro-benchmarks of the kernels and the table: `cargo bench --bench micro [-- FILE GENS ...]`.
//!
//! Each pattern that is named gets a line on what a node costs, how much its run could gain from
//! threads, and how soon it can be cancelled.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use hashlife_engine::internal::{self, Counts};
use hashlife_engine::{
    BigUint, Config, Control, Engine, Kernel, Pattern, ReadOptions, Rect, Rule, Stats, Universe,
    parse_count,
};

const REPEATS: usize = 5;
/// The cell updates that a step of a tile keeps: 48x48 cells for 8 generations.
const UPDATES: f64 = 48.0 * 48.0 * 8.0;

fn main() -> Result<()> {
    let args: Vec<_> = std::env::args()
        .skip(1)
        .filter(|arg| arg != "--bench")
        .collect();
    let (jobs, rest) = args.as_chunks();
    ensure!(
        rest.is_empty(),
        "each pattern file needs a count of generations"
    );
    let hertz = clock_rate();
    println!("clock: {:.2} GHz\n", hertz / 1e9);
    kernels(hertz)?;
    tile_memory()?;
    table(hertz)?;
    if !jobs.is_empty() {
        let threads = std::thread::available_parallelism()?;
        println!(
            "\n| pattern | nodes | base cases | cycles a node | work / span | serial share | gain on \
             {threads}: measured | predicted | predicted on 8 | on 16 | slowest cancel, ms |"
        );
        println!("|---|{}", "--:|".repeat(10));
    }
    jobs.iter()
        .try_for_each(|[file, count]| job(file, &parse_count(count)?, hertz))
}

/// From a chain of multiplications, which take three cycles each on current processors.
fn clock_rate() -> f64 {
    const CHAIN: u32 = 20_000_000;
    let seconds = |_| {
        let started = Instant::now();
        black_box((0..CHAIN).fold(black_box(3_u64), |value, _| value.wrapping_mul(value)));
        started.elapsed().as_secs_f64()
    };
    3.0 * f64::from(CHAIN) / (0..REPEATS).map(seconds).fold(f64::INFINITY, f64::min)
}

fn soup(rule: &str, side: u32, config: &Config) -> Result<Universe> {
    let mut universe = Universe::new(rule.parse::<Rule>()?, config)?;
    let corner = -i64::from(side / 2);
    universe.fill_random(&Rect::new(corner, corner, side, side), 0.4, 1)?;
    Ok(universe)
}

/// The least time that a fresh universe takes to advance.
fn best(
    make: impl Fn() -> Result<Universe>,
    generations: &BigUint,
) -> Result<(f64, Stats, Counts)> {
    let mut runs = Vec::new();
    for _ in 0..REPEATS {
        let (mut universe, started) = (make()?, Instant::now());
        universe.advance(generations.clone())?;
        let seconds = started.elapsed().as_secs_f64();
        runs.push((seconds, universe.stats(), internal::counts(&universe)));
    }
    Ok(runs
        .into_iter()
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .expect("there are repeats"))
}

fn one_thread(engine: Engine) -> Config {
    Config::default().threads(1).engine(engine)
}

/// Tiles on a torus that fits in the cache, while the soup is still lively.
fn kernels(hertz: f64) -> Result<()> {
    println!("| kernel | rule | ns a tile step | 10^9 cell updates a second | a cycle |");
    println!("|---|---|--:|--:|--:|");
    for kernel in Kernel::available() {
        for rule in ["B3/S23", "B3678/S34678", "B3/S2-i34q", "/2/3"] {
            let config = one_thread(Engine::Tile).kernel(kernel);
            let torus = format!("{rule}:T960,960");
            let (seconds, _, counts) = best(|| soup(&torus, 960, &config), &1024_u32.into())?;
            let rate = counts.tile_steps as f64 * UPDATES / seconds;
            let (name, step) = (kernel.name(), UPDATES / rate * 1e9);
            println!(
                "| {name} | {rule} | {step:.0} | {:.1} | {:.1} |",
                rate / 1e9,
                rate / hertz
            );
        }
    }
    Ok(())
}

fn tile_memory() -> Result<()> {
    let mut universe = soup("B3/S23", 4096, &one_thread(Engine::Tile))?;
    universe.advance(64_u8)?;
    let with_tiles = universe.stats().memory_bytes;
    // An edit drops the tiles, and leaves the tree.
    universe.clear();
    let bits = 8.0 * (with_tiles - universe.stats().memory_bytes) as f64 / 4096.0 / 4096.0;
    println!("\ntiles of a 4096x4096 soup: {bits:.1} bits a cell");
    Ok(())
}

/// Jumps of a breeder have few base cases, so the table is nearly all of their cost.
fn table(hertz: f64) -> Result<()> {
    let breeder = hashlife_patterns::find("breeder").expect("it is built in");
    let mut options = ReadOptions::default();
    options.config = one_thread(Engine::Hash);
    let open = || Ok(Pattern::from_bytes(breeder.rle.as_bytes(), "breeder", &options)?.universe);
    println!("\n| table, MiB | nodes | cycles a node |\n|--:|--:|--:|");
    for power in [100, 1000, 10_000] {
        let (seconds, stats, counts) = best(open, &(BigUint::from(1_u8) << power))?;
        let (mebibytes, nodes) = (stats.memory_bytes >> 20, counts.nodes);
        println!(
            "| {mebibytes} | {nodes} | {:.0} |",
            seconds * hertz / nodes as f64
        );
    }
    Ok(())
}

/// A run as the command line makes it, from opening the file to counting the cells.
struct WholeRun {
    seconds: f64,
    counts: Counts,
}

impl WholeRun {
    fn of(open: impl FnOnce() -> Result<Universe>, generations: &BigUint) -> Result<WholeRun> {
        let started = Instant::now();
        let mut universe = open()?;
        universe.advance(generations.clone())?;
        black_box(universe.try_snapshot()?.population());
        Ok(WholeRun {
            seconds: started.elapsed().as_secs_f64(),
            counts: internal::counts(&universe),
        })
    }

    /// The share of the time that no other thread can take.
    fn serial_share(&self) -> f64 {
        1.0 - self.counts.jump_seconds / self.seconds
    }

    /// The nodes, over the longest chain of batches that must follow one another.
    fn work_per_span(&self) -> f64 {
        self.counts.nodes as f64 / self.counts.span.max(1) as f64
    }

    /// By the laws of Amdahl and Brent. It leaves out that threads compete for the memory, and pass
    /// cache lines to each other.
    fn predicted_gain(&self, threads: usize) -> f64 {
        let (serial, chain) = (self.serial_share(), self.work_per_span().recip());
        let shared = chain + (1.0 - chain) / threads as f64;
        (serial + (1.0 - serial) * shared).recip()
    }
}

fn job(file: &str, generations: &BigUint, hertz: f64) -> Result<()> {
    let open = |config| {
        let mut options = ReadOptions::default();
        options.config = config;
        Ok(Pattern::open(file, &options)?.universe)
    };
    let threads = std::thread::available_parallelism()?.get();
    let mut runs = [Vec::new(), Vec::new()];
    for _ in 0..REPEATS {
        for (runs, threads) in runs.iter_mut().zip([1, threads]) {
            let open = || open(Config::default().threads(threads));
            runs.push(WholeRun::of(open, generations)?);
        }
    }
    let [alone, together] = runs.map(|mut runs| {
        runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        runs.swap_remove(REPEATS / 2)
    });
    let seconds = together.counts.jump_seconds;
    let mut slowest = Duration::ZERO;
    for tenth in 1..10 {
        let (mut universe, control) = (open(Config::default())?, Control::default());
        let (cancelled, ended) = std::thread::scope(|scope| {
            let run =
                scope.spawn(|| (universe.advance_with(generations, &control), Instant::now()));
            std::thread::sleep(Duration::from_secs_f64(seconds * f64::from(tenth) / 20.0));
            control.cancel();
            (
                Instant::now(),
                run.join().expect("the engine does not panic").1,
            )
        });
        slowest = slowest.max(ended.saturating_duration_since(cancelled));
    }
    let [here, eight, sixteen] = [threads, 8, 16].map(|threads| alone.predicted_gain(threads));
    println!(
        "| {} | {} | {} | {:.0} | {:.0} | {:.1}% | {:.2} | {here:.2} | {eight:.1} | {sixteen:.1} | {:.1} |",
        file.rsplit('/').next().unwrap_or(file),
        alone.counts.nodes,
        alone.counts.base_cases,
        alone.counts.jump_seconds * hertz / alone.counts.nodes as f64,
        alone.work_per_span(),
        100.0 * alone.serial_share(),
        alone.seconds / together.seconds,
        slowest.as_secs_f64() * 1e3,
    );
    Ok(())
}
