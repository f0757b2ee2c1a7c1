//! Charts of a pattern's population and size against time, as SVG, PNG or CSV.
//!
//! ```
//! use hashlife_engine::{Config, Control, Rect, Rule, Universe};
//! use hashlife_picture::chart::{Chart, Scale, Series};
//!
//! let mut universe = Universe::new(Rule::life(), &Config::default())?;
//! universe.fill_random(&Rect::new(0, 0, 32u32, 32u32), 0.5, 1)?;
//! let series = Series::measure(&mut universe, &500u32.into(), Scale::Linear, 501, &Control::default())?;
//! Chart::default().write_svg(&series, std::io::sink())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod axis;
mod canvas;
mod series;
#[cfg(test)]
mod tests;

use std::io::{self, Write};

use hashlife_engine::BigUint;
use hashlife_engine::internal::current_control;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::Theme;
use crate::image::{Image, go_on, reserve};
use crate::paint::{ThemeColors, mix};
use axis::Axis;
pub use axis::Scale;
use canvas::Canvas;
use series::Sample;
pub use series::Series;

/// The smallest chart that has room for its labels.
const MIN_SIZE: (u32, u32) = (400, 300);
/// The most pixels along a side of a chart.
const MAX_SIDE: u32 = 8192;
const FONT: &str = "DejaVu Sans, sans-serif";
/// A generous guess at the width of a letter of the title, in pixels.
const TITLE_LETTER: u32 = 11;
const MARGIN: i32 = 16;
const LABELS_WIDTH: i32 = 72;
/// A bend in a line that is lower than this is left out.
const FLAT_PIXELS: f64 = 0.3;

/// How a [`Series`] is drawn: population above, bounding box below.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Chart {
    /// Shown at the top, as plain text.
    pub title: String,
    /// The colours.
    pub theme: Theme,
    /// The scale of the vertical axes. The time axis has the scale of the series.
    pub scale: Scale,
    size: (u32, u32),
}

impl Default for Chart {
    fn default() -> Chart {
        Chart {
            title: String::new(),
            theme: Theme::Light,
            scale: Scale::Linear,
            size: (960, 640),
        }
    }
}

/// A size that a chart cannot have.
#[derive(Debug, thiserror::Error)]
#[error("a chart must be from {}x{} to {MAX_SIDE}x{MAX_SIDE} pixels", MIN_SIZE.0, MIN_SIZE.1)]
#[non_exhaustive]
pub struct ChartSizeError;

