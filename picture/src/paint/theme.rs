//! The dark and the light set of colours.

use std::{fmt, str::FromStr};

use hashlife_engine::Rule;

use super::Palette;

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
    pub fn background(self) -> u32 {
        self.pick(0x0e1117, 0xfcfcfa)
    }

    /// The colour of live cells under a two-state rule, as `0x00RRGGBB`.
    pub fn foreground(self) -> u32 {
        self.pick(0xeaf2ff, 0x16202e)
    }
}

/// The colours of a theme that are not those of the cells of a two-state rule.
pub trait ThemeColors: Copy {
    /// One of two values, by the theme.
    fn pick(self, dark: Color, light: Color) -> Color;

    /// The colour of one state of a rule.
    fn state(self, rule: &Rule, state: u8) -> Color;

    /// The colour of what lies beyond a bounded grid.
    fn outside(self) -> Color;

    /// The colour of what stands out: borders and the lines of a chart.
    fn accent(self) -> Color {
        self.pick(0x4cb2ff, 0x0b6bcb)
    }

    /// The colour of a selection, which no theme gives to cells.
    fn selection(self) -> Color {
        self.pick(0x5cf0a0, 0x0a9150)
    }
}

impl ThemeColors for Theme {
    fn pick(self, dark: Color, light: Color) -> Color {
        match self {
            Theme::Dark => dark,
            Theme::Light => light,
        }
    }

    fn state(self, rule: &Rule, state: u8) -> Color {
        Palette::new(self, rule).state(state)
    }

    fn outside(self) -> Color {
        mix(self.background(), self.foreground(), 0.13)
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
