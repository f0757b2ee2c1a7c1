//! The colours of one rule's cells: those of the pattern's script, or else the rule's own, or else
//! a theme's.

use hashlife_engine::Rule;
use hashlife_engine::internal::Look;

use super::ages::NEWBORN;
use super::contrast::Stretch;
use super::{Color, Theme, ThemeColors, mix};

/// A rule's colours under a theme.
#[derive(Clone, Debug)]
pub struct Palette {
    /// The theme that suits the background.
    theme: Theme,
    rule: Rule,
    look: Look,
}

impl Palette {
    /// A rule that colours state 0 has chosen its background, and its colours are used as they are.
    pub fn new(theme: Theme, rule: &Rule) -> Palette {
        Palette::with_look(theme, rule, &Look::default())
    }

    /// The same for a pattern whose script has colours of its own.
    pub fn with_look(theme: Theme, rule: &Rule, look: &Look) -> Palette {
        let mut palette = Palette {
            theme,
            rule: rule.clone(),
            look: look.clone(),
        };
        palette.theme = match palette.own(0).map(luminance) {
            Some(0.5..) => Theme::Light,
            Some(_) => Theme::Dark,
            None => theme,
        };
        palette
    }

    /// The colour that the script or the rule gives a state.
    fn own(&self, state: u8) -> Option<Color> {
        let look = &self.look;
        let states = self.rule.states();
        let numbered = look.states.iter().find(|entry| entry.0 == state);
        // A script's theme gives way to a rule of many states that has colours of its own.
        let gives_way = look.is_theme && states > 2 && self.rule.color(1).is_some();
        let scripted = match state {
            _ if let Some(&(_, color)) = numbered => Some(pack(color)),
            0 | 1 if gives_way => None,
            0 => look.background.map(pack),
            1 => look.alive[0].map(pack),
            _ => ramp(
                look.dying,
                f32::from(state - 2) / (f32::from(states) - 3.0).max(1.0),
            ),
        };
        scripted.or(self.rule.color(state).map(pack))
    }

    /// Whether the script's colours change with a cell's age.
    pub(super) fn has_ages(&self) -> bool {
        let Look { alive, dead, .. } = &self.look;
        let leaves_trail = dead
            .iter()
            .flatten()
            .any(|&it| pack(it) != self.background());
        let changes_with_age = alive[1].is_some_and(|old| Some(old) != alive[0]);
        self.rule.states() == 2 && (leaves_trail || changes_with_age)
    }

    /// The colours of thin and of bold grid lines.
    pub(super) fn lines(&self) -> [Color; 2] {
        let usual = [0.07, 0.17].map(|ink| mix(self.background(), self.foreground(), ink));
        [0, 1].map(|bold| self.look.lines[bold].map_or(usual[bold], pack))
    }

    /// The colour of captions, and of annotations that have none of their own.
    pub fn text(&self) -> Color {
        self.theme.foreground()
    }

    /// The colour of state 0.
    pub fn background(&self) -> Color {
        self.own(0).unwrap_or(self.theme.background())
    }

    /// A colour that stands out: that of live cells, if there are two states.
    pub fn foreground(&self) -> Color {
        match self.rule.states() {
            2 => self.state(1),
            _ => self.theme.foreground(),
        }
    }

    /// The colour of what lies beyond a bounded grid.
    pub fn outside(&self) -> Color {
        mix(self.background(), self.theme.foreground(), 0.13)
    }

    /// The colour of one state. A rule's own is changed only if a theme's background would hide it.
    pub fn state(&self, state: u8) -> Color {
        let (theme, last) = (self.theme, self.rule.states() - 1);
        let Some(color) = self.own(state) else {
            let ramp = [theme.foreground(), theme.accent(), 0x8a4fd8, 0xd8456b];
            return match state {
                0 => theme.background(),
                _ => gradient(&ramp, f32::from(state - 1) / f32::from((last - 1).max(1))),
            };
        };
        match self.contrast(color) {
            _ if self.own(0).is_some() => color,
            ..0.05 => mix(color, theme.foreground(), theme.pick(25, 90) as f32 / 100.0),
            ..0.25 if theme == Theme::Light => mix(color, theme.foreground(), 0.25),
            _ => color,
        }
    }

    /// The colour of what stands out.
    pub fn accent(&self) -> Color {
        self.theme.accent()
    }

    /// Colours by state.
    pub(super) fn states(&self) -> Box<[Color; 256]> {
        let last = usize::from(self.rule.states() - 1);
        table(|state| self.state(state.min(last) as u8))
    }

