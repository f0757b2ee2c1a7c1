//! A tree's cells in reading order, for the formats that list them.
//!
//! The walk splits a row of nodes into its upper and lower halves until it has a row of leaves,
//! so it visits each live leaf once and no empty space. Positions count from the corner of the
//! bounding box. They wrap on the way down from a huge root, and are exact again at the leaves.

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::Stop;
use crate::tree::{Level, NodeId};
use crate::{Control, Rect, Snapshot};

/// Live cells in a file that lists them: some gigabytes of RLE.
const MAX_CELLS: u64 = 1_000_000_000;

/// The sides of a pattern in such a file are below 2^this.
const MAX_SIDE_BITS: u64 = 62;

/// Live nodes side by side are all in memory at once. This many are not charged to the budget.
const FREE_NODES_ACROSS: usize = 1 << 14;

/// What each takes besides its cells: its own place, and that of the rows that wait.
const BYTES_PER_NODE: usize = 64;

/// Bytes, as estimated, in a file that spells out every cell or every position.
const MAX_SPELLED_BYTES: u64 = 1 << 28;

/// Cells of one state side by side.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub x: u64,
    pub y: u64,
    pub length: u64,
    pub state: u8,
}

pub(super) struct Rows<'a> {
    snapshot: &'a Snapshot,
    control: Control,
    /// The bounding box; an empty one at the origin if nothing lives.
    pub bounds: Rect,
}

