//! `hashlife plot`.

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;
use hashlife_engine::{BigUint, parse_count};
use hashlife_picture::Theme;
use hashlife_picture::chart::{Chart, Scale, Series};

use crate::args::{self, EngineArgs, OutputArgs, PatternArgs, values};
use crate::progress;
use crate::sink::Sink;

/// A run longer than this many bits of generations is long: it gets logarithmic axes, and fewer
/// samples because each costs more.
const SHORT_RUN_BITS: u64 = 30;
const SHORT_RUN_SAMPLES: usize = 2049;
const LONG_RUN_SAMPLES: usize = 257;

#[derive(clap::Args)]
#[command(mut_arg("pattern", args::required))]
pub struct Args {
    /// Generations to follow
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = parse_count)]
    gens: BigUint,
    /// The file to write; - is standard output
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
    /// The format to write [default: by the extension, and csv for -]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,
    /// The time axis, along which samples are spread evenly [default: linear, and log from 2^30 generations]
    #[arg(long, value_enum, value_name = "SCALE", ignore_case = true)]
    x_axis: Option<ScaleName>,
    /// The population and size axes [default: as the time axis]
    #[arg(long, value_enum, value_name = "SCALE", ignore_case = true)]
    y_axis: Option<ScaleName>,
    /// Measure at most this many generations [default: 2049, and 257 from 2^30 generations]
    #[arg(long, value_name = "N", value_parser = values::count_in(2..=u32::MAX))]
    samples: Option<u32>,
    /// The size in pixels [default: 960x640]
    #[arg(long, value_name = "WxH", value_parser = values::pixels)]
    size: Option<(u32, u32)>,
    /// dark or light
    #[arg(long, default_value = "light")]
    theme: Theme,
    /// The heading [default: the pattern's name]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    #[command(flatten)]
    pattern: PatternArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    output: OutputArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Svg,
    Png,
    Csv,
}

#[derive(Clone, Copy, ValueEnum)]
enum ScaleName {
    Linear,
    Log,
}

impl From<ScaleName> for Scale {
    fn from(name: ScaleName) -> Scale {
        match name {
            ScaleName::Linear => Scale::Linear,
            ScaleName::Log => Scale::Log,
        }
    }
}

pub fn run(args: Args) -> Result<()> {
    let sink = Sink::new(&args.out, args.format, Format::Csv, &args.output)?;
    let (scale, samples) = match args.gens.bits() {
        ..=SHORT_RUN_BITS => (Scale::Linear, SHORT_RUN_SAMPLES),
        _ => (Scale::Log, LONG_RUN_SAMPLES),
    };
    let scale = args.x_axis.map_or(scale, Scale::from);
    let samples = args.samples.map_or(samples, |samples| samples as usize);
    let mut chart = Chart::default();
    chart.theme = args.theme;
    chart.scale = args.y_axis.map_or(scale, Scale::from);
    if let Some((width, height)) = args.size {
        chart.set_size(width, height)?;
    }

    let mut pattern = args.pattern.load(args.engine.config()?)?;
    let file_name = || {
        Some(
            args.pattern
                .file()?
                .file_name()?
                .to_string_lossy()
                .into_owned(),
        )
    };
    chart.title = args
        .title
        .or(pattern.metadata.name)
        .or_else(file_name)
        .unwrap_or_default();
    let universe = &mut pattern.universe;
    let measure = |control: &_| Series::measure(universe, &args.gens, scale, samples, control);
    let series = progress::spin(args.output.quiet, measure)?;
    sink.write(|out, control| {
        Ok(control.scope(|| match sink.format {
            Format::Svg => chart.write_svg(&series, out),
            Format::Png => chart.write_png(&series, out),
            Format::Csv => series.write_csv(out),
        })?)
    })?;
    sink.report(universe)
}
