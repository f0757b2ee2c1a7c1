//! Lookups in tables with 16-bit indices, which the compiler computes in vectors on any processor.
//!
//! One table holds a whole von Neumann rule of up to nine states. It is larger than the first-level
//! cache, but a pattern uses few of its entries.
//!
//! The loads are most of the cost, so where few cells are beside a change, only those are looked up.

use super::stage::{Stage, stages};
use super::{Field, NORTH_WEST, row};
use crate::rule::DecisionTree;

/// As many as a `u16` can index, so that no lookup needs a bounds check.
const ENTRIES: usize = 1 << 16;

/// A list of cells is followed if it has at most so many eighths of them.
const SPARSE_EIGHTHS: usize = 5;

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
        // As if all had been empty: an empty neighbourhood stays so.
        let mut before = Some([0; 256]);
        if generations > 3 {
            self.generation::<14>(&mut field, &mut before);
        }
        if generations > 2 {
            self.generation::<12>(&mut field, &mut before);
        }
        if generations > 1 {
            self.generation::<10>(&mut field, &mut before);
        }
        self.generation::<8>(&mut field, &mut before);
        field.centre(|state| state as u8)
    }

    /// Advances the square of this side in the middle of the field, and notes what was `before`.
    /// That is `None` once the block has proved too busy for a comparison to pay.
    #[inline(always)]
    fn generation<const SIDE: usize>(
        &self,
        field: &mut Field<u16>,
        before: &mut Option<[u16; 256]>,
    ) {
        let margin = 8 - SIDE / 2;
        let start = row(margin) + margin;
        let now: &[u16; 256] = field.0[row(0)..].first_chunk().expect("within the field");
        let mut due = [!0; 4];
        if let Some(before) = before {
            due = beside_changes(before, now, margin);
            *before = *now;
        }
        let count: u32 = due.iter().map(|cells| cells.count_ones()).sum();
        if count == 0 {
            return;
        }
        let is_sparse = 8 * count as usize <= SPARSE_EIGHTHS * SIDE * SIDE;
        // The first generation's count is of the cells that live, and says nothing of the next.
        if !is_sparse && SIDE < 14 {
            *before = None;
        }
        // Counted from the square's corner.
        let (mut places, mut listed) = ([0_u8; 256], 0_u8);
        for (word, mut cells) in due.into_iter().enumerate().filter(|_| is_sparse) {
            while cells != 0 {
                places[usize::from(listed)] =
                    (64 * word + cells.trailing_zeros() as usize - 17 * margin) as u8;
                (listed, cells) = (listed + 1, cells & (cells - 1));
            }
        }
        let places = &places[..listed.into()];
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
            if is_sparse {
                for &place in places {
                    let node = &mut nodes.as_flattened_mut()[usize::from(place)];
                    *node = lookup.table[usize::from(*node)];
                }
                continue;
            }
            for nodes in &mut nodes[..SIDE] {
                for node in &mut nodes[..SIDE] {
                    *node = lookup.table[usize::from(*node)];
                }
            }
        }
        if !is_sparse {
            field.0[start..][..SIDE * 16].copy_from_slice(nodes[..SIDE].as_flattened());
        }
        for place in places.iter().map(|&place| usize::from(place)) {
            field.0[start + place] = nodes.as_flattened()[place];
        }
    }
}

/// A bit for each cell that is `margin` from the edges or more, and sees one that has changed.
#[inline(always)]
fn beside_changes(before: &[u16; 256], now: &[u16; 256], margin: usize) -> [u64; 4] {
    let mut flags = [0_u8; 256];
    for (at, flag) in flags.iter_mut().enumerate() {
        *flag = u8::from(before[at] != now[at]);
    }
    let mut halves = [0_u8; 32];
    for (half, flags) in flags.as_chunks().0.iter().enumerate() {
        halves[half] = (u64::from_le_bytes(*flags).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
    }
    let changed = |y: usize| u16::from_le_bytes([halves[2 * y], halves[2 * y + 1]]);
    let mut due = [0; 4];
    for y in margin..16 - margin {
        let columns = changed(y - 1) | changed(y) | changed(y + 1);
        let cells = (columns << 1 | columns | columns >> 1) & (!0 << (2 * margin) >> margin);
        due[y / 4] |= u64::from(cells) << (y % 4 * 16);
    }
    due
}
