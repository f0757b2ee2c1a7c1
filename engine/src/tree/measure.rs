//! Population, density and bounds.
//!
//! The exact ones go down a tree a level at a time and hold only that level's distinct nodes, so
//! they need neither a deep stack nor a big number for every node.

use std::ops::AddAssign;

use ahash::{AHashMap, AHashSet};
use num_bigint::{BigInt, BigUint};

use super::{Axis, Layout, Level, MIN_LEVEL, NodeId, Store, Tree, deeper};
use crate::{Control, Error, Rect};

/// Up to this level a node's cached weight is its exact population; above, its density.
const COUNTED_LEVEL: Level = 15;
/// A node of this level is counted within a millisecond.
const QUICK_LEVEL: Level = 10;
/// Nodes followed at each level for an estimate. Its error falls with the root of this.
const SAMPLE: usize = 256;
/// No machine has room for this many squares, so estimating can stop.
const COUNTLESS: f64 = 1e18;

impl Store {
    /// The live cells in a node of at most `COUNTED_LEVEL`.
    fn count(&self, node: NodeId, level: Level) -> u32 {
        if node.is_empty() {
            0
        } else if level > self.leaf_level() {
            let children = || self.children(node).into_iter();
            self.record(node)
                .weight(|| children().map(|child| self.count(child, level - 1)).sum())
        } else if matches!(self.layout(), Layout::Planes(1) | Layout::SmallPlanes(1)) {
            self.words(node).iter().map(|row| row.count_ones()).sum()
        } else {
            self.bits(node).iter().map(|row| row.count_ones()).sum()
        }
    }

    /// The share of a node's cells that are live: above zero unless it is empty.
    pub(crate) fn density(&self, node: NodeId, level: Level) -> f32 {
        if node.is_empty() {
            return 0.0;
        } else if level <= COUNTED_LEVEL {
            return self.count(node, level) as f32 / (1_u32 << (2 * level)) as f32;
        }
        f32::from_bits(self.record(node).weight(|| {
            let parts = self
                .children(node)
                .map(|child| deeper(level, || self.density(child, level - 1)));
            (parts.iter().sum::<f32>() / 4.0)
                .max(f32::MIN_POSITIVE)
                .to_bits()
        }))
    }
}

impl Tree {
    /// The distinct nodes of `level` that are not empty, each with the number of times it occurs.
    pub(crate) fn census<N>(&self, level: Level) -> AHashMap<NodeId, N>
    where
        N: Default + From<u8> + for<'a> AddAssign<&'a N>,
    {
        debug_assert!(level <= self.level());
        let mut nodes = AHashMap::from_iter((!self.is_empty()).then(|| (self.root(), N::from(1))));
        for _ in level..self.level() {
            let mut below = AHashMap::<NodeId, N>::with_capacity(2 * nodes.len());
            for (&node, times) in &nodes {
                for child in self
                    .store()
                    .children(node)
                    .into_iter()
                    .filter(|child| !child.is_empty())
                {
                    *below.entry(child).or_default() += times;
                }
            }
            nodes = below;
        }
        nodes
    }

    pub(crate) fn population(&self) -> BigUint {
        if self.level() <= COUNTED_LEVEL {
            return self.store().count(self.root(), self.level()).into();
        }
        let nodes = self.census::<BigUint>(COUNTED_LEVEL).into_iter();
        nodes
            .map(|(node, times)| times * self.store().count(node, COUNTED_LEVEL))
            .sum()
    }

    /// Like `population`, under a control. It counts the small nodes first, one at a time.
    /// Their counts are cached, so the rest is quick.
    pub(crate) fn count_cells(&self, control: &Control) -> Result<BigUint, Error> {
        let (store, mut nodes) = (self.store(), vec![self.root()]);
        for level in (QUICK_LEVEL..self.level()).rev() {
            let mut below = AHashSet::new();
            for node in nodes {
                control.check()?;
                let is_counted = level < COUNTED_LEVEL && store.record(node).has_weight();
                below.extend(
                    store
                        .children(node)
                        .into_iter()
                        .filter(|child| !is_counted && !child.is_empty()),
                );
            }
            nodes = Vec::from_iter(below);
        }
        for (done, &node) in nodes.iter().enumerate() {
            control.check()?;
            control.set_progress(done as f64 / nodes.len() as f64);
            store.count(node, self.level().min(QUICK_LEVEL));
        }
        Ok(self.population())
    }

