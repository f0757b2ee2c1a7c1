//! Guessing a trajectory from an earlier one, without running anything.
//!
//! Tiles differ in much that their neighbours never feel, such as the remains of their last state. So
//! a tile most likely does the same again among neighbours that send the same signals. That spares
//! nine guesses in ten. Like any guess, it must still be proved.

use ahash::AHashMap;

use super::trajectory::{self, Signals};
use crate::Error;
use crate::backends::backend::{Context, Counts};
use crate::backends::hashlife::{Steps, Windows};
use crate::backends::learned::StateId;
use crate::clock::Deadline;
use crate::tree::NodeId;

/// A tile, and a hash of what its neighbours send.
pub(super) type Case = (NodeId, u64);

/// The trajectories guessed so far, by case. Its node ids stay valid because the automaton holds them.
#[derive(Default)]
pub(super) struct Analogies {
    signals: AHashMap<NodeId, Signals>,
    trajectories: AHashMap<Case, StateId>,
}

impl Analogies {
    /// Finds the signals of those tiles that are new. Returns false if it had to pause first.
    pub(super) fn learn_signals(
        &mut self,
        context: &Context,
        deadline: Deadline,
        period: Steps,
        tiles: impl Iterator<Item = NodeId>,
        counts: &mut Counts,
    ) -> Result<bool, Error> {
        let mut new = Vec::from_iter(tiles.filter(|tile| !self.signals.contains_key(tile)));
        if new.is_empty() {
            return Ok(true);
        }
        new.sort_unstable();
        new.dedup();
        let find =
            |windows: &mut Windows| Ok((trajectory::signals(windows, period, &new)?, Vec::new()));
        let Some((signals, _)) = period.run(context, deadline, counts, find)? else {
            return Ok(false);
        };
        self.signals.extend(new.into_iter().zip(signals));
        Ok(true)
    }

    /// The case of the middle one of 3x3 tiles, whose signals are known.
    pub(super) fn case(&self, tiles: &[NodeId; 9]) -> Case {
        let neighbours = (0..9).filter(|&place| place != 4);
        let sent = neighbours.map(|place| self.signals[&tiles[place]]);
        (
            tiles[4],
            sent.fold(0, |hash: u64, signal| {
                hash.rotate_left(7).wrapping_add(signal)
            }),
        )
    }

    pub(super) fn trajectory(&self, case: Case) -> Option<StateId> {
        self.trajectories.get(&case).copied()
    }

    pub(super) fn note(&mut self, tiles: &[NodeId; 9], trajectory: StateId) {
        self.trajectories.insert(self.case(tiles), trajectory);
    }
}
