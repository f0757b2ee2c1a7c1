//! Foreseeing what a pattern would cost on tiles.

use super::SIDE;
use super::map::TileMap;
use crate::tree::Tree;

/// Nodes followed at each level. The estimate's error falls with the root of this.
const SAMPLE: usize = 256;
/// No machine has room for this many tiles, so counting can stop.
const COUNTLESS: f64 = 1e18;

/// A pattern's size, estimated in a time that does not depend on it.
#[derive(Clone, Copy)]
pub(crate) struct Survey {
    /// The tiles that the live cells would touch.
    pub(crate) tiles: f64,
    planes: usize,
}

impl Survey {
    pub(crate) fn of(tree: &Tree) -> Survey {
        let (store, mut rng) = (tree.store(), fastrand::Rng::with_seed(0));
        let (mut nodes, mut below) = (vec![tree.root()], Vec::new());
        let mut squares = 1.0;
        for _ in store.leaf_level() + 1..tree.level() {
            below.clear();
            below.extend(nodes.iter().flat_map(|&node| store.children(node)));
            below.retain(|node| !node.is_empty());
            squares *= below.len() as f64 / nodes.len() as f64;
            if below.is_empty() || squares > COUNTLESS {
                break;
            }
            while below.len() > SAMPLE {
                below.swap_remove(rng.usize(..below.len()));
            }
            std::mem::swap(&mut nodes, &mut below);
        }
        Survey {
            tiles: squares * 64.0 * 64.0 / (SIDE * SIDE) as f64,
            planes: store.planes(),
        }
    }

    pub(crate) fn bytes(&self) -> f64 {
        self.tiles * TileMap::tile_bytes(self.planes) as f64
    }
}
