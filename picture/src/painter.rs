//! Colours a snapshot as a camera sees it.

use hashlife_engine::{Grid, Point, Rect, Snapshot};
use num_traits::ToPrimitive;

use crate::ages::Ages;
use crate::camera::Samples;
use crate::{Area, Camera, Color, Theme, mix};

/// Grid lines show from this zoom: below eight pixels a cell they would hide the cells.
const GRID_ZOOM: f64 = 3.0;
/// Every so many grid lines, one is bolder.
const BOLD_LINES: u32 = 10;

/// How cells are painted. The default is the dark theme, plain.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Style {
    /// The colours.
    pub theme: Theme,
    /// Lines between cells, from eight pixels a cell.
    pub grid_lines: bool,
    /// Colour cells by how many successive pictures they have lived for, with fading trails.
    pub ages: bool,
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
    squares: Vec<u8>,
    ages: Ages,
}

impl Painter {
    /// Fills `pixels`, which are the camera's rows of `0x00RRGGBB`.
    pub fn paint(
        &mut self,
        snapshot: &Snapshot,
        camera: &Camera,
        style: &Style,
        pixels: &mut [u32],
    ) {
        let (samples, across) = self.sample(snapshot, camera);
        let theme = style.theme;
        let (squares, palette) = if style.ages {
            let generation = snapshot.generation();
            (
                self.ages.update(
                    &self.squares,
                    across,
                    &samples.corner,
                    samples.shrink,
                    generation,
                ),
                theme.ages(),
            )
        } else {
            self.ages = Ages::default();
            match samples.shrink {
                0 => (&self.squares[..], theme.states(snapshot.rule())),
                shrink => (&self.squares[..], theme.densities(shrink)),
            }
        };

        let lines =
            (style.grid_lines && camera.zoom() >= GRID_ZOOM).then(|| Lines::new(&samples, theme));
        let width = samples.columns.len();
        let mut line = vec![0; width];
        let mut coloured = None;
        for (y, (out, &row)) in pixels
            .chunks_exact_mut(width)
            .zip(&samples.rows)
            .enumerate()
        {
            let squares = &squares[row as usize * across..][..across];
            if across == width {
                colour_one_to_one(out, squares, &palette);
                continue;
            }
            if coloured != Some(row) {
                coloured = Some(row);
                for (pixel, &column) in line.iter_mut().zip(&samples.columns) {
                    *pixel = palette[usize::from(squares[column as usize])];
                }
                for &(x, color) in lines.iter().flat_map(|lines| &lines.vertical) {
                    line[x] = color;
                }
            }
            match lines.as_ref().and_then(|lines| lines.horizontal[y]) {
                Some(color) => out.fill(color),
                None => out.copy_from_slice(&line),
            }
        }
        if let Some(grid) = snapshot.rule().grid() {
            paint_border(grid, camera, theme, pixels);
        }
    }

    /// Paints the live cells inside `clip` in one colour, over what `pixels` already show.
    pub fn overlay(
        &mut self,
        snapshot: &Snapshot,
        camera: &Camera,
        clip: Area,
        color: Color,
        pixels: &mut [u32],
    ) {
        let (samples, across) = self.sample(snapshot, camera);
        let clip = clip.within(camera.frame());
        let columns = clip.x as usize..clip.right() as usize;
        let rows = pixels
            .chunks_exact_mut(samples.columns.len())
            .zip(&samples.rows);
        for (out, &row) in rows.skip(clip.y as usize).take(clip.height as usize) {
            let squares = &self.squares[row as usize * across..];
            for (pixel, &column) in out[columns.clone()]
                .iter_mut()
                .zip(&samples.columns[columns.clone()])
            {
                if squares[column as usize] != 0 {
                    *pixel = color;
                }
            }
        }
    }

    /// Rasterises the squares in view, and returns how many there are across.
    fn sample(&mut self, snapshot: &Snapshot, camera: &Camera) -> (Samples, usize) {
        let samples = camera.samples();
        let count = |squares: &[u32]| squares.last().map_or(0, |&last| last as usize + 1);
        let across = count(&samples.columns);
        self.squares.resize(across * count(&samples.rows), 0);
        match samples.shrink {
            0 => snapshot.raster_states(&samples.corner, across, &mut self.squares),
            shrink => snapshot.raster_density(&samples.corner, shrink, across, &mut self.squares),
        }
        (samples, across)
    }
}

