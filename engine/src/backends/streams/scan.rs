//! Sorting the cells of a tree into lone gliders and the rest.

use bytemuck::cast_slice;

use super::glider::Glider;
use super::zones::Zones;
use crate::Error;
use crate::backends::Context;
use crate::kernel::{leaf_word, small_leaf_row};
use crate::meter::BETWEEN_CHECKS;
use crate::tree::{Level, NodeId, Store, Tree};

/// Dead cells around a lone glider's box. Two such gliders have three dead rows or columns between
/// their boxes, so with one heading they stay at least two apart and never touch.
const CLEARANCE: usize = 4;
/// The cells around a leaf that are read with it: enough for a box and its clearance.
const RIM: usize = 8;
/// Room for the rows of the largest leaf with its rim.
type Rows = [u64; 32 + 2 * RIM];
/// A busy zone counts as this many gliders, which bounds the time of a scan.
const GLIDERS_PER_ZONE: usize = 32;
/// The work of scanning a node with its neighbours, and a row of a leaf.
const NODE_WORK: f64 = 45.0;
const ROW_WORK: f64 = 5.0;

pub(super) struct Scan {
    /// The lone gliders whose first cell is outside the `busy` zones.
    pub(super) gliders: Vec<Glider>,
    /// The zones that have a cell which is not of a lone glider.
    pub(super) busy: Zones,
}

struct Scanner<'a> {
    store: &'a Store,
    context: &'a Context<'a>,
    /// The most gliders to hold.
    capacity: usize,
    scan: Scan,
    /// Work that has yet to go on the meter.
    uncharged: f64,
}

/// A node with its eight neighbours, in row order.
type Around = [NodeId; 9];

impl Scan {
    /// Scans a tree of Life that is larger than a zone, in coordinates from its centre.
    pub(super) fn of(
        tree: &Tree,
        zone_level: Level,
        capacity: usize,
        context: &Context,
    ) -> Result<Scan, Error> {
        let (store, scan) = (
            tree.store(),
            Scan {
                gliders: Vec::new(),
                busy: Zones::new(zone_level),
            },
        );
        let mut scanner = Scanner {
            store,
            context,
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

impl Scanner<'_> {
    /// Says whether the node has only lone gliders, if it is smaller than a zone.
    fn node(&mut self, around: &Around, level: Level, x: i64, y: i64) -> Result<bool, Error> {
        if level == self.store.leaf_level() {
            self.uncharged += ROW_WORK * f64::from(1 << level);
            return Ok(match 1 << level {
                16 => self.leaf::<16>(around, x, y),
                _ => self.leaf::<32>(around, x, y),
            });
        }
        self.uncharged += NODE_WORK;
        if self.uncharged >= BETWEEN_CHECKS {
            self.context.spend(std::mem::take(&mut self.uncharged))?;
        }
        if self.scan.gliders.len() + GLIDERS_PER_ZONE * self.scan.busy.len() > self.capacity {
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
        let (half, before) = (1 << (level - 1), self.scan.gliders.len());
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
                self.scan.gliders.truncate(before);
                self.scan.busy.insert(x, y);
                return Ok(level >= self.scan.busy.level());
            }
        }
        Ok(true)
    }

    /// `LEAF` is the side of a leaf.
    fn leaf<const LEAF: usize>(&mut self, around: &Around, left: i64, top: i64) -> bool {
        let rows = self.rows::<LEAF>(around);
        let own = ((1 << LEAF) - 1) << RIM;
        let mut unexplained = rows.map(|row| row & own);
        for y in RIM..RIM + LEAF {
            while unexplained[y] != 0 {
                let x = unexplained[y].trailing_zeros() as usize;
                let origin = (left - RIM as i64, top - RIM as i64);
                let found = (0..9).find_map(|cell| {
                    let (x, y) = (x - cell % 3, y - cell / 3);
                    Some((x, y, lone_glider(&rows, x, y, origin)?))
                });
                let Some((x, y, glider)) = found else {
                    return false;
                };
                unexplained[y..y + 3]
                    .iter_mut()
                    .for_each(|row| *row &= !(7 << x));
                let first = rows[y] & 7 << x;
                if y >= RIM && first & first.wrapping_neg() & own != 0 {
                    self.scan.gliders.push(glider);
                }
            }
        }
        true
    }

    /// The middle leaf with its rim.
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

/// The glider whose box starts at column `x` of row `y`, if nothing else is near it.
#[inline]
fn lone_glider(rows: &[u64], x: usize, y: usize, (left, top): (i64, i64)) -> Option<Glider> {
    let shape = (0..3).fold(0, |shape, row| {
        shape | (rows[y + row] >> x & 7) << (3 * row)
    });
    let glider = Glider::new(left + x as i64, top + y as i64, shape as u16)?;
    let columns = ((1 << (3 + 2 * CLEARANCE)) - 1) << (x - CLEARANCE);
    let any = |rows: &[u64]| rows.iter().fold(0, |any, row| any | row);
    let (above, below) = (&rows[y - CLEARANCE..y], &rows[y + 3..][..CLEARANCE]);
    let near = any(above) | any(&rows[y..y + 3]) & !(7 << x) | any(below);
    (near & columns == 0).then_some(glider)
}
