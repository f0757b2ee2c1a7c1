//! The selector, on a clock that only the test moves.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::Mutex;

use super::*;
use crate::backends::hashlife::Hashlife;
use crate::backends::tiles::Tiling;
use crate::backends::{Backend, Context, End, Outcome, Outlook, Request, State};
use crate::backends::{Cost, Estimate};
use crate::clock::Clock;
use crate::tree::Tree;
use crate::{BigUint, Control, Engine, Error, Rect};

/// What the back ends of a universe did. As a clock, it goes on by a tick at each look, and the
/// length of a tick is that of the back end that is running.
#[derive(Default)]
pub(super) struct Runs {
    nanoseconds: AtomicU64,
    ticks: Mutex<Vec<f64>>,
    running: AtomicUsize,
    /// Each run's back end, and the generations that it made.
    log: Mutex<Vec<(usize, u64)>>,
    conversions: AtomicUsize,
    /// A back end whose states lose their cells.
    broken: Mutex<Option<usize>>,
}

impl Clock for Runs {
    fn now(&self) -> f64 {
        let tick = (self.ticks.lock()[self.running.load(Relaxed)] * 1e9) as u64;
        self.nanoseconds.fetch_add(tick, Relaxed) as f64 / 1e9
    }
}

impl Runs {
    /// The back ends in the order in which they ran.
    pub(super) fn switches(&self) -> Vec<usize> {
        let mut order: Vec<usize> = self.log.lock().iter().map(|run| run.0).collect();
        order.dedup();
        order
    }

    pub(super) fn generations(&self, backend: usize) -> u64 {
        let log = self.log.lock();
        log.iter()
            .filter(|run| run.0 == backend)
            .map(|run| run.1)
            .sum()
    }
}

struct Observed<T> {
    inner: T,
    index: usize,
    runs: Arc<Runs>,
}

impl Backend for Observed<&'static dyn Backend> {
    fn engine(&self) -> Engine {
        self.inner.engine()
    }

    fn can_run(&self, context: &Context) -> Result<(), &'static str> {
        self.inner.can_run(context)
    }

    fn estimate(&self, context: &Context, outlook: &Outlook) -> Option<Estimate> {
        // So cheap that the first trial is sure to be lost. Later ones go by the clock.
        let mut estimate = self.inner.estimate(context, outlook)?;
        if let Cost::Known(cost) = &mut estimate.generation {
            *cost /= 100.0;
        }
        Some(estimate)
    }

    fn load(&self, context: &Context, tree: &Tree, odd: bool) -> Result<Box<dyn State>, Error> {
        Ok(Box::new(Observed {
            inner: self.inner.load(context, tree, odd)?,
            index: self.index,
            runs: Arc::clone(&self.runs),
        }))
    }
}

impl State for Observed<Box<dyn State>> {
    fn run(&mut self, context: &Context, request: &Request) -> Outcome {
        self.runs.running.store(self.index, Relaxed);
        let mut outcome = self.inner.run(context, request);
        let generations = u64::try_from(&outcome.generations).unwrap();
        self.runs.log.lock().push((self.index, generations));
        if *self.runs.broken.lock() == Some(self.index) {
            outcome.end = End::Failed(LOST);
        }
        outcome
    }

    fn to_tree(&mut self, context: &Context) -> Result<Tree, Error> {
        if *self.runs.broken.lock() == Some(self.index) {
            return Err(LOST);
        }
        let counts = usize::from(self.tree_bytes() > 0);
        self.runs.conversions.fetch_add(counts, Relaxed);
        self.inner.to_tree(context)
    }

    fn tree_bytes(&self) -> usize {
        self.inner.tree_bytes()
    }
}

const LOST: Error = Error::EngineUnsuited {
    reason: "its cells are lost",
};

/// Gives a universe these back ends, and a clock with these ticks in seconds.
pub(super) fn observe<const N: usize>(
    universe: &mut Universe,
    backends: &[&'static dyn Backend],
    ticks: [f64; N],
) -> Arc<Runs> {
    let runs = Arc::new(Runs {
        ticks: Mutex::new(ticks.to_vec()),
        ..Runs::default()
    });
    let observed = backends.iter().enumerate().map(|(index, &inner)| {
        let runs = Arc::clone(&runs);
        &*Box::leak(Box::new(Observed { inner, index, runs })) as &dyn Backend
    });
    universe.backends = Vec::from_iter(observed).leak();
    universe.clock = runs.clone();
    runs
}

fn soup(engine: Engine) -> Universe {
    let config = Config::default().threads(1).engine(engine);
    let mut universe = Universe::new(Rule::life(), &config).unwrap();
    let area = Rect::new(0, 0, 300_u32, 300_u32);
    universe.fill_random(&area, 0.4, 5).unwrap();
    universe
}

/// Checks the cells against one jump of Hashlife.
fn assert_exact(snapshot: &Snapshot) {
    let start = soup(Engine::Hash).snapshot();
    assert!(*snapshot == start.advance(snapshot.generation().clone()).unwrap());
}

#[test]
fn chaos_goes_to_tiles_and_its_ash_comes_back() {
    let run = || {
        let mut universe = soup(Engine::Auto);
        let runs = observe(&mut universe, &[&Hashlife, &Tiling], [5e-3; 2]);
        universe.advance(1_u32 << 16).unwrap();
        assert_exact(&universe.snapshot());
        runs
    };
    let runs = run();
    let switches = runs.switches();
    assert!(
        switches.starts_with(&[0, 1, 0]) && switches.ends_with(&[1, 0]),
        "{switches:?}"
    );
    assert!((100..1 << 15).contains(&runs.generations(1)));
    assert_eq!(runs.generations(0) + runs.generations(1), 1 << 16);
    assert_eq!(*runs.log.lock(), *run().log.lock(), "a run can be replayed");
}

/// Tiles that must be measured, and that refuse the first pattern that they are offered.
struct Choosy(Mutex<Option<Tree>>);

impl Backend for Choosy {
    fn engine(&self) -> Engine {
        Engine::Tile
    }

    fn can_run(&self, context: &Context) -> Result<(), &'static str> {
        Tiling.can_run(context)
    }

    fn estimate(&self, _: &Context, _: &Outlook) -> Option<Estimate> {
        Some(Estimate {
            generation: Cost::Measure(8),
            conversion: 0.0,
            patience: 1.0 / 16.0,
        })
    }

    fn load(&self, context: &Context, tree: &Tree, odd: bool) -> Result<Box<dyn State>, Error> {
        match self.0.lock().get_or_insert(tree.clone()).same_cells(tree) {
            true => Err(LOST),
            false => Tiling.load(context, tree, odd),
        }
    }
}

