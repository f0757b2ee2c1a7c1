//! The bar of time controls, and the status line.

use hashlife_engine::BigUint;
use hashlife_explorer::{Action, Group, Pace, words};
use hashlife_picture::internal::Area;

use super::fonts::Font;
use super::graph::heights;
use super::target::Target;
use super::toolbar::buttons;
use super::widgets::{BUTTON, Ui};

const MARGIN: i32 = 5;
const TRANSPORT_HEIGHT: i32 = 40;
const STATUS_HEIGHT: i32 = 26;
pub(super) const BOTTOM_HEIGHT: i32 = TRANSPORT_HEIGHT + STATUS_HEIGHT;
/// A slider's track stops this far short of each end, to leave room for the knob.
const KNOB: i32 = 7;
/// The step slider's powers of two: every one at first, since those differ most to the eye.
const STEPS: [u64; 22] = [
    0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 20, 24, 28, 32, 40, 48, 64, 80, 100,
];

/// How far along a slider in `area` the column `x` is, from 0 to 1.
pub(crate) fn along_slider(area: Area, x: i32) -> f64 {
    (f64::from(x - area.x - KNOB) / f64::from((area.width - 2 * KNOB).max(1))).clamp(0.0, 1.0)
}

fn notch_at<T: Copy>(notches: &[T], along: f64) -> T {
    notches[(along * (notches.len() - 1) as f64).round() as usize]
}

/// How far along `notches` the last that is at most `value` is.
fn along_notches<T: Ord>(notches: &[T], value: T) -> f64 {
    let notch = notches.partition_point(|notch| *notch <= value).max(1) - 1;
    notch as f64 / (notches.len() - 1) as f64
}

pub(crate) fn step_at(along: f64) -> BigUint {
    BigUint::from(1u32) << notch_at(&STEPS, along)
}

pub(crate) fn rate_at(along: f64) -> u32 {
    notch_at(&Pace::RATES, along)
}

impl Ui<'_> {
    pub fn transport(&mut self) {
        let bar = Area::new(0, self.picture.bottom(), self.window.width, BOTTOM_HEIGHT);
        self.bar(bar, bar.y);
        let (mut x, y) = (MARGIN, bar.y + MARGIN + 1);
        for action in buttons(Group::Time) {
            self.action_button(action, Area::new(x, y, BUTTON, BUTTON));
            x += BUTTON;
        }
        let (pace, dim) = (self.explorer.pace(), self.colors.dim);
        let label = |ui: &mut Ui, text, x| {
            ui.surface
                .text(Font::SMALL, text, x + 10, y + BUTTON / 2, dim)
                + 4
        };
        let step = Area::new(
            label(self, "Step", x),
            y,
            (bar.width / 8).clamp(60, 200),
            BUTTON,
        );
        if self.slider(
            Target::Step,
            step,
            along_notches(&STEPS, pace.step().bits() - 1),
        ) {
            let text = format!("Generations a step: {}", words::count(pace.step()));
            self.tooltip = Some((text, self.keys_for([Action::Slower, Action::Faster]), step));
        }
        let rate = Area::new(
            label(self, "Rate", step.right()),
            y,
            step.width * 2 / 3,
            BUTTON,
        );
        if self.slider(Target::Rate, rate, along_notches(&Pace::RATES, pace.rate())) {
            let text = format!("Steps a second: {}", pace.rate());
            self.tooltip = Some((
                text,
                self.keys_for([Action::FewerSteps, Action::MoreSteps]),
                rate,
            ));
        }
        x = label(self, "Time", rate.right());
        if bar.width - x > 60 {
            self.timeline(Area::new(x, y, bar.width - x - MARGIN, BUTTON));
        }
    }

    pub fn status_line(&mut self) {
        let (colors, middle) = (self.colors, self.window.bottom() - STATUS_HEIGHT / 2 - 1);
        let mut right = self.window.width - 10;
        let cell = self.explorer.describe_cell();
        let status = self.explorer.status();

        // The rule may be cut short, but nothing before it.
        let width = |(label, value, _): &(&str, String, Action)| {
            self.surface.fonts.width(Font::SMALL, label)
                + self.surface.fonts.width(Font::BODY, value)
                + 21
        };
        let needed = status[..4].iter().map(width).sum::<i32>() + 90;
        if let Some(cell) = cell {
            // A state's name may be cut short too.
            let cell = self
                .surface
                .fonts
                .fitted(Font::BODY, &cell, right - needed - 40);
            if right - needed > 90 {
                right = self
                    .surface
                    .text_before(Font::BODY, &cell, right, middle, colors.text);
                right =
                    self.surface
                        .text_before(Font::SMALL, "Cell", right - 5, middle, colors.dim)
                        - 14;
            }
        }

        let mut x = 12;
        for (label, value, action) in status {
            let start = x;
            x = self.surface.text(Font::SMALL, label, x, middle, colors.dim) + 5;
            let value = self.surface.fonts.fitted(Font::BODY, &value, right - x);
            let area = Area::new(
                start,
                middle - 10,
                x - start + self.surface.fonts.width(Font::BODY, &value),
                22,
            );
            let hovered = self.target(Target::Action(action), area);
            x = self.surface.text(
                Font::BODY,
                &value,
                x,
                middle,
                if hovered { colors.accent } else { colors.text },
            ) + 16;
            if hovered {
                self.explain(action, area);
            }
        }
    }

    /// Draws a slider whose knob is `along` it, and says whether the mouse is on it.
    fn slider(&mut self, target: Target, area: Area, along: f64) -> bool {
        let middle = area.y + area.height / 2;
        let track = Area::new(area.x + KNOB, middle - 2, area.width - 2 * KNOB, 4);
        let width = (f64::from(track.width) * along) as i32;
        self.surface.rounded(track, 2, self.colors.edge);
        self.surface
            .rounded(Area { width, ..track }, 2, self.colors.accent);
        let knob = Area::new(area.x + width, middle - KNOB, 2 * KNOB, 2 * KNOB);
        self.surface.rounded(knob, KNOB, self.colors.accent);
        self.target(target, area)
    }

    /// The population over the whole history, with the present marked.
    fn timeline(&mut self, area: Area) {
        let (colors, moments) = (self.colors, &self.explorer.frame().timeline);
        self.boxed(area, colors.well, colors.edge);
        let track = Area::new(
            area.x + KNOB,
            area.y + 4,
            area.width - 2 * KNOB,
            area.height - 7,
        );
        if moments.len() < 2 {
            self.target(Target::Nothing, area);
            return self.surface.centred(
                Font::SMALL,
                "Run, then drag here to go back",
                track,
                colors.dim,
            );
        }
        self.curve(&heights(moments.iter()).0, track, colors.dim);
        let x = track.x
            + (self.explorer.document().timeline_position() * f64::from(track.width - 1)).round()
                as i32;
        self.surface.rounded(
            Area::new(x - 2, area.y + 2, 5, area.height - 4),
            2,
            colors.accent,
        );
        if let (true, Some((x, _))) = (self.target(Target::Timeline, area), self.mouse) {
            let generation = words::count(
                &self
                    .explorer
                    .document()
                    .generation_at(along_slider(area, x)),
            );
            self.tooltip = Some((
                format!("Generation {generation}"),
                String::new(),
                Area {
                    x,
                    width: 1,
                    ..area
                },
            ));
        }
    }
}
