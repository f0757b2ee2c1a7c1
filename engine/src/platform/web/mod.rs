//! The engine in a browser's worker: one thread, a short stack, and an event loop that must go on.
//!
//! The script that starts the module is its [`host`]. It can *suspend* a call: take the call's frames
//! off the browser's stack, and later put them back and go on. (`wasm-opt --asyncify` rewrites a
//! module so that it can.) That has two uses:
//!
//! - A long call runs in [`slices`]. Between two, the worker takes input and draws.
//! - A deep recursion goes on from an empty [`stack`], while its upper part is suspended.

pub(crate) mod host;
mod slices;
mod stack;

pub use slices::in_slices;
pub(crate) use slices::{checkpoint, seconds};
pub(crate) use stack::{MAX_LEVEL, with_kernel_stack, with_tree_stack};

/// The most threads that a universe starts.
pub(crate) const MAX_THREADS: usize = 1;

/// A browser does not tell.
pub(crate) fn machine_memory() -> Option<u64> {
    None
}
