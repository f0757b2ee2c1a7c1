//! Turns an ordered list of transitions into a decision tree.
//!
//! A *term* is what remains of a transition once some cells have been read and have matched. A
//! node of the tree is then an ordered list of terms, and reading one more cell maps it to the list
//! of the terms that go on. Equal terms have one number and equal lists one node, so the work
//! follows the size of the tree, never the number of neighbourhoods. `permute` needs no expansion
//! into 40,320 orders: its term may match any of its remaining entries next.

use ahash::AHashMap;

use super::decision::{DecisionTree, TreeBuilder};
use super::list::{List, SetId, StateSet, Transition};
use crate::Error;
use crate::room::Room;

/// When to give up on a tree: after some tenths of a second.
const COMPILE_STEPS: usize = 100_000_000;
/// What making or finding a term or a list of terms counts as, in steps.
const LOOKUP_STEPS: usize = 40;

/// The memory of a map's entry, as a multiple of its size: a map that grows has its old table and
/// one of twice the size at once.
const MAP_FACTOR: usize = 4;
/// What the allocator adds to a short list.
const LIST_BYTES: usize = 24;

/// Why there is no tree.
enum Stop {
    TooLarge,
    Memory(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Stop {
        Stop::Memory(error)
    }
}

/// A place in [`Compiler::terms`]. The first 256 have matched, and are their own output.
type TermId = u32;
/// A cell in this set leaves this term.
type Arm = (SetId, TermId);

#[derive(Copy, Clone)]
struct Term {
    /// A range of [`Compiler::arms`].
    arms: (u32, u32),
    output: u8,
    /// It matches whatever the remaining cells are.
    certain: bool,
}

struct Compiler<'a> {
    list: &'a List,
    room: &'a mut Room,
    terms: Vec<Term>,
    arms: Vec<Arm>,
    ordered_terms: AHashMap<Arm, TermId>,
    permuted_terms: AHashMap<(Vec<SetId>, u8), TermId>,
    nodes: AHashMap<Vec<TermId>, u32>,
    /// For each term and each set, the last pass that met it: sets that cost nothing to clear.
    term_marks: Vec<u32>,
    set_marks: Vec<u32>,
    pass: u32,
    builder: TreeBuilder,
    steps: usize,
}

/// The list's decision tree, unless it is too large to find quickly.
///
/// A lack of memory is an error and not a `None`, so that no limit changes what a rule compiles to.
pub(super) fn compile(list: &List, room: &mut Room) -> Result<Option<DecisionTree>, Error> {
    let before = room.taken();
    match build(list, room) {
        Ok(tree) => Ok(Some(tree)),
        Err(Stop::Memory(error)) => Err(error),
        Err(Stop::TooLarge) => {
            room.shrink_to(before);
            Ok(None)
        }
    }
}

fn build(list: &List, room: &mut Room) -> Result<DecisionTree, Stop> {
    room.take(list.transitions.len() * size_of::<TermId>())?;
    let matched = (0..=255).map(|output| Term {
        arms: (0, 0),
        output,
        certain: true,
    });
    let mut compiler = Compiler {
        list,
        room,
        terms: matched.collect(),
        arms: Vec::new(),
        ordered_terms: AHashMap::new(),
        permuted_terms: AHashMap::new(),
        nodes: AHashMap::new(),
        term_marks: Vec::new(),
        set_marks: vec![0; list.sets.len()],
        pass: 0,
        builder: TreeBuilder::new(list.states, list.cells),
        steps: 0,
    };
    let staying = list.set(list.any).states().map(|state| {
        let mut inputs = [list.any; 9];
        inputs[0] = SetId::single(state);
        Transition {
            inputs,
            permuted: false,
            output: state,
        }
    });
    let transitions = list.transitions.iter().copied().chain(staying);
    let root = transitions
        .map(|t| compiler.term(&t))
        .collect::<Result<_, _>>()?;
    compiler.term_marks = vec![0; compiler.terms.len()];
    compiler.node(root, 0)?;
    Ok(compiler.builder.finish())
}

