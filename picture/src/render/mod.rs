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

mod film;
mod framing;
#[cfg(test)]
mod tests;
mod text;

use std::io::{self, Write};

use hashlife_engine::{Rect, Snapshot};

use crate::{Image, ImageError, Painter, Style};
pub use film::{Animation, Motion};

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
    Io(#[from] io::Error),
    /// What was asked for is past a limit. The text says which, and what to change.
    #[error("{0}")]
    TooLarge(String),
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
}

impl View {
    /// Refuses now what is sure to be refused later, whatever the pattern turns into.
    pub fn check(&self) -> Result<(), RenderError> {
        let cell = Rect::new(0, 0, 1u8, 1u8);
        self.camera(self.region.as_ref().unwrap_or(&cell), framing::STILL_SIZE)
            .map(drop)
    }

    /// Writes one picture as a PNG.
    pub fn write_png(&self, cells: &Snapshot, out: impl Write) -> Result<(), RenderError> {
        let camera = self.camera(&self.subject(cells, cells.bounds()), framing::STILL_SIZE)?;
        let mut image = Image::new(camera.size().0, camera.size().1)?;
        Painter::default().paint(cells, &camera, &self.style, image.pixels_mut());
        Ok(image.write_png(out)?)
    }
}
