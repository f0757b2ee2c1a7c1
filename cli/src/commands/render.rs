//! `hashlife render`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use hashlife_engine::internal::view_script;
use hashlife_engine::{BigUint, Pattern, Point, Rect, parse_count};
use hashlife_picture::Theme;
use hashlife_picture::internal::{Camera, Film};
use hashlife_picture::render::{Animation, Container, Motion, View};

use crate::args::{self, EngineArgs, OutputArgs, PatternArgs, values};
use crate::progress;
use crate::sink::Sink;
use crate::status::usage_error;

const MAX_PIXELS_A_CELL: u8 = 64;
const DIVE_SECONDS: f64 = 10.0;
const MAX_DIVE_SECONDS: f64 = 1000.0;
/// A film's size, unless another is given. A GIF's frames hardly compress, so it is smaller.
const VIDEO_SIZE: (u32, u32) = (1280, 720);
const GIF_SIZE: (u32, u32) = (640, 360);

#[derive(clap::Args)]
#[command(mut_arg("pattern", args::required))]
pub struct Args {
    /// The file to write; - is standard output
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
    /// The format to write [default: by the extension, and txt for -]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,
    /// Generations to advance first
    #[arg(long, value_name = "N", default_value = "0", allow_negative_numbers = true,
          value_parser = parse_count)]
    gens: BigUint,
    /// The cells to show: the top left one, the width and the height [default: the whole pattern]
    #[arg(long, value_name = "X,Y,W,H", allow_hyphen_values = true, value_parser = region)]
    region: Option<Rect>,
    /// Pixels a cell, from 64 down to fractions like 1/8 or 1/2^100 [default: to fit]
    #[arg(long, value_parser = zoom)]
    scale: Option<f64>,
    /// The size in pixels [default: to fit]
    #[arg(long, value_name = "WxH", value_parser = values::pixels)]
    size: Option<(u32, u32)>,
    /// dark or light
    #[arg(long, default_value = "dark")]
    theme: Theme,
    /// Draw lines between the cells, from 8 pixels a cell
    #[arg(long)]
    grid: bool,
    /// Draw the rule's icons for its states, from 8 pixels a cell
    #[arg(long)]
    icons: bool,
    /// Draw squares even if the rule's cells are hexagons or triangles
    #[arg(long)]
    square_cells: bool,
    /// The number of frames [default: one loop of an oscillator, spaceship or gun, otherwise 100]
    #[arg(long, value_name = "N", help_heading = "Animation",
          value_parser = values::count_in(0..=u32::MAX))]
    frames: Option<u32>,
    /// Generations from one frame to the next [default: 1, or in a dive what suits the zoom]
    #[arg(long, value_name = "N", help_heading = "Animation", value_parser = parse_count)]
    step: Option<BigUint>,
    /// Double the time with each frame: 0, 1, 2, 4, 8 steps and so on
    #[arg(long, help_heading = "Animation")]
    exponential: bool,
    /// How the camera moves [default: follow a spaceship, fit with --exponential, otherwise fixed]
    #[arg(long, value_enum, help_heading = "Animation", ignore_case = true)]
    camera: Option<CameraName>,
    /// Frames a second [default: 10, or 25 in a film]
    #[arg(long, value_name = "N", help_heading = "Animation",
          value_parser = values::count_in(1..=50_u32))]
    fps: Option<u32>,
    /// Colour cells by their age, with fading trails
    #[arg(long, help_heading = "Animation")]
    ages: bool,
    /// Film a dive from the whole pattern down to this cell, or to where most is happening
    #[arg(long, value_name = "X,Y", help_heading = "Film", num_args = 0..=1, group = "film",
          value_parser = dive_cell)]
    dive: Option<Option<Point>>,
    /// How long the dive takes [default: 10]
    #[arg(long, value_name = "S", help_heading = "Film", requires = "dive", value_parser = seconds)]
    seconds: Option<f64>,
    /// Film the waypoints of the pattern's LifeViewer script, or else the places where it is at work
    #[arg(
        long,
        help_heading = "Film",
        group = "film",
        conflicts_with = "seconds"
    )]
    tour: bool,
    #[command(flatten)]
    pattern: PatternArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    output: OutputArgs,
}

