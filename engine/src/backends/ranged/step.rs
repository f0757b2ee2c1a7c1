//! The next generation of one area.

use super::chunk::{CHUNK, Chunk, Lane, aligned, chunk_at, first_lanes};
use super::patch::{Area, Patch, Piece, Sheet, both};
use super::running::{Running, Values};
use crate::Control;
use crate::kernel::{Lanes, VectorWork};
use crate::rule::ranged::{BlockRule, Ranged, SumRule, Sums};

/// With more runs of sums in a rule, looking each cell up beats comparing it with every run.
const MOST_RUNS: usize = 64;

/// A rule as it stands in one generation.
pub(super) struct Moment<'a> {
    pub(super) rule: &'a Ranged,
    pub(super) odd: bool,
    /// Whether the lattice's cell (0, 0) has an odd x, and an odd y, in the patches' coordinates.
    pub(super) offset: [bool; 2],
    /// See [`fates`].
    pub(super) fates: &'a [u8],
    pub(super) control: &'a Control,
}

/// For a rule with many runs, an entry for each possible sum, from the lowest. Bit `2p + s` is set
/// if a cell in state `s` is in state 1 after a generation of parity `p`. Else empty.
pub(super) fn fates(rule: &Ranged) -> Vec<u8> {
    let Ranged::Sums(rule) = rule else {
        return Vec::new();
    };
    let all = rule.conditions.as_flattened();
    if all.iter().map(|sums| sums.runs().len()).sum::<usize>() <= 2 * MOST_RUNS {
        return Vec::new();
    }
    let (low, high) = (*rule.possible.start(), *rule.possible.end());
    let mut fates = vec![0; (high - low + 1) as usize];
    for (bit, sums) in all.iter().enumerate() {
        for (first, last) in sums.runs() {
            let run = &mut fates[(first - low) as usize..=(last - low) as usize];
            run.iter_mut().for_each(|fate| *fate |= 1 << bit);
        }
    }
    fates
}

/// The buffers of one thread.
#[derive(Default)]
pub(super) struct Scratch {
    pub(super) states: Vec<u8>,
    values: Vec<u8>,
    sums: [Vec<u8>; 3],
}

impl Scratch {
    /// The most memory that a step of `area` needs, its result included.
    pub(super) fn bytes_for(area: &Area, rule: &Ranged) -> usize {
        let seen = area.grown(rule.range());
        // Bands and margins take up to a few hundred rows of bytes, or as many of the shortest.
        (seen.width() + 4 * CHUNK) * (seen.height() * 7 / 2 + 320)
    }
}

/// Gives the next generation of `area`, or `None` if it is cancelled.
pub(super) struct Step<'a> {
    pub(super) moment: &'a Moment<'a>,
    pub(super) area: Area,
    /// All live cells within the rule's range of the area, and no others.
    pub(super) pieces: &'a [Piece<'a>],
    pub(super) scratch: &'a mut Scratch,
}

impl VectorWork for Step<'_> {
    type Output = Option<Patch>;

    #[inline(always)]
    fn run<V: Lanes>(self) -> Option<Patch> {
        match self.moment.rule {
            Ranged::Sums(rule) => match rule.stencil.lane {
                1 => self.by_sums::<u8>(rule),
                2 => self.by_sums::<u16>(rule),
                _ => self.by_sums::<u32>(rule),
            },
            Ranged::Blocks(rule) => Some(self.by_blocks(rule)),
        }
    }
}

