//! Counting memory against one limit, whoever uses it.

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::pages::{Source, can_map};
use crate::Error;

/// [`Reservation::grow`] asks the system each time that it passes a multiple of this.
const PROBE_BYTES: usize = 256 << 10;
/// The room that it asks for until the next time. When glibc is short of address space, each small
/// allocation of a thread may take a whole page.
const PROBE_MARGIN: usize = 128 * PROBE_BYTES;

/// Whether the system would let lists of so many bytes grow by as much again.
pub(crate) fn can_double(bytes: usize) -> bool {
    can_map(bytes.saturating_add(PROBE_MARGIN))
}

thread_local! {
    /// Whether this thread may pass the limit.
    static OVERDRAWING: Cell<bool> = const { Cell::new(false) };
}

/// A holder of memory that it could do without, such as garbage and memoized results.
pub(super) trait Cache: Send + Sync {
    /// Gives back what it can.
    fn shed(&self);
}

/// A limit, and how much of it is reserved.
pub(crate) struct Account {
    limit: usize,
    /// Where its heaps take their pages from.
    source: Source,
    used: AtomicUsize,
    /// What was in use when the system last refused more, or `usize::MAX`.
    refused_at: AtomicUsize,
    caches: Mutex<Vec<Weak<dyn Cache>>>,
}

impl Account {
    pub(crate) fn new(limit: u64) -> Arc<Account> {
        Account::with_source(limit, Source::default())
    }

    pub(crate) fn with_source(limit: u64, source: Source) -> Arc<Account> {
        Arc::new(Account {
            source,
            limit: usize::try_from(limit).unwrap_or(usize::MAX),
            used: AtomicUsize::new(0),
            refused_at: AtomicUsize::new(usize::MAX),
            caches: Mutex::default(),
        })
    }

    pub(super) fn source(&self) -> Source {
        self.source
    }

    pub(crate) fn limit(&self) -> usize {
        self.limit
    }

    pub(crate) fn used(&self) -> usize {
        self.used.load(Relaxed)
    }

    /// The most that may be reserved at the moment.
    fn ceiling(&self) -> usize {
        match OVERDRAWING.get() {
            false => self.limit.min(self.refused_at.load(Relaxed)),
            true => isize::MAX as usize,
        }
    }

    /// What can be reserved without taking it from a cache.
    pub(crate) fn spare(&self) -> usize {
        self.ceiling().saturating_sub(self.used())
    }

    /// What was in use when the system refused memory that the limit allows, if it has.
    pub(crate) fn refused_at(&self) -> Option<usize> {
        Some(self.refused_at.load(Relaxed)).filter(|&bytes| bytes < self.limit)
    }

    /// Makes do with what is in use now, until [`ask_again`](Self::ask_again).
    pub(crate) fn note_refusal(&self) {
        self.refused_at.store(self.used(), Relaxed);
    }

    pub(crate) fn ask_again(&self) {
        self.refused_at.store(usize::MAX, Relaxed);
    }

    /// Runs `work` with no limit on this thread, and then sheds what it can of any excess. It is for
    /// a call that must not fail.
    pub(crate) fn overdraw<T>(&self, work: impl FnOnce() -> T) -> T {
        let outer = OVERDRAWING.replace(true);
        let outcome = work();
        OVERDRAWING.set(outer);
        self.make_room(1);
        outcome
    }

    pub(crate) fn out_of_memory(&self) -> Error {
        match self.refused_at() {
            Some(used) => Error::MemoryRefused { used: used as u64 },
            None => Error::OutOfMemory {
                limit: self.limit as u64,
            },
        }
    }

    pub(super) fn add_cache(&self, cache: Weak<dyn Cache>) {
        let mut caches = self.caches.lock();
        caches.retain(|cache| cache.strong_count() > 0);
        caches.push(cache);
    }

    /// Has the caches shed, the oldest first, until `bytes` are spare. Says whether they are.
    pub(crate) fn make_room(&self, bytes: usize) -> bool {
        let caches = self.caches.lock().clone();
        let mut caches = caches.iter().filter_map(Weak::upgrade);
        while self.spare() < bytes {
            match caches.next() {
                Some(cache) => cache.shed(),
                None => return false,
            }
        }
        true
    }

    /// A reservation of nothing yet.
    pub(crate) fn open(self: &Arc<Self>) -> Reservation {
        Reservation {
            account: Arc::clone(self),
            bytes: 0,
        }
    }

    pub(crate) fn reserve(self: &Arc<Self>, bytes: u64) -> Result<Reservation, Error> {
        let mut reservation = self.open();
        reservation.resize(bytes)?;
        Ok(reservation)
    }
}

/// Bytes of a [`Budget`](crate::Budget), set aside until this is dropped.
#[must_use = "the bytes are given back when this is dropped"]
pub struct Reservation {
    account: Arc<Account>,
    bytes: usize,
}

impl Reservation {
    /// How much is set aside.
    pub fn bytes(&self) -> u64 {
        self.bytes as u64
    }

    /// Changes the amount. To make room, garbage and memoized results are dropped.
    ///
    /// # Errors
    /// [`Error::OutOfMemory`] if that is not enough. The reservation then stays as it was.
    pub fn resize(&mut self, bytes: u64) -> Result<(), Error> {
        let bytes = usize::try_from(bytes).unwrap_or(usize::MAX);
        let Some(more) = bytes.checked_sub(self.bytes).filter(|&more| more > 0) else {
            self.force(bytes);
            return Ok(());
        };
        let possible = bytes <= self.account.ceiling();
        if self.try_add(more) || (possible && self.account.make_room(more) && self.try_add(more)) {
            return Ok(());
        }
        Err(self.account.out_of_memory())
    }

    /// Sets `more` bytes aside for lists that are about to grow. A list aborts the process if it is
    /// refused memory, so this also asks the system, now and then, whether they could double.
    pub fn grow(&mut self, more: u64) -> Result<(), Error> {
        let before = self.bytes;
        self.resize(self.bytes().saturating_add(more))?;
        let is_due = self.bytes / PROBE_BYTES > before / PROBE_BYTES;
        if is_due && !can_double(self.bytes) {
            self.force(before);
            return Err(self.refusal());
        }
        Ok(())
    }

    /// The same, up to `bytes` in all. It never gives any back.
    pub(crate) fn grow_to(&mut self, bytes: u64) -> Result<(), Error> {
        self.grow(bytes.saturating_sub(self.bytes()))
    }

    /// The error for an allocation that the system has refused.
    pub(super) fn refusal(&self) -> Error {
        Error::MemoryRefused {
            used: self.account.used() as u64,
        }
    }

    /// Takes `more` if they are spare.
    pub(super) fn try_add(&mut self, more: usize) -> bool {
        let ceiling = self.account.ceiling();
        let within = |used: usize| used.checked_add(more).filter(|&sum| sum <= ceiling);
        let taken = (self.account.used.fetch_update(Relaxed, Relaxed, within)).is_ok();
        self.bytes += if taken { more } else { 0 };
        taken
    }

    /// Changes the amount, whatever the limit.
    pub(crate) fn force(&mut self, bytes: usize) {
        let change = bytes.wrapping_sub(std::mem::replace(&mut self.bytes, bytes));
        if change != 0 {
            self.account.used.fetch_add(change, Relaxed);
        }
    }

    pub(crate) fn account(&self) -> &Arc<Account> {
        &self.account
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.force(0);
    }
}

impl std::fmt::Debug for Reservation {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Reservation({} bytes)", self.bytes)
    }
}
