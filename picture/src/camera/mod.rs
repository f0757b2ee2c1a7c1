//! Which cells a picture shows. Positions are exact, however far out or far away.
//!
//! A camera looks at a flat plane, on which the cell (x, y) of a square lattice is the unit square
//! at (x, y). On a hexagonal lattice each row lies half a cell to the left of the one above, which
//! puts a cell's six neighbours around it. One axis is then stretched, to make the cells regular:
//!
//! ```text
//!    NW  N                 /\  /\
//!  W   C   E              /  \/  \       a triangle points up where x + y is odd
//!    S   SE               ‾‾‾‾‾‾‾‾
//! ```

mod area;
mod flight;
mod samples;
mod turning;

use hashlife_engine::{BigInt, BigUint, Lattice, Point, Rect};
use num_integer::Integer;
use num_traits::{FromPrimitive, Signed, ToPrimitive};

pub use area::Area;
pub use flight::{Flight, ease};
pub(crate) use samples::{Samples, Window};
pub use turning::Turner;

/// Positions are fixed-point numbers of cells, with this many bits after the point.
const FRACTION: u32 = 32;
const ONE: i64 = 1 << FRACTION;
/// The closest zoom: 2^6 pixels a cell.
const MAX_ZOOM: f64 = 6.0;
/// The widest zoom, at which the largest universe is one pixel.
const MIN_ZOOM: f64 = -((1 << 18) as f64);
/// Pixel positions are clamped to this, which is far outside any picture.
const FAR: i32 = 1 << 24;

/// A view of the plane: a centre, a zoom, an angle and a size in pixels.
#[derive(Clone, Debug, PartialEq)]
pub struct Camera {
    /// The fixed-point position on the plane that is in the middle of the picture. It is never
    /// rounded to a pixel, so it stays on its cell through any zoom.
    centre: [BigInt; 2],
    zoom: f64,
    /// How far the picture is turned clockwise, in degrees from 0 to 360. Only a [`Turner`] paints
    /// a camera that is turned.
    angle: f64,
    size: [u32; 2],
    lattice: Lattice,
}

impl Camera {
    /// A view of the origin at one pixel a cell, on a square lattice.
    pub fn new(width: u32, height: u32) -> Camera {
        Camera {
            centre: [0, 1].map(|_| (ONE / 2).into()),
            zoom: 0.0,
            angle: 0.0,
            size: [width.max(1), height.max(1)],
            lattice: Lattice::Square,
        }
    }

    /// The width and height in pixels.
    pub fn size(&self) -> (u32, u32) {
        self.size.into()
    }

    /// Changes the size in pixels, about the centre.
    pub fn resize(&mut self, width: u32, height: u32) {
        self.size = [width.max(1), height.max(1)];
    }

    /// The whole picture.
    pub fn frame(&self) -> Area {
        Area::new(0, 0, self.size[0] as i32, self.size[1] as i32)
    }

    /// The shape of the cells.
    pub fn lattice(&self) -> Lattice {
        self.lattice
    }

