//! A tab's camera and all that moves it: zooms and pans, jumps, auto-fit, and following a spaceship.

mod glide;
mod places;
mod tracking;

use std::time::Duration;

use hashlife_engine::internal::ViewScript;
use hashlife_engine::{BigUint, Point, Rect, Rule, Snapshot};
use hashlife_picture::internal::{Camera, Flight, grid_cells, scripted_camera};

use crate::protocol::Velocity;
use crate::rects;
use glide::{Glide, Zoom};
pub use places::Bookmark;
use places::Trail;
use tracking::{Tracking, fit};

/// A dive is a flight in to one cell. It ends at four pixels a cell, or at one in a picture that is
/// under `WIDE` pixels across.
const DIVE_ZOOM: f64 = 2.0;
const WIDE: u32 = 400;
/// A view that has been still for this long goes on the trail, for "Previous view". With less, the
/// trail would fill with the moves of one pan.
const REST: Duration = Duration::from_secs(1);

pub(super) struct View {
    camera: Camera,
    glide: Glide,
    tracking: Tracking,
    /// The cell that the user went to, which zooming keeps in the middle until the view is moved.
    focus: Option<Point>,
    /// The pixel of a zoom that is holding on to cells. Further notches there hold on too, even once
    /// the cells are large, or the last few would carry them out of sight.
    held_about: Option<(i32, i32)>,
    /// Whether it is where a flight has taken it, or on the way there.
    is_visiting: bool,
    /// The time since the user last moved the view.
    rested: Duration,
    trail: Trail,
    bookmarks: Vec<Bookmark>,
}

impl View {
    /// The view of a document that has just been opened: what its file asks for, or else all of it.
    pub fn new((width, height): (u32, u32), snapshot: &Snapshot, script: &ViewScript) -> View {
        let mut camera = Camera::new(width, height);
        camera.set_lattice(snapshot.rule().lattice());
        fit_document(&mut camera, snapshot);
        let mut camera = scripted_camera(script, &script.start, &camera, snapshot.bounds());
        if script.start.autofit {
            fit_document(&mut camera, snapshot);
        }
        View {
            camera,
            glide: Glide::default(),
            tracking: Tracking::of(script),
            focus: None,
            held_about: None,
            is_visiting: false,
            rested: REST,
            trail: Trail::default(),
            bookmarks: Vec::new(),
        }
    }

    pub fn camera(&self) -> &Camera {
        &self.camera
    }

    pub fn middle(&self) -> (i32, i32) {
        let frame = self.camera.frame();
        (frame.width / 2, frame.height / 2)
    }

    /// The zoom that the camera is at, or is gliding to. A flight takes longer, so its goal does not count.
    pub fn zoom(&self) -> f64 {
        (self.glide.zoom.as_ref()).map_or(self.camera.zoom(), |zoom| zoom.goal)
    }

    /// An upright camera of this size that fits a document. It supplies what a script's view leaves out.
    pub fn usual(&self, snapshot: &Snapshot) -> Camera {
        let mut camera = self.camera.clone();
        camera.set_angle(0.0);
        fit_document(&mut camera, snapshot);
        camera
    }

    /// Whether the file's waypoints still steer the camera.
    pub fn is_scripted(&self) -> bool {
        matches!(self.tracking, Tracking::Waypoints)
    }

    /// Gives the camera to the file's waypoints, until the user moves it.
    pub fn follow_waypoints(&mut self) {
        self.glide = Glide::default();
        self.tracking = Tracking::Waypoints;
    }

    /// Keeps up with the pattern as a script asks, whatever it did before.
    pub fn track_as(&mut self, script: &ViewScript) {
        self.tracking = Tracking::of(script);
    }

    /// Shows what another camera does, whether a script's or a linked tab's. True if that is new.
    pub fn steer(&mut self, other: &Camera) -> bool {
        let mut camera = other.clone();
        camera.resize(self.camera.size().0, self.camera.size().1);
        camera.set_lattice(self.camera.lattice());
        self.glide = Glide::default();
        std::mem::replace(&mut self.camera, camera) != self.camera
    }

    /// Turns the picture by some degrees, or with none, upright again.
    pub fn turn(&mut self, degrees: Option<f64>) {
        self.glide.flight = None;
        if self.is_scripted() {
            self.stop_tracking();
        }
        let angle = self.glide.angle.unwrap_or(self.camera.angle());
        // A script may have left it at any angle.
        let turned = |by: f64| ((angle / by).round() + 1.0) * by;
        self.glide.angle = Some(degrees.map_or(0.0, turned).rem_euclid(360.0));
    }

    pub fn is_visiting(&self) -> bool {
        self.is_visiting
    }

    pub fn is_auto_fit(&self) -> bool {
        matches!(self.tracking, Tracking::Fit)
    }

    pub fn is_following(&self) -> bool {
        matches!(self.tracking, Tracking::Middle(_) | Tracking::Ship(_))
    }

