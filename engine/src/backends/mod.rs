//! The ways to move time. Each is a [`Backend`], and [`ALL`] is the only list of them.

mod backend;
pub(crate) mod cells;
mod compiled;
#[cfg(feature = "gpu")]
pub(crate) mod gpu;
pub(crate) mod hashlife;
pub(crate) mod islands;
mod ranged;
mod rule_store;
pub(crate) mod streams;
pub(crate) mod tiles;

pub use backend::Engine;
#[cfg(test)]
pub(crate) use backend::Estimate;
pub(crate) use backend::{
    Backend, Context, Cost, End, Outcome, Outlook, Request, State, Work, approximate,
};
pub(crate) use rule_store::RuleStore;

/// The first that can run a rule leads, and those after it may take over. When an [`Engine`] is
/// forced, the first that answers to it and can run the rule runs alone.
pub(crate) const ALL: &[&dyn Backend] = &[
    &hashlife::Hashlife,
    &tiles::Tiling,
    &streams::Streams,
    &cells::Cells,
    &islands::Islands,
    &ranged::Patching,
    #[cfg(feature = "gpu")]
    &gpu::GPU,
];
