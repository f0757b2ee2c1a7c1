//! Investigator: states 0 and 1 follow the two-state rule among devices, which see nothing.
//!
//! | Device | States |
//! |---|---|
//! | Counts as alive | 2, 4, 6, 8, 10, 12, 15, 16; 17 and 19 for births; 18 and 20 for survival |
//! | Kills its neighbours | 2, 3, 6, 7, 14, 16 |
//! | Gives birth to its neighbours | 8, 9, 12, 13, 14 |
//! | Allows a birth only beside a cell in state 1 | 15, 16 |
//! | Swaps each generation | 6 and 7, 10 and 11, 12 and 13, 19 and 20 |

use super::{Block, Lanes, Plane, VectorWork, any, get, put};

pub(super) struct Investigator<'a, 'w>(pub(super) Block<'a, 'w>);

impl VectorWork for Investigator<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let Investigator(mut block) = self;
        // Both states of a pair that swaps act alike on their neighbours, so these never change.
        let mut near = [Plane::default(); 3];
        let (mut lopsided, mut catalysts) = (V::splat(0), V::splat(0));
        for i in 0..8 {
            let bits = block.bits::<V>(i);
            put(&mut near[0], i, among!(bits; 2, 3, 6, 7, 14, 16));
            put(&mut near[1], i, among!(bits; 8, 9, 12, 13, 14));
            put(&mut near[2], i, among!(bits; 15, 16));
            catalysts = catalysts | get(&near[2], i);
            lopsided = lopsided | among!(bits; 17, 18, 19, 20);
        }
        block.spread::<V>(&mut near);
        let [near_killer, near_egg, near_catalyst] = &near;

        let (mut births, mut survivals) = (Plane::default(), Plane::default());
        let mut near_live = [Plane::default()];
        for generation in 0..block.evolve.generations {
            for i in 0..8 {
                let bits = block.bits::<V>(i);
                let counted = among!(bits; 1, 2, 4, 6, 8, 10, 12, 15, 16);
                put(&mut births, i, counted | among!(bits; 17, 19));
                put(&mut survivals, i, counted | among!(bits; 18, 20));
                put(&mut near_live[0], i, among!(bits; 1));
            }
            if any(catalysts) {
                block.spread::<V>(&mut near_live);
            }
            block.trace(&mut births, generation, 1, None);
            if any(lopsided) {
                block.trace(&mut survivals, generation, 1, None);
            } else {
                survivals = births;
            }
            for i in 0..8 {
                let bits @ [b0, b1, b2, b3, b4] = block.bits::<V>(i);
                let barred = get::<V>(near_catalyst, i).without(get(&near_live[0], i));
                let born = get::<V>(&births, i).without(barred) | get(near_egg, i);
                let stays = get::<V>(&survivals, i).without(get(near_killer, i));
                let flips = (among!(bits; 0) & born & block.inside(i))
                    | among!(bits; 1).without(stays)
                    | among!(bits; 6, 7, 10, 11, 12, 13);
                // 19 and 20 differ in three bits.
                let far = among!(bits; 19, 20);
                block.set_bits(i, [b0 ^ flips ^ far, b1 ^ far, b2 ^ far, b3, b4]);
            }
        }
    }
}
