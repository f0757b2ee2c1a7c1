//! Lines, shapes and text over a picture of cells.
//!
//! An [`Overlay`] is laid out first and painted afterwards, so that a front end with text of its
//! own, such as a terminal, can take the texts as they are.
//!
//! The sizes of text and lines are in *points*, which a dense screen draws as several pixels each.

mod annotations;
mod lettering;

use hashlife_engine::internal::{Align, Look};
use tiny_skia::{
    FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, PixmapMut, Stroke, Transform,
};

use crate::camera::{Area, Camera};
use crate::labels::grouped;
use crate::paint::{Color, Palette, pack};

/// The scale bar is at most so many points long, and over half of that.
const LONGEST_BAR: f64 = 160.0;
/// The points between the picture's edge and what stands in its corners.
const MARGIN: f64 = 12.0;
const CAPTION_SIZE: f64 = 26.0;
/// The most glyphs in a frame: about a page of text, which bounds the time to draw it.
const MAX_GLYPHS: usize = 5000;

/// A colour, its opacity from 0 to 1, and the colour of its shadow.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Ink {
    pub color: Color,
    pub alpha: f64,
    pub shadow: Option<Color>,
}

/// Lines through some points, or the polygon that they make.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Figure {
    pub points: Vec<[f64; 2]>,
    /// The width of the lines. With none, the polygon is filled.
    pub width: Option<f64>,
    pub ink: Ink,
}

/// Lines of text. `at` is halfway down them, and on the side that `align` says.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Text {
    pub text: String,
    pub at: [f64; 2],
    pub align: Align,
    /// The distance from one line to the next.
    pub size: f64,
    /// In degrees, clockwise.
    pub angle: f64,
    pub ink: Ink,
}

/// What is to be drawn over the picture of a camera. All lengths are in its pixels.
#[derive(Clone, Debug)]
pub struct Overlay {
    /// In the order of painting.
    pub figures: Vec<Figure>,
    /// These go over the figures.
    pub texts: Vec<Text>,
    camera: Camera,
    /// The pixels in a point.
    scale: f64,
    /// The default ink, which stands out from the cells' background.
    ink: Ink,
    background: Color,
}

impl Overlay {
    /// An empty one. `scale` is the pixels in a point, which sizes its text and lines.
    pub fn new(camera: &Camera, palette: &Palette, scale: f64) -> Overlay {
        Overlay {
            figures: Vec::new(),
            texts: Vec::new(),
            camera: camera.clone(),
            scale,
            ink: Ink {
                color: palette.text(),
                alpha: 1.0,
                shadow: Some(palette.background()),
            },
            background: palette.background(),
        }
    }

    /// Adds a caption, which is broken into lines that fit.
    pub fn add_caption(&mut self, caption: &str, look: &Look) {
        let [width, height] = self.size();
        let size = (CAPTION_SIZE * self.scale).min(height / 12.0);
        let lines = lettering::wrapped(caption, (width / size * 1.8) as usize);
        if !lines.is_empty() {
            let middle = height * 0.82 - size * lines.len() as f64 / 2.0;
            self.texts.push(Text {
                text: lines.join("\n"),
                at: [width / 2.0, middle],
                align: Align::Center,
                size,
                angle: 0.0,
                ink: Ink {
                    color: look.text.map_or(self.ink.color, pack),
                    ..self.ink
                },
            });
            // A letter is about half as wide as a line is high.
            let letters = lines
                .iter()
                .map(|line| line.chars().count())
                .max()
                .unwrap_or(0);
            let [across, down] =
                [letters as f64 * 0.25 + 0.6, lines.len() as f64 / 2.0 + 0.2].map(|it| it * size);
            self.add_plate([
                [width / 2.0 - across, width / 2.0 + across],
                [middle - down, middle + down],
            ]);
        }
    }

    /// Dims the cells between two columns and two rows, for text to be read there.
    fn add_plate(&mut self, [[left, right], [top, bottom]]: [[f64; 2]; 2]) {
        self.figures.push(Figure {
            points: vec![[left, top], [right, top], [right, bottom], [left, bottom]],
            width: None,
            ink: Ink {
                color: self.background,
                alpha: 0.75,
                shadow: None,
            },
        });
    }

    /// Adds a bar as long as a power of two of cells, while those are smaller than pixels.
    pub fn add_scale_bar(&mut self) {
        let zoom = self.camera.zoom();
        let scale = self.scale;
        if zoom >= 0.0 {
            return;
        }
        let level = ((LONGEST_BAR * scale).log2() - zoom).floor();
        let cells = match level as u32 {
            level @ ..40 => grouped(1_u64 << level),
            level => format!("2^{level}"),
        };
        let [right, bottom] = self.size().map(|side| (side - MARGIN * scale).round());
        // From the bottom right corner, in points.
        let at = |left: f64, up: f64| [right - left * scale, bottom - up * scale];
        let [left, top] = at(LONGEST_BAR + 16.0, 34.0);
        self.add_plate([[left, right], [top, bottom]]);
        let ink = Ink {
            shadow: None,
            ..self.ink
        };
        self.figures.push(Figure {
            points: vec![at(8.0, 8.0), at(8.0 + (level + zoom).exp2() / scale, 8.0)],
            width: Some(2.0 * scale),
            ink,
        });
        self.texts.push(Text {
            text: format!("{cells} cells"),
            at: at(8.0, 21.0),
            align: Align::Right,
            size: 15.0 * scale,
            angle: 0.0,
            ink,
        });
    }

