//! A whole collection beside bgolly, as a user would time it: from a process's start to its exit.
//!
//! A pass is kept short by stopping each run once its time can no longer change a figure.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use num_bigint::BigUint;
use tempfile::TempDir;

use super::heat::{mebibytes, median};
use super::options::{Options, Peer};
use super::prepare::locate;
use super::process;
use super::programs::ours::Ours;
use super::programs::{Miss, Programs, bgolly};
use super::report::{classes, geometric_mean, number, optional, table};
use super::workload::Row;

/// No ratio to bgolly counts for more, so that no few rows carry the mean.
const CAP: f64 = 12.0;
/// Our other engines are stopped at this many times the first, which they have then lost to.
const ENGINE_PATIENCE: f64 = 1.5;
const WORST: usize = 10;

#[derive(Clone, Copy)]
struct Cost {
    seconds: f64,
    wall: f64,
    mebibytes: f64,
}

/// The medians of one row. A program that was stopped took infinitely long.
struct Line<'a> {
    row: &'a Row,
    ours: Cost,
    other_engines: Option<Cost>,
    bgolly: Option<Cost>,
    older: Option<Cost>,
}

impl Cost {
    const STOPPED: Cost = Cost {
        seconds: f64::INFINITY,
        wall: f64::INFINITY,
        mebibytes: f64::NAN,
    };

    fn new(wall: f64, cpu: f64, peak_bytes: u64, options: &Options) -> Cost {
        Cost {
            seconds: if options.cpu_time { cpu } else { wall },
            wall,
            mebibytes: mebibytes(peak_bytes),
        }
    }

    fn median(runs: &[Cost]) -> Option<Cost> {
        (!runs.is_empty()).then(|| Cost {
            seconds: median(runs.iter().map(|run| run.seconds)),
            wall: median(runs.iter().map(|run| run.wall)),
            mebibytes: median(runs.iter().map(|run| run.mebibytes)),
        })
    }
}

/// A figure of a row, if the programs that it compares have run.
type Figure = fn(&Line) -> Option<f64>;

const SPEED: Figure = |line| Some((line.bgolly?.seconds / line.ours.seconds).min(CAP));
const CHOICE: Figure = |line| Some((line.ours.seconds / line.other_engines?.seconds).max(1.0));
const GAIN: Figure = |line| finite(line.older?.seconds / line.ours.seconds);
const RATIOS: [(&str, Figure); 5] = [
    ("speed / bgolly", SPEED),
    ("memory / bgolly", |line| {
        finite(line.ours.mebibytes / line.bgolly?.mebibytes)
    }),
    ("time / our best engine", CHOICE),
    ("speed / older", GAIN),
    ("memory / older", |line| {
        finite(line.ours.mebibytes / line.older?.mebibytes)
    }),
];

fn finite(value: f64) -> Option<f64> {
    value.is_finite().then_some(value)
}

pub(super) fn run(rows: &[Row], programs: &Programs, options: &Options) -> Result<String> {
    ensure!(!options.engines.is_empty(), "a collection needs an engine");
    let lines = rows.iter().map(|row| measure(row, programs, options));
    Ok(report(&lines.collect::<Result<Vec<_>>>()?, options))
}

fn measure<'a>(row: &'a Row, programs: &Programs, options: &Options) -> Result<Line<'a>> {
    let (scratch, ours) = (TempDir::new()?, programs.ours()?);
    let pattern = locate(row, scratch.path(), programs, options)?;
    let start = (programs.races(Peer::Bgolly))
        .then(|| ours.first_generation(&pattern, options))
        .transpose()?;
    let hashlife = |binary: &Ours, engine: &str, budget| {
        time_ours(binary, engine, (row, &pattern), budget, options)
    };
    let [mut first, mut others, mut peer, mut older] = [const { Vec::new() }; 4];
    for _ in 0..options.repeats() {
        let cost = match hashlife(ours, &options.engines[0], options.timeout())? {
            Ok(cost) if cost.wall.is_finite() => cost,
            Ok(_) => bail!("{}: not done within the time-out", row.name),
            Err(why) => bail!("{}: {why}", row.name),
        };
        first.push(cost);
        // The wall clock stops a run, and on a busy machine that says little of its CPU time.
        let slack = if options.cpu_time { 3.0 } else { 1.0 };
        let within = |factor: f64| Duration::from_secs_f64(cost.wall * factor * slack);
        let mut rivals = Vec::new();
        for engine in &options.engines[1..] {
            // A forced engine may refuse.
            rivals.push(hashlife(ours, engine, within(ENGINE_PATIENCE))?.unwrap_or(Cost::STOPPED));
        }
        others.extend(
            rivals
                .into_iter()
                .min_by(|a, b| a.seconds.total_cmp(&b.seconds)),
        );
        if let Some(start) = &start {
            peer.push(time_bgolly((row, &pattern), start, within(CAP), options)?);
        }
        if let Some(binary) = options.older() {
            older.extend(hashlife(
                &Ours(binary),
                &options.engines[0],
                options.timeout(),
            )?);
        }
    }
    let line = Line {
        row,
        ours: Cost::median(&first).expect("there is a repeat"),
        other_engines: Cost::median(&others),
        bgolly: Cost::median(&peer),
        older: Cost::median(&older),
    };
    eprintln!(
        "{}: {} s {}",
        row.name,
        number(line.ours.seconds),
        optional(SPEED(&line))
    );
    Ok(line)
}

