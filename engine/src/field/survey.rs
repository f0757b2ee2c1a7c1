//! Where the cells of the field are, and how many, found sixteen pairs of rows at a time.

use std::hint::select_unpredictable as select;

use super::rows::{Rows, RowsWork};
use super::step::load;
use super::{COLUMNS, Field, ODD, PAIRS, STRIPS, WIDTH, even_row, place, run_on};
use crate::objects::Area;

/// From `16 - n` on, a value whose first `n` lanes are full.
const FIRST_LANES: [u32; 32] = {
    let mut lanes = [0; 32];
    *lanes.first_chunk_mut().unwrap() = [!0; 16];
    lanes
};

impl Field {
    pub fn population(&self) -> u32 {
        run_on(self.kernel, Population(self))
    }

    /// Areas take in whole pairs of rows, here and below.
    pub fn is_empty(&self, area: Area) -> bool {
        run_on(self.kernel, IsEmpty(self, area))
    }

    /// The bounds of the cells in `area`, unless there are none or a side is longer than `side`.
    pub fn bounds_in(&self, area: Area, side: i64) -> Option<Area> {
        let field = self;
        run_on(self.kernel, Bounds { field, area, side })
    }

    /// The cells in any state but 0, in every second row from the place `at`.
    #[inline(always)]
    fn alive<V: Rows>(&self, at: usize) -> V {
        let mut cells = load::<V>(&*self.layers[0].now, at);
        for layer in &self.layers[1..] {
            cells = cells | load(&*layer.now, at);
        }
        cells
    }

    /// Both rows of each of sixteen pairs from `first`, but of none after `last`.
    #[inline(always)]
    fn pairs<V: Rows>(&self, first: usize, last: usize) -> V {
        let lanes = FIRST_LANES[15_usize.saturating_sub(last - first)..].first_chunk();
        let lanes = V::from_array(*lanes.expect("sixteen lanes are left"));
        (self.alive::<V>(first) | self.alive(first + ODD)) & lanes
    }
}

/// The strips that `area` reaches: each one's number, its first and last pair, and its columns.
#[inline(always)]
pub(super) fn strips(area: Area) -> impl Iterator<Item = (i64, usize, usize, u32)> {
    let (left, right) = (area.left.max(0), area.right.min(STRIPS as i64 * WIDTH - 1));
    let (top, bottom) = (area.top.max(0), area.bottom.min(2 * PAIRS as i64 - 1));
    let is_on_field = left <= right && top <= bottom;
    let end = if is_on_field { right / WIDTH + 1 } else { 0 };
    (left / WIDTH..end).map(move |strip| {
        let from_left = COLUMNS << (left - strip * WIDTH).max(0);
        let columns = from_left & COLUMNS >> (strip * WIDTH + WIDTH - 1 - right).max(0);
        let (first, last) = (place(strip, top & !1), place(strip, bottom & !1));
        (strip, first, last, columns)
    })
}

struct Population<'a>(&'a Field);

impl RowsWork for Population<'_> {
    type Output = u32;

    #[inline(always)]
    fn run<V: Rows>(self) -> u32 {
        let mut counts = [0; 16];
        for (word, _) in self.0.touched.words() {
            for part in 0..8 {
                let rows = self
                    .0
                    .alive::<V>(64 * word + 16 * (part / 2) + part % 2 * ODD);
                for (count, row) in counts.iter_mut().zip(rows.to_array()) {
                    *count += row.count_ones();
                }
            }
        }
        counts.into_iter().sum()
    }
}

struct IsEmpty<'a>(&'a Field, Area);

impl RowsWork for IsEmpty<'_> {
    type Output = bool;

    #[inline(always)]
    fn run<V: Rows>(self) -> bool {
        let mut cells = V::splat(0);
        for (_, mut at, last, columns) in strips(self.1) {
            while at <= last {
                cells = cells | (self.0.pairs::<V>(at, last) & V::splat(columns));
                at += 16;
            }
        }
        cells.lanes_with(!0) == 0
    }
}

struct Bounds<'a> {
    field: &'a Field,
    area: Area,
    side: i64,
}

impl RowsWork for Bounds<'_> {
    type Output = Option<Area>;

    #[inline(always)]
    fn run<V: Rows>(self) -> Option<Area> {
        let (mut left, mut top) = (i64::MAX, i64::MAX);
        let (mut right, mut bottom) = (0, 0);
        // Where the cells are is as good as random, so no branch depends on it.
        for (strip, mut at, last, columns) in strips(self.area) {
            let mut cells = V::splat(0);
            while at <= last {
                let pairs = self.field.pairs::<V>(at, last);
                let (lanes, y) = (pairs.lanes_with(columns), even_row(strip, at));
                let first = y + 2 * i64::from(lanes.trailing_zeros());
                let last = y + 31 - 2 * i64::from(lanes.leading_zeros());
                top = select(lanes == 0, top, top.min(first));
                bottom = select(lanes == 0, bottom, bottom.max(last));
                (cells, at) = (cells | pairs, at + 16);
            }
            let columns = columns & cells.columns();
            let first = strip * WIDTH - 4 + i64::from(columns.trailing_zeros());
            let last = strip * WIDTH + 27 - i64::from(columns.leading_zeros());
            left = select(columns == 0, left, left.min(first));
            right = select(columns == 0, right, last);
        }
        let bounds = Area {
            left,
            top,
            right,
            bottom,
        };
        (left <= right && bounds.longest_side() <= self.side).then_some(bounds)
    }
}
