//! Which square of cells each pixel shows, in machine integers.

use std::ops::Range;

use hashlife_engine::internal::Raster;
use hashlife_engine::{BigInt, Lattice, Point, Rect, Snapshot};
use num_traits::{Signed, ToPrimitive};

use super::{Area, Camera, FRACTION, ONE, fixed};

/// Hexagons and triangles have their shapes from this zoom. Smaller ones would fall between
/// pixels, and are drawn as bricks.
const SHAPE_ZOOM: f64 = 1.5;
/// A picture is painted in bands of about this many pixels, whose squares stay in the cache.
const BAND_PIXELS: usize = 1 << 19;
/// A taller band of slanting rows would be mostly squares that are out of sight.
const BAND_ROWS: usize = 512;

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Square,
    /// Rows of hexagons that are too small for their corners.
    Brick,
    Hexagon,
    Triangle,
}

/// The squares of cells that an area of a picture shows, counted from `corner`.
pub(crate) struct Samples {
    /// A square is 2^shrink cells a side.
    pub shrink: u32,
    /// The first cell of the first square.
    pub corner: Point,
    /// The width and height in pixels.
    pub size: [usize; 2],
    /// The fixed-point column and row of the first pixel.
    first: [i64; 2],
    steps: [i64; 2],
    /// What each row of pixels adds to the column.
    slant: i64,
    shape: Shape,
    /// The rows of pixels that are painted together.
    band_rows: usize,
}

/// A rectangle of squares.
#[derive(Clone, Copy)]
pub(crate) struct Window {
    pub from: [usize; 2],
    pub size: [usize; 2],
}

impl Window {
    pub fn len(self) -> usize {
        self.size[0] * self.size[1]
    }

    /// The place of a square among the window's, row by row.
    #[inline(always)]
    pub fn index(self, [column, row]: [usize; 2]) -> usize {
        (row - self.from[1]) * self.size[0] + column - self.from[0]
    }
}

/// One row of pixels. It passes through two kinds of cell in turn: those of two rows of hexagons,
/// or triangles that point up and down.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Scan {
    first: i64,
    step: i64,
    /// The bits of a position that say how far through a turn it is.
    turn: i64,
    /// Where in a turn the second kind begins.
    split: i64,
    /// For each kind, its column counted from the turn's, and its row.
    kinds: [[usize; 2]; 2],
}

impl Scan {
    /// The column and row that pixel `x` shows.
    #[inline(always)]
    pub fn square(&self, x: usize) -> [usize; 2] {
        let (turn, kind) = self.locate(x);
        [turn + self.kinds[kind][0], self.kinds[kind][1]]
    }

    /// The rows that it passes through, which may be one and the same.
    pub fn rows(&self) -> [usize; 2] {
        self.kinds.map(|[_, row]| row)
    }

    /// Gives each pixel the value of its square, from the `values` of `window`.
    pub fn gather<T: Copy>(&self, window: Window, values: &[T], out: &mut [T]) {
        let starts = (self.kinds).map(|[column, row]| window.index([window.from[0] + column, row]));
        let scan = Scan {
            first: self.first - window.from[0] as i64 * ONE,
            ..*self
        };
        if self.split > self.turn && self.turn < ONE {
            let values = &values[starts[0]..];
            for (x, out) in (0..).zip(out) {
                *out = values[((scan.first + x * scan.step) >> FRACTION) as usize];
            }
            return;
        }
        for (x, out) in out.iter_mut().enumerate() {
            let (turn, kind) = scan.locate(x);
            *out = values[starts[kind] + turn];
        }
    }

    #[inline(always)]
    fn locate(&self, x: usize) -> (usize, usize) {
        let at = self.first + x as i64 * self.step;
        let turn = (at & !self.turn) >> FRACTION;
        (turn as usize, usize::from(at & self.turn >= self.split))
    }
}

impl Camera {
    pub(crate) fn samples(&self, area: Area) -> Samples {
        let (steps, shrink) = self.steps();
        let shape = match self.lattice {
            Lattice::Hexagonal if self.zoom >= SHAPE_ZOOM => Shape::Hexagon,
            Lattice::Hexagonal if shrink == 0 => Shape::Brick,
            Lattice::Triangular if self.zoom >= SHAPE_ZOOM => Shape::Triangle,
            _ => Shape::Square,
        };
        // The engine's squares start one row below a multiple of their side.
        let below = [0, i64::from(shrink > 0)];
        let position = self.position(area.x, area.y);
        let [(x, left), (y, top)] = [0, 1].map(|axis| {
            let at = (&position[axis] - below[axis] * ONE) >> shrink;
            let mut square: BigInt = &at >> FRACTION;
            if shape != Shape::Square {
                // Room for the cells that reach in, and an even corner for the triangles' sake.
                square = ((square >> 1) - 1) << 1;
            }
            let inside = (at - fixed(&square)).to_i64().unwrap_or(0);
            ((square << shrink) + below[axis], inside)
        });
        Samples {
            shrink,
            corner: Point::new(x, y),
            size: [area.width as usize, area.height as usize],
            first: [left, top],
            steps,
            slant: steps[1] / 2 * i64::from(self.lattice == Lattice::Hexagonal),
            shape,
            band_rows: (BAND_PIXELS / area.width.max(1) as usize).clamp(1, BAND_ROWS),
        }
    }
}