impl Compiler<'_> {
    fn spend(&mut self, steps: usize) -> Result<(), Stop> {
        self.steps += steps;
        (self.steps <= COMPILE_STEPS)
            .then_some(())
            .ok_or(Stop::TooLarge)
    }

    fn term(&mut self, transition: &Transition) -> Result<TermId, Stop> {
        let neighbours = &transition.inputs[1..self.list.cells.len()];
        let rest = match transition.permuted {
            true => self.permuted(neighbours.to_vec(), transition.output)?,
            false => self.sequence(neighbours, transition.output)?,
        };
        self.ordered((transition.inputs[0], rest))
    }

    /// The term that matches `sets` in that order.
    fn sequence(&mut self, sets: &[SetId], output: u8) -> Result<TermId, Stop> {
        (sets.iter().rev()).try_fold(output.into(), |rest, &set| self.ordered((set, rest)))
    }

    fn ordered(&mut self, arm: Arm) -> Result<TermId, Stop> {
        self.spend(LOOKUP_STEPS)?;
        if let Some(&term) = self.ordered_terms.get(&arm) {
            return Ok(term);
        }
        let term = self.new_term(&[arm])?;
        self.room.take(MAP_FACTOR * size_of::<(Arm, TermId)>())?;
        self.ordered_terms.insert(arm, term);
        Ok(term)
    }

    /// The term that matches the sorted `sets` in any order.
    fn permuted(&mut self, sets: Vec<SetId>, output: u8) -> Result<TermId, Stop> {
        self.spend(LOOKUP_STEPS)?;
        if sets.first() == sets.last() {
            return self.sequence(&sets, output);
        }
        let key = (sets, output);
        if let Some(&term) = self.permuted_terms.get(&key) {
            return Ok(term);
        }
        let sets = &key.0;
        let mut arms = Vec::new();
        for i in (0..sets.len()).filter(|&i| i == 0 || sets[i] != sets[i - 1]) {
            let rest = [&sets[..i], &sets[i + 1..]].concat();
            arms.push((sets[i], self.permuted(rest, output)?));
        }
        let term = self.new_term(&arms)?;
        let entry = MAP_FACTOR * (size_of_val(&key) + size_of_val(&term));
        self.room
            .take(entry + size_of_val(&key.0[..]) + LIST_BYTES)?;
        self.permuted_terms.insert(key, term);
        Ok(term)
    }

    fn new_term(&mut self, arms: &[Arm]) -> Result<TermId, Stop> {
        self.spend(LOOKUP_STEPS)?;
        (self.room).take(size_of::<(Term, u32)>() + size_of_val(arms))?;
        let (set, rest) = (arms[0].0, self.terms[arms[0].1 as usize]);
        let start = self.arms.len() as u32;
        self.arms.extend(arms);
        self.terms.push(Term {
            arms: (start, self.arms.len() as u32),
            output: rest.output,
            certain: rest.certain && set == self.list.any,
        });
        Ok(self.terms.len() as TermId - 1)
    }

    /// The node at `depth` that gives the output of the first of `terms` to match.
    fn node(&mut self, terms: Vec<TermId>, depth: usize) -> Result<u32, Stop> {
        if depth == self.list.cells.len() {
            return Ok(terms[0]);
        }
        self.spend(LOOKUP_STEPS + terms.len())?;
        if let Some(&node) = self.nodes.get(&terms) {
            return Ok(node);
        }
        let arms_of = |&term: &TermId| self.terms[term as usize].arms;
        let spans = terms.iter().map(arms_of);
        let count = spans.map(|(start, end)| (end - start) as usize).sum();
        // The arms, and the terms that one class of states leaves of them.
        let scratch = count * size_of::<(Arm, TermId)>();
        self.room.take(scratch)?;
        let mut arms = Vec::with_capacity(count);
        for &term in &terms {
            let (start, end) = self.terms[term as usize].arms;
            arms.extend_from_slice(&self.arms[start as usize..end as usize]);
        }
        self.spend(LOOKUP_STEPS * 4 + 4 * arms.len() + usize::from(self.list.states))?;
        let mut branches = vec![0; self.list.states.into()];
        for class in self.classes(&arms)? {
            let example = class.states().next().unwrap_or_default();
            let rest = self.read(&arms, example)?;
            let branch = self.node(rest, depth + 1)?;
            (class.states()).for_each(|state| branches[usize::from(state)] = branch);
        }
        self.room.shrink_to(self.room.taken() - scratch);
        let entry = MAP_FACTOR * size_of::<(Vec<TermId>, u32)>();
        let key = terms.capacity() * size_of::<TermId>() + LIST_BYTES;
        self.room.take(entry + key + self.builder.node_bytes())?;
        let node = self.builder.node(depth, &branches).ok_or(Stop::TooLarge)?;
        self.nodes.insert(terms, node);
        Ok(node)
    }

    /// The states, grouped so that no arm tells two of a group apart.
    fn classes(&mut self, arms: &[Arm]) -> Result<Vec<StateSet>, Stop> {
        self.pass += 1;
        let mut classes = vec![self.list.set(self.list.any)];
        for &(SetId(set), _) in arms {
            if std::mem::replace(&mut self.set_marks[set as usize], self.pass) == self.pass {
                continue;
            }
            self.spend(classes.len())?;
            for i in 0..classes.len() {
                let parts = classes[i].split(self.list.sets[set as usize]);
                if !parts.contains(&StateSet::default()) {
                    classes[i] = parts[0];
                    classes.push(parts[1]);
                }
            }
        }
        Ok(classes)
    }

    /// The terms that remain once a cell is read as `state`, without those that cannot decide.
    fn read(&mut self, arms: &[Arm], state: u8) -> Result<Vec<TermId>, Stop> {
        self.spend(arms.len())?;
        self.pass += 1;
        let output = |term: &TermId| self.terms[*term as usize].output;
        let mut rest = Vec::new();
        for &(SetId(set), term) in arms {
            if !self.list.sets[set as usize].contains(state)
                || std::mem::replace(&mut self.term_marks[term as usize], self.pass) == self.pass
            {
                continue;
            }
            if self.terms[term as usize].certain {
                while rest.pop_if(|last| output(last) == output(&term)).is_some() {}
                rest.push(term);
                break;
            }
            rest.push(term);
        }
        // Neighbours with one output can swap places: one order for them makes more lists equal.
        (rest.chunk_by_mut(|a, b| output(a) == output(b))).for_each(<[_]>::sort_unstable);
        Ok(rest)
    }
}
