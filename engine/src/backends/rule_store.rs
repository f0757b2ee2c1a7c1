//! What all patterns of one rule share within a budget.

use std::any::Any;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::kernel::is_life;
use crate::rule::Dynamics;
use crate::tree::{Account, Layout, SharedHeap};
use crate::{Error, Kernel, Rule};

/// A heap whose memoized results follow one rule, on any grid, and what back ends have compiled of
/// that rule.
pub(crate) struct RuleStore {
    rule: Rule,
    is_life: bool,
    kernel: Kernel,
    heap: Arc<SharedHeap>,
    compiled: Mutex<Vec<Arc<dyn Any + Send + Sync>>>,
}

impl RuleStore {
    pub(crate) fn new(rule: &Rule, kernel: Kernel, account: &Arc<Account>) -> Result<Self, Error> {
        Ok(RuleStore::on(
            SharedHeap::new(layout(rule, kernel), account)?,
            rule,
            kernel,
        ))
    }

    pub(crate) fn on(heap: Arc<SharedHeap>, rule: &Rule, kernel: Kernel) -> RuleStore {
        RuleStore {
            rule: rule.clone(),
            is_life: follows_life(rule),
            kernel,
            heap,
            compiled: Mutex::default(),
        }
    }

    pub(crate) fn serves(&self, rule: &Rule, kernel: Kernel) -> bool {
        let [own, other] = [&self.rule, rule].map(Rule::dynamics);
        self.kernel == kernel && (std::ptr::eq(own, other) || own == other)
    }

    pub(crate) fn is_life(&self) -> bool {
        self.is_life
    }

    pub(crate) fn kernel(&self) -> Kernel {
        self.kernel
    }

    pub(crate) fn heap(&self) -> &SharedHeap {
        &self.heap
    }

    pub(crate) fn account(&self) -> &Arc<Account> {
        self.heap.account()
    }

    /// The store's one value of this type, which `make` gives the first time. It must not depend on
    /// the grid.
    pub(crate) fn compiled<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> Arc<T> {
        let find = |all: &[Arc<dyn Any + Send + Sync>]| {
            Arc::clone(all.iter().find(|value| value.is::<T>())?)
                .downcast()
                .ok()
        };
        if let Some(found) = find(&self.compiled.lock()) {
            return found;
        }
        let (made, mut all) = (Arc::new(make()), self.compiled.lock());
        find(&all).unwrap_or_else(|| {
            all.push(made.clone());
            made
        })
    }
}

fn layout(rule: &Rule, kernel: Kernel) -> Layout {
    let planes = (rule.states().max(2) - 1).ilog2() as usize + 1;
    match rule.dynamics() {
        Dynamics::Table(_) => Layout::Bytes(planes),
        Dynamics::Ranged(_) => Layout::Planes(planes),
        _ if kernel.has_large_life_leaves() && follows_life(rule) => Layout::Planes(1),
        _ => Layout::SmallPlanes(planes),
    }
}

fn follows_life(rule: &Rule) -> bool {
    matches!(rule.dynamics(), Dynamics::Bits { tables, states: 2 } if tables.iter().all(is_life))
}
