//! Running a back end beside the present, which moves only if the result is taken.

use num_bigint::BigUint;

use super::drive::Drive;
use super::present::Loaded;
use crate::Error;
use crate::backends::{End, Outcome, approximate};
use crate::clock::Deadline;
use crate::tree::Tree;

pub(super) struct Probe {
    pub(super) loaded: Loaded,
    /// The generation of its cells.
    pub(super) reached: BigUint,
}

/// Any failure but a cancel only means that there is no probe.
fn tolerate<T>(outcome: Result<T, Error>) -> Result<Option<T>, Error> {
    match outcome {
        Err(Error::Cancelled) => Err(Error::Cancelled),
        outcome => Ok(outcome.ok()),
    }
}

impl Probe {
    /// The present in a state of `backend`, if that can take it.
    pub(super) fn of_present(drive: &mut Drive, backend: usize) -> Result<Option<Probe>, Error> {
        let loaded = tolerate(drive.load(backend))?.flatten();
        let reached = drive.generation().clone();
        Ok(loaded.map(|loaded| Probe { loaded, reached }))
    }

    /// The same for the cells of another generation.
    pub(super) fn of_tree(
        drive: &Drive,
        backend: usize,
        (tree, generation): &(Tree, BigUint),
    ) -> Result<Option<Probe>, Error> {
        let loaded = tolerate(drive.load_tree(backend, tree, generation))?.flatten();
        let reached = generation.clone();
        Ok(loaded.map(|loaded| Probe { loaded, reached }))
    }

    fn run(&mut self, drive: &mut Drive, generations: &BigUint, deadline: Deadline) -> Outcome {
        let ahead = &self.reached - drive.generation();
        let outcome = drive.run_aside(&mut self.loaded, &ahead, generations, deadline);
        self.reached += &outcome.generations;
        outcome
    }

    /// The cells so many generations on and their generation, unless the deadline comes first.
    pub(super) fn look_ahead(
        mut self,
        drive: &mut Drive,
        generations: &BigUint,
        deadline: Deadline,
    ) -> Result<Option<(Tree, BigUint)>, Error> {
        let outcome = self.run(drive, generations, deadline);
        if outcome.end == End::Failed(Error::Cancelled) {
            return Err(Error::Cancelled);
        } else if outcome.generations == BigUint::ZERO {
            return Ok(None);
        }
        let tree = tolerate(self.loaded.state.to_tree(&drive.context))?;
        Ok(tree.map(|tree| (tree, self.reached)))
    }

    /// Generations a second, unless it gives up. It runs for `generations`, and then for twice as many
    /// as before: once at least, and until about so many `seconds` are gone. The last run counts.
    pub(super) fn measure(
        &mut self,
        drive: &mut Drive,
        generations: u32,
        seconds: f64,
    ) -> Result<Option<f64>, Error> {
        let (clock, mut count, mut rate) = (drive.context.clock, BigUint::from(generations), None);
        let (target, first) = (drive.generation() + drive.remaining(), clock.now());
        for round in 0.. {
            let started = clock.now();
            let is_enough = round >= 2 && started - first > seconds / 2.0;
            if is_enough || &self.reached + &count >= target {
                break;
            }
            let outcome = self.run(drive, &count, Deadline::NEVER);
            match outcome.end {
                End::Paused => {}
                End::Failed(Error::Cancelled) => return Err(Error::Cancelled),
                End::Failed(_) | End::Spent => return Ok(None),
            }
            rate = Some(approximate(&outcome.generations) / (clock.now() - started));
            count *= 2_u8;
        }
        Ok(rate)
    }
}
