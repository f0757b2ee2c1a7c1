//! Squares of cells as bytes.

use hashlife_engine::Snapshot;
use hashlife_engine::internal::Raster;

use crate::camera::{Samples, Window};

/// A byte for each square, zero where it is empty.
pub(super) struct Values<'a> {
    pub raster: Raster<'a>,
    /// Whether a square is one cell, whose value is its state. Otherwise it is the density.
    states: bool,
}

impl<'a> Values<'a> {
    pub fn new(cells: &'a Snapshot, samples: &Samples) -> Self {
        Values {
            raster: samples.raster(cells),
            states: samples.shrink == 0,
        }
    }

    pub fn read<'b>(&self, window: Window, buffer: &'b mut Vec<u8>) -> &'b [u8] {
        buffer.resize(window.len(), 0);
        match self.states {
            true => self.raster.states(window.from, window.size[0], buffer),
            false => self.raster.shades(window.from, window.size[0], buffer),
        }
        buffer
    }
}
