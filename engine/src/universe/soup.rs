//! Random fills.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::Snapshot;
use crate::tree::{Block, Merge};
use crate::{Control, Error, Rect};

/// The most cells in a random fill: 65536 by 65536.
const MAX_CELLS: u64 = 1 << 32;

/// Number `index`, counted from 0, of the SplitMix64 sequence that starts from `seed`.
fn splitmix(seed: u64, index: u64) -> u64 {
    let mut z = seed.wrapping_add((index + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ z >> 31
}

impl Snapshot {
    /// The pattern with a rectangle replaced by random cells in states 0 and 1, of which `density`
    /// are live.
    ///
    /// A seed gives the same cells on every machine and in every release: the rectangle's `n`th
    /// cell, in row order, lives if the top 53 bits of the `n`th number of SplitMix64, as a
    /// fraction, are below `density`.
    pub fn with_random_cells(
        &self,
        rect: &Rect,
        density: f64,
        seed: u64,
    ) -> Result<Snapshot, Error> {
        let size = rect.width.to_u64().zip(rect.height.to_u64());
        let Some((width, height)) =
            size.filter(|&(width, height)| width.saturating_mul(height) <= MAX_CELLS)
        else {
            return Err(Error::TooLarge {
                what: "the number of cells in a random fill",
                limit: MAX_CELLS,
            });
        };
        if width == 0 || height == 0 {
            return Ok(self.clone());
        }
        let threshold = (density * (1_u64 << 53) as f64).ceil() as u64;
        let heap = self.home().heap();
        let side: u64 = 1 << heap.empty_tree().store().leaf_level();
        // A fill this thin or large has no repeats to save memory on; say so before working on it.
        let blocks = width.div_ceil(1 << Block::LEVEL) * height.div_ceil(1 << Block::LEVEL);
        if blocks * 32 > heap.account().limit() as u64 {
            return Err(heap.account().out_of_memory());
        }
        // Leaves start at x = 0 and y = 1. The fill is drawn where it lies in them, so that moving it
        // to its place makes no new ones.
        let corner: [BigInt; 2] = [rect.x.clone(), &rect.y - 1];
        let [left, top] = corner
            .each_ref()
            .map(|at| at.mod_floor(&side.into()).to_u64().unwrap_or(0));
        let draw = |x: u64, y: u64| {
            let mut block = Block::EMPTY;
            for row in y.max(top)..(y + side).min(top + height) {
                for column in x.max(left)..(x + side).min(left + width) {
                    let number = splitmix(seed, (row - top) * width + column - left);
                    block.planes[0][(row - y) as usize] |=
                        u32::from(number >> 11 < threshold) << (column - x);
                }
            }
            block
        };
        self.edited(&Control::current(), |builder, now| {
            let soup = builder.draw([left + width, top + height], &draw)?;
            let soup = builder.shift(soup, &(&corner[0] - left), &(&corner[1] - top))?;
            let old = builder.crop(now, rect)?;
            let around = builder.merge(now, old, Merge::Erase)?;
            builder.merge(around, soup, Merge::Replace)
        })
    }
}
