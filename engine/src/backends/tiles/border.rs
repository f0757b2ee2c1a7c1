//! Bounded grids on tiles.
//!
//! A pass writes only cells inside the grid. Around it, the same tiles hold *ghost* cells: copies
//! of the cells that the edge is joined to, refreshed after each pass where those changed. A torus
//! has a whole halo of them. The twisted grids have one ring, since a mirror image of the cells
//! would need a mirror image of the rule, and so they take one generation a pass.

use super::HALO;
use super::map::{Place, TileMap, VOID, area, places};
use crate::geometry::{Area, Topology, intersect, moved};
use crate::kernel::{Plane, tile_word};
use crate::{Error, Grid};

pub(super) struct Border {
    grid: Grid,
    inside: Area,
    /// For a torus: each translation onto a copy, and the cells that it takes into the halo.
    copies: Vec<(i64, i64, Area)>,
}

/// The bits `start..end` of a word, clamped to it.
pub(super) fn bit_range(start: i64, end: i64) -> u64 {
    let below = |bit: i64| ((1_u128 << bit.clamp(0, 64)) - 1) as u64;
    below(end) & !below(start)
}

impl Border {
    pub(super) fn new(grid: Grid) -> Border {
        let (inside, halo) = (grid.area(0), grid.area(HALO));
        let shifts = if grid.topology() == Topology::Torus {
            grid.copies_within(HALO)
        } else {
            Vec::new()
        };
        let copy =
            |(dx, dy): (i64, i64)| Some((dx, dy, intersect(&inside, &moved(&halo, -dx, -dy))?));
        Border {
            grid,
            copies: shifts.into_iter().filter_map(copy).collect(),
            inside,
        }
    }

    pub(super) fn inside(&self) -> &Area {
        &self.inside
    }

    #[inline(always)]
    pub(super) fn is_dead(&self) -> bool {
        self.grid.topology() == Topology::Plane
    }

    fn is_twisted(&self) -> bool {
        !matches!(self.grid.topology(), Topology::Plane | Topology::Torus)
    }

    pub(super) fn longest_pass(&self) -> u64 {
        if self.is_twisted() { 1 } else { HALO as u64 }
    }

    /// The cells of the block around a tile that are inside the grid, unless all of them are.
    #[inline(always)]
    pub(super) fn cut(&self, place: Place, phase: usize) -> Option<Plane> {
        let ([x, y], [columns, rows]) = (
            area(place, phase).map(|side| side.start - HALO),
            &self.inside,
        );
        if columns.start <= x && x + 64 <= columns.end && rows.start <= y && y + 64 <= rows.end {
            return None;
        }
        let columns = bit_range(columns.start - x, columns.end - x);
        Some(Plane::product(
            columns,
            bit_range(rows.start - y, rows.end - y),
        ))
    }

    /// Refreshes the ghosts of the cells of these tiles.
    pub(super) fn mirror(
        &self,
        map: &mut TileMap,
        phase: usize,
        tiles: Vec<u32>,
    ) -> Result<(), Error> {
        for tile in tiles {
            let own = area(map.places[tile as usize], phase);
            for (dx, dy, seen) in &self.copies {
                if let Some(cells) = intersect(&own, seen) {
                    copy(map, phase, tile, &cells, *dx, *dy)?;
                }
            }
            if !self.is_twisted() {
                continue;
            }
            let mut ghosts = Vec::new();
            for [columns, rows] in self
                .grid
                .edges()
                .iter()
                .filter_map(|edge| intersect(&own, edge))
            {
                for (x, y) in rows.flat_map(|y| columns.clone().map(move |x| (x, y))) {
                    self.grid
                        .ghosts(x, y, |to_x, to_y| ghosts.push((x, y, to_x - x, to_y - y)));
                }
            }
            for (x, y, dx, dy) in ghosts {
                copy(map, phase, tile, &[x..x + 1, y..y + 1], dx, dy)?;
            }
        }
        Ok(())
    }
}

/// Copies `cells`, which lie in `tile`, by (`dx`, `dy`), and wakes what that changes.
fn copy(
    map: &mut TileMap,
    phase: usize,
    tile: u32,
    cells: &Area,
    dx: i64,
    dy: i64,
) -> Result<(), Error> {
    let from = moved(&area(map.places[tile as usize], phase), dx, dy);
    let cells = moved(cells, dx, dy);
    for place in places(&cells, phase) {
        let to = area(place, phase);
        let (Some([columns, rows]), mut target) = (intersect(&cells, &to), map.find(place)) else {
            continue;
        };
        if target == VOID {
            if map.is_empty(phase, tile) {
                continue;
            }
            target = map.find_or_add(place)?;
        }
        let mask = bit_range(columns.start - to[0].start, columns.end - to[0].start);
        let turn = (from[0].start - to[0].start).rem_euclid(64) as u32;
        let mut changes = 0;
        for plane in 0..map.planes {
            let source = map.tile(phase, tile)[plane];
            let target = &mut map.cells[phase][target as usize * map.planes + plane];
            for y in rows.clone() {
                let new = source[tile_word((y - from[1].start) as usize)].rotate_left(turn);
                let row = &mut target[tile_word((y - to[1].start) as usize)];
                let change = (*row ^ new) & mask;
                *row ^= change;
                changes |= change;
            }
        }
        if changes != 0 {
            map.wake_around(phase, target)?;
        }
    }
    Ok(())
}
