//! One pass over the tiles that are awake.

use std::cell::RefCell;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use rayon::prelude::*;

use super::border::Border;
use super::map::{Place, ROW, Rows, TileMap, VOID, neighbours};
use crate::kernel::{BitRule, Evolve, Lanes, MAX_PLANES, Plane, VectorWork};
use crate::tree::{gather_64, ones};
use crate::{Control, Kernel};

/// Tiles in a unit of work: a cache line of their flags.
const RUN: usize = 64;

thread_local! {
    /// Clearing these for each run would cost as much as stepping a few tiles.
    static BLOCKS: RefCell<Box<[Plane; MAX_PLANES]>> = RefCell::default();
}

pub(super) struct Pass<'a> {
    pub(super) rule: &'a BitRule,
    pub(super) kernel: Kernel,
    pub(super) control: &'a Control,
    pub(super) border: Option<&'a Border>,
    pub(super) generations: u32,
    pub(super) odd: bool,
    /// Whether every live cell, old or new, counts as a change.
    pub(super) restless: bool,
    /// The buffer to write.
    pub(super) phase: usize,
}

#[derive(Default)]
pub(super) struct Report {
    pub(super) stepped: usize,
    /// The work of the kernel.
    pub(super) work: f64,
    /// Tiles that a change has woken, but that do not exist yet.
    pub(super) missing: Vec<Place>,
    /// Changed tiles by the edge of a bounded grid.
    pub(super) changed_edges: Vec<u32>,
}

/// What all threads read.
#[derive(Clone, Copy)]
struct Shared<'a> {
    pass: &'a Pass<'a>,
    places: &'a [Place],
    links: &'a [[u32; 3]],
    source: &'a [Rows],
    woken: &'a [AtomicU8],
}

/// Consecutive tiles for one thread.
struct Run<'a> {
    shared: &'a Shared<'a>,
    first: usize,
    /// A bit for each that is awake.
    pending: u64,
    target: &'a mut [Rows],
    blocks: &'a mut [Plane; MAX_PLANES],
    report: &'a mut Report,
}

/// One of two buffers to read, and the other to write.
fn other_and<T>(pair: &mut [T; 2], index: usize) -> (&mut T, &mut T) {
    let [first, second] = pair;
    if index == 0 {
        (second, first)
    } else {
        (first, second)
    }
}

impl Pass<'_> {
    pub(super) fn run(&self, map: &mut TileMap, parallel: bool) -> Report {
        let (source, target) = other_and(&mut map.cells, self.phase);
        let (awake, woken) = other_and(&mut map.awake, self.phase);
        *awake[VOID as usize].get_mut() = 0;
        let shared = Shared {
            pass: self,
            places: &map.places,
            links: &map.links[self.phase],
            source,
            woken,
        };
        let step =
            |mut report: Report,
             (run, (awake, target)): (usize, (&mut [AtomicU8], &mut [Rows]))| {
                let any_awake = awake.iter_mut().fold(0, |any, flag| any | *flag.get_mut()) != 0;
                if any_awake && !self.control.is_cancelled() {
                    BLOCKS.with_borrow_mut(|blocks| {
                        self.kernel.run(Run {
                            shared: &shared,
                            first: run * RUN,
                            pending: take_flags(awake),
                            target,
                            blocks,
                            report: &mut report,
                        });
                    });
                }
                report
            };
        let planes = RUN * map.planes;
        if !parallel {
            let runs = awake.chunks_mut(RUN).zip(target.chunks_mut(planes));
            return runs.enumerate().fold(Report::default(), step);
        }
        let runs = awake
            .par_chunks_mut(RUN)
            .zip(target.par_chunks_mut(planes))
            .with_max_len(4);
        runs.enumerate()
            .fold(Report::default, step)
            .reduce(Report::default, |mut all, more| {
                all.stepped += more.stepped;
                all.work += more.work;
                all.missing.extend(more.missing);
                all.changed_edges.extend(more.changed_edges);
                all
            })
    }
}

impl VectorWork for Run<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(mut self) {
        self.report.stepped += self.pending.count_ones() as usize;
        let pass = self.shared.pass;
        if pass.rule.is_life() && !pass.border.is_some_and(Border::is_dead) {
            self.step_life::<V>();
        } else {
            self.step_any::<V>();
        }
    }
}

