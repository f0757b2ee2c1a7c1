//! Advancing with glider streams out of the tree, where a race shows that to be faster.

use std::time::Instant;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::Universe;
use super::advance::{Run, approximate};
use super::pilot::after;
use crate::backends::hashlife::{self, Outcome};
use crate::backends::streams::{Flight, STRIDE};
use crate::{Control, Engine, Error};

/// With fewer gliders passing each other, Hashlife has no trouble.
const LEAST_ONCOMING: usize = 200;
/// Strides that are timed, after a first that takes the streams out.
const TRIAL_STRIDES: u64 = 2;
/// A flight's time follows the generations, while Hashlife's may not. So Hashlife first gets this
/// share of the time that the flight would take, however slow it seems.
const HASHLIFE_SHARE: f64 = 1.0 / 16.0;

/// The share of a long flight that goes to landings.
const LANDING_SHARE: f64 = 1.0 / 64.0;

impl Run<'_> {
    pub(super) fn may_fly(&self) -> bool {
        let Universe { base, now, .. } = &*self.universe;
        base.bit_rule().is_some_and(|rule| rule.is_life())
            && now.rule().grid().is_none()
            && self.strides_left() > 2 * TRIAL_STRIDES
    }

    /// Zero if they are more than a flight could ever finish.
    fn strides_left(&self) -> u64 {
        (self.remaining() / STRIDE).to_u32().unwrap_or(0).into()
    }

    /// Races a flight against the paused jump, which has had `spent` seconds, and goes on with the
    /// winner. Does nothing if the pattern has no streams.
    pub(super) fn race_flight(&mut self, spent: f64) -> Result<(), Error> {
        match self.try_flight(spent) {
            Err(Error::OutOfMemory { .. } | Error::EngineUnsuited { .. }) => Ok(()),
            outcome => outcome,
        }
    }

    fn try_flight(&mut self, mut spent: f64) -> Result<(), Error> {
        let Some(mut flight) = self.plan_flight()? else {
            return Ok(());
        };
        let (start, started) = (self.universe.generation().clone(), Instant::now());
        self.fly(&mut flight)?;
        // Putting the streams back will take about as long as taking them out.
        let (landing, started) = (started.elapsed().as_secs_f64(), Instant::now());
        (0..TRIAL_STRIDES).try_for_each(|_| self.fly(&mut flight))?;
        let (stride, flown) = (
            started.elapsed().as_secs_f64() / TRIAL_STRIDES as f64,
            1 + TRIAL_STRIDES,
        );
        let flight_finish = landing + (self.strides_left() - flown) as f64 * stride;
        loop {
            let left = approximate(&self.remaining()) - self.in_flight();
            let behind = left * spent > self.in_flight() * flight_finish;
            if spent >= flight_finish * if behind { HASHLIFE_SHARE } else { 1.0 } {
                return self.finish_flight(flight, flown, landing);
            }
            self.on_hashlife(after(spent / 4.0), None)?;
            spent += spent / 4.0;
            if *self.universe.generation() != start {
                return Ok(());
            }
        }
    }

    fn plan_flight(&mut self) -> Result<Option<Flight>, Error> {
        let Universe { heap, now, .. } = &mut *self.universe;
        let flight = Flight::plan(heap, now.tree(), self.control)?;
        Ok((flight.oncoming() >= LEAST_ONCOMING).then_some(flight))
    }

    /// Flies all the whole strides that are left, or until the streams have dwindled. It lands now
    /// and then, which takes about `landing` seconds, so that an interruption loses little.
    pub(super) fn finish_flight(
        &mut self,
        mut flight: Flight,
        mut flown: u64,
        landing: f64,
    ) -> Result<(), Error> {
        self.abandon_jump();
        self.universe.drop_tiles();
        let is_busy = |flight: &Flight| flight.oncoming() >= LEAST_ONCOMING / 2;
        while flown > 0 || (self.strides_left() > 0 && is_busy(&flight)) {
            let (strides, report, started) = (self.strides_left(), self.reporter(), Instant::now());
            while flown < strides && is_busy(&flight) {
                self.fly(&mut flight)?;
                flown += 1;
                report(flown as f64 * f64::from(STRIDE));
                if started.elapsed().as_secs_f64() * LANDING_SHARE > landing {
                    break;
                }
            }
            let tree = flight.land(&mut self.universe.heap, self.control)?;
            self.arrive(
                tree,
                BigUint::from(std::mem::take(&mut flown)) * STRIDE,
                Engine::Hash,
            );
        }
        Ok(())
    }

    fn fly(&mut self, flight: &mut Flight) -> Result<(), Error> {
        self.universe.fly(flight, self.control)
    }
}

impl Universe {
    /// One stride of a flight. The universe's own cells stay as they are.
    pub(super) fn fly(&mut self, flight: &mut Flight, control: &Control) -> Result<(), Error> {
        let Universe {
            heap,
            hashlife,
            base,
            threads,
            ..
        } = self;
        let setting = hashlife::Setting {
            base,
            threads,
            control,
            deadline: None,
            may_split: false,
            report: &|_| (),
        };
        flight.stride(heap, control, |heap, tree| {
            let mut jump = hashlife.begin(heap, tree, &STRIDE.into(), false)?;
            match hashlife.resume(heap, &mut jump, &setting)? {
                Outcome::Done(tree) => Ok(tree),
                Outcome::Paused | Outcome::TooLong => unreachable!("the setting allows neither"),
            }
        })
    }
}
