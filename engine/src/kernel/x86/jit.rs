//! A circuit as machine code, for one register of rows and for a whole block.
//!
//! The code has no branch, and keeps what it must at `rcx`. For one register it reads from `rdi`,
//! `rsi` and `rdx` (the rows above, the rows and the rows below), and leaves the result in register
//! 0. For a block it reads the plane at `rdi` and writes the one at `rsi`.

use std::arch::asm;
use std::arch::x86_64::{__m256i, __m512i};
use std::mem::MaybeUninit;

use memmap2::{Mmap, MmapMut};

use crate::kernel::circuit::{Instruction, Kind};
use crate::kernel::{Kernel, Plane};

/// Values that the code may keep in memory. Random tables need about half as many.
const SLOTS: usize = 63;

/// The values of a block are stepped in this order, so that the first ones of a generation need only
/// the first ones of the generation before.
const ORDER: [u32; 8] = [3, 4, 2, 5, 1, 6, 0, 7];

/// Executable memory, which is never writable as well.
pub(crate) struct Code {
    memory: Mmap,
    /// Where the code for a block starts.
    whole: usize,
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
        assert!(matches!(kernel, Kernel::Avx512 | Kernel::Avx2) && kernel.is_available());
        let wide = kernel == Kernel::Avx512;
        let mut text = Assembler {
            bytes: ENDBR64.into(),
            wide,
            registers,
        };
        text.program(program, [RDI, RSI, RDX].map(|base| (base, 0)))?;
        text.bytes.push(RET);
        let whole = text.bytes.len();
        text.bytes.extend(ENDBR64);
        for i in ORDER {
            for part in (0..64).step_by(if wide { 64 } else { 32 }) {
                // Beyond the last value lie the lanes of the first, moved by one, and the reverse.
                let around = match 64 * i {
                    0 => [448 - 8, 0, 64],
                    448 => [384, 448, 8],
                    at => [at - 64, at, at + 64],
                };
                text.program(program, around.map(|offset| (RDI, offset + part)))?;
                let (base, offset) = (RSI, 64 * i + part);
                text.encode(STORE, 0, 0, Operand::Memory { base, offset });
            }
        }
        text.bytes.push(RET);
        let mut memory = MmapMut::map_anon(text.bytes.len()).ok()?;
        memory.copy_from_slice(&text.bytes);
        Some(Code {
            memory: memory.make_exec().ok()?,
            whole,
            kernel,
        })
    }

    /// One generation of a block.
    #[inline(always)]
    pub(in crate::kernel) fn step_block(&self, source: &Plane, target: &mut Plane) {
        let mut slots = MaybeUninit::<[__m512i; SLOTS]>::uninit();
        // SAFETY: `new` has checked the instruction set. The code reads the source, writes the target
        // and the slots, changes only vector registers, and returns.
        unsafe {
            asm!(
                "call {code}",
                code = in(reg) self.memory.as_ptr().wrapping_add(self.whole),
                in("rdi") source, in("rsi") target, in("rcx") slots.as_mut_ptr(),
                clobber_abi("sysv64"),
            );
        }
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
const RDX: u8 = 2;
const RSI: u8 = 6;
const RDI: u8 = 7;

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

    /// `rows` are the register and the offset of each of the three.
    fn program(&mut self, program: &[Instruction], rows: [(u8, u32); 3]) -> Option<()> {
        (program.iter()).try_for_each(|instruction| self.instruction(instruction, rows))
    }

    fn instruction(
        &mut self,
        &Instruction { gate, to }: &Instruction,
        rows: [(u8, u32); 3],
    ) -> Option<()> {
        use Operand::Vector;
        let [a, b, _] = gate.wires;
        match gate.kind {
            Kind::Row(row) => {
                let (base, offset) = rows[usize::from(row)];
                self.encode(LOAD, to, 0, Operand::Memory { base, offset });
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
