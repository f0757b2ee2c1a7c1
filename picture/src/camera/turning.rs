//! Pictures that are turned. They are painted upright, large enough for their corners, and then
//! each pixel is fetched from there.

use super::{Area, Camera};
use crate::paint::Color;

/// From this zoom a cell is so large that taking each pixel's nearest source cannot miss it. Further
/// out the picture is turned by shears, which lose no pixel.
const SAMPLED_ZOOM: f64 = 0.5;
/// Pixels are fetched in squares of this side, whose sources stay in the cache.
const TILE: usize = 32;
/// [`Turner::paint_quickly`] keeps the full resolution up to this many pixels: just over 1920x1200.
const MOST_QUICK_PIXELS: usize = 2_400_000;
/// The factors of a [`Turn`] are fixed-point numbers, with this many bits after the point.
const FRACTION_BITS: u32 = 16;

impl Camera {
    /// How far the picture is turned clockwise, in degrees from 0 to 360.
    pub fn angle(&self) -> f64 {
        self.angle
    }

    /// Turns the picture about its middle.
    pub fn set_angle(&mut self, degrees: f64) {
        self.angle = degrees.rem_euclid(360.0);
    }

    /// Whether the angle is other than 0.
    pub fn is_turned(&self) -> bool {
        self.angle != 0.0
    }

    /// The view that is not turned, and holds all of this one around the same middle.
    pub(super) fn upright(&self) -> Camera {
        let [width, height] = self.covering(self.size.map(f64::from));
        Camera {
            angle: 0.0,
            // The margin is for rounding.
            size: [width, height].map(|side| (side as u32 + 8) & !1),
            ..self.clone()
        }
    }

    /// The upright view, and its pixel that shows the same as pixel (x, y).
    pub(super) fn upright_pixel(&self, x: i32, y: i32) -> (Camera, [i32; 2]) {
        let upright = self.upright();
        let [x, y] = self.offset(x, y).map(i64::from);
        let turn = Turn::of(self);
        let [u, v] = if self.zoom >= SAMPLED_ZOOM {
            turn.nearest(x, y)
        } else {
            turn.sheared(x, y)
        };
        let pixel = [0, 1].map(|axis| {
            let offset = u * turn.axes[0][axis] + v * turn.axes[1][axis];
            offset as i32 + upright.size[axis] as i32 / 2
        });
        (upright, pixel)
    }

    /// A rectangle around the pixels that show an area of the upright view.
    pub(super) fn turned_area(&self, area: Area) -> Area {
        let upright = self.upright();
        let sides = [area.width, area.height].map(f64::from);
        let corner = upright.offset(area.x, area.y).map(f64::from);
        let middle = self.turned([0, 1].map(|axis| corner[axis] + sides[axis] / 2.0));
        let sides = self.covering(sides);
        let [x, y] = [0, 1].map(|axis| {
            (f64::from(self.size[axis] / 2) + middle[axis] - sides[axis] / 2.0).floor() as i32
        });
        Area::new(x, y, sides[0].ceil() as i32, sides[1].ceil() as i32)
    }

    /// The sides of the upright rectangle around a turned one.
    pub(super) fn covering(&self, [width, height]: [f64; 2]) -> [f64; 2] {
        let (sine, cosine) = self.angle.to_radians().sin_cos();
        let [sine, cosine] = [sine.abs(), cosine.abs()];
        [
            width * cosine + height * sine,
            width * sine + height * cosine,
        ]
    }

    /// A step along the plane's axes, as one along the picture's.
    pub fn turned(&self, step: [f64; 2]) -> [f64; 2] {
        rotated(step, self.angle)
    }

    /// A step along the picture's axes, as one along the plane's.
    pub fn unturned(&self, step: [f64; 2]) -> [f64; 2] {
        rotated(step, -self.angle)
    }
}

fn rotated([x, y]: [f64; 2], degrees: f64) -> [f64; 2] {
    let (sine, cosine) = degrees.to_radians().sin_cos();
    [x * cosine - y * sine, x * sine + y * cosine]
}

