//! Soup search: running millions of small random patterns to their ends, and counting what is left.
//!
//! ```text
//! run ── a worker for each thread ── supply ─> settle ───────────────────> census ── stored
//!  │                               (soup, own)   │  ├─> hard, trend, growth ─^
//! trial                   field, ships, shapes <─┘  └─> escapes ─────────────^
//! ```
//!
//! [`settle`] steps a soup on a [`Field`](crate::field::Field) of fixed size, and proves that it is
//! *over*: that it consists of objects which will never meet. Escaping [`ships`] are *lifted* off
//! the field meanwhile, and moved by arithmetic. [`shapes`] remembers which objects each shape that
//! is left consists of. The rare soup that is too large for the field, and any soup of a rule that
//! the field cannot run, is [`hard`], and goes to a universe. Which way a soup goes depends on the
//! soup alone, and censuses add up in any order, so threads and machines cannot change the result.
//!
//! A search starts with a [`trial`] of a few fixed soups. A rule under which too many of them never
//! settle is searched only for the ships that [`escapes`] finds.

mod census;
mod error;
mod escapes;
mod growth;
mod hard;
mod migration;
mod own;
mod run;
mod settle;
mod shapes;
mod ships;
mod soup;
mod stored;
mod supply;
#[cfg(test)]
mod tests;
mod trend;
mod trial;
mod worker;

pub use census::{Census, Find, LongLived};
pub use error::SearchError;
pub use own::Soup;
pub use run::Search;
pub use soup::Symmetry;
