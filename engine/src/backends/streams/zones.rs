//! Sets of squares of the plane.

use std::ops::Range;

use ahash::AHashSet;

use super::glider::Glider;
use crate::tree::Level;

/// Squares of one level, each by its column and row.
pub(super) struct Zones {
    level: Level,
    places: AHashSet<(i64, i64)>,
}

impl Zones {
    pub(super) fn new(level: Level) -> Zones {
        let places = AHashSet::new();
        Zones { level, places }
    }

    pub(super) fn level(&self) -> Level {
        self.level
    }

    pub(super) fn len(&self) -> usize {
        self.places.len()
    }

    /// Adds the zone of a cell.
    pub(super) fn insert(&mut self, x: i64, y: i64) {
        self.places.insert((x >> self.level, y >> self.level));
    }

    pub(super) fn contains(&self, glider: Glider) -> bool {
        self.places
            .contains(&(glider.x >> self.level, glider.y >> self.level))
    }

    /// The zones within `reach` of these.
    pub(super) fn spread(mut self, reach: i64) -> Zones {
        for (dx, dy) in [(1, 0), (0, 1)] {
            let around = |(x, y)| (-reach..=reach).map(move |by| (x + by * dx, y + by * dy));
            let mut places = AHashSet::with_capacity(self.len() * reach as usize);
            places.extend(self.places.into_iter().flat_map(around));
            self.places = places;
        }
        self
    }

    /// The columns of cells that have a zone, in runs.
    pub(super) fn columns(&self) -> Vec<Range<i64>> {
        let mut columns = Vec::from_iter(self.places.iter().map(|place| place.0));
        columns.sort_unstable();
        let runs = columns.chunk_by(|a, b| b - a <= 1);
        runs.map(|run| run[0] << self.level..(run[run.len() - 1] + 1) << self.level)
            .collect()
    }
}
