//! What a pixel can say of its square: its state, density, mean colour, or whether it changed.

use ahash::AHashMap;

use super::canvas::{Ink, Tile};
use super::pair::Pair;
use super::rows;
use crate::tree::{Level, NodeId, Store};

/// An ink that reads one tree.
pub(super) trait Reader {
    type Pixel: Copy;

    fn store(&self) -> &Store;
    fn pixel(&mut self, node: NodeId, level: Level) -> Self::Pixel;
    fn leaf<const CELLS: usize>(&self, leaf: NodeId, tile: Tile<Self::Pixel>);
}

impl<R: Reader> Ink for R {
    type Node = NodeId;
    type Pixel = R::Pixel;

    fn leaf_level(&self) -> Level {
        self.store().leaf_level()
    }

    fn is_blank(&mut self, node: NodeId, _: Level) -> bool {
        node.is_empty()
    }

    fn children(&self, node: NodeId) -> [NodeId; 4] {
        self.store().children(node)
    }

    fn pixel(&mut self, node: NodeId, level: Level) -> R::Pixel {
        Reader::pixel(self, node, level)
    }

    fn leaf<const CELLS: usize>(&self, leaf: NodeId, tile: Tile<R::Pixel>) {
        Reader::leaf::<CELLS>(self, leaf, tile);
    }
}

/// For pixels of one cell.
pub(super) struct States<'a>(pub &'a Store);

impl Reader for States<'_> {
    type Pixel = u8;

    fn store(&self) -> &Store {
        self.0
    }

    fn pixel(&mut self, _: NodeId, _: Level) -> u8 {
        unreachable!("no node is a single cell")
    }

    fn leaf<const CELLS: usize>(&self, leaf: NodeId, mut tile: Tile<u8>) {
        rows::states(self.0, leaf, |y, states| tile.set_row(y, states));
    }
}

/// Cheaper than [`Shades`], as it counts no cells above a leaf.
pub(super) struct Occupied<'a>(pub &'a Store);

impl Reader for Occupied<'_> {
    type Pixel = u8;

    fn store(&self) -> &Store {
        self.0
    }

    fn pixel(&mut self, _: NodeId, _: Level) -> u8 {
        1
    }

    fn leaf<const CELLS: usize>(&self, leaf: NodeId, tile: Tile<u8>) {
        rows::draw_any::<CELLS>(&self.0.bits(leaf), tile);
    }
}

pub(super) struct Shades<'a> {
    store: &'a Store,
    shrink: Level,
    /// For the squares inside a leaf, which have at most 16x16 cells.
    by_count: [u8; 257],
}

impl<'a> Shades<'a> {
    pub fn new(store: &'a Store, shrink: Level) -> Self {
        let by_count = std::array::from_fn(|count| match count {
            0 => 0,
            _ => shade(count as f32, shrink),
        });
        Shades {
            store,
            shrink,
            by_count,
        }
    }
}

impl Reader for Shades<'_> {
    type Pixel = u8;

    fn store(&self) -> &Store {
        self.store
    }

    fn pixel(&mut self, node: NodeId, level: Level) -> u8 {
        shade(self.store.density(node, level), self.shrink - level)
    }

    fn leaf<const CELLS: usize>(&self, leaf: NodeId, tile: Tile<u8>) {
        rows::draw_counts::<CELLS>(&self.store.bits(leaf), tile, |count| self.by_count[count]);
    }
}

/// The pixel for a density of `density / 4^dilution`, which is above zero.
///
/// A float's exponent and first three bits of mantissa are its logarithm in eighths of an octave.
fn shade(density: f32, dilution: Level) -> u8 {
    let eighths = |value: f32| i64::from(value.to_bits() >> 20);
    (255 + eighths(density) - eighths(1.0) - 16 * i64::from(dilution)).clamp(1, 255) as u8
}

/// Weighted blue, green and red, and the weight.
type Tint = [f32; 4];

pub(super) struct Blend<'a> {
    store: &'a Store,
    tints: &'a [Tint; 256],
    known: AHashMap<NodeId, u32>,
}

impl<'a> Blend<'a> {
    pub fn new(store: &'a Store, tints: &'a [Tint; 256]) -> Self {
        Blend {
            store,
            tints,
            known: AHashMap::new(),
        }
    }

    #[inline(always)]
    fn sum(&self, start: Tint, states: &[u8]) -> Tint {
        states.iter().fold(start, |sum, &state| {
            let tint = self.tints[usize::from(state)];
            std::array::from_fn(|lane| sum[lane] + tint[lane])
        })
    }

    /// The mean colour of one leaf in the densest part of `node`.
    fn sample(&self, mut node: NodeId, level: Level) -> u32 {
        let (store, leaf_level) = (self.store, self.store.leaf_level());
        for below in (leaf_level..level).rev() {
            // A node's density is cached, but a leaf's would have to be counted.
            let weight = |&child: &NodeId| match below > leaf_level {
                true => store.density(child, below).to_bits(),
                false => u32::from(!child.is_empty()),
            };
            let children = store.children(node).into_iter();
            node = children.max_by_key(weight).unwrap_or_default();
        }
        let mut sum = Tint::default();
        rows::states(store, node, |_, states| {
            let row = self.sum(Tint::default(), &states[..1 << leaf_level]);
            sum = std::array::from_fn(|lane| sum[lane] + row[lane]);
        });
        mean(sum)
    }
}

#[inline(always)]
fn mean(sum: Tint) -> u32 {
    // Adding 2^23 leaves a small float, rounded, in the low bits.
    let share = 1.0 / sum[3];
    let [blue, green, red, _] = sum.map(|lane| (lane * share + 8_388_608.0).to_bits() as u8);
    u32::from_le_bytes([blue, green, red, 0])
}

impl Reader for Blend<'_> {
    type Pixel = u32;

    fn store(&self) -> &Store {
        self.store
    }

    fn pixel(&mut self, node: NodeId, level: Level) -> u32 {
        if let Some(&color) = self.known.get(&node) {
            return color;
        }
        let color = self.sample(node, level);
        self.known.insert(node, color);
        color
    }

    fn leaf<const CELLS: usize>(&self, leaf: NodeId, mut tile: Tile<u32>) {
        let mut cells = [[0; 32]; 32];
        rows::states(self.store, leaf, |y, states| cells[y] = *states);
        let bands = cells.as_chunks::<CELLS>().0.iter();
        for (y, band) in bands.take(tile.side).enumerate() {
            for x in 0..tile.side {
                let rows = band.iter().map(|row| &row.as_chunks::<CELLS>().0[x]);
                if rows.clone().any(|row| *row != [0; CELLS]) {
                    let sum = rows.fold(Tint::default(), |sum, row| self.sum(sum, row));
                    tile.set(x, y, mean(sum));
                }
            }
        }
    }
}

pub(super) struct Changes<'a>(pub Pair<'a>);

impl Ink for Changes<'_> {
    type Node = [NodeId; 2];
    type Pixel = u8;

    fn leaf_level(&self) -> Level {
        self.0.leaf_level()
    }

    fn is_blank(&mut self, nodes: [NodeId; 2], level: Level) -> bool {
        self.0.same(nodes, level)
    }

    fn children(&self, nodes: [NodeId; 2]) -> [[NodeId; 2]; 4] {
        self.0.children(nodes)
    }

    fn pixel(&mut self, _: [NodeId; 2], _: Level) -> u8 {
        1
    }

    fn leaf<const CELLS: usize>(&self, leaves: [NodeId; 2], tile: Tile<u8>) {
        rows::draw_any::<CELLS>(&self.0.rows(leaves), tile);
    }
}
