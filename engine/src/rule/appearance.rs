//! How a rule asks to be shown: its lattice, and its states' colours, names and icons.

use super::Rule;
use super::error::excerpt;
use super::icons::Icon;

/// The shape of a rule's cells. Coordinates are those of the square grid on every lattice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Lattice {
    /// Squares.
    #[default]
    Square,
    /// Hexagons. Each row lies half a cell to the left of the one above it, so that a cell touches
    /// all of its eight square neighbours but the north-east and the south-west.
    Hexagonal,
    /// Triangles. A cell points down where x + y is even, and up where it is odd.
    Triangular,
}

/// Each list is empty if the rule says nothing of its kind, and may be shorter than the states.
#[derive(Default)]
pub(super) struct Appearance {
    pub(super) lattice: Lattice,
    pub(super) colors: Vec<Option<[u8; 3]>>,
    pub(super) names: Vec<Option<String>>,
    /// A set for each size, smallest first. A set starts at state 1, and its last icon repeats.
    pub(super) icons: Vec<Vec<Icon>>,
}

impl Appearance {
    /// Takes from `other` each kind of thing that it lacks.
    pub(super) fn fill_from(&mut self, other: Appearance) {
        if self.colors.is_empty() {
            self.colors = other.colors;
        }
        if self.names.is_empty() {
            self.names = other.names;
        }
        if self.icons.is_empty() {
            self.icons = other.icons;
        }
    }

    /// Gives the states from 1 up these colours, each written `0xrrggbb`.
    pub(super) fn set_live_colors(&mut self, colors: &[u32]) {
        let channels = |color: &u32| Some([16, 8, 0].map(|shift| (color >> shift) as u8));
        self.colors = [None]
            .into_iter()
            .chain(colors.iter().map(channels))
            .collect();
    }

    /// Applies a line of `@COLORS`: `state r g b`, or `r g b r g b` for a gradient over the live
    /// states. Golly ignores any other line, and a colour is no reason to refuse a rule.
    pub(super) fn read_color(&mut self, line: &str, states: u16) {
        self.colors.resize(states.into(), None);
        let words = line.split([' ', '\t', ',']).filter(|word| !word.is_empty());
        let numbers: Vec<u8> = words.map_while(|word| word.parse().ok()).take(6).collect();
        match numbers[..] {
            [_, _, _, _, _, _] => {
                let steps = (self.colors.len() - 2).max(1);
                for (step, color) in self.colors[1..].iter_mut().enumerate() {
                    *color = Some(std::array::from_fn(|i| {
                        let (from, to) = (usize::from(numbers[i]), usize::from(numbers[i + 3]));
                        ((from * (steps - step) + to * step + steps / 2) / steps) as u8
                    }));
                }
            }
            [state, red, green, blue, ..] => {
                if let Some(color) = self.colors.get_mut(usize::from(state)) {
                    *color = Some([red, green, blue]);
                }
            }
            _ => {}
        }
    }

    /// Applies a line of `@NAMES`: a state, and the rest of the line as its name.
    pub(super) fn read_name(&mut self, line: &str, states: u16) {
        self.names.resize(states.into(), None);
        if let Some((state, name)) = line.split_once([' ', '\t'])
            && let Some(slot) =
                (state.parse().ok()).and_then(|state: usize| self.names.get_mut(state))
        {
            *slot = Some(excerpt(&name.trim().replace('\t', " ")));
        }
    }
}

impl Rule {
    /// The shape in which the cells are best drawn.
    pub fn lattice(&self) -> Lattice {
        self.definition.appearance.lattice
    }

    /// The red, green and blue that the rule gives to a state, if it gives any. State 0 may have a
    /// colour too.
    pub fn color(&self, state: u8) -> Option<[u8; 3]> {
        *self.definition.appearance.colors.get(usize::from(state))?
    }

    /// What the rule calls a state, such as `electron head`. It has no control characters.
    pub fn state_name(&self, state: u8) -> Option<&str> {
        let names = &self.definition.appearance.names;
        names.get(usize::from(state))?.as_deref()
    }

    /// The icon of a state for a cell of `side` pixels: the largest that fits, or else the
    /// smallest. State 0 has none.
    pub fn icon(&self, state: u8, side: usize) -> Option<&Icon> {
        let sets = &self.definition.appearance.icons;
        let fitting = sets.iter().rfind(|set| set[0].side() <= side);
        let set = fitting.or(sets.first())?;
        set.get(usize::from(state.checked_sub(1)?)).or(set.last())
    }
}
