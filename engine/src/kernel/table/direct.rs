//! Lookups in tables with 16-bit indices, which the compiler computes in vectors on any processor.
//!
//! One table holds a whole von Neumann rule of up to nine states. It is larger than the first-level
//! cache, but a pattern uses few of its entries.

use super::stage::{Stage, stages};
use super::{Field, NORTH_WEST, row};
use crate::rule::DecisionTree;

/// As many as a `u16` can index, so that no lookup needs a bounds check.
const ENTRIES: usize = 1 << 16;

pub(super) struct Direct {
    states: u16,
    lookups: Vec<Lookup>,
}

struct Lookup {
    offsets: Vec<usize>,
    table: Box<[u16; ENTRIES]>,
}

impl Direct {
    /// `None` if a layer is too large for one table.
    pub(super) fn new(tree: &DecisionTree) -> Option<Direct> {
        // Of the plans with the fewest lookups, the one with the smallest tables.
        let plans = (8..=16).map(|bits| stages(tree, 1 << bits));
        let plan = plans.min_by_key(Vec::len)?;
        let lookup = |stage: &Stage| {
            let mut table = vec![0; ENTRIES];
            let used = table.get_mut(..stage.entries())?;
            (used.iter_mut().zip(stage.table())).for_each(|(to, node)| *to = node as u16);
            Some(Lookup {
                offsets: stage.offsets(),
                table: table.try_into().ok()?,
            })
        };
        Some(Direct {
            states: tree.states(),
            lookups: plan.iter().map(lookup).collect::<Option<_>>()?,
        })
    }

    /// Inlined, it is compiled for the caller's instruction set.
    #[inline(always)]
    pub(super) fn step(&self, leaves: [&[u8; 64]; 4], generations: u32) -> [u8; 64] {
        let mut field = Field::new(leaves);
        if generations > 3 {
            self.generation::<14>(&mut field);
        }
        if generations > 2 {
            self.generation::<12>(&mut field);
        }
        if generations > 1 {
            self.generation::<10>(&mut field);
        }
        self.generation::<8>(&mut field);
        field.centre(|state| state as u8)
    }

    /// Advances the square of this side in the middle of the field.
    #[inline(always)]
    fn generation<const SIDE: usize>(&self, field: &mut Field<u16>) {
        let margin = 8 - SIDE / 2;
        let start = row(margin) + margin;
        let mut nodes = [[0u16; 16]; 16];
        for lookup in &self.lookups {
            for offset in &lookup.offsets {
                let (cells, _) = field.0[start - NORTH_WEST + offset..][..SIDE * 16].as_chunks();
                for (nodes, cells) in nodes.iter_mut().zip::<&[[u16; 16]]>(cells) {
                    let mut row = *nodes;
                    for x in 0..SIDE.next_multiple_of(8) {
                        row[x] = row[x].wrapping_mul(self.states).wrapping_add(cells[x]);
                    }
                    *nodes = row;
                }
            }
            for nodes in &mut nodes[..SIDE] {
                for node in &mut nodes[..SIDE] {
                    *node = lookup.table[usize::from(*node)];
                }
            }
        }
        field.0[start..][..SIDE * 16].copy_from_slice(nodes[..SIDE].as_flattened());
    }
}
