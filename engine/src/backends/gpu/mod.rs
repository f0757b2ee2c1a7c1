//! The GPU engine: every generation of every occupied tile, on a graphics card.
//!
//! A tile is 224x224 cells, or 7x7 leaves. In a *pass*, one workgroup gathers a tile and 16 cells on
//! each side into a *block* of 256x256, steps that by up to 16 generations in registers, and stores
//! the centre in a second buffer.
//!
//! A block is put together from *pieces*, each a tile and an offset. So the shader knows no grid: a
//! torus of any size and shift is only another list of pieces.
//!
//! Beside each tile lies its *extent*, which says in which rows and columns anything lives. A block
//! that no live cell reaches costs next to nothing. The extents are all that is read back while the
//! pattern runs, and by them the host keeps a ring of empty tiles around the occupied ones.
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

mod card;
mod convert;
mod field;
mod geometry;
mod layout;
mod shader;
mod state;
mod stepper;

#[cfg(test)]
pub(crate) use card::Terms;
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

/// Where a plane keeps a word of a row. A thread has four rows, and neighbouring threads then read
/// neighbouring addresses.
const fn word_at(row: usize, word: usize) -> usize {
    word * SIDE as usize + row % 4 * (SIDE as usize / 4) + row / 4
}

/// For the columns and for the rows of a tile's block, a bit for each eight, set where any cell of
/// the tile is not dead. If they are zero, the tile is empty, whatever its words hold.
type Extent = [u32; 2];