// The values of `--format`: each `Container` of animations, and the two formats that are not one.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Png,
    Gif,
    Mp4,
    Webm,
    #[value(alias = "text")]
    Txt,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum CameraName {
    /// Stand where every frame is in view
    Fixed,
    /// Fit each frame anew
    Fit,
    /// Move with the pattern, at one scale
    Follow,
}

/// Rewrites `--dive -5,3` as `--dive=-5,3`. Clap would take that cell for a flag, and if it were told
/// to allow hyphens, it would take any flag after `--dive` for a cell.
pub fn with_cell_joined(words: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut joined: Vec<OsString> = Vec::new();
    for word in words {
        let is_negative = matches!(word.as_encoded_bytes(), [b'-', b'0'..=b'9', ..]);
        match joined
            .last_mut()
            .filter(|last| is_negative && *last == "--dive")
        {
            Some(flag) => flag.extend(["=".into(), word]),
            None => joined.push(word),
        }
    }
    joined
}

pub fn run(args: Args) -> Result<()> {
    let sink = Sink::new(&args.out, args.format, Format::Txt, &args.output)?;
    args.refuse_unused(sink.format)?;
    let view = args.view();
    let animation = args.animation();
    match sink.format {
        Format::Txt => view.check_text()?,
        _ => view.check()?,
    }
    animation.check()?;
    let container = sink.format.container();
    container.map(Container::check).transpose()?;

    let mut pattern = args.pattern.load(args.engine.config()?)?;
    let mut film = (args.dive.is_some() || args.tour).then(|| args.film(&pattern, sink.format));
    let universe = &mut pattern.universe;
    let quiet = args.output.quiet;
    progress::watch(quiet, |control| universe.advance_with(&args.gens, control))?;
    sink.write(|out, control| {
        Ok(match (container, &mut film) {
            (Some(container), Some(film)) => control.scope(|| {
                let start = universe.try_snapshot()?;
                let cells_at = &mut |generation: &BigUint| {
                    if generation < universe.generation() {
                        universe.restore(&start)?;
                    }
                    universe.advance(generation - universe.generation())?;
                    universe.try_snapshot()
                };
                let seconds = args.seconds.unwrap_or(DIVE_SECONDS);
                match args.dive.clone() {
                    Some(cell) => film.plan_dive(&start, cell, args.scale, seconds, cells_at)?,
                    None => film.plan_tour(&start, args.scale, cells_at)?,
                }
                film.write(cells_at, container, out).map(drop)
            }),
            (Some(container), None) => {
                (view.write_animation(universe, &animation, container, control, out)).map(drop)
            }
            _ if sink.format == Format::Txt => view.write_text(universe, &animation, control, out),
            _ => control.scope(|| view.write_png(&universe.try_snapshot()?, out)),
        }?)
    })?;
    sink.report(universe)
}

impl Format {
    fn container(self) -> Option<Container> {
        match self {
            Format::Gif => Some(Container::Gif),
            Format::Mp4 => Some(Container::Mp4),
            Format::Webm => Some(Container::WebM),
            Format::Png | Format::Txt => None,
        }
    }
}

impl Args {
    /// A flag that would be silently ignored is more likely a mistake.
    fn refuse_unused(&self, format: Format) -> Result<()> {
        let steps = self.frames.is_some() || self.step.is_some() || self.exponential;
        let animated = self.camera.is_some() || self.fps.is_some() || self.ages;
        let sized = self.scale.is_some() || self.size.is_some();
        let drawn = self.grid || self.icons || self.square_cells;
        let is_film = self.dive.is_some() || self.tour;
        let framed = self.region.is_some() || self.camera.is_some();
        Err(usage_error(match format {
            Format::Png | Format::Txt if is_film => "a film is a .gif, an .mp4 or a .webm",
            _ if is_film && (framed || self.frames.is_some() || self.exponential) => {
                "a film moves its own camera, and takes no --region, --camera, --frames or --exponential"
            }
            Format::Png if steps || animated => {
                "a PNG has one frame: write a .gif for an animation"
            }
            Format::Txt if animated || sized || drawn => {
                "text takes only --gens, --region, --frames, --step and --exponential"
            }
            Format::Txt if steps && self.frames.is_none() => {
                "text has one frame unless --frames asks for more"
            }
            _ if self.region.is_some() && self.camera == Some(CameraName::Fit) => {
                "--camera fit cannot keep to a --region"
            }
            _ => return Ok(()),
        }))
    }

