//! Bounded grids, by jumps on the unbounded plane.
//!
//! Cells far from every edge jump freely. A torus is tiled over the plane and jumps by up to its
//! own size. The twisted grids get a ring of ghost cells and take one generation. Each hop ends by
//! cropping to the grid.

use std::ops::ControlFlow;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use crate::geometry::Topology;
use crate::tree::{Axis, Builder, Heap, Merge, Square, Tree};
use crate::{Error, Grid, Rect};

/// A stretch of a bounded grid's future that the unbounded plane gets right.
pub(crate) struct Hop {
    /// The cells, with what they see beyond the edges.
    pub(crate) start: Tree,
    pub(crate) generations: BigUint,
}

/// The first cell and the number of cells along each bounded axis.
fn sides(grid: &Grid) -> impl Iterator<Item = (Axis, i64, i64)> {
    let sides = [
        (Axis::X, grid.left(), grid.width()),
        (Axis::Y, grid.top(), grid.height()),
    ];
    sides
        .into_iter()
        .filter(|side| side.2 > 0)
        .map(|(axis, start, size)| (axis, start, size.into()))
}

impl Builder<'_> {
    /// The cells inside the grid.
    pub(crate) fn crop_to_grid(&mut self, square: Square, grid: &Grid) -> Result<Square, Error> {
        sides(grid).try_fold(square, |square, (axis, start, size)| {
            self.band(square, axis, &start.into(), &(start + size).into())
        })
    }
}

impl Hop {
    /// The next hop of at most `wanted` generations for a tree that is not empty.
    pub(crate) fn plan(
        heap: &mut Heap,
        tree: &Tree,
        grid: &Grid,
        wanted: &BigUint,
    ) -> Result<Hop, Error> {
        let (Some(bounds), Some(shortest)) = (tree.bounds(), sides(grid).map(|side| side.2).min())
        else {
            return Ok(Hop {
                start: tree.clone(),
                generations: wanted.clone(),
            });
        };
        let gaps = sides(grid).flat_map(|(axis, start, size)| match axis {
            Axis::X => [&bounds.x - start, start + size - bounds.right()],
            Axis::Y => [&bounds.y - start, start + size - bounds.bottom()],
        });
        let gap = gaps.min().and_then(|gap| gap.to_i64()).unwrap_or(0);
        // Powers of two, so that one hop finds the results of another.
        let at_most = |reach: i64| wanted.to_i64().unwrap_or(i64::MAX).min(1 << reach.ilog2());
        let (start, generations) = match grid.topology() {
            Topology::Plane => (tree.clone(), at_most(gap + 1)),
            Topology::Torus if gap < at_most(shortest) => {
                let generations = at_most(shortest);
                (
                    heap.edit(|builder| tile(builder, tree, grid, generations))?,
                    generations,
                )
            }
            _ if gap > 0 => (tree.clone(), at_most(gap)),
            _ => {
                let (ghosts, origin) = (ghosts(tree, grid), BigInt::ZERO);
                (
                    heap.edit(|builder| {
                        builder.set_cells(tree.square(), (&origin, &origin), &ghosts)
                    })?,
                    1,
                )
            }
        };
        Ok(Hop {
            start,
            generations: generations.unsigned_abs().into(),
        })
    }
}

/// A torus with its copies, as far as `margin` around it, which is at most its shorter side.
fn tile(builder: &mut Builder, tree: &Tree, grid: &Grid, margin: i64) -> Result<Square, Error> {
    let mut tiled = tree.square();
    for (dx, dy) in grid.copies_within(margin) {
        // Cropped before it is moved, since only a strip of it may be needed.
        let mut copy = tree.square();
        for (axis, start, size) in sides(grid) {
            let start = start - if axis == Axis::X { dx } else { dy };
            copy = builder.band(
                copy,
                axis,
                &(start - margin).into(),
                &(start + size + margin).into(),
            )?;
        }
        let copy = builder.shift(copy, &dx.into(), &dy.into())?;
        tiled = builder.merge(tiled, copy, Merge::Replace)?;
    }
    Ok(tiled)
}

/// The live cells of the ring around a grid that is bounded on both axes.
fn ghosts(tree: &Tree, grid: &Grid) -> Vec<(i64, i64, u8)> {
    let mut ghosts = Vec::new();
    for [columns, rows] in grid.edges() {
        let [width, height] = [&columns, &rows].map(|side| side.start.abs_diff(side.end));
        let edge = Rect::new(columns.start, rows.start, width, height);
        let _ = tree.visit_cells::<()>(&edge, |x, y, state| {
            grid.ghosts(columns.start + x, rows.start + y, |x, y| {
                ghosts.push((x, y, state))
            });
            ControlFlow::Continue(())
        });
    }
    ghosts
}
