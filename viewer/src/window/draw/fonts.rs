//! The embedded fonts, and their glyphs as coverage bitmaps.

use std::collections::HashMap;

use ab_glyph::{Font as _, FontRef, PxScale, ScaleFont, point};

/// Glyphs are drawn at this many positions across a pixel, which keeps small text evenly spaced.
pub(super) const PHASES: u8 = 4;

/// A face and its height in points.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Font(Face, u8);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Face {
    Regular,
    Bold,
    Icons,
    Fixed,
}

impl Font {
    pub const SMALL: Font = Font(Face::Regular, 14);
    pub const BODY: Font = Font(Face::Regular, 16);
    pub const STRONG: Font = Font(Face::Bold, 15);
    pub const TITLE: Font = Font(Face::Bold, 19);
    pub const FIXED: Font = Font(Face::Fixed, 15);
    pub const ICON: Font = Font(Face::Icons, 18);

    /// How far below the middle of a line its baseline is.
    pub fn drop(self) -> i32 {
        let height = i32::from(self.1);
        if self.0 == Face::Icons {
            height / 2
        } else {
            (height * 5 + 8) / 16
        }
    }
}

#[derive(Default)]
pub(super) struct Glyph {
    /// From the pen to the bitmap's corner.
    pub offset: (i32, i32),
    pub width: usize,
    pub coverage: Vec<f32>,
}

pub(super) struct Fonts {
    faces: [FontRef<'static>; 4],
    /// The pixels a point that `glyphs` were drawn for.
    scale: f32,
    glyphs: HashMap<(Font, char, u8), Glyph>,
    advances: HashMap<(Font, char), f32>,
}

impl Fonts {
    pub fn new() -> Fonts {
        let files = [
            dejavu::sans_condensed::regular(),
            dejavu::sans_condensed::bold(),
            lucide_icons::LUCIDE_FONT_BYTES,
            dejavu::sans_mono::regular(),
        ];
        let faces = files
            .map(|bytes| FontRef::try_from_slice(bytes).expect("the embedded fonts are sound"));
        Fonts {
            faces,
            scale: 1.0,
            glyphs: HashMap::new(),
            advances: HashMap::new(),
        }
    }

    pub fn set_scale(&mut self, scale: f32) {
        if std::mem::replace(&mut self.scale, scale) != scale {
            self.glyphs.clear();
        }
    }

    pub fn advance(&mut self, font: Font, character: char) -> f32 {
        let face = &self.faces[font.0 as usize];
        let measure = || {
            face.as_scaled(f32::from(font.1))
                .h_advance(face.glyph_id(character))
        };
        *self
            .advances
            .entry((font, character))
            .or_insert_with(measure)
    }

    pub fn width(&mut self, font: Font, text: &str) -> i32 {
        text.chars()
            .map(|character| self.advance(font, character))
            .sum::<f32>()
            .ceil() as i32
    }

    /// The width of the widest line.
    pub fn widest(&mut self, font: Font, lines: impl IntoIterator<Item: AsRef<str>>) -> i32 {
        let widths = lines
            .into_iter()
            .map(|line| self.width(font, line.as_ref()));
        widths.max().unwrap_or(0)
    }

    /// `text`, cut short with an ellipsis if it is wider than `room`.
    pub fn fitted(&mut self, font: Font, text: &str, room: i32) -> String {
        match self.prefix(font, text, room) {
            whole if whole == text.len() => text.into(),
            _ => {
                let room = room - self.width(font, "…");
                format!("{}…", &text[..self.prefix(font, text, room)])
            }
        }
    }

    /// `text` in at most `most` lines of at most `room` points, broken at spaces where it can be.
    pub fn wrapped(&mut self, font: Font, text: &str, room: i32, most: usize) -> Vec<String> {
        let mut lines = Vec::new();
        for mut rest in text.lines() {
            if rest.is_empty() && lines.len() < most {
                lines.push(String::new());
            }
            while !rest.is_empty() && lines.len() < most {
                if lines.len() + 1 == most {
                    lines.push(self.fitted(font, rest, room));
                    break;
                }
                let fits = self
                    .prefix(font, rest, room)
                    .max(rest.ceil_char_boundary(1));
                let end = rest[..fits]
                    .rfind(' ')
                    .filter(|&space| space > 0 && fits < rest.len())
                    .unwrap_or(fits);
                lines.push(rest[..end].to_owned());
                rest = rest[end..].trim_start();
            }
        }
        lines
    }

    /// The bytes of `text` that fit in `room`.
    fn prefix(&mut self, font: Font, text: &str, room: i32) -> usize {
        let mut width = 0.0;
        let overflow = text.char_indices().find(|&(_, character)| {
            width += self.advance(font, character);
            width > room as f32
        });
        overflow.map_or(text.len(), |(at, _)| at)
    }

    pub fn glyph(&mut self, font: Font, character: char, phase: u8) -> &Glyph {
        let face = &self.faces[font.0 as usize];
        self.glyphs
            .entry((font, character, phase))
            .or_insert_with(|| {
                let position = point(f32::from(phase) / f32::from(PHASES), 0.0);
                let glyph = face.glyph_id(character).with_scale_and_position(
                    PxScale::from(f32::from(font.1) * self.scale),
                    position,
                );
                let Some(outline) = face.outline_glyph(glyph) else {
                    return Glyph::default();
                };
                let bounds = outline.px_bounds();
                let width = bounds.width() as usize;
                let mut coverage = vec![0.0; width * bounds.height() as usize];
                // Thin unhinted strokes look faint unless partial coverage is raised.
                outline.draw(|x, y, covered| {
                    coverage[y as usize * width + x as usize] = covered.clamp(0.0, 1.0).powf(0.8)
                });
                Glyph {
                    offset: (bounds.min.x as i32, bounds.min.y as i32),
                    width,
                    coverage,
                }
            })
    }
}