    pub fn bookmarks(&self) -> &[Bookmark] {
        &self.bookmarks
    }

    /// A view that is as it was opened is fitted again.
    pub fn resize(&mut self, (width, height): (u32, u32), snapshot: &Snapshot) {
        self.arrive();
        let mut fitted = self.camera.clone();
        fit_document(&mut fitted, snapshot);
        let untouched = fitted == self.camera && !self.is_following();
        self.camera.resize(width, height);
        if untouched {
            fit_document(&mut self.camera, snapshot);
        }
    }

    /// Zooms about a pixel, or else the middle. Coming in from where cells are smaller than pixels,
    /// it holds on to the nearest of `cells` that is in sight, or the view would soon be empty.
    pub fn zoom_to(&mut self, zoom: f64, about: Option<(i32, i32)>, cells: Option<&Snapshot>) {
        let is_flying = self.glide.flight.is_some();
        let focus = (self.focus.take()).filter(|_| about.is_none() && !is_flying);
        let goal = Camera::reachable(zoom);
        let pixel = about.unwrap_or(self.middle());
        let goes_on = self.held_about == Some(pixel);
        self.take_over();
        let holds =
            goal > self.zoom() && (self.camera.zoom() < 0.0 || goes_on) && !self.is_following();
        self.held_about = holds.then_some(pixel);
        let nearest = || {
            let cell = self.nearest(cells.filter(|_| holds)?, pixel)?;
            Some((self.pixel_in_sight(&cell)?, cell))
        };
        let held = (focus.clone().map(|cell| (pixel, cell))).or_else(nearest);
        let (pixel, cell) = held.map_or((pixel, None), |(pixel, cell)| (pixel, Some(cell)));
        self.glide.zoom = Some(Zoom { goal, pixel, cell });
        self.focus = focus;
    }

    /// Zooms all the way in to the live cell nearest a pixel, and brings it to the middle. False if
    /// there is none.
    pub fn dive(&mut self, cells: &Snapshot, pixel: (i32, i32)) -> bool {
        let Some(cell) = self.nearest(cells, pixel) else {
            return false;
        };
        self.dive_to(cell);
        true
    }

    pub fn glide_by(&mut self, dx: i32, dy: i32) {
        self.take_over();
        let (x, y) = self.glide.pan;
        self.glide.pan = (x.saturating_add(dx), y.saturating_add(dy));
    }

    pub fn pan(&mut self, dx: i32, dy: i32) {
        self.settle();
        self.take_over();
        self.camera.pan(dx, dy);
    }

    /// Centres on a cell, at a zoom or at the present one.
    pub fn look_at(&mut self, cell: Point, zoom: Option<f64>) {
        self.jump();
        self.camera.set_zoom(zoom.unwrap_or(self.camera.zoom()));
        self.camera.centre_on(&rects::single(&cell));
        self.focus = Some(cell);
    }

    /// Centres on a cell that was only pointed at, as one of many moves of a drag.
    pub fn drag_to(&mut self, cell: &Point) {
        self.arrive();
        self.take_over();
        self.tracking = Tracking::Off;
        self.camera.centre_on(&rects::single(cell));
    }

    pub fn fit(&mut self, cells: &Rect) {
        self.jump();
        fit(&mut self.camera, cells);
    }

    /// Whatever the view is following, it goes on following.
    pub fn fit_pattern(&mut self, snapshot: &Snapshot) {
        let tracking = self.tracking.clone();
        self.fit(&pattern_area(snapshot));
        self.tracking = tracking;
    }

    pub fn keep_fitted(&mut self, snapshot: &Snapshot) {
        self.fit_pattern(snapshot);
        self.tracking = Tracking::Fit;
    }

    pub fn follow_pattern(&mut self, bounds: &Rect) {
        let area = self.camera.area_of(bounds).within(self.camera.frame());
        if area.width == 0 || area.height == 0 {
            self.look_at(rects::middle(bounds), None);
        }
        self.tracking = Tracking::Middle(rects::middle(bounds));
        self.focus = None;
    }

    pub fn follow_ship(&mut self, velocity: Velocity) {
        self.tracking = Tracking::Ship(velocity);
        self.focus = None;
    }

    pub fn stop_tracking(&mut self) {
        self.tracking = Tracking::Off;
    }

    /// Goes back to the view before this one, or forward again. False if there is none.
    pub fn walk_trail(&mut self, back: bool, snapshot: &Snapshot) -> bool {
        self.arrive();
        let Some(mut camera) = self.trail.walk(back, &self.camera) else {
            return false;
        };
        camera.resize(self.camera.size().0, self.camera.size().1);
        camera.set_lattice(snapshot.rule().lattice());
        self.camera = camera;
        self.tracking = Tracking::Off;
        self.focus = None;
        self.rested = REST;
        true
    }

