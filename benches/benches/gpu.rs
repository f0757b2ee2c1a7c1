//! The GPU engine on a Life torus. `cargo bench --features gpu --bench gpu -- --help` describes it.

use std::time::Instant;

use anyhow::{Result, ensure};
use clap::Parser;
use hashlife_engine::internal::GpuFacts;
use hashlife_engine::{Config, Engine, Point, Rect, Rule, Snapshot, Universe};

/// Times the GPU engine on a random fill of a whole torus, with the cells already on the card, and
/// checks a part of the result against the tile engine.
#[derive(Parser)]
struct Options {
    /// The side of the torus
    #[arg(long, default_value_t = 65536, value_parser = clap::value_parser!(u32).range(1..=65536))]
    size: u32,
    /// Generations in each of the timed runs
    #[arg(long, default_value_t = 1024, value_parser = clap::value_parser!(u32).range(1..))]
    gens: u32,
    /// Timed runs, after one more to warm up
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    repeats: u32,
    /// For the bound: the 32-bit logic instructions that the card can start in a cycle. The default
    /// is an H100 SXM's, which has 132 multiprocessors of 64
    #[arg(long, default_value_t = 8448)]
    lanes: u32,
    /// For the bound: the card's clock
    #[arg(long, default_value_t = 1.98)]
    ghz: f64,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

/// Half the side of the square that is checked.
const CHECKED: u64 = 256;

fn main() -> Result<()> {
    let options = Options::parse();
    let (size, gens) = (options.size, options.gens);
    let rule: Rule = format!("B3/S23:T{size},{size}").parse()?;
    let facts = GpuFacts::of(&rule)?;
    println!("Adapter: {}", facts.adapter);
    if facts.is_software {
        println!("It is software, so the speed below says nothing of any card.");
    }

    let mut universe = Universe::new(rule, &Config::default().engine(Engine::Gpu))?;
    let corner = -i64::from(size / 2);
    universe.fill_random(&Rect::new(corner, corner, size, size), 0.375, 1)?;
    let start = universe.snapshot();
    let mut time = || -> Result<f64> {
        let started = Instant::now();
        universe.advance(gens)?;
        Ok(started.elapsed().as_secs_f64())
    };
    println!("Compiling, loading and a first run: {:.3} s", time()?);
    let mut times = (0..options.repeats)
        .map(|_| time())
        .collect::<Result<Vec<_>>>()?;
    println!("{gens} generations of {size} x {size} cells: {times:.3?} s");
    let started = Instant::now();
    let end = universe.try_snapshot()?;
    println!("Reading back: {:.3} s", started.elapsed().as_secs_f64());
    check(&start, &end, size)?;

    times.sort_by(f64::total_cmp);
    let speed = f64::from(size).powi(2) * f64::from(gens) / times[times.len() / 2];
    let bound = f64::from(options.lanes) * options.ghz * 1e9 / facts.instructions_per_update;
    println!("Speed: {speed:.2e} cell updates a second, the median");
    println!(
        "Bound: {bound:.2e}, from {:.3} instructions an update on {} lanes at {} GHz",
        facts.instructions_per_update, options.lanes, options.ghz
    );
    Ok(())
}

/// Compares the cells around the corner where the edges meet. Those depend only on what light can
/// reach in the time, so the tile engine need not run the rest.
fn check(start: &Snapshot, end: &Snapshot, size: u32) -> Result<()> {
    let generations = u64::try_from(end.generation())?;
    let (size, reach) = (i64::from(size), CHECKED + generations);
    let is_whole = 2 * reach >= size.unsigned_abs();
    let around_corner = |cells: &Snapshot, half: u64| -> Result<Snapshot> {
        let square = Rect::new(-i128::from(half), -i128::from(half), 2 * half, 2 * half);
        let plane = cells.with_rule(Rule::life())?;
        let mut joined = plane.difference(&plane)?;
        for (x, y) in [(0, 0), (size, 0), (0, size), (size, size)] {
            let copy = plane.shift(&Point::new(size / 2 - x, size / 2 - y))?;
            joined = joined.union(&copy.crop(&square)?)?;
        }
        Ok(joined)
    };
    let source = if is_whole {
        start.clone()
    } else {
        around_corner(start, reach)?
    };
    let mut tiles = Universe::from_snapshot(&source, &Config::default().engine(Engine::Tile))?;
    tiles.advance(generations)?;
    let (expected, found) = if is_whole {
        (tiles.snapshot(), end.clone())
    } else {
        let square = Rect::new(
            -i128::from(CHECKED),
            -i128::from(CHECKED),
            2 * CHECKED,
            2 * CHECKED,
        );
        (
            tiles.snapshot().crop(&square)?,
            around_corner(end, CHECKED)?,
        )
    };
    ensure!(
        found.same_cells(&expected),
        "the cells differ from the tile engine's"
    );
    println!(
        "Checked: {} live cells are the tile engine's",
        found.population()
    );
    Ok(())
}
