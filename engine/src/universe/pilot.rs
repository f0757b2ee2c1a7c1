//! `Engine::Auto`: choosing between the engines while they run.
//!
//! The cost of tiles can be foreseen, and that of Hashlife cannot. Nor are the risks equal: on
//! chaos Hashlife takes two or three times as long as tiles, while elsewhere it can be faster by any
//! factor. So Hashlife starts on the whole jump, and is paused now and then to compare its pace with
//! the tiles'. It gets some patience, since it is slow until it has seen the pattern's parts once,
//! but little where it finds that nothing repeats. If it is still behind, tiles run for a while,
//! twice as long each time, and then Hashlife gets another trial. A trial also looks once for glider
//! streams (see `flying`).

use std::time::{Duration, Instant};

use num_bigint::BigUint;

use super::advance::{Run, approximate};
use super::trial::Trial;
use crate::Error;
use crate::backends::tiles::Survey;

/// A jump that Hashlife finishes within this many seconds is not worth a survey.
const FIRST_LOOK: f64 = 200e-6;

/// Each pause costs a descent of the tree, which is too dear for a count of more binary digits.
const MOST_PILOTED_BITS: u64 = 1000;

/// What has been learnt so far. It outlives a call, so that many small steps add up.
#[derive(Default)]
pub(super) struct Pilot {
    /// How long tiles may run before the next trial.
    credit: f64,
    /// How long tiles have run since Hashlife last won, and their latest generations a second.
    tile_time: f64,
    tile_rate: Option<f64>,
}

pub(super) fn after(seconds: f64) -> Option<Instant> {
    Instant::now().checked_add(Duration::try_from_secs_f64(seconds).ok()?)
}

impl Run<'_> {
    pub(super) fn on_either(&mut self) -> Result<(), Error> {
        if self.remaining().bits() > MOST_PILOTED_BITS && self.universe.rule().grid().is_none() {
            return self.only_hashlife();
        }
        while !self.is_done() {
            if self.universe.pilot.credit <= 0.0 {
                self.try_hashlife()?;
                continue;
            }
            let (started, before) = (Instant::now(), self.remaining());
            match self.on_tiles(after(self.universe.pilot.credit)) {
                Err(Error::OutOfMemory { .. } | Error::EngineUnsuited { .. }) => {
                    return self.only_hashlife();
                }
                outcome => outcome?,
            }
            let (seconds, done) = (started.elapsed().as_secs_f64(), before - self.remaining());
            let pilot = &mut self.universe.pilot;
            pilot.credit -= seconds;
            pilot.tile_time += seconds;
            pilot.tile_rate = Some(approximate(&done) / seconds);
        }
        Ok(())
    }

    fn only_hashlife(&mut self) -> Result<(), Error> {
        self.universe.pilot = Pilot::default();
        self.universe.drop_tiles();
        self.on_hashlife(None, None)
    }

    /// Runs Hashlife until it is done, or has fallen behind and given the tiles credit.
    fn try_hashlife(&mut self) -> Result<(), Error> {
        let (started, first_counts) = (Instant::now(), self.universe.hashlife.counts);
        let (mut survey, mut scanned) = (None, false);
        let mut trial = Trial {
            unbounded: self.universe.rule().grid().is_none(),
            tile_time: self.universe.pilot.tile_time,
            measured_tile_rate: self.universe.pilot.tile_rate,
            ..Trial::default()
        };
        loop {
            match self.run_window(&mut trial) {
                // The tiles that wait for the end of the trial may be what fills the memory.
                Err(Error::OutOfMemory { .. }) if self.universe.tiles.is_some() => {
                    return self.only_hashlife();
                }
                outcome => outcome?,
            }
            if self.is_done() {
                self.universe.pilot = Pilot::default();
                return Ok(());
            }
            let size = *survey.get_or_insert_with(|| Survey::of(self.universe.tree()));
            if size.bytes() > self.universe.heap.limit() as f64 / 2.0 {
                return self.only_hashlife();
            }
            let counts = self.universe.hashlife.counts;
            (trial.spent, trial.tiles) = (started.elapsed().as_secs_f64(), size.tiles);
            trial.nodes = counts.nodes - first_counts.nodes;
            trial.chaos_throughout = counts.show_chaos_since(first_counts);

            if !scanned && trial.is_worth_a_scan() && self.may_fly() {
                let generation = self.universe.generation().clone();
                self.race_flight(trial.spent)?;
                if *self.universe.generation() != generation {
                    return Ok(());
                }
                scanned = true;
            } else if trial.is_lost() {
                let (credit, tile_rate) = (trial.credit(), trial.tile_rate());
                if trial.is_worth_keeping() && self.keep_progress(trial.spent)? {
                    // The pattern may have outgrown the figures that it was judged by.
                    trial.tiles = survey.insert(Survey::of(self.universe.tree())).tiles;
                    if trial.expected_hash_rate() >= trial.guessed_tile_rate().min(tile_rate) {
                        trial.measured_tile_rate = None;
                        continue;
                    }
                }
                self.abandon_jump();
                self.universe.pilot.credit = credit;
                return Ok(());
            }
        }
    }

    /// Runs Hashlife for half as long again as it has had, and notes its pace.
    fn run_window(&mut self, trial: &mut Trial) -> Result<(), Error> {
        let (started, counts) = (Instant::now(), self.universe.hashlife.counts);
        let (before, in_flight) = (self.remaining(), self.in_flight());
        self.on_hashlife(after((trial.spent / 2.0).max(FIRST_LOOK)), None)?;
        let remaining = self.remaining();
        (trial.remaining, trial.in_flight) = (approximate(&remaining), self.in_flight());
        let done = approximate(&(before - remaining)) + trial.in_flight - in_flight;
        trial.generations += done;
        trial.hash_rate = done / started.elapsed().as_secs_f64();
        trial.chaos_lately = self.universe.hashlife.counts.show_chaos_since(counts);
        Ok(())
    }

    /// Turns what a paused jump has done into a shorter jump that is finished. That is mostly
    /// memoized, so it is quick. Says whether it worked.
    fn keep_progress(&mut self, spent: f64) -> Result<bool, Error> {
        let reached = self.in_flight();
        if reached < 32.0 {
            return Ok(false);
        }
        self.abandon_jump();
        let before = self.universe.generation().clone();
        self.on_hashlife(
            after(spent / 2.0),
            Some(BigUint::from(1_u8) << reached.log2() as u32),
        )?;
        self.abandon_jump();
        Ok(*self.universe.generation() != before)
    }
}
