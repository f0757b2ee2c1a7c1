//! Films in which the camera travels. They are painted frame by frame, however long each one takes.

mod plans;

use std::io::Write;
use std::time::Duration;

use hashlife_engine::internal::{Look, ViewScript};
use hashlife_engine::{BigUint, Error, Snapshot};

use crate::Style;
use crate::camera::{Camera, Flight, Turner, ease};
use crate::gif_writer::GIF_BYTES_A_PIXEL;
use crate::image::{Image, reserve};
use crate::overlay::Overlay;
use crate::paint::{Painter, Palette, rule_lines};
use crate::reel::{Container, Reel};
use crate::render::{MAX_FRAMES, RenderError};
use crate::tour::{Playback, generations_since, step_for_zoom, track};
pub use plans::Stop;

/// Text has one pixel to a point in a picture of up to this many rows, and grows with a taller one.
const PLAIN_ROWS: f64 = 720.0;
/// On the way to a given generation, each frame is rounded to one of at most 2^`TIME_BITS` evenly
/// spaced generations. The steps then have few sizes, and Hashlife reuses its results.
const TIME_BITS: u64 = 10;

/// Gives the cells of any generation from the film's first on.
pub type CellsAt<'a> = &'a mut dyn FnMut(&BigUint) -> Result<Snapshot, Error>;

/// What a film shows. Its `plan` methods say where the camera goes.
#[derive(Clone, Debug)]
pub struct Film {
    /// The colours and grid lines.
    pub style: Style,
    /// Frames a second.
    pub rate: u32,
    /// Generations a frame, in place of those that the plan would choose.
    pub step: Option<BigUint>,
    /// In place of the script's colours and lines, in a film that does not play its waypoints.
    pub look: Option<Look>,
    /// Whether the script's `TRACK` moves the camera in flights. It does between the script's own
    /// points of interest.
    is_tracking: bool,
    /// Gives the size and the lattice.
    screen: Camera,
    script: ViewScript,
    /// The generation that the script counts from.
    script_start: BigUint,
    first_generation: BigUint,
    scenes: Vec<Scene>,
}

#[derive(Clone, Debug)]
enum Scene {
    Flight {
        flight: Box<Flight>,
        frames: u32,
        time: Time,
        caption: String,
    },
    /// The script's waypoints. The camera is the default for any zoom or position that they leave out.
    Waypoints(Camera),
}

/// How the generations go by in a scene.
#[derive(Clone, Debug)]
enum Time {
    /// So many generations a frame.
    Step(BigUint),
    /// The step suits a zoom that goes from one value to another.
    WithZoom(f64, f64),
    /// It ends at this generation. If that is an earlier one, it starts there too.
    Until(BigUint),
}

impl Time {
    /// The generation of the last of so many frames, in a scene that began at `start`.
    fn end(&self, frames: u32, start: &BigUint) -> BigUint {
        (1..=frames).fold(start.clone(), |last, frame| {
            self.at(frame, frames, start, &last)
        })
    }

    /// The generation of `frame`, from 1 to `frames`. The scene began at `start`, and the frame before
    /// is at `last`.
    fn at(&self, frame: u32, frames: u32, start: &BigUint, last: &BigUint) -> BigUint {
        match self {
            Time::Step(step) => last + step,
            Time::WithZoom(from, to) => {
                last + step_for_zoom(
                    from + (to - from) * ease(f64::from(frame) / f64::from(frames)),
                )
            }
            Time::Until(end) if end <= start || frame == frames => end.clone(),
            Time::Until(end) => {
                let way = end - start;
                let coarse = way.bits().saturating_sub(TIME_BITS);
                start + ((way * frame / frames) >> coarse << coarse)
            }
        }
    }
}

/// One frame, before it is painted.
struct Shot<'a> {
    cells: Snapshot,
    camera: Camera,
    look: Look,
    caption: &'a str,
}

impl Film {
    /// The frames a second, unless others are asked for. A GIF can state this rate exactly.
    pub const RATE: u32 = 25;

    /// An empty film of the size and lattice of `screen`. The script counts from `script_start`.
    pub fn new(screen: &Camera, script: ViewScript, script_start: BigUint) -> Film {
        Film {
            style: Style::default(),
            rate: Film::RATE,
            step: None,
            look: None,
            is_tracking: false,
            screen: screen.clone(),
            script,
            first_generation: script_start.clone(),
            script_start,
            scenes: Vec::new(),
        }
    }

