//! Stepping only the rows of a block that can change, for Generations and for two-state rules but Life.
//!
//! Each generation overwrites the one before the last. Where a row and its two neighbours came out
//! as they were, so would the next row there, and it is skipped. In ash, that is most rows. The rest
//! are stepped in runs of as many as a register holds, each from the first row that is still due.
//!
//! Which rows are due is known only when the generation before has been stored and compared. So
//! several blocks take turns at a generation, and the processor works on one while it waits for
//! another.

use super::circuit::Native;
use super::lanes::{self, ROW_WORDS};
use super::{Bits, Kernel, Lanes, MAX_PLANES, Plane, prices};

/// A block's rows in order, and room for a run that starts in the last of them.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Rows([u64; ROW_WORDS]);

/// Two generations of every layer of the blocks that take turns. It is never cleared.
pub(super) struct Room([Rows; 4 * MAX_PLANES]);

impl Room {
    pub(super) const fn new() -> Room {
        Room([Rows([0; _]); _])
    }
}

impl Rows {
    #[inline(always)]
    fn run(&self, y: usize) -> &[u64; 8] {
        lanes::first(&self.0[y % 64..])
    }

    #[inline(always)]
    fn run_mut(&mut self, y: usize) -> &mut [u64; 8] {
        self.0[y % 64..].first_chunk_mut().expect("within the room")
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

/// What is to be done to each block.
#[derive(Clone, Copy)]
pub(super) struct Steps<'a> {
    /// The rule of the first generation and of the second, and whether they differ.
    pub(super) codes: [&'a Native; 2],
    pub(super) alternates: bool,
    /// The highest state.
    pub(super) last: u16,
    pub(super) generations: u32,
    /// Whether each quarter of a block has a rim of its own.
    pub(super) in_quarters: bool,
}

/// Steps blocks that have at most [`MAX_PLANES`] planes in all, but for those with a bit in `done`.
///
/// The first of the `LAYERS` has the cells in state 1. With two states that is all. Otherwise a
/// block's planes follow. `traces` is for a single block: it gets the cells that were in state 1 in
/// any generation, and those that were in all.
///
/// Returns the work that it took.
#[cfg_attr(target_family = "wasm", inline(never))]
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub(super) fn evolve<V: Lanes, const LAYERS: usize>(
    planes: &mut [Plane],
    done: u8,
    steps: Steps,
    room: &mut Room,
    traces: Option<&mut [Plane; 2]>,
) -> f64 {
    let first = usize::from(LAYERS > 1);
    let count = planes.len() / (LAYERS - first);
    let blocks = &mut room.0.as_chunks_mut::<LAYERS>().0.as_chunks_mut::<2>().0[..count];
    let mut occupied = [0; MAX_PLANES];
    for (number, (block, planes)) in (blocks.iter_mut())
        .zip(planes.chunks_exact(LAYERS - first))
        .enumerate()
    {
        if done >> number & 1 == 0 {
            occupied[number % MAX_PLANES] = spread::<V, LAYERS>(planes, block);
        }
    }
    let mut changed = occupied;
    let mut rows_stepped = 0;
    let mut seen = traces.is_some().then(|| [blocks[0][0][0]; 2]);
    for generation in 1..=steps.generations {
        // The columns, and the rows, that the rim has not spoilt.
        let valid = match steps.in_quarters {
            true => u64::from(u32::MAX << (2 * generation) >> generation) * (1 << 32 | 1),
            false => !0 << (2 * generation) >> generation,
        };
        let native = steps.codes[(generation as usize - 1) % 2];
        let wakes_all = steps.alternates && generation == 2;
        for (([even, odd], changed), occupied) in blocks.iter_mut().zip(&mut changed).zip(occupied)
        {
            let (source, target) = match generation % 2 {
                1 => (&*even, odd),
                _ => (&*odd, even),
            };
            let rows = *changed | if wakes_all { occupied } else { 0 };
            let due = (rows << 1 | rows | rows >> 1) & valid;
            rows_stepped += due.count_ones();
            *changed = valid
                & match (LAYERS, V::KERNEL, &native.bytes, &mut seen) {
                    _ if due == 0 => 0,
                    (1, Kernel::Avx512, Some(bytes), None) => {
                        let (source, target) = (&source[0].0, &mut target[0].0);
                        V::look_up(source, target, due, valid, bytes)
                    }
                    #[cfg(target_family = "wasm")]
                    (1, .., None) => {
                        (native.code).step_due(&source[0].0, &mut target[0].0, due, valid)
                    }
                    (.., seen) => {
                        let layers = (source, target);
                        step::<V, LAYERS>(layers, [due, valid], native, steps.last, seen.as_mut())
                    }
                };
        }
    }
    for (number, (block, planes)) in (blocks.iter())
        .zip(planes.chunks_exact_mut(LAYERS - first))
        .enumerate()
    {
        if done >> number & 1 == 0 {
            for (rows, plane) in block[steps.generations as usize % 2][first..]
                .iter()
                .zip(planes)
            {
                rows.store::<V>(plane);
            }
        }
    }
    if let (Some([in_any, in_all]), Some([ever, always])) = (traces, &seen) {
        ever.store::<V>(in_any);
        always.store::<V>(in_all);
    }
    let planes_turned = (count - done.count_ones() as usize) * LAYERS;
    let row_work = steps.codes[0].row_work + prices::ROW * LAYERS as f64;
    f64::from(rows_stepped) * row_work + planes_turned as f64 * prices::TRANSPOSITION
}

/// Lays a block out in rows, as if its past had been its present: a row that then stays as it was
/// is still. Returns the rows that are not empty.
#[inline(always)]
fn spread<V: Lanes, const LAYERS: usize>(planes: &[Plane], block: &mut [[Rows; LAYERS]; 2]) -> u64 {
    let (first, mut occupied) = (usize::from(LAYERS > 1), 0);
    for layer in first..LAYERS {
        let turned = V::transpose(planes[layer - first].load());
        for (j, rows) in turned.into_iter().enumerate() {
            occupied |= u64::from(rows.nonzero_lanes()) << (8 * j);
            let live = match layer {
                0 | 1 => rows,
                _ => V::from_array(*block[0][0].run(8 * j)).without(rows),
            };
            for layers in &mut *block {
                *layers[0].run_mut(8 * j) = live.to_array();
                *layers[layer].run_mut(8 * j) = rows.to_array();
            }
        }
    }
    occupied
}

/// One generation of the `due` rows. Returns the rows of the target that changed in these `columns`.
#[inline(always)]
fn step<V: Lanes, const LAYERS: usize>(
    (source, target): (&[Rows; LAYERS], &mut [Rows; LAYERS]),
    [mut due, columns]: [u64; 2],
    native: &Native,
    last: u16,
    mut seen: Option<&mut [Rows; 2]>,
) -> u64 {
    let (run, columns, mut changed) = ((1 << (8 / V::PARTS)) - 1, [columns; 8], 0);
    while due != 0 {
        let (y, live) = (due.trailing_zeros() as usize, &source[0]);
        due &= !(run << y);
        let around = &live.0[(y + 63) % 64..];
        let mut next = [V::call(&native.code, [around, &around[1..], &around[2..]]); LAYERS];
        if LAYERS > 1 {
            age::<V, LAYERS>(source, y, last, &mut next);
        }
        let mut changes = V::load_part(&[0; 8], 0);
        for (layer, &rows) in next.iter().enumerate() {
            if layer > 0 || LAYERS == 1 {
                changes = changes | (rows ^ V::load_part(target[layer].run(y), 0));
            }
            V::store_part(rows, target[layer].run_mut(y), 0);
        }
        changed |= u64::from((changes & V::load_part(&columns, 0)).nonzero_lanes()) << y;
        if let Some([ever, always]) = &mut seen {
            V::store_part(next[0] | V::load_part(ever.run(y), 0), ever.run_mut(y), 0);
            let in_all = next[0] & V::load_part(always.run(y), 0);
            V::store_part(in_all, always.run_mut(y), 0);
        }
    }
    changed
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
