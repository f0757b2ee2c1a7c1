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

/// The work of turning a state into a tree, for each byte of the tree.
const CONVERSION_WORK: f64 = 2.0;
/// More bytes than a conversion takes beyond its nodes, in part-used chunks and a larger index.
const SLACK: usize = 4 << 20;

/// A back end's form of the present.
pub(super) struct Loaded {
    /// Its place in the list of back ends.
    backend: usize,
    pub(super) state: Box<dyn State>,
    /// False once the state can only be turned into a tree.
    pub(super) can_run: bool,
    /// How many generations' worth of a jump it has done beyond the present.
    pub(super) in_flight: f64,
}

impl Loaded {
    pub(super) fn new(backend: usize, state: Box<dyn State>) -> Loaded {
        Loaded {
            backend,
            state,
            can_run: true,
            in_flight: 0.0,
        }
    }
}

pub(super) struct Present {
    generation: BigUint,
    /// The latest generation that has been a tree, unless `converted` is set and so is later.
    known: Snapshot,
    /// The present, if it has been made a tree through a shared reference.
    converted: OnceLock<Snapshot>,
    /// A back end's state at `generation`. It can be `None` only if that generation is a tree.
    loaded: Mutex<Option<Loaded>>,
}

impl Present {
    pub(super) fn new(snapshot: Snapshot) -> Present {
        Present {
            generation: snapshot.generation().clone(),
            known: snapshot,
            converted: OnceLock::new(),
            loaded: Mutex::default(),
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
        let mut loaded = self.loaded.lock();
        if let Some(snapshot) = self.as_tree() {
            return Ok(snapshot);
        }
        let state = &mut loaded.as_mut().expect("the present has a form").state;
        (context.allowance.meter).charge(CONVERSION_WORK * state.tree_bytes() as f64);
        let tree = state.to_tree(context)?;
        loaded.take_if(|loaded| !loaded.can_run);
        Ok(self.accept(self.known.with_tree(tree, self.generation.clone())))
    }

    /// Takes the present as a tree that was made in another way.
    pub(super) fn accept(&self, snapshot: Snapshot) -> &Snapshot {
        self.converted.get_or_init(|| snapshot)
    }

    /// About the memory that `convert` needs.
    fn conversion_bytes(&self) -> usize {
        let loaded = self.loaded.lock();
        let unconverted = loaded.as_ref().filter(|_| self.as_tree().is_none());
        unconverted.map_or(0, |loaded| loaded.state.tree_bytes())
    }

    /// About the work that `convert` would take now.
    pub(super) fn conversion_work(&self) -> f64 {
        CONVERSION_WORK * self.conversion_bytes() as f64
    }

    /// About the work that `convert` has taken, if the present is both a tree and a back end's
    /// state.
    pub(super) fn past_conversion_work(&self) -> f64 {
        let loaded = self.loaded.lock();
        let converted = loaded.as_ref().filter(|_| self.as_tree().is_some());
        converted.map_or(0.0, |loaded| {
            CONVERSION_WORK * loaded.state.tree_bytes() as f64
        })
    }

    /// How many generations' worth of a jump has been done beyond the present.
    pub(super) fn in_flight(&self) -> f64 {
        (self.loaded.lock().as_ref()).map_or(0.0, |loaded| loaded.in_flight)
    }

    pub(super) fn has_shortcut(&self) -> bool {
        (self.loaded.lock().as_ref()).is_some_and(|loaded| loaded.state.has_shortcut())
    }

    /// As [`convert`](Self::convert). If that fails for another reason than a cancel, the present goes
    /// back to the latest generation that was a tree.
    pub(super) fn convert_or_go_back(&mut self, context: &Context) -> Result<Snapshot, Error> {
        let snapshot = self.convert(context).cloned();
        if matches!(&snapshot, Err(error) if *error != Error::Cancelled) {
            *self = Present::new(self.latest().clone());
        }
        snapshot
    }

    /// The back end whose state is ready to run.
    pub(super) fn backend(&self) -> Option<usize> {
        let loaded = self.loaded.lock();
        let ready = loaded.as_ref().filter(|loaded| loaded.can_run);
        ready.map(|loaded| loaded.backend)
    }

    /// Takes that state out, to run it.
    pub(super) fn take(&mut self) -> Option<Loaded> {
        self.loaded.get_mut().take()
    }

    /// Takes a state in that is `generations` past the present, which moves there.
    pub(super) fn put(&mut self, loaded: Loaded, generations: &BigUint) {
        if let Some(converted) = self.converted.take() {
            self.known = converted;
        }
        self.generation += generations;
        if loaded.can_run || self.as_tree().is_none() {
            *self.loaded.get_mut() = Some(loaded);
        }
    }

    /// Ends an advance. A paused jump is dropped, since it keeps nodes alive. Where memory is short, the
    /// present becomes a tree now, while that can still fail; a later conversion has no way to.
    pub(super) fn settle(&mut self, context: &Context) -> Result<(), Error> {
        let bytes = self.conversion_bytes();
        let spare = context.store.account().spare(context.control);
        if self.as_tree().is_some() {
            (self.loaded.get_mut()).take_if(|loaded| loaded.state.tree_bytes() == 0);
        } else if 2 * bytes + SLACK > spare && !context.control.is_cancelled() {
            self.convert_or_go_back(context)?;
        }
        Ok(())
    }

    pub(super) fn home(&self) -> &Arc<super::home::Home> {
        self.known.home()
    }
}
