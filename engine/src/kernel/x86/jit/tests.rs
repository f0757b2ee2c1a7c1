//! The assembler's bytes, as a disassembler reads them.
//!
//! The decoded instructions are run on a model of the processor, which knows only what the callers'
//! safety comments allow. So both instruction sets are checked on any x86-64 machine.

use std::collections::HashMap;

use fastrand::Rng;
use iced_x86::{CpuidFeature, Decoder, DecoderOptions, Instruction, Mnemonic, OpKind, Register};

use super::assembler::{SLOT_BYTES, SLOTS, Text, Width, assemble};
use crate::kernel::Plane;
use crate::kernel::circuit::{self, Gates, Kind, program_for};
use crate::kernel::tests::gradient;

type Table = [bool; 512];
/// The columns whose neighbours lie in the same lane.
const INNER_COLUMNS: u64 = u64::MAX >> 2 << 1;

/// Vector registers and buffers, in lanes of 64 bits. It panics at a read of what was never written,
/// and at an address outside its buffers.
struct Processor {
    width: Width,
    vectors: HashMap<usize, Vec<u64>>,
    /// By the register that points to them.
    buffers: HashMap<Register, Buffer>,
}

struct Buffer {
    lanes: Vec<Option<u64>>,
    is_writable: bool,
}

impl Buffer {
    fn input(lanes: &[u64]) -> Buffer {
        Buffer {
            lanes: lanes.iter().copied().map(Some).collect(),
            is_writable: false,
        }
    }

    fn output(bytes: usize) -> Buffer {
        Buffer {
            lanes: vec![None; bytes / 8],
            is_writable: true,
        }
    }
}

impl Processor {
    fn new(width: Width, buffers: impl IntoIterator<Item = (Register, Buffer)>) -> Processor {
        let mut buffers = HashMap::from_iter(buffers);
        buffers.insert(Register::RCX, Buffer::output(SLOTS * SLOT_BYTES as usize));
        Processor {
            width,
            vectors: HashMap::new(),
            buffers,
        }
    }

    /// Runs one function, which must be all of `code`.
    fn call(&mut self, code: &[u8]) {
        let decoded = Vec::from_iter(Decoder::new(64, code, DecoderOptions::NONE));
        let [first, body @ .., last] = &decoded[..] else {
            panic!("the function is too short");
        };
        assert_eq!(first.mnemonic(), Mnemonic::Endbr64);
        assert_eq!(last.code(), iced_x86::Code::Retnq);
        body.iter()
            .for_each(|instruction| self.execute(instruction));
    }

    fn execute(&mut self, instruction: &Instruction) {
        let allowed: &[CpuidFeature] = match self.width {
            Width::Avx2 => &[CpuidFeature::AVX, CpuidFeature::AVX2],
            Width::Avx512 => &[CpuidFeature::AVX512F],
        };
        let needed = instruction.cpuid_features();
        assert!(
            needed.iter().all(|feature| allowed.contains(feature)),
            "{:?} needs {needed:?}",
            instruction.code()
        );
        assert!(!instruction.has_op_mask() && !instruction.is_broadcast());

        let mut read = |operand| self.read(instruction, operand);
        let lanewise = |a: Vec<u64>, b: Vec<u64>, gate: fn(u64, u64) -> u64| {
            a.into_iter().zip(b).map(|(a, b)| gate(a, b)).collect()
        };
        let immediate = instruction.immediate8();
        let result: Vec<u64> = match instruction.mnemonic() {
            Mnemonic::Vmovdqu | Mnemonic::Vmovdqu64 => read(1),
            Mnemonic::Vpsllq => read(1).iter().map(|lane| lane << immediate).collect(),
            Mnemonic::Vpsrlq => read(1).iter().map(|lane| lane >> immediate).collect(),
            Mnemonic::Vpand | Mnemonic::Vpandq => lanewise(read(1), read(2), |a, b| a & b),
            Mnemonic::Vpandn | Mnemonic::Vpandnq => lanewise(read(1), read(2), |a, b| !a & b),
            Mnemonic::Vpor | Mnemonic::Vporq => lanewise(read(1), read(2), |a, b| a | b),
            Mnemonic::Vpxor | Mnemonic::Vpxorq => lanewise(read(1), read(2), |a, b| a ^ b),
            Mnemonic::Vpternlogq => {
                let inputs = [0, 1, 2].map(read);
                let lane =
                    |lane: usize| ternary(immediate, inputs.each_ref().map(|input| input[lane]));
                (0..inputs[0].len()).map(lane).collect()
            }
            other => panic!("the code may not use {other:?}"),
        };
        self.write_first_operand(instruction, result);
    }

