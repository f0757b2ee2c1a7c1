//! The nine and the four squares under a node, as searches of the table.

use crate::tree::{Answers, Batch, Key, NodeId, Records};

/// Asks for the nine squares of each node, in row order. With `own_corners`, the four that are the
/// node's children are answered at once: they hold their full results themselves.
#[inline(always)]
pub(super) fn ask_nine(
    records: Records,
    nodes: &[NodeId],
    own_corners: bool,
    batch: &mut Batch,
    answers: &mut Answers,
) {
    // As a local, its fields stay in registers.
    let mut corners = std::mem::take(answers);
    for (i, &node) in nodes.iter().enumerate() {
        let children = records.get(node).key().quad();
        let mut keys = [Key::default(); 4];
        for ((key, child), place) in keys.iter_mut().zip(children).zip([0, 2, 6, 8]) {
            let record = records.get(child);
            *key = record.key();
            if own_corners {
                corners.set(9 * i + place, child, record.result());
            } else {
                batch.push(*key, 9 * i + place);
            }
        }
        let [nw, ne, sw, se] = keys;
        let (north, south) = (nw.beside(ne), sw.beside(se));
        batch.push(north, 9 * i + 1);
        batch.push(nw.above(sw), 9 * i + 3);
        batch.push(north.above(south), 9 * i + 4);
        batch.push(ne.above(se), 9 * i + 5);
        batch.push(south, 9 * i + 7);
    }
    *answers = corners;
}

/// Asks for what `select` makes of each quarter of each grid.
#[inline(always)]
pub(super) fn ask_four(grids: &[[NodeId; 9]], batch: &mut Batch, select: impl Fn(Key) -> Key) {
    for (i, grid) in grids.iter().enumerate() {
        for (corner, key) in quarters(grid).into_iter().enumerate() {
            batch.push(select(key), 4 * i + corner);
        }
    }
}

/// The four overlapping 2x2s of a 3x3.
#[inline(always)]
pub(super) fn quarters(grid: &[NodeId; 9]) -> [Key; 4] {
    let from = |k: usize| Key::new([grid[k], grid[k + 1], grid[k + 3], grid[k + 4]]);
    [from(0), from(1), from(3), from(4)]
}

/// The central square of a node that is not just above the leaves.
#[inline(always)]
pub(super) fn centre(records: Records, key: Key) -> Key {
    let child = |corner: usize| records.get(key.quad()[corner]).key();
    child(0).beside(child(1)).above(child(2).beside(child(3)))
}
