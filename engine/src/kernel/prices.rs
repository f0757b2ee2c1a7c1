//! What the kernels charge, in the [meter](crate::meter)'s units of work.

use super::Kernel;

/// A compiled rule's instruction, on one register.
const INSTRUCTION: f64 = 0.11;
/// Finding, loading, storing and comparing a row that may change, in one bit plane.
pub(super) const ROW: f64 = 0.8;
/// Turning a bit plane of a block into rows, and back.
pub(super) const TRANSPOSITION: f64 = 40.0;
/// A generation of a block, where the rule's circuit is interpreted.
pub(super) const INTERPRETED_GENERATION: f64 = 500.0;
/// What the [marks](super::marked) of a block cost for a generation beyond its two-state rule, in
/// generations of Life.
pub(super) const MARKS_IN_LIFE_STEPS: f64 = 2.0;
/// A generation of a block under one of [von Neumann's rules](super::signals), in generations of
/// Life.
pub(super) const SIGNALS_IN_LIFE_STEPS: f64 = 4.0;

/// A compiled rule of so many instructions on one row, where eight rows take so many `vectors`.
pub(super) fn compiled_row(instructions: usize, vectors: usize) -> f64 {
    INSTRUCTION * (instructions * vectors) as f64 / 8.0
}

impl Kernel {
    /// The work of a generation of Life on a block.
    #[inline(always)]
    pub(crate) fn life_work(self) -> f64 {
        match self {
            Kernel::Avx512 => 13.0,
            Kernel::Avx2 => 31.0,
            Kernel::Neon | Kernel::Simd128 | Kernel::Portable => 70.0,
        }
    }
}
