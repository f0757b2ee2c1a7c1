//! What a pattern is, or becomes.
//!
//! [`follow`] runs a pattern in rounds of doubling length, and tries three proofs in each:
//!
//! - It repeats as a whole. [`search`] looks for a generation that equals an earlier one. Hashes only
//!   suggest: [`cycle`] proves every period by comparing cells.
//! - It has come apart into objects that never meet, which [`separations`] has
//!   [`crate::objects`] prove on a [`listing`] of its cells.
//! - Its parts fly apart for ever, perhaps with streams between them. [`rhythm`] guesses a period and
//!   their velocities, [`skeleton`] proves them, and [`sources`] finds the guns, puffers and rakes.
//!
//! A pattern that stops growing has an *ending*: parts that each repeat, and never meet. [`ending`]
//! finds its first generation, [`census`] counts its objects, and [`vitals`] measures its heat and
//! the like. Where every proof fails, [`growth`] fits a curve.
//! [`places`] says where each object is, and runs them backwards.

mod census;
mod cycle;
mod ending;
mod follow;
mod graph;
mod growth;
mod identify;
mod identity;
mod listing;
mod modular;
mod places;
mod rhythm;
mod rulespace;
mod search;
mod separations;
mod skeleton;
mod sources;
#[cfg(test)]
mod tests;
mod timeline;
mod until;
mod vitals;
mod words;

pub use cycle::{Repeat, RepeatWatch};
pub use identify::IdentifyOptions;
pub use identity::{Behaviour, CensusEntry, Growth, Identity, Mechanism, Sink, Source, Vitals};
pub(crate) use listing::list;
pub use places::{Lane, PlacedObject};
pub use until::Until;
