//! The module's one memory budget, and the two ways to call the engine.
//!
//! Python runs signal handlers only on its main thread, and only when asked to. So long work runs on
//! a second thread while the main one keeps asking. That costs tens of microseconds, which is more
//! than most calls take: those start on the calling thread, and move only if a timer stops them.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use hashlife_engine::{Budget, Config, Control, ReadOptions, Rule};
use parking_lot::Mutex;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::error::Result;
use crate::lists;
use crate::numbers::{Int, int};
use crate::timer::Timer;

/// How long Ctrl-C may go unnoticed during long work.
const POLL: Duration = Duration::from_millis(20);
/// As much as the main thread has on Linux.
const STACK_BYTES: usize = 8 << 20;

/// It is locked only under the GIL, so a fork never finds it locked.
static CURRENT: Mutex<Option<Arc<Session>>> = Mutex::new(None);

thread_local! {
    static IS_MAIN: Cell<Option<bool>> = const { Cell::new(None) };
}

/// The settings, until `configure` changes them or the process forks.
pub struct Session {
    /// It changes with the budget.
    pub epoch: u64,
    pub config: Config,
    pub rule_dirs: Vec<PathBuf>,
    budget: Budget,
    timer: Timer,
}

impl Session {
    pub fn current(_: Python) -> Arc<Session> {
        let first = || Session::new(0, Config::default(), Budget::default(), Vec::new());
        Arc::clone(CURRENT.lock().get_or_insert_with(first))
    }

    fn new(epoch: u64, config: Config, budget: Budget, rule_dirs: Vec<PathBuf>) -> Arc<Session> {
        Arc::new(Session {
            epoch,
            config: config.budget(&budget),
            rule_dirs,
            budget,
            timer: Timer::default(),
        })
    }

    /// The rule of this name, or Life.
    pub fn rule(&self, name: Option<&str>) -> Result<Rule> {
        Ok(name.map_or_else(
            || Ok(Rule::life()),
            |name| self.config.find_rule(name, &self.rule_dirs),
        )?)
    }

    /// A rule that has travelled with the text of its file, unless this machine has the very same.
    pub fn carried_rule(&self, name: &str, source: Option<&str>) -> Result<Rule> {
        match (self.rule(Some(name)), source) {
            (Ok(known), _) if known.source() == source => Ok(known),
            (_, Some(source)) => Ok(Rule::find_embedded(name, source, "the pickle", 1, &[])?),
            (known, None) => known,
        }
    }

    pub fn read_options(&self, rule: Option<Rule>) -> ReadOptions {
        let mut options = ReadOptions::default();
        (options.config, options.rule) = (self.config.clone(), rule);
        options.rule_dirs = self.rule_dirs.clone();
        options
    }

    /// Runs work that is usually short, without the GIL and under the control that it is given. If
    /// it is not, it is cancelled and called once more, as [`long`](Self::long) work.
    pub fn quick<T: Send>(
        &self,
        py: Python,
        mut work: impl FnMut(&Control) -> Result<T> + Send,
    ) -> Result<T> {
        if is_main(py)? {
            let control = Control::default();
            let result = py.detach(|| self.timer.limit(&control, || guarded(&control, &mut work)));
            if result.is_ok() || !control.is_cancelled() {
                return result;
            }
        }
        self.long(py, work)
    }

    /// Runs work without the GIL and under the control that it is given, which Ctrl-C cancels.
    pub fn long<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&Control) -> Result<T> + Send,
    ) -> Result<T> {
        let control = &Control::default();
        if !is_main(py)? {
            return py.detach(|| guarded(control, work));
        }
        py.detach(|| {
            thread::scope(|scope| {
                let (done, result) = mpsc::channel();
                let worker = thread::Builder::new().stack_size(STACK_BYTES);
                worker.spawn_scoped(scope, move || drop(done.send(guarded(control, work))))?;
                loop {
                    match result.recv_timeout(POLL) {
                        Err(RecvTimeoutError::Timeout) => {}
                        result => return result.expect("the worker sends before it ends"),
                    }
                    Python::attach(|py| py.check_signals()).inspect_err(|_| control.cancel())?;
                }
            })
        })
    }
}

/// PyO3 would raise a `BaseException` for a panic, which ends a pool's worker or a notebook's kernel.
fn guarded<T>(control: &Control, work: impl FnOnce(&Control) -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(|| control.scope(|| work(control)))).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref().copied()).unwrap_or("a panic");
        Err(PyRuntimeError::new_err(format!("a bug in hashlife: {text}")).into())
    })
}

fn is_main(py: Python) -> PyResult<bool> {
    if let Some(is_main) = IS_MAIN.get() {
        return Ok(is_main);
    }
    let threading = py.import("threading")?;
    let main = threading.call_method0("main_thread")?.getattr("ident")?;
    let is_main = main.eq(threading.call_method0("get_ident")?)?;
    IS_MAIN.set(Some(is_main));
    Ok(is_main)
}

/// Changes the settings of this process. What is left out stays as it is.
///
/// `memory` is the limit in bytes for all patterns together; the default is half of what the machine
/// or its cgroup allows. `threads` is the most that one call uses; the default is the cores available.
/// `rule_dirs` are folders to search for `.rule` files.
#[pyfunction]
#[pyo3(signature = (*, memory=None, threads=None, rule_dirs=None))]
pub fn configure(
    py: Python,
    memory: Option<Int>,
    threads: Option<Int>,
    rule_dirs: Option<&Bound<PyAny>>,
) -> Result<()> {
    let old = Session::current(py);
    let rule_dirs = match rule_dirs {
        Some(dirs) => lists::read(&old, dirs, PathBuf::capacity)?.0,
        None => old.rule_dirs.clone(),
    };
    let config = match threads {
        Some(threads) => old
            .config
            .clone()
            .threads(int(threads.positive("threads")?).small("threads")?),
        None => old.config.clone(),
    };
    let budget = match memory {
        Some(bytes) => Budget::new(int(bytes.positive("memory")?).small("memory")?),
        None => old.budget.clone(),
    };
    *CURRENT.lock() = Some(Session::new(old.epoch + 1, config, budget, rule_dirs));
    py.detach(|| old.budget.trim());
    Ok(())
}

/// The bytes in use, memoized results and garbage included, and the limit.
#[pyfunction]
pub fn memory(py: Python) -> (u64, u64) {
    let budget = &Session::current(py).budget;
    (budget.used(), budget.limit())
}

/// Gives a forked child a budget of its own. The threads of the old one are gone, perhaps while
/// they held its locks, so it is only ever read, and never dropped.
#[pyfunction]
pub fn forked(py: Python) {
    let old = Session::current(py);
    let (config, budget) = (old.config.clone(), Budget::new(old.budget.limit()));
    *CURRENT.lock() = Some(Session::new(
        old.epoch + 1,
        config,
        budget,
        old.rule_dirs.clone(),
    ));
    IS_MAIN.set(Some(true));
    std::mem::forget(old);
}

/// Panics inside a call, so that a test can see the interpreter survive it.
#[cfg(feature = "test-hooks")]
#[pyfunction(name = "_panic")]
pub fn panic(py: Python, long: bool) -> Result<()> {
    let (session, work) = (Session::current(py), |_: &Control| panic!("on purpose"));
    match long {
        true => session.long(py, work),
        false => session.quick(py, work),
    }
}
