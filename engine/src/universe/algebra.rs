//! Snapshots as values: making new ones from old, on the tree.
//!
//! A result has the rule, the generation and the budget of `self`. Unless a method says otherwise,
//! its cost follows the distinct parts of the patterns, not their size.

use num_bigint::BigUint;

use super::home::Home;
use super::{Snapshot, Universe};
use crate::tree::{Builder, Components, Merge, Square};
use crate::{Config, Control, Error, Point, Rect, Rule};

/// The cells that are taken from an iterator at a time. Their lists take a few megabytes. With fewer,
/// cells in no order would have their leaves made more often.
const BATCH_CELLS: usize = 1 << 16;
/// The memory of a snapshot, apart from its nodes.
const SNAPSHOT_BYTES: u64 = 320;

/// Turns every live state into 1.
const LIVE: [u8; 256] = {
    let mut table = [1; 256];
    table[0] = 0;
    table
};

impl Snapshot {
    /// Cells, given as (x, y, state), at generation 0. For a cell given twice, the last state holds.
    ///
    /// The cells are taken a batch at a time, so only the pattern must fit the memory limit, and a
    /// [`Control::scope`] can cancel the call between batches.
    ///
    /// With a shared [`Budget`](crate::Budget) a small pattern takes about a microsecond to make.
    ///
    /// ```
    /// use hashlife_engine::{Budget, Config, Point, Rule, Snapshot, Transform};
    ///
    /// let config = Config::default().budget(&Budget::default());
    /// let cells = [(1, 0, 1), (2, 1, 1), (0, 2, 1), (1, 2, 1), (2, 2, 1)];
    /// let glider = Snapshot::from_cells(Rule::life(), &config, cells)?;
    /// assert_eq!(glider.advance(4_u8)?, glider.shift(&Point::new(1, 1))?);
    ///
    /// let oncoming = glider.transform(Transform::Rotate180)?.shift(&Point::new(60, 20))?;
    /// let pair = glider.union(&oncoming)?;
    /// assert_eq!(pair.components(1)?, [glider, oncoming]);
    /// # Ok::<(), hashlife_engine::Error>(())
    /// ```
    pub fn from_cells(
        rule: Rule,
        config: &Config,
        cells: impl IntoIterator<Item = (i64, i64, u8)>,
    ) -> Result<Snapshot, Error> {
        Snapshot::empty(rule, config)?.with_cells_under(
            &Point::default(),
            cells,
            &Control::current(),
        )
    }

    /// No cells, at generation 0.
    pub fn empty(rule: Rule, config: &Config) -> Result<Snapshot, Error> {
        let home = Home::new(&rule, config)?;
        let tree = home.heap().empty_tree().clone();
        Ok(Snapshot::new(home, tree, rule, BigUint::ZERO))
    }

    /// No cells, with the same rule and generation.
    #[must_use]
    pub fn cleared(&self) -> Snapshot {
        let tree = self.home().heap().empty_tree().clone();
        self.with_tree(tree, self.generation().clone())
    }

    /// The pattern with some cells set, given as (x, y, state) relative to `origin`. State 0 is dead,
    /// and for a cell given twice the last state holds. They are taken a batch at a time, as by
    /// [`from_cells`](Self::from_cells).
    pub fn with_cells(
        &self,
        origin: &Point,
        cells: impl IntoIterator<Item = (i64, i64, u8)>,
    ) -> Result<Snapshot, Error> {
        self.with_cells_under(origin, cells, &Control::current())
    }

    pub(crate) fn with_cells_under(
        &self,
        origin: &Point,
        cells: impl IntoIterator<Item = (i64, i64, u8)>,
        control: &Control,
    ) -> Result<Snapshot, Error> {
        let states = self.rule().states();
        let mut cells = cells.into_iter();
        let mut tree = self.tree().clone();
        loop {
            let batch = Vec::from_iter(cells.by_ref().take(BATCH_CELLS));
            if let Some(&(_, _, state)) = batch.iter().find(|cell| u16::from(cell.2) >= states) {
                return Err(Error::BadState { state, states });
            }
            tree = self.home().edit(control, |builder| {
                builder.set_cells(tree.square(), (&origin.x, &origin.y), &batch)
            })?;
            if batch.len() < BATCH_CELLS {
                // Only now, since a later cell may erase one that is outside the grid.
                return self
                    .with_tree(tree, self.generation().clone())
                    .within_grid(control);
            }
            control.check()?;
        }
    }

