//! Sharing out soups among threads, and adding up what they report.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use super::hard::EXPLOSIVE;
use super::worker::Worker;
use super::{Census, Find, SearchError, Symmetry};
use crate::{Config, Control, Error, Rule};

pub(super) const DEFAULT_MAX_GENERATIONS: u64 = 1 << 18;
/// With the longest periods, this keeps the arithmetic of courses within 64 bits.
const MAX_GENERATIONS: u64 = 1 << 24;
/// How often a thread reports.
const REPORT_EVERY: Duration = Duration::from_millis(250);
/// A thread takes about this much work at a time, so none is left with much at the end.
const BATCH_TIME: Duration = Duration::from_millis(4);
/// A rule is refused if half of so many soups have no end.
const TRIAL_SOUPS: u64 = 8;

/// A soup search: which soups, under which rule.
///
/// ```
/// use hashlife_engine::Search;
///
/// let mut search = Search::default();
/// search.seed = "alpha".to_owned();
/// let mut census = search.run(0..60)?;
/// census.merge(&search.run(60..100)?)?;
/// assert_eq!(census, search.run(0..100)?);
/// assert_eq!(census.finds()[0].name.as_deref(), Some("block"));
/// # Ok::<(), hashlife_engine::SearchError>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Search {
    /// Any rule on the unbounded plane under which soups settle. The default is Life.
    pub rule: Rule,
    /// The default is `C1`.
    pub symmetry: Symmetry,
    /// Soup `k` is the one that Catagolue knows as this text followed by `k`.
    pub seed: String,
    /// A soup that is not proved to be over by then is listed as unsettled. The default is 2^18,
    /// and the most is 2^24.
    pub max_generations: u64,
    /// The threads, memory and kernel. None of it changes the census.
    pub config: Config,
}

impl Default for Search {
    fn default() -> Search {
        Search {
            rule: Rule::life(),
            symmetry: Symmetry::default(),
            seed: String::new(),
            max_generations: DEFAULT_MAX_GENERATIONS,
            config: Config::default(),
        }
    }
}

impl Search {
    /// Counts what these soups leave. It can be watched and cancelled through [`Control::scope`].
    pub fn run(&self, soups: Range<u64>) -> Result<Census, SearchError> {
        let mut census = self.empty_census();
        self.extend(&mut census, soups, |_, _| ())?;
        Ok(census)
    }

    /// The census of no soups, to start [`extend`](Self::extend) from.
    pub fn empty_census(&self) -> Census {
        Census {
            rule: self.rule.to_string(),
            rule_digest: self.rule.digest().clone(),
            symmetry: self.symmetry,
            seed: self.seed.clone(),
            max_generations: self.max_generations,
            ranges: Vec::new(),
            finds: Default::default(),
            longest: Vec::new(),
            unsettled: Vec::new(),
        }
    }

    /// Adds to `census` those of `soups` that it lacks. A few times a second `watch` gets the census
    /// so far, and the kinds of object that are new in it.
    ///
    /// At those times, and after any error, the census holds each soup wholly or not at all. So it
    /// can be saved, and extended again.
    pub fn extend(
        &self,
        census: &mut Census,
        soups: Range<u64>,
        mut watch: impl FnMut(&Census, &[&Find]),
    ) -> Result<(), SearchError> {
        self.empty_census().check_same_search(census)?;
        census.rule_digest.include(self.rule.digest());
        let control = &Control::current();
        let mut missing = census.missing(soups.clone());
        let mut left: u64 = missing.iter().map(|range| range.end - range.start).sum();
        self.check_under(control)?;
        missing.reverse();
        let shared = &Shared {
            search: self,
            control,
            missing: Mutex::new(missing),
            lifespan_to_beat: census.lifespan_to_beat().into(),
        };
        // Fewer threads run if the memory does not serve them all.
        let budget = self.config.chosen_budget();
        let reserve_for_worker = || budget.account().reserve(Worker::bytes(self), control);
        let mut reservations = vec![reserve_for_worker()?];
        let most = (self.config.thread_count() as u64).min(left);
        reservations.extend((1..most).map_while(|_| reserve_for_worker().ok()));
        let threads = most.min(reservations.len() as u64);
        thread::scope(|scope| {
            let (sender, reports) = mpsc::sync_channel(threads as usize);
            let start = |_: &u64| {
                let sender = sender.clone();
                let work = move || shared.work(&sender);
                thread::Builder::new().spawn_scoped(scope, work).is_ok()
            };
            if (0..threads).take_while(start).count() == 0 && threads > 0 {
                return Err(SearchError::NoThread);
            }
            drop(sender);
            for report in reports {
                let part: Census = report?;
                let is_new = |find: &&Find| !census.finds.contains_key(&find.apgcode);
                let news: Vec<&Find> = part.finds.values().filter(is_new).collect();
                census.merge(&part)?;
                (shared.lifespan_to_beat).store(census.lifespan_to_beat(), Relaxed);
                left -= part.soups();
                control.set_progress(1.0 - left as f64 / (soups.end - soups.start) as f64);
                watch(census, &news);
            }
            // Soups are left only if it was cancelled.
            if left > 0 {
                Err(Error::Cancelled.into())
            } else {
                Ok(())
            }
        })
    }

