//! Which tiles there are, and how they are split among buffers.
//!
//! A *shard* is a band of tiles that is stepped in one buffer. That also holds *guests*: copies of
//! the other shards' tiles that its blocks take pieces from, refreshed after each pass.

use std::ops::Range;

use ahash::{AHashMap, AHashSet};

use super::geometry::{Geometry, Place};

pub(super) struct Layout {
    /// Sorted. A tile's number is its place in this list.
    pub(super) places: Vec<Place>,
    numbers: AHashMap<Place, usize>,
    /// The tiles whose cells could reach a place that has none.
    pub(super) rim: Vec<usize>,
    pub(super) shards: Vec<Shard>,
}

pub(super) struct Shard {
    pub(super) own: Range<usize>,
    /// Sorted. Their slots follow those of its own tiles.
    guests: Vec<usize>,
}

/// Tiles in consecutive slots of one shard, to be copied to consecutive slots of another.
pub(super) struct Transfer {
    /// Each a shard and a slot.
    pub(super) from: (usize, usize),
    pub(super) to: (usize, usize),
    pub(super) tiles: usize,
}

impl Shard {
    pub(super) fn slots(&self) -> usize {
        self.own.len() + self.guests.len()
    }

    fn slot(&self, tile: usize) -> usize {
        match self.own.contains(&tile) {
            true => tile - self.own.start,
            false => self.own.len() + self.guests.partition_point(|&guest| guest < tile),
        }
    }
}

/// The occupied places with a ring around them, sorted. A dense pattern gets a second ring, which
/// is cheap for it and lets it grow for longer.
pub(super) fn with_room(geometry: &Geometry, occupied: &[Place]) -> Vec<Place> {
    let mut all = AHashSet::from_iter(occupied.iter().copied());
    let mut ring = Vec::new();
    for &place in occupied {
        geometry.reach(place, |near| ring.extend(all.insert(near).then_some(near)));
    }
    if ring.len() < occupied.len() {
        for place in ring {
            geometry.reach(place, |near| _ = all.insert(near));
        }
    }
    let mut places = Vec::from_iter(all);
    places.sort_unstable();
    places
}

impl Layout {
    /// `None` if a buffer of so many `slots` does not hold even what one block is made of.
    pub(super) fn new(geometry: &Geometry, places: Vec<Place>, slots: usize) -> Option<Layout> {
        let numbers: AHashMap<_, _> = places.iter().copied().zip(0..).collect();
        let is_on_rim = |&tile: &usize| {
            let mut is_open = false;
            geometry.reach(places[tile], |near| is_open |= !numbers.contains_key(&near));
            is_open
        };
        let mut layout = Layout {
            rim: (0..places.len()).filter(is_on_rim).collect(),
            places,
            numbers,
            shards: Vec::new(),
        };
        let mut start = 0;
        while start < layout.places.len() {
            let mut count = slots.min(layout.places.len() - start);
            let shard = loop {
                if count == 0 {
                    return None;
                }
                let shard = layout.shard(geometry, start..start + count);
                if shard.slots() <= slots {
                    break shard;
                }
                count -= (shard.slots() - slots).min(count.div_ceil(2));
            };
            start = shard.own.end;
            layout.shards.push(shard);
        }
        Some(layout)
    }

    fn shard(&self, geometry: &Geometry, own: Range<usize>) -> Shard {
        let mut guests = Vec::new();
        if own.len() < self.places.len() {
            let band = self.places[own.start]..=self.places[own.end - 1];
            for &place in &self.places[own.clone()] {
                geometry.pieces(place, |piece| {
                    if !band.contains(&piece.place) {
                        guests.extend(self.numbers.get(&piece.place));
                    }
                });
            }
        }
        guests.sort_unstable();
        guests.dedup();
        Shard { own, guests }
    }

    /// The shard that steps the tile at a place, and its slot there.
    fn home(&self, place: &Place) -> Option<(usize, usize)> {
        let tile = *self.numbers.get(place)?;
        let shard = self.shards.partition_point(|shard| shard.own.end <= tile);
        Some((shard, tile - self.shards[shard].own.start))
    }

    /// What brings the guests up to date.
    pub(super) fn guest_transfers(&self) -> Vec<Transfer> {
        self.transfers(self, |shard| shard.guests.clone())
    }

    /// What fills each shard's own slots from another layout.
    pub(super) fn transfers_from(&self, old: &Layout) -> Vec<Transfer> {
        self.transfers(old, |shard| shard.own.clone().collect())
    }

    fn transfers(&self, source: &Layout, tiles: impl Fn(&Shard) -> Vec<usize>) -> Vec<Transfer> {
        let mut transfers: Vec<Transfer> = Vec::new();
        for (index, shard) in self.shards.iter().enumerate() {
            for tile in tiles(shard) {
                let Some(from) = source.home(&self.places[tile]) else {
                    continue;
                };
                let to = (index, shard.slot(tile));
                let follows = |last: &Transfer| {
                    [last.from, last.to].map(|(shard, slot)| (shard, slot + last.tiles))
                        == [from, to]
                };
                match transfers.last_mut() {
                    Some(last) if follows(last) => last.tiles += 1,
                    _ => transfers.push(Transfer { from, to, tiles: 1 }),
                }
            }
        }
        transfers
    }

    /// A shard's blocks and then their pieces, as `step.wgsl` describes them.
    pub(super) fn plan(&self, geometry: &Geometry, shard: &Shard) -> Vec<[u32; 4]> {
        let pair = |low: i64, high: i64| u32::from(low as u16) | u32::from(high as u16) << 16;
        let eights =
            |cells: Range<i64>| !0_u32 << (cells.start / 8) & !0 >> (31 - (cells.end - 1) / 8);
        let mut plan = vec![[0; 4]; shard.own.len()];
        for (slot, &place) in self.places[shard.own.clone()].iter().enumerate() {
            let first = plan.len() as u32;
            geometry.pieces(place, |piece| {
                if let Some(&tile) = self.numbers.get(&piece.place) {
                    let ([dx, dy], [columns, rows]) = (piece.offset, piece.cells.map(eights));
                    plan.push([shard.slot(tile) as u32, pair(dx, dy), columns, rows]);
                }
            });
            let [columns, rows] =
                (geometry.inside_block(place)).map(|side| pair(side.start, side.end));
            plan[slot] = [first, plan.len() as u32, columns, rows];
        }
        plan
    }
}
