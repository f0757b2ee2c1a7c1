//! Giving passes to the card in short submissions.
//!
//! A submission is as many whole passes as take about [`SECONDS`], or a slice of one pass that takes
//! longer. A pass leaves its source alone, so it can be abandoned between two slices.

use std::ops::Range;

use wgpu::{BindGroup, Buffer, BufferUsages, CommandEncoder, ComputePipeline};

use super::card::Card;
use super::field::{Field, HEADER_BYTES, tiles_at};
use super::geometry::Geometry;
use super::layout::Transfer;
use super::{HALO, SIDE};
use crate::Error;
use crate::backends::Context;

/// Far below any driver's watchdog, and far above the cost of a submission.
const SECONDS: f64 = 0.03;
/// The blocks in the first submission, and the fewest in any. Even software is quick with these.
pub(super) const FEWEST_BLOCKS: usize = 64;
/// The most dispatches in a submission of several passes.
const MOST_DISPATCHES: usize = 256;
/// A `Job` of the shader, padded to the alignment that every adapter accepts.
type Job = [u32; 64];
/// The part of that which is bound.
const JOB_BYTES: u64 = 32;

/// What running takes besides the field. It fits one layout.
pub(super) struct Stepper {
    program: ComputePipeline,
    /// Where the next pass writes. They then change places with the field's.
    spare: Vec<Buffer>,
    /// For each shard, for the next pass and the one after.
    bindings: [Vec<BindGroup>; 2],
    guests: Vec<Transfer>,
    jobs: Buffer,
    /// Where the headers are read back.
    headers: Buffer,
}

#[derive(Clone, Copy)]
struct Pass {
    generations: u32,
    odd: bool,
    serial: u32,
}

struct Submission {
    commands: CommandEncoder,
    jobs: Vec<Job>,
}

impl Submission {
    fn new(card: &Card) -> Submission {
        Submission {
            commands: card.encoder(),
            jobs: Vec::new(),
        }
    }
}

impl Stepper {
    pub(super) fn new(
        card: &Card,
        program: &ComputePipeline,
        geometry: &Geometry,
        field: &Field,
    ) -> Result<Stepper, Error> {
        let (layout, spare) = (&field.layout, field.new_buffers(card)?);
        let dispatches = MOST_DISPATCHES.max(layout.shards.len());
        let jobs = card.buffer(
            (dispatches * size_of::<Job>()) as u64,
            BufferUsages::UNIFORM,
        )?;
        let mut bindings = [Vec::new(), Vec::new()];
        for (index, shard) in layout.shards.iter().enumerate() {
            let entries = layout.plan(geometry, shard);
            let plan = card.buffer(size_of_val(&entries[..]) as u64, BufferUsages::STORAGE)?;
            card.write(&plan, 0, entries.as_flattened());
            let (now, next) = (&field.buffers[index], &spare[index]);
            bindings[0].push(bind(card, &jobs, [&plan, now, next]));
            bindings[1].push(bind(card, &jobs, [&plan, next, now]));
        }
        let (guests, mut commands) = (layout.guest_transfers(), card.encoder());
        field.copy_guests(card, &guests, &mut commands);
        card.run(commands)?;
        Ok(Stepper {
            program: program.clone(),
            headers: card.buffer(
                layout.places.len() as u64 * HEADER_BYTES,
                BufferUsages::MAP_READ,
            )?,
            spare,
            bindings,
            guests,
            jobs,
        })
    }

    /// Advances a field whose rim is empty by up to `generations`, and returns by how many. `blocks`
    /// is how many fit in a submission. After a cancel the field is as it was.
    pub(super) fn advance(
        &mut self,
        (context, card): (&Context, &Card),
        field: &mut Field,
        (generations, odd): (u64, bool),
        blocks: &mut usize,
    ) -> Result<u64, Error> {
        let (layout, halo) = (&field.layout, HALO as u64);
        let tiles = layout.places.len();
        let mut passes = (*blocks / tiles)
            .min(MOST_DISPATCHES / layout.shards.len())
            .max(1);
        if !layout.rim.is_empty() {
            passes = passes.min((SIDE / HALO) as usize);
        }
        let generations = generations.min(passes as u64 * halo);
        let (mut started, mut longest) = (context.clock.now(), 0.0_f64);
        let mut submission = Submission::new(card);
        for done in (0..generations).step_by(HALO as usize) {
            let pass = Pass {
                generations: (generations - done).min(halo) as u32,
                odd,
                serial: card.new_serial(),
            };
            for first in (0..tiles).step_by(*blocks) {
                if first > 0 {
                    let slice = std::mem::replace(&mut submission, Submission::new(card));
                    card.run(self.seal(card, slice))?;
                    context.control.check()?;
                    let now = context.clock.now();
                    (started, longest) = (now, longest.max(now - started));
                }
                self.dispatch(card, field, first..first + *blocks, pass, &mut submission);
            }
            std::mem::swap(&mut field.buffers, &mut self.spare);
            field.serial = pass.serial;
            self.bindings.swap(0, 1);
            field.copy_guests(card, &self.guests, &mut submission.commands);
        }
        field.read_headers(card, self.seal(card, submission), &self.headers)?;
        let seconds = longest.max(context.clock.now() - started);
        let timed = (*blocks).min(generations.div_ceil(halo) as usize * tiles);
        // A short pass takes less time than its blocks otherwise would.
        let share = generations.min(halo) as f64 / halo as f64;
        let fitting = (timed as f64 * share * SECONDS / seconds) as usize;
        *blocks = fitting.clamp(FEWEST_BLOCKS, (*blocks).max(4 * timed));
        Ok(generations)
    }

    /// Steps the blocks of some tiles.
    fn dispatch(
        &self,
        card: &Card,
        field: &Field,
        tiles: Range<usize>,
        pass: Pass,
        to: &mut Submission,
    ) {
        let mut compute = to.commands.begin_compute_pass(&Default::default());
        compute.set_pipeline(&self.program);
        for (shard, bindings) in field.layout.shards.iter().zip(&self.bindings[0]) {
            let part = tiles.start.max(shard.own.start)..tiles.end.min(shard.own.end);
            if part.is_empty() {
                continue;
            }
            compute.set_bind_group(0, bindings, &[size_of_val(&to.jobs[..]) as u32]);
            card.dispatch(&mut compute, part.len());
            let words = [
                (part.start - shard.own.start) as u32,
                pass.generations,
                pass.odd.into(),
                tiles_at(shard) as u32 / 4,
                shard.own.start as u32,
                field.serial,
                pass.serial,
            ];
            let mut job: Job = [0; _];
            job[..words.len()].copy_from_slice(&words);
            to.jobs.push(job);
        }
    }

    /// The commands, whose jobs are then on their way.
    fn seal(&self, card: &Card, submission: Submission) -> CommandEncoder {
        card.write(&self.jobs, 0, submission.jobs.as_flattened());
        submission.commands
    }
}

fn bind(card: &Card, jobs: &Buffer, storage: [&Buffer; 3]) -> BindGroup {
    let job = wgpu::BindingResource::Buffer(wgpu::BufferBinding {
        buffer: jobs,
        offset: 0,
        size: JOB_BYTES.try_into().ok(),
    });
    let resources = [job]
        .into_iter()
        .chain(storage.map(Buffer::as_entire_binding));
    let entries = (0..)
        .zip(resources)
        .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
    card.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &card.bindings,
        entries: &Vec::from_iter(entries),
    })
}