/// One run, with its population checked. The inner error is the program's own refusal.
fn time_ours(
    binary: &Ours,
    engine: &str,
    (row, pattern): (&Row, &Path),
    budget: Duration,
    options: &Options,
) -> Result<Result<Cost, String>> {
    let run = binary.run_on(
        pattern,
        &row.generations,
        engine,
        options.threads[0],
        options,
    );
    let run = run.flag("--memory", options.memory);
    Ok(match run.measure(budget, options)? {
        Ok(run) if run.population != row.population => {
            bail!("{}: {engine} gives population {}", row.name, run.population)
        }
        Ok(run) => Ok(Cost::new(
            run.process_seconds,
            run.cpu_seconds,
            run.peak_bytes,
            options,
        )),
        Err(Miss::Stopped { .. }) => Ok(Cost::STOPPED),
        Err(Miss::Failed(why)) => Err(why),
    })
}

fn time_bgolly(
    (row, pattern): (&Row, &Path),
    start: &BigUint,
    budget: Duration,
    options: &Options,
) -> Result<Cost> {
    let command = bgolly::silent(row, pattern, start, options);
    match process::watch(command, None, budget, budget)? {
        Some(run) if run.success => {
            let (wall, cpu) = (run.wall.as_secs_f64(), run.cpu.as_secs_f64());
            Ok(Cost::new(wall, cpu, run.peak_bytes, options))
        }
        Some(_) => bail!("{}: bgolly failed", row.name),
        None => Ok(Cost::STOPPED),
    }
}

fn report(lines: &[Line], options: &Options) -> String {
    let mut ratios = RATIOS.to_vec();
    ratios.retain(|(_, ratio)| lines.iter().any(|line| ratio(line).is_some()));
    let titles = |first: [&'static str; 3]| first.into_iter().chain(ratios.iter().map(|r| r.0));
    let list = |lines: &[&Line]| {
        let rows = lines.iter().map(|line| {
            let own = [line.ours.seconds, line.ours.mebibytes].map(number);
            let figures = ratios.iter().map(|(_, ratio)| optional(ratio(line)));
            [line.row.name.clone()]
                .into_iter()
                .chain(own)
                .chain(figures)
                .collect()
        });
        table(titles(["row", "seconds", "MiB"]), rows)
    };
    let mean = |class: Option<&str>| {
        let members = || {
            lines
                .iter()
                .filter(|line| class.is_none_or(|class| line.row.class == class))
        };
        let slow = members().filter_map(SPEED).filter(|&speed| speed < 2.0);
        let counts = [members().count(), slow.count()].map(|count| count.to_string());
        let means = ratios
            .iter()
            .map(|(_, ratio)| geometric_mean(members().map(ratio)));
        [class.unwrap_or("all").into()]
            .into_iter()
            .chain(counts)
            .chain(means)
            .collect()
    };
    let classes = classes(lines.iter().map(|line| line.row));
    let means = classes.into_iter().map(Some).chain([None]).map(mean);
    let mut text = format!(
        "# Collection\n\nEach time is the {} time of the whole process, the median of {}. bgolly \
         makes one jump with the row's algorithm, and a ratio to it counts as at most {CAP}. Our \
         populations are checked.\n\n## Rows\n\n{}\n## Geometric means\n\n{}",
        if options.cpu_time { "CPU" } else { "wall" },
        options.repeats(),
        list(&lines.iter().collect::<Vec<_>>()),
        table(titles(["class", "rows", "under 2 times"]), means),
    );
    let rankings = [
        ("beside bgolly", SPEED, 1.0),
        ("choices of engine", CHOICE, -1.0),
        ("beside the older binary", GAIN, 1.0),
    ];
    for (title, figure, sign) in rankings {
        let mut ranked: Vec<_> = lines.iter().filter(|line| figure(line).is_some()).collect();
        let merit = |line: &Line| sign * figure(line).unwrap_or_default();
        ranked.sort_by(|a, b| merit(a).total_cmp(&merit(b)));
        ranked.truncate(WORST);
        if !ranked.is_empty() {
            text += &format!("\n## The worst {title}\n\n{}", list(&ranked));
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[test]
    fn a_stopped_peer_counts_as_the_cap_and_the_worst_row_comes_first() {
        let row = |name: &str| Row {
            name: name.into(),
            class: "life".into(),
            pattern: String::new(),
            generations: 1_u8.into(),
            golly: String::new(),
            population: 1_u8.into(),
        };
        let (options, rows) = (Options::parse_from(["race"]), [row("quick"), row("slow")]);
        let cost = |seconds| Cost::new(seconds, seconds, 1 << 20, &options);
        let line = |row, bgolly| Line {
            row,
            ours: cost(4.0),
            other_engines: None,
            bgolly: Some(bgolly),
            older: None,
        };
        let text = report(
            &[line(&rows[0], Cost::STOPPED), line(&rows[1], cost(3.0))],
            &options,
        );
        assert!(text.contains("| all | 2 | 1 | **3.00** |"), "{text}");
        let (_, worst) = text.split_once("worst beside bgolly").unwrap();
        assert!(worst.find("| slow |") < worst.find("| quick |"));
    }
}
