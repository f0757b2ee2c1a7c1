//! Finding the standing objects that a ship comes near, without a look at each.

use std::cmp::Ordering;
use std::ops::{ControlFlow, RangeInclusive};

use super::{Area, Envelope};

/// How many boxes one hull holds.
const FAN_OUT: usize = 8;

/// A bounding volume hierarchy over boxes that stand still. A *hull* is the box around a few
/// neighbouring boxes, or around a few hulls.
pub(super) struct Standing {
    /// What the caller knows each box by.
    keys: Vec<usize>,
    /// The boxes first, and a single hull last.
    levels: Vec<Vec<Area>>,
}

impl Standing {
    /// What a box takes, while the hulls are made.
    pub const BYTES_PER_BOX: usize = 128;

    pub fn new(boxes: impl Iterator<Item = (usize, Envelope)>) -> Standing {
        let mut boxes = Vec::from_iter(boxes.map(|(key, envelope)| (key, envelope.sweep(0, 0))));
        boxes.sort_unstable_by(|a, b| z_order(&a.1, &b.1));
        let (keys, areas): (Vec<usize>, Vec<Area>) = boxes.into_iter().unzip();
        let hulls = |areas: &Vec<Area>| {
            let hull = |few: &[Area]| few.iter().copied().fold(few[0], Area::joined);
            (areas.len() > 1).then(|| areas.chunks(FAN_OUT).map(hull).collect())
        };
        Standing {
            keys,
            levels: std::iter::successors(Some(areas), hulls).collect(),
        }
    }

    /// Visits the key of each box for which `meeting` gives some times, with those times. If it gives
    /// none for a box, it must give none for any box inside that.
    pub fn visit<B>(
        &self,
        meeting: impl Fn(&Envelope) -> Option<RangeInclusive<i64>>,
        mut visit: impl FnMut(usize, RangeInclusive<i64>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let mut pending = vec![(self.levels.len() - 1, 0)];
        while let Some((level, index)) = pending.pop() {
            let area = self.levels[level].get(index);
            match area.and_then(|&area| meeting(&Envelope::standing(area))) {
                None => {}
                Some(times) if level == 0 => visit(self.keys[index], times)?,
                Some(_) => pending.extend((0..FAN_OUT).map(|n| (level - 1, index * FAN_OUT + n))),
            }
        }
        ControlFlow::Continue(())
    }
}

/// The order of a quadtree's leaves, which keeps neighbours together.
fn z_order(a: &Area, b: &Area) -> Ordering {
    // The axis on which the corners differ in a higher bit decides.
    match (a.left ^ b.left).leading_zeros() < (a.top ^ b.top).leading_zeros() {
        true => a.left.cmp(&b.left),
        false => a.top.cmp(&b.top),
    }
}
