//! Stepping only the rows of a block that can change, for two-state rules other than Life.
//!
//! Each generation overwrites the one before the last. Where a row and its two neighbours came out
//! as they were, so would the next row there, and it is skipped. In ash, that is most rows. The rest
//! are stepped in runs of as many as a register holds, each from the first row that is still due.

use super::native::Code;
use super::{Bits, Lanes, Plane};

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
}

/// Steps a plane by each of `codes` in turn. `alternates` says whether they differ.
#[inline(always)]
pub(super) fn evolve<V: Lanes>(
    plane: &mut Plane,
    codes: [&Code; 2],
    alternates: bool,
    generations: u32,
) {
    let (mut source, mut changed) = (Rows([0; _]), 0);
    for (j, rows) in V::transpose(plane.load()).into_iter().enumerate() {
        *source.run_mut(8 * j) = rows.to_array();
        changed |= u64::from(rows.nonzero_lanes()) << (8 * j);
    }
    // As if the past had been the present: a row that then stays as it was is still.
    let mut target = source;
    let (mut source, mut target, occupied) = (&mut source, &mut target, changed);
    let run = (1 << (8 / V::PARTS)) - 1;
    for generation in 1..=generations {
        // The columns, and the rows, that the rim has not spoilt.
        let valid = !0 << (2 * generation) >> generation;
        if alternates && generation == 2 {
            changed |= occupied;
        }
        let mut due = (changed << 1 | changed | changed >> 1) & valid;
        let (code, columns) = (codes[(generation as usize - 1) % 2], [valid; 8]);
        changed = 0;
        while due != 0 {
            let y = (due.trailing_zeros() as usize).max(1);
            due &= !(run << y);
            let next = V::call(code, [source.run(y - 1), source.run(y), source.run(y + 1)]);
            let changes = (next ^ V::load_part(target.run(y), 0)) & V::load_part(&columns, 0);
            changed |= u64::from(changes.nonzero_lanes()) << y;
            V::store_part(next, target.run_mut(y), 0);
        }
        changed &= valid;
        std::mem::swap(&mut source, &mut target);
    }
    let mut block = [V::splat(0); 8];
    for (j, rows) in block.iter_mut().enumerate() {
        *rows = V::from_array(*source.run(8 * j));
    }
    plane.store(&V::transpose(block));
}
