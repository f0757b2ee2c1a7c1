//! What the streams of a proved pattern are made of, and which nodes put them out.

use std::collections::BTreeMap;

use ahash::{AHashMap, AHashSet};

use super::census::Census;
use super::cycle::Vector;
use super::graph::dot;
use super::identity::{Mechanism, Source};
use super::orbit::{Cell, CellMap, anchored, list, moved};
use super::ships::orbit_of;
use super::skeleton::{MARGIN, Skeleton};
use super::timeline::Timeline;
use crate::{Error, Point};

/// How far apart the parts of one object may be, in ranges of the rule. The widest is tried first.
const HOPS: [i64; 6] = [64, 24, 12, 6, 2, 1];
/// The most cells that are taken off a stream to give it a clean end.
const MAX_CUT_CELLS: usize = 512;

/// The apgcode of an object, and how far it moves in the skeleton's period.
type Kind = (String, Vector);

/// The nodes that put something out.
pub(super) fn sources(timeline: &mut Timeline, skeleton: &Skeleton) -> Result<Vec<Source>, Error> {
    let graph = &skeleton.graph;
    let mut census = Census::new(timeline, &skeleton.now.cells)?;
    // What leaves each node in a period, less what arrives. `None` if it could not be counted.
    let mut flows = vec![Some(BTreeMap::<Kind, f64>::new()); graph.nodes.len()];
    for &(a, b) in &graph.edges {
        let Some(objects) = stream(skeleton, &mut census, a, b)? else {
            flows[maker(timeline, skeleton, a, b)?] = None;
            continue;
        };
        for (node, far) in [(a, b), (b, a)] {
            let (own, way) = (graph.nodes[node], graph.span(node, far));
            for kind @ (_, shift) in &objects {
                let relative = ((shift.0 - own.0).into(), (shift.1 - own.1).into());
                if let Some(flow) = &mut flows[node] {
                    *flow.entry(kind.clone()).or_default() +=
                        dot(relative, way) as f64 / dot(way, way) as f64;
                }
            }
        }
    }
    let mut sources = Vec::new();
    for (node, flow) in flows.into_iter().enumerate() {
        let is_counted = flow.is_some();
        let output: Vec<_> = (flow.into_iter().flatten())
            .filter(|&(_, count)| count > 0.5)
            .collect();
        if is_counted && output.is_empty() {
            continue;
        }
        let cycle = skeleton.cycle(timeline, node, graph.place(node, node, 0.0))?;
        let mechanism = if !cycle.moves() {
            Mechanism::Gun
        } else if is_counted && output.iter().all(|((_, shift), _)| *shift != (0, 0)) {
            Mechanism::Rake
        } else {
            Mechanism::Puffer
        };
        let laps = (graph.period / cycle.period) as f64;
        let counts = (output.into_iter()).map(|((code, _), n)| (code, (n / laps).round() as u64));
        sources.push(Source {
            mechanism,
            period: cycle.period.into(),
            displacement: Point::new(cycle.shift.0, cycle.shift.1),
            output: census.entries(counts),
            cells: alone(skeleton, node)?,
        });
    }
    Ok(sources)
}

/// The cells around a node, without the objects that the window's sides cut through.
fn alone(skeleton: &Skeleton, node: usize) -> Result<Vec<Cell>, Error> {
    let (square, middle) = skeleton.window(skeleton.graph.place(node, node, 0.0));
    let mut cells = list(&skeleton.now.cells.crop(&square)?, &middle).unwrap_or_default();
    let hop = 3 * i64::from(skeleton.now.cells.rule().range());
    let mut left = CellMap::default();
    left.add(cells.iter().copied());
    for &cell in &cells {
        if cell.0.abs().max(cell.1.abs()) + hop >= MARGIN * skeleton.unit && left.contains(cell) {
            left.take_group(cell, hop, MAX_CUT_CELLS);
        }
    }
    cells.retain(|&cell| left.contains(cell));
    Ok(cells)
}

/// Which end makes a stream that has no separate objects, such as a wick. The stream has its own
/// short period as seen from the other end. If that does not tell, it is the faster end.
fn maker(timeline: &mut Timeline, skeleton: &Skeleton, a: usize, b: usize) -> Result<usize, Error> {
    let middle = skeleton.graph.place(a, b, 0.5);
    let mut rank = |node: usize| {
        let (dx, dy) = skeleton.graph.nodes[node];
        let cycle = skeleton.cycle(timeline, node, middle)?;
        Ok::<_, Error>((cycle.period, dx.abs() + dy.abs()))
    };
    Ok(if rank(a)? > rank(b)? { a } else { b })
}

/// The objects in the length by which the stream from `a` to `b` grows in a period, unless it does
/// not come apart into objects.
fn stream(
    skeleton: &Skeleton,
    census: &mut Census,
    a: usize,
    b: usize,
) -> Result<Option<Vec<Kind>>, Error> {
    let (graph, rule) = (&skeleton.graph, skeleton.now.cells.rule());
    let (square, middle) = skeleton.window(graph.place(a, b, 0.5));
    let reach = MARGIN * skeleton.unit - 1;
    let now = list(&skeleton.now.cells.crop(&square)?, &middle);
    let later = list(&skeleton.later.crop(&square)?, &middle);
    let (Some(mut cells), Some(later)) = (now, later) else {
        return Ok(None);
    };
    let later: AHashSet<Cell> = later.into_iter().collect();
    let way = graph.span(a, b);
    // The stream repeats along `way`. Piece 0 is counted; the others hold the rest of its objects.
    let piece = |&(x, y, _): &Cell| dot((x.into(), y.into()), way).div_euclid(dot(way, way));
    let hops = HOPS.map(|hop| hop * i64::from(rule.range()));
    let spare = 2 + 4 * i128::from(hops[0]) / way.0.abs().max(way.1.abs());
    cells.retain(|cell| piece(cell).abs() <= spare);
    let mut uncounted = cells.iter().filter(|cell| piece(cell) == 0).count() as i64;

    let mut orbits = AHashMap::new();
    let mut objects = Vec::new();
    for hop in hops {
        let mut left = CellMap::default();
        left.add(std::mem::take(&mut cells));
        while let Some(seed) = left.first() {
            census.lab.control.check()?;
            let group = left.take_group(seed, hop, usize::MAX);
            let is_cut = |cell: &Cell| {
                piece(cell).abs() == spare || cell.0.abs().max(cell.1.abs()) + hop >= reach
            };
            let (shape, at) = anchored(rule, &group);
            let orbit = match group.iter().any(is_cut) {
                true => None,
                false => orbit_of(&mut census.lab, &mut orbits, shape, graph.period)?,
            };
            // Alone it might do what it does not do here, as a ship's spark would.
            let Some(orbit) = orbit.filter(|orbit| {
                let after = moved(&orbit.at(graph.period as i64), at);
                piece(&seed) != 0 || after.iter().all(|cell| later.contains(cell))
            }) else {
                cells.extend(group);
                continue;
            };
            if piece(&seed) == 0 {
                let Some(apgcodes) = census.objects(&orbit)? else {
                    return Ok(None);
                };
                let (_, shift) = orbit.cycle.at(graph.period as i64);
                objects.extend(apgcodes.into_iter().map(|apgcode| (apgcode, shift)));
                uncounted -= group.len() as i64;
            }
        }
        if uncounted == 0 {
            return Ok(Some(objects));
        }
    }
    Ok(None)
}
