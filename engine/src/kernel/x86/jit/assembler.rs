//! From a circuit's instructions to the bytes of two functions.
//!
//! Neither has a branch, and both keep at `rcx` the values that have no register.
//!
//! | Function | Reads | Leaves its result |
//! |---|---|---|
//! | For one register of rows | A vector each at `rdi` (the rows above), `rsi` (the rows) and `rdx` (the rows below) | In register 0 |
//! | For a block | The plane at `rdi` | In the plane at `rsi` |
//!
//! Every register number and every address is checked as it is encoded, in release builds too. So a
//! mistake in a program is a panic here, and never code that touches other memory.

#![deny(unsafe_code)]

use crate::kernel::circuit::{Instruction, Kind};

/// Values that the code may keep in memory. Random tables need about half as many.
pub(super) const SLOTS: usize = 63;
pub(super) const SLOT_BYTES: u32 = 64;
/// A plane has eight values, each of eight lanes.
const LANE_BYTES: u32 = 8;
const VALUE_BYTES: u32 = 8 * LANE_BYTES;
pub(super) const PLANE_BYTES: u32 = 8 * VALUE_BYTES;

/// The values of a block are stepped in this order, so that the first ones of a generation need only
/// the first ones of the generation before.
const ORDER: [u32; 8] = [3, 4, 2, 5, 1, 6, 0, 7];

const ENDBR64: [u8; 4] = [0xf3, 0x0f, 0x1e, 0xfa];
const RET: u8 = 0xc3;

/// The vectors that the code works on, and with them its encoding: VEX or EVEX.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Width {
    Avx2,
    Avx512,
}

impl Width {
    pub(super) fn bytes(self) -> u32 {
        match self {
            Width::Avx2 => 32,
            Width::Avx512 => 64,
        }
    }

    pub(super) fn registers(self) -> usize {
        match self {
            Width::Avx2 => 16,
            Width::Avx512 => 32,
        }
    }
}

/// The function for one register of rows, and then the one for a block.
pub(super) struct Text {
    pub(super) bytes: Vec<u8>,
    /// Where the second starts.
    pub(super) block_entry: usize,
}

/// The program's first `registers` places are registers, and the rest are slots. `None` if it needs
/// more than [`SLOTS`] of those.
pub(super) fn assemble(program: &[Instruction], width: Width, registers: usize) -> Option<Text> {
    let mut text = Assembler {
        bytes: Vec::new(),
        width,
        registers,
    };
    text.function_for_rows(program)?;
    let block_entry = text.bytes.len();
    text.function_for_block(program)?;
    Some(Text {
        bytes: text.bytes,
        block_entry,
    })
}

/// The opcode map, the implied prefix, and the opcode.
type Opcode = (u8, u8, u8);
const LOAD: Opcode = (1, 2, 0x6f);
const STORE: Opcode = (1, 2, 0x7f);
const SHIFT: Opcode = (1, 1, 0x73);
const AND: Opcode = (1, 1, 0xdb);
const NOT_AND: Opcode = (1, 1, 0xdf);
const OR: Opcode = (1, 1, 0xeb);
const XOR: Opcode = (1, 1, 0xef);
const TERNARY: Opcode = (3, 1, 0x25);

const RCX: u8 = 1;
const RDX: u8 = 2;
const RSI: u8 = 6;
const RDI: u8 = 7;

/// Memory that the caller hands to the code.
#[derive(Clone, Copy)]
struct Buffer {
    /// The register that points to it.
    base: u8,
    bytes: u32,
}

const SOURCE_PLANE: Buffer = Buffer {
    base: RDI,
    bytes: PLANE_BYTES,
};
const TARGET_PLANE: Buffer = Buffer {
    base: RSI,
    bytes: PLANE_BYTES,
};
const SLOT_BUFFER: Buffer = Buffer {
    base: RCX,
    bytes: SLOTS as u32 * SLOT_BYTES,
};

impl Buffer {
    fn at(self, offset: u32) -> Operand {
        Operand::Memory {
            buffer: self,
            offset,
        }
    }
}

#[derive(Clone, Copy)]
enum Operand {
    Vector(usize),
    Memory { buffer: Buffer, offset: u32 },
}

struct Assembler {
    bytes: Vec<u8>,
    width: Width,
    /// How many of the program's places are registers.
    registers: usize,
}

impl Assembler {
    fn function_for_rows(&mut self, program: &[Instruction]) -> Option<()> {
        let bytes = self.width.bytes();
        self.bytes.extend(ENDBR64);
        self.program(
            program,
            [RDI, RSI, RDX].map(|base| Buffer { base, bytes }.at(0)),
        )?;
        self.bytes.push(RET);
        Some(())
    }

