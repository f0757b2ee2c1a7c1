//! A rule's icons for its states.

use std::collections::HashMap;
use std::ops::Range;

use hashlife_engine::{Rule, Snapshot};

use super::values::Values;
use super::{Color, GRID_ZOOM, Palette};
use crate::camera::{Camera, Samples};

pub(super) struct Icons<'a> {
    rule: &'a Rule,
    states: Values<'a>,
    samples: &'a Samples,
    palette: &'a Palette,
    /// The most pixels along a cell.
    side: usize,
    /// By state, the rows of a whole cell; `None` if it has no icon.
    tiles: HashMap<u8, Option<Vec<Color>>>,
}

impl<'a> Icons<'a> {
    /// `None` if the cells have no room for icons.
    pub fn new(
        cells: &'a Snapshot,
        camera: &Camera,
        samples: &'a Samples,
        palette: &'a Palette,
    ) -> Option<Self> {
        (camera.zoom() >= GRID_ZOOM && samples.is_upright()).then(|| Icons {
            rule: cells.rule(),
            states: Values::new(cells, samples),
            samples,
            palette,
            side: (camera.zoom().exp2() + 1e-6) as usize + 1,
            tiles: HashMap::new(),
        })
    }

    /// Draws on `rows`, whose pixels are `out`.
    pub fn draw(&mut self, rows: Range<usize>, out: &mut [Color]) {
        let (window, mut buffer) = (self.samples.window(rows.clone()), Vec::new());
        let (width, side) = (self.samples.size[0] as i64, self.side);
        let states = self.states.read(window, &mut buffer).iter().enumerate();
        for (place, &state) in states.filter(|&(_, &state)| state != 0) {
            let tile = self.tiles.entry(state);
            let Some(tile) = tile.or_insert_with(|| draw(self.rule, self.palette, state, side))
            else {
                continue;
            };
            let column = (window.from[0] + place % window.size[0]) as i64;
            let row = (window.from[1] + place / window.size[0]) as i64;
            let [left, top] = self.samples.pixel_of([column, row]);
            let [right, bottom] = self.samples.pixel_of([column + 1, row + 1]);
            let (first, last) = (left.max(0), right.min(width));
            for y in top.max(rows.start as i64)..bottom.min(rows.end as i64) {
                let from = ((y - top) * side as i64 + first - left) as usize;
                let to = ((y - rows.start as i64) * width + first) as usize;
                let length = (last - first) as usize;
                out[to..][..length].copy_from_slice(&tile[from..][..length]);
            }
        }
    }
}

/// A cell of `side` pixels. Its first row and column are left for a grid line, and its last for
/// the cells that a zoom between whole numbers makes a pixel larger.
fn draw(rule: &Rule, palette: &Palette, state: u8, side: usize) -> Option<Vec<Color>> {
    let room = side - 2;
    let icon = rule.icon(state, room)?;
    let [_, color @ ..] = palette.state(state).to_be_bytes();
    let mut tile = vec![palette.background(); side * side];
    for (x, y) in (0..room).flat_map(|y| (0..room).map(move |x| (x, y))) {
        let [column, row] = [x, y].map(|at| (2 * at + 1) * icon.side() / (2 * room));
        if let Some([r, g, b]) = icon.pixel(column, row, color) {
            tile[(y + 1) * side + x + 1] = u32::from_be_bytes([0, r, g, b]);
        }
    }
    Some(tile)
}
