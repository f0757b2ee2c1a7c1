//! Sharing out soups among threads, and adding up what they report.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use super::supply::{Own, Seeded, Supply};
use super::trial::{Passed, Trial};
use super::worker::Worker;
use super::{Census, Find, SearchError, Soup, Symmetry};
use crate::{Budget, Config, Control, Error, Rule};

pub(super) const DEFAULT_MAX_GENERATIONS: u64 = 1 << 18;
/// With the longest periods, this keeps the arithmetic of ships' paths within 64 bits.
const MAX_GENERATIONS: u64 = 1 << 24;
/// How often a thread sends its part of the census. More often would keep progress and checkpoints
/// fresher, and spend longer on merging.
const REPORT_EVERY: Duration = Duration::from_millis(250);
/// A thread takes about this much work at a time, so none is left with much at the end.
const BATCH_TIME: Duration = Duration::from_millis(4);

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
    /// Searches even a rule that explodes, with so many generations for each soup in place of
    /// `max_generations`. Of a soup that is not over by then, the ships that fly ahead of all else
    /// are counted.
    pub ships_within: Option<u64>,
    /// The threads, memory and kernel. None of it changes the census.
    pub config: Config,
    pub(super) passed: Passed,
}

impl Default for Search {
    fn default() -> Search {
        Search {
            rule: Rule::life(),
            symmetry: Symmetry::default(),
            seed: String::new(),
            max_generations: DEFAULT_MAX_GENERATIONS,
            ships_within: None,
            config: Config::default(),
            passed: Passed::default(),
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

    /// Counts what the user's own soups leave, numbered from 0. The seed and the symmetry play no part.
    pub fn run_own(
        &self,
        soups: impl IntoIterator<Item = Soup, IntoIter: Send>,
    ) -> Result<Census, SearchError> {
        let mut census = self.empty_own_census();
        self.extend_own(&mut census, 0, soups, |_, _| ())?;
        Ok(census)
    }

    /// The census of no soups, to start [`extend_own`](Self::extend_own) from.
    pub fn empty_own_census(&self) -> Census {
        Census {
            symmetry: Symmetry::default(),
            seed: String::new(),
            own_soups: Some(Default::default()),
            ..self.empty_census()
        }
    }

    /// The census of no soups, to start [`extend`](Self::extend) from.
    pub fn empty_census(&self) -> Census {
        Census {
            rule: self.rule.to_string(),
            rule_digest: self.rule.digest().clone(),
            symmetry: self.symmetry,
            seed: self.seed.clone(),
            max_generations: self.limit(),
            ships_within: self.ships_within,
            own_soups: None,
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
        let control = &Control::current();
        self.prepare(census, &self.empty_census(), control)?;
        let mut missing = census.missing(soups.clone());
        let left: u64 = missing.iter().map(|range| range.end - range.start).sum();
        let wanted = census.soups() + left;
        missing.reverse();
        self.share_out(
            census,
            &mut Seeded(missing),
            left,
            &self.config.chosen_budget(),
            control,
            &mut |census, news| {
                let left = wanted - census.soups();
                control.set_progress(1.0 - left as f64 / (soups.end - soups.start) as f64);
                watch(census, news);
            },
        )?;
        // Soups are left only if it was cancelled.
        if census.soups() < wanted {
            return Err(Error::Cancelled.into());
        }
        Ok(())
    }

    /// Like [`extend`](Self::extend), for the user's own soups, which are numbered from `first`. They
    /// are taken as the threads need them. One that `census` has counted is skipped, and is an error
    /// if the census has kept other cells under its number. It is also an error if `soups` ends before
    /// the last soup that the census has counted.
    pub fn extend_own(
        &self,
        census: &mut Census,
        first: u64,
        soups: impl IntoIterator<Item = Soup, IntoIter: Send>,
        mut watch: impl FnMut(&Census, &[&Find]),
    ) -> Result<(), SearchError> {
        let control = &Control::current();
        self.prepare(census, &self.empty_own_census(), control)?;
        let budget = &self.config.chosen_budget();
        let mut supply = Own {
            soups: (first..u64::MAX).zip(soups.into_iter().fuse()),
            counted: census.clone(),
            read_until: first,
            waiting: Default::default(),
            memory: budget.account().open(),
            control,
            states: self.rule.states(),
        };
        let most = supply
            .soups
            .size_hint()
            .1
            .map_or(u64::MAX, |most| most as u64);
        self.share_out(census, &mut supply, most, budget, control, &mut watch)?;
        control.check()?;
        match census.ranges().last() {
            Some(last) if supply.read_until < last.end => {
                Err(SearchError::OtherSoup { soup: last.end - 1 })
            }
            _ => Ok(()),
        }
    }

    /// The generations that a soup may have.
    pub(super) fn limit(&self) -> u64 {
        self.ships_within.unwrap_or(self.max_generations)
    }

    /// Checks that the search can run, and that `census` is of the same search as `empty`.
    fn prepare(
        &self,
        census: &mut Census,
        empty: &Census,
        control: &Control,
    ) -> Result<(), SearchError> {
        empty.check_same_search(census)?;
        census.rule_digest.include(self.rule.digest());
        // A search that has begun is spared the trial: the release that began it may have had
        // another.
        if census.soups() > 0 {
            return self.check_settings();
        }
        self.check_under(census.has_own_soups(), control)
    }

    /// Runs the supply, which has at most `left` soups, until it is empty or the call is cancelled.
    fn share_out(
        &self,
        census: &mut Census,
        supply: &mut dyn Supply,
        left: u64,
        budget: &Budget,
        control: &Control,
        watch: &mut dyn FnMut(&Census, &[&Find]),
    ) -> Result<(), SearchError> {
        let shared = &Shared {
            search: self,
            control,
            empty: match census.has_own_soups() {
                true => self.empty_own_census(),
                false => self.empty_census(),
            },
            supply: Mutex::new(Some(supply)),
            lifespan_to_beat: census.lifespan_to_beat().into(),
        };
        // Fewer threads run if the memory does not serve them all.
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
                watch(census, &news);
            }
            Ok(())
        })
    }

