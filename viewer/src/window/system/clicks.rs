//! Makes the mouse's events on macOS from two sources: each press and release, as AppKit reports
//! it, and the mouse's state once a frame. The state alone would lose a trackpad's tap, which is
//! over before the next frame.

use hashlife_explorer::{Button, Pointer};

/// In the order of AppKit's numbers for them.
const BUTTONS: [Button; 3] = [Button::Left, Button::Right, Button::Middle];
/// A press this near a side or the bottom, in points, is left to resize the window.
const RESIZING_EDGE: f64 = 4.0;

/// A button went down or up.
#[derive(Clone, Copy)]
pub(super) struct Click {
    /// AppKit's number for the button.
    pub number: usize,
    pub is_down: bool,
    /// In points from the window's bottom left corner.
    pub at: (f64, f64),
    /// The size of the window without its title bar, in points.
    pub size: (f64, f64),
    pub shift: bool,
}

/// The mouse at the end of a frame.
#[derive(Clone, Copy)]
pub(super) struct State {
    /// In pixels from the top left corner of the window's contents, perhaps outside them.
    pub at: (f32, f32),
    pub shift: bool,
    /// A bit for each button that is down, by its number.
    pub buttons: usize,
    /// The size of the window's contents.
    pub size: (usize, usize),
}

/// What the explorer has been told of the mouse.
#[derive(Default)]
pub(super) struct Tracker {
    at: Option<(i32, i32)>,
    shift: bool,
    /// By the buttons' numbers.
    held: [bool; BUTTONS.len()],
    events: Vec<Pointer>,
}

impl Tracker {
    /// The events of a frame that had these clicks and ended in this state.
    pub fn follow(&mut self, clicks: &[Click], state: State) -> Vec<Pointer> {
        for click in clicks {
            let (x, from_bottom) = click.at;
            let (width, height) = click.size;
            let is_inside = (RESIZING_EDGE..width - RESIZING_EDGE).contains(&x)
                && (RESIZING_EDGE..=height).contains(&from_bottom);
            let counts = match self.held.get(click.number) {
                Some(_) if click.is_down => is_inside,
                Some(&is_held) => is_held,
                None => false,
            };
            if counts {
                self.move_to(Some((x as i32, (height - from_bottom) as i32)));
                self.set_shift(click.shift);
                self.set_button(click.number, click.is_down);
            }
        }
        let (x, y) = state.at;
        let (width, height) = state.size;
        let is_inside = (0.0..width as f32).contains(&x) && (0.0..height as f32).contains(&y);
        // A drag goes on outside the window.
        self.move_to((is_inside || self.held.contains(&true)).then_some((x as i32, y as i32)));
        self.set_shift(state.shift);
        // AppKit keeps a release to itself while it runs a menu or moves a window.
        for number in (0..BUTTONS.len()).filter(|number| state.buttons >> number & 1 == 0) {
            self.set_button(number, false);
        }
        std::mem::take(&mut self.events)
    }

    fn move_to(&mut self, at: Option<(i32, i32)>) {
        if std::mem::replace(&mut self.at, at) != at {
            self.events
                .push(at.map_or(Pointer::Leave, |(x, y)| Pointer::Move(x, y)));
        }
    }

    fn set_shift(&mut self, shift: bool) {
        if std::mem::replace(&mut self.shift, shift) != shift {
            self.events.push(Pointer::Shift(shift));
        }
    }

    fn set_button(&mut self, number: usize, is_down: bool) {
        if std::mem::replace(&mut self.held[number], is_down) {
            self.events.push(Pointer::Release(BUTTONS[number]));
        }
        if is_down {
            self.events.push(Pointer::Press(BUTTONS[number]));
        }
    }
}

#[cfg(test)]
mod tests {
    use Pointer::{Leave, Move, Press, Release, Shift};

    use super::*;

    /// In a window of 200 by 100.
    fn state(at: (f32, f32), buttons: usize) -> State {
        State {
            at,
            shift: false,
            buttons,
            size: (200, 100),
        }
    }

    /// A press and its release.
    fn tap(number: usize, at: (f64, f64)) -> [Click; 2] {
        [true, false].map(|is_down| Click {
            number,
            is_down,
            at,
            size: (200.0, 100.0),
            shift: false,
        })
    }

    #[test]
    fn taps_between_two_frames_are_clicks_where_and_how_they_were_made() {
        let shifted = tap(1, (30.0, 60.0)).map(|it| Click { shift: true, ..it });
        let clicks = [tap(0, (10.0, 80.0)), shifted].concat();
        let expected = [
            Move(10, 20),
            Press(Button::Left),
            Release(Button::Left),
            Move(30, 40),
            Shift(true),
            Press(Button::Right),
            Release(Button::Right),
            Move(50, 50),
            Shift(false),
        ];
        assert!(Tracker::default().follow(&clicks, state((50.0, 50.0), 0)) == expected);
    }

    #[test]
    fn a_drag_goes_on_outside_the_window() {
        let mut tracker = Tracker::default();
        let [press, _] = tap(2, (10.0, 80.0));
        let [_, release] = tap(2, (-7.0, 80.0));
        let pressed = tracker.follow(&[press], state((10.0, 20.0), 0b100));
        assert!(pressed == [Move(10, 20), Press(Button::Middle)]);
        assert!(tracker.follow(&[], state((-5.0, 20.0), 0b100)) == [Move(-5, 20)]);
        let released = tracker.follow(&[release], state((-9.0, 20.0), 0));
        assert!(released == [Move(-7, 20), Release(Button::Middle), Leave]);
    }

    #[test]
    fn a_button_is_released_once_even_if_its_release_is_late_or_never_comes() {
        let mut tracker = Tracker::default();
        let [press, release] = tap(0, (10.0, 80.0));
        let up = state((10.0, 20.0), 0);
        let click = [Move(10, 20), Press(Button::Left), Release(Button::Left)];
        assert!(tracker.follow(&[press], up) == click);
        assert!(tracker.follow(&[release], up).is_empty());
    }

    #[test]
    fn the_title_bar_the_edges_and_a_fourth_button_make_no_click() {
        let clicks = [
            tap(0, (50.0, 110.0)),
            tap(0, (199.0, 50.0)),
            tap(0, (50.0, 1.0)),
            tap(3, (50.0, 50.0)),
        ];
        let events = Tracker::default().follow(&clicks.concat(), state((50.0, -10.0), 1));
        assert!(events.is_empty());
    }
}
