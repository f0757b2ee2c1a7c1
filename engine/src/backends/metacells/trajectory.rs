//! Guessing the trajectories of tiles, and proving them.

use std::slice::Chunks;

use crate::backends::hashlife::{Halted, Steps, Windows};
use crate::tree::{NodeId, Quad, Square};

/// A tile's cells at the start of a period, and after each of its steps.
pub(super) type Frames = Vec<NodeId>;

/// A hash of all that a tile sends into the space around it over a period.
pub(super) type Signals = u64;

/// A tile and its neighbours run on so many tiles a side, with a ring of open space for what leaves them.
const SIDE: usize = 5;

/// Runs each 3x3 of tiles for a period, with nothing around it. After each step, `see` gets the *field*
/// of each, which is its square of tiles in row order, and the side of that square.
///
/// The windows' centres are half a tile off the lattice that they came from. So a field is 5x5 tiles
/// on the lattice after an even number of steps, and 4x4 between them after an odd one.
fn run_alone(
    windows: &mut Windows,
    steps: Steps,
    neighbourhoods: &[[NodeId; 9]],
    mut see: impl FnMut(&mut Windows, Chunks<NodeId>, usize) -> Result<(), Halted>,
) -> Result<(), Halted> {
    let padded = |nine| places(SIDE).map(move |place| within_ring(nine, 3, place));
    let mut fields = Vec::from_iter(neighbourhoods.iter().flat_map(|nine| padded(&nine[..])));
    let mut side = SIDE;
    let mut quads = Vec::new();
    for step in 0..steps.count() {
        quads.clear();
        for field in fields.chunks(side * side) {
            match side {
                SIDE => quads.extend(places(SIDE - 1).map(|at| window(field, SIDE, at))),
                _ => quads.extend(
                    places(SIDE).map(|at| corners(at).map(|at| within_ring(field, side, at))),
                ),
            }
        }
        fields = windows.advance(&quads, step)?;
        side = if side == SIDE { SIDE - 1 } else { SIDE };
        see(windows, fields.chunks(side * side), side)?;
    }
    Ok(())
}

fn places(side: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..side * side).map(move |place| (place % side, place / side))
}

fn corners((x, y): (usize, usize)) -> [(usize, usize); 4] {
    [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)]
}

fn window(field: &[NodeId], side: usize, at: (usize, usize)) -> Quad {
    corners(at).map(|(x, y)| field[y * side + x])
}

/// A tile of a field, counted from a ring of empty ones around it.
fn within_ring(field: &[NodeId], side: usize, (x, y): (usize, usize)) -> NodeId {
    let (x, y) = (x.wrapping_sub(1), y.wrapping_sub(1));
    match x < side && y < side {
        true => field[y * side + x],
        false => NodeId::EMPTY,
    }
}

/// The trajectory of the middle one of each 3x3 of tiles, if nothing lies around those.
pub(super) fn guess(
    windows: &mut Windows,
    steps: Steps,
    neighbourhoods: &[[NodeId; 9]],
) -> Result<Vec<Frames>, Halted> {
    let mut all = Vec::from_iter(neighbourhoods.iter().map(|nine| vec![nine[4]]));
    run_alone(windows, steps, neighbourhoods, |windows, fields, side| {
        let middles = match side {
            SIDE => Vec::from_iter(fields.map(|field| field[SIDE * SIDE / 2])),
            _ => windows.centres(&Vec::from_iter(
                fields.map(|field| window(field, side, (1, 1))),
            ))?,
        };
        (all.iter_mut().zip(middles)).for_each(|(frames, middle)| frames.push(middle));
        Ok(())
    })?;
    Ok(all)
}

/// The signals of each tile, if nothing lies around it.
pub(super) fn signals(
    windows: &mut Windows,
    steps: Steps,
    tiles: &[NodeId],
) -> Result<Vec<Signals>, Halted> {
    let alone =
        |&tile: &NodeId| std::array::from_fn(|place| if place == 4 { tile } else { NodeId::EMPTY });
    // A tile that sends nothing still differs from no tile, since it may catch what is sent to it.
    let mut all = Vec::from_iter(tiles.iter().map(|tile| Signals::from(!tile.is_empty())));
    let mixer = ahash::RandomState::with_seeds(1, 2, 3, 4);
    run_alone(
        windows,
        steps,
        &Vec::from_iter(tiles.iter().map(alone)),
        |_, fields, side| {
            for (signals, field) in all.iter_mut().zip(fields).filter(|_| side == SIDE) {
                let (before, after) = (&field[..SIDE * SIDE / 2], &field[SIDE * SIDE / 2 + 1..]);
                *signals = mixer.hash_one((*signals, before, after));
            }
            Ok(())
        },
    )?;
    Ok(all)
}

/// Whether each 2x2 of trajectories is what the rule makes of its first frames, at its centre.
pub(super) fn prove(
    windows: &mut Windows,
    steps: Steps,
    squares: &[[&[NodeId]; 4]],
) -> Result<bool, Halted> {
    let at = |step: usize| {
        squares
            .iter()
            .map(move |four| four.map(|frames| frames[step]))
    };
    let last = steps.count() - 1;
    // All but the last step are of one length, and so make one batch.
    let mut made = windows.advance(&Vec::from_iter((0..last).flat_map(at)), 0)?;
    made.extend(windows.advance(&Vec::from_iter(at(last)), last)?);
    Ok(made == windows.centres(&Vec::from_iter((1..=steps.count()).flat_map(at)))?)
}

/// One node that has all of the frames under it. It names the trajectory, and keeps it from the collector.
pub(super) fn bundle(
    windows: &mut Windows,
    steps: Steps,
    frames: &[NodeId],
) -> Result<Square, Halted> {
    let mut nodes = frames.to_vec();
    let mut level = steps.level;
    while nodes.len() > 1 {
        nodes.resize(nodes.len().next_multiple_of(4), NodeId::EMPTY);
        let quads: &[Quad] = nodes.as_chunks().0;
        nodes = windows.join(quads)?;
        level += 1;
    }
    Ok((nodes[0], level))
}