/// Colours a row of one square a pixel. Most of a picture is empty, so empty runs are filled at once.
fn colour_one_to_one(out: &mut [Color], squares: &[u8], palette: &[Color; 256]) {
    const RUN: usize = 16;
    let colour = |out: &mut [Color], squares: &[u8]| {
        for (pixel, &square) in out.iter_mut().zip(squares) {
            *pixel = palette[usize::from(square)];
        }
    };
    let ((out_runs, out_rest), (runs, rest)) =
        (out.as_chunks_mut::<RUN>(), squares.as_chunks::<RUN>());
    for (out, run) in out_runs.iter_mut().zip(runs) {
        if *run == [0; RUN] {
            *out = [palette[0]; RUN];
        } else {
            colour(out, run);
        }
    }
    colour(out_rest, rest);
}

/// Grid lines, each on the first pixel of a cell.
struct Lines {
    vertical: Vec<(usize, Color)>,
    horizontal: Vec<Option<Color>>,
}

impl Lines {
    fn new(samples: &Samples, theme: Theme) -> Lines {
        let axis = |cells: &[u32], first| -> Vec<Option<Color>> {
            let phase =
                num_integer::Integer::mod_floor(first, &hashlife_engine::BigInt::from(BOLD_LINES));
            let phase = phase.to_u32().unwrap_or(0);
            let color = |cell| {
                let strength = if (phase + cell) % BOLD_LINES == 0 {
                    0.17
                } else {
                    0.07
                };
                mix(theme.background(), theme.foreground(), strength)
            };
            let edges = cells
                .windows(2)
                .map(|pair| (pair[0] != pair[1]).then(|| color(pair[1])));
            std::iter::once(None).chain(edges).collect()
        };
        let vertical = axis(&samples.columns, &samples.corner.x)
            .into_iter()
            .enumerate();
        Lines {
            vertical: vertical
                .filter_map(|(x, color)| Some((x, color?)))
                .collect(),
            horizontal: axis(&samples.rows, &samples.corner.y),
        }
    }
}

/// The cells of a grid. Along an unbounded side, those of `view`.
pub fn grid_cells(grid: &Grid, view: &Rect) -> Rect {
    let mut cells = view.clone();
    let corner = Point::new(grid.left(), grid.top());
    if grid.width() > 0 {
        (cells.x, cells.width) = (corner.x, grid.width().into());
    }
    if grid.height() > 0 {
        (cells.y, cells.height) = (corner.y, grid.height().into());
    }
    cells
}

/// Greys out what is beyond a bounded grid, and draws a line around it.
fn paint_border(grid: &Grid, camera: &Camera, theme: Theme, pixels: &mut [u32]) {
    let frame = camera.frame();
    let mut inside = camera.area_of(&grid_cells(grid, &camera.visible()));
    if grid.width() == 0 {
        (inside.x, inside.width) = (0, frame.width);
    }
    if grid.height() == 0 {
        (inside.y, inside.height) = (0, frame.height);
    }
    if camera.zoom() < 0.0 {
        // A square of cells can stick out of the grid by a pixel.
        inside = inside.inset(-1);
    }
    let beyond = theme.outside();
    let border = mix(theme.background(), theme.accent(), 0.8);
    let (outer, inside) = (inside.inset(-1).within(frame), inside.within(frame));
    for (y, row) in (0..).zip(pixels.chunks_exact_mut(frame.width as usize)) {
        let span = |area: Area, otherwise: usize| match (area.y..area.bottom()).contains(&y) {
            true => (area.x as usize, area.right() as usize),
            false => (otherwise, otherwise),
        };
        let (left, right) = span(outer, 0);
        let (inner_left, inner_right) = span(inside, left);
        row[..left].fill(beyond);
        row[left..inner_left].fill(border);
        row[inner_right..right].fill(border);
        row[right..].fill(beyond);
    }
}
