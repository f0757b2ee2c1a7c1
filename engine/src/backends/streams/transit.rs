//! The ships that are out of the tree.

use std::collections::{BTreeMap, BTreeSet};

use super::lanes::ClearLanes;
use super::ship::{Kinds, MOST_SIDE, Ship};
use super::zones::Surroundings;

/// Ships in clear lanes. Those of one velocity keep their order, so each is stored at the place
/// that it would have had at the start. Moving them all on then only changes `age`.
#[derive(Default)]
pub(super) struct InTransit {
    /// By velocity. Those in vertical lanes have x and y swapped, so that they too sort along the lane.
    ships: BTreeMap<u16, BTreeSet<Ship>>,
    /// The generations since the start.
    age: i64,
    lanes: ClearLanes,
}

fn swapped(ship: Ship, swap: bool) -> Ship {
    let (x, y) = if swap {
        (ship.y, ship.x)
    } else {
        (ship.x, ship.y)
    };
    Ship { x, y, ..ship }
}

impl InTransit {
    pub(super) fn count(&self) -> usize {
        self.ships.values().map(BTreeSet::len).sum()
    }

    pub(super) fn lanes(&self) -> &ClearLanes {
        &self.lanes
    }

    pub(super) fn advance(&mut self, generations: i64) {
        self.age += generations;
    }

    pub(super) fn add(&mut self, kinds: &Kinds, ships: impl IntoIterator<Item = Ship>) {
        for ship in ships {
            let lane = kinds.lane(ship);
            self.lanes.add(lane, 1);
            let stored = swapped(kinds.after(ship, -self.age), lane.slope.0 == 0);
            self.ships.entry(lane.velocity).or_default().insert(stored);
        }
    }

    pub(super) fn iter(&self, kinds: &Kinds) -> impl Iterator<Item = Ship> {
        let stored = self.ships.values().flatten();
        let vertical = self.lanes.are_vertical();
        stored.map(move |&ship| kinds.after(swapped(ship, vertical), self.age))
    }

    /// Takes out those that will be among the `cells` in so many generations. Only that stretch of the
    /// lanes is looked at. Also returns how many ships were looked at.
    pub(super) fn take_bound_for(
        &mut self,
        kinds: &Kinds,
        cells: &Surroundings,
        generations: i64,
    ) -> (Vec<Ship>, usize) {
        let mut taken = Vec::new();
        let mut looks = 0;
        let then = self.age + generations;
        let vertical = self.lanes.are_vertical();
        for [along, across] in cells.boxes(vertical) {
            for (&velocity, ships) in &mut self.ships {
                let motion = kinds.motion(velocity);
                let speed = if vertical {
                    motion.shift.1
                } else {
                    motion.shift.0
                };
                let travelled =
                    (i128::from(speed) * i128::from(then) / i128::from(motion.period)) as i64;
                let stored = |x: i64| Ship {
                    x: x - travelled,
                    y: i64::MIN,
                    kind: 0,
                    phase: 0,
                };
                // From phase to phase a ship's box strays from its steady course, by less than this.
                let sway = MOST_SIDE as i64 + 1;
                let stretch = stored(along.start - sway)..stored(along.end + sway);
                let within = ships.extract_if(stretch, |&ship| {
                    looks += 1;
                    let there = kinds.after(swapped(ship, vertical), then);
                    across.contains(&swapped(there, vertical).y) && cells.contains(there.x, there.y)
                });
                taken.extend(within.map(|ship| kinds.after(swapped(ship, vertical), self.age)));
            }
        }
        for &ship in &taken {
            self.lanes.remove_ship(kinds.lane(ship));
        }
        (taken, looks)
    }
}
