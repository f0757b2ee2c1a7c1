//! Makes a dot of each speck that has nothing near it. Far out, a lone glider is one pixel, which
//! nobody finds on a large screen.

use hashlife_engine::internal::Raster;
use hashlife_engine::{BigInt, Point, Snapshot};
use num_traits::ToPrimitive;

use super::Color;
use crate::camera::Samples;

/// The view is cut into tiles of 2^this squares a side.
const TILE_LEVEL: u32 = 3;
const TILE: usize = 1 << TILE_LEVEL;
/// A speck lights at most this many squares, as it may lie on the corner of one.
const SPECK_SQUARES: usize = 4;
/// With more specks than one in this many tiles, the picture is a field of them and none is lone.
const TILES_A_SPECK: usize = 32;
/// Closer than four cells a pixel, a glider is a few pixels as it is.
const MIN_SHRINK: u32 = 2;
/// Smaller pictures, such as a terminal's or a thumbnail, have no pixels to spare.
const MIN_PICTURE: usize = 300;

/// Draws the dots over `pixels`: in `color`, or else each in its speck's own.
pub(super) fn enlarge<E>(
    cells: &Snapshot,
    samples: &Samples,
    color: Option<Color>,
    pixels: &mut [Color],
    go_on: impl Fn() -> Result<(), E>,
) -> Result<(), E> {
    let [width, height] = samples.size;
    if samples.shrink < MIN_SHRINK || width.min(height) < MIN_PICTURE {
        return Ok(());
    }
    // Tiles follow the tree, so they are its squares at a larger scale. A ring is out of sight.
    let level = samples.shrink + TILE_LEVEL;
    let [(x, left), (y, top)] =
        [(&samples.corner.x, 0), (&samples.corner.y, 1)].map(|(at, base)| {
            let start: BigInt = ((((at - base) >> level) - 1) << level) + base;
            let lead: BigInt = (at - &start) >> samples.shrink;
            (start, lead.to_i64().unwrap_or(0))
        });
    let corner = Point::new(x, y);
    let [across, down] = samples.squares().map(|squares| squares / TILE + 4);
    let coarse = Raster::new(cells, &corner, level, across.max(down));
    let mut tiles = vec![0; across * down];
    for (band, tiles) in tiles.chunks_mut(32 * across).enumerate() {
        go_on()?;
        coarse.occupied([0, 32 * band], across, tiles);
    }

    let is_lone = |&[column, row]: &[usize; 2]| {
        let rows = (row - 1..=row + 1).map(|row| &tiles[row * across + column - 1..][..3]);
        tiles[row * across + column] != 0 && rows.flatten().filter(|&&tile| tile != 0).count() <= 2
    };
    let inner = (1..down - 1).flat_map(|row| (1..across - 1).map(move |column| [column, row]));
    let lone: Vec<[usize; 2]> = inner.filter(is_lone).collect();
    if lone.len() > tiles.len() / TILES_A_SPECK {
        return Ok(());
    }

    let fine = Raster::new(cells, &corner, samples.shrink, across.max(down) * TILE);
    let reach = if width.min(height) < 1500 { 1 } else { 2 };
    for [column, row] in lone {
        go_on()?;
        // The tile and its neighbours, so that the end of a line is no speck.
        const SIDE: usize = 3 * TILE;
        let (from, mut squares) = (
            [column, row].map(|tile| (tile - 1) * TILE),
            [0; SIDE * SIDE],
        );
        fine.occupied(from, SIDE, &mut squares);
        let lit = squares.iter().filter(|&&square| square != 0).count();
        let first = squares.iter().position(|&square| square != 0);
        let Some(place) = first.filter(|_| lit <= SPECK_SQUARES) else {
            continue;
        };
        let [x, y] = samples.pixel_of([
            (from[0] + place % SIDE) as i64 - left,
            (from[1] + place / SIDE) as i64 - top,
        ]);
        if !(0..width as i64).contains(&x) || !(0..height as i64).contains(&y) {
            continue;
        }
        let (x, y) = (x as usize, y as usize);
        let color = color.unwrap_or(pixels[y * width + x]);
        let around = |at: usize, end: usize| at.saturating_sub(reach)..end.min(at + reach + 1);
        for y in around(y, height) {
            pixels[y * width..][around(x, width)].fill(color);
        }
    }
    Ok(())
}
