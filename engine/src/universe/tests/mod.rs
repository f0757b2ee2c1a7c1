//! Every engine, on every kernel, against a naive stepper.

mod algebra;
mod cycles;
mod editing;
mod families;
#[cfg(feature = "gpu")]
mod gpu;
mod metacells;
mod naive;
mod observed;
mod pressure;
mod selection;
mod sharing;
mod ships;
mod shortcuts;
mod small;
mod stepping;
mod streams;
mod watching;

use fastrand::Rng;

use crate::{Config, Point, Rule, Snapshot, Universe};
use naive::Cells;

/// Cells drawn as rows of `.` and `O`, separated by spaces.
fn drawn(picture: &str) -> Cells {
    let rows = (0..).zip(picture.split_whitespace());
    let cells = rows.flat_map(|(y, row)| (0..).zip(row.bytes()).map(move |(x, cell)| (x, y, cell)));
    cells
        .filter(|cell| cell.2 == b'O')
        .map(|(x, y, _)| ((x, y), 1))
        .collect()
}

const GLIDER: &str = ".O. ..O OOO";
/// It flies west.
const LWSS: &str = ".O..O O.... O...O OOOO.";
/// Josh Ball's, which flies west by a cell in 7 generations.
const LOAFER: &str =
    ".OO..O.OO O..O..OO. .O.O..... ..O...... ........O ......OOO .....O... ......O.. .......OO";

fn placed(cells: &Cells, dx: i64, dy: i64) -> Cells {
    let moved = |(&(x, y), &state): (&(i64, i64), &u8)| ((x + dx, y + dy), state);
    cells.iter().map(moved).collect()
}

/// How many seeds a property test tries. `HASHLIFE_SEEDS` makes it run for longer.
fn seeds(usual: u64) -> u64 {
    std::env::var("HASHLIFE_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

fn rule(text: &str) -> Rule {
    Rule::find(text, &[]).unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn universe(rule: &Rule, config: &Config, cells: &Cells) -> Universe {
    let mut universe = Universe::new(rule.clone(), config).unwrap();
    let cells = cells.iter().map(|(&(x, y), &state)| (x, y, state));
    universe.set_cells(&Point::default(), cells).unwrap();
    universe
}

/// All cells, after checking that the population and the bounds agree with them.
fn cells_of(snapshot: &Snapshot) -> Cells {
    let Some(bounds) = snapshot.bounds() else {
        return Cells::default();
    };
    let [left, top] = [&bounds.x, &bounds.y].map(|at| i64::try_from(at).unwrap());
    let cells = snapshot.cells(bounds, usize::MAX).unwrap();
    assert_eq!(*snapshot.population(), cells.len().into());
    let (columns, rows): (Vec<_>, Vec<_>) =
        cells.iter().map(|&(x, y, _)| (x as u64, y as u64)).unzip();
    for (lines, size) in [(columns, &bounds.width), (rows, &bounds.height)] {
        assert_eq!(lines.iter().min(), Some(&0));
        assert_eq!(*size, (lines.iter().max().unwrap() + 1).into());
    }
    cells
        .into_iter()
        .map(|(x, y, state)| ((left + x, top + y), state))
        .collect()
}

#[track_caller]
fn assert_cells(snapshot: &Snapshot, expected: &Cells, context: &str) {
    let actual = cells_of(snapshot);
    let differs = |at: &&(i64, i64)| actual.get(*at) != expected.get(*at);
    if let Some(at) = actual.keys().chain(expected.keys()).filter(differs).min() {
        panic!(
            "{context}: cell {at:?} is {:?}, not {:?}",
            actual.get(at),
            expected.get(at)
        );
    }
}

/// A random patch of at most `side` by `side` cells, near the origin or an edge of the grid.
fn patch(rng: &mut Rng, rule: &Rule, side: i64) -> Cells {
    let area = rule.grid().map_or([-99..99, -99..99], |grid| grid.area(0));
    let [columns, rows] = area.map(|range| {
        let range = if range.end > 1 << 40 { -99..99 } else { range };
        let size = rng.i64(1..=side).min(range.end - range.start);
        let last = range.end - size;
        let start = [range.start, last, rng.i64(range.start..=last)][rng.usize(..3)];
        start..start + size
    });
    let mut cells = Cells::default();
    for at in rows.flat_map(|y| columns.clone().map(move |x| (x, y))) {
        if rng.f32() < 0.45 {
            cells.insert(
                at,
                if rng.bool() {
                    1
                } else {
                    rng.u16(1..rule.states()) as u8
                },
            );
        }
    }
    cells
}
