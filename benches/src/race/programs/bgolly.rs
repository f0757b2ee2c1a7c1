//! Golly's batch program, timed by its own stamps (`-b`).

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use num_bigint::BigUint;

use super::{Answer, Column, Entry, Kind, Setting, step_label, steps};
use crate::race::options::Options;
use crate::race::process::{Line, Marks};
use crate::race::workload::{Job, Row};

pub fn is_installed(options: &Options) -> bool {
    Command::new(options.bgolly()).output().is_ok()
}

/// bgolly wants the final separator.
fn rules_dir(options: &Options) -> OsString {
    options.rules_dir().join("").into()
}

/// Writes `from` as macrocell, which QuickLife cannot do.
pub fn convert(row: &Row, from: &Path, to: &Path, options: &Options) -> Command {
    let algorithm = if row.golly == "QuickLife" {
        "HashLife"
    } else {
        &row.golly
    };
    let mut command = Command::new(options.bgolly());
    command
        .args(["-q", "-q", "-m", "0", "-a", algorithm, "-s"])
        .arg(rules_dir(options));
    command.arg("-o").args([to, from]);
    command
}

/// One jump by the row's algorithm, from generation `start`. It prints nothing, since on a bounded
/// grid it would count the cells of every generation.
pub fn silent(row: &Row, pattern: &Path, start: &BigUint, options: &Options) -> Command {
    let mut command = Command::new(options.bgolly());
    command.args(["-q", "-q", "-a", &row.golly]);
    command.args(["-M", &(options.memory >> 20).to_string()]);
    command.args(["-m", &(start + &row.generations).to_string()]);
    command.args(["-i", &row.generations.to_string()]);
    command.arg("-s").arg(rules_dir(options)).arg(pattern);
    command
}

/// The row's algorithm first, so that its time cuts the search among the others short.
pub fn entry(job: &Job, options: &Options) -> Entry {
    let mut algorithms = vec![job.row.golly.as_str()];
    match algorithms[0] {
        "QuickLife" => algorithms.push("HashLife"),
        "HashLife" if job.row.class == "chaos" => algorithms.push("QuickLife"),
        _ => {}
    }
    let marks = Some(Marks {
        start: |line| line.contains(" pop "),
        end: |_| false,
    });
    let mut settings = Vec::new();
    for algorithm in algorithms {
        // The step is nothing to QuickLife, nor on a bounded grid, where it is always 1.
        let step_matters = algorithm != "QuickLife" && !job.rule.contains(':');
        for (count, step) in
            steps(&job.row.generations).take(if step_matters { usize::MAX } else { 1 })
        {
            let label = format!("{algorithm}, {}", step_label(count));
            let setting = Setting {
                label,
                words: vec![options.bgolly().into(), "-b".into()],
                marks,
                read,
            }
            .flag("-a", algorithm)
            .flag("-M", options.memory >> 20)
            .flag("-m", &job.start + &job.row.generations)
            .flag("-i", step);
            settings.push(setting.arg("-s").arg(rules_dir(options)).arg(&job.pattern));
        }
    }
    Entry {
        column: Column {
            peer: Some(Kind::Bgolly),
            name: "bgolly".into(),
            threads: 1,
        },
        settings,
    }
}

/// Each step prints `STAMP GENERATION`, counts, and prints `STAMP pop POPULATION`. Only the time
/// from a population to the next generation is stepping.
fn read(lines: &[Line]) -> Option<Answer> {
    let (mut seconds, mut counted_at, mut population) = (0.0, None, None);
    for line in lines {
        let Some((stamp, rest)) = line.text.split_once(' ') else {
            continue;
        };
        let Ok(stamp) = stamp.parse::<f64>() else {
            continue;
        };
        if let Some(count) = rest.strip_prefix("pop ") {
            (counted_at, population) = (Some(stamp), Some(count));
        } else if let Some(since) = counted_at.take() {
            seconds += stamp - since;
        }
    }
    Some(Answer {
        seconds,
        population: population?.replace(',', "").parse().ok()?,
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn loading_and_counting_are_not_timed() {
        let output =
            "This is bgolly\n5 0\n6 pop 4,060\n8 512\n20 pop 7,000\n23 1,024\n30 pop 9,001";
        let answer = super::read(&super::super::lines(output)).unwrap();
        assert_eq!((answer.seconds, answer.population), (5.0, 9001u32.into()));
    }
}
