//! Two-state and Generations rules on a block, written once over [`Lanes`].

use std::cell::RefCell;
use std::sync::Arc;

use super::circuit::{Circuit, Wires};
use super::marked::Marks;
use super::signals::Signals;
use super::{Kernel, Lanes, Plane, VectorWork, rows};
use crate::rule::Author;

/// Bit planes for 256 states.
pub(crate) const MAX_PLANES: usize = 8;
/// The centre cell's bit in an index of a rule's table.
const CENTRE: usize = 1 << 4;

/// A rule whose cells see only which neighbours are in state 1, compiled for the vector kernels.
pub(crate) struct BitRule {
    /// By the parity of the generation. The two differ only for some rules with B0.
    logic: [Logic; 2],
    states: u16,
    alternates: bool,
    special: Option<Special>,
}

/// The families that have a kernel of their own.
#[derive(Clone, Copy)]
enum Special {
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
    pub(super) fn step<V: Lanes>(&self, live: &[V; 8], odd: bool, wires: &mut Wires) -> [V; 8] {
        self.logic[usize::from(odd)].step(live, wires)
    }

    /// Steps the live cells by [`rows::evolve`], if the rule has machine code.
    #[inline(always)]
    pub(super) fn step_rows<V: Lanes>(
        &self,
        live: &mut Plane,
        odd: bool,
        generations: u32,
        traces: &mut [Plane; 2],
    ) -> bool {
        let [Logic::Other(even), Logic::Other(other)] = &self.logic else {
            return false;
        };
        let (Some(even), Some(other)) = (even.native::<V>(), other.native::<V>()) else {
            return false;
        };
        let codes = if odd { [other, even] } else { [even, other] };
        let (planes, kind) = (std::slice::from_mut(live), (self.alternates, 1));
        rows::evolve::<V, 1>(planes, codes, kind, generations, Some(traces));
        true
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

/// Steps a block of any rule. It is large, so both engines call one copy of it.
pub(crate) struct Evolve<'a> {
    pub(crate) rule: &'a BitRule,
    pub(crate) planes: &'a mut [Plane],
    /// The parity of the first generation.
    pub(crate) odd: bool,
    pub(crate) generations: u32,
    /// Where cells may live.
    pub(crate) keep: Option<&'a Plane>,
}

impl Evolve<'_> {
    #[inline(never)]
    pub(crate) fn on(self, kernel: Kernel) {
        thread_local! {
            // Clearing these for each block would be a large part of the work.
            static WIRES: RefCell<Wires> = const { RefCell::new(Wires::new()) };
        }
        WIRES.with_borrow_mut(|wires| match self.rule.special {
            None => kernel.run((self, wires)),
            Some(Special::Marked(marks)) => marks.evolve(self, kernel, wires),
            Some(Special::VonNeumann(author)) => kernel.run(Signals(self, author)),
        });
    }
}

impl VectorWork for (Evolve<'_>, &mut Wires) {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let (evolve, wires) = self;
        let Evolve {
            rule,
            planes,
            odd,
            generations,
            keep,
        } = evolve;
        if let ([Logic::Other(even), Logic::Other(other)], ..=4, None) =
            (&rule.logic, planes.len(), keep)
            && let (Some(even), Some(other)) = (even.native::<V>(), other.native::<V>())
        {
            let codes = if odd { [other, even] } else { [even, other] };
            let kind = (rule.alternates, rule.states - 1);
            return match planes.len() {
                1 => rows::evolve::<V, 1>(planes, codes, kind, generations, None),
                2 => rows::evolve::<V, 3>(planes, codes, kind, generations, None),
                3 => rows::evolve::<V, 4>(planes, codes, kind, generations, None),
                _ => rows::evolve::<V, 5>(planes, codes, kind, generations, None),
            };
        }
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

impl Logic {
    fn new(table: &[bool; 512]) -> Logic {
        let is_life =
            |cells: usize| matches!((cells.count_ones(), cells & CENTRE), (3, _) | (4, CENTRE));
        match (0..512).all(|cells| table[cells] == is_life(cells)) {
            true => Logic::Life,
            false => Logic::Other(Arc::new(Circuit::new(table))),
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
