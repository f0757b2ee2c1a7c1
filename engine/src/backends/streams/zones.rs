//! Sets of squares of the plane.

use std::borrow::Cow;
use std::ops::Range;

use crate::tree::Level;

/// Squares of one level, each by its column and row.
pub(super) struct Zones {
    level: Level,
    places: Vec<(i64, i64)>,
}

impl Zones {
    pub(super) fn new(level: Level) -> Zones {
        let places = Vec::new();
        Zones { level, places }
    }

    pub(super) fn level(&self) -> Level {
        self.level
    }

    /// At least how many they are.
    pub(super) fn len(&self) -> usize {
        self.places.len()
    }

    /// Adds the zone of a cell.
    pub(super) fn insert(&mut self, x: i64, y: i64) {
        let place = (x >> self.level, y >> self.level);
        if self.places.last() != Some(&place) {
            self.places.push(place);
        }
    }

    /// The cells within `reach` of these on both axes.
    pub(super) fn spread(mut self, reach: i64) -> Surroundings {
        self.places.sort_unstable();
        self.places.dedup();
        Surroundings { zones: self, reach }
    }
}

pub(super) struct Surroundings {
    /// In order.
    zones: Zones,
    reach: i64,
}

impl Surroundings {
    pub(super) fn contains(&self, x: i64, y: i64) -> bool {
        let Zones { level, places } = &self.zones;
        let [(left, right), (top, bottom)] =
            [x, y].map(|at| ((at - self.reach) >> level, (at + self.reach) >> level));
        let (mut rest, mut from) = (&places[..], (left, top));
        loop {
            rest = &rest[rest.partition_point(|&place| place < from)..];
            match rest.first() {
                Some(&(column, row)) if column <= right => {
                    if (top..=bottom).contains(&row) {
                        return true;
                    }
                    from = (column + i64::from(row > bottom), top);
                }
                _ => return false,
            }
        }
    }

    /// Boxes that cover these cells and share no column, each as its columns and its rows. With
    /// `by_rows` the axes are swapped: they share no row, and the rows come first.
    pub(super) fn boxes(&self, by_rows: bool) -> Vec<[Range<i64>; 2]> {
        let Zones { level, places } = &self.zones;
        let reach = self.reach;
        let mut places = Cow::from(places);
        if by_rows {
            places.to_mut().iter_mut().for_each(|at| *at = (at.1, at.0));
            places.to_mut().sort_unstable();
        }
        let cells = |first: i64, last: i64| (first << level) - reach..((last + 1) << level) + reach;
        let runs = places.chunk_by(|a, b| (b.0 - a.0 - 1) << level <= 2 * reach);
        let boxes = runs.map(|run| {
            let (first, last) = (run[0], run[run.len() - 1]);
            let rows = run.iter().map(|place| place.1);
            let (top, bottom) = rows.fold((first.1, first.1), |(top, bottom), row| {
                (top.min(row), bottom.max(row))
            });
            [cells(first.0, last.0), cells(top, bottom)]
        });
        boxes.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn surroundings_are_the_cells_within_reach() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..40 {
            let (mut zones, reach) = (Zones::new(2), rng.i64(0..12));
            let cells = [(); 6].map(|()| (rng.i64(-40..40), rng.i64(-40..40)));
            cells.iter().for_each(|&(x, y)| zones.insert(x, y));
            let near = zones.spread(reach);
            let reaches = |from: i64, to| (from & !3) - reach <= to && to <= (from | 3) + reach;
            let [by_columns, by_rows] = [false, true].map(|by_rows| near.boxes(by_rows));
            for x in -60..60 {
                let runs = by_columns
                    .iter()
                    .filter(|[run, _]| run.contains(&x))
                    .count();
                assert_eq!(runs, cells.iter().any(|cell| reaches(cell.0, x)).into());
                for y in -60..60 {
                    let expected = cells.iter().any(|&(u, v)| reaches(u, x) && reaches(v, y));
                    assert_eq!(near.contains(x, y), expected);
                    let has = |boxes: &[[Range<i64>; 2]], x, y| {
                        (boxes.iter()).any(|[xs, ys]| xs.contains(&x) && ys.contains(&y))
                    };
                    assert!(!expected || has(&by_columns, x, y) && has(&by_rows, y, x));
                }
            }
        }
    }
}