/// Maps a pixel's offset from the middle of a turned picture to that of its source in the upright
/// one. The result is counted along `axes`.
struct Turn {
    /// Whole quarter turns only exchange the axes, which leaves at most 45 degrees for the rest.
    axes: [[i64; 2]; 2],
    sine: i64,
    cosine: i64,
    shear: i64,
}

impl Turn {
    fn of(camera: &Camera) -> Turn {
        let quarters = (camera.angle / 90.0).round();
        let rest = (camera.angle - 90.0 * quarters).to_radians();
        let fixed = |number: f64| (number * f64::from(1 << FRACTION_BITS)) as i64;
        let [x, y] = [[1, 0], [0, -1], [-1, 0], [0, 1]][quarters as usize % 4];
        Turn {
            axes: [[x, y], [-y, x]],
            sine: fixed(rest.sin()),
            cosine: fixed(rest.cos()),
            shear: fixed((rest / 2.0).tan()),
        }
    }

    #[inline(always)]
    fn nearest(&self, x: i64, y: i64) -> [i64; 2] {
        [
            x * self.cosine + y * self.sine,
            y * self.cosine - x * self.sine,
        ]
        .map(rounded)
    }

    /// Three shears by whole pixels make a turn in which every pixel shows exactly once.
    #[inline(always)]
    fn sheared(&self, x: i64, y: i64) -> [i64; 2] {
        let x = x + rounded(y * self.shear);
        let y = y - rounded(x * self.sine);
        [x + rounded(y * self.shear), y]
    }
}

#[inline(always)]
fn rounded(fixed: i64) -> i64 {
    (fixed + (1 << (FRACTION_BITS - 1))) >> FRACTION_BITS
}

/// Lets whatever paints upright pictures paint turned ones.
#[derive(Default)]
pub struct Turner {
    upright: Vec<Color>,
    /// For a picture at half its resolution.
    coarse: Vec<Color>,
}

impl Turner {
    /// What is painted for a camera that is turned. For a long and narrow picture it is far larger.
    pub(crate) fn upright_for(camera: &Camera) -> Option<Camera> {
        camera.is_turned().then(|| camera.upright())
    }

    /// As [`paint`](Self::paint), but a turned picture that is very large has half the resolution.
    /// It would take several times as long as an upright one.
    pub fn paint_quickly(
        &mut self,
        camera: &Camera,
        out: &mut [Color],
        paint: impl FnOnce(&Camera, &mut [Color]),
    ) {
        if !camera.is_turned() || out.len() <= MOST_QUICK_PIXELS {
            return self.paint(camera, out, paint);
        }
        let mut half = camera.clone();
        half.size = camera.size.map(|side| side.div_ceil(2));
        half.set_zoom(camera.zoom - 1.0);
        let mut coarse = std::mem::take(&mut self.coarse);
        coarse.resize((half.size[0] * half.size[1]) as usize, 0);
        self.paint(&half, &mut coarse, paint);
        let width = camera.size[0] as usize;
        for (rows, coarse) in out
            .chunks_mut(2 * width)
            .zip(coarse.chunks_exact(half.size[0] as usize))
        {
            let (first, second) = rows.split_at_mut(width);
            let (pairs, odd) = first.as_chunks_mut::<2>();
            pairs
                .iter_mut()
                .zip(coarse)
                .for_each(|(pair, &color)| *pair = [color; 2]);
            odd.fill(coarse[coarse.len() - 1]);
            second.copy_from_slice(&first[..second.len()]);
        }
        self.coarse = coarse;
    }

