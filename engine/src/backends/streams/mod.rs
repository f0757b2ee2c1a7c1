//! Long streams of small spaceships, carried outside the tree.
//!
//! Two streams that pass each other are never in the same relation twice, so Hashlife computes
//! their whole length at every step although nothing happens there. This back end takes such ships
//! out of the tree and moves them by arithmetic, while Hashlife steps the rest. They go back in as
//! they near anything else. Which [`shapes`] are ships is learned from the pattern.
//!
//! | Term | Meaning |
//! |---|---|
//! | Stride | One Hashlife jump of the tree, by a power of two. Its length is chosen in [`pace`] |
//! | Exchange | Taking ships out of the tree and putting others back, before each stride |
//! | Lone ship | One with enough dead cells around it never to touch another lone ship of its velocity |
//! | Lane | The strip of the plane along which a ship travels |
//! | Clear lanes | Parallel lanes that overlap only where their ships have the same velocity |
//! | Safe ship | A lone ship in a clear lane. No two of them can ever touch |
//! | Busy zone | A square of a coarse grid that has a cell which is not part of a safe ship |
//!
//! The result is exact, because nothing travels faster than light, which is a cell a generation.
//! After `t` generations, everything more than `t` cells from the busy zones is still safe ships,
//! each moving as if it were alone. A ship stays out for a stride only if it is beyond that distance
//! at the stride's end. It cannot outrun light either, so it has been beyond the growing distance all
//! along, and has had no effect on what is within.

mod draw;
mod lanes;
mod outline;
mod pace;
mod scan;
mod shapes;
mod ship;
mod state;
mod transit;
mod zones;

use ahash::AHashMap;

use crate::backends::Context;
use crate::tree::{Block, Level, SharedHeap, Tree};
use crate::{Control, Error};
use draw::toggle;
use lanes::ClearLanes;
use pace::Pace;
use scan::Scan;
use shapes::Shapes;
use ship::Ship;
pub(crate) use state::Streams;
use state::Stride;
use transit::InTransit;

/// How much further than light can reach from a busy zone a ship must be, to stay out. It is room for
/// two boxes and a clearance: the ship is placed by one corner of its box, another's box may overhang
/// the busy zone, and a ship that is made at the edge of that reach must still be lone beside it.
const EXTRA_REACH: i64 = 2 * (outline::RIM as i64 + 1);
/// A stride is 2 to this power times as long as a zone is wide. Narrower zones keep fewer ships in the
/// tree, but there are more of them to list.
const LOG2_ZONES_PER_STRIDE: u32 = 2;
/// Coordinates are machine integers, with room for any run that could ever finish.
const MAX_LEVEL: Level = 54;
/// It holds at most one ship for so many bytes of the memory limit, which leaves the rest to the tree.
const LIMIT_PER_SHIP: usize = 1536;
/// A blocked lane with fewer ships is not worth putting all ships back to choose the lanes again.
const LEAST_STREAM: usize = 64;
/// The work of taking a ship out of the tree, or of putting it back.
const MOVE_WORK: f64 = 400.0;
/// The work of telling whether one that is out nears a busy zone.
const LOOK_WORK: f64 = 40.0;

/// A pattern on the unbounded plane, as a tree and the ships that are out of it.
pub(crate) struct StreamState {
    pub(crate) tree: Tree,
    transit: InTransit,
    shapes: Shapes,
    pace: Pace,
    /// A stride that has begun. `tree` and `transit` are as they were at its start.
    paused: Option<Stride>,
}

impl StreamState {
    /// With every ship still in the tree.
    pub(crate) fn new(tree: &Tree) -> StreamState {
        StreamState {
            tree: tree.clone(),
            transit: InTransit::default(),
            shapes: Shapes::default(),
            pace: Pace::new(),
            paused: None,
        }
    }

    pub(crate) fn ships_out(&self) -> usize {
        self.transit.count()
    }

