//! Any two-state rule as a circuit, compiled when it first runs.
//!
//! [`synthesis`] finds the gates, and [`lowering`] makes them instructions. With AVX2 or AVX-512
//! those become machine code, and in WebAssembly a module. Elsewhere, or where the system allows no
//! new code, they are interpreted, each on a whole block.

mod features;
mod lowering;
mod network;
mod synthesis;
#[cfg(feature = "gpu")]
pub(super) mod wgsl;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::native::Code;
use super::{Kernel, Lanes, Plane, prices};
use lowering::allocate;
pub(super) use lowering::{Gates, Instruction};
pub(super) use network::Kind;
use synthesis::synthesize;

/// Pairs of a count of uses, and the effort with which the circuit is synthesized again after so
/// many. The first takes a fraction of a millisecond, and the others a few percent of the time that
/// the uses took.
const TIERS: [(u32, usize); 3] = [(0, 0), (1 << 15, 200_000), (1 << 20, 4_000_000)];

/// The most instructions for eight rows in a short circuit. Totalistic rules are within it on AVX-512.
const SHORT: usize = 30;

/// The instructions that step a rule, on a processor with these gates and so many registers.
pub(super) fn program_for(
    table: &[bool; 512],
    gates: Gates,
    effort: usize,
    registers: usize,
) -> Vec<Instruction> {
    allocate(&synthesize(table, gates, effort), registers)
}

/// The interpreter's registers, each a block.
pub(super) struct Wires(Vec<Plane>);

impl Wires {
    pub(super) const fn new() -> Wires {
        Wires(Vec::new())
    }
}

pub(super) struct Circuit {
    /// By the nine cells in row order, from the high bit down.
    table: [bool; 512],
    /// About how often it has run, up to the last tier.
    uses: AtomicU32,
    tiers: [Compiled; TIERS.len()],
}

/// A rule for one instruction set.
pub(super) struct Native {
    pub(super) code: Code,
    /// For [`Lanes::look_up`], where that is faster.
    pub(super) bytes: Option<[[u8; 64]; 2]>,
    /// Whether finding the rows that may change would take as long as stepping many.
    pub(super) is_short: bool,
    /// The work of a generation of one row.
    pub(super) row_work: f64,
}

#[derive(Default)]
struct Compiled {
    /// By the number of registers that eight lanes take, less one.
    native: [OnceLock<Option<Native>>; 2],
    /// The instructions, and how many registers they use.
    interpreted: OnceLock<(Vec<Instruction>, usize)>,
}

impl Circuit {
    pub(super) fn new(table: &[bool; 512]) -> Circuit {
        Circuit {
            table: *table,
            uses: AtomicU32::new(0),
            tiers: Default::default(),
        }
    }

    /// Counts so many uses, and gives their tier with the effort for that.
    #[inline(always)]
    fn tier(&self, more: usize) -> (&Compiled, usize) {
        let uses = self.uses.load(Relaxed);
        let tier = usize::from(uses >= TIERS[1].0) + usize::from(uses >= TIERS[2].0);
        if tier < 2 {
            // A count that another thread overwrites only delays the next tier.
            self.uses.store(uses + more as u32, Relaxed);
        }
        (&self.tiers[tier], TIERS[tier].1)
    }

    /// The machine code for this instruction set, if there can be any, to step so many blocks.
    #[inline(always)]
    pub(super) fn native<V: Lanes>(&self, blocks: usize) -> Option<&Native> {
        if !matches!(V::KERNEL, Kernel::Avx512 | Kernel::Avx2 | Kernel::Simd128) {
            return None;
        }
        let (compiled, effort) = self.tier(blocks);
        let native = &compiled.native[V::PARTS - 1];
        (native
            .get()
            .unwrap_or_else(|| self.compile::<V>(native, effort)))
        .as_ref()
    }

