//! The pattern files that come with Golly.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use hashlife_engine::{BigUint, FormatError, Pattern, ReadOptions, RuleError};
use tempfile::NamedTempFile;

use crate::golly::Golly;
use crate::judge::{Outcome, Tally, compare};

/// Extensions of files that lie among patterns: scripts, rules, and one misspelled rule.
const NOT_PATTERNS: [&str; 5] = ["lua", "py", "html", "rule", "ruel"];

/// Every pattern file and zip under `folder`, sorted.
pub fn files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            found.extend(files(&path)?);
        } else if !NOT_PATTERNS.iter().any(|other| has_extension(&path, other)) {
            found.push(path);
        }
    }
    found.sort();
    Ok(found)
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found == extension)
}

pub fn check(golly: &Golly, path: &Path, name: &str, gens: u64, tally: &mut Tally) -> Result<()> {
    if !has_extension(path, "zip") {
        tally.record(name, check_file(golly, path, path, &golly.rules(), gens));
        return Ok(());
    }
    // bgolly opens no zip and takes one folder of rules, so it gets all that unpacked together.
    let unpacked = tempfile::tempdir()?;
    let folder = unpacked.path();
    for entry in fs::read_dir(golly.rules())? {
        let entry = entry?;
        if has_extension(&entry.path(), "rule") {
            fs::copy(entry.path(), folder.join(entry.file_name()))?;
        }
    }
    zip::ZipArchive::new(File::open(path)?)?.extract(folder)?;
    match &files(folder)?[..] {
        [only] => tally.record(name, check_file(golly, path, only, folder, gens)),
        several => {
            for member in several {
                let name = format!("{name}/{}", member.strip_prefix(folder)?.display());
                tally.record(&name, check_file(golly, member, member, folder, gens));
            }
        }
    }
    Ok(())
}

/// Golly ignores a `#CXRLE` line that follows another comment, and we do not. So it gets a copy of
/// such a file that begins with that line.
fn with_position_first(path: &Path) -> Result<Option<NamedTempFile>> {
    let bytes = fs::read(path)?;
    let lines = bytes.split_inclusive(|&byte| byte == b'\n');
    let mut comments =
        lines.take_while(|line| line.starts_with(b"#") || line.trim_ascii().is_empty());
    let position = comments.find(|line| line.starts_with(b"#CXRLE"));
    let Some(position) = position.filter(|_| !bytes.starts_with(b"#CXRLE")) else {
        return Ok(None);
    };
    let copy = NamedTempFile::new()?;
    fs::write(copy.path(), [position, &bytes].concat())?;
    Ok(Some(copy))
}

/// Gives `ours` to us and `gollys`, the same pattern, to Golly.
fn check_file(
    golly: &Golly,
    ours: &Path,
    gollys: &Path,
    rules: &Path,
    gens: u64,
) -> Result<Outcome> {
    let mut options = ReadOptions::default();
    // A zip has to supply its own rule.
    options.rule_dirs = vec![if ours == gollys {
        rules.into()
    } else {
        golly.rules()
    }];
    let mut universe = match Pattern::open(ours, &options) {
        Ok(pattern) => pattern.universe,
        Err(FormatError::Rule {
            cause: RuleError::Unsupported { family, .. },
            ..
        }) => {
            let answer = golly.run(gollys, rules, &BigUint::ZERO, 1)?;
            ensure!(
                answer.is_none(),
                "refused as {family}, which in Golly it is not"
            );
            return Ok(Outcome::Refused(family));
        }
        Err(error) => bail!(error),
    };
    let reordered = with_position_first(gollys)?;
    let gollys = reordered.as_ref().map_or(gollys, NamedTempFile::path);
    let answer = golly.run(gollys, rules, universe.generation(), gens)?;
    let answer = answer.context("bgolly cannot run it")?;
    universe.advance(gens)?;
    compare(&universe.snapshot(), &answer.cells)?;
    Ok(Outcome::Agreed)
}