    /// The whole pattern: the tree, with the ships that are out drawn into it.
    pub(crate) fn land(&self, heap: &SharedHeap, control: &Control) -> Result<Tree, Error> {
        let kinds = &self.shapes.kinds;
        toggle(heap, &self.tree, kinds, self.transit.iter(kinds), control)
    }

    /// Before a stride of `2^exponent`, brings in the ships that are near a busy zone, and takes
    /// out the other safe ones, if at least `least_oncoming` of them are not of the commonest velocity.
    pub(crate) fn exchange(
        &mut self,
        context: &Context,
        exponent: u32,
        least_oncoming: usize,
    ) -> Result<(), Error> {
        let heap = context.store.heap();
        let zone_level = (exponent - LOG2_ZONES_PER_STRIDE).max(Block::LEVEL + 1);
        let Scan {
            mut ships,
            mut busy,
        } = self.scan(context, zone_level)?;
        if self.ships_out() + ships.len() < (2 * least_oncoming).max(1) {
            return Ok(());
        }
        let Some(lanes) = self.clear_lanes(&ships) else {
            self.tree = self.land(heap, context.control)?;
            self.transit = InTransit::default();
            return self.exchange(context, exponent, least_oncoming);
        };
        let kinds = &self.shapes.kinds;
        let blocked = ships.extract_if(.., |&mut ship| !lanes.contains(kinds.lane(ship)));
        blocked.for_each(|ship| busy.insert(ship.x, ship.y));

        let generations = 1 << exponent;
        let near = busy.spread(generations + EXTRA_REACH);
        ships.retain(|&ship| {
            let there = kinds.after(ship, generations);
            !near.contains(there.x, there.y)
        });
        if least_oncoming > 0 {
            let mut counts = vec![0; kinds.len()];
            (ships.iter()).for_each(|&ship| counts[usize::from(kinds.lane(ship).velocity)] += 1);
            if ships.len() < least_oncoming + counts.into_iter().max().unwrap_or(0) {
                ships.clear();
            }
        }
        context.spend(MOVE_WORK * ships.len() as f64)?;
        let (arriving, looks) = self.transit.take_bound_for(kinds, &near, generations);
        (context.allowance.meter)
            .charge(MOVE_WORK * arriving.len() as f64 + LOOK_WORK * looks as f64);
        let flipped = ships.iter().chain(&arriving).copied();
        match toggle(heap, &self.tree, kinds, flipped, context.control) {
            Ok(tree) => self.tree = tree,
            Err(error) => {
                self.transit.add(kinds, arriving);
                return Err(error);
            }
        }
        self.transit.add(kinds, ships);
        Ok(())
    }

    /// The lanes of the ships that are out, and as many lanes of these `ships` as stay clear of them,
    /// chosen the fullest first. `None` if a few ships that are out would keep a whole stream in the tree.
    fn clear_lanes(&self, ships: &[Ship]) -> Option<ClearLanes> {
        let mut counts = AHashMap::new();
        for &ship in ships {
            *counts
                .entry(self.shapes.kinds.lane(ship))
                .or_insert(0_usize) += 1;
        }
        let mut order = Vec::from_iter(counts.into_iter().map(|(lane, count)| (count, lane)));
        order.sort_unstable_by(|a, b| b.cmp(a));
        let mut lanes = self.transit.lanes().clone();
        for (count, lane) in order {
            if lanes.has_room_for(lane) {
                lanes.add(lane, count);
            } else if count >= LEAST_STREAM && count > 2 * lanes.in_the_way_of(lane) {
                return None;
            }
        }
        Some(lanes)
    }

    fn scan(&mut self, context: &Context, zone_level: Level) -> Result<Scan, Error> {
        let heap = context.store.heap();
        if self.tree.level() > MAX_LEVEL {
            return Err(Error::EngineUnsuited {
                reason: "it is too wide",
            });
        }
        let wide = (heap.lock(context.control)?).pin_widened(&self.tree, zone_level + 1)?;
        let most = heap.account().limit() / LIMIT_PER_SHIP;
        let capacity = most.saturating_sub(self.ships_out());
        Scan::of(&wide, zone_level, capacity, &mut self.shapes, context)
    }
}
