//! Finding a small network for a rule.
//!
//! Neighbourhoods with the same [features](super::features) are one *case*: 18 for a totalistic
//! rule, and 102 for an isotropic one. The network is a decision list over them: "if these features
//! hold, dead; otherwise if these do, alive; ...". Each term is chosen greedily, for the cases that
//! it settles for each gate. A few lists are tried, with different tastes.

use ahash::AHashMap;
use fastrand::Rng;

use super::features::Family;
use super::lowering::{Gates, lower};
use super::network::{Gate, Network, Signal, member, set_of};
use crate::kernel::{Kernel, Lanes, VectorWork};

/// What an attempt costs besides its search, as effort.
const LOWERING_EFFORT: usize = 4000;
/// Unfinished terms that are followed at each length.
const BEAM: usize = 4;
/// The most signals that terms are made of. Beginnings of earlier terms fill what features leave.
const MOST_SIGNALS: usize = 48;

/// The gates of a table whose entry 0 is false, in the order to compute them. Lists are tried until
/// `effort` words of cases have been counted, at a few nanoseconds each.
pub(super) fn synthesize(table: &[bool; 512], gates: Gates, effort: usize) -> Vec<Gate> {
    assert!(!table[0], "B0 is emulated before a rule gets here");
    let found = Family::ALL.into_iter().find_map(|family| {
        let mut net = Network::default();
        let features = family.features(&mut net);
        let tables = net.truth_tables();
        let (mut known, mut examples) = (AHashMap::new(), Vec::new());
        for cells in 0..512 {
            let values = features
                .iter()
                .map(|feature| member(&tables[feature.wire], cells));
            let case = values.fold(0_u32, |case, value| 2 * case + u32::from(value));
            let example = *known.entry(case).or_insert_with(|| {
                examples.push(cells);
                cells
            });
            if table[example] != table[cells] {
                return None;
            }
        }
        let problem = Problem {
            net,
            features,
            tables,
            examples,
            table,
            gates,
        };
        Some(match problem.examples.len() {
            ..=128 => problem.solve::<2>(effort),
            _ => problem.solve::<8>(effort),
        })
    });
    found.expect("the last family has every rule")
}

struct Problem<'a> {
    net: Network,
    features: Vec<Signal>,
    tables: Vec<[u64; 8]>,
    /// A neighbourhood of each case.
    examples: Vec<usize>,
    table: &'a [bool; 512],
    gates: Gates,
}

#[derive(Clone, Copy)]
struct Cases<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Cases<WORDS> {
    fn and(self, other: Self) -> Self {
        Cases(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }

    fn not(self) -> Self {
        Cases(self.0.map(|word| !word))
    }

    #[inline(always)]
    fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }
}

#[derive(Clone, Copy)]
struct Literal<const WORDS: usize> {
    signal: Signal,
    holds: Cases<WORDS>,
    /// The gates among the features that it takes.
    needs: u128,
}

/// Literals that all hold, on the way to holding for one outcome alone.
#[derive(Clone, Copy)]
struct Term<const WORDS: usize> {
    /// Places among the literals.
    members: [u8; MOST_SIGNALS],
    len: usize,
    holds: Cases<WORDS>,
    needs: u128,
    /// The open cases of the other outcome that it still holds for.
    wrong: u32,
    merit: f32,
}

/// One attempt.
struct List<const WORDS: usize> {
    net: Network,
    literals: Vec<Literal<WORDS>>,
    /// The cases that no term has settled, by their outcome.
    open: [Cases<WORDS>; 2],
    paid: u128,
    gates: Gates,
    /// What a feature's gate costs the term that first needs it. Later terms share it, so under one.
    feature_price: f32,
    /// How much it counts to settle the rarer outcome, whose last case ends the list.
    haste: f32,
    effort: usize,
}

impl Problem<'_> {
    /// The cases whose neighbourhoods have a property.
    fn cases<const WORDS: usize>(&self, has: impl Fn(usize) -> bool) -> Cases<WORDS> {
        Cases(set_of(self.examples.len(), |case| has(self.examples[case])))
    }

    /// A literal for each feature.
    fn literals<const WORDS: usize>(&self) -> Vec<Literal<WORDS>> {
        let mut cones: Vec<u128> = Vec::new();
        for gate in &self.net.gates {
            let (own, inputs) = (1 << cones.len(), gate.inputs().iter());
            cones.push(inputs.fold(own, |cone, &input| cone | cones[input]));
        }
        let literal = |&signal: &Signal| Literal {
            signal,
            holds: self.cases(|cells| member(&self.tables[signal.wire], cells) != signal.inverted),
            needs: cones[signal.wire],
        };
        self.features.iter().map(literal).collect()
    }

    fn solve<const WORDS: usize>(&self, allowed: usize) -> Vec<Gate> {
        let features = self.literals::<WORDS>();
        let (all, alive) = (self.cases(|_| true), self.cases(|cells| self.table[cells]));
        // A list may be shorter for where the rule differs from a feature.
        let differs = |flip: &Literal<WORDS>| {
            Cases::<WORDS>(std::array::from_fn(|word| {
                alive.0[word] ^ flip.holds.0[word]
            }))
        };
        let mut flips = features.clone();
        flips.sort_by_key(|flip| differs(flip).len().min(all.len() - differs(flip).len()));

        let (mut rng, mut effort, mut best) = (Rng::with_seed(0), 0, None::<Vec<Gate>>);
        let kernel = Kernel::available()[0];
        for attempt in 0.. {
            let flip = (attempt % 3 == 1).then(|| flips[attempt / 3 % 3]);
            let wanted = flip.as_ref().map_or(alive, differs);
            let mut list = List {
                net: self.net.clone(),
                literals: Vec::new(),
                open: [all.and(wanted.not()), wanted],
                paid: flip.map_or(0, |flip| flip.needs),
                gates: self.gates,
                feature_price: 0.6 * rng.f32().powi(2),
                haste: rng.f32(),
                effort: 0,
            };
            features.iter().for_each(|&feature| list.offer(feature));
            let output = match (kernel.run((&mut list, &mut rng)), flip) {
                (Ok(output), Some(flip)) => list.net.xor(output, flip.signal),
                (Ok(output), None) => output,
                (Err(true), Some(flip)) => !flip.signal,
                (Err(false), Some(flip)) => flip.signal,
                (Err(_), None) => list.net.xor(self.features[0], self.features[0]),
            };
            let gates = lower(&list.net, self.net.gates.len(), output.wire, self.gates);
            if best.as_ref().is_none_or(|best| gates.len() < best.len()) {
                best = Some(gates);
            }
            effort += list.effort + LOWERING_EFFORT;
            if effort > allowed {
                break;
            }
        }
        best.expect("there was an attempt")
    }
}

