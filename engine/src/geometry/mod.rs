//! Coordinates, rectangles and bounded grids.

mod border;
mod grid;
mod rect;

pub(crate) use border::{Area, Motion, intersect};
pub(crate) use grid::Topology;
pub use grid::{Grid, GridError};
pub use rect::{Point, Rect};
