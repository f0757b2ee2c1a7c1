//! Life's long glider streams, carried outside the tree.
//!
//! Two streams that pass each other are never in the same relation twice, so Hashlife computes
//! their whole length at every step although nothing happens there. A [`Flight`] takes such gliders
//! out of the tree and moves them by arithmetic, while Hashlife steps the rest a stride at a time.
//! They go back in as they near anything else.
//!
//! A glider is *tame* if it is alone in its surroundings and in a lane of the airway, where no two
//! gliders can ever touch. Zones with any other cell are *busy*. A tame glider stays out for a
//! stride of `n` generations only if it is more than `2n` from every busy zone. That is exact: a
//! cell's future depends on what is within `n` of it, and if that includes a glider that is out,
//! it is all tame gliders, each of which just moves whether or not the others are there.

mod glider;
mod pace;
mod scan;
mod sky;
mod state;
mod zones;

use ahash::AHashMap;
use num_bigint::BigInt;

use crate::tree::{Level, SharedHeap, Tree};
use crate::{Control, Error};
use glider::{Airway, Glider};
use pace::Pace;
use scan::Scan;
use sky::Sky;
pub(crate) use state::Streams;

/// Zones this near a busy one keep their gliders in the tree. A zone is half a stride wide, so that
/// is two strides, and one zone for boxes that overhang their zone.
const REACH: i64 = 5;
/// Coordinates are machine integers, with room for any flight that could ever finish.
const MAX_LEVEL: Level = 56;
/// Gliders drawn at a time, which bounds the list of their cells.
const PIECE: usize = 4096;
/// The share of the memory limit that a flight may add, in bytes of the limit for each glider.
const LIMIT_PER_GLIDER: usize = 1536;

/// A pattern of Life on the unbounded plane, as a tree and the gliders that are out of it.
pub(crate) struct Flight {
    tree: Tree,
    airway: Airway,
    sky: Sky,
    pace: Pace,
}

impl Flight {
    /// With every glider still in the tree.
    pub(crate) fn new(tree: &Tree) -> Flight {
        Flight {
            tree: tree.clone(),
            airway: Airway::default(),
            sky: Sky::default(),
            pace: Pace::default(),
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
        draw(heap, &self.tree, self.sky.iter().map(|glider| (glider, 1)))
    }

    /// Before a stride of `2^exponent`, brings in the gliders that are near a busy zone, and takes
    /// out the other tame ones if at least `least` of them have each heading.
    fn exchange(&mut self, heap: &SharedHeap, exponent: u32, least: usize) -> Result<(), Error> {
        let Scan {
            mut gliders,
            mut busy,
        } = self.scan(heap, exponent - 1)?;

        // The fullest lanes come first, so that a stray glider cannot shut a stream out.
        let mut lanes = AHashMap::new();
        for glider in &gliders {
            *lanes.entry(glider.lane()).or_insert(0_usize) += 1;
        }
        let mut order: Vec<_> = lanes.iter().map(|(&lane, &count)| (count, lane)).collect();
        order.sort_unstable_by(|a, b| b.cmp(a));
        for (_, lane) in order {
            if !self.airway.admit(lane) {
                lanes.remove(&lane);
            }
        }
        let wild = gliders
            .iter()
            .filter(|glider| !lanes.contains_key(&glider.lane()));
        wild.for_each(|glider| busy.insert(glider.x, glider.y));
        if self.gliders_out() + gliders.len() < (2 * least).max(1) {
            return Ok(());
        }

        let near = busy.spread(REACH);
        gliders.retain(|&glider| !near.contains(glider));
        let east = gliders.iter().filter(|glider| glider.flies_east()).count();
        if east.min(gliders.len() - east) < least {
            gliders.clear();
        }
        let arriving = self.sky.take_within(&near);
        let changes = [(&gliders, 0), (&arriving, 1)].into_iter();
        let changes =
            changes.flat_map(|(gliders, state)| gliders.iter().map(move |&glider| (glider, state)));
        match draw(heap, &self.tree, changes) {
            Ok(tree) => self.tree = tree,
            Err(error) => {
                self.sky.add(arriving);
                return Err(error);
            }
        }
        self.sky.add(gliders);
        Ok(())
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

/// The tree with the cells of each glider set to a state.
fn draw(
    heap: &SharedHeap,
    tree: &Tree,
    mut gliders: impl Iterator<Item = (Glider, u8)>,
) -> Result<Tree, Error> {
    let mut tree = tree.clone();
    loop {
        let piece = gliders.by_ref().take(PIECE);
        let cells =
            piece.flat_map(|(glider, state)| glider.cells().map(move |(x, y)| (x, y, state)));
        let cells = Vec::from_iter(cells);
        if cells.is_empty() {
            return Ok(tree);
        }
        // A tree's centre is the corner of cell (0, 1).
        let centre = (&BigInt::ZERO, &BigInt::from(1));
        tree = heap.edit(|builder| builder.set_cells(tree.square(), centre, &cells))?;
    }
}
