//! What lies along and beyond the edges of a bounded grid, as both engines need it.

use std::ops::Range;

use super::{Grid, Topology};

/// A rectangle of machine-sized coordinates: columns, then rows.
pub(crate) type Area = [Range<i64>; 2];

/// Stands for the end of an unbounded side: past any cell that has an `i64` coordinate in use.
const FAR: i64 = 1 << 62;

pub(crate) fn intersect(a: &Area, b: &Area) -> Option<Area> {
    let both = [0, 1].map(|axis| a[axis].start.max(b[axis].start)..a[axis].end.min(b[axis].end));
    (!both[0].is_empty() && !both[1].is_empty()).then_some(both)
}

/// A turn or a reflection about the cell (0, 0), and then a translation.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Motion {
    /// `[a, b, c, d]` takes (x, y) to (ax + by, cx + dy).
    pub(crate) matrix: [i64; 4],
    dx: i64,
    dy: i64,
}

impl Motion {
    const STAY: Motion = Motion::new([1, 0, 0, 1], 0, 0);

    pub(super) const fn new(matrix: [i64; 4], dx: i64, dy: i64) -> Motion {
        Motion { matrix, dx, dy }
    }

    #[inline]
    pub(crate) fn cell(&self, x: i64, y: i64) -> (i64, i64) {
        let [a, b, c, d] = self.matrix;
        (a * x + b * y + self.dx, c * x + d * y + self.dy)
    }

    pub(crate) fn area(&self, [columns, rows]: &Area) -> Area {
        let (x, y) = self.cell(columns.start, rows.start);
        let (far_x, far_y) = self.cell(columns.end - 1, rows.end - 1);
        [
            x.min(far_x)..x.max(far_x) + 1,
            y.min(far_y)..y.max(far_y) + 1,
        ]
    }

    pub(crate) fn inverse(&self) -> Motion {
        let [a, b, c, d] = self.matrix;
        let (dx, dy) = Motion::new([a, c, b, d], 0, 0).cell(-self.dx, -self.dy);
        Motion::new([a, c, b, d], dx, dy)
    }

    fn after(&self, first: &Motion) -> Motion {
        let ([a, b, c, d], [e, f, g, h]) = (self.matrix, first.matrix);
        let (dx, dy) = self.cell(first.dx, first.dy);
        Motion::new(
            [a * e + b * g, a * f + b * h, c * e + d * g, c * f + d * h],
            dx,
            dy,
        )
    }
}

impl Grid {
    /// The motions of a grid onto those of its copies that come within `margin` of it. Unless it is
    /// a torus, the margin must be no more than its sides.
    pub(crate) fn images_within(&self, margin: i64) -> Vec<Motion> {
        let joins = match self.topology() {
            Topology::Plane => return Vec::new(),
            Topology::Torus => {
                let shifted = |(dx, dy)| Motion {
                    dx,
                    dy,
                    ..Motion::STAY
                };
                return self
                    .copies_within(margin)
                    .into_iter()
                    .map(shifted)
                    .collect();
            }
            _ => self.joins().map(|join| [join, join.inverse()]).concat(),
        };
        // Those within the margin touch each other, so each is reached through another.
        let (mut images, mut tried) = (vec![Motion::STAY], 0);
        while let Some(&image) = images.get(tried) {
            for next in joins.iter().map(|join| image.after(join)) {
                let is_near = intersect(&next.area(&self.area(0)), &self.area(margin)).is_some();
                if is_near && !images.contains(&next) {
                    images.push(next);
                }
            }
            tried += 1;
        }
        images.split_off(1)
    }

    /// The grid and `margin` cells around it.
    pub(crate) fn area(&self, margin: i64) -> Area {
        [(self.left(), self.width()), (self.top(), self.height())].map(|(start, size)| match size {
            0 => -FAR..FAR,
            _ => start - margin..start + i64::from(size) + margin,
        })
    }

    /// The outermost rows and columns of a grid that is bounded on both axes.
    pub(crate) fn edges(&self) -> [Area; 4] {
        let [columns, rows] = self.area(0);
        [
            [columns.clone(), rows.start..rows.start + 1],
            [columns.clone(), rows.end - 1..rows.end],
            [columns.start..columns.start + 1, rows.clone()],
            [columns.end - 1..columns.end, rows],
        ]
    }

    /// The translations of a torus onto those of its copies that come within `margin` of it.
    pub(crate) fn copies_within(&self, margin: i64) -> Vec<(i64, i64)> {
        let [a, b] = self.lattice();
        let [width, height] = [self.width(), self.height()].map(i64::from);
        let reach = |size: i64| {
            if size == 0 {
                0
            } else {
                (margin - 1) / size + 1
            }
        };
        // A shift can carry each row of copies sideways by up to a whole copy.
        let most = reach(width) + reach(height);
        let range = |size: i64| if size == 0 { 0..=0 } else { -most..=most };
        let copies = range(width)
            .flat_map(|i| range(height).map(move |j| (i * a.0 + j * b.0, i * a.1 + j * b.1)));
        let near = |&(dx, dy): &(i64, i64)| dx.abs() < width + margin && dy.abs() < height + margin;
        copies
            .filter(|copy| *copy != (0, 0) && near(copy))
            .collect()
    }
}
