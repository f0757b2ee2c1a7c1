//! Workload files, and the pattern files that a row needs.
//!
//! A row's `pattern` is one of:
//!
//! - `golly:PATH`, in Golly's `Patterns` folder;
//! - `shared:PATH` or a bare path, beside the workload file;
//! - `builtin:NAME`, from our library;
//! - `soup:WxH:RULE`, from `hashlife soup` with seed 1.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use hashlife_engine::parse_count;
use num_bigint::BigUint;
use tempfile::TempDir;

use super::options::Options;
use super::process;
use super::programs::{Programs, bgolly};

#[derive(Clone)]
pub(super) struct Row {
    pub name: String,
    pub class: String,
    pub pattern: String,
    pub generations: BigUint,
    /// The algorithm of bgolly's that is expected to be its best.
    pub golly: String,
    pub population: BigUint,
}

impl Row {
    pub fn is_named(&self, name: &str) -> bool {
        match name
            .strip_prefix('*')
            .and_then(|rest| rest.strip_suffix('*'))
        {
            Some(part) => self.name.contains(part),
            None => self.name == name,
        }
    }
}

/// The rows that the options select.
pub(super) fn read(options: &Options) -> Result<Vec<Row>> {
    let path = options.workloads();
    let text = fs::read_to_string(&path).with_context(|| path.display().to_string())?;
    let mut rows = parse(&text).with_context(|| path.display().to_string())?;
    for name in &options.rows {
        ensure!(
            rows.iter().any(|row| row.is_named(name)),
            "no row is named {name}"
        );
    }
    rows.retain(|row| options.selects(row));
    ensure!(!rows.is_empty(), "no row is selected");
    Ok(rows)
}

fn parse(text: &str) -> Result<Vec<Row>> {
    let lines = text.trim_start_matches('\u{feff}').lines().zip(1..);
    let lines = lines.filter(|(line, _)| !line.trim().is_empty() && !line.starts_with('#'));
    let rows = lines.filter(|(line, _)| !line.starts_with("name\t"));
    rows.map(|(line, number)| parse_row(line).with_context(|| format!("line {number}")))
        .collect()
}

fn parse_row(line: &str) -> Result<Row> {
    let fields: Vec<_> = line.trim().split('\t').map(str::trim).collect();
    let [name, class, pattern, generations, golly, population] = fields[..] else {
        bail!("expected 6 fields between tabs, found {}", fields.len());
    };
    let generations = parse_count(generations)?;
    ensure!(
        generations != BigUint::ZERO,
        "there is nothing to time in 0 generations"
    );
    Ok(Row {
        name: name.into(),
        class: class.into(),
        pattern: pattern.into(),
        generations,
        golly: golly.into(),
        population: parse_count(population)?,
    })
}

/// A row with its files on disk.
pub(super) struct Job {
    pub row: Row,
    /// The file that we and bgolly read.
    pub pattern: PathBuf,
    /// The same cells as bare macrocell at generation 0, for the other peers.
    pub macrocell: PathBuf,
    pub rule: String,
    /// The generation that `pattern` starts at.
    pub start: BigUint,
    pub scratch: TempDir,
}

impl Job {
    pub fn prepare(row: Row, programs: &Programs, options: &Options) -> Result<Job> {
        let scratch = TempDir::new()?;
        let pattern = locate(&row, scratch.path(), programs, options)?;
        let converted = scratch.path().join("converted.mc");
        if programs.has_bgolly {
            process::check(&mut bgolly::convert(&row, &pattern, &converted, options))?;
        } else {
            process::check(
                programs
                    .ours()?
                    .command()
                    .arg("convert")
                    .args([&pattern, &converted]),
            )?;
        }
        let macrocell = scratch.path().join("bare.mc");
        let (rule, start) = strip_header(&converted, &macrocell)?;
        Ok(Job {
            row,
            pattern,
            macrocell,
            rule,
            start,
            scratch,
        })
    }

    pub fn is_unbounded_life(&self) -> bool {
        self.rule == "B3/S23"
    }
}

/// The row's pattern file, which is made in `scratch` if it is not stored.
pub(super) fn locate(
    row: &Row,
    scratch: &Path,
    programs: &Programs,
    options: &Options,
) -> Result<PathBuf> {
    let made = scratch.join("pattern.rle");
    let path = match row.pattern.split_once(':') {
        Some(("builtin", name)) => {
            process::check(
                programs
                    .ours()?
                    .command()
                    .args(["convert", name])
                    .arg(&made),
            )?;
            made
        }
        Some(("soup", recipe)) => {
            let (size, rule) = recipe.split_once(':').context("write soup:WxH:RULE")?;
            let arguments = [
                "soup", "--seed", "1", "--size", size, "--rule", rule, "--out",
            ];
            process::check(programs.ours()?.command().args(arguments).arg(&made))?;
            made
        }
        Some(("golly", path)) => options.golly_dir().join("Patterns").join(path),
        Some(("shared", path)) => options.workloads().with_file_name(path),
        _ => options.workloads().with_file_name(&row.pattern),
    };
    ensure!(
        path.is_file(),
        "{}: there is no file {}",
        row.name,
        path.display()
    );
    Ok(path)
}

/// Copies a macrocell file without its generation and comments, and returns its rule and generation.
///
/// It goes line by line because the peak memory of a child counts what its parent ever held.
fn strip_header(from: &Path, to: &Path) -> Result<(String, BigUint)> {
    let (mut rule, mut start) = (String::from("B3/S23"), BigUint::ZERO);
    let mut out = BufWriter::new(File::create(to)?);
    for line in BufReader::new(File::open(from)?).split(b'\n') {
        let line = line?;
        let line = String::from_utf8_lossy(&line);
        if let Some(generation) = line.strip_prefix("#G") {
            start = parse_count(generation)?;
        } else if let Some(name) = line.strip_prefix("#R") {
            rule = name.trim().into();
        }
        if !line.starts_with('#') || line.starts_with("#R") {
            writeln!(out, "{line}")?;
        }
    }
    out.flush()?;
    Ok((rule, start))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_from_a_spreadsheet_reads_like_a_clean_one() {
        let text = "\u{feff}name\tclass\r\n\r\nacorn\thash\tbuiltin:acorn\t2^13\tHashLife\t633\r\n";
        let rows = parse(text).unwrap();
        assert_eq!(rows.len(), 1);
        assert_eq!(
            (&rows[0].generations, &rows[0].population),
            (&8192u32.into(), &633u32.into())
        );
    }

    #[test]
    fn a_short_row_is_refused_by_its_line() {
        let error = parse("# comment\nacorn\thash\n").err().unwrap();
        assert_eq!(
            format!("{error:#}"),
            "line 2: expected 6 fields between tabs, found 2"
        );
    }
}
