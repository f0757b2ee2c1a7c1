//! A circuit as machine code, for one register of rows.
//!
//! The code has no branch. It reads a register from each of `rdi`, `rsi` and `rdx` (the rows above,
//! the rows and the rows below), keeps what it must at `rcx`, and leaves the result in register 0.

use std::arch::asm;
use std::arch::x86_64::{__m256i, __m512i};
use std::mem::MaybeUninit;

use memmap2::{Mmap, MmapMut};

use crate::kernel::Kernel;
use crate::kernel::circuit::{Instruction, Kind};

/// Values that the code may keep in memory. Random tables need about half as many.
const SLOTS: usize = 63;

/// Executable memory, which is never writable as well.
pub(crate) struct Code {
    memory: Mmap,
    kernel: Kernel,
}

impl Code {
    /// `None` if the system allows no new code, or the program needs too much memory.
    pub(in crate::kernel) fn new(
        program: &[Instruction],
        kernel: Kernel,
        registers: usize,
    ) -> Option<Code> {
        const ENDBR64: [u8; 4] = [0xf3, 0x0f, 0x1e, 0xfa];
        const RET: u8 = 0xc3;
        let wide = kernel == Kernel::Avx512;
        let mut text = Assembler {
            bytes: ENDBR64.into(),
            wide,
            registers,
        };
        for instruction in program {
            text.instruction(instruction)?;
        }
        text.bytes.push(RET);
        let mut memory = MmapMut::map_anon(text.bytes.len()).ok()?;
        memory.copy_from_slice(&text.bytes);
        Some(Code {
            memory: memory.make_exec().ok()?,
            kernel,
        })
    }
}

macro_rules! call {
    ($name:ident, $feature:literal, $kernel:ident, $vector:ty, $result:tt, $lanes:literal) => {
        #[target_feature(enable = $feature)]
        #[inline]
        pub(super) fn $name(code: &Code, [above, rows, below]: [&[u64; $lanes]; 3]) -> $vector {
            assert!(code.kernel == Kernel::$kernel);
            let mut slots = MaybeUninit::<[__m512i; SLOTS]>::uninit();
            let result;
            // SAFETY: the code is for this instruction set, reads one vector from each row, touches
            // no other memory than the slots, changes only vector registers, and returns.
            unsafe {
                asm!(
                    "call {code}",
                    code = in(reg) code.memory.as_ptr(),
                    in("rdi") above, in("rsi") rows, in("rdx") below, in("rcx") slots.as_mut_ptr(),
                    lateout($result) result,
                    clobber_abi("sysv64"),
                );
            }
            result
        }
    };
}
call!(call_avx512, "avx512f", Avx512, __m512i, "zmm0", 8);
call!(call_avx2, "avx2", Avx2, __m256i, "ymm0", 4);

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
/// `rdi`, `rsi` and `rdx`.
const ROWS: [u8; 3] = [7, 6, 2];

#[derive(Clone, Copy)]
enum Operand {
    Vector(usize),
    Memory { base: u8, offset: u32 },
}

struct Assembler {
    bytes: Vec<u8>,
    /// EVEX and 512 bits, or VEX and 256.
    wide: bool,
    registers: usize,
}

impl Assembler {
    fn place(&self, place: usize) -> Option<Operand> {
        match place.checked_sub(self.registers) {
            None => Some(Operand::Vector(place)),
            Some(slot) => (slot < SLOTS).then_some(Operand::Memory {
                base: RCX,
                offset: 64 * slot as u32,
            }),
        }
    }

    fn instruction(&mut self, &Instruction { gate, to }: &Instruction) -> Option<()> {
        use Operand::Vector;
        let [a, b, _] = gate.wires;
        match gate.kind {
            Kind::Row(row) => {
                let base = ROWS[usize::from(row)];
                self.encode(LOAD, to, 0, Operand::Memory { base, offset: 0 });
            }
            Kind::Copy if to < self.registers => self.encode(LOAD, to, 0, self.place(a)?),
            Kind::Copy => self.encode(STORE, a, 0, self.place(to)?),
            Kind::West | Kind::East => {
                let direction = if gate.kind == Kind::West { 6 } else { 2 };
                self.encode(SHIFT, direction, to, Vector(a));
                self.bytes.push(1);
            }
            Kind::And => self.encode(AND, to, a, Vector(b)),
            Kind::Or => self.encode(OR, to, a, Vector(b)),
            Kind::Xor => self.encode(XOR, to, a, Vector(b)),
            Kind::Without => self.encode(NOT_AND, to, b, Vector(a)),
            Kind::Ternary(table) => {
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
                let old = |index: u8| (index * 0o11) >> first & 7;
                self.bytes
                    .push((0..8).map(|index| (table >> old(index) & 1) << index).sum());
            }
        }
        Some(())
    }

    /// The operands in the order of the manual: ModRM's `reg`, `vvvv`, and ModRM's `r/m`.
    fn encode(&mut self, (map, prefix, opcode): Opcode, reg: usize, vvvv: usize, last: Operand) {
        let (mode, rm) = match last {
            Operand::Vector(register) => (0xc0, register as u8),
            Operand::Memory { base, .. } => (0x80, base),
        };
        let (reg, vvvv) = (reg as u8, vvvv as u8);
        let inverse = |register: u8, bit: u8| !register >> bit & 1;
        let first = inverse(reg, 3) << 7 | inverse(rm, 4) << 6 | inverse(rm, 3) << 5 | map;
        let second = (!vvvv & 15) << 3 | 4 | prefix;
        if self.wide {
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
