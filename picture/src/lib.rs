//! Pictures of the patterns of `hashlife-engine`, with no window.
//!
//! [`render`] writes PNG, GIF and text; [`chart`] plots a pattern's population and size against
//! time. Both cost what their pixels cost, however large the pattern is.

mod ages;
mod animation;
mod camera;
pub mod chart;
mod image;
mod labels;
mod painter;
pub mod render;
#[cfg(test)]
mod tests;
mod theme;

pub use {image::ImageError, painter::Style, theme::Theme};

// For the viewer, which asks for this exact version. Not part of the stable interface.
#[doc(hidden)]
pub use {
    animation::GifWriter,
    camera::{Area, Camera, log2},
    image::{Image, MAX_IMAGE_PIXELS, MAX_IMAGE_SIDE},
    labels::{grouped, plain},
    painter::{Painter, grid_cells},
    theme::{Color, mix},
};
