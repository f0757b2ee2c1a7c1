//! Rules: their spellings, Golly's rule files, and the forms that they compile to.
//!
//! `lookup` decides which of these a rule string is.
//!
//! ```text
//! "B3/S23", "/2/3", "MAP..." -- notation, conditions --------------> Dynamics::Bits
//! "LifeHistory" -- variant ----------------------------------------> Dynamics::Marked
//! "JvN29" -- jvn --------------------------------------------------> Dynamics::VonNeumann
//! "2PCA4,..." -- partitioned ------------------------------.
//! "Codd" -- search -- file -+-- tree ------------------- decision -> Dynamics::Table
//!                           `-- table -- list -+- compile ------------^
//!                                              `- scan ---------------'
//! ```

mod appearance;
mod builtin;
mod catagolue;
mod compile;
mod conditions;
mod decision;
mod digest;
mod error;
mod file;
mod foreign;
pub(crate) mod hensel;
mod icons;
mod invariance;
mod jvn;
mod list;
mod lookup;
mod notation;
mod partitioned;
pub(crate) mod ranged;
mod scan;
mod search;
mod section;
mod table;
mod tree;
mod variant;

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::{Arc, OnceLock};

use crate::geometry::Grid;
use crate::room::Room;
use appearance::Appearance;
pub use appearance::Lattice;
pub(crate) use builtin::named_rules;
pub(crate) use conditions::Neighbours;
pub(crate) use decision::{DecisionTree, Layer};
pub use digest::RuleDigest;
pub use error::RuleError;
pub(crate) use file::{FREE_RULE_BYTES, MAX_RULE_FILE_BYTES};
pub use icons::Icon;
pub(crate) use invariance::{Matrix, ORIENTATIONS, turned};
pub(crate) use jvn::Author;
pub(crate) use lookup::is_later_name;
pub(crate) use search::{installed_rules, user_rule_file};
pub use variant::Variant;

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
    /// A two-state rule, with more states that mark its cells.
    Marked {
        /// Those of the two-state rule.
        tables: Box<[[bool; 512]; 2]>,
        /// The cells that a mark acts on.
        neighbours: Neighbours,
        /// Never `Plain`.
        variant: Variant,
    },
    /// JvN29, Nobili32 or Hutton32.
    VonNeumann(Author),
    /// Any rule under which nothing grows from an empty neighbourhood.
    Table(Arc<Transitions>),
    /// A rule that sees further than one cell, or that depends on where a cell is.
    Ranged(ranged::Ranged),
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

    fn bytes(&self) -> usize {
        match self {
            Transitions::Tree(tree) => tree.bytes(),
            Transitions::List(scanner) => scanner.bytes(),
        }
    }
}

impl fmt::Debug for Transitions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Transitions({} states)", self.states())
    }
}

/// A rule without its grid.
struct Definition {
    name: String,
    dynamics: Dynamics,
    /// See [`Rule::flashes`].
    flashes: bool,
    appearance: Appearance,
    /// The text of its rule file.
    source: Option<String>,
    /// Where that file is, if it was searched for.
    file: Option<PathBuf>,
    /// Whether that text goes into the pattern's file, as it does if it came from there.
    embedded: bool,
    /// Counts that text and its transitions against a memory limit.
    _room: Room,
    /// Worked out when it is first asked for.
    digest: OnceLock<RuleDigest>,
}

impl Definition {
    fn new(name: String, dynamics: Dynamics) -> Definition {
        Definition {
            name,
            dynamics,
            flashes: false,
            appearance: Appearance::default(),
            source: None,
            file: None,
            embedded: false,
            _room: Room::default(),
            digest: OnceLock::new(),
        }
    }

    fn states(&self) -> u16 {
        match &self.dynamics {
            Dynamics::Bits { states, .. } => *states,
            Dynamics::Marked { variant, .. } => variant.states(),
            Dynamics::VonNeumann(author) => author.states(),
            Dynamics::Table(transitions) => transitions.states(),
            Dynamics::Ranged(rule) => rule.states(),
        }
    }
}

/// Colours are part of a rule file's rule. A notation is the same rule whatever colours it is lent.
impl PartialEq for Definition {
    fn eq(&self, other: &Definition) -> bool {
        let is_table = matches!(self.dynamics, Dynamics::Table(_));
        self.name == other.name
            && self.dynamics == other.dynamics
            && (!is_table || self.appearance.colors == other.appearance.colors)
    }
}

