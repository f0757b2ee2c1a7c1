//! The keys of the nine and the four squares under each node of a batch.
//!
//! The nine of a whole batch lie in one list: first the four corners of each node, and then the five
//! *seams* of each, which straddle its children.
//!
//! ```text
//!   corners   0 . 1      seams   . 0 .
//!             . . .              1 2 3
//!             2 . 3              . 4 .
//! ```

use crate::tree::{Key, NodeId, Quad, Records};

/// Lists the keys of the seams. The corners are the nodes' children, which hold their own full
/// results, so those go to `corners` and `results` at once.
#[inline(never)]
pub(super) fn seams(
    records: Records,
    nodes: &[NodeId],
    keys: &mut [Key],
    corners: &mut [NodeId],
    results: &mut [NodeId],
) {
    let answers = corners.as_chunks_mut().0.iter_mut();
    let answers = answers.zip(results.as_chunks_mut::<4>().0);
    for ((&node, keys), (corners, results)) in nodes.iter().zip(keys.as_chunks_mut().0).zip(answers)
    {
        *corners = records.get(node).key().quad();
        let mut children = [Key::default(); 4];
        for corner in 0..4 {
            let record = records.get(corners[corner]);
            (children[corner], results[corner]) = (record.key(), record.result());
        }
        *keys = seams_of(children);
    }
}

/// Lists the keys of all nine.
#[inline(never)]
pub(super) fn nine(records: Records, nodes: &[NodeId], keys: &mut [Key]) {
    let (corners, seams) = keys.split_at_mut(4 * nodes.len());
    let keys = (corners.as_chunks_mut().0.iter_mut()).zip(seams.as_chunks_mut().0);
    for (&node, (corners, seams)) in nodes.iter().zip(keys) {
        *corners = children(records, records.get(node).key());
        *seams = seams_of(*corners);
    }
}

#[inline(always)]
fn children(records: Records, key: Key) -> [Key; 4] {
    let [nw, ne, sw, se] = key.quad();
    let key_of = |child| records.get(child).key();
    [key_of(nw), key_of(ne), key_of(sw), key_of(se)]
}

#[inline(always)]
fn seams_of([nw, ne, sw, se]: [Key; 4]) -> [Key; 5] {
    let (north, south) = (nw.beside(ne), sw.beside(se));
    [north, nw.above(sw), north.above(south), ne.above(se), south]
}

/// Lists the keys of the four overlapping 2x2s of each node's nine results.
#[inline(always)]
pub(super) fn four(nine: &[NodeId], keys: &mut [Key]) {
    let (corners, seams) = nine.split_at(keys.len());
    let grids = corners.as_chunks().0.iter().zip(seams.as_chunks().0);
    for (keys, (&corners, &seams)) in keys.as_chunks_mut().0.iter_mut().zip(grids) {
        let [nw, ne, sw, se]: Quad = corners;
        let [north, west, middle, east, south] = seams;
        *keys = [
            Key::new([nw, north, west, middle]),
            Key::new([north, ne, middle, east]),
            Key::new([west, middle, sw, south]),
            Key::new([middle, east, south, se]),
        ];
    }
}

/// Replaces each key, whose children are not leaves, with that of its central square.
#[inline(never)]
pub(super) fn centres(records: Records, keys: &mut [Key]) {
    for key in keys {
        let [nw, ne, sw, se] = children(records, *key);
        *key = nw.beside(ne).above(sw.beside(se));
    }
}
