//! A circuit as a WebAssembly module of one function, which works in the engine's memory.

use wasm_encoder::ValType::{I32, I64, V128};
use wasm_encoder::{
    BlockType, CodeSection, ExportKind, ExportSection, Function, FunctionSection, ImportSection,
    InstructionSink, MemArg, MemArgTarget, MemoryType, Module, TypeSection,
};

use crate::kernel::circuit::{Instruction, Kind};

/// The function's parameters. The first three are the addresses of the rows above, the rows and the
/// rows below.
const TARGET: u32 = 3;
const DUE: u32 = 4;
const COLUMNS: u32 = 5;
/// Its locals: the first row in hand, that row's offset in bytes, the rows that have changed, and
/// `COLUMNS` in both lanes. The program's places follow.
const ROW: u32 = 6;
const CHANGED: u32 = 7;
const OFFSET: u32 = 8;
const COLUMN_MASK: u32 = 9;
const FIRST_PLACE: u32 = 10;

/// A module that imports `hashlife.memory`, and exports `step(above, rows, below, target, due, columns)`.
///
/// `due` has a bit for each row to step, and must not be zero. Rows are stepped in pairs, each from the
/// first that is still due, and no others are touched. It returns the rows of the target that have
/// changed in these `columns`.
pub(super) fn assemble(program: &[Instruction]) -> Vec<u8> {
    let mut types = TypeSection::new();
    (types.ty()).function([I32, I32, I32, I32, I64, I64], [I64]);
    let any_memory = MemoryType {
        minimum: 0,
        maximum: None,
        memory64: false,
        shared: false,
        page_size_log2: None,
    };
    let mut module = Module::new();
    module
        .section(&types)
        .section(ImportSection::new().import("hashlife", "memory", any_memory))
        .section(FunctionSection::new().function(0))
        .section(ExportSection::new().export("step", ExportKind::Func, 0))
        .section(CodeSection::new().function(&step_function(program)));
    module.finish()
}

/// Each place of the program is a local, and the browser decides which of them get registers.
fn step_function(program: &[Instruction]) -> Function {
    let last_place = program.iter().map(|instruction| instruction.to).max();
    let vectors = local_of(last_place.unwrap_or(0)) + 1 - COLUMN_MASK;
    let mut function = Function::new([(2, I64), (1, I32), (vectors, V128)]);
    let code = &mut function.instructions();
    code.local_get(COLUMNS).i64x2_splat().local_set(COLUMN_MASK);
    code.loop_(BlockType::Empty);
    code.local_get(DUE).i64_ctz().local_tee(ROW);
    code.i32_wrap_i64().i32_const(3).i32_shl().local_set(OFFSET);
    for instruction in program {
        compute(code, instruction);
    }
    note_changes(code);
    address(code, TARGET).local_get(local_of(0));
    code.v128_store(ROWS);
    // due &= !0b11 << row, and round again unless that is zero.
    code.i64_const(!0b11).local_get(ROW).i64_shl();
    code.local_get(DUE).i64_and().local_tee(DUE);
    code.i64_const(0).i64_ne().br_if(0).end();
    code.local_get(CHANGED).end();
    function
}

/// Adds to `CHANGED` those of the two rows in hand that differ from the target's.
fn note_changes(code: &mut InstructionSink) {
    address(code, TARGET).v128_load(ROWS);
    code.local_get(local_of(0)).v128_xor();
    code.local_get(COLUMN_MASK).v128_and();
    code.v128_const(0).i64x2_ne().i64x2_bitmask();
    code.i64_extend_i32_u().local_get(ROW).i64_shl();
    code.local_get(CHANGED).i64_or().local_set(CHANGED);
}

/// Pushes the address of the rows in hand, in the array that a parameter points to.
fn address<'a, 'b>(
    code: &'a mut InstructionSink<'b>,
    parameter: u32,
) -> &'a mut InstructionSink<'b> {
    code.local_get(parameter).local_get(OFFSET).i32_add()
}

/// An access to rows, which are aligned to 2^3 bytes.
const ROWS: MemArg = MemArg {
    offset: 0,
    align: 3,
    target: MemArgTarget::Memory(0),
    ordering: None,
};

fn local_of(place: usize) -> u32 {
    FIRST_PLACE + place as u32
}

fn compute(code: &mut InstructionSink, &Instruction { gate, to }: &Instruction) {
    for &input in gate.inputs() {
        code.local_get(local_of(input));
    }
    match gate.kind {
        Kind::Row(row) => address(code, row.into()).v128_load(ROWS),
        Kind::West => code.i32_const(1).i64x2_shl(),
        Kind::East => code.i32_const(1).i64x2_shr_u(),
        Kind::Copy => code,
        Kind::And => code.v128_and(),
        Kind::Or => code.v128_or(),
        Kind::Xor => code.v128_xor(),
        Kind::Without => code.v128_andnot(),
        Kind::Ternary(_) => unreachable!("gates have two inputs"),
    }
    .local_set(local_of(to));
}
