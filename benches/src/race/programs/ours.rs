//! The `hashlife` binary.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use num_bigint::BigUint;
use serde_json::Value;

use super::{Answer, Column, Entry, Setting};
use crate::race::options::{Options, from_root};
use crate::race::process::{self, Line};
use crate::race::workload::Job;

pub struct Ours(pub PathBuf);

impl Ours {
    pub fn find(options: &Options) -> Result<Ours> {
        options.binary().map_or_else(Ours::build, Ok).map(Ours)
    }

    /// Builds the binary, and returns its path.
    pub fn build() -> Result<PathBuf> {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["build", "--release", "--package", "hashlife"]);
        cargo
            .arg("--message-format=json-render-diagnostics")
            .stderr(Stdio::inherit());
        let messages = process::check(cargo.current_dir(from_root("")))?;
        let executable = |line: &str| {
            let message: Value = serde_json::from_str(line).ok()?;
            message["executable"].as_str().map(PathBuf::from)
        };
        messages
            .lines()
            .rev()
            .find_map(executable)
            .context("cargo built no binary")
    }

    pub fn command(&self) -> Command {
        Command::new(&self.0)
    }

    /// `hashlife run PATTERN --gens N` with every other setting at its default.
    pub fn run(&self, pattern: impl AsRef<std::ffi::OsStr>, generations: &BigUint) -> Setting {
        let words = vec![
            self.0.clone().into(),
            "run".into(),
            "--json".into(),
            "--quiet".into(),
        ];
        Setting {
            label: String::new(),
            words,
            marks: None,
            read,
        }
        .arg(pattern)
        .flag("--gens", generations)
    }

    /// As [`run`](Self::run), on a given engine and with the race's rules.
    pub fn run_on(
        &self,
        pattern: &Path,
        generations: &BigUint,
        engine: &str,
        threads: usize,
        options: &Options,
    ) -> Setting {
        let setting = self.run(pattern, generations).flag("--engine", engine);
        rule_flags(options).fold(setting.flag("--threads", threads), Setting::arg)
    }

    /// The generation that a file starts at.
    pub fn first_generation(&self, pattern: &Path, options: &Options) -> Result<BigUint> {
        let mut info = self.command();
        info.args(["info", "--json"]).args(rule_flags(options));
        let report: Value = serde_json::from_str(&process::check(info.arg(pattern))?)?;
        Ok(report["generation"].as_str().unwrap_or_default().parse()?)
    }

    pub fn entries(&self, job: &Job, options: &Options) -> Vec<Entry> {
        self.entries_with(job, &job.row.generations, options.memory, options)
    }

    /// One entry for each engine and thread count.
    pub fn entries_with(
        &self,
        job: &Job,
        generations: &BigUint,
        memory: u64,
        options: &Options,
    ) -> Vec<Entry> {
        let entry = |engine: &String, threads: usize| {
            let setting = self.run_on(&job.pattern, generations, engine, threads, options);
            let setting = setting.flag("--memory", memory);
            let column = Column {
                peer: None,
                name: format!("hashlife {engine}"),
                threads,
            };
            Entry {
                column,
                settings: vec![setting],
            }
        };
        let engines = options.engines.iter();
        engines
            .flat_map(|engine| options.threads.iter().map(move |&n| entry(engine, n)))
            .collect()
    }
}

fn rule_flags(options: &Options) -> impl Iterator<Item = PathBuf> {
    let rules = Some(options.rules_dir()).filter(|rules| rules.is_dir());
    rules
        .into_iter()
        .flat_map(|rules| ["--rules-dir".into(), rules])
}

fn read(lines: &[Line]) -> Option<Answer> {
    let report: Value = serde_json::from_str(&lines.last()?.text).ok()?;
    Some(Answer {
        seconds: report["seconds"].as_f64()?,
        population: report["population"].as_str()?.parse().ok()?,
    })
}