    fn read(&mut self, instruction: &Instruction, operand: u32) -> Vec<u64> {
        if instruction.op_kind(operand) == OpKind::Memory {
            let lanes = self.memory(instruction).iter();
            return lanes.map(|lane| lane.expect("it was written")).collect();
        }
        self.vectors[&self.vector_number(instruction.op_register(operand))].clone()
    }

    fn write_first_operand(&mut self, instruction: &Instruction, lanes: Vec<u64>) {
        if instruction.op0_kind() == OpKind::Memory {
            assert!(self.buffers[&instruction.memory_base()].is_writable);
            let lanes = Vec::from_iter(lanes.into_iter().map(Some));
            self.memory(instruction).copy_from_slice(&lanes);
        } else {
            let number = self.vector_number(instruction.op0_register());
            self.vectors.insert(number, lanes);
        }
    }

    fn vector_number(&self, register: Register) -> usize {
        assert!(register.is_vector_register());
        assert_eq!(register.size(), self.width.bytes() as usize);
        register.number()
    }

    /// The lanes that an instruction's memory operand covers.
    fn memory(&mut self, instruction: &Instruction) -> &mut [Option<u64>] {
        assert_eq!(instruction.memory_index(), Register::None);
        let offset = instruction.memory_displacement64() as usize;
        assert!(offset.is_multiple_of(8));
        let buffer = self.buffers.get_mut(&instruction.memory_base()).unwrap();
        &mut buffer.lanes[offset / 8..][..instruction.memory_size().size() / 8]
    }
}

/// Bit `4a + 2b + c` of the table, for each bit of the inputs.
fn ternary(table: u8, [a, b, c]: [u64; 3]) -> u64 {
    let literal = |input: u64, is_set: bool| if is_set { input } else { !input };
    let cases = (0..8).filter(|case| table >> case & 1 == 1);
    cases.fold(0, |result, case| {
        result | literal(a, case & 4 != 0) & literal(b, case & 2 != 0) & literal(c, case & 1 != 0)
    })
}

/// The inner columns of the middle row, a generation later.
fn next_row(table: &Table, rows: [u64; 3]) -> u64 {
    let is_alive = |x: &usize| {
        let cells = rows
            .iter()
            .flat_map(|row| [x - 1, *x, x + 1].map(|x| row >> x & 1));
        table[cells.fold(0, |index, cell| 2 * index + cell) as usize]
    };
    (1..63).filter(is_alive).map(|x| 1 << x).sum()
}

fn check_function_for_rows(text: &Text, width: Width, table: &Table, rng: &mut Rng) {
    let lanes = width.bytes() as usize / 8;
    let rows = [(); 3].map(|()| Vec::from_iter((0..lanes).map(|_| rng.u64(..))));
    let pointers = [Register::RDI, Register::RSI, Register::RDX];
    let buffers = rows.iter().map(|row| Buffer::input(row));
    let mut processor = Processor::new(width, pointers.into_iter().zip(buffers));
    processor.call(&text.bytes[..text.block_entry]);
    for (lane, result) in processor.vectors[&0].iter().enumerate() {
        let expected = next_row(table, rows.each_ref().map(|row| row[lane]));
        assert_eq!(result & INNER_COLUMNS, expected, "{width:?}, lane {lane}");
    }
}

