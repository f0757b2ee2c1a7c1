//! The gliders that are out of the tree.

use std::collections::BTreeMap;

use super::glider::Glider;
use super::lanes::ClearLanes;
use super::zones::Surroundings;

/// Gliders in clear lanes. Those of one heading keep their order, so each is filed under where it
/// would have been at the start, and time costs nothing.
#[derive(Default)]
pub(super) struct InTransit {
    /// Those that fly west, and east.
    gliders: [BTreeMap<(i64, i64), Glider>; 2],
    /// How far each has moved since the start.
    distance: i64,
    lanes: ClearLanes,
}

impl InTransit {
    pub(super) fn counts(&self) -> [usize; 2] {
        self.gliders.each_ref().map(BTreeMap::len)
    }

    pub(super) fn lanes(&self) -> &ClearLanes {
        &self.lanes
    }

    pub(super) fn fly(&mut self, distance: i64) {
        self.distance += distance;
    }

    pub(super) fn add(&mut self, gliders: impl IntoIterator<Item = Glider>) {
        for glider in gliders {
            let filed = glider.moved(-self.distance);
            self.lanes.add(glider.lane(), 1);
            self.gliders[usize::from(glider.flies_east())].insert((filed.x, filed.y), filed);
        }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Glider> {
        let filed = self.gliders.iter().flat_map(BTreeMap::values);
        filed.map(|glider| glider.moved(self.distance))
    }

    /// Takes out those that will be among the `cells` when they have `flown` so much further. Only
    /// those columns are looked at. Also returns how many gliders that was.
    pub(super) fn take_bound_for(
        &mut self,
        cells: &Surroundings,
        flown: i64,
    ) -> (Vec<Glider>, usize) {
        let mut looks = 0;
        let (mut taken, distance) = (Vec::new(), self.distance + flown);
        for [columns, rows] in cells.boxes() {
            for (gliders, way) in self.gliders.iter_mut().zip([-1, 1]) {
                let filed = |x: i64| (x - way * distance, i64::MIN);
                let within =
                    gliders.extract_if(filed(columns.start)..filed(columns.end), |_, glider| {
                        looks += 1;
                        let there = glider.moved(distance);
                        rows.contains(&there.y) && there.is_in(cells)
                    });
                taken.extend(within.map(|(_, glider)| glider.moved(self.distance)));
            }
        }
        for glider in &taken {
            self.lanes.remove_glider(glider.lane());
        }
        (taken, looks)
    }
}
