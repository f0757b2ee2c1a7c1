//! Life's long glider streams, carried outside the tree.
//!
//! Two streams that pass each other are never in the same relation twice, so Hashlife computes
//! their whole length at every step although nothing happens there. A [`Flight`] takes such gliders
//! out of the tree and moves them by arithmetic, while Hashlife steps the rest a stride at a time.
//! They go back in as they near anything else.
//!
//! A glider is *tame* if it is alone in its surroundings and in a lane of the airway, where no two
//! gliders can ever touch. Zones with any other cell are *busy*. Nothing travels faster than a cell
//! a generation, so after `t` generations all that is more than `t` from the busy zones is tame
//! gliders, each of which has just moved whether or not the others are there. A glider stays out
//! for a stride only if it is still beyond that at the stride's end. It is slower than that limit,
//! so it has been beyond it throughout, and has had no effect on what is within.

mod airway;
mod draw;
mod glider;
mod pace;
mod scan;
mod sky;
mod state;
mod zones;

use ahash::AHashMap;

use crate::tree::{Block, Level, SharedHeap, Tree};
use crate::{Control, Error};
use airway::Airway;
use draw::toggle;
use glider::Glider;
use pace::Pace;
use scan::Scan;
use sky::Sky;
pub(crate) use state::Streams;

/// Cells that a glider keeps beyond the limit. Its box is placed by a corner and sways by one, a box
/// may overhang a busy zone by two, and a glider that is made at the limit must find it lone.
const MARGIN: i64 = 16;
/// A stride is 2 to this power times as long as a zone is wide.
const ZONES_PER_STRIDE: u32 = 2;
/// Coordinates are machine integers, with room for any flight that could ever finish.
const MAX_LEVEL: Level = 56;
/// The share of the memory limit that a flight may add, in bytes of the limit for each glider.
const LIMIT_PER_GLIDER: usize = 1536;
/// A lane with fewer gliders is not worth a new airway.
const LEAST_STREAM: usize = 64;

/// A pattern of Life on the unbounded plane, as a tree and the gliders that are out of it.
pub(crate) struct Flight {
    tree: Tree,
    sky: Sky,
    pace: Pace,
}

impl Flight {
    /// With every glider still in the tree.
    pub(crate) fn new(tree: &Tree) -> Flight {
        Flight {
            tree: tree.clone(),
            sky: Sky::default(),
            pace: Pace::new(),
        }
    }

    /// How many gliders are out with the rarer of the two headings.
    pub(crate) fn oncoming(&self) -> usize {
        self.sky.counts().into_iter().min().unwrap_or(0)
    }

    fn gliders_out(&self) -> usize {
        self.sky.counts().iter().sum()
    }

    /// Advances by `2^exponent` generations, at least 128, or after an error by none. `step` does
    /// that to a tree.
    pub(crate) fn stride(
        &mut self,
        heap: &SharedHeap,
        exponent: u32,
        step: impl FnOnce(&Tree) -> Result<Tree, Error>,
    ) -> Result<(), Error> {
        self.exchange(heap, exponent, 0)?;
        self.tree = step(&self.tree)?;
        self.sky.fly(1 << (exponent - 2));
        Ok(())
    }

    /// The whole pattern.
    pub(crate) fn land(&self, heap: &SharedHeap) -> Result<Tree, Error> {
        toggle(heap, &self.tree, self.sky.iter())
    }

    /// Before a stride of `2^exponent`, brings in the gliders that are near a busy zone, and takes
    /// out the other tame ones if at least `least` of them have each heading.
    fn exchange(&mut self, heap: &SharedHeap, exponent: u32, least: usize) -> Result<(), Error> {
        let Scan {
            mut gliders,
            mut busy,
        } = self.scan(heap, (exponent - ZONES_PER_STRIDE).max(Block::LEVEL + 1))?;
        if self.gliders_out() + gliders.len() < (2 * least).max(1) {
            return Ok(());
        }
        let Some(airway) = self.airway_for(&gliders) else {
            (self.tree, self.sky) = (self.land(heap)?, Sky::default());
            return self.exchange(heap, exponent, least);
        };
        let wild = gliders.extract_if(.., |glider| !airway.contains(glider.lane()));
        wild.for_each(|glider| busy.insert(glider.x, glider.y));

        let (near, flown) = (busy.spread((1 << exponent) + MARGIN), 1 << (exponent - 2));
        gliders.retain(|glider| !glider.moved(flown).is_in(&near));
        let east = gliders.iter().filter(|glider| glider.flies_east()).count();
        if east.min(gliders.len() - east) < least {
            gliders.clear();
        }
        let arriving = self.sky.take_bound_for(&near, flown);
        match toggle(heap, &self.tree, gliders.iter().chain(&arriving).copied()) {
            Ok(tree) => self.tree = tree,
            Err(error) => {
                self.sky.add(arriving);
                return Err(error);
            }
        }
        self.sky.add(gliders);
        Ok(())
    }

    /// The lanes of the gliders that are out, and those of the tree's that have room, the fullest
    /// first. There is none if a few that are out would keep a whole stream in the tree.
    fn airway_for(&self, gliders: &[Glider]) -> Option<Airway> {
        let mut lanes = AHashMap::new();
        for glider in gliders {
            *lanes.entry(glider.lane()).or_insert(0_usize) += 1;
        }
        let mut order = Vec::from_iter(lanes.into_iter().map(|(lane, count)| (count, lane)));
        order.sort_unstable_by(|a, b| b.cmp(a));
        let mut airway = self.sky.airway().clone();
        for (count, lane) in order {
            if airway.has_room_for(lane) {
                airway.add(lane, count);
            } else if count >= LEAST_STREAM && count > 2 * airway.in_the_way_of(lane) {
                return None;
            }
        }
        Some(airway)
    }

    fn scan(&self, heap: &SharedHeap, zone_level: Level) -> Result<Scan, Error> {
        if self.tree.level() > MAX_LEVEL {
            return Err(Error::EngineUnsuited {
                reason: "it is too wide",
            });
        }
        let wide = {
            let mut heap = heap.lock()?;
            let wide = heap.retry(|builder| builder.widen(self.tree.square(), zone_level + 1))?;
            heap.pin(wide)
        };
        let most = heap.account().limit() / LIMIT_PER_GLIDER;
        let capacity = most.saturating_sub(self.gliders_out());
        Scan::of(&wide, zone_level, capacity, &Control::current())
    }
}
