//! Taking turns at a heap.
//!
//! A thread that needs memory asks the other heaps of its account to shed theirs, and for that it
//! needs a turn at each, often while it holds one of its own. One rule keeps that from deadlock:
//!
//! **A thread that holds a heap waits only for a holder that is working, and so will let go.**
//!
//! Each heap says what its holder is doing, as an [`Activity`]. A thread marks its own heaps before it
//! waits for another, so in any ring of waiting threads each sees the next one's mark, and goes on
//! without that heap's memory. A holder that reads a file may wait for anything, even for whoever
//! asks. So nobody waits for the memory of its heap.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU64, AtomicUsize};
use std::time::Duration;

use parking_lot::lock_api::GetThreadId;
use parking_lot::{Mutex, MutexGuard, RawThreadId};

use super::{Account, Builder, Heap, Layout, NodeId, Square, Tree};
use crate::{Control, Error};

/// How often a waiting thread looks whether it still has reason to wait.
const LOOK_INTERVAL: Duration = Duration::from_millis(5);
/// In place of a thread's number.
const NOBODY: usize = 0;

/// What the holder of a heap is doing.
#[derive(Clone, Copy)]
enum Activity {
    /// It waits for nothing. So it will finish, or let others in.
    Working,
    /// It waits for a turn at another heap, whose memory it wants.
    WaitingForHeap,
    /// It builds a tree as it reads a file or a pipe.
    Reading,
}

/// A heap that any thread can make nodes in. A long job looks at
/// [`waiting`](HeapGuard::waiting) and lets others in.
pub(crate) struct SharedHeap {
    heap: Mutex<Heap>,
    /// The number of the thread whose turn it is, or [`NOBODY`].
    holder: AtomicUsize,
    /// The holder's [`Activity`].
    activity: AtomicU8,
    waiting: AtomicUsize,
    collections: AtomicU64,
    live_bytes: AtomicUsize,
    account: Arc<Account>,
    empty: Tree,
}

/// A turn at a heap. Until it ends, the heap works under the holder's [`Control`].
pub(crate) struct HeapGuard<'a> {
    heap: MutexGuard<'a, Heap>,
    shared: &'a SharedHeap,
}

fn this_thread() -> usize {
    RawThreadId.nonzero_thread_id().get()
}

