//! Animations: which generations they show, and how the camera moves.

use std::io::Write;
use std::time::Duration;

use hashlife_engine::{
    Behaviour, BigInt, BigUint, Control, IdentifyOptions, Mechanism, Point, Rect, Snapshot,
    Universe,
};
use num_integer::Integer;
use num_traits::{One, ToPrimitive};

use super::framing::{ANIMATION_SIZE, union};
use super::{RenderError, View};
use crate::camera::{Camera, extent};
use crate::gif_writer::GIF_BYTES_A_PIXEL;
use crate::image::{Image, reserve};
use crate::paint::Painter;
use crate::reel::{Container, Reel};

/// The most frames in an animation.
pub(crate) const MAX_FRAMES: u32 = 100_000;
const DEFAULT_FRAMES: u32 = 100;
/// The longest period that is looked for, to make an animation loop.
const MAX_LOOP_PERIOD: u32 = 4096;
/// Even the shortest animation follows a spaceship of up to this period. To look further would cost
/// many times as much as painting it.
const SHORT_ANIMATION_PERIOD: u32 = 128;
/// The most cells in a pattern whose period is looked for.
const MAX_LOOP_POPULATION: u32 = 100_000;
/// After so many frames, the colours of ages no longer depend on where the animation began.
const AGE_FRAMES: u32 = 256;

/// How the camera moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Motion {
    /// It stands where it sees every frame.
    Fixed,
    /// It fits each frame anew.
    Fit,
    /// It keeps one zoom, and moves with a spaceship or with the middle of any other pattern.
    Follow,
}

/// Which generations an animation shows.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Animation {
    /// By default one exact loop of an oscillator, a spaceship or a gun, and 100 frames of anything
    /// else. A gun's loop starts once its streams have left the picture.
    pub frames: Option<u32>,
    /// The generations from one frame to the next.
    pub step: BigUint,
    /// Double the time since the first frame with each frame: 0, 1, 2, 4, 8 steps and so on.
    pub exponential: bool,
    /// By default the camera fits an exponential animation, follows a spaceship, and is otherwise
    /// fixed. A region always starts in the picture, and only a spaceship moves it.
    pub motion: Option<Motion>,
    /// How long each frame shows.
    pub delay: Duration,
}

impl Default for Animation {
    fn default() -> Animation {
        let delay = Duration::from_millis(100);
        Animation {
            frames: None,
            step: BigUint::one(),
            exponential: false,
            motion: None,
            delay,
        }
    }
}

impl Animation {
    /// Refuses a number of frames that is past the limit.
    pub fn check(&self) -> Result<(), RenderError> {
        match self.frames {
            None | Some(1..=MAX_FRAMES) => Ok(()),
            _ => Err(RenderError::TooLarge(format!(
                "an animation has from 1 to {MAX_FRAMES} frames"
            ))),
        }
    }

    /// Shows each frame to `visit`, with the generations since the first. Only one is held at a time.
    pub(super) fn play(
        &self,
        universe: &mut Universe,
        frames: u32,
        control: &Control,
        mut visit: impl FnMut(&Snapshot, &BigUint) -> Result<(), RenderError>,
    ) -> Result<(), RenderError> {
        let mut elapsed = BigUint::ZERO;
        for frame in 0..frames {
            if frame > 0 {
                let step = if self.exponential && frame > 1 {
                    elapsed.clone()
                } else {
                    self.step.clone()
                };
                universe.advance_with(&step, control)?;
                elapsed += step;
            }
            control.scope(|| visit(&universe.try_snapshot()?, &elapsed))?;
        }
        Ok(())
    }
}

/// What a pattern that repeats from its first frame does.
struct Repetition {
    period: BigUint,
    /// `None` unless it is a spaceship.
    displacement: Option<Point>,
    /// For a gun, whole periods after which its streams run out of the picture.
    warm_up: Option<BigUint>,
}

