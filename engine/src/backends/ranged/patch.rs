//! Rectangles, and the cells of one, a byte each.

use super::chunk::{CHUNK, Chunk, chunk_at, chunk_at_mut, first_lanes};

/// The cells from `start` up to but not including `end`, along x and along y.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Area {
    pub(super) start: [i64; 2],
    pub(super) end: [i64; 2],
}

/// A value for x and one for y.
#[inline(always)]
pub(super) fn both<T>(of_axis: impl Fn(usize) -> T) -> [T; 2] {
    [of_axis(0), of_axis(1)]
}

impl Area {
    pub(super) fn width(&self) -> usize {
        (self.end[0] - self.start[0]) as usize
    }

    pub(super) fn height(&self) -> usize {
        (self.end[1] - self.start[1]) as usize
    }

    pub(super) fn grown(&self, by: [i64; 2]) -> Area {
        Area {
            start: both(|axis| self.start[axis] - by[axis]),
            end: both(|axis| self.end[axis] + by[axis]),
        }
    }

    pub(super) fn moved(&self, by: [i64; 2]) -> Area {
        Area {
            start: both(|axis| self.start[axis] + by[axis]),
            end: both(|axis| self.end[axis] + by[axis]),
        }
    }

    /// The cells in both, if there are any.
    pub(super) fn meet(&self, other: &Area) -> Option<Area> {
        let start = both(|axis| self.start[axis].max(other.start[axis]));
        let end = both(|axis| self.end[axis].min(other.end[axis]));
        (start[0] < end[0] && start[1] < end[1]).then_some(Area { start, end })
    }

    /// The smallest area that holds both.
    pub(super) fn hull(self, other: Area) -> Area {
        Area {
            start: both(|axis| self.start[axis].min(other.start[axis])),
            end: both(|axis| self.end[axis].max(other.end[axis])),
        }
    }
}

/// The cells of a tile, cut down to their bounds. Equal cells make equal patches.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Patch {
    pub(super) area: Area,
    /// The sum of the states. It is zero only in an empty patch.
    pub(super) mass: u64,
    /// In row order, and then zeros, so that a whole chunk can be read from any cell on.
    cells: Vec<u8>,
}

impl Patch {
    /// The memory that a patch of this area takes, with its place in a map.
    pub(super) fn bytes_for(area: &Area) -> usize {
        area.width() * area.height() + CHUNK + 4 * size_of::<Patch>()
    }

    pub(super) fn bytes(&self) -> usize {
        match self.mass {
            0 => 0,
            _ => Patch::bytes_for(&self.area),
        }
    }

    pub(super) fn moved(&self, by: [i64; 2]) -> Piece<'_> {
        let area = self.area.moved(by);
        Piece {
            patch: self,
            corner: area.start,
            area,
        }
    }
}

/// Part of a patch, as it appears somewhere: on a torus, perhaps across an edge.
#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    patch: &'a Patch,
    /// Where the patch's top left cell appears.
    corner: [i64; 2],
    /// Where the part appears.
    pub(super) area: Area,
}

impl Piece<'_> {
    #[inline(always)]
    pub(super) fn within(&self, area: &Area) -> Option<Self> {
        let area = self.area.meet(area)?;
        Some(Piece { area, ..*self })
    }

    pub(super) fn is_across_an_edge(&self) -> bool {
        self.corner != self.patch.area.start
    }

    /// Draws what `value` makes of each state on zeros. The first cell goes to `to[0]`.
    #[inline(always)]
    pub(super) fn draw(&self, to: &mut [u8], stride: usize, value: impl Fn(u8) -> u8) {
        let [left, top] = both(|axis| (self.area.start[axis] - self.corner[axis]) as usize);
        let from_stride = self.patch.area.width();
        let from = &self.patch.cells[top * from_stride + left..];
        for x in (0..self.area.width()).step_by(CHUNK) {
            let wanted = *first_lanes(self.area.width() - x);
            for y in 0..self.area.height() {
                let states = *chunk_at(from, y * from_stride + x);
                let drawn = chunk_at_mut(to, y * stride + x);
                for lane in 0..CHUNK {
                    drawn[lane] |= value(states[lane]) & wanted[lane];
                }
            }
        }
    }
}

