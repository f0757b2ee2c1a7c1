//! Choosing among the back ends while they run. It knows none of them by name.
//!
//! The first that can run the rule *leads*. Its cost cannot be foreseen: it is slow until it has seen
//! the pattern's parts once, and may then be faster than the others by any factor. They are its
//! *rivals*, whose cost follows the generations and can be estimated or measured.
//!
//! So the lead starts on the whole jump, and is paused now and then to compare its pace with the
//! best rival's. It gets some patience, but little where it finds that nothing repeats. If it is
//! still behind, the rival runs for a while, longer each time, and then the lead gets another trial.
//!
//! A *long shot* is a back end whose cost is unknown too. It runs in the pauses of a trial, from the
//! generation where it began, and takes over only by reaching the target.

use num_bigint::BigUint;

use super::drive::Drive;
use super::present::Loaded;
use super::trial::{Rival, Trial};
use crate::backends::{Cost, End, Estimate, Outlook, Request, Work, approximate};
use crate::clock::Deadline;
use crate::{Engine, Error};

/// A jump that the lead finishes within this many seconds is not worth a look at the pattern.
const FIRST_LOOK: f64 = 200e-6;
/// Each pause costs a descent of the tree, which is too dear for a count of more binary digits.
const MOST_COMPARED_BITS: u64 = 1000;
/// A long shot gets the least of these: some seconds, and a share of the time that the job has
/// taken. So it starts after a millisecond, and its share dwindles. Its patience is the last share.
const LONG_SHOT_TIMES: [(f64, f64); 2] = [(-LONG_SHOT_WAIT, 1.0), (5e-3, 1.0 / 12.0)];
const LONG_SHOT_WAIT: f64 = 1e-3;
const LONG_SHOT_SECONDS: f64 = 12e-3;

/// What has been learnt since the lead last finished a job. It outlives a call, so that many small
/// steps add up.
#[derive(Default)]
pub(super) struct Selector {
    /// The rival that runs, and for how many more seconds before the next trial.
    turn: Option<(usize, f64)>,
    /// How long rivals have run.
    rival_time: f64,
    /// The latest generations a second of those that have run.
    rates: Vec<(usize, f64)>,
    /// Those that have failed on this pattern.
    failed: Vec<usize>,
    /// Long shots since one last won, in any job. Each makes the next wait twice as long.
    misses: u8,
}

/// A rival's state that was run to measure it.
struct Probe {
    loaded: Loaded,
    /// The generation that it started from, and how far it got.
    start: BigUint,
    ahead: BigUint,
}

/// A long shot that has begun in this advance.
struct LongShot {
    probe: Probe,
    spent: f64,
}

/// Whether another back end might do what one has failed at.
fn is_own_failure(error: &Error) -> bool {
    *error != Error::Cancelled && !matches!(error, Error::TooLarge { .. })
}

impl Selector {
    pub(super) fn advance(&mut self, drive: &mut Drive, engine: Engine) -> Result<(), Error> {
        if drive.is_done() {
            return Ok(());
        }
        let lead = first_able(drive, engine)?;
        let is_endless = drive.remaining().bits() > MOST_COMPARED_BITS;
        if engine != Engine::Auto || is_endless && drive.context.rule.grid().is_none() {
            return self.run_alone(drive, lead);
        }
        let mut long_shots = Vec::new();
        while !drive.is_done() {
            match self.turn {
                Some((rival, credit)) => self.run_rival(drive, rival, credit)?,
                None => self.try_lead(drive, lead, &mut long_shots)?,
            }
        }
        Ok(())
    }

    fn forget(&mut self) {
        *self = Selector {
            misses: self.misses,
            ..Selector::default()
        };
    }

    fn run_alone(&mut self, drive: &mut Drive, backend: usize) -> Result<(), Error> {
        self.forget();
        drive.unload_all_but(backend);
        while !drive.is_done() {
            drive.run(backend, Deadline::NEVER, None)?;
        }
        Ok(())
    }

    fn rate(&self, backend: usize) -> Option<f64> {
        let measured = self.rates.iter().find(|rate| rate.0 == backend);
        measured.map(|rate| rate.1)
    }

