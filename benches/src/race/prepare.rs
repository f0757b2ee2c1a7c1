//! Finds or makes the pattern files that a row needs.

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use hashlife_engine::parse_count;
use num_bigint::BigUint;
use tempfile::TempDir;

use super::options::Options;
use super::process;
use super::programs::{Programs, bgolly};
use super::workload::{Job, Row};

pub(super) fn job(row: Row, programs: &Programs, options: &Options) -> Result<Job> {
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
