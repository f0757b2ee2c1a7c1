//! Workload files.
//!
//! A row's `pattern` is one of:
//!
//! - `golly:PATH`, in Golly's `Patterns` folder;
//! - `shared:PATH` or a bare path, beside the workload file;
//! - `builtin:NAME`, from our library;
//! - `soup:WxH:RULE`, from `hashlife soup` with seed 1.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use hashlife_engine::parse_count;
use num_bigint::BigUint;
use tempfile::TempDir;

use super::options::Options;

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
    let is_named = |row: &Row| options.rows.iter().any(|name| row.is_named(name));
    rows.retain(|row| {
        (options.rows.is_empty() || is_named(row)) && options.wants_class(&row.class)
    });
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
    pub fn is_unbounded_life(&self) -> bool {
        self.rule == "B3/S23"
    }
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
