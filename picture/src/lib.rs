//! Pictures of the patterns of `hashlife-engine`, with no window.
//!
//! [`render`] writes PNG, GIF and text; [`chart`] plots a pattern's population and size against
//! time. Both cost what their pixels cost, however large the pattern is. They take their memory
//! from the pattern's [`Budget`](hashlife_engine::Budget), and stop when the
//! [`Control`](hashlife_engine::Control) that they are given, or whose scope they are in, is cancelled.

mod animation;
mod camera;
#[doc(hidden)] // For the command line and Python, which ask for this exact version.
pub mod census;
pub mod chart;
mod image;
mod labels;
mod paint;
pub mod render;

pub use {
    image::ImageError,
    paint::{Style, Theme},
};

// For the viewer, which asks for this exact version. Not part of the stable interface.
#[doc(hidden)]
pub use {
    animation::GifWriter,
    camera::{Area, Camera, log2},
    image::{Image, MAX_IMAGE_PIXELS, MAX_IMAGE_SIDE},
    labels::{grouped, plain},
    paint::{Color, Painter, Palette, grid_cells, mark, mix},
};
