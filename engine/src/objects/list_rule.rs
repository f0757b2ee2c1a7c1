//! Stepping a list of cells under a two-state or Generations rule, with no tree.

use super::Cell;
use crate::Rule;
use crate::rule::Dynamics;

/// A row is stepped in windows of 64 columns. The outer two lack neighbours, which leaves this many.
const STEPPED: i64 = 62;

/// A two-state or Generations rule.
#[derive(Clone)]
pub(crate) struct ListRule {
    /// Whether a cell lives: by the parity of the generation, and then by which of its 3x3 cells are
    /// in state 1.
    pub tables: Box<[[bool; 512]; 2]>,
    pub states: u16,
}

impl ListRule {
    pub fn of(rule: &Rule) -> Option<ListRule> {
        let Dynamics::Bits { tables, states, .. } = rule.dynamics() else {
            return None;
        };
        Some(ListRule {
            tables: tables.clone(),
            states: *states,
        })
    }

    /// The generation after `cells`, which are those of `time`.
    pub fn step(&self, cells: &[Cell], time: i64) -> Vec<Cell> {
        let table = &self.tables[(time & 1) as usize];
        let mut next = Vec::with_capacity(cells.len() + 8);
        // The cells of row `y - 1` and below.
        let mut rest = cells;
        let mut y = i64::MIN;
        while let Some(first) = rest.first() {
            y = y.max(first.1 - 1);
            let mut later = rest;
            let mut rows = [y - 1, y, y + 1].map(|y| {
                let length = later.iter().take_while(|cell| cell.1 == y).count();
                later.split_off(..length).unwrap_or_default()
            });
            rest = &rest[rows[0].len()..];
            let mut left = i64::MIN;
            while let Some(x) = rows.iter().filter_map(|row| Some(row.first()?.0)).min() {
                left = left.max(x - 2);
                self.step_window(table, rows, (left, y), &mut next);
                left += STEPPED;
                for row in &mut rows {
                    *row = &row[row.iter().take_while(|cell| cell.0 < left).count()..];
                }
            }
            y += 1;
        }
        next
    }

    /// Adds the next cells of row `y`, in the [`STEPPED`] columns after `left`. `rows` are that row
    /// and its two neighbours, from column `left` on.
    #[inline]
    fn step_window(
        &self,
        table: &[bool; 512],
        rows: [&[Cell]; 3],
        (left, y): (i64, i64),
        next: &mut Vec<Cell>,
    ) {
        const FIRST: u64 = 1 << 63;
        const INNER: u64 = !(FIRST | 1);
        // As in the table's index, the highest bit is the leftmost cell.
        let bits = |row: &[Cell], is_wanted: fn(u8) -> bool| {
            let within = row.iter().take_while(|cell| cell.0 - left < 64);
            within.fold(0, |bits, cell| {
                bits | u64::from(is_wanted(cell.2)) << (63 - (cell.0 - left))
            })
        };
        let [above, here, below] = rows.map(|row| bits(row, |state| state == 1));
        let columns = above | here | below;
        let mut unseen = (columns << 1 | columns | columns >> 1) & INNER;
        let mut lives = 0;
        while unseen != 0 {
            let at = unseen.trailing_zeros();
            let three = |row: u64| (row >> (at - 1) & 7) as usize;
            lives |= u64::from(table[three(above) << 6 | three(here) << 3 | three(below)]) << at;
            unseen &= unseen - 1;
        }
        let ageing = match self.states {
            2 => 0,
            _ => bits(rows[1], |_| true) & INNER,
        };
        let mut own = rows[1].iter();
        let mut unseen = lives | ageing;
        while unseen != 0 {
            let x = left + i64::from(unseen.leading_zeros());
            let bit = FIRST >> unseen.leading_zeros();
            unseen ^= bit;
            let state = match ageing & bit {
                0 => 0,
                _ => own.find(|cell| cell.0 == x).map_or(0, |cell| cell.2),
            };
            match self.next_state(state, lives & bit != 0) {
                0 => {}
                state => next.push((x, y, state)),
            }
        }
    }

    fn next_state(&self, state: u8, lives: bool) -> u8 {
        match state {
            0 | 1 if lives => 1,
            0 => 0,
            _ if u16::from(state) + 1 == self.states => 0,
            _ => state + 1,
        }
    }
}
