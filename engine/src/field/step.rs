//! Passes over the field: four generations of every window that is due.

use super::marks::Marks;
use super::rows::{Rows, RowsWork, life};
use super::{COLUMNS, Field, ODD, PAIRS, PASS, Sheet, WORDS_PER_STRIP};
use crate::kernel::{Evolve, Lanes, Plane, VectorWork};

/// The columns whose change reaches the strip to the west, and to the east, within a pass.
const WEST_EDGE: u32 = 0x0000_00f0;
const EAST_EDGE: u32 = 0x0f00_0000;
const INSIDE: &str = "a window is inside the field";

/// Up to `count` passes. With `TRACE`, every cell that lives meanwhile is added to the envelope.
pub(super) struct Passes<'a, const TRACE: bool> {
    pub field: &'a mut Field,
    pub count: u32,
}

impl<const TRACE: bool> RowsWork for Passes<'_, TRACE> {
    /// The passes that were made before nothing was left to do.
    type Output = u32;

    #[inline(always)]
    fn run<V: Rows>(self) -> u32 {
        let Passes { field, count } = self;
        for pass in 0..count {
            if field.due.is_empty() {
                return pass;
            }
            if field.is_life {
                let layer = &mut field.layers[0];
                life_pass::<V, TRACE>(
                    &layer.now,
                    &mut layer.next,
                    &mut field.envelope,
                    &mut field.due,
                    &mut field.due_next,
                    &mut field.touched,
                );
            } else {
                while any_rule_batch::<V, TRACE>(field) {}
            }
            std::mem::swap(&mut field.due, &mut field.due_next);
            for layer in &mut field.layers {
                std::mem::swap(&mut layer.now, &mut layer.next);
            }
        }
        count
    }
}

/// Fewer generations of Life than a pass has, on the rows that are due. It leaves none due.
pub(super) struct ShortPass<'a> {
    pub field: &'a mut Field,
    pub generations: u32,
}

impl RowsWork for ShortPass<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Rows>(self) {
        let ShortPass { field, generations } = self;
        let layer = &mut field.layers[0];
        while let Some(first) = field.due.take(&mut field.touched) {
            let [even, odd] = window::<V>(&layer.now, first - 2);
            let mut rows = [even.dealt(), odd.dealt()];
            for _ in 0..generations {
                rows = life(rows);
            }
            store(
                &mut layer.next,
                first - 2,
                [rows[0].gathered(), rows[1].gathered()],
            );
        }
        std::mem::swap(&mut layer.now, &mut layer.next);
    }
}

#[inline(always)]
fn life_pass<V: Rows, const TRACE: bool>(
    now: &Sheet,
    next: &mut Sheet,
    envelope: &mut Sheet,
    due: &mut Marks,
    due_next: &mut Marks,
    touched: &mut Marks,
) {
    // A window is found one round early and marked one round late. Otherwise the instructions that
    // wait for those would fill the processor's queues, and leave its vector units idle.
    let (mut ahead, mut waiting) = (due.take(touched), (2 * PAIRS, 0));
    while let Some(first) = ahead {
        let at = first - 2;
        let before = window::<V>(now, at);
        ahead = due.take(touched);
        let dealt = [before[0].dealt(), before[1].dealt()];
        let (mut after, mut seen) = (dealt, dealt);
        for _ in 0..PASS {
            after = life(after);
            seen = [seen[0] | after[0], seen[1] | after[1]];
        }
        if TRACE {
            add(envelope, at, [seen[0].gathered(), seen[1].gathered()]);
        }
        let after = [after[0].gathered(), after[1].gathered()];
        store(next, at, after);
        let lanes = changed_lanes(changes(before, after));
        mark(due_next, waiting.0, waiting.1);
        waiting = (at, lanes);
    }
    mark(due_next, waiting.0, waiting.1);
}

#[inline(always)]
fn changes<V: Rows>(before: [V; 2], after: [V; 2]) -> V {
    (before[0] ^ after[0]) | (before[1] ^ after[1])
}

/// Steps up to four windows as the quarters of one block of the rule kernels. Each spoils only its
/// own rim. False if none was due.
#[inline(always)]
fn any_rule_batch<V: Rows, const TRACE: bool>(field: &mut Field) -> bool {
    let mut places = [0; 4];
    let mut count = 0;
    while count < 4
        && let Some(first) = field.due.take(&mut field.touched)
    {
        places[count] = first - 2;
        count += 1;
    }
    if count == 0 {
        return false;
    }
    let places = &places[..count];
    for (layer, plane) in field.layers.iter().zip(&mut field.block) {
        let mut windows = [[[0; 16]; 2]; 4];
        for (rows, &at) in windows.iter_mut().zip(places) {
            let [even, odd] = window::<V>(&layer.now, at);
            *rows = [even.to_array(), odd.to_array()];
            if TRACE {
                add(&mut field.envelope, at, [even, odd]);
            }
        }
        field.kernel.run(Pack(&windows, plane));
    }
    let generations = if TRACE { 1 } else { PASS as u32 };
    let mut changed = [V::splat(0); 4];
    for done in (0..PASS as u32).step_by(generations as usize) {
        let evolve = Evolve {
            rule: &field.rule,
            planes: &mut field.block,
            odd: done % 2 == 1,
            generations,
            keep: None,
        };
        evolve.on(field.kernel);
        for (layer, plane) in field.layers.iter_mut().zip(&field.block) {
            let windows = field.kernel.run(Unpack(plane));
            for ((rows, &at), changed) in windows.iter().zip(places).zip(&mut changed) {
                let after = [V::from_array(rows[0]), V::from_array(rows[1])];
                if TRACE {
                    add(&mut field.envelope, at, after);
                }
                if done + generations == PASS as u32 {
                    let before = [load::<V>(&*layer.now, at), load(&*layer.now, at + ODD)];
                    *changed = *changed | changes(before, after);
                    store(&mut layer.next, at, after);
                }
            }
        }
    }
    for (&at, changes) in places.iter().zip(changed) {
        mark(&mut field.due_next, at, changed_lanes(changes));
    }
    true
}

