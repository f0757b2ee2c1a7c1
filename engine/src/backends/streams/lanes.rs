//! Lanes in which ships can never meet.

use std::collections::BTreeMap;

/// The strip of the plane along which a ship flies.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Lane {
    /// Its edges, in a coordinate that does not change along its slope. `last` is further out by as
    /// much as a cell can reach, so ships whose lanes do not overlap never touch.
    pub(super) first: i64,
    pub(super) last: i64,
    pub(super) slope: (i8, i8),
    /// Ships of one velocity have the same number.
    pub(super) velocity: u16,
}

/// Parallel lanes that overlap only where they have one velocity, and how many ships each has.
#[derive(Clone, Default)]
pub(super) struct ClearLanes {
    ships: BTreeMap<Lane, usize>,
    /// The width of the widest lane so far, which bounds the search for those that overlap another.
    widest: i64,
}

impl ClearLanes {
    fn slope(&self) -> Option<(i8, i8)> {
        self.ships.keys().next().map(|lane| lane.slope)
    }

    pub(super) fn are_vertical(&self) -> bool {
        self.slope().is_some_and(|slope| slope.0 == 0)
    }

    /// Whether a lane crosses those that are there.
    fn is_crossed_by(&self, lane: Lane) -> bool {
        self.slope().is_some_and(|slope| slope != lane.slope)
    }

    /// The number of ships in each parallel lane of another velocity that overlaps this one.
    fn meeting(&self, lane: Lane) -> impl Iterator<Item = usize> {
        let from = |first| Lane {
            first,
            last: i64::MIN,
            ..lane
        };
        let near = (self.ships).range(from(lane.first - self.widest)..from(lane.last + 1));
        near.filter(move |(other, _)| other.velocity != lane.velocity && other.last >= lane.first)
            .map(|(_, &count)| count)
    }

    pub(super) fn has_room_for(&self, lane: Lane) -> bool {
        !self.is_crossed_by(lane) && self.meeting(lane).next().is_none()
    }

    /// How many ships are in lanes that cross this one, or overlap it at another velocity.
    pub(super) fn in_the_way_of(&self, lane: Lane) -> usize {
        match self.is_crossed_by(lane) {
            true => self.ships.values().sum(),
            false => self.meeting(lane).sum(),
        }
    }

    pub(super) fn contains(&self, lane: Lane) -> bool {
        self.ships.contains_key(&lane)
    }

    /// There must be room for the lane.
    pub(super) fn add(&mut self, lane: Lane, ships: usize) {
        *self.ships.entry(lane).or_default() += ships;
        self.widest = self.widest.max(lane.last - lane.first);
    }

    /// A lane goes with its last ship.
    pub(super) fn remove_ship(&mut self, lane: Lane) {
        match self.ships.get_mut(&lane) {
            Some(count @ 2..) => *count -= 1,
            _ => drop(self.ships.remove(&lane)),
        }
    }
}
