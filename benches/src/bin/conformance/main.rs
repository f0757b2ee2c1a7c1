//! Runs patterns here and in `bgolly`, and compares the cells and their positions.

mod answers;
mod collection;
mod golly;
mod judge;
mod random;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, ValueEnum};

use golly::Golly;
use judge::Tally;

/// Run Golly's pattern collection, and random rules on random grids, here and in bgolly; compare
/// the cells and their positions. Fails on any difference.
#[derive(Parser)]
struct Options {
    /// Run only this part [default: both]
    part: Option<Part>,
    /// Fewer generations, no large files and fewer random cases: under a minute
    #[arg(long)]
    quick: bool,
    /// The folder that holds Golly's Patterns and Rules
    #[arg(long, value_name = "DIR", default_value = "/usr/share/golly")]
    golly: PathBuf,
    /// The bgolly to run
    #[arg(long, value_name = "PATH", default_value = "bgolly")]
    bgolly: PathBuf,
    /// Check these tables of Golly's answers instead, with no bgolly
    #[arg(long, value_name = "TABLE", num_args = 1.., conflicts_with = "part")]
    answers: Vec<PathBuf>,
    /// Run only the collection's files, or the tables' rows, that contain this
    #[arg(long, value_name = "TEXT", default_value = "")]
    only: String,
    /// How far to run the collection [default: 1237, or 37 with --quick]
    #[arg(long, value_name = "N")]
    gens: Option<u64>,
    /// The number of random cases [default: 5000, or 400 with --quick]
    #[arg(long, value_name = "N")]
    cases: Option<u64>,
    /// The first random case; each later one takes the next seed
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Also print the cases that agree
    #[arg(long)]
    verbose: bool,
}

#[derive(Copy, Clone, PartialEq, ValueEnum)]
enum Part {
    Collection,
    Random,
}

/// With `--quick`, larger files than this many bytes are left out.
const QUICK_FILE_BYTES: u64 = 20_000;

fn main() -> Result<ExitCode> {
    let options = Options::parse();
    let passed = match options.answers.is_empty() {
        true => against_bgolly(&options)?,
        false => against_answers(&options)?,
    };
    Ok(if passed {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

fn against_answers(options: &Options) -> Result<bool> {
    let mut tally = Tally::new(options.verbose);
    for table in &options.answers {
        answers::check(table, &options.only, &mut tally)?;
    }
    Ok(tally.report("answers"))
}

fn against_bgolly(options: &Options) -> Result<bool> {
    let golly = Golly::new(&options.golly, &options.bgolly)?;
    let (gens, largest, cases) = match options.quick {
        true => (37, QUICK_FILE_BYTES, 400),
        false => (1237, u64::MAX, 5000),
    };
    let mut passed = true;
    if options.part != Some(Part::Random) {
        let mut tally = Tally::new(options.verbose);
        for path in collection::files(&golly.patterns())? {
            let name = path.strip_prefix(golly.patterns())?.display().to_string();
            if name.contains(&options.only) && path.metadata()?.len() <= largest {
                let gens = options.gens.unwrap_or(gens);
                collection::check(&golly, &path, &name, gens, &mut tally)?;
            }
        }
        passed &= tally.report("collection");
    }
    if options.part != Some(Part::Collection) {
        let mut tally = Tally::new(options.verbose);
        for seed in (options.seed..).take(options.cases.unwrap_or(cases).try_into()?) {
            random::check(&golly, seed, &mut tally)?;
        }
        passed &= tally.report("random");
    }
    Ok(passed)
}
