//! Super: History's states, and nineteen more. The odd states are alive.
//!
//! | States | | |
//! |---|---|---|
//! | 7, 8 | A mark, alive and dead | What is born of it leaves no trail |
//! | 9, 10 and 11, 12 | Alive, and its trail | Inherited, where the parents agree |
//! | 13, 15 ... 25 | Alive, with no trail | Inherited too; 13 where the parents differ |
//! | 14, 16 ... 24 | Labels | They change beside live cells and each other |
//!
//! Beside a wall no cell survives, and 7, 8 and all from 13 up become 0.

use super::history::History;
use super::{Block, Lanes, Plane, VectorWork, any, get, put, set, shortcuts};

pub(super) struct Super<'a, 'w>(pub(super) Block<'a, 'w>);

// The kinds of parent, as places in a list of planes.
const PLAIN: usize = 0;
const MARKED: usize = 1;
const TRAIL_STOP: usize = 2;
const TRAILING: usize = 3;
/// Four planes for the parents from 9 up that have bit 1, 2, 3 or 4, and four for those that lack it.
const WITH_BIT: usize = 4;
const WITHOUT_BIT: usize = 8;

impl VectorWork for Super<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let Super(mut block) = self;
        let (mut near_wall, mut reactive) = ([Plane::default()], Plane::default());
        let [mut beyond_history, mut labels, mut trailing] = [V::splat(0); 3];
        for i in 0..8 {
            let bits @ [b0, b1, b2, b3, b4] = block.bits::<V>(i);
            beyond_history = beyond_history | b4 | b3 | (b2 & b1 & b0);
            labels = labels | from_13(&bits).without(b0);
            trailing = trailing | (b0 | b1 | b2 | b3).without(from_13(&bits));
            put(&mut near_wall[0], i, among!(bits; 6));
            put(&mut reactive, i, among!(bits; 8, 16, 24));
        }
        if !any(beyond_history) {
            return block.kernel.run(History(block));
        }
        block.spread::<V>(&mut near_wall);
        if is_at_rest::<V>(&block, &near_wall[0], any(labels))
            && shortcuts::as_history::<V>(&mut block, &reactive)
        {
            return;
        }
        if !any(labels | trailing) {
            return shortcuts::without_trails::<V>(&mut block);
        }
        let mut parents = [Plane::default(); 12];
        for generation in 0..block.evolve.generations {
            let mut next = block.evolve.planes[0];
            block.trace(&mut next, generation, 1, None);
            find_parents::<V>(&block, &mut parents);
            if any(labels) {
                step_labels::<V>(&mut block, &next, &near_wall[0]);
            }
            for i in 0..8 {
                let next = get::<V>(&next, i) & block.inside(i);
                let bits = step(block.bits(i), next, get(&near_wall[0], i), &parents, i);
                block.set_bits(i, bits);
            }
        }
    }
}

#[inline(always)]
fn from_13<V: Lanes>(&[b0, b1, b2, b3, b4]: &[V; 5]) -> V {
    b4 | (b3 & b2 & (b1 | b0))
}

/// The neighbours of the cells that are alive or 14, and of those in 18, in 20 and in 22.
#[inline(always)]
fn near_labels<V: Lanes>(block: &Block) -> [Plane; 4] {
    let mut near = [Plane::default(); 4];
    for i in 0..8 {
        let bits = block.bits::<V>(i);
        put(&mut near[0], i, bits[0] | among!(bits; 14));
        put(&mut near[1], i, among!(bits; 18));
        put(&mut near[2], i, among!(bits; 20));
        put(&mut near[3], i, among!(bits; 22));
    }
    block.spread::<V>(&mut near);
    near
}

/// Whether no dead cell changes unless a live one comes near it.
#[inline(always)]
fn is_at_rest<V: Lanes>(block: &Block, near_wall: &Plane, has_labels: bool) -> bool {
    let mut restless = V::splat(0);
    for i in 0..8 {
        let bits = block.bits::<V>(i);
        let erasable = among!(bits; 8) | from_13(&bits).without(bits[0]);
        restless = restless | (erasable & get(near_wall, i)) | among!(bits; 14);
    }
    if has_labels {
        let [_, near_18, near_20, near_22] = &near_labels::<V>(block);
        for i in 0..8 {
            let bits = block.bits::<V>(i);
            restless = restless
                | (among!(bits; 18) & get(near_22, i))
                | (among!(bits; 20, 24) & get(near_18, i))
                | (among!(bits; 22) & get(near_20, i));
        }
    }
    !any(restless)
}

