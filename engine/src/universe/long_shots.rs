//! Back ends that finish a job at a stroke or not at all, and whose cost nothing foretells.
//!
//! Such a *long shot* runs in the pauses of the lead's trial, from the generation where it began,
//! and takes over only by reaching the target.

use super::drive::Drive;
use super::probe::Probe;
use crate::Error;
use crate::backends::{End, Request};
use crate::clock::Deadline;

/// A long shot gets the least of these: some seconds, and a share of the time that the job has
/// taken. So it starts after a millisecond, and its share dwindles. Its patience is the last share.
const TIMES: [(f64, f64); 2] = [(-WAIT, 1.0), (5e-3, 1.0 / 12.0)];
const WAIT: f64 = 1e-3;
const LAST_SECONDS: f64 = 12e-3;

pub(super) enum Verdict {
    /// The present is at the target.
    Won,
    Open,
    Lost,
}

/// The long shots of one advance.
#[derive(Default)]
pub(super) struct LongShots {
    /// Those that have begun, and the seconds that each has had.
    begun: Vec<(Probe, f64)>,
}

impl LongShots {
    /// Gives a back end what is due to it when the job has taken `job_time`. Each of the `misses`,
    /// which have begun since one last won, makes it wait twice as long.
    pub(super) fn run(
        &mut self,
        drive: &mut Drive,
        backend: usize,
        (patience, job_time): (f64, f64),
        misses: &mut u8,
    ) -> Result<Verdict, Error> {
        let allowed = (TIMES.into_iter().chain([(LAST_SECONDS, patience)]))
            .map(|(seconds, share)| seconds + share * job_time)
            .fold(f64::INFINITY, f64::min);
        let place = (self.begun.iter()).position(|(probe, _)| probe.loaded.backend == backend);
        let spent = place.map_or(0.0, |place| self.begun[place].1);
        let wait = WAIT * f64::from(1 << (*misses).min(8));
        if allowed <= spent || place.is_none() && job_time < wait {
            return Ok(Verdict::Open);
        }
        *misses = misses.saturating_add(place.is_none().into());
        let clock = drive.context.clock;
        let started = clock.now();
        let probe = match place {
            Some(place) => Some(self.begun.swap_remove(place).0),
            None => Probe::of_present(drive, backend)?,
        };
        let Some(mut probe) = probe else {
            return Ok(Verdict::Lost);
        };
        let remaining = drive.remaining();
        let left = drive.generation() + &remaining - &probe.reached;
        let request = Request {
            generations: &left,
            odd: probe.reached.bit(0),
            deadline: Deadline::at(clock, started + allowed - spent),
            grain: None,
            report: &|_| (),
        };
        let outcome = probe.loaded.state.run(&drive.context, &request);
        if outcome.generations == left {
            (probe.loaded.can_run, *misses) = (false, 0);
            drive.arrive(probe.loaded, &remaining)?;
            return Ok(Verdict::Won);
        }
        probe.reached += outcome.generations;
        match outcome.end {
            End::Paused => self.begun.push((probe, spent + clock.now() - started)),
            End::Failed(Error::Cancelled) => return Err(Error::Cancelled),
            End::Failed(_) | End::Spent => return Ok(Verdict::Lost),
        }
        Ok(Verdict::Open)
    }
}