    /// Fails if this search cannot be run, as under a rule that explodes. The answer is the same
    /// for every seed, and a search and its clones find it only once.
    pub fn check(&self) -> Result<(), SearchError> {
        self.check_under(false, &Control::current())
    }

    /// The same, for a search of the user's own soups.
    pub fn check_own(&self) -> Result<(), SearchError> {
        self.check_under(true, &Control::current())
    }

    fn check_settings(&self) -> Result<(), SearchError> {
        if self.rule.grid().is_some() {
            return Err(SearchError::BoundedGrid);
        }
        if self.limit() > MAX_GENERATIONS {
            let (what, limit) = ("the number of generations for a soup", MAX_GENERATIONS);
            return Err(Error::TooLarge { what, limit }.into());
        }
        Ok(())
    }

    fn check_under(&self, of_own_soups: bool, control: &Control) -> Result<(), SearchError> {
        self.check_settings()?;
        let trial = self.trial(of_own_soups);
        if self.ships_within.is_none() && !self.passed.holds(&trial) {
            trial.run(&self.config, control)?;
            self.passed.set(trial);
        }
        Ok(())
    }

    pub(crate) fn skip_trial(&self, of_own_soups: bool) {
        self.passed.set(self.trial(of_own_soups));
    }

    fn trial(&self, of_own_soups: bool) -> Trial {
        // A limit that suits small collisions would be too short for the trial's random soups.
        let (symmetry, limit) = match of_own_soups {
            true => (Symmetry::default(), DEFAULT_MAX_GENERATIONS),
            false => (self.symmetry, self.max_generations),
        };
        Trial {
            rule: self.rule.clone(),
            symmetry,
            limit,
        }
    }
}

type Reports = SyncSender<Result<Census, SearchError>>;

/// What the threads of a search have in common.
struct Shared<'a> {
    search: &'a Search,
    control: &'a Control,
    empty: Census,
    /// None after it has failed, so that no other thread reads on.
    supply: Mutex<Option<&'a mut dyn Supply>>,
    /// [`Census::lifespan_to_beat`] of all that has been reported.
    lifespan_to_beat: AtomicU64,
}

impl Shared<'_> {
    fn work(&self, reports: &Reports) {
        let mut worker = Worker::new(self.search, &self.empty, self.control);
        let outcome = self.count_all(&mut worker, reports);
        // Nobody listens after another thread's error.
        let _ = reports.send(Ok(worker.report()));
        if let Some(error) = outcome
            .err()
            .filter(|error| *error != Error::Cancelled.into())
        {
            let _ = reports.send(Err(error));
        }
    }

    fn count_all(&self, worker: &mut Worker, reports: &Reports) -> Result<(), SearchError> {
        let mut batch = Vec::new();
        let mut size = 1;
        let mut reported = Instant::now();
        loop {
            let started = Instant::now();
            // A poisoned lock is another thread's panic, which the scope passes on.
            if let Ok(mut shared) = self.supply.lock()
                && let Some(supply) = shared.take()
            {
                supply.take(size, &mut batch)?;
                *shared = Some(supply);
            }
            if batch.is_empty() {
                return Ok(());
            }
            for (number, own) in batch.drain(..) {
                worker.lifespan_to_beat = self.lifespan_to_beat.load(Relaxed);
                worker.count(number, own)?;
                if worker.is_full() || reported.elapsed() > REPORT_EVERY {
                    if reports.send(Ok(worker.report())).is_err() {
                        return Ok(());
                    }
                    reported = Instant::now();
                }
            }
            size = if started.elapsed() < BATCH_TIME {
                2 * size
            } else {
                size.div_ceil(2)
            };
        }
    }
}
