//! The layers of an apgcode: each cell has a value, and each layer shows one bit of the values.
//!
//! The value is the one that lifelib keeps for the cell, which is not always Golly's state.

use crate::rule::Dynamics;
use crate::{Rule, Variant};

/// The values of History's states. lifelib has no walls, so state 6 has a fifth layer to itself.
const HISTORY: [u16; 7] = [0, 3, 2, 11, 10, 15, 16];

/// How states and values correspond.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Layers {
    /// The value is the state.
    States,
    /// With this many states. The bit for 2 marks a dying cell, and those above it count down.
    Generations(u16),
    History,
}

impl Layers {
    /// Catagolue's layers under `rule`.
    pub fn of(rule: &Rule) -> Layers {
        match rule.dynamics() {
            // With three states, the one dying state has the value 2.
            Dynamics::Bits { .. } | Dynamics::Ranged(_) if rule.states() > 3 => {
                Layers::Generations(rule.states())
            }
            _ if rule.variant() == Some(Variant::History) => Layers::History,
            _ => Layers::States,
        }
    }

    /// The most layers that a code can have.
    pub fn count(self) -> usize {
        match self {
            Layers::Generations(_) => 10,
            _ => 8,
        }
    }

    /// The value of one of the rule's states.
    pub fn value(self, state: u8) -> u16 {
        match self {
            Layers::Generations(states) if state >= 2 => 4 * (states - u16::from(state)) - 2,
            Layers::History => HISTORY[usize::from(state)],
            _ => state.into(),
        }
    }

    /// The state that has this value, if any has.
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
