//! Two short ways through Super, for the blocks that need few of its states.

use super::history::History;
use super::{Block, Lanes, Plane, any, get, put};

/// The first live cell's state, if there is one.
fn first_live_state(planes: &[Plane]) -> Option<u8> {
    let word = (planes[0].0.as_flattened().iter()).position(|&row| row != 0)?;
    let x = planes[0].0.as_flattened()[word].trailing_zeros();
    let bits = (0..5).map(|p| (planes[p].0.as_flattened()[word] >> x & 1) << p);
    Some(bits.sum::<u64>() as u8)
}

#[inline(always)]
fn bit_of<V: Lanes>(state: u8, bit: usize) -> V {
    V::splat(u64::from(state >> bit & 1).wrapping_neg())
}

/// Steps a block whose live cells have one colour as History, in which that colour is state 1. It
/// gives up, and changes nothing, if there are more colours or they reach one of the `reactive`
/// dead cells. The other dead cells must be at rest.
#[inline(always)]
pub(super) fn as_history<V: Lanes>(block: &mut Block, reactive: &Plane) -> bool {
    let (color, trail) = match first_live_state(block.evolve.planes) {
        None => return true,
        Some(7) => return false,
        Some(..7) => (1, 2),
        Some(color @ (9 | 11)) => (color, color + 1),
        Some(color) => (color, 0),
    };
    // History's marks belong to its own colour.
    let has_marks = V::splat(if color == 1 { !0 } else { 0 });
    let (mut planes, mut strangers) = ([Plane::default(); 3], V::splat(0));
    for i in 0..8 {
        let bits = block.bits::<V>(i);
        let marks = among!(bits; 3, 4, 5) & has_marks;
        let mut differs = V::splat(0);
        for (p, &bit) in bits.iter().enumerate() {
            differs = differs | (bit ^ bit_of(color, p));
        }
        strangers = strangers | (bits[0] & differs).without(marks);
        let kept = marks | among!(bits; 6);
        put(&mut planes[0], i, bits[0]);
        put(&mut planes[1], i, bits[1] & kept);
        put(&mut planes[2], i, bits[2] & kept);
    }
    if any(strangers) {
        return false;
    }
    block.kernel.run(History(block.on(&mut planes)));

    let mut reached = [Plane::default()];
    for i in 0..8 {
        let (one, two, four) = (
            get::<V>(&planes[0], i),
            get::<V>(&planes[1], i),
            get(&planes[2], i),
        );
        put(&mut reached[0], i, one | (two ^ four));
    }
    block.spread::<V>(&mut reached);
    for i in 0..8 {
        let old = block.bits::<V>(i);
        let reactive = get::<V>(reactive, i) | among!(old; 4).without(has_marks);
        strangers = strangers | (reactive & get(&reached[0], i));
    }
    if any(strangers) {
        return false;
    }
    for i in 0..8 {
        let (zero, mut bits) = (V::splat(0), block.bits::<V>(i));
        let new = [
            get(&planes[0], i),
            get(&planes[1], i),
            get(&planes[2], i),
            zero,
            zero,
        ];
        let (alive, dead, marks) = (among!(new; 1), among!(new; 2), among!(new; 3, 4, 5));
        for p in 0..5 {
            let written = (alive & bit_of(color, p)) | (dead & bit_of(trail, p)) | (marks & new[p]);
            bits[p] = bits[p].without(alive | dead | marks) | written;
        }
        block.set_bits(i, bits);
    }
    true
}

/// Steps a block that has only the colours with no trail. Bits 1 to 3 tell those apart, and 13 has
/// two of them: 110.
#[inline(always)]
pub(super) fn without_trails<V: Lanes>(block: &mut Block) {
    // The neighbours of the cells that have each of the three bits, then of those that lack it.
    let mut near = [Plane::default(); 6];
    for generation in 0..block.evolve.generations {
        let mut next = block.evolve.planes[0];
        block.trace(&mut next, generation, 1, None);
        for i in 0..8 {
            let bits = block.bits::<V>(i);
            for k in 0..3 {
                put(&mut near[k], i, bits[k + 1]);
                put(&mut near[k + 3], i, bits[0].without(bits[k + 1]));
            }
        }
        block.spread::<V>(&mut near);
        for i in 0..8 {
            let (old, live) = (block.bits::<V>(i), get::<V>(&next, i) & block.inside(i));
            let (mut with, mut mixed) = ([V::splat(0); 3], V::splat(0));
            for k in 0..3 {
                with[k] = get(&near[k], i);
                mixed = mixed | (with[k] & get(&near[k + 3], i));
            }
            let b1 = live & old[0].select(old[1], with[0].without(mixed));
            let b2 = live & old[0].select(old[2], with[1] | mixed);
            let b3 = live & old[0].select(old[3], with[2] | mixed);
            block.set_bits(i, [live, b1, b2, b3, live.without(b2 & b3)]);
        }
    }
}
