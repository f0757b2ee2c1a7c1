//! One generation on the card: a buffer for each shard, with its slots' extents and then its tiles.

use wgpu::{Buffer, BufferUsages, CommandEncoder};

use super::card::{Card, failure};
use super::geometry::{Geometry, Place};
use super::layout::{Layout, Shard, Transfer};
use super::{Extent, PLANE_WORDS};
use crate::Error;

pub(super) const EXTENT_BYTES: u64 = size_of::<Extent>() as u64;
/// Tiles start on a line of the card's cache.
const LINE_BYTES: u64 = 128;
/// The most workgroups in a dispatch that every adapter allows.
const MOST_SLOTS: u64 = 65535;

pub(super) struct Field {
    pub(super) layout: Layout,
    pub(super) buffers: Vec<Buffer>,
    /// What the buffers say of each tile.
    pub(super) extents: Vec<Extent>,
    pub(super) tile_bytes: u64,
}

pub(super) fn tile_bytes(planes: usize) -> u64 {
    (planes * PLANE_WORDS * size_of::<u32>()) as u64
}

/// Where a shard's tiles start in its buffer.
pub(super) fn tiles_at(shard: &Shard) -> u64 {
    (shard.slots() as u64 * EXTENT_BYTES).next_multiple_of(LINE_BYTES)
}

impl Field {
    /// Empty tiles at these sorted places.
    pub(super) fn new(
        card: &Card,
        geometry: &Geometry,
        places: Vec<Place>,
        tile_bytes: u64,
    ) -> Result<Field, Error> {
        if 2 * places.len() as u64 * tile_bytes > card.terms.pattern_bytes {
            return Err(card.lack_of_memory());
        }
        let slots =
            card.terms.buffer_bytes.saturating_sub(LINE_BYTES) / (tile_bytes + EXTENT_BYTES);
        let layout = Layout::new(geometry, places, slots.min(MOST_SLOTS) as usize)
            .ok_or_else(|| failure("its buffers are too small"))?;
        let mut field = Field {
            extents: vec![[0; 2]; layout.places.len()],
            buffers: Vec::new(),
            layout,
            tile_bytes,
        };
        field.buffers = field.new_buffers(card)?;
        Ok(field)
    }

    pub(super) fn new_buffers(&self, card: &Card) -> Result<Vec<Buffer>, Error> {
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
        let shards = self.layout.shards.iter().enumerate();
        shards
            .map(|(index, shard)| card.buffer(self.tile_at((index, shard.slots())), usage))
            .collect()
    }

    /// Where a shard's slot has its tile.
    pub(super) fn tile_at(&self, (shard, slot): (usize, usize)) -> u64 {
        tiles_at(&self.layout.shards[shard]) + slot as u64 * self.tile_bytes
    }

    pub(super) fn is_occupied(&self, tile: usize) -> bool {
        self.extents[tile] != [0; 2]
    }

    pub(super) fn occupied(&self) -> Vec<Place> {
        let places = self.layout.places.iter().enumerate();
        (places.filter(|&(tile, _)| self.is_occupied(tile)))
            .map(|(_, &place)| place)
            .collect()
    }

    /// At least as many as its tree has.
    pub(super) fn leaves(&self) -> usize {
        let spanned = |bits: u32| {
            let bits = bits >> 2;
            ((bits | bits >> 1 | bits >> 2 | bits >> 3) & 0x1111_1111).count_ones() as usize
        };
        let leaves = |&[columns, rows]: &Extent| spanned(columns) * spanned(rows);
        self.extents.iter().map(leaves).sum()
    }

    pub(super) fn copy(
        &self,
        source: &Field,
        transfers: &[Transfer],
        commands: &mut CommandEncoder,
    ) {
        for &Transfer { from, to, tiles } in transfers {
            let (read, written) = (&source.buffers[from.0], &self.buffers[to.0]);
            let [start, target, bytes] =
                [from.1, to.1, tiles].map(|slots| slots as u64 * EXTENT_BYTES);
            commands.copy_buffer_to_buffer(read, start, written, target, bytes);
            let (start, bytes) = (source.tile_at(from), tiles as u64 * self.tile_bytes);
            commands.copy_buffer_to_buffer(read, start, written, self.tile_at(to), bytes);
        }
    }

    /// The same cells on tiles at other places, which include all that are occupied.
    pub(super) fn moved(
        &self,
        card: &Card,
        geometry: &Geometry,
        places: Vec<Place>,
    ) -> Result<Field, Error> {
        let mut field = Field::new(card, geometry, places, self.tile_bytes)?;
        let (transfers, mut commands) = (field.layout.transfers_from(&self.layout), card.encoder());
        field.copy(self, &transfers, &mut commands);
        card.run(commands)?;
        for Transfer { from, to, tiles } in transfers {
            let from = self.layout.shards[from.0].own.start + from.1;
            let to = field.layout.shards[to.0].own.start + to.1;
            field.extents[to..][..tiles].copy_from_slice(&self.extents[from..][..tiles]);
        }
        Ok(field)
    }
}
