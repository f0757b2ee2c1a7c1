//! Brent's search for a cycle on a bounded grid, after which the rest is arithmetic.
//!
//! A grid that is bounded on both axes must come to one. But a ship takes the grid's area to return
//! to its place, and on a strip it never does. So the cells may also recur *elsewhere*, wherever the
//! grid looks the same from there.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::Zero;

use super::Snapshot;
use crate::geometry::Topology;
use crate::objects::Anchors;
use crate::tree::{Builder, Merge, Square};
use crate::{Control, Error, Grid, Point};

pub(super) struct Recurrence(Anchors<Snapshot>);

impl Recurrence {
    pub(super) fn new() -> Recurrence {
        Recurrence(Anchors::latest())
    }

    /// If `now` closes a cycle, its last return up to generation `target`.
    pub(super) fn visit(
        &mut self,
        now: Snapshot,
        grid: &Grid,
        target: &BigUint,
        control: &Control,
    ) -> Result<Option<Snapshot>, Error> {
        let later = self.last_return(&now, grid, target, control)?;
        self.0.offer(|| now);
        Ok(later)
    }

    fn last_return(
        &self,
        now: &Snapshot,
        grid: &Grid,
        target: &BigUint,
        control: &Control,
    ) -> Result<Option<Snapshot>, Error> {
        let Some(then) = self.0.iter().next() else {
            return Ok(None);
        };
        let rule = now.rule();
        let period = now.generation() - then.generation();
        let (Some(old), Some(new)) = (then.bounds(), now.bounds()) else {
            return Ok(None);
        };
        if period.is_zero()
            || rule.alternates() && period.bit(0)
            || (&old.width, &old.height) != (&new.width, &new.height)
        {
            return Ok(None);
        }
        let laps = (target - now.generation()) / &period;
        let generation = now.generation() + &laps * period;
        let (dx, dy) = (&new.x - &old.x, &new.y - &old.y);
        if dx.is_zero() && dy.is_zero() {
            return Ok(then
                .same_cells(now)
                .then(|| now.with_generation(generation)));
        }
        let is_free = match grid.topology() {
            Topology::Torus => grid
                .lattice()
                .iter()
                .all(|step| rule.ignores_shift(step.0.is_odd(), step.1.is_odd())),
            Topology::Plane => {
                (grid.width() == 0 || dx.is_zero()) && (grid.height() == 0 || dy.is_zero())
            }
            _ => false,
        };
        let heap = now.home().store().heap();
        if laps.is_zero()
            || !is_free
            || !rule.ignores_shift(dx.is_odd(), dy.is_odd())
            || !heap
                .edit(control, |builder| {
                    builder.shift(then.tree().square(), &dx, &dy)
                })?
                .same_cells(now.tree())
        {
            return Ok(None);
        }
        let laps = BigInt::from(laps);
        let by = Point::new(dx * &laps, dy * laps);
        let tree = heap.edit(control, |builder| {
            roll(builder, now.tree().square(), grid, by.clone())
        })?;
        Ok(Some(now.with_tree(tree, generation)))
    }
}

/// Moves the cells of a grid. What leaves a torus comes back in.
fn roll(
    builder: &mut Builder,
    square: Square,
    grid: &Grid,
    mut by: Point,
) -> Result<Square, Error> {
    if grid.topology() != Topology::Torus {
        return builder.shift(square, &by.x, &by.y);
    }
    let [across, down] = grid.lattice();
    // Crossing a shifted edge also moves the cells along it, so the columns come first and last.
    for (step, is_down) in [(across, false), (down, true), (across, false)] {
        let (distance, side) = if is_down {
            (&by.y, step.1)
        } else {
            (&by.x, step.0)
        };
        if side != 0 {
            let times = distance.div_floor(&side.into());
            by = Point::new(by.x - &times * step.0, by.y - times * step.1);
        }
    }
    let (mut rolled, copies) = (None, |side: u32| if side == 0 { 0..=0 } else { -1..=2_i64 });
    for (i, j) in copies(grid.width()).flat_map(|i| copies(grid.height()).map(move |j| (i, j))) {
        let (dx, dy) = (
            &by.x - i * across.0 - j * down.0,
            &by.y - i * across.1 - j * down.1,
        );
        let copy = builder.shift(square, &dx, &dy)?;
        let copy = builder.crop_to_grid(copy, grid)?;
        rolled = Some(match rolled {
            Some(rolled) => builder.merge(rolled, copy, Merge::Replace)?,
            None => copy,
        });
    }
    Ok(rolled.expect("there is a copy"))
}
