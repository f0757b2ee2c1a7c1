//! Edits that may leave live cells outside the grid. They are for the readers of files, which draw a
//! pattern, then place it, and only then check it with [`Snapshot::fit_to_grid`].

use std::sync::Arc;

use super::Snapshot;
use crate::tree::{Builder, Square};
use crate::{Control, Error, Point, Rule};

impl Snapshot {
    /// The square that `make` builds, in place of the cells.
    pub(crate) fn build_unchecked<E: From<Error>>(
        &self,
        control: &Control,
        make: impl FnOnce(&mut Builder) -> Result<Square, E>,
    ) -> Result<Snapshot, E> {
        let tree = self.home().heap().build(control, make)?;
        Ok(self.with_tree(tree, self.generation().clone()))
    }

    /// The cells moved right and down.
    pub(crate) fn shift_unchecked(&self, by: &Point, control: &Control) -> Result<Snapshot, Error> {
        let heap = self.home().heap();
        let tree = heap.edit(control, |builder| {
            builder.shift(self.tree().square(), &by.x, &by.y)
        })?;
        Ok(self.with_tree(tree, self.generation().clone()))
    }

    /// The same cells under `rule`, which must differ from their own only in its grid.
    pub(crate) fn with_rule_unchecked(&self, rule: Rule) -> Snapshot {
        let home = Arc::clone(self.home());
        debug_assert!(home.store().serves(&rule, home.store().kernel()));
        Snapshot::new(home, self.tree().clone(), rule, self.generation().clone())
    }

    /// Refuses live cells outside the grid or, with `clip`, kills them.
    pub(crate) fn fit_to_grid(&self, clip: bool, control: &Control) -> Result<Snapshot, Error> {
        match self.rule().grid() {
            Some(grid) if clip => {
                self.edited(control, |builder, own| builder.crop_to_grid(own, grid))
            }
            _ => self.clone().within_grid(control),
        }
    }
}
