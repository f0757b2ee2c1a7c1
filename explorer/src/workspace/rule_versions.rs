//! The latest table of each rule whose file has been read again.
//!
//! Reading a file again is no edit, so it cannot be undone. The undo history keeps its cells under
//! the tables that they had, and they are brought up to date when they come back.

use hashlife_engine::internal::rule_file;
use hashlife_engine::{Error, Rule, Snapshot};

#[derive(Clone, Default)]
pub(super) struct RuleVersions(Vec<Rule>);

impl RuleVersions {
    pub fn insert(&mut self, rule: Rule) {
        self.0.retain(|old| rule_file(old) != rule_file(&rule));
        self.0.push(rule);
    }

    /// Takes a rule that has just been read from its file, if another version of it is held here.
    pub fn refresh(&mut self, rule: &Rule) {
        if self.later_than(rule).is_some() {
            self.insert(rule.clone());
        }
    }

    pub fn is_outdated(&self, cells: &Snapshot) -> bool {
        self.later_than(cells.rule()).is_some()
    }

    /// The same cells, under the latest version of their rule.
    pub fn updated(&self, cells: &Snapshot) -> Result<Snapshot, Error> {
        match self.later_than(cells.rule()) {
            Some(rule) => cells.convert(rule.with_grid(cells.rule().grid().copied())),
            None => Ok(cells.clone()),
        }
    }

    fn later_than(&self, old: &Rule) -> Option<&Rule> {
        (self.0.iter()).find(|it| rule_file(it) == rule_file(old) && it.source() != old.source())
    }
}