    /// Whether it has over `limit` distinct nodes above its leaves. The cost follows the limit.
    pub(crate) fn has_more_nodes_than(&self, limit: u64, control: &Control) -> Result<bool, Error> {
        let mut nodes = AHashSet::from([self.root()]);
        let mut above = 0;
        for _ in self.store().leaf_level() + 1..self.level() {
            above += nodes.len() as u64;
            for node in std::mem::take(&mut nodes) {
                control.check()?;
                let children = self.store().children(node).into_iter();
                nodes.extend(children.filter(|child| !child.is_empty()));
                if above + nodes.len() as u64 > limit {
                    return Ok(true);
                }
            }
        }
        Ok(above + nodes.len() as u64 > limit)
    }

    /// About how many squares of 64x64 cells are not empty, in a time that does not depend on that.
    pub(crate) fn occupied_squares(&self) -> f64 {
        self.sample(MIN_LEVEL).1
    }

    /// Some of the nodes of `level` that are not empty, about evenly drawn, and about how many there
    /// are. If that is over [`COUNTLESS`], it gives no nodes.
    pub(crate) fn sample(&self, level: Level) -> (Vec<NodeId>, f64) {
        let store = self.store();
        let mut rng = fastrand::Rng::with_seed(0);
        let (mut nodes, mut below) = (vec![self.root()], Vec::new());
        let mut count = 1.0;
        for _ in level..self.level() {
            below.clear();
            below.extend(nodes.iter().flat_map(|&node| store.children(node)));
            below.retain(|node| !node.is_empty());
            count *= below.len() as f64 / nodes.len() as f64;
            if below.is_empty() || count > COUNTLESS {
                return (Vec::new(), count);
            }
            while below.len() > SAMPLE {
                below.swap_remove(rng.usize(..below.len()));
            }
            std::mem::swap(&mut nodes, &mut below);
        }
        (nodes, count)
    }

    /// The live states that occur, in order.
    pub(crate) fn states(&self) -> Vec<u8> {
        let mut occurs = [false; 256];
        for leaf in self.census::<f32>(self.store().leaf_level()).into_keys() {
            let block = self.store().block(leaf);
            (block.live_cells()).for_each(|(x, y)| occurs[usize::from(block.get(x, y))] = true);
        }
        (0..=u8::MAX)
            .filter(|&state| occurs[usize::from(state)])
            .collect()
    }

    pub(crate) fn bounds(&self) -> Option<Rect> {
        if self.is_empty() {
            return None;
        }
        let [(x, width), (y, height)] = [Axis::X, Axis::Y].map(|axis| {
            let (first, last) = (self.extreme(axis, false), self.extreme(axis, true));
            let size = last - &first + 1_u8;
            (axis.start(self.level()) + BigInt::from(first), size)
        });
        Some(Rect {
            x,
            y,
            width,
            height,
        })
    }

    /// The offset of the first or the last live column or row, found a binary digit at a time.
    fn extreme(&self, axis: Axis, last: bool) -> BigUint {
        let (store, mut offset) = (self.store(), BigUint::ZERO);
        let mut frontier = vec![self.root()];
        for level in (store.leaf_level()..self.level()).rev() {
            let mut halves = [Vec::new(), Vec::new()];
            for &node in &frontier {
                for (corner, child) in store.children(node).into_iter().enumerate() {
                    if !child.is_empty() {
                        halves[usize::from(axis.half(corner))].push(child);
                    }
                }
            }
            let half = last != halves[usize::from(last)].is_empty();
            offset.set_bit(level.into(), half);
            frontier = std::mem::take(&mut halves[usize::from(half)]);
            frontier.sort_unstable();
            frontier.dedup();
        }
        let mut lines = 0_u32;
        for (y, row) in frontier
            .iter()
            .flat_map(|&leaf| store.bits(leaf).into_iter().enumerate())
        {
            lines |= if axis == Axis::X {
                row
            } else {
                u32::from(row != 0) << y
            };
        }
        offset
            + if last {
                lines.ilog2()
            } else {
                lines.trailing_zeros()
            }
    }
}
