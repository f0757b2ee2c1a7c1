//! The cost of painting a frame, plain and with what changed in the last generation.
//!
//! `cargo bench -p hashlife-picture -- [FILE...]` pans over built-in cases, and over each file, at
//! zooms from the whole pattern to 64 pixels a cell. It gives the thread's CPU time.

use std::error::Error;
use std::time::Duration;

use cpu_time::ThreadTime;
use hashlife_engine::{BigUint, Config, Pattern, ReadOptions, Rect, Snapshot, Universe};
use hashlife_picture::Style;
use hashlife_picture::internal::{Camera, Painter};

const SIZES: [(u32, u32); 2] = [(1920, 1080), (3840, 2160)];
const FRAMES_A_ZOOM: i32 = 3;
/// Farther out than this, only one zoom in so many is tried.
const NEAR_ZOOMS: i64 = 12;

type Outcome = Result<(), Box<dyn Error>>;

fn main() -> Outcome {
    println!(
        "| Pattern | Size | View | Median frame | At the slowest zoom |\n|---|---|---|---|---|"
    );
    let options = ReadOptions::default();
    let breeder = hashlife_patterns::find("breeder").ok_or("no breeder")?;
    let mut breeder = Pattern::from_bytes(breeder.rle.as_bytes(), "breeder", &options)?.universe;
    breeder.advance(BigUint::from(1_u8) << 100)?;
    sweep(breeder, "breeder at 2^100")?;
    for rule in ["B3/S23", "345/2/4", "B2/S34H"] {
        let mut soup = Universe::new(rule.parse()?, &Config::default())?;
        soup.fill_random(&Rect::new(0, 0, 4096_u32, 4096_u32), 0.5, 1)?;
        sweep(soup, &format!("4096x4096 soup, {rule}"))?;
    }
    let arguments = std::env::args().skip(1);
    for file in arguments.filter(|argument| !argument.starts_with("--")) {
        let name = file.rsplit('/').next().unwrap_or(&file);
        sweep(Pattern::open(&file, &options)?.universe, name)?;
    }
    Ok(())
}

fn sweep(mut universe: Universe, name: &str) -> Outcome {
    let before = universe.snapshot();
    universe.advance(1_u8)?;
    let now = universe.snapshot();
    for (width, height) in SIZES {
        for (view, before) in [("plain", None), ("activity", Some(&before))] {
            let times = frames(before, &now, Camera::new(width, height)).ok_or("no cells")?;
            let (median, (slowest, zoom)) = (times[times.len() / 2].0, times[times.len() - 1]);
            println!(
                "| {name} | {width}x{height} | {view} | {median:.1?} | {slowest:.1?} (2^{zoom} px a cell) |"
            );
        }
    }
    Ok(())
}

/// The median time at each zoom, in rising order.
fn frames(
    before: Option<&Snapshot>,
    now: &Snapshot,
    mut camera: Camera,
) -> Option<Vec<(Duration, i64)>> {
    camera.set_lattice(now.rule().lattice());
    camera.centre_on(now.bounds()?);
    let widest = camera.zoom_to_hold(now.bounds()?).floor() as i64;
    // No zoom is timed on an empty view.
    let cell =
        now.nearest_cell(&camera.cell_at(camera.frame().width / 2, camera.frame().height / 2))?;
    let (width, height) = (camera.frame().width, camera.frame().height);
    let (mut painter, mut pixels) = (Painter::default(), vec![0; (width * height) as usize]);
    let style = Style::default().with_grid_lines(true);
    let tried = |&zoom: &i64| zoom >= -NEAR_ZOOMS || (zoom - widest) % NEAR_ZOOMS == 0;
    let times = (widest.min(6)..=6).filter(tried).map(|zoom| {
        camera.set_zoom(zoom as f64);
        let times = (0..FRAMES_A_ZOOM).map(|frame| {
            camera.put(&cell, width / 2 + 7 * frame, height / 2);
            let started = ThreadTime::now();
            painter.paint_changes(before, now, &camera, &style, &mut pixels);
            started.elapsed()
        });
        let mut times: Vec<_> = times.collect();
        times.sort();
        (times[times.len() / 2], zoom)
    });
    let mut times: Vec<_> = times.collect();
    times.sort();
    Some(times)
}
