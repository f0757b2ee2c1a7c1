//! Making a pattern a batch of cells at a time, so that only the pattern must fit the memory limit.

use hashlife_engine::{BigInt, BigUint, Point, Rule, Snapshot};
use pyo3::Python;

use crate::error::Result;
use crate::session::Session;

/// The cells in a batch: a few megabytes, and a few hundredths of a second to read from Python.
pub const BATCH_CELLS: usize = 1 << 16;

pub struct Canvas<'a> {
    py: Python<'a>,
    session: &'a Session,
    rule: Rule,
    /// It has no grid, since a later batch may erase a cell that is outside.
    cells: Snapshot,
}

impl<'a> Canvas<'a> {
    pub fn new(py: Python<'a>, session: &'a Session, rule: Rule) -> Result<Canvas<'a>> {
        let unbounded = rule.with_grid(None);
        let cells = session.quick(py, |_| {
            Ok(Snapshot::empty(unbounded.clone(), &session.config)?)
        })?;
        Ok(Canvas {
            py,
            session,
            rule,
            cells,
        })
    }

    /// Sets a batch of cells, and lets Ctrl-C in. `set` may be stopped and called once more.
    pub fn draw(&mut self, set: impl Fn(&Snapshot) -> Result<Snapshot> + Sync) -> Result<()> {
        self.py.check_signals()?;
        let cells = &self.cells;
        self.cells = self.session.quick(self.py, |_| set(cells))?;
        Ok(())
    }

    pub fn finish(self) -> Result<Snapshot> {
        let cells = self.cells;
        let rule = &self.rule;
        match rule.grid() {
            Some(_) => (self.session).quick(self.py, |_| Ok(cells.with_rule(rule.clone())?)),
            None => Ok(cells),
        }
    }
}

/// Where a new rectangle starts: at (0, 0), unless it fits the rule's grid only if it is centred.
pub fn corner(rule: &Rule, width: &BigUint, height: &BigUint) -> Point {
    let Some(grid) = rule.grid() else {
        return Point::default();
    };
    // A side of 0 is endless, and half of any other lies before 0.
    let sides = [(width, grid.width()), (height, grid.height())];
    let bounded = sides.into_iter().filter(|&(_, side)| side > 0);
    let fits = (bounded.clone()).all(|(length, side)| *length <= side.into());
    let fits_at_origin = (bounded.clone()).all(|(length, side)| *length <= side.div_ceil(2).into());
    match fits && !fits_at_origin {
        true => Point::new(-BigInt::from(width >> 1), -BigInt::from(height >> 1)),
        false => Point::default(),
    }
}
