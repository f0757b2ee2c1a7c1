//! A rule of range 1 whose transitions are filled in as Hashlife comes to need them.
//!
//! The rule's *owner*, the [metacells](super::metacells) back end, writes the tables, and Hashlife
//! only reads them. Where they lack a transition it leaves a [question](Questions), and pauses for
//! the owner to answer.
//!
//! Hashlife also lists each 2x2 of states that it steps and that the owner has not *vouched* for, that
//! is, proved. It does not wait for that, so the owner must prove them before it uses a result.

use ahash::{AHashMap, AHashSet};
use parking_lot::{Mutex, RwLock, RwLockReadGuard};

/// A state. Zero is empty, and stays so among empty neighbours.
pub(super) type StateId = u32;
/// 2x2 states, in row order.
pub(super) type Window = [StateId; 4];
/// The outcomes of a state and of its eight neighbours, in row order.
pub(super) type Neighbourhood = [StateId; 9];

#[derive(Default)]
pub(crate) struct LearnedRule {
    pub(super) tables: RwLock<Tables>,
    pub(super) questions: Mutex<Questions>,
}

#[derive(Default)]
pub(super) struct Tables {
    /// For each state, its *outcome*: all of it that bears on the next generation. Many states have
    /// the same, which keeps the transitions few.
    pub(super) outcomes: Vec<StateId>,
    pub(super) transitions: AHashMap<Neighbourhood, StateId>,
    pub(super) vouched: AHashSet<Window>,
}

/// What Hashlife has not found in the tables. The lists may have repeats.
#[derive(Default)]
pub(super) struct Questions {
    pub(super) neighbourhoods: Vec<Neighbourhood>,
    pub(super) windows: Vec<Window>,
}

/// One thread's use of the tables, for a batch of base cases.
pub(super) struct Lookup<'a> {
    tables: RwLockReadGuard<'a, Tables>,
    questions: &'a Mutex<Questions>,
}

impl LearnedRule {
    /// The work of looking up one base case.
    pub(super) const STEP_WORK: f64 = 200.0;

    pub(super) fn lookup(&self) -> Lookup<'_> {
        Lookup {
            tables: self.tables.read(),
            questions: &self.questions,
        }
    }
}

impl Lookup<'_> {
    /// The centre of four windows, after no generation or one, if the tables can tell.
    pub(super) fn centre(&mut self, square: [&Window; 4], generations: u32) -> Option<Window> {
        let states: [StateId; 16] = std::array::from_fn(|place| {
            let (x, y) = (place % 4, place / 4);
            square[y / 2 * 2 + x / 2][y % 2 * 2 + x % 2]
        });
        let window = |first: usize| [0, 1, 4, 5].map(|place| states[first + place]);
        if generations == 0 {
            return Some(window(5));
        }
        let outcomes = states.map(|state| self.tables.outcomes[state as usize]);
        let next = [0, 1, 4, 5].map(|first| {
            let around = [0, 1, 2, 4, 5, 6, 8, 9, 10].map(|place| outcomes[first + place]);
            let next = self.tables.transitions.get(&around).copied();
            if next.is_none() {
                self.questions.lock().neighbourhoods.push(around);
            }
            next
        });
        let centre = [next[0]?, next[1]?, next[2]?, next[3]?];
        for window in [0, 1, 2, 4, 5, 6, 8, 9, 10].map(window) {
            if !self.tables.vouched.contains(&window) {
                self.questions.lock().windows.push(window);
            }
        }
        Some(centre)
    }
}