/// The search is mostly counting bits, which takes one instruction on processors that have a kernel.
impl<const WORDS: usize> VectorWork for (&mut List<WORDS>, &mut Rng) {
    type Output = Result<Signal, bool>;

    #[inline(always)]
    fn run<V: Lanes>(self) -> Self::Output {
        self.0.finish(self.1)
    }
}

impl<const WORDS: usize> List<WORDS> {
    fn offer(&mut self, literal: Literal<WORDS>) {
        let known = self.literals.iter().any(|old| old.signal == literal.signal);
        if !known && self.literals.len() < 2 * MOST_SIGNALS {
            let (signal, holds) = (!literal.signal, literal.holds.not());
            self.literals.extend([
                literal,
                Literal {
                    signal,
                    holds,
                    ..literal
                },
            ]);
        }
    }

    /// Settles every case. Gives the list's signal, or its value if that is constant.
    #[inline(always)]
    fn finish(&mut self, rng: &mut Rng) -> Result<Signal, bool> {
        let mut terms = Vec::new();
        while self.open.iter().all(|open| open.len() > 0) {
            let [dead, live] = [self.best_term(0, rng), self.best_term(1, rng)];
            let (alive, term) = if live.merit > dead.merit {
                (true, live)
            } else {
                (false, dead)
            };
            let mut whole = self.literals[usize::from(term.members[0])];
            for &member in &term.members[1..term.len] {
                let next = self.literals[usize::from(member)];
                whole = Literal {
                    signal: self.net.and(whole.signal, next.signal),
                    holds: whole.holds.and(next.holds),
                    needs: 0,
                };
                self.offer(whole);
            }
            self.open = self.open.map(|open| open.and(term.holds.not()));
            self.paid |= term.needs;
            terms.push((alive, whole.signal));
        }
        let (alive, last) = terms.pop().ok_or(self.open[1].len() > 0)?;
        let last = if alive { last } else { !last };
        Ok(terms
            .into_iter()
            .rfold(last, |rest, (alive, term)| match alive {
                true => self.net.or(rest, term),
                false => self.net.and(rest, !term),
            }))
    }

    /// A term that holds for many open cases of this outcome, and for none of the other.
    #[inline(always)]
    fn best_term(&mut self, outcome: usize, rng: &mut Rng) -> Term<WORDS> {
        let (right, wrong) = (self.open[outcome], self.open[1 - outcome]);
        let (open, rarity) = (right.len(), (right.len() as f32).powf(-self.haste));
        let empty = Term {
            members: [0; _],
            len: 0,
            holds: Cases([!0; WORDS]),
            needs: self.paid,
            wrong: wrong.len(),
            merit: 0.0,
        };
        let (mut best, mut beam, mut longer) = (empty, vec![empty], Vec::<Term<WORDS>>::new());
        while !beam.is_empty() {
            for term in beam.drain(..) {
                self.effort += WORDS * self.literals.len();
                let steps = match self.gates {
                    Gates::TwoInputs => term.len as f32 + 1.0,
                    Gates::ThreeInputs => (term.len / 2) as f32 + 1.0,
                };
                for (index, literal) in self.literals.iter().enumerate() {
                    let holds = term.holds.and(literal.holds);
                    let (good, bad) = (holds.and(right).len(), holds.and(wrong).len());
                    if good == 0 || bad == term.wrong {
                        continue;
                    }
                    let needs = term.needs | literal.needs;
                    let unpaid = (needs & !self.paid).count_ones() as f32;
                    // The last term saves a gate, and leaves nothing to mop up.
                    let settled = if good == open { 2 * good } else { good } as f32;
                    let hope = settled * rarity / (steps + self.feature_price * unpaid);
                    if hope <= best.merit {
                        continue;
                    }
                    let purity = good as f32 / (good + bad) as f32;
                    let merit = hope * purity.powi(3) * (1.0 - 0.15 * rng.f32());
                    let mut next = Term {
                        len: term.len + 1,
                        holds,
                        needs,
                        wrong: bad,
                        merit,
                        ..term
                    };
                    next.members[term.len] = index as u8;
                    if bad == 0 {
                        best = if merit > best.merit { next } else { best };
                    } else if longer.iter().all(|other| other.holds.0 != holds.0) {
                        let place = longer.partition_point(|other| other.merit > merit);
                        longer.insert(place, next);
                        longer.truncate(BEAM);
                    }
                }
            }
            std::mem::swap(&mut beam, &mut longer);
        }
        best
    }
}
