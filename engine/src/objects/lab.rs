//! Running parts of a pattern alone, on the unbounded plane.

use std::cell::RefCell;
use std::sync::Arc;

use ahash::AHashMap;

use super::{Cell, ListRule, anchor, moved};
use crate::tree::Account;
use crate::{Control, Error, Reservation, Rule};

/// From so many generations on, the engine's jump beats stepping a list.
const LONG_JUMP: u64 = 256;
/// A step through a universe takes microseconds however few the cells, so its result is remembered
/// for shapes of up to this many.
const SMALL_SHAPE: usize = 32;
/// The table of remembered steps is emptied at this many entries, which take about 1 MiB.
const REMEMBERED_STEPS: usize = 1 << 10;

/// Advances the cells of a time by so many generations, in a universe.
pub(crate) type Jump = Box<dyn Fn(&[Cell], i64, u64, &Control) -> Result<Vec<Cell>, Error>>;

/// An anchored list, and whether it is of an odd generation where the rule cares.
pub(super) type Shape = (Vec<Cell>, bool);

/// Steps lists of cells: directly if the rule has a [`ListRule`], and otherwise through a universe.
pub(crate) struct Lab {
    rule: Rule,
    list_rule: Option<ListRule>,
    /// At least one of `list_rule` and `jump` is present.
    jump: Option<Jump>,
    /// The next generation of small shapes that `jump` has stepped.
    steps: RefCell<AHashMap<Shape, Vec<Cell>>>,
    control: Control,
    account: Arc<Account>,
}

impl Lab {
    /// A lab for any rule. Its lists count against `account`.
    pub fn new(rule: &Rule, jump: Jump, account: &Arc<Account>, control: &Control) -> Lab {
        Lab {
            rule: rule.with_grid(None),
            list_rule: ListRule::of(rule),
            jump: Some(jump),
            steps: RefCell::default(),
            control: control.clone(),
            account: Arc::clone(account),
        }
    }

    /// A lab that needs no universe, if the rule has a [`ListRule`]. Its steps never fail: it cannot
    /// be cancelled and has no memory limit, so the caller must keep its lists small.
    pub fn of_lists(rule: &Rule) -> Option<Lab> {
        Some(Lab {
            rule: rule.with_grid(None),
            list_rule: Some(ListRule::of(rule)?),
            jump: None,
            steps: RefCell::default(),
            control: Control::default(),
            account: Account::new(u64::MAX),
        })
    }

    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The control of the call that the lab works for.
    pub fn control(&self) -> &Control {
        &self.control
    }

    /// The work that is charged for stepping one cell. It is more through a universe, which is slower.
    pub fn work_per_cell(&self) -> u64 {
        if self.list_rule.is_some() { 1 } else { 4 }
    }

    /// An empty reservation in the lab's account, to be grown for lists of cells.
    pub(super) fn memory(&self) -> Reservation {
        self.account.open()
    }

    /// Whether the cells of `time` have another future than the same cells at time zero.
    pub(super) fn is_odd(&self, time: i64) -> bool {
        time & 1 == 1 && self.rule.has_even_periods()
    }

    /// The generation after `cells`, which are those of `time`.
    pub fn step(&self, cells: &[Cell], time: i64) -> Result<Vec<Cell>, Error> {
        self.control.check()?;
        let jump = match (&self.list_rule, &self.jump) {
            (Some(rule), _) => return Ok(rule.step(cells, time)),
            (None, jump) => jump.as_ref().expect("a lab has one way to step"),
        };
        if cells.len() > SMALL_SHAPE {
            return jump(cells, time, 1, &self.control);
        }
        let mut shape = (cells.to_vec(), self.is_odd(time));
        let at = anchor(&self.rule, &mut shape.0);
        let mut steps = self.steps.borrow_mut();
        if let Some(next) = steps.get(&shape) {
            return Ok(moved(next, at));
        }
        let next = jump(&shape.0, time, 1, &self.control)?;
        let placed = moved(&next, at);
        if steps.len() == REMEMBERED_STEPS {
            steps.clear();
        }
        if next.len() <= SMALL_SHAPE {
            steps.insert(shape, next);
        }
        Ok(placed)
    }

    /// The cells of `time`, so many generations later.
    pub fn advance(&self, cells: &[Cell], time: i64, generations: u64) -> Result<Vec<Cell>, Error> {
        match &self.jump {
            Some(jump) if generations >= LONG_JUMP => jump(cells, time, generations, &self.control),
            _ => (time..time + generations as i64)
                .try_fold(cells.to_vec(), |cells, time| self.step(&cells, time)),
        }
    }
}
