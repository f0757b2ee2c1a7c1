//! Finding the period of a pattern's tiles. It is only a guess: a wrong one makes a proof fail.

use ahash::AHashMap;

use crate::Error;
use crate::backends::backend::{Context, Counts};
use crate::backends::hashlife::{Halted, Steps, Windows};
use crate::clock::Deadline;
use crate::objects::prime_factors;
use crate::tree::{Level, NodeId};

/// A tile is followed for at most as long as light takes to cross it so many times.
const MOST_CROSSINGS: u64 = 1024;

/// The period of a plane that is filled with one tile. A period that is shorter than a *crossing*, the
/// time that light takes to cross the tile, comes out as a multiple. It is zero if none is found, and
/// `None` after a pause.
pub(super) fn of_tile(
    context: &Context,
    deadline: Deadline,
    tile: NodeId,
    level: Level,
    counts: &mut Counts,
) -> Result<Option<u64>, Error> {
    // Two steps, after which the windows' centres are back on the lattice.
    let crossing = Steps {
        level,
        generations: 1 << level,
    };
    let find = |on: &mut Windows| {
        let cycle = cycle(on, tile)?;
        Ok((cycle, Vec::from_iter(cycle.map(|(tile, _)| (tile, level)))))
    };
    let Some((cycle, _kept)) = crossing.run(context, deadline, counts, find)? else {
        return Ok(None);
    };
    let Some((tile, crossings)) = cycle else {
        return Ok(Some(0));
    };
    let mut period = crossings * crossing.generations;
    for prime in prime_factors(period) {
        let generations = period / prime;
        if generations < crossing.generations {
            break;
        }
        let shorter = Steps { level, generations };
        let test = |on: &mut Windows| Ok((returns(on, shorter, tile)?, Vec::new()));
        match shorter.run(context, deadline, counts, test)? {
            Some((true, _)) => period = generations,
            Some((false, _)) => {}
            None => return Ok(None),
        }
    }
    Ok(Some(period))
}

/// Runs a plane of one tile a crossing at a time, until it repeats. Gives a tile of that cycle, and the
/// number of crossings in it.
fn cycle(windows: &mut Windows, mut tile: NodeId) -> Result<Option<(NodeId, u64)>, Halted> {
    let mut seen = AHashMap::new();
    for crossings in 0..MOST_CROSSINGS {
        if let Some(earlier) = seen.insert(tile, crossings) {
            return Ok(Some((tile, crossings - earlier)));
        }
        for step in 0..2 {
            tile = windows.advance(&[[tile; 4]], step)?[0];
        }
    }
    Ok(None)
}

/// Whether a plane of one tile is the same after the windows' `steps`.
fn returns(windows: &mut Windows, steps: Steps, start: NodeId) -> Result<bool, Halted> {
    let mut tile = start;
    for step in 0..steps.count() {
        tile = windows.advance(&[[tile; 4]], step)?[0];
    }
    if steps.count() % 2 == 1 {
        tile = windows.centres(&[[tile; 4]])?[0];
    }
    Ok(tile == start)
}