impl Eq for Definition {}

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
    /// that order. [`Config::find_rule`](crate::Config::find_rule) does so within a memory limit.
    pub fn find(text: &str, dirs: &[PathBuf]) -> Result<Rule, RuleError> {
        Rule::find_within(text, dirs, &Room::default())
    }

    pub(crate) fn find_within(
        text: &str,
        dirs: &[PathBuf],
        limit: &Room,
    ) -> Result<Rule, RuleError> {
        lookup::resolve(text, Some(dirs), limit, |_| Ok(None))
    }

    /// As [`Rule::find`], for a pattern that holds its own rule. `blocks` is the pattern file from
    /// its first `@RULE` line on, which is line `first_line` of `file_name`. The block that has the
    /// rule's name beats every file.
    pub fn find_embedded(
        text: &str,
        blocks: &str,
        file_name: &str,
        first_line: usize,
        dirs: &[PathBuf],
    ) -> Result<Rule, RuleError> {
        Rule::find_embedded_within(text, blocks, file_name, first_line, dirs, &Room::default())
    }

    pub(crate) fn find_embedded_within(
        text: &str,
        blocks: &str,
        file_name: &str,
        first_line: usize,
        dirs: &[PathBuf],
        limit: &Room,
    ) -> Result<Rule, RuleError> {
        lookup::resolve(text, Some(dirs), limit, |name| {
            file::RuleFile::among(blocks, name, file_name, first_line, limit)
        })
    }

    /// The folders that may hold the rule of a pattern in `folder`, with those that the user has
    /// `given`, in the order of the search.
    pub fn dirs_for(folder: Option<&Path>, given: &[PathBuf]) -> Vec<PathBuf> {
        search::dirs_for(folder, given)
    }

    /// Compiles the contents of a Golly `.rule` file. `file_name` is for error messages.
    pub fn from_rule_file(text: &[u8], file_name: &str) -> Result<Rule, RuleError> {
        Rule::from_rule_file_within(text, file_name, &Room::default())
    }

    pub(crate) fn from_rule_file_within(
        text: &[u8],
        file_name: &str,
        limit: &Room,
    ) -> Result<Rule, RuleError> {
        match file::RuleFile::new(text, file_name, limit)?.definition()? {
            Some(definition) => Ok(Rule::unbounded(definition)),
            None => Err(error::Fault::new(1, "no @TABLE or @TREE section").in_file(file_name)),
        }
    }

    /// The text of the rule file that the rule came from, with `\n` for line ends.
    pub fn source(&self) -> Option<&str> {
        self.definition.source.as_deref()
    }

    pub(crate) fn file(&self) -> Option<&Path> {
        self.definition.file.as_deref()
    }

    /// The same rule, with its text to be saved in its patterns. It must have no clone yet.
    pub(crate) fn into_embedded(mut self) -> Rule {
        if let Some(definition) = Arc::get_mut(&mut self.definition)
            && let Some(source) = &mut definition.source
        {
            file::make_block(source, &definition.name);
            definition.embedded = true;
        }
        self
    }

    /// Its [`source`](Rule::source) as a `@RULE` block for a pattern.
    pub(crate) fn as_block(&self) -> Option<String> {
        let mut text = self.source()?.to_owned();
        file::make_block(&mut text, &self.definition.name);
        Some(text)
    }

    /// Whether the [`source`](Rule::source) lay in a pattern file, or elsewhere that no search
    /// would find, so that a pattern saved under this rule must hold it too.
    pub fn is_embedded(&self) -> bool {
        self.definition.embedded
    }

    /// The number of states, from 2 to 256. State 0 is the empty background.
    pub fn states(&self) -> u16 {
        self.definition.states()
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
            grid: grid.map(|grid| self.ranged().map_or(grid, |rule| rule.fitted(grid))),
        }
    }

    /// The rule, if it is of the families that only the ranged engine runs.
    pub(crate) fn ranged(&self) -> Option<&ranged::Ranged> {
        match self.dynamics() {
            Dynamics::Ranged(rule) => Some(rule),
            _ => None,
        }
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
}

impl Default for Rule {
    fn default() -> Rule {
        Rule::life()
    }
}

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Rule, RuleError> {
        lookup::resolve(text, None, &Room::default(), |_| Ok(None))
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
