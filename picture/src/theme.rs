//! The colours of cells.

use std::{fmt, str::FromStr};

use hashlife_engine::Rule;

use crate::ages::NEWBORN;

/// `0x00RRGGBB`.
pub type Color = u32;

/// A set of colours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Theme {
    /// Light cells on near-black.
    #[default]
    Dark,
    /// Dark cells on near-white.
    Light,
}

impl Theme {
    /// The colour of dead cells, as `0x00RRGGBB`.
    #[doc(hidden)]
    pub fn background(self) -> u32 {
        self.pick(0x0e1117, 0xfcfcfa)
    }

    /// The colour of live cells under a two-state rule, as `0x00RRGGBB`.
    #[doc(hidden)]
    pub fn foreground(self) -> u32 {
        self.pick(0xeaf2ff, 0x16202e)
    }

    /// The colour of what lies beyond a bounded grid.
    #[doc(hidden)]
    pub fn outside(self) -> Color {
        mix(self.background(), self.foreground(), 0.13)
    }

    /// The colour of what stands out: borders and the lines of a chart.
    #[doc(hidden)]
    pub fn accent(self) -> Color {
        self.pick(0x4cb2ff, 0x0b6bcb)
    }

    /// One of two colours, by the theme.
    #[doc(hidden)]
    pub fn pick(self, dark: Color, light: Color) -> Color {
        match self {
            Theme::Dark => dark,
            Theme::Light => light,
        }
    }

    /// The colour of one state: the rule's own where it has one that shows on the background.
    #[doc(hidden)]
    pub fn state(self, rule: &Rule, state: u8) -> Color {
        if state == 0 {
            return self.background();
        }
        if rule.states() == 2 {
            return self.foreground();
        }
        let Some([r, g, b]) = rule.color(state) else {
            let along = f32::from(state - 1) / f32::from(rule.states() - 2);
            let ramp = [self.foreground(), self.accent(), 0x8a4fd8, 0xd8456b];
            return gradient(&ramp, along);
        };
        let color = u32::from_be_bytes([0, r, g, b]);
        let contrast = (luminance(color) - luminance(self.background())).abs();
        if contrast < 0.05 {
            mix(color, self.foreground(), self.pick(25, 90) as f32 / 100.0)
        } else if contrast < 0.25 && self == Theme::Light {
            mix(color, self.foreground(), 0.25)
        } else {
            color
        }
    }

    /// Colours by state.
    pub(crate) fn states(self, rule: &Rule) -> [Color; 256] {
        let last = (rule.states() - 1) as usize;
        std::array::from_fn(|state| self.state(rule, state.min(last) as u8))
    }

    /// Colours by the engine's shade of density, spread over the shades that can occur at `shrink`.
    pub(crate) fn densities(self, shrink: u32) -> [Color; 256] {
        let sparsest = 255.0 - 16.0 * shrink.min(8) as f32;
        // Life is rarely more than half full, so the brightest colour comes before a full square.
        let densest = 247.0;
        // At small shrinks one cell is a good part of its square, and starts up the ramp.
        let floor = 0.7 / shrink.max(1) as f32;
        let ramp = [
            self.pick(0x4070cc, 0x7fa3d8),
            self.accent(),
            self.foreground(),
        ];
        std::array::from_fn(|shade| match shade {
            0 => self.background(),
            _ => {
                let along = ((shade as f32 - sparsest) / (densest - sparsest)).max(0.0);
                gradient(&ramp, floor + (1.0 - floor) * along.powf(1.5))
            }
        })
    }

    /// Colours by age: trails below `NEWBORN`, live cells from it up.
    pub(crate) fn ages(self) -> [Color; 256] {
        let trail = self.pick(0x5a2a78, 0xe9c2dc);
        let live = [
            self.pick(0xfff6c8, 0xe8590c),
            self.pick(0xffa53d, 0xc2255c),
            self.accent(),
        ];
        let newborn = f32::from(NEWBORN);
        std::array::from_fn(|age| match age as f32 {
            age if age < newborn => mix(self.background(), trail, age / newborn),
            age => gradient(&live, ((age - newborn) / 48.0).sqrt()),
        })
    }
}

impl fmt::Display for Theme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Theme::Dark => "dark",
            Theme::Light => "light",
        })
    }
}

impl FromStr for Theme {
    type Err = String;

    fn from_str(name: &str) -> Result<Theme, String> {
        [Theme::Dark, Theme::Light]
            .into_iter()
            .find(|theme| theme.to_string().eq_ignore_ascii_case(name.trim()))
            .ok_or_else(|| format!("there is no theme {name:?}: use dark or light"))
    }
}

/// The colour that is `amount` of the way from `from` to `to`.
pub fn mix(from: Color, to: Color, amount: f32) -> Color {
    let weight = (amount * 256.0) as u32;
    let blend = |mask: u32| (((from & mask) * (256 - weight) + (to & mask) * weight) >> 8) & mask;
    blend(0xff00ff) | blend(0x00ff00)
}

fn gradient(stops: &[Color], along: f32) -> Color {
    let position = along.clamp(0.0, 1.0) * (stops.len() - 1) as f32;
    let stop = (position as usize).min(stops.len() - 2);
    mix(stops[stop], stops[stop + 1], position - stop as f32)
}

fn luminance(color: Color) -> f32 {
    let [_, r, g, b] = color.to_be_bytes().map(f32::from);
    (0.3 * r + 0.59 * g + 0.11 * b) / 255.0
}
