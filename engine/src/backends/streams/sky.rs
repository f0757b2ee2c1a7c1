//! The gliders that are out of the tree.

use std::collections::BTreeMap;

use super::glider::Glider;
use super::zones::Zones;

/// Gliders of one airway. Those of one heading keep their order, so each is filed under where it
/// would have been at the start, and time costs nothing.
#[derive(Default)]
pub(super) struct Sky {
    /// Those that fly west, and east.
    gliders: [BTreeMap<(i64, i64), Glider>; 2],
    /// How far each has moved since the start.
    distance: i64,
}

impl Sky {
    pub(super) fn counts(&self) -> [usize; 2] {
        self.gliders.each_ref().map(BTreeMap::len)
    }

    pub(super) fn fly(&mut self, distance: i64) {
        self.distance += distance;
    }

    pub(super) fn add(&mut self, gliders: impl IntoIterator<Item = Glider>) {
        for glider in gliders {
            let filed = glider.moved(-self.distance);
            self.gliders[usize::from(glider.flies_east())].insert((filed.x, filed.y), filed);
        }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Glider> {
        let filed = self.gliders.iter().flat_map(BTreeMap::values);
        filed.map(|glider| glider.moved(self.distance))
    }

    /// Takes out those that are in `zones`. Only the zones' columns are looked at.
    pub(super) fn take_within(&mut self, zones: &Zones) -> Vec<Glider> {
        let (mut taken, distance) = (Vec::new(), self.distance);
        for columns in zones.columns() {
            for (gliders, way) in self.gliders.iter_mut().zip([-1, 1]) {
                let filed = |x: i64| (x - way * distance, i64::MIN);
                let within = gliders
                    .extract_if(filed(columns.start)..filed(columns.end), |_, glider| {
                        zones.contains(glider.moved(distance))
                    });
                taken.extend(within.map(|(_, glider)| glider.moved(distance)));
            }
        }
        taken
    }
}