    /// Fails if this search cannot be run. It tries the seed's first soups, whichever are to be
    /// counted, so that every share of a search gets the same answer.
    pub fn check(&self) -> Result<(), SearchError> {
        self.check_under(&Control::current())
    }

    fn check_under(&self, control: &Control) -> Result<(), SearchError> {
        if self.rule.grid().is_some() {
            return Err(SearchError::BoundedGrid);
        }
        if self.max_generations > MAX_GENERATIONS {
            let (what, limit) = ("the number of generations for a soup", MAX_GENERATIONS);
            return Err(Error::TooLarge { what, limit }.into());
        }
        let mut worker = Worker::new(self, control);
        let mut failures = 0;
        for soup in 0..TRIAL_SOUPS {
            let code = worker.count(soup)?;
            failures += u64::from(code.is_some());
            if 2 * failures == TRIAL_SOUPS {
                let how = match code {
                    Some(EXPLOSIVE) => "explode".to_owned(),
                    _ => format!("do not settle within {} generations", self.max_generations),
                };
                let rule = self.rule.to_string();
                return Err(SearchError::Unsettled { rule, how });
            }
        }
        Ok(())
    }
}

struct Shared<'a> {
    search: &'a Search,
    control: &'a Control,
    /// The soups that no thread has taken, from the last range to the first.
    missing: Mutex<Vec<Range<u64>>>,
    lifespan_to_beat: AtomicU64,
}

impl Shared<'_> {
    fn take(&self, count: u64) -> Option<Range<u64>> {
        let mut missing = self.missing.lock().ok()?;
        let range = missing.pop()?;
        let end = range.end.min(range.start.saturating_add(count));
        missing.extend((end < range.end).then_some(end..range.end));
        Some(range.start..end)
    }

    fn work(&self, reports: &SyncSender<Result<Census, Error>>) {
        let mut worker = Worker::new(self.search, self.control);
        let (mut batch, mut reported) = (1, Instant::now());
        let mut outcome = Ok(());
        'work: while let Some(soups) = self.take(batch) {
            let started = Instant::now();
            for soup in soups {
                worker.lifespan_to_beat = self.lifespan_to_beat.load(Relaxed);
                outcome = worker.count(soup).map(drop);
                if outcome.is_err() {
                    break 'work;
                }
                if worker.is_full() || reported.elapsed() > REPORT_EVERY {
                    if reports.send(Ok(worker.report())).is_err() {
                        return;
                    }
                    reported = Instant::now();
                }
            }
            batch = if started.elapsed() < BATCH_TIME {
                2 * batch
            } else {
                batch.div_ceil(2)
            };
        }
        // Nobody listens after another thread's error.
        let _ = reports.send(Ok(worker.report()));
        if let Some(error) = outcome.err().filter(|error| *error != Error::Cancelled) {
            let _ = reports.send(Err(error));
        }
    }
}
