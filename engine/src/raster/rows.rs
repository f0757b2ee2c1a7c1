//! A leaf's rows of bits, as rows of bytes.

use super::canvas::Tile;
use crate::tree::{Layout, NodeId, Store};

/// The bits of each byte, as the low bits of eight bytes.
static SPREAD: [u64; 256] = {
    let (mut table, mut byte) = ([0; 256], 1);
    while byte < 256 {
        table[byte] = table[byte >> 1] << 8 | (byte & 1) as u64;
        byte += 1;
    }
    table
};

#[inline(always)]
fn spread(bits: u32) -> [u64; 4] {
    bits.to_le_bytes().map(|byte| SPREAD[usize::from(byte)])
}

#[inline(always)]
fn bytes(words: [u64; 4]) -> [u8; 32] {
    bytemuck::cast(words.map(u64::to_le))
}

/// Shows `visit` the states of each row of a leaf that has a live cell, with the row's number.
#[inline(always)]
pub(super) fn states(store: &Store, leaf: NodeId, mut visit: impl FnMut(usize, &[u8; 32])) {
    if let Layout::Bytes(_) = store.layout() {
        let rows: &[[u8; 8]] = bytemuck::cast_slice(store.words(leaf));
        for (y, &row) in rows.iter().enumerate() {
            if row != [0; 8] {
                visit(y, &bytes([u64::from_le_bytes(row), 0, 0, 0]));
            }
        }
    } else if store.planes() == 1 {
        for (y, row) in store.bits(leaf).into_iter().enumerate() {
            if row != 0 {
                visit(y, &bytes(spread(row)));
            }
        }
    } else {
        let block = store.block(leaf);
        let planes = &block.planes[..store.planes()];
        for y in (0..32).filter(|&y| planes.iter().any(|plane| plane[y] != 0)) {
            let states = planes.iter().rev().fold([0; 4], |high, plane| {
                let low = spread(plane[y]);
                std::array::from_fn(|word| high[word] << 1 | low[word])
            });
            visit(y, &bytes(states));
        }
    }
}

/// Draws `pixel(count)` for the number of bits in each square of `CELLS` a side. `pixel(0)` is 0.
#[inline(always)]
pub(super) fn draw_counts<const CELLS: usize>(
    rows: &[u32; 32],
    mut tile: Tile<u8>,
    pixel: impl Fn(usize) -> u8,
) {
    let bands = rows.as_chunks::<CELLS>().0.iter();
    for (y, band) in bands.take(tile.side).enumerate() {
        if *band == [0; CELLS] {
            continue;
        }
        let pixels = if CELLS == 1 {
            let live = u64::from(pixel(1));
            bytes(spread(band[0]).map(|word| word * live))
        } else {
            let (sums, mut pixels) = (count::<CELLS>(band), [0; 32]);
            for (x, out) in pixels[..32 / CELLS].iter_mut().enumerate() {
                let field = sums[x % 2] >> (x / 2 * 2 * CELLS);
                *out = pixel((field & u32::MAX >> (32 - 2 * CELLS)) as usize);
            }
            pixels
        };
        tile.set_row(y, &pixels);
    }
}

/// Draws 1 for each square of `CELLS` a side that has any bit.
#[inline(always)]
pub(super) fn draw_any<const CELLS: usize>(rows: &[u32; 32], mut tile: Tile<u8>) {
    let bands = rows.as_chunks::<CELLS>().0.iter();
    for (y, band) in bands.take(tile.side).enumerate() {
        let mut bits = band.iter().fold(0, |all, row| all | row);
        if bits == 0 {
            continue;
        }
        // Each turn joins neighbouring bits, and closes the gaps that this leaves.
        for _ in 0..CELLS.ilog2() {
            bits = (bits | bits >> 1) & 0x5555_5555;
            for width in [1, 2, 4, 8] {
                bits = (bits | bits >> width) & (u32::MAX / ((1 << (2 * width)) + 1));
            }
        }
        tile.set_row(y, &bytes(spread(bits)));
    }
}

/// The bits in each square of a band, for the even squares and for the odd ones. A count takes a
/// field of twice its square's width.
#[inline(always)]
fn count<const CELLS: usize>(band: &[u32; CELLS]) -> [u32; 2] {
    let halves = |bits: u32, width: usize| {
        let mask = u32::MAX / ((1 << width) + 1);
        [bits & mask, bits >> width & mask]
    };
    band.iter().fold([0; 2], |sums, &row| {
        let widths = (0..CELLS.ilog2()).map(|step| 1 << step);
        let row = widths.fold(row, |row, width| halves(row, width).iter().sum());
        let [even, odd] = halves(row, CELLS);
        [sums[0] + even, sums[1] + odd]
    })
}
