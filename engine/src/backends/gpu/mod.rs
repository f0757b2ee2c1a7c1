//! The GPU engine: every generation of every occupied tile, on a graphics card.
//!
//! A tile is 224x224 cells, or 7x7 leaves. In a *pass*, one workgroup gathers a tile and 16 cells on
//! each side into a *block* of 256x256, steps that by up to 16 generations in registers, and stores
//! the centre in a second buffer.
//!
//! A block is put together from *pieces*, each a tile and an offset. So the shader knows no grid: a
//! torus of any size and shift is only another list of pieces.
//!
//! Each tile has a *header*. In it is the tile's *extent*, which says in which rows and columns
//! anything lives. A block that no live cell reaches costs next to nothing. The headers are all that
//! is read back while the pattern runs, and by them the host keeps a ring of empty tiles around the
//! occupied ones.
//!
//! A card may skip work and report success, as wgpu does for a failed submission on Metal. So each
//! pass has a serial number, and puts it in a *stamp*: in each header, and again after each tile's
//! cells. It does so only if all of the block's pieces bear the stamp of the pass before. So a write,
//! a copy or a workgroup that is missed leaves a wrong stamp in every later generation, and the host
//! refuses the cells when it next reads anything back.
//!
//! | Module | Job |
//! |---|---|
//! | `state` | The back end, and when `auto` considers it |
//! | `stepper` | Passes, a few hundredths of a second at a time |
//! | `convert` | Trees to tiles and back |
//! | `field` | The buffers that hold a generation |
//! | `layout` | Which tiles there are, in which buffer, and the pieces of their blocks |
//! | `geometry` | Where tiles lie on the grid |
//! | `shader` | The program for a rule |
//! | `card` | The adapter and its failures |
//! | `self_test` | Checking a new program against the processor |
//! | `faults` | Making a card misbehave, for tests |

mod card;
mod convert;
#[cfg(test)]
mod faults;
mod field;
mod geometry;
mod layout;
mod self_test;
mod shader;
mod state;
mod stepper;

#[cfg(test)]
pub(crate) use card::Terms;
#[cfg(test)]
pub(crate) use faults::Faults;
pub(crate) use state::GPU;
#[cfg(test)]
pub(crate) use state::Gpu;
pub use state::GpuFacts;

/// The side of a tile.
const SIDE: i64 = 224;
/// The cells around a tile in its block, and so the most generations in a pass.
const HALO: i64 = 16;
/// The words in a row of a block. Column `x` is bit `x / 8` of word `x % 8`, so a cell's neighbours
/// are the same bit of the next words, and only one word in eight must be shifted.
const ROW_WORDS: usize = 8;
/// The words in one bit plane of a tile. Its rows keep the columns that they have in the block.
const PLANE_WORDS: usize = ROW_WORDS * SIDE as usize;
/// The words after a tile's planes, which end with its stamp. They fill a line of the card's cache.
const TRAILER_WORDS: usize = 32;

/// Where a plane keeps a word of a row. A thread has four rows, and neighbouring threads then read
/// neighbouring addresses.
const fn word_at(row: usize, word: usize) -> usize {
    word * SIDE as usize + row % 4 * (SIDE as usize / 4) + row / 4
}

/// For the columns and for the rows of a tile's block, a bit for each eight, set where any cell of
/// the tile is not dead. If they are zero, the tile is empty, whatever its words hold.
type Extent = [u32; 2];

/// The serial number of the pass or the upload that wrote a tile, which is never 0, and the number
/// that the tile had then.
type Stamp = [u32; 2];
