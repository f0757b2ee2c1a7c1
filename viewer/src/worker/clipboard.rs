//! The system clipboard, or a private one where there is none.

use std::sync::{Arc, Mutex, PoisonError};

/// Takes text that a terminal pasted to the worker's clipboard, for its next reading alone.
#[derive(Clone, Default)]
pub(crate) struct Handover(Arc<Mutex<Option<String>>>);

impl Handover {
    pub fn give(&self, text: String) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(text);
    }

    fn take(&self) -> Option<String> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}

#[derive(Default)]
pub(crate) struct Clipboard {
    /// Kept open, because on X11 copied text lasts only while its owner does.
    system: Option<arboard::Clipboard>,
    private: String,
    handover: Handover,
}

impl Clipboard {
    /// The longest text. On X11 it is sent in one request, which holds at most 16 MiB: with more, the
    /// program that asked for it waits for ever.
    pub const MAX_BYTES: usize = if cfg!(any(windows, target_os = "macos")) {
        256_000_000
    } else {
        16_000_000
    };

    /// The system's clipboard if it can be reached.
    pub fn system() -> Clipboard {
        Clipboard {
            system: arboard::Clipboard::new().ok(),
            ..Clipboard::default()
        }
    }

    pub fn handover(&self) -> Handover {
        self.handover.clone()
    }

    pub fn set(&mut self, text: &str) {
        if self
            .system
            .as_mut()
            .is_none_or(|system| system.set_text(text).is_err())
        {
            self.system = None;
            self.private = text.to_owned();
        }
    }

    /// Empty if the clipboard holds no text.
    pub fn get(&mut self) -> String {
        if let Some(text) = self.handover.take() {
            return text;
        }
        match &mut self.system {
            Some(system) => system.get_text().unwrap_or_default(),
            None => self.private.clone(),
        }
    }
}
