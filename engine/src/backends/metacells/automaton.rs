//! The automaton that a pattern's tiles follow, as far as it is known.

use std::sync::Arc;

use ahash::AHashMap;

use super::analogy::Analogies;
use super::trajectory::{self, Frames};
use crate::backends::backend::{Context, Counts};
use crate::backends::compiled::{CompiledRule, Stepper};
use crate::backends::hashlife::{Steps, Windows};
use crate::backends::learned::{LearnedRule, Neighbourhood, StateId, Window};
use crate::backends::rule_store::RuleStore;
use crate::clock::Deadline;
use crate::tree::{Builder, Layout, NodeId, SharedHeap, Tree};
use crate::{Error, Reservation};

/// Guesses and proofs in one batch. A larger batch overlaps more cache misses, but a pause loses more.
const GUESSES_AT_ONCE: usize = 64;
const PROOFS_AT_ONCE: usize = 128;
/// The work of looking for an analogy.
const ANALOGY_WORK: f64 = 300.0;
/// About the memory of an entry in each table, with room for the table to double.
const STATE_BYTES: usize = 400;
const TRANSITION_BYTES: usize = 3 * size_of::<(Neighbourhood, StateId)>();
const WINDOW_BYTES: usize = 3 * size_of::<Window>();

/// A state is a trajectory, or a *lone frame*: one frame whose future has not been guessed. A run starts
/// from lone frames. The *outcome* of a trajectory, which is all that the next step depends on, is the
/// lone frame that it ends with.
pub(super) struct Automaton {
    pub(super) period: Steps,
    /// Its own heap, for trees of states.
    pub(super) store: RuleStore,
    rule: Arc<LearnedRule>,
    /// The frames of each state, by its number.
    states: Vec<Frames>,
    lone_frames: AHashMap<NodeId, StateId>,
    /// The state of each trajectory, by its [bundle](trajectory::bundle), and a tree that keeps the
    /// bundle from the collector.
    trajectories: AHashMap<NodeId, (StateId, Tree)>,
    /// The cells that the run started from. They keep the first lone frames from the collector.
    start: Tree,
    analogies: Option<Analogies>,
    memory: Reservation,
}

impl Automaton {
    /// For the tiles of `start`.
    pub(super) fn new(
        context: &Context,
        period: Steps,
        start: &Tree,
        by_analogy: bool,
    ) -> Result<Automaton, Error> {
        let start =
            (context.store.heap().lock(context.control)?).pin_widened(start, period.level + 2)?;
        let account = context.store.account();
        let kernel = context.store.kernel();
        let heap = SharedHeap::new(Layout::Words, account)?;
        let store = RuleStore::on(heap, context.rule, kernel);
        let rule = Arc::new(LearnedRule::default());
        let stepper = Stepper::Learned(Arc::clone(&rule));
        store.compiled(|| CompiledRule { kernel, stepper });
        rule.tables.write().outcomes.push(0);
        let nothing = context.store.heap().empty_tree().clone();
        Ok(Automaton {
            period,
            store,
            rule,
            states: vec![vec![NodeId::EMPTY; period.count() + 1]],
            lone_frames: AHashMap::from([(NodeId::EMPTY, 0)]),
            trajectories: AHashMap::from([(NodeId::EMPTY, (0, nothing))]),
            start,
            analogies: by_analogy.then(Analogies::default),
            memory: account.open(),
        })
    }

    /// The tree of the start's lone frames.
    pub(super) fn first_states(&mut self, context: &Context) -> Result<Tree, Error> {
        let level = self.period.level;
        let mut tiles = Vec::from_iter(self.start.census::<f32>(level).into_keys());
        // So that states have the same numbers in every run.
        tiles.sort_unstable();
        for tile in tiles {
            self.lone_frame(tile);
        }
        self.reserve(context)?;
        let leaf = |builder: &mut Builder, node| {
            let tiles = self.start.store().children(node);
            builder.packed_leaf(&tiles.map(|tile| self.lone_frames[&tile]))
        };
        self.store.heap().edit(context.control, |builder| {
            let root = builder.graft(&self.start, level + 1, &leaf)?;
            Ok((root, self.start.level() - level))
        })
    }

    /// The cells that are the first frames of a tree of states.
    pub(super) fn cells(&self, context: &Context, states: &Tree) -> Result<Tree, Error> {
        let node = |builder: &mut Builder, leaf| {
            let window = states.store().words(leaf);
            builder.join(std::array::from_fn(|corner| {
                self.first_frame(window[corner])
            }))
        };
        context.store.heap().edit(context.control, |builder| {
            let root = builder.graft(states, 1, &node)?;
            Ok((root, states.level() + self.period.level))
        })
    }

    fn first_frame(&self, state: StateId) -> NodeId {
        self.states[state as usize][0]
    }

    /// The state for a frame, which the start or a trajectory must keep from the collector.
    fn lone_frame(&mut self, frame: NodeId) -> StateId {
        *self.lone_frames.entry(frame).or_insert_with(|| {
            let state = self.states.len() as StateId;
            self.states.push(vec![frame]);
            self.rule.tables.write().outcomes.push(state);
            state
        })
    }