    /// `colors` as the engine blends them. A state weighs more the more it stands out, so the live
    /// cells of a History rule are not lost in its dark envelope.
    pub(super) fn tints(&self, colors: &[Color; 256]) -> Box<[[f32; 4]; 256]> {
        table(|state| {
            let weight = 0.01 + self.contrast(colors[state]).powi(2);
            let [blue, green, red, _] = colors[state].to_le_bytes().map(f32::from);
            [blue, green, red, 1.0].map(|lane| if state == 0 { 0.0 } else { lane * weight })
        })
    }

    /// Colours by the engine's shade of density, spread over the shades that can occur at `shrink`.
    pub(super) fn densities(&self, shrink: u32, stretch: Option<Stretch>) -> Box<[Color; 256]> {
        let (theme, background) = (self.theme, self.background());
        let ramp = match self.own(0).or(self.own(1)) {
            Some(_) => [0.55, 0.8, 1.0].map(|ink| mix(background, self.foreground(), ink)),
            None => [
                theme.pick(0x5590f5, 0x5b8bd6),
                theme.pick(0x7cc8ff, 0x0b5bb0),
                theme.foreground(),
            ],
        };
        let usual = |shade: f32| fullness(shade, shrink);
        table(|shade| {
            let shade = shade as f32;
            match stretch.map_or(usual(shade), |stretch| stretch.apply(shade, usual)) {
                _ if shade == 0.0 => background,
                // Below the ramp it dims, but never so far that it could pass for empty.
                along @ ..0.0 => mix(ramp[0], background, (-along).min(0.6)),
                along => gradient(&ramp, along),
            }
        })
    }

    /// Colours by state or shade, for squares that are as they were and for those that changed.
    pub(super) fn changes(&self, shrink: u32) -> Box<[[Color; 256]; 2]> {
        let (background, states) = (self.background(), self.states());
        let still = table(|value| match (value, shrink) {
            (0, _) => background,
            (_, 0) => mix(background, states[value], 0.4),
            _ => {
                let ink = 0.28 + 0.2 * fullness(value as f32, shrink);
                mix(background, self.theme.foreground(), ink)
            }
        });
        let mut changed = [self.theme.pick(0xffd23f, 0xe8490c); 256];
        changed[0] = self.theme.pick(0xb8402e, 0xf6c177);
        Box::new([*still, changed])
    }

    /// Colours by age: trails below `NEWBORN`, live cells from it up.
    pub(super) fn ages(&self) -> Box<[Color; 256]> {
        let newborn = f32::from(NEWBORN);
        if self.has_ages() {
            return table(|age| {
                let scripted = match age as f32 {
                    0.0 => None,
                    age if age < newborn => ramp(self.look.dead, 1.0 - age / newborn),
                    age => ramp(self.look.alive, (age - newborn) / 64.0).or(Some(self.state(1))),
                };
                scripted.unwrap_or(self.background())
            });
        }
        let trail = self.theme.pick(0x5a2a78, 0xe9c2dc);
        let live = [
            self.theme.pick(0xfff6c8, 0xe8590c),
            self.theme.pick(0xffa53d, 0xc2255c),
            self.accent(),
        ];
        table(|age| match age as f32 {
            age if age < newborn => mix(self.background(), trail, age / newborn),
            age => gradient(&live, ((age - newborn) / 48.0).sqrt()),
        })
    }

    fn contrast(&self, color: Color) -> f32 {
        (luminance(color) - luminance(self.background())).abs()
    }
}

/// From 0 to 1, how far a shade of density is through those that can occur at `shrink`.
fn fullness(shade: f32, shrink: u32) -> f32 {
    let sparsest = 255.0 - 16.0 * shrink.min(8) as f32;
    // Life is rarely more than half full, so the brightest colour comes before a full square.
    let densest = 247.0;
    // At small shrinks one cell is a good part of its square, and starts up the ramp.
    let floor = 0.7 / shrink as f32;
    let along = ((shade - sparsest) / (densest - sparsest)).clamp(0.0, 1.0);
    floor + (1.0 - floor) * along.powf(1.5)
}

fn table<T>(entry: impl FnMut(usize) -> T) -> Box<[T; 256]> {
    Box::new(std::array::from_fn(entry))
}

/// A colour on the way between a script's two, of which the second may be left out.
fn ramp([first, last]: [Option<[u8; 3]>; 2], along: f32) -> Option<Color> {
    Some(gradient(&[first?, last.or(first)?].map(pack), along))
}

pub(crate) fn pack([red, green, blue]: [u8; 3]) -> Color {
    u32::from_be_bytes([0, red, green, blue])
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
