//! Cells of a byte each, in square pages, and which of them are due to be looked at.
//!
//! A page has 62x62 cells of its own, inside a ring of copies of its neighbours' cells. So a cell's
//! neighbours are always at the same distances from it, and only a change near a page's edge takes
//! more than a store.

use std::ops::ControlFlow;

use ahash::AHashMap;
use bytemuck::{cast_slice, cast_slice_mut};

use crate::backends::Context;
use crate::tree::{Builder, Square, Tree};
use crate::{Control, Error, Rect, Reservation};

const SIDE: usize = 64;
const PAGE: usize = SIDE * SIDE;
/// A page's own cells along a side.
const OWN: i64 = SIDE as i64 - 2;
/// From a cell's north-west neighbour to itself, and past its south-east one.
const CENTRE: usize = offset(4);
const AROUND: usize = offset(8) + 1;
/// The side of a leaf of the tree.
const LEAF: i64 = 8;
/// The work of loading a leaf.
pub(super) const LEAF_WORK: f64 = 1000.0;
/// The most leaves in a square of 64x64.
pub(super) const LEAVES_PER_SQUARE: f64 = 64.0;
/// A pattern must lie within 2 to this power of the origin.
const REACH_BITS: u32 = 58;

/// How far past the north-west neighbour a cell of the neighbourhood is.
pub(super) const fn offset(cell: usize) -> usize {
    cell / 3 * SIDE + cell % 3
}

pub(super) struct Field {
    /// Page after page. A *place* is an index of this.
    cells: Vec<u8>,
    /// The row and column of each page, and the reverse.
    pages: Vec<(i64, i64)>,
    index: AHashMap<(i64, i64), u32>,
    /// For each page, the nine around it as far as they have been needed, or else `u32::MAX`.
    links: Vec<[u32; 9]>,
    /// The first `waiting` of these are the places that may change, each once.
    due: Vec<u32>,
    waiting: usize,
    is_due: Vec<bool>,
    /// The cells that see a cell, from 0 to 8 in row order around it.
    viewers: Vec<usize>,
    memory: Reservation,
}

impl Field {
    /// `read` are the cells of a neighbourhood that the rule depends on.
    pub(super) fn from_tree(
        tree: &Tree,
        read: &[usize],
        context: &Context,
    ) -> Result<Field, Error> {
        if tree.level() > REACH_BITS {
            return Err(Error::EngineUnsuited {
                reason: "it is over 2^57 cells from the origin",
            });
        }
        let mut field = Field {
            cells: Vec::new(),
            pages: Vec::new(),
            index: AHashMap::new(),
            links: Vec::new(),
            due: Vec::new(),
            waiting: 0,
            is_due: Vec::new(),
            viewers: read.iter().map(|cell| 8 - cell).collect(),
            memory: context.store.account().open(),
        };
        let (corner, side) = (-1_i64 << REACH_BITS, 2_u64 << REACH_BITS);
        let visited = tree.visit_leaves(&Rect::new(corner, corner, side, side), |x, y, leaf| {
            let states = cast_slice(tree.store().words(leaf));
            let added = context
                .spend(LEAF_WORK)
                .and_then(|()| field.add_leaf(corner + x, corner + y, states, context.control));
            added.map_or_else(ControlFlow::Break, ControlFlow::Continue)
        });
        visited.break_value().map_or(Ok(field), Err)
    }

    /// How many cells are due to be looked at.
    pub(super) fn waiting(&self) -> usize {
        self.waiting
    }

    fn add_leaf(
        &mut self,
        left: i64,
        top: i64,
        states: &[u8],
        control: &Control,
    ) -> Result<(), Error> {
        for (at, &state) in (0..).zip(states).filter(|(_, state)| **state != 0) {
            let (x, y) = (left + at % LEAF, top + at / LEAF);
            let page = self.page((y.div_euclid(OWN), x.div_euclid(OWN)), control)? as usize;
            let place = page * PAGE + within_page(x, y);
            self.link_around(place, control)?;
            self.make_room(1);
            // A live cell may change even under a rule that never reads the centre.
            self.wake(place);
            self.set_anywhere(place, state);
        }
        Ok(())
    }

