//! One rule step on a block of cells, for each instruction set.
//!
//! Two-state and Generations rules work on a *block* of 64x64 cells, held as eight 512-bit
//! values for each bit plane. Value `i`, lane `j` is row `8j + i`, so the rows above and below a
//! row are the same lane of the neighbouring values, and only the first and the last value need a
//! shuffle. Each generation spoils one more cell at the block's rim: the tile engine keeps the
//! centre 48x48 after up to 8 generations. Hashlife steps squares of 32x32: those of Life two at a
//! time ([`life`]), and those of other rules as the [`quarters`] of a block. With AVX-512 it steps whole
//! blocks of Life, and keeps the centre 32x32 after up to 16 generations.

#[cfg(target_arch = "aarch64")]
mod arm;
mod circuit;
mod dispatch;
mod halves;
mod lanes;
mod life;
mod logic;
mod marked;
#[cfg(not(target_family = "wasm"))]
mod portable;
mod prices;
mod quarters;
mod rows;
mod signals;
mod table;
#[cfg(target_family = "wasm")]
mod wasm;
#[cfg(target_arch = "x86_64")]
mod x86;

#[cfg(target_arch = "aarch64")]
use arm as isa;
#[cfg(target_family = "wasm")]
use wasm::{self as isa, jit as native};
#[cfg(target_arch = "x86_64")]
use x86::{self as isa, jit as native};

/// Any other processor has the portable kernel alone.
#[cfg(not(any(
    target_arch = "x86_64",
    target_arch = "aarch64",
    target_family = "wasm"
)))]
mod isa {
    use super::{Kernel, VectorWork, halves::Pair, portable::Portable};

    pub(super) fn supports(kernel: Kernel) -> bool {
        kernel == Kernel::Portable
    }

    pub(super) fn run<W: VectorWork>(_: Kernel, work: W) -> W::Output {
        work.run::<Pair<Portable>>()
    }

    pub(super) fn prefetch(_: *const u8) {}
}

/// Code is made for x86-64 and WebAssembly alone.
#[cfg(not(any(target_arch = "x86_64", target_family = "wasm")))]
mod native {
    use super::{Kernel, Plane, circuit::Instruction};

    pub(crate) enum Code {}

    impl Code {
        pub(super) fn new(_: &[Instruction], _: Kernel, _: usize) -> Option<Code> {
            None
        }

        pub(super) fn step_block(&self, _: &Plane, _: &mut Plane) {
            match *self {}
        }
    }
}

#[cfg(feature = "gpu")]
pub(crate) use circuit::wgsl::RowFunction;
pub(crate) use lanes::{Bits, LEAF_WORDS, Lanes, Plane, TILE_WORDS, leaf_word, tile_word};
pub(crate) use logic::{BitRule, Evolve, MAX_PLANES, Marks, is_life};
pub(crate) use quarters::{SMALL_LEAF_WORDS, small_leaf_row};
pub(crate) use table::TableKernel;

/// An instruction set for the rule kernels. All of them give the same cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kernel {
    /// AVX-512 (F, BW and VL).
    Avx512,
    /// AVX2.
    Avx2,
    /// Plain Rust, which the compiler turns into whatever vectors the target always has.
    Portable,
    /// NEON, on AArch64.
    Neon,
    /// The vectors of WebAssembly, where it is the only kernel.
    Simd128,
}

impl Kernel {
    /// The kernels that this machine can run, fastest first.
    pub fn available() -> Vec<Kernel> {
        let all = [
            Kernel::Avx512,
            Kernel::Avx2,
            Kernel::Neon,
            Kernel::Simd128,
            Kernel::Portable,
        ];
        all.into_iter()
            .filter(|kernel| kernel.is_available())
            .collect()
    }

    /// `avx512`, `avx2`, `neon`, `simd128` or `portable`.
    pub fn name(self) -> &'static str {
        match self {
            Kernel::Avx512 => "avx512",
            Kernel::Avx2 => "avx2",
            Kernel::Neon => "neon",
            Kernel::Simd128 => "simd128",
            Kernel::Portable => "portable",
        }
    }

    /// Whether Life's leaves are 32x32, and not 16x16. Smaller squares repeat more often, and each
    /// level of them costs look-ups. Only AVX-512 steps a whole block in less time than those take.
    #[inline(always)]
    pub(crate) fn has_large_life_leaves(self) -> bool {
        self == Kernel::Avx512
    }

    pub(crate) fn is_available(self) -> bool {
        isa::supports(self)
    }

    /// Runs `work` compiled for this instruction set.
    pub(crate) fn run<W: VectorWork>(self, work: W) -> W::Output {
        with_stack(
            #[inline(always)]
            || isa::run(self, work),
        )
    }
}

/// Runs `work` on a stack that has room for a kernel. With no optimisation, each inlined call in one
/// keeps its own temporaries, and they come to megabytes. Around many kernels, this saves each
/// from finding its own room.
#[inline(always)]
pub(crate) fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    match cfg!(unoptimised) {
        true => crate::platform::with_kernel_stack(work),
        false => work(),
    }
}

/// A loop that is written once over [`Lanes`] and compiled for each instruction set.
///
/// `run` and all that it calls on the way to a `Lanes` method must be `#[inline(always)]`, and
/// none of them a closure: only inlined code inherits the instruction set.
///
/// In WebAssembly all code has it, and the large parts are kept apart instead. A browser optimises a
/// whole function once any loop in it is hot, one function at a time, and runs slow code meanwhile.
pub(crate) trait VectorWork {
    type Output;
    fn run<V: Lanes>(self) -> Self::Output;
}

/// Asks for the cache line at `address`, which need not be valid.
#[inline(always)]
pub(crate) fn prefetch<T>(address: *const T) {
    isa::prefetch(address.cast());
}

#[cfg(test)]
mod tests;
