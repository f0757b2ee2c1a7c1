//! Advancing: driving either engine towards a target generation.

use std::time::Instant;

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};

use super::{Snapshot, Universe};
use crate::backends::hashlife::{self, Hop, Jump, Outcome};
use crate::backends::tiles::{self, End, Survey, Tiles};
use crate::tree::{Keep, Tree};
use crate::{Control, Engine, Error};

/// Tiles up to this size become a tree within the time that a cancel may take.
const QUICK_TILES: usize = 16 << 20;

/// The first jump after one that was too long for the memory.
const FIRST_STRIDE: u32 = 64;

impl Universe {
    /// Advances by exactly this many generations.
    pub fn advance(&mut self, generations: impl Into<BigUint>) -> Result<(), Error> {
        self.advance_with(&generations.into(), &Control::default())
    }

    /// Like [`advance`](Self::advance), while another thread watches or cancels through `control`.
    ///
    /// # Errors
    /// After an error the universe is at an exact generation between the start and the target,
    /// perhaps the start, and keeps what it has memoized. For all or nothing, take a snapshot
    /// first and [`restore`](Self::restore) it.
    pub fn advance_with(&mut self, generations: &BigUint, control: &Control) -> Result<(), Error> {
        control.set_progress(0.0);
        let engine = self.config.chosen_engine();
        let mut run = Run::new(self, generations, control);
        match engine {
            Engine::Auto if run.universe.base.bit_rule().is_some() => run.on_either()?,
            Engine::Auto | Engine::Hash => run.on_hashlife(None, None)?,
            Engine::Tile => run.on_tiles(None)?,
        }
        control.set_progress(1.0);
        Ok(())
    }
}

/// A count as a finite float.
pub(super) fn approximate(count: &BigUint) -> f64 {
    count.to_f64().unwrap_or(f64::MAX).min(2_f64.powi(1000))
}

/// One call of `advance`.
pub(super) struct Run<'a> {
    pub(super) universe: &'a mut Universe,
    pub(super) control: &'a Control,
    target: BigUint,
    total: f64,
    /// A jump from the present that has been paused, and its length.
    jump: Option<(Jump, BigUint)>,
    /// The longest next jump, once a jump has been too long. It follows what the memory holds.
    stride: Option<BigUint>,
    orbit: Option<Orbit>,
}

/// Brent's search for a cycle. A bounded grid must come to one, and then the rest is arithmetic.
struct Orbit {
    anchor: Snapshot,
    visits: u64,
}

impl<'a> Run<'a> {
    pub(super) fn new(universe: &'a mut Universe, count: &BigUint, control: &'a Control) -> Self {
        Run {
            target: universe.generation() + count,
            total: approximate(count),
            universe,
            control,
            jump: None,
            stride: None,
            orbit: None,
        }
    }

    pub(super) fn remaining(&self) -> BigUint {
        &self.target - self.universe.generation()
    }

    pub(super) fn is_done(&mut self) -> bool {
        if self.universe.now.is_empty() {
            self.universe.set_generation(self.target.clone());
        }
        *self.universe.generation() == self.target
    }

    /// How many generations' worth of a paused jump are done.
    pub(super) fn in_flight(&self) -> f64 {
        self.jump.as_ref().map_or(0.0, |(jump, _)| jump.reached)
    }

    pub(super) fn abandon_jump(&mut self) {
        self.jump = None;
    }

    /// Whether the next generation follows the second of two alternating rules.
    fn is_odd(&self) -> bool {
        let alternates = self
            .universe
            .base
            .bit_rule()
            .is_some_and(|rule| rule.alternates());
        alternates && self.universe.generation().bit(0)
    }

    /// Reports generations done beyond the present.
    pub(super) fn reporter(&self) -> impl Fn(f64) + Sync + use<> {
        let (control, total) = (self.control.clone(), self.total);
        let before = total - approximate(&self.remaining());
        move |more| control.set_progress((before + more) / total)
    }

