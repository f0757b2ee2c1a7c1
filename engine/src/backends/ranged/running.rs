//! The sums of all cells of an area, by way of a [`Stencil`].
//!
//! The rows are laid end to end, so that a step in any direction is a fixed distance, and each stage
//! is one flat loop. A row is long enough that no cell of the area sees round its end to a live cell.
//! The sums go a *band* of rows at a time, which stays in the cache from one stage to the next.

use super::chunk::{CHUNK, Chunk, Lane, add, aligned, chunk_at, chunk_at_mut, subtract, zeros};
use super::patch::{Area, Piece};
use crate::rule::ranged::{Group, Stencil, SumRule};

/// The bytes of sums in a band. It trades the cost of starting each loop for cache misses.
const BAND_BYTES: usize = 4 << 10;
/// The chunks that are added up side by side, in registers. A band's rows are a multiple of it.
const ABREAST: usize = 4;
/// No step goes down more rows than this.
const LONGEST_STEP: usize = 2;

/// The values of the cells that an area sees. Positions count from the area's top left cell.
pub(super) struct Values<'a> {
    bytes: &'a [u8],
    /// The position of the first byte. A band's worth of zeros comes before and after the cells.
    start: isize,
    pub(super) stride: usize,
    /// The rows in a band.
    pub(super) band: usize,
    /// A row before which all running sums are zero.
    pub(super) first_row: isize,
}

impl<'a> Values<'a> {
    /// `pieces` lie within `seen`, and that lies within `range` of `area`.
    #[inline(always)]
    pub(super) fn new(
        rule: &SumRule,
        range: [i64; 2],
        (area, seen): (&Area, &Area),
        pieces: &[Piece],
        room: &'a mut Vec<u8>,
    ) -> Values<'a> {
        let stencil = &rule.stencil;
        let overhang = (seen.end[0] - area.start[0]).max(area.end[0] - seen.start[0]);
        let mut stride = ((overhang + range[0]) as usize)
            .max(area.width())
            .max(seen.width());
        if stencil.steps.iter().any(|&(dx, _)| dx < 0) {
            // A chunk must not depend on itself.
            stride = stride.max(CHUNK + 1);
        }
        let stride = stride.next_multiple_of(CHUNK);
        let position = |[x, y]: [i64; 2]| {
            (y - area.start[1]) as isize * stride as isize + (x - area.start[0]) as isize
        };
        let first_row = match stencil.steps.is_empty() && stencil.window.is_none() {
            true => 0,
            false => (position(seen.start)
                - (range[1] as isize * stride as isize + range[0] as isize))
                .div_euclid(stride as isize)
                .min(0),
        };
        let rows = (area.height() as isize - first_row) as usize;
        let band = (BAND_BYTES / stencil.lane / stride).clamp(1, rows);
        let band = band.next_multiple_of(ABREAST);

        let margin = band * stride + 2 * CHUNK;
        let start = (position(seen.start) - margin as isize) & !(CHUNK as isize - 1);
        let length = (seen.height() + 1) * stride;
        let bytes = zeros(room, length + 2 * margin);
        for piece in pieces {
            let to = &mut bytes[(position(piece.area.start) - start) as usize..];
            match &rule.values {
                None => piece.draw(to, stride, |state| u8::from(state == 1)),
                Some(values) => piece.draw(to, stride, |state| values[usize::from(state)] as u8),
            }
        }
        if let Some(step) = stencil.window {
            let cells = &mut bytes[margin - CHUNK..margin + length + CHUNK];
            sum_windows(cells, step, CHUNK / stencil.lane);
        }
        Values {
            bytes,
            start,
            stride,
            band,
            first_row,
        }
    }

    /// The values that `count` chunks from `position` on see at an offset, unless all are zero.
    #[inline(always)]
    fn at(&self, position: isize, (dx, dy): (i64, i64), count: usize) -> Option<&'a [Chunk<u8>]> {
        let at = position + dy as isize * self.stride as isize + dx as isize - self.start;
        let bytes = self.bytes.get(usize::try_from(at).ok()?..)?;
        bytes.as_chunks().0.get(..count)
    }
}

/// Adds to each cell those that follow it at multiples of `step`, up to `width` away. The last
/// chunk is only read.
#[inline(always)]
fn sum_windows(cells: &mut [u8], mut step: usize, width: usize) {
    while step < width {
        let fourfold = 4 * step <= width;
        for at in (0..cells.len() - CHUNK).step_by(CHUNK) {
            let ahead = &mut cells[at..at + 2 * CHUNK];
            let mut sum = *chunk_at(ahead, 0);
            add(&mut sum, chunk_at(ahead, step));
            if fourfold {
                add(&mut sum, chunk_at(ahead, 2 * step));
                add(&mut sum, chunk_at(ahead, 3 * step));
            }
            *chunk_at_mut(ahead, 0) = sum;
        }
        step *= if fourfold { 4 } else { 2 };
    }
}

/// The running sums of one list of corners.
pub(super) struct Running<'a, L> {
    values: &'a Values<'a>,
    stencil: &'a Stencil,
    groups: &'a [Group],
    /// A band for the corners and one for each step, each after `past` sums of the band before.
    stages: &'a mut [L],
    past: usize,
    /// The last vector of the running sum along the row.
    carry: Chunk<L>,
    cells: Vec<&'a [Chunk<u8>]>,
}