    /// The memory of so many pages: the cells, their flags, and the lists.
    fn bytes(&self, pages: usize) -> usize {
        pages * (2 * PAGE + 100) + 3 * 4 * self.due.len()
    }

    /// Gives back the room that is kept for the tree, until the next page is added.
    pub(super) fn release_room_for_tree(&mut self) {
        let needed = self.bytes(self.pages.len());
        self.memory.force(needed.min(self.memory.bytes() as usize));
    }

    fn page(&mut self, at: (i64, i64), control: &Control) -> Result<u32, Error> {
        if let Some(&page) = self.index.get(&at) {
            return Ok(page);
        }
        let pages = self.pages.len() + 1;
        let bytes = self.bytes(pages) + self.tree_bytes();
        self.memory.resize_under(bytes as u64, control)?;
        let refused =
            self.cells.try_reserve(PAGE).is_err() || self.is_due.try_reserve(PAGE).is_err();
        if refused || pages * PAGE > u32::MAX as usize {
            return Err(self.memory.account().out_of_memory());
        }
        self.cells.resize(pages * PAGE, 0);
        self.is_due.resize(pages * PAGE, false);
        self.pages.push(at);
        self.links.push([u32::MAX; 9]);
        self.index.insert(at, pages as u32 - 1);
        Ok(pages as u32 - 1)
    }

    /// Finds or makes the pages that hold a copy of the cell at `place`.
    #[cold]
    fn link_around(&mut self, place: usize, control: &Control) -> Result<(), Error> {
        let page = place / PAGE;
        for (side, _) in copies(place) {
            if self.links[page][side] == u32::MAX {
                let (row, column) = self.pages[page];
                let beside = (row + side as i64 / 3 - 1, column + side as i64 % 3 - 1);
                self.links[page][side] = self.page(beside, control)?;
            }
        }
        Ok(())
    }

    /// Lets the list take what so many changes can wake.
    #[inline(always)]
    fn make_room(&mut self, changes: usize) {
        let most = self.waiting + 10 * changes + 1;
        if self.due.len() < most {
            self.due.resize(2 * most, 0);
        }
    }

    #[inline(always)]
    fn wake(&mut self, place: usize) {
        self.due[self.waiting] = place as u32;
        self.waiting += usize::from(!std::mem::replace(&mut self.is_due[place], true));
    }

    /// Sets a cell whose pages are linked, and its copies.
    #[cold]
    fn set_anywhere(&mut self, place: usize, state: u8) {
        for (side, at) in copies(place) {
            let start = self.links[place / PAGE][side] as usize * PAGE;
            self.cells[start + at] = state;
            for viewer in 0..self.viewers.len() {
                let viewer = self.viewers[viewer];
                // One more than the viewer's column and row.
                let (x, y) = (at % SIDE + viewer % 3, at / SIDE + viewer / 3);
                if (2..SIDE).contains(&x) && (2..SIDE).contains(&y) {
                    self.wake(start + y * SIDE + x - CENTRE);
                }
            }
        }
    }

    pub(super) fn is_still(&self) -> bool {
        self.waiting == 0
    }

    /// Puts the next generation's changes at the front of `changes`, and counts them.
    #[inline(always)]
    pub(super) fn find_changes(
        &mut self,
        changes: &mut Vec<(u32, u8)>,
        next: impl Fn(&[u8; AROUND]) -> u8,
    ) -> usize {
        if changes.len() < self.waiting {
            changes.resize(2 * self.waiting, (0, 0));
        }
        let (cells, is_due, changes, mut count) =
            (&self.cells[..], &mut self.is_due[..], &mut changes[..], 0);
        for &place in &self.due[..std::mem::take(&mut self.waiting)] {
            let around = cells[place as usize - CENTRE..]
                .first_chunk()
                .expect("within its page");
            let state = next(around);
            is_due[place as usize] = false;
            changes[count] = (place, state);
            count += usize::from(state != around[CENTRE]);
        }
        count
    }

