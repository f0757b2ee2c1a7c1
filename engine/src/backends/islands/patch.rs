//! A small pattern as rows of bits, cut to its bounds.

use crate::Kernel;
use crate::kernel::{BitRule, Evolve, MAX_PLANES, Plane};
use crate::objects::{Area, Cell};

/// The cells along a side that a block gets right for one generation.
const STEPPED: usize = 62;
/// The work of moving one plane of a patch into a block and back, and more for each row.
const BLOCK_WORK: f64 = 170.0;
const ROW_WORK: f64 = 10.0;

#[derive(Clone, Default)]
pub(super) struct Patch {
    /// The top left cell.
    pub(super) corner: [i64; 2],
    pub(super) size: [usize; 2],
    /// Plane after plane, and row after row. Each row starts a word.
    words: Vec<u64>,
}

/// A rule, and room to step patches in.
pub(super) struct Stepper<'a> {
    rule: &'a BitRule,
    kernel: Kernel,
    blocks: [Plane; MAX_PLANES],
    grown: Patch,
    /// The columns of `grown` that have a live cell.
    columns: Vec<u64>,
    /// Work that has yet to go on the meter.
    pub(super) uncharged: f64,
}

/// The 64 cells of a row from column `start`.
#[inline(always)]
fn read(row: &[u64], start: isize) -> u64 {
    let word = |index: isize| u128::from(row.get(index as usize).copied().unwrap_or(0));
    ((word(start >> 6) | word((start >> 6) + 1) << 64) >> (start & 63)) as u64
}

/// Adds cells to a row, from column `start`. None may lie past its end.
#[inline(always)]
fn add(row: &mut [u64], start: usize, cells: u64) {
    let moved = u128::from(cells) << (start % 64);
    row[start / 64] |= moved as u64;
    if let Some(next) = row.get_mut(start / 64 + 1) {
        *next |= (moved >> 64) as u64;
    }
}

impl Patch {
    /// `bounds` is the area around the cells.
    pub(super) fn new(cells: &[Cell], bounds: Area, planes: usize) -> Patch {
        let Area { left, top, .. } = bounds;
        let size = [bounds.width() as usize, bounds.height() as usize];
        let mut patch = Patch::default();
        patch.clear([left, top], size, planes);
        for &(x, y, state) in cells {
            for plane in 0..planes {
                let bit = u64::from(state >> plane & 1);
                add(
                    patch.row_mut(plane, (y - top) as usize),
                    (x - left) as usize,
                    bit,
                );
            }
        }
        patch
    }

    fn clear(&mut self, corner: [i64; 2], size: [usize; 2], planes: usize) {
        (self.corner, self.size) = (corner, size);
        self.words.clear();
        self.words.resize(planes * size[1] * self.stride(), 0);
    }

    fn stride(&self) -> usize {
        self.size[0].div_ceil(64)
    }

    fn row(&self, plane: usize, y: usize) -> &[u64] {
        &self.words[(plane * self.size[1] + y) * self.stride()..][..self.stride()]
    }

    fn row_mut(&mut self, plane: usize, y: usize) -> &mut [u64] {
        let stride = self.stride();
        &mut self.words[(plane * self.size[1] + y) * stride..][..stride]
    }

    pub(super) fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Patch>() + 8 * self.words.len()
    }

    pub(super) fn bounds(&self) -> Area {
        let [left, top] = self.corner;
        Area {
            left,
            top,
            right: left + self.size[0] as i64 - 1,
            bottom: top + self.size[1] as i64 - 1,
        }
    }

    /// Whether the two are equal but for their places.
    pub(super) fn has_shape_of(&self, other: &Patch) -> bool {
        self.size == other.size && self.words == other.words
    }

    pub(super) fn add_cells_to(&self, cells: &mut Vec<Cell>, planes: usize) {
        for (y, word) in
            (0..self.size[1]).flat_map(|y| (0..self.stride()).map(move |word| (y, word)))
        {
            let bits = |plane| self.row(plane, y)[word];
            let mut live = (0..planes).fold(0, |any, plane| any | bits(plane));
            while live != 0 {
                let x = live.trailing_zeros() as usize;
                live &= live - 1;
                let state = (0..planes)
                    .map(|plane| (bits(plane) >> x & 1) << plane)
                    .sum::<u64>();
                let [left, top] = self.corner;
                cells.push((left + (64 * word + x) as i64, top + y as i64, state as u8));
            }
        }
    }
}