    pub(super) fn arrive(&mut self, tree: Tree, generations: BigUint, engine: Engine) {
        let universe = &mut *self.universe;
        universe.now = Snapshot::new(
            tree,
            universe.rule().clone(),
            universe.generation() + generations,
        );
        universe.last_engine = engine;
        if universe.rule().grid().is_some() {
            self.look_for_cycle();
        }
        self.reporter()(0.0);
    }

    fn look_for_cycle(&mut self) {
        let now = self.universe.snapshot();
        let orbit = self.orbit.get_or_insert_with(|| Orbit {
            anchor: now.clone(),
            visits: 0,
        });
        if orbit.anchor.same_cells(&now) && orbit.anchor.generation() < now.generation() {
            let period = now.generation() - orbit.anchor.generation();
            let alternates = self
                .universe
                .base
                .bit_rule()
                .is_some_and(|rule| rule.alternates());
            if !(alternates && period.bit(0)) {
                let left = (&self.target - now.generation()) % period;
                self.universe.now = now.renumbered(&self.target - left);
            }
        }
        orbit.visits += 1;
        if orbit.visits.is_power_of_two() {
            orbit.anchor = now;
        }
    }

    /// Runs Hashlife to the target, or the deadline, or for one jump of at most `limit`.
    pub(super) fn on_hashlife(
        &mut self,
        deadline: Option<Instant>,
        limit: Option<BigUint>,
    ) -> Result<(), Error> {
        while !self.is_done() {
            if self.control.is_cancelled() {
                return Err(Error::Cancelled);
            }
            let (mut jump, generations) = match self.jump.take() {
                Some(paused) => paused,
                None => self.begin_jump(limit.as_ref())?,
            };
            let report = self.reporter();
            let Universe {
                heap,
                hashlife,
                base,
                threads,
                now,
                ..
            } = &mut *self.universe;
            let setting = hashlife::Setting {
                base,
                threads,
                control: self.control,
                deadline,
                may_split: self.stride.is_none() && generations > FIRST_STRIDE.into(),
                report: &report,
            };
            let mut tree = match hashlife.resume(heap, &mut jump, &setting)? {
                Outcome::Done(tree) => tree,
                Outcome::Paused => {
                    self.jump = Some((jump, generations));
                    break;
                }
                Outcome::TooLong => {
                    self.stride = Some(FIRST_STRIDE.into());
                    continue;
                }
            };
            if let Some(stride) = &mut self.stride {
                match jump.collections {
                    0..=1 if *stride <= generations => *stride <<= 1,
                    8.. if *stride > FIRST_STRIDE.into() => *stride >>= 1,
                    _ => {}
                }
            }
            if let Some(grid) = now.rule().grid() {
                tree = heap.edit(|builder| builder.crop_to_grid(tree.square(), grid))?;
            }
            self.universe.drop_tiles();
            self.arrive(tree, generations, Engine::Hash);
            if limit.is_some() || deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                break;
            }
        }
        Ok(())
    }

    fn begin_jump(&mut self, limit: Option<&BigUint>) -> Result<(Jump, BigUint), Error> {
        let odd = self.is_odd();
        let mut generations = if odd {
            BigUint::one()
        } else {
            self.remaining()
        };
        for limit in limit.into_iter().chain(&self.stride) {
            generations = generations.min(limit.clone());
        }
        let Universe {
            heap,
            hashlife,
            now,
            ..
        } = &mut *self.universe;
        heap.settle(None, self.control)?;
        let hop = match now.rule().grid() {
            Some(grid) => Hop::plan(heap, now.tree(), grid, &generations)?,
            None => Hop {
                start: now.tree().clone(),
                generations,
            },
        };
        Ok((
            hashlife.begin(heap, &hop.start, &hop.generations, odd)?,
            hop.generations,
        ))
    }

    /// Runs the tile engine to the target or the deadline.
    pub(super) fn on_tiles(&mut self, deadline: Option<Instant>) -> Result<(), Error> {
        if self.is_done() {
            return Ok(());
        }
        let mut tiles = match self.universe.tiles.take() {
            Some(tiles) => tiles,
            None => self.lay_tiles()?,
        };
        self.universe.heap.lend(0);
        let limit = self.room_for_tiles(2 * tiles.bytes())?;
        tiles.set_limit(limit);
        let (remaining, mut done) = (self.remaining(), BigUint::ZERO);
        let end = loop {
            let (before, report) = (approximate(&done), self.reporter());
            let Universe { base, threads, .. } = &*self.universe;
            let rule = base
                .bit_rule()
                .expect("tiles are laid only for such a rule");
            let report = |more| report(before + more);
            let setting = tiles::Setting {
                rule,
                kernel: base.kernel,
                threads,
                control: self.control,
                deadline,
                report: &report,
            };
            let (generations, end) =
                tiles.run((&remaining - &done).to_u64().unwrap_or(u64::MAX), &setting);
            done += generations;
            if let End::Repeats(period) = end {
                done = &remaining - (&remaining - done) % period;
            }
            if done == remaining || !matches!(end, End::Repeats(_)) {
                break end;
            }
        };
        self.universe.tile_steps += std::mem::take(&mut tiles.steps);
        let salvage = Control::default();
        let control = if tiles.bytes() <= QUICK_TILES {
            &salvage
        } else {
            self.control
        };
        self.universe.heap.lend(tiles.bytes());
        let tree = self
            .universe
            .heap
            .edit(|builder| tiles.to_tree(builder, control));
        self.universe.heap.lend(0);
        let stuck = done == BigUint::ZERO;
        self.arrive(tree?, done, Engine::Tile);
        match end {
            End::Cancelled => Err(Error::Cancelled),
            End::Full if self.is_done() => Ok(()),
            End::Full => {
                // Hashlife's garbage may be what is in the way.
                let needed = tiles.bytes();
                drop(tiles);
                let room = self.room_for_tiles(usize::MAX)?;
                // If that room was there before, it is the system that refuses.
                if room < needed + needed / 4 || (stuck && room <= limit) {
                    return Err(self.universe.heap.out_of_memory());
                }
                self.on_tiles(deadline)
            }
            End::Paused | End::Repeats(_) => {
                self.universe.heap.lend(tiles.bytes());
                self.universe.tiles = Some(tiles);
                Ok(())
            }
        }
    }

    /// The bytes that tiles may take, after a collection if that is less than `wanted`.
    fn room_for_tiles(&mut self, wanted: usize) -> Result<usize, Error> {
        let heap = &mut self.universe.heap;
        // The rest is for the tree that the tiles turn back into.
        let room =
            |heap: &crate::tree::Heap| heap.limit().saturating_sub(heap.resident_bytes()) / 8 * 5;
        if room(heap) < wanted {
            heap.collect(&[], Keep::Little, self.control)?;
            heap.trim();
        }
        Ok(room(heap))
    }

    fn lay_tiles(&mut self) -> Result<Tiles, Error> {
        if self.universe.base.bit_rule().is_none() {
            return Err(Error::EngineUnsuited {
                reason: "its rule is a table",
            });
        }
        let bytes = Survey::of(self.universe.tree()).bytes();
        let room = self.room_for_tiles((2.0 * bytes) as usize)?;
        // The survey may be out by a few times. Nearer the limit, trying tells.
        if bytes > 8.0 * room as f64 {
            return Err(Error::EngineUnsuited {
                reason: "its cells do not fit in the memory limit",
            });
        }
        let (now, odd) = (&self.universe.now, self.universe.generation().bit(0));
        Tiles::from_tree(now.tree(), now.rule().grid(), odd, room, self.control).map_err(|error| {
            match error {
                Error::OutOfMemory { .. } => self.universe.heap.out_of_memory(),
                other => other,
            }
        })
    }
}
