//! Colours a snapshot as a camera sees it.
//!
//! A picture is painted in bands. For each, a `source` colours the squares of cells in it, and each
//! pixel takes the colour of its square. Lines, icons, dots and a grid's border go on top.

mod ages;
mod contrast;
mod dots;
mod icons;
mod lines;
mod palette;
mod region;
mod ruling;
mod source;
#[cfg(test)]
mod tests;
mod theme;
mod values;

use std::convert::Infallible;
use std::ops::Range;

use hashlife_engine::internal::{Look, current_control};
use hashlife_engine::{Error, Snapshot};

use crate::camera::{Area, Camera, Samples};
use ages::Ages;
use icons::Icons;
use lines::Lines;
pub use palette::Palette;
pub(crate) use palette::pack;
pub use region::{grid_cells, mark};
pub use ruling::rule_lines;
use source::{Scratch, Source};
pub use theme::{Color, Theme, ThemeColors, mix};

/// Grid lines show from this zoom: below eight pixels a cell they would hide the cells.
const GRID_ZOOM: f64 = 3.0;
/// Those that a script asks for show from this one, as in LifeViewer.
const SCRIPTED_GRID_ZOOM: f64 = 2.0;
/// In an overlay, a square that has no live cell. No colour has these bits.
const CLEAR: Color = Color::MAX;

/// How cells are painted. The default is the dark theme, plain.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Style {
    /// The colours, where the rule has none of its own.
    pub theme: Theme,
    /// Lines between cells, from eight pixels a cell.
    pub grid_lines: bool,
    /// Colour cells by how many successive pictures they have lived for, with fading trails.
    pub ages: bool,
    /// Draw the rule's icons for its states, on square cells of eight pixels or more.
    pub icons: bool,
}

impl Style {
    /// The same, with grid lines or without.
    #[must_use]
    pub fn with_grid_lines(self, grid_lines: bool) -> Style {
        Style { grid_lines, ..self }
    }
}

impl From<Theme> for Style {
    fn from(theme: Theme) -> Style {
        Style {
            theme,
            ..Style::default()
        }
    }
}

/// Paints pictures. Use one for a whole animation: it keeps its buffers and the cells' ages.
#[derive(Default)]
pub struct Painter {
    /// What the pattern's script asks for. It overrides the style.
    pub look: Look,
    /// Whether to stretch the contrast of a view that is nearly all of one density.
    pub stretches: bool,
    canvas: Canvas,
    ages: Ages,
}

impl Painter {
    /// Fills `pixels`, which are the camera's rows of `0x00RRGGBB`.
    pub fn paint(&mut self, cells: &Snapshot, camera: &Camera, style: &Style, pixels: &mut [u32]) {
        self.paint_changes(None, cells, camera, style, pixels);
    }

    /// As [`paint`](Self::paint), but if there is a snapshot from `before`, the cells that differ
    /// from it stand out and the others are dim. The cost follows the pixels at any zoom.
    pub fn paint_changes(
        &mut self,
        before: Option<&Snapshot>,
        cells: &Snapshot,
        camera: &Camera,
        style: &Style,
        pixels: &mut [u32],
    ) {
        let go_on = || Ok::<(), Infallible>(());
        let view = (camera, camera.samples(camera.frame()).quickest());
        let Ok(()) = self.run(before, cells, view, style, pixels, go_on);
    }

    /// As [`paint`](Self::paint), unless the control of the present scope is cancelled first.
    pub(crate) fn try_paint(
        &mut self,
        cells: &Snapshot,
        camera: &Camera,
        style: &Style,
        pixels: &mut [u32],
    ) -> Result<(), Error> {
        let control = current_control();
        let view = (camera, camera.samples(camera.frame()));
        self.run(None, cells, view, style, pixels, || control.check())
    }

    /// The most memory that a painter holds for such pictures.
    pub(crate) fn bytes(camera: &Camera, style: &Style) -> u64 {
        // A camera that zooms may come to one square a pixel, which is the most.
        let mut widest = camera.clone();
        widest.set_zoom(0.0);
        let samples = widest.samples(camera.frame());
        let band = samples.bands().next().map(|rows| samples.window(rows));
        let [across, down] = samples.squares().map(|squares| squares as u64 + 8);
        // Two bytes and a colour for each square of a band; the ages, and their copy as they move.
        band.map_or(0, |band| 8 * band.len() as u64) + 2 * across * down * u64::from(style.ages)
    }

