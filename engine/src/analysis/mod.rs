//! What a pattern is, or becomes.
//!
//! [`identify`] follows a pattern in rounds of doubling length. In each round [`search`] looks for
//! a generation that repeats an earlier one, and after it [`ending`] takes away the ships on the
//! outskirts and asks the same of what is left. Hashes only suggest: [`cycle`] proves every period
//! by comparing cells. [`census`] then splits the result into objects, and [`vitals`] measures it.
//!
//! For a pattern that never stops, [`rhythm`] guesses a period and the velocities of its parts,
//! [`skeleton`] proves that they go on for ever, and [`sources`] finds the guns, puffers and rakes
//! among them. Where that fails, [`growth`] fits a curve.

mod census;
mod cycle;
mod ending;
mod fingerprint;
mod graph;
mod growth;
mod identify;
mod identity;
pub(crate) mod layers;
mod modular;
mod naming;
mod orbit;
mod rhythm;
mod rulespace;
mod search;
mod ships;
mod skeleton;
mod sources;
#[cfg(test)]
mod tests;
mod timeline;
mod until;
mod vitals;
pub(crate) mod wechsler;
mod words;

pub use cycle::{Repeat, RepeatWatch};
pub use identify::IdentifyOptions;
pub use identity::{Behaviour, CensusEntry, Growth, Identity, Mechanism, Source, Vitals};
pub use until::Until;

// For the soup search, which splits and names objects without a universe.
pub(crate) use {
    census::next_choice,
    cycle::Cycle,
    naming::{Namer, is_oversized},
    orbit::{Cell, Orbit, list, moved, sort},
};