    /// Makes all the changes, or after an error none. The rule reads `READ` cells, and
    /// two states are the same to one of its reads if their `likeness` for it is.
    #[inline(always)]
    pub(super) fn apply<const READ: usize>(
        &mut self,
        changes: &[(u32, u8)],
        likeness: &[[u8; 9]; 256],
        control: &Control,
    ) -> Result<(), Error> {
        let is_inner = |place: usize| {
            [place % SIDE, place / SIDE % SIDE]
                .iter()
                .all(|at| (2..SIDE - 2).contains(at))
        };
        for &(place, _) in changes.iter().filter(|change| !is_inner(change.0 as usize)) {
            self.link_around(place as usize, control)?;
        }
        self.make_room(changes.len());
        let viewers: [usize; READ] = std::array::from_fn(|i| offset(self.viewers[i]));
        for &(place, state) in changes {
            let place = place as usize;
            if !is_inner(place) {
                self.set_anywhere(place, state);
                continue;
            }
            let old = std::mem::replace(&mut self.cells[place], state);
            let [old, new] = [old, state].map(|state| &likeness[usize::from(state)]);
            let (due, mut waiting) = (&mut self.due[..], self.waiting);
            let is_due = &mut self.is_due[place - CENTRE..][..AROUND];
            for (read, &viewer) in viewers.iter().enumerate() {
                let matters = old[read] != new[read];
                due[waiting] = (place - CENTRE + viewer) as u32;
                waiting += usize::from(matters & !is_due[viewer]);
                is_due[viewer] |= matters;
            }
            self.waiting = waiting;
        }
        Ok(())
    }

    pub(super) fn tree_bytes(&self) -> usize {
        2 * self.cells.len()
    }

    pub(super) fn to_tree(
        &self,
        builder: &mut Builder,
        control: &Control,
    ) -> Result<Square, Error> {
        let (mut found, mut leaves) = (AHashMap::<(i64, i64), [u32; 16]>::new(), Vec::new());
        for (cells, &(row, column)) in self.cells.chunks(PAGE).zip(&self.pages) {
            control.check()?;
            // Leaves start at x = 0 and y = 1.
            let (columns, rows) = (
                column * OWN..(column + 1) * OWN,
                row * OWN - 1..(row + 1) * OWN - 1,
            );
            let spans = |all: &std::ops::Range<i64>| {
                let (start, end) = (all.start, all.end);
                let leaves = start.div_euclid(LEAF)..=(end - 1).div_euclid(LEAF);
                leaves.map(move |leaf| (leaf, start.max(leaf * LEAF)..end.min((leaf + 1) * LEAF)))
            };
            for (leaf_row, ys) in spans(&rows) {
                for (leaf_column, xs) in spans(&columns) {
                    let own = |y: i64| {
                        &cells[within_page(xs.start, y + 1)..][..(xs.end - xs.start) as usize]
                    };
                    if ys.clone().all(|y| own(y).iter().all(|&state| state == 0)) {
                        continue;
                    }
                    let leaf: &mut [u8] =
                        cast_slice_mut(found.entry((leaf_row, leaf_column)).or_default());
                    for y in ys.clone() {
                        let start = y.rem_euclid(LEAF) * LEAF + xs.start.rem_euclid(LEAF);
                        leaf[start as usize..][..own(y).len()].copy_from_slice(own(y));
                    }
                }
            }
        }
        for (at, words) in found {
            leaves.push((at, builder.packed_leaf(&words)?));
        }
        builder.assemble(leaves)
    }
}

/// Where its own page keeps a cell.
fn within_page(x: i64, y: i64) -> usize {
    (y.rem_euclid(OWN) as usize + 1) * SIDE + x.rem_euclid(OWN) as usize + 1
}

/// The pages around a cell's own (from 0 to 8 in row order) that hold it, and where in each.
fn copies(place: usize) -> impl Iterator<Item = (usize, usize)> {
    let along = |at: usize| {
        let other = match at {
            1 => Some((0, SIDE - 1)),
            _ if at == SIDE - 2 => Some((2, 0)),
            _ => None,
        };
        [(1, at)].into_iter().chain(other)
    };
    along(place / SIDE % SIDE).flat_map(move |(row, y)| {
        along(place % SIDE).map(move |(column, x)| (3 * row + column, y * SIDE + x))
    })
}
