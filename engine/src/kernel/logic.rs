//! Two-state and Generations rules on a block, written once over [`Lanes`].

use std::sync::Arc;

use super::circuit::{Circuit, Wires};
use super::rows::{self, Room, Steps};
use super::{Lanes, Plane, VectorWork};
use crate::rule::{Author, Neighbours, Variant};

/// Bit planes for 256 states.
pub(crate) const MAX_PLANES: usize = 8;
/// A short circuit steps a block whole if so many of its bands have a live cell.
const WHOLE_BANDS: u32 = 3;
/// The centre cell's bit in an index of a rule's table.
const CENTRE: usize = 1 << 4;

/// A rule whose cells see only which neighbours are in state 1, compiled for the vector kernels.
pub(crate) struct BitRule {
    /// By the parity of the generation. The two differ only for some rules with B0.
    logic: [Logic; 2],
    states: u16,
    alternates: bool,
    pub(super) special: Option<Special>,
}

/// The states that a rule adds to those of a two-state rule.
#[derive(Clone, Copy)]
pub(crate) struct Marks {
    pub(crate) variant: Variant,
    pub(crate) neighbours: Neighbours,
}

/// The families that have a kernel of their own.
#[derive(Clone, Copy)]
pub(super) enum Special {
    Marked(Marks),
    VonNeumann(Author),
}

#[derive(Clone)]
enum Logic {
    Life,
    Other(Arc<Circuit>),
}

impl BitRule {
    pub(crate) fn new(tables: &[[bool; 512]; 2], states: u16) -> BitRule {
        let (even, alternates) = (Logic::new(&tables[0]), tables[0] != tables[1]);
        let odd = if alternates {
            Logic::new(&tables[1])
        } else {
            even.clone()
        };
        BitRule {
            logic: [even, odd],
            states,
            alternates,
            special: None,
        }
    }

    pub(crate) fn marked(tables: &[[bool; 512]; 2], marks: Marks) -> BitRule {
        BitRule {
            special: Some(Special::Marked(marks)),
            ..BitRule::new(tables, marks.variant.states())
        }
    }

    pub(crate) fn von_neumann(author: Author) -> BitRule {
        BitRule {
            // It is never used, and Life's costs nothing to make.
            logic: [Logic::Life, Logic::Life],
            states: author.states(),
            alternates: false,
            special: Some(Special::VonNeumann(author)),
        }
    }

    /// One generation of the live cells alone.
    #[inline(always)]
    pub(super) fn step<V: Lanes>(&self, live: &[V; 8], odd: bool, scratch: &mut Scratch) -> [V; 8] {
        let logic = &self.logic[usize::from(odd)];
        scratch.work += logic.step_work::<V>();
        logic.step(live, &mut scratch.wires)
    }

    /// Steps the live cells by [`rows::evolve`], if the rule has machine code.
    #[inline(always)]
    pub(super) fn step_rows<V: Lanes>(
        &self,
        live: &mut Plane,
        odd: bool,
        generations: u32,
        traces: &mut [Plane; 2],
        scratch: &mut Scratch,
    ) -> bool {
        let Some(steps) = self.steps::<V>(odd, generations, 1, scratch.in_quarters) else {
            return false;
        };
        let planes = std::slice::from_mut(live);
        scratch.work += rows::evolve::<V, 1>(planes, 0, steps, &mut scratch.room, Some(traces));
        true
    }

    /// The machine code for so many blocks, if the rule has any.
    #[inline(always)]
    fn steps<V: Lanes>(
        &self,
        odd: bool,
        generations: u32,
        blocks: usize,
        in_quarters: bool,
    ) -> Option<Steps<'_>> {
        let [Logic::Other(even), Logic::Other(other)] = &self.logic else {
            return None;
        };
        let (even, other) = (even.native::<V>(blocks)?, other.native::<V>(blocks)?);
        Some(Steps {
            codes: if odd { [other, even] } else { [even, other] },
            alternates: self.alternates,
            last: self.states - 1,
            generations,
            in_quarters,
        })
    }

    /// Whether odd and even generations follow different rules.
    pub(crate) fn alternates(&self) -> bool {
        self.alternates
    }

    /// The bits in a state.
    #[inline(always)]
    pub(crate) fn planes(&self) -> usize {
        (self.states - 1).ilog2() as usize + 1
    }

    #[inline(always)]
    pub(crate) fn is_life(&self) -> bool {
        self.states == 2 && self.is_over_life()
    }

    /// Whether the live cells of a marked rule follow Life.
    #[inline(always)]
    pub(super) fn is_over_life(&self) -> bool {
        matches!(self.logic, [Logic::Life, Logic::Life])
    }
}

/// A thread's room to work in. Clearing it for each block would be a large part of the work.
pub(super) struct Scratch {
    wires: Wires,
    room: Room,
    spare: Plane,
    /// Whether the blocks in hand are four [quarters](super::quarters).
    pub(super) in_quarters: bool,
    /// The work that has been done on them.
    pub(super) work: f64,
}

impl Scratch {
    pub(super) fn new() -> Scratch {
        Scratch {
            wires: Wires::new(),
            room: Room::new(),
            spare: Plane::default(),
            in_quarters: false,
            work: 0.0,
        }
    }
}

/// Steps blocks of any rule. It is large, so all back ends call one copy of it.
pub(crate) struct Evolve<'a> {
    pub(crate) rule: &'a BitRule,
    /// The planes of one block, or better of several, up to [`MAX_PLANES`] in all.
    pub(crate) planes: &'a mut [Plane],
    /// The parity of the first generation.
    pub(crate) odd: bool,
    pub(crate) generations: u32,
    /// Where cells may live.
    pub(crate) keep: Option<&'a Plane>,
}

