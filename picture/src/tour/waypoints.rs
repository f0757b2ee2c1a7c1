//! A script's waypoints, as a view and a generation for each moment.

use hashlife_engine::internal::{ViewScript, Waypoint};
use hashlife_engine::{BigUint, Rect, Snapshot};
use num_traits::{CheckedSub, ToPrimitive};

use crate::camera::{Camera, ease, single};

/// LifeViewer's steps a second, unless a script gives others.
const RATE: f64 = 60.0;
/// A fitted view comes no closer than 16 pixels a cell.
const CLOSEST_FIT: f64 = 4.0;

/// The camera of one of a script's views. `usual` gives whatever the script does not, and `bounds`
/// are the cells that `AUTOFIT` shows.
pub fn scripted_camera(
    script: &ViewScript,
    view: &Waypoint,
    usual: &Camera,
    bounds: Option<&Rect>,
) -> Camera {
    let mut camera = usual.clone();
    camera.set_angle(view.angle);
    if let Some(bounds) = bounds.filter(|_| view.autofit) {
        camera.set_zoom(camera.zoom_to_hold(bounds).min(CLOSEST_FIT));
        camera.centre_on(bounds);
        return camera;
    }
    if let Some(zoom) = view.zoom {
        camera.set_zoom(if zoom > 1.0 { zoom.round() } else { zoom }.log2());
    }
    if view.centre != [None; 2] {
        camera.centre_on(&single(&script.origin));
        camera
            .drift([0, 1].map(|axis| script.middle[axis] - 0.5 + view.centre[axis].unwrap_or(0.0)));
    }
    camera
}

/// Moves a camera as the script's `TRACK` does in some generations.
pub(crate) fn track(script: &ViewScript, camera: &mut Camera, generations: f64) {
    let cells = (script.track).map(|(x, y)| [x * generations, y * generations]);
    if let Some(cells) = cells.filter(|cells| cells.iter().all(|it| it.is_finite())) {
        camera.drift(cells);
    }
}

/// The generations from `start` to that of some cells, or 0 if those are earlier.
pub(crate) fn generations_since(start: &BigUint, cells: &Snapshot) -> f64 {
    let time = cells.generation().checked_sub(start).unwrap_or_default();
    time.to_f64().unwrap_or(f64::MAX).min(f64::MAX)
}

/// When each of a script's waypoints is reached. Generations are counted from the file's.
pub struct Playback {
    /// The seconds and the generation: of the first view, and then of each waypoint.
    arrivals: Vec<(f64, u64)>,
}

impl Playback {
    /// The timetable of a script.
    pub fn of(script: &ViewScript) -> Playback {
        let mut arrivals = vec![(0.0, 0)];
        let mut time = 0.0;
        let mut generation = 0;
        for waypoint in &script.waypoints {
            let next = waypoint.generation.unwrap_or(0).max(generation);
            let pace =
                waypoint.steps_per_second.unwrap_or(RATE) * waypoint.step.unwrap_or(1) as f64;
            time += (waypoint.seconds).unwrap_or((next - generation) as f64 / pace);
            generation = next;
            arrivals.push((time, generation));
        }
        Playback { arrivals }
    }

    /// When the last waypoint is reached.
    pub fn seconds(&self) -> f64 {
        self.arrivals.last().map_or(0.0, |arrival| arrival.0)
    }

    /// The generation after some seconds.
    pub fn generation(&self, seconds: f64) -> u64 {
        let (leg, share) = self.leg(seconds);
        let [from, to] = [leg.saturating_sub(1), leg].map(|it| self.arrivals[it].1);
        from.saturating_add(((to - from) as f64 * share) as u64)
            .min(to)
    }

    /// The first moment of a generation, or the end if that comes sooner.
    pub fn time_of(&self, generation: u64) -> f64 {
        let leg = self
            .arrivals
            .partition_point(|arrival| arrival.1 < generation);
        let (Some(before), Some(&(end, to))) = (leg.checked_sub(1), self.arrivals.get(leg)) else {
            return if leg == 0 { 0.0 } else { self.seconds() };
        };
        let (start, from) = self.arrivals[before];
        start + (end - start) * (generation - from) as f64 / (to - from) as f64
    }

    /// The view that is being approached after some seconds. Its caption and look apply.
    pub fn heading_for<'a>(&self, script: &'a ViewScript, seconds: f64) -> &'a Waypoint {
        view(script, self.leg(seconds).0)
    }

    /// The camera after some seconds. `usual` is as for [`scripted_camera`]. The `cells` are those
    /// on show, and the script's generation 0 is `start`.
    pub fn camera(
        &self,
        script: &ViewScript,
        seconds: f64,
        usual: &Camera,
        cells: &Snapshot,
        start: &BigUint,
    ) -> Camera {
        let (leg, share) = self.leg(seconds);
        let [from, to] = [leg.saturating_sub(1), leg].map(|it| view(script, it));
        let [x, y, zoom] = (to.is_linear).map(|is_linear| {
            if is_linear || to.autofit {
                share
            } else {
                ease(share)
            }
        });
        let [from, to] = [from, to].map(|view| {
            let mut camera = scripted_camera(script, view, usual, cells.bounds());
            if !view.autofit {
                track(script, &mut camera, generations_since(start, cells));
            }
            camera
        });
        from.towards(&to, [x, y, zoom, ease(share)])
    }

    /// The index of the next arrival, or else of the last, and the share of the way to it that is done.
    fn leg(&self, seconds: f64) -> (usize, f64) {
        let next = self.arrivals.partition_point(|arrival| arrival.0 < seconds);
        let Some((before, (end, _))) = next.checked_sub(1).zip(self.arrivals.get(next)) else {
            return (next.saturating_sub(1), 1.0);
        };
        let start = self.arrivals[before].0;
        (next, (seconds - start) / (end - start))
    }
}

fn view(script: &ViewScript, arrival: usize) -> &Waypoint {
    (arrival.checked_sub(1)).map_or(&script.start, |waypoint| &script.waypoints[waypoint])
}
