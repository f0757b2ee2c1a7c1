//! Pausing a long call every few milliseconds, at the places where it looks whether it is cancelled.
//!
//! A paused call keeps its locks and all that it has in hand. So it loses no work, and takes the same
//! course as in a process, whichever back end runs, and in a trial, a collection or a file as well.

use std::cell::Cell;
use std::time::Duration;

use super::host;
use crate::Control;

/// While checkpoints come in quick succession, only one in so many reads the clock. More would cost
/// less, but overrun a slice by more when they suddenly come slowly.
const QUICK_STRIDE: u32 = 16;
/// They count as quick if two readings of the clock are at most so many seconds apart. A browser
/// rounds its clock to as much as a millisecond.
const QUICK_GAP: f64 = 0.5e-3;

/// A part of a call that runs with no pause. All times are in seconds.
#[derive(Clone, Copy)]
struct Slice {
    length: f64,
    end: f64,
    last_reading: f64,
}

impl Slice {
    fn starting_now(length: f64) -> Slice {
        let now = seconds();
        Slice {
            length,
            end: now + length,
            last_reading: now,
        }
    }
}

thread_local! {
    /// `None` outside [`in_slices`], and during a pause.
    static SLICE: Cell<Option<Slice>> = const { Cell::new(None) };
    /// The checkpoints that may pass before one reads the clock.
    static UNTIMED: Cell<u32> = const { Cell::new(0) };
    /// The seconds that all pauses have lasted.
    static PAUSED: Cell<f64> = const { Cell::new(0.0) };
}

/// Seconds since some fixed moment, less the pauses. If they counted, a jump would seem slow, and
/// be started again in shorter parts.
pub(crate) fn seconds() -> f64 {
    host::seconds() - PAUSED.get()
}

/// Runs `work`, and has the script pause it whenever it has run for `length`.
///
/// During a pause, other calls may cancel its [`Control`], read its progress, and read or paint any
/// snapshot. They are in no [`Control::scope`] and are not paused themselves. They may not call this
/// function. One that would make nodes in a store that `work` is using fails as cancelled.
pub fn in_slices<T>(length: Duration, work: impl FnOnce() -> T) -> T {
    let outer = SLICE.replace(Some(Slice::starting_now(length.as_secs_f64())));
    let outcome = work();
    SLICE.set(outer);
    outcome
}

/// A place where a long call can let other work run.
#[inline(always)]
pub(crate) fn checkpoint() {
    match UNTIMED.get() {
        0 => pause_if_due(),
        left => UNTIMED.set(left - 1),
    }
}

#[cold]
#[inline(never)]
fn pause_if_due() {
    let Some(slice) = SLICE.take() else {
        return UNTIMED.set(QUICK_STRIDE - 1);
    };
    let now = seconds();
    let is_quick = now - slice.last_reading <= QUICK_GAP;
    let next = if now < slice.end {
        Slice {
            last_reading: now,
            ..slice
        }
    } else {
        Control::default().scope(|| host::pause());
        PAUSED.set(host::seconds() - now);
        Slice::starting_now(slice.length)
    };
    SLICE.set(Some(next));
    UNTIMED.set(if is_quick { QUICK_STRIDE - 1 } else { 0 });
}