/// Has the heaps shed, one after another, until there `is_enough`. Says whether there is. Heaps that
/// this thread holds are left alone, since it has nodes in hand that no tree keeps.
pub(super) fn shed_until(
    heaps: &[Arc<SharedHeap>],
    control: &Control,
    is_enough: impl Fn() -> bool,
) -> bool {
    let (own, others): (Vec<&SharedHeap>, Vec<&SharedHeap>) =
        (heaps.iter().map(Arc::as_ref)).partition(|heap| heap.is_held_by_this_thread());
    for heap in others {
        if is_enough() {
            return true;
        }
        if let Some(mut heap) = heap.lock_to_shed(&own, control) {
            // If it is cancelled, so is the call that wanted the memory.
            let _ = heap.shed();
        }
    }
    is_enough()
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
            holder: AtomicUsize::new(NOBODY),
            activity: AtomicU8::new(Activity::Working as u8),
            waiting: AtomicUsize::new(0),
            collections: AtomicU64::new(0),
            live_bytes: AtomicUsize::new(0),
            account: Arc::clone(account),
        });
        account.add_heap(&shared);
        Ok(shared)
    }

    pub(crate) fn account(&self) -> &Arc<Account> {
        &self.account
    }

    pub(crate) fn empty_tree(&self) -> &Tree {
        &self.empty
    }

    /// Waits for a turn, unless `control` is cancelled first. The thread must hold no heap.
    pub(crate) fn lock(&self, control: &Control) -> Result<HeapGuard<'_>, Error> {
        debug_assert!(!self.is_held_by_this_thread(), "it would wait for itself");
        // In a web page, a call that is paused between two slices may hold the heap on this thread.
        (self.lock_while(control, || !self.is_held_by_this_thread())).ok_or(Error::Cancelled)
    }

    /// Waits for a turn as far as the module's rule allows, for a thread that holds the `own` heaps.
    fn lock_to_shed(&self, own: &[&SharedHeap], control: &Control) -> Option<HeapGuard<'_>> {
        let working = own.iter().filter(|heap| heap.is(Activity::Working));
        let marked = Vec::from_iter(working);
        (marked.iter()).for_each(|heap| heap.set(Activity::WaitingForHeap));
        let guard = self.lock_while(control, || match own.is_empty() {
            // Nobody waits for this thread, so it is in no ring.
            true => !self.is(Activity::Reading),
            false => self.is(Activity::Working),
        });
        (marked.iter()).for_each(|heap| heap.set(Activity::Working));
        guard
    }

    fn lock_while(&self, control: &Control, may_wait: impl Fn() -> bool) -> Option<HeapGuard<'_>> {
        let mut heap = self.heap.try_lock();
        if heap.is_none() {
            self.waiting.fetch_add(1, Relaxed);
            while heap.is_none() && may_wait() && !control.is_cancelled() {
                heap = self.heap.try_lock_for(LOOK_INTERVAL);
            }
            self.waiting.fetch_sub(1, Relaxed);
        }
        let mut guard = HeapGuard {
            heap: heap?,
            shared: self,
        };
        guard.begin_turn(control.clone());
        Some(guard)
    }

    fn is_held_by_this_thread(&self) -> bool {
        self.holder.load(Relaxed) == this_thread()
    }

    fn is(&self, activity: Activity) -> bool {
        self.activity.load(Relaxed) == activity as u8
    }

    fn set(&self, activity: Activity) {
        self.activity.store(activity as u8, Relaxed);
    }

    /// The heap's [`collections`](Heap::collections) at the end of the last turn.
    pub(crate) fn collections(&self) -> u64 {
        self.collections.load(Relaxed)
    }

    /// Its [`live_bytes`](Heap::live_bytes) then.
    pub(crate) fn live_bytes(&self) -> usize {
        self.live_bytes.load(Relaxed)
    }

    /// One turn for [`Heap::edit`]. `make` must only compute, since others may be waiting for it.
    pub(crate) fn edit(
        &self,
        control: &Control,
        make: impl Fn(&mut Builder) -> Result<Square, Error>,
    ) -> Result<Tree, Error> {
        self.lock(control)?.edit(make)
    }

    /// One turn for [`Heap::build`]. `make` may wait for its input.
    pub(crate) fn build<E: From<Error>>(
        &self,
        control: &Control,
        make: impl FnOnce(&mut Builder) -> Result<Square, E>,
    ) -> Result<Tree, E> {
        self.lock(control)?.build(|builder| {
            self.set(Activity::Reading);
            make(builder)
        })
    }
}

impl HeapGuard<'_> {
    fn begin_turn(&mut self, control: Control) {
        self.shared.holder.store(this_thread(), Relaxed);
        self.heap.set_control(control);
    }

    fn end_turn(&mut self) {
        let shared = self.shared;
        shared.collections.store(self.heap.collections(), Relaxed);
        shared.live_bytes.store(self.heap.live_bytes(), Relaxed);
        shared.set(Activity::Working);
        shared.holder.store(NOBODY, Relaxed);
    }

    /// Counts the threads that wait for a turn.
    pub(crate) fn waiting(&self) -> &AtomicUsize {
        &self.shared.waiting
    }

    /// Lets those who wait have their turn first. If they collect, they spare the `busy` nodes and
    /// their results.
    pub(crate) fn let_others_in(&mut self, busy: Vec<NodeId>) {
        let _busy = self.heap.spare_work(busy, super::Waiting::ForTurn);
        let control = self.heap.control().clone();
        self.end_turn();
        let shared = self.shared;
        MutexGuard::unlocked_fair(&mut self.heap, || {
            // A fair unlock hands the mutex only to a thread that is asleep on it. On a busy
            // processor a waiter may be between two tries for as long as this thread runs, so yield.
            while shared.waiting.load(Relaxed) > 0 && !shared.heap.is_locked() {
                std::thread::yield_now();
            }
            // The next holder may be a long job too, which lets go only if it sees a thread waiting.
            shared.waiting.fetch_add(1, Relaxed);
        });
        shared.waiting.fetch_sub(1, Relaxed);
        self.begin_turn(control);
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
        self.end_turn();
    }
}
