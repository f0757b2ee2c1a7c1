//! A circuit as a second module, which the script links to this one through the function table.

#![allow(unsafe_code)]

use super::assembler::assemble;
use crate::kernel::circuit::Instruction;
use crate::kernel::lanes::{ROW_WORDS, first};
use crate::kernel::{Kernel, Plane};
use crate::platform::web::host;

/// The function that [`assemble`] makes. In WebAssembly, its pointer is its index in the table.
type Step = unsafe extern "C" fn(*const u64, *const u64, *const u64, *mut u64, u64, u64) -> u64;

pub(crate) struct Code {
    table_index: usize,
}

impl Code {
    /// `None` if the browser allows no new code.
    pub(in crate::kernel) fn new(program: &[Instruction], _: Kernel, _: usize) -> Option<Code> {
        let table_index = host::link_module(&assemble(program))?;
        Some(Code { table_index })
    }

    /// One generation of an even number of rows, each between the rows `above` and `below` it.
    #[inline(always)]
    pub(super) fn step<const ROWS: usize>(
        &self,
        [above, rows, below]: [&[u64; ROWS]; 3],
        target: &mut [u64; ROWS],
    ) {
        const { assert!(ROWS > 0 && ROWS <= 64 && ROWS.is_multiple_of(2)) };
        let [above, rows, below] = [above.as_ptr(), rows.as_ptr(), below.as_ptr()];
        // SAFETY: the pairs start at even rows, so they end with the arrays.
        unsafe {
            self.call(
                above,
                rows,
                below,
                target.as_mut_ptr(),
                !0 >> (64 - ROWS),
                0,
            )
        };
    }

    /// One generation of the `due` rows, of which the first of the block is never one. Returns the rows
    /// of the target that changed in these `columns`.
    #[inline(always)]
    pub(in crate::kernel) fn step_due(
        &self,
        source: &[u64; ROW_WORDS],
        target: &mut [u64; ROW_WORDS],
        due: u64,
        columns: u64,
    ) -> u64 {
        assert!(due != 0 && due & 1 == 0);
        let rows = source.as_ptr();
        let [above, below] = [rows.wrapping_sub(1), rows.wrapping_add(1)];
        // SAFETY: the pairs lie within rows 1 to 64, and their neighbours within 0 to 65.
        unsafe { self.call(above, rows, below, target.as_mut_ptr(), due, columns) }
    }

    /// Asyncify takes any indirect call for one that may suspend, and slows all its callers down. This
    /// call has a function of its own, so that the build can name it as an exception.
    ///
    /// # Safety
    /// `due` must not be zero, and each pointer must be valid at the pairs of rows that [`assemble`] names.
    #[inline(never)]
    unsafe fn call(
        &self,
        above: *const u64,
        rows: *const u64,
        below: *const u64,
        target: *mut u64,
        due: u64,
        columns: u64,
    ) -> u64 {
        // SAFETY: until the drop, the table has a function of this type there. It touches only those rows.
        unsafe {
            let step = std::mem::transmute::<usize, Step>(self.table_index);
            step(above, rows, below, target, due, columns)
        }
    }

    /// One generation of a block.
    #[inline(always)]
    pub(in crate::kernel) fn step_block(&self, source: &Plane, target: &mut Plane) {
        // The rows above the first value and below the last are a lane away, at the other end.
        let mut around = [0; 80];
        around[1..8].copy_from_slice(&source.0[7][..7]);
        around[8..72].copy_from_slice(source.0.as_flattened());
        around[72..79].copy_from_slice(&source.0[0][1..]);
        let rows = [first(&around), first(&around[8..]), first(&around[16..])];
        self.step::<64>(rows, bytemuck::cast_mut(&mut target.0));
    }
}

impl Drop for Code {
    fn drop(&mut self) {
        // SAFETY: only this value knows the index.
        unsafe { host::unlink(self.table_index) }
    }
}
