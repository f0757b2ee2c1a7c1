//! Spaceships that are lifted off the field, and put back if anything could reach them.
//!
//! A ship is checked at the start of every epoch. It stays off the field only if no cell is near
//! enough to touch it during that epoch even at the speed of light, and if it meets no other lifted
//! ship. So lifting changes no cell of the soup's history.

use super::shapes::Shapes;
use crate::field::{CENTRE, Field, Outgrown};
use crate::objects::{Area, Cell, Envelope, Object, RANGE_1_REACH, anchor};

/// Generations between checks. More of them need a wider empty zone around a ship.
pub(super) const EPOCH: i64 = 16;
/// The width of that zone: no cell outside it can touch the ship within an epoch.
const MARGIN: i64 = EPOCH - 1 + RANGE_1_REACH;
/// How often the ships that are far from all cells are excused from their next checks.
const SURVEY_EVERY: i64 = 4 * EPOCH;
/// A soup that sends out more has a gun, which a universe is better at.
const MAX_SHIPS: usize = 1024;
/// A shape this small is run at first sight, for so many generations. A larger one is run only when
/// it shows up again, because most are passing phases of chaos.
const SMALL_SIDE: i64 = 4;
const SMALL_PERIOD: u64 = 8;
/// How many earlier shapes a new one is compared with.
const MEMORY: usize = 64;

/// How hard to look for ships.
struct Look {
    every: i64,
    /// The most due rows, one after the other, that may be a ship's.
    height: u32,
    /// The longest side of a ship.
    side: i64,
    /// Cells that are this near each other are lifted together or not at all.
    hop: i64,
}

/// Often for one small ship, and seldom for large ones and convoys.
const LOOKS: [Look; 2] = [
    Look {
        every: 32 * EPOCH,
        height: 128,
        side: 72,
        hop: 2 * EPOCH + RANGE_1_REACH,
    },
    Look {
        every: 2 * EPOCH,
        height: 16,
        side: 9,
        hop: MARGIN,
    },
];

struct Ship {
    object: Object,
    envelope: Envelope,
    /// When it comes within reach of a ship that was lifted before it.
    meeting: i64,
    /// Until then nothing that is on the field can reach it.
    safe_until: i64,
}

impl Ship {
    /// Where a cell would have to be at `time` to affect the ship within an epoch.
    fn zone(&self, time: i64) -> Area {
        self.envelope.sweep(time, time + EPOCH).grown(MARGIN)
    }
}

#[derive(Default)]
pub(super) struct Ships {
    flying: Vec<Ship>,
    /// The hashes of lone shapes in this soup, and when they were seen.
    seen: Vec<(u64, i64)>,
    areas: Vec<Area>,
    cells: Vec<Cell>,
}

impl Ships {
    pub fn clear(&mut self) {
        self.flying.clear();
        self.seen.clear();
    }

    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.flying.iter().map(|ship| &ship.object)
    }

    /// Puts back each ship that is not safe for the epoch from `time`.
    pub fn land(&mut self, field: &mut Field, shapes: &Shapes, time: i64) -> Result<(), Outgrown> {
        let (end, next_survey) = (time + EPOCH, time + SURVEY_EVERY);
        if time % SURVEY_EVERY == 0 && self.flying.iter().any(|s| s.safe_until < next_survey) {
            let bounds = field.bounds();
            for ship in &mut self.flying {
                let caught = bounds
                    .and_then(|bounds| ship.envelope.caught_from(bounds, RANGE_1_REACH, time));
                ship.safe_until = caught.unwrap_or(i64::MAX);
            }
        }
        while let Some(index) = self.flying.iter().position(|ship| {
            ship.meeting < end || ship.safe_until < end && !field.is_empty(ship.zone(time))
        }) {
            field.toggle(&shapes.cells(&self.flying.swap_remove(index).object, time))?;
            self.flying
                .iter_mut()
                .for_each(|ship| ship.safe_until = time);
        }
        Ok(())
    }

    /// On a quiet field, the start of the first epoch from `time` on in which a ship may have to
    /// land. `None` proves that none ever will.
    pub fn next_risk(&self, field: &Field, time: i64) -> Option<i64> {
        let ash = field.bounds().map(Envelope::standing);
        let risks = self.flying.iter().map(|ship| {
            let arrival = ash.and_then(|ash| ship.envelope.meeting(&ash, RANGE_1_REACH, time));
            arrival
                .map_or(i64::MAX, |times| *times.start())
                .min(ship.meeting)
        });
        let first = risks.min().filter(|&first| first < i64::MAX)?;
        Some(time.max(first - first % EPOCH))
    }

    /// Lifts the ships that it finds to be safe for the epoch from `time`.
    pub fn lift(
        &mut self,
        field: &mut Field,
        shapes: &mut Shapes,
        time: i64,
    ) -> Result<(), Outgrown> {
        let Some(look) = LOOKS.iter().find(|look| time % look.every == 0) else {
            return Ok(());
        };
        field.active_areas(look.height, &mut self.areas);
        while let Some(area) = self.areas.pop() {
            let Some(bounds) = isolate(field, area, look) else {
                continue;
            };
            field.cells_in(bounds, &mut self.cells);
            if let Some(ship) = self.recognise(shapes, time)
                && ship.meeting >= time + EPOCH
                && field.bounds_in(ship.zone(time), look.side) == Some(bounds)
            {
                field.toggle(&shapes.cells(&ship.object, time))?;
                self.flying.push(ship);
            }
        }
        if self.flying.len() > MAX_SHIPS {
            return Err(Outgrown);
        }
        Ok(())
    }

    /// The ship that the listed cells are, if they are one.
    fn recognise(&mut self, shapes: &mut Shapes, time: i64) -> Option<Ship> {
        let is_small = Area::around(&self.cells)?.longest_side() <= SMALL_SIDE;
        let at = anchor(shapes.catalogue.lab.rule(), &mut self.cells);
        // It only suggests a period, but it must be the same on every machine.
        let hash = self.cells.iter().fold(0, |hash: u64, &(x, y, _)| {
            (hash ^ (x << 16 ^ y) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        });
        let mut recent = self.seen.iter().rev().take(MEMORY);
        let earlier = recent.find(|seen| seen.0 == hash && seen.1 < time);
        let max_period = earlier.map(|seen| (time - seen.1) as u64);
        self.seen.push((hash, time));
        let max_period = max_period.or(is_small.then_some(SMALL_PERIOD))?;
        let object = shapes.anchored_object(&self.cells, at, time, max_period)?;
        let envelope = object.moves().then(|| object.envelope())?;
        let meetings = self.flying.iter();
        let meetings =
            meetings.filter_map(|other| envelope.meeting(&other.envelope, RANGE_1_REACH, time));
        Some(Ship {
            meeting: meetings
                .map(|times| *times.start())
                .min()
                .unwrap_or(i64::MAX),
            safe_until: time,
            object,
            envelope,
        })
    }
}

/// The bounds of the cells in `area` and of all that are near them, unless they are too wide,
/// or are still where the soup began.
fn isolate(field: &Field, area: Area, look: &Look) -> Option<Area> {
    let mut bounds = field.bounds_in(area, look.side)?;
    while !bounds.contains(&Area::around(&[(CENTRE.0, CENTRE.1, 1)])?) {
        let wider = field.bounds_in(bounds.grown(look.hop), look.side)?;
        if std::mem::replace(&mut bounds, wider) == wider {
            return Some(bounds);
        }
    }
    None
}
