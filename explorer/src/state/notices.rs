//! The message that is on show, and goes away by itself.

use std::time::Duration;

use crate::words;

const NOTICE_TIME: Duration = Duration::from_secs(5);
const ERROR_TIME: Duration = Duration::from_secs(12);

pub struct Notice {
    pub text: String,
    pub is_error: bool,
    left: Duration,
}

#[derive(Default)]
pub(super) struct Notices(Option<Notice>);

impl Notices {
    pub fn current(&self) -> Option<&Notice> {
        self.0.as_ref()
    }

    pub fn show(&mut self, text: &str, is_error: bool) {
        self.0 = Some(Notice {
            text: words::plain(text),
            is_error,
            left: if is_error { ERROR_TIME } else { NOTICE_TIME },
        });
    }

    pub fn clear(&mut self) {
        self.0 = None;
    }

    /// Lets time go by. True if a notice has gone.
    pub fn age(&mut self, elapsed: Duration) -> bool {
        let is_over = |notice: &mut Notice| {
            notice.left = notice.left.saturating_sub(elapsed);
            notice.left.is_zero()
        };
        self.0.take_if(is_over).is_some()
    }
}
