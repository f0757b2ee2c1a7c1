//! Finding the islands that may ever touch another, without a look at each.

use crate::objects::{Area, Envelope, RANGE_1_REACH};

/// Islands are numbered from top to bottom, so this many in a row lie in a narrow band.
const GROUP: usize = 32;

/// A box for each island that holds it for all time.
#[derive(Default)]
pub(super) struct Sweeps {
    boxes: Vec<Area>,
    /// For each [`GROUP`] of islands, a box that holds its boxes.
    hulls: Vec<Area>,
}

impl Sweeps {
    /// Changes an island's box, or adds the next island's.
    pub(super) fn set(&mut self, index: usize, envelope: &Envelope) {
        let area = envelope.sweep_for_ever();
        if index == self.boxes.len() {
            self.boxes.push(area);
            self.hulls.resize(index / GROUP + 1, area);
        }
        self.boxes[index] = area;
        self.hulls[index / GROUP] = self.hulls[index / GROUP].joined(area);
    }

    /// The other islands whose boxes are within reach of this one's.
    pub(super) fn near(&self, index: usize) -> impl Iterator<Item = usize> {
        let own = self.boxes[index].grown(RANGE_1_REACH);
        let groups = (0..self.hulls.len()).filter(move |&group| own.overlaps(&self.hulls[group]));
        let members =
            groups.flat_map(|group| group * GROUP..self.boxes.len().min((group + 1) * GROUP));
        members.filter(move |&other| own.overlaps(&self.boxes[other]) && other != index)
    }
}
