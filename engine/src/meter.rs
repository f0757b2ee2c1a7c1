//! Counted work, by which the engine is steered.
//!
//! Each back end counts what it does (nodes, tiles, cells), and charges each at a fixed price. The
//! prices are set so that a unit of work takes about a nanosecond on a desktop processor. Only their
//! ratios matter. Unlike time, a count comes out the same in every run.
//!
//! A count cannot tell how well a back end shares its work among threads. So with more than one, the
//! meter shows nanoseconds of the clock instead.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::Error;
use crate::clock::Clock;

/// Units of work that take about so long.
pub(crate) const MICROSECOND: f64 = 1e3;
pub(crate) const MILLISECOND: f64 = 1e6;
pub(crate) const SECOND: f64 = 1e9;

/// About the most work that a back end does between two looks at its allowance.
pub(crate) const BETWEEN_CHECKS: f64 = 50.0 * MICROSECOND;

/// The work of one call into the engine.
pub(crate) struct Meter<'a> {
    counted: AtomicU64,
    /// What is read in place of the count, with several threads.
    clock: Option<&'a dyn Clock>,
}

impl<'a> Meter<'a> {
    pub(crate) fn new(threads: usize, clock: &'a dyn Clock) -> Meter<'a> {
        Meter {
            counted: AtomicU64::new(0),
            clock: (threads > 1).then_some(clock),
        }
    }

    pub(crate) fn charge(&self, work: f64) {
        self.counted.fetch_add(work as u64, Relaxed);
    }

    /// The work that has been charged, on any number of threads.
    pub(crate) fn counted(&self) -> u64 {
        self.counted.load(Relaxed)
    }

    /// Only the difference of two readings has a meaning.
    pub(crate) fn reading(&self) -> f64 {
        match self.clock {
            Some(clock) => clock.now() * SECOND,
            None => self.counted() as f64,
        }
    }

    /// Allows so much work from now on, which may be infinite.
    pub(crate) fn allow(&'a self, work: f64) -> Allowance<'a> {
        Allowance {
            meter: self,
            end: self.reading() + work,
        }
    }
}

/// How far a meter may run.
#[derive(Clone, Copy)]
pub(crate) struct Allowance<'a> {
    pub(crate) meter: &'a Meter<'a>,
    end: f64,
}

impl Allowance<'_> {
    pub(crate) fn left(self) -> f64 {
        self.end - self.meter.reading()
    }

    pub(crate) fn is_used_up(self) -> bool {
        self.end.is_finite() && self.left() <= 0.0
    }

    /// Charges for a step of something that cannot be paused, such as a conversion. It fails once
    /// the allowance is used up.
    pub(crate) fn spend(self, work: f64) -> Result<(), Error> {
        self.meter.charge(work);
        match self.is_used_up() {
            true => Err(Error::EngineUnsuited {
                reason: "it takes too much work",
            }),
            false => Ok(()),
        }
    }
}
