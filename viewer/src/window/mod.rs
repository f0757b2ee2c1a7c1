//! The explorer in a desktop window. `system` is the window itself; `interface` turns its events
//! into the explorer's; `draw` paints the explorer's state.

mod capture;
mod draw;
mod interface;
mod rig;
mod system;
#[cfg(test)]
mod tests;
mod thumbnails;

use std::thread;
use std::time::{Duration, Instant};

use crate::app::Places;
use crate::clipboard::Clipboard;
use crate::launch::Launch;
use interface::Interface;
pub use rig::Rig;
use system::Screen;
pub use system::{WindowError, has_display, lacks_input_method};

const FRAME_TIME: Duration = Duration::from_micros(16_400);
/// A window in which nothing has changed for `REST_AFTER` looks for input only this often.
const RESTING_FRAME_TIME: Duration = Duration::from_millis(40);
const REST_AFTER: Duration = Duration::from_secs(2);

/// Opens the explorer in a window, and returns when the user has closed it or `interrupted` says
/// so. Unsaved edits are then left to be recovered.
pub fn run_window(launch: Launch, interrupted: impl Fn() -> bool) -> Result<(), WindowError> {
    let screen = Screen::open(None)?;
    let interface = Interface::new(
        launch,
        (screen.size(), system::screen_scale()),
        Places::of_user(),
        Clipboard::system(),
    )?;
    let mut window = Window::new(screen, interface);
    while !window.interface.app.explorer.is_finished() && !interrupted() {
        window.turn()?;
    }
    Ok(window.interface.finish()?)
}

struct Window {
    screen: Screen,
    interface: Interface,
    /// When the next turn is due.
    due: Instant,
    last_change: Instant,
}

impl Window {
    fn new(screen: Screen, interface: Interface) -> Window {
        Window {
            screen,
            interface,
            due: Instant::now(),
            last_change: Instant::now(),
        }
    }

    /// Waits for the next frame, takes its input, and shows it if anything has changed.
    fn turn(&mut self) -> Result<bool, WindowError> {
        thread::sleep(self.due.saturating_duration_since(Instant::now()));
        let pause = if self.last_change.elapsed() < REST_AFTER {
            FRAME_TIME
        } else {
            RESTING_FRAME_TIME
        };
        self.due = self.due.max(Instant::now() - FRAME_TIME / 2) + pause;

        let Window {
            screen, interface, ..
        } = self;
        let inputs = screen.poll();
        interface.resize(screen.size());
        inputs.into_iter().for_each(|input| interface.handle(input));
        let app = &interface.app;
        app.check()?;
        if app.explorer.is_finished() {
            return Ok(false);
        }
        if screen.stay_open(app.explorer.dialog().is_some() || app.is_saving())? {
            interface.handle(system::Input::Exposed);
        }
        let changed = interface.update();
        if changed {
            self.last_change = Instant::now();
            self.due = self.due.min(self.last_change + FRAME_TIME);
            screen.present(interface.pixels(), interface.width())?;
            screen.set_cursor(interface.tool_under_mouse());
            screen.set_title(interface.title());
        }
        Ok(changed)
    }
}
