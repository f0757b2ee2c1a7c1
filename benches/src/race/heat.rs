//! One row of the race: find each peer's best setting, then run every column in turn, repeatedly.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::options::Options;
use super::programs::{Column, Entry, Kind, Miss, Sample, Setting};
use super::workload::Row;

/// A setting is dropped once it has taken this many times its column's best. Above 1, for noise.
const SETTING_PATIENCE: f64 = 1.5;
/// No run is cut short before this: the wait costs little, and gives a figure.
const SHORTEST_BUDGET: Duration = Duration::from_millis(500);

pub(super) struct Heat {
    pub row: Row,
    pub lanes: Vec<Lane>,
    wrong_populations: Vec<String>,
}

/// What one column did on one row.
pub(super) struct Lane {
    pub column: Column,
    pub setting: Setting,
    /// Never an empty list.
    pub samples: Result<Vec<Sample>, Miss>,
}

impl Lane {
    pub fn median(&self, of: impl Fn(&Sample) -> f64) -> Option<f64> {
        self.samples
            .as_ref()
            .ok()
            .map(|samples| median(samples.iter().map(of)))
    }

    pub fn seconds(&self) -> Option<f64> {
        self.median(|sample| sample.seconds)
    }

    pub fn mebibytes(&self) -> Option<f64> {
        self.median(|sample| mebibytes(sample.peak_bytes))
    }
}

pub(super) fn mebibytes(bytes: u64) -> f64 {
    bytes as f64 / f64::from(1 << 20)
}

pub(super) fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
}

impl Heat {
    pub fn run(
        row: Row,
        entries: Vec<Entry>,
        tuning: &mut Tuning,
        options: &Options,
    ) -> Result<Heat> {
        let mut heat = Heat {
            row,
            lanes: Vec::new(),
            wrong_populations: Vec::new(),
        };
        for mut entry in entries {
            let key = format!("{}\t{}", heat.row.name, entry.column.title());
            let known = tuning.best.get(&key).filter(|_| options.reuse_settings);
            if let Some(known) = entry.settings.iter().position(|s| Some(&s.label) == known) {
                entry.settings = vec![entry.settings.swap_remove(known)];
            }
            let lane = heat.search(entry, options)?;
            tuning.best.insert(key, lane.setting.label.clone());
            heat.lanes.push(lane);
        }
        for _ in 1..options.repeats() {
            for mut lane in std::mem::take(&mut heat.lanes) {
                if let Ok(samples) = &mut lane.samples {
                    match heat.measure(&lane.column, &lane.setting, options.timeout(), options)? {
                        Ok(sample) => samples.push(sample),
                        Err(miss) => lane.samples = Err(miss),
                    }
                }
                heat.lanes.push(lane);
            }
        }
        Ok(heat)
    }

    /// Tries each setting once. The run of the best is its first sample.
    fn search(&mut self, entry: Entry, options: &Options) -> Result<Lane> {
        let mut budget = self.budget(&entry.column, options);
        let mut tried = Vec::new();
        for setting in entry.settings {
            let outcome = self.measure(&entry.column, &setting, budget, options)?;
            if let Ok(sample) = &outcome {
                budget = budget.min(cut_off(sample.seconds * SETTING_PATIENCE));
            }
            tried.push((setting, outcome));
        }
        // Time spent waiting for a busy machine says nothing of a setting.
        let cost = |outcome: &Result<Sample, Miss>| match outcome {
            Ok(run) => run.seconds * (run.cpu_seconds / run.process_seconds).min(1.0),
            Err(_) => f64::INFINITY,
        };
        let best = tried
            .into_iter()
            .min_by(|a, b| cost(&a.1).total_cmp(&cost(&b.1)));
        let (setting, outcome) = best.expect("an entry has a setting");
        Ok(Lane {
            column: entry.column,
            setting,
            samples: outcome.map(|sample| vec![sample]),
        })
    }

