//! python-lifelib, through `lifelib_driver.py`.

use std::process::Command;

use anyhow::Result;

use super::{Answer, Column, Entry, Kind, Setting, step_label, steps};
use crate::race::options::{Options, from_root};
use crate::race::process::{self, Line, Marks};
use crate::race::workload::Job;

const PYTHON: &str = "python3";
const DRIVER: &str = "benches/lifelib_driver.py";

pub fn is_installed() -> bool {
    process::check(Command::new(PYTHON).args(["-c", "import lifelib"])).is_ok()
}

/// lifelib races two-state rules on the unbounded plane.
pub fn entries(job: &Job, options: &Options) -> Result<Vec<Entry>> {
    if !job.rule.starts_with('B') || !job.rule.contains("/S") || job.rule.contains(':') {
        return Ok(Vec::new());
    }
    // The first use of a rule compiles it, which must count in neither time nor memory.
    process::check(Command::new(PYTHON).arg(from_root(DRIVER)).arg(&job.rule))?;

    let marks = Some(Marks {
        start: |line| line == "loaded",
        end: |line| line.starts_with("seconds"),
    });
    let entry = |kind, name: &str, algorithm| {
        let setting = |(count, step)| {
            Setting {
                label: step_label(count),
                words: vec![PYTHON.into()],
                marks,
                read,
            }
            .arg(from_root(DRIVER))
            .arg(&job.rule)
            .arg("--pattern")
            .arg(&job.macrocell)
            .flag("--algorithm", algorithm)
            .flag("--megabytes", options.memory >> 20)
            .flag("--step", step)
            .flag("--steps", count)
        };
        let column = Column {
            peer: Some(kind),
            name: name.into(),
            threads: 1,
        };
        Entry {
            column,
            settings: steps(&job.row.generations).map(setting).collect(),
        }
    };
    let mut entries = vec![entry(Kind::Hashlife, "lifelib", "hashlife")];
    if job.is_unbounded_life() && options.wants_streamlife(&job.row.class) {
        entries.push(entry(Kind::StreamLife, "lifelib StreamLife", "streamlife"));
    }
    Ok(entries)
}

fn read(lines: &[Line]) -> Option<Answer> {
    let value = |key| lines.iter().find_map(|line| line.text.strip_prefix(key));
    Some(Answer {
        seconds: value("seconds ")?.parse().ok()?,
        population: value("population ")?.parse().ok()?,
    })
}
