//! What differs between the systems' windows, as plain functions that are tested on any of them.

/// A system whose events minifb reports in a way of its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Platform {
    X11,
    Windows,
    Mac,
}

/// What Windows reports for a notch of the wheel.
const WINDOWS_NOTCH: f32 = 120.0;

impl Platform {
    pub const THIS: Platform = if cfg!(windows) {
        Platform::Windows
    } else if cfg!(target_os = "macos") {
        Platform::Mac
    } else {
        Platform::X11
    };

    /// Whether a window that was asked to close must be opened again now. macOS has removed it,
    /// so no question can be asked in it. X11 leaves it, but minifb reports only one request to
    /// close, so there it is replaced once the user has decided to stay. On Windows minifb is
    /// never told.
    pub fn reopens(self, deciding: bool) -> bool {
        self != Platform::X11 || !deciding
    }

    /// The notches in one report of scrolling, from -1 to 1.
    fn notches(self, (x, y): (f32, f32), shift: bool) -> f32 {
        let notches = match self {
            Platform::Windows => y / WINDOWS_NOTCH,
            // With Shift, macOS turns a wheel's movement sideways; a trackpad's it leaves alone.
            Platform::Mac if shift && y == 0.0 => x,
            Platform::Mac | Platform::X11 => y,
        };
        notches.clamp(-1.0, 1.0)
    }
}

/// Adds up the fractions of a notch that a trackpad scrolls by.
#[derive(Default)]
pub(super) struct Wheel {
    scrolled: f32,
    was_turning: bool,
}

impl Wheel {
    /// Takes in a report of scrolling, and returns the whole notch that it completes: -1, 0 or 1.
    pub fn turn(&mut self, platform: Platform, scroll: Option<(f32, f32)>, shift: bool) -> i32 {
        let part = scroll.map_or(0.0, |scroll| platform.notches(scroll, shift));
        let starts = !std::mem::replace(&mut self.was_turning, part != 0.0);
        if part * self.scrolled < 0.0 {
            self.scrolled = 0.0;
        }
        // macOS reports a slow notch of a real wheel as a tenth, alone in its frame.
        let slow_notch = platform == Platform::Mac && starts && (part.abs() - 0.1).abs() < 0.001;
        self.scrolled += if slow_notch { part.signum() } else { part };
        let whole = self.scrolled.trunc();
        self.scrolled -= whole;
        whole as i32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn notches(platform: Platform, shift: bool, frames: &[(f32, f32)]) -> Vec<i32> {
        let mut wheel = Wheel::default();
        let turn = |&frame| wheel.turn(platform, Some(frame).filter(|&f| f != (0.0, 0.0)), shift);
        frames.iter().map(turn).collect()
    }

    #[test]
    fn a_notch_on_windows_is_one_and_a_touchpad_adds_up_to_one() {
        let turned = |frames: &[f32]| {
            let frames: Vec<_> = frames.iter().map(|&y| (0.0, y)).collect();
            notches(Platform::Windows, false, &frames)
        };
        assert_eq!(turned(&[120.0, 0.0, -120.0]), [1, 0, -1]);
        assert_eq!(turned(&[30.0; 5]), [0, 0, 0, 1, 0]);
        assert_eq!(turned(&[90.0, -120.0]), [0, -1]);
    }

    #[test]
    fn a_slow_notch_on_macos_counts_and_shift_turns_it_back_upright() {
        let slow = [(0.0, 0.100_006), (0.0, 0.0), (0.0, -0.100_006)];
        assert_eq!(notches(Platform::Mac, false, &slow), [1, 0, -1]);
        assert_eq!(notches(Platform::Mac, false, &[(0.0, 0.5); 3]), [0, 1, 0]);
        assert_eq!(notches(Platform::Mac, true, &[(-4.0, 0.0)]), [-1]);
        assert_eq!(notches(Platform::Mac, false, &[(-4.0, 0.0)]), [0]);
    }

    #[test]
    fn a_window_that_its_system_removes_is_back_before_the_question_is_answered() {
        let all = [Platform::X11, Platform::Mac];
        assert_eq!(all.map(|it| it.reopens(true)), [false, true]);
        assert_eq!(all.map(|it| it.reopens(false)), [true; 2]);
    }
}
