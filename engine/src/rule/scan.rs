//! Runs a table whose decision tree would be too large, by searching its transitions.

use super::list::{List, SetId, StateSet, Transition};

/// A list of transitions, indexed so that 64 of them are tried at once.
#[derive(PartialEq, Eq)]
pub(crate) struct Scanner {
    list: List,
    /// For each 64 transitions, each input and each state: those that this state leaves possible.
    masks: Vec<u64>,
}

impl Scanner {
    /// The memory that the index of `list` takes.
    pub(super) fn index_bytes(list: &List) -> usize {
        let groups = list.transitions.len().div_ceil(64);
        groups * list.cells.len() * usize::from(list.states) * size_of::<u64>()
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.masks[..])
            + size_of_val(&self.list.transitions[..])
            + size_of_val(&self.list.sets[..])
    }

    pub(super) fn new(list: List) -> Scanner {
        let states = usize::from(list.states);
        let mut masks = Vec::with_capacity(Scanner::index_bytes(&list) / size_of::<u64>());
        for group in list.transitions.chunks(64) {
            for input in 0..list.cells.len() {
                let mut by_set: Vec<(StateSet, u64)> = Vec::new();
                for (bit, transition) in group.iter().enumerate() {
                    let sets = match transition.permuted && input > 0 {
                        true => &transition.inputs[1..list.cells.len()],
                        false => &transition.inputs[input..=input],
                    };
                    let set = sets
                        .iter()
                        .fold(StateSet::default(), |all, &set| all.union(list.set(set)));
                    match by_set.iter_mut().find(|(known, _)| *known == set) {
                        Some((_, bits)) => *bits |= 1 << bit,
                        None => by_set.push((set, 1 << bit)),
                    }
                }
                let start = masks.len();
                masks.resize(start + states, 0);
                for (set, bits) in by_set {
                    set.states()
                        .for_each(|state| masks[start + usize::from(state)] |= bits);
                }
            }
        }
        Scanner { list, masks }
    }

    pub(super) fn states(&self) -> u16 {
        self.list.states
    }

    pub(super) fn next(&self, cells: [u8; 9]) -> u8 {
        let (states, count) = (usize::from(self.list.states), self.list.cells.len());
        let mut inputs = [0; 9];
        inputs
            .iter_mut()
            .zip(self.list.cells)
            .for_each(|(to, &cell)| *to = cells[cell]);
        let inputs = &inputs[..count];
        let groups = self.list.transitions.chunks(64);
        for (group, masks) in groups.zip(self.masks.chunks_exact(count * states)) {
            let mut possible = (inputs.iter().enumerate()).fold(!0, |bits, (i, &state)| {
                bits & masks[i * states + usize::from(state)]
            });
            while possible != 0 {
                let Transition {
                    inputs: sets,
                    permuted,
                    output,
                } = &group[possible.trailing_zeros() as usize];
                if !permuted || self.pair_up(&inputs[1..], &sets[1..count], 0, &mut [false; 256]) {
                    return *output;
                }
                possible &= possible - 1;
            }
        }
        inputs[0]
    }

    /// Whether each of `cells` can have a set of its own that holds it, apart from the sets whose
    /// bits are in `taken`. `tried` marks the values of `taken` that led nowhere.
    fn pair_up(&self, cells: &[u8], sets: &[SetId], taken: usize, tried: &mut [bool; 256]) -> bool {
        let Some((&state, rest)) = cells.split_first() else {
            return true;
        };
        !std::mem::replace(&mut tried[taken], true)
            && (sets.iter().enumerate()).any(|(i, &set)| {
                taken >> i & 1 == 0
                    && self.list.set(set).contains(state)
                    && self.pair_up(rest, sets, taken | 1 << i, tried)
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rule::compile::compile;

    #[test]
    fn scanning_and_the_compiled_tree_agree() {
        let mut rng = fastrand::Rng::with_seed(5);
        for _ in 0..60 {
            let states = rng.u8(2..5);
            let mut list = List::new(states.into(), &[4, 1, 5, 8, 7, 3, 0]);
            let sets: Vec<SetId> = (0..5)
                .map(|_| list.intern(StateSet::of([(); 2].map(|()| rng.u8(..states)))))
                .collect();
            for _ in 0..rng.usize(..150) {
                let inputs = [(); 7].map(|()| sets[rng.usize(..5)]);
                list.push(inputs.into_iter(), rng.u8(..8) == 0, rng.u8(..states))
                    .unwrap();
            }
            let tree = compile(&list, &mut Default::default()).unwrap().unwrap();
            let scanner = Scanner::new(list);
            for _ in 0..500 {
                let cells = [(); 9].map(|()| rng.u8(..states));
                assert_eq!(scanner.next(cells), tree.next(cells));
            }
        }
    }
}
