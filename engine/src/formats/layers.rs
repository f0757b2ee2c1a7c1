//! The number whose bits are a cell's layers in an apgcode.

use crate::rule::Dynamics;
use crate::{Rule, Variant};

/// The values of History's states 0 to 5. lifelib has no state 6.
const HISTORY: [u16; 6] = [0, 3, 2, 11, 10, 15];

/// Ours is the state itself. Catagolue's is the value that lifelib keeps for it.
#[derive(Clone, Copy)]
pub(super) enum Layers {
    States,
    /// With this many states. The bit for 2 marks a dying cell, and those above it count down.
    Generations(u16),
    History,
}

impl Layers {
    pub fn of(rule: &Rule, as_catagolue: bool) -> Layers {
        match (rule.variant(), rule.dynamics()) {
            _ if !as_catagolue => Layers::States,
            (Some(Variant::History), _) => Layers::History,
            (Some(_), _) | (_, Dynamics::Table(_)) => Layers::States,
            _ => Layers::Generations(rule.states()),
        }
    }

    /// The most layers that a code can have.
    pub fn count(self) -> usize {
        match self {
            Layers::Generations(_) => 10,
            _ => 8,
        }
    }

    pub fn value(self, state: u8) -> Option<u16> {
        match self {
            Layers::Generations(states) if state >= 2 => Some(4 * (states - u16::from(state)) - 2),
            Layers::History => HISTORY.get(usize::from(state)).copied(),
            _ => Some(state.into()),
        }
    }

    pub fn state(self, value: u16) -> Option<u8> {
        let state = match self {
            Layers::Generations(states) if value >= 2 => {
                let state = states.checked_sub(value / 4 + 1)?;
                (value % 4 == 2 && state >= 2).then_some(state)?
            }
            Layers::History => HISTORY.iter().position(|&known| known == value)? as u16,
            _ => value,
        };
        state.try_into().ok()
    }
}
