//! The cells of what is drawn: lines, boxes, and the symmetries of a random fill.

use hashlife_engine::Point;
use num_traits::ToPrimitive;

/// The longest side of a shape, in cells. In a stroke, a longer one means that the view jumped.
const MAX_SIDE: i64 = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Line,
    Rectangle,
}

impl Shape {
    /// The cells from one end or corner to the other, with no gaps, relative to `to`. A shape that
    /// is too large is that cell alone.
    pub fn cells(self, from: &Point, to: &Point) -> Vec<(i64, i64)> {
        let offset = crate::rects::offset(to, from);
        let short = |distance: Option<i64>| distance.filter(|d| (-MAX_SIDE..=MAX_SIDE).contains(d));
        let (dx, dy) = (short(offset.x.to_i64()).zip(short(offset.y.to_i64()))).unwrap_or((0, 0));
        let between = |end: i64| end.min(0)..=end.max(0);
        match self {
            Shape::Line => {
                let length = dx.abs().max(dy.abs()).max(1);
                let along =
                    |distance: i64, i: i64| (2 * distance * i + length).div_euclid(2 * length);
                let cell = |i: i64| (along(dx, i), along(dy, i));
                (0..=length).map(cell).collect()
            }
            Shape::Rectangle => (between(dx).flat_map(|x| [(x, 0), (x, dy)]))
                .chain(between(dy).flat_map(|y| [(0, y), (dx, y)]))
                .collect(),
        }
    }
}

/// The symmetry of a random fill, as an index into [`Symmetry::NAMES`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Symmetry(usize);

/// Swap x and y, then flip x, then flip y.
type Turn = [bool; 3];

impl Symmetry {
    /// As apgsearch names them: `+` mirrors in the axes, and `x` in the diagonals.
    pub const NAMES: &[&str] = &["C1", "C2", "C4", "D2+", "D2x", "D4+", "D4x", "D8"];

    pub fn named(name: &str) -> Option<Symmetry> {
        let same = |known: &&str| known.eq_ignore_ascii_case(name);
        Symmetry::NAMES.iter().position(same).map(Symmetry)
    }

    pub fn name(self) -> &'static str {
        Symmetry::NAMES[self.0]
    }

    /// Whether only a square can have it.
    pub fn needs_square(self) -> bool {
        self.turns().any(|[swap, ..]| swap)
    }

    /// For each cell of a rectangle, the first in row order of those that must all be as it is.
    pub fn sources(self, width: usize, height: usize) -> impl Fn(usize, usize) -> usize {
        let turns: Vec<Turn> = self.turns().collect();
        move |x, y| {
            let image = |&[swap, flip_x, flip_y]: &Turn| {
                let (x, y) = if swap { (y, x) } else { (x, y) };
                let flipped = |flip, at, side| if flip { side - 1 - at } else { at };
                flipped(flip_y, y, height) * width + flipped(flip_x, x, width)
            };
            turns.iter().map(image).fold(usize::MAX, usize::min)
        }
    }

    fn turns(self) -> impl Iterator<Item = Turn> {
        let has = move |&[swap, x, y]: &Turn| match self.name() {
            "C1" => !(swap || x || y),
            "C2" => !swap && x == y,
            "C4" => swap == (x != y),
            "D2+" => !(swap || y),
            "D2x" => !(x || y),
            "D4+" => !swap,
            "D4x" => x == y,
            _ => true,
        };
        (0..8)
            .map(|n| [n & 4 != 0, n & 2 != 0, n & 1 != 0])
            .filter(has)
    }
}
