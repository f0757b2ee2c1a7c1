//! Noticing that a pattern is back, perhaps in another place, by Brent's method.

use super::field::Field;
use super::patch::{Area, Patch, both};

/// An earlier generation, to which each later one is compared.
pub(super) struct Anchor {
    pub(super) generation: u64,
    pub(super) bytes: usize,
    mass: u64,
    bounds: Area,
    patches: Vec<Patch>,
}

impl Anchor {
    pub(super) fn new(field: &Field, generation: u64) -> Anchor {
        Anchor {
            generation,
            bytes: field.bytes(),
            mass: field.mass(),
            bounds: field.bounds().unwrap_or_default(),
            patches: field.patches().cloned().collect(),
        }
    }

    /// How far the cells have moved, if `field` has them and `is_allowed` accepts that. With few
    /// tiles `awake`, it looks only for the same place, so as not to cost more than a generation.
    pub(super) fn find_in(
        &mut self,
        field: &Field,
        awake: usize,
        is_allowed: impl Fn([i64; 2]) -> bool,
        room: &mut Vec<u8>,
    ) -> Option<[i64; 2]> {
        if field.mass() != self.mass {
            return None;
        }
        let mut shift = [0, 0];
        if field.patches().len() <= 16 * awake {
            let bounds = field.bounds()?;
            shift = both(|axis| bounds.start[axis] - self.bounds.start[axis]);
            if self.bounds.moved(shift) != bounds || !is_allowed(shift) {
                return None;
            }
        }
        // With equal masses, the field has no cells but these.
        let differing = self.patches.iter().position(|patch| {
            let mut later = field.cut(patch.area.moved(shift), room);
            later.area = later.area.moved(shift.map(|by| -by));
            later != *patch
        });
        match differing {
            // It will most likely differ next time too.
            Some(index) => self.patches.swap(0, index),
            None => return Some(shift),
        }
        None
    }
}
