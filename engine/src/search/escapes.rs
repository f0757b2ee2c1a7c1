//! The ships that escape from a soup that is not over.
//!
//! Where a soup spreads as fast as its ships fly, they never get clear of it. So a ship counts if it
//! *leads*: in one of eight directions it moves outwards, and only other ships reach as far as it does.
//! That does not prove that nothing will catch it.

use std::cmp::Reverse;

use crate::objects::{Cell, Vector, groups};
use crate::{CensusEntry, Error};

const DIRECTIONS: [Vector; 8] = [
    (1, 0),
    (1, 1),
    (0, 1),
    (-1, 1),
    (-1, 0),
    (-1, -1),
    (0, -1),
    (1, -1),
];
/// A group that has more cells, or is not back within so many generations, is taken for chaos.
/// Higher limits would find larger and slower ships, and spend longer on each piece of chaos.
const MAX_CELLS: usize = 256;
pub(super) const MAX_PERIOD: u64 = 256;

/// A group of cells that is a spaceship when it is run alone.
pub(super) struct Ship {
    /// How far it moves in a period.
    pub shift: Vector,
    /// What it counts as: several objects, if it is a convoy.
    pub objects: Vec<CensusEntry>,
}

/// The leading ships among `cells`, which are in row order. Cells within `reach` belong together,
/// and `as_ship` runs such a group alone.
pub(super) fn leading_ships(
    cells: &[Cell],
    reach: i64,
    mut as_ship: impl FnMut(&[Cell]) -> Result<Option<Ship>, Error>,
) -> Result<Vec<CensusEntry>, Error> {
    let groups = groups(cells, reach);
    // For each group: `None` until it has been run, as few ever are, and then the ship that it is,
    // if it is one.
    let mut verdicts: Vec<Option<Option<Ship>>> = groups.iter().map(|_| None).collect();
    let mut escaped = Vec::new();
    for (dx, dy) in DIRECTIONS {
        let front = |group: &Vec<Cell>| group.iter().map(|&(x, y, _)| x * dx + y * dy).max();
        let mut order: Vec<_> = groups.iter().map(front).zip(0..).collect();
        order.sort_unstable_by_key(|&(front, index)| (Reverse(front), index));
        'outside_in: for abreast in order.chunk_by(|a, b| a.0 == b.0) {
            for &(_, index) in abreast {
                let group: &Vec<Cell> = &groups[index];
                if verdicts[index].is_none() && group.len() <= MAX_CELLS {
                    verdicts[index] = Some(as_ship(group)?);
                }
                if !matches!(verdicts[index], Some(Some(_))) {
                    break 'outside_in;
                }
            }
            for &(_, index) in abreast {
                if let Some(Some(ship)) = &mut verdicts[index]
                    && ship.shift.0 * dx + ship.shift.1 * dy > 0
                {
                    // This empties it, so a ship that leads in several directions counts once.
                    escaped.append(&mut ship.objects);
                }
            }
        }
    }
    Ok(escaped)
}
