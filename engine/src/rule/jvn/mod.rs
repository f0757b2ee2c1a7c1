//! John von Neumann's rule of 29 states, and Renato Nobili's and Tim Hutton's of 32.
//!
//! | States | Kind | Does |
//! |---|---|---|
//! | 0 | Ground | A signal makes it sensitized |
//! | 1 to 8 | Sensitized | Reads a train of signals, and becomes the cell that they spell |
//! | 9 to 16 | Ordinary arrow, quiet then excited | Passes a signal on; kills a special arrow |
//! | 17 to 24 | Special arrow, quiet then excited | Passes a signal on; kills the other kinds |
//! | 25 to 28 | Confluent | The AND of its ordinary inputs, a generation late |
//! | 29 to 31 | Crossing | Excited across, upright, or both: not in von Neumann's rule |
//!
//! Arrows come in fours: east, north, west, south. Where the authors' descriptions are silent, as
//! when two arrows write one cell, the cells are those that `bgolly` gives.

mod looks;

use super::{Definition, Dynamics};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Author {
    VonNeumann,
    /// Adds crossings, and a confluent cell with no output that holds its state.
    Nobili,
    /// Has crossings, and makes one ordinary wire an arm that writes in any direction and retracts.
    Hutton,
}

impl Author {
    pub(crate) fn states(self) -> u16 {
        if self == Author::VonNeumann { 29 } else { 32 }
    }

    /// The next state of a cell with these neighbours: east, north, west and south.
    pub(crate) fn next(self, state: u8, neighbours: [u8; 4]) -> u8 {
        let cell = Cell {
            state,
            ..Cell::default()
        };
        let seen = (0..)
            .zip(neighbours)
            .fold(cell, |cell, (side, other)| cell.see(side, other));
        seen.next(self)
    }
}

const GROUND: u8 = 0;
const SENSITIZED: u8 = 1;
const ORDINARY: u8 = 9;
const SPECIAL: u8 = 17;
/// Added to a quiet arrow.
const EXCITED: u8 = 4;
/// Add 1 if it will be excited next, and 2 if it is now.
const CONFLUENT: u8 = 25;
const CROSSING: u8 = 29;

/// What ground and each sensitized state become with no signal, and with one.
const GROWTH: [[u8; 9]; 2] = [
    [0, 2, 4, 6, 8, 12, 18, 20, 9],
    [1, 3, 5, 7, 11, 17, 19, 25, 10],
];
/// The same under Hutton's rule, for a cell that has lost the arm which was writing it.
const ABANDONED: [u8; 9] = [0, 2, 4, 6, 8, 7, 17, 15, 8];

/// Sets of directions have a bit for each.
const ACROSS: u8 = 0b0101;
const UPRIGHT: u8 = 0b1010;

/// An arrow's direction.
fn heading(arrow: u8) -> u8 {
    (arrow - ORDINARY) % 4
}

fn is_arrow(state: u8) -> bool {
    (ORDINARY..CONFLUENT).contains(&state)
}

/// A cell, and what matters about its neighbours. Each set has the directions in which something
/// travels into the cell.
#[derive(Clone, Copy, Default)]
struct Cell {
    state: u8,
    ordinary_arrows: u8,
    ordinary_signals: u8,
    special_signals: u8,
    confluent_signals: u8,
    /// How many arrows point at it, and how many elsewhere.
    inputs: u8,
    outputs: u8,
    /// For an arrow, the state that it points at.
    ahead: u8,
}

impl Cell {
    /// Takes in the neighbour that lies in the direction `side`.
    fn see(mut self, side: u8, neighbour: u8) -> Cell {
        let inwards = (side + 2) % 4;
        let bit = 1 << inwards;
        if is_arrow(neighbour) && heading(neighbour) == inwards {
            self.inputs += 1;
            self.ordinary_arrows |= bit * u8::from(neighbour < SPECIAL);
            self.ordinary_signals |= bit * u8::from(neighbour == ORDINARY + EXCITED + inwards);
            self.special_signals |= bit * u8::from(neighbour == SPECIAL + EXCITED + inwards);
        } else if is_arrow(neighbour) {
            self.outputs += 1;
        }
        let emits = matches!(neighbour, 27 | 28 | 31) || neighbour == CROSSING + side % 2;
        self.confluent_signals |= bit * u8::from(emits);
        if is_arrow(self.state) && heading(self.state) == side {
            self.ahead = neighbour;
        }
        self
    }

    fn next(self, author: Author) -> u8 {
        match self.state {
            ..ORDINARY if author == Author::Hutton => self.written_by_arm(),
            ..ORDINARY => {
                let signal = self.ordinary_signals | self.special_signals != 0;
                GROWTH[usize::from(signal)][usize::from(self.state)]
            }
            ORDINARY..SPECIAL => self.ordinary_arrow(author),
            SPECIAL..CONFLUENT => self.special_arrow(author),
            CONFLUENT.. => self.confluent(author),
        }
    }