impl Run<'_> {
    /// Life keeps the block in registers.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn step_life<V: Lanes>(&mut self) {
        let Shared { pass, source, .. } = *self.shared;
        let steps = self.pending.count_ones() * pass.generations;
        self.report.work += f64::from(steps) * V::KERNEL.life_work();
        for offset in ones(self.pending) {
            let (sources, edge) = (self.sources(offset), self.edge(offset));
            let block = V::life(
                load::<V>(source, sources, 1, 0, pass.phase),
                pass.generations,
            );
            let changes = store(
                &block,
                &mut self.target[offset],
                edge.as_ref(),
                pass.restless,
            );
            self.wake(sources, changes, edge.is_some());
        }
    }

    /// Other rules are stepped several blocks at a time, but for those that a dead edge cuts.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn step_any<V: Lanes>(&mut self) {
        let Shared { pass, source, .. } = *self.shared;
        let depth = pass.rule.planes();
        let mut cut = 0;
        if pass.border.is_some_and(Border::is_dead) {
            for offset in ones(self.pending) {
                cut |= u64::from(self.edge(offset).is_some()) << offset;
            }
        }
        let mut whole = self.pending & !cut;
        while whole | cut != 0 {
            let (tiles, most) = match cut {
                0 => (&mut whole, MAX_PLANES / depth),
                _ => (&mut cut, 1),
            };
            let (before, mut len) = (*tiles, 0);
            for offset in ones(before).take(most) {
                *tiles &= *tiles - 1;
                let sources = self.sources(offset);
                for plane in 0..depth {
                    self.blocks[len].store(&load::<V>(source, sources, depth, plane, pass.phase));
                    len += 1;
                }
            }
            let taken = before ^ *tiles;
            let keep = match pass.border.is_some_and(Border::is_dead) {
                true => self.edge(taken.trailing_zeros() as usize),
                false => None,
            };
            self.report.work += Evolve {
                rule: pass.rule,
                planes: &mut self.blocks[..len],
                odd: pass.odd,
                generations: pass.generations,
                keep: keep.as_ref(),
            }
            .on(pass.kernel);
            for (number, offset) in ones(taken).enumerate() {
                let (edge, mut changes) = (self.edge(offset), V::splat(0));
                for plane in 0..depth {
                    let block = self.blocks[number * depth + plane].load();
                    let target = &mut self.target[offset * depth + plane];
                    changes = changes | store(&block, target, edge.as_ref(), pass.restless);
                }
                self.wake(self.sources(offset), changes, edge.is_some());
            }
        }
    }

    /// A tile, and the three that it is computed from.
    #[inline(always)]
    fn sources(&self, offset: usize) -> [usize; 4] {
        let tile = self.first + offset;
        let [beside, upright, diagonal] = self.shared.links[tile];
        [tile, beside as usize, upright as usize, diagonal as usize]
    }

    /// The part of a tile's block that is inside the grid, unless that is all of it.
    #[inline(always)]
    fn edge(&self, offset: usize) -> Option<Plane> {
        let Shared { pass, places, .. } = *self.shared;
        pass.border?.cut(places[self.first + offset], pass.phase)
    }

    /// Wakes what a tile's `changes` matter to.
    #[inline(always)]
    fn wake<V: Lanes>(&mut self, sources: [usize; 4], changes: V, is_at_edge: bool) {
        let (Shared { places, woken, .. }, phase) = (*self.shared, self.shared.pass.phase);
        // The 16 columns and rows that the neighbours read.
        let (columns, rows) = if phase == 1 {
            (0xffff << 32, 0x60)
        } else {
            (0xffff, 0x06)
        };
        let anywhere = changes.nonzero_lanes() & 0x7e;
        let sideways = (changes & V::splat(columns)).nonzero_lanes() & 0x7e;
        if anywhere == 0 {
            return;
        }
        let tile = sources[0];
        woken[tile].store(1, Relaxed);
        for (side, reached) in [sideways, anywhere & rows, sideways & rows]
            .into_iter()
            .enumerate()
        {
            // Without a branch: a neighbour that is not reached is replaced by the tile itself.
            let other = std::hint::select_unpredictable(reached != 0, sources[side + 1], tile);
            if other == VOID as usize {
                (self.report.missing).push(neighbours(places[tile], phase)[side]);
            } else {
                woken[other].store(1, Relaxed);
            }
        }
        if is_at_edge {
            self.report.changed_edges.push(tile as u32);
        }
    }
}

/// Clears up to 64 flags, and returns them as bits.
#[inline(always)]
fn take_flags(flags: &mut [AtomicU8]) -> u64 {
    let mut bytes = [0; RUN];
    for (byte, flag) in bytes.iter_mut().zip(flags) {
        *byte = std::mem::take(flag.get_mut());
    }
    gather_64(bytes)
}

/// One plane of the block around a tile of buffer `phase`, from the other buffer.
#[inline(always)]
fn load<V: Lanes>(
    source: &[Rows],
    tiles: [usize; 4],
    planes: usize,
    plane: usize,
    phase: usize,
) -> [V; 8] {
    let rows = |side: usize| &source[tiles[side] * planes + plane];
    let (own, beside, upright, diagonal) = (rows(0), rows(1), rows(2), rows(3));
    let mut block = [V::splat(0); 8];
    if phase == 1 {
        for (i, value) in block.iter_mut().enumerate() {
            let east = V::from_tiles::<6>(beside, diagonal, i);
            *value = V::from_tiles::<6>(own, upright, i) | east.shift_left::<48>();
        }
    } else {
        for (i, value) in block.iter_mut().enumerate() {
            let west = V::from_tiles::<2>(diagonal, beside, i);
            *value =
                west.shift_right::<32>() | V::from_tiles::<2>(upright, own, i).shift_left::<16>();
        }
    }
    block
}

/// Stores a block's centre, or the part of it `inside` the grid. Lanes 1 to 6 of the result have
/// the columns that changed, for each eight rows.
#[inline(always)]
fn store<V: Lanes>(block: &[V; 8], tile: &mut Rows, inside: Option<&Plane>, restless: bool) -> V {
    let (mut changes, mut live) = (V::splat(0), V::splat(0));
    // All loads come first: each would otherwise wait for the store next to it.
    let mut values = *block;
    for (i, value) in values.iter_mut().enumerate() {
        let old = V::load_tile(tile, i);
        *value = value.shift_right::<8>() & V::splat(ROW);
        if let Some(inside) = inside {
            *value = inside.load::<V>()[i].shift_right::<8>().select(*value, old);
        }
        changes = changes | (*value ^ old);
        live = live | old;
    }
    for (i, value) in values.into_iter().enumerate() {
        value.store_tile(tile, i);
    }
    if restless { changes | live } else { changes }
}
