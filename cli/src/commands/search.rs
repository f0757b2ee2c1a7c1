//! `hashlife search`.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use hashlife_engine::{
    Census, Error, Find, ReadOptions, Search, SearchError, Symmetry, parse_count,
};
use indicatif::HumanBytes;

use crate::args::{EngineArgs, OutputArgs, RuleArgs, values};
use crate::census::{self, Feed, Meter, Outputs};
use crate::status::usage_error;
use crate::{output, paths, progress};

#[derive(clap::Args)]
pub struct Args {
    /// How many soups to run, such as 1e6
    #[arg(long, value_name = "N", required_unless_present_any = ["merge", "soups_from"], value_parser = count)]
    soups: Option<u64>,
    /// Run the patterns in this file, or - for standard input, as soups 0, 1 and so on
    #[arg(long, value_name = "FILE", conflicts_with_all = ["seed", "symmetry"])]
    soups_from: Option<PathBuf>,
    /// Soup K is Catagolue's soup of this text followed by K [default: a random one]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    seed: Option<String>,
    /// C1, C2_1, C2_2, C2_4, C4_1, C4_4, D2_+1, D2_+2, D2_x, D4_+1, D4_+2, D4_+4, D4_x1, D4_x4,
    /// D8_1, D8_4, 8x32, 4x64, 2x128 or 1x256
    #[arg(long, value_name = "S", default_value = "C1")]
    symmetry: Symmetry,
    /// The number of the first soup
    #[arg(long, value_name = "K", default_value = "0", value_parser = count)]
    first: u64,
    /// List a soup as unsettled if it is not proved to be over by this generation
    #[arg(long, value_name = "N", value_parser = count,
          default_value_t = Search::default().max_generations)]
    max_gens: u64,
    /// Search even a rule that explodes: give each soup N generations, and count the ships that
    /// escape from those that are not over
    #[arg(long, value_name = "N", value_parser = count, conflicts_with = "max_gens")]
    ships_within: Option<u64>,
    /// Run nothing, but add up these JSON censuses
    #[arg(long, value_name = "FILE", num_args = 1..,
          conflicts_with_all = ["soups", "soups_from", "seed", "symmetry", "first", "max_gens",
                                "ships_within", "checkpoint", "rule"])]
    merge: Vec<PathBuf>,
    /// Write the census here: as JSON for .json, a page with pictures for .html, or else as text
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Keep the census so far here, as JSON; the same command resumes from it
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// The time between checkpoints, such as 30s, 10min or 1h
    #[arg(long, value_name = "TIME", requires = "checkpoint", default_value = "5s",
          value_parser = values::duration)]
    checkpoint_interval: Duration,
    #[command(flatten)]
    rule: RuleArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: Args) -> Result<()> {
    let config = args.engine.config()?;
    let outputs = Outputs::new(args.out.as_deref(), &args.output, &config, &args.rule.dirs)?;
    if !args.merge.is_empty() {
        return outputs.write(&census::merge(&args.merge, &config, &args.rule.dirs)?);
    }
    let end = (args.soups).map_or(Some(u64::MAX), |count| args.first.checked_add(count));
    let soups = args.first..end.ok_or_else(|| usage_error("the soups' numbers pass 2^64"))?;
    if args
        .soups_from
        .as_deref()
        .is_some_and(|path| path != "-" && outputs.would_replace(path))
    {
        return Err(usage_error("--out would replace the soups of --soups-from"));
    }
    let saved = args.saved(&soups, &outputs)?;

    let open = |path| args.feed(path, soups.clone());
    let mut feed = args.soups_from.as_deref().map(open).transpose()?;
    let search = args.search(saved.as_ref(), feed.as_ref())?;
    let mut census = match feed {
        Some(_) => search.empty_own_census(),
        None => search.empty_census(),
    };
    if let (Some(saved), Some(path)) = (saved, &args.checkpoint) {
        let foreign = || format!("{} is the checkpoint of another search", path.display());
        census.merge(&saved).with_context(foreign)?;
        if !args.output.quiet {
            output::message(format_args!("resuming after {} soups", census.soups()));
        }
    }

    let outcome = args.extend(&search, &mut census, soups, feed.as_mut());
    let interrupted = outcome == Err(SearchError::Engine(Error::Cancelled));
    let is_foreign = matches!(outcome, Err(SearchError::OtherSoup { .. }));
    if is_foreign || outcome.is_err() && census.soups() == 0 {
        return conclusion(outcome);
    }
    // The census may have taken days: one file's failure costs neither the other nor the report.
    let kept = args.save_checkpoint(&census);
    if interrupted && !args.output.quiet {
        output::message(format_args!("interrupted after {} soups", census.soups()));
    }
    let written = outputs.write(&census);
    kept.and(written)?;
    conclusion(outcome)?;
    feed.and_then(|feed| feed.failure).map_or(Ok(()), Err)
}

