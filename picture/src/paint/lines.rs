//! Lines between cells, each on the first pixel of a cell.

use std::ops::Range;

use hashlife_engine::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::{Color, Palette};
use crate::camera::Samples;

/// Between square cells, one line in so many is bolder, unless a script says otherwise.
const BOLD_LINES: u8 = 10;

pub(super) struct Lines<'a> {
    samples: &'a Samples,
    /// Thin and bold.
    colors: [Color; 2],
    /// One line in so many is bold.
    bold_lines: usize,
    /// The place of the first column and row between two bold lines.
    phases: [usize; 2],
    /// A name for the square of each pixel of the last row that was drawn.
    above: Vec<u32>,
}

impl<'a> Lines<'a> {
    pub fn new(samples: &'a Samples, palette: &Palette, bold_lines: Option<u8>) -> Self {
        let [thin, bold] = palette.lines();
        let (colors, bold_lines) = match bold_lines.unwrap_or(BOLD_LINES) {
            0 => ([thin; 2], 1),
            apart => ([thin, bold], usize::from(apart)),
        };
        let phase = |first: &BigInt| first.mod_floor(&bold_lines.into()).to_usize().unwrap_or(0);
        let scan = samples.scan(0);
        Lines {
            samples,
            colors,
            bold_lines,
            phases: [&samples.corner.x, &samples.corner.y].map(phase),
            above: (0..samples.size[0]).map(|x| name(scan.square(x))).collect(),
        }
    }

    /// Draws on the next `rows`, whose pixels are `out`.
    pub fn draw(&mut self, rows: Range<usize>, out: &mut [Color]) {
        let rows = rows.zip(out.chunks_exact_mut(self.above.len()));
        if self.samples.is_upright() {
            self.draw_upright(rows);
        } else {
            rows.for_each(|(y, out)| self.draw_slanting(y, out));
        }
    }

    fn draw_upright<'b>(&self, rows: impl Iterator<Item = (usize, &'b mut [Color])>) {
        let color = |axis: usize, square: usize| {
            self.colors[usize::from((self.phases[axis] + square).is_multiple_of(self.bold_lines))]
        };
        let vertical: Vec<(usize, Color)> = (1..self.above.len())
            .filter(|&x| self.above[x] != self.above[x - 1])
            .map(|x| (x, color(0, self.samples.scan(0).square(x)[0])))
            .collect();
        for (y, out) in rows {
            let [above, row] = [y.saturating_sub(1), y].map(|y| self.samples.scan(y).rows()[0]);
            if row != above {
                out.fill(color(1, row));
            } else {
                vertical.iter().for_each(|&(x, color)| out[x] = color);
            }
        }
    }

    fn draw_slanting(&mut self, y: usize, out: &mut [Color]) {
        let scan = self.samples.scan(y);
        let mut left = name(scan.square(0));
        for (x, (pixel, above)) in out.iter_mut().zip(&mut self.above).enumerate() {
            let square = name(scan.square(x));
            if square != left || square != *above {
                *pixel = self.colors[1];
            }
            (left, *above) = (square, square);
        }
    }
}

/// A number that differs between squares that are near each other.
#[inline(always)]
fn name([column, row]: [usize; 2]) -> u32 {
    (column << 2 | row & 3) as u32
}
