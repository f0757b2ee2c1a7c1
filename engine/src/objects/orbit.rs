//! One period of cells that repeat when they run alone.

use std::borrow::Cow;

use super::cells::displacement;
use super::{Area, Cell, Cycle, Envelope, Lab, moved};
use crate::Error;

/// An orbit keeps its first phases up to so many cells. The others are stepped again when needed.
const KEPT_CELLS: u64 = 1 << 15;

/// How far cells are followed in search of their period.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub period: u64,
    /// The most cells in one phase.
    pub population: usize,
    /// The most cells, summed over a period.
    pub work: u64,
}

impl Limits {
    /// For cells that are known to be back after `period`.
    pub fn known(period: u64) -> Limits {
        Limits {
            period,
            population: usize::MAX,
            work: u64::MAX,
        }
    }

    /// For a group of `cells` cells that may never repeat. It is given up as exploding once its
    /// population is many times what it was.
    pub fn trial(cells: usize, period: u64, work: u64) -> Limits {
        Limits {
            period,
            population: 16 * cells + 256,
            work,
        }
    }

    /// Whether no limit of `other` is higher.
    pub(super) fn cover(&self, other: &Limits) -> bool {
        self.period >= other.period
            && self.population >= other.population
            && self.work >= other.work
    }
}

/// The phases and the motion of cells that repeat. The first phase is at time 0, or at time 1 if
/// the orbit is `odd`.
pub(crate) struct Orbit {
    pub cycle: Cycle,
    pub(super) odd: bool,
    /// With the first phase at time 0.
    pub(super) envelope: Envelope,
    /// The least width and the least height of any phase.
    pub(super) least_size: (i64, i64),
    /// The least limits within which it is found.
    pub(super) needs: Limits,
    /// The first phase, and as many of the next as [`KEPT_CELLS`] allows.
    phases: Vec<Vec<Cell>>,
}

impl Orbit {
    /// The orbit of `cells`, if they are back within the limits.
    pub(super) fn find(
        lab: &Lab,
        cells: &[Cell],
        odd: bool,
        limits: &Limits,
    ) -> Result<Option<Orbit>, Error> {
        let Some(bounds) = Area::around(cells) else {
            return Ok(None);
        };
        let mut orbit = Orbit {
            cycle: Cycle::STILL,
            odd,
            envelope: Envelope::standing(bounds),
            least_size: (bounds.width(), bounds.height()),
            needs: Limits {
                period: 1,
                population: cells.len(),
                work: cells.len() as u64,
            },
            phases: vec![cells.to_vec()],
        };
        let mut memory = lab.memory();
        let mut now = cells.to_vec();
        // The velocity is known only at the end, so each phase's bounds are kept until then.
        let mut areas = vec![bounds];
        while limits.cover(&orbit.needs) {
            let period = orbit.needs.period;
            let bytes =
                4 * orbit.needs.population * size_of::<Cell>() + 2 * size_of_val(&areas[..]);
            memory.grow_to(bytes as u64, lab.control())?;
            now = lab.step(&now, orbit.time_of(period - 1))?;
            let cycle = displacement(cells, &now).map(|shift| Cycle { period, shift });
            if let Some(cycle) = cycle.filter(|cycle| cycle.suits(lab.rule())) {
                orbit.cycle = cycle;
                orbit.envelope = Envelope::new(cycle, bounds, 0);
                for (time, &area) in (0..).zip(&areas) {
                    orbit.envelope.cover(area, time);
                }
                let sides = areas.iter().map(|area| (area.width(), area.height()));
                orbit.least_size =
                    sides.fold(orbit.least_size, |a, b| (a.0.min(b.0), a.1.min(b.1)));
                return Ok(Some(orbit));
            }
            let Some(bounds) = Area::around(&now) else {
                break;
            };
            areas.push(bounds);
            orbit.needs.period += 1;
            orbit.needs.population = orbit.needs.population.max(now.len());
            orbit.needs.work += now.len() as u64;
            if orbit.needs.work <= KEPT_CELLS {
                orbit.phases.push(now.clone());
            }
        }
        Ok(None)
    }

    pub(super) fn time_of(&self, phase: u64) -> i64 {
        i64::from(self.odd) + phase as i64
    }

    pub(super) fn first(&self) -> &[Cell] {
        &self.phases[0]
    }

    /// One period, from the first phase.
    pub(super) fn phases<'a>(
        &'a self,
        lab: &'a Lab,
    ) -> impl Iterator<Item = Result<Cow<'a, [Cell]>, Error>> {
        let mut latest = Cow::from(&self.phases[self.phases.len() - 1]);
        (0..self.cycle.period).map(move |phase| {
            if let Some(kept) = self.phases.get(phase as usize) {
                return Ok(kept.into());
            }
            latest = lab.step(&latest, self.time_of(phase - 1))?.into();
            Ok(latest.clone())
        })
    }

    /// The cells after `elapsed` generations, which may be negative, and moved by `by`.
    pub(super) fn at(&self, lab: &Lab, elapsed: i64, by: (i64, i64)) -> Result<Vec<Cell>, Error> {
        let (phase, (dx, dy)) = self.cycle.at(elapsed);
        let by = (by.0 + dx, by.1 + dy);
        if let Some(kept) = self.phases.get(phase as usize) {
            return Ok(moved(kept, by));
        }
        let last = self.phases.len() as u64 - 1;
        let later = lab.advance(
            &self.phases[last as usize],
            self.time_of(last),
            phase - last,
        )?;
        Ok(moved(&later, by))
    }

    pub(super) fn bytes(&self) -> usize {
        let lists = self.phases.iter().map(|cells| size_of_val(&cells[..]) + 64);
        size_of::<Orbit>() + lists.sum::<usize>()
    }
}