/// The states of an area, in rows of whole chunks. All bytes past the area's width are zero.
pub(super) struct Sheet<'a> {
    pub(super) area: Area,
    pub(super) stride: usize,
    pub(super) cells: &'a mut [u8],
}

impl<'a> Sheet<'a> {
    /// Draws the pieces that meet `area`.
    #[inline(always)]
    pub(super) fn new(area: Area, pieces: &[Piece], room: &'a mut Vec<u8>) -> Sheet<'a> {
        let stride = area.width().next_multiple_of(CHUNK);
        let cells = super::chunk::zeros(room, stride * area.height() + CHUNK);
        for piece in pieces {
            if let Some(piece) = piece.within(&area) {
                let [x, y] = both(|axis| (piece.area.start[axis] - area.start[axis]) as usize);
                piece.draw(&mut cells[y * stride + x..], stride, |state| state);
            }
        }
        Sheet {
            area,
            stride,
            cells,
        }
    }

    #[inline(always)]
    pub(super) fn row(&mut self, y: usize) -> &mut [Chunk<u8>] {
        self.cells[y * self.stride..][..self.stride]
            .as_chunks_mut()
            .0
    }

    /// Clears the cells that are not in `kept`, which is part of the sheet.
    pub(super) fn clear_outside(&mut self, kept: &Area) {
        let [left, right] = [kept.start, kept.end].map(|at| (at[0] - self.area.start[0]) as usize);
        for (y, row) in (self.area.start[1]..).zip(self.cells.chunks_exact_mut(self.stride)) {
            let is_kept = (kept.start[1]..kept.end[1]).contains(&y);
            row[..if is_kept { left } else { right }].fill(0);
            row[right..].fill(0);
        }
    }

    /// The columns and rows of the live cells, counted from the sheet's corner.
    #[inline(always)]
    fn bounds(&self) -> Option<Area> {
        let rows = &self.cells[..self.stride * self.area.height()];
        let chunks = rows.as_chunks::<CHUNK>().0;
        let across = self.stride / CHUNK;
        let top = first_live(chunks.iter())? / across;
        let bottom = (chunks.len() - 1 - first_live(chunks.iter().rev())?) / across + 1;
        let (mut left, mut right) = (usize::MAX, 0);
        for column in 0..across {
            let mut any = [0; CHUNK];
            for y in top..bottom {
                let chunk = &chunks[y * across + column];
                for lane in 0..CHUNK {
                    any[lane] |= chunk[lane];
                }
            }
            for (x, word) in (column * CHUNK..).step_by(8).zip(any.as_chunks().0) {
                let word = u64::from_le_bytes(*word);
                if word != 0 {
                    left = left.min(x + word.trailing_zeros() as usize / 8);
                    right = x + 8 - word.leading_zeros() as usize / 8;
                }
            }
        }
        Some(Area {
            start: [left as i64, top as i64],
            end: [right as i64, bottom as i64],
        })
    }

    #[inline(always)]
    pub(super) fn to_patch(&self) -> Patch {
        let Some(bounds) = self.bounds() else {
            return Patch::default();
        };
        let (width, height) = (bounds.width(), bounds.height());
        let mut cells = vec![0; width * height + CHUNK];
        let from = &self.cells[bounds.start[1] as usize * self.stride + bounds.start[0] as usize..];
        for y in 0..height {
            // What spills past the row is overwritten by the next.
            for x in (0..width).step_by(CHUNK) {
                *chunk_at_mut(&mut cells, y * width + x) = *chunk_at(from, y * self.stride + x);
            }
        }
        cells[width * height..].fill(0);
        let mut mass = 0;
        for chunk in cells.as_chunks::<CHUNK>().0 {
            mass += u64::from(chunk.iter().map(|&state| u32::from(state)).sum::<u32>());
        }
        Patch {
            area: bounds.moved(self.area.start),
            mass,
            cells,
        }
    }
}

#[inline(always)]
fn first_live<'a>(chunks: impl Iterator<Item = &'a Chunk<u8>>) -> Option<usize> {
    for (index, chunk) in chunks.enumerate() {
        if *chunk != [0; CHUNK] {
            return Some(index);
        }
    }
    None
}