impl<'a, L: Lane> Running<'a, L> {
    #[inline(always)]
    pub(super) fn new(
        values: &'a Values<'a>,
        stencil: &'a Stencil,
        groups: &'a [Group],
        room: &'a mut Vec<u8>,
    ) -> Self {
        let past = LONGEST_STEP * values.stride;
        let stage = past + values.band * values.stride;
        let stages = aligned(room, stage * (1 + stencil.steps.len()));
        for stage in stages.chunks_exact_mut(stage).skip(1) {
            // As if a band of zeros had just been summed.
            let end = stage.len();
            stage[end - past..].fill(L::default());
        }
        Running {
            values,
            stencil,
            groups,
            stages,
            past,
            carry: [L::default(); CHUNK],
            cells: Vec::new(),
        }
    }

    /// The sums of `rows` rows from `row` on. Every call but the last is for a whole band.
    #[inline(always)]
    pub(super) fn next_band(&mut self, row: isize, rows: usize) -> &[Chunk<L>] {
        let (stride, past) = (self.values.stride, self.past);
        let length = rows.next_multiple_of(ABREAST) * stride;
        let stage = past + self.values.band * stride;
        self.add_corners(row * stride as isize, length / CHUNK);
        let (mut input, mut rest) = self.stages.split_at_mut(stage);
        if self.stencil.window.is_some() {
            let chunks = input[past..past + length].as_chunks_mut().0;
            run_along_row(chunks, &mut self.carry);
        }
        for &(dx, dy) in &self.stencil.steps {
            let lag = (dy as isize * stride as isize + dx as isize) as usize;
            let output;
            (output, rest) = rest.split_at_mut(stage);
            output.copy_within(stage - lag.., past - lag);
            if lag < CHUNK {
                for at in past..past + length {
                    output[at] = input[at].plus(output[at - lag]);
                }
            } else {
                for at in (past..past + length).step_by(CHUNK) {
                    let mut sums = *chunk_at(input, at);
                    add(&mut sums, chunk_at(output, at - lag));
                    *chunk_at_mut(output, at) = sums;
                }
            }
            input = output;
        }
        input[past..past + length].as_chunks().0
    }

    /// Fills the first stage.
    #[inline(always)]
    fn add_corners(&mut self, position: isize, count: usize) {
        let sums = &mut self.stages[self.past..].as_chunks_mut::<CHUNK>().0[..count];
        let mut is_first = true;
        for group in self.groups {
            let at = |&offset: &(i64, i64)| self.values.at(position, offset, count);
            self.cells.clear();
            self.cells.extend(group.added.iter().filter_map(at));
            let added = self.cells.len();
            self.cells.extend(group.subtracted.iter().filter_map(at));
            if self.cells.is_empty() {
                continue;
            }
            let (added, subtracted) = self.cells.split_at(added);
            let scale = L::of(group.scale.into());
            for (at, sums) in sums.as_chunks_mut::<ABREAST>().0.iter_mut().enumerate() {
                let totals = total(added, subtracted, at);
                for (sums, total) in sums.iter_mut().zip(&totals) {
                    let mut wide = [L::default(); CHUNK];
                    for lane in 0..CHUNK {
                        wide[lane] = L::widen(total[lane]);
                    }
                    if group.scale != 1 {
                        for sum in &mut wide {
                            *sum = sum.times(scale);
                        }
                    }
                    if !is_first {
                        add(&mut wide, sums);
                    }
                    *sums = wide;
                }
            }
            is_first = false;
        }
        if is_first {
            sums.as_flattened_mut().fill(L::default());
        }
    }
}

#[inline(always)]
fn total(added: &[&[Chunk<u8>]], subtracted: &[&[Chunk<u8>]], at: usize) -> [Chunk<u8>; ABREAST] {
    let [mut a, mut b, mut c, mut d] = [[0; CHUNK]; ABREAST];
    for cells in added {
        let cells = &cells.as_chunks::<ABREAST>().0[at];
        add(&mut a, &cells[0]);
        add(&mut b, &cells[1]);
        add(&mut c, &cells[2]);
        add(&mut d, &cells[3]);
    }
    for cells in subtracted {
        let cells = &cells.as_chunks::<ABREAST>().0[at];
        subtract(&mut a, &cells[0]);
        subtract(&mut b, &cells[1]);
        subtract(&mut c, &cells[2]);
        subtract(&mut d, &cells[3]);
    }
    [a, b, c, d]
}

/// Adds to each vector of sums all the vectors before it.
#[inline(always)]
fn run_along_row<L: Lane>(chunks: &mut [Chunk<L>], carry: &mut Chunk<L>) {
    let (lanes, mut running) = (CHUNK / size_of::<L>(), *carry);
    for vector in chunks.as_flattened_mut().chunks_exact_mut(lanes) {
        for lane in 0..lanes {
            running[lane] = running[lane].plus(vector[lane]);
            vector[lane] = running[lane];
        }
    }
    *carry = running;
}