impl<'a> Stepper<'a> {
    pub(super) fn new(rule: &'a BitRule, kernel: Kernel) -> Stepper<'a> {
        Stepper {
            rule,
            kernel,
            blocks: Default::default(),
            grown: Patch::default(),
            columns: Vec::new(),
            uncharged: 0.0,
        }
    }

    pub(super) fn rule(&self) -> &'a BitRule {
        self.rule
    }

    /// One generation.
    pub(super) fn step(&mut self, patch: &mut Patch, odd: bool) {
        let (planes, [width, height]) = (self.rule.planes(), patch.size.map(|side| side + 2));
        self.grown
            .clear(patch.corner.map(|at| at - 1), [width, height], planes);
        self.columns.clear();
        self.columns.resize(self.grown.stride(), 0);
        for top in (0..height).step_by(STEPPED) {
            for left in (0..width).step_by(STEPPED) {
                self.step_block(patch, left, top, odd);
            }
        }
        let Some(last) = self.columns.iter().rposition(|&word| word != 0) else {
            return patch.clear(patch.corner, [0; 2], planes);
        };
        let first = self
            .columns
            .iter()
            .position(|&word| word != 0)
            .unwrap_or(last);
        let left = 64 * first + self.columns[first].trailing_zeros() as usize;
        let right = 64 * last + self.columns[last].ilog2() as usize;
        let grown = &self.grown;
        let is_live =
            |y: &usize| (0..planes).any(|plane| grown.row(plane, *y).iter().any(|&word| word != 0));
        let top = (0..height).find(is_live).unwrap_or(0);
        let bottom = (0..height).rfind(is_live).unwrap_or(top);
        let corner = [grown.corner[0] + left as i64, grown.corner[1] + top as i64];
        patch.clear(corner, [right + 1 - left, bottom + 1 - top], planes);
        for plane in 0..planes {
            for y in top..=bottom {
                let from = grown.row(plane, y);
                for (index, word) in patch.row_mut(plane, y - top).iter_mut().enumerate() {
                    *word = read(from, (left + 64 * index) as isize);
                }
            }
        }
    }

    /// Fills the part of `grown` whose top left cell is (`left`, `top`) there. The block starts one
    /// cell before that, and so two before the same place in the patch.
    fn step_block(&mut self, patch: &Patch, left: usize, top: usize, odd: bool) {
        let (planes, mut any) = (&mut self.blocks[..self.rule.planes()], 0);
        let rows = STEPPED.min(self.grown.size[1] - top);
        self.uncharged += (BLOCK_WORK + ROW_WORK * rows as f64) * planes.len() as f64;
        for (plane, block) in planes.iter_mut().enumerate() {
            *block = Plane::default();
            for y in top.saturating_sub(2)..patch.size[1].min(top + STEPPED) {
                let cells = read(patch.row(plane, y), left as isize - 2);
                *block.row_mut(y + 2 - top) = cells;
                any |= cells;
            }
        }
        if any == 0 {
            return;
        }
        self.uncharged += Evolve {
            rule: self.rule,
            planes,
            odd,
            generations: 1,
            keep: None,
        }
        .on(self.kernel);
        let mut columns = 0;
        for (plane, block) in planes.iter_mut().enumerate() {
            for y in top..self.grown.size[1].min(top + STEPPED) {
                let cells = *block.row_mut(y + 1 - top) << 1 >> 2;
                add(self.grown.row_mut(plane, y), left, cells);
                columns |= cells;
            }
        }
        add(&mut self.columns, left, columns);
    }
}
