//! What Windows and macOS have in common: a display that is always there, on which minifb draws.

/// There is none: minifb shows the frames.
pub(super) enum Canvas {}

impl Canvas {
    pub fn attach(_: &minifb::Window) -> Option<Canvas> {
        None
    }

    pub fn forget(&mut self) {
        match *self {}
    }

    pub fn show(&mut self, _: &[u32], _: usize) -> Result<(), Box<dyn std::error::Error>> {
        match *self {}
    }
}

pub(super) fn has_display() -> bool {
    true
}

pub(super) fn lacks_input_method() -> bool {
    false
}
