//! The system clipboard, or a private one where there is none.

use std::sync::{Arc, Mutex, PoisonError};

use hashlife_explorer::{Failure, refused};

/// The longest text. On X11 it is sent in one request, which holds at most 16 MiB: with more, the
/// program that asked for it waits for ever.
const MAX_BYTES: usize = if cfg!(any(windows, target_os = "macos")) {
    256_000_000
} else {
    16_000_000
};

/// Carries text that was pasted into a terminal to the worker's clipboard, whose next `read` gives it.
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

/// What is used of the system's clipboard. Tests supply their own.
trait System: Send {
    fn read(&mut self) -> Result<String, arboard::Error>;
    fn write(&mut self, text: &str) -> Result<(), arboard::Error>;
}

impl System for arboard::Clipboard {
    fn read(&mut self) -> Result<String, arboard::Error> {
        self.get_text()
    }

    fn write(&mut self, text: &str) -> Result<(), arboard::Error> {
        self.set_text(text)
    }
}

#[derive(Default)]
pub(crate) struct Clipboard {
    /// Kept open, because on X11 copied text lasts only while its owner does.
    system: Option<Box<dyn System>>,
    /// The last copy, if the system did not take it and has had no text since.
    private: String,
    handover: Handover,
}

impl Clipboard {
    /// The system's clipboard if it can be reached.
    pub fn system() -> Clipboard {
        let system = arboard::Clipboard::new().ok();
        Clipboard {
            system: system.map(|system| Box::new(system) as Box<dyn System>),
            ..Clipboard::default()
        }
    }

    pub fn handover(&self) -> Handover {
        self.handover.clone()
    }
}

/// Reading and writing fail if another program is using the clipboard.
impl hashlife_explorer::Clipboard for Clipboard {
    fn max_bytes(&self) -> usize {
        MAX_BYTES
    }

    fn write(&mut self, text: &str) -> Result<(), Failure> {
        self.private = match self.system.as_mut().map(|system| system.write(text)) {
            Some(Ok(())) => String::new(),
            Some(Err(arboard::Error::ClipboardOccupied)) => return Err(busy()),
            Some(Err(_)) | None => text.to_owned(),
        };
        Ok(())
    }

    fn read(&mut self) -> Result<String, Failure> {
        if let Some(text) = self.handover.take() {
            return Ok(text);
        }
        match self.system.as_mut().map(|system| system.read()) {
            Some(Ok(text)) => {
                self.private = String::new();
                Ok(text)
            }
            Some(Err(arboard::Error::ClipboardOccupied)) => Err(busy()),
            Some(Err(_)) | None => Ok(self.private.clone()),
        }
    }
}

fn busy() -> Failure {
    refused("Another program is using the clipboard. Try again")
}

#[cfg(test)]
mod tests {
    use hashlife_explorer::Clipboard as _;

    use super::*;

    /// A system's text, and the error of its next call.
    #[derive(Clone, Default)]
    struct Desktop(Arc<Mutex<(String, Option<arboard::Error>)>>);

    impl Desktop {
        fn clipboard(&self) -> Clipboard {
            Clipboard {
                system: Some(Box::new(self.clone())),
                ..Clipboard::default()
            }
        }

        fn fail_once(&self, error: arboard::Error) {
            self.0.lock().unwrap().1 = Some(error);
        }
    }

    impl System for Desktop {
        fn read(&mut self) -> Result<String, arboard::Error> {
            let (text, error) = &mut *self.0.lock().unwrap();
            error.take().map_or(Ok(text.clone()), Err)
        }

        fn write(&mut self, text: &str) -> Result<(), arboard::Error> {
            self.read()?;
            self.0.lock().unwrap().0 = text.into();
            Ok(())
        }
    }

    #[test]
    fn a_busy_clipboard_refuses_one_call_and_then_works_both_ways() {
        let mut desktop = Desktop::default();
        let mut clipboard = desktop.clipboard();
        desktop.fail_once(arboard::Error::ClipboardOccupied);
        let refusal = clipboard.write("o!").unwrap_err();
        assert!(refusal.to_string().contains("Another program"));
        clipboard.write("2o!").unwrap();
        assert_eq!(desktop.read().unwrap(), "2o!");

        desktop.write("3o!").unwrap();
        desktop.fail_once(arboard::Error::ClipboardOccupied);
        assert!(clipboard.read().is_err());
        assert_eq!(clipboard.read().unwrap(), "3o!");
    }

    #[test]
    fn a_broken_clipboard_is_stood_in_for_only_until_it_works_again() {
        let mut desktop = Desktop::default();
        let mut clipboard = desktop.clipboard();
        desktop.fail_once(arboard::Error::ClipboardNotSupported);
        clipboard.write("o!").unwrap();
        desktop.fail_once(arboard::Error::ClipboardNotSupported);
        assert_eq!(clipboard.read().unwrap(), "o!");

        desktop.write("2o!").unwrap();
        assert_eq!(clipboard.read().unwrap(), "2o!");
        clipboard.write("3o!").unwrap();
        assert_eq!(desktop.read().unwrap(), "3o!");
    }
}
