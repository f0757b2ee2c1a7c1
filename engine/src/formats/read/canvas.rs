//! A pen that draws runs of cells in reading order, straight into leaves.

use num_bigint::{BigInt, BigUint};

use super::band::{Band, Column};
use super::fault::Fault;
use super::strips::{Strip, Strips};
use crate::tree::{Builder, Level};
use crate::{Control, Error, Point, Snapshot};

/// A corner with more bits than this is drawn near the origin and then moved, so that the
/// numbers that every leaf carries stay small.
const NEAR_BITS: u64 = 62;

/// The cells that `draw` draws, starting at `corner`, with the rule and generation of `like`.
pub(super) fn draw(
    like: &Snapshot,
    corner: &Point,
    control: &Control,
    draw: impl FnOnce(&mut Canvas) -> Result<(), Fault>,
) -> Result<Snapshot, Fault> {
    let near = |n: &BigInt| {
        if n.bits() > NEAR_BITS {
            low_bits(n, 32).into()
        } else {
            n.clone()
        }
    };
    let (x, y) = (near(&corner.x), near(&corner.y));
    let rest = Point {
        x: &corner.x - &x,
        y: &corner.y - &y,
    };
    let cells = like.build_unchecked(control, |builder| {
        // The tree's rows are one above the user's.
        let mut canvas = Canvas::new(builder, &x, &(y - 1u8));
        draw(&mut canvas)?;
        canvas.put_down()?;
        canvas.close_band()?;
        Ok::<_, Fault>(canvas.strips.finish(canvas.builder)?)
    })?;
    if rest == Point::default() {
        return Ok(cells);
    }
    Ok(cells.shift_unchecked(&rest, control)?)
}

/// `n` modulo `2^bits`, for `bits` from 1 to 32.
fn low_bits(n: &BigInt, bits: u32) -> u32 {
    let low = n.iter_u32_digits().next().unwrap_or(0);
    (if *n < BigInt::ZERO {
        low.wrapping_neg()
    } else {
        low
    }) & (u32::MAX >> (32 - bits))
}

/// The size of what a pen has drawn, with its dead cells. Each number stops at the largest `u64`.
#[derive(Clone, Copy, Default)]
pub(super) struct Extent {
    pub width: u64,
    /// The last row counts only if it has a cell, dead or alive.
    pub height: u64,
    /// Whether the pen rests at the start of a further row.
    pub has_open_row: bool,
}

pub(super) struct Canvas<'a, 'b> {
    builder: &'a mut Builder<'b>,
    level: Level,
    side: u32,
    /// Where rows start: the column of their first leaf in the tree, and the cell in that leaf.
    left: BigInt,
    left_bit: u32,
    /// The pen: a row of leaves in the tree, a leaf in that band, and a cell in that leaf.
    band_row: BigInt,
    column: Column,
    row: u32,
    bit: u32,
    /// Cells in state 1 that the pen has passed in this row of this leaf, not yet in the band.
    ones: u32,
    /// The widest row that the pen has left, and how many rows it has gone down.
    passed: Extent,
    band: Band,
    strips: Strips,
}

impl<'a, 'b> Canvas<'a, 'b> {
    fn new(builder: &'a mut Builder<'b>, x: &BigInt, y: &BigInt) -> Self {
        let level = builder.store().leaf_level();
        Canvas {
            level,
            side: 1 << level,
            left: x >> level,
            left_bit: low_bits(x, level),
            band_row: y >> level,
            column: Column::default(),
            row: low_bits(y, level),
            bit: low_bits(x, level),
            ones: 0,
            passed: Extent::default(),
            band: Band::new(builder),
            strips: Strips::default(),
            builder,
        }
    }

    #[inline(always)]
    pub fn control(&self) -> &Control {
        self.builder.control()
    }

