//! Soup search beside apgsearch. `cargo bench --bench search -- --help` describes it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use serde_json::Value;
use wait4::Wait4;

/// Times `hashlife search` and apgsearch on the same soups, process against process, and compares
/// their censuses. apgsearch runs in its testing mode, in which it sends nothing.
#[derive(Parser)]
struct Options {
    /// An apgsearch binary, which is built for one rule and symmetry; may be repeated
    /// [default: none, and Life and tlife are timed alone]
    #[arg(long, value_name = "PATH")]
    apgsearch: Vec<PathBuf>,
    /// Our binary [default: build it]
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,
    /// About how long each run takes
    #[arg(long, default_value_t = 10.0)]
    seconds: f64,
    /// Rate by processor time, for a busy machine; threads are then not compared
    #[arg(long)]
    cpu_time: bool,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

const SEED: &str = "alpha";
/// The size of the run that finds the size of the real one.
const TRIAL_SOUPS: u64 = 2000;

struct Run {
    soups: u64,
    /// Soups a second.
    rate: f64,
    peak_mib: u64,
    rule: String,
    symmetry: String,
    census: BTreeMap<String, u64>,
}

fn main() -> Result<()> {
    let mut options = Options::parse();
    if options.binary.is_none() {
        options.binary = Some(hashlife_benches::race::build()?);
    }
    println!(
        "| Search | apgsearch | hashlife | Ratio | Two threads | MiB a thread | Counts that differ |\n\
         |---|--:|--:|--:|--:|--:|---|"
    );
    if options.apgsearch.is_empty() {
        for rule in ["B3/S23", "B3/S2-i34q"] {
            options.row(rule, "C1", None)?;
        }
    }
    for binary in &options.apgsearch {
        let peer = options.sized(|soups| options.peer(binary, soups))?;
        options.row(&peer.rule, &peer.symmetry, Some(&peer))?;
    }
    Ok(())
}

impl Options {
    fn row(&self, rule: &str, symmetry: &str, peer: Option<&Run>) -> Result<()> {
        let ours = |soups, threads| self.ours(rule, symmetry, soups, threads);
        let one = self.sized(|soups| ours(soups, 1))?;
        let [mut theirs, mut ratio, mut gain, mut differences] = ["-"; 4].map(str::to_owned);
        if !self.cpu_time {
            gain = format!("{:.2}x", ours(one.soups, 2)?.rate / one.rate);
        }
        if let Some(peer) = peer {
            // The ratio is taken on the very same soups, so it bears all of our time to start.
            let same = ours(peer.soups, 1)?;
            theirs = format!("{:.0}", peer.rate);
            ratio = format!("{:.1}x", same.rate / peer.rate);
            differences = compare(&same, peer);
        }
        println!(
            "| {} {symmetry} | {theirs} | {:.0} | {ratio} | {gain} | {} | {differences} |",
            one.rule, one.rate, one.peak_mib
        );
        Ok(())
    }

    fn sized(&self, run: impl Fn(u64) -> Result<Run>) -> Result<Run> {
        let mut last = run(TRIAL_SOUPS)?;
        // A short run is mostly the program's start.
        while (last.soups as f64) < last.rate * self.seconds / 2.0 {
            last = run((last.rate * self.seconds) as u64)?;
        }
        Ok(last)
    }

    fn ours(&self, rule: &str, symmetry: &str, soups: u64, threads: u32) -> Result<Run> {
        let binary = self.binary.as_ref().context("no binary")?;
        let mut command = Command::new(fs::canonicalize(binary)?);
        command.args(["search", "--quiet", "--out", "census.json", "--seed", SEED]);
        command.args(["--rule", rule, "--symmetry", symmetry]);
        command.args([
            "--soups",
            &soups.to_string(),
            "--threads",
            &threads.to_string(),
        ]);
        let (mut run, text) = self.time(command, soups)?;
        let mut json: Value = serde_json::from_str(&text)?;
        run.rule = serde_json::from_value(json["rule"].take())?;
        run.census = serde_json::from_value(json["census"].take())?;
        Ok(run)
    }

    fn peer(&self, binary: &Path, soups: u64) -> Result<Run> {
        let binary = fs::canonicalize(binary).with_context(|| binary.display().to_string())?;
        let mut command = Command::new(binary);
        // No upload, no checking of other people's results, and the census in a log.
        command.args(["-t", "1", "-v", "0", "-L", "1"]);
        command.args(["-s", SEED, "-n", &soups.to_string()]);
        let (mut run, log) = self.time(command, soups)?;
        let table = log.split("@SAMPLE_SOUPIDS").next().unwrap_or_default();
        for (key, value) in table.lines().filter_map(|line| line.split_once(' ')) {
            match key {
                "@RULE" => run.rule = value.to_owned(),
                "@SYMMETRY" => run.symmetry = value.to_owned(),
                _ if key.starts_with('@') => {}
                _ => drop(run.census.insert(key.to_owned(), value.parse()?)),
            }
        }
        Ok(run)
    }

    /// Runs a program in an empty folder, and reads the one file that it leaves there.
    fn time(&self, mut command: Command, soups: u64) -> Result<(Run, String)> {
        let folder = tempfile::tempdir()?;
        command.current_dir(&folder).stdin(Stdio::null());
        command.stdout(Stdio::null()).stderr(Stdio::null());
        let started = Instant::now();
        let used = command.spawn()?.wait4()?;
        let time = if self.cpu_time {
            used.rusage.utime + used.rusage.stime
        } else {
            started.elapsed()
        };
        ensure!(used.status.success(), "{command:?} failed");
        let file = fs::read_dir(&folder)?
            .next()
            .context("no census was written")??;
        let run = Run {
            soups,
            rate: soups as f64 / time.as_secs_f64(),
            peak_mib: used.rusage.maxrss >> 20,
            rule: String::new(),
            symmetry: String::new(),
            census: BTreeMap::new(),
        };
        Ok((run, fs::read_to_string(file.path())?))
    }
}

/// Our counts less theirs.
fn compare(ours: &Run, theirs: &Run) -> String {
    let mut excess = BTreeMap::<&str, i64>::new();
    for (run, sign) in [(ours, 1), (theirs, -1)] {
        for (code, &count) in &run.census {
            *excess.entry(code).or_default() += sign * count as i64;
        }
    }
    let kinds = excess.len();
    excess.retain(|_, excess| *excess != 0);
    let shown = (excess.iter().take(8)).map(|(code, excess)| format!(", {code} {excess:+}"));
    let shown: String = shown.collect();
    format!("{} of {kinds} in {} soups{shown}", excess.len(), ours.soups)
}
