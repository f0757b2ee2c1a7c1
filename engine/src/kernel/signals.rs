//! The rules of von Neumann, Nobili and Hutton on five bit planes.
//!
//! Nearly all that happens in their patterns is signals running through fixed wiring, which is
//! little logic once the [`Wiring`] is known. The few cells that are being built or killed are
//! stepped one at a time, by the rule itself, and the wiring is then read again.
//!
//! The planes hold each state less one, in which the fields line up with the bits:
//!
//! | Bits 4 and 3 | Kind | Bit 2 | Bits 1 and 0 |
//! |---|---|---|---|
//! | 00 | Sensitized | | |
//! | 01, 10 | Ordinary, special arrow | Excited | East, north, west, south |
//! | 11 | Confluent | 0 | Excited now; excited next |
//! | 11 | Crossing | 1 | Across, upright, both; or 3, which is ground |

use super::lanes::{any, get, put};
use super::{Evolve, Lanes, Plane, VectorWork};
use crate::rule::Author;

const EAST: usize = 0;
const NORTH: usize = 1;
const WEST: usize = 2;

pub(super) struct Signals<'a>(pub(super) Evolve<'a>, pub(super) Author);

/// What does not change while no cell is built or killed. Directions are those of the signals.
#[derive(Default)]
struct Wiring {
    /// A bit for each value in which something can happen. A tape along a row is in only one. The
    /// planes from `accepts` on mean nothing in the others.
    busy: u8,
    /// A bit for each value that has a confluent cell.
    gated: u8,
    arrows: Plane,
    /// The crossings too.
    confluents: Plane,
    sensitized: Plane,
    /// For each direction, the cells that take in a signal.
    accepts: [Plane; 4],
    /// For each direction, the cells that a signal builds or kills.
    disturbed: [Plane; 4],
    /// Confluent cells with two inputs and two outputs, placed so that signals cross.
    junctions: Plane,
    /// Nobili's confluent cells with no output.
    holders: Plane,
    /// Hutton's arrows that act on the cell ahead, or react to it.
    tips: Plane,
}

/// Value `i` of `plane`, after its cells have moved one step in `direction`.
#[inline(always)]
fn moved<V: Lanes>(plane: &Plane, direction: usize, i: usize) -> V {
    match (direction, i) {
        (EAST, _) => get::<V>(plane, i).shift_left::<1>(),
        (WEST, _) => get::<V>(plane, i).shift_right::<1>(),
        (NORTH, 7) => get::<V>(plane, 0).next_lanes(),
        (NORTH, _) => get(plane, i + 1),
        (_, 0) => get::<V>(plane, 7).previous_lanes(),
        (_, _) => get(plane, i - 1),
    }
}

/// The numbers of the bits that are set.
#[inline(always)]
fn each(mut values: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let i = (values != 0).then(|| values.trailing_zeros() as usize % 8)?;
        values &= values - 1;
        Some(i)
    })
}

/// The cells where exactly two of four values are set.
#[inline(always)]
fn two_of<V: Lanes>([a, b, c, d]: [V; 4]) -> V {
    ((a ^ b) & (c ^ d)) | (a & b).without(c | d) | (c & d).without(a | b)
}