/// The command's result, with advice in its errors. An interrupted search has not failed. The usual
/// message for a lack of memory speaks of the pattern, so a search has its own.
fn conclusion(outcome: Result<(), SearchError>) -> Result<()> {
    match outcome {
        Err(SearchError::Engine(Error::Cancelled)) => Ok(()),
        Err(SearchError::Engine(Error::OutOfMemory { limit, .. })) => bail!(
            "a search needs 85 MiB or more, and the memory limit is {}; raise --memory",
            HumanBytes(limit)
        ),
        Err(refusal @ SearchError::Unsettled { .. }) => {
            bail!("{refusal}; --ships-within 500 searches it anyway, for the ships that escape")
        }
        Err(refusal @ SearchError::OtherSoup { .. }) => {
            bail!("{refusal}, so the checkpoint is that of other soups")
        }
        outcome => Ok(outcome?),
    }
}

impl Args {
    fn feed(&self, path: &Path, soups: Range<u64>) -> Result<Feed> {
        ensure!(
            !soups.is_empty(),
            usage_error("--soups-from needs at least one soup")
        );
        let mut options = ReadOptions::default();
        options.config = self.engine.config()?;
        options.rule = self.rule.find(path.parent(), &options.config)?;
        options.rule_dirs = self.rule.dirs.clone();
        Feed::open(path, soups, options)
    }

    fn search(&self, saved: Option<&Census>, feed: Option<&Feed>) -> Result<Search> {
        let mut search = Search::default();
        search.rule = match feed {
            Some(feed) => feed.rule.clone(),
            None => self.rule.or_life(&self.engine.config()?)?,
        };
        search.ships_within = self.ships_within;
        search.seed = match (&self.seed, saved) {
            (Some(seed), _) => seed.clone(),
            (None, Some(saved)) => saved.seed().to_owned(),
            (None, None) => format!("h{:012x}_", values::random_seed() >> 16),
        };
        search.symmetry = self.symmetry;
        search.max_generations = self.max_gens;
        search.config = self.engine.config()?;
        Ok(search)
    }

    /// The census in the checkpoint, if there is one yet.
    fn saved(&self, soups: &Range<u64>, outputs: &Outputs) -> Result<Option<Census>> {
        let Some(path) = &self.checkpoint else {
            return Ok(None);
        };
        if path == "-" || paths::is_special(path) || outputs.would_spoil(path) {
            return Err(usage_error("--checkpoint needs a plain file of its own"));
        }
        paths::check_writable(path)?;
        if !path.exists() {
            return Ok(None);
        }
        let saved = census::read(path)?;
        let is_inside = |range: &Range<u64>| soups.start <= range.start && range.end <= soups.end;
        ensure!(
            saved.ranges().iter().all(is_inside),
            "{} already counts soups that --first and --soups leave out",
            path.display()
        );
        Ok(Some(saved))
    }

    fn save_checkpoint(&self, census: &Census) -> Result<()> {
        let save = |path| census::save(path, &census::json(census));
        self.checkpoint.as_deref().map_or(Ok(()), save)
    }

    fn extend(
        &self,
        search: &Search,
        census: &mut Census,
        soups: Range<u64>,
        feed: Option<&mut Feed>,
    ) -> Result<(), SearchError> {
        let meter = Meter::new(census.soups(), self.soups, self.output.quiet);
        let mut kept_at: Option<Instant> = None;
        let watch = |census: &Census, news: &[&Find]| {
            meter.show(census, news);
            if kept_at.is_none_or(|at| at.elapsed() >= self.checkpoint_interval) {
                // The disk may have room next time, so the search goes on.
                if let Err(error) = self.save_checkpoint(census) {
                    meter.message(format_args!("warning: {error:#}"));
                }
                kept_at = Some(Instant::now());
            }
        };
        progress::watch(true, |control| {
            control.scope(|| match feed {
                Some(feed) => search.extend_own(census, soups.start, feed.soups(control), watch),
                None => search.extend(census, soups, watch),
            })
        })
    }
}

fn count(text: &str) -> Result<u64> {
    u64::try_from(parse_count(text)?)
        .ok()
        .context("it must be below 2^64")
}
