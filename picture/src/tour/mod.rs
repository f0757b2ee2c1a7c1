//! Where a pattern is worth looking at, and how a camera goes there.

mod places;
mod waypoints;

use hashlife_engine::BigUint;

pub use places::{busiest_cell, places_at_work};
pub use waypoints::{Playback, scripted_camera};
pub(crate) use waypoints::{generations_since, track};

/// Far out, the step is up to this many doublings longer, since what happens there is slow.
const MOST_EXTRA_DOUBLINGS: f64 = 3.0;

/// The step for watching at a zoom. In it, light crosses two pixels when close, and 16 when far.
pub fn step_for_zoom(zoom: f64) -> BigUint {
    let extra = (-zoom / 2.0).clamp(0.0, MOST_EXTRA_DOUBLINGS);
    BigUint::from(1_u8) << (1.0 - zoom + extra).round().max(0.0) as u32
}
