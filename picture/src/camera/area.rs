//! Rectangles of pixels.

/// A rectangle of pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Area {
    /// The first column.
    pub x: i32,
    /// The first row.
    pub y: i32,
    /// The number of columns.
    pub width: i32,
    /// The number of rows.
    pub height: i32,
}

impl Area {
    /// The area whose first pixel is (x, y).
    pub fn new(x: i32, y: i32, width: i32, height: i32) -> Area {
        Area {
            x,
            y,
            width,
            height,
        }
    }

    /// The first column past it.
    pub fn right(self) -> i32 {
        self.x + self.width
    }

    /// The first row past it.
    pub fn bottom(self) -> i32 {
        self.y + self.height
    }

    /// Whether pixel (x, y) is inside.
    pub fn contains(self, x: i32, y: i32) -> bool {
        (self.x..self.right()).contains(&x) && (self.y..self.bottom()).contains(&y)
    }

    /// Smaller by `by` on every side.
    pub fn inset(self, by: i32) -> Area {
        Area::new(
            self.x + by,
            self.y + by,
            self.width - 2 * by,
            self.height - 2 * by,
        )
    }

    /// The part inside `other`; where there is none, an empty area on the edge of `other`.
    pub fn within(self, other: Area) -> Area {
        let (x, y) = (
            self.x.max(other.x).min(other.right()),
            self.y.max(other.y).min(other.bottom()),
        );
        let (right, bottom) = (
            self.right().min(other.right()),
            self.bottom().min(other.bottom()),
        );
        Area::new(x, y, (right - x).max(0), (bottom - y).max(0))
    }
}
