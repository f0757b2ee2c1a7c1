//! The gol_engines crate's command line.
//!
//! It rounds its own times to tenths of a second, so the time is taken between the arrival of two
//! of its lines. Clearing its table and loading come before the first.

use std::process::Command;

use super::{Answer, Column, Entry, Kind, Setting};
use crate::race::options::Options;
use crate::race::process::{Line, Marks};
use crate::race::workload::Job;

const PROGRAM: &str = "gol_engines_cli";
const MARKS: Marks = Marks {
    start: |line| line.starts_with("Loaded pattern"),
    end: |line| line.starts_with("Updated pattern"),
};

pub fn is_installed() -> bool {
    Command::new(PROGRAM).arg("--version").output().is_ok()
}

/// It runs Life alone, by a power of two, in whole gibibytes. It gets one jump, because in
/// several steps version 0.2.0 gives a wrong population for the breeder at 2^40.
pub fn entries(job: &Job, options: &Options) -> Vec<Entry> {
    let (generations, gibibytes) = (&job.row.generations, options.memory >> 30);
    if !job.is_unbounded_life() || generations.count_ones() != 1 || gibibytes == 0 {
        return Vec::new();
    }
    let setting = |engine: &str, threads: usize| {
        let words = vec![PROGRAM.into(), "update".into(), "--population".into()];
        Setting {
            label: format!("{engine}, one jump"),
            words,
            marks: Some(MARKS),
            read,
        }
        .arg(&job.macrocell)
        .flag("--engine", engine)
        .flag("--workers", threads)
        .flag("--mem-limit-gib", gibibytes)
        .flag("--gens-log2", generations.bits() - 1)
        .arg("--output")
        .arg(job.scratch.path().join("result.mc"))
    };
    let entry = |kind, name: &str, parallel: &str, threads| {
        let serial = (threads == 1).then(|| setting(&format!("{parallel}-st"), 1));
        let settings = serial
            .into_iter()
            .chain([setting(parallel, threads)])
            .collect();
        Entry {
            column: Column {
                peer: Some(kind),
                name: name.into(),
                threads,
            },
            settings,
        }
    };
    let mut entries = Vec::new();
    for &threads in &options.threads {
        entries.push(entry(Kind::Hashlife, "gol_engines", "hashlife", threads));
        if options.wants_streamlife(&job.row.class) {
            entries.push(entry(
                Kind::StreamLife,
                "gol_engines StreamLife",
                "streamlife",
                threads,
            ));
        }
    }
    entries
}

fn read(lines: &[Line]) -> Option<Answer> {
    let at = |mark: fn(&str) -> bool| {
        lines
            .iter()
            .find(|line| mark(&line.text))
            .map(|line| line.at)
    };
    let population = lines
        .iter()
        .find_map(|line| line.text.strip_prefix("Population: "))?;
    Some(Answer {
        seconds: (at(MARKS.end)? - at(MARKS.start)?).as_secs_f64(),
        population: population.replace('_', "").parse().ok()?,
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn clearing_the_table_and_loading_are_not_timed() {
        // One line arrives each second.
        let output =
            "Initialized engine\nLoaded pattern\nUpdated by 1\nUpdated pattern\nPopulation: 1_024";
        let answer = super::read(&super::super::lines(output)).unwrap();
        assert_eq!((answer.seconds, answer.population), (2.0, 1024u32.into()));
    }
}
