//! Measurements of hashlife against itself: short of memory, on awkward steps, and on a tiny job.

use anyhow::{Result, bail, ensure};
use num_bigint::BigUint;

use super::heat::{mebibytes, median};
use super::options::Options;
use super::programs::{Miss, Programs, Sample, Setting};
use super::report::{describe_miss, geometric_mean, number, optional, table};
use super::workload::Job;

/// The small job takes milliseconds, so each repeat is this many runs.
const SMALL_RUNS: u32 = 20;

type Samples = Result<Vec<Sample>, Miss>;

/// Each row with the full limit, and with a quarter of the peak that it reached there.
pub(super) fn memory(
    jobs: impl Iterator<Item = Result<Job>>,
    programs: &Programs,
    options: &Options,
) -> Result<String> {
    let ours = programs.ours()?;
    let (mut rows, mut ratios) = (Vec::new(), Vec::new());
    for job in jobs {
        let job = job?;
        for (index, entry) in ours.entries(&job, options).iter().enumerate() {
            let Ok(probe) = entry.settings[0].measure(options.timeout(), options)? else {
                rows.push(vec![
                    job.row.name.clone(),
                    entry.column.title(),
                    "did not finish".into(),
                ]);
                ratios.push(None);
                continue;
            };
            let quarter = probe.peak_bytes / 4;
            let short = ours.entries_with(&job, &job.row.generations, quarter, options);
            let pair = interleave([&entry.settings[0], &short[index].settings[0]], options)?;
            for sample in pair.iter().flatten().flatten() {
                ensure!(
                    sample.population == job.row.population,
                    "{}: wrong population",
                    job.row.name
                );
            }
            let peak = pair[1]
                .iter()
                .flatten()
                .map(|sample| sample.peak_bytes)
                .max();
            ratios.push(ratio(&pair));
            rows.push(vec![
                job.row.name.clone(),
                entry.column.title(),
                number(mebibytes(probe.peak_bytes)),
                number(mebibytes(quarter)),
                optional(peak.map(mebibytes)),
                time(&pair[0]),
                time(&pair[1]),
                optional(ratio(&pair)),
            ]);
            eprintln!("{}", rows[rows.len() - 1].join("\t"));
        }
    }
    let titles = [
        "row",
        "program",
        "free peak, MiB",
        "limit, MiB",
        "peak under it, MiB",
        "free, s",
        "limited, s",
        "ratio",
    ];
    Ok(with_mean(table(titles, rows), ratios))
}

/// The largest power of ten within each row's count, beside the power of two nearest to it.
pub(super) fn steps(
    jobs: impl Iterator<Item = Result<Job>>,
    programs: &Programs,
    options: &Options,
) -> Result<String> {
    let ours = programs.ours()?;
    let (mut rows, mut ratios) = (Vec::new(), Vec::new());
    for job in jobs {
        let job = job?;
        let k = job.row.generations.to_string().len() as u32 - 1;
        let j = (f64::from(k) * 10f64.log2()).round() as u32;
        let [binary, decimal] = [(2u8, j), (10, k)].map(|(base, exponent)| {
            ours.entries_with(
                &job,
                &BigUint::from(base).pow(exponent),
                options.memory,
                options,
            )
        });
        for (binary, decimal) in binary.iter().zip(&decimal) {
            let pair = interleave([&binary.settings[0], &decimal.settings[0]], options)?;
            ratios.push(ratio(&pair));
            rows.push(vec![
                job.row.name.clone(),
                binary.column.title(),
                format!("2^{j}, 10^{k}"),
                time(&pair[0]),
                time(&pair[1]),
                optional(ratio(&pair)),
            ]);
            eprintln!("{}", rows[rows.len() - 1].join("\t"));
        }
    }
    let titles = [
        "row",
        "program",
        "jumps",
        "power of two, s",
        "power of ten, s",
        "ratio",
    ];
    Ok(with_mean(table(titles, rows), ratios))
}

/// The whole process of a glider's jump, from its start to its exit.
pub(super) fn small(programs: &Programs, options: &Options) -> Result<String> {
    let setting = programs.ours()?.run("glider", &BigUint::from(2u8).pow(64));
    let mut samples = Vec::new();
    for _ in 0..options.repeats() * SMALL_RUNS {
        match setting.measure(options.timeout(), options)? {
            Ok(sample) if sample.population == 5u8.into() => samples.push(sample),
            _ => bail!("the glider did not arrive"),
        }
    }
    let row = vec![
        "`hashlife run glider --gens 2^64`".into(),
        samples.len().to_string(),
        number(median(
            samples.iter().map(|sample| sample.process_seconds * 1e3),
        )),
        optional(
            samples
                .iter()
                .map(|sample| mebibytes(sample.peak_bytes))
                .reduce(f64::max),
        ),
    ];
    Ok(table(
        [
            "command",
            "runs",
            "median whole process, ms",
            "peak memory, MiB",
        ],
        [row],
    ))
}

fn interleave(settings: [&Setting; 2], options: &Options) -> Result<[Samples; 2]> {
    let mut pair = [Ok(Vec::new()), Ok(Vec::new())];
    for _ in 0..options.repeats() {
        for (setting, outcome) in settings.iter().zip(&mut pair) {
            if let Ok(samples) = outcome {
                match setting.measure(options.timeout(), options)? {
                    Ok(sample) => samples.push(sample),
                    Err(miss) => *outcome = Err(miss),
                }
            }
        }
    }
    Ok(pair)
}

fn seconds(samples: &Samples) -> Option<f64> {
    samples
        .as_ref()
        .ok()
        .map(|samples| median(samples.iter().map(|sample| sample.seconds)))
}

fn time(samples: &Samples) -> String {
    samples
        .as_ref()
        .map_or_else(describe_miss, |_| optional(seconds(samples)))
}

fn ratio([first, second]: &[Samples; 2]) -> Option<f64> {
    Some(seconds(second)? / seconds(first)?)
}

fn with_mean(table: String, ratios: Vec<Option<f64>>) -> String {
    format!(
        "{table}\nGeometric mean of the ratios: {}\n",
        geometric_mean(ratios.into_iter())
    )
}
