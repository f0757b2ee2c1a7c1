//! Finding the islands that may ever touch another, without a look at each.

use super::island::TOUCH;

/// The first and the last column, and the same for the rows.
type Bounds = [[i64; 2]; 2];

/// Islands are numbered from top to bottom, so this many in a row lie in a narrow band.
const GROUP: usize = 32;

/// A box for each island that holds it for all time.
#[derive(Default)]
pub(super) struct Sweeps {
    boxes: Vec<Bounds>,
    /// For each group, a box that holds its boxes.
    hulls: Vec<Bounds>,
}

fn touch(a: &Bounds, b: &Bounds) -> bool {
    let along =
        |axis: usize| (a[axis][0] <= b[axis][1] + TOUCH) & (b[axis][0] <= a[axis][1] + TOUCH);
    along(0) & along(1)
}

impl Sweeps {
    /// Changes an island's box, or adds the next island's.
    pub(super) fn set(&mut self, index: usize, bounds: Bounds) {
        if index == self.boxes.len() {
            self.boxes.push(bounds);
            self.hulls.resize(index / GROUP + 1, bounds);
        }
        self.boxes[index] = bounds;
        for (hull, [low, high]) in self.hulls[index / GROUP].iter_mut().zip(bounds) {
            *hull = [low.min(hull[0]), high.max(hull[1])];
        }
    }

    /// The other islands whose boxes touch this one's.
    pub(super) fn near(&self, index: usize) -> impl Iterator<Item = usize> {
        let own = &self.boxes[index];
        let groups = (0..self.hulls.len()).filter(|&group| touch(own, &self.hulls[group]));
        let members =
            groups.flat_map(|group| group * GROUP..self.boxes.len().min((group + 1) * GROUP));
        members.filter(move |&other| touch(own, &self.boxes[other]) && other != index)
    }
}