/// A line: its name, and the number that it shows.
type Line = (&'static str, fn(&Sample) -> &BigUint);

impl Chart {
    /// Sets the size in pixels, which is 960 by 640 to begin with.
    pub fn set_size(&mut self, width: u32, height: u32) -> Result<(), ChartSizeError> {
        if width < MIN_SIZE.0 || height < MIN_SIZE.1 || width.max(height) > MAX_SIDE {
            return Err(ChartSizeError);
        }
        self.size = (width, height);
        Ok(())
    }

    /// Writes the chart as SVG.
    pub fn write_svg(&self, series: &Series, mut out: impl Write) -> io::Result<()> {
        let mut text = String::new();
        let area = SVGBackend::with_string(&mut text, self.size).into_drawing_area();
        self.draw(series, area)?;
        // It is the default, and makes ImageMagick fill the lines. In a title, quotes are escaped.
        out.write_all(text.replace(r#" opacity="1""#, "").as_bytes())
    }

    /// Writes the chart as PNG.
    pub fn write_png(&self, series: &Series, out: impl Write) -> io::Result<()> {
        let _memory = reserve(series.config(), self.size, 0, 0).map_err(io::Error::other)?;
        let mut image = Image::new(self.size.0, self.size.1).map_err(io::Error::other)?;
        self.draw(series, Canvas::new(&mut image).into_drawing_area())?;
        image.write_png(out)
    }

    fn draw<B>(&self, series: &Series, area: DrawingArea<B, Shift>) -> io::Result<()>
    where
        B: DrawingBackend<ErrorType: 'static>,
    {
        let drawn = self.page(series, area);
        // A chart that was cancelled is left unfinished.
        go_on(&current_control())?;
        drawn.map_err(io::Error::other)
    }

    fn page<B: DrawingBackend>(&self, series: &Series, area: DrawingArea<B, Shift>) -> Drawn<B> {
        area.fill(&rgb(self.theme.background()))?;
        let title = plain(&self.title, (self.size.0 / TITLE_LETTER) as usize - 4);
        area.draw_text(&title, &self.text(22, 1.0), (MARGIN, MARGIN))?;
        let start = series.start().to_string();
        let caption = match start.len() {
            _ if start == "0" => "Generation".to_string(),
            ..=24 => format!("Generations after {start}"),
            _ => "Generations after the start".to_string(),
        };
        let centred = self.text(16, 0.7).pos(Pos::new(HPos::Center, VPos::Top));
        let (width, height) = (self.size.0 as i32, self.size.1 as i32);
        area.draw_text(
            &caption,
            &centred,
            ((width + LABELS_WIDTH) / 2, height - 26),
        )?;

        let panels = area.margin(
            if title.is_empty() { 8 } else { 44 },
            26,
            MARGIN,
            2 * MARGIN,
        );
        let panels = panels.split_evenly((2, 1));
        self.panel(series, &panels[0], &[("Population", |s| &s.population)])?;
        self.panel(
            series,
            &panels[1],
            &[("Width", |s| &s.width), ("Height", |s| &s.height)],
        )?;
        area.present()
    }

    fn panel<B: DrawingBackend>(
        &self,
        series: &Series,
        area: &DrawingArea<B, Shift>,
        lines: &[Line],
    ) -> Drawn<B> {
        let samples = series.samples();
        let control = current_control();
        let x = Axis::time(series.scale(), samples.iter().map(|sample| &sample.elapsed));
        let y = Axis::values(
            self.scale,
            lines
                .iter()
                .flat_map(|&(_, value)| samples.iter().map(value)),
        );
        let mut chart = ChartBuilder::on(area)
            .margin_top(30)
            .x_label_area_size(28)
            .y_label_area_size(LABELS_WIDTH)
            .build_cartesian_2d(x.clone(), y.clone())?;
        let (width, height) = area.dim_in_pixel();
        chart
            .configure_mesh()
            .x_labels((width as usize / 85).max(3))
            .y_labels((height as usize / 36).max(3))
            .max_light_lines(0)
            .bold_line_style(self.ink(0.1))
            .axis_style(self.ink(0.45))
            .label_style(self.text(15, 0.7))
            .draw()?;

        let colors = [self.theme.accent(), self.theme.pick(0xffa53d, 0xd9730d)].map(rgb);
        for ((&(name, value), color), place) in lines.iter().zip(colors).zip(0..) {
            // The names over the panel, in the colours of their lines, are its legend.
            let style = (FONT, 17).into_font().color(&color);
            area.draw_text(name, &style, (LABELS_WIDTH + 60 * place, 8))?;
            let points = samples
                .iter()
                .take_while(|_| !control.is_cancelled())
                .filter_map(|s| Some((x.place(&s.elapsed)?, y.place(value(s))?)));
            let points = corners(points, y.length() * FLAT_PIXELS / f64::from(height));
            if let [only] = points[..] {
                chart.draw_series([Circle::new(only, 3, color.filled())])?;
            }
            chart.draw_series([PathElement::new(points, color.stroke_width(2))])?;
        }
        Ok(())
    }

    /// A colour between the background and the foreground.
    fn ink(&self, strength: f32) -> RGBColor {
        rgb(mix(
            self.theme.background(),
            self.theme.foreground(),
            strength,
        ))
    }

    fn text(&self, size: u32, strength: f32) -> TextStyle<'static> {
        (FONT, size).into_font().color(&self.ink(strength))
    }
}

type Drawn<B> = Result<(), DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;

/// The points at which a line from left to right bends by more than `tolerance`. Plotters rounds
/// every point to a pixel, so a straight line through many of them would wobble.
fn corners(points: impl Iterator<Item = (f64, f64)>, tolerance: f64) -> Vec<(f64, f64)> {
    let mut kept: Vec<(f64, f64)> = Vec::new();
    // The slopes from the last corner that pass near every point since.
    let mut slopes = f64::MIN..=f64::MAX;
    for (x, y) in points {
        let slope = |from: (f64, f64), offset: f64| (y + offset - from.1) / (x - from.0);
        match kept[..] {
            [.., corner, _] if slopes.contains(&slope(corner, 0.0)) => {
                kept.truncate(kept.len() - 1)
            }
            _ => slopes = f64::MIN..=f64::MAX,
        }
        if let Some(&corner) = kept.last() {
            slopes = slopes.start().max(slope(corner, -tolerance))
                ..=slopes.end().min(slope(corner, tolerance));
        }
        kept.push((x, y));
    }
    kept
}

fn rgb(color: u32) -> RGBColor {
    let [_, r, g, b] = color.to_be_bytes();
    RGBColor(r, g, b)
}

/// At most `letters` of `text`, made plain. Plotters escapes markup.
fn plain(text: &str, letters: usize) -> String {
    let cut = text.chars().nth(letters).map(|_| '…');
    crate::labels::plain(&text.chars().take(letters).chain(cut).collect::<String>())
}
