//! Lets plotters draw on an [`Image`]. Its own bitmap backend has jagged lines, and takes fonts
//! from the system or from a global table.

use std::convert::Infallible;

use ab_glyph::{Font, FontRef, ScaleFont, point};
use hashlife_engine::Control;
use hashlife_engine::internal::current_control;
use plotters_backend::text_anchor::{HPos, VPos};
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind,
};

use crate::image::Image;
use crate::labels::font;
use crate::paint::mix;

/// The height of a capital letter, as a share of a font's size.
const CAPITAL: f32 = 0.63;

type Outcome = Result<(), DrawingErrorKind<Infallible>>;

/// Once its control is cancelled, it skips all that takes long.
pub(super) struct Canvas<'a> {
    control: Control,
    image: &'a mut Image,
    font: FontRef<'static>,
}

impl Canvas<'_> {
    pub fn new(image: &mut Image) -> Canvas<'_> {
        Canvas {
            control: current_control(),
            image,
            font: font(),
        }
    }

    fn blend(&mut self, (x, y): BackendCoord, color: BackendColor, coverage: f32) {
        let (width, height) = self.image.size();
        if (0..width as i32).contains(&x) && (0..height as i32).contains(&y) {
            let pixel = &mut self.image.pixels_mut()[y as usize * width as usize + x as usize];
            let (r, g, b) = color.rgb;
            *pixel = mix(
                *pixel,
                u32::from_be_bytes([0, r, g, b]),
                coverage.clamp(0.0, 1.0) * color.alpha as f32,
            );
        }
    }

    /// Covers each pixel by how far its middle is from the line.
    fn smooth_line(&mut self, from: BackendCoord, to: BackendCoord, style: &impl BackendStyle) {
        let radius = style.stroke_width() as f32 * 0.4 + 0.5;
        let reach = radius as i32;
        let (dx, dy) = ((to.0 - from.0) as f32, (to.1 - from.1) as f32);
        for y in from.1.min(to.1) - reach..=from.1.max(to.1) + reach {
            if self.control.is_cancelled() {
                return;
            }
            for x in from.0.min(to.0) - reach..=from.0.max(to.0) + reach {
                let (px, py) = ((x - from.0) as f32, (y - from.1) as f32);
                let along = ((px * dx + py * dy) / (dx * dx + dy * dy).max(1.0)).clamp(0.0, 1.0);
                self.blend(
                    (x, y),
                    style.color(),
                    radius - (px - along * dx).hypot(py - along * dy),
                );
            }
        }
    }
}

impl DrawingBackend for Canvas<'_> {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        self.image.size()
    }

    fn ensure_prepared(&mut self) -> Outcome {
        Ok(())
    }

    fn present(&mut self) -> Outcome {
        Ok(())
    }

    fn draw_pixel(&mut self, at: BackendCoord, color: BackendColor) -> Outcome {
        self.blend(at, color, 1.0);
        Ok(())
    }

    /// Fills a rectangle, which is all that a chart does with one.
    fn draw_rect<S: BackendStyle>(
        &mut self,
        (left, top): BackendCoord,
        (right, bottom): BackendCoord,
        style: &S,
        _: bool,
    ) -> Outcome {
        let (width, (r, g, b)) = (self.image.size().0 as usize, style.color().rgb);
        let rows = self.image.pixels_mut().chunks_exact_mut(width);
        let rows = rows.take(bottom as usize + 1).skip(top as usize);
        for row in rows.take_while(|_| !self.control.is_cancelled()) {
            row[left as usize..width.min(right as usize + 1)]
                .fill(u32::from_be_bytes([0, r, g, b]));
        }
        Ok(())
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        path: I,
        style: &S,
    ) -> Outcome {
        let mut points: Vec<_> = path.into_iter().collect();
        points.dedup();
        for pair in points.windows(2) {
            match style.stroke_width() {
                1 => self.draw_line(pair[0], pair[1], style)?,
                _ => self.smooth_line(pair[0], pair[1], style),
            }
        }
        Ok(())
    }

    /// Draws upright text, which is all that a chart has.
    fn draw_text<S: BackendTextStyle>(
        &mut self,
        text: &str,
        style: &S,
        (x, y): BackendCoord,
    ) -> Outcome {
        let size = style.size() as f32;
        let font = self.font.clone().into_scaled(size);
        let width: f32 = text.chars().map(|c| font.h_advance(font.glyph_id(c))).sum();
        let mut pen = match style.anchor().h_pos {
            HPos::Left => x as f32,
            HPos::Center => x as f32 - width / 2.0,
            HPos::Right => x as f32 - width,
        };
        let baseline = match style.anchor().v_pos {
            VPos::Top => y as f32 + CAPITAL * size,
            VPos::Center => y as f32 + CAPITAL * size / 2.0,
            VPos::Bottom => y as f32,
        };
        for id in text.chars().map(|c| font.glyph_id(c)) {
            if let Some(outline) =
                font.outline_glyph(id.with_scale_and_position(size, point(pen, baseline.round())))
            {
                let corner = outline.px_bounds().min;
                outline.draw(|x, y, coverage| {
                    self.blend(
                        (corner.x as i32 + x as i32, corner.y as i32 + y as i32),
                        style.color(),
                        coverage,
                    );
                });
            }
            pen += font.h_advance(id);
        }
        Ok(())
    }
}
