//! `hashlife run`.

use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::ValueEnum;
use hashlife_engine::{
    BigUint, Error, Format, IdentifyOptions, Metadata, Snapshot, Universe, Until, parse_count,
};
use serde_json::json;

use crate::args::{self, EngineArgs, OutputArgs, PatternArgs, values};
use crate::checkpoint::Checkpoint;
use crate::destination::Destination;
use crate::report::Report;
use crate::status::usage_error;
use crate::{interrupt, mark, output, paths, progress, rescue};

#[derive(clap::Args)]
#[command(mut_arg("pattern", args::required))]
pub struct Args {
    /// Generations to advance: 1000, 1_000, 1,000, 1e30, 10^30, 2^200 or 2^64+5
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = parse_count,
          required_unless_present = "until")]
    gens: Option<BigUint>,
    /// Stop sooner, at the first such generation; --gens is then 2^20 unless given
    #[arg(
        long,
        value_enum,
        value_name = "STATE",
        ignore_case = true,
        conflicts_with = "checkpoint"
    )]
    until: Option<UntilName>,
    /// Write the result here; - is standard output, in place of the report
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The format of --out [default: by its extension]
    #[arg(long, requires = "out")]
    format: Option<Format>,
    /// On Ctrl-C, report the generation that was reached, and write it to --out
    #[arg(long, conflicts_with_all = ["until", "checkpoint"])]
    keep: bool,
    /// Save the run here now and then and on Ctrl-C; the same command resumes from it
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// The time between checkpoints, such as 30s, 10min or 1h
    #[arg(long, value_name = "TIME", requires = "checkpoint", default_value = "5min",
          value_parser = values::duration)]
    checkpoint_interval: Duration,
    #[command(flatten)]
    pattern: PatternArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    output: OutputArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum UntilName {
    /// No cell is left
    Extinct,
    /// Everything repeats, in place or as escaping ships
    Periodic,
}

pub fn run(args: Args) -> Result<()> {
    if let (Some(out), Some(checkpoint)) = (&args.out, &args.checkpoint)
        && out != Path::new("-")
        && paths::are_one_file(out, checkpoint)
    {
        return Err(usage_error(
            "--out and --checkpoint name the same file, and the result would replace the checkpoint",
        ));
    }
    let out = args
        .out
        .as_ref()
        .map(|path| Destination::new(path, args.format, &args.output))
        .transpose()?;
    // The system takes gigabytes back faster than we can free them.
    let mut pattern = ManuallyDrop::new(args.pattern.load(args.engine.config()?)?);
    let quiet = args.output.quiet;
    let gens = args
        .gens
        .unwrap_or_else(|| IdentifyOptions::default().max_generations);
    let until = args.until.map(|name| match name {
        UntilName::Extinct => Until::Extinct,
        UntilName::Periodic => Until::Periodic,
    });
    if let Some(out) = &out {
        let known_gens = until.is_none().then_some(&gens);
        out.check_for_run(&pattern.universe.try_snapshot()?, known_gens)?;
    }
    let open = |path| Checkpoint::open(path, &mut pattern, &gens, quiet);
    let checkpoint = args.checkpoint.as_deref().map(open).transpose()?;

    let universe = &mut pattern.universe;
    let started = Instant::now();
    let mut reached = None;
    let mut stopped = Ok(());
    match (&checkpoint, until) {
        (Some(checkpoint), _) => checkpoint.advance(universe, args.checkpoint_interval, quiet)?,
        (None, None) if args.keep => stopped = advance_or_stop(universe, &gens, quiet)?,
        (None, None) => progress::watch(quiet, |control| universe.advance_with(&gens, control))?,
        (None, Some(until)) => {
            reached = Some(progress::spin(quiet, |control| {
                universe.advance_until(until, &gens, control)
            })?);
        }
    }
    let time = started.elapsed();

    let result = rescue::cells(&pattern.universe)?;
    // The result may have taken days: one file's failure costs neither the other nor the report.
    let stored = store(
        &result,
        &pattern.metadata,
        out.as_ref(),
        checkpoint.as_ref(),
    );
    let printed = match out {
        Some(out) if out.is_stdout() => Ok(()),
        _ => report(&pattern.universe, time, reached)
            .and_then(|report| report.print(args.output.json)),
    };
    stored.and(printed).and(Ok(stopped?))
}

/// Advances for `--keep`, so that Ctrl-C leaves the universe at a recent generation. That gives
/// `Ok(Err(Cancelled))`, which the caller returns once it has saved the cells.
fn advance_or_stop(
    universe: &mut Universe,
    generations: &BigUint,
    quiet: bool,
) -> Result<Result<(), Error>, Error> {
    let target = universe.generation() + generations;
    let outcome = progress::watch(quiet, |control| {
        universe.advance_watched(generations, control, Duration::MAX, |_| ())
    });
    if outcome != Err(Error::Cancelled) {
        return outcome.map(Ok);
    }
    // From here on, another Ctrl-C gives up the saving.
    interrupt::forget();
    if !quiet {
        let now = universe.generation();
        output::message(format_args!(
            "Stopped at generation {now}, with {} to go",
            target - now
        ));
    }
    Ok(outcome)
}

/// Writes the result to the files that were asked for. If none takes it, it is kept in another.
fn store(
    result: &Snapshot,
    metadata: &Metadata,
    out: Option<&Destination>,
    checkpoint: Option<&Checkpoint>,
) -> Result<()> {
    let saved = checkpoint.map(|checkpoint| checkpoint.save(result).map(|()| checkpoint.path()));
    let written = out.map(|out| out.write(result, metadata));
    let failure = match (written, saved) {
        (None | Some(Ok(())), None | Some(Ok(_))) => return Ok(()),
        (Some(Ok(())), Some(Err(failure))) => return Err(failure),
        (Some(Err(failure)), Some(Ok(path))) => return Err(rescue::kept_in(failure, path)),
        (Some(Err(failure)), _) | (None, Some(Err(failure))) => failure,
    };
    let wanted = (out.and_then(Destination::path)).or(checkpoint.map(Checkpoint::path));
    let metadata = mark::removed(metadata);
    Err(rescue::keep(failure, wanted, "mc", |path| {
        let save = || result.save(path, Some(Format::Macrocell), &metadata);
        Ok(progress::file("saving ", save)?)
    }))
}

/// `reached` says whether the pattern came to the state of `--until`, if that was given.
fn report(universe: &Universe, time: Duration, reached: Option<bool>) -> Result<Report> {
    let mut report = Report::new(universe, Some(time))?;
    let stretches = universe.stretches().map(|stretch| {
        json!({
            "name": stretch.engine.name(),
            "generations": stretch.generations.to_string(),
            "seconds": stretch.seconds,
            "work": stretch.work.to_string(),
            "reason": stretch.reason.to_string(),
        })
    });
    report.key("engines", Vec::from_iter(stretches));
    let names = Vec::from_iter(universe.stretches().map(|stretch| stretch.engine.name()));
    if !names.is_empty() {
        report.line("Engines", names.join(", "));
    }
    if let Some(reached) = reached {
        let words = if reached {
            "yes"
        } else {
            "no, stopped at --gens"
        };
        report.key("reached", reached);
        report.line("Reached", words);
    }
    Ok(report)
}
