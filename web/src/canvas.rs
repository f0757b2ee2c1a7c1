//! The picture as a canvas takes it. The browser draws the overlay, since it has fonts for every script.

use hashlife_engine::internal::Align;
use hashlife_explorer::Explorer;
use hashlife_explorer::stage::{Detail, Loupe, Stage};
use hashlife_picture::internal::{Color, Ink, ThemeColors};
use serde::Serialize;

/// The loupe's side, and how far it stands from the right edge and from the foot, in CSS pixels.
const LOUPE: [f64; 3] = [140.0, 12.0, 54.0];

#[derive(Default)]
pub struct Canvas {
    stage: Stage,
    loupe: Loupe,
    pixels: Vec<Color>,
}

#[derive(Default, Serialize)]
pub struct Painted {
    /// Where the pixels are in the module's memory: rows of red, green, blue and alpha bytes.
    address: usize,
    width: u32,
    height: u32,
    figures: Vec<Figure>,
    texts: Vec<Text>,
}

#[derive(Serialize)]
struct Figure {
    points: Vec<[f64; 2]>,
    width: Option<f64>,
    ink: CssInk,
}

#[derive(Serialize)]
struct Text {
    text: String,
    at: [f64; 2],
    align: &'static str,
    size: f64,
    angle: f64,
    ink: CssInk,
}

#[derive(Serialize)]
struct CssInk {
    color: String,
    alpha: f64,
    shadow: Option<String>,
}

impl CssInk {
    fn of(ink: Ink) -> CssInk {
        let css = |color: Color| format!("#{color:06x}");
        CssInk {
            color: css(ink.color),
            alpha: ink.alpha,
            shadow: ink.shadow.map(css),
        }
    }
}

impl Canvas {
    /// `scale` is the pixels in a CSS pixel.
    pub fn paint(&mut self, explorer: &Explorer, scale: f64) -> Painted {
        let (width, height) = explorer.size();
        self.pixels.resize(width as usize * height as usize, 0);
        let mut painted = Painted {
            address: self.pixels.as_ptr().expose_provenance(),
            width,
            height,
            ..Painted::default()
        };
        self.stage.paint(
            explorer,
            Detail::Full(scale),
            &mut self.pixels,
            &mut |_, overlay, _| {
                painted
                    .figures
                    .extend(overlay.figures.into_iter().map(|it| Figure {
                        points: it.points,
                        width: it.width,
                        ink: CssInk::of(it.ink),
                    }));
                painted
                    .texts
                    .extend(overlay.texts.into_iter().map(|it| Text {
                        text: it.text,
                        at: it.at,
                        align: match it.align {
                            Align::Left => "left",
                            Align::Center => "center",
                            Align::Right => "right",
                        },
                        size: it.size,
                        angle: it.angle,
                        ink: CssInk::of(it.ink),
                    }));
            },
        );
        self.paint_loupe(explorer, scale);
        to_rgba(&mut self.pixels);
        painted
    }

    fn paint_loupe(&mut self, explorer: &Explorer, scale: f64) {
        let [side, right, foot] = LOUPE.map(|points| (points * scale) as usize);
        let (width, height) = explorer.size();
        let [width, height] = [width, height].map(|it| it as usize);
        if width.min(height) < 3 * side {
            return;
        }
        let Some(loupe) = self.loupe.paint(explorer, side as u32) else {
            return;
        };
        let (left, top) = (width - right - side, height - foot - side);
        let rim = explorer.preferences().style.theme.outside();
        for row in self
            .pixels
            .chunks_exact_mut(width)
            .skip(top - 2)
            .take(side + 4)
        {
            row[left - 2..left + side + 2].fill(rim);
        }
        for (row, cells) in
            (self.pixels.chunks_exact_mut(width).skip(top)).zip(loupe.chunks_exact(side))
        {
            row[left..left + side].copy_from_slice(cells);
        }
    }
}

/// A function of its own, so that the browser need optimise no more than this loop.
#[inline(never)]
fn to_rgba(pixels: &mut [Color]) {
    for pixel in pixels {
        *pixel = (*pixel << 8 | 0xff).swap_bytes();
    }
}
