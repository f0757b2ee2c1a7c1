//! One generation of all the tiles that are awake.

use rayon::prelude::*;

use super::field::{Field, Place};
use super::patch::{Area, Patch};
use super::step::{Moment, Scratch, Step};
use super::{Patches, rule_of};
use crate::Error;
use crate::backends::Context;

/// With fewer cells to compute, a generation is over before another thread could join it.
const PARALLEL_CELLS: u64 = 1 << 18;

/// What a generation took.
pub(super) struct Work {
    pub(super) tiles: usize,
    pub(super) cells: u64,
}

/// A tile that is awake.
struct Job {
    place: Place,
    /// The part of it that can be alive next.
    area: Option<Area>,
    /// Its cells of the generation before, and then those of the next.
    patch: Patch,
    /// Where those two differ.
    change: Option<Area>,
}

impl Patches {
    /// After an error the present is as it was.
    pub(super) fn next_generation(&mut self, context: &Context) -> Result<Work, Error> {
        let (rule, control) = (rule_of(context), context.control);
        let was_restless = std::mem::replace(&mut self.restless, true);
        if was_restless {
            // As if the two generations before had been empty.
            self.before = Field::new(self.now.tiling);
            self.stirred = self.now.patches().map(|patch| patch.area).collect();
        }
        let mut jobs = self.wake(context)?;

        let areas = jobs.iter().filter_map(|job| job.area);
        let cells = areas.map(|a| (a.width() * a.height()) as u64).sum();
        let pool = (jobs.len() > 1 && cells >= PARALLEL_CELLS)
            .then(|| context.threads.pool())
            .flatten();
        let threads = pool.map_or(1, |pool| pool.current_num_threads());
        self.make_room(&jobs, threads, context)?;

        let moment = Moment {
            rule,
            odd: self.odd,
            offset: self.lattice_offset(context),
            fates: &self.fates,
            control,
        };
        let (now, kernel) = (&self.now, context.store.kernel());
        let run = |job: &mut Job, thread: usize| {
            let next = match job.area {
                Some(area) => kernel.run(Step {
                    moment: &moment,
                    area,
                    pieces: &now.pieces(&area.grown(rule.range())),
                    scratch: &mut self.scratch[thread].lock(),
                })?,
                None => Patch::default(),
            };
            if next != job.patch {
                let live = [&next, &job.patch].into_iter().filter(|p| p.mass > 0);
                job.change = live.map(|patch| patch.area).reduce(Area::hull);
                job.patch = next;
            }
            (!control.is_cancelled()).then_some(())
        };
        let finished = match pool {
            Some(pool) => pool.install(|| {
                let thread = || rayon::current_thread_index().unwrap_or(0);
                jobs.par_iter_mut().try_for_each(|job| run(job, thread()))
            }),
            None => jobs.iter_mut().try_for_each(|job| run(job, 0)),
        };
        finished.ok_or(Error::Cancelled)?;

        // The pretended past did not lead to the present, so the present may not come back.
        if !was_restless {
            self.stirred.clear();
        }
        let tiles = jobs.len();
        for job in jobs {
            self.stirred.extend(job.change);
            self.before.put(job.place, job.patch);
        }
        std::mem::swap(&mut self.now, &mut self.before);
        (self.restless, self.odd) = (false, !self.odd);
        self.age += 1;
        Ok(Work { tiles, cells })
    }

    /// Reserves the memory for so many threads to do these jobs.
    fn make_room(&mut self, jobs: &[Job], threads: usize, context: &Context) -> Result<(), Error> {
        let rule = rule_of(context);
        let areas = jobs.iter().filter_map(|job| job.area);
        let scratch = areas.map(|area| Scratch::bytes_for(&area, rule)).max();
        let scratch = (scratch.unwrap_or(0) * threads).max(self.scratch_bytes);
        let patches = jobs.iter().map(|job| {
            let next = job.area.as_ref().map_or(0, Patch::bytes_for);
            next.max(job.patch.bytes()) + size_of::<Job>()
        });
        self.claim(
            self.bytes() - self.scratch_bytes + scratch + patches.sum::<usize>(),
            context,
        )?;
        self.scratch_bytes = scratch;
        (self.scratch).resize_with(self.scratch.len().max(threads), Default::default);
        Ok(())
    }

    /// The tiles that see a change, with their patches taken out of `before`.
    fn wake(&mut self, context: &Context) -> Result<Vec<Job>, Error> {
        let (tiling, range) = (self.now.tiling, rule_of(context).range());
        let mut places = Vec::with_capacity(4 * self.stirred.len());
        for area in &self.stirred {
            tiling.visit(&area.grown(range), |at, _| places.push(at));
        }
        places.sort_unstable();
        places.dedup();
        let job = |place| {
            context.control.check()?;
            let (tile, mut seen) = (tiling.area(place), None::<Area>);
            self.now.visit(&tile.grown(range), |piece| {
                seen = Some(seen.map_or(piece.area, |seen| seen.hull(piece.area)));
            });
            Ok(Job {
                place,
                // Growth counts from all that the tile sees, since a birth may need several patches.
                area: seen.and_then(|seen| seen.grown(rule_of(context).growth()).meet(&tile)),
                patch: self.before.take(place),
                change: None,
            })
        };
        places.into_iter().map(job).collect()
    }

    /// See [`Moment::offset`]. Golly counts from the corner of a bounded grid.
    fn lattice_offset(&self, context: &Context) -> [bool; 2] {
        match rule_of(context).is_gollys() && self.now.tiling.0[0].length.is_some() {
            true => [false; 2],
            false => [self.origin.x.bit(0), self.origin.y.bit(0)],
        }
    }
}
