//! One open document with its view and its pace, and what its file's script does to those.

use std::time::Duration;

use hashlife_engine::internal::{Look, ViewScript, Waypoint};
use hashlife_engine::{BigUint, Point, Rect, Snapshot};
use hashlife_picture::internal::{Playback, scripted_camera};
use num_traits::{CheckedSub, ToPrimitive};

use super::document::DocumentState;
use super::outbox::Outbox;
use super::pace::Pace;
use super::view::{Bookmark, View};
use crate::protocol::{Command, Frame, Sought, TabId};

/// The most seconds that the waypoints go on by in one frame. After a slower frame they fall behind
/// the clock, rather than skip part of the way.
const LONGEST_FRAME: f64 = 0.1;

/// What is left to tell of a document's opening, once its tab is in front.
pub(super) struct Greeting {
    /// What was wrong with its file.
    pub warnings: Vec<String>,
    pub is_pasted: bool,
}

/// How far the waypoints have been played.
struct Played {
    seconds: f64,
    generation: BigUint,
}

impl Played {
    fn at_start(start: &BigUint) -> Played {
        Played {
            seconds: 0.0,
            generation: start.clone(),
        }
    }
}

/// What the waypoints have done in a frame.
#[derive(Default)]
struct Playing {
    /// Whether the camera or the time has moved.
    has_changed: bool,
    /// Whether they had not ended yet. Until they have, they order the steps, and the pace does not.
    has_more: bool,
}

/// The stops of a tour: where the cells of one revision and generation are changing.
struct Places {
    cells: Vec<Point>,
    revision: u64,
    generation: BigUint,
}

pub(super) struct Tab {
    pub id: TabId,
    pub document: DocumentState,
    pub view: View,
    pub pace: Pace,
    /// Until the tab first comes to the front.
    pub greeting: Option<Greeting>,
    /// The object of a census that was last gone to.
    pub sought: Option<Sought>,
    /// Whether the user has chosen their own colours over the script's.
    pub overrides_colors: bool,
    /// The same for grid lines.
    pub overrides_grid_lines: bool,
    /// The cells that were opened. The view that fits them supplies what a script's view leaves out.
    first: Snapshot,
    played: Played,
    /// The number, from 1, of the place that a tour last went to. 0 before any tour.
    visited: usize,
    /// Used for a tour when the script has no points of interest.
    places: Option<Places>,
}

/// The point of interest with this number, counted from 1.
fn visited_point(script: &ViewScript, number: usize) -> Option<&Waypoint> {
    script.points_of_interest.get(number.checked_sub(1)?)
}

impl Tab {
    pub fn new(id: TabId, frame: Frame, size: (u32, u32)) -> Tab {
        Tab {
            id,
            view: View::new(size, &frame.snapshot, &frame.notes.script),
            pace: Pace::of(&frame.notes.script, &frame.notes.start),
            greeting: None,
            sought: None,
            overrides_colors: false,
            overrides_grid_lines: false,
            first: frame.snapshot.clone(),
            played: Played::at_start(&frame.notes.start),
            visited: 0,
            places: None,
            document: DocumentState::new(frame),
        }
    }

    pub fn select(&mut self, selection: Option<Rect>, outbox: &mut Outbox) {
        self.document.outline(selection.clone());
        outbox.send(self.id, Command::Select(selection));
    }

    /// Ends a run, and abandons the step that it has ordered.
    pub fn pause(&mut self, outbox: &mut Outbox) {
        if self.pace.pause() {
            outbox.send(self.id, Command::Pause);
        }
    }

    pub fn is_unsaved(&self, outbox: &Outbox) -> bool {
        let is_edit = |command: &Command| matches!(command, Command::Edit(_));
        self.document.frame().unsaved || outbox.awaits(self.id, is_edit)
    }

    /// The pace, for the user to change. Waypoints would ignore that, so they end.
    pub fn take_over_pace(&mut self) -> &mut Pace {
        if self.view.is_scripted() {
            self.view.stop_tracking();
        }
        &mut self.pace
    }

    /// Orders the next step of a run, if it is due. True if the waypoints have moved on.
    pub fn run_on(&mut self, now: Duration, elapsed: Duration, outbox: &mut Outbox) -> bool {
        self.pace.follow_zoom(self.view.zoom());
        let playing = match self.view.is_scripted() {
            true => self.play(elapsed, outbox),
            false => Playing::default(),
        };
        let generation = self.document.snapshot().generation();
        if !playing.has_more
            && let Some((gesture, step)) = self.pace.next(now, generation)
        {
            outbox.send_in(gesture, self.id, step);
        }
        playing.has_changed
    }

    /// Gives the view back to the waypoints, from their start.
    pub fn rewind(&mut self) {
        let notes = &self.document.frame().notes;
        if !notes.script.waypoints.is_empty() {
            self.played = Played::at_start(&notes.start);
            self.pace.take_step_and_rate(&notes.script.start);
            self.view.follow_waypoints();
        }
    }

    /// Follows what an edit of the comments has changed in the script, which was `old`. The user's
    /// own pace and view stay, unless the edit is about those.
    pub fn follow_edit(&mut self, old: &ViewScript) {
        let notes = &self.document.frame().notes;
        let new = &notes.script;
        let view = visited_point(new, self.visited).unwrap_or(&new.start);
        self.pace.take_limits(new, view, &notes.start);
        let pace = |it: &ViewScript| (it.start.step, it.start.steps_per_second);
        if pace(new) != pace(old) {
            self.pace.take_step_and_rate(&new.start);
        }
        let tracking = |it: &ViewScript| (it.track, it.start.autofit, it.waypoints.is_empty());
        if tracking(new) != tracking(old) {
            self.view.track_as(new);
        }
    }

