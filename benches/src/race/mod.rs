//! Races the `hashlife` binary against bgolly, lifelib and gol_engines.
//!
//! `prepare` makes a job of a `workload` row. Each of the `programs` that can run it enters one or
//! more columns, the `heat` runs them in turn, and the `report` and `chart` show the medians.

mod chart;
mod collection;
mod heat;
mod options;
mod prepare;
mod process;
mod programs;
mod report;
mod targets;
mod workload;

use std::fs;

use anyhow::{Context, Result, ensure};

use heat::{Heat, Tuning};
use options::Mode;
pub use options::Options;
use programs::Programs;
use workload::Job;

/// Runs the benchmark, prints its table, and leaves the table and the chart in the output folder.
pub fn run(options: &Options) -> Result<()> {
    let out = options.out_dir();
    fs::create_dir_all(&out).with_context(|| format!("cannot create {}", out.display()))?;
    let rows = workload::read(options)?;
    let programs = Programs::find(options)?;
    let jobs = rows
        .iter()
        .map(|row| prepare::job(row.clone(), &programs, options));
    let (name, table) = match options.mode {
        Mode::Race => return race(jobs, &programs, options),
        Mode::Collection => ("collection.md", collection::run(&rows, &programs, options)?),
        Mode::Memory => ("memory.md", targets::memory(jobs, &programs, options)?),
        Mode::Steps => ("steps.md", targets::steps(jobs, &programs, options)?),
        Mode::Small => ("small.md", targets::small(&programs, options)?),
    };
    println!("{table}");
    Ok(fs::write(out.join(name), table)?)
}

fn race(
    jobs: impl Iterator<Item = Result<Job>>,
    programs: &Programs,
    options: &Options,
) -> Result<()> {
    let out = options.out_dir();
    let mut tuning = Tuning::load(out.join("settings.tsv"));
    let mut heats = Vec::new();
    for job in jobs {
        let job = job?;
        let entries = programs.entries(&job, options)?;
        heats.push(Heat::run(job.row.clone(), entries, &mut tuning, options)?);
        // After every row, so that an interrupted race leaves what it has measured.
        tuning.save()?;
        fs::write(out.join("race.md"), report::markdown(&heats, options))?;
    }
    chart::draw(&heats, &out.join("race.svg"))?;
    println!("{}", report::markdown(&heats, options));
    eprintln!("The table and the chart are in {}", out.display());
    let faults: Vec<_> = heats.iter().flat_map(Heat::faults).collect();
    ensure!(
        faults.is_empty(),
        "the race is not valid:\n{}",
        faults.join("\n")
    );
    Ok(())
}

/// Builds the `hashlife` binary for a benchmark, and returns its path.
pub fn build() -> Result<std::path::PathBuf> {
    programs::Ours::build()
}