impl Repetition {
    fn find(
        universe: &Universe,
        longest: u32,
        control: &Control,
    ) -> Result<Option<Repetition>, RenderError> {
        let start = control.scope(|| universe.try_snapshot())?;
        if *start.population() > MAX_LOOP_POPULATION.into() {
            return Ok(None);
        }
        let mut options = IdentifyOptions::default();
        options.config = universe.config().clone();
        options.max_generations = longest.into();
        options.details = false;
        let identity = start.identify(&options, control)?;
        let repeats = identity.since() == Some(start.generation())
            && identity.behaviour != Behaviour::Settles;
        if let [gun] = &identity.sources[..]
            && gun.mechanism == Mechanism::Gun
        {
            let laps = (identity.generation - start.generation()).div_ceil(&gun.period);
            return Ok(Some(Repetition {
                period: gun.period.clone(),
                displacement: None,
                warm_up: Some(laps * &gun.period),
            }));
        }
        let displacement = identity.displacement;
        Ok(identity
            .period
            .filter(|period| repeats && *period <= longest.into())
            .map(|period| Repetition {
                period,
                displacement,
                warm_up: None,
            }))
    }
}

/// What the camera does in one animation.
enum Track {
    Fixed,
    Fit,
    Centre,
    /// It moves `by` in `period` generations.
    Steady {
        by: Point,
        period: BigInt,
    },
}

impl Track {
    /// The room that a frame with `bounds` needs, as seen from the camera of the first frame.
    fn room(&self, bounds: &Rect, elapsed: &BigUint) -> Rect {
        let (width, height) = (bounds.width.clone(), bounds.height.clone());
        match self {
            Track::Fixed | Track::Fit => bounds.clone(),
            Track::Centre => Rect::new(0, 0, width, height),
            Track::Steady { by, period } => {
                let axis = |start: &BigInt, length: BigUint, by: &BigInt| {
                    let travelled = by * BigInt::from(elapsed.clone());
                    (
                        start - travelled.div_ceil(period),
                        length + u8::from(!travelled.is_multiple_of(period)),
                    )
                };
                let (x, width) = axis(&bounds.x, width, &by.x);
                let (y, height) = axis(&bounds.y, height, &by.y);
                Rect::new(x, y, width, height)
            }
        }
    }
}

impl View {
    /// Writes an animated GIF that starts at the universe's generation, and returns its number of
    /// frames. Each frame is written as soon as it is painted.
    pub fn write_gif(
        &self,
        universe: &mut Universe,
        animation: &Animation,
        control: &Control,
        out: impl Write,
    ) -> Result<u32, RenderError> {
        self.write_animation(universe, animation, Container::Gif, control, out)
    }

    /// As [`write_gif`](Self::write_gif), in any kind of file.
    pub fn write_animation(
        &self,
        universe: &mut Universe,
        animation: &Animation,
        container: Container,
        control: &Control,
        out: impl Write,
    ) -> Result<u32, RenderError> {
        container.check()?;
        animation.check()?;
        self.check()?;
        let repetition = match self.period_sought(animation) {
            Some(longest) => Repetition::find(universe, longest, control)?,
            None => None,
        };
        // A gun is a loop only to a camera that stands still, and if no frames were asked for.
        let stands = matches!(animation.motion, None | Some(Motion::Fixed));
        let guns_loop = stands && animation.frames.is_none() && !animation.exponential;
        let repetition = repetition.filter(|r| r.warm_up.is_none() || guns_loop);
        let warm_up = repetition.as_ref().and_then(|r| r.warm_up.clone());
        let lap = repetition.as_ref().filter(|_| !animation.exponential);
        let lap = lap.and_then(|r| (&r.period / r.period.gcd(&animation.step)).to_u32());
        let track = self.track(animation, repetition.as_ref());
        let sails_away =
            repetition.is_some_and(|r| r.displacement.is_some()) && matches!(track, Track::Fixed);
        let lap = lap.filter(|_| !sails_away);
        let frames = animation.frames.or(lap).unwrap_or(DEFAULT_FRAMES);

        let first = self.first_camera(universe, animation, frames, &track, control)?;
        universe.advance_with(&warm_up.unwrap_or_default(), control)?;
        let painting = Painter::bytes(&first, &self.style);
        let _memory = reserve(universe.config(), first.size(), GIF_BYTES_A_PIXEL, painting)?;
        let mut image = Image::new(first.size().0, first.size().1)?;
        let mut reel = Reel::new(container, out, &image, animation.delay)?;
        let mut painter = Painter::default();
        // Ages carry over from frame to frame, so a loop closes only after some unrecorded laps.
        let mut unrecorded = lap
            .filter(|_| self.style.ages)
            .map_or(0, |lap| AGE_FRAMES.next_multiple_of(lap));
        let mut camera = first.clone();
        animation.play(universe, unrecorded + frames, control, |cells, elapsed| {
            self.aim(&mut camera, &first, &track, cells, elapsed);
            painter.try_paint(cells, &camera, &self.style, image.pixels_mut())?;
            match unrecorded {
                0 => reel.frame(&image)?,
                _ => unrecorded -= 1,
            }
            Ok(())
        })?;
        reel.finish()?;
        Ok(frames)
    }