impl<'a> Rows<'a> {
    /// Refuses a pattern that is too large to list.
    pub fn new(snapshot: &'a Snapshot, control: &Control) -> Result<Rows<'a>, Stop> {
        // This count can be cancelled, and the later ones find it done.
        snapshot.population_under(control)?;
        let bounds = snapshot
            .bounds()
            .cloned()
            .unwrap_or_else(|| Rect::new(0, 0, 0u8, 0u8));
        if bounds.width.bits().max(bounds.height.bits()) > MAX_SIDE_BITS {
            return Err(Stop::too_large(format_args!(
                "a side of 2^{MAX_SIDE_BITS} cells or more"
            )));
        }
        if *snapshot.population() > MAX_CELLS.into() {
            return Err(Stop::too_large(format_args!(
                "more than {MAX_CELLS} live cells"
            )));
        }
        Ok(Rows {
            snapshot,
            control: control.clone(),
            bounds,
        })
    }

    /// Refuses a pattern that would take about `bytes`, if that is too many, or that has a cell
    /// in a state above 1.
    pub fn check_spelled(&self, bytes: BigUint) -> Result<(), Stop> {
        check_bytes(bytes)?;
        if self.snapshot.rule().states() == 2 {
            return Ok(());
        }
        self.for_each_run(|run| match run.state {
            1 => Ok(()),
            state => Err(Stop::Refused(format!(
                "it has only live and dead cells, but one is in state {state}; use RLE or macrocell"
            ))),
        })
    }

    /// Calls `visit` with the top of each row of leaves, and the left edge of each live leaf in it.
    pub fn for_each_band(
        &self,
        mut visit: impl FnMut(i64, &[(i64, NodeId)]) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let tree = self.snapshot.tree();
        if tree.root().is_empty() {
            return Ok(());
        }
        let corner = half_side(tree.level()).wrapping_neg();
        let x = corner.wrapping_sub(wrapped(&self.bounds.x));
        let y = corner.wrapping_add(1).wrapping_sub(wrapped(&self.bounds.y));
        let store = tree.store();
        let control = &self.control;
        let height = self.bounds.height.to_f64().unwrap_or(1.0);
        let node_bytes =
            BYTES_PER_NODE + ((size_of::<u32>() * store.planes()) << store.leaf_level());
        let mut room = self.snapshot.config().empty_reservation();
        let mut widest = FREE_NODES_ACROSS;
        // The rows of nodes that are still to be split, the topmost last.
        let mut waiting = vec![(tree.level(), y, vec![(x, tree.root())])];
        while let Some((level, y, nodes)) = waiting.pop() {
            control.check()?;
            if level == store.leaf_level() {
                control.set_progress(y as f64 / height);
                visit(y, &nodes)?;
                continue;
            }
            let half = half_side(level);
            for (first, y) in [(2, y.wrapping_add(half)), (0, y)] {
                let mut row = Vec::with_capacity(2 * nodes.len());
                for &(x, node) in &nodes {
                    let children = store.children(node);
                    let pair = [
                        (x, children[first]),
                        (x.wrapping_add(half), children[first + 1]),
                    ];
                    row.extend(pair.into_iter().filter(|(_, child)| !child.is_empty()));
                }
                if row.len() > widest {
                    widest = row.len();
                    room.resize_under((widest * node_bytes) as u64, control)?;
                }
                if !row.is_empty() {
                    waiting.push((level - 1, y, row));
                }
            }
        }
        Ok(())
    }

    /// Calls `visit` with each longest run of live cells.
    pub fn for_each_run(&self, mut visit: impl FnMut(Run) -> Result<(), Stop>) -> Result<(), Stop> {
        let store = self.snapshot.tree().store();
        let (side, planes) = (1usize << store.leaf_level(), store.planes());
        // For each row, for each leaf, for each plane, one bit a cell.
        let mut words = Vec::new();
        let mut open = Run {
            x: 0,
            y: 0,
            length: 0,
            state: 0,
        };
        self.for_each_band(|top, leaves| {
            let stride = leaves.len() * planes;
            words.resize(side * stride, 0);
            for (i, &(_, leaf)) in leaves.iter().enumerate() {
                let mut place = |plane: usize, rows: &[u32; 32]| {
                    for (row, &word) in rows[..side].iter().enumerate() {
                        words[row * stride + i * planes + plane] = word;
                    }
                };
                if planes == 1 {
                    place(0, &store.bits(leaf));
                } else {
                    let block = store.block(leaf);
                    (0..planes).for_each(|plane| place(plane, &block.planes[plane]));
                }
            }
            for (y, row) in (top..).zip(words.chunks_exact(stride)) {
                for (&(left, _), words) in leaves.iter().zip(row.chunks_exact(planes)) {
                    let mut live = words.iter().fold(0, |live, word| live | word);
                    while live != 0 {
                        let (bit, length, state) = first_run(words, live);
                        live &= (u64::MAX << (bit + length)) as u32;
                        let (x, y) = ((left + i64::from(bit)) as u64, y as u64);
                        if (x == open.x + open.length) & (y == open.y) & (state == open.state) {
                            open.length += u64::from(length);
                            continue;
                        }
                        if open.length > 0 {
                            visit(open)?;
                        }
                        open = Run {
                            x,
                            y,
                            length: length.into(),
                            state,
                        };
                    }
                }
            }
            Ok(())
        })?;
        if open.length > 0 { visit(open) } else { Ok(()) }
    }

    /// Calls `visit` with each live cell.
    pub fn for_each_cell(
        &self,
        mut visit: impl FnMut(u64, u64) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        self.for_each_run(|run| (run.x..run.x + run.length).try_for_each(|x| visit(x, run.y)))
    }
}

/// Refuses a file of about `bytes`, if that is too many to spell out.
pub(super) fn check_bytes(bytes: BigUint) -> Result<(), Stop> {
    if bytes > MAX_SPELLED_BYTES.into() {
        let limit = MAX_SPELLED_BYTES >> 20;
        return Err(Stop::too_large(format_args!(
            "more than {limit} MiB to write"
        )));
    }
    Ok(())
}

/// The first bit, length and state of the first run among the `live` cells of these planes.
#[inline(always)]
fn first_run(planes: &[u32], live: u32) -> (u32, u32, u8) {
    let bit = live.trailing_zeros();
    let (mut same, mut state) = (live, 0);
    for (plane, word) in planes.iter().enumerate() {
        let set = word >> bit & 1;
        same &= word ^ set.wrapping_sub(1);
        state |= (set as u8) << plane;
    }
    (bit, (same >> bit).trailing_ones(), state)
}

/// Half the side of a node, modulo 2^64.
fn half_side(level: Level) -> i64 {
    1i64.checked_shl(level - 1).unwrap_or(0)
}

/// `n` modulo 2^64.
fn wrapped(n: &BigInt) -> i64 {
    let low = n.iter_u64_digits().next().unwrap_or(0) as i64;
    if *n < BigInt::ZERO {
        low.wrapping_neg()
    } else {
        low
    }
}
