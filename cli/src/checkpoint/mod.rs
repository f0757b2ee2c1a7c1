//! Saves a long run now and then, and resumes it.
//!
//! A checkpoint is an ordinary macrocell file with one more comment, the [`mark`] of its job. A file
//! without that mark is someone's work, and is never overwritten.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use hashlife_engine::internal::{RuleDigest, rule_digest};
use hashlife_engine::{
    BigUint, Config, Control, Format, Metadata, Pattern, ReadOptions, Snapshot, Universe,
};

use crate::progress::{self, Progress};
use crate::{interrupt, mark, output, paths, status};

pub struct Checkpoint<'a> {
    path: &'a Path,
    /// The pattern's own, and the mark.
    metadata: Metadata,
    start: BigUint,
    target: BigUint,
}

impl<'a> Checkpoint<'a> {
    /// Moves `pattern` on to the state that `path` holds, or starts the file if there is none.
    pub fn open(
        path: &'a Path,
        pattern: &mut Pattern,
        generations: &BigUint,
        quiet: bool,
    ) -> Result<Self> {
        paths::check_writable(path)?;
        let first = pattern.universe.try_snapshot()?;
        let target = first.generation() + generations;
        let job = mark::Job::new(&first, &target);
        let mut metadata = mark::removed(&pattern.metadata);
        metadata.comments.insert(0, job.mark());
        let checkpoint = Checkpoint {
            path,
            metadata,
            start: first.generation().clone(),
            target,
        };
        if !path.metadata().is_ok_and(|file| file.len() > 0) {
            checkpoint.save(&first)?;
            return Ok(checkpoint);
        }

        let older_marks = [
            mark::of_first_release(&first, &checkpoint.target)?,
            job.second_version_mark(),
        ];
        let mut options = ReadOptions::default();
        options.config = pattern.universe.config().clone();
        options.rule = Some(first.rule().clone());
        // Only one of the two patterns is in memory at a time, as the limit is for both.
        pattern.universe = Universe::new(first.rule().clone(), &options.config)?;
        drop(first);
        let saved = progress::file("resuming ", || Pattern::open(path, &options))
            .context("cannot resume from the checkpoint")?;
        let generation = saved.universe.generation();
        let comments = &saved.metadata.comments;
        let is_older = older_marks.iter().any(|mark| comments.contains(mark));
        let marked_rule = comments.iter().find_map(|comment| job.rule_in(comment));
        ensure!(
            (is_older || marked_rule.is_some())
                && (&checkpoint.start..=&checkpoint.target).contains(&generation),
            "{} is not a checkpoint of this pattern, rule and --gens; remove it or name another file",
            path.display()
        );
        let rule = saved.universe.rule();
        let saved_rule = marked_rule.unwrap_or_else(|| embedded_rule(path, &options.config));
        ensure!(
            saved_rule.agrees_with(rule_digest(rule)),
            "{} is the checkpoint of another job: the transitions of {rule} have changed since it \
             was made; restore them, or name another file",
            path.display()
        );
        // An older mark knows the rule only by its name. Saving now adds the rule's digest.
        if is_older {
            checkpoint.save(&saved.universe.try_snapshot()?)?;
        }
        if !quiet {
            output::message(format_args!("Resuming from generation {generation}"));
        }
        pattern.universe = saved.universe;
        Ok(checkpoint)
    }

    pub fn path(&self) -> &Path {
        self.path
    }

    /// Ctrl-C waits for it.
    pub fn save(&self, snapshot: &Snapshot) -> Result<()> {
        let _hold = (!paths::is_special(self.path)).then(interrupt::hold);
        let save = || snapshot.save(self.path, Some(Format::Macrocell), &self.metadata);
        Control::default()
            .scope(save)
            .context("the checkpoint was not saved")
    }

    /// Advances to the target, saving after each `interval`, and when it has to stop early.
    pub fn advance(&self, universe: &mut Universe, interval: Duration, quiet: bool) -> Result<()> {
        let _hold = interrupt::hold();
        let (left, done) = (
            &self.target - universe.generation(),
            self.fraction(universe.generation()),
        );
        let progress = Progress::new(quiet);
        let outcome = progress.watch(done, |control| {
            universe.advance_watched(&left, control, interval, |snapshot| {
                // Stopping would lose what is in memory, and the disk may have room next time.
                if let Err(error) = self.save(snapshot) {
                    progress.message(format_args!("warning: {}", status::describe(&error)));
                }
            })
        });
        drop(progress);
        let Err(error) = outcome else {
            return Ok(());
        };
        self.save(&crate::rescue::cells(universe)?)?;
        if !quiet {
            let (generation, path) = (universe.generation(), self.path.display());
            output::message(format_args!(
                "Generation {generation} is saved in {path}; the same command resumes it"
            ));
        }
        Err(error.into())
    }

    fn fraction(&self, generation: &BigUint) -> f64 {
        let scaled =
            ((generation - &self.start) << 24u8) / (&self.target - &self.start).max(1u8.into());
        u32::try_from(scaled).map_or(1.0, |scaled| f64::from(scaled) / f64::from(1 << 24))
    }
}

/// The digest of the `@RULE` block in a checkpoint. If the file has none, it is the unknown digest,
/// which agrees with any rule.
fn embedded_rule(path: &Path, config: &Config) -> RuleDigest {
    let mut options = ReadOptions::default();
    options.config = config.clone();
    let read = || {
        let lines = BufReader::new(File::open(path).ok()?).lines();
        let lines = lines.map_while(Result::ok);
        // Without its nodes, the file is an empty pattern under the same rule.
        let header: Vec<_> = lines
            .take_while(|line| line.starts_with(['[', '#']))
            .collect();
        let header = header.join("\n");
        let empty = Pattern::from_bytes(header.as_bytes(), "", &options).ok()?;
        let rule = empty.universe.rule();
        rule.is_embedded().then(|| rule_digest(rule).clone())
    };
    read().unwrap_or_default()
}
