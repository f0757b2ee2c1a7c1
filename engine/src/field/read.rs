//! Reading cells off the field.

use std::ops::Range;

use super::survey::strips;
use super::{Field, Layer, ODD, PAIRS, WIDTH, WORDS_PER_STRIP, even_row, place};
use crate::objects::{Area, Cell};
use crate::tree::ones;

/// The cells from the first to the last of these pairs of a word of marks.
pub(super) fn area_of(word: usize, pairs: u64) -> Area {
    let left = (word / WORDS_PER_STRIP) as i64 * WIDTH;
    let top = (word % WORDS_PER_STRIP) as i64 * 128;
    Area {
        left,
        top: top + 2 * i64::from(pairs.trailing_zeros()),
        right: left + WIDTH - 1,
        bottom: top + 127 - 2 * i64::from(pairs.leading_zeros()),
    }
}

/// The places in a sheet of the even rows from the first to the last of these pairs.
pub(super) fn span(word: usize, pairs: u64) -> Range<usize> {
    64 * word + pairs.trailing_zeros() as usize..64 * word + 64 - pairs.leading_zeros() as usize
}

impl Field {
    /// The cells of a row that are in any state but 0.
    #[inline]
    fn row(&self, at: usize) -> u32 {
        let higher = self.layers[1..].iter();
        higher.fold(self.layers[0].now[at], |row, layer| row | layer.now[at])
    }

    /// Lists these `columns` of a row, all of which are alive.
    #[inline(always)]
    fn list(&self, strip: i64, y: i64, columns: u32, cells: &mut Vec<Cell>) {
        for column in ones(columns.into()) {
            let bit = |layer: &Layer| (layer.now[place(strip, y)] >> column & 1) as u8;
            let state = match &self.layers[..] {
                [_] => 1,
                layers => (layers.iter().rev()).fold(0, |state, layer| state << 1 | bit(layer)),
            };
            cells.push((strip * WIDTH + column as i64 - 4, y, state));
        }
    }

    /// An area that holds every cell, in all four phases if the field is quiet.
    pub fn bounds(&self) -> Option<Area> {
        let areas = self.touched.words();
        areas
            .map(|(word, pairs)| area_of(word, pairs))
            .reduce(Area::joined)
    }

    /// Lists the places where at most `height` rows are due, counting the strips on either side.
    pub fn active_areas(&self, height: u32, areas: &mut Vec<Area>) {
        areas.clear();
        for (word, own) in self.due.words() {
            let beside = [word - WORDS_PER_STRIP, word + WORDS_PER_STRIP];
            let all = own | self.due.word(beside[0]) | self.due.word(beside[1]);
            // Runs with few pairs between them count as one.
            let mut pairs = all | all << 1 | all << 2 | all << 3;
            while pairs != 0 {
                let run = pairs & !pairs.wrapping_add(pairs & pairs.wrapping_neg());
                pairs ^= run;
                let length = 64 - (all & run).leading_zeros() - run.trailing_zeros();
                if 2 * length <= height && own & run != 0 {
                    areas.push(area_of(word, own & run));
                }
            }
        }
    }

    /// Lists the cells in `area`, in no order.
    pub fn cells_in(&self, area: Area, cells: &mut Vec<Cell>) {
        cells.clear();
        for (strip, first, last, columns) in strips(area) {
            for pair in first..=last {
                let y = even_row(strip, pair);
                self.list(strip, y, self.row(pair) & columns, cells);
                self.list(strip, y + 1, self.row(pair + ODD) & columns, cells);
            }
        }
    }

    /// Empties the envelope. For each part of it that is more than two cells from the rest, `visit`
    /// gets the cells that now live there, in no order.
    pub fn take_groups(&mut self, cells: &mut Vec<Cell>, mut visit: impl FnMut(&mut Vec<Cell>)) {
        let mut frontier = std::mem::take(&mut self.frontier);
        for index in 0.. {
            let Some((word, pairs)) = self.touched.words().nth(index) else {
                break;
            };
            for pair in span(word, pairs) {
                while self.envelope[pair] | self.envelope[pair + ODD] != 0 {
                    let at = pair + usize::from(self.envelope[pair] == 0) * ODD;
                    let seed = self.envelope[at] & self.envelope[at].wrapping_neg();
                    self.envelope[at] ^= seed;
                    frontier.push((at, seed));
                    cells.clear();
                    self.flood(&mut frontier, cells);
                    if !cells.is_empty() {
                        visit(cells);
                    }
                }
            }
        }
        self.frontier = frontier;
    }

    fn flood(&mut self, frontier: &mut Vec<(usize, u32)>, cells: &mut Vec<Cell>) {
        while let Some((at, columns)) = frontier.pop() {
            let (odd, pair) = if at < ODD { (0, at) } else { (1, at - ODD) };
            let (strip, y) = (pair / PAIRS, 2 * (pair % PAIRS) + odd);
            self.list(strip as i64, y as i64, columns & self.row(at), cells);
            let near = columns | columns << 1 | columns >> 1;
            let near = near | near << 1 | near >> 1;
            let above = if at < ODD { at + ODD - 1 } else { at - ODD };
            let mut reach = |at: usize, above: usize, columns: u32| {
                for row in [at - 1, above, at, above + 1, at + 1] {
                    let found = self.envelope[row] & columns;
                    if found != 0 {
                        self.envelope[row] ^= found;
                        frontier.push((row, found));
                    }
                }
            };
            reach(at, above, near);
            if near & 0xf != 0 {
                reach(at - PAIRS, above - PAIRS, (near & 0xf) << 24);
            }
            if near >> 28 != 0 {
                reach(at + PAIRS, above + PAIRS, near >> 28 << 4);
            }
        }
    }
}
