//! Stepping only the rows of a block that can change, for Generations and for two-state rules but Life.
//!
//! Each generation overwrites the one before the last. Where a row and its two neighbours came out
//! as they were, so would the next row there, and it is skipped. In ash, that is most rows. The rest
//! are stepped in runs of as many as a register holds, each from the first row that is still due.

use super::circuit::Native;
use super::{Bits, Kernel, Lanes, Plane, lanes};

/// A block's rows in order, and room for a run that starts in the last of them.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Rows([u64; 80]);

impl Rows {
    #[inline(always)]
    fn run(&self, y: usize) -> &[u64; 8] {
        self.0[y..].first_chunk().expect("within the room")
    }

    #[inline(always)]
    fn run_mut(&mut self, y: usize) -> &mut [u64; 8] {
        self.0[y..].first_chunk_mut().expect("within the room")
    }

    #[inline(always)]
    fn store<V: Lanes>(&self, plane: &mut Plane) {
        let mut block = [V::splat(0); 8];
        for (j, rows) in block.iter_mut().enumerate() {
            *rows = V::from_array(*self.run(8 * j));
        }
        plane.store(&V::transpose(block));
    }
}

/// Steps a block by each of `codes` in turn. `alternates` says whether they differ.
///
/// The first of the `LAYERS` has the cells in state 1. With two states that is all. Otherwise the
/// block's planes follow, and `last` is the highest state. `traces` gets the cells that were in
/// state 1 in any generation, and those that were in all.
#[inline(always)]
pub(super) fn evolve<V: Lanes, const LAYERS: usize>(
    planes: &mut [Plane],
    codes: [&Native; 2],
    (alternates, last): (bool, u16),
    generations: u32,
    traces: Option<&mut [Plane; 2]>,
) {
    let first = usize::from(LAYERS > 1);
    let (mut source, mut changed) = ([Rows([0; _]); LAYERS], 0);
    for layer in first..LAYERS {
        for (j, rows) in V::transpose(planes[layer - first].load())
            .into_iter()
            .enumerate()
        {
            *source[layer].run_mut(8 * j) = rows.to_array();
            changed |= u64::from(rows.nonzero_lanes()) << (8 * j);
            if layer > 0 {
                let live = if layer == 1 {
                    rows
                } else {
                    V::from_array(*source[0].run(8 * j)).without(rows)
                };
                *source[0].run_mut(8 * j) = live.to_array();
            }
        }
    }
    // As if the past had been the present: a row that then stays as it was is still.
    let mut target = source;
    let [mut ever, mut always] = [source[0]; 2];
    let (mut source, mut target, occupied) = (&mut source, &mut target, changed);
    let run = (1 << (8 / V::PARTS)) - 1;
    for generation in 1..=generations {
        // The columns, and the rows, that the rim has not spoilt.
        let valid = !0 << (2 * generation) >> generation;
        if alternates && generation == 2 {
            changed |= occupied;
        }
        let mut due = (changed << 1 | changed | changed >> 1) & valid;
        let (Native { code, bytes }, columns) = (codes[(generation as usize - 1) % 2], [valid; 8]);
        changed = 0;
        if let (1, Kernel::Avx512, Some(bytes), None) = (LAYERS, V::KERNEL, bytes, &traces) {
            let rows = target[0].0.first_chunk_mut().expect("within the room");
            changed = V::look_up(
                lanes::first(&source[0].0),
                rows,
                std::mem::take(&mut due),
                valid,
                bytes,
            );
        }
        while due != 0 {
            let (y, live) = ((due.trailing_zeros() as usize).max(1), &source[0]);
            due &= !(run << y);
            let mut next = [V::call(code, [live.run(y - 1), live.run(y), live.run(y + 1)]); LAYERS];
            if LAYERS > 1 {
                age::<V, LAYERS>(source, y, last, &mut next);
            }
            let mut changes = V::load_part(&[0; 8], 0);
            for (layer, &rows) in next.iter().enumerate() {
                if layer >= first {
                    changes = changes | (rows ^ V::load_part(target[layer].run(y), 0));
                }
                V::store_part(rows, target[layer].run_mut(y), 0);
            }
            changed |= u64::from((changes & V::load_part(&columns, 0)).nonzero_lanes()) << y;
            if traces.is_some() {
                V::store_part(next[0] | V::load_part(ever.run(y), 0), ever.run_mut(y), 0);
                V::store_part(
                    next[0] & V::load_part(always.run(y), 0),
                    always.run_mut(y),
                    0,
                );
            }
        }
        changed &= valid;
        std::mem::swap(&mut source, &mut target);
    }
    for layer in first..LAYERS {
        source[layer].store::<V>(&mut planes[layer - first]);
    }
    if let Some([in_any, in_all]) = traces {
        ever.store::<V>(in_any);
        always.store::<V>(in_all);
    }
}

/// Generations, for the run from row `y`: turns what the two-state rule says into the next layers.
#[inline(always)]
fn age<V: Lanes, const LAYERS: usize>(
    layers: &[Rows; LAYERS],
    y: usize,
    last: u16,
    next: &mut [V::Part; LAYERS],
) {
    let (mut occupied, mut expiring) = (V::load_part(&[0; 8], 0), V::load_part(&[!0; 8], 0));
    for layer in 1..LAYERS {
        next[layer] = V::load_part(layers[layer].run(y), 0);
        occupied = occupied | next[layer];
        if last >> (layer - 1) & 1 == 1 {
            expiring = expiring & next[layer];
        }
    }
    let (stays, born) = (
        V::load_part(layers[0].run(y), 0) & next[0],
        next[0].without(occupied),
    );
    let mut carry = occupied.without(stays) | born;
    next[0] = stays | born;
    for cells in &mut next[1..] {
        (*cells, carry) = ((*cells ^ carry).without(expiring), *cells & carry);
    }
}
