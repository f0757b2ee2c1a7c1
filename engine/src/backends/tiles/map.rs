//! Which tiles exist, where they are, and which are awake.

use std::sync::atomic::AtomicU8;

use ahash::AHashMap;

use super::{HALO, SIDE};
use crate::geometry::Area;
use crate::kernel::TILE_WORDS;
use crate::{Control, Error, Reservation};

/// The row and column of a tile.
pub(super) type Place = (i64, i64);
/// One bit plane of a tile.
pub(super) type Rows = [u64; TILE_WORDS];

/// The index of a tile that is always empty, and stands for every one that does not exist.
pub(super) const VOID: u32 = 0;
/// The cells of a row.
pub(super) const ROW: u64 = (1 << SIDE) - 1;

/// The three neighbours that the cells of a buffer's tile matter to: sideways, up or down, and
/// diagonally. They are also the ones that the tile is computed from.
pub(super) fn neighbours((row, column): Place, phase: usize) -> [Place; 3] {
    let step = 2 * phase as i64 - 1;
    [
        (row, column + step),
        (row + step, column),
        (row + step, column + step),
    ]
}

/// The cells of a tile in a buffer.
pub(super) fn area((row, column): Place, phase: usize) -> Area {
    [column, row]
        .map(|at| at * SIDE + HALO * phase as i64)
        .map(|start| start..start + SIDE)
}

/// The tiles of a buffer that meet an area.
pub(super) fn places(area: &Area, phase: usize) -> impl Iterator<Item = Place> + use<> {
    let index = |at: i64| (at - HALO * phase as i64).div_euclid(SIDE);
    let [columns, rows] = area
        .each_ref()
        .map(|side| index(side.start)..index(side.end - 1) + 1);
    rows.flat_map(move |row| columns.clone().map(move |column| (row, column)))
}

pub(super) struct TileMap {
    pub(super) planes: usize,
    pub(super) places: Vec<Place>,
    /// For each buffer, each tile's `neighbours`.
    pub(super) links: [Vec<[u32; 3]>; 2],
    /// For each buffer, each tile's planes.
    pub(super) cells: [Vec<Rows>; 2],
    /// For each buffer, the tiles that the pass from it must compute.
    pub(super) awake: [Vec<AtomicU8>; 2],
    index: AHashMap<Place, u32>,
    /// The number of tiles after the last compaction.
    compacted: usize,
    memory: Reservation,
}

impl TileMap {
    pub(super) fn new(planes: usize, memory: Reservation) -> TileMap {
        let mut map = TileMap {
            planes,
            places: Vec::new(),
            links: Default::default(),
            cells: Default::default(),
            awake: Default::default(),
            index: AHashMap::new(),
            compacted: 0,
            memory,
        };
        map.push((i64::MIN, i64::MIN));
        map
    }

    /// A tile's cells and its share of the lists, with the index at its emptiest.
    pub(super) fn tile_bytes(planes: usize) -> usize {
        2 * planes * size_of::<Rows>() + 100
    }

    pub(super) fn bytes(&self) -> usize {
        self.places.len() * Self::tile_bytes(self.planes)
    }

    /// About what the cells take as a tree.
    pub(super) fn tree_bytes(&self) -> usize {
        self.bytes() / 5 * 3
    }

    /// Reserves what the tiles take, with or without what their tree would.
    pub(super) fn keep_room_for_tree(
        &mut self,
        wanted: bool,
        control: &Control,
    ) -> Result<(), Error> {
        let tree = if wanted { self.tree_bytes() } else { 0 };
        self.memory
            .resize_under((self.bytes() + tree) as u64, control)
    }

    pub(super) fn tile(&self, phase: usize, tile: u32) -> &[Rows] {
        &self.cells[phase][tile as usize * self.planes..][..self.planes]
    }

    pub(super) fn is_empty(&self, phase: usize, tile: u32) -> bool {
        self.tile(phase, tile)
            .as_flattened()
            .iter()
            .fold(0, |any, row| any | row)
            == 0
    }

    pub(super) fn tiles(&self) -> std::ops::Range<u32> {
        1..self.places.len() as u32
    }

    pub(super) fn find(&self, place: Place) -> u32 {
        self.index.get(&place).copied().unwrap_or(VOID)
    }

