//! What the streams of a proved pattern are made of, and which nodes put them out or use them up.
//!
//! Nodes and streams are those of a [`Skeleton`], and not of the quadtree.

use std::collections::{BTreeMap, BTreeSet};

use super::census::Count;
use super::graph::{Place, dot};
use super::identity::{Mechanism, Sink, Source};
use super::listing::{MAX_TRIAL_WORK, list};
use super::skeleton::{MARGIN, Skeleton};
use super::timeline::Timeline;
use crate::objects::{Catalogue, Cell, Limits, Vector, groups, sort};
use crate::{Control, Error, Point};

/// How far apart the parts of one object may be, in ranges of the rule. The widest is tried first.
const HOPS: [i64; 6] = [64, 24, 12, 6, 2, 1];
/// The most cells that are taken off a stream to give it a clean end.
const MAX_CUT_CELLS: usize = 512;

/// An object's index in the catalogue's names, and how far it moves in the skeleton's period. A
/// stream that is all one piece, such as a wick, has no name, and is counted by its length.
type Emitted = (Option<usize>, Vector);

/// The nodes at which streams begin, and those at which they end.
#[derive(Default)]
pub(super) struct Ends {
    pub sources: Vec<Source>,
    pub sinks: Vec<Sink>,
    /// The unsplit parts in the sources' output.
    pub unsplit: u64,
}

pub(super) fn ends(timeline: &mut Timeline, skeleton: &Skeleton) -> Result<Ends, Error> {
    let graph = &skeleton.graph;
    let mut ends = Ends::default();
    for (node, flows) in flows(timeline, skeleton)?.into_iter().enumerate() {
        let going = |sign: f64| {
            let flows = flows.iter().map(|(&kind, &flow)| (kind, sign * flow));
            Vec::from_iter(flows.filter(|&(_, flow)| flow > 0.5))
        };
        let leaving = going(1.0);
        let arriving = going(-1.0);
        if leaving.is_empty() && arriving.is_empty() {
            continue;
        }
        let cycle = skeleton.cycle(timeline, node, graph.place(node, node, 0.0))?;
        let laps = (graph.period / cycle.period) as f64;
        let displacement = Point::new(cycle.shift.0, cycle.shift.1);
        let input = in_one_lap(&timeline.catalogue, &arriving, laps).entries;
        if !input.is_empty() {
            ends.sinks.push(Sink {
                period: cycle.period.into(),
                displacement: displacement.clone(),
                input,
            });
        }
        if leaving.is_empty() {
            continue;
        }
        let mechanism = if !cycle.moves() {
            Mechanism::Gun
        } else if leaving.iter().all(|((_, shift), _)| *shift != (0, 0)) {
            Mechanism::Rake
        } else {
            Mechanism::Puffer
        };
        let output = in_one_lap(&timeline.catalogue, &leaving, laps);
        ends.unsplit += output.unsplit;
        ends.sources.push(Source {
            mechanism,
            period: cycle.period.into(),
            displacement,
            output: output.entries,
            cells: alone(skeleton, node, timeline.control)?,
        });
    }
    Ok(ends)
}

/// The objects that pass in one period of a node, where `flows` covers `laps` such periods. The count
/// is empty unless each object has a name.
fn in_one_lap(catalogue: &Catalogue, flows: &[(Emitted, f64)], laps: f64) -> Count {
    let counts = flows.iter().map(|&((name, _), flow)| {
        let count = (flow / laps).round();
        // A count that is not whole would mean that the stream was cut into the wrong objects.
        ((flow - count * laps).abs() < 0.01).then_some((name?, count as u64))
    });
    let counts = counts.collect::<Option<Vec<_>>>();
    Count::of(catalogue, counts.unwrap_or_default())
}

/// What leaves each node in the skeleton's period, less what arrives.
fn flows(
    timeline: &mut Timeline,
    skeleton: &Skeleton,
) -> Result<Vec<BTreeMap<Emitted, f64>>, Error> {
    let graph = &skeleton.graph;
    let mut flows = vec![BTreeMap::<Emitted, f64>::new(); graph.nodes.len()];
    for &(a, b) in &graph.edges {
        let (step, steps) = skeleton.step(a, b)?;
        let middle = graph.place(a, b, 0.5);
        let (objects, copies) = match stream(skeleton, &mut timeline.catalogue, middle, step)? {
            Some(objects) => (objects, steps),
            None => {
                let length = step.0.abs().max(step.1.abs()).unsigned_abs();
                (
                    vec![(None, drift(timeline, skeleton, a, b)?)],
                    steps * length,
                )
            }
        };
        for (node, far) in [(a, b), (b, a)] {
            let own = graph.nodes[node];
            let way = graph.span(node, far);
            for kind @ (_, shift) in &objects {
                let relative = ((shift.0 - own.0).into(), (shift.1 - own.1).into());
                *flows[node].entry(*kind).or_default() +=
                    copies as f64 * dot(relative, way) as f64 / dot(way, way) as f64;
            }
        }
    }
    Ok(flows)
}

