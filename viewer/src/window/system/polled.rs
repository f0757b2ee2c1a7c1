//! The mouse on macOS: its buttons from AppKit, and the rest from minifb's state once a frame.

use hashlife_explorer::Pointer;
use minifb::{Key, MouseMode};

use super::clicks::{State, Tracker};
use super::input::{Heard, Input};
#[cfg(target_os = "macos")]
use super::monitor::Monitor;
#[cfg_attr(not(target_os = "macos"), allow(unused_imports))]
pub(super) use super::plain::{Canvas, has_display, lacks_input_method};
use super::platform::{Platform, Wheel};

pub(super) const MARKS_KEYS: bool = false;

pub(super) struct Mouse {
    monitor: Monitor,
    tracker: Tracker,
    wheel: Wheel,
}

/// The system stretches the whole frame to its own scale.
pub(super) fn screen_scale() -> Option<f64> {
    None
}

/// minifb cannot tell.
pub(super) fn screen_size() -> Option<(usize, usize)> {
    None
}

impl Mouse {
    pub fn attach(window: &minifb::Window) -> Result<Mouse, Box<dyn std::error::Error>> {
        Ok(Mouse {
            monitor: Monitor::attach(window).ok_or("the system does not report the mouse")?,
            tracker: Tracker::default(),
            wheel: Wheel::default(),
        })
    }

    /// Not needed: on macOS, minifb's own position is already that of the window's frame.
    pub fn frame_position(&self, _: &minifb::Window) -> Option<(isize, isize)> {
        None
    }

    pub fn listen(&mut self, window: &minifb::Window, heard: &mut Vec<Heard>) {
        let shift = window.is_key_down(Key::LeftShift) || window.is_key_down(Key::RightShift);
        let state = State {
            at: window.get_mouse_pos(MouseMode::Pass).unwrap_or_default(),
            shift,
            buttons: self.monitor.buttons(),
            size: window.get_size(),
        };
        let mut events = self.tracker.follow(&self.monitor.take_clicks(), state);
        let scroll = window.get_scroll_wheel();
        match self.wheel.turn(Platform::THIS, scroll, shift) {
            0 => {}
            notch => events.push(Pointer::Wheel(notch)),
        }
        heard.extend(events.into_iter().map(Input::Pointer).map(Heard::Input));
    }
}

/// A stand-in, so that this file can be type-checked on other systems.
#[cfg(not(target_os = "macos"))]
enum Monitor {}

#[cfg(not(target_os = "macos"))]
impl Monitor {
    fn attach(_: &minifb::Window) -> Option<Monitor> {
        None
    }

    fn take_clicks(&self) -> Vec<super::clicks::Click> {
        match *self {}
    }

    fn buttons(&self) -> usize {
        match *self {}
    }
}