fn check_function_for_block(text: &Text, width: Width, table: &Table, rng: &mut Rng) {
    let rows = gradient(rng);
    let mut source = Plane::default();
    for (y, &row) in rows.iter().enumerate() {
        *source.row_mut(y) = row;
    }
    let buffers = [
        (Register::RDI, Buffer::input(source.0.as_flattened())),
        (Register::RSI, Buffer::output(size_of::<Plane>())),
    ];
    let mut processor = Processor::new(width, buffers);
    processor.call(&text.bytes[text.block_entry..]);

    let mut target = Plane::default();
    let written = &processor.buffers[&Register::RSI].lanes;
    for (lane, written) in target.0.as_flattened_mut().iter_mut().zip(written) {
        *lane = written.expect("the whole plane is written");
    }
    for y in 1..63 {
        let expected = next_row(table, [rows[y - 1], rows[y], rows[y + 1]]);
        assert_eq!(
            *target.row_mut(y) & INNER_COLUMNS,
            expected,
            "{width:?}, row {y}"
        );
    }
}

fn random_table(rng: &mut Rng) -> Table {
    std::array::from_fn(|cells| cells > 0 && rng.bool())
}

fn random_totalistic_table(rng: &mut Rng) -> Table {
    let outcomes = random_table(rng);
    std::array::from_fn(|cells| outcomes[2 * cells.count_ones() as usize + (cells >> 4 & 1)])
}

#[test]
fn the_decoded_code_follows_its_rule_and_stays_within_its_buffers() {
    let rng = &mut Rng::with_seed(1);
    for (width, gates) in [
        (Width::Avx2, Gates::TwoInputs),
        (Width::Avx512, Gates::ThreeInputs),
    ] {
        let mut places = Vec::new();
        for make_table in [random_totalistic_table, random_table].repeat(6) {
            let table = make_table(rng);
            let program = program_for(&table, gates, 0, width.registers());
            places.extend(program.iter().map(|instruction| instruction.to));
            let text = assemble(&program, width, width.registers()).unwrap();
            check_function_for_rows(&text, width, &table, rng);
            check_function_for_block(&text, width, &table, rng);
        }
        let first_slot = width.registers();
        let is_covered = (0..=first_slot).all(|place| places.contains(&place));
        assert!(
            is_covered,
            "these rules leave a register of {width:?} or the slots untested"
        );
    }
}

/// A program of one instruction, whose inputs are register 0.
fn single(kind: Kind, to: usize) -> [circuit::Instruction; 1] {
    let table = random_totalistic_table(&mut Rng::with_seed(1));
    let mut instruction = program_for(&table, Gates::TwoInputs, 0, 16)[0];
    instruction.gate.kind = kind;
    instruction.gate.wires = [0; 3];
    instruction.to = to;
    [instruction]
}

#[test]
#[should_panic(expected = "Avx2 has no register 16")]
fn a_register_that_avx2_lacks_is_refused() {
    assemble(&single(Kind::And, 16), Width::Avx2, 32);
}

#[test]
#[should_panic(expected = "Avx512 has no register 32")]
fn a_gate_that_writes_to_a_slot_is_refused() {
    assemble(&single(Kind::Xor, 32), Width::Avx512, 32);
}

#[test]
#[should_panic(expected = "a gate has three inputs")]
fn a_gate_that_avx2_lacks_is_refused() {
    assemble(&single(Kind::Ternary(0x96), 0), Width::Avx2, 16);
}

#[test]
fn a_program_that_needs_too_many_slots_gets_no_code() {
    let copy_to_slot = |slot| assemble(&single(Kind::Copy, 16 + slot), Width::Avx2, 16);
    assert!(copy_to_slot(SLOTS - 1).is_some());
    assert!(copy_to_slot(SLOTS).is_none());
}