impl Samples {
    /// Row `y` of the pixels.
    pub fn scan(&self, y: usize) -> Scan {
        let [across, down] = self.start(y);
        let (row, depth) = ((down >> FRACTION) as usize, down & (ONE - 1));
        let mut scan = Scan {
            first: across,
            step: self.steps[0],
            turn: ONE - 1,
            split: ONE,
            kinds: [[0, row]; 2],
        };
        let off_middle = depth - ONE / 2;
        match self.shape {
            Shape::Square => {}
            Shape::Brick => scan.first -= off_middle >> 1,
            Shape::Hexagon => {
                // Its sides are upright for a third of a row, and it ends at two thirds.
                scan.split = (2 * ONE - 3 * off_middle.abs()).min(ONE);
                scan.first -= (off_middle >> 1) + (ONE - scan.split) / 2;
                if scan.split < ONE {
                    scan.kinds[1] = [[0, row - 1], [1, row + 1]][usize::from(off_middle > 0)];
                }
            }
            Shape::Triangle => {
                let up = (row + 1) % 2;
                scan.first += off_middle - up as i64 * ONE;
                (scan.turn, scan.split) = (2 * ONE - 1, 2 * depth);
                scan.kinds = [[up, row], [up + 1, row]];
            }
        }
        scan
    }

    /// Whether the cells stand in upright columns.
    pub fn is_upright(&self) -> bool {
        self.shape == Shape::Square && self.slant == 0
    }

    /// Whether the pixels are the squares, one for one.
    pub fn is_direct(&self) -> bool {
        self.is_upright() && self.steps == [ONE; 2]
    }

    /// The same, in the bands that are quickest, however long one takes. The engine draws a square
    /// that recurs once for each band, which far out costs more than missing the cache.
    pub fn quickest(mut self) -> Samples {
        if self.shrink >= 2 && self.slant == 0 {
            self.band_rows = self.size[1].max(1);
        }
        self
    }

    /// The rows of pixels, in the groups in which they are painted.
    pub fn bands(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let (height, rows) = (self.size[1], self.band_rows);
        let starts = (0..height).step_by(rows);
        starts.map(move |start| start..height.min(start + rows))
    }

    /// The squares that some rows of pixels show.
    pub fn window(&self, rows: Range<usize>) -> Window {
        let (first, mut last) = (self.start(rows.start), self.start(rows.end - 1));
        last[0] += (self.size[0] as i64 - 1) * self.steps[0];
        let [first, last] = [first, last].map(|at| at.map(|at| (at >> FRACTION) as usize));
        let (from, spare) = match self.shape {
            Shape::Square => (first, [0, 0]),
            _ => ([(first[0] - 2) & !1, first[1] - 1], [2, 1]),
        };
        Window {
            from,
            size: [0, 1].map(|axis| last[axis] + spare[axis] + 1 - from[axis]),
        }
    }

    /// The numbers of columns and rows of squares.
    pub fn squares(&self) -> [usize; 2] {
        let Window { from, size } = self.window(0..self.size[1]);
        [from[0] + size[0], from[1] + size[1]]
    }

    pub fn raster<'a>(&self, cells: &'a Snapshot) -> Raster<'a> {
        let [across, down] = self.squares();
        Raster::new(cells, &self.corner, self.shrink, across.max(down))
    }

    /// The columns and the rows of the squares that hold any of `cells`.
    pub fn ranges(&self, cells: &Rect) -> [Range<usize>; 2] {
        let squares = self.squares();
        let axes = [
            (&cells.x - &self.corner.x, &cells.width, squares[0]),
            (&cells.y - &self.corner.y, &cells.height, squares[1]),
        ];
        axes.map(|(start, length, squares)| {
            let end = ((&start + BigInt::from(length.clone()) - 1) >> self.shrink) + 1;
            let clamp = |square: BigInt| match square.is_negative() {
                true => 0,
                false => square.to_usize().unwrap_or(squares).min(squares),
            };
            clamp(start >> self.shrink)..clamp(end)
        })
    }

    /// The first pixel of a square, if the squares have no shape. It may be outside the picture.
    pub fn pixel_of(&self, [column, row]: [i64; 2]) -> [i64; 2] {
        let pixels = |distance: i64, step: i64| -(-distance).div_euclid(step);
        let y = pixels(row * ONE - self.first[1], self.steps[1]);
        let x = pixels(column * ONE - self.first[0] - y * self.slant, self.steps[0]);
        [x, y]
    }

    /// The fixed-point column and row of the first pixel of row `y`.
    fn start(&self, y: usize) -> [i64; 2] {
        [
            self.first[0] + y as i64 * self.slant,
            self.first[1] + y as i64 * self.steps[1],
        ]
    }
}