    fn set_rate(&mut self, backend: usize, rate: Option<f64>) {
        self.rates.retain(|rate| rate.0 != backend);
        self.rates.extend(rate.map(|rate| (backend, rate)));
    }

    fn run_rival(&mut self, drive: &mut Drive, rival: usize, credit: f64) -> Result<(), Error> {
        let clock = drive.context.clock;
        let (started, before) = (clock.now(), drive.remaining());
        let outcome = drive.run(rival, Deadline::at(clock, started + credit), None);
        let seconds = clock.now() - started;
        self.rival_time += seconds;
        self.turn = None;
        match outcome {
            Ok(stretch) if stretch.spent => self.set_rate(rival, None),
            Ok(_) => {
                self.set_rate(
                    rival,
                    Some(approximate(&(before - drive.remaining())) / seconds),
                );
                self.turn = (seconds < credit).then_some((rival, credit - seconds));
            }
            Err(error) if is_own_failure(&error) => self.failed.push(rival),
            Err(error) => return Err(error),
        }
        if self.turn.is_none() && !drive.is_done() {
            match drive.snapshot() {
                Err(error) if is_own_failure(&error) => self.failed.push(rival),
                outcome => drop(outcome?),
            }
        }
        Ok(())
    }

    /// Runs the lead until it is done, or has fallen behind and given a rival its turn.
    fn try_lead(
        &mut self,
        drive: &mut Drive,
        lead: usize,
        long_shots: &mut Vec<LongShot>,
    ) -> Result<(), Error> {
        let clock = drive.context.clock;
        let (mut squares, mut probes, mut work) = (None, Vec::new(), Work::default());
        let mut trial = Trial {
            unbounded: drive.context.rule.grid().is_none(),
            rival_time: self.rival_time,
            ..Trial::default()
        };
        loop {
            let before = drive.generation().clone();
            match run_window(drive, lead, &mut trial, &mut work) {
                // The rival that waits for the end of the trial may be what fills the memory.
                Err(error) if error.is_lack_of_memory() && self.rival_time > 0.0 => {
                    return self.run_alone(drive, lead);
                }
                outcome => outcome?,
            }
            if drive.is_done() {
                self.forget();
                return Ok(());
            }
            let able: Vec<usize> = (lead + 1..drive.backends().len())
                .filter(|rival| !self.failed.contains(rival))
                .filter(|&rival| drive.backends()[rival].can_run(&drive.context).is_ok())
                .collect();
            if able.is_empty() {
                return self.run_alone(drive, lead);
            }
            let size = match squares.filter(|_| before == *drive.generation()) {
                Some(size) => size,
                None => *squares.insert(drive.snapshot()?.tree().occupied_squares()),
            };
            let outlook = Outlook {
                squares: size,
                remaining: trial.remaining,
                chaotic: trial.is_chaotic(),
                spent: trial.spent + trial.rival_time,
            };
            for &backend in &able {
                if self.try_long_shot(drive, backend, &outlook, long_shots)? {
                    self.forget();
                    return Ok(());
                }
            }
            let Some((backend, rival)) =
                self.best_rival(drive, &able, &outlook, &trial, &mut probes)?
            else {
                continue;
            };
            if !trial.is_lost(&rival) {
                continue;
            }
            let credit = trial.credit(&rival);
            let probe = (probes.drain(..).filter_map(|(_, probe)| probe)).find(|probe: &Probe| {
                probe.loaded.backend == backend && probe.start == *drive.generation()
            });
            if let Some(probe) = probe {
                drive.arrive(probe.loaded, &probe.ahead)?;
            } else if trial.is_worth_keeping(&rival) {
                let started = clock.now();
                if keep_progress(drive, lead, &mut trial)? {
                    // The pattern may have outgrown the figures that it was judged by.
                    let now = *squares.insert(drive.snapshot()?.tree().occupied_squares());
                    if trial.expected_lead_rate() >= rival.rate.min(rival.guess * size / now) {
                        self.set_rate(backend, None);
                        trial.spent += clock.now() - started;
                        continue;
                    }
                }
            }
            drive.unload_all_but(backend);
            self.turn = Some((backend, credit));
            return Ok(());
        }
    }

