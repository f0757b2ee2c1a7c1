//! A way from one view to another that the eye can follow, however far apart they are.
//!
//! The camera draws back until it sees both places, and then closes in. It also moves sideways at a
//! steady number of pixels, so nearly all of the distance is covered while it is furthest out.
//!
//! ```text
//!            ___across___
//!      out  /            \
//!     from /              \ in
//!                          \ to
//! ```
//!
//! The *top* is the zoom at which it is furthest out. Progress along all three legs is measured in
//! *doublings* of the scale.

use std::f64::consts::LN_2;

use super::{Camera, log2, ratio};

/// At the top, the two places are at most this share of the picture's diagonal apart.
const SEEN_APART: f64 = 0.6;
/// Crossing the picture's diagonal counts as this many doublings of the scale.
const DOUBLINGS_A_DIAGONAL: f64 = 3.0;
/// From this many doublings below the top, the nearer end of the flight is in the picture's middle.
const CENTRING: f64 = 6.0;
/// A flight takes so many seconds, and more for each doubling, up to a limit.
const LEAST_SECONDS: f64 = 0.5;
const SECONDS_PER_DOUBLING: f64 = 0.08;
const MOST_SECONDS: f64 = 8.0;

/// The way between two views of one size.
#[derive(Clone, Debug)]
pub struct Flight {
    from: Camera,
    to: Camera,
    /// The lengths of the three legs, in doublings.
    out: f64,
    across: f64,
    inwards: f64,
    /// Along the plane's axes, the pixels that the camera moves sideways in each doubling.
    speed: [f64; 2],
}

/// A share from 0 to 1 that starts and ends gently.
pub fn ease(share: f64) -> f64 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// How far the start lies from the picture's middle after some doublings of drawing back, in
/// multiples of [`Flight::speed`]. It is the integral of 2^-d, since the pixels moved d doublings ago
/// have since been halved d times.
fn lag(doublings: f64) -> f64 {
    (1.0 - (-doublings).exp2()) / LN_2
}

/// The share of the [`lag`] that applies some doublings below the top. If all of it did, the goal of
/// a long dive would stay at the picture's edge until the last moment.
fn lag_kept(below_top: f64) -> f64 {
    ease(1.0 - below_top / CENTRING)
}

impl Flight {
    /// From one view to another.
    pub fn new(from: &Camera, to: &Camera) -> Flight {
        let apart = [0, 1].map(|axis| &to.centre[axis] - &from.centre[axis]);
        let mut top = from.clone();
        top.set_zoom(from.zoom.min(to.zoom));
        let diagonal = f64::from(from.size[0]).hypot(from.size[1].into());
        let units = top.units();
        let [across, down] =
            [0, 1].map(|axis| log2(apart[axis].magnitude()) - log2(units[axis].magnitude()));
        let excess = across.max(down) - (SEEN_APART * diagonal).log2();
        top.set_zoom(top.zoom - excess.max(0.0));

        let units = top.units();
        let pixels = [0, 1].map(|axis| ratio(&apart[axis], &units[axis]));
        let out = from.zoom - top.zoom;
        let inwards = to.zoom - top.zoom;
        let sideways = DOUBLINGS_A_DIAGONAL * pixels[0].hypot(pixels[1]) / diagonal;
        let across = (sideways - out - inwards).max(0.0);
        let travel = (lag(out) + across + lag(inwards)).max(f64::MIN_POSITIVE);
        Flight {
            from: from.clone(),
            to: to.clone(),
            out,
            across,
            inwards,
            speed: pixels.map(|pixels| pixels / travel),
        }
    }

    /// Where it ends.
    pub fn goal(&self) -> &Camera {
        &self.to
    }

    /// How long it should take.
    pub fn seconds(&self) -> f64 {
        (LEAST_SECONDS + SECONDS_PER_DOUBLING * self.length()).min(MOST_SECONDS)
    }

    /// The view after a share of the time, from 0 to 1.
    pub fn at(&self, share: f64) -> Camera {
        let share = ease(share);
        let gone = share * self.length();
        let left = self.length() - gone;
        // Each half is measured from its own end, which keeps that exact at any distance.
        let (end, rise, travel) = match left <= self.inwards {
            true => (&self.to, left, -lag(left) * lag_kept(self.inwards - left)),
            false => {
                let rise = gone.min(self.out);
                (
                    &self.from,
                    rise,
                    lag(rise) * lag_kept(self.out - rise) + gone - rise,
                )
            }
        };
        let mut camera = end.clone();
        camera.set_zoom(end.zoom - rise);
        camera.slide(self.speed.map(|speed| speed * travel));
        camera.angle = self.from.towards(&self.to, [1.0, 1.0, 1.0, share]).angle;
        camera
    }

    fn length(&self) -> f64 {
        self.out + self.across + self.inwards
    }
}

#[cfg(test)]
mod tests {
    use hashlife_engine::{BigInt, Point};

    use super::*;

    fn view(cell: &Point, zoom: f64) -> Camera {
        let mut camera = Camera::new(800, 600);
        camera.set_zoom(zoom);
        camera.put(cell, 400, 300);
        camera
    }

    #[test]
    fn a_flight_joins_its_ends_without_a_jump_and_keeps_one_of_them_in_sight() {
        let origin = Point::default();
        let far = Point::new(BigInt::from(3) << 200, BigInt::from(-1) << 200);
        let near = Point::new(40, -9);
        for (zoom, goal, last_zoom) in [
            (2.0, &far, 3.0),
            (-194.0, &far, 2.0),
            (2.0, &near, 2.0),
            (2.0, &origin, -50.0),
        ] {
            let (from, to) = (view(&origin, zoom), view(goal, last_zoom));
            let flight = Flight::new(&from, &to);
            assert_eq!(flight.at(1.0), to);
            let mut before = from;
            for frame in 0..=4000 {
                let camera = flight.at(f64::from(frame) / 4000.0);
                let [x, y] = camera.spot(&before.cell_at(400, 300), [0.0; 2]);
                assert!((x - 400.0).hypot(y - 300.0) < 60.0, "{zoom} {frame}");
                assert!((camera.zoom - before.zoom).abs() < 0.2);
                let is_seen = |cell| {
                    let (x, y) = camera.pixel_of(cell);
                    camera.frame().contains(x, y)
                };
                assert!(is_seen(&origin) || is_seen(goal), "{zoom} {frame}");
                before = camera;
            }
        }
    }
}
