//! Which cells of a list are near each other.

use super::Cell;
use crate::tree::{Run, Sets, join_near_runs};

/// For each cell the number of its group, and the number of groups. Cells belong together if they
/// are within `hop` along both axes. Groups are numbered in the order of their first cells. A place
/// may be listed twice.
pub(super) fn label(cells: &[Cell], hop: i64) -> (Vec<usize>, usize) {
    let stretches = || cells.chunk_by(|a, b| a.1 == b.1 && b.0 - a.0 <= hop);
    let runs = stretches().map(|cells| Run {
        y: cells[0].1,
        start: cells[0].0,
        end: cells[cells.len() - 1].0,
    });
    let runs = Vec::from_iter(runs);
    let mut sets = Sets::new(runs.len());
    let Ok(()) = join_near_runs::<std::convert::Infallible>(&runs, hop, &mut sets, |_| Ok(()));
    let numbers = sets.numbers();
    let mut labels = Vec::with_capacity(cells.len());
    for (cells, number) in stretches().zip(numbers) {
        labels.resize(labels.len() + cells.len(), number);
    }
    (labels, sets.count())
}

/// The cells, sorted into `count` lists by their labels.
pub(super) fn by_label(
    cells: &[Cell],
    labels: impl IntoIterator<Item = usize>,
    count: usize,
) -> Vec<Vec<Cell>> {
    let mut lists = vec![Vec::new(); count];
    for (&cell, label) in cells.iter().zip(labels) {
        lists[label].push(cell);
    }
    lists
}

/// The groups of cells that are joined by hops of at most `hop` along both axes, in the order of
/// their first cells.
pub(crate) fn groups(cells: &[Cell], hop: i64) -> Vec<Vec<Cell>> {
    let (labels, count) = label(cells, hop);
    by_label(cells, labels, count)
}