/// For each kind of parent, the cells that have one for a neighbour.
#[inline(always)]
fn find_parents<V: Lanes>(block: &Block, parents: &mut [Plane; 12]) {
    for i in 0..8 {
        let bits @ [b0, _, _, b3, b4] = block.bits::<V>(i);
        put(&mut parents[PLAIN], i, among!(bits; 1, 5));
        put(&mut parents[MARKED], i, among!(bits; 3));
        put(&mut parents[TRAIL_STOP], i, among!(bits; 7));
        put(&mut parents[TRAILING], i, among!(bits; 9, 11));
        let from_9 = b0 & (b3 | b4);
        for (k, &bit) in bits[1..].iter().enumerate() {
            put(&mut parents[WITH_BIT + k], i, from_9 & bit);
            put(&mut parents[WITHOUT_BIT + k], i, from_9.without(bit));
        }
    }
    block.spread::<V>(parents);
}

/// Changes the labels that are neither born nor beside a wall. [`step`] leaves those as they are.
#[inline(always)]
fn step_labels<V: Lanes>(block: &mut Block, next: &Plane, near_wall: &Plane) {
    let near = near_labels::<V>(block);
    for i in 0..8 {
        let (old, taken) = (block.bits::<V>(i), get::<V>(next, i) | get(near_wall, i));
        let (touched, near_18) = (get::<V>(&near[0], i), get::<V>(&near[1], i));
        let mut bits = old;
        set::<V, 0>(&mut bits, among!(old; 14).without(taken));
        set::<V, 14>(&mut bits, among!(old; 16).without(taken) & touched);
        set::<V, 22>(&mut bits, among!(old; 18).without(taken) & get(&near[3], i));
        set::<V, 20>(&mut bits, among!(old; 22).without(taken) & get(&near[2], i));
        let to_18 = (among!(old; 20) & near_18) | (among!(old; 24) & (touched | near_18));
        set::<V, 18>(&mut bits, to_18.without(taken));
        block.set_bits(i, bits);
    }
}

/// Births and deaths in value `i`. `next` has the cells that the two-state rule makes live.
#[inline(always)]
fn step<V: Lanes>(old: [V; 5], next: V, near_wall: V, parents: &[Plane; 12], i: usize) -> [V; 5] {
    let (live, mut bits) = (old[0], old);
    let erased = near_wall & (among!(old; 7, 8) | from_13(&old));
    let dies = live.without(next.without(near_wall));
    set::<V, 2>(&mut bits, dies & among!(old; 1));
    set::<V, 4>(&mut bits, dies & among!(old; 3, 5));
    set::<V, 8>(&mut bits, dies & among!(old; 7));
    set::<V, 10>(&mut bits, dies & among!(old; 9));
    set::<V, 12>(&mut bits, dies & among!(old; 11));
    set::<V, 0>(&mut bits, erased | (dies & from_13(&old)));

    let born = next.without(live | erased | among!(old; 6));
    set::<V, 3>(&mut bits, born & among!(old; 4));
    set::<V, 7>(&mut bits, born & among!(old; 8));
    let born = born.without(among!(old; 4, 8));

    let (plain, marked) = (get::<V>(&parents[PLAIN], i), get::<V>(&parents[MARKED], i));
    let trailing = get::<V>(&parents[TRAILING], i);
    let mut agreed = get::<V>(&parents[WITH_BIT], i) | get(&parents[WITHOUT_BIT], i);
    for k in 0..4 {
        let (with, without) = (&parents[WITH_BIT + k], &parents[WITHOUT_BIT + k]);
        agreed = agreed.without(get::<V>(with, i) & get(without, i));
    }
    // A colour with a trail passes a trail stop, and one with none passes a plain mark.
    let spoilt = plain | trailing.select(marked, get(&parents[TRAIL_STOP], i));
    let inherits = born & agreed.without(spoilt);
    set::<V, 1>(&mut bits, born);
    set::<V, 13>(
        &mut bits,
        born.without(inherits | plain | marked | trailing),
    );
    for k in 0..4 {
        bits[k + 1] = bits[k + 1] | (inherits & get(&parents[WITH_BIT + k], i));
    }
    bits
}
