//! Cutting a pattern into parts that do not touch.

use super::island::TOUCH;
use super::patch::Cell;

/// The cells of each part.
pub(super) fn split(mut cells: Vec<Cell>) -> Vec<Vec<Cell>> {
    cells.sort_unstable_by_key(|&(x, y, _)| (y, x));
    let runs: Vec<&[Cell]> = cells
        .chunk_by(|a, b| a.1 == b.1 && b.0 - a.0 <= TOUCH)
        .collect();
    let mut parents: Vec<usize> = (0..runs.len()).collect();
    // For each of the rows above, the first run that is not wholly behind.
    let mut starts = [0; TOUCH as usize];
    for (index, run) in runs.iter().enumerate() {
        let ((left, y, _), (right, ..)) = (run[0], run[run.len() - 1]);
        for (start, row) in starts.iter_mut().zip(y - TOUCH..) {
            while runs[*start]
                .last()
                .is_some_and(|&(x, y, _)| (y, x) < (row, left - TOUCH))
            {
                *start += 1;
            }
            for other in (*start..)
                .take_while(|&other| (runs[other][0].1, runs[other][0].0) <= (row, right + TOUCH))
            {
                let (own, other) = (root(&mut parents, index), root(&mut parents, other));
                parents[own] = other;
            }
        }
    }
    let mut parts = vec![Vec::new(); runs.len()];
    for (index, run) in runs.iter().enumerate() {
        parts[root(&mut parents, index)].extend_from_slice(run);
    }
    parts.retain(|part| !part.is_empty());
    parts
}

fn root(parents: &mut [usize], mut run: usize) -> usize {
    while parents[run] != run {
        parents[run] = parents[parents[run]];
        run = parents[run];
    }
    run
}
