//! Live cells that a file lists in any order. They go into the tree a batch at a time.

use num_bigint::BigInt;
use num_traits::Zero;

use crate::{Control, Error, Point, Rule, Snapshot};

/// Cells in a batch: a few megabytes, and a few hundredths of a second to sort.
const BATCH_CELLS: usize = 1 << 17;

/// A corner with more bits than this between it and the batch's origin starts a new batch.
const NEAR_BITS: u64 = 60;

pub(super) struct Scatter<'a> {
    /// The cells of the batches so far. They have no grid: whether they fit it is judged at the end.
    pattern: Snapshot,
    /// The rule with its grid.
    rule: Rule,
    control: &'a Control,
    origin: Point,
    /// The position last given, and the cells, both from `origin`.
    corner: (i64, i64),
    cells: Vec<(i64, i64, u8)>,
}

impl<'a> Scatter<'a> {
    /// Adds cells to an empty pattern.
    pub fn new(empty: &Snapshot, control: &'a Control) -> Scatter<'a> {
        Scatter {
            pattern: empty.with_rule_unchecked(empty.rule().with_grid(None)),
            rule: empty.rule().clone(),
            control,
            origin: Point::default(),
            corner: (0, 0),
            cells: Vec::new(),
        }
    }

    /// Sets the corner from which [`Scatter::push`] counts.
    pub fn move_to(&mut self, corner: &Point) -> Result<(), Error> {
        let near = |far: &BigInt| i64::try_from(far).ok().filter(|_| far.bits() <= NEAR_BITS);
        let [x, y] =
            [(&corner.x, &self.origin.x), (&corner.y, &self.origin.y)].map(|(to, from)| {
                if from.is_zero() {
                    near(to)
                } else {
                    near(&(to - from))
                }
            });
        if x.zip(y).is_none() {
            self.flush()?;
            self.origin = corner.clone();
        }
        self.corner = x.zip(y).unwrap_or_default();
        Ok(())
    }

    /// Adds a cell that is less than 2^60 from the corner.
    pub fn push(&mut self, x: i64, y: i64, state: u8) -> Result<(), Error> {
        if self.cells.len() == BATCH_CELLS {
            self.flush()?;
        }
        (self.cells).push((self.corner.0 + x, self.corner.1 + y, state));
        Ok(())
    }

    /// Runs the cells so far, before more are added.
    pub fn advance(&mut self, generations: u64) -> Result<(), Error> {
        self.flush()?;
        self.pattern = (self.pattern).advance_under(&generations.into(), self.control)?;
        Ok(())
    }

    /// All the cells, at generation 0. Some may lie outside the grid.
    pub fn finish(mut self) -> Result<Snapshot, Error> {
        self.flush()?;
        Ok(self
            .pattern
            .with_rule_unchecked(self.rule)
            .with_generation(0_u8))
    }

    /// Puts the batch into the pattern.
    fn flush(&mut self) -> Result<(), Error> {
        self.control.check()?;
        // The edit's own progress is not that of the read.
        let unwatched = &Control::default();
        let batch = self.cells.drain(..);
        self.pattern = (self.pattern).with_cells_under(&self.origin, batch, unwatched)?;
        Ok(())
    }
}
