//! Whether a tab is running, and how fast: the generations in a step, and the steps in a second.

use std::time::Duration;

use hashlife_engine::BigUint;
use hashlife_engine::internal::{ViewScript, Waypoint};
use hashlife_picture::internal::step_for_zoom;

use crate::protocol::{Command, Gesture};
use crate::words;

/// Hyperspeed doubles the step at most this often, so that the eye can follow.
const DOUBLING_INTERVAL: Duration = Duration::from_millis(120);
/// Doubling stops at a step of this many bits, short of the deepest tree.
const MAX_STEP_BITS: u64 = 200_000;

pub struct Pace {
    step: BigUint,
    /// From 1 to `FULL_RATE`.
    rate: u32,
    hyperspeed: bool,
    follows_zoom: bool,
    /// While it is running, the gesture that the run's steps are undone in.
    run: Option<Gesture>,
    /// When the run's last step was due.
    stepped: Option<Duration>,
    /// When hyperspeed last doubled the step.
    doubled: Duration,
    /// A generation at which the pattern's file asks for a pause.
    stop_at: Option<BigUint>,
    /// A generation at which the file asks to start again.
    loop_at: Option<BigUint>,
}

impl Pace {
    /// A step for every frame.
    pub const FULL_RATE: u32 = 60;
    /// The rates that the keys and the slider stop at.
    pub const RATES: [u32; 7] = [1, 2, 4, 8, 15, 30, Pace::FULL_RATE];

    /// The pace that a file asks for, whose first generation is `start`.
    pub(super) fn of(script: &ViewScript, start: &BigUint) -> Pace {
        let mut pace = Pace {
            step: 1_u8.into(),
            rate: Pace::FULL_RATE,
            hyperspeed: false,
            follows_zoom: false,
            run: None,
            stepped: None,
            doubled: Duration::ZERO,
            stop_at: None,
            loop_at: None,
        };
        pace.take_step_and_rate(&script.start);
        pace.take_limits(script, &script.start, start);
        pace
    }

    /// Sets where a run stops and loops. What `view` says overrides the script as a whole.
    pub(super) fn take_limits(&mut self, script: &ViewScript, view: &Waypoint, start: &BigUint) {
        let after = |generations: Option<u64>| generations.map(|n| start + n);
        self.stop_at = after(view.stop.unwrap_or(script.stop));
        self.loop_at = after(view.loop_at.unwrap_or(script.loop_at));
    }

    /// Takes the step and the rate of one of a script's views.
    pub(super) fn take_step_and_rate(&mut self, view: &Waypoint) {
        self.set_step(view.step.unwrap_or(1).into());
        self.set_rate((view.steps_per_second).map_or(Pace::FULL_RATE, |rate| rate.round() as u32));
    }

    pub fn follows_zoom(&self) -> bool {
        self.follows_zoom
    }

    pub(super) fn set_follows_zoom(&mut self, on: bool) {
        self.follows_zoom = on;
        self.hyperspeed = false;
    }

    /// If the step follows the zoom, sets it to suit this one.
    pub(super) fn follow_zoom(&mut self, zoom: f64) {
        if self.follows_zoom {
            self.step = step_for_zoom(zoom.max(-(MAX_STEP_BITS as f64)));
        }
    }

    /// The gesture of the run, if there is one.
    pub(super) fn run(&self) -> Option<Gesture> {
        self.run
    }

    /// How far a run may go from `generation` towards `goal`, before the file asks for a pause.
    pub(super) fn until_stop(&self, generation: &BigUint, goal: BigUint) -> BigUint {
        let stop = self.stop_at.clone().filter(|stop| stop > generation);
        stop.into_iter().fold(goal, Ord::min)
    }

    pub fn step(&self) -> &BigUint {
        &self.step
    }

    pub fn rate(&self) -> u32 {
        self.rate
    }

    pub fn is_running(&self) -> bool {
        self.run.is_some()
    }

