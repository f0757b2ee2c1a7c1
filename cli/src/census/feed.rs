//! The user's own soups, read on a thread that nobody waits for, since a pipe may fall silent.

use std::io;
use std::ops::Range;
use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use hashlife_engine::{Control, Patterns, ReadOptions, Rule, Soup};

use crate::output;

/// How many soups are read ahead of the search.
const AHEAD: usize = 1024;
/// How long Ctrl-C may go unnoticed while no soup comes.
const TICK: Duration = Duration::from_millis(20);

type Entry = Result<(Rule, Soup)>;

pub struct Feed {
    /// The rule of the first soup, which all the others must have.
    pub rule: Rule,
    first: Option<Soup>,
    others: Receiver<Entry>,
    /// What ended the soups early.
    pub failure: Option<anyhow::Error>,
}

impl Feed {
    /// Waits for the first of the `wanted` patterns in a file, or in standard input for `-`.
    pub fn open(path: &Path, wanted: Range<u64>, options: ReadOptions) -> Result<Feed> {
        let (sender, others) = mpsc::sync_channel(AHEAD);
        let own_path = path.to_owned();
        let start = wanted.start;
        thread::Builder::new().spawn(move || {
            if let Err(error) = read(&own_path, wanted, &options, &sender) {
                let _ = sender.send(Err(error));
            }
        })?;
        let too_short = || format!("{} ends before soup {start}", name(path));
        let (rule, first) = others.recv().ok().with_context(too_short)??;
        Ok(Feed {
            rule,
            first: Some(first),
            others,
            failure: None,
        })
    }

    /// The soups, until they end or `control` is cancelled.
    pub fn soups(&mut self, control: &Control) -> impl Iterator<Item = Soup> + Send {
        self.first
            .take()
            .into_iter()
            .chain(std::iter::from_fn(move || {
                while !control.is_cancelled() {
                    match self.others.recv_timeout(TICK) {
                        Ok(Ok((_, soup))) => return Some(soup),
                        Ok(Err(error)) => self.failure = Some(error),
                        Err(RecvTimeoutError::Timeout) => {}
                        Err(RecvTimeoutError::Disconnected) => break,
                    }
                }
                None
            }))
    }
}

fn read(
    path: &Path,
    wanted: Range<u64>,
    options: &ReadOptions,
    sender: &SyncSender<Entry>,
) -> Result<()> {
    let name = name(path);
    let patterns = if path == "-" {
        Patterns::from_reader(io::stdin(), &name, options)
    } else {
        Patterns::open(path, options)
    }?;
    let mut first_rule = None;
    for (number, pattern) in (0..wanted.end).zip(patterns) {
        let pattern = pattern?;
        if number < wanted.start {
            continue;
        }
        pattern.warnings.iter().for_each(output::warning);
        let cells = pattern.universe.try_snapshot()?;
        let rule = first_rule.get_or_insert_with(|| cells.rule().clone());
        ensure!(
            rule == cells.rule(),
            "{name}: soup {number} is under {}, and those before it under {rule}; choose one with --rule",
            cells.rule()
        );
        let soup = Soup::of(&cells).with_context(|| format!("{name}: soup {number}"))?;
        if sender.send(Ok((rule.clone(), soup))).is_err() {
            break;
        }
    }
    Ok(())
}

fn name(path: &Path) -> String {
    if path == "-" {
        "standard input".to_owned()
    } else {
        path.display().to_string()
    }
}