impl Step<'_> {
    #[inline(always)]
    fn by_sums<L: Lane>(self, rule: &SumRule) -> Option<Patch> {
        let (area, pieces, moment) = (self.area, self.pieces, self.moment);
        let Some(seen) = pieces.iter().map(|piece| piece.area).reduce(Area::hull) else {
            return Some(Patch::default());
        };
        let Scratch {
            states,
            values,
            sums: [even_room, odd_room, mixed],
        } = self.scratch;
        let mut sheet = Sheet::new(area, pieces, states);
        let values = Values::new(rule, moment.rule.range(), (&area, &seen), pieces, values);
        let stencil = &rule.stencil;
        let mut even = Running::<L>::new(&values, stencil, &stencil.corners[0], even_room);
        let mut odd = None;
        if let Some(corners) = stencil.corners.get(1) {
            odd = Some(Running::<L>::new(&values, stencil, corners, odd_room));
        }
        let corner_is_odd =
            ((area.start[0] + area.start[1]) & 1 == 1) ^ moment.offset[0] ^ moment.offset[1];
        let (height, across) = (area.height() as isize, values.stride / CHUNK);
        for top in (values.first_row..height).step_by(values.band) {
            if moment.control.is_cancelled() {
                return None;
            }
            let rows = values.band.min((height - top) as usize);
            let mut sums = even.next_band(top, rows);
            if let Some(odd) = &mut odd {
                let starts_odd = corner_is_odd ^ (top & 1 == 1);
                sums = interleave([sums, odd.next_band(top, rows)], across, starts_odd, mixed);
            }
            for y in top.max(0)..top + rows as isize {
                let sums = &sums[(y - top) as usize * across..];
                for (column, states) in sheet.row(y as usize).iter_mut().enumerate() {
                    let inside = first_lanes(area.width() - column * CHUNK);
                    advance(
                        states,
                        &moment.lives(rule, &sums[column]),
                        rule.states,
                        inside,
                    );
                }
            }
        }
        Some(sheet.to_patch())
    }

    #[inline(always)]
    fn by_blocks(self, rule: &BlockRule) -> Patch {
        let (area, moment) = (self.area, self.moment);
        let parity = moment.offset.map(|offset| i64::from(offset ^ moment.odd));
        let blocks = Area {
            start: both(|axis| area.start[axis] - ((area.start[axis] + parity[axis]) & 1)),
            end: both(|axis| area.end[axis] + ((area.end[axis] + parity[axis]) & 1)),
        };
        let table = rule.tables[usize::from(moment.odd)]
            .map(|block| [[block & 1, block >> 1 & 1], [block >> 2 & 1, block >> 3]]);
        let mut sheet = Sheet::new(blocks, self.pieces, &mut self.scratch.states);
        for rows in sheet.cells.chunks_exact_mut(2 * sheet.stride) {
            let (upper, lower) = rows.split_at_mut(sheet.stride);
            let upper = upper[..blocks.width()].as_chunks_mut::<2>().0;
            for (upper, lower) in upper.iter_mut().zip(lower.as_chunks_mut::<2>().0) {
                let block = upper[0] | upper[1] << 1 | lower[0] << 2 | lower[1] << 3;
                [*upper, *lower] = table[usize::from(block & 15)];
            }
        }
        sheet.clear_outside(&area);
        sheet.to_patch()
    }
}

impl Moment<'_> {
    /// All bits set where these sums give birth, and where they give survival.
    #[inline(always)]
    fn lives<L: Lane>(&self, rule: &SumRule, sums: &Chunk<L>) -> [Chunk<u8>; 2] {
        if self.fates.is_empty() {
            let [birth, survival] = &rule.conditions[usize::from(self.odd)];
            return [among(sums, birth), among(sums, survival)];
        }
        let (lowest, mut lives) = (L::of(*rule.possible.start()), [[0; CHUNK]; 2]);
        let mut fates = [0; CHUNK];
        for (fate, sum) in fates.iter_mut().zip(sums) {
            *fate = self.fates.get(sum.minus(lowest).index()).map_or(0, |&f| f);
        }
        for (state, lives) in lives.iter_mut().enumerate() {
            let bit = 1 << (2 * usize::from(self.odd) + state);
            for lane in 0..CHUNK {
                lives[lane] = if fates[lane] & bit != 0 { !0 } else { 0 };
            }
        }
        lives
    }
}

#[inline(always)]
fn among<L: Lane>(sums: &Chunk<L>, wanted: &Sums) -> Chunk<u8> {
    let mut found = [0; CHUNK];
    for &(first, last) in wanted.runs() {
        let (length, first) = (L::of(last - first), L::of(first));
        for lane in 0..CHUNK {
            found[lane] |= if sums[lane].minus(first) <= length {
                !0
            } else {
                0
            };
        }
    }
    found
}

/// A checkerboard of two bands of sums. A row has `across` chunks.
#[inline(always)]
fn interleave<'a, L: Lane>(
    [even, odd]: [&[Chunk<L>]; 2],
    across: usize,
    starts_odd: bool,
    room: &'a mut Vec<u8>,
) -> &'a [Chunk<L>] {
    let mixed = aligned(room, even.len() * CHUNK).as_chunks_mut().0;
    let mut stripes = [L::default(); CHUNK + 1];
    for stripe in stripes.iter_mut().skip(1).step_by(2) {
        *stripe = L::of(-1);
    }
    for row in 0..even.len() / across {
        let taken = *chunk_at(&stripes, (row + usize::from(starts_odd)) % 2);
        for at in row * across..(row + 1) * across {
            let (mut sums, odd) = (even[at], odd[at]);
            for lane in 0..CHUNK {
                sums[lane] = sums[lane] & !taken[lane] | odd[lane] & taken[lane];
            }
            mixed[at] = sums;
        }
    }
    mixed
}

/// Cells are born, survive or decay.
#[inline(always)]
fn advance(cells: &mut Chunk<u8>, lives: &[Chunk<u8>; 2], states: u16, inside: &Chunk<u8>) {
    let ([born, survives], last) = (lives, (states - 1) as u8);
    let mut next = *cells;
    for lane in 0..CHUNK {
        // Masks, because AVX2 cannot load bytes under a condition.
        let state = next[lane];
        let is = |wanted: u8| u8::from(state == wanted).wrapping_neg();
        let lives = is(0) & born[lane] | is(1) & survives[lane];
        let decayed = state.wrapping_add(1) & !(is(0) | is(last) | lives);
        next[lane] = (lives & 1 | decayed) & inside[lane];
    }
    *cells = next;
}
