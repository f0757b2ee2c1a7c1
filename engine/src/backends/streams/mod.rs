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
mod scan;
mod state;

use ahash::{AHashMap, AHashSet};
use num_bigint::BigInt;

use crate::tree::{Level, SharedHeap, Tree};
use crate::{Control, Error};
use glider::{Airway, Glider, Heading, moved};
use scan::Scan;
pub(crate) use state::Streams;

/// Generations between exchanges of gliders. Longer strides need fewer exchanges, but leave more
/// of the streams in the tree.
pub(crate) const STRIDE: u32 = 2 << ZONE_LEVEL;
const ZONE_LEVEL: Level = 9;
/// Zones this near a busy one keep their gliders in the tree: two strides, and one zone for boxes
/// that overhang their zone.
const REACH: i64 = 5;
/// Coordinates are machine integers, with room for any flight that could ever finish.
const MAX_LEVEL: Level = 56;
/// Gliders moved in or out between looks at the cancel flag.
const PIECE: usize = 4096;
/// The share of the memory limit that a flight may add, in bytes of the limit for each glider.
const LIMIT_PER_GLIDER: usize = 1536;

/// The column and row of a square of `ZONE_LEVEL`.
type Zone = (i64, i64);

fn zone_of((x, y): (i64, i64)) -> Zone {
    (x >> ZONE_LEVEL, y >> ZONE_LEVEL)
}

/// Gliders of one heading that left one zone together.
struct Flock {
    heading: Heading,
    /// The corners of the rectangle that held their places then.
    corners: [(i64, i64); 2],
    /// How far they have moved since.
    distance: i64,
    gliders: Vec<Glider>,
}

impl Flock {
    fn new(gliders: &[Glider]) -> Flock {
        let corner = |pick: fn(i64, i64) -> i64| {
            let places = gliders.iter().map(|glider| (glider.x, glider.y));
            let corner = places.reduce(|(x, y), (u, v)| (pick(x, u), pick(y, v)));
            corner.expect("a flock is not empty")
        };
        Flock {
            heading: gliders[0].heading,
            corners: [corner(i64::min), corner(i64::max)],
            distance: 0,
            gliders: gliders.to_vec(),
        }
    }

    fn is_in(&self, zones: &AHashSet<Zone>) -> bool {
        let [(left, top), (right, bottom)] =
            (self.corners).map(|corner| zone_of(moved(corner, self.heading, self.distance)));
        (left..=right).any(|x| (top..=bottom).any(|y| zones.contains(&(x, y))))
    }
}

/// A pattern of Life on the unbounded plane, as a tree and the gliders that are out of it.
pub(crate) struct Flight {
    tree: Tree,
    airway: Airway,
    flocks: Vec<Flock>,
    /// Gliders that are out, though the tree still shows them.
    leaving: Vec<Flock>,
}

impl Flight {
    /// Finds the gliders that could be taken out, without yet changing the tree.
    pub(crate) fn plan(heap: &SharedHeap, tree: &Tree, control: &Control) -> Result<Flight, Error> {
        let mut flight = Flight {
            tree: tree.clone(),
            airway: Airway::default(),
            flocks: Vec::new(),
            leaving: Vec::new(),
        };
        flight.sort_out(heap, control)?;
        Ok(flight)
    }

    /// How many gliders are out with the rarer of the two headings.
    pub(crate) fn oncoming(&self) -> usize {
        let mut counts = [0; 2];
        for flock in self.flocks.iter().chain(&self.leaving) {
            counts[usize::from(flock.heading.0 > 0)] += flock.gliders.len();
        }
        counts[0].min(counts[1])
    }

    /// Advances by `STRIDE` generations, or after an error by none; `step` does that to a tree.
    pub(crate) fn stride(
        &mut self,
        heap: &SharedHeap,
        control: &Control,
        step: impl FnOnce(&Tree) -> Result<Tree, Error>,
    ) -> Result<(), Error> {
        self.tree = draw(heap, &self.tree, &self.leaving, 0, control)?;
        self.flocks.append(&mut self.leaving);
        let stepped = step(&self.tree)?;
        let before = std::mem::replace(&mut self.tree, stepped);
        self.move_flocks(1);
        self.sort_out(heap, control).inspect_err(|_| {
            self.tree = before;
            self.move_flocks(-1);
        })
    }

