//! The state in which a pattern stays for ever, and the generation at which it gets there.

use std::ops::Range;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::identity::Behaviour;
use super::listing::{corner, list};
use super::skeleton::Skeleton;
use super::timeline::{Moment, Timeline};
use crate::objects::{Cycle, Limits, Object, Separation, last_interaction, reach};
use crate::tree::Merge;
use crate::{Error, Point, Rect, Reservation, Snapshot};

/// The most cells, summed over a period, in the ships of one node of a skeleton.
const MAX_FLEET_WORK: u64 = 1 << 25;

/// Parts that each repeat, and never meet.
pub(super) struct Ending {
    /// A part that is kept as a tree, and so may be of any size. It may be empty. Its time is one at
    /// which the ending has begun.
    pub core: Moment,
    pub cycle: Cycle,
    /// The other parts. If there are any, the core does not move.
    pub objects: Vec<Object>,
    /// Where the objects' coordinates are counted from.
    pub origin: Point,
    _memory: Option<Reservation>,
}

/// What an ending does as a whole.
pub(super) struct Motion {
    pub behaviour: Behaviour,
    /// Of a pattern that settles, the period of the parts that stay.
    pub period: Option<BigUint>,
    /// Of a spaceship.
    pub displacement: Option<Point>,
}

impl Ending {
    /// The ending of a pattern that repeats as a whole.
    pub fn whole(core: Moment, cycle: Cycle) -> Ending {
        Ending {
            core,
            cycle,
            objects: Vec::new(),
            origin: Point::default(),
            _memory: None,
        }
    }

    /// The ending that a separation of `start`, listed from its corner, has proved. It comes with
    /// the whole pattern at its time.
    pub fn of_objects(
        timeline: &mut Timeline,
        start: &Moment,
        separation: Separation,
    ) -> Result<Option<(Ending, Moment)>, Error> {
        let Some(objects) = separation.objects else {
            return Ok(None);
        };
        let now = timeline.after(start, (separation.time - start.object_time()) as u64)?;
        let ending = Ending {
            core: Moment {
                time: now.time,
                cells: now.cells.cleared(),
            },
            cycle: Cycle::STILL,
            objects,
            origin: corner(&start.cells),
            _memory: Some(separation.memory),
        };
        Ok(Some((ending, now)))
    }

    /// The ending of a skeleton that has no streams, unless a ship is too large to list.
    pub fn of_nodes(timeline: &mut Timeline, skeleton: &Skeleton) -> Result<Option<Ending>, Error> {
        let Skeleton { graph, now, .. } = skeleton;
        let origin = corner(&now.cells);
        let limits = Limits {
            work: MAX_FLEET_WORK,
            ..Limits::known(graph.period)
        };
        let mut objects = Vec::new();
        // The square around the node that stands still, if there is one.
        let mut at_rest = nowhere();
        for (node, &shift) in graph.nodes.iter().enumerate() {
            let (square, _) = skeleton.window(graph.place(node, node, 0.0));
            if shift == (0, 0) {
                at_rest = square;
                continue;
            }
            let inside = now.cells.crop_under(&square, timeline.control)?;
            let Some(mut fleet) = list(&inside, &origin, timeline.control)? else {
                return Ok(None);
            };
            let time = now.object_time();
            match timeline.catalogue.object(&mut fleet.cells, time, &limits)? {
                Some(fleet) => objects.push(fleet),
                None => return Ok(None),
            }
        }
        let core = Moment {
            time: now.time,
            cells: now.cells.crop_under(&at_rest, timeline.control)?,
        };
        Ok(timeline.prove(&core, graph.period)?.map(|cycle| Ending {
            objects,
            origin,
            ..Ending::whole(core, cycle)
        }))
    }

    pub fn motion(&self) -> Motion {
        let core = (!self.core.cells.is_empty()).then_some(self.cycle);
        let cycles = || self.objects.iter().map(Object::cycle).chain(core);
        let Some(first) = cycles().next() else {
            return Motion {
                behaviour: Behaviour::Extinct,
                period: None,
                displacement: None,
            };
        };
        if !cycles().all(|cycle| cycle.same_velocity(&first)) {
            return Motion {
                behaviour: Behaviour::Settles,
                period: common_period(cycles().filter(|cycle| !cycle.moves())),
                displacement: None,
            };
        }
        let period = common_period(cycles()).expect("there is a first cycle");
        let laps = BigInt::from(&period / first.period);
        let behaviour = match period.to_u8() {
            _ if first.moves() => Behaviour::Spaceship,
            Some(1) => Behaviour::StillLife,
            _ => Behaviour::Oscillator,
        };
        let (dx, dy) = first.shift;
        Motion {
            behaviour,
            period: Some(period),
            displacement: first.moves().then(|| Point::new(&laps * dx, &laps * dy)),
        }
    }

