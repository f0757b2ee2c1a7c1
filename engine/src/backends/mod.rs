//! The ways to move time.

pub(crate) mod hashlife;
pub(crate) mod streams;
pub(crate) mod tiles;
