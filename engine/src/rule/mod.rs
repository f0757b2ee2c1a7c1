//! Rules: their spellings, Golly's rule files, and the two forms that both compile to.
//!
//! ```text
//! "B3/S23", "/2/3", "MAP..." -- notation, hensel ------------------> Dynamics::Bits
//! "Codd" -- search -- file -+-- tree ------------------- decision -> Dynamics::Table
//!                           `-- table -- list -+- compile ------------^
//!                                              `- scan ---------------'
//! ```

mod builtin;
mod compile;
mod decision;
mod error;
mod file;
mod hensel;
mod invariance;
mod list;
mod notation;
mod scan;
mod search;
mod section;
mod table;
mod tree;

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use crate::geometry::Grid;
pub(crate) use decision::{DecisionTree, Layer};
pub use error::RuleError;
pub(crate) use invariance::{Matrix, ORIENTATIONS, turned};

/// The longest rule string, in bytes. The longest canonical one has under 200.
const MAX_RULE_LENGTH: usize = 1000;

/// What a rule does to a cell.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Dynamics {
    /// Two states, or Generations.
    Bits {
        /// Whether a cell in state 0 or 1 is in state 1 next, by the parity of the generation and
        /// then by its neighbourhood. From high to low the index's bits are nw n ne w c e sw s se,
        /// each set where that cell is in state 1. B0 is already emulated, so entry 0 is false.
        /// The two tables are equal unless the rule alternates.
        tables: Box<[[bool; 512]; 2]>,
        states: u16,
    },
    /// Any rule under which nothing grows from an empty neighbourhood.
    Table(Arc<Transitions>),
}

/// The transitions of a rule file.
#[derive(PartialEq, Eq)]
pub(crate) enum Transitions {
    Tree(DecisionTree),
    /// Slower, for the rare table whose tree is too large.
    List(Box<scan::Scanner>),
}

impl Transitions {
    pub(crate) fn states(&self) -> u16 {
        match self {
            Transitions::Tree(tree) => tree.states(),
            Transitions::List(scanner) => scanner.states(),
        }
    }

    /// The next state of the middle one of nine cells in row order.
    pub(crate) fn next(&self, cells: [u8; 9]) -> u8 {
        match self {
            Transitions::Tree(tree) => tree.next(cells),
            Transitions::List(scanner) => scanner.next(cells),
        }
    }
}

impl fmt::Debug for Transitions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Transitions({} states)", self.states())
    }
}

/// A rule without its grid.
#[derive(PartialEq, Eq)]
struct Definition {
    name: String,
    dynamics: Dynamics,
    /// By state; may be short.
    colors: Vec<Option<[u8; 3]>>,
}

/// A cellular automaton's rule, and the bounded grid that it runs on, if any. Cheap to clone.
///
/// Parsing takes Golly's notations and the built-in names, and reads no file; [`Rule::find`] also
/// looks for `.rule` files. A rule displays in the spelling that Golly gives it.
///
/// ```
/// use hashlife_engine::Rule;
///
/// let rule: Rule = "highlife:t100".parse()?;
/// assert_eq!(rule.to_string(), "B36/S23:T100,100");
/// assert_eq!("B2/S/C3".parse::<Rule>()?.states(), 3);
/// # Ok::<(), hashlife_engine::RuleError>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Rule {
    definition: Arc<Definition>,
    grid: Option<Grid>,
}

impl Rule {
    /// Conway's Life, B3/S23, on the unbounded plane.
    pub fn life() -> Rule {
        Rule::unbounded(notation::parse("B3/S23").expect("Life's notation is valid"))
    }

    /// Reads `text` as notation, or else as a name. A name is looked for as a `.rule` file in
    /// `dirs`, among the built-in rules, in the user's data folder, and in an installed Golly, in
    /// that order.
    pub fn find(text: &str, dirs: &[PathBuf]) -> Result<Rule, RuleError> {
        Rule::resolve(text, |name| search::find(name, dirs))
    }

    /// Compiles the contents of a Golly `.rule` file. `file_name` is for error messages.
    pub fn from_rule_file(text: &[u8], file_name: &str) -> Result<Rule, RuleError> {
        match file::parse(text, file_name)? {
            Some(definition) => Ok(Rule::unbounded(definition)),
            None => Err(error::Fault::new(1, "no @TABLE or @TREE section").in_file(file_name)),
        }
    }

    /// The number of states, from 2 to 256. State 0 is the empty background.
    pub fn states(&self) -> u16 {
        match self.dynamics() {
            Dynamics::Bits { states, .. } => *states,
            Dynamics::Table(transitions) => transitions.states(),
        }
    }

    /// The bounded grid, or `None` on the unbounded plane.
    pub fn grid(&self) -> Option<&Grid> {
        self.grid.as_ref()
    }

    /// The same rule on another grid.
    #[must_use]
    pub fn with_grid(&self, grid: Option<Grid>) -> Rule {
        Rule {
            definition: Arc::clone(&self.definition),
            grid,
        }
    }

    /// The red, green and blue that the rule gives to a state, if it gives any.
    pub fn color(&self, state: u8) -> Option<[u8; 3]> {
        *self.definition.colors.get(usize::from(state))?
    }

    pub(crate) fn dynamics(&self) -> &Dynamics {
        &self.definition.dynamics
    }

    fn unbounded(definition: Definition) -> Rule {
        Rule {
            definition: Arc::new(definition),
            grid: None,
        }
    }

    /// Reads a rule string, asking `look_up` about one that is not notation.
    fn resolve(
        text: &str,
        look_up: impl FnOnce(&str) -> Result<Option<Definition>, RuleError>,
    ) -> Result<Rule, RuleError> {
        let text = text.trim();
        let invalid = |cause| RuleError::Invalid {
            rule: error::excerpt(text),
            cause,
        };
        if text.len() > MAX_RULE_LENGTH {
            return Err(invalid(format!("longer than {MAX_RULE_LENGTH} bytes")));
        }
        let (name, suffix) = text.split_once(':').unwrap_or((text, ""));
        let name = name.trim_end();
        let definition = match notation::parse(name) {
            Ok(definition) => definition,
            Err(cause) => {
                look_up(name)?.ok_or_else(|| match builtin::unsupported_family(name) {
                    Some(family) => RuleError::Unsupported {
                        rule: error::excerpt(name),
                        family,
                    },
                    None if notation::resembles(name) => invalid(cause),
                    None => RuleError::NotFound {
                        name: error::excerpt(name),
                    },
                })?
            }
        };
        Ok(Rule {
            definition: Arc::new(definition),
            grid: Grid::parse_suffix(suffix).map_err(|cause| invalid(cause.to_string()))?,
        })
    }
}

impl Default for Rule {
    fn default() -> Rule {
        Rule::life()
    }
}

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Rule, RuleError> {
        Rule::resolve(text, builtin::find)
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.definition.name)?;
        self.grid.map_or(Ok(()), |grid| write!(f, ":{grid}"))
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rule({self})")
    }
}

#[cfg(test)]
mod tests;