    /// Whether an arrow takes in any of these: it takes nothing from the cell that it points at.
    fn receives(self, directions: u8) -> bool {
        directions & !(1 << ((heading(self.state) + 2) % 4)) != 0
    }

    /// The end of Hutton's arm is an excited ordinary arrow for a 1 and a special one for a 0. What
    /// it writes is turned as the arm is.
    fn written_by_arm(self) -> u8 {
        let (signals, state) = (self.ordinary_signals | self.special_signals, self.state);
        if signals == 0 {
            return ABANDONED[usize::from(state)];
        }
        let (turn, one) = (signals.trailing_zeros() as u8, self.ordinary_signals != 0);
        match GROWTH[usize::from(one)][usize::from(state)] {
            GROUND => ORDINARY + turn,
            SPECIAL if self.special_signals >> turn & 1 == 1 => CONFLUENT + turn,
            next if is_arrow(next) => next - heading(next) + (heading(next) + turn) % 4,
            next => next,
        }
    }

    fn ordinary_arrow(self, author: Author) -> u8 {
        if self.special_signals != 0 {
            return GROUND;
        }
        let quiet = ORDINARY + heading(self.state);
        let fed = self.receives(self.ordinary_signals | self.confluent_signals);
        let usual = quiet + EXCITED * u8::from(fed);
        if author != Author::Hutton {
            return usual;
        }
        match (self.state != quiet, self.ahead, fed) {
            // The cell ahead is written, or is about to be, and a further signal retracts the arm.
            (_, 8 | 17..=20, true) | (true, 4, true) | (false, 5, true) => GROUND,
            // A confluent cell is about to be written; a further signal writes on in this cell.
            (true, 7, true) => SENSITIZED,
            (true, 7, false) => GROUND,
            (true, 0..=3, false) => SPECIAL + EXCITED + heading(self.state),
            _ => usual,
        }
    }

    fn special_arrow(self, author: Author) -> u8 {
        let (quiet, ordinary) = (
            SPECIAL + heading(self.state),
            ORDINARY + heading(self.state),
        );
        let killed = self.ordinary_signals != 0;
        if author == Author::Hutton && self.state != quiet {
            let ends_an_arm = self.receives(self.ordinary_arrows);
            match self.ahead {
                GROUND if self.receives(self.ordinary_signals | self.confluent_signals) => {
                    return quiet + EXCITED * u8::from(self.receives(self.special_signals));
                }
                1..=4 if ends_an_arm => return EXCITED + if killed { ordinary } else { quiet },
                5..=8 if ends_an_arm && !killed => return ordinary,
                _ => {}
            }
        }
        match killed {
            true => GROUND,
            false => {
                let fed = self.receives(self.special_signals | self.confluent_signals);
                quiet + EXCITED * u8::from(fed)
            }
        }
    }

    fn confluent(self, author: Author) -> u8 {
        if self.special_signals != 0 {
            return GROUND;
        }
        let (arrows, signals) = (self.ordinary_arrows, self.ordinary_signals);
        let crosses = match author {
            Author::VonNeumann => false,
            Author::Nobili => self.outputs == 2 && arrows & ACROSS != 0 && arrows & UPRIGHT != 0,
            Author::Hutton => {
                self.state >= CROSSING
                    || (self.state, self.inputs, self.outputs) == (CONFLUENT, 2, 2)
            }
        };
        if crosses {
            let axes = u8::from(signals & ACROSS != 0) + 2 * u8::from(signals & UPRIGHT != 0);
            return if axes == 0 {
                CONFLUENT
            } else {
                CROSSING + axes - 1
            };
        }
        let fed = arrows != 0 && signals == arrows;
        if author == Author::Nobili && self.outputs == 0 && !fed && self.state < CROSSING {
            return self.state;
        }
        CONFLUENT + u8::from(fed) + 2 * u8::from(matches!(self.state, 26 | 28))
    }
}

/// The rule of this name, in lower case and without hyphens.
pub(super) fn named(key: &str) -> Option<Definition> {
    let (name, author) = match key {
        "jvn29" => ("JvN29", Author::VonNeumann),
        "nobili32" | "jvn32" => ("Nobili32", Author::Nobili),
        "hutton32" | "modjvn32" => ("Hutton32", Author::Hutton),
        _ => return None,
    };
    let mut definition = Definition::new(name.into(), Dynamics::VonNeumann(author));
    looks::describe(&mut definition.appearance, author.states() as u8);
    Some(definition)
}
