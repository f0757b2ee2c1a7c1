//! The base case: four leaves in, their centre some generations later out.

use bytemuck::{cast_mut, cast_ref};

use crate::backends::compiled::{CompiledRule, Stepper};
use crate::backends::learned::LearnedRule;
use crate::kernel::{
    BitRule, Evolve, LEAF_WORDS, Lanes, MAX_PLANES, Plane, SMALL_LEAF_WORDS, TableKernel,
    VectorWork,
};
use crate::tree::{Cursors, Full, Heap, Key, Layout, NodeId, Store};

/// Leaves computed before any is interned, so that their searches' cache misses overlap.
const GROUP: usize = 32;

/// Room for a group of new leaves, on cache-line boundaries, and for the blocks that make them.
#[repr(C)]
pub(super) struct Scratch {
    planes: [Plane; MAX_PLANES],
    leaves: [u32; GROUP * MAX_PLANES * SMALL_LEAF_WORDS],
}

impl Default for Scratch {
    fn default() -> Scratch {
        Scratch {
            planes: Default::default(),
            leaves: [0; _],
        }
    }
}

/// A batch of base cases.
pub(super) struct Cases<'a> {
    pub(super) rule: &'a CompiledRule,
    pub(super) heap: &'a Heap,
    pub(super) cursors: &'a mut Cursors,
    pub(super) scratch: &'a mut Scratch,
    pub(super) keys: &'a [Key],
    /// Filled from the front; after an error, the rest is as it was.
    pub(super) results: &'a mut [NodeId],
    pub(super) generations: u32,
    pub(super) odd: bool,
}

impl VectorWork for Cases<'_> {
    /// The work of the kernel.
    type Output = Result<f64, Full>;

    #[inline(always)]
    fn run<V: Lanes>(mut self) -> Result<f64, Full> {
        let store = self.heap.store();
        let generations = self.generations;
        let results = std::mem::take(&mut self.results);
        let mut work = 0.0;
        for (keys, results) in self.keys.chunks(GROUP).zip(results.chunks_mut(GROUP)) {
            let steps = keys.len() as f64 * f64::from(generations);
            // Each arm has its own copy of the loops, in which the size of a leaf is mostly a constant.
            match (&self.rule.stepper, store.layout()) {
                (Stepper::Table(table), _) => {
                    let new_leaves = self.scratch.leaves.as_chunks_mut::<16>().0;
                    for (key, leaf) in keys.iter().zip(new_leaves) {
                        step_bytes(table, leaves::<16>(store, key, 0), generations, leaf);
                    }
                    work += steps * table.generation_work();
                    self.intern(16, results)?;
                }
                (Stepper::Learned(_), _) => unreachable!("it has no kernel"),
                (Stepper::Bits(_), Layout::Planes(_)) => {
                    for (key, leaf) in keys.iter().zip(self.scratch.leaves.as_chunks_mut().0) {
                        *leaf = V::life_leaves(leaves(store, key, 0), generations);
                    }
                    work += steps * V::KERNEL.life_work();
                    self.intern(LEAF_WORDS, results)?;
                }
                (Stepper::Bits(rule), _) if rule.is_life() => {
                    let pairs = self.scratch.leaves.as_chunks_mut().0.as_chunks_mut().0;
                    for (keys, pair) in keys.chunks(2).zip(pairs) {
                        let squares = [
                            leaves(store, &keys[0], 0),
                            leaves(store, &keys[keys.len() - 1], 0),
                        ];
                        *pair = V::life_squares(squares, generations);
                    }
                    work += steps * V::KERNEL.life_work() / 4.0;
                    self.intern(SMALL_LEAF_WORDS, results)?;
                }
                (Stepper::Bits(rule), Layout::SmallPlanes(1)) => {
                    work += self.step_quarters::<V>(rule, 1, keys);
                    self.intern(SMALL_LEAF_WORDS, results)?;
                }
                (Stepper::Bits(rule), layout) => {
                    work += self.step_quarters::<V>(rule, layout.planes(), keys);
                    self.intern(layout.words(), results)?;
                }
            }
        }
        Ok(work)
    }
}

