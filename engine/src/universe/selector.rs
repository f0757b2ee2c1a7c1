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
//! A pattern may change its nature in the middle of one long jump, as when a glider stream turns
//! back along itself. So rivals are measured again from time to time, on the cells that the jump has
//! come to.

use num_bigint::BigUint;

use super::drive::Drive;
use super::long_shots::{LongShots, Verdict};
use super::probe::Probe;
use super::trial::{Rival, Trial};
use crate::backends::{Cost, Outlook, Work, approximate};
use crate::clock::Deadline;
use crate::{Engine, Error};

/// A jump that the lead finishes within this many seconds is not worth a look at the pattern.
const FIRST_LOOK: f64 = 200e-6;
/// Each pause costs a descent of the tree, which is too dear for a count of more binary digits.
const MOST_COMPARED_BITS: u64 = 1000;
/// A rival is measured for about this share of the time that the job has taken.
const MEASURING_SHARE: f64 = 1.0 / 24.0;
/// That is done again when the job has taken so many times as long as it had, and so many times as long
/// as the rival takes to load.
const MEASURING_INTERVAL: f64 = 2.0;
const REMEASURING_MARGIN: f64 = 8.0;
/// A rival that has refused the pattern is not asked again before the job has taken these seconds.
const AFTER_REFUSAL: f64 = 0.4;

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
    /// The long shots that have begun since one last won, in any job.
    misses: u8,
}

