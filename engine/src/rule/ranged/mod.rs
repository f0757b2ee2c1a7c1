//! Rules that see past their eight neighbours, or that depend on where a cell is.
//!
//! ```text
//! "R5,C2,S33-57,B34-45" -- hrot --------+-- neighbourhood, stencil, sums --> Ranged::Sums
//! "B45/S34L" ------------- triangular --'
//! "M0,8,4,3,..." --------- margolus ---------------------------------------> Ranged::Blocks
//! ```

mod hrot;
mod margolus;
mod neighbourhood;
mod stencil;
mod sums;
#[cfg(test)]
mod tests;
mod triangular;

use super::{Definition, Dynamics, Lattice, Matrix, ORIENTATIONS};
use crate::geometry::{Grid, Topology};
pub(crate) use margolus::BlockRule;
pub(crate) use stencil::{Group, Stencil};
pub(crate) use sums::{SumRule, Sums};

/// What a rule of these families does to a cell.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Ranged {
    Sums(Box<SumRule>),
    Blocks(BlockRule),
}

/// Reads a rule without its grid, or gives `None` if it is in none of these notations. The error
/// is the cause alone.
pub(super) fn parse(text: &str) -> Option<Result<Definition, String>> {
    let text = String::from_iter(text.split_whitespace()).to_ascii_uppercase();
    (hrot::parse(&text))
        .or_else(|| margolus::parse(&text))
        .or_else(|| triangular::parse(&text))
}

impl Ranged {
    pub(crate) fn states(&self) -> u16 {
        match self {
            Ranged::Sums(rule) => rule.states,
            Ranged::Blocks(_) => 2,
        }
    }

    /// How far a cell sees along x and along y.
    pub(crate) fn range(&self) -> [i64; 2] {
        match self {
            Ranged::Sums(rule) => rule.neighbourhood.range,
            Ranged::Blocks(_) => [1, 1],
        }
    }

    /// How far past the live cells' bounds a cell can be born, along x and along y.
    pub(crate) fn growth(&self) -> [i64; 2] {
        match self {
            Ranged::Sums(rule) => rule.growth,
            Ranged::Blocks(_) => [1, 1],
        }
    }

    pub(crate) fn alternates(&self) -> bool {
        match self {
            Ranged::Sums(rule) => rule.conditions[0] != rule.conditions[1],
            Ranged::Blocks(_) => true,
        }
    }

    pub(crate) fn ignores_shift(&self, x_is_odd: bool, y_is_odd: bool) -> bool {
        match self {
            Ranged::Sums(rule) => !rule.neighbourhood.flips || x_is_odd == y_is_odd,
            Ranged::Blocks(_) => !x_is_odd && !y_is_odd,
        }
    }

    pub(super) fn is_symmetry(&self, matrix: &Matrix) -> bool {
        match self {
            Ranged::Sums(rule) => rule.neighbourhood.is_symmetry(matrix),
            // A turn about a cell moves the blocks' corners.
            Ranged::Blocks(_) => *matrix == ORIENTATIONS[0],
        }
    }

    /// Whether the rule is in a notation that Golly has.
    pub(crate) fn is_gollys(&self) -> bool {
        matches!(self, Ranged::Sums(rule) if rule.is_gollys)
    }

    /// The grid that stands for `grid`: Golly raises each side to twice the range.
    pub(super) fn fitted(&self, grid: Grid) -> Grid {
        match self.is_gollys() {
            true => grid.at_least(2 * self.range()[0] as u32),
            false => grid,
        }
    }

    /// Why the rule cannot run on `grid`, if it cannot.
    pub(crate) fn check_grid(&self, grid: &Grid) -> Result<(), &'static str> {
        let [(_, down), (across, _)] = grid.lattice();
        let torus = grid.topology() == Topology::Torus;
        if !(torus || grid.topology() == Topology::Plane) || down != 0 || across != 0 {
            Err("this rule runs only on a plane (:P) or a torus with no shift (:T)")
        } else if torus && !self.is_gollys() && (grid.width() | grid.height()) % 2 == 1 {
            Err("this rule's torus needs even sides")
        } else {
            Ok(())
        }
    }
}

fn define(name: String, rule: Ranged, lattice: Lattice) -> Definition {
    let (states, is_gollys) = (rule.states(), rule.is_gollys());
    let flashes = match &rule {
        Ranged::Sums(rule) => rule.flashes,
        Ranged::Blocks(rule) => rule.tables[0] != rule.tables[1],
    };
    let mut definition = Definition::new(name, Dynamics::Ranged(rule));
    definition.flashes = flashes;
    definition.appearance.lattice = lattice;
    if is_gollys {
        // Golly's gradient, from yellow to red.
        (definition.appearance).read_color("255 255 0 255 0 0", states);
    }
    definition
}