    /// Fills `out`, the pixels of `camera`, by way of `paint`, which gets an upright camera and its pixels.
    pub fn paint<T>(
        &mut self,
        camera: &Camera,
        out: &mut [Color],
        paint: impl FnOnce(&Camera, &mut [Color]) -> T,
    ) -> T {
        if !camera.is_turned() {
            return paint(camera, out);
        }
        let upright = camera.upright();
        let [width, height] = upright.size.map(i64::from);
        let pixels = (width * height) as usize;
        (self.upright).reserve_exact(pixels.saturating_sub(self.upright.len()));
        self.upright.resize(pixels, 0);
        let painted = paint(&upright, &mut self.upright);

        let turn = Turn::of(camera);
        let [across, down] = turn.axes.map(|[x, y]| y * width + x);
        let middle = height / 2 * width + width / 2;
        let pixel = |[u, v]: [i64; 2]| self.upright[(middle + u * across + v * down) as usize];
        match camera.zoom >= SAMPLED_ZOOM {
            true => fetch(camera, out, |x, y| pixel(turn.nearest(x, y))),
            false => fetch(camera, out, |x, y| pixel(turn.sheared(x, y))),
        }
        painted
    }
}

/// Gives each pixel the `color` of its offset from the middle.
fn fetch(camera: &Camera, out: &mut [Color], color: impl Fn(i64, i64) -> Color) {
    let width = camera.size[0] as usize;
    let [left, top] = camera.offset(0, 0).map(i64::from);
    for (top, band) in (top..).step_by(TILE).zip(out.chunks_mut(TILE * width)) {
        for first in (0..width).step_by(TILE) {
            for (y, row) in (top..).zip(band.chunks_exact_mut(width)) {
                let pixels = &mut row[first..width.min(first + TILE)];
                for (x, pixel) in (left + first as i64..).zip(pixels) {
                    *pixel = color(x, y);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use hashlife_engine::{Config, Point, Rule, Snapshot};

    use super::*;
    use crate::Style;
    use crate::paint::Painter;

    /// The pixels that show live cells.
    fn lit(cells: &Snapshot, camera: &Camera) -> Vec<(i32, i32)> {
        let mut pixels = vec![0; 120 * 90];
        Turner::default().paint(camera, &mut pixels, |camera, pixels| {
            Painter::default().paint(cells, camera, &Style::default(), pixels);
        });
        let is_lit = |&at: &i32| pixels[at as usize] != Style::default().theme.background();
        let places = (0..120 * 90).filter(is_lit);
        places.map(|at| (at % 120, at / 120)).collect()
    }

    #[test]
    fn a_lone_cell_shows_where_the_camera_says_at_every_angle() {
        let mut random = fastrand::Rng::with_seed(7);
        for degrees in (0..360).step_by(15) {
            for zoom in [0.0, 2.0] {
                let (x, y) = (random.i64(-7..7), random.i64(-7..7));
                let cells = Snapshot::from_cells(Rule::life(), &Config::default(), [(x, y, 1)]);
                let mut camera = Camera::new(120, 90);
                camera.set_zoom(zoom);
                camera.set_angle(degrees.into());
                let cell = Point::new(x, y);
                let lit = lit(&cells.unwrap(), &camera);
                let middle = camera.pixel_of(&cell);
                let is_near =
                    |&(x, y): &(i32, i32)| (x - middle.0).abs().max((y - middle.1).abs()) <= 4;
                assert!(
                    !lit.is_empty() && lit.iter().all(is_near),
                    "{degrees} {zoom}"
                );
                if zoom > 0.0 {
                    assert!(
                        lit.iter().all(|&(x, y)| camera.cell_at(x, y) == cell),
                        "{degrees}"
                    );
                }
            }
        }
    }

    #[test]
    fn an_eighth_of_a_turn_stands_a_diagonal_upright_and_pans_follow_the_picture() {
        let mut camera = Camera::new(120, 90);
        camera.set_angle(45.0);
        assert_eq!(camera.pixel_of(&Point::new(20, 20)), (60, 73));
        camera.pan(10, 0);
        let (x, y) = camera.pixel_of(&Point::new(20, 20));
        assert!((49..=50).contains(&x) && y == 73);
    }
}
