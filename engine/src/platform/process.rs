//! The engine in a process of an operating system.

use std::sync::LazyLock;
use std::time::Instant;

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

/// The deepest tree: room for 2^100000 generations of anything, with a wide margin.
pub(crate) const MAX_LEVEL: u32 = 1 << 18;
/// The most threads that a universe starts.
pub(crate) const MAX_THREADS: usize = 1024;

/// Seconds since some fixed moment.
pub(crate) fn seconds() -> f64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_secs_f64()
}

/// A place where a long call could let other work run. In a process that work has threads of its
/// own, so this does nothing.
#[inline(always)]
pub(crate) fn checkpoint() {}

/// Runs `call` on a stack that has room for 16 more levels of a recursion over a tree.
#[inline(always)]
pub(crate) fn with_tree_stack<R>(call: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(256 << 10, 4 << 20, call)
}

/// Runs `call` on a stack that has room for a kernel that is not optimised.
#[inline(always)]
pub(crate) fn with_kernel_stack<R>(call: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(6 << 20, 32 << 20, call)
}

/// The machine's memory or the cgroup's limit, whichever is less, where the system says.
pub(crate) fn machine_memory() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let own = sysinfo::get_current_pid().ok().and_then(|pid| {
        let nothing = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, nothing);
        system.process(pid)?.cgroup_limits()
    });
    let cgroup = own
        .or_else(|| system.cgroup_limits())
        .map(|limits| limits.total_memory);
    cgroup
        .into_iter()
        .chain([system.total_memory()])
        .filter(|&bytes| bytes > 0)
        .min()
}
