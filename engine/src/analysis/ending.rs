//! The state in which a pattern stays forever, and the generation at which it gets there.

use super::cycle::Cycle;
use super::orbit::{Lab, anchored, corner, list};
use super::search::MAX_SEARCHED_PERIOD;
use super::ships::{Course, MAX_SHIP_PERIOD, Orbits, Ship, orbit_of, peel, reach};
use super::skeleton::Skeleton;
use super::timeline::{Moment, Timeline};
use crate::{Error, Point, Rect};

/// A core that repeats, and ships that never meet it or each other.
pub(super) struct Ending {
    /// Everything but the ships. It may be empty.
    pub core: Moment,
    pub cycle: Cycle,
    pub ships: Vec<Ship>,
    /// Where the ships' coordinates are counted from.
    origin: Point,
}

impl Ending {
    /// The ending of a pattern that repeats as a whole.
    pub fn whole(core: Moment, cycle: Cycle) -> Ending {
        Ending {
            core,
            cycle,
            ships: Vec::new(),
            origin: Point::default(),
        }
    }

    /// Proves, if it can, that the pattern at `now` is a repeating core and escaping ships.
    pub fn with_ships(timeline: &mut Timeline, now: &Moment) -> Result<Option<Ending>, Error> {
        let (origin, rule) = (corner(&now.cells), now.cells.rule());
        let Some(cells) = list(&now.cells, &origin).filter(|_| rule.grid().is_none()) else {
            return Ok(None);
        };
        // Most attempts fail, so each gets a small share of the time spent so far.
        let window = (now.time / 8).clamp(32, MAX_SEARCHED_PERIOD);
        let mut lab = Lab::new(&now.cells, timeline.control)?;
        let (ships, rest) = peel(&mut lab, cells, window.min(MAX_SHIP_PERIOD))?;
        let courses: Vec<Course> = ships.iter().map(Ship::course).collect();
        let clear_of = |course: &Course, others: &[Course]| {
            others.iter().all(|o| o.never_meets(course, reach(rule)))
        };
        if ships.is_empty() {
            return Ok(None);
        }

        timeline.universe.restore(&now.cells)?;
        timeline.universe.clear();
        timeline
            .universe
            .set_generation(now.cells.generation().clone());
        timeline.universe.set_cells(&origin, rest.iter().copied())?;
        let core = Moment {
            time: now.time,
            cells: timeline.universe.snapshot(),
        };
        let Some(found) = timeline.search(&core, window, |_| ())?.cycle else {
            return Ok(None);
        };
        // The search may have found a cycle that the core has yet to enter.
        let Some(cycle) = timeline.prove(&core, found.period)? else {
            return Ok(None);
        };
        let pace = if rest.is_empty() {
            ships[0].orbit.cycle
        } else {
            cycle
        };
        // What all flies one way is one spaceship, which the search of the whole will find.
        let disperses = ships
            .iter()
            .any(|ship| !ship.orbit.cycle.same_velocity(&pace));
        let escapes = rest.is_empty() || clear_of(&Course::around(rule, &rest, cycle), &courses);
        if !disperses || !escapes {
            return Ok(None);
        }
        // Last, because a gun's stream has many pairs.
        for (index, course) in courses.iter().enumerate() {
            timeline.control.check()?;
            if !clear_of(course, &courses[..index]) {
                return Ok(None);
            }
        }
        Ok(Some(Ending {
            core,
            cycle,
            ships,
            origin,
        }))
    }

    /// The ending of a skeleton that has no streams, unless a ship is too large to list.
    pub fn of_nodes(timeline: &mut Timeline, skeleton: &Skeleton) -> Result<Option<Ending>, Error> {
        let (graph, now) = (&skeleton.graph, &skeleton.now);
        let mut lab = Lab::new(&now.cells, timeline.control)?;
        let origin = corner(&now.cells);
        let (mut ships, mut rest) = (Vec::new(), Rect::new(0, 0, 0_u8, 0_u8));
        for (node, &shift) in graph.nodes.iter().enumerate() {
            let (square, _) = skeleton.window(graph.place(node, node, 0.0));
            if shift == (0, 0) {
                rest = square;
                continue;
            }
            let Some(cells) = list(&now.cells.crop(&square)?, &origin) else {
                return Ok(None);
            };
            let (shape, at) = anchored(lab.rule(), &cells);
            let Some(orbit) = orbit_of(&mut lab, &mut Orbits::new(), shape, graph.period)? else {
                return Ok(None);
            };
            ships.push(Ship { orbit, at });
        }
        let core = Moment {
            time: now.time,
            cells: now.cells.crop(&rest)?,
        };
        Ok(timeline.prove(&core, graph.period)?.map(|cycle| Ending {
            core,
            cycle,
            ships,
            origin,
        }))
    }

    /// The first moment that is already this ending. `trail` holds moments in order of time, from
    /// the start to one that is.
    pub fn first_moment(&self, timeline: &mut Timeline, trail: &[Moment]) -> Result<Moment, Error> {
        for pair in trail.windows(2).rev() {
            if !self.matches(timeline, &pair[0])? {
                let holds =
                    |timeline: &mut Timeline, moment: &Moment| self.matches(timeline, moment);
                return timeline.bisect(pair[0].clone(), pair[1].clone(), holds);
            }
        }
        Ok(trail[0].clone())
    }

    /// Whether `moment` has the cells of this ending run backwards to its time.
    fn matches(&self, timeline: &mut Timeline, moment: &Moment) -> Result<bool, Error> {
        let elapsed = moment.time as i64 - self.core.time as i64;
        if elapsed == 0 {
            return Ok(true);
        }
        let (phase, (dx, dy)) = self.cycle.at(elapsed);
        timeline.after(&self.core, phase)?;
        if (dx, dy) != (0, 0) {
            timeline.universe.translate(&Point::new(dx, dy))?;
        }
        let ships = self.ships.iter().flat_map(|ship| ship.cells(elapsed));
        timeline.universe.set_cells(&self.origin, ships)?;
        Ok(timeline.universe.snapshot().same_cells(&moment.cells))
    }
}