    /// Guesses the transitions and proves the 2x2 squares that Hashlife has asked its rule for. Returns
    /// false if it had to pause first, and fails if a proof does.
    pub(super) fn learn(
        &mut self,
        context: &Context,
        deadline: Deadline,
        counts: &mut Counts,
    ) -> Result<bool, Error> {
        // Proofs come first, since what follows from a false guess is not worth guessing.
        while self.prove_some(context, deadline, counts)?
            || self.guess_some(context, deadline, counts)?
        {
            self.reserve(context)?;
            if context.must_pause(deadline) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Says whether there was anything to prove.
    fn prove_some(
        &mut self,
        context: &Context,
        deadline: Deadline,
        counts: &mut Counts,
    ) -> Result<bool, Error> {
        let mut tables = self.rule.tables.write();
        let mut questions = self.rule.questions.lock();
        let is_open = |window: &Window| !tables.vouched.contains(window);
        let windows = latest_distinct(&mut questions.windows, PROOFS_AT_ONCE, is_open);
        if windows.is_empty() {
            return Ok(false);
        }
        let frames = |window: &Window| window.map(|state| &self.states[state as usize][..]);
        // Lone frames are the start itself, and occur only beside each other.
        let are_trajectories = |four: &[&[NodeId]; 4]| four.iter().all(|frames| frames.len() > 1);
        let squares = Vec::from_iter(windows.iter().map(frames).filter(are_trajectories));
        let period = self.period;
        let prove = |on: &mut Windows| Ok((trajectory::prove(on, period, &squares)?, Vec::new()));
        match period.run(context, deadline, counts, prove)? {
            Some((true, _)) => tables.vouched.extend(windows),
            Some((false, _)) => {
                let reason = "its tiles do not act as cells that see only their neighbours";
                return Err(Error::EngineUnsuited { reason });
            }
            None => {}
        }
        Ok(true)
    }

    /// Says whether there was anything to guess.
    fn guess_some(
        &mut self,
        context: &Context,
        deadline: Deadline,
        counts: &mut Counts,
    ) -> Result<bool, Error> {
        let neighbourhoods = {
            let tables = self.rule.tables.read();
            let mut questions = self.rule.questions.lock();
            let is_open = |around: &Neighbourhood| !tables.transitions.contains_key(around);
            latest_distinct(&mut questions.neighbourhoods, GUESSES_AT_ONCE, is_open)
        };
        if neighbourhoods.is_empty() {
            return Ok(false);
        }
        let period = self.period;
        let states = &self.states;
        let frames = |around: &Neighbourhood| around.map(|state| states[state as usize][0]);
        let mut open = Vec::from_iter(
            neighbourhoods
                .iter()
                .map(|around| (*around, frames(around))),
        );
        if let Some(analogies) = &mut self.analogies {
            let tiles = open.iter().flat_map(|(_, tiles)| *tiles);
            if !analogies.learn_signals(context, deadline, period, tiles, counts)? {
                return Ok(true);
            }
            let transitions = &mut self.rule.tables.write().transitions;
            let mut cases = Vec::new();
            for (around, tiles) in std::mem::take(&mut open) {
                let case = analogies.case(&tiles);
                if let Some(state) = analogies.trajectory(case) {
                    transitions.insert(around, state);
                } else if !cases.contains(&case) {
                    // The others of this case follow it in the next round.
                    cases.push(case);
                    open.push((around, tiles));
                }
            }
            context
                .allowance
                .meter
                .charge(ANALOGY_WORK * neighbourhoods.len() as f64);
        }
        let tiles = Vec::from_iter(open.iter().map(|(_, tiles)| *tiles));
        let guess = |on: &mut Windows| {
            let guesses = trajectory::guess(on, period, &tiles)?;
            let bundles = (guesses.iter()).map(|frames| trajectory::bundle(on, period, frames));
            let bundles = bundles.collect::<Result<_, _>>()?;
            Ok((guesses, bundles))
        };
        if !open.is_empty()
            && let Some((guesses, bundles)) = period.run(context, deadline, counts, guess)?
        {
            for (((around, tiles), frames), bundle) in open.into_iter().zip(guesses).zip(bundles) {
                let state = self.trajectory(frames, bundle);
                self.rule.tables.write().transitions.insert(around, state);
                self.analogies
                    .iter_mut()
                    .for_each(|analogies| analogies.note(&tiles, state));
            }
        }
        Ok(true)
    }

    /// The state for these frames, which is added if they are new.
    fn trajectory(&mut self, frames: Frames, bundle: Tree) -> StateId {
        if let Some(&(state, _)) = self.trajectories.get(&bundle.root()) {
            return state;
        }
        let outcome = self.lone_frame(frames[frames.len() - 1]);
        let state = self.states.len() as StateId;
        self.states.push(frames);
        self.rule.tables.write().outcomes.push(outcome);
        self.trajectories.insert(bundle.root(), (state, bundle));
        state
    }

    /// Counts the tables against the memory limit.
    fn reserve(&mut self, context: &Context) -> Result<(), Error> {
        let tables = self.rule.tables.read();
        let bytes = self.states.len() * STATE_BYTES
            + self.trajectories.len() * size_of_val(&self.states[0][..])
            + tables.transitions.len() * TRANSITION_BYTES
            + tables.vouched.len() * WINDOW_BYTES;
        self.memory.grow_to(bytes as u64, context.control)
    }
}

/// Up to `most` different questions that are still open. They stay at the end of the list until they
/// are answered, so that none is lost in a pause.
fn latest_distinct<T: Copy + PartialEq>(
    questions: &mut Vec<T>,
    most: usize,
    is_open: impl Fn(&T) -> bool,
) -> Vec<T> {
    let mut taken = Vec::new();
    while taken.len() < most
        && let Some(question) = questions.pop()
    {
        if is_open(&question) && !taken.contains(&question) {
            taken.push(question);
        }
    }
    questions.extend(taken.iter().rev());
    taken
}
