//! The mouse on macOS: events made from minifb's state once a frame.

use hashlife_explorer::{Button, Pointer};
use minifb::{Key, MouseButton, MouseMode};

use super::input::{Heard, Input};
#[cfg_attr(not(target_os = "macos"), allow(unused_imports))]
pub(super) use super::plain::{Canvas, has_display, lacks_input_method};
use super::platform::{Platform, Wheel};

pub(super) const MARKS_KEYS: bool = false;
const BUTTONS: [(MouseButton, Button); 3] = [
    (MouseButton::Left, Button::Left),
    (MouseButton::Middle, Button::Middle),
    (MouseButton::Right, Button::Right),
];

#[derive(Default)]
pub(super) struct Mouse {
    at: Option<(i32, i32)>,
    down: [bool; 3],
    shift: bool,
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
    pub fn attach(_: &minifb::Window) -> Result<Mouse, Box<dyn std::error::Error>> {
        Ok(Mouse::default())
    }

    /// minifb's own answer is that of the frame here.
    pub fn frame_position(&self, _: &minifb::Window) -> Option<(isize, isize)> {
        None
    }

    pub fn listen(&mut self, window: &minifb::Window, heard: &mut Vec<Heard>) {
        let mut hear = |event| heard.push(Heard::Input(Input::Pointer(event)));
        let mode = if self.down.contains(&true) {
            MouseMode::Pass
        } else {
            MouseMode::Discard
        };
        let at = window
            .get_mouse_pos(mode)
            .map(|(x, y)| (x as i32, y as i32));
        if std::mem::replace(&mut self.at, at) != at {
            hear(at.map_or(Pointer::Leave, |(x, y)| Pointer::Move(x, y)));
        }
        let shift = window.is_key_down(Key::LeftShift) || window.is_key_down(Key::RightShift);
        if std::mem::replace(&mut self.shift, shift) != shift {
            hear(Pointer::Shift(shift));
        }
        for (was_down, (raw, button)) in self.down.iter_mut().zip(BUTTONS) {
            let down = window.get_mouse_down(raw);
            if std::mem::replace(was_down, down) != down {
                hear(if down {
                    Pointer::Press(button)
                } else {
                    Pointer::Release(button)
                });
            }
        }
        let scroll = window.get_scroll_wheel();
        match self.wheel.turn(Platform::THIS, scroll, shift) {
            0 => {}
            notch => hear(Pointer::Wheel(notch)),
        }
    }
}
