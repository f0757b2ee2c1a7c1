//! The edits that set cells one by one: shapes, flood fills and symmetric random fills.

use hashlife_engine::internal::current_control;
use hashlife_engine::{Error, Point, Rect, Snapshot};
use hashlife_picture::internal::grid_cells;
use num_traits::ToPrimitive;

use crate::failure::{Failure, refused};
use crate::rects;
use crate::shapes::{Shape, Symmetry};

/// The longest side of a flood or a symmetric fill, which hold a byte for each cell.
const MAX_PATCH_SIDE: usize = 8192;
/// Cells are put into the tree in bands of about this many, each a few milliseconds' work.
const BAND_CELLS: usize = 1 << 17;

/// Sets the cells of a shape, but none beyond the grid.
pub(super) fn draw(
    now: &Snapshot,
    shape: Shape,
    from: &Point,
    to: &Point,
    state: u8,
) -> Result<Snapshot, Error> {
    let room = on_grid(now, &rects::spanning(from, to));
    let cells = shape.cells(from, to).into_iter();
    let cells = cells.filter(|&(x, y)| rects::holds(&room, &Point::new(&to.x + x, &to.y + y)));
    now.with_cells(to, cells.map(|(x, y)| (x, y, state)))
}

/// Sets the cells of one state that are joined to `at` by their sides, as far as `within` goes.
pub(super) fn flood(
    now: &Snapshot,
    at: &Point,
    within: &Rect,
    state: u8,
) -> Result<Snapshot, Failure> {
    let area = on_grid(now, within);
    if !rects::holds(&area, at) || now.cell(at) == state {
        return Ok(now.clone());
    }
    let start = rects::offset(&rects::corner(&area), at);
    let start = start.x.to_usize().zip(start.y.to_usize());
    rewritten(now, &area, |states, width, height| {
        let mut seeds = Vec::from_iter(start);
        let old = now.cell(at);
        while let Some((x, y)) = seeds.pop() {
            let row = &mut states[y * width..][..width];
            if row[x] != old {
                continue;
            }
            let left = row[..x]
                .iter()
                .rposition(|&s| s != old)
                .map_or(0, |at| at + 1);
            let right = row[x..]
                .iter()
                .position(|&s| s != old)
                .map_or(width, |n| x + n);
            row[left..right].fill(state);
            for y in [y.wrapping_sub(1), y + 1]
                .into_iter()
                .filter(|&y| y < height)
            {
                let open = |x: usize| states[y * width + x] == old;
                let starts = (left..right).filter(|&x| open(x) && (x == left || !open(x - 1)));
                seeds.extend(starts.map(|x| (x, y)));
            }
        }
        Ok(())
    })
}

/// Fills a rectangle at random or, for a symmetry that needs one, the square in its middle.
pub(super) fn fill(
    now: &Snapshot,
    cells: &Rect,
    density: f64,
    seed: u64,
    symmetry: Symmetry,
) -> Result<Snapshot, Failure> {
    let mut area = on_grid(now, cells);
    if symmetry.needs_square() {
        let side = area.width.clone().min(area.height.clone());
        area = rects::around(&rects::middle(&area), side.clone(), side);
    }
    let random = || now.with_random_cells(&area, density, seed);
    if symmetry == Symmetry::default() {
        return Ok(random()?);
    }
    size(&area)?;
    rewritten(&random()?, &area, |states, width, height| {
        let source = symmetry.sources(width, height);
        let control = current_control();
        for y in 0..height {
            control.check()?;
            (0..width).for_each(|x| states[y * width + x] = states[source(x, y)]);
        }
        Ok(())
    })
}

/// The part of `cells` that is on the grid.
fn on_grid(now: &Snapshot, cells: &Rect) -> Rect {
    let grid = now.rule().grid().map(|grid| grid_cells(grid, cells));
    grid.map_or_else(|| cells.clone(), |grid| rects::overlap(cells, &grid))
}

fn size(area: &Rect) -> Result<(usize, usize), Failure> {
    let size = area.width.to_usize().zip(area.height.to_usize());
    size.filter(|&(width, height)| width.max(height) <= MAX_PATCH_SIDE)
        .ok_or_else(|| {
            refused(format!(
                "This fill is limited to {MAX_PATCH_SIDE} cells a side"
            ))
        })
}

/// `now`, with the states of `area` as `rewrite` leaves them. It gets them in row order, and then
/// the width and the height.
fn rewritten(
    now: &Snapshot,
    area: &Rect,
    rewrite: impl FnOnce(&mut [u8], usize, usize) -> Result<(), Error>,
) -> Result<Snapshot, Failure> {
    let (width, height) = size(area)?;
    let corner = rects::corner(area);
    if width * height == 0 {
        return Ok(now.clone());
    }
    let _reserved = now.config().reserve((width * height) as u64)?;
    let mut states = vec![0; width * height];
    now.raster_states(&corner, width, &mut states);
    rewrite(&mut states, width, height)?;
    let mut cells = now.erase(area)?;
    for (first, band) in (0..).step_by(BAND_CELLS).zip(states.chunks(BAND_CELLS)) {
        let live = (first..).zip(band).filter(|(_, state)| **state != 0);
        let cell = |(at, &state): (usize, &u8)| ((at % width) as i64, (at / width) as i64, state);
        cells = cells.with_cells(&corner, live.map(cell))?;
    }
    Ok(cells)
}
