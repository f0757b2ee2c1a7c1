//! Sorting the cells of a tree into lone ships and the rest.

use bytemuck::cast_slice;

use super::outline::{Outline, RIM, Rows, columns};
use super::shapes::Shapes;
use super::ship::Ship;
use super::zones::Zones;
use crate::Error;
use crate::backends::Context;
use crate::kernel::{leaf_word, small_leaf_row};
use crate::meter::BETWEEN_CHECKS;
use crate::tree::{Block, Layout, Level, NodeId, Store, Tree};

/// The smallest squares that are read, which are as wide as their rim.
const LEAST_LEVEL: Level = RIM.ilog2();
/// [`is_rich_in_ships`] scans up to so many squares of this level. More would misjudge fewer patterns,
/// but every job that is considered for streams pays for them.
const SAMPLES: usize = 16;
const SAMPLE_LEVEL: Level = 9;
/// A busy zone counts as this many ships, which bounds the time of a scan.
const SHIPS_PER_ZONE: usize = 32;
/// The work of scanning a node with its neighbours, and a row of a leaf.
const NODE_WORK: f64 = 45.0;
const ROW_WORK: f64 = 7.0;
/// The further work for a square of a rule with more than two states, which is unpacked first.
const UNPACKING_WORK: f64 = 2500.0;

pub(super) struct Scan {
    /// The lone ships whose first cell is outside the `busy` zones.
    pub(super) ships: Vec<Ship>,
    /// The zones that have a cell which is not of a lone ship.
    pub(super) busy: Zones,
}

struct Scanner<'a> {
    store: &'a Store,
    context: &'a Context<'a>,
    shapes: &'a mut Shapes,
    /// The most ships to hold.
    capacity: usize,
    scan: Scan,
    /// Work that has yet to go on the meter.
    uncharged: f64,
}

/// A node with its eight neighbours, in row order.
type Around = [NodeId; 9];

impl Scan {
    /// Scans a tree that is larger than a zone, in coordinates from its centre.
    pub(super) fn of(
        tree: &Tree,
        zone_level: Level,
        capacity: usize,
        shapes: &mut Shapes,
        context: &Context,
    ) -> Result<Scan, Error> {
        let scan = Scan {
            ships: Vec::new(),
            busy: Zones::new(zone_level),
        };
        let mut scanner = Scanner {
            store: tree.store(),
            context,
            shapes,
            capacity,
            scan,
            uncharged: 0.0,
        };
        let mut around = [NodeId::EMPTY; 9];
        around[4] = tree.root();
        let corner = -(1 << (tree.level() - 1));
        scanner.node(&around, tree.level(), corner, corner)?;
        context.allowance.meter.charge(scanner.uncharged);
        Ok(scanner.scan)
    }
}

/// Whether a quarter of a sample of the pattern's occupied squares have little but lone ships.
pub(super) fn is_rich_in_ships(context: &Context, tree: &Tree) -> Result<bool, Error> {
    if tree.level() <= SAMPLE_LEVEL {
        return Ok(true);
    }
    let mut nodes = tree.sample(SAMPLE_LEVEL).0;
    let shapes = &mut Shapes::default();
    fastrand::Rng::with_seed(0).shuffle(&mut nodes);
    nodes.truncate(SAMPLES);
    let wanted = nodes.len().div_ceil(4);
    let mut rich = 0;
    for node in nodes {
        let part = (context.store.heap().lock(context.control)?).pin((node, SAMPLE_LEVEL));
        // A ship that the sample's edge cuts makes a zone busy.
        let scan = Scan::of(&part, SAMPLE_LEVEL - 2, usize::MAX, shapes, context)?;
        rich += usize::from(scan.ships.len() > 2 * scan.busy.len() && scan.busy.len() <= 3);
        if rich == wanted {
            return Ok(true);
        }
    }
    Ok(false)
}

