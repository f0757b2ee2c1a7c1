//! Taking turns at a heap.

use std::cell::Cell;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Weak};
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};

use super::account::Cache;
use super::{Account, Builder, Heap, Layout, NodeId, Square, Tree};
use crate::{Control, Error};

/// How long a thread waits for its turn between looks at its cancel flag.
const WAIT: Duration = Duration::from_millis(5);
/// How many such waits a thread spends on another heap's memory. That heap's holder may in turn be
/// waiting for ours.
const WAITS_FOR_MEMORY: usize = 40;

thread_local! {
    /// The address of the heap that this thread holds, or 0.
    static HELD: Cell<usize> = const { Cell::new(0) };
}

/// A heap that any thread can make nodes in. A long job looks at
/// [`waiting`](HeapGuard::waiting) and lets others in.
pub(crate) struct SharedHeap {
    heap: Mutex<Heap>,
    waiting: AtomicUsize,
    collections: AtomicU64,
    live_bytes: AtomicUsize,
    account: Arc<Account>,
    empty: Tree,
}

pub(crate) struct HeapGuard<'a> {
    heap: MutexGuard<'a, Heap>,
    shared: &'a SharedHeap,
    held_before: usize,
}

impl SharedHeap {
    pub(crate) fn new(layout: Layout, account: &Arc<Account>) -> Result<Arc<SharedHeap>, Error> {
        SharedHeap::with_slots(layout, account, NodeId::SLOTS)
    }

    pub(crate) fn with_slots(
        layout: Layout,
        account: &Arc<Account>,
        max_slots: usize,
    ) -> Result<Arc<SharedHeap>, Error> {
        let heap = Heap::new(layout, account, max_slots)?;
        let shared = Arc::new(SharedHeap {
            empty: heap.empty_tree(),
            heap: Mutex::new(heap),
            waiting: AtomicUsize::new(0),
            collections: AtomicU64::new(0),
            live_bytes: AtomicUsize::new(0),
            account: Arc::clone(account),
        });
        account.add_cache(Arc::downgrade(&shared) as Weak<dyn Cache>);
        Ok(shared)
    }

    pub(crate) fn account(&self) -> &Arc<Account> {
        &self.account
    }

    pub(crate) fn empty_tree(&self) -> &Tree {
        &self.empty
    }

    /// Waits for a turn, unless the thread's [`Control`] is cancelled first.
    pub(crate) fn lock(&self) -> Result<HeapGuard<'_>, Error> {
        self.lock_within(usize::MAX).ok_or(Error::Cancelled)
    }

    fn lock_within(&self, waits: usize) -> Option<HeapGuard<'_>> {
        let heap = self.heap.try_lock().or_else(|| {
            let control = Control::current();
            self.waiting.fetch_add(1, Relaxed);
            let mut waits = (0..waits).take_while(|_| !control.is_cancelled());
            let heap = waits.find_map(|_| self.heap.try_lock_for(WAIT));
            self.waiting.fetch_sub(1, Relaxed);
            heap
        })?;
        Some(HeapGuard {
            heap,
            shared: self,
            held_before: HELD.replace(self.address()),
        })
    }

    /// The heap's [`collections`](Heap::collections) at the end of the last turn.
    pub(crate) fn collections(&self) -> u64 {
        self.collections.load(Relaxed)
    }

    /// Its [`live_bytes`](Heap::live_bytes) then.
    pub(crate) fn live_bytes(&self) -> usize {
        self.live_bytes.load(Relaxed)
    }

    fn address(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }

    /// One turn for [`Heap::edit`].
    pub(crate) fn edit(
        &self,
        make: impl Fn(&mut Builder) -> Result<Square, Error>,
    ) -> Result<Tree, Error> {
        self.lock()?.edit(make)
    }
}

impl Cache for SharedHeap {
    fn shed(&self) {
        if HELD.get() != self.address()
            && let Some(mut heap) = self.lock_within(WAITS_FOR_MEMORY)
        {
            // If it is cancelled, so is the call that wanted the memory.
            let _ = heap.shed();
        }
    }
}

impl HeapGuard<'_> {
    /// Counts the threads that wait for a turn.
    pub(crate) fn waiting(&self) -> &AtomicUsize {
        &self.shared.waiting
    }

    /// Lets those who wait have their turn first. If they collect, they spare the `busy` nodes and
    /// their results.
    pub(crate) fn let_others_in(&mut self, busy: Vec<NodeId>) {
        let busy = Arc::new(busy);
        self.heap.parts().roots.add_work(&busy);
        let shared = self.shared;
        MutexGuard::unlocked_fair(&mut self.heap, || {
            // The mutex passes straight only to a thread that is asleep on it. On a busy processor,
            // one that waits may be between two tries for as long as this one runs.
            while shared.waiting.load(Relaxed) > 0 && !shared.heap.is_locked() {
                std::thread::yield_now();
            }
            // The next holder may be a long job too.
            shared.waiting.fetch_add(1, Relaxed);
        });
        shared.waiting.fetch_sub(1, Relaxed);
    }
}

impl Deref for HeapGuard<'_> {
    type Target = Heap;

    fn deref(&self) -> &Heap {
        &self.heap
    }
}

impl DerefMut for HeapGuard<'_> {
    fn deref_mut(&mut self) -> &mut Heap {
        &mut self.heap
    }
}

impl Drop for HeapGuard<'_> {
    fn drop(&mut self) {
        self.shared
            .collections
            .store(self.heap.collections(), Relaxed);
        self.shared
            .live_bytes
            .store(self.heap.live_bytes(), Relaxed);
        HELD.set(self.held_before);
    }
}