    pub fn is_hyperspeed(&self) -> bool {
        self.hyperspeed
    }

    /// The step as `2^20` or `1,000`, with the rate if it is not the full one.
    pub fn describe(&self) -> String {
        let step = match self.step.bits() {
            bits if bits > 7 && self.step.count_ones() == 1 => format!("2^{}", bits - 1),
            _ => words::count(&self.step),
        };
        match self.rate {
            Pace::FULL_RATE => step,
            rate => format!("{step} at {rate}/s"),
        }
    }

    pub(super) fn set_step(&mut self, step: BigUint) {
        self.step = step.max(1u32.into());
        self.hyperspeed = false;
        self.follows_zoom = false;
    }

    pub(super) fn set_rate(&mut self, rate: u32) {
        self.rate = rate.clamp(1, Pace::FULL_RATE);
    }

    /// To the next of `RATES`, up or down.
    pub(super) fn change_rate(&mut self, up: bool) {
        let mut rates = Pace::RATES.into_iter();
        let next = match up {
            true => rates.find(|&rate| rate > self.rate),
            false => rates.rfind(|&rate| rate < self.rate),
        };
        self.rate = next.unwrap_or(self.rate);
    }

    /// Doubles the step. At a step of one, this and `slower` change the rate first, since there is no
    /// smaller step.
    pub(super) fn faster(&mut self) {
        self.follows_zoom = false;
        if self.step.bits() == 1 && self.rate < Pace::FULL_RATE {
            self.change_rate(true);
        } else if self.step.bits() < MAX_STEP_BITS {
            self.step <<= 1;
        }
    }

    pub(super) fn slower(&mut self) {
        if self.step.bits() == 1 {
            self.change_rate(false);
        }
        self.set_step(&self.step >> 1);
    }

    pub(super) fn set_hyperspeed(&mut self, on: bool) {
        self.hyperspeed = on;
    }

    pub(super) fn start(&mut self, gesture: Gesture) {
        self.run = Some(gesture);
        self.stepped = None;
    }

    /// True if there was a run.
    pub(super) fn pause(&mut self) -> bool {
        self.run.take().is_some()
    }

    /// As `pause`, and ends hyperspeed too.
    pub(super) fn halt(&mut self) -> bool {
        self.hyperspeed = false;
        self.pause()
    }

    /// Pauses a run that has come to where its file asks for that. True if it has.
    pub(super) fn stops_at(&mut self, generation: &BigUint) -> bool {
        self.stop_at.as_ref() == Some(generation) && self.pause()
    }

    /// What a run that is at `generation` does next, if it is time for anything.
    pub(super) fn next(
        &mut self,
        now: Duration,
        generation: &BigUint,
    ) -> Option<(Gesture, Command)> {
        let run = self.run?;
        let interval = Duration::from_secs(1) / self.rate;
        let due = self.stepped.map_or(1, |then| {
            now.saturating_sub(then).div_duration_f32(interval) as u32
        });
        self.stepped = match (due, self.stepped) {
            _ if self.rate == Pace::FULL_RATE => Some(now),
            (0, _) => return None,
            // Counting from when the step was due keeps the rate true, whenever the frames fall.
            (1, Some(stepped)) => Some(stepped + interval),
            _ => Some(now),
        };
        if self.loop_at.as_ref() == Some(generation) {
            return Some((run, Command::Reset));
        }
        if self.hyperspeed && now >= self.doubled + DOUBLING_INTERVAL {
            self.doubled = now;
            self.faster();
        }
        let mut step = self.step.clone();
        let mut most = due.max(1);
        let limits = [&self.stop_at, &self.loop_at].into_iter().flatten();
        if let Some(limit) = limits.filter(|limit| *limit > generation).min() {
            step = step.min(limit - generation);
            most = most.min(u32::try_from((limit - generation) / &step).unwrap_or(most));
        }
        Some((run, Command::Advance { step, most }))
    }
}
