//! Whether objects that pass each other do so with no effect.
//!
//! A ship can strike a spark off an oscillator and leave both as they were. Before and after that,
//! the pattern is the same two objects, but it has settled only after.

use std::ops::Range;

use super::{Area, Cell, Envelope, Lab, Object, reach, united};
use crate::Error;

/// The times at which an object is within reach of another.
struct Visit {
    times: Range<i64>,
    object: usize,
}

/// The last of `times` from which the objects together step to other cells than they do each alone.
/// Those that have the same velocity must be out of each other's reach.
pub(crate) fn last_interaction(
    lab: &Lab,
    objects: &[Object],
    times: Range<i64>,
) -> Result<Option<i64>, Error> {
    let mut visits = visits(lab, objects, times)?;
    visits.sort_unstable_by_key(|visit| std::cmp::Reverse(visit.times.start));
    let mut near: Vec<(Visit, Vec<Cell>)> = Vec::new();
    let mut time = 0;
    let mut last = None;
    loop {
        near.retain(|(visit, _)| visit.times.contains(&time));
        if near.is_empty() {
            let Some(next) = visits.last() else {
                return Ok(last);
            };
            time = next.times.start;
        }
        while let Some(visit) = visits.pop_if(|visit| visit.times.start == time) {
            match near.iter_mut().find(|near| near.0.object == visit.object) {
                Some((same, _)) => same.times.end = same.times.end.max(visit.times.end),
                None => {
                    let cells = objects[visit.object].cells(lab, time)?;
                    near.push((visit, cells));
                }
            }
        }
        let together = lab.step(&united(near.iter().map(|near| &near.1)), time)?;
        for (_, cells) in &mut near {
            *cells = lab.step(cells, time)?;
        }
        if together != united(near.iter().map(|near| &near.1)) {
            last = Some(time);
        }
        time += 1;
    }
}

fn visits(lab: &Lab, objects: &[Object], times: Range<i64>) -> Result<Vec<Visit>, Error> {
    let reach = reach(lab.rule());
    let (ships, standing): (Vec<usize>, Vec<usize>) =
        (0..objects.len()).partition(|&index| objects[index].moves());
    let areas = standing
        .iter()
        .map(|&at| objects[at].envelope().sweep(0, 0));
    let hull = areas.reduce(Area::joined).map(Envelope::standing);
    let mut visits = Vec::new();
    for (position, &ship) in ships.iter().enumerate() {
        lab.control.check()?;
        let envelope = objects[ship].envelope();
        let meeting = |other: &Envelope| {
            let meeting = envelope.meeting(other, reach, times.start)?;
            let meeting = *meeting.start()..meeting.end().saturating_add(1).min(times.end);
            (!meeting.is_empty()).then_some(meeting)
        };
        let is_in_hull = hull.as_ref().and_then(meeting).is_some();
        let passed = if is_in_hull { &standing[..] } else { &[] };
        for &other in ships[..position].iter().chain(passed) {
            if let Some(times) = meeting(&objects[other].envelope()) {
                visits.extend([ship, other].map(|object| Visit {
                    times: times.clone(),
                    object,
                }));
            }
        }
    }
    Ok(visits)
}
