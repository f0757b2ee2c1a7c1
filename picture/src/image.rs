//! A buffer of pixels, and its PNG file.

use std::io::{self, Write};

use hashlife_engine::internal::current_control;
use hashlife_engine::{Config, Control, Error, Reservation};

/// The most pixels along one side of an image: the most that a GIF can state.
pub const MAX_IMAGE_SIDE: u32 = 65_535;
/// The most pixels in an image, which then takes 256 MiB.
pub const MAX_IMAGE_PIXELS: u64 = 1 << 26;

/// Why an image cannot be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ImageError {
    /// A side is zero, or the size is past a limit.
    #[error(
        "an image cannot be {0} by {1} pixels: each side must be from 1 to {MAX_IMAGE_SIDE}, \
         and the whole at most {MAX_IMAGE_PIXELS} pixels"
    )]
    Size(u32, u32),
    /// The memory limit has no room for it.
    #[error(
        "an image of {width} by {height} pixels needs {} MiB, and the memory limit has no room \
         for it: choose a smaller size, or raise the limit",
        bytes.div_ceil(1 << 20)
    )]
    #[non_exhaustive]
    Memory {
        /// Its width in pixels.
        width: u32,
        /// Its height in pixels.
        height: u32,
        /// What it takes to paint and to write.
        bytes: u64,
    },
}

/// Rows of `0x00RRGGBB` pixels.
#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    width: u32,
    height: u32,
    pixels: Vec<u32>,
}

impl Image {
    /// A black image.
    pub fn new(width: u32, height: u32) -> Result<Image, ImageError> {
        let sides = 1..=MAX_IMAGE_SIDE;
        let count = u64::from(width) * u64::from(height);
        if !sides.contains(&width) || !sides.contains(&height) || count > MAX_IMAGE_PIXELS {
            return Err(ImageError::Size(width, height));
        }
        Ok(Image {
            width,
            height,
            pixels: vec![0; count as usize],
        })
    }

    /// The width and height in pixels.
    pub fn size(&self) -> (u32, u32) {
        (self.width, self.height)
    }

    /// The pixels, row by row.
    pub fn pixels(&self) -> &[u32] {
        &self.pixels
    }

    /// The pixels, to paint on.
    pub fn pixels_mut(&mut self) -> &mut [u32] {
        &mut self.pixels
    }

    /// Writes a PNG, a row at a time.
    pub fn write_png(&self, out: impl Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(out, self.width, self.height);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_filter(png::Filter::Up);
        let mut writer = encoder.write_header().map_err(png_error)?;
        let mut stream = writer.stream_writer().map_err(png_error)?;
        let control = current_control();
        for row in self.pixels.chunks_exact(self.width as usize) {
            go_on(&control)?;
            stream.write_all(&rgb_bytes(row))?;
        }
        stream
            .finish()
            .and_then(|()| writer.finish())
            .map_err(png_error)
    }
}

/// Sets aside the memory for an image, for `each` more bytes a pixel, and for `more` bytes.
pub(crate) fn reserve(
    config: &Config,
    (width, height): (u32, u32),
    each: u64,
    more: u64,
) -> Result<Reservation, ImageError> {
    let bytes = u64::from(width) * u64::from(height) * (4 + each) + more;
    config.reserve(bytes).map_err(|_| ImageError::Memory {
        width,
        height,
        bytes,
    })
}

/// Fails a write whose control has been cancelled.
pub(crate) fn go_on(control: &Control) -> io::Result<()> {
    control.check().map_err(io::Error::other::<Error>)
}

pub(crate) fn rgb_bytes(pixels: &[u32]) -> Vec<u8> {
    let bytes = |pixel: &u32| {
        let [_, r, g, b] = pixel.to_be_bytes();
        [r, g, b]
    };
    pixels.iter().flat_map(bytes).collect()
}

/// Keeps the kind of an I/O error, so that callers can tell a closed pipe.
fn png_error(error: png::EncodingError) -> io::Error {
    match error {
        png::EncodingError::IoError(error) => error,
        other => io::Error::other(other),
    }
}
