//! From a network to instructions: merging gates, ordering them, and giving them registers.

use super::network::{Gate, Kind, Network, Wire};

/// What one instruction can compute.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::kernel) enum Gates {
    TwoInputs,
    ThreeInputs,
}

/// A gate whose wires are places: registers, and from the last of those on, memory. Only a
/// [`Kind::Copy`] names memory.
#[derive(Clone, Copy)]
pub(in crate::kernel) struct Instruction {
    pub(in crate::kernel) gate: Gate,
    pub(in crate::kernel) to: Wire,
}

/// The gates that `output` needs, renumbered in the order to compute them: the first `features` of
/// the network as they stand, so that the cells' registers are soon free, and then term by term.
pub(super) fn lower(net: &Network, features: usize, output: Wire, gates: Gates) -> Vec<Gate> {
    let mut all = net.gates.clone();
    if gates == Gates::ThreeInputs {
        merge(&mut all, output);
    }
    let uses = uses(&all, output);
    let (mut names, mut ordered) = (vec![None; all.len()], Vec::new());
    for wire in (0..features).filter(|&wire| uses[wire] > 0).chain([output]) {
        place(&all, wire, &mut names, &mut ordered);
    }
    ordered
}

fn place(all: &[Gate], wire: Wire, names: &mut [Option<Wire>], ordered: &mut Vec<Gate>) -> Wire {
    if let Some(name) = names[wire] {
        return name;
    }
    // The rest of the list was made after the term that is joined to it.
    let mut inputs = all[wire].inputs().to_vec();
    inputs.sort_unstable();
    for &input in inputs.iter().rev() {
        place(all, input, names, ordered);
    }
    let wires = all[wire].wires.map(|input| names[input].unwrap_or(0));
    ordered.push(Gate { wires, ..all[wire] });
    *names[wire].insert(ordered.len() - 1)
}

/// How often each wire is read on the way to `output`.
fn uses(all: &[Gate], output: Wire) -> Vec<u32> {
    let mut uses = vec![0; all.len()];
    uses[output] = 1;
    for wire in (0..=output).rev() {
        if uses[wire] > 0 {
            all[wire]
                .inputs()
                .iter()
                .for_each(|&input| uses[input] += 1);
        }
    }
    uses
}

/// Up to three wires that decide a gate, sorted, and `Wire::MAX` for each that is lacking.
type Cut = [Wire; 3];

fn union(a: Cut, b: Cut) -> Option<Cut> {
    let mut all = a;
    for wire in b
        .into_iter()
        .filter(|wire| *wire != Wire::MAX && !a.contains(wire))
    {
        *all.iter_mut().find(|free| **free == Wire::MAX)? = wire;
    }
    all.sort_unstable();
    Some(all)
}

/// Replaces each gate by one of the three wires that cost it least, counting a wire's own cost as
/// shared among its readers.
fn merge(all: &mut [Gate], output: Wire) {
    let (uses, plain) = (uses(all, output), all.to_vec());
    let (mut cuts, mut shares) = (vec![Vec::<Cut>::new(); all.len()], vec![0.0_f32; all.len()]);
    for (wire, gate) in plain.iter().enumerate().filter(|&(wire, _)| uses[wire] > 0) {
        if gate.is_logic() {
            let [first, second] = [0, 1].map(|input| &cuts[gate.wires[input]]);
            let pairs = first
                .iter()
                .flat_map(|&a| second.iter().filter_map(move |&b| union(a, b)));
            let mut own: Vec<Cut> = pairs.collect();
            own.sort_unstable();
            own.dedup();
            let cost = |cut: &Cut| cut.iter().filter_map(|&leaf| shares.get(leaf)).sum::<f32>();
            let best = own.iter().min_by(|a, b| cost(a).total_cmp(&cost(b)));
            let best = *best.expect("a gate's inputs are a cut");
            shares[wire] = (1.0 + cost(&best)) / uses[wire] as f32;
            let wires = best.map(|leaf| if leaf == Wire::MAX { best[0] } else { leaf });
            let kind = Kind::Ternary(table(&plain, wire, wires) as u8);
            (all[wire], cuts[wire]) = (Gate { kind, wires }, own);
        }
        cuts[wire].push([wire, Wire::MAX, Wire::MAX]);
    }
}

fn table(all: &[Gate], wire: Wire, cut: Cut) -> u64 {
    match cut.iter().position(|&leaf| leaf == wire) {
        Some(input) => [0xf0, 0xcc, 0xaa][input],
        None => {
            let [a, b, _] = all[wire].wires;
            all[wire].apply(table(all, a, cut), table(all, b, cut))
        }
    }
}

/// Gives each value one of so many `registers`. When none is free, the value that is needed last
/// waits in memory. The result is in register 0.
pub(super) fn allocate(gates: &[Gate], registers: usize) -> Vec<Instruction> {
    let mut readers = vec![Vec::new(); gates.len()];
    for (time, gate) in gates.iter().enumerate().rev() {
        gate.inputs()
            .iter()
            .for_each(|&input| readers[input].push(time));
    }
    let mut places = Places {
        held: vec![None; registers],
        registers,
        readers,
        code: Vec::new(),
    };
    for (value, gate) in gates.iter().enumerate() {
        let inputs: Vec<_> = gate
            .inputs()
            .iter()
            .map(|&input| places.fetch(input))
            .collect();
        gate.inputs()
            .iter()
            .for_each(|&input| _ = places.readers[input].pop());
        for held in &mut places.held {
            held.take_if(|held| places.readers[*held].is_empty());
        }
        // An instruction of three inputs overwrites one of them.
        let spent = inputs
            .iter()
            .copied()
            .find(|&input| places.held[input].is_none());
        let to = if value + 1 == gates.len() {
            0
        } else {
            spent.unwrap_or_else(|| places.vacate())
        };
        places.write(Gate::new(gate.kind, &inputs), to, value);
    }
    places.code
}

struct Places {
    /// The value in each register, and then in each place in memory.
    held: Vec<Option<Wire>>,
    registers: usize,
    /// For each value, the gates that have yet to read it, the soonest last.
    readers: Vec<Vec<usize>>,
    code: Vec<Instruction>,
}

impl Places {
    fn write(&mut self, gate: Gate, to: Wire, value: Wire) {
        self.held[to] = Some(value);
        self.code.push(Instruction { gate, to });
    }

    /// The register with this value.
    fn fetch(&mut self, value: Wire) -> Wire {
        let from = self.held.iter().position(|&held| held == Some(value));
        let from = from.expect("a value is kept until its last reader");
        if from < self.registers {
            return from;
        }
        let to = self.vacate();
        self.write(Gate::new(Kind::Copy, &[from]), to, value);
        to
    }

    /// A register that may be overwritten.
    fn vacate(&mut self) -> Wire {
        let (registers, memory) = self.held.split_at(self.registers);
        if let Some(free) = registers.iter().position(Option::is_none) {
            return free;
        }
        let values = registers.iter().flatten().copied().enumerate();
        let latest = values.max_by_key(|&(_, value)| self.readers[value].last());
        let (register, value) = latest.expect("there are registers");
        if !memory.contains(&Some(value)) {
            let free = memory
                .iter()
                .position(Option::is_none)
                .unwrap_or(memory.len());
            self.held
                .resize(self.held.len().max(self.registers + free + 1), None);
            self.write(
                Gate::new(Kind::Copy, &[register]),
                self.registers + free,
                value,
            );
        }
        register
    }
}
