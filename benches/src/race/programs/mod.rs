//! How to start each program, and how to read its time and its answer.

pub(super) mod bgolly;
mod gol_engines;
mod lifelib;
pub(super) mod ours;

use std::ffi::{OsStr, OsString};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use num_bigint::BigUint;

use super::options::{Mode, Options, Peer};
use super::process::{self, Line, Marks};
use super::workload::Job;
pub use ours::Ours;

/// Who runs. The order is that of the table.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Column {
    /// `None` for us.
    pub peer: Option<Kind>,
    pub name: String,
    pub threads: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Bgolly,
    Hashlife,
    StreamLife,
}

impl Column {
    pub fn title(&self) -> String {
        match self.threads {
            1 => self.name.clone(),
            threads => format!("{}, {threads} threads", self.name),
        }
    }
}

/// A column, and the settings among which its best is sought.
pub(super) struct Entry {
    pub column: Column,
    pub settings: Vec<Setting>,
}

/// One command line.
pub(super) struct Setting {
    pub label: String,
    words: Vec<OsString>,
    marks: Option<Marks>,
    read: fn(&[Line]) -> Option<Answer>,
}

struct Answer {
    seconds: f64,
    population: BigUint,
}

#[derive(Clone)]
pub(super) struct Sample {
    /// From the pattern being loaded to its being advanced.
    pub seconds: f64,
    pub population: BigUint,
    pub process_seconds: f64,
    pub cpu_seconds: f64,
    pub peak_bytes: u64,
}

/// Why a run gave no sample.
#[derive(Clone)]
pub(super) enum Miss {
    Stopped { after: Duration },
    Failed(String),
}

impl Setting {
    fn arg(mut self, word: impl AsRef<OsStr>) -> Self {
        self.words.push(word.as_ref().into());
        self
    }

    pub fn flag(self, name: &str, value: impl ToString) -> Self {
        self.arg(name).arg(value.to_string())
    }

    pub fn measure(&self, budget: Duration, options: &Options) -> Result<Result<Sample, Miss>> {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]);
        command.envs(options.kernel.iter().map(|name| ("HASHLIFE_KERNEL", name)));
        let timeout = self.marks.map_or(budget, |_| options.timeout());
        let Some(run) = process::watch(command, self.marks, budget, timeout)? else {
            return Ok(Err(Miss::Stopped { after: budget }));
        };
        let Some(answer) = (self.read)(&run.lines).filter(|_| run.success) else {
            let tail = &run.lines[run.lines.len().saturating_sub(3)..];
            let tail: Vec<_> = tail.iter().map(|line| line.text.as_str()).collect();
            return Ok(Err(Miss::Failed(tail.join(" "))));
        };
        Ok(Ok(Sample {
            seconds: answer.seconds,
            population: answer.population,
            process_seconds: run.wall.as_secs_f64(),
            cpu_seconds: run.cpu.as_secs_f64(),
            peak_bytes: run.peak_bytes,
        }))
    }
}

/// The programs that are installed and asked for.
pub(super) struct Programs {
    ours: Option<Ours>,
    peers: Vec<Peer>,
    pub has_bgolly: bool,
}

impl Programs {
    pub fn find(options: &Options) -> Result<Programs> {
        let has_bgolly = bgolly::is_installed(options);
        let mut peers = options.peers.clone();
        if matches!(options.mode, Mode::Collection) {
            peers.retain(|&peer| peer == Peer::Bgolly);
        }
        peers.retain(|peer| {
            let (installed, how) = match peer {
                Peer::Bgolly => (has_bgolly, "apt install golly"),
                Peer::Lifelib => (lifelib::is_installed(), "pip install python-lifelib"),
                Peer::GolEngines => (
                    gol_engines::is_installed(),
                    "cargo install gol_engines --features cli_deps",
                ),
            };
            if !installed {
                eprintln!("A peer is missing. To race it too: {how}");
            }
            installed
        });
        let wanted = !options.engines.is_empty() || options.binary().is_some();
        let ours = wanted.then(|| Ours::find(options)).transpose()?;
        Ok(Programs {
            ours,
            peers,
            has_bgolly,
        })
    }

    pub fn races(&self, peer: Peer) -> bool {
        self.peers.contains(&peer)
    }

    pub fn ours(&self) -> Result<&Ours> {
        self.ours
            .as_ref()
            .context("this needs the hashlife binary: give --engines or --binary")
    }

    pub fn entries(&self, job: &Job, options: &Options) -> Result<Vec<Entry>> {
        let mut entries: Vec<_> = self
            .ours
            .iter()
            .flat_map(|ours| ours.entries(job, options))
            .collect();
        for peer in &self.peers {
            match peer {
                Peer::Bgolly => entries.push(bgolly::entry(job, options)),
                Peer::Lifelib => entries.extend(lifelib::entries(job, options)?),
                Peer::GolEngines => entries.extend(gol_engines::entries(job, options)),
            }
        }
        Ok(entries)
    }
}

/// One jump, then 16 and 256 equal steps where the count divides: a memoizing program is
/// sometimes faster in several steps.
fn steps(generations: &BigUint) -> impl Iterator<Item = (u64, BigUint)> {
    let zeros = generations.trailing_zeros().unwrap_or(0);
    let shifts = [0, 4, 8].into_iter().filter(move |&shift| shift <= zeros);
    shifts.map(move |shift| (1 << shift, generations >> shift))
}

fn step_label(steps: u64) -> String {
    match steps {
        1 => "one jump".into(),
        steps => format!("{steps} steps"),
    }
}

#[cfg(test)]
fn lines(text: &str) -> Vec<Line> {
    let line = |(text, second): (&str, u64)| Line {
        at: Duration::from_secs(second),
        text: text.trim().into(),
    };
    text.lines().zip(0..).map(line).collect()
}
