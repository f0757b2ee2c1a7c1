//! Life's long glider streams, carried outside the tree.
//!
//! Two streams that pass each other are never in the same relation twice, so Hashlife computes
//! their whole length at every step although nothing happens there. This back end takes such gliders
//! out of the tree and moves them by arithmetic, while Hashlife steps the rest a stride at a time.
//! They go back in as they near anything else.
//!
//! A glider is *tame* if it is alone in its surroundings and in a *clear* lane, where no two
//! gliders can ever touch. Zones with any other cell are *busy*. Nothing travels faster than a cell
//! a generation, so after `t` generations all that is more than `t` from the busy zones is tame
//! gliders, each of which has just moved whether or not the others are there. A glider stays out
//! for a stride only if it is still beyond that at the stride's end. It is slower than that limit,
//! so it has been beyond it throughout, and has had no effect on what is within.

mod draw;
mod glider;
mod lanes;
mod pace;
mod scan;
mod state;
mod transit;
mod zones;

use ahash::AHashMap;

use crate::backends::Context;
use crate::tree::{Block, Level, SharedHeap, Tree};
use crate::{Control, Error};
use draw::toggle;
use glider::Glider;
use lanes::ClearLanes;
use pace::Pace;
use scan::Scan;
pub(crate) use state::Streams;
use state::Stride;
use transit::InTransit;

/// Cells that a glider keeps beyond the limit. Its box is placed by a corner and sways by one, a box
/// may overhang a busy zone by two, and a glider that is made at the limit must find it lone.
const MARGIN: i64 = 16;
/// A stride is 2 to this power times as long as a zone is wide.
const ZONES_PER_STRIDE: u32 = 2;
/// Coordinates are machine integers, with room for any run that could ever finish.
const MAX_LEVEL: Level = 56;
/// The share of the memory limit that the gliders may take, in bytes of the limit for each glider.
const LIMIT_PER_GLIDER: usize = 1536;
/// A lane with fewer gliders is not worth a new choice of lanes.
const LEAST_STREAM: usize = 64;
/// The work of taking a glider out of the tree, or of putting it back.
const MOVE_WORK: f64 = 400.0;
/// The work of telling whether one that is out nears a busy zone.
const LOOK_WORK: f64 = 40.0;

/// A pattern of Life on the unbounded plane, as a tree and the gliders that are out of it.
pub(crate) struct StreamState {
    pub(crate) tree: Tree,
    transit: InTransit,
    pace: Pace,
    /// A stride that has begun. `tree` and `transit` are as they were at its start.
    paused: Option<Stride>,
}

impl StreamState {
    /// With every glider still in the tree.
    pub(crate) fn new(tree: &Tree) -> StreamState {
        StreamState {
            tree: tree.clone(),
            transit: InTransit::default(),
            pace: Pace::new(),
            paused: None,
        }
    }

    pub(crate) fn gliders_out(&self) -> usize {
        self.transit.counts().iter().sum()
    }

    /// The whole pattern.
    pub(crate) fn land(&self, heap: &SharedHeap, control: &Control) -> Result<Tree, Error> {
        toggle(heap, &self.tree, self.transit.iter(), control)
    }

    /// Before a stride of `2^exponent`, brings in the gliders that are near a busy zone, and takes
    /// out the other tame ones if at least `least` of them have each heading.
    pub(crate) fn exchange(
        &mut self,
        context: &Context,
        exponent: u32,
        least: usize,
    ) -> Result<(), Error> {
        let heap = context.store.heap();
        let Scan {
            mut gliders,
            mut busy,
        } = self.scan(context, (exponent - ZONES_PER_STRIDE).max(Block::LEVEL + 1))?;
        if self.gliders_out() + gliders.len() < (2 * least).max(1) {
            return Ok(());
        }
        let Some(lanes) = self.clear_lanes(&gliders) else {
            (self.tree, self.transit) = (self.land(heap, context.control)?, InTransit::default());
            return self.exchange(context, exponent, least);
        };
        let wild = gliders.extract_if(.., |glider| !lanes.contains(glider.lane()));
        wild.for_each(|glider| busy.insert(glider.x, glider.y));

        let (near, flown) = (busy.spread((1 << exponent) + MARGIN), 1 << (exponent - 2));
        gliders.retain(|glider| !glider.moved(flown).is_in(&near));
        let east = gliders.iter().filter(|glider| glider.flies_east()).count();
        if east.min(gliders.len() - east) < least {
            gliders.clear();
        }
        context.spend(MOVE_WORK * gliders.len() as f64)?;
        let (arriving, looks) = self.transit.take_bound_for(&near, flown);
        (context.allowance.meter)
            .charge(MOVE_WORK * arriving.len() as f64 + LOOK_WORK * looks as f64);
        let flipped = gliders.iter().chain(&arriving).copied();
        match toggle(heap, &self.tree, flipped, context.control) {
            Ok(tree) => self.tree = tree,
            Err(error) => {
                self.transit.add(arriving);
                return Err(error);
            }
        }
        self.transit.add(gliders);
        Ok(())
    }

    /// The lanes of the gliders that are out, and those of the tree's that have room, the fullest
    /// first. There is none if a few that are out would keep a whole stream in the tree.
    fn clear_lanes(&self, gliders: &[Glider]) -> Option<ClearLanes> {
        let mut counts = AHashMap::new();
        for glider in gliders {
            *counts.entry(glider.lane()).or_insert(0_usize) += 1;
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

    fn scan(&self, context: &Context, zone_level: Level) -> Result<Scan, Error> {
        let heap = context.store.heap();
        if self.tree.level() > MAX_LEVEL {
            return Err(Error::EngineUnsuited {
                reason: "it is too wide",
            });
        }
        let wide = {
            let mut heap = heap.lock(context.control)?;
            let wide = heap.retry(|builder| builder.widen(self.tree.square(), zone_level + 1))?;
            heap.pin(wide)
        };
        let most = heap.account().limit() / LIMIT_PER_GLIDER;
        let capacity = most.saturating_sub(self.gliders_out());
        Scan::of(&wide, zone_level, capacity, context)
    }
}