    /// Gives a back end its time, if it is a long shot. Says whether it has reached the target.
    fn try_long_shot(
        &mut self,
        drive: &mut Drive,
        backend: usize,
        outlook: &Outlook,
        begun: &mut Vec<LongShot>,
    ) -> Result<bool, Error> {
        let estimate = drive.backends()[backend].estimate(&drive.context, outlook);
        let Some(Estimate {
            generation: Cost::Unknown,
            patience,
            ..
        }) = estimate
        else {
            return Ok(false);
        };
        let limits = LONG_SHOT_TIMES
            .into_iter()
            .chain([(LONG_SHOT_SECONDS, patience)]);
        let allowed = limits
            .map(|(seconds, share)| seconds + share * outlook.spent)
            .fold(f64::INFINITY, f64::min);
        let place = begun
            .iter()
            .position(|shot| shot.probe.loaded.backend == backend);
        let (clock, spent) = (
            drive.context.clock,
            place.map_or(0.0, |place| begun[place].spent),
        );
        let wait = LONG_SHOT_WAIT * f64::from(1 << self.misses.min(8));
        if allowed <= spent || place.is_none() && outlook.spent < wait {
            return Ok(false);
        }
        self.misses = self.misses.saturating_add(place.is_none().into());
        let (started, start) = (clock.now(), drive.generation().clone());
        let mut probe = match place.map(|place| begun.swap_remove(place)) {
            Some(shot) => shot.probe,
            None => match drive.load(backend) {
                Ok(Some(loaded)) => Probe {
                    loaded,
                    start,
                    ahead: BigUint::ZERO,
                },
                Err(Error::Cancelled) => return Err(Error::Cancelled),
                Ok(None) | Err(_) => {
                    self.failed.push(backend);
                    return Ok(false);
                }
            },
        };
        let (reached, remaining) = (&probe.start + &probe.ahead, drive.remaining());
        let left = drive.generation() + &remaining - &reached;
        let request = Request {
            generations: &left,
            odd: reached.bit(0),
            deadline: Deadline::at(clock, started + allowed - spent),
            grain: None,
            report: &|_| (),
        };
        let outcome = probe.loaded.state.run(&drive.context, &request);
        if outcome.generations == left {
            (probe.loaded.can_run, self.misses) = (false, 0);
            return drive.arrive(probe.loaded, &remaining).map(|()| true);
        }
        probe.ahead += outcome.generations;
        match outcome.end {
            End::Paused => begun.push(LongShot {
                probe,
                spent: spent + clock.now() - started,
            }),
            End::Failed(Error::Cancelled) => return Err(Error::Cancelled),
            End::Failed(_) | End::Spent => self.failed.push(backend),
        }
        Ok(false)
    }

    /// The rival that would finish first. One whose cost must be measured is, once in a trial, when
    /// the job has taken longer than that would.
    fn best_rival(
        &mut self,
        drive: &mut Drive,
        able: &[usize],
        outlook: &Outlook,
        trial: &Trial,
        probes: &mut Vec<(usize, Option<Probe>)>,
    ) -> Result<Option<(usize, Rival)>, Error> {
        let mut rivals = Vec::new();
        for &backend in able {
            let Some(estimate) = drive.backends()[backend].estimate(&drive.context, outlook) else {
                continue;
            };
            let conversion = estimate.conversion * trial.node_time();
            let guess = match estimate.generation {
                Cost::Known(cost) => Some(1.0 / (cost * trial.node_time())),
                Cost::Unknown => None,
                Cost::Measure(generations) => {
                    let is_new = self.rate(backend).is_none()
                        && probes.iter().all(|probe| probe.0 != backend);
                    if is_new
                        && outlook.spent > conversion
                        && outlook.remaining > 3.0 * f64::from(generations)
                    {
                        probes.push((backend, self.probe(drive, backend, generations)?));
                    }
                    self.rate(backend)
                }
            };
            rivals.extend(guess.map(|guess| {
                let (rate, patience) = (self.rate(backend).unwrap_or(guess), estimate.patience);
                (
                    backend,
                    Rival {
                        rate,
                        guess,
                        conversion,
                        patience,
                        is_guessed: matches!(estimate.generation, Cost::Known(_)),
                    },
                )
            }));
        }
        Ok(rivals
            .into_iter()
            .min_by(|a, b| trial.finish(&a.1).total_cmp(&trial.finish(&b.1))))
    }

