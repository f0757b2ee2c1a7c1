//! Where a film's camera goes: on a dive, on a tour, or from one given view to the next.

use hashlife_engine::{BigUint, Error, Point, Snapshot};

use super::{CellsAt, Film, Scene, Time};
use crate::camera::{Camera, Flight, single};
use crate::tour::{busiest_cell, generations_since, places_at_work, scripted_camera, track};

/// A dive ends at eight pixels a cell, unless it is told otherwise, and a tour stops at two.
const DIVE_ZOOM: f64 = 3.0;
const TOUR_ZOOM: f64 = 1.0;
/// The view of the whole is at least this many doublings further out than where the camera goes.
const LEAST_DESCENT: f64 = 1.0;
/// The share of a dive's time that it stays at the bottom.
const DIVE_STAY: f64 = 0.12;
/// How long a tour stays at each stop.
const STAY_SECONDS: f64 = 2.5;
/// A film's flights take this many times as long as the window's, whose user is waiting.
const FLIGHT_SLOWDOWN: f64 = 1.5;
const MAX_TOUR_PLACES: usize = 6;

/// A view that a film stays at for a moment.
#[derive(Clone, Debug)]
pub struct Stop {
    /// Of the film's size.
    pub camera: Camera,
    /// The generation to arrive at. With none, time goes on as it was.
    pub generation: Option<BigUint>,
    /// Generations a frame, while it stays.
    pub step: BigUint,
    /// Shown while it stays.
    pub caption: String,
}

impl Film {
    /// Goes from all of the cells of `start` down to one, or else to where most is happening by then.
    /// The step follows the zoom.
    pub fn plan_dive(
        &mut self,
        start: &Snapshot,
        cell: Option<Point>,
        zoom: Option<f64>,
        seconds: f64,
        cells_at: CellsAt,
    ) -> Result<(), Error> {
        self.first_generation = start.generation().clone();
        let zoom = zoom.unwrap_or(DIVE_ZOOM);
        let whole = self.whole(start, zoom - LEAST_DESCENT);
        let frames = self.frames_of(seconds);
        let stay = (f64::from(frames) * DIVE_STAY) as u32;
        let [descent, rest] = [whole.zoom(), zoom]
            .map(|from| (self.step.clone()).map_or(Time::WithZoom(from, zoom), Time::Step));
        let arrival = descent.end(frames - stay, start.generation());
        let cell = match cell {
            Some(cell) => cell,
            None => busiest_cell(&cells_at(&arrival)?)?.unwrap_or_default(),
        };
        let bottom = self.close_up(&cell, zoom);
        self.fly(&whole, &bottom, frames - stay, descent, "");
        self.fly(&bottom, &bottom, stay, rest, "");
        Ok(())
    }

    /// Follows the script's waypoints, or else visits its points of interest, or else the places
    /// where the pattern is at work. `zoom` applies only to those places.
    pub fn plan_tour(
        &mut self,
        start: &Snapshot,
        zoom: Option<f64>,
        cells_at: CellsAt,
    ) -> Result<(), Error> {
        self.first_generation = start.generation().clone();
        let zoom = zoom.unwrap_or(TOUR_ZOOM);
        let step = self.step.clone().unwrap_or(1_u8.into());
        let script = &self.script;
        // Each frame adds the script's `TRACK` since the script's start. This view already fits the
        // cells of `start`, so the movement up to then is taken off.
        let mut usual = self.whole(start, DIVE_ZOOM + 1.0);
        track(
            script,
            &mut usual,
            -generations_since(&self.script_start, start),
        );
        if !script.waypoints.is_empty() {
            self.scenes.push(Scene::Waypoints(usual));
        } else if !script.points_of_interest.is_empty() {
            self.is_tracking = true;
            let views = [&script.start]
                .into_iter()
                .chain(&script.points_of_interest);
            let stops = views.map(|view| Stop {
                camera: scripted_camera(script, view, &usual, start.bounds()),
                generation: view.generation.map(|later| start.generation() + later),
                step: if view.runs == Some(false) {
                    BigUint::ZERO
                } else {
                    step.clone()
                },
                caption: view.caption.clone(),
            });
            self.plan_stops(&Vec::from_iter(stops), start.generation());
        } else {
            self.plan_places(start, zoom, &Time::Step(step), cells_at)?;
        }
        Ok(())
    }

    /// Flies from each stop to the next. The first is at `generation`, unless it has its own.
    pub fn plan_stops(&mut self, stops: &[Stop], generation: &BigUint) {
        let first = stops.first().and_then(|stop| stop.generation.as_ref());
        self.first_generation = first.unwrap_or(generation).clone();
        for (index, stop) in stops.iter().enumerate() {
            if let Some(before) = index.checked_sub(1).map(|index| &stops[index]) {
                let time =
                    (stop.generation.clone()).map_or(Time::Step(before.step.clone()), Time::Until);
                self.fly(
                    &before.camera,
                    &stop.camera,
                    self.frames_between(&before.camera, &stop.camera),
                    time,
                    "",
                );
            }
            self.stay(&stop.camera, Time::Step(stop.step.clone()), &stop.caption);
        }
    }

    fn plan_places(
        &mut self,
        start: &Snapshot,
        zoom: f64,
        time: &Time,
        cells_at: CellsAt,
    ) -> Result<(), Error> {
        let mut camera = self.whole(start, zoom.max(DIVE_ZOOM) - LEAST_DESCENT);
        self.stay(&camera, time.clone(), "");
        let places = places_at_work(start, MAX_TOUR_PLACES)?;
        for (number, place) in (1..).zip(&places) {
            let frames = self.frames_between(&camera, &self.close_up(place, zoom));
            // The work may have moved on by the time that the camera gets there.
            let arrival = time.end(frames, &self.last_generation());
            let later = places_at_work(&cells_at(&arrival)?, 4 * MAX_TOUR_PLACES)?;
            let distance =
                |it: &&Point| (&it.x - &place.x).magnitude() + (&it.y - &place.y).magnitude();
            let there = self.close_up(later.iter().min_by_key(distance).unwrap_or(place), zoom);
            self.fly(&camera, &there, frames, time.clone(), "");
            self.stay(
                &there,
                time.clone(),
                &format!("Place {number} of {}", places.len()),
            );
            camera = there;
        }
        Ok(())
    }

    fn fly(&mut self, from: &Camera, to: &Camera, frames: u32, time: Time, caption: &str) {
        self.scenes.push(Scene::Flight {
            flight: Box::new(Flight::new(from, to)),
            frames,
            time,
            caption: caption.into(),
        });
    }

    fn stay(&mut self, camera: &Camera, time: Time, caption: &str) {
        self.fly(camera, camera, self.frames_of(STAY_SECONDS), time, caption);
    }

    fn frames_between(&self, from: &Camera, to: &Camera) -> u32 {
        self.frames_of(Flight::new(from, to).seconds() * FLIGHT_SLOWDOWN)
    }

    /// A view of all the cells, from no closer than `closest`.
    fn whole(&self, cells: &Snapshot, closest: f64) -> Camera {
        let mut camera = self.close_up(&Point::default(), closest);
        if let Some(bounds) = cells.bounds() {
            camera.fit_closely(bounds, closest);
        }
        camera
    }

    fn close_up(&self, cell: &Point, zoom: f64) -> Camera {
        let mut camera = self.screen.clone();
        camera.set_zoom(zoom);
        camera.centre_on(&single(cell));
        camera
    }
}
