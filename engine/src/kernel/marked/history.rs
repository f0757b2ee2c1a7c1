//! History. The odd states are alive, so plane 0 follows the two-state rule, but for walls.
//!
//! | State | Bits | | When born | On dying |
//! |---|---|---|---|---|
//! | 0 | 000 | Has never lived | 1 | |
//! | 1 | 001 | Alive | | 2 |
//! | 2 | 010 | Has lived | 1 | |
//! | 3 | 011 | Marked, alive | | 4 |
//! | 4 | 100 | Marked, dead | 3 | |
//! | 5 | 101 | Marked, alive from the start | | 4 |
//! | 6 | 110 | A wall: no cell survives beside it | Never | |
//!
//! A cell's last state depends only on its first, and on whether it was alive at the end, at some
//! time, and all the time. So the other planes are written once, however many generations pass.

use super::{Block, Lanes, Limits, Plane, VectorWork, any, get, put};

pub(super) struct History<'a, 'w>(pub(super) Block<'a, 'w>);

impl VectorWork for History<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let History(mut block) = self;
        let [mut any_live, mut any_wall, mut any_five] = [V::splat(0); 3];
        for i in 0..8 {
            let live = get::<V>(&block.evolve.planes[0], i);
            any_live = any_live | live;
            any_wall = any_wall | walls(block.evolve.planes, i);
            any_five = any_five | (live & get(&block.evolve.planes[2], i));
        }
        if !any(any_live) {
            return;
        }
        // The usual block of the usual rule stays in registers.
        if block.evolve.rule.is_over_life()
            && !any(any_wall | any_five)
            && block.evolve.keep.is_none()
        {
            let [mut live, mut ever] = [block.evolve.planes[0].load::<V>(); 2];
            for _ in 0..block.evolve.generations {
                live = V::life(live, 1);
                for i in 0..8 {
                    ever[i] = ever[i] | live[i];
                }
            }
            return settle(block.evolve.planes, [live, ever, [V::splat(0); 8]]);
        }
        let mut live = block.evolve.planes[0];
        let mut limits = None;
        if any(any_wall) || block.evolve.keep.is_some() {
            let (mut barren, mut deadly) = (Plane::default(), [Plane::default()]);
            for i in 0..8 {
                let walls: V = walls(block.evolve.planes, i);
                put(
                    &mut barren,
                    i,
                    walls | V::splat(!0).without(block.inside(i)),
                );
                put(&mut deadly[0], i, walls);
            }
            block.spread::<V>(&mut deadly);
            let [deadly] = deadly;
            limits = Some(Limits { barren, deadly });
        }
        let [ever, always] = &block.trace(&mut live, 0, block.evolve.generations, limits.as_ref());
        settle::<V>(
            block.evolve.planes,
            [live.load(), ever.load(), always.load()],
        );
    }
}

/// Writes the last states, given the cells that are alive, that ever were, and that always were.
#[inline(always)]
fn settle<V: Lanes>(planes: &mut [Plane], [live, ever, always]: [[V; 8]; 3]) {
    let [ones, twos, fours, ..] = planes else {
        unreachable!("seven states take three planes");
    };
    for i in 0..8 {
        let [one, two, four]: [V; 3] = [get(ones, i), get(twos, i), get(fours, i)];
        let (alive, wall) = (live[i], two & four);
        let marked = (one & two) | four.without(two);
        let from_the_start = four & always[i];
        let trail = (two | ever[i]).without(alive | marked);
        put(ones, i, alive);
        put(twos, i, (marked & alive).without(from_the_start) | trail);
        put(fours, i, marked.without(alive) | from_the_start | wall);
    }
}

#[inline(always)]
fn walls<V: Lanes>(planes: &[Plane], i: usize) -> V {
    get::<V>(&planes[1], i) & get(&planes[2], i)
}