impl VectorWork for (Evolve<'_>, &mut Scratch) {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let (
            evolve,
            Scratch {
                wires,
                room,
                spare,
                in_quarters,
                work,
            },
        ) = self;
        let (rule, depth) = (evolve.rule, evolve.rule.planes());
        let blocks = evolve.planes.len() / depth;
        let steps = match depth <= 4 && evolve.keep.is_none() {
            true => rule.steps::<V>(evolve.odd, evolve.generations, blocks, *in_quarters),
            false => None,
        };
        let Some(steps) = steps else {
            for planes in evolve.planes.chunks_exact_mut(depth) {
                Evolve { planes, ..evolve }.by_generations::<V>(wires);
            }
            let aging = (depth - 1) as f64 * V::KERNEL.life_work();
            let generation = rule.logic[0].step_work::<V>() + aging;
            *work += generation * f64::from(evolve.generations) * blocks as f64;
            return;
        };
        let planes = evolve.planes;
        match depth {
            1 => {
                let mut done = 0;
                for (number, plane) in planes.iter_mut().enumerate() {
                    if steps.codes[0].is_short && plane.occupied_bands::<V>() >= WHOLE_BANDS {
                        step_whole(plane, spare, steps);
                        done |= 1 << number;
                        *work += 64.0 * steps.codes[0].row_work * f64::from(steps.generations);
                    }
                }
                if u8::count_ones(done) as usize != blocks {
                    *work += rows::evolve::<V, 1>(planes, done, steps, room, None);
                }
            }
            2 => *work += rows::evolve::<V, 3>(planes, 0, steps, room, None),
            3 => *work += rows::evolve::<V, 4>(planes, 0, steps, room, None),
            _ => *work += rows::evolve::<V, 5>(planes, 0, steps, room, None),
        }
    }
}

/// Steps every row of a block of two states. For a short circuit and a full block, that costs less
/// than finding the rows that may change.
#[inline(always)]
fn step_whole(plane: &mut Plane, spare: &mut Plane, steps: Steps) {
    for _ in 0..steps.generations / 2 {
        steps.codes[0].code.step_block(plane, spare);
        steps.codes[1].code.step_block(spare, plane);
    }
    if steps.generations % 2 == 1 {
        steps.codes[0].code.step_block(plane, spare);
        *plane = *spare;
    }
}

impl Evolve<'_> {
    /// Steps one block in the way that suits every rule and every processor.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn by_generations<V: Lanes>(self, wires: &mut Wires) {
        let Evolve {
            rule,
            planes,
            odd,
            generations,
            keep,
        } = self;
        let mut live = planes[0].load::<V>();
        for plane in &planes[1..] {
            for (cells, &higher) in live.iter_mut().zip(&plane.0) {
                *cells = cells.without(V::from_array(higher));
            }
        }
        for generation in 0..generations as usize {
            let mut next = rule.logic[(generation + usize::from(odd)) % 2].step(&live, wires);
            if let Some(keep) = keep {
                for (cells, &keep) in next.iter_mut().zip(&keep.0) {
                    *cells = *cells & V::from_array(keep);
                }
            }
            if rule.states > 2 {
                age(planes, rule.states - 1, &live, &mut next);
            }
            live = next;
        }
        if rule.states == 2 {
            planes[0].store(&live);
        }
    }
}

/// Generations: a dead cell may be born, a live one may stay, and the others count up to `last`
/// and die. Leaves in `next` the cells that are then in state 1.
#[inline(always)]
fn age<V: Lanes>(planes: &mut [Plane], last: u16, live: &[V; 8], next: &mut [V; 8]) {
    let (mut carries, mut expiring) = ([V::splat(0); 8], [V::splat(!0); 8]);
    for (bit, plane) in planes.iter().enumerate() {
        // No state is above the last, so having all of its bits identifies it.
        let ignored = V::splat(if last >> bit & 1 == 1 { 0 } else { !0 });
        for (i, cells) in plane.load::<V>().into_iter().enumerate() {
            carries[i] = carries[i] | cells;
            expiring[i] = expiring[i] & (cells | ignored);
        }
    }
    for i in 0..8 {
        let (stays, born) = (live[i] & next[i], next[i].without(carries[i]));
        (carries[i], next[i]) = (carries[i].without(stays) | born, stays | born);
    }
    for plane in planes {
        let mut block = plane.load::<V>();
        for (i, cells) in block.iter_mut().enumerate() {
            (*cells, carries[i]) = (
                (*cells ^ carries[i]).without(expiring[i]),
                *cells & carries[i],
            );
        }
        plane.store(&block);
    }
}

pub(crate) fn is_life(table: &[bool; 512]) -> bool {
    let lives = |cells: usize| matches!((cells.count_ones(), cells & CENTRE), (3, _) | (4, CENTRE));
    (0..512).all(|cells| table[cells] == lives(cells))
}

impl Logic {
    fn new(table: &[bool; 512]) -> Logic {
        match is_life(table) {
            true => Logic::Life,
            false => Logic::Other(Arc::new(Circuit::new(table))),
        }
    }

    #[inline(always)]
    fn step_work<V: Lanes>(&self) -> f64 {
        match self {
            Logic::Life => V::KERNEL.life_work(),
            Logic::Other(circuit) => circuit.step_work::<V>(),
        }
    }

    #[inline(always)]
    fn step<V: Lanes>(&self, block: &[V; 8], wires: &mut Wires) -> [V; 8] {
        match self {
            Logic::Life => V::life(*block, 1),
            Logic::Other(circuit) => circuit.step(block, wires),
        }
    }
}
