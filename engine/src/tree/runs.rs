//! Sorting runs of cells into connected parts, by union-find.

use std::ops::Range;

/// Cells of one row that belong together, from `start` to `end` inclusive.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Run {
    pub(crate) y: i64,
    pub(crate) start: i64,
    pub(crate) end: i64,
}

/// Disjoint sets of the numbers below some count, which fits 32 bits.
#[derive(Clone)]
pub(crate) struct Sets {
    /// A lower member of its set, for each but the lowest.
    lower: Vec<u32>,
    count: usize,
}

impl Sets {
    /// Each number in a set of its own.
    pub(crate) fn new(count: usize) -> Sets {
        Sets {
            lower: (0..count as u32).collect(),
            count,
        }
    }

    /// Adds the next number, in a set of its own.
    pub(crate) fn push(&mut self) {
        self.lower.push(self.lower.len() as u32);
        self.count += 1;
    }

    /// How many sets there are.
    pub(crate) fn count(&self) -> usize {
        self.count
    }

    /// The lowest member of its set.
    #[inline]
    pub(crate) fn find(&mut self, mut member: usize) -> usize {
        while self.lower[member] as usize != member {
            self.lower[member] = self.lower[self.lower[member] as usize];
            member = self.lower[member] as usize;
        }
        member
    }

    pub(crate) fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.find(a), self.find(b));
        self.lower[a.max(b)] = a.min(b) as u32;
        self.count -= usize::from(a != b);
    }

    /// For each member the number of its set, where sets are numbered by their lowest members.
    pub(crate) fn numbers(&self) -> Vec<usize> {
        let mut numbers: Vec<usize> = Vec::with_capacity(self.lower.len());
        let mut sets = 0;
        for &lower in &self.lower {
            numbers.push(numbers.get(lower as usize).copied().unwrap_or_else(|| {
                sets += 1;
                sets - 1
            }));
        }
        numbers
    }
}

/// Joins the indices of sorted runs that are within `reach` of each other on both axes. `check` is
/// told the index that the work has come to, and can stop it.
pub(crate) fn join_near_runs<E>(
    runs: &[Run],
    reach: i64,
    sets: &mut Sets,
    mut check: impl FnMut(usize) -> Result<(), E>,
) -> Result<(), E> {
    let mut rows: Vec<Range<usize>> = Vec::new();
    for row in runs.chunk_by(|a, b| a.y == b.y) {
        let first = rows.last().map_or(0, |row| row.end);
        rows.push(first..first + row.len());
        let is_near = |above: &&Range<usize>| row[0].y - runs[above.start].y <= reach;
        for above in rows.iter().rev().take_while(is_near) {
            let mut nearest = above.start;
            for (own, run) in (first..).zip(row) {
                check(own)?;
                while nearest < above.end && runs[nearest].end + reach < run.start {
                    nearest += 1;
                }
                (nearest..above.end)
                    .take_while(|&other| runs[other].start <= run.end + reach)
                    .for_each(|other| sets.join(own, other));
            }
        }
    }
    Ok(())
}
