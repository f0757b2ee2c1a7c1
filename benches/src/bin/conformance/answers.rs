//! Tables of what Golly made of patterns, which need no `bgolly` to check.
//!
//! The columns are `pattern`, `generations`, `algorithm`, `population` and `cells`. A pattern is a
//! path under the `Patterns` beside the table, or RLE with `\n` for a line end; rule files are in
//! the `Rules` beside it. `cells` is the [`digest`] of the result.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use hashlife_engine::{Format, Metadata, Pattern, ReadOptions, Snapshot};
use sha2::{Digest, Sha256};

use crate::judge::{Outcome, Tally};

/// Checks the rows whose pattern or algorithm contains `only`.
pub fn check(table: &Path, only: &str, tally: &mut Tally) -> Result<()> {
    let text = fs::read_to_string(table).with_context(|| table.display().to_string())?;
    for (number, row) in (1..).zip(text.lines()).skip(1) {
        let [pattern, gens, algorithm, population, cells] = row.split('\t').collect::<Vec<_>>()[..]
        else {
            bail!("{}, line {number}: expected five columns", table.display());
        };
        if pattern.contains(only) || algorithm.contains(only) {
            let outcome = run(table, pattern, gens).and_then(|result| {
                let ours = (result.population().to_string(), digest(&result)?);
                ensure!(
                    ours == (population.into(), cells.into()),
                    "{ours:?}, but in Golly ({population:?}, {cells:?})"
                );
                Ok(Outcome::Agreed)
            });
            let name = pattern.split("\\n").next().unwrap_or(pattern);
            tally.record(&format!("line {number}, {name}"), outcome);
        }
    }
    Ok(())
}

fn run(table: &Path, pattern: &str, gens: &str) -> Result<Snapshot> {
    let mut options = ReadOptions::default();
    options.rule_dirs = vec![table.with_file_name("Rules")];
    let mut universe = match pattern.contains("\\n") {
        true => Pattern::from_bytes(pattern.replace("\\n", "\n").as_bytes(), "RLE", &options),
        false => Pattern::open(table.with_file_name("Patterns").join(pattern), &options),
    }?
    .universe;
    universe.advance(gens.parse::<u64>()?)?;
    Ok(universe.snapshot())
}

/// The first 16 hexadecimal digits of the SHA-256 of the cells as RLE: no header, line ends or `!`,
/// and with `b` written as `.` and `o` as `A`.
fn digest(cells: &Snapshot) -> Result<String> {
    let mut rle = Vec::new();
    cells.write(&mut rle, Format::Rle, &Metadata::default())?;
    let lines = rle.split(|&byte| byte == b'\n');
    let body = lines.skip_while(|line| matches!(line.first(), Some(b'#' | b'x')));
    let letters = body.flatten().take_while(|&&byte| byte != b'!');
    let letters = letters.map(|&byte| match byte {
        b'b' => b'.',
        b'o' => b'A',
        other => other,
    });
    let hash = Sha256::digest(letters.collect::<Vec<u8>>());
    Ok(hash[..8].iter().map(|byte| format!("{byte:02x}")).collect())
}