    fn probe(
        &mut self,
        drive: &mut Drive,
        backend: usize,
        generations: u32,
    ) -> Result<Option<Probe>, Error> {
        let (clock, start) = (drive.context.clock, drive.generation().clone());
        let mut loaded = match drive.load(backend) {
            Ok(Some(loaded)) => loaded,
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            Ok(None) | Err(_) => return Ok(None),
        };
        let (mut ahead, mut rate) = (BigUint::ZERO, None);
        for count in [generations, 2 * generations] {
            let started = clock.now();
            let outcome = drive.run_aside(&mut loaded, &ahead, &count.into(), Deadline::NEVER);
            match outcome.end {
                End::Paused => {
                    rate = Some(approximate(&outcome.generations) / (clock.now() - started))
                }
                End::Failed(Error::Cancelled) => return Err(Error::Cancelled),
                End::Failed(_) | End::Spent => return Ok(None),
            }
            ahead += outcome.generations;
        }
        self.set_rate(backend, rate);
        Ok(Some(Probe {
            loaded,
            start,
            ahead,
        }))
    }
}

/// The first back end of `engine` that can run the rule.
fn first_able(drive: &Drive, engine: Engine) -> Result<usize, Error> {
    let mut refusal = None;
    for (index, backend) in drive.backends().iter().enumerate() {
        if engine == Engine::Auto || backend.answers_to(engine) {
            match backend.can_run(&drive.context) {
                Ok(()) => return Ok(index),
                Err(reason) => refusal = refusal.or(Some(reason)),
            }
        }
    }
    Err(Error::EngineUnsuited {
        reason: refusal.unwrap_or("it is not part of this build"),
    })
}

/// Runs the lead for half as long again as it has had, and notes its pace.
fn run_window(
    drive: &mut Drive,
    lead: usize,
    trial: &mut Trial,
    work: &mut Work,
) -> Result<(), Error> {
    let (clock, before) = (drive.context.clock, drive.remaining());
    let started = clock.now();
    let deadline = Deadline::at(clock, started + (trial.spent / 2.0).max(FIRST_LOOK));
    let stretch = drive.run(lead, deadline, None)?;
    let (seconds, remaining) = (clock.now() - started, drive.remaining());
    let done = approximate(&(before - &remaining)) + stretch.in_flight - trial.in_flight;
    *work += stretch.work;
    (trial.remaining, trial.in_flight) = (approximate(&remaining), stretch.in_flight);
    (trial.spent, trial.nodes) = (trial.spent + seconds, work.nodes);
    trial.generations += done;
    trial.lead_rate = done / seconds;
    trial.chaos_lately = stretch.work.shows_chaos();
    // Machinery that is being learnt hovers about the line, while chaos stays above it.
    trial.windows[usize::from(trial.chaos_lately)] += 1;
    trial.chaos_throughout = work.shows_chaos() && trial.windows[1] >= 3 * trial.windows[0];
    Ok(())
}

/// Turns what a paused jump has done into a shorter jump that is finished. That is mostly memoized,
/// so it is quick. Says whether it worked.
fn keep_progress(drive: &mut Drive, lead: usize, trial: &mut Trial) -> Result<bool, Error> {
    let reached = std::mem::take(&mut trial.in_flight);
    if reached < 32.0 {
        return Ok(false);
    }
    let (before, limit) = (
        drive.generation().clone(),
        BigUint::from(1_u8) << reached.log2() as u32,
    );
    let deadline = Deadline::after(drive.context.clock, trial.spent / 2.0);
    drive.run(lead, deadline, Some(limit))?;
    Ok(*drive.generation() != before)
}