impl Wiring {
    #[inline(always)]
    fn read<V: Lanes>(&mut self, cells: &[Plane; 5], author: Author) {
        let [mut ordinary, mut special, mut ground] = [Plane::default(); 3];
        let mut headed = [Plane::default(); 4];
        (self.busy, self.gated) = (0, 0);
        for i in 0..8 {
            let (b0, b1, b2) = (get::<V>(&cells[0], i), get(&cells[1], i), get(&cells[2], i));
            let (b3, b4) = (get::<V>(&cells[3], i), get::<V>(&cells[4], i));
            let (arrows, empty) = (b3 ^ b4, b0 & b1 & b2 & b3 & b4);
            put(&mut ordinary, i, b3.without(b4));
            put(&mut special, i, b4.without(b3));
            put(&mut ground, i, empty);
            put(&mut self.arrows, i, arrows);
            put(&mut self.confluents, i, (b3 & b4).without(empty));
            put(&mut self.sensitized, i, V::splat(!0).without(b3 | b4));
            put(&mut headed[0], i, arrows.without(b0 | b1));
            put(&mut headed[1], i, (arrows & b0).without(b1));
            put(&mut headed[2], i, (arrows & b1).without(b0));
            put(&mut headed[3], i, arrows & b0 & b1);
            let [occupied, north, south] = [
                V::splat(!0).without(empty),
                get(&headed[1], i),
                get(&headed[3], i),
            ];
            let reached =
                u8::from(any(occupied)) | u8::from(any(south)) << 1 | u8::from(any(north)) << 7;
            self.busy |= reached.rotate_left(i as u32);
            self.gated |= u8::from(any((b3 & b4).without(empty))) << i;
        }
        for i in each(self.busy) {
            let (is_ordinary, is_special) = (get::<V>(&ordinary, i), get::<V>(&special, i));
            let (is_confluent, is_ground) = (get::<V>(&self.confluents, i), get::<V>(&ground, i));
            let [mut inputs, mut ordinary_inputs, mut outputs] = [[V::splat(0); 4]; 3];
            let mut tips = V::splat(0);
            for d in 0..4 {
                inputs[d] = moved(&headed[d], d, i);
                outputs[d] = moved::<V>(&self.arrows, d, i).without(inputs[d]);
                let beside_special = moved::<V>(&special, d, i);
                let from_special = inputs[d] & beside_special;
                let from_ordinary = inputs[d].without(beside_special);
                ordinary_inputs[d] = from_ordinary;

                let facing_back = get::<V>(&headed[d ^ 2], i);
                let accepts = (from_ordinary & (is_ordinary | is_confluent))
                    | (from_special & is_special)
                    | (moved::<V>(&self.confluents, d, i) & (is_ordinary | is_special));
                put(&mut self.accepts[d], i, accepts.without(facing_back));
                let killed =
                    (from_ordinary & is_special) | (from_special & (is_ordinary | is_confluent));
                put(&mut self.disturbed[d], i, killed | (inputs[d] & is_ground));
                if author == Author::Hutton {
                    let unwritten = moved::<V>(&ground, d, i) | moved(&self.sensitized, d, i);
                    tips = tips | (facing_back & (unwritten | (is_ordinary & beside_special)));
                }
            }
            let [east, north, west, south] = ordinary_inputs;
            let two_outputs = is_confluent & two_of(outputs);
            match author {
                Author::VonNeumann => {}
                Author::Nobili => {
                    let any_output = outputs[0] | outputs[1] | outputs[2] | outputs[3];
                    put(
                        &mut self.junctions,
                        i,
                        two_outputs & (east | west) & (north | south),
                    );
                    put(&mut self.holders, i, is_confluent.without(any_output));
                }
                Author::Hutton => {
                    put(&mut self.junctions, i, two_outputs & two_of(inputs));
                    put(&mut self.tips, i, tips);
                }
            }
        }
    }

    /// Writes what signals change in the low three planes of `next`. The cells among `wanted` for
    /// which that is not all go in `unusual`, and it returns a bit for each value that has one.
    /// `emitted` is room for the signals that leave cells, across and upright.
    #[inline(always)]
    fn carry<V: Lanes>(
        &self,
        (cells, next): (&[Plane; 5], &mut [Plane; 5]),
        author: Author,
        emitted: &mut [Plane; 2],
        wanted: [&Plane; 2],
        unusual: &mut Plane,
    ) -> u8 {
        for i in each(self.busy) {
            let (b0, b1, b2) = (
                get::<V>(&cells[0], i),
                get::<V>(&cells[1], i),
                get::<V>(&cells[2], i),
            );
            let (excited, confluent) = (b2 & get(&self.arrows, i), get::<V>(&self.confluents, i));
            put(
                &mut emitted[0],
                i,
                excited | (confluent & (b1 | b2.without(b0))),
            );
            put(&mut emitted[1], i, excited | (confluent & (b1 | (b2 & b0))));
        }
        let only_quiet_cells_cross = V::splat(if author == Author::Hutton { !0 } else { 0 });
        let mut unusual_values = 0;
        for i in each(self.busy) {
            let [mut starved, mut disturbed] = [V::splat(0), get(&self.sensitized, i)];
            let mut axes = [V::splat(0); 2];
            for d in 0..4 {
                let (signal, accepts) = (
                    moved::<V>(&emitted[d % 2], d, i),
                    get::<V>(&self.accepts[d], i),
                );
                axes[d % 2] = axes[d % 2] | (accepts & signal);
                starved = starved | accepts.without(signal);
                disturbed = disturbed | (signal & get(&self.disturbed[d], i));
            }
            let ([across, upright], fed) = (axes, axes[0] | axes[1]);
            let (b2, arrows) = (get::<V>(&cells[2], i), get::<V>(&self.arrows, i));
            let found = disturbed | (get::<V>(&self.tips, i) & (b2 | fed));
            let found = found & get(wanted[0], i) & get(wanted[1], i);
            put(unusual, i, found);
            unusual_values |= u8::from(any(found)) << i;
            if self.gated >> i & 1 == 0 {
                put(&mut next[2], i, arrows.select(fed, b2));
                continue;
            }

            let (b0, b1) = (get::<V>(&cells[0], i), get::<V>(&cells[1], i));
            let (confluent, all_fed) = (get::<V>(&self.confluents, i), fed.without(starved));
            // Under Hutton's rule a crossing stays one for as long as it is excited.
            let crosses = get::<V>(&self.junctions, i).without(only_quiet_cells_cross & (b0 | b1))
                | (only_quiet_cells_cross & confluent & b2);
            let changes = confluent.without(get::<V>(&self.holders, i).without(all_fed | b2));
            let low = crosses.select(upright.without(across), all_fed);
            let middle = crosses.select(across & upright, b0.without(b2));
            put(&mut next[0], i, changes.select(low, b0));
            put(&mut next[1], i, changes.select(middle, b1));
            put(
                &mut next[2],
                i,
                (fed & (arrows | crosses)) | b2.without(arrows | confluent),
            );
        }
        unusual_values
    }
}

