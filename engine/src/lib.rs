//! Exact, fast cellular automata on unbounded universes.
//!
//! A [`Universe`] holds cells, a [`Rule`] and a generation. It advances by any count. Hashlife
//! starts each job, and another [`Engine`] takes over where a trial shows that it takes less work:
//! for chaos, glider streams, turmites, or objects that leave each other alone. A [`Snapshot`] is
//! the pattern as a value. It has every edit, and can be read from any thread while the universe
//! goes on.
//!
//! ```
//! use hashlife_engine::{BigUint, Config, Point, Rule, Universe};
//!
//! let mut universe = Universe::new(Rule::life(), &Config::default())?;
//! let glider = [(1, 0, 1), (2, 1, 1), (0, 2, 1), (1, 2, 1), (2, 2, 1)];
//! universe.set_cells(&Point::default(), glider)?;
//! universe.advance(BigUint::from(1_u8) << 100)?;
//!
//! let snapshot = universe.snapshot();
//! assert_eq!(snapshot.population().to_string(), "5");
//! assert_eq!(snapshot.bounds().unwrap().x, (1_u128 << 98).into());
//! # Ok::<(), hashlife_engine::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Read and write files | [`Pattern::open`], [`Snapshot::save`] |
//! | Move, turn and combine patterns | [`Snapshot::shift`], [`Snapshot::union`] and the methods near them, [`Universe::edit`] |
//! | Choose a rule or a bounded grid | [`Rule`], [`Rule::find`] |
//! | Limit memory and threads | [`Config`], [`Budget`] |
//! | Watch or cancel a long jump | [`Universe::advance_with`], [`Control`] |
//! | Force an engine, or see which ran and why | [`Config::engine`], [`Universe::stretches`] |
//! | Look at cells | [`Snapshot::cells`], [`Snapshot::raster_states`] |
//! | Find a period, a speed or a census | [`Snapshot::identify`], [`Universe::advance_until`] |
//! | List objects, or run them backwards | [`Snapshot::objects`], [`Snapshot::rewind`] |
//! | Count what random soups leave | [`Search`], [`Census`] |
//!
//! Generations, populations and coordinates are the [`BigUint`] and [`BigInt`] of `num-bigint`. A
//! count can be given as any unsigned integer, so a literal needs its type: `advance(100_u32)`.

#![warn(missing_debug_implementations, unnameable_types)]

mod analysis;
mod backends;
mod budget;
mod clock;
mod config;
mod control;
mod count;
mod error;
mod field;
mod formats;
mod geometry;
#[doc(hidden)]
pub mod internal;
mod kernel;
mod meter;
mod objects;
mod platform;
mod raster;
mod room;
mod rule;
mod search;
mod threads;
mod tree;
mod universe;

pub use num_bigint::{BigInt, BigUint};

pub use analysis::{
    Behaviour, CensusEntry, Growth, IdentifyOptions, Identity, Lane, Mechanism, PlacedObject,
    Repeat, RepeatWatch, Sink, Source, Until, Vitals,
};
pub use backends::Engine;
pub use budget::Budget;
pub use config::Config;
pub use control::Control;
pub use count::{CountError, parse_count};
pub use error::Error;
pub use formats::{Format, FormatError, Metadata, Pattern, Patterns, ReadOptions};
pub use geometry::{Grid, GridError, Point, Rect};
pub use kernel::Kernel;
pub use rule::{Icon, Lattice, Rule, RuleError, Variant};
pub use search::{Census, Find, LongLived, Search, SearchError, Soup, Symmetry};
pub use tree::Reservation;
pub use universe::{MatchOptions, Snapshot, Stats, Stretch, SwitchReason, Transform, Universe};
