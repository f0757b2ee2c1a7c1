//! The places in which each part of a pattern has ever had a live cell.
//!
//! A *place* is a square whose side is the rule's range, so under most rules it is one cell. A *tile*
//! is 8x8 places. Each tile has a linked list of *marks*: bit masks of the places that a part has
//! been in.

use ahash::AHashMap;

use super::Cell;
use crate::tree::Sets;

/// The side of a tile, whose places are the bits of a word.
const SIDE: i64 = 8;
/// Cells within reach of each other are in places that are at most this far apart.
const NEAR: i64 = 2;
const NO_MARK: u32 = u32::MAX;

pub(super) struct Footprints {
    range: i64,
    /// The index of each tile's newest mark.
    tiles: AHashMap<(i64, i64), u32>,
    marks: Vec<Mark>,
}

/// The places of one part in one tile.
struct Mark {
    places: u64,
    part: u32,
    /// The tile's next older mark.
    next: u32,
}

impl Footprints {
    pub fn new(range: u32) -> Footprints {
        Footprints {
            range: range.into(),
            tiles: AHashMap::new(),
            marks: Vec::new(),
        }
    }

    /// An upper estimate of its memory, with room for both tables to double.
    pub fn bytes(&self) -> usize {
        160 * self.marks.len()
    }

    pub fn clear(&mut self) {
        self.tiles.clear();
        self.marks.clear();
    }

    /// Adds cells to the footprint of `part`, which is the lowest of its set in `parts`. Calls `meet`
    /// as [`visit_near`](Self::visit_near) does, for each place that is new. It may be given `part` too.
    pub fn add(
        &mut self,
        part: usize,
        cells: &[Cell],
        parts: &mut Sets,
        meet: &mut impl FnMut(usize),
    ) {
        let mut latest = None;
        for cell in cells {
            let (x, y) = self.place(cell);
            let tile = (x.div_euclid(SIDE), y.div_euclid(SIDE));
            let mark = match latest {
                Some((same, mark)) if same == tile => mark,
                _ => self.mark_of(part, tile, parts),
            };
            latest = Some((tile, mark));
            let place = 1 << (SIDE * y.rem_euclid(SIDE) + x.rem_euclid(SIDE));
            if self.marks[mark].places & place == 0 {
                self.marks[mark].places |= place;
                self.visit_near(cell, meet);
            }
        }
    }

    fn place(&self, &(x, y, _): &Cell) -> (i64, i64) {
        match self.range {
            1 => (x, y),
            range => (x.div_euclid(range), y.div_euclid(range)),
        }
    }

    /// The index of a mark of `part` in `tile`, which is made if there is none.
    fn mark_of(&mut self, part: usize, tile: (i64, i64), parts: &mut Sets) -> usize {
        let newest = self.tiles.entry(tile).or_insert(NO_MARK);
        let mut index = *newest;
        while let Some(mark) = self.marks.get(index as usize) {
            if parts.find(mark.part as usize) == part {
                return index as usize;
            }
            index = mark.next;
        }
        self.marks.push(Mark {
            places: 0,
            part: part as u32,
            next: std::mem::replace(newest, self.marks.len() as u32),
        });
        self.marks.len() - 1
    }

    /// Visits each part whose footprint is within reach of a cell, perhaps more than once. The number
    /// given may be that of a part which has since joined another.
    pub fn visit_near(&self, cell: &Cell, visit: &mut impl FnMut(usize)) {
        let (x, y) = self.place(cell);
        // The tiles that the span around `at` reaches, each with its first and last index there.
        let spans = |at: i64| {
            ((at - NEAR).div_euclid(SIDE)..=(at + NEAR).div_euclid(SIDE)).map(move |tile| {
                let at = at - tile * SIDE;
                (tile, (at - NEAR).max(0), (at + NEAR).min(SIDE - 1))
            })
        };
        let bits = |first: i64, last: i64| u64::MAX >> (63 - last) & u64::MAX << first;
        for (row, top, bottom) in spans(y) {
            for (column, left, right) in spans(x) {
                let columns = bits(left, right) * 0x0101_0101_0101_0101;
                let near = columns & bits(SIDE * top, SIDE * bottom + SIDE - 1);
                let mut index = self.tiles.get(&(column, row)).copied().unwrap_or(NO_MARK);
                while let Some(mark) = self.marks.get(index as usize) {
                    if mark.places & near != 0 {
                        visit(mark.part as usize);
                    }
                    index = mark.next;
                }
            }
        }
    }
}
