//! One memory limit, and one store for each rule, that many universes share.

use std::ops::Deref;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use crate::backends::RuleStore;
use crate::platform::machine_memory;
use crate::threads::Threads;
use crate::tree::{Account, Reservation};
use crate::{Control, Error, Kernel, Rule};

/// For a system that does not say how much it has.
const ASSUMED_MEMORY: u64 = 2 << 30;
/// The stores that are kept, with their memoized results, although nothing uses them.
const IDLE_STORES: usize = 2;

/// A memory limit that universes, snapshots, files being read and pictures share. Clones are handles
/// on the same budget; pass one in with [`Config::budget`](crate::Config::budget).
///
/// Within a budget, all patterns of a rule lie in one store. Equal parts are kept once, and what
/// one universe has computed, the others find memoized. Garbage and memoized results give way to
/// whatever needs the room. Any thread may use a budget; those that work in one rule take turns.
///
/// ```
/// use hashlife_engine::{Budget, Config, Rule, Universe};
///
/// let budget = Budget::new(64 << 20);
/// let universe = Universe::new(Rule::life(), &Config::default().budget(&budget))?;
/// let picture = budget.reserve(40 << 20)?;
/// assert!(budget.reserve(40 << 20).is_err());
/// drop(picture);
/// assert!(budget.reserve(40 << 20).is_ok());
/// # Ok::<(), hashlife_engine::Error>(())
/// ```
#[derive(Clone)]
pub struct Budget(Arc<Shared>);

struct Shared {
    account: Arc<Account>,
    /// The one that was asked for last comes last.
    stores: Mutex<Vec<Arc<RuleStore>>>,
    idle_threads: Mutex<Vec<Threads>>,
}

// A panic in a caller's code leaves no lock held and no node half made.
impl UnwindSafe for Budget {}
impl RefUnwindSafe for Budget {}

impl Default for Budget {
    /// Half of what the machine or the process's cgroup allows.
    fn default() -> Budget {
        static MACHINE: OnceLock<u64> = OnceLock::new();
        Budget::new(*MACHINE.get_or_init(|| machine_memory().unwrap_or(ASSUMED_MEMORY) / 2))
    }
}

impl Budget {
    /// A budget of so many bytes, which are taken only as they are needed.
    pub fn new(bytes: u64) -> Budget {
        Budget::of(Account::new(bytes))
    }

    pub(crate) fn of(account: Arc<Account>) -> Budget {
        Budget(Arc::new(Shared {
            account,
            stores: Mutex::default(),
            idle_threads: Mutex::default(),
        }))
    }

    /// The limit in bytes.
    pub fn limit(&self) -> u64 {
        self.0.account.limit() as u64
    }

    /// The bytes in use, garbage and memoized results included.
    pub fn used(&self) -> u64 {
        self.0.account.used() as u64
    }

    /// The bytes that were in use when the system refused more, although the limit allowed it, if
    /// that has happened since the last advance began. The advance makes do with those.
    pub fn refused_at(&self) -> Option<u64> {
        self.0.account.refused_at().map(|bytes| bytes as u64)
    }

    /// Sets bytes aside for a buffer of the caller's, as [`Reservation::resize`] does.
    pub fn reserve(&self, bytes: u64) -> Result<Reservation, Error> {
        self.0.account.reserve(bytes, &Control::current())
    }

    /// Gives all garbage and memoized results back to the system now.
    pub fn trim(&self) {
        (self.0.stores.lock()).retain(|store| Arc::strong_count(store) > 1);
        self.0.account.make_room(usize::MAX, &Control::current());
    }

    pub(crate) fn account(&self) -> &Arc<Account> {
        &self.0.account
    }

    pub(crate) fn store(&self, rule: &Rule, kernel: Kernel) -> Result<Arc<RuleStore>, Error> {
        let mut stores = self.0.stores.lock();
        if let Some(found) = stores.iter().rposition(|store| store.serves(rule, kernel)) {
            stores[found..].rotate_left(1);
        } else {
            let is_idle = |store: &Arc<RuleStore>| Arc::strong_count(store) == 1;
            let mut idle = stores.iter().filter(|store| is_idle(store)).count();
            stores.retain(|store| {
                let dropped = idle > IDLE_STORES && is_idle(store);
                idle -= usize::from(dropped);
                !dropped
            });
            stores.push(Arc::new(RuleStore::new(rule, kernel, &self.0.account)?));
        }
        Ok(Arc::clone(&stores[stores.len() - 1]))
    }

    /// Says that a user of `store` is about to drop it. If that is its last user, and stores cannot
    /// give memory back while they live, the budget drops it too.
    pub(crate) fn note_leaving(&self, store: &Arc<RuleStore>) {
        if !self.0.account.heaps_can_shrink() && Arc::strong_count(store) == 2 {
            (self.0.stores.lock()).retain(|listed| !Arc::ptr_eq(listed, store));
        }
    }

    /// Threads that nobody else uses meanwhile. In a shared pool, a short job's thread could take
    /// up another's long one.
    pub(crate) fn threads(&self, count: usize) -> BorrowedThreads {
        let mut idle = self.0.idle_threads.lock();
        let found = idle.iter().rposition(|threads| threads.count() == count);
        BorrowedThreads {
            threads: found.map_or_else(|| Threads::new(count), |found| idle.remove(found)),
            budget: self.clone(),
        }
    }
}

impl std::fmt::Debug for Budget {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(
            formatter,
            "Budget({} of {} bytes)",
            self.used(),
            self.limit()
        )
    }
}

pub(crate) struct BorrowedThreads {
    threads: Threads,
    budget: Budget,
}

impl Deref for BorrowedThreads {
    type Target = Threads;

    fn deref(&self) -> &Threads {
        &self.threads
    }
}

impl Drop for BorrowedThreads {
    fn drop(&mut self) {
        let threads = std::mem::replace(&mut self.threads, Threads::new(1));
        self.budget.0.idle_threads.lock().push(threads);
    }
}
