//! One generation on the card: a buffer for each shard, with its slots' headers and then its tiles.

use wgpu::{Buffer, BufferUsages, CommandEncoder};

use super::card::{Card, failure};
use super::geometry::{Geometry, Place};
use super::layout::{Layout, Shard, Transfer};
use super::{Extent, Stamp};
use crate::Error;

pub(super) const HEADER_BYTES: u64 = size_of::<[u32; 4]>() as u64;
/// Tiles start on a line of the card's cache.
const LINE_BYTES: u64 = 128;
/// The most workgroups in a dispatch that every adapter allows.
const MOST_SLOTS: u64 = 65535;

#[derive(Clone, Copy)]
pub(super) struct Header {
    pub(super) extent: Extent,
    pub(super) stamp: Stamp,
}

pub(super) struct Field {
    pub(super) layout: Layout,
    pub(super) buffers: Vec<Buffer>,
    /// What the buffers say of each tile.
    pub(super) headers: Vec<Header>,
    /// The serial number in every tile's stamp.
    pub(super) serial: u32,
    pub(super) tile_bytes: u64,
}

/// Where a shard's tiles start in its buffer.
pub(super) fn tiles_at(shard: &Shard) -> u64 {
    (shard.slots() as u64 * HEADER_BYTES).next_multiple_of(LINE_BYTES)
}

impl Field {
    /// Empty tiles at these sorted places. Their headers are yet to be written to the card.
    pub(super) fn new(
        card: &Card,
        geometry: &Geometry,
        places: Vec<Place>,
        tile_bytes: u64,
        serial: u32,
    ) -> Result<Field, Error> {
        if 2 * places.len() as u64 * tile_bytes > card.terms.pattern_bytes {
            return Err(card.lack_of_memory());
        }
        let slots =
            card.terms.buffer_bytes.saturating_sub(LINE_BYTES) / (tile_bytes + HEADER_BYTES);
        let layout = Layout::new(geometry, places, slots.min(MOST_SLOTS) as usize)
            .ok_or_else(|| failure("its buffers are too small"))?;
        let empty = |tile| Header {
            extent: [0; 2],
            stamp: [serial, tile],
        };
        let mut field = Field {
            headers: (0..layout.places.len() as u32).map(empty).collect(),
            serial,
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
        self.headers[tile].extent != [0; 2]
    }

    pub(super) fn occupied(&self) -> Vec<Place> {
        let places = self.layout.places.iter().enumerate();
        (places.filter(|&(tile, _)| self.is_occupied(tile)))
            .map(|(_, &place)| place)
            .collect()
    }

    /// An upper bound on the squares of 32x32 that its tree has, from the extents.
    pub(super) fn leaves(&self) -> usize {
        let spanned = |bits: u32| {
            let bits = bits >> 2;
            ((bits | bits >> 1 | bits >> 2 | bits >> 3) & 0x1111_1111).count_ones() as usize
        };
        let leaves = |header: &Header| spanned(header.extent[0]) * spanned(header.extent[1]);
        self.headers.iter().map(leaves).sum()
    }

    /// Tells the card the headers, and waits for all writes so far.
    pub(super) fn write_headers(&self, card: &Card) -> Result<(), Error> {
        for (shard, buffer) in self.layout.shards.iter().zip(&self.buffers) {
            let headers = self.headers[shard.own.clone()].iter();
            let words = Vec::from_iter(headers.map(|header| [header.extent, header.stamp]));
            card.write(buffer, 0, bytemuck::cast_slice(&words));
        }
        card.run(card.encoder())
    }

    /// Does `commands`, which end with a pass, and learns the headers by way of `results`.
    pub(super) fn read_headers(
        &mut self,
        card: &Card,
        mut commands: CommandEncoder,
        results: &Buffer,
    ) -> Result<(), Error> {
        for (shard, buffer) in self.layout.shards.iter().zip(&self.buffers) {
            let at = shard.own.start as u64 * HEADER_BYTES;
            let bytes = shard.own.len() as u64 * HEADER_BYTES;
            card.copy(&mut commands, (buffer, 0), (results, at), bytes);
        }
        let is_complete = card.read(commands, results, |words| {
            let mut is_complete = true;
            let found: &[[[u32; 2]; 2]] = bytemuck::cast_slice(words);
            for ((header, &[extent, stamp]), tile) in self.headers.iter_mut().zip(found).zip(0..) {
                *header = Header { extent, stamp };
                is_complete &= stamp == [self.serial, tile];
            }
            is_complete
        })?;
        match is_complete {
            true => Ok(()),
            false => Err(card.give_up_for_skipping()),
        }
    }

    /// Refreshes the *guests*: each shard's copies of the tiles that it reads from other shards.
    pub(super) fn copy_guests(
        &self,
        card: &Card,
        guests: &[Transfer],
        commands: &mut CommandEncoder,
    ) {
        let header =
            |(shard, slot): (usize, usize)| (&self.buffers[shard], slot as u64 * HEADER_BYTES);
        for &Transfer { from, to, tiles } in guests {
            card.copy(
                commands,
                header(from),
                header(to),
                tiles as u64 * HEADER_BYTES,
            );
        }
        self.copy_tiles(card, self, guests, commands);
    }

    fn copy_tiles(
        &self,
        card: &Card,
        source: &Field,
        transfers: &[Transfer],
        commands: &mut CommandEncoder,
    ) {
        for &Transfer { from, to, tiles } in transfers {
            let read = (&source.buffers[from.0], source.tile_at(from));
            let written = (&self.buffers[to.0], self.tile_at(to));
            card.copy(commands, read, written, tiles as u64 * self.tile_bytes);
        }
    }

    /// The same cells on tiles at other places, which include all that are occupied.
    pub(super) fn moved(
        &self,
        card: &Card,
        geometry: &Geometry,
        places: Vec<Place>,
    ) -> Result<Field, Error> {
        let mut field = Field::new(card, geometry, places, self.tile_bytes, self.serial)?;
        let transfers = field.layout.transfers_from(&self.layout);
        let mut commands = card.encoder();
        field.copy_tiles(card, self, &transfers, &mut commands);
        card.run(commands)?;
        for Transfer { from, to, tiles } in transfers {
            let from = self.layout.shards[from.0].own.start + from.1;
            let to = field.layout.shards[to.0].own.start + to.1;
            field.headers[to..][..tiles].copy_from_slice(&self.headers[from..][..tiles]);
        }
        field.write_headers(card)?;
        Ok(field)
    }
}
