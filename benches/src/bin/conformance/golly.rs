//! Asks `bgolly` what a pattern becomes.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use hashlife_engine::{BigUint, Pattern, Point, ReadOptions, Snapshot};
use tempfile::TempDir;

/// Tried in turn, so that our reading of a rule plays no part in Golly's.
const ALGORITHMS: [&str; 7] = [
    "HashLife",
    "Generations",
    "QuickLife",
    "JvN",
    "Super",
    "RuleLoader",
    "Larger than Life",
];

pub struct Golly {
    root: PathBuf,
    program: PathBuf,
    /// Whether it has the Super algorithm, which came with Golly 4.
    pub has_super: bool,
    scratch: TempDir,
}

/// What Golly made of a pattern.
pub struct Answer {
    pub cells: Snapshot,
    /// As Golly spells it.
    pub rule: String,
}

impl Golly {
    pub fn new(root: &Path, program: &Path) -> Result<Golly> {
        let hint = "install Golly (Debian: apt install golly), or name its folder with --golly";
        ensure!(
            root.join("Patterns").is_dir(),
            "no Patterns in {}: {hint}",
            root.display()
        );
        // It is also run from another folder.
        let program = match program.components().count() {
            1 => program.into(),
            _ => std::path::absolute(program)?,
        };
        let probe = (Command::new(&program)
            .args(["-a", "Super", "none.rle"])
            .output())
        .with_context(|| format!("cannot run {}: {hint}", program.display()))?;
        let said = [probe.stdout, probe.stderr].concat();
        Ok(Golly {
            root: std::path::absolute(root)?,
            program,
            has_super: !String::from_utf8_lossy(&said).contains("No such algorithm"),
            scratch: tempfile::tempdir()?,
        })
    }

    pub fn patterns(&self) -> PathBuf {
        self.root.join("Patterns")
    }

    pub fn rules(&self) -> PathBuf {
        self.root.join("Rules")
    }

    /// Runs the pattern from generation `start` for `gens` more, with rule files from `rules`.
    /// `None` if no algorithm of [`ALGORITHMS`] takes it.
    pub fn run(
        &self,
        path: &Path,
        rules: &Path,
        start: &BigUint,
        gens: u64,
    ) -> Result<Option<Answer>> {
        let mut options = ReadOptions::default();
        options.rule_dirs = vec![rules.into()];
        for algorithm in ALGORITHMS {
            // Macrocell keeps the position, but these two cannot write it.
            let as_rle = matches!(algorithm, "QuickLife" | "Larger than Life");
            let out = (self.scratch.path()).join(if as_rle { "out.rle" } else { "out.mc" });
            fs::write(&out, "")?;
            let status = Command::new(&self.program)
                .args(["-q", "-q", "-a", algorithm, "-s"])
                .arg(rules.join(""))
                .args([
                    "-m",
                    &(start + gens).to_string(),
                    "-i",
                    &gens.to_string(),
                    "-o",
                ])
                .args([&out, path])
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .status()?;
            let text = String::from_utf8_lossy(&fs::read(&out)?).into_owned();
            if !status.success() || text.is_empty() {
                continue;
            }
            let rule = (text.lines())
                .find_map(|line| line.strip_prefix("#R ").or(line.split("rule = ").nth(1)))
                .context("bgolly wrote no rule")?;
            let read = Pattern::from_bytes(text.as_bytes(), "bgolly's output", &options);
            let mut universe = read?.universe;
            if as_rle {
                if let Some(bounds) = universe.snapshot().bounds() {
                    let corner = self.corner(path, algorithm, gens)?;
                    universe.edit(|cells| {
                        cells.shift(&Point::new(corner.x - &bounds.x, corner.y - &bounds.y))
                    })?;
                }
                universe.set_generation(start + gens);
            }
            return Ok(Some(Answer {
                cells: universe.snapshot(),
                rule: rule.into(),
            }));
        }
        Ok(None)
    }

    /// The top left of the bounding box after `gens` generations.
    fn corner(&self, path: &Path, algorithm: &str, gens: u64) -> Result<Point> {
        // A script cannot quote a path, and on a bounded grid each of its steps is one generation.
        let folder = self.scratch.path();
        fs::write(folder.join("pattern"), fs::read(path)?)?;
        let steps = "step 1\n".repeat(gens.try_into()?);
        fs::write(
            folder.join("script"),
            format!("load pattern\n{steps}edges\n"),
        )?;
        let output = Command::new(&self.program)
            .args(["-a", algorithm, "--exec", "script"])
            .current_dir(folder)
            .output()?;
        let text = String::from_utf8_lossy(&output.stdout);
        let (_, edges) = text
            .split_once("Bounding box")
            .context("bgolly gave no bounds")?;
        let mut numbers = edges
            .split_whitespace()
            .map(|n| n.replace(',', "").parse::<i64>());
        let (x, y) = (numbers.next().zip(numbers.next())).context("bgolly gave no bounds")?;
        Ok(Point::new(x?, y?))
    }
}