/// A rival that has been measured in this trial.
struct Measured {
    backend: usize,
    /// When the job has taken this long, it is measured again.
    due: f64,
    probe: Option<Probe>,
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
        let mut long_shots = LongShots::default();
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
        long_shots: &mut LongShots,
    ) -> Result<(), Error> {
        let clock = drive.context.clock;
        let (mut squares, mut measured, mut work) = (None, Vec::new(), Work::default());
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
            let able = self.able_rivals(drive, lead);
            if able.is_empty() {
                return self.run_alone(drive, lead);
            }
            let size = match squares.filter(|_| before == *drive.generation()) {
                Some(size) => size,
                None => *squares.insert(drive.snapshot()?.tree().occupied_squares()),
            };
            trial.squares = size;
            let outlook = trial.outlook();
            if self.try_long_shots(drive, &able, &outlook, long_shots)? {
                self.forget();
                return Ok(());
            }
            for &backend in &able {
                self.measure(drive, [lead, backend], (&outlook, &trial), &mut measured)?;
            }
            let Some((backend, rival)) = self.best_rival(drive, &able, &outlook, &trial) else {
                continue;
            };
            if !trial.is_lost(&rival) {
                continue;
            }
            let credit = trial.credit(&rival);
            let mut probes = measured.drain(..).filter_map(|measured| measured.probe);
            let probe = probes.find(|probe| probe.loaded.backend == backend);
            drop(probes);
            if let Some(probe) = probe.filter(|probe| probe.reached > *drive.generation()) {
                let ahead = probe.reached - drive.generation();
                drive.arrive(probe.loaded, &ahead)?;
            } else if trial.is_worth_keeping(&rival) {
                let started = clock.now();
                if keep_progress(drive, lead, &mut trial)? {
                    // The pattern may have outgrown the figures that it was judged by.
                    let now = *squares.insert(drive.snapshot()?.tree().occupied_squares());
                    if trial.expected_lead_rate(&rival) >= rival.rate * (size / now).min(1.0) {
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

    fn able_rivals(&self, drive: &Drive, lead: usize) -> Vec<usize> {
        (lead + 1..drive.backends().len())
            .filter(|rival| !self.failed.contains(rival))
            .filter(|&rival| drive.backends()[rival].can_run(&drive.context).is_ok())
            .collect()
    }

    /// Gives the long shots their time. Says whether one has reached the target.
    fn try_long_shots(
        &mut self,
        drive: &mut Drive,
        able: &[usize],
        outlook: &Outlook,
        long_shots: &mut LongShots,
    ) -> Result<bool, Error> {
        for &backend in able {
            let estimate = drive.backends()[backend].estimate(&drive.context, outlook);
            if let Some(estimate) = estimate
                && let Cost::Unknown = estimate.generation
            {
                let times = (estimate.patience, outlook.spent);
                match long_shots.run(drive, backend, times, &mut self.misses)? {
                    Verdict::Won => return Ok(true),
                    Verdict::Open => {}
                    Verdict::Lost => self.failed.push(backend),
                }
            }
        }
        Ok(false)
    }

    /// Measures a rival that asks for it, once the job has taken longer than that would.
    fn measure(
        &mut self,
        drive: &mut Drive,
        [lead, backend]: [usize; 2],
        (outlook, trial): (&Outlook, &Trial),
        measured: &mut Vec<Measured>,
    ) -> Result<(), Error> {
        let interval = MEASURING_INTERVAL * outlook.spent;
        let last = measured.iter().position(|last| last.backend == backend);
        // How many times as long as the conversion the job must have taken.
        let margin = match last {
            Some(last) if outlook.spent > measured[last].due => REMEASURING_MARGIN,
            Some(_) => return Ok(()),
            None if self.rate(backend).is_none() => 1.0,
            // Its own turn has just measured it.
            None => {
                let (due, probe) = (interval, None);
                measured.push(Measured {
                    backend,
                    due,
                    probe,
                });
                return Ok(());
            }
        };
        let node_time = margin * trial.node_time();
        let Some(count) = generations_to_measure(drive, backend, outlook, node_time) else {
            return Ok(());
        };
        let seconds = MEASURING_SHARE * outlook.spent;
        let mut later = None;
        if let Some(part) = finished_part(trial.in_flight) {
            let deadline = Deadline::after(drive.context.clock, 2.0 * seconds);
            if let Some(probe) = Probe::of_present(drive, lead)? {
                later = probe.look_ahead(drive, &part, deadline)?;
            }
            later.take_if(|(tree, _)| {
                let squares = tree.occupied_squares();
                let outlook = Outlook {
                    squares,
                    ..*outlook
                };
                generations_to_measure(drive, backend, &outlook, node_time).is_none()
            });
            if let (Some(last), None) = (last, &later) {
                measured[last].due = interval;
                return Ok(());
            }
        }
        measured.retain(|last| last.backend != backend);
        let mut probe = match later {
            Some(later) => Probe::of_tree(drive, backend, &later)?,
            None => Probe::of_present(drive, backend)?,
        };
        let rate = match &mut probe {
            Some(probe) => probe.measure(drive, count, seconds)?,
            None => None,
        };
        self.set_rate(backend, rate);
        measured.push(Measured {
            backend,
            due: interval.max(if rate.is_some() { 0.0 } else { AFTER_REFUSAL }),
            probe: probe.filter(|_| rate.is_some()),
        });
        Ok(())
    }

    /// The rival that would finish first.
    fn best_rival(
        &self,
        drive: &Drive,
        able: &[usize],
        outlook: &Outlook,
        trial: &Trial,
    ) -> Option<(usize, Rival)> {
        let rival = |&backend: &usize| {
            let estimate = drive.backends()[backend].estimate(&drive.context, outlook)?;
            let guess = match estimate.generation {
                Cost::Known(cost) => 1.0 / (cost * trial.node_time()),
                Cost::Measure(_) => self.rate(backend)?,
                Cost::Unknown => return None,
            };
            let rival = Rival {
                rate: self.rate(backend).unwrap_or(guess),
                conversion: estimate.conversion * trial.node_time(),
                patience: estimate.patience,
                is_even: outlook.novel && self.rate(backend).is_some(),
                learns: drive.backends()[backend].learns(),
                is_guessed: matches!(estimate.generation, Cost::Known(_)),
            };
            Some((backend, rival))
        };
        let rivals = able.iter().filter_map(rival);
        rivals.min_by(|a, b| trial.finish(&a.1).total_cmp(&trial.finish(&b.1)))
    }
}

/// The generations for which a rival asks to be timed, if the job has taken longer than its
/// conversion would, at so many seconds a node.
fn generations_to_measure(
    drive: &Drive,
    backend: usize,
    outlook: &Outlook,
    node_time: f64,
) -> Option<u32> {
    let estimate = drive.backends()[backend].estimate(&drive.context, outlook)?;
    let Cost::Measure(generations) = estimate.generation else {
        return None;
    };
    let is_worth_it = outlook.spent > estimate.conversion * node_time
        && outlook.remaining > 3.0 * f64::from(generations);
    is_worth_it.then_some(generations)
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
    trial.novelty = work.shows_novelty() && stretch.work.shows_novelty();
    trial.chaos_lately = stretch.work.shows_chaos();
    // Machinery that is being learnt hovers about the line, while chaos stays above it.
    trial.windows[usize::from(trial.chaos_lately)] += 1;
    trial.chaos_throughout = work.shows_chaos() && trial.windows[1] >= 3 * trial.windows[0];
    Ok(())
}

/// The longest jump whose results a paused one has memoized, unless that is too short to matter.
fn finished_part(in_flight: f64) -> Option<BigUint> {
    (in_flight >= 32.0).then(|| BigUint::from(1_u8) << in_flight.log2() as u32)
}

/// Turns what a paused jump has done into a shorter jump that is finished. That is mostly memoized,
/// so it is quick. Says whether it worked.
fn keep_progress(drive: &mut Drive, lead: usize, trial: &mut Trial) -> Result<bool, Error> {
    let Some(limit) = finished_part(std::mem::take(&mut trial.in_flight)) else {
        return Ok(false);
    };
    let before = drive.generation().clone();
    let deadline = Deadline::after(drive.context.clock, trial.spent / 2.0);
    drive.run(lead, deadline, Some(limit))?;
    Ok(*drive.generation() != before)
}
