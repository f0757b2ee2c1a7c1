//! Finding the box of a small shape among the rows of a square and its surroundings.

use super::shapes::{GAP, Shape};
use crate::tree::{Block, ones};

/// The cells around a square that are read with it.
pub(super) const RIM: usize = 16;
/// Room for the rows of the largest leaf with its rim.
pub(super) type Rows = [u64; 32 + 2 * RIM];

/// A mask of `count` columns of a row.
pub(super) fn columns(first: usize, count: usize) -> u64 {
    ((1 << count) - 1) << first
}

/// A rectangle within some [`Rows`].
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Outline {
    pub(super) x: usize,
    pub(super) y: usize,
    pub(super) width: usize,
    pub(super) height: usize,
}

impl Outline {
    /// The smallest box around the live cell (`x`, `y`) of the middle square that has no other live
    /// cell within [`GAP`] of it. `None` if it would be too large for a ship.
    #[inline(always)]
    pub(super) fn around(rows: &Rows, (x, y): (usize, usize)) -> Option<Outline> {
        let mut inner = Outline {
            x,
            y,
            width: 1,
            height: 1,
        };
        loop {
            let near = columns(inner.x - GAP, inner.width + 2 * GAP);
            let top = inner.y - GAP;
            let (mut across, mut down) = (0, 0_u32);
            for (line, row) in rows[top..][..inner.height + 2 * GAP].iter().enumerate() {
                across |= row & near;
                down |= u32::from(row & near != 0) << line;
            }
            let (x, y) = (across.trailing_zeros(), down.trailing_zeros());
            let outer = Outline {
                x: x as usize,
                y: top + y as usize,
                width: (across.ilog2() + 1 - x) as usize,
                height: (down.ilog2() + 1 - y) as usize,
            };
            if outer == inner {
                return Some(inner);
            } else if !outer.fits(GAP) {
                return None;
            }
            inner = outer;
        }
    }

    /// Whether the rim has room for it with this margin, wherever in the middle square it has a cell.
    fn fits(self, margin: usize) -> bool {
        self.width.max(self.height) + margin <= RIM + 1
    }

    /// Whether no cell lives within `margin` of it.
    #[inline(always)]
    pub(super) fn is_clear(self, rows: &Rows, margin: usize) -> bool {
        let any = |first: usize, count| rows[first..][..count].iter().fold(0, |any, row| any | row);
        self.fits(margin) && {
            let beside = any(self.y, self.height) & !columns(self.x, self.width);
            let near = any(self.y - margin, margin) | beside | any(self.y + self.height, margin);
            near & columns(self.x - margin, self.width + 2 * margin) == 0
        }
    }

    /// The cells in it. `blocks` has their states, and is empty in a rule of two.
    #[inline(always)]
    pub(super) fn shape(self, rows: &Rows, blocks: &[Block]) -> Shape {
        let mut shape = Shape::default();
        for (y, cells) in (self.y..).zip(&mut shape.rows[..self.height]) {
            let row = rows[y] & columns(self.x, self.width);
            *cells = (row >> self.x) as u16;
            if !blocks.is_empty() {
                let state = |x: usize| blocks[y / RIM * 3 + x / RIM].get(x % RIM, y % RIM);
                shape
                    .states
                    .get_or_insert_default()
                    .extend(ones(row).map(state));
            }
        }
        shape
    }
}
