//! Counting memory against one limit, whoever uses it.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::pages::{Source, can_map};
use super::shared::{SharedHeap, shed_until};
use crate::{Control, Error};

/// [`Reservation::grow`] asks the system each time that it passes a multiple of this.
const PROBE_BYTES: usize = 256 << 10;
/// The room that it asks for until the next time. When glibc is short of address space, each small
/// allocation of a thread may take a whole page.
const PROBE_MARGIN: usize = 128 * PROBE_BYTES;

/// Whether the system would let lists of so many bytes grow by as much again.
pub(crate) fn can_double(bytes: usize) -> bool {
    can_map(bytes.saturating_add(PROBE_MARGIN))
}

/// A limit, and how much of it is reserved.
pub(crate) struct Account {
    limit: usize,
    /// Where its heaps take their pages from.
    source: Source,
    used: AtomicUsize,
    /// What was in use when the system last refused more, or `usize::MAX`.
    refused_at: AtomicUsize,
    /// The heaps whose garbage and memoized results can give way, the oldest first.
    heaps: Mutex<Vec<Weak<SharedHeap>>>,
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
            heaps: Mutex::default(),
        })
    }

    pub(super) fn source(&self) -> Source {
        self.source
    }

    /// Whether its heaps can give the memory of their garbage to others. If not, it stays theirs.
    pub(crate) fn heaps_can_shrink(&self) -> bool {
        self.source.takes_pages_back()
    }

    pub(crate) fn limit(&self) -> usize {
        self.limit
    }

    pub(crate) fn used(&self) -> usize {
        self.used.load(Relaxed)
    }

    /// The most that may be reserved at the moment, by a call under this control.
    fn ceiling(&self, control: &Control) -> usize {
        match control.may_overdraw() {
            false => self.limit.min(self.refused_at.load(Relaxed)),
            true => isize::MAX as usize,
        }
    }

    /// What can be reserved without taking it from a heap.
    pub(crate) fn spare(&self, control: &Control) -> usize {
        self.ceiling(control).saturating_sub(self.used())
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

    /// Gives `work` a control that may pass the limit, and then sheds what it can of any excess. It
    /// is for a call that must not fail.
    pub(crate) fn overdraw<T>(&self, control: &Control, work: impl FnOnce(&Control) -> T) -> T {
        let outcome = work(&control.overdrawing());
        self.make_room(1, control);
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

    pub(super) fn add_heap(&self, heap: &Arc<SharedHeap>) {
        let mut heaps = self.heaps.lock();
        heaps.retain(|heap| heap.strong_count() > 0);
        heaps.push(Arc::downgrade(heap));
    }

    /// Has the heaps drop their garbage and results until `bytes` are spare. Says whether they are.
    pub(crate) fn make_room(&self, bytes: usize, control: &Control) -> bool {
        let heaps = Vec::from_iter(self.heaps.lock().iter().filter_map(Weak::upgrade));
        shed_until(&heaps, control, || self.spare(control) >= bytes)
    }

    /// A reservation of nothing yet.
    pub(crate) fn open(self: &Arc<Self>) -> Reservation {
        Reservation {
            account: Arc::clone(self),
            bytes: 0,
        }
    }

    pub(crate) fn reserve(
        self: &Arc<Self>,
        bytes: u64,
        control: &Control,
    ) -> Result<Reservation, Error> {
        let mut reservation = self.open();
        reservation.resize_under(bytes, control)?;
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
    /// [`Error::OutOfMemory`] if that is not enough, or [`Error::Cancelled`] if a [`Control::scope`]
    /// cut it short. The reservation then stays as it was.
    pub fn resize(&mut self, bytes: u64) -> Result<(), Error> {
        self.resize_under(bytes, &Control::current())
    }

    pub(crate) fn resize_under(&mut self, bytes: u64, control: &Control) -> Result<(), Error> {
        let bytes = usize::try_from(bytes).unwrap_or(usize::MAX);
        let Some(more) = bytes.checked_sub(self.bytes).filter(|&more| more > 0) else {
            self.force(bytes);
            return Ok(());
        };
        if self.try_add(more, control) {
            return Ok(());
        }
        let could_fit = bytes <= self.account.ceiling(control);
        if could_fit && self.account.make_room(more, control) && self.try_add(more, control) {
            return Ok(());
        }
        // A cancelled call stops shedding, so the memory might have been there.
        control.check()?;
        Err(self.account.out_of_memory())
    }

    /// Sets `more` bytes aside for lists that are about to grow. A list aborts the process if it is
    /// refused memory, so this also asks the system, now and then, whether they could double.
    pub fn grow(&mut self, more: u64) -> Result<(), Error> {
        self.grow_under(more, &Control::current())
    }

    pub(crate) fn grow_under(&mut self, more: u64, control: &Control) -> Result<(), Error> {
        let before = self.bytes;
        self.resize_under(self.bytes().saturating_add(more), control)?;
        let is_due = self.bytes / PROBE_BYTES > before / PROBE_BYTES;
        if is_due && !can_double(self.bytes) {
            self.force(before);
            return Err(self.refusal());
        }
        Ok(())
    }

    /// The same, up to `bytes` in all. It never gives any back.
    pub(crate) fn grow_to(&mut self, bytes: u64, control: &Control) -> Result<(), Error> {
        self.grow_under(bytes.saturating_sub(self.bytes()), control)
    }

    /// The error for an allocation that the system has refused.
    pub(super) fn refusal(&self) -> Error {
        Error::MemoryRefused {
            used: self.account.used() as u64,
        }
    }

    /// Takes `more` if they are spare.
    pub(super) fn try_add(&mut self, more: usize, control: &Control) -> bool {
        let ceiling = self.account.ceiling(control);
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
