//! Life's glider.

use super::zones::Surroundings;

/// The signs of a glider's movement: a cell on each axis in four generations.
pub(super) type Heading = (i8, i8);

/// The headings of the 16 gliders, by the cells of their 3x3 box: bit `3y + x`.
const HEADINGS: [Option<Heading>; 512] = {
    // Two phases that fly south-east; the others are their reflections.
    const PHASES: [usize; 2] = [0b111_100_010, 0b010_110_101];
    let (mut headings, mut variant) = ([None; 512], 0);
    while variant < 16 {
        let (transpose, west, north) = (variant & 2 != 0, variant & 4 != 0, variant & 8 != 0);
        let (mut shape, mut cell) = (0, 0);
        while cell < 9 {
            let (x, y) = if transpose {
                (cell / 3, cell % 3)
            } else {
                (cell % 3, cell / 3)
            };
            let (x, y) = (if west { 2 - x } else { x }, if north { 2 - y } else { y });
            shape |= (PHASES[variant & 1] >> cell & 1) << (3 * y + x);
            cell += 1;
        }
        headings[shape] = Some((1 - 2 * west as i8, 1 - 2 * north as i8));
        variant += 1;
    }
    headings
};

/// A glider, placed by the top left cell of its box.
#[derive(Clone, Copy)]
pub(super) struct Glider {
    pub(super) x: i64,
    pub(super) y: i64,
    heading: Heading,
    shape: u16,
}

impl Glider {
    /// The glider with these cells, bit `3y + x` of its box, if they are one.
    #[inline]
    pub(super) fn new(x: i64, y: i64, shape: u16) -> Option<Glider> {
        let heading = HEADINGS[usize::from(shape)]?;
        Some(Glider {
            x,
            y,
            heading,
            shape,
        })
    }

    /// The same phase, this many cells further on each axis.
    pub(super) fn moved(self, distance: i64) -> Glider {
        Glider {
            x: self.x + i64::from(self.heading.0) * distance,
            y: self.y + i64::from(self.heading.1) * distance,
            ..self
        }
    }

    pub(super) fn is_in(self, cells: &Surroundings) -> bool {
        cells.contains(self.x, self.y)
    }

    pub(super) fn flies_east(self) -> bool {
        self.heading.0 > 0
    }

    pub(super) fn cells(self) -> impl Iterator<Item = (i64, i64)> {
        let live = (0..9).filter(move |cell| self.shape >> cell & 1 == 1);
        live.map(move |cell| (self.x + cell % 3, self.y + cell / 3))
    }

    pub(super) fn lane(self) -> Lane {
        let (dx, dy) = self.heading;
        (self.heading, self.x - i64::from(dx * dy) * self.y)
    }
}

/// A heading, and the diagonal that is followed.
pub(super) type Lane = (Heading, i64);