    /// The pattern this many generations later.
    pub fn advance(&self, generations: impl Into<BigUint>) -> Result<Snapshot, Error> {
        self.advance_under(&generations.into(), &Control::current())
    }

    pub(crate) fn advance_under(
        &self,
        generations: &BigUint,
        control: &Control,
    ) -> Result<Snapshot, Error> {
        if let Some(later) = self.advance_if_small(generations, control)? {
            return Ok(later);
        }
        let mut universe = Universe::at(self.clone(), self.config());
        universe.advance_with(generations, control)?;
        universe.snapshot_under(control)
    }

    /// The cells that live in either. Where both do, the state is that of `other`.
    pub fn union(&self, other: &Snapshot) -> Result<Snapshot, Error> {
        self.merged(other, Merge::Replace, &Control::current())
    }

    /// The cells of `self` where `other` lives too.
    pub fn intersection(&self, other: &Snapshot) -> Result<Snapshot, Error> {
        self.merged(other, Merge::Mask, &Control::current())
    }

    /// The cells of `self` where `other` is dead.
    pub fn difference(&self, other: &Snapshot) -> Result<Snapshot, Error> {
        self.merged(other, Merge::Erase, &Control::current())
    }

    /// The cells that live in just one of the two.
    pub fn xor(&self, other: &Snapshot) -> Result<Snapshot, Error> {
        self.merged(other, Merge::Toggle, &Control::current())
    }

    /// The four operations above, for the engine's own use.
    pub(crate) fn merged(
        &self,
        other: &Snapshot,
        how: Merge,
        control: &Control,
    ) -> Result<Snapshot, Error> {
        let takes_states = matches!(how, Merge::Replace | Merge::Toggle);
        if takes_states {
            other.check_states(self.rule())?;
        }
        self.edited(control, |builder, own| {
            let other = match takes_states || other.rule().states() <= self.rule().states() {
                true => builder.import(other.tree())?,
                false => builder.recolour(other.tree(), &LIVE)?,
            };
            builder.merge(own, other, how)
        })
    }

    /// Whether `other` lives wherever `self` does, in whatever state.
    pub fn is_subset(&self, other: &Snapshot) -> Result<bool, Error> {
        Ok(self.difference(other)?.is_empty())
    }

    /// The cells moved right and down.
    pub fn shift(&self, by: &Point) -> Result<Snapshot, Error> {
        self.shift_under(by, &Control::current())
    }

    pub(crate) fn shift_under(&self, by: &Point, control: &Control) -> Result<Snapshot, Error> {
        self.edited(control, |builder, own| builder.shift(own, &by.x, &by.y))
    }

    /// The cells in a rectangle, where they are.
    pub fn crop(&self, rect: &Rect) -> Result<Snapshot, Error> {
        self.crop_under(rect, &Control::current())
    }

    pub(crate) fn crop_under(&self, rect: &Rect, control: &Control) -> Result<Snapshot, Error> {
        self.edited(control, |builder, own| builder.crop(own, rect))
    }

    /// The cells outside a rectangle.
    pub fn erase(&self, rect: &Rect) -> Result<Snapshot, Error> {
        self.erase_under(rect, &Control::current())
    }

    pub(crate) fn erase_under(&self, rect: &Rect, control: &Control) -> Result<Snapshot, Error> {
        self.edited(control, |builder, own| {
            let inside = builder.crop(own, rect)?;
            builder.merge(own, inside, Merge::Erase)
        })
    }

    /// The Kronecker product: for each live cell (x, y), a copy of `tile` moved by
    /// (`x * pitch.x`, `y * pitch.y`). Copies may overlap, as metacells do. The result has the
    /// tile's rule.
    pub fn kronecker(&self, tile: &Snapshot, pitch: &Point) -> Result<Snapshot, Error> {
        let product = tile.edited(&Control::current(), |builder, tile| {
            builder.product(self.tree(), tile, pitch)
        })?;
        Ok(product.with_generation(self.generation().clone()))
    }

