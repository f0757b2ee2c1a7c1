//! What each shape that a thread has met does by itself, and which objects it consists of.
//!
//! No answer depends on what was asked before, so a soup takes the same path on every thread.

use std::rc::Rc;

use ahash::AHashMap;

use super::course::Course;
use super::field::Stamp;
use super::lab::Lab;
use super::split::split;
use crate::Rule;
use crate::analysis::{Cell, Namer, Orbit, moved, sort};

/// The catalogue starts afresh when it holds about this many bytes.
pub(super) const MAX_BYTES: usize = 24 << 20;

/// A place in [`Catalogue::codes`].
pub(super) type Code = u32;

/// A shape that repeats, with its first cell at (0, 0).
pub(super) struct Kind {
    pub orbit: Orbit,
    pub course: Course,
    pub codes: Vec<Code>,
}

/// A shape that repeats, at a place and a time.
#[derive(Clone)]
pub(super) struct Object {
    pub kind: Rc<Kind>,
    at: (i64, i64),
    time: i64,
}

impl Object {
    pub fn moves(&self) -> bool {
        self.kind.orbit.cycle.moves()
    }

    pub fn course(&self) -> Course {
        self.kind.course.placed(self.at, self.time)
    }

    /// Its cells at any time, earlier or later.
    pub fn cells(&self, time: i64) -> Vec<Cell> {
        moved(&self.kind.orbit.at(time - self.time), self.at)
    }
}

enum Known {
    Repeats(Rc<Kind>),
    NotWithin(u64),
}

pub(super) struct Catalogue {
    pub lab: Lab,
    namer: Namer,
    shapes: AHashMap<Vec<Cell>, Known>,
    /// The stamps that repeat, as objects at time zero.
    stamps: AHashMap<Stamp, Object>,
    /// Apgcodes, and their common names.
    pub codes: Vec<(String, Option<&'static str>)>,
    numbers: AHashMap<String, Code>,
    bytes: usize,
}

impl Catalogue {
    pub fn new(rule: &Rule, lab: Lab) -> Catalogue {
        Catalogue {
            lab,
            namer: Namer::new(rule),
            shapes: AHashMap::new(),
            stamps: AHashMap::new(),
            codes: Vec::new(),
            numbers: AHashMap::new(),
            bytes: 0,
        }
    }

    pub fn is_full(&self) -> bool {
        self.bytes > MAX_BYTES
    }

    /// Forgets everything, so that no [`Code`] is valid any more.
    pub fn clear(&mut self) {
        self.shapes.clear();
        self.stamps.clear();
        self.codes.clear();
        self.numbers.clear();
        self.bytes = 0;
    }

    /// The object that these cells are at the even generation `time`, if they are back within
    /// `max_period`. It leaves them sorted, and moved so that the first is at (0, 0).
    pub fn object(&mut self, cells: &mut [Cell], time: i64, max_period: u64) -> Option<Object> {
        let at = anchor(cells);
        self.placed(cells, at, time, max_period)
    }

    /// The same for cells that have been through [`anchor`].
    pub fn placed(
        &mut self,
        cells: &[Cell],
        at: (i64, i64),
        time: i64,
        max_period: u64,
    ) -> Option<Object> {
        let kind = match self.shapes.get(cells) {
            Some(Known::Repeats(kind)) => Rc::clone(kind),
            Some(&Known::NotWithin(period)) if period >= max_period => return None,
            _ => self.learn(cells, max_period)?,
        };
        (kind.orbit.cycle.period <= max_period).then_some(Object { kind, at, time })
    }

    /// The same for a stamp with this corner.
    pub fn stamped(
        &mut self,
        stamp: &Stamp,
        corner: (i64, i64),
        time: i64,
        max_period: u64,
    ) -> Option<Object> {
        let Object { kind, at, .. } = match self.stamps.get(stamp) {
            Some(object) => object.clone(),
            None => {
                let object = self.object(&mut stamp.cells(), 0, max_period)?;
                self.bytes += 128;
                self.stamps.insert(*stamp, object.clone());
                object
            }
        };
        let at = (corner.0 + at.0, corner.1 + at.1);
        (kind.orbit.cycle.period <= max_period).then_some(Object { kind, at, time })
    }

    #[cold]
    fn learn(&mut self, shape: &[Cell], max_period: u64) -> Option<Rc<Kind>> {
        self.bytes += 128 + size_of_val(shape);
        let Some(orbit) = self.lab.orbit(shape, max_period) else {
            let known = Known::NotWithin(max_period);
            self.shapes.insert(shape.to_vec(), known);
            return None;
        };
        let kind = Rc::new(Kind {
            course: Course::of(&orbit),
            codes: self.codes_of(&orbit),
            orbit,
        });
        let phases = kind.orbit.phases.iter();
        self.bytes += 256 + size_of::<Cell>() * phases.map(|p| p.capacity() + 2).sum::<usize>();
        let known = Known::Repeats(Rc::clone(&kind));
        self.shapes.insert(shape.to_vec(), known);
        Some(kind)
    }

    fn codes_of(&mut self, orbit: &Orbit) -> Vec<Code> {
        let period = orbit.cycle.period;
        let parts = split(&self.lab, orbit).and_then(|parts| {
            let objects = parts.into_iter();
            (objects.map(|mut part| self.object(&mut part, 0, period))).collect::<Option<Vec<_>>>()
        });
        if let Some(parts) = parts {
            return (parts.iter().flat_map(|part| &part.kind.codes).copied()).collect();
        }
        let code = self.namer.apgcode(orbit, false);
        self.bytes += 128 + 2 * code.len();
        let number = self.numbers.entry(code).or_insert_with_key(|code| {
            self.codes
                .push((code.clone(), self.namer.common_name(code)));
            self.codes.len() as Code - 1
        });
        vec![*number]
    }
}

/// Sorts the cells and moves the first to (0, 0). Returns where it was.
pub(super) fn anchor(cells: &mut [Cell]) -> (i64, i64) {
    sort(cells);
    let (x, y, _) = cells.first().copied().unwrap_or_default();
    for cell in cells {
        (cell.0, cell.1) = (cell.0 - x, cell.1 - y);
    }
    (x, y)
}
