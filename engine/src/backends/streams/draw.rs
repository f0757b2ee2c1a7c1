//! Putting ships into a tree, and taking them out.

use super::ship::{Kinds, Ship};
use crate::kernel::{MAX_PLANES, SMALL_LEAF_WORDS};
use crate::tree::{Block, Builder, Level, NodeId, SharedHeap, Square, Tree};
use crate::{Control, Error};

/// Ships drawn at a time, which bounds their list.
const GROUP: usize = 4096;

/// The words in a leaf of a rule that is not ranged.
const MOST_WORDS: usize = MAX_PLANES * SMALL_LEAF_WORDS;

/// A ship, and the top left cell of a leaf that its box touches.
type Piece = (Ship, [i64; 2]);

/// A tree with the cells of each ship inverted.
pub(super) fn toggle(
    heap: &SharedHeap,
    tree: &Tree,
    kinds: &Kinds,
    mut ships: impl Iterator<Item = Ship>,
    control: &Control,
) -> Result<Tree, Error> {
    let leaf_level = tree.store().leaf_level();
    let mut tree = tree.clone();
    loop {
        let mut pieces = Vec::new();
        for ship in ships.by_ref().take(GROUP) {
            let (width, height) = kinds.phase(ship).size;
            let leaves = |at: i64, side: i64| at >> leaf_level..((at + side - 1) >> leaf_level) + 1;
            for row in leaves(ship.y, height) {
                let piece = |column| (ship, [column << leaf_level, row << leaf_level]);
                pieces.extend(leaves(ship.x, width).map(piece));
            }
        }
        if pieces.is_empty() {
            return Ok(tree);
        }
        tree = heap.edit(control, |builder| {
            toggle_square(builder, tree.square(), kinds, pieces.clone())
        })?;
    }
}

fn toggle_square(
    builder: &mut Builder,
    square: Square,
    kinds: &Kinds,
    mut pieces: Vec<Piece>,
) -> Result<Square, Error> {
    let places = pieces.iter().flat_map(|piece| piece.1);
    let furthest = places.fold(1 << Block::LEVEL, |most, at| most.max(at).max(!at));
    let (root, level) = builder.widen(square, furthest.ilog2() + 2)?;
    let half = 1 << (level - 1);
    // From the top left corner, a coordinate's bits say the way down.
    for (ship, leaf) in &mut pieces {
        (ship.x, ship.y) = (ship.x + half, ship.y + half);
        *leaf = leaf.map(|at| at + half);
    }
    Ok((
        toggle_node(builder, root, level, kinds, &mut pieces)?,
        level,
    ))
}

fn toggle_node(
    builder: &mut Builder,
    node: NodeId,
    level: Level,
    kinds: &Kinds,
    pieces: &mut [Piece],
) -> Result<NodeId, Error> {
    if level == builder.store().leaf_level() {
        return toggle_leaf(builder, node, kinds, pieces);
    }
    let corner = |&(_, [x, y]): &Piece| (y >> (level - 1) & 1) * 2 + (x >> (level - 1) & 1);
    pieces.sort_unstable_by_key(corner);
    let mut quad = builder.store().children(node);
    for pieces in pieces.chunk_by_mut(|a, b| corner(a) == corner(b)) {
        let child = &mut quad[corner(&pieces[0]) as usize];
        *child = toggle_node(builder, *child, level - 1, kinds, pieces)?;
    }
    builder.join(quad)
}

// Inlined, its array would be on the stack at every level.
#[inline(never)]
fn toggle_leaf(
    builder: &mut Builder,
    leaf: NodeId,
    kinds: &Kinds,
    pieces: &[Piece],
) -> Result<NodeId, Error> {
    let old = builder.store().words(leaf);
    let mut words = [0; MOST_WORDS];
    let layout = builder.store().layout();
    let words = &mut words[..old.len()];
    words.copy_from_slice(old);
    for &(ship, [left, top]) in pieces {
        for &(x, y, state) in &kinds.phase(ship).cells {
            let (x, y) = (ship.x + x - left, ship.y + y - top);
            if (x | y) >> layout.leaf_level() == 0 {
                layout.invert(words, x as usize, y as usize, state);
            }
        }
    }
    builder.packed_leaf(words)
}