    /// The longest period that the animation has a use for, if it has one for any.
    pub(super) fn period_sought(&self, animation: &Animation) -> Option<u32> {
        let frames = match (animation.frames, animation.motion) {
            (Some(_), Some(Motion::Fixed | Motion::Fit)) => return None,
            (Some(frames), None) if !self.style.ages => frames,
            _ => return Some(MAX_LOOP_PERIOD),
        };
        // All that is left to know is whether to follow a spaceship, which a region does not.
        let span = (&animation.step * frames).to_u32();
        let span = span.filter(|_| !animation.exponential).unwrap_or(u32::MAX);
        (self.region.is_none()).then(|| span.clamp(SHORT_ANIMATION_PERIOD, MAX_LOOP_PERIOD))
    }

    fn track(&self, animation: &Animation, repetition: Option<&Repetition>) -> Track {
        let steady = repetition.and_then(|r| {
            Some(Track::Steady {
                by: r.displacement.clone()?,
                period: r.period.clone().into(),
            })
        });
        match (animation.motion, steady) {
            (Some(Motion::Follow), Some(steady)) => steady,
            _ if self.region.is_some() => Track::Fixed,
            (None, Some(steady)) => steady,
            (Some(Motion::Follow), None) if repetition.is_none() => Track::Centre,
            (Some(Motion::Fit), _) => Track::Fit,
            (None, None) if animation.exponential => Track::Fit,
            _ => Track::Fixed,
        }
    }

    /// Rehearses the animation, if the camera needs to know how much room it takes.
    fn first_camera(
        &self,
        universe: &mut Universe,
        animation: &Animation,
        frames: u32,
        track: &Track,
        control: &Control,
    ) -> Result<Camera, RenderError> {
        let start = control.scope(|| universe.try_snapshot())?;
        let lattice = self.lattice(&start);
        let mut extent = start
            .bounds()
            .map(|bounds| track.room(bounds, &BigUint::ZERO));
        if matches!(track, Track::Fit) {
            let sized = View {
                size: self.size.or(Some(ANIMATION_SIZE)),
                ..self.clone()
            };
            return sized.camera(
                &self.subject(&start, extent.as_ref()),
                lattice,
                ANIMATION_SIZE,
            );
        }
        let whole_grid = start
            .rule()
            .grid()
            .is_some_and(|grid| grid.width() > 0 && grid.height() > 0);
        if self.region.is_none() && !whole_grid {
            animation.play(universe, frames, control, |cells, elapsed| {
                if let (Some(extent), Some(bounds)) = (&mut extent, cells.bounds()) {
                    *extent = union(extent, &track.room(bounds, elapsed));
                }
                Ok(())
            })?;
            universe.restore(&start)?;
        }
        self.camera(
            &self.subject(&start, extent.as_ref()),
            lattice,
            ANIMATION_SIZE,
        )
    }

    fn aim(
        &self,
        camera: &mut Camera,
        first: &Camera,
        track: &Track,
        cells: &Snapshot,
        elapsed: &BigUint,
    ) {
        match (track, cells.bounds()) {
            (Track::Steady { by, period }, _) => {
                let elapsed = BigInt::from(elapsed.clone());
                *camera = first.clone();
                camera.shift(&Point::new(&by.x * &elapsed, &by.y * &elapsed), period);
            }
            (Track::Fit, Some(bounds)) => {
                let extent = extent(camera.lattice(), bounds);
                let fitted = || self.zoom_to_fit(&extent, camera.size());
                camera.set_zoom(self.zoom.unwrap_or_else(fitted));
                camera.centre_on(bounds);
            }
            (Track::Centre, Some(bounds)) => camera.centre_on(bounds),
            _ => {}
        }
    }
}
