//! A universe's present generation, in whichever forms it exists.
//!
//! The back end that ran last holds it in its own state. That becomes a tree only when something
//! needs one, so many small steps cost no conversions. The latest tree is kept meanwhile, as the
//! generation to go back to if a conversion fails.

use std::sync::{Arc, OnceLock};

use num_bigint::BigUint;
use parking_lot::Mutex;

use super::Snapshot;
use crate::Error;
use crate::backends::{Context, State};

/// A back end's form of the present.
pub(super) struct Loaded {
    /// Its place in the list of back ends.
    pub(super) backend: usize,
    pub(super) state: Box<dyn State>,
    pub(super) can_run: bool,
}

pub(super) struct Present {
    generation: BigUint,
    /// The latest generation that has been a tree, or the one before `converted`.
    known: Snapshot,
    /// The present, if it has been made a tree through a shared reference.
    converted: OnceLock<Snapshot>,
    /// All are at `generation`. There is one at least, unless that is a tree.
    states: Mutex<Vec<Loaded>>,
}

impl Present {
    pub(super) fn new(snapshot: Snapshot) -> Present {
        Present {
            generation: snapshot.generation().clone(),
            known: snapshot,
            converted: OnceLock::new(),
            states: Mutex::default(),
        }
    }

    pub(super) fn generation(&self) -> &BigUint {
        &self.generation
    }

    /// The latest generation that is a tree. It has the present's rule and home.
    pub(super) fn latest(&self) -> &Snapshot {
        self.converted.get().unwrap_or(&self.known)
    }

    /// The present, if it is a tree.
    pub(super) fn as_tree(&self) -> Option<&Snapshot> {
        Some(self.latest()).filter(|latest| *latest.generation() == self.generation)
    }

    /// Makes the present a tree, if it is not.
    pub(super) fn convert(&self, context: &Context) -> Result<&Snapshot, Error> {
        let mut states = self.states.lock();
        if let Some(snapshot) = self.as_tree() {
            return Ok(snapshot);
        }
        let tree = states[0].state.to_tree(context)?;
        states.retain(|loaded| loaded.can_run);
        Ok(self.accept(self.known.with_tree(tree, self.generation.clone())))
    }

    /// Takes the present as a tree that was made in another way.
    pub(super) fn accept(&self, snapshot: Snapshot) -> &Snapshot {
        self.converted.get_or_init(|| snapshot)
    }

    /// About the memory that `convert` needs.
    pub(super) fn conversion_bytes(&mut self) -> Option<usize> {
        let is_tree = self.as_tree().is_some();
        (!is_tree).then(|| self.states.get_mut()[0].state.tree_bytes())
    }

    /// Goes back to the latest generation that is a tree, and drops every other form.
    pub(super) fn fall_back(&mut self) {
        *self = Present::new(self.latest().clone());
    }

    /// Takes a back end's state out, to run it.
    pub(super) fn take(&mut self, backend: usize) -> Option<Loaded> {
        let states = self.states.get_mut();
        let is_wanted = |loaded: &Loaded| loaded.backend == backend && loaded.can_run;
        Some(states.remove(states.iter().position(is_wanted)?))
    }

    /// Takes a state in that is `generations` past the present, which moves there.
    pub(super) fn put(&mut self, loaded: Loaded, generations: &BigUint) {
        if let Some(converted) = self.converted.take() {
            self.known = converted;
        }
        if *generations != BigUint::ZERO {
            self.generation += generations;
            self.states.get_mut().clear();
        }
        if loaded.can_run || self.as_tree().is_none() {
            self.states.get_mut().push(loaded);
        }
    }

    /// Drops the states for which `wanted` is false, if the present is a tree.
    pub(super) fn retain(&mut self, wanted: impl Fn(&Loaded) -> bool) {
        if self.as_tree().is_some() {
            self.states.get_mut().retain(wanted);
        }
    }

    pub(super) fn home(&self) -> &Arc<super::home::Home> {
        self.known.home()
    }
}
