//! Animated GIFs, written a frame at a time.

use std::collections::HashMap;
use std::io::{self, Write};
use std::time::Duration;

use crate::Image;
use crate::image::rgb_bytes;

/// Stands for a pixel that is as it was in the previous frame. No colour has these bits.
const UNCHANGED: u32 = u32::MAX;
/// Browsers slow down any frame that is shorter than this many hundredths of a second.
const MIN_DELAY: u128 = 2;

/// Writes a GIF that loops for ever. It holds one frame, however many are written.
pub struct GifWriter<W: Write> {
    encoder: gif::Encoder<W>,
    size: (u32, u32),
    previous: Vec<u32>,
}

impl<W: Write> GifWriter<W> {
    /// Starts a GIF whose frames are all the size of `like`.
    pub fn new(out: W, like: &Image) -> io::Result<Self> {
        let (width, height) = like.size();
        let mut encoder =
            gif::Encoder::new(out, width as u16, height as u16, &[]).map_err(gif_error)?;
        encoder
            .set_repeat(gif::Repeat::Infinite)
            .map_err(gif_error)?;
        Ok(GifWriter {
            encoder,
            size: like.size(),
            previous: vec![UNCHANGED; like.pixels().len()],
        })
    }

    /// Adds a frame that shows for `delay`. Only the pixels that changed are stored. Their colours
    /// are exact if there are at most 255 of them.
    pub fn frame(&mut self, image: &Image, delay: Duration) -> io::Result<()> {
        if image.size() != self.size {
            return Err(io::Error::new(
                io::ErrorKind::InvalidInput,
                "the frames of a GIF must be of one size",
            ));
        }
        let pairs = image.pixels().iter().zip(&self.previous);
        let changes = pairs.map(|(&now, &before)| if now == before { UNCHANGED } else { now });
        let (palette, indices) = index(changes);
        self.previous.copy_from_slice(image.pixels());
        let frame = gif::Frame {
            width: self.size.0 as u16,
            height: self.size.1 as u16,
            delay: ((delay.as_millis() + 5) / 10).clamp(MIN_DELAY, u16::MAX.into()) as u16,
            dispose: gif::DisposalMethod::Keep,
            transparent: Some(0),
            palette: Some(rgb_bytes(&palette)),
            buffer: indices.into(),
            ..gif::Frame::default()
        };
        self.encoder.write_frame(&frame).map_err(gif_error)
    }

    /// Ends the file and returns the writer.
    pub fn finish(self) -> io::Result<W> {
        self.encoder.into_inner().map_err(gif_error)
    }
}

/// A palette that starts with `UNCHANGED`, and each pixel's place in it. The commonest colours are
/// kept exactly, which a general quantiser would not do; the rest take the nearest of those.
fn index(pixels: impl Iterator<Item = u32>) -> (Vec<u32>, Vec<u8>) {
    let mut runs: Vec<(u32, u32)> = Vec::new();
    for pixel in pixels {
        match runs.last_mut() {
            Some((color, length)) if *color == pixel => *length += 1,
            _ => runs.push((pixel, 1)),
        }
    }
    let mut counts = HashMap::from([(UNCHANGED, u64::from(u32::MAX))]);
    for &(color, length) in &runs {
        *counts.entry(color).or_default() += u64::from(length);
    }
    let mut colors: Vec<u32> = counts.keys().copied().collect();
    colors.sort_by_key(|color| (std::cmp::Reverse(counts[color]), *color));
    let palette = colors[..colors.len().min(256)].to_vec();
    let nearest = |color| {
        (1..palette.len())
            .min_by_key(|&i| distance(palette[i], color))
            .unwrap_or(0)
    };
    let places: HashMap<u32, u8> = (colors.iter().enumerate())
        .map(|(i, &color)| {
            (
                color,
                if i < palette.len() { i } else { nearest(color) } as u8,
            )
        })
        .collect();
    let mut indices = Vec::new();
    for (color, length) in runs {
        indices.resize(indices.len() + length as usize, places[&color]);
    }
    (palette, indices)
}

fn distance(a: u32, b: u32) -> u32 {
    let channels = a.to_be_bytes().into_iter().zip(b.to_be_bytes());
    channels.map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
}

fn gif_error(error: gif::EncodingError) -> io::Error {
    match error {
        gif::EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}