impl VectorWork for Signals<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let Signals(evolve, author) = self;
        let planes: &mut [Plane; 5] = evolve.planes.try_into().expect("five bits in a state");
        count::<V, false>(planes);
        let mut other = *planes;
        let (mut cells, mut next) = (&mut *planes, &mut other);
        let (mut wiring, mut rewired) = (Wiring::default(), true);
        let (mut emitted, mut unusual) = ([Plane::default(); 2], Plane::default());
        for generation in 1..=evolve.generations {
            if rewired {
                wiring.read::<V>(cells, author);
            }
            let unspoilt = &UNSPOILT[(generation as usize).min(UNSPOILT.len() - 1)];
            let wanted = [unspoilt, evolve.keep.unwrap_or(unspoilt)];
            let values =
                wiring.carry::<V>((cells, next), author, &mut emitted, wanted, &mut unusual);
            rewired = values != 0 && step_singly(cells, next, (&unusual, values), author);
            if rewired {
                // Both buffers must have all that signals do not change.
                *cells = *next;
            }
            std::mem::swap(&mut cells, &mut next);
        }
        if evolve.generations % 2 == 1 {
            *planes = other;
        }
        count::<V, true>(planes);
    }
}

/// After each number of generations, the cells that the block's rim has not spoilt. The wiring of a
/// cell on the rim is wrong, and would keep [`step_singly`] busy for nothing.
static UNSPOILT: [Plane; 17] = {
    let (mut planes, mut rim) = ([Plane([[0; 8]; 8]); 17], 0);
    while rim < 17 {
        let mut y = rim;
        while y < 64 - rim {
            planes[rim].0[y % 8][y / 8] = !0 << (2 * rim) >> rim;
            y += 1;
        }
        rim += 1;
    }
    planes
};

/// Adds 1 to every cell, or takes 1 away, modulo 32.
#[inline(always)]
fn count<V: Lanes, const UP: bool>(planes: &mut [Plane; 5]) {
    for i in 0..8 {
        let mut carry = V::splat(!0);
        for plane in &mut *planes {
            let bit = get::<V>(plane, i);
            put(plane, i, bit ^ carry);
            carry = if UP { carry & bit } else { carry.without(bit) };
        }
    }
}

/// Steps the `chosen` cells of some `values`, none of which is on the rim. Returns whether any of them came out
/// differently from what `next` had.
#[inline(never)]
fn step_singly(
    cells: &[Plane; 5],
    next: &mut [Plane; 5],
    (chosen, values): (&Plane, u8),
    author: Author,
) -> bool {
    let state = |planes: &[Plane; 5], x: usize, y: usize| {
        let bits = (0..5).map(|p| (planes[p].0[y % 8][y / 8 % 8] >> x & 1) << p);
        (bits.sum::<u64>() as u8 + 1) % 32
    };
    let mut changed = false;
    for y in each(values).flat_map(|i| (i..64).step_by(8)) {
        let mut row = chosen.0[y % 8][y / 8];
        while row != 0 {
            let x = row.trailing_zeros() as usize;
            row &= row - 1;
            let around = [(x + 1, y), (x, y - 1), (x - 1, y), (x, y + 1)];
            let new = author.next(state(cells, x, y), around.map(|(x, y)| state(cells, x, y)));
            changed |= new != state(next, x, y);
            for (p, plane) in next.iter_mut().enumerate() {
                let word = &mut plane.0[y % 8][y / 8];
                *word = *word & !(1 << x) | u64::from(new.wrapping_sub(1) >> p & 1) << x;
            }
        }
    }
    changed
}
