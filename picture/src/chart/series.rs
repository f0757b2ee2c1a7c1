//! Measuring a pattern as it runs.

use std::io::{self, Write};
use std::sync::Arc;

use hashlife_engine::internal::current_control;
use hashlife_engine::{BigUint, Config, Control, Reservation, Universe};
use num_traits::{One, Zero};

use super::Scale;
use crate::image::go_on;
use crate::render::RenderError;

/// The most samples in a series.
const MAX_SAMPLES: usize = 1 << 20;
/// The most samples times bits in the number of generations, which bounds a series' memory.
const MAX_SAMPLE_BITS: u64 = 1 << 28;
/// The memory for a sample, less its numbers' digits: itself, its time, and its points on a chart.
const SAMPLE_BYTES: u64 = 384;

#[derive(Clone, Debug)]
pub(super) struct Sample {
    pub elapsed: BigUint,
    pub population: BigUint,
    pub width: BigUint,
    pub height: BigUint,
}

/// A pattern's exact population and bounding box at a number of generations.
#[derive(Clone, Debug)]
pub struct Series {
    start: BigUint,
    scale: Scale,
    samples: Vec<Sample>,
    /// For its charts to take their memory from.
    config: Config,
    _memory: Arc<Reservation>,
}

impl Series {
    /// Advances `universe` by `generations`, measuring it at the start, at the end and in between:
    /// at most `samples` times in all (but at least twice), spread evenly on `scale`.
    pub fn measure(
        universe: &mut Universe,
        generations: &BigUint,
        scale: Scale,
        samples: usize,
        control: &Control,
    ) -> Result<Series, RenderError> {
        let limit = (MAX_SAMPLE_BITS / generations.bits().max(1)).min(MAX_SAMPLES as u64);
        if samples as u64 > limit {
            return Err(RenderError::TooLarge(format!(
                "the number of samples is past the limit of {limit}"
            )));
        }
        let (start, config) = (universe.generation().clone(), universe.config().clone());
        // A series has no more samples than generations.
        let most = u64::try_from(generations + 1u8).unwrap_or(u64::MAX);
        let count = most.min(samples.max(2) as u64);
        let mut bytes = count * (SAMPLE_BYTES + generations.bits() / 8);
        let no_room = |_| {
            RenderError::TooLarge(format!(
                "the memory limit has no room for {count} samples: take fewer, or raise the limit"
            ))
        };
        let mut memory = config.reserve(bytes).map_err(no_room)?;
        let mut measured = Vec::with_capacity(count as usize);
        let mut before = BigUint::ZERO;
        for elapsed in times(generations, scale, samples.max(2)) {
            universe.advance_with(&(&elapsed - before), control)?;
            before = elapsed.clone();
            let cells = control.scope(|| universe.try_snapshot())?;
            let (width, height) = cells
                .bounds()
                .map(|b| (b.width.clone(), b.height.clone()))
                .unwrap_or_default();
            let digits = (cells.population().bits() + width.bits() + height.bits()) / 64;
            if digits > 0 {
                bytes += 8 * digits;
                memory.resize(bytes).map_err(no_room)?;
            }
            measured.push(Sample {
                elapsed,
                population: cells.population().clone(),
                width,
                height,
            });
        }
        Ok(Series {
            start,
            scale,
            samples: measured,
            config,
            _memory: Arc::new(memory),
        })
    }

    /// Writes a header and one row for each sample: generation, population, width, height.
    pub fn write_csv(&self, mut out: impl Write) -> io::Result<()> {
        writeln!(out, "generation,population,width,height")?;
        let control = current_control();
        for sample in &self.samples {
            go_on(&control)?;
            let (generation, population) = (&self.start + &sample.elapsed, &sample.population);
            writeln!(
                out,
                "{generation},{population},{},{}",
                sample.width, sample.height
            )?;
        }
        Ok(())
    }

    pub(super) fn config(&self) -> &Config {
        &self.config
    }

    pub(super) fn start(&self) -> &BigUint {
        &self.start
    }

    pub(super) fn scale(&self) -> Scale {
        self.scale
    }

    pub(super) fn samples(&self) -> &[Sample] {
        &self.samples
    }
}

/// From 0 to `end`, at most `count` times. They are round in binary, as those jumps are cheapest.
fn times(end: &BigUint, scale: Scale, count: usize) -> Vec<BigUint> {
    let one = BigUint::one();
    let mut times = vec![BigUint::ZERO];
    let between = count as u64 - 2;
    if end.is_zero() {
        return times;
    }
    // With room for every generation, either scale takes them all.
    let linear = scale == Scale::Linear || *end <= (between + 1).into();
    let stride = &one << ((end - 1u8) / (between + 1)).bits();
    let octaves = (end - 1u8).bits();
    while (times.len() as u64) <= between {
        let last = &times[times.len() - 1];
        let next = if linear {
            last + &stride
        } else if last.is_zero() {
            one.clone()
        } else if octaves > between {
            last << octaves.div_ceil(between)
        } else {
            last + (&one << (last.bits() - 1).saturating_sub((between / octaves).ilog2().into()))
        };
        if next >= *end {
            break;
        }
        times.push(next);
    }
    times.push(end.clone());
    times
}
