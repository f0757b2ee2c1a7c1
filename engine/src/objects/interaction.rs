//! Whether objects that pass each other do so with no effect.
//!
//! A ship can strike a spark off an oscillator and leave both as they were. Before and after that,
//! the pattern is the same two objects, but it has settled only after.

use std::ops::{ControlFlow, Range, RangeInclusive};

use super::standing::Standing;
use super::{Cell, Envelope, Lab, Object, reach, united};
use crate::{Error, Reservation};

/// The times at which an object is within reach of another.
struct Visit {
    times: Range<i64>,
    object: usize,
}

/// The last of `times` at which one step of the objects together differs from a step of each alone.
/// Objects that have the same velocity must be out of each other's reach.
pub(crate) fn last_interaction(
    lab: &Lab,
    objects: &[Object],
    times: Range<i64>,
) -> Result<Option<i64>, Error> {
    let mut memory = lab.memory();
    let mut visits = visits(lab, objects, times, &mut memory)?;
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

/// Two visits, one for each object, for every meeting of a ship with another object during `times`.
fn visits(
    lab: &Lab,
    objects: &[Object],
    times: Range<i64>,
    memory: &mut Reservation,
) -> Result<Vec<Visit>, Error> {
    memory.grow_under(
        (objects.len() * Standing::BYTES_PER_BOX) as u64,
        lab.control(),
    )?;
    let envelopes = |moves: bool| {
        let chosen = (0..objects.len()).filter(move |&index| objects[index].moves() == moves);
        chosen.map(|index| (index, objects[index].envelope()))
    };
    let standing = Standing::new(envelopes(false));
    let ships = Vec::from_iter(envelopes(true));
    let reach = reach(lab.rule());
    let mut visits = Vec::new();
    for (position, (ship, envelope)) in ships.iter().enumerate() {
        lab.control().check()?;
        let meeting = |other: &Envelope| {
            let meeting = envelope.meeting(other, reach, times.start);
            meeting.filter(|meeting| *meeting.start() < times.end)
        };
        let before = visits.len();
        let mut note = |other: usize, meeting: RangeInclusive<i64>| {
            let times = *meeting.start()..times.end.min(meeting.end().saturating_add(1));
            visits.extend([*ship, other].map(|object| Visit {
                times: times.clone(),
                object,
            }));
        };
        for (other, its_envelope) in &ships[..position] {
            meeting(its_envelope)
                .into_iter()
                .for_each(|times| note(*other, times));
        }
        let _ = standing.visit::<()>(meeting, |other, times| {
            note(other, times);
            ControlFlow::Continue(())
        });
        // The list's capacity may be twice its length.
        memory.grow_under(2 * size_of_val(&visits[before..]) as u64, lab.control())?;
    }
    Ok(visits)
}