    /// Changes the shape of the cells. The same cell stays in the middle.
    pub fn set_lattice(&mut self, lattice: Lattice) {
        let slant = self.slant(&self.centre[1]);
        self.lattice = lattice;
        self.centre[0] += slant - self.slant(&self.centre[1]);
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

    /// The nearest zoom to `zoom` that a camera takes.
    pub fn reachable(zoom: f64) -> f64 {
        zoom.clamp(MIN_ZOOM, MAX_ZOOM)
    }

    /// Zooms so that what is at pixel (x, y) stays there.
    pub fn zoom_about(&mut self, zoom: f64, x: i32, y: i32) {
        let [dx, dy] = self.offset(x, y);
        self.pan(dx, dy);
        self.set_zoom(zoom);
        self.pan(-dx, -dy);
    }

    /// Puts the middle of `cells` in the middle of the picture. A rectangle that is exactly the
    /// size of the picture fills it.
    pub fn centre_on(&mut self, cells: &Rect) {
        self.centre = self.span(cells).map(|[first, last]| (first + last) >> 1);
    }

    /// Moves the view so that the middle of `cell` is at pixel (x, y).
    pub fn put(&mut self, cell: &Point, x: i32, y: i32) {
        self.centre_on(&single(cell));
        let [dx, dy] = self.offset(x, y);
        self.pan(-dx, -dy);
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
        let sides = extent(self.lattice, cells).map(|side| log2(&side).max(0.0));
        let longer = sides[0].max(sides[1]);
        let [across, down] = [0, 1].map(|axis| {
            let side = match self.is_turned() {
                true => longer + self.covering(sides.map(|it| (it - longer).exp2()))[axis].log2(),
                false => sides[axis],
            };
            (f64::from(self.size[axis]) * 0.94).log2() - side
        });
        across.min(down)
    }

    /// Moves the view right and down by a number of pixels.
    pub fn pan(&mut self, dx: i32, dy: i32) {
        let pixels = self.unturned([dx.into(), dy.into()]);
        self.slide(pixels);
    }

    /// Moves the view along the plane's own axes, by pixels that need not be whole.
    fn slide(&mut self, pixels: [f64; 2]) {
        for (axis, unit) in self.units().iter().enumerate() {
            self.centre[axis] += scaled(unit, pixels[axis]);
        }
    }

    /// Moves the view by cells that need not be whole.
    pub fn drift(&mut self, cells: [f64; 2]) {
        let [across, down] = cells.map(|cells| scaled(&ONE.into(), cells));
        self.centre[0] += across - self.slant(&down);
        self.centre[1] += down;
    }

    /// A view on the straight way to another, with these shares of the change in x, y, the zoom and
    /// the angle.
    #[must_use]
    pub fn towards(&self, other: &Camera, [across, down, zoom, angle]: [f64; 4]) -> Camera {
        let mut camera = other.clone();
        for (axis, share) in [across, down].into_iter().enumerate() {
            camera.centre[axis] -= scaled(&(&other.centre[axis] - &self.centre[axis]), 1.0 - share);
        }
        camera.zoom -= (other.zoom - self.zoom) * (1.0 - zoom);
        let turn = (other.angle - self.angle + 180.0).rem_euclid(360.0) - 180.0;
        camera.set_angle(other.angle - turn * (1.0 - angle));
        camera
    }

    /// Moves the view by `cells / divisor`.
    pub fn shift(&mut self, cells: &Point, divisor: &BigInt) {
        let down = fixed(&cells.y);
        self.centre[0] += (fixed(&cells.x) - self.slant(&down)) / divisor;
        self.centre[1] += down / divisor;
    }

    /// The cell that a pixel shows; of several, one near its middle.
    pub fn cell_at(&self, x: i32, y: i32) -> Point {
        if self.is_turned() {
            let (upright, [x, y]) = self.upright_pixel(x, y);
            return upright.cell_at(x, y);
        }
        if self.zoom < 0.0 {
            let [x, y] = self.position(x, y).map(|at| at >> FRACTION);
            return Point::new(x, y);
        }
        let samples = self.samples(Area::new(x, y, 1, 1));
        let [column, row] = samples.scan(0).square(0);
        Point::new(samples.corner.x + column, samples.corner.y + row)
    }

    /// The pixel at the middle of a cell, which may be outside the picture.
    pub fn pixel_of(&self, cell: &Point) -> (i32, i32) {
        if self.is_turned() {
            return self.spot(cell, [0.0; 2]).map(|at| at.floor() as i32).into();
        }
        let (span, units) = (self.span(&single(cell)), self.units());
        let pixel = |axis: usize| {
            let middle = (&span[axis][0] + &span[axis][1] - &units[axis]) >> 1;
            self.size[axis] as i32 / 2 + pixels(middle - &self.centre[axis], &units[axis])
        };
        (pixel(0), pixel(1))
    }

    /// Where in the picture a point is that lies `beyond` the middle of a cell, in cells. One that
    /// is very far outside is brought nearer.
    pub fn spot(&self, cell: &Point, beyond: [f64; 2]) -> [f64; 2] {
        let mut there = self.clone();
        there.centre_on(&single(cell));
        there.drift(beyond);
        let units = self.units();
        let offset = [0, 1].map(|axis| {
            let pixels = ratio(&(&there.centre[axis] - &self.centre[axis]), &units[axis]);
            pixels.clamp((-FAR).into(), FAR.into())
        });
        let offset = self.turned(offset);
        [0, 1].map(|axis| offset[axis] + f64::from(self.size[axis]) / 2.0)
    }

    /// A rectangle that holds the cells in view.
    pub fn visible(&self) -> Rect {
        if self.is_turned() {
            return self.upright().visible();
        }
        let (right, bottom) = (self.size[0] as i32 - 1, self.size[1] as i32 - 1);
        // The edge of a picture zigzags through cells that are not square.
        let spare = u8::from(self.lattice != Lattice::Square);
        let (first, last) = (self.cell_at(0, 0), self.cell_at(right, bottom));
        let length = |from: &BigInt, to: &BigInt| (to - from).magnitude() + (1 + 2 * spare);
        Rect::new(
            &first.x - spare,
            &first.y - spare,
            length(&first.x, &last.x),
            length(&first.y, &last.y),
        )
    }

    /// A rectangle around the pixels that show `cells`: at least one, and perhaps outside the picture.
    pub fn area_of(&self, cells: &Rect) -> Area {
        if self.is_turned() {
            return self.turned_area(self.upright().area_of(cells));
        }
        let (span, first, units) = (self.span(cells), self.sampled(0, 0), self.units());
        let [[x, right], [y, bottom]] = [0, 1].map(|axis| {
            (span[axis].each_ref()).map(|edge| pixels(edge - &first[axis], &units[axis]))
        });
        Area::new(x, y, (right - x).max(1), (bottom - y).max(1))
    }

    /// Where lines at every 2^`level` cells fall, along each axis: the first one's position and their
    /// spacing, in pixels that are not rounded. The level should put them at least a pixel apart.
    pub(crate) fn multiples(&self, level: u32) -> [(f64, f64); 2] {
        let (steps, shrink) = self.steps();
        let length = BigInt::from(ONE) << level;
        let parts = |distance: &BigInt| (distance >> shrink).to_f64().unwrap_or(0.0);
        [0, 1].map(|axis| {
            let past = self.centre[axis].mod_floor(&length);
            let [past, apart] = [&past, &length].map(|it| parts(it) / steps[axis] as f64);
            (
                (f64::from(self.size[axis] / 2) - past).rem_euclid(apart),
                apart,
            )
        })
    }

    /// Where `cells` begin and end on the plane, along each axis.
    fn span(&self, cells: &Rect) -> [[BigInt; 2]; 2] {
        let ends = |start: &BigInt, length: &BigUint| {
            [fixed(start), fixed(&(start + BigInt::from(length.clone())))]
        };
        let ([left, right], [top, bottom]) =
            (ends(&cells.x, &cells.width), ends(&cells.y, &cells.height));
        let [across, down] = overhang(self.lattice);
        [
            [
                left - across - self.slant(&(&bottom - ONE / 2)),
                right + across - self.slant(&(&top + ONE / 2)),
            ],
            [top - down, bottom + down],
        ]
    }

    /// How far to the left the cells lie, this far down the plane.
    fn slant(&self, down: &BigInt) -> BigInt {
        match self.lattice {
            Lattice::Hexagonal => down >> 1,
            _ => BigInt::ZERO,
        }
    }

    /// The point of the plane that a pixel shows. It is a quarter of a pixel off the pixel's middle,
    /// so that it never lies on the edge of a cell that is centred in the picture.
    fn sampled(&self, x: i32, y: i32) -> [BigInt; 2] {
        let (offset, units) = (self.offset(x, y), self.units());
        [0, 1].map(|axis| {
            let quarters = 4 * i64::from(offset[axis]) + 1 - 2 * i64::from(self.size[axis] % 2);
            &self.centre[axis] + ((&units[axis] * quarters) >> 2)
        })
    }

    /// The same point, in fixed-point columns and rows of cells.
    fn position(&self, x: i32, y: i32) -> [BigInt; 2] {
        let [across, down] = self.sampled(x, y);
        [across + self.slant(&down), down]
    }

    fn offset(&self, x: i32, y: i32) -> [i32; 2] {
        [x - (self.size[0] / 2) as i32, y - (self.size[1] / 2) as i32]
    }

    /// A pixel's width and height as fixed-point parts, at most one, of a square of 2^shrink cells.
    /// They are even, so a slant of half a step is exact.
    fn steps(&self) -> ([i64; 2], u32) {
        let shrink = (-self.zoom).ceil().max(0.0);
        let side = (f64::from(FRACTION) - self.zoom - shrink).exp2();
        let steps = stretch(self.lattice).map(|stretch| 2 * (side / stretch / 2.0).round() as i64);
        (steps, shrink as u32)
    }

    /// A pixel's width and height on the plane.
    fn units(&self) -> [BigInt; 2] {
        let (steps, shrink) = self.steps();
        steps.map(|step| BigInt::from(step) << shrink)
    }
}

/// The pixels from one column, and one row, to the next at zoom 0. Neither is less than one, so
/// that no cell falls between pixels.
fn stretch(lattice: Lattice) -> [f64; 2] {
    match lattice {
        Lattice::Hexagonal => [2.0 / 3_f64.sqrt(), 1.0],
        Lattice::Triangular => [1.0, 3_f64.sqrt()],
        _ => [1.0, 1.0],
    }
}

/// How far a cell's corners reach past its unit square.
fn overhang(lattice: Lattice) -> [i64; 2] {
    match lattice {
        Lattice::Hexagonal => [0, ONE / 6],
        Lattice::Triangular => [ONE / 2, 0],
        _ => [0, 0],
    }
}

/// The width and height in pixels that `cells` take at zoom 0, rounded up.
pub(crate) fn extent(lattice: Lattice, cells: &Rect) -> [BigUint; 2] {
    let mut camera = Camera::new(1, 1);
    camera.set_lattice(lattice);
    let (span, units) = (camera.span(cells), camera.units());
    [0, 1].map(|axis| {
        let length = &span[axis][1] - &span[axis][0];
        length.div_ceil(&units[axis]).into_parts().1
    })
}

/// `distance` in pixels of `unit`, rounded up.
fn pixels(distance: BigInt, unit: &BigInt) -> i32 {
    let far = if distance.is_negative() { -FAR } else { FAR };
    if distance.bits() > unit.bits() + 24 {
        return far;
    }
    let pixels = distance.div_ceil(unit).to_i32();
    pixels.unwrap_or(far).clamp(-FAR, FAR)
}

/// `length` times a number, to 32 bits after its point.
fn scaled(length: &BigInt, factor: f64) -> BigInt {
    (length * BigInt::from_f64((factor * ONE as f64).round()).unwrap_or_default()) >> FRACTION
}

/// The quotient of two numbers of any size. It may be infinite.
fn ratio(above: &BigInt, below: &BigInt) -> f64 {
    let dropped = below.bits().saturating_sub(64);
    let [above, below] = [above, below].map(|it| (it >> dropped).to_f64().unwrap_or(0.0));
    above / below
}

pub(crate) fn single(cell: &Point) -> Rect {
    Rect::new(cell.x.clone(), cell.y.clone(), 1_u8, 1_u8)
}

fn fixed(cells: &BigInt) -> BigInt {
    cells << FRACTION
}

/// The base-2 logarithm of a number of any size.
pub fn log2(number: &BigUint) -> f64 {
    let dropped = number.bits().saturating_sub(64);
    (number >> dropped).to_f64().unwrap_or(0.0).log2() + dropped as f64
}
