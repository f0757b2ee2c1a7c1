//! A rectangle of cells on any lattice, as runs of pixels: a selection, or a bounded grid.

use std::ops::Range;

use hashlife_engine::{Grid, Point, Rect, Rule};

use super::{Color, Palette, mix};
use crate::camera::{Camera, Samples};

/// The cells of a grid. Along an unbounded side, those of `view`.
pub fn grid_cells(grid: &Grid, view: &Rect) -> Rect {
    let mut cells = view.clone();
    let corner = Point::new(grid.left(), grid.top());
    if grid.width() > 0 {
        (cells.x, cells.width) = (corner.x, grid.width().into());
    }
    if grid.height() > 0 {
        (cells.y, cells.height) = (corner.y, grid.height().into());
    }
    cells
}

/// Tints the pixels that show `cells` by `strength` of `color`, and draws a line of it around them.
pub fn mark(camera: &Camera, cells: &Rect, color: Color, strength: f32, pixels: &mut [Color]) {
    let samples = camera.samples(camera.frame());
    let tint = |pixel: &mut Color| *pixel = mix(*pixel, color, strength);
    let inside = |pixels: &mut [Color]| pixels.iter_mut().for_each(tint);
    Region::new(&samples, cells).draw(0..samples.size[1], pixels, inside, color, None);
}

/// Greys out what is beyond a bounded grid, and draws a line around it.
pub(super) struct Border<'a> {
    region: Region<'a>,
    line: Color,
    beyond: Color,
}

impl<'a> Border<'a> {
    pub fn new(
        rule: &Rule,
        camera: &Camera,
        samples: &'a Samples,
        palette: &Palette,
    ) -> Option<Self> {
        Some(Border {
            region: Region::new(samples, &grid_cells(rule.grid()?, &camera.visible())),
            line: mix(palette.background(), palette.accent(), 0.8),
            beyond: palette.outside(),
        })
    }

    /// Draws on `rows`, whose pixels are `out`.
    pub fn draw(&self, rows: Range<usize>, out: &mut [Color]) {
        (self.region).draw(rows, out, |_| {}, self.line, Some(self.beyond));
    }
}

struct Region<'a> {
    samples: &'a Samples,
    /// Its columns and rows of squares.
    ranges: [Range<usize>; 2],
}

impl<'a> Region<'a> {
    fn new(samples: &'a Samples, cells: &Rect) -> Self {
        Region {
            samples,
            ranges: samples.ranges(cells),
        }
    }

    /// Its pixels in row `y`, from left to right.
    fn runs(&self, y: usize) -> Vec<Range<usize>> {
        let ([width, height], [columns, rows]) = (self.samples.size, &self.ranges);
        let scan = self.samples.scan(y);
        let inside = scan.rows().map(|row| rows.contains(&row));
        let mut runs: Vec<Range<usize>> = Vec::new();
        if y >= height || columns.is_empty() || inside == [false; 2] {
            return runs;
        }
        // Columns never go down along a row of pixels.
        let [first, last] = [columns.start, columns.end].map(|column| {
            let (mut low, mut high) = (0, width);
            while low < high {
                let middle = low.midpoint(high);
                match scan.square(middle)[0] < column {
                    true => low = middle + 1,
                    false => high = middle,
                }
            }
            low
        });
        if inside == [true; 2] {
            runs.extend((first < last).then_some(first..last));
            return runs;
        }
        for x in (first..last).filter(|&x| rows.contains(&scan.square(x)[1])) {
            match runs.last_mut() {
                Some(run) if run.end == x => run.end += 1,
                _ => runs.push(x..x + 1),
            }
        }
        runs
    }

    /// Gives `inside` its pixels, draws a `line` on those that touch them, and fills the rest.
    fn draw(
        &self,
        rows: Range<usize>,
        out: &mut [Color],
        inside: impl Fn(&mut [Color]),
        line: Color,
        beyond: Option<Color>,
    ) {
        let width = self.samples.size[0];
        let above = rows.start.checked_sub(1).map(|y| self.runs(y));
        let mut near = [Vec::new(), above.unwrap_or_default(), self.runs(rows.start)];
        for (y, out) in rows.zip(out.chunks_exact_mut(width)) {
            near.rotate_left(1);
            near[2] = self.runs(y + 1);
            let mut start = 0;
            for run in near[1].iter().cloned().chain(std::iter::once(width..width)) {
                if let Some(beyond) = beyond {
                    out[start..run.start].fill(beyond);
                }
                for runs in &near {
                    let touching = runs[runs.partition_point(|other| other.end < start)..].iter();
                    for other in touching.take_while(|other| other.start <= run.start) {
                        let first = other.start.saturating_sub(1).max(start);
                        out[first..(other.end + 1).min(run.start)].fill(line);
                    }
                }
                start = run.end;
                inside(&mut out[run]);
            }
        }
    }
}
