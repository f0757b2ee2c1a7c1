//! Controlling the explorer without keys: calls from a web page's own code, pinch zoom, and text that
//! is edited in the page's fields.

use hashlife_engine::BigUint;
use hashlife_picture::Theme;

use super::dialogs::Leaving;
use super::{Bookmark, Explorer};
use crate::protocol::{Command, Source};

impl Explorer {
    /// Opens a document in the front tab, without asking about any unsaved edits.
    pub fn replace(&mut self, source: Source) {
        self.leave_now(Leaving::Open(source), None);
    }

    /// Jumps forward, after any orders that have been given already.
    pub fn advance_by(&mut self, step: BigUint) {
        self.pause_and(Command::Advance { step, most: 1 }).is_leap = true;
    }

    /// The present view and generation, unless the file's waypoints are choosing those.
    pub fn place(&self) -> Option<Bookmark> {
        let view = &self.tabs.front().view;
        let (x, y) = view.middle();
        // Far out, the middle pixel's own cell is half a pixel from the view's.
        let mut close = view.camera().clone();
        close.set_zoom(close.zoom().max(2.0));
        (!view.is_scripted()).then(|| Bookmark {
            name: String::new(),
            cell: close.cell_at(x, y),
            zoom: view.camera().zoom(),
            angle: view.camera().angle(),
            generation: Some(self.snapshot().generation().clone()),
            step: Some(self.pace().step().clone()),
        })
    }

    pub fn visit(&mut self, place: Bookmark) {
        self.tabs.front_mut().visit(place, &mut self.outbox);
        self.changed = true;
    }

    /// Zooms about a pixel by any number of doublings, as two fingers do.
    pub fn zoom_by(&mut self, doublings: f64, about: (i32, i32)) {
        let tab = self.tabs.front_mut();
        let zoom = tab.view.zoom() + doublings;
        (tab.view).zoom_to(zoom, Some(about), Some(tab.document.snapshot()));
        self.skip_glide();
    }

    /// Replaces all the text of a form's field, of a list's search, or of the comments.
    pub fn set_text(&mut self, field: usize, text: &str) {
        self.dialogs.set_text(field, text);
        self.changed = true;
    }

    pub fn set_theme(&mut self, theme: Theme) {
        self.preferences.style.theme = theme;
        self.changed = true;
    }
}