    pub fn add_bookmark(&mut self, name: String, generation: &BigUint, step: &BigUint) {
        self.settle();
        let (x, y) = self.middle();
        let cell = (self.focus.clone()).unwrap_or_else(|| self.camera.cell_at(x, y));
        self.bookmarks.retain(|bookmark| bookmark.name != name);
        self.bookmarks.push(Bookmark {
            name,
            cell,
            zoom: self.zoom(),
            angle: self.camera.angle(),
            generation: Some(generation.clone()),
            step: Some(step.clone()),
        });
    }

    pub fn set_bookmarks(&mut self, bookmarks: Vec<Bookmark>) {
        self.bookmarks = bookmarks;
    }

    /// Moves the camera as its tracking asks, now that `now` is shown in place of `before`. After a
    /// `leap` in time, a pattern that has been lost from sight is found again.
    pub fn show(&mut self, before: &Snapshot, now: &Snapshot, leap: bool) {
        if before.generation() != now.generation() {
            self.tracking.track(&mut self.camera, before, now);
        }
        if leap
            && matches!(self.tracking, Tracking::Off)
            && tracking::is_lost(&self.camera, before, now)
        {
            self.fit(&pattern_area(now));
        }
    }

    /// Takes the lattice of a rule that may be a new one.
    pub fn draw_as(&mut self, rule: &Rule) {
        if rule.lattice() != self.camera.lattice() {
            self.arrive();
        }
        self.camera.set_lattice(rule.lattice());
    }

    /// Moves any glide on. True if the camera moved.
    pub fn animate(&mut self, elapsed: Duration) -> bool {
        self.rested = self.rested.saturating_add(elapsed);
        self.glide.advance(&mut self.camera, elapsed)
    }

    /// Stops a flight where it is and ends any other glide, so that a click is on what was seen.
    pub fn settle(&mut self) {
        if self.glide.flight.take().is_some() {
            self.focus = None;
        }
        self.arrive();
    }

    /// Ends any glide or flight at its goal.
    pub fn arrive(&mut self) -> bool {
        self.glide.advance(&mut self.camera, Duration::MAX)
    }

    fn nearest(&self, cells: &Snapshot, (x, y): (i32, i32)) -> Option<Point> {
        cells.nearest_cell(&self.camera.cell_at(x, y))
    }

    fn pixel_in_sight(&self, cell: &Point) -> Option<(i32, i32)> {
        let (x, y) = self.camera.pixel_of(cell);
        self.camera.frame().contains(x, y).then_some((x, y))
    }

    /// Flies to a cell, and ends close enough to see it.
    pub fn dive_to(&mut self, cell: Point) {
        self.settle();
        let wide = self.camera.size().0 >= WIDE;
        let mut goal = self.camera.clone();
        goal.set_zoom(self.zoom().max(if wide { DIVE_ZOOM } else { 0.0 }));
        goal.centre_on(&rects::single(&cell));
        self.fly_to(&goal);
        self.focus = Some(cell);
    }

    /// Flies to a view of some cells, with room around them.
    pub fn fly_around(&mut self, cells: &Rect) {
        let mut goal = self.camera.clone();
        fit(
            &mut goal,
            &rects::grown(cells, &(&cells.width).max(&cells.height).clone()),
        );
        self.fly_to(&goal);
    }

    pub fn fly_to(&mut self, goal: &Camera) {
        self.jump();
        self.glide.flight = Some((Flight::new(&self.camera, goal), 0.0));
        self.is_visiting = true;
    }

    /// Prepares for a move to somewhere else: the present view goes on the trail, and tracking ends.
    fn jump(&mut self) {
        self.settle();
        self.trail.leave(&self.camera);
        self.is_visiting = false;
        self.held_about = None;
        self.tracking = Tracking::Off;
        self.focus = None;
        self.rested = REST;
    }

    /// Prepares for a pan or a zoom by the user. Auto-fit or waypoints would undo it, so those end.
    fn take_over(&mut self) {
        if std::mem::take(&mut self.rested) >= REST {
            self.trail.leave(&self.camera);
        }
        self.focus = None;
        self.held_about = None;
        self.glide.flight = None;
        self.is_visiting = false;
        if self.is_auto_fit() || self.is_scripted() {
            self.tracking = Tracking::Off;
        }
    }
}

/// The live cells; if there are none, the grid or the origin.
fn pattern_area(snapshot: &Snapshot) -> Rect {
    let origin = rects::single(&Point::default());
    let grid = snapshot.rule().grid().map(|grid| grid_cells(grid, &origin));
    snapshot.bounds().cloned().or(grid).unwrap_or(origin)
}

/// Fits a document's grid, unless the cells would be lost in it.
fn fit_document(camera: &mut Camera, snapshot: &Snapshot) {
    let cells = pattern_area(snapshot);
    let grid = snapshot.rule().grid().map(|grid| grid_cells(grid, &cells));
    let grid = grid.filter(|grid| camera.zoom_to_hold(grid) >= 0.0);
    fit(camera, &grid.unwrap_or(cells));
}
