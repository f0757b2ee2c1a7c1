//! Hashlife's base case for rule tables: 16x16 cells of one byte each, stepped up to four times.
//!
//! A decision tree is a chain of lookups, `node = layer[node * states + state]`, and every cell
//! takes the same chain. So each lookup is done for the whole block before the next, in the first
//! of three ways that suits the rule and the processor:
//!
//! | Way | A lookup | Suits |
//! |---|---|---|
//! | `shuffle` | A byte shuffle for 16 to 64 cells, for each page of the table | Small trees |
//! | `direct` | A load for each cell, from a table that stands for several layers | Most others |
//! | `walk` | One cell at a time | Any table, even one with no tree |
//!
//! Only the cells that the centre depends on are computed: 14x14, then 12x12, 10x10 and 8x8.

#[cfg(target_arch = "aarch64")]
mod arm;
mod direct;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod shuffle;
mod stage;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::sync::Arc;

use super::Kernel;
use crate::rule::Transitions;
#[cfg(target_arch = "aarch64")]
use arm::Shuffler;
use direct::Direct;
#[cfg(target_arch = "x86_64")]
use x86::Shuffler;

/// No other processor shuffles.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
enum Shuffler {}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
impl Shuffler {
    fn new(_: &crate::rule::DecisionTree, _: Kernel) -> Option<Shuffler> {
        None
    }

    fn step(&self, _: [&[u8; 64]; 4], _: u32) -> [u8; 64] {
        match *self {}
    }
}

/// A rule table, compiled for one instruction set.
pub(crate) struct TableKernel(Way);

enum Way {
    Shuffle(Shuffler),
    Direct(Direct),
    Walk(Arc<Transitions>),
}

impl TableKernel {
    pub(crate) fn new(transitions: &Arc<Transitions>, kernel: Kernel) -> Self {
        let walk = Way::Walk(Arc::clone(transitions));
        let Transitions::Tree(tree) = &**transitions else {
            return TableKernel(walk);
        };
        if let Some(shuffler) = Shuffler::new(tree, kernel) {
            return TableKernel(Way::Shuffle(shuffler));
        }
        TableKernel(Direct::new(tree).map_or(walk, Way::Direct))
    }

    /// About the work of a generation in [`step`](Self::step).
    pub(crate) fn generation_work(&self) -> f64 {
        match &self.0 {
            Way::Shuffle(_) => 75.0,
            Way::Direct(_) => 230.0,
            Way::Walk(_) => 2000.0,
        }
    }

    /// The centre 8x8 of the 16x16 made of [nw, ne, sw, se], after 1 to 4 generations.
    #[inline(always)]
    pub(crate) fn step(&self, leaves: [&[u8; 64]; 4], generations: u32) -> [u8; 64] {
        debug_assert!((1..=4).contains(&generations));
        match &self.0 {
            Way::Shuffle(shuffler) => shuffler.step(leaves, generations),
            Way::Direct(direct) => direct.step(leaves, generations),
            Way::Walk(transitions) => walk(transitions, leaves, generations),
        }
    }
}

/// 16x16 cells in row order, between spare rows. Whole rows are computed at once, and the
/// cells at their ends read past them: what those get is a valid state, and is never used.
#[repr(align(64))]
struct Field<T>([T; 24 * 16]);

impl<T: Copy + Default + From<u8>> Field<T> {
    #[inline(always)]
    fn new(leaves: [&[u8; 64]; 4]) -> Self {
        let mut field = Field([T::default(); 24 * 16]);
        for y in 0..16 {
            for half in 0..2 {
                let from = &leaves[y / 8 * 2 + half][y % 8 * 8..][..8];
                let to = &mut field.0[row(y) + half * 8..][..8];
                to.iter_mut()
                    .zip(from)
                    .for_each(|(to, &from)| *to = from.into());
            }
        }
        field
    }

    #[inline(always)]
    fn centre(&self, state: impl Fn(T) -> u8) -> [u8; 64] {
        let mut centre = [0; 64];
        for (y, to) in centre.chunks_exact_mut(8).enumerate() {
            let from = &self.0[row(y + 4) + 4..][..8];
            to.iter_mut()
                .zip(from)
                .for_each(|(to, &from)| *to = state(from));
        }
        centre
    }
}

/// Where row `y` starts in a [`Field`].
const fn row(y: usize) -> usize {
    (y + 4) * 16
}

/// How far from a cell its north-west neighbour is in a [`Field`].
const NORTH_WEST: usize = 17;

/// How far past the north-west neighbour a cell of the neighbourhood is in a [`Field`].
const fn offset(cell: usize) -> usize {
    cell / 3 * 16 + cell % 3
}

fn walk(transitions: &Transitions, leaves: [&[u8; 64]; 4], generations: u32) -> [u8; 64] {
    let mut field = Field::<u8>::new(leaves);
    for margin in 5 - generations as usize..5 {
        let old = field.0;
        for y in margin..16 - margin {
            for at in row(y) + margin..row(y) + 16 - margin {
                field.0[at] = match std::array::from_fn(|i| old[at - NORTH_WEST + offset(i)]) {
                    [0, 0, 0, 0, 0, 0, 0, 0, 0] => 0,
                    cells => transitions.next(cells),
                };
            }
        }
    }
    field.centre(|state| state)
}

#[cfg(test)]
mod tests;
