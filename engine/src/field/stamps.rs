//! Taking the small objects off the envelope with vector instructions.

use super::read::span;
use super::rows::{Rows, RowsWork};
use super::step::{load, store, window};
use super::{COLUMNS, Field, ODD, PAIRS, WIDTH, even_row};
use crate::objects::Cell;

/// The lane of a window in which a flood starts. An object may reach above it in the next strip.
const SEED_LANE: usize = 4;
/// The columns of a window in which a cell has all within its reach in view.
const IN_VIEW: u32 = 0x3fff_fffc;

/// Up to 16x16 cells of a two-state rule: for each pair of rows, the even one in the low half.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Stamp([u32; 8]);

impl Stamp {
    pub fn cells(&self) -> Vec<Cell> {
        let places = (0..256).filter(|&bit| self.0[bit as usize / 32] >> (bit % 32) & 1 == 1);
        places.map(|bit| (bit % 16, bit / 16, 1)).collect()
    }
}

/// Lists parts of the envelope as stamps with their corners, and erases them. True if that is all.
pub(super) struct TakeStamps<'a> {
    pub field: &'a mut Field,
    pub stamps: &'a mut Vec<(Stamp, (i64, i64))>,
}

impl RowsWork for TakeStamps<'_> {
    type Output = bool;

    #[inline(always)]
    fn run<V: Rows>(self) -> bool {
        let TakeStamps { field, stamps } = self;
        let (now, envelope) = (&*field.layers[0].now, &mut *field.envelope);
        let mut seed_lane = [0; 16];
        seed_lane[SEED_LANE] = !0;
        let mut took_all = true;
        for (word, pairs) in field.touched.words() {
            let std::ops::Range {
                start: mut pair,
                end,
            } = span(word, pairs);
            while pair < end {
                let rows = load::<V>(envelope, pair) | load(envelope, pair + ODD);
                let ahead = rows.lanes_with(COLUMNS).trailing_zeros() as usize;
                pair += ahead;
                if ahead == 16 || pair >= end {
                    continue;
                }
                let (at, columns) = (pair - SEED_LANE, envelope[pair] | envelope[pair + ODD]);
                let seed = V::from_array(seed_lane) & V::splat(columns & columns.wrapping_neg());
                let part = flood(window::<V>(envelope, at), seed);

                let either = part[0] | part[1];
                let lanes = either.lanes_with(!0);
                let columns = either.columns();
                let (top, left) = (lanes.trailing_zeros() as usize, columns.trailing_zeros());
                let is_whole = lanes & !0x3ffc == 0 && columns & !IN_VIEW == 0;
                if !is_whole || lanes >> top >> 8 != 0 || columns >> left >> 16 != 0 {
                    took_all = false;
                    pair += 1;
                    continue;
                }
                erase(envelope, at, part);
                if columns & !COLUMNS != 0 {
                    let [even, odd] = part;
                    erase(
                        envelope,
                        at - PAIRS,
                        [even.shift_left::<24>(), odd.shift_left::<24>()],
                    );
                    erase(
                        envelope,
                        at + PAIRS,
                        [even.shift_right::<24>(), odd.shift_right::<24>()],
                    );
                }

                let cells = window::<V>(now, at);
                let (even, odd) = (
                    (cells[0] & part[0]).to_array(),
                    (cells[1] & part[1]).to_array(),
                );
                let mut rows = [0; 24];
                for j in 0..16 {
                    rows[j] = even[j] >> left | odd[j] >> left << 16;
                }
                let stamp = Stamp(*rows[top..].first_chunk().expect("there is room"));
                let strip = (at / PAIRS) as i64;
                let corner = (
                    strip * WIDTH - 4 + i64::from(left),
                    even_row(strip, at + top),
                );
                if stamp.0 != [0; 8] {
                    stamps.push((stamp, corner));
                }
            }
        }
        took_all
    }
}

#[inline(always)]
fn erase<V: Rows>(sheet: &mut super::Sheet, at: usize, [even, odd]: [V; 2]) {
    let rows = [even ^ load(sheet, at), odd ^ load(sheet, at + ODD)];
    store(sheet, at, rows);
}

/// The cells of `all` that hops of two lead to from `seed`. The lanes wrap round, which only matters
/// for a part that is not whole in the window.
#[inline(always)]
fn flood<V: Rows>(all: [V; 2], seed: V) -> [V; 2] {
    let (all, seed) = ([all[0].dealt(), all[1].dealt()], seed.dealt());
    let mut part = [all[0] & seed, all[1] & seed];
    loop {
        let both = part[0] | part[1];
        let mut near = [
            both | both.previous_lanes() | part[0].next_lanes(),
            both | both.next_lanes() | part[1].previous_lanes(),
        ];
        for (near, all) in near.iter_mut().zip(all) {
            let wide = *near | near.shift_left::<1>() | near.shift_right::<1>();
            *near = all & (wide | wide.shift_left::<1>() | wide.shift_right::<1>());
        }
        if ((near[0] ^ part[0]) | (near[1] ^ part[1])).lanes_with(!0) == 0 {
            return [part[0].gathered(), part[1].gathered()];
        }
        part = near;
    }
}
