//! Changing cells. All of it works on the tree, so the cost follows a region's distinct parts.

use num_bigint::{BigInt, BigUint};

use super::{Snapshot, Universe};
use crate::tree::{Builder, Merge, Square};
use crate::{Error, Point, Rect};

/// A symmetry of a rectangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Transform {
    /// Swaps left and right.
    FlipX,
    /// Swaps top and bottom.
    FlipY,
    /// A quarter turn clockwise.
    RotateCw,
    /// A quarter turn anticlockwise.
    RotateCcw,
    /// A half turn.
    Rotate180,
    /// Swaps x and y.
    Transpose,
    /// Swaps x and y, and then makes a half turn.
    AntiTranspose,
}

impl Transform {
    /// Turns or flips cells with a rectangle of this size, which starts at (0, 0) before and after.
    pub(super) fn apply(
        self,
        builder: &mut Builder,
        square: Square,
        width: &BigUint,
        height: &BigUint,
    ) -> Result<Square, Error> {
        let flags @ [transpose, flip_x, flip_y] = match self {
            Transform::FlipX => [false, true, false],
            Transform::FlipY => [false, false, true],
            Transform::RotateCw => [true, true, false],
            Transform::RotateCcw => [true, false, true],
            Transform::Rotate180 => [false, true, true],
            Transform::Transpose => [true, false, false],
            Transform::AntiTranspose => [true, true, true],
        };
        let (width, height) = if transpose {
            (height, width)
        } else {
            (width, height)
        };
        // The tree mirrors about (-1/2, 1/2); these bring the rectangle back to the origin.
        let offset = i8::from(transpose);
        let dx = if flip_x {
            BigInt::from(width.clone()) - offset
        } else {
            offset.into()
        };
        let dy = if flip_y {
            BigInt::from(height.clone()) - 2 + offset
        } else {
            (-offset).into()
        };
        let mirrored = builder.mirror(square, flags)?;
        builder.shift(mirrored, &dx, &dy)
    }
}

/// What a pasted live cell does to the cell under it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PasteMode {
    /// Replaces it.
    Or,
    /// Kills it if it lives, and replaces it if not.
    Xor,
}

impl Universe {
    /// Sets one cell. State 0 is dead.
    pub fn set_cell(&mut self, at: &Point, state: u8) -> Result<(), Error> {
        self.set_cells(at, [(0, 0, state)])
    }

    /// Sets cells, given as (x, y, state) relative to `origin`. For a cell given twice, the last
    /// state holds. They are taken a batch at a time, as by [`Snapshot::from_cells`].
    pub fn set_cells(
        &mut self,
        origin: &Point,
        cells: impl IntoIterator<Item = (i64, i64, u8)>,
    ) -> Result<(), Error> {
        self.set(self.try_snapshot()?.with_cells(origin, cells)?);
        Ok(())
    }

    /// Kills every cell.
    pub fn clear(&mut self) {
        self.set_tree(self.present.home().heap().empty_tree().clone());
    }

    /// Kills the cells in a rectangle.
    pub fn erase(&mut self, rect: &Rect) -> Result<(), Error> {
        self.change(|builder, now| {
            let inside = builder.crop(now, rect)?;
            builder.merge(now, inside, Merge::Erase)
        })
    }

    /// Kills the cells outside a rectangle.
    pub fn crop(&mut self, rect: &Rect) -> Result<(), Error> {
        self.change(|builder, now| builder.crop(now, rect))
    }

    /// Moves every cell.
    pub fn translate(&mut self, by: &Point) -> Result<(), Error> {
        self.change(|builder, now| builder.shift(now, &by.x, &by.y))
    }

    /// The cells of a rectangle, moved so that its top left cell is (0, 0).
    pub fn copy(&mut self, rect: &Rect) -> Result<Snapshot, Error> {
        let now = self.try_snapshot()?;
        self.clipping(|builder| {
            let inside = builder.crop(now.tree().square(), rect)?;
            builder.shift(inside, &-&rect.x, &-&rect.y)
        })
    }

    /// `cells`, which lie in a rectangle of this size at (0, 0), turned or flipped with it. The
    /// result's rectangle is at (0, 0) too. The universe's own cells do not change.
    pub fn transformed(
        &mut self,
        cells: &Snapshot,
        width: &BigUint,
        height: &BigUint,
        transform: Transform,
    ) -> Result<Snapshot, Error> {
        cells.check_states(self.rule())?;
        self.clipping(|builder| {
            let square = builder.import(cells.tree())?;
            transform.apply(builder, square, width, height)
        })
    }

    /// Adds the live cells of a snapshot of any universe, moved by `at`.
    pub fn paste(&mut self, cells: &Snapshot, at: &Point, mode: PasteMode) -> Result<(), Error> {
        cells.check_states(self.rule())?;
        let how = match mode {
            PasteMode::Or => Merge::Replace,
            PasteMode::Xor => Merge::Toggle,
        };
        self.change(|builder, now| {
            let square = builder.import(cells.tree())?;
            let moved = builder.shift(square, &at.x, &at.y)?;
            builder.merge(now, moved, how)
        })
    }

    /// Like `translate`, without looking at the grid.
    pub(crate) fn shift(&mut self, by: &Point) -> Result<(), Error> {
        let now = self.try_snapshot()?;
        let tree =
            (now.home().heap()).edit(|builder| builder.shift(now.tree().square(), &by.x, &by.y))?;
        self.set_tree(tree);
        Ok(())
    }

    /// Refuses live cells outside the grid or, with `clip`, kills them.
    pub(crate) fn fit_to_grid(&mut self, clip: bool) -> Result<(), Error> {
        let Some(grid) = self.rule().grid().copied() else {
            return Ok(());
        };
        self.change(|builder, now| {
            if clip {
                builder.crop_to_grid(now, &grid)
            } else {
                Ok(now)
            }
        })
    }

    /// Replaces the cells by what `make` builds from them, if that fits the grid.
    pub(super) fn change(
        &mut self,
        make: impl Fn(&mut Builder, Square) -> Result<Square, Error>,
    ) -> Result<(), Error> {
        self.set(self.try_snapshot()?.edited(make)?);
        Ok(())
    }

    /// Loose cells as a snapshot. They are placed by (0, 0), not by the grid, so it has none.
    fn clipping(
        &mut self,
        make: impl Fn(&mut Builder) -> Result<Square, Error>,
    ) -> Result<Snapshot, Error> {
        let loose = self.present.latest().loose(self.present.home().edit(make)?);
        Ok(loose.with_generation(self.generation().clone()))
    }
}