impl Cases<'_> {
    /// As [`run`](VectorWork::run), for a learned rule. Results that it cannot tell yet stay as they were.
    pub(super) fn look_up(self, rule: &LearnedRule) -> Result<f64, Full> {
        let mut lookup = rule.lookup();
        for (key, result) in self.keys.iter().zip(self.results) {
            let square = leaves(self.heap.store(), key, 0);
            if let Some(leaf) = lookup.centre(square, self.generations) {
                let hash = self.heap.announce_leaf(&leaf);
                *result = self.heap.intern_leaf(self.cursors, &leaf, hash)?;
            }
        }
        Ok(self.keys.len() as f64 * f64::from(self.generations) * LearnedRule::STEP_WORK)
    }

    /// Puts the centres of `keys`, whose leaves are small and have `depth` planes, in the scratch.
    /// Returns the work of the kernel.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn step_quarters<V: Lanes>(&mut self, rule: &BitRule, depth: usize, keys: &[Key]) -> f64 {
        let store = self.heap.store();
        let Scratch {
            planes,
            leaves: new,
        } = &mut *self.scratch;
        let together = 4 * (MAX_PLANES / depth);
        let new = new.as_chunks_mut().0.chunks_mut(together * depth);
        let mut work = 0.0;
        for (keys, new) in keys.chunks(together).zip(new) {
            let planes = &mut planes[..keys.len().div_ceil(4) * depth];
            for (keys, planes) in keys.chunks(4).zip(planes.chunks_exact_mut(depth)) {
                for (number, plane) in planes.iter_mut().enumerate() {
                    let mut all = [&[0; SMALL_LEAF_WORDS]; 16];
                    for (quarter, key) in all.as_chunks_mut().0.iter_mut().zip(keys) {
                        *quarter = leaves(store, key, number);
                    }
                    plane.set_quarters::<V>(all);
                }
            }
            work += Evolve {
                rule,
                planes,
                odd: self.odd,
                generations: self.generations,
                keep: None,
            }
            .in_quarters_on(self.rule.kernel);
            for (planes, new) in planes.chunks_exact(depth).zip(new.chunks_mut(4 * depth)) {
                for (number, plane) in planes.iter().enumerate() {
                    for (quarter, centre) in plane.centres::<V>().into_iter().enumerate() {
                        new[quarter * depth + number] = centre;
                    }
                }
            }
        }
        work
    }

    /// Finds or makes the leaves in the scratch, which have so many `words`.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn intern(&mut self, words: usize, results: &mut [NodeId]) -> Result<(), Full> {
        let leaves = self.scratch.leaves.chunks_exact(words);
        let mut hashes = [0; GROUP];
        let hashes = &mut hashes[..results.len()];
        for (hash, leaf) in hashes.iter_mut().zip(leaves.clone()) {
            *hash = self.heap.announce_leaf(leaf);
        }
        hashes.iter().for_each(|&hash| self.heap.expect_leaf(hash));
        for ((result, leaf), &hash) in results.iter_mut().zip(leaves).zip(&*hashes) {
            *result = self.heap.intern_leaf(self.cursors, leaf, hash)?;
        }
        Ok(())
    }
}

/// Part `number` of each of a key's leaves, in parts of so many words.
#[inline(always)]
fn leaves<'a, const WORDS: usize>(
    store: &'a Store,
    key: &Key,
    number: usize,
) -> [&'a [u32; WORDS]; 4] {
    let [nw, ne, sw, se] = key.quad();
    [
        &store.words(nw).as_chunks().0[number],
        &store.words(ne).as_chunks().0[number],
        &store.words(sw).as_chunks().0[number],
        &store.words(se).as_chunks().0[number],
    ]
}

#[inline(always)]
fn step_bytes(
    table: &TableKernel,
    leaves: [&[u32; 16]; 4],
    generations: u32,
    centre: &mut [u32; 16],
) {
    let leaves: [&[u8; 64]; 4] = leaves.map(cast_ref);
    let centre: &mut [u8; 64] = cast_mut(centre);
    if generations > 0 {
        *centre = table.step(leaves, generations);
        return;
    }
    for (half_row, cells) in centre.chunks_exact_mut(4).enumerate() {
        let (x, y) = (4 + half_row % 2 * 4, 4 + half_row / 2);
        cells.copy_from_slice(&leaves[y / 8 * 2 + x / 8][y % 8 * 8 + x % 8..][..4]);
    }
}
