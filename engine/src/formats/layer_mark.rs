//! The comment that says which layers the apgcode in a file has.
//!
//! ```text
//! #C Layers: Catagolue
//! xq1_11_66_22
//! ```
//!
//! Codes are Catagolue's. But earlier releases wrote `.apg` files whose layers are the bits of the
//! states, and nothing in a code tells the two apart. So a file of that name keeps its old meaning
//! unless its code has this mark above it.

use std::path::Path;

use super::Format;
use crate::Rule;
use crate::objects::layers::Layers;
use crate::rule::Dynamics;

pub(super) const MARK: &str = "#C Layers: Catagolue";

/// Whether a file of this name is one whose unmarked codes keep their old meaning.
pub(super) fn is_apg_file(name: impl AsRef<Path>) -> bool {
    Format::from_path(name) == Some(Format::Apgcode)
}

/// The layers that earlier releases wrote, with or without their option for Catagolue's.
pub(super) fn unmarked_layers(rule: &Rule, catagolue: bool) -> Layers {
    match rule.dynamics() {
        _ if !catagolue => Layers::States,
        // The option took von Neumann's rules for Generations, and its files must still open.
        Dynamics::VonNeumann(_) => Layers::Generations(rule.states()),
        _ => Layers::of(rule),
    }
}

impl Rule {
    /// The line that must stand above an apgcode in a file, if its layers could be mistaken.
    pub(crate) fn apgcode_mark(&self) -> Option<&'static str> {
        let differs = |catagolue| unmarked_layers(self, catagolue) != Layers::of(self);
        (differs(false) || differs(true)).then_some(MARK)
    }
}