    /// Paints the live cells inside `clip` over what `pixels` already show: in the theme's accent,
    /// or if the rule has many states, in theirs with a touch of it.
    pub fn overlay(
        &mut self,
        cells: &Snapshot,
        camera: &Camera,
        clip: Area,
        theme: Theme,
        pixels: &mut [u32],
    ) {
        let clip = clip.within(camera.frame());
        if clip.width == 0 || clip.height == 0 {
            return;
        }
        let (samples, width) = (camera.samples(clip), clip.width as usize);
        let source = Source::overlay(cells, &samples, theme);
        let rows = pixels.chunks_exact_mut(camera.size().0 as usize);
        let (mut rows, mut band) = (rows.skip(clip.y as usize), Vec::new());
        for range in samples.bands() {
            band.resize(range.len() * width, CLEAR);
            self.canvas.band(&source, &samples, range, &mut band);
            for (colors, row) in band.chunks_exact(width).zip(&mut rows) {
                for (pixel, &color) in row[clip.x as usize..].iter_mut().zip(colors) {
                    *pixel = if color == CLEAR { *pixel } else { color };
                }
            }
        }
    }

    /// Paints, and asks `go_on` before each band.
    fn run<E>(
        &mut self,
        before: Option<&Snapshot>,
        cells: &Snapshot,
        (camera, samples): (&Camera, Samples),
        style: &Style,
        pixels: &mut [u32],
        go_on: impl Fn() -> Result<(), E>,
    ) -> Result<(), E> {
        let palette = Palette::with_look(style.theme, cells.rule(), &self.look);
        let aged = (style.ages || palette.has_ages() && samples.shrink == 0) && before.is_none();
        let plain = !aged && before.is_none();
        if !aged {
            self.ages = Ages::default();
        }
        let source = match before {
            Some(before) => Source::changes(before, cells, &samples, &palette),
            None if aged => {
                self.ages
                    .update(cells, &samples, palette.has_ages(), &go_on)?;
                Source::Ages(&self.ages, palette.ages())
            }
            None => Source::plain(cells, &samples, &palette, self.stretches),
        };
        let lines = match self.look.grid {
            Some(wanted) => wanted && camera.zoom() >= SCRIPTED_GRID_ZOOM,
            None => style.grid_lines && camera.zoom() >= GRID_ZOOM,
        };
        let mut lines = lines.then(|| Lines::new(&samples, &palette, self.look.bold_lines));
        let icons = (plain && style.icons).then(|| Icons::new(cells, camera, &samples, &palette));
        let mut icons = icons.flatten();
        let border = region::Border::new(cells.rule(), camera, &samples, &palette);

        let width = samples.size[0];
        for rows in samples.bands() {
            go_on()?;
            let out = &mut pixels[rows.start * width..rows.end * width];
            self.canvas.band(&source, &samples, rows.clone(), out);
            if let Some(icons) = &mut icons {
                icons.draw(rows.clone(), out);
            }
            if let Some(lines) = &mut lines {
                lines.draw(rows.clone(), out);
            }
            if let Some(border) = &border {
                border.draw(rows, out);
            }
        }
        let brightest = (plain && cells.rule().states() == 2).then(|| palette.foreground());
        dots::enlarge(cells, &samples, brightest, pixels, go_on)
    }
}

/// The buffers for one band.
#[derive(Default)]
struct Canvas {
    scratch: Scratch,
    colors: Vec<Color>,
}

impl Canvas {
    /// Fills `out` with some rows of pixels.
    fn band(&mut self, source: &Source, samples: &Samples, rows: Range<usize>, out: &mut [Color]) {
        let window = samples.window(rows.clone());
        if samples.is_direct() {
            return source.colour(window, &mut self.scratch, out);
        }
        self.colors.resize(window.len(), 0);
        source.colour(window, &mut self.scratch, &mut self.colors);
        let (width, mut above) = (samples.size[0], None);
        for (start, y) in (0..).step_by(width).zip(rows) {
            let scan = samples.scan(y);
            if above.replace(scan) == Some(scan) {
                out.copy_within(start - width..start, start);
            } else {
                scan.gather(window, &self.colors, &mut out[start..start + width]);
            }
        }
    }
}
