//! The explorer's state, and what keys and the mouse do to it. There is no I/O here and no clock: a
//! front end feeds it input and the time, passes its orders to the worker, and draws what it holds.

mod actions;
mod dialog;
mod field;
mod forms;
mod ghost;
mod keys;
mod pace;
mod paths;
mod perform;
mod pointer;
mod reading;
mod replies;
#[cfg(test)]
mod tests;
mod travel;
mod view;

use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::Duration;

use hashlife_engine::{Point, Rect};

use crate::picture::{Camera, Style};
use crate::protocol::{Clip, Command, Frame, Gesture, Moment, Order};
use crate::words;
pub(crate) use actions::{ACTIONS, Action, Group};
pub(crate) use dialog::{Dialog, Question};
pub(crate) use field::Field;
pub(crate) use forms::{Form, expand_home};
pub(crate) use ghost::paint_ghost;
pub(crate) use keys::{Code, Key, Keymap};
pub(crate) use pace::Pace;
pub(crate) use paths::Listing;
pub(crate) use perform::LEAP;
pub(crate) use pointer::{Button, Pointer, Tool};
use view::{Tracking, View};

const NOTICE_TIME: Duration = Duration::from_secs(5);
const ERROR_TIME: Duration = Duration::from_secs(12);

/// The choices that are kept from one run to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Preferences {
    pub style: Style,
    pub minimap: bool,
    pub graph: bool,
    /// Of a random fill, in percent.
    pub density: f64,
}

impl Default for Preferences {
    fn default() -> Preferences {
        Preferences {
            style: Style::default().with_grid_lines(true),
            minimap: true,
            graph: false,
            density: 35.0,
        }
    }
}

/// Something that needs more than the explorer and the worker have.
#[derive(Debug)]
pub(crate) enum Request {
    /// Show the pattern browser, at this folder if one is given.
    Browse(Option<PathBuf>),
    SavePicture,
    /// Start or stop recording.
    Record {
        controls: bool,
    },
    /// Find what this answer to the "Open" form names, and call `located`.
    Locate(String, Box<Form>),
    DiscardRecovery,
}

/// A message that goes away by itself.
pub(crate) struct Notice {
    pub text: String,
    pub is_error: bool,
    until: Duration,
}

enum Paste {
    Fetching,
    Floating(Clip),
}

/// An order that has had no reply yet.
struct Pending {
    order: Order,
    /// The form that gave it, to be shown again if it fails.
    form: Option<Form>,
}

pub(crate) struct Explorer {
    frame: Frame,
    view: View,
    pace: Pace,
    preferences: Preferences,
    keymap: Keymap,
    tool: Tool,
    pen: u8,
    /// The gesture of the run, while there is one.
    running: Option<Gesture>,
    selection: Option<Rect>,
    paste: Option<Paste>,
    cursor: Option<(i32, i32)>,
    drag: Option<(Button, pointer::Drag)>,
    scrub: Option<travel::Scrub>,
    dialog: Option<Dialog>,
    notice: Option<Notice>,
    hints: bool,
    samples: VecDeque<Moment>,
    /// The file that the user has saved to, which "Save" then writes without asking.
    saved_to: Option<PathBuf>,
    after_saving: Option<dialog::Leaving>,
    /// Whether to fit the pattern if a jump in time leaves it out of sight.
    fit_on_arrival: bool,
    orders: Vec<Order>,
    pending: Vec<Pending>,
    requests: Vec<Request>,
    last_gesture: Gesture,
    seed: u64,
    now: Duration,
    changed: bool,
    finished: bool,
}

impl Explorer {
    /// An explorer that shows `frame`, fitted to a picture of `size` pixels.
    pub fn new(
        frame: Frame,
        size: (u32, u32),
        preferences: Preferences,
        keymap: Keymap,
        seed: u64,
    ) -> Explorer {
        let mut view = View::new(size.0, size.1);
        view.fit_document(&frame.snapshot);
        Explorer {
            samples: [Moment::of(&frame.snapshot)].into(),
            frame,
            view,
            pace: Pace::default(),
            preferences,
            keymap,
            tool: Tool::Draw,
            pen: 1,
            running: None,
            selection: None,
            paste: None,
            cursor: None,
            drag: None,
            scrub: None,
            dialog: None,
            notice: None,
            hints: true,
            saved_to: None,
            after_saving: None,
            fit_on_arrival: false,
            orders: Vec::new(),
            pending: Vec::new(),
            requests: Vec::new(),
            last_gesture: 0,
            seed,
            now: Duration::ZERO,
            changed: true,
            finished: false,
        }
    }

    pub fn press(&mut self, key: Key) {
        self.changed = true;
        if let Some(dialog) = self.dialog.take() {
            self.press_in_dialog(dialog, key);
        } else if key.code == Code::Enter && self.paste.is_some() {
            self.place_paste();
        } else if let Some(action) = self.keymap.action(key) {
            self.perform(action);
        }
    }

    /// Sets the size of the picture, in pixels.
    pub fn resize(&mut self, width: u32, height: u32) {
        if self.view.camera.size() == (width.max(1), height.max(1)) {
            return;
        }
        let mut fitted = View::new(self.view.camera.size().0, self.view.camera.size().1);
        fitted.fit_document(&self.frame.snapshot);
        let untouched =
            fitted.camera == self.view.camera && matches!(self.view.tracking, Tracking::Off);
        self.view.camera.resize(width, height);
        if untouched {
            self.view.fit_document(&self.frame.snapshot);
        }
        self.changed = true;
    }

    /// Moves the clock on to `now`: glides, notices, and the next step of a run.
    pub fn tick(&mut self, now: Duration) {
        self.changed |= self.view.animate(now.saturating_sub(self.now));
        self.changed |= self.notice.take_if(|notice| notice.until <= now).is_some();
        self.now = now;
        if let Some(gesture) = self.running
            && !self
                .pending
                .iter()
                .any(|pending| matches!(pending.order.command, Command::Advance(_)))
            && let Some(step) = self.pace.next(now)
        {
            self.order(Command::Advance(step), gesture, None);
        }
    }

    pub fn say(&mut self, text: impl AsRef<str>) {
        self.notice = Some(Notice {
            text: words::plain(text.as_ref()),
            is_error: false,
            until: self.now + NOTICE_TIME,
        });
        self.changed = true;
    }

    pub fn complain(&mut self, text: impl AsRef<str>) {
        self.notice = Some(Notice {
            text: words::plain(text.as_ref()),
            is_error: true,
            until: self.now + ERROR_TIME,
        });
        self.changed = true;
    }

    /// Centres the view on a cell.
    pub fn look_at(&mut self, cell: Point) {
        self.view.look_at(cell);
        self.changed = true;
    }

    pub fn camera_mut(&mut self) -> &mut Camera {
        self.changed = true;
        &mut self.view.camera
    }

    pub fn set_speed(&mut self, level: i64) {
        self.pace.set_level(level);
        (self.pace.hyperspeed, self.changed) = (false, true);
    }

    fn new_gesture(&mut self) -> Gesture {
        self.last_gesture += 1;
        self.last_gesture
    }

    fn send(&mut self, command: Command) {
        self.send_for(command, None);
    }

    fn send_for(&mut self, command: Command, form: Option<Form>) {
        let gesture = self.new_gesture();
        self.order(command, gesture, form);
    }

    fn order(&mut self, command: Command, gesture: Gesture, form: Option<Form>) {
        let order = Order { command, gesture };
        self.orders.push(order.clone());
        self.pending.push(Pending { order, form });
    }
}
