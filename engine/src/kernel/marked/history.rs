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
        let mut live = block.evolve.planes[0];
        let (mut any_live, mut any_wall) = (V::splat(0), V::splat(0));
        for i in 0..8 {
            any_live = any_live | get(&live, i);
            any_wall = any_wall | walls(block.evolve.planes, i);
        }
        if !any(any_live) {
            return;
        }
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

        let [ones, twos, fours, ..] = block.evolve.planes else {
            unreachable!("seven states take three planes");
        };
        for i in 0..8 {
            let [one, two, four]: [V; 3] = [get(ones, i), get(twos, i), get(fours, i)];
            let (alive, wall) = (get::<V>(&live, i), two & four);
            let marked = (one & two) | four.without(two);
            let from_the_start = four & get(always, i);
            let trail = (two | get(ever, i)).without(alive | marked);
            put(twos, i, (marked & alive).without(from_the_start) | trail);
            put(fours, i, marked.without(alive) | from_the_start | wall);
        }
        *ones = live;
    }
}

#[inline(always)]
fn walls<V: Lanes>(planes: &[Plane], i: usize) -> V {
    get::<V>(&planes[1], i) & get(&planes[2], i)
}