    fn move_flocks(&mut self, strides: i64) {
        for flock in &mut self.flocks {
            flock.distance += strides * i64::from(STRIDE / 4);
        }
    }

    fn gliders_out(&self) -> usize {
        self.flocks.iter().map(|flock| flock.gliders.len()).sum()
    }

    /// The whole pattern.
    pub(crate) fn land(&self, heap: &SharedHeap, control: &Control) -> Result<Tree, Error> {
        draw(heap, &self.tree, &self.flocks, 1, control)
    }

    /// Brings in the flocks that are near a busy zone, and chooses those that leave.
    fn sort_out(&mut self, heap: &SharedHeap, control: &Control) -> Result<(), Error> {
        if self.tree.level() > MAX_LEVEL {
            return Err(Error::EngineUnsuited {
                reason: "it is too wide",
            });
        }
        let wide = {
            let mut heap = heap.lock()?;
            let wide = heap.retry(|builder| builder.widen(self.tree.square(), ZONE_LEVEL + 1))?;
            heap.pin(wide)
        };
        let most = heap.account().limit() / LIMIT_PER_GLIDER;
        let capacity = most.saturating_sub(self.gliders_out());
        let Scan {
            mut gliders,
            mut busy,
        } = Scan::of(&wide, capacity, control)?;
        let zone = |glider: &Glider| zone_of((glider.x, glider.y));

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
        busy.extend(wild.map(zone));

        if self.flocks.is_empty() && gliders.is_empty() {
            return Ok(());
        }
        let near = spread(spread(busy, (1, 0)), (0, 1));
        let arriving: Vec<_> = self
            .flocks
            .extract_if(.., |flock| flock.is_in(&near))
            .collect();
        match draw(heap, &self.tree, &arriving, 1, control) {
            Ok(tree) => self.tree = tree,
            Err(error) => {
                self.flocks.extend(arriving);
                return Err(error);
            }
        }
        // The scan lists gliders zone by zone, but for the few that overhang.
        for run in gliders.chunk_by_mut(|a, b| zone(a) == zone(b)) {
            if !near.contains(&zone(&run[0])) {
                run.sort_unstable_by_key(|glider| glider.heading);
                self.leaving
                    .extend(run.chunk_by(|a, b| a.heading == b.heading).map(Flock::new));
            }
        }
        Ok(())
    }
}

/// The zones within `REACH` of these along one axis.
fn spread(zones: AHashSet<Zone>, (dx, dy): (i64, i64)) -> AHashSet<Zone> {
    let around = |(x, y)| (-REACH..=REACH).map(move |by| (x + by * dx, y + by * dy));
    zones.into_iter().flat_map(around).collect()
}

/// The tree with the cells of these flocks set to `state`.
fn draw(
    heap: &SharedHeap,
    tree: &Tree,
    flocks: &[Flock],
    state: u8,
    control: &Control,
) -> Result<Tree, Error> {
    let mut tree = tree.clone();
    let mut gliders = flocks.iter().flat_map(|flock| {
        flock
            .gliders
            .iter()
            .map(|glider| glider.cells(flock.distance))
    });
    loop {
        let piece = gliders.by_ref().take(PIECE).flatten();
        let cells: Vec<_> = piece.map(|(x, y)| (x, y, state)).collect();
        if cells.is_empty() {
            return Ok(tree);
        } else if control.is_cancelled() {
            return Err(Error::Cancelled);
        }
        // A tree's centre is the corner of cell (0, 1).
        let centre = (&BigInt::ZERO, &BigInt::from(1));
        tree = heap.edit(|builder| builder.set_cells(tree.square(), centre, &cells))?;
    }
}