impl Scanner<'_> {
    /// Scans the middle node of `around`. Returns false as soon as a node smaller than a zone has
    /// anything but lone ships, so that the rest of its zone, which is then busy, is skipped.
    fn node(&mut self, around: &Around, level: Level, x: i64, y: i64) -> Result<bool, Error> {
        if level == self.store.leaf_level().max(LEAST_LEVEL) {
            self.uncharged += ROW_WORK * f64::from(1 << level);
            return match self.store.layout() {
                Layout::SmallPlanes(1) => self.square(&self.rows::<16>(around), &[], 16, x, y),
                Layout::Planes(1) => self.square(&self.rows::<32>(around), &[], 32, x, y),
                _ => self.square_with_states(around, x, y),
            };
        }
        self.uncharged += NODE_WORK;
        if self.uncharged >= BETWEEN_CHECKS {
            self.context.spend(std::mem::take(&mut self.uncharged))?;
        }
        if self.scan.ships.len() + SHIPS_PER_ZONE * self.scan.busy.len() > self.capacity {
            return Err(Error::EngineUnsuited {
                reason: "it has too many parts",
            });
        }
        let mut grid = [[NodeId::EMPTY; 6]; 6];
        for (place, &node) in around
            .iter()
            .enumerate()
            .filter(|(_, node)| !node.is_empty())
        {
            for (corner, child) in self.store.children(node).into_iter().enumerate() {
                grid[place / 3 * 2 + corner / 2][place % 3 * 2 + corner % 2] = child;
            }
        }
        let half = 1 << (level - 1);
        let before = self.scan.ships.len();
        for (row, column) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            if grid[2 + row][2 + column].is_empty() {
                continue;
            }
            let mut around = [NodeId::EMPTY; 9];
            for (line, from) in around
                .as_chunks_mut::<3>()
                .0
                .iter_mut()
                .zip(&grid[1 + row..])
            {
                line.copy_from_slice(&from[1 + column..][..3]);
            }
            let (x, y) = (x + column as i64 * half, y + row as i64 * half);
            if !self.node(&around, level - 1, x, y)? {
                self.scan.ships.truncate(before);
                self.scan.busy.insert(x, y);
                return Ok(level >= self.scan.busy.level());
            }
        }
        Ok(true)
    }

    #[inline(never)]
    fn square_with_states(&mut self, around: &Around, left: i64, top: i64) -> Result<bool, Error> {
        self.uncharged += UNPACKING_WORK;
        let blocks = around.map(|node| self.store.gather(node, LEAST_LEVEL));
        let mut rows = [0; _];
        for (place, block) in blocks.iter().enumerate() {
            for (row, cells) in rows[place / 3 * RIM..][..RIM]
                .iter_mut()
                .zip(block.occupied())
            {
                *row |= u64::from(cells) << (place % 3 * RIM);
            }
        }
        self.square(&rows, &blocks, RIM, left, top)
    }

    /// Lists the ships of a square of this `side`, and says whether it has nothing else. `blocks` have
    /// the states of it and of its neighbours, unless there are only two.
    #[inline(always)]
    fn square(
        &mut self,
        rows: &Rows,
        blocks: &[Block],
        side: usize,
        left: i64,
        top: i64,
    ) -> Result<bool, Error> {
        let own = columns(RIM, side);
        let mut unexplained = rows.map(|row| row & own);
        for line in RIM..RIM + side {
            while unexplained[line] != 0 {
                let cell = (unexplained[line].trailing_zeros() as usize, line);
                let Some(
                    found @ Outline {
                        x,
                        y,
                        width,
                        height,
                    },
                ) = Outline::around(rows, cell)
                else {
                    return Ok(false);
                };
                let Some((kind, phase)) =
                    self.shapes.ship(self.context, found.shape(rows, blocks))?
                else {
                    return Ok(false);
                };
                let ship = Ship {
                    x: left + x as i64 - RIM as i64,
                    y: top + y as i64 - RIM as i64,
                    kind,
                    phase,
                };
                if !found.is_clear(rows, self.shapes.kinds.phase(ship).clearance) {
                    return Ok(false);
                }
                let inside = columns(x, width);
                (unexplained[y..y + height].iter_mut()).for_each(|row| *row &= !inside);
                // A ship may lie in several squares. The one that has its first cell lists it.
                let first = rows[y] & inside;
                if y >= RIM && first & first.wrapping_neg() & own != 0 {
                    self.scan.ships.push(ship);
                }
            }
        }
        Ok(true)
    }

    /// The middle leaf of a two-state rule with its rim. `LEAF` is the side of a leaf.
    fn rows<const LEAF: usize>(&self, around: &Around) -> Rows {
        let mut rows = [0; _];
        for (place, &leaf) in around
            .iter()
            .enumerate()
            .filter(|(_, leaf)| !leaf.is_empty())
        {
            let words = &self.store.words(leaf)[..LEAF * LEAF / 32];
            let row = |y: usize| match LEAF {
                16 => cast_slice::<_, u16>(words)[small_leaf_row(y)].into(),
                _ => words[leaf_word(y)],
            };
            let (up, down) = [(0, LEAF - RIM), (RIM, 0), (RIM + LEAF, 0)][place % 3];
            let placed = |y: usize| u64::from(row(y)) << up >> down;
            match place / 3 {
                0 => (0..RIM).for_each(|y| rows[y] |= placed(LEAF - RIM + y)),
                1 => (0..LEAF).for_each(|y| rows[RIM + y] |= placed(y)),
                _ => (0..RIM).for_each(|y| rows[RIM + LEAF + y] |= placed(y)),
            }
        }
        rows
    }
}
