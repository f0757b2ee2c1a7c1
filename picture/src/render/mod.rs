//! Still pictures, animations and text of a pattern, with no display.
//!
//! ```
//! use hashlife_engine::{Config, Control, Point, Rule, Universe};
//! use hashlife_picture::render::{Animation, View};
//!
//! let mut universe = Universe::new(Rule::life(), &Config::default())?;
//! universe.set_cells(&Point::default(), [(0, 0, 1), (1, 0, 1), (2, 0, 1)])?;
//! let (view, animation) = (View::default(), Animation::default());
//! let frames = view.write_gif(&mut universe, &animation, &Control::default(), std::io::sink())?;
//! assert_eq!(frames, 2, "one period of the blinker");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod animation;
mod framing;
#[cfg(test)]
mod tests;
mod text;

use std::io::{self, Write};

use hashlife_engine::{Lattice, Rect, Snapshot};

use crate::image::{Image, reserve};
use crate::paint::Painter;
pub use crate::reel::Container;
use crate::{ImageError, Style};
pub(crate) use animation::MAX_FRAMES;
pub use animation::{Animation, Motion};

/// Why nothing, or not everything, was written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RenderError {
    /// The pattern could not be advanced.
    #[error("{0}")]
    Engine(#[from] hashlife_engine::Error),
    /// The size asked for is not allowed.
    #[error("{0}")]
    Image(#[from] ImageError),
    /// The output could not be written.
    #[error("{0}")]
    Io(#[source] io::Error),
    /// What was asked for is past a limit. The text says which, and what to change.
    #[error("{0}")]
    TooLarge(String),
}

impl From<io::Error> for RenderError {
    /// A write that was cancelled is told from one that failed.
    fn from(error: io::Error) -> RenderError {
        error
            .downcast()
            .map_or_else(RenderError::Io, RenderError::Engine)
    }
}

/// Which cells are shown, and how. What is left as `None` is chosen to suit the pattern.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct View {
    /// The cells to show, with no margin. Otherwise the whole pattern, or its bounded grid.
    pub region: Option<Rect>,
    /// The width and height in pixels.
    pub size: Option<(u32, u32)>,
    /// The base-2 logarithm of the pixels a cell, up to 6.
    pub zoom: Option<f64>,
    /// The colours and grid lines.
    pub style: Style,
    /// Draw squares even if the rule's cells are hexagons or triangles.
    pub square_cells: bool,
}

impl View {
    /// Refuses now what is sure to be refused later, whatever the pattern turns into.
    pub fn check(&self) -> Result<(), RenderError> {
        let cell = Rect::new(0, 0, 1u8, 1u8);
        let subject = self.region.as_ref().unwrap_or(&cell);
        self.camera(subject, Lattice::Square, framing::STILL_SIZE)
            .map(drop)
    }

    /// Writes one picture as a PNG.
    pub fn write_png(&self, cells: &Snapshot, out: impl Write) -> Result<(), RenderError> {
        let subject = self.subject(cells, cells.bounds());
        let camera = self.camera(&subject, self.lattice(cells), framing::STILL_SIZE)?;
        let painting = Painter::bytes(&camera, &self.style);
        let _memory = reserve(cells.config(), camera.size(), 0, painting)?;
        let mut image = Image::new(camera.size().0, camera.size().1)?;
        Painter::default().try_paint(cells, &camera, &self.style, image.pixels_mut())?;
        Ok(image.write_png(out)?)
    }
}