#[test]
fn a_rival_is_offered_the_cells_that_a_long_jump_has_come_to() {
    let (mut universe, rival) = (soup(Engine::Auto), Box::leak(Box::new(Choosy(None.into()))));
    let runs = observe(&mut universe, &[&Hashlife, rival], [5e-3, 1e-6]);
    universe.advance(1_u32 << 13).unwrap();
    assert_exact(&universe.snapshot());
    assert_eq!(runs.switches(), [0, 1]);
    assert!((1000..1 << 13).contains(&runs.generations(1)));
}

#[test]
fn threads_that_finish_the_easy_parts_of_a_jump_report_no_progress_for_them() {
    // An easy part does count if the hard one beside it has yet to find a thread, which is rare.
    assert!((0..5).any(|_| early_progress_on_two_threads() < 1e-3));
}

fn early_progress_on_two_threads() -> f64 {
    let config = Config::default().threads(2).engine(Engine::Hash);
    let mut universe = Universe::new("B2/S".parse().unwrap(), &config).unwrap();
    // Chaos that grows without end, and far from it a few cells that die at once.
    for (corner, side) in [(0, 40_u32), (1 << 28, 1), (-1 << 27, 1)] {
        let area = Rect::new(corner, corner, side, side);
        universe
            .fill_random(&area, if side > 1 { 0.3 } else { 1.0 }, 1)
            .unwrap();
    }
    let control = Control::default();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            std::thread::sleep(Duration::from_millis(200));
            control.cancel();
        });
        let outcome = universe.advance_with(&(1_u32 << 30).into(), &control);
        assert_eq!(outcome, Err(Error::Cancelled));
    });
    control.progress()
}

#[test]
fn small_steps_on_tiles_make_no_tree_until_one_is_asked_for() {
    let mut universe = soup(Engine::Tile);
    let runs = observe(&mut universe, &[&Hashlife, &Tiling], [1e-6; 2]);
    (0..50).for_each(|_| universe.advance(3_u8).unwrap());
    assert_eq!(runs.conversions.load(Relaxed), 0);
    assert_eq!(*universe.generation(), 150_u8.into());
    assert_exact(&universe.snapshot());
    assert_exact(&universe.snapshot());
    assert_eq!(runs.conversions.load(Relaxed), 1);
}

#[test]
fn a_back_end_that_loses_its_cells_costs_only_time() {
    let mut universe = soup(Engine::Auto);
    let runs = observe(&mut universe, &[&Hashlife, &Tiling], [5e-3; 2]);
    *runs.broken.lock() = Some(1);
    universe.advance(3000_u32).unwrap();
    assert_eq!(runs.switches(), [0, 1, 0]);
    assert_eq!(*universe.generation(), 3000_u32.into());
    assert_exact(&universe.snapshot());

    let mut forced = soup(Engine::Tile);
    let runs = observe(&mut forced, &[&Hashlife, &Tiling], [1e-6; 2]);
    forced.advance(40_u8).unwrap();
    *runs.broken.lock() = Some(1);
    assert_eq!(forced.try_snapshot().err(), Some(LOST));
    assert_eq!(*forced.snapshot().generation(), 40_u8.into());
    assert_exact(&forced.snapshot());
    assert_eq!(forced.advance(10_u8), Err(LOST));
    assert_exact(&forced.snapshot());
}

#[test]
fn a_watched_advance_shows_true_generations_and_keeps_its_work_when_cancelled() {
    for engine in [Engine::Hash, Engine::Tile, Engine::Auto] {
        let mut universe = soup(engine);
        observe(&mut universe, &[&Hashlife, &Tiling], [0.02; 2]);
        let (control, mut seen) = (Control::default(), Vec::new());
        let every = Duration::from_millis(300);
        let outcome =
            universe.advance_watched(&(BigUint::from(1_u8) << 40), &control, every, |now| {
                seen.push(now.clone());
                if seen.len() == 4 {
                    control.cancel();
                }
            });
        assert_eq!(outcome, Err(Error::Cancelled), "{engine:?}");
        assert!(seen.is_sorted_by(|a, b| a.generation() < b.generation()));
        assert_eq!(universe.generation(), seen[3].generation());
        seen.iter().for_each(assert_exact);
    }
}
