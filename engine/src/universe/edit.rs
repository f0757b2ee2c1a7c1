//! Changing a universe's cells. Every edit is a method of [`Snapshot`], and a universe takes its
//! result.

use super::{Snapshot, Universe};
use crate::{Control, Error, Point, Rect};

impl Universe {
    /// Replaces the pattern by what `change` makes of it, with the methods of [`Snapshot`]. If that
    /// fails, the universe stays as it was.
    ///
    /// ```
    /// use hashlife_engine::{Config, Point, Rect, Rule, Universe};
    ///
    /// let mut universe = Universe::new(Rule::life(), &Config::default())?;
    /// universe.set_cells(&Point::default(), [(0, 0, 1), (1, 0, 1), (2, 0, 1)])?;
    /// universe.edit(|cells| cells.union(&cells.shift(&Point::new(10, 0))?))?;
    /// universe.edit(|cells| cells.erase(&Rect::new(0, 0, 2_u8, 1_u8)))?;
    /// assert_eq!(universe.snapshot().bounds(), Some(&Rect::new(2, 0, 11_u8, 1_u8)));
    /// # Ok::<(), hashlife_engine::Error>(())
    /// ```
    pub fn edit(
        &mut self,
        change: impl FnOnce(&Snapshot) -> Result<Snapshot, Error>,
    ) -> Result<(), Error> {
        let control = &Control::current();
        let changed = change(&self.snapshot_under(control)?)?;
        self.restore_under(&changed, control)
    }

    /// Sets one cell. State 0 is dead.
    pub fn set_cell(&mut self, at: &Point, state: u8) -> Result<(), Error> {
        self.set_cells(at, [(0, 0, state)])
    }

    /// An [`edit`](Self::edit) by [`Snapshot::with_cells`].
    pub fn set_cells(
        &mut self,
        origin: &Point,
        cells: impl IntoIterator<Item = (i64, i64, u8)>,
    ) -> Result<(), Error> {
        self.edit(|now| now.with_cells(origin, cells))
    }

    /// An [`edit`](Self::edit) by [`Snapshot::with_random_cells`].
    pub fn fill_random(&mut self, rect: &Rect, density: f64, seed: u64) -> Result<(), Error> {
        self.edit(|now| now.with_random_cells(rect, density, seed))
    }

    /// Kills every cell. It needs no memory, so it cannot fail.
    pub fn clear(&mut self) {
        let empty = self.present.latest().cleared();
        self.set(empty.with_generation(self.generation().clone()));
    }
}
