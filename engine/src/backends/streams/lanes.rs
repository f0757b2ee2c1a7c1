//! Lanes in which gliders can never meet.

use std::collections::BTreeMap;

use super::glider::Lane;

/// Two gliders that fly opposite ways pass if their lanes differ by this much. To touch, their
/// boxes must come within 4 on both axes, which is 8 lanes, and each sways by one lane.
const PASSING: i64 = 11;

/// Parallel lanes, with those of opposite headings far enough apart for gliders to pass, and how
/// many gliders each has.
#[derive(Clone, Default)]
pub(super) struct ClearLanes(BTreeMap<Lane, usize>);

impl ClearLanes {
    /// Whether a lane crosses those that are there.
    fn is_crossed_by(&self, ((dx, dy), _): Lane) -> bool {
        (self.0.keys().next()).is_some_and(|&((x, y), _)| x * y != dx * dy)
    }

    /// The gliders in each parallel lane that meets this one.
    fn meeting(&self, ((dx, dy), diagonal): Lane) -> impl Iterator<Item = usize> {
        let oncoming = |offset| ((-dx, -dy), diagonal + offset);
        let lanes = self.0.range(oncoming(1 - PASSING)..oncoming(PASSING));
        lanes.map(|(_, &count)| count)
    }

    pub(super) fn has_room_for(&self, lane: Lane) -> bool {
        !self.is_crossed_by(lane) && self.meeting(lane).next().is_none()
    }

    /// The gliders that leave a lane no room.
    pub(super) fn in_the_way_of(&self, lane: Lane) -> usize {
        match self.is_crossed_by(lane) {
            true => self.0.values().sum(),
            false => self.meeting(lane).sum(),
        }
    }

    pub(super) fn contains(&self, lane: Lane) -> bool {
        self.0.contains_key(&lane)
    }

    /// There must be room for the lane.
    pub(super) fn add(&mut self, lane: Lane, gliders: usize) {
        *self.0.entry(lane).or_default() += gliders;
    }

    /// A lane goes with its last glider.
    pub(super) fn remove_glider(&mut self, lane: Lane) {
        match self.0.get_mut(&lane) {
            Some(count @ 2..) => *count -= 1,
            _ => drop(self.0.remove(&lane)),
        }
    }
}
