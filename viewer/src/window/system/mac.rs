//! What minifb leaves undone on macOS.

use objc2::MainThreadMarker;
use objc2::rc::Retained;
use objc2_app_kit::NSApplication;

fn application() -> Option<Retained<NSApplication>> {
    MainThreadMarker::new().map(NSApplication::sharedApplication)
}

/// Removes minifb's "Quit", the last item of the application's menu, which ends the process on the
/// spot. Cmd+Q then arrives as a key, and is asked about like any other way out.
pub(super) fn remove_quit_item() -> Option<()> {
    let menu = application()?.mainMenu()?.itemAtIndex(0)?.submenu()?;
    let last = menu.itemAtIndex(menu.numberOfItems() - 1)?;
    (last.keyEquivalent().to_string() == "q").then(|| menu.removeItem(&last))
}

/// minifb's own answer is false for good once the window has been the main one.
pub(super) fn is_active() -> bool {
    application().is_some_and(|application| application.isActive())
}
