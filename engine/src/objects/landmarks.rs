//! Where an orbit's phases and lanes are counted from, so that all copies of an object agree.
//!
//! *Phase 0* is the one that the apgcode draws. A ship's *leading cell* is the one furthest ahead in
//! that phase, and of several the one furthest to the ship's left. *Lanes* are the lines of cells
//! along its course, numbered towards its left from the one through the origin.
//!
//! ```text
//! O O L     A glider that flies north-east, in phase 0, and its leading cell.
//! . . O     Its lane is -x - y of that cell, and the lane's parity is the glider's colour.
//! . O .
//! ```

use std::cmp::{max_by_key, min_by_key};

use num_bigint::BigInt;
use num_integer::Integer;

use super::naming::Namer;
use super::orbit::Orbit;
use super::{Cell, Lab, Vector, anchor};
use crate::{Error, Point};

/// The landmarks of an orbit, or of an object.
#[derive(Clone, Copy)]
pub(crate) struct Landmarks {
    /// A time at which it is in phase 0.
    pub time: i64,
    /// The leading cell at that time.
    pub leading: Vector,
    /// A cell of some phase in the lowest lane that it touches, and one in the highest.
    pub outermost: [Vector; 2],
}

impl Landmarks {
    /// With the orbit's first phase at time 0. `leading` and `outermost` mean something only for a ship.
    pub(super) fn of(lab: &Lab, namer: &Namer, orbit: &Orbit) -> Result<Landmarks, Error> {
        let time = match namer.drawn_phase(lab, orbit)? {
            Some(phase) => phase,
            None => least_phase(lab, orbit)?,
        } as i64;
        let (dx, dy) = orbit.cycle.shift;
        let product = |a: i64, b: i64| i128::from(a) * i128::from(b);
        let ahead = |(x, y): Vector| product(x, dx) + product(y, dy);
        let leftward = |(x, y): Vector| product(x, dy) - product(y, dx);
        let place = |&(x, y, _): &Cell| (x, y);
        let leading = (orbit.at(lab, time, (0, 0))?.iter().map(place))
            .max_by_key(|&cell| (ahead(cell), leftward(cell)))
            .expect("an orbit has cells");
        let mut lowest = leading;
        let mut highest = leading;
        for cells in orbit.phases(lab).take_while(|_| orbit.cycle.moves()) {
            for cell in cells?.iter().map(place) {
                lowest = min_by_key(lowest, cell, |&cell| leftward(cell));
                highest = max_by_key(highest, cell, |&cell| leftward(cell));
            }
        }
        Ok(Landmarks {
            time,
            leading,
            outermost: [lowest, highest],
        })
    }

    /// The same, moved by `by` and delayed by `time`.
    pub(super) fn placed(self, by: Vector, time: i64) -> Landmarks {
        let moved = |(x, y): Vector| (x + by.0, y + by.1);
        Landmarks {
            time: self.time + time,
            leading: moved(self.leading),
            outermost: self.outermost.map(moved),
        }
    }
}

/// The lane of a cell, for a ship that moves by `shift` in a period.
pub(crate) fn lane_of(cell: &Point, (dx, dy): Vector) -> BigInt {
    (&cell.x * dy - &cell.y * dx) / dx.gcd(&dy)
}

/// Phase 0 of an object that is too large for an apgcode to draw: the phase with the fewest cells,
/// and of several the one whose list sorts first.
fn least_phase(lab: &Lab, orbit: &Orbit) -> Result<u64, Error> {
    let mut least = None;
    for (phase, cells) in (0..).zip(orbit.phases(lab)) {
        let mut cells = cells?.into_owned();
        anchor(lab.rule(), &mut cells);
        let key = (lab.is_odd(orbit.time_of(phase)), cells.len(), cells, phase);
        least = least.into_iter().chain([key]).min();
    }
    Ok(least.map_or(0, |(.., phase)| phase))
}
