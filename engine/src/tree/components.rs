//! Splitting a tree into its connected parts.
//!
//! Runs of live cells are joined by union-find, so the cost follows the cells and not the distinct
//! nodes. The empty space between them costs nothing: on each axis, a gap of more than one *region*
//! is closed up to one, which leaves machine integers for coordinates and joins no parts.

use std::ops::ControlFlow;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::build::Square;
use super::runs::{Run, Sets, join_near_runs};
use super::sort::sort_by;
use super::{Block, Builder, Level, NodeId, Reservation, Tree};
use crate::{Control, Error, Point};

/// A region is wider than any reach.
const REGION_LEVEL: Level = 32;
/// What each run comes to take, with the lists that it is in as they grow.
const BYTES_PER_RUN: u64 = 80;

impl Run {
    /// The row and column of its leaf. No run crosses the edge of one.
    fn leaf(&self, level: Level) -> (i64, i64) {
        (self.y >> level, self.start >> level)
    }
}

/// The lines where regions start on one axis: each as it is, and closed up.
struct Lines(Vec<(BigInt, i64)>);

impl Lines {
    fn new(mut starts: Vec<&BigInt>, control: &Control) -> Result<Lines, Error> {
        sort_by(&mut starts, &Ord::cmp, control)?;
        let mut lines: Vec<(BigInt, i64)> = Vec::with_capacity(starts.len());
        for start in starts {
            control.check()?;
            let closed = match lines.last() {
                Some((last, _)) if last == start => continue,
                Some((last, closed)) => {
                    closed
                        + (start - last)
                            .to_i64()
                            .unwrap_or(i64::MAX)
                            .min(2 << REGION_LEVEL)
                }
                // Near the origin nothing moves, which saves moving the parts back.
                None => start.to_i32().map_or(0, i64::from),
            };
            lines.push((start.clone(), closed));
        }
        Ok(Lines(lines))
    }

    fn close(&self, start: &BigInt) -> i64 {
        self.0[self.0.partition_point(|line| line.0 < *start)].1
    }

    /// What moves a closed-up coordinate, and all that is connected to it, back.
    fn offset(&self, at: i64) -> BigInt {
        let (start, closed) = &self.0[self.0.partition_point(|line| line.1 <= at) - 1];
        start - closed
    }
}

/// The connected parts of a tree, in the order of their first cells.
pub(crate) struct Components {
    /// Part by part, and in each leaf by leaf.
    runs: Vec<(u32, Run)>,
    /// Rows are counted from the tree's centre, which is the top of row 1.
    lines: [Lines; 2],
    _memory: Reservation,
}

impl Components {
    /// Cells belong together if they are within `reach` of each other on both axes.
    pub(crate) fn of(
        tree: &Tree,
        reach: u32,
        mut memory: Reservation,
        control: &Control,
    ) -> Result<Components, Error> {
        let level = tree.level().min(REGION_LEVEL);
        let mut regions: Vec<(Point, NodeId)> = Vec::new();
        let region_bytes = 256 + u64::from(tree.level()) / 2;
        for (corner, node) in tree.occupied(level) {
            control.check()?;
            memory.grow_under(region_bytes, control)?;
            regions.push((
                Point {
                    y: corner.y - 1,
                    ..corner
                },
                node,
            ));
        }
        let lines = [
            Lines::new(regions.iter().map(|region| &region.0.x).collect(), control)?,
            Lines::new(regions.iter().map(|region| &region.0.y).collect(), control)?,
        ];
        let mut runs = Vec::new();
        for (corner, node) in &regions {
            let (left, top) = (lines[0].close(&corner.x), lines[1].close(&corner.y));
            let mut add_leaf = |x: i64, y: i64, leaf| {
                let before = runs.len();
                let rows = tree.store().bits(leaf);
                add_runs(&mut runs, rows, (left + x, top + y), reach > 0);
                control.check()?;
                memory.grow_under(BYTES_PER_RUN * (runs.len() - before) as u64, control)
            };
            let visited = tree.store().visit(
                (*node, level),
                tree.store().leaf_level(),
                [0; 2],
                [1 << level; 2],
                &mut |x, y, leaf| {
                    add_leaf(x, y, leaf)
                        .err()
                        .map_or(ControlFlow::Continue(()), ControlFlow::Break)
                },
            );
            visited.break_value().map_or(Ok(()), Err)?;
        }
        if u32::try_from(runs.len()).is_err() {
            return Err(Error::TooLarge {
                what: "the number of runs of cells to sort into components",
                limit: u32::MAX.into(),
            });
        }
        sort_by(&mut runs, &Run::cmp, control)?;
        let mut sets = Sets::new(runs.len());
        join_near_runs(&runs, reach.into(), &mut sets, |done| {
            if done % 1024 == 0 {
                control.set_progress(done as f64 / runs.len() as f64);
            }
            control.check()
        })?;
        let mut labelled = Vec::with_capacity(runs.len());
        for (index, run) in runs.into_iter().enumerate() {
            control.check()?;
            labelled.push((sets.find(index) as u32, run));
        }
        let leaf_level = tree.store().leaf_level();
        let order = |(part, run): &(u32, Run)| (*part, run.leaf(leaf_level));
        sort_by(&mut labelled, &|a, b| order(a).cmp(&order(b)), control)?;
        Ok(Components {
            runs: labelled,
            lines,
            _memory: memory,
        })
    }

    /// For each part, what builds its cells, all in state 1.
    pub(crate) fn iter(
        &self,
    ) -> impl Iterator<Item = impl Fn(&mut Builder) -> Result<Square, Error>> {
        let parts = self.runs.chunk_by(|a, b| a.0 == b.0);
        parts.map(move |runs| move |builder: &mut Builder| self.build(builder, runs))
    }

    fn build(&self, builder: &mut Builder, runs: &[(u32, Run)]) -> Result<Square, Error> {
        let level = builder.store().leaf_level();
        let mut leaves = Vec::new();
        for runs in runs.chunk_by(|a, b| a.1.leaf(level) == b.1.leaf(level)) {
            builder.control().check()?;
            let (mut block, within) = (Block::EMPTY, (1 << level) - 1);
            for (_, run) in runs {
                block.planes[0][(run.y & within) as usize] |=
                    u32::MAX >> (31 - (run.end - run.start)) << (run.start & within);
            }
            leaves.push((runs[0].1.leaf(level), builder.leaf(&block)?));
        }
        let square = builder.assemble(leaves)?;
        builder.shift(
            square,
            &self.lines[0].offset(runs[0].1.start),
            &self.lines[1].offset(runs[0].1.y),
        )
    }
}

/// Unless cells `join` their neighbours, each is a run by itself.
fn add_runs(runs: &mut Vec<Run>, rows: [u32; 32], (left, top): (i64, i64), join: bool) {
    for (y, row) in (top..).zip(rows) {
        let mut row = u64::from(row);
        while row != 0 {
            let start = row.trailing_zeros();
            let past = start
                + if join {
                    (row >> start).trailing_ones()
                } else {
                    1
                };
            row &= u64::MAX << past;
            runs.push(Run {
                y,
                start: left + i64::from(start),
                end: left + i64::from(past) - 1,
            });
        }
    }
}
