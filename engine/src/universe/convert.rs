//! A pattern under another form of its rule.

use super::Snapshot;
use crate::{Control, Error, Rule};

impl Snapshot {
    /// The pattern under `rule`, with each state changed as [`Rule::convert_state`] says. Between
    /// rules that are not related the states stay, and must fit.
    ///
    /// ```
    /// use hashlife_engine::{Config, Point, Rule, Universe};
    ///
    /// let mut universe = Universe::new("LifeHistory".parse()?, &Config::default())?;
    /// universe.set_cells(&Point::default(), [(0, 0, 2), (1, 0, 3), (2, 0, 6)])?;
    /// let plain = universe.snapshot().convert(Rule::life())?;
    /// assert_eq!(plain.population().to_string(), "1");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn convert(&self, rule: Rule) -> Result<Snapshot, Error> {
        self.convert_under(rule, &Control::current())
    }

    pub(crate) fn convert_under(&self, rule: Rule, control: &Control) -> Result<Snapshot, Error> {
        let own = self.rule();
        let map = |state| own.convert_state(state, &rule);
        match (0..own.states()).all(|state| map(state as u8) == state as u8) {
            true => self.with_rule_under(rule, control),
            false => self.map_states_under(rule.clone(), map, control),
        }
    }
}
