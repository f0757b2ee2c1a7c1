//! The objects that a thread's soups leave, looked up by their cells or as a [`Stamp`].

use ahash::AHashMap;

use crate::field::Stamp;
use crate::objects::{Catalogue, Cell, Lab, Limits, Object, Vector};

/// The tables start afresh when they hold about this many bytes. With fewer, shapes would be run
/// again more often.
pub(super) const MAX_BYTES: u64 = 24 << 20;
/// About what an entry of `stamps` takes.
const BYTES_PER_STAMP: u64 = 128;
/// The most cells, summed over one period, in an object that is followed here.
const MAX_WORK: u64 = 1 << 19;
/// Why nothing here returns an error.
pub(super) const NEVER_FAILS: &str = "a lab of lists has no limit, and cannot be cancelled";

pub(super) struct Shapes {
    pub catalogue: Catalogue,
    /// The stamps that repeat, as objects at time zero.
    stamps: AHashMap<Stamp, Object>,
}

impl Shapes {
    /// `lab` is [`Lab::of_lists`].
    pub fn new(lab: Lab) -> Shapes {
        Shapes {
            catalogue: Catalogue::new(lab),
            stamps: AHashMap::new(),
        }
    }

    pub fn is_full(&self) -> bool {
        self.catalogue.bytes() + BYTES_PER_STAMP * self.stamps.len() as u64 > MAX_BYTES
    }

    pub fn clear(&mut self) {
        self.catalogue.clear();
        self.stamps.clear();
    }

    /// The object that these cells are at `time`, if they are back within `max_period`.
    pub fn object(&mut self, cells: &mut [Cell], time: i64, max_period: u64) -> Option<Object> {
        let limits = Limits::trial(cells.len(), max_period, MAX_WORK);
        (self.catalogue.object(cells, time, &limits)).expect(NEVER_FAILS)
    }

    /// The same for cells that [`anchor`](crate::objects::anchor) has moved to the origin from
    /// `at`.
    pub fn anchored_object(
        &mut self,
        cells: &[Cell],
        at: Vector,
        time: i64,
        max_period: u64,
    ) -> Option<Object> {
        let limits = Limits::trial(cells.len(), max_period, MAX_WORK);
        (self.catalogue.anchored_object(cells, at, time, &limits)).expect(NEVER_FAILS)
    }

    /// The same for a stamp with this corner, at an even time.
    pub fn stamped_object(
        &mut self,
        stamp: &Stamp,
        corner: Vector,
        time: i64,
        max_period: u64,
    ) -> Option<Object> {
        let object = match self.stamps.get(stamp) {
            Some(object) => object.placed(corner, time),
            None => {
                let object = self.object(&mut stamp.cells(), 0, max_period)?;
                (self.stamps.entry(*stamp).or_insert(object)).placed(corner, time)
            }
        };
        (object.cycle().period <= max_period).then_some(object)
    }

    /// An object's cells at any time.
    pub fn cells(&self, object: &Object, time: i64) -> Vec<Cell> {
        object.cells(&self.catalogue.lab, time).expect(NEVER_FAILS)
    }

    /// The cells of time `from`, run to time `to`.
    pub fn run(&self, cells: &[Cell], from: i64, to: i64) -> Vec<Cell> {
        (self.catalogue.lab.advance(cells, from, (to - from) as u64)).expect(NEVER_FAILS)
    }
}