    /// A peer is cut short only where that changes no ratio: bgolly never, and the others by a
    /// peer that stands in every comparison in which they do.
    fn budget(&self, column: &Column, options: &Options) -> Duration {
        if column.peer <= Some(Kind::Bgolly) {
            return options.timeout();
        }
        let rival = self.fastest_peer(column.threads, |kind| Some(kind) <= column.peer);
        rival
            .map_or(Duration::MAX, |seconds| {
                cut_off(seconds * f64::from(options.patience))
            })
            .min(options.timeout())
    }

    fn measure(
        &mut self,
        column: &Column,
        setting: &Setting,
        budget: Duration,
        options: &Options,
    ) -> Result<Result<Sample, Miss>> {
        let mut outcome = setting.measure(budget, options)?;
        let who = format!("{}: {} {}", self.row.name, column.title(), setting.label);
        let who = who.trim_end();
        match &outcome {
            Ok(sample) if sample.population != self.row.population => {
                let fault = format!(
                    "population {}, not {}",
                    sample.population, self.row.population
                );
                eprintln!("{who}: {fault}");
                self.wrong_populations.push(format!("{who}: {fault}"));
                outcome = Err(Miss::Failed(fault));
            }
            Ok(sample) => eprintln!("{who}: {:.4} s", sample.seconds),
            Err(Miss::Stopped { after }) => eprintln!("{who}: stopped after {after:.1?}"),
            Err(Miss::Failed(why)) => eprintln!("{who}: {why}"),
        }
        Ok(outcome)
    }

    /// The best time among the peers of some kinds that use at most `threads`.
    pub fn fastest_peer(&self, threads: usize, kinds: impl Fn(Kind) -> bool) -> Option<f64> {
        let lanes = self
            .lanes
            .iter()
            .filter(|lane| lane.column.threads <= threads);
        let lanes = lanes.filter(|lane| lane.column.peer.is_some_and(&kinds));
        lanes.filter_map(Lane::seconds).min_by(f64::total_cmp)
    }

    pub fn lane(&self, column: &Column) -> Option<&Lane> {
        self.lanes.iter().find(|lane| lane.column == *column)
    }

    /// Anyone's wrong population, and a failure of our default engine. A forced engine may refuse.
    pub fn faults(&self) -> Vec<String> {
        let failures = self.lanes.iter().filter_map(|lane| match &lane.samples {
            Err(Miss::Failed(why)) if lane.column.name == "hashlife auto" => {
                Some(format!("{}: {}: {why}", self.row.name, lane.column.title()))
            }
            _ => None,
        });
        let mut faults: Vec<_> = self
            .wrong_populations
            .iter()
            .cloned()
            .chain(failures)
            .collect();
        faults.dedup();
        faults
    }
}

fn cut_off(seconds: f64) -> Duration {
    Duration::from_secs_f64(seconds).max(SHORTEST_BUDGET)
}

/// Every column of any heat, in the table's order.
pub(super) fn columns(heats: &[Heat]) -> Vec<&Column> {
    let mut columns: Vec<_> = heats
        .iter()
        .flat_map(|heat| &heat.lanes)
        .map(|lane| &lane.column)
        .collect();
    columns.sort();
    columns.dedup();
    columns
}

/// The best setting of each column on each row, kept between races.
pub(super) struct Tuning {
    path: PathBuf,
    best: BTreeMap<String, String>,
}

impl Tuning {
    pub fn load(path: PathBuf) -> Tuning {
        let text = fs::read_to_string(&path).unwrap_or_default();
        let pairs = text.lines().filter_map(|line| line.rsplit_once('\t'));
        Tuning {
            best: pairs
                .map(|(key, label)| (key.into(), label.into()))
                .collect(),
            path,
        }
    }

    pub fn save(&self) -> Result<()> {
        let lines = self
            .best
            .iter()
            .map(|(key, label)| format!("{key}\t{label}\n"));
        Ok(fs::write(&self.path, lines.collect::<String>())?)
    }
}