    /// The connected parts, in the order of their first cells. Cells belong together if they are
    /// within `halo` of each other on both axes, so with 1 if they touch, corners too.
    ///
    /// The cost follows the number of cells, but not the distances between them.
    pub fn components(&self, halo: u32) -> Result<Vec<Snapshot>, Error> {
        self.components_under(halo, &Control::current())
    }

    pub(crate) fn components_under(
        &self,
        halo: u32,
        control: &Control,
    ) -> Result<Vec<Snapshot>, Error> {
        let heap = self.home().heap();
        let mut parts = Vec::new();
        let mut memory = heap.account().open();
        for mask in Components::of(self.tree(), halo, heap.account().open(), control)?.iter() {
            let tree = heap.edit(control, |builder| match mask(builder)? {
                mask if self.rule().states() == 2 => Ok(mask),
                mask => builder.merge(self.tree().square(), mask, Merge::Mask),
            })?;
            memory.grow_under(SNAPSHOT_BYTES, control)?;
            parts.push(self.with_tree(tree, self.generation().clone()));
        }
        Ok(parts)
    }

    /// The same cells under another rule, whose states and grid they must fit.
    pub fn with_rule(&self, rule: Rule) -> Result<Snapshot, Error> {
        self.with_rule_under(rule, &Control::current())
    }

    pub(crate) fn with_rule_under(&self, rule: Rule, control: &Control) -> Result<Snapshot, Error> {
        self.check_states(&rule)?;
        let home = self.home().for_rule(&rule)?;
        let tree = home.adopt(self.tree(), control)?;
        Snapshot::new(home, tree, rule, self.generation().clone()).within_grid(control)
    }

    /// The cells under `rule`, with each live state changed by `map`. Dead cells stay dead.
    pub fn map_states(&self, rule: Rule, map: impl Fn(u8) -> u8) -> Result<Snapshot, Error> {
        self.map_states_under(rule, map, &Control::current())
    }

    pub(crate) fn map_states_under(
        &self,
        rule: Rule,
        map: impl Fn(u8) -> u8,
        control: &Control,
    ) -> Result<Snapshot, Error> {
        let states = rule.states();
        let mut table = [0; 256];
        for state in 1..self.rule().states() {
            table[usize::from(state)] = map(state as u8);
        }
        if table.iter().any(|&state| u16::from(state) >= states) {
            let mapped = self
                .tree()
                .states()
                .into_iter()
                .map(|state| table[usize::from(state)]);
            if let Some(state) = mapped.max().filter(|&state| u16::from(state) >= states) {
                return Err(Error::BadState { state, states });
            }
        }
        let home = self.home().for_rule(&rule)?;
        let tree = home.edit(control, |builder| builder.recolour(self.tree(), &table))?;
        Snapshot::new(home, tree, rule, self.generation().clone()).within_grid(control)
    }

    /// What `make` builds from the cells, if that fits the grid.
    pub(super) fn edited(
        &self,
        control: &Control,
        make: impl Fn(&mut Builder, Square) -> Result<Square, Error>,
    ) -> Result<Snapshot, Error> {
        let tree = self
            .home()
            .edit(control, |builder| make(builder, self.tree().square()))?;
        self.with_tree(tree, self.generation().clone())
            .within_grid(control)
    }

    pub(super) fn within_grid(self, control: &Control) -> Result<Snapshot, Error> {
        let Some(grid) = self.rule().grid() else {
            return Ok(self);
        };
        let tree = self.tree();
        let inside = (self.home().heap())
            .edit(control, |builder| builder.crop_to_grid(tree.square(), grid))?;
        if inside.same_cells(tree) {
            return Ok(self);
        }
        Err(Error::OutsideGrid {
            cells: tree.population() - inside.population(),
        })
    }

    /// Refuses cells in a state that `rule` lacks.
    pub(super) fn check_states(&self, rule: &Rule) -> Result<(), Error> {
        let states = rule.states();
        let highest = (self.rule().states() > states).then(|| self.tree().states().pop());
        match highest.flatten() {
            Some(state) if u16::from(state) >= states => Err(Error::BadState { state, states }),
            _ => Ok(()),
        }
    }
}
