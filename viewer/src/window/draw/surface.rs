//! Shapes and text on a buffer of pixels, always inside a clipping area.
//!
//! Controls are laid out in *points*. A [`Scale`] turns points into pixels as they are drawn, so
//! text and corners are sharp at any size.

use hashlife_picture::internal::{Area, Color, mix};

use super::fonts::{Font, Fonts, PHASES};

/// The pixels in a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::window) struct Scale(pub f32);

impl Scale {
    pub fn pixels(self, points: i32) -> i32 {
        (points as f32 * self.0).round() as i32
    }

    /// The point that a pixel is in.
    pub fn points(self, pixels: i32) -> i32 {
        ((pixels as f32 + 0.5) / self.0).floor() as i32
    }

    /// Each edge is rounded, so that areas which touch still touch.
    pub fn area(self, points: Area) -> Area {
        let (x, y) = (self.pixels(points.x), self.pixels(points.y));
        let (right, bottom) = (self.pixels(points.right()), self.pixels(points.bottom()));
        Area::new(x, y, right - x, bottom - y)
    }
}

pub(super) struct Surface<'a> {
    pixels: &'a mut [Color],
    /// All of `pixels`.
    frame: Area,
    pub scale: Scale,
    pub clip: Area,
    pub fonts: &'a mut Fonts,
}

impl<'a> Surface<'a> {
    pub fn new(
        pixels: &'a mut [Color],
        width: usize,
        scale: Scale,
        fonts: &'a mut Fonts,
    ) -> Surface<'a> {
        let frame = Area::new(0, 0, width as i32, (pixels.len() / width) as i32);
        let side = |pixels| scale.points(pixels - 1) + 1;
        fonts.set_scale(scale.0);
        Surface {
            pixels,
            frame,
            scale,
            clip: Area::new(0, 0, side(frame.width), side(frame.height)),
            fonts,
        }
    }

    pub fn fill(&mut self, area: Area, color: Color) {
        self.fill_pixels(self.scale.area(area), color);
    }

    pub fn tint(&mut self, area: Area, color: Color, amount: f32) {
        for row in self.rows(self.scale.area(area)) {
            row.iter_mut()
                .for_each(|pixel| *pixel = mix(*pixel, color, amount));
        }
    }

    /// A line one point wide, just inside `area`.
    pub fn outline(&mut self, area: Area, color: Color) {
        for side in [
            Area { height: 1, ..area },
            Area { width: 1, ..area },
            Area::new(area.x, area.bottom() - 1, area.width, 1),
            Area::new(area.right() - 1, area.y, 1, area.height),
        ] {
            self.fill(side, color);
        }
    }

    pub fn rounded(&mut self, area: Area, radius: i32, color: Color) {
        let (area, clip) = (self.scale.area(area), self.clip_pixels());
        let radius = (self.scale.pixels(radius))
            .min(area.width / 2)
            .min(area.height / 2)
            .max(0);
        let middle = Area::new(
            area.x,
            area.y + radius,
            area.width,
            area.height - 2 * radius,
        );
        self.fill_pixels(middle, color);
        for down in 0..radius {
            for y in [area.y + down, area.bottom() - 1 - down] {
                let between = Area::new(area.x + radius, y, area.width - 2 * radius, 1);
                self.fill_pixels(between, color);
                for across in 0..radius {
                    let distance =
                        ((radius - across) as f32 - 0.5).hypot((radius - down) as f32 - 0.5);
                    let covered = (radius as f32 - distance + 0.5).clamp(0.0, 1.0);
                    for x in [area.x + across, area.right() - 1 - across] {
                        if clip.contains(x, y) {
                            let pixel = &mut self.pixels[(y * self.frame.width + x) as usize];
                            *pixel = mix(*pixel, color, covered);
                        }
                    }
                }
            }
        }
    }

    /// Copies rows of `width` pixels, as they are, into `area`.
    pub fn blit(&mut self, area: Area, source: &[Color], width: usize) {
        let mut area = self.scale.area(area);
        area.width = area.width.min(width as i32);
        let shown = area.within(self.clip_pixels());
        if shown.width > 0 && shown.height > 0 {
            let rows = source.chunks_exact(width).skip((shown.y - area.y) as usize);
            for (row, source) in self.rows(shown).zip(rows) {
                row.copy_from_slice(&source[(shown.x - area.x) as usize..][..row.len()]);
            }
        }
    }

    /// Writes from `x`, centred on the row `middle`, and returns where the text ends.
    pub fn text(&mut self, font: Font, text: &str, x: i32, middle: i32, color: Color) -> i32 {
        let (mut pen, baseline) = (x as f32, self.scale.pixels(middle + font.drop()));
        let clip = self.clip_pixels();
        for character in text.chars() {
            let left = pen * self.scale.0;
            let phase = (left.rem_euclid(1.0) * f32::from(PHASES)) as u8;
            let glyph = self.fonts.glyph(font, character, phase);
            let corner = (
                left.floor() as i32 + glyph.offset.0,
                baseline + glyph.offset.1,
            );
            for (y, row) in (corner.1..).zip(glyph.coverage.chunks_exact(glyph.width.max(1))) {
                for (x, &covered) in (corner.0..).zip(row).filter(|&(x, _)| clip.contains(x, y)) {
                    let pixel = &mut self.pixels[(y * self.frame.width + x) as usize];
                    *pixel = mix(*pixel, color, covered);
                }
            }
            pen += self.fonts.advance(font, character);
        }
        pen.ceil() as i32
    }

    /// Writes in the middle of `area`, cut short if it does not fit.
    pub fn centred(&mut self, font: Font, text: &str, area: Area, color: Color) {
        let text = self.fonts.fitted(font, text, area.width);
        let x = area.x + (area.width - self.fonts.width(font, &text)) / 2;
        self.text(font, &text, x, area.y + area.height / 2, color);
    }

    /// Writes so that the text ends at `right`, and returns where it starts.
    pub fn text_before(
        &mut self,
        font: Font,
        text: &str,
        right: i32,
        middle: i32,
        color: Color,
    ) -> i32 {
        let x = right - self.fonts.width(font, text);
        self.text(font, text, x, middle, color);
        x
    }

    fn clip_pixels(&self) -> Area {
        self.scale.area(self.clip).within(self.frame)
    }

    fn fill_pixels(&mut self, pixels: Area, color: Color) {
        self.rows(pixels).for_each(|row| row.fill(color));
    }

    fn rows(&mut self, pixels: Area) -> impl Iterator<Item = &mut [Color]> {
        let area = pixels.within(self.clip_pixels());
        let rows = self
            .pixels
            .chunks_exact_mut(self.frame.width as usize)
            .skip(area.y as usize)
            .take(area.height as usize);
        rows.map(move |row| &mut row[area.x as usize..area.right() as usize])
    }
}