    /// A function of its own, so that the web's build can list it among those that never suspend:
    /// see "In a browser" in `docs/architecture.md`.
    #[cold]
    #[inline(never)]
    fn compile<'a, V: Lanes>(
        &self,
        native: &'a OnceLock<Option<Native>>,
        effort: usize,
    ) -> &'a Option<Native> {
        // The instruction set's gates, its registers, and how many registers eight rows take.
        let (gates, registers, vectors) = match V::KERNEL {
            Kernel::Avx512 => (Gates::ThreeInputs, 32, 1),
            Kernel::Avx2 => (Gates::TwoInputs, 16, 2),
            _ => (Gates::TwoInputs, 16, 4),
        };
        native.get_or_init(|| {
            let program = program_for(&self.table, gates, effort, registers);
            Some(Native {
                code: Code::new(&program, V::KERNEL, registers)?,
                bytes: V::prefers_look_up(program.len()).then(|| self.bytes()),
                is_short: program.len() * V::PARTS <= SHORT,
                row_work: prices::compiled_row(program.len(), vectors),
            })
        })
    }

    /// The table in bytes, which count cells from the low bit up: the reverse of the rule's order.
    fn bytes(&self) -> [[u8; 64]; 2] {
        let mut bytes = [[0; 64]; 2];
        for cells in (0..512_u16).filter(|&cells| self.table[cells as usize]) {
            let reversed = usize::from(cells.reverse_bits() >> 7);
            bytes[0][reversed / 8] |= 1 << (reversed % 8);
            bytes[1][reversed % 64] |= 1 << (reversed / 64);
        }
        bytes
    }

    /// The work of a [`step`](Self::step).
    #[inline(always)]
    pub(super) fn step_work<V: Lanes>(&self) -> f64 {
        match self.native::<V>(0) {
            Some(native) => 64.0 * native.row_work,
            None => prices::INTERPRETED_GENERATION,
        }
    }

    /// One generation.
    #[inline(always)]
    pub(super) fn step<V: Lanes>(&self, block: &[V; 8], wires: &mut Wires) -> [V; 8] {
        let Some(Native { code, .. }) = self.native::<V>(1) else {
            return self.interpret(block, wires);
        };
        let (mut now, mut next) = (Plane::default(), Plane::default());
        now.store(block);
        code.step_block(&now, &mut next);
        next.load()
    }

    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn interpret<V: Lanes>(&self, block: &[V; 8], Wires(wires): &mut Wires) -> [V; 8] {
        // The values, between the rows above the first and the rows below the last.
        let mut rows = [block[7].previous_lanes(); 10];
        rows[1..9].copy_from_slice(block);
        rows[9] = block[0].next_lanes();
        let (compiled, effort) = self.tier(1);
        let (program, registers) = compiled.interpreted.get_or_init(|| {
            let gates = synthesize(&self.table, Gates::TwoInputs, effort);
            let program = allocate(&gates, gates.len());
            let last = program.iter().map(|instruction| instruction.to).max();
            (program, last.unwrap_or(0) + 1)
        });
        if wires.len() < *registers {
            wires.resize(*registers, Plane::default());
        }
        for &Instruction { gate, to } in program {
            macro_rules! each {
                (|$i:ident, $a:pat_param, $b:pat_param| $value:expr) => {
                    for $i in 0..8 {
                        let $a = V::from_array(wires[gate.wires[0]].0[$i]);
                        let $b = V::from_array(wires[gate.wires[1]].0[$i]);
                        wires[to].0[$i] = $value.to_array();
                    }
                };
            }
            match gate.kind {
                Kind::Row(row) => each!(|i, _, _| rows[i + usize::from(row)]),
                Kind::West => each!(|i, a, _| a.shift_left::<1>()),
                Kind::East => each!(|i, a, _| a.shift_right::<1>()),
                Kind::And => each!(|i, a, b| (a & b)),
                Kind::Or => each!(|i, a, b| (a | b)),
                Kind::Xor => each!(|i, a, b| (a ^ b)),
                Kind::Without => each!(|i, a, b| a.without(b)),
                Kind::Copy | Kind::Ternary(_) => {
                    unreachable!("registers abound, gates have two inputs")
                }
            }
        }
        wires[0].load()
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::{check_rule, gradient};
    use super::super::{BitRule, Evolve};
    use super::*;
    use crate::Rule;
    use crate::rule::Dynamics;

    fn table(rule: &str) -> [bool; 512] {
        match rule.parse::<Rule>().unwrap().dynamics() {
            Dynamics::Bits { tables, .. } => tables[0],
            _ => panic!("{rule} has two states"),
        }
    }

    #[test]
    fn common_kinds_of_rule_take_few_gates() {
        for (rule, most) in [
            ("B36/S23", [22, 36]),
            ("B3678/S34678", [24, 38]),
            ("B1357/S1357", [10, 12]),
            ("B2/S34H", [22, 36]),
            ("B3/S2-i34q", [44, 68]),
            ("B3-jknr4ity5ijk6i8/S23-a4city6c7c", [84, 120]),
        ] {
            let kinds = [Gates::ThreeInputs, Gates::TwoInputs];
            let found = kinds.map(|gates| synthesize(&table(rule), gates, TIERS[1].1).len());
            assert!(
                found[0] <= most[0] && found[1] <= most[1],
                "{rule}: {found:?}"
            );
        }
    }

    #[test]
    fn a_rule_is_the_same_after_it_has_been_compiled_again() {
        let rng = &mut fastrand::Rng::with_seed(1);
        for text in [
            "B36/S23",
            "B1357/S02468",
            "B2/S",
            "B3/S2-i34q",
            "B2-a/S12",
            "B2/S34H",
            "W110",
        ] {
            let (tables, empty) = ([table(text); 2], &mut [Plane::default()]);
            let rule = &BitRule::new(&tables, 2);
            for _ in 0..TIERS[1].0 {
                Evolve {
                    rule,
                    planes: empty,
                    odd: false,
                    generations: 4,
                    keep: None,
                }
                .on(Kernel::available()[0]);
            }
            check_rule(rule, gradient(rng), tables, 1);
        }
    }
}