    fn function_for_block(&mut self, program: &[Instruction]) -> Option<()> {
        const LAST: u32 = PLANE_BYTES - VALUE_BYTES;
        self.bytes.extend(ENDBR64);
        for value in ORDER.map(|index| index * VALUE_BYTES) {
            // Beyond the last value lie the lanes of the first, moved by one, and the reverse.
            let rows = match value {
                0 => [LAST - LANE_BYTES, value, value + VALUE_BYTES],
                LAST => [value - VALUE_BYTES, value, LANE_BYTES],
                _ => [value - VALUE_BYTES, value, value + VALUE_BYTES],
            };
            for part in (0..VALUE_BYTES).step_by(self.width.bytes() as usize) {
                self.program(program, rows.map(|offset| SOURCE_PLANE.at(offset + part)))?;
                self.encode(STORE, 0, 0, TARGET_PLANE.at(value + part));
            }
        }
        self.bytes.push(RET);
        Some(())
    }

    fn place(&self, place: usize) -> Option<Operand> {
        match place.checked_sub(self.registers) {
            None => Some(Operand::Vector(place)),
            Some(slot) => (slot < SLOTS).then(|| SLOT_BUFFER.at(slot as u32 * SLOT_BYTES)),
        }
    }

    /// `rows` are where to find the rows above, the rows and the rows below.
    fn program(&mut self, program: &[Instruction], rows: [Operand; 3]) -> Option<()> {
        (program.iter()).try_for_each(|instruction| self.instruction(instruction, rows))
    }

    fn instruction(
        &mut self,
        &Instruction { gate, to }: &Instruction,
        rows: [Operand; 3],
    ) -> Option<()> {
        use Operand::Vector;
        let [a, b, _] = gate.wires;
        match gate.kind {
            Kind::Row(row) => self.encode(LOAD, to, 0, rows[usize::from(row)]),
            Kind::Copy if to < self.registers => self.encode(LOAD, to, 0, self.place(a)?),
            Kind::Copy => self.encode(STORE, a, 0, self.place(to)?),
            Kind::West | Kind::East => {
                // The `reg` field extends this opcode: 6 shifts left, and 2 right. The count
                // follows.
                let direction = if gate.kind == Kind::West { 6 } else { 2 };
                self.encode(SHIFT, direction, to, Vector(a));
                self.bytes.push(1);
            }
            Kind::And => self.encode(AND, to, a, Vector(b)),
            Kind::Or => self.encode(OR, to, a, Vector(b)),
            Kind::Xor => self.encode(XOR, to, a, Vector(b)),
            Kind::Without => self.encode(NOT_AND, to, b, Vector(a)),
            Kind::Ternary(table) => {
                assert_eq!(self.width, Width::Avx512, "a gate has three inputs");
                // The first input is also the result, so the one that is there already goes first.
                let first = gate
                    .wires
                    .iter()
                    .position(|&wire| wire == to)
                    .unwrap_or_else(|| {
                        self.encode(LOAD, to, 0, Vector(a));
                        0
                    });
                let [b, c] = [1, 2].map(|next| gate.wires[(first + next) % 3]);
                self.encode(TERNARY, to, b, Vector(c));
                // The inputs have been rotated, so the bits of each index into the truth table are
                // too.
                let old = |index: u8| (index * 0o11) >> first & 7;
                self.bytes
                    .push((0..8).map(|index| (table >> old(index) & 1) << index).sum());
            }
        }
        Some(())
    }

    /// The number of a vector register. The encoding would cut a larger one down to another's.
    fn register(&self, number: usize) -> u8 {
        let width = self.width;
        assert!(
            number < width.registers(),
            "{width:?} has no register {number}"
        );
        number as u8
    }

    /// The operands in the order of the manual: ModRM's `reg`, `vvvv`, and ModRM's `r/m`.
    fn encode(&mut self, (map, prefix, opcode): Opcode, reg: usize, vvvv: usize, last: Operand) {
        let (mode, rm) = match last {
            Operand::Vector(register) => (0xc0, self.register(register)),
            Operand::Memory { buffer, offset } => {
                let end = offset + self.width.bytes();
                assert!(end <= buffer.bytes, "a vector would end beyond its buffer");
                (0x80, buffer.base)
            }
        };
        let reg = self.register(reg);
        let vvvv = self.register(vvvv);
        let inverse = |register: u8, bit: u8| !register >> bit & 1;
        let first = inverse(reg, 3) << 7 | inverse(rm, 4) << 6 | inverse(rm, 3) << 5 | map;
        let second = (!vvvv & 15) << 3 | 4 | prefix;
        if self.width == Width::Avx512 {
            let third = 0x40 | inverse(vvvv, 4) << 3;
            self.bytes
                .extend([0x62, first | inverse(reg, 4) << 4, 0x80 | second, third]);
        } else {
            self.bytes.extend([0xc4, first, second]);
        }
        self.bytes.extend([opcode, mode | (reg & 7) << 3 | rm & 7]);
        if let Operand::Memory { offset, .. } = last {
            self.bytes.extend(offset.to_le_bytes());
        }
    }
}
