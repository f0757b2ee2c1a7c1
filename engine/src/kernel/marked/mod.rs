//! History, Super and Investigator on bit planes: plane `p` has bit `p` of each cell's state.
//!
//! The two-state rule decides which cells live, in [`Trace`], and the rest is logic on the planes.
//! Most blocks of a pattern have few of the states, and take a shorter way.

/// The cells of five bits that are in one of these states.
macro_rules! among {
    ($bits:ident; $($state:literal),+) => {
        ($(super::is::<V, $state>(&$bits))|+)
    };
}

mod history;
mod investigator;
mod shortcuts;
mod superset;

use super::lanes::{any, get, put};
use super::logic::{Marks, Scratch};
use super::{BitRule, Evolve, Kernel, Lanes, Plane, VectorWork};
use crate::rule::{Neighbours, Variant};

impl Marks {
    pub(super) fn evolve(self, evolve: Evolve, kernel: Kernel, scratch: &mut Scratch) {
        let block = Block {
            evolve,
            neighbours: self.neighbours,
            kernel,
            scratch,
        };
        match self.variant {
            Variant::Super => kernel.run(superset::Super(block)),
            Variant::Investigator => kernel.run(investigator::Investigator(block)),
            _ => kernel.run(history::History(block)),
        }
    }
}

/// A block, and all that it takes to step it.
struct Block<'a, 'w> {
    evolve: Evolve<'a>,
    neighbours: Neighbours,
    kernel: Kernel,
    scratch: &'w mut Scratch,
}

impl Block<'_, '_> {
    /// The same step, of other cells.
    #[inline(always)]
    fn on<'b>(&'b mut self, planes: &'b mut [Plane]) -> Block<'b, 'b> {
        Block {
            evolve: Evolve {
                planes,
                ..self.evolve
            },
            scratch: self.scratch,
            ..*self
        }
    }

    /// Runs the two-state rule on `live`, from the block's generation `start`.
    #[inline(always)]
    fn trace(
        &mut self,
        live: &mut Plane,
        start: u32,
        generations: u32,
        limits: Option<&Limits>,
    ) -> [Plane; 2] {
        self.kernel.run(Trace {
            rule: self.evolve.rule,
            scratch: self.scratch,
            live,
            odd: self.evolve.odd ^ (start % 2 == 1),
            generations,
            limits,
        })
    }

    /// Where cells may live.
    #[inline(always)]
    fn inside<V: Lanes>(&self, i: usize) -> V {
        match self.evolve.keep {
            Some(keep) => get(keep, i),
            None => V::splat(!0),
        }
    }

    /// Value `i` of each of five planes.
    #[inline(always)]
    fn bits<V: Lanes>(&self, i: usize) -> [V; 5] {
        let planes = &self.evolve.planes[..5];
        let [a, b, c, d, e] = [&planes[0], &planes[1], &planes[2], &planes[3], &planes[4]];
        [get(a, i), get(b, i), get(c, i), get(d, i), get(e, i)]
    }

    #[inline(always)]
    fn set_bits<V: Lanes>(&mut self, i: usize, bits: [V; 5]) {
        for (plane, value) in self.evolve.planes[..5].iter_mut().zip(bits) {
            put(plane, i, value);
        }
    }

    /// Adds to each plane the neighbours of its cells.
    #[inline(always)]
    fn spread<V: Lanes>(&self, planes: &mut [Plane]) {
        for plane in planes {
            // What each row gives to the row below it, to itself, and to the row above it.
            let (mut down, mut level, mut up) = (plane.load::<V>(), plane.load(), plane.load());
            for i in 0..8 {
                let (eastward, westward) = (down[i].shift_left::<1>(), down[i].shift_right::<1>());
                level[i] = down[i] | eastward | westward;
                (down[i], up[i]) = match self.neighbours {
                    Neighbours::Moore => (level[i], level[i]),
                    Neighbours::Hexagonal => (down[i] | eastward, down[i] | westward),
                    Neighbours::VonNeumann => (down[i], down[i]),
                };
            }
            put(plane, 0, down[7].previous_lanes() | level[0] | up[1]);
            for i in 1..7 {
                put(plane, i, down[i - 1] | level[i] | up[i + 1]);
            }
            put(plane, 7, down[6] | level[7] | up[0].next_lanes());
        }
    }
}

/// Where the two-state rule is overruled.
struct Limits {
    /// No cell is alive here.
    barren: Plane,
    /// No cell survives here.
    deadly: Plane,
}

/// Generations of the two-state rule: the one place that calls it. Gives the cells that were alive
/// in any of them, and those that were alive in all, the start included.
struct Trace<'a> {
    rule: &'a BitRule,
    scratch: &'a mut Scratch,
    live: &'a mut Plane,
    odd: bool,
    generations: u32,
    limits: Option<&'a Limits>,
}

impl VectorWork for Trace<'_> {
    type Output = [Plane; 2];

    #[inline(always)]
    fn run<V: Lanes>(self) -> [Plane; 2] {
        // Skipping rows takes four transpositions, which one generation does not repay.
        if self.limits.is_none() && self.generations > 1 {
            let mut traces = [Plane::default(); 2];
            if (self.rule).step_rows::<V>(
                self.live,
                self.odd,
                self.generations,
                &mut traces,
                self.scratch,
            ) {
                return traces;
            }
        }
        let mut live = self.live.load::<V>();
        let [mut ever, mut always] = [*self.live; 2];
        for generation in 0..self.generations {
            let mut next = self
                .rule
                .step(&live, self.odd ^ (generation % 2 == 1), self.scratch);
            if let Some(Limits { barren, deadly }) = self.limits {
                for i in 0..8 {
                    next[i] = next[i].without(get::<V>(barren, i) | (live[i] & get(deadly, i)));
                }
            }
            for (i, &cells) in next.iter().enumerate() {
                let (some, all) = (cells | get(&ever, i), cells & get(&always, i));
                put(&mut ever, i, some);
                put(&mut always, i, all);
            }
            live = next;
        }
        self.live.store(&live);
        [ever, always]
    }
}

/// The cells in `STATE`.
#[inline(always)]
fn is<V: Lanes, const STATE: u8>(bits: &[V; 5]) -> V {
    let mut cells = V::splat(!0);
    for (bit, &plane) in bits.iter().enumerate() {
        cells = match STATE >> bit & 1 {
            0 => cells.without(plane),
            _ => cells & plane,
        };
    }
    cells
}

/// Puts `cells` in `STATE`.
#[inline(always)]
fn set<V: Lanes, const STATE: u8>(bits: &mut [V; 5], cells: V) {
    for (bit, plane) in bits.iter_mut().enumerate() {
        *plane = match STATE >> bit & 1 {
            0 => plane.without(cells),
            _ => *plane | cells,
        };
    }
}