    /// Paints the figures, and then the texts.
    pub fn paint(&self, pixels: &mut [Color]) {
        self.paint_figures(pixels);
        let mut canvas = Canvas::new(&self.camera, pixels);
        // The last texts are outlined first, so that the caption shows even if the glyphs run out.
        let mut glyphs_left = MAX_GLYPHS;
        let outline = |text| lettering::outline(text, self.size(), &mut glyphs_left);
        let outlines = Vec::from_iter(self.texts.iter().rev().map(outline));
        for (text, outline) in self.texts.iter().zip(outlines.into_iter().rev()) {
            if let Some(outline) = outline {
                canvas.draw(&outline, None, text.ink, (text.size / 16.0).max(1.0));
            }
        }
    }

    /// Paints the figures alone.
    pub fn paint_figures(&self, pixels: &mut [Color]) {
        let mut canvas = Canvas::new(&self.camera, pixels);
        self.figures.iter().for_each(|figure| canvas.figure(figure));
    }

    fn size(&self) -> [f64; 2] {
        <[u32; 2]>::from(self.camera.size()).map(f64::from)
    }
}

/// Lets tiny-skia draw on our pixels. It writes alpha into their spare byte, which is cleared again
/// when the canvas is dropped.
struct Canvas<'a> {
    pixels: &'a mut [Color],
    frame: Area,
    /// For each row, the columns that may have been drawn on.
    touched: Vec<[i32; 2]>,
}

impl<'a> Canvas<'a> {
    fn new(camera: &Camera, pixels: &'a mut [Color]) -> Canvas<'a> {
        let frame = camera.frame();
        Canvas {
            pixels,
            frame,
            touched: vec![[frame.width, 0]; frame.height as usize],
        }
    }

    fn figure(&mut self, figure: &Figure) {
        let mut path = PathBuilder::new();
        for [x, y] in figure.points.iter().map(|point| point.map(|at| at as f32)) {
            match path.is_empty() {
                true => path.move_to(x, y),
                false => path.line_to(x, y),
            }
        }
        if let Some(path) = path.finish() {
            self.draw(&path, figure.width, figure.ink, 1.0);
        }
    }

    /// Strokes a path or, with no `width`, fills it. A shadow reaches `rim` pixels beyond it.
    fn draw(&mut self, path: &Path, width: Option<f64>, ink: Ink, rim: f64) {
        let bounds = path.bounds();
        let reach = (width.unwrap_or(0.0) + rim) as i32 + 3;
        let area = Area::new(
            bounds.x() as i32,
            bounds.y() as i32,
            bounds.width() as i32,
            bounds.height() as i32,
        );
        let area = area.inset(-reach).within(self.frame);
        if area.width == 0 || area.height == 0 {
            return;
        }
        for [first, last] in &mut self.touched[area.y as usize..area.bottom() as usize] {
            *first = area.x.min(*first);
            *last = area.right().max(*last);
        }
        let bytes = bytemuck::cast_slice_mut(self.pixels);
        let size = (self.frame.width as u32, self.frame.height as u32);
        let mut pixmap = PixmapMut::from_bytes(bytes, size.0, size.1).expect("the camera's pixels");
        let mut apply = |color: Color, alpha: f64, width: Option<f64>| {
            let [first, second, third, _] = color.to_le_bytes();
            let mut paint = Paint::default();
            paint.set_color_rgba8(first, second, third, (alpha * 255.0) as u8);
            let stroke = |width: f64| Stroke {
                width: width as f32,
                line_cap: LineCap::Round,
                line_join: LineJoin::Round,
                ..Stroke::default()
            };
            let as_it_is = Transform::identity();
            match width {
                Some(width) => pixmap.stroke_path(path, &paint, &stroke(width), as_it_is, None),
                None => pixmap.fill_path(path, &paint, FillRule::Winding, as_it_is, None),
            }
        };
        if let Some(shadow) = ink.shadow {
            apply(
                shadow,
                ink.alpha * 0.8,
                Some(width.unwrap_or(0.0) + 2.0 * rim),
            );
        }
        apply(ink.color, ink.alpha, width);
    }
}

impl Drop for Canvas<'_> {
    fn drop(&mut self) {
        let rows = self.pixels.chunks_exact_mut(self.frame.width as usize);
        for (row, &[first, last]) in rows.zip(&self.touched) {
            let touched = row
                .get_mut(first as usize..last as usize)
                .unwrap_or_default();
            touched.iter_mut().for_each(|pixel| *pixel &= 0xff_ffff);
        }
    }
}
