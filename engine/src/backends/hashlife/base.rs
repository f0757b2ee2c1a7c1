//! The base case: four leaves in, their centre some generations later out.

use bytemuck::{cast_slice, cast_slice_mut};

use crate::backends::backend::Context;
use crate::kernel::{
    BitRule, Evolve, LEAF_WORDS, Lanes, MAX_PLANES, Marks, Plane, TableKernel, VectorWork,
};
use crate::rule::Dynamics;
use crate::tree::{Cursors, Full, Heap, Key, Layout, NodeId};
use crate::{Kernel, Rule};

/// Leaves computed before any is interned, so that their searches' cache misses overlap.
const GROUP: usize = 16;

/// A rule, compiled for one instruction set.
pub(crate) struct Base {
    pub(crate) kernel: Kernel,
    stepper: Stepper,
}

enum Stepper {
    Bits(Box<BitRule>),
    Table(Box<TableKernel>, Layout),
}

/// Room for a group of new leaves, on cache-line boundaries, and for one block.
#[repr(C)]
pub(super) struct Scratch {
    planes: [Plane; MAX_PLANES],
    leaves: [u32; GROUP * Layout::MAX_WORDS],
}

impl Default for Scratch {
    fn default() -> Scratch {
        Scratch {
            planes: Default::default(),
            leaves: [0; _],
        }
    }
}

impl Base {
    /// The context's rule, compiled once for its store.
    pub(crate) fn of(context: &Context) -> std::sync::Arc<Base> {
        (context.store).compiled(|| Base::new(context.rule, context.store.kernel()))
    }

    fn new(rule: &Rule, kernel: Kernel) -> Base {
        let stepper = match rule.dynamics() {
            Dynamics::Bits { tables, states } => {
                Stepper::Bits(Box::new(BitRule::new(tables, *states)))
            }
            &Dynamics::Marked {
                ref tables,
                neighbours,
                variant,
            } => {
                let marks = Marks {
                    variant,
                    neighbours,
                };
                Stepper::Bits(Box::new(BitRule::marked(tables, marks)))
            }
            Dynamics::VonNeumann(author) => Stepper::Bits(Box::new(BitRule::von_neumann(*author))),
            Dynamics::Ranged(_) => unreachable!("no back end that needs a base case runs it"),
            Dynamics::Table(tree) => {
                let layout = Layout::Bytes((rule.states().max(2) - 1).ilog2() as usize + 1);
                Stepper::Table(Box::new(TableKernel::new(tree, kernel)), layout)
            }
        };
        Base { kernel, stepper }
    }

    pub(crate) fn layout(&self) -> Layout {
        match &self.stepper {
            Stepper::Bits(rule) => Layout::Planes(rule.planes()),
            Stepper::Table(_, layout) => *layout,
        }
    }

    /// The rule, unless it is a table.
    pub(crate) fn bit_rule(&self) -> Option<&BitRule> {
        match &self.stepper {
            Stepper::Bits(rule) => Some(rule),
            Stepper::Table(..) => None,
        }
    }
}

/// A batch of base cases.
pub(super) struct Cases<'a> {
    pub(super) base: &'a Base,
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
    type Output = Result<(), Full>;

    #[inline(always)]
    fn run<V: Lanes>(self) -> Result<(), Full> {
        // Life has its own copy of the loop, with a constant size of leaf.
        match self.base.bit_rule() {
            Some(rule) if rule.is_life() => self.each::<V, true>(LEAF_WORDS),
            _ => {
                let words = self.base.layout().words();
                self.each::<V, false>(words)
            }
        }
    }
}

impl Cases<'_> {
    #[inline(always)]
    fn each<V: Lanes, const LIFE: bool>(self, words: usize) -> Result<(), Full> {
        let Cases {
            base,
            heap,
            generations,
            odd,
            ..
        } = self;
        let (
            store,
            Scratch {
                planes,
                leaves: new_leaves,
            },
        ) = (heap.store(), self.scratch);
        for (keys, results) in self.keys.chunks(GROUP).zip(self.results.chunks_mut(GROUP)) {
            let mut hashes = [0; GROUP];
            for (i, key) in keys.iter().enumerate() {
                let [nw, ne, sw, se] = key.quad();
                let leaves = [
                    store.words(nw),
                    store.words(ne),
                    store.words(sw),
                    store.words(se),
                ];
                let leaf = &mut new_leaves[i * words..][..words];
                match &base.stepper {
                    _ if LIFE => {
                        let block = V::life(load_plane::<V>(leaves, 0), generations);
                        V::to_leaf(&block, &mut leaf.as_chunks_mut().0[0]);
                    }
                    Stepper::Bits(rule) => {
                        let planes = &mut planes[..rule.planes()];
                        for (number, plane) in planes.iter_mut().enumerate() {
                            plane.store(&load_plane::<V>(leaves, number));
                        }
                        Evolve {
                            rule,
                            planes,
                            odd,
                            generations,
                            keep: None,
                        }
                        .on(base.kernel);
                        for (plane, words) in planes.iter().zip(leaf.as_chunks_mut().0) {
                            V::to_leaf(&plane.load(), words);
                        }
                    }
                    Stepper::Table(table, _) => step_bytes(table, leaves, generations, leaf),
                }
                hashes[i] = heap.announce_leaf(leaf);
                if i > 0 {
                    heap.expect_leaf(hashes[i - 1]);
                }
            }
            for (i, result) in results.iter_mut().enumerate().take(keys.len()) {
                let leaf = &new_leaves[i * words..][..words];
                *result = heap.intern_leaf(self.cursors, leaf, hashes[i])?;
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn load_plane<V: Lanes>([nw, ne, sw, se]: [&[u32]; 4], plane: usize) -> [V; 8] {
    V::from_leaves([
        &nw.as_chunks().0[plane],
        &ne.as_chunks().0[plane],
        &sw.as_chunks().0[plane],
        &se.as_chunks().0[plane],
    ])
}

#[inline(always)]
fn step_bytes(table: &TableKernel, leaves: [&[u32]; 4], generations: u32, centre: &mut [u32]) {
    let leaves: [&[u8; 64]; 4] = leaves.map(|words| &cast_slice(words)[0]);
    let centre: &mut [u8; 64] = &mut cast_slice_mut(centre)[0];
    if generations > 0 {
        *centre = table.step(leaves, generations);
        return;
    }
    for (half_row, cells) in centre.chunks_exact_mut(4).enumerate() {
        let (x, y) = (4 + half_row % 2 * 4, 4 + half_row / 2);
        cells.copy_from_slice(&leaves[y / 8 * 2 + x / 8][y % 8 * 8 + x % 8..][..4]);
    }
}