    /// Draws `count` cells, fewer than 2^63, in a state that the rule has.
    #[inline(always)]
    pub fn run(&mut self, count: u64, state: u8) -> Result<(), Error> {
        if state > 1 || count >= u64::from(self.side - self.bit) {
            return self.run_slowly(count, state);
        }
        // No branch on the state: in a soup it could not be predicted.
        self.ones |= (((1 << count) - 1) * u32::from(state)) << self.bit;
        self.bit += count as u32;
        Ok(())
    }

    fn run_slowly(&mut self, count: u64, state: u8) -> Result<(), Error> {
        let head = count.min((self.side - self.bit).into());
        self.run_in_leaf(head as u32, state)?;
        if self.bit < self.side {
            return Ok(());
        }
        self.put_down()?;
        let leaves = (count - head) >> self.level;
        (self.bit, self.column.near) = (0, self.column.near + 1);
        if state != 0 && leaves > 0 {
            let start = self.column.total();
            self.band
                .fill(start.clone(), start + leaves, self.row as usize, state)?;
        }
        self.column.near += leaves;
        if self.column.near >> NEAR_BITS != 0 {
            self.column.far += std::mem::take(&mut self.column.near);
        }
        self.run_in_leaf((count - head) as u32 & (self.side - 1), state)
    }

    #[inline(always)]
    fn run_in_leaf(&mut self, count: u32, state: u8) -> Result<(), Error> {
        let mask = (((1u64 << count) - 1) << self.bit) as u32;
        self.bit += count;
        if state <= 1 {
            self.ones |= mask * u32::from(state);
        } else if mask != 0 {
            self.band
                .paint(&self.column, self.row as usize, mask, state)?;
        }
        Ok(())
    }

    /// [`Canvas::run`] for any count.
    pub fn long_run(&mut self, count: &BigUint, state: u8) -> Result<(), Error> {
        if let Ok(count) = i64::try_from(count) {
            return self.run(count as u64, state);
        }
        let head = self.side - self.bit;
        self.run(head.into(), state)?;
        let rest = BigInt::from(count - head);
        let leaves = rest.magnitude() >> self.level;
        if state != 0 {
            let start = self.column.total();
            self.band
                .fill(start.clone(), start + &leaves, self.row as usize, state)?;
        }
        self.column.far += leaves;
        self.run(low_bits(&rest, self.level).into(), state)
    }

    /// Goes to the start of the row that is `count` further down; `count` is at least 1.
    pub fn next_rows(&mut self, count: &BigUint) -> Result<(), Error> {
        self.control().check()?;
        self.put_down()?;
        let rows = u64::try_from(count).unwrap_or(u64::MAX);
        self.passed.width = self.passed.width.max(self.row_length());
        self.passed.height = self.passed.height.saturating_add(rows);
        (self.column, self.bit) = (Column::default(), self.left_bit);
        let row = BigInt::from(count + self.row);
        self.row = low_bits(&row, self.level);
        if row.bits() > self.level.into() {
            self.close_band()?;
            self.band_row += row >> self.level;
        }
        Ok(())
    }

    pub fn extent(&self) -> Extent {
        let length = self.row_length();
        Extent {
            width: self.passed.width.max(length),
            height: self.passed.height.saturating_add((length > 0).into()),
            has_open_row: length == 0,
        }
    }

    /// The cells that the pen has passed in its row.
    fn row_length(&self) -> u64 {
        if self.column.far != BigUint::ZERO {
            return u64::MAX;
        }
        let leaves = self.column.near.saturating_mul(self.side.into());
        leaves.saturating_add(self.bit.into()) - u64::from(self.left_bit)
    }

    #[inline(always)]
    fn put_down(&mut self) -> Result<(), Error> {
        match std::mem::take(&mut self.ones) {
            0 => Ok(()),
            ones => self.band.paint(&self.column, self.row as usize, ones, 1),
        }
    }

    fn close_band(&mut self) -> Result<(), Error> {
        if self.band.is_empty() {
            return Ok(());
        }
        let mut strip = Strip::new(self.level, self.band_row.clone());
        self.band.drain(self.builder, &self.left, &mut strip)?;
        self.strips.push(self.builder, strip)
    }
}