    fn push(&mut self, place: Place) -> u32 {
        self.places.push(place);
        for phase in 0..2 {
            self.links[phase].push([VOID; 3]);
            self.cells[phase].extend(std::iter::repeat_n([0; TILE_WORDS], self.planes));
            self.awake[phase].push(AtomicU8::new(0));
        }
        self.places.len() as u32 - 1
    }

    pub(super) fn find_or_add(&mut self, place: Place, control: &Control) -> Result<u32, Error> {
        if let Some(&tile) = self.index.get(&place) {
            return Ok(tile);
        }
        let planes = self.planes;
        let reserved = self
            .cells
            .iter_mut()
            .all(|cells| cells.try_reserve(planes).is_ok());
        if !reserved {
            self.memory.account().note_refusal();
        }
        if !reserved || self.places.len() == u32::MAX as usize {
            return Err(self.memory.account().out_of_memory());
        }
        self.keep_room_for_tree(true, control)?;
        let tile = self.push(place);
        self.index.insert(place, tile);
        for phase in 0..2 {
            for (side, place) in neighbours(place, phase).into_iter().enumerate() {
                let other = self.find(place);
                self.links[phase][tile as usize][side] = other;
                if other != VOID {
                    self.links[1 - phase][other as usize][side] = tile;
                }
            }
        }
        Ok(tile)
    }

    pub(super) fn wake(&mut self, phase: usize, tile: u32) {
        *self.awake[phase][tile as usize].get_mut() = 1;
    }

    pub(super) fn wake_all(&mut self, phase: usize) {
        self.awake[phase].fill_with(|| AtomicU8::new(1));
    }

    /// Wakes a tile whose cells have changed, and all that is computed from it.
    pub(super) fn wake_around(
        &mut self,
        phase: usize,
        tile: u32,
        control: &Control,
    ) -> Result<(), Error> {
        self.wake(phase, tile);
        for (side, place) in neighbours(self.places[tile as usize], phase)
            .into_iter()
            .enumerate()
        {
            let other = match self.links[phase][tile as usize][side] {
                VOID => self.find_or_add(place, control)?,
                other => other,
            };
            self.wake(phase, other);
        }
        Ok(())
    }

    /// Makes every tile that a live cell of the buffer can reach.
    pub(super) fn add_dependents(&mut self, phase: usize, control: &Control) -> Result<(), Error> {
        for tile in self.tiles() {
            if self.links[phase][tile as usize].contains(&VOID) && !self.is_empty(phase, tile) {
                self.wake_around(phase, tile, control)?;
            }
        }
        Ok(())
    }

    /// Once the tiles have grown by a quarter, drops those that are empty and asleep and sorts the
    /// rest by place, so that neighbours are close in memory and mostly on one thread.
    pub(super) fn compact_if_grown(&mut self) {
        if self.places.len() < self.compacted + self.compacted / 4 + 64 {
            return;
        }
        let mut order: Vec<u32> = self.tiles().collect();
        order.retain(|&tile| {
            (0..2).any(|phase| {
                *self.awake[phase][tile as usize].get_mut() != 0 || !self.is_empty(phase, tile)
            })
        });
        order.sort_by_key(|&tile| self.places[tile as usize]);
        order.insert(0, VOID);
        let mut renamed = vec![VOID; self.places.len()];
        for (new, &old) in (0..).zip(&order) {
            renamed[old as usize] = new;
        }
        self.index.retain(|_, tile| {
            *tile = renamed[*tile as usize];
            *tile != VOID
        });
        for links in self.links.iter_mut().flatten().flatten() {
            *links = renamed[*links as usize];
        }
        // In place, by swaps: a second copy of the cells might not fit in memory.
        for tile in 1..renamed.len() {
            while renamed[tile] != VOID && renamed[tile] as usize != tile {
                let target = renamed[tile] as usize;
                self.swap(tile, target);
                renamed.swap(tile, target);
            }
        }
        self.compacted = order.len();
        self.places.truncate(order.len());
        for phase in 0..2 {
            self.links[phase].truncate(order.len());
            self.awake[phase].truncate(order.len());
            self.cells[phase].truncate(order.len() * self.planes);
            self.cells[phase].shrink_to(2 * order.len() * self.planes);
        }
    }

    fn swap(&mut self, a: usize, b: usize) {
        self.places.swap(a, b);
        for phase in 0..2 {
            self.links[phase].swap(a, b);
            self.awake[phase].swap(a, b);
            for plane in 0..self.planes {
                self.cells[phase].swap(a * self.planes + plane, b * self.planes + plane);
            }
        }
    }
}