/// The even and the odd rows of four windows: north-west, north-east, south-west, south-east.
type Quarters = [[[u32; 16]; 2]; 4];

struct Pack<'a>(&'a Quarters, &'a mut Plane);
struct Unpack<'a>(&'a Plane);

/// Where half `half` of lane `lane` of value `value` of a block is, in [`Quarters`].
#[inline(always)]
fn source(value: usize, lane: usize, half: usize) -> (usize, usize, usize) {
    (lane / 4 * 2 + half, value % 2, lane % 4 * 4 + value / 2)
}

impl VectorWork for Pack<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let mut block = [V::splat(0); 8];
        for (i, value) in block.iter_mut().enumerate() {
            let mut lanes = [0; 8];
            for (j, lane) in lanes.iter_mut().enumerate() {
                for half in 0..2 {
                    let (quarter, parity, pair) = source(i, j, half);
                    *lane |= u64::from(self.0[quarter][parity][pair]) << (32 * half);
                }
            }
            *value = V::from_array(lanes);
        }
        self.1.store(&block);
    }
}

impl VectorWork for Unpack<'_> {
    type Output = Quarters;

    #[inline(always)]
    fn run<V: Lanes>(self) -> Quarters {
        let mut windows = [[[0; 16]; 2]; 4];
        for (i, value) in self.0.load::<V>().into_iter().enumerate() {
            for (j, lane) in value.to_array().into_iter().enumerate() {
                for half in 0..2 {
                    let (quarter, parity, pair) = source(i, j, half);
                    windows[quarter][parity][pair] = (lane >> (32 * half)) as u32;
                }
            }
        }
        windows
    }
}

#[inline(always)]
pub(super) fn load<V: Rows>(sheet: &[u32], at: usize) -> V {
    V::from_array(*sheet[at..].first_chunk().expect(INSIDE))
}

/// The 32x32 cells from pair `at` down: a strip, and four columns of each neighbour.
#[inline(always)]
pub(super) fn window<V: Rows>(sheet: &Sheet, at: usize) -> [V; 2] {
    // One check of the bounds serves all six loads.
    let near: &[u32; ODD + 2 * PAIRS + 16] = (sheet[at - PAIRS..].first_chunk()).expect(INSIDE);
    let mut rows = [V::splat(0); 2];
    for (rows, at) in rows.iter_mut().zip([PAIRS, PAIRS + ODD]) {
        let (west, east) = (load::<V>(near, at - PAIRS), load::<V>(near, at + PAIRS));
        *rows = west.shift_right::<24>() | load(near, at) | east.shift_left::<24>();
    }
    rows
}

/// Writes the middle 24x24 cells of a window.
#[inline(always)]
pub(super) fn store<V: Rows>(sheet: &mut Sheet, at: usize, rows: [V; 2]) {
    let near: &mut [u32; ODD + 16] = sheet[at..].first_chunk_mut().expect(INSIDE);
    for (rows, at) in rows.into_iter().zip([0, ODD]) {
        let lanes = near[at..].first_chunk_mut().expect(INSIDE);
        (rows & V::splat(COLUMNS)).store_inner(lanes);
    }
}

#[inline(always)]
fn add<V: Rows>(sheet: &mut Sheet, at: usize, [even, odd]: [V; 2]) {
    let rows = [even | load(sheet, at), odd | load(sheet, at + ODD)];
    store(sheet, at, rows);
}

/// Sixteen bits each for the west strip, the window's own and the east one: the lanes with a change
/// that can reach that strip.
#[inline(always)]
fn changed_lanes<V: Rows>(changes: V) -> u64 {
    let own = u64::from(changes.lanes_with(COLUMNS));
    let west = u64::from(changes.lanes_with(WEST_EDGE));
    let east = u64::from(changes.lanes_with(EAST_EDGE));
    west | own << 16 | east << 32
}

/// Makes due all that lies within four cells of a change in the middle of the window at `at`.
#[inline(always)]
fn mark(due: &mut Marks, at: usize, changed_lanes: u64) {
    let pairs = changed_lanes & 0x3ffc_3ffc_3ffc;
    let wider = pairs | pairs >> 1;
    let pairs = wider | wider << 2 | pairs >> 2;
    let (word, shift) = (at / 64 - WORDS_PER_STRIP, at % 64);
    let strips = [pairs & 0xffff, pairs >> 16 & 0xffff, pairs >> 32];
    for (strip, pairs) in strips.into_iter().enumerate() {
        due.add_word(word + strip * WORDS_PER_STRIP, pairs << shift);
    }
    if shift > 48 {
        for (strip, pairs) in strips.into_iter().enumerate() {
            due.add_word(word + strip * WORDS_PER_STRIP + 1, pairs >> (64 - shift));
        }
    }
}
