//! Two-state cells on and off the field as squares of 32x32, which is how a tree has them.

use super::read::span;
use super::{CENTRE, COLUMNS, Field, ODD, Outgrown, SAFE, WIDTH, WORDS_PER_STRIP, even_row, place};
use crate::objects::Area;

const SIDE: i64 = 32;

pub(crate) struct Square {
    /// Its row and column among the squares. The top left cell of (0, 0) is the field's [`CENTRE`].
    pub at: (i64, i64),
    /// Bit `x` of row `y` is the cell (x, y).
    pub rows: [u32; SIDE as usize],
}

impl Field {
    /// Adds a square that is not empty, where the field has no cells.
    pub fn add_square(&mut self, square: &Square) -> Result<(), Outgrown> {
        let left = CENTRE.0 + SIDE * square.at.1;
        let top = CENTRE.1 + SIDE * square.at.0;
        let (mut columns, mut rows) = (0, 0_u32);
        for (y, &row) in square.rows.iter().enumerate() {
            columns |= row;
            rows |= u32::from(row != 0) << y;
        }
        let area = Area {
            left: left + i64::from(columns.trailing_zeros()),
            top: top + i64::from(rows.trailing_zeros()),
            right: left + i64::from(columns.ilog2()),
            bottom: top + i64::from(rows.ilog2()),
        };
        if !SAFE.contains(&area) {
            return Err(Outgrown);
        }
        for strip in area.left / WIDTH..=area.right / WIDTH {
            // A strip's first column is bit 4. A rotation serves for a shift in either direction.
            let turn = (left + 4 - strip * WIDTH).rem_euclid(64) as u32;
            for y in area.top..=area.bottom {
                let row = u64::from(square.rows[(y - top) as usize]).rotate_left(turn);
                self.layers[0].now[place(strip, y)] |= row as u32 & COLUMNS;
            }
        }
        self.make_due(area);
        Ok(())
    }

    /// The squares that are not empty, in no order.
    pub fn squares(&self) -> Vec<Square> {
        let sheet = &*self.layers[0].now;
        let mut squares = Vec::with_capacity(8);
        for (word, pairs) in self.touched.words() {
            let strip = (word / WORDS_PER_STRIP) as i64;
            let x = strip * WIDTH - CENTRE.0;
            for pair in span(word, pairs).filter(|&pair| sheet[pair] | sheet[pair + ODD] != 0) {
                let even = even_row(strip, pair) - CENTRE.1;
                for (y, row) in [(even, sheet[pair]), (even + 1, sheet[pair + ODD])] {
                    // A strip may lie across two squares.
                    let cells = u64::from(row >> 4) << x.rem_euclid(SIDE);
                    let column = x.div_euclid(SIDE);
                    add_row(&mut squares, column, y, cells as u32);
                    add_row(&mut squares, column + 1, y, (cells >> SIDE) as u32);
                }
            }
        }
        squares
    }
}

#[inline]
fn add_row(squares: &mut Vec<Square>, column: i64, y: i64, cells: u32) {
    if cells == 0 {
        return;
    }
    let at = (y.div_euclid(SIDE), column);
    // They are few, and the latest is the likeliest.
    let index = squares.iter().rposition(|square| square.at == at);
    let index = index.unwrap_or_else(|| {
        squares.push(Square { at, rows: [0; _] });
        squares.len() - 1
    });
    squares[index].rows[y.rem_euclid(SIDE) as usize] |= cells;
}