    fn view(&self) -> View {
        let mut view = View::default();
        view.region = self.region.clone();
        view.size = self.size;
        view.zoom = self.scale;
        view.style.theme = self.theme;
        view.style.grid_lines = self.grid;
        view.style.ages = self.ages;
        view.style.icons = self.icons;
        view.square_cells = self.square_cells;
        view
    }

    fn film(&self, pattern: &Pattern, format: Format) -> Film {
        let usual = if format == Format::Gif {
            GIF_SIZE
        } else {
            VIDEO_SIZE
        };
        let (width, height) = self.size.unwrap_or(usual);
        let mut screen = Camera::new(width, height);
        if !self.square_cells {
            screen.set_lattice(pattern.universe.rule().lattice());
        }
        let script = view_script(pattern).clone();
        screen.set_angle(script.start.angle);
        let mut film = Film::new(&screen, script, pattern.universe.generation().clone());
        film.style = self.view().style;
        film.rate = self.fps.unwrap_or(film.rate);
        film.step.clone_from(&self.step);
        film
    }

    fn animation(&self) -> Animation {
        let mut animation = Animation::default();
        animation.frames = self.frames;
        animation.step = self.step.clone().unwrap_or(animation.step);
        animation.exponential = self.exponential;
        animation.delay = self
            .fps
            .map_or(animation.delay, |fps| Duration::from_secs(1) / fps);
        animation.motion = self.camera.map(|name| match name {
            CameraName::Fixed => Motion::Fixed,
            CameraName::Fit => Motion::Fit,
            CameraName::Follow => Motion::Follow,
        });
        animation
    }
}

/// A word with no comma is likely to be the pattern, which clap has taken for the optional cell.
fn dive_cell(text: &str) -> Result<Point> {
    ensure!(
        text.contains(','),
        "write a cell like 10,-20, or put the pattern first: render {text} --dive"
    );
    values::point(text)
}

fn seconds(text: &str) -> Result<f64> {
    let seconds = text.trim().parse().ok();
    (seconds.filter(|&seconds| seconds > 0.0 && seconds <= MAX_DIVE_SECONDS))
        .with_context(|| format!("write a number of seconds above 0 and up to {MAX_DIVE_SECONDS}"))
}

fn region(text: &str) -> Result<Rect> {
    let [x, y, width, height] = text.split(',').collect::<Vec<_>>()[..] else {
        bail!("write a region like -10,-20,100,80");
    };
    let corner = values::point(&format!("{x},{y}"))?;
    let (width, height) = (parse_count(width)?, parse_count(height)?);
    ensure!(
        width != BigUint::ZERO && height != BigUint::ZERO,
        "a region is at least one cell wide and high"
    );
    Ok(Rect::new(corner.x, corner.y, width, height))
}

/// The base-2 logarithm of `8`, `0.25` or `1/2^100`.
fn zoom(text: &str) -> Result<f64> {
    let zoom = match text.trim().strip_prefix("1/") {
        Some(cells) => {
            let cells = parse_count(cells)?;
            let doublings = cells.trailing_zeros().unwrap_or(0);
            (cells >> doublings)
                .to_string()
                .parse()
                .ok()
                .map(|odd: f64| -odd.log2() - doublings as f64)
        }
        None => text.trim().parse().ok().map(f64::log2),
    };
    let allowed = |zoom: &f64| zoom.is_finite() && *zoom <= f64::from(MAX_PIXELS_A_CELL).log2();
    zoom.filter(allowed)
        .with_context(|| format!("write a scale up to {MAX_PIXELS_A_CELL}, like 8 or 1/16"))
}