    /// Writes every frame as soon as it is painted, and returns their number.
    pub fn write(
        &self,
        cells_at: CellsAt,
        container: Container,
        out: impl Write,
    ) -> Result<u32, RenderError> {
        let frames = self
            .scenes
            .iter()
            .map(|scene| u64::from(self.frames_in(scene)));
        let frames = u32::try_from(frames.sum::<u64>()).unwrap_or(u32::MAX);
        if frames > MAX_FRAMES {
            return Err(RenderError::TooLarge(format!(
                "a film has at most {MAX_FRAMES} frames, and this one would have more"
            )));
        }
        let (width, height) = self.screen.size();
        let config = cells_at(&self.first_generation)?.config().clone();
        let painter_bytes = Painter::bytes(&self.screen, &self.style);
        let _memory = reserve(&config, (width, height), GIF_BYTES_A_PIXEL, painter_bytes)?;
        let mut turning_memory = config.reserve(0)?;
        let mut image = Image::new(width, height)?;
        let mut reel = Reel::new(container, out, &image, Duration::from_secs(1) / self.rate)?;
        let mut painter = Painter::default();
        painter.stretches = true;
        let mut turner = Turner::default();
        self.shoot(cells_at, &mut |shot| {
            let palette = Palette::with_look(self.style.theme, shot.cells.rule(), &shot.look);
            let mut overlay = Overlay::new(
                &shot.camera,
                &palette,
                (f64::from(height) / PLAIN_ROWS).max(1.0),
            );
            overlay.add_annotations(&self.script, &shot.cells, &self.script_start);
            overlay.add_scale_bar();
            overlay.add_caption(shot.caption, &shot.look);
            painter.look = shot.look;
            // The turner keeps its largest picture.
            let turning_bytes = Turner::upright_for(&shot.camera).map_or(0, |upright| {
                let (width, height) = upright.size();
                4 * u64::from(width) * u64::from(height) + Painter::bytes(&upright, &self.style)
            });
            if turning_bytes > turning_memory.bytes() {
                turning_memory.resize(turning_bytes)?;
            }
            turner.paint(&shot.camera, image.pixels_mut(), |camera, pixels| {
                let painted = painter.try_paint(&shot.cells, camera, &self.style, pixels);
                painted.map(|()| rule_lines(camera, &palette, pixels))
            })?;
            overlay.paint(image.pixels_mut());
            Ok(reel.frame(&image)?)
        })?;
        reel.finish()?;
        Ok(frames)
    }

    fn frames_of(&self, seconds: f64) -> u32 {
        ((seconds * f64::from(self.rate)).round() as u32).max(1)
    }

    fn frames_in(&self, scene: &Scene) -> u32 {
        match scene {
            Scene::Flight { frames, .. } => *frames,
            Scene::Waypoints(_) => self
                .frames_of(Playback::of(&self.script).seconds())
                .saturating_add(1),
        }
    }

    /// The generation of the last frame so far.
    fn last_generation(&self) -> BigUint {
        let mut generation = self.first_generation.clone();
        for scene in &self.scenes {
            if let Scene::Flight { frames, time, .. } = scene {
                generation = time.end(*frames, &generation);
            }
        }
        generation
    }

    /// Gives `show` every frame of every scene, in order.
    fn shoot(
        &self,
        cells_at: CellsAt,
        show: &mut dyn FnMut(Shot) -> Result<(), RenderError>,
    ) -> Result<(), RenderError> {
        let script = &self.script;
        let playback = Playback::of(script);
        let mut generation = self.first_generation.clone();
        for scene in &self.scenes {
            let start = generation.clone();
            let frames = self.frames_in(scene);
            for frame in 1..=frames {
                let shot = match scene {
                    Scene::Flight {
                        flight,
                        time,
                        caption,
                        ..
                    } => {
                        generation = time.at(frame, frames, &start, &generation);
                        let cells = cells_at(&generation)?;
                        let mut camera = flight.at(f64::from(frame) / f64::from(frames));
                        if self.is_tracking {
                            track(
                                script,
                                &mut camera,
                                generations_since(&self.script_start, &cells),
                            );
                        }
                        Shot {
                            cells,
                            camera,
                            look: (self.look.clone()).unwrap_or_else(|| script.look(&script.start)),
                            caption,
                        }
                    }
                    Scene::Waypoints(usual) => {
                        let seconds =
                            playback.seconds() * f64::from(frame - 1) / f64::from(frames - 1);
                        let view = playback.heading_for(script, seconds);
                        let cells = cells_at(&(&start + playback.generation(seconds)))?;
                        Shot {
                            camera: playback.camera(
                                script,
                                seconds,
                                usual,
                                &cells,
                                &self.script_start,
                            ),
                            cells,
                            look: script.look(view),
                            caption: &view.caption,
                        }
                    }
                };
                show(shot)?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use hashlife_engine::internal::view_script;
    use hashlife_engine::{Pattern, ReadOptions};

    use super::*;

    #[test]
    fn a_tour_keeps_up_with_a_tracked_glider() {
        for views in [
            "T 400",
            "X 0 Y 0 T 400",
            "AUTOFIT T 400",
            "POI X 1 POIT 400",
        ] {
            for first in [0_u32, 200] {
                let text =
                    format!("#C [[ ZOOM 8 TRACK 0.25 0.25 {views} ]]\nx = 3, y = 3\nbo$2bo$3o!");
                let pattern =
                    Pattern::from_bytes(text.as_bytes(), "glider", &ReadOptions::default())
                        .unwrap();
                let glider = pattern.universe.try_snapshot().unwrap();
                let cells_at = &mut |generation: &BigUint| glider.advance(generation.clone());
                let script = view_script(&pattern).clone();
                let mut film = Film::new(&Camera::new(80, 80), script, BigUint::ZERO);
                let start = cells_at(&first.into()).unwrap();
                film.plan_tour(&start, None, cells_at).unwrap();
                let mut last = BigUint::ZERO;
                let check = &mut |shot: Shot| {
                    let area = shot.camera.area_of(shot.cells.bounds().unwrap());
                    last = shot.cells.generation().clone();
                    assert_eq!(area.within(shot.camera.frame()), area, "{views} at {last}");
                    Ok(())
                };
                film.shoot(cells_at, check).unwrap();
                assert!(last >= (first + 400).into());
            }
        }
    }
}
