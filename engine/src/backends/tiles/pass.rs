//! One pass over the tiles that are awake.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use rayon::prelude::*;

use super::border::Border;
use super::map::{Place, ROW, Rows, TileMap, VOID, neighbours};
use crate::kernel::{BitRule, Evolve, Lanes, MAX_PLANES, Plane, VectorWork};
use crate::{Control, Kernel};

/// Tiles in a unit of work: a cache line of their flags.
const RUN: usize = 64;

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
    /// Tiles that a change has woken, but that do not exist yet.
    pub(super) missing: Vec<Place>,
    /// Changed tiles by the edge of a bounded grid.
    pub(super) changed_edges: Vec<u32>,
}

/// What all threads read.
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
    awake: &'a mut [AtomicU8],
    target: &'a mut [Rows],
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
                    self.kernel.run(Run {
                        shared: &shared,
                        first: run * RUN,
                        awake,
                        target,
                        report: &mut report,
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
                all.missing.extend(more.missing);
                all.changed_edges.extend(more.changed_edges);
                all
            })
    }
}

impl VectorWork for Run<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        // Life has its own copy of the loop, which keeps the block in registers.
        let pass = self.shared.pass;
        if pass.rule.is_life() && !pass.border.is_some_and(Border::is_dead) {
            self.each::<V, true>(1);
        } else {
            self.each::<V, false>(pass.rule.planes());
        }
    }
}

impl Run<'_> {
    #[inline(always)]
    fn each<V: Lanes, const LIFE: bool>(self, planes: usize) {
        let Shared {
            pass,
            places,
            links,
            source,
            woken,
        } = *self.shared;
        let Pass {
            rule,
            odd,
            generations,
            restless,
            phase,
            ..
        } = *pass;
        let mut blocks = [Plane::default(); MAX_PLANES];
        let mut pending = 0_u64;
        for (bit, flag) in self.awake.iter_mut().enumerate() {
            pending |= u64::from(std::mem::take(flag.get_mut()) != 0) << bit;
        }
        self.report.stepped += pending.count_ones() as usize;
        while pending != 0 {
            let offset = pending.trailing_zeros() as usize;
            pending &= pending - 1;
            let (tile, target) = (
                self.first + offset,
                &mut self.target[offset * planes..][..planes],
            );
            let [beside, upright, diagonal] = links[tile];
            let sources = [tile, beside as usize, upright as usize, diagonal as usize];
            let edge = pass
                .border
                .and_then(|border| border.cut(places[tile], phase));
            let inside = edge.as_ref();

            let mut changes = V::splat(0);
            if LIFE {
                let block = V::life(load::<V>(source, sources, 1, 0, phase), generations);
                changes = store(&block, &mut target[0], inside, restless);
            } else {
                for (plane, block) in blocks[..planes].iter_mut().enumerate() {
                    block.store(&load::<V>(source, sources, planes, plane, phase));
                }
                let keep = inside.filter(|_| pass.border.is_some_and(Border::is_dead));
                Evolve {
                    rule,
                    planes: &mut blocks[..planes],
                    odd,
                    generations,
                    keep,
                }
                .on(pass.kernel);
                for (block, target) in blocks.iter().zip(target) {
                    changes = changes | store(&block.load(), target, inside, restless);
                }
            }

            // The 16 columns and rows that the neighbours read.
            let (columns, rows) = if phase == 1 {
                (0xffff << 32, 0x60)
            } else {
                (0xffff, 0x06)
            };
            let anywhere = changes.nonzero_lanes() & 0x7e;
            let sideways = (changes & V::splat(columns)).nonzero_lanes() & 0x7e;
            if anywhere == 0 {
                continue;
            }
            woken[tile].store(1, Relaxed);
            for (side, reached) in [sideways, anywhere & rows, sideways & rows]
                .into_iter()
                .enumerate()
            {
                // Without a branch: a neighbour that is not reached is replaced by the tile itself.
                let other = std::hint::select_unpredictable(reached != 0, sources[side + 1], tile);
                if other == VOID as usize {
                    self.report
                        .missing
                        .push(neighbours(places[tile], phase)[side]);
                } else {
                    woken[other].store(1, Relaxed);
                }
            }
            if edge.is_some() {
                self.report.changed_edges.push(tile as u32);
            }
        }
    }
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
