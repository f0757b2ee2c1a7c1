//! Back ends that tell a test what they do, and a clock that only the test moves.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use parking_lot::Mutex;

use crate::backends::{Backend, Context, End, Estimate, Outcome, Outlook, Request, State};
use crate::clock::Clock;
use crate::tree::Tree;
use crate::{BigUint, Engine, Error, Universe};

/// What the back ends of a universe did. As a clock, it goes on by a tick at each look, and the
/// length of a tick is that of the back end that is running.
#[derive(Default)]
pub(super) struct Runs {
    nanoseconds: AtomicU64,
    ticks: Mutex<Vec<f64>>,
    running: AtomicUsize,
    /// The back end of each run.
    log: Mutex<Vec<usize>>,
    pub(super) conversions: AtomicUsize,
    /// A back end whose states lose their cells.
    pub(super) broken: Mutex<Option<usize>>,
}

impl Clock for Runs {
    fn now(&self) -> f64 {
        let tick = (self.ticks.lock()[self.running.load(Relaxed)] * 1e9) as u64;
        self.nanoseconds.fetch_add(tick, Relaxed) as f64 / 1e9
    }
}

impl Runs {
    /// The back ends in the order in which they ran, trials included.
    pub(super) fn switches(&self) -> Vec<usize> {
        let mut order = self.log.lock().clone();
        order.dedup();
        order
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
        self.inner.estimate(context, outlook)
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
        // A card would do a small job in one submission, and leave a test no moment to step in.
        let most = BigUint::from(32_u8);
        let generations = match self.index {
            0 => request.generations,
            _ => request.generations.min(&most),
        };
        let request = Request {
            generations,
            ..*request
        };
        let mut outcome = self.inner.run(context, &request);
        self.runs.log.lock().push(self.index);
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

pub(super) const LOST: Error = Error::MemoryRefused { used: 0 };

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
