//! Watching and stopping a long call from another thread.
//!
//! A [`Control`] is also the one context that the engine passes down a call. A public function that
//! takes none is a *door*: it reads [`Control::current`] once, and passes that on. No function that
//! has been given a control reads that, or calls a door. Where it needs what a door does, there is a
//! twin that takes the control, such as `shift_under` for `shift`.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::{Error, platform};

/// A handle on a long call, such as [`Universe::advance_with`](crate::Universe::advance_with).
///
/// Clones share their state, so one thread can watch or cancel while another works.
#[derive(Clone, Debug, Default)]
pub struct Control {
    shared: Arc<Shared>,
    /// Whether the call may pass the memory limit. No control that a user holds has this.
    may_overdraw: bool,
    /// Whether the call is a small part of a longer one, whose progress it must not overwrite.
    is_muted: bool,
}

#[derive(Debug, Default)]
struct Shared {
    cancelled: AtomicBool,
    thrashing: AtomicBool,
    progress: AtomicU64,
    generation: AtomicU64,
}

thread_local! {
    /// The control of the innermost [`Control::scope`] on this thread.
    static CURRENT: RefCell<Control> = RefCell::default();
}

impl Control {
    /// Runs `work` under this control. Each call that `work` makes on this thread, and that takes
    /// no control of its own, then reports its progress here, and fails once this is cancelled:
    /// loading, saving, filling, editing and the algebra of snapshots.
    ///
    /// ```
    /// use hashlife_engine::{Config, Control, Error, Rect, Rule, Universe};
    ///
    /// let mut universe = Universe::new(Rule::life(), &Config::default())?;
    /// let control = Control::default();
    /// control.cancel();
    /// let filled = control.scope(|| universe.fill_random(&Rect::new(0, 0, 999_u32, 999_u32), 0.5, 1));
    /// assert_eq!(filled, Err(Error::Cancelled));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn scope<T>(&self, work: impl FnOnce() -> T) -> T {
        struct Restore(Control);
        impl Drop for Restore {
            fn drop(&mut self) {
                CURRENT.set(self.0.clone());
            }
        }
        let _outer = Restore(CURRENT.replace(self.clone()));
        work()
    }

    /// The control of the innermost scope, or one that nobody else holds. Only a door may ask.
    pub(crate) fn current() -> Control {
        CURRENT.with_borrow(Control::clone)
    }

    /// Fails with [`Error::Cancelled`] if [`cancel`](Self::cancel) has been called.
    #[inline]
    pub fn check(&self) -> Result<(), Error> {
        if self.is_cancelled() {
            return Err(Error::Cancelled);
        }
        Ok(())
    }

    /// Asks the call to stop. A cancelled control stays cancelled.
    pub fn cancel(&self) {
        self.shared.cancelled.store(true, Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        platform::checkpoint();
        self.shared.cancelled.load(Relaxed)
    }

    /// The share of the current call that is done, from 0 to 1. In an advance it measures
    /// generations, not seconds: a jump speeds up as its pattern repeats.
    pub fn progress(&self) -> f64 {
        f64::from_bits(self.shared.progress.load(Relaxed))
    }

    /// About the generation that an advance has come to, or zero before one has begun. Hashlife works on
    /// several at once, so the cells of that generation may not exist yet.
    pub fn generation(&self) -> f64 {
        f64::from_bits(self.shared.generation.load(Relaxed))
    }

    /// Whether the memory limit has made the advance collect garbage again and again, so that a
    /// higher limit would make it faster.
    pub fn is_thrashing(&self) -> bool {
        self.shared.thrashing.load(Relaxed)
    }

    /// The same control, for a call that may pass the memory limit.
    pub(crate) fn overdrawing(&self) -> Control {
        Control {
            may_overdraw: true,
            ..self.clone()
        }
    }

    /// The same control, for calls that it can cancel but that do not report their progress.
    pub(crate) fn muted(&self) -> Control {
        Control {
            is_muted: true,
            ..self.clone()
        }
    }

    pub(crate) fn may_overdraw(&self) -> bool {
        self.may_overdraw
    }

    pub(crate) fn set_progress(&self, share: f64) {
        if !self.is_muted {
            (self.shared.progress).store(share.clamp(0.0, 1.0).to_bits(), Relaxed);
        }
    }

    pub(crate) fn set_generation(&self, generation: f64) {
        self.shared.generation.store(generation.to_bits(), Relaxed);
    }

    pub(crate) fn set_thrashing(&self) {
        self.shared.thrashing.store(true, Relaxed);
    }
}