/// The cells around a node, without the objects that the window's sides cut through.
fn alone(skeleton: &Skeleton, node: usize, control: &Control) -> Result<Vec<Cell>, Error> {
    let (square, middle) = skeleton.window(skeleton.graph.place(node, node, 0.0));
    let inside = skeleton.now.cells.crop_under(&square, control)?;
    let Some(listed) = list(&inside, &middle, control)? else {
        return Ok(Vec::new());
    };
    let hop = 3 * i64::from(skeleton.now.cells.rule().range());
    let mut kept = BTreeSet::from_iter(listed.cells.iter().map(|&(x, y, _)| (y, x)));
    for &(x, y, _) in &listed.cells {
        if x.abs().max(y.abs()) + hop < MARGIN * skeleton.unit || !kept.remove(&(y, x)) {
            continue;
        }
        // A wick is all one piece with its source, so only so many cells are taken.
        let mut cut = vec![(y, x)];
        let mut next = 0;
        while let Some(&(y, x)) = cut.get(next).filter(|_| cut.len() <= MAX_CUT_CELLS) {
            for row in y - hop..=y + hop {
                cut.extend(kept.extract_if((row, x - hop)..=(row, x + hop), |_| true));
            }
            next += 1;
        }
    }
    let mut cells = listed.cells;
    cells.retain(|&(x, y, _)| kept.contains(&(y, x)));
    Ok(cells)
}

/// How a stream that has no separate objects moves: with the node from which it shows the shortest
/// period, and of those the slowest.
fn drift(
    timeline: &mut Timeline,
    skeleton: &Skeleton,
    a: usize,
    b: usize,
) -> Result<Vector, Error> {
    let middle = skeleton.graph.place(a, b, 0.5);
    let mut best = (u64::MAX, 0, skeleton.graph.nodes[a]);
    for (node, &shift) in skeleton.graph.nodes.iter().enumerate() {
        if skeleton.moves_with(node, middle, MARGIN)? {
            let period = skeleton.cycle(timeline, node, middle)?.period;
            best = best.min((period, shift.0.abs() + shift.1.abs(), shift));
        }
    }
    Ok(best.2)
}

/// The objects in one `step` of the stream that passes `place`, unless it does not come apart.
fn stream(
    skeleton: &Skeleton,
    catalogue: &mut Catalogue,
    place: Place,
    step: Vector,
) -> Result<Option<Vec<Emitted>>, Error> {
    let period = skeleton.graph.period;
    let rule = skeleton.now.cells.rule();
    let (square, middle) = skeleton.window(place);
    let reach = MARGIN * skeleton.unit - 1;
    // The stream is cut across its longer axis, into pieces of one step. The objects that start in
    // piece 0 are counted. They may extend into the `spare` pieces on either side.
    let is_wide = step.0.abs() >= step.1.abs();
    let length = step.0.abs().max(step.1.abs());
    let piece = |&(x, y, _): &Cell| if is_wide { x } else { y }.div_euclid(length);
    let hops = HOPS.map(|hop| hop * i64::from(rule.range()));
    let spare = 2 + 4 * hops[0] / length;
    let mut band = square.clone();
    let side = ((2 * spare + 1) * length).unsigned_abs();
    match is_wide {
        true => (band.x, band.width) = (&middle.x - spare * length, side.into()),
        false => (band.y, band.height) = (&middle.y - spare * length, side.into()),
    }
    let control = catalogue.lab.control();
    let inside = skeleton
        .now
        .cells
        .crop_under(&square, control)?
        .crop_under(&band, control)?;
    let Some(mut listed) = list(&inside, &middle, control)? else {
        return Ok(None);
    };
    let is_there_later = |&(x, y, state): &Cell| {
        skeleton
            .later
            .cell(&Point::new(&middle.x + x, &middle.y + y))
            == state
    };
    let mut uncounted = listed.cells.iter().filter(|cell| piece(cell) == 0).count() as i64;

    let time = skeleton.now.object_time();
    let mut objects = Vec::new();
    for hop in hops {
        let mut rest = Vec::new();
        for group in groups(&listed.cells, hop) {
            let is_cut = |cell: &Cell| {
                piece(cell).abs() + hop / length >= spare
                    || cell.0.abs().max(cell.1.abs()) + hop >= reach
            };
            let limits = Limits::trial(group.len(), period, MAX_TRIAL_WORK);
            let object = match group.iter().any(is_cut) {
                true => None,
                false => catalogue.object(&mut group.clone(), time, &limits)?,
            };
            let Some(object) = object else {
                rest.extend(group);
                continue;
            };
            if piece(&group[0]) != 0 {
                continue;
            }
            // Alone it might do what it does not do here, as a ship's spark would.
            let after = object.cells(&catalogue.lab, time + period as i64)?;
            if !after.iter().all(is_there_later) {
                rest.extend(group);
                continue;
            }
            let (_, shift) = object.cycle().at(period as i64);
            let names = catalogue.names_in(&object)?;
            objects.extend(names.iter().map(|&name| (Some(name), shift)));
            uncounted -= group.len() as i64;
        }
        if uncounted == 0 {
            return Ok(Some(objects));
        }
        sort(&mut rest);
        listed.cells = rest;
    }
    Ok(None)
}
