//! Which cells a picture shows. Positions are exact, however far out or far away.

use hashlife_engine::{BigInt, BigUint, Point, Rect};
use num_traits::{Signed, ToPrimitive};

/// Positions are fixed-point numbers of cells, with this many bits after the point.
const FRACTION: u32 = 32;
/// The closest zoom: 2^6 pixels a cell.
const MAX_ZOOM: f64 = 6.0;
/// The widest zoom, at which the largest universe is one pixel.
const MIN_ZOOM: f64 = -((1 << 18) as f64);
/// Pixel positions are clamped to this, which is far outside any picture.
const FAR: i32 = 1 << 24;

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

/// A view of the plane: a centre, a zoom and a size in pixels.
#[derive(Clone, Debug, PartialEq)]
pub struct Camera {
    /// The fixed-point position of the corner of pixel (width / 2, height / 2).
    centre: Point,
    zoom: f64,
    width: u32,
    height: u32,
}

/// The squares of cells that a picture samples, and which one each pixel shows.
pub(crate) struct Samples {
    /// A square is 2^shrink cells a side.
    pub shrink: u32,
    /// The first cell of the first square.
    pub corner: Point,
    pub columns: Vec<u32>,
    pub rows: Vec<u32>,
}

impl Camera {
    /// A view of the origin at one pixel a cell.
    pub fn new(width: u32, height: u32) -> Camera {
        Camera {
            centre: Point::default(),
            zoom: 0.0,
            width: width.max(1),
            height: height.max(1),
        }
    }

    /// The width and height in pixels.
    pub fn size(&self) -> (u32, u32) {
        (self.width, self.height)
    }

    /// The base-2 logarithm of the pixels a cell: 3 is eight pixels a cell, -3 eight cells a pixel.
    pub fn zoom(&self) -> f64 {
        self.zoom
    }

    /// Zooms about the centre, to at most 64 pixels a cell. Fractions are allowed.
    pub fn set_zoom(&mut self, zoom: f64) {
        if !zoom.is_nan() {
            self.zoom = Camera::reachable(zoom);
        }
    }

    /// Puts the middle of `cells` in the middle of the picture. Cell edges fall on pixel edges, so
    /// a rectangle that is exactly the size of the picture fills it.
    pub fn centre_on(&mut self, cells: &Rect) {
        let unit = self.unit();
        let axis = |start: &BigInt, length: &BigUint, pixels: u32| {
            let spare = (i64::from(pixels) * &unit - fixed(&length.clone().into())) / &unit;
            fixed(start) + (i64::from(pixels / 2) - (spare >> 1u32)) * &unit
        };
        self.centre = Point::new(
            axis(&cells.x, &cells.width, self.width),
            axis(&cells.y, &cells.height, self.height),
        );
    }

    /// Centres on `cells` and shows them all, no closer than `closest`. Cells are a whole number of
    /// pixels, unless they are too small to be told apart anyway.
    pub fn fit_closely(&mut self, cells: &Rect, closest: f64) {
        let zoom = self.zoom_to_hold(cells).min(closest);
        self.set_zoom(if zoom > 0.0 {
            zoom.exp2().floor().log2()
        } else {
            zoom
        });
        self.centre_on(cells);
    }

    /// The zoom at which `cells` and a margin just fill the picture.
    pub fn zoom_to_hold(&self, cells: &Rect) -> f64 {
        let axis = |length, pixels| (f64::from(pixels) * 0.94).log2() - log2(length).max(0.0);
        axis(&cells.width, self.width).min(axis(&cells.height, self.height))
    }

    /// The nearest zoom to `zoom` that a camera takes.
    pub fn reachable(zoom: f64) -> f64 {
        zoom.clamp(MIN_ZOOM, MAX_ZOOM)
    }

    /// Changes the size in pixels, about the centre.
    pub fn resize(&mut self, width: u32, height: u32) {
        (self.width, self.height) = (width.max(1), height.max(1));
    }

    /// The whole picture.
    pub fn frame(&self) -> Area {
        Area::new(0, 0, self.width as i32, self.height as i32)
    }

    /// Zooms so that what is at pixel (x, y) stays there.
    pub fn zoom_about(&mut self, zoom: f64, x: i32, y: i32) {
        let (dx, dy) = self.offset(x, y);
        self.pan(dx, dy);
        self.set_zoom(zoom);
        self.pan(-dx, -dy);
    }

