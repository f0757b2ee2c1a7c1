//! One row of leaves while its cells are being drawn.

use std::collections::BTreeMap;

use num_bigint::{BigInt, BigUint};

use super::strips::Strip;
use crate::tree::{Block, Builder};
use crate::{Control, Error, Reservation};

/// Leaves this close to the left edge are found by indexing, and the others by search.
const NEAR_COLUMNS: u64 = 1 << 18;

/// Words in one band, which are indexed by a `u32`.
const MAX_WORDS: usize = 1 << 28;

/// The budget is charged for a band in steps of this size, and not at all for a smaller one.
const CHARGE_BYTES: usize = 1 << 20;

/// What a leaf takes besides its cells: a mark here, and a segment in each of about two strips.
const BYTES_PER_MARK: usize = 256;

/// A leaf's place in its band, counted from the pattern's left edge: `far + near`.
/// `far` stays zero in all but astronomically wide patterns, so that moving is one addition.
#[derive(Default)]
pub(super) struct Column {
    pub far: BigUint,
    pub near: u64,
}

impl Column {
    pub fn total(&self) -> BigUint {
        &self.far + self.near
    }
}

/// What happens at a column. Edges sort before the leaf that they run into.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Mark {
    /// A run that fills its row in many leaves starts or ends here.
    Edge { row: usize, state: u8 },
    /// A leaf with cells of its own, whose words start at this index.
    Leaf(usize),
}

pub(super) struct Band {
    side: usize,
    planes: usize,
    /// For each leaf, for each plane, for each row, one bit a cell.
    words: Vec<u32>,
    /// For each near column, the index in `words` of the end of its leaf, or 0.
    near: Vec<u32>,
    near_used: Vec<u32>,
    far: BTreeMap<BigUint, usize>,
    marks: Vec<(BigUint, Mark)>,
    bytes: usize,
    /// The most that any band has taken, which the vectors and the strips may still hold.
    charged: usize,
    room: Reservation,
    control: Control,
}

impl Band {
    pub fn new(builder: &Builder) -> Band {
        let store = builder.store();
        Band {
            side: 1 << store.leaf_level(),
            planes: store.planes(),
            words: Vec::new(),
            near: Vec::new(),
            near_used: Vec::new(),
            far: BTreeMap::new(),
            marks: Vec::new(),
            bytes: 0,
            charged: 0,
            room: builder.account().open(),
            control: builder.control().clone(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.bytes == 0
    }

    /// Puts the empty cells that `mask` picks in one row of a leaf into `state`.
    #[inline]
    pub fn paint(
        &mut self,
        column: &Column,
        row: usize,
        mask: u32,
        state: u8,
    ) -> Result<(), Error> {
        let is_near = column.near < NEAR_COLUMNS && column.far.bits() == 0;
        let known = if is_near {
            self.near.get(column.near as usize)
        } else {
            None
        };
        let leaf = match known {
            Some(&end) if end > 0 => end as usize - self.planes * self.side,
            _ => self.find_leaf(column.total())?,
        };
        for plane in 0..self.planes {
            self.words[leaf + plane * self.side + row] |= mask * u32::from(state >> plane & 1);
        }
        Ok(())
    }

    /// Fills one row of the leaves in columns `start..end`.
    pub fn fill(
        &mut self,
        start: BigUint,
        end: BigUint,
        row: usize,
        state: u8,
    ) -> Result<(), Error> {
        for column in [start, end] {
            self.charge(&column, 0)?;
            self.marks.push((column, Mark::Edge { row, state }));
        }
        Ok(())
    }

    fn find_leaf(&mut self, column: BigUint) -> Result<usize, Error> {
        if let Some(&leaf) = self.far.get(&column) {
            return Ok(leaf);
        }
        let (leaf, words) = (self.words.len(), self.planes * self.side);
        self.charge(&column, words)?;
        self.words.resize(leaf + words, 0);
        match u64::try_from(&column) {
            Ok(near) if near < NEAR_COLUMNS => {
                self.near.resize(self.near.len().max(near as usize + 1), 0);
                self.near[near as usize] = self.words.len() as u32;
                self.near_used.push(near as u32);
            }
            _ => drop(self.far.insert(column, leaf)),
        }
        Ok(leaf)
    }

    fn charge(&mut self, column: &BigUint, words: usize) -> Result<(), Error> {
        self.bytes += 4 * words + column.bits() as usize + BYTES_PER_MARK;
        if self.bytes > self.charged + CHARGE_BYTES {
            if self.words.len() > MAX_WORDS {
                return Err(Error::TooLarge {
                    what: "the number of bytes in one row of leaves",
                    limit: 4 * MAX_WORDS as u64,
                });
            }
            self.room.resize_under(self.bytes as u64, &self.control)?;
            self.charged = self.bytes;
        }
        Ok(())
    }

    /// Moves the leaves into `strip`, with column 0 at `left`, and leaves the band empty.
    pub fn drain(
        &mut self,
        builder: &mut Builder,
        left: &BigInt,
        strip: &mut Strip,
    ) -> Result<(), Error> {
        let (side, planes) = (self.side, self.planes);
        self.near_used.sort_unstable();
        for column in self.near_used.drain(..) {
            let end = std::mem::take(&mut self.near[column as usize]) as usize;
            self.marks
                .push((column.into(), Mark::Leaf(end - planes * side)));
        }
        let far = std::mem::take(&mut self.far);
        self.marks.extend(
            far.into_iter()
                .map(|(column, leaf)| (column, Mark::Leaf(leaf))),
        );
        self.marks.sort();

        // `filled` holds the long runs that pass through column `from`, in the rows of `rows`.
        let (mut filled, mut rows, mut from) = (Block::EMPTY, 0u32, BigInt::ZERO);
        let mut block = Block::EMPTY;
        for (column, mark) in self.marks.drain(..) {
            self.control.check()?;
            let column = left + BigInt::from(column);
            if rows != 0 && from < column {
                strip.push(from, column.clone(), builder.leaf(&filled)?);
            }
            match mark {
                Mark::Edge { row, state } => {
                    for (plane, words) in filled.planes[..planes].iter_mut().enumerate() {
                        words[row] ^= (u32::MAX >> (32 - side)) * u32::from(state >> plane & 1);
                    }
                    rows ^= 1 << row;
                    from = column;
                }
                Mark::Leaf(leaf) => {
                    let own = self.words[leaf..][..planes * side].chunks_exact(side);
                    for ((plane, own), filled) in
                        block.planes.iter_mut().zip(own).zip(&filled.planes)
                    {
                        for ((word, own), filled) in plane.iter_mut().zip(own).zip(filled) {
                            *word = own | filled;
                        }
                    }
                    from = &column + 1u8;
                    strip.push(column, from.clone(), builder.leaf(&block)?);
                }
            }
        }
        self.words.clear();
        self.bytes = 0;
        Ok(())
    }
}
