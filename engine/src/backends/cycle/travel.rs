//! Telling cheaply whether a pattern moves as a whole. It proves nothing, and only decides whether
//! to search.

use num_bigint::BigInt;
use num_traits::Signed;

use crate::backends::backend::Context;
use crate::backends::hashlife::Jump;
use crate::tree::{Axis, Tree};
use crate::{Error, Rect};

/// An edge that moves fewer cells may only be flickering.
const LEAST_MOVE: u32 = 8;
/// The generations of the first probe. Each later one has twice as many.
const FIRST_PROBE: u64 = 32;

/// The first line along an axis, and the one after the last.
fn edges(bounds: &Rect, axis: Axis) -> [BigInt; 2] {
    match axis {
        Axis::X => [bounds.x.clone(), bounds.right()],
        Axis::Y => [bounds.y.clone(), bounds.bottom()],
    }
}

/// Whether both edges have gone the same way, and about as far.
fn move_together(before: &[BigInt; 2], after: &[BigInt; 2]) -> bool {
    let [first, last] = [0, 1].map(|edge| &after[edge] - &before[edge]);
    let least = first.abs().min(last.abs());
    least >= LEAST_MOVE.into() && (first - last).abs() <= least
}

/// Whether a pattern has moved from one place to the other, without spreading out.
pub(crate) fn has_travelled(before: &Rect, after: &Rect) -> bool {
    let along = |axis| move_together(&edges(before, axis), &edges(after, axis));
    !after.has_outgrown(before) && (along(Axis::X) || along(Axis::Y))
}

/// Whether the two ends of a long pattern are about to move together. It runs only the ends, further
/// and further ahead, and fails when the context's allowance is used up.
pub(super) fn will_travel(context: &Context, tree: &Tree, bounds: &Rect) -> Result<bool, Error> {
    let axis = if bounds.width > bounds.height {
        Axis::X
    } else {
        Axis::Y
    };
    let before @ [first, last] = &edges(bounds, axis);
    let mut generations = FIRST_PROBE;
    while BigInt::from(8 * generations) < last - first {
        // Each end is cut off this deep. Damage from the cut spreads at most half of the way to the
        // edge, and the edge is too slow to cover the other half.
        let depth = 2 * generations;
        let end = |start: &BigInt, stop: &BigInt| {
            let cut = (context.store.heap()).edit(context.control, |builder| {
                builder.band(tree.square(), axis, start, stop)
            })?;
            let later = Jump::make(context, &cut, generations, false)?.bounds();
            Ok::<_, Error>(later.map(|bounds| edges(&bounds, axis)))
        };
        let ends = end(first, &(first + depth))?.zip(end(&(last - depth), last)?);
        if ends.is_some_and(|([first, _], [_, last])| move_together(before, &[first, last])) {
            return Ok(true);
        }
        generations *= 2;
    }
    Ok(false)
}
