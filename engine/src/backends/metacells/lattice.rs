//! Finding the size and the place of a pattern's tiles. These are only guesses: a wrong one makes a
//! proof fail.

use fastrand::Rng;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;

use crate::tree::{Axis, Block, Level, MIN_LEVEL, NodeId, Tree};

/// Tiles are from 64 to 2^20 cells wide, and that width is a power of two.
const MOST_LEVEL: Level = 20;
/// A deeper tree is not sampled, which keeps a look at it quick.
const DEEPEST: Level = 48;
/// How many squares of 32x32 are sampled. More would steady the shares below, and slow every look.
const SAMPLES: u32 = 128;
/// Each is compared with the square a tile away along each axis, unless that tile is empty. At least
/// so many pairs must be equal, and this share of them. The share is low because neighbouring unit
/// cells may be in different states.
const LEAST_MATCHES: u32 = SAMPLES / 8;
const LEAST_SHARE: f64 = 0.3;
/// Squares recur at multiples of a tile's width too. So the shortest distance is taken whose share is
/// at least this part of the best.
const NEARLY_BEST: f64 = 0.75;
/// A corner within `1 / SNAP` of a tile's width from the tree's own lattice is taken to be on it.
const SNAP: i64 = 64;

/// The level of the tiles: that of the shortest distance at which small squares recur about as often
/// as at any.
pub(super) fn tile_level(tree: &Tree) -> Option<Level> {
    if tree.level() > DEEPEST || tree.is_empty() {
        return None;
    }
    let store = tree.store();
    let rng = &mut Rng::with_seed(0);
    let mut levels = MIN_LEVEL..tree.level().min(MOST_LEVEL + 1);
    let [mut pairs, mut matches] = [[0; MOST_LEVEL as usize + 1]; 2];
    for path in sample(tree, rng) {
        for level in levels.clone().map(|level| level as usize) {
            let (way_down, above) = path.split_at(level - Block::LEVEL as usize);
            // The sibling across, and the one above or below.
            for flip in [1, 2] {
                let beside = store.children(above[1].node)[above[0].corner ^ flip];
                let twin = (way_down.iter().rev())
                    .fold(beside, |node, at| store.children(node)[at.corner]);
                pairs[level] += u32::from(!beside.is_empty());
                matches[level] += u32::from(twin == path[0].node);
            }
        }
    }
    let share = |level: Level| match matches[level as usize] {
        ..LEAST_MATCHES => 0.0,
        equal => f64::from(equal) / f64::from(pairs[level as usize]),
    };
    let best = levels.clone().map(share).fold(0.0, f64::max);
    levels.find(|&level| share(level) >= LEAST_SHARE.max(NEARLY_BEST * best))
}

/// A node on the way down a tree.
#[derive(Clone, Copy)]
struct PathNode {
    node: NodeId,
    /// Which child of its parent it is, and that parent's index among the sampled nodes of its level.
    corner: usize,
    parent: usize,
}

/// Occupied squares of 32x32, about evenly drawn, each with the nodes above it up to the root.
fn sample(tree: &Tree, rng: &mut Rng) -> impl Iterator<Item = Vec<PathNode>> {
    let mut levels = vec![vec![PathNode {
        node: tree.root(),
        corner: 0,
        parent: 0,
    }]];
    for _ in Block::LEVEL..tree.level() {
        let mut below = Vec::new();
        for (parent, above) in levels[levels.len() - 1].iter().enumerate() {
            let children = tree.store().children(above.node).into_iter().enumerate();
            let occupied = children.filter(|(_, node)| !node.is_empty());
            below.extend(occupied.map(|(corner, node)| PathNode {
                node,
                corner,
                parent,
            }));
        }
        while below.len() > SAMPLES as usize {
            below.swap_remove(rng.usize(..below.len()));
        }
        levels.push(below);
    }
    (0..levels[levels.len() - 1].len()).map(move |mut place| {
        let climb = |level: &Vec<PathNode>| {
            let at = level[place];
            place = at.parent;
            at
        };
        levels.iter().rev().map(climb).collect()
    })
}

/// How far the pattern must move for its tiles to be nodes, if one starts at the corner of its bounds.
pub(super) fn offset(tree: &Tree, level: Level) -> [BigInt; 2] {
    let (bounds, side) = (tree.bounds().expect("it has cells"), 1_i64 << level);
    [(Axis::X, bounds.x), (Axis::Y, bounds.y)].map(|(axis, corner)| {
        let past = (corner - axis.start(level + 1) + side / 2).mod_floor(&side.into());
        let past = past.to_i64().expect("it is less than a side") - side / 2;
        BigInt::from(if past.abs() * SNAP <= side { 0 } else { -past })
    })
}

/// The tiles that occur most often, the commonest first. A tree no larger than a tile has none.
pub(super) fn common_tiles(tree: &Tree, level: Level, most: usize) -> Vec<NodeId> {
    if tree.level() <= level {
        return Vec::new();
    }
    let mut tiles = Vec::from_iter(tree.census::<f64>(level));
    tiles.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    tiles.into_iter().take(most).map(|tile| tile.0).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Config, Point, Rule, Snapshot};

    #[test]
    fn cells_that_have_dwindled_to_less_than_a_tile_have_no_common_tile() {
        let empty = Snapshot::empty(Rule::life(), &Config::default()).unwrap();
        let cell = empty.with_cells(&Point::default(), [(0, 0, 1)]).unwrap();
        assert_eq!(common_tiles(cell.tree(), 10, 4), []);
    }
}