    /// The first moment from which the pattern is this ending in every generation. `trail` holds
    /// moments in order of time, from the start to the ending's own.
    pub fn first_moment(&self, timeline: &mut Timeline, trail: &[Moment]) -> Result<Moment, Error> {
        let matches = |timeline: &mut Timeline, moment: &Moment| self.matches(timeline, moment);
        let mut first = trail[0].clone();
        for pair in trail.windows(2).rev() {
            if !self.matches(timeline, &pair[0])? {
                first = timeline.bisect(pair[0].clone(), pair[1].clone(), matches)?;
                break;
            }
        }
        // Parts that pass each other can interact for a while, and then be the same parts again.
        let among_objects = self.last_interaction_of_objects(timeline, &first)?;
        let with_core = self.last_mismatch_near_core(timeline, &first)?;
        let Some(time) = among_objects.max(with_core) else {
            return Ok(first);
        };
        let unsettled = timeline.after(&first, time - first.time)?;
        timeline.bisect(unsettled, trail[trail.len() - 1].clone(), matches)
    }

    /// The last time, from `from` on, at which the objects affect each other.
    fn last_interaction_of_objects(
        &self,
        timeline: &Timeline,
        from: &Moment,
    ) -> Result<Option<u64>, Error> {
        let times = from.object_time()..self.core.object_time();
        let last = last_interaction(&timeline.catalogue.lab, &self.objects, times)?;
        Ok(last.map(|time| from.time + (time - from.object_time()) as u64))
    }

    /// The last time after `from` at which the pattern differs from this ending. It compares only the
    /// generations in which an object may be within reach of the core, and finds those by bisection.
    fn last_mismatch_near_core(
        &self,
        timeline: &mut Timeline,
        from: &Moment,
    ) -> Result<Option<u64>, Error> {
        if self.objects.is_empty() || self.core.cells.is_empty() {
            return Ok(None);
        }
        let (phases, margin) = self.some_phases_of_core(timeline)?;
        let control = timeline.control;
        let is_near = |times: &Range<i64>| {
            for object in &self.objects {
                let area = object
                    .envelope()
                    .sweep(times.start, times.end)
                    .grown(margin);
                let x = &self.origin.x + area.left;
                let y = &self.origin.y + area.top;
                let rect = Rect::new(x, y, area.width() as u64, area.height() as u64);
                if !phases.crop_under(&rect, control)?.is_empty() {
                    return Ok(true);
                }
            }
            Ok::<_, Error>(false)
        };
        let mut now = from.clone();
        let mut last = None;
        // Halves are put in so that the earlier comes out first.
        let all = from.object_time()..self.core.object_time();
        let mut pending = vec![all];
        while let Some(times) = pending.pop() {
            if times.is_empty() || !is_near(&times)? {
                continue;
            } else if times.end - times.start > 1 {
                let middle = times.start.midpoint(times.end);
                pending.extend([middle..times.end, times.start..middle]);
                continue;
            }
            now = timeline.after(&now, (times.end - now.object_time()) as u64)?;
            if !self.matches(timeline, &now)? {
                last = Some(now.time);
            }
        }
        Ok(last)
    }

    /// The union of evenly spaced phases of the core, and a distance from that beyond which no cell
    /// is within reach of any phase.
    fn some_phases_of_core(&self, timeline: &mut Timeline) -> Result<(Snapshot, i64), Error> {
        let stride = self.cycle.period.isqrt();
        let mut phases = self.core.cells.clone();
        let mut now = self.core.clone();
        for _ in 1..self.cycle.period.div_ceil(stride) {
            now = timeline.after(&now, stride)?;
            phases = phases.merged(&now.cells, Merge::Replace, timeline.control)?;
        }
        let rule = self.core.cells.rule();
        // A phase that was skipped has spread from the one before at no more than the speed of light.
        let spread = (stride - 1) as i64 * i64::from(rule.range());
        Ok((phases, spread + reach(rule)))
    }

    /// Whether `moment` has the cells of this ending run backwards to its time.
    fn matches(&self, timeline: &mut Timeline, moment: &Moment) -> Result<bool, Error> {
        Ok(self.at(timeline, moment)?.same_cells(&moment.cells))
    }

    /// The cells of this ending at the time of `moment`.
    fn at(&self, timeline: &mut Timeline, moment: &Moment) -> Result<Snapshot, Error> {
        let (phase, (dx, dy)) = self.cycle.at(moment.time as i64 - self.core.time as i64);
        let mut core = timeline.after(&self.core, phase)?.cells;
        if (dx, dy) != (0, 0) {
            core = core.shift_under(&Point::new(dx, dy), timeline.control)?;
        }
        let mut cells = Vec::new();
        for object in &self.objects {
            cells.extend(object.cells(&timeline.catalogue.lab, moment.object_time())?);
        }
        core.with_cells_under(&self.origin, cells, timeline.control)
    }
}

fn nowhere() -> Rect {
    Rect::new(0, 0, 0_u8, 0_u8)
}

fn common_period(cycles: impl Iterator<Item = Cycle>) -> Option<BigUint> {
    let periods = std::collections::BTreeSet::from_iter(cycles.map(|cycle| cycle.period));
    (periods.into_iter().map(BigUint::from)).reduce(|common, period| common.lcm(&period))
}
