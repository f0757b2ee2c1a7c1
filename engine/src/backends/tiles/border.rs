//! Bounded grids on tiles.
//!
//! A pass writes only cells inside the grid. Around it, the same tiles hold *ghost* cells: copies
//! of the cells that the edge is joined to, refreshed after each pass where those changed. There is
//! a whole halo of them, except on a twisted grid whose mirror images would need a mirror image of
//! the rule. That has one ring, and so takes one generation a pass.

use super::HALO;
use super::map::{Place, Rows, TileMap, VOID, area, places};
use crate::geometry::{Area, Motion, Topology, intersect};
use crate::kernel::{Plane, TILE_WORDS, tile_word};
use crate::{Control, Error, Grid, Rule};

pub(super) struct Border {
    is_dead: bool,
    inside: Area,
    /// How many rings of ghosts there are.
    depth: i64,
    /// Each motion onto a copy of the grid, and the cells that it takes into the rings.
    copies: Vec<(Motion, Area)>,
}

/// The bits `start..end` of a word, clamped to it.
pub(super) fn bit_range(start: i64, end: i64) -> u64 {
    let below = |bit: i64| ((1_u128 << bit.clamp(0, 64)) - 1) as u64;
    below(end) & !below(start)
}

impl Border {
    pub(super) fn new(grid: &Grid, rule: &Rule) -> Border {
        let is_whole = matches!(grid.topology(), Topology::Plane | Topology::Torus) || {
            let symmetries = rule.symmetries();
            let keeps_rule = |image: &Motion| symmetries.contains(&image.matrix);
            i64::from(grid.width().min(grid.height())) >= HALO
                && grid.images_within(1).iter().all(keeps_rule)
        };
        let (inside, depth) = (grid.area(0), if is_whole { HALO } else { 1 });
        let copy = |image: Motion| {
            Some((
                image,
                intersect(&inside, &image.inverse().area(&grid.area(depth)))?,
            ))
        };
        Border {
            is_dead: grid.topology() == Topology::Plane,
            copies: grid
                .images_within(depth)
                .into_iter()
                .filter_map(copy)
                .collect(),
            inside,
            depth,
        }
    }

    pub(super) fn inside(&self) -> &Area {
        &self.inside
    }

    #[inline(always)]
    pub(super) fn is_dead(&self) -> bool {
        self.is_dead
    }

    pub(super) fn longest_pass(&self) -> u64 {
        self.depth as u64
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
        control: &Control,
    ) -> Result<(), Error> {
        for tile in tiles {
            let own = area(map.places[tile as usize], phase);
            for (motion, seen) in &self.copies {
                if let Some(cells) = intersect(&own, seen) {
                    copy(map, phase, tile, &cells, motion, control)?;
                }
            }
        }
        Ok(())
    }
}

/// Copies `cells`, which lie in `tile`, and wakes what that changes.
fn copy(
    map: &mut TileMap,
    phase: usize,
    tile: u32,
    cells: &Area,
    motion: &Motion,
    control: &Control,
) -> Result<(), Error> {
    let (from, image) = (area(map.places[tile as usize], phase), motion.area(cells));
    for plane in 0..map.planes {
        let moved = moved(&map.tile(phase, tile)[plane], &from, cells, motion);
        for place in places(&image, phase) {
            let to = area(place, phase);
            let (Some([columns, rows]), mut target) = (intersect(&image, &to), map.find(place))
            else {
                continue;
            };
            if target == VOID {
                if moved == [0; TILE_WORDS] {
                    continue;
                }
                target = map.find_or_add(place, control)?;
            }
            let mask = bit_range(columns.start - to[0].start, columns.end - to[0].start);
            let turn = (image[0].start - to[0].start).rem_euclid(64) as u32;
            let (words, mut changes) = (
                &mut map.cells[phase][target as usize * map.planes + plane],
                0,
            );
            for y in rows {
                let row = &mut words[tile_word((y - to[1].start) as usize)];
                let change = (*row ^ moved[(y - image[1].start) as usize].rotate_left(turn)) & mask;
                *row ^= change;
                changes |= change;
            }
            if changes != 0 {
                map.wake_around(phase, target, control)?;
            }
        }
    }
    Ok(())
}

/// The image of some `cells` of a tile that covers `from`: its rows in order, from its own corner.
fn moved(tile: &Rows, from: &Area, [columns, rows]: &Area, motion: &Motion) -> [u64; TILE_WORDS] {
    let (width, height) = (
        (columns.end - columns.start) as usize,
        (rows.end - rows.start) as usize,
    );
    let (left, top) = (
        columns.start - from[0].start,
        (rows.start - from[1].start) as usize,
    );
    let ([a, b, c, d], mut moved) = (motion.matrix, [0; TILE_WORDS]);
    let along = |at: usize, size: usize, sign: i64| if sign < 0 { size - 1 - at } else { at };
    for y in 0..height {
        let mut row = tile[tile_word(top + y)] >> left & !(!0 << width);
        if a != 0 {
            moved[along(y, height, d)] = if a < 0 {
                row.reverse_bits() >> (64 - width)
            } else {
                row
            };
            continue;
        }
        while row != 0 {
            moved[along(row.trailing_zeros() as usize, width, c)] |= 1 << along(y, height, b);
            row &= row - 1;
        }
    }
    moved
}
