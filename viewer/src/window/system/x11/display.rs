//! What the X server says of itself.

use std::sync::OnceLock;

use x11rb::connection::Connection;
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt, Screen};
use x11rb::rust_connection::RustConnection;

/// The resolution that the controls are drawn for, in dots an inch.
const PLAIN_DPI: f64 = 96.0;
/// With no resolution stated, the controls grow with a screen that has more rows than this.
const PLAIN_ROWS: f64 = 1080.0;

/// Never closed: a server resets when its last client leaves, and refuses others meanwhile.
fn display() -> Option<(&'static RustConnection, &'static Screen)> {
    static DISPLAY: OnceLock<Option<(RustConnection, usize)>> = OnceLock::new();
    let (connection, screen) = DISPLAY.get_or_init(|| x11rb::connect(None).ok()).as_ref()?;
    Some((connection, connection.setup().roots.get(*screen)?))
}

pub(in crate::window::system) fn has_display() -> bool {
    display().is_some()
}

/// The size of the screen in pixels.
pub(in crate::window::system) fn screen_size() -> Option<(usize, usize)> {
    let (_, screen) = display()?;
    Some((
        screen.width_in_pixels.into(),
        screen.height_in_pixels.into(),
    ))
}

/// How many times their plain size the desktop wants controls to be.
pub(in crate::window::system) fn screen_scale() -> Option<f64> {
    let (connection, screen) = display()?;
    let (name, kind) = (AtomEnum::RESOURCE_MANAGER, AtomEnum::STRING);
    let resources = connection.get_property(false, screen.root, name, kind, 0, 1 << 20);
    let resources = resources.ok()?.reply().ok()?.value;
    let side = screen.width_in_pixels.min(screen.height_in_pixels);
    Some(scale(&String::from_utf8_lossy(&resources), side))
}

fn scale(resources: &str, rows: u16) -> f64 {
    let dpi = |line: &str| line.strip_prefix("Xft.dpi:")?.trim().parse::<f64>().ok();
    let stated = resources.lines().find_map(dpi).map(|dpi| dpi / PLAIN_DPI);
    ((stated.unwrap_or(f64::from(rows) / PLAIN_ROWS) * 4.0).round() / 4.0).max(1.0)
}

/// Whether `XMODIFIERS` names an input method whose server is not running.
pub(in crate::window::system) fn lacks_input_method() -> bool {
    let modifiers = std::env::var("XMODIFIERS").unwrap_or_default();
    let owner = |name: &str| {
        let (connection, _) = display()?;
        let atom = connection.intern_atom(false, format!("@server={name}").as_bytes());
        let owner = connection.get_selection_owner(atom.ok()?.reply().ok()?.atom);
        Some(owner.ok()?.reply().ok()?.owner)
    };
    // These are Xlib's own, and need no server.
    (modifiers.split('@').find_map(|it| it.strip_prefix("im=")))
        .filter(|name| !["", "none", "local"].contains(name))
        .is_some_and(|name| owner(name) == Some(x11rb::NONE))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_scale_follows_the_stated_resolution_or_else_the_screen() {
        assert_eq!(scale("Xcursor.size:\t24\nXft.dpi:\t144\n", 2160), 1.5);
        assert_eq!(
            [600, 1440, 2160].map(|rows| scale("", rows)),
            [1.0, 1.25, 2.0]
        );
    }
}