    /// Moves the camera along the waypoints, and orders the generations that they call for.
    fn play(&mut self, elapsed: Duration, outbox: &mut Outbox) -> Playing {
        let Frame {
            notes, snapshot, ..
        } = self.document.frame();
        let playback = Playback::of(&notes.script);
        let generation = snapshot.generation();
        let mut seconds = self.played.seconds;
        // Something else has moved the pattern in time.
        if *generation != self.played.generation {
            let time = generation.checked_sub(&notes.start).unwrap_or_default();
            seconds = playback.time_of(time.to_u64().unwrap_or(u64::MAX));
            if time > playback.generation(f64::MAX).into() {
                seconds = playback.seconds();
            }
        }
        let is_playing = seconds < playback.seconds();
        let mut goal = generation.clone();
        if let Some(run) = self.pace.run().filter(|_| is_playing) {
            seconds += elapsed.as_secs_f64().min(LONGEST_FRAME);
            goal = goal.max(&notes.start + playback.generation(seconds));
            goal = self.pace.until_stop(generation, goal);
            if goal > *generation {
                let step = &goal - generation;
                outbox.send_in(run, self.id, Command::Advance { step, most: 1 });
            }
            self.pace
                .take_step_and_rate(playback.heading_for(&notes.script, seconds));
        }
        let usual = self.view.usual(&self.first);
        let camera = playback.camera(&notes.script, seconds, &usual, snapshot, &notes.start);
        let before = std::mem::replace(
            &mut self.played,
            Played {
                seconds,
                generation: goal,
            },
        );
        Playing {
            has_changed: self.view.steer(&camera) || before.seconds != seconds,
            has_more: is_playing,
        }
    }

    /// The script's view whose colours and caption apply now.
    fn scripted_view(&self) -> &Waypoint {
        let script = &self.document.frame().notes.script;
        let point = visited_point(script, self.visited).filter(|_| !self.view.is_scripted());
        point.unwrap_or_else(|| Playback::of(script).heading_for(script, self.played.seconds))
    }

    pub fn look(&self) -> Look {
        let look = self
            .document
            .frame()
            .notes
            .script
            .look(self.scripted_view());
        let grid = look.grid.filter(|_| !self.overrides_grid_lines);
        match self.overrides_colors {
            true => Look {
                grid,
                ..Look::default()
            },
            false => Look { grid, ..look },
        }
    }

    /// A waypoint's caption shows while it is played, and a point of interest's while the view is on
    /// it. The first view's shows until time moves.
    pub fn caption(&self) -> &str {
        let Frame {
            notes, snapshot, ..
        } = self.document.frame();
        let view = self.scripted_view();
        let is_shown = match self.visited > 0 && !notes.script.points_of_interest.is_empty() {
            _ if self.view.is_scripted() => true,
            true => self.view.is_visiting(),
            false => *view == notes.script.start && *snapshot.generation() == notes.start,
        };
        if is_shown { &view.caption } else { "" }
    }

    pub fn visit(&mut self, bookmark: Bookmark, outbox: &mut Outbox) {
        self.view.look_at(bookmark.cell.clone(), None);
        self.view.steer(&bookmark.camera(self.view.camera()));
        bookmark
            .step
            .into_iter()
            .for_each(|step| self.pace.set_step(step));
        self.go_to(bookmark.generation, outbox);
    }

    /// Flies to the script's next point of interest or, if it has none, to the next of `places`. Gives
    /// its number from 1 and their count, or `None` if the places have to be found first.
    pub fn tour_on(&mut self, outbox: &mut Outbox) -> Option<(usize, usize)> {
        let frame = self.document.frame();
        let notes = frame.notes.clone();
        let points = &notes.script.points_of_interest;
        if points.is_empty() {
            let Places {
                cells: places,
                revision,
                generation,
            } = self.places.as_ref()?;
            if (*revision, generation) != (frame.revision, frame.snapshot.generation()) {
                return None;
            }
            self.visited = self.visited.checked_rem(places.len())? + 1;
            self.view.dive_to(places[self.visited - 1].clone());
            return Some((self.visited, places.len()));
        }
        self.visited = self.visited % points.len() + 1;
        let point = &points[self.visited - 1];
        let usual = self.view.usual(&self.first);
        (self.view).fly_to(&scripted_camera(
            &notes.script,
            point,
            &usual,
            frame.snapshot.bounds(),
        ));
        self.pace.take_step_and_rate(point);
        self.pace.take_limits(&notes.script, point, &notes.start);
        self.go_to(point.generation.map(|later| &notes.start + later), outbox);
        match point.runs {
            Some(true) => self.pace.start(outbox.new_gesture()),
            Some(false) => self.pause(outbox),
            None => {}
        }
        Some((self.visited, points.len()))
    }

    /// Takes the places where the present cells are changing.
    pub fn set_places(&mut self, places: Vec<Point>) {
        let frame = self.document.frame();
        self.places = Some(Places {
            cells: places,
            revision: frame.revision,
            generation: frame.snapshot.generation().clone(),
        });
    }

    fn go_to(&mut self, generation: Option<BigUint>, outbox: &mut Outbox) {
        if let Some(generation) =
            generation.filter(|it| it != self.document.snapshot().generation())
        {
            self.pause(outbox);
            outbox.send(self.id, Command::GoTo(generation));
        }
    }
}