    /// Moves the view right and down by a number of pixels.
    pub fn pan(&mut self, dx: i32, dy: i32) {
        let unit = self.unit();
        self.centre.x += &unit * dx;
        self.centre.y += unit * dy;
    }

    /// Moves the view right and down by `cells / divisor`.
    pub fn shift(&mut self, cells: &Point, divisor: &BigInt) {
        self.centre.x += fixed(&cells.x) / divisor;
        self.centre.y += fixed(&cells.y) / divisor;
    }

    /// The cell at the middle of a pixel.
    pub fn cell_at(&self, x: i32, y: i32) -> Point {
        let at = self.position(x, y);
        Point::new(at.x >> FRACTION, at.y >> FRACTION)
    }

    /// The cells in view.
    pub fn visible(&self) -> Rect {
        let (first, last) = (
            self.cell_at(0, 0),
            self.cell_at(self.width as i32 - 1, self.height as i32 - 1),
        );
        let length = |from: &BigInt, to: &BigInt| (to - from).magnitude() + 1u32;
        Rect::new(
            first.x.clone(),
            first.y.clone(),
            length(&first.x, &last.x),
            length(&first.y, &last.y),
        )
    }

    /// The pixels that show `cells`: at least one, and perhaps outside the picture.
    pub fn area_of(&self, cells: &Rect) -> Area {
        let (first, unit) = (self.position(0, 0), self.unit());
        let axis = |start: &BigInt, length: &BigUint, first: &BigInt| {
            // The first pixel whose middle is at or past the cell's edge.
            let pixel = |cell: &BigInt| {
                let distance = fixed(cell) - first;
                let far = if distance.is_negative() { -FAR } else { FAR };
                if distance.bits() > unit.bits() + 24 {
                    return far;
                }
                let pixel = num_integer::Integer::div_ceil(&distance, &unit);
                pixel.to_i32().unwrap_or(far).clamp(-FAR, FAR)
            };
            let from = pixel(start);
            (
                from,
                (pixel(&(start + BigInt::from(length.clone()))) - from).max(1),
            )
        };
        let ((x, width), (y, height)) = (
            axis(&cells.x, &cells.width, &first.x),
            axis(&cells.y, &cells.height, &first.y),
        );
        Area::new(x, y, width, height)
    }

    pub(crate) fn samples(&self) -> Samples {
        let (step, shrink) = self.step();
        let first = self.position(0, 0);
        let axis = |first: BigInt, pixels: u32| {
            let first = first >> shrink;
            let square = &first >> FRACTION;
            let inside = (first - fixed(&square)).to_u64().unwrap_or(0);
            let squares =
                (0..u64::from(pixels)).map(|pixel| ((inside + pixel * step) >> FRACTION) as u32);
            (square << shrink, squares.collect())
        };
        let (x, columns) = axis(first.x, self.width);
        // The engine's squares start one row below a multiple of their side.
        let (y, rows): (BigInt, _) = axis(first.y - (1i64 << FRACTION), self.height);
        Samples {
            shrink,
            corner: Point::new(x, y + 1),
            columns,
            rows,
        }
    }

    /// The fixed-point position of the middle of a pixel.
    fn position(&self, x: i32, y: i32) -> Point {
        let ((dx, dy), unit) = (self.offset(x, y), self.unit());
        let half = &unit >> 1u32;
        Point::new(
            &self.centre.x + &unit * dx + &half,
            &self.centre.y + unit * dy + half,
        )
    }

    fn offset(&self, x: i32, y: i32) -> (i32, i32) {
        (x - (self.width / 2) as i32, y - (self.height / 2) as i32)
    }

    /// A pixel's side as a fixed-point part, at most one, of a square of 2^shrink cells.
    fn step(&self) -> (u64, u32) {
        let shrink = (-self.zoom).ceil().max(0.0);
        (
            (f64::from(FRACTION) - self.zoom - shrink).exp2().round() as u64,
            shrink as u32,
        )
    }

    /// A pixel's side as a fixed-point number of cells.
    fn unit(&self) -> BigInt {
        let (step, shrink) = self.step();
        BigInt::from(step) << shrink
    }
}

fn fixed(cells: &BigInt) -> BigInt {
    cells << FRACTION
}

/// The base-2 logarithm of a number of any size.
pub fn log2(number: &BigUint) -> f64 {
    let dropped = number.bits().saturating_sub(64);
    (number >> dropped).to_f64().unwrap_or(0.0).log2() + dropped as f64
}
