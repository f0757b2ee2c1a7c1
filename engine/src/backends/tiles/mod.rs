//! The tile engine: every generation of every cell that may change, and nothing remembered.
//!
//! A tile is 48x48 cells. A *pass* loads it with 8 more on each side as a kernel block, steps that
//! by up to 8 generations in registers, and stores the centre in the other of two buffers.
//!
//! The second buffer's tiles lie 8 cells further right and down than the first's. So a block is
//! made of four tiles, not nine: going to the second buffer, a tile and its east, south and
//! south-east neighbours; coming back, its west, north and north-west ones.
//!
//! ```text
//!   buffer 0   |---- tile 0 ----|---- tile 1 ----|
//!   block      |.....................|                    48 + 16 cells
//!   buffer 1      |---- tile 0 ----|---- tile 1 ----|
//! ```
//!
//! A pass overwrites the cells of two passes ago. Where the four sources of a tile came out
//! unchanged, so would the tile: it sleeps. That holds for any period that divides two passes.

mod border;
mod convert;
mod map;
mod pass;
mod state;

use border::Border;
#[cfg(feature = "gpu")]
pub(crate) use convert::frame;
use map::TileMap;
use pass::Pass;
pub(crate) use state::Tiling;

use crate::clock::Deadline;
use crate::kernel::BitRule;
use crate::meter::{Allowance, BETWEEN_CHECKS};
use crate::threads::Threads;
use crate::{Control, Error, Kernel, Point};

/// The side of a tile.
const SIDE: i64 = 48;
/// The cells around a tile in its block, and so the most generations in a pass.
const HALO: i64 = 8;
/// With fewer tiles awake, a pass is over before another thread could join it.
const PARALLEL_TILES: usize = 256;

/// The work of a pass, whatever its size.
const PASS_WORK: f64 = 100.0;
/// The work of looking whether a tile is awake.
const SLEEPING_WORK: f64 = 0.1;
/// The work of loading and storing one plane of a tile that is.
const AWAKE_WORK: f64 = 50.0;
/// What a tile by the edge of a bounded grid costs beyond that, for each plane.
const EDGE_WORK: f64 = 500.0;

/// A pattern on tiles.
pub(crate) struct Tiles {
    map: TileMap,
    /// Where the first tile starts.
    origin: Point,
    border: Option<Border>,
    /// The buffer that holds the present.
    phase: usize,
    /// The parity of the present generation.
    odd: bool,
    /// The generations in the last pass.
    stride: u32,
    /// Passes to come in which no tile may sleep, because the buffers stem from another stride.
    restless: u8,
    awake: usize,
    pub(crate) steps: u64,
    /// Work that has yet to go on the meter.
    uncharged: f64,
}

/// What tiles run with.
pub(crate) struct Setting<'a> {
    pub(crate) rule: &'a BitRule,
    pub(crate) kernel: Kernel,
    pub(crate) threads: &'a Threads,
    pub(crate) control: &'a Control,
    pub(crate) allowance: Allowance<'a>,
    pub(crate) deadline: Deadline<'a>,
    /// Takes the generations done.
    pub(crate) report: &'a (dyn Fn(f64) + Sync),
}

/// How a run ended. After any of these, the tiles hold an exact generation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum End {
    /// The generations are done, the allowance is used up, or the deadline has passed.
    Paused,
    /// Nothing is awake: the pattern repeats after this many generations.
    Repeats(u32),
    /// The tiles can only be read from now on.
    Cancelled,
    /// More tiles are needed than the memory limit allows. They can only be read from now on.
    Full,
}

impl Tiles {
    /// Advances by at most `generations`, and returns by how many it did.
    pub(crate) fn run(&mut self, generations: u64, setting: &Setting) -> (u64, End) {
        let mut done = 0;
        let end = self
            .run_passes(generations, &mut done, setting, false)
            .or_else(|| {
                // Entering the pool takes longer than a pass, so it is entered once.
                let mut rest = || self.run_passes(generations, &mut done, setting, true);
                setting.threads.pool()?.install(&mut rest)
            });
        (setting.allowance.meter).charge(std::mem::take(&mut self.uncharged));
        (done, end.unwrap_or(End::Paused))
    }

    /// Returns `None` to ask for the thread pool.
    fn run_passes(
        &mut self,
        generations: u64,
        done: &mut u64,
        setting: &Setting,
        in_pool: bool,
    ) -> Option<End> {
        let longest = self
            .border
            .as_ref()
            .map_or(HALO as u64, Border::longest_pass);
        while *done < generations {
            let large = self.awake >= PARALLEL_TILES;
            if large && !in_pool && setting.threads.pool().is_some() {
                return None;
            }
            let stride = longest.min(generations - *done) as u32;
            let phase = self.phase;
            let outcome = self.pass(stride, setting, large && in_pool);
            if self.phase != phase {
                *done += u64::from(stride);
            }
            match outcome {
                Err(Error::Cancelled) => return Some(End::Cancelled),
                Err(_) => return Some(End::Full),
                Ok(()) if self.awake == 0 && self.restless == 0 => {
                    return Some(End::Repeats(2 * stride));
                }
                Ok(()) => {}
            }
            if self.uncharged >= BETWEEN_CHECKS {
                (setting.allowance.meter).charge(std::mem::take(&mut self.uncharged));
                (setting.report)(*done as f64);
                if setting.allowance.is_used_up() || setting.deadline.has_passed() {
                    break;
                }
            }
        }
        Some(End::Paused)
    }

    /// Flips the phase exactly when the new generation is complete, even if it then fails.
    fn pass(&mut self, stride: u32, setting: &Setting, parallel: bool) -> Result<(), Error> {
        if stride != self.stride {
            (self.stride, self.restless) = (stride, 2);
            self.map.add_dependents(self.phase, setting.control)?;
        }
        if self.restless > 0 {
            self.map.wake_all(self.phase);
        } else {
            self.map.compact_if_grown();
        }
        let pass = Pass {
            rule: setting.rule,
            kernel: setting.kernel,
            control: setting.control,
            border: self.border.as_ref(),
            generations: stride,
            odd: self.odd,
            restless: self.restless > 0,
            phase: 1 - self.phase,
        };
        let report = pass.run(&mut self.map, parallel);
        if setting.control.is_cancelled() {
            return Err(Error::Cancelled);
        }
        self.phase = 1 - self.phase;
        self.odd ^= stride % 2 == 1;
        self.restless = self.restless.saturating_sub(1);
        self.awake = report.stepped;
        self.steps += report.stepped as u64;
        let plane_work =
            AWAKE_WORK * report.stepped as f64 + EDGE_WORK * report.changed_edges.len() as f64;
        self.uncharged += PASS_WORK + SLEEPING_WORK * self.map.places.len() as f64;
        self.uncharged += report.work + plane_work * self.map.planes as f64;
        for place in report.missing {
            let tile = self.map.find_or_add(place, setting.control)?;
            self.map.wake(self.phase, tile);
        }
        match &self.border {
            Some(border) => border.mirror(
                &mut self.map,
                self.phase,
                report.changed_edges,
                setting.control,
            ),
            None => Ok(()),
        }
    }
}
