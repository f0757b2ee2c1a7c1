//! Reading a PNG, GIF or BMP. As in Golly, a pixel that is neither white nor transparent lives.

use std::fmt::Display;
use std::io::Cursor;
use std::num::NonZeroU64;

use image::ImageDecoder;
use image::codecs::bmp::BmpDecoder;

use super::canvas::{self, Canvas};
use super::comments::Notes;
use super::context::{Context, centre_on_grid};
use super::fault::Fault;
use super::input::Input;
use crate::formats::Format;
use crate::{Error, Point, Snapshot};

/// Pixels along one side.
const MAX_SIDE: usize = 1 << 20;

/// The format of a picture that starts with these bytes.
pub(super) fn format(magic: &[u8]) -> Option<Format> {
    match magic {
        [0x89, b'P', b'N', b'G', ..] => Some(Format::Png),
        [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => Some(Format::Gif),
        // Any text may start with BM, but not go on with the length of a header.
        [b'B', b'M', .., 12..=124, 0, 0, 0] => Some(Format::Bmp),
        _ => None,
    }
}

pub(super) fn read(
    input: &mut Input,
    format: Format,
    context: &mut Context,
) -> Result<(Snapshot, Notes), Fault> {
    input.hold(usize::MAX)?;
    let empty = context.empty(None)?;
    let bytes = input.text();
    let drawn = canvas::draw(&empty, &Point::default(), &context.control, |canvas| {
        let mut rows = Rows { canvas, done: 0 };
        match format {
            Format::Png => read_png(bytes, context, &mut rows),
            Format::Gif => read_gif(bytes, context, &mut rows),
            _ => read_bmp(bytes, context, &mut rows),
        }
    })?;
    input.consume(input.text().len());
    Ok((centre_on_grid(drawn, &context.control)?, Notes::default()))
}

fn damaged<E: Display>(format: &str) -> impl Fn(E) -> Fault {
    move |error| {
        Fault::whole(format!(
            "the {format} picture is damaged or cut short: {error}"
        ))
    }
}

fn check_sides(width: usize, height: usize) -> Result<(), Error> {
    if width.max(height) > MAX_SIDE {
        let (what, limit) = ("the side of a picture", MAX_SIDE as u64);
        return Err(Error::TooLarge { what, limit });
    }
    Ok(())
}

/// Calls `fill` with so many bytes of the budget.
fn with_pixels(
    length: usize,
    context: &Context,
    fill: impl FnOnce(&mut [u8]) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let _room = context
        .options
        .config
        .reserve_under(length as u64, &context.control)?;
    // Zeroed pages cost nothing until they are written, so a header that lies is refused at once.
    Vec::<u8>::new().try_reserve_exact(length)?;
    fill(&mut vec![0; length])
}

fn read_png(bytes: &[u8], context: &Context, rows: &mut Rows) -> Result<(), Fault> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let mut reader = decoder.read_info().map_err(damaged("PNG"))?;
    let (width, height) = (reader.info().width as usize, reader.info().height as usize);
    check_sides(width, height)?;
    let channels = reader.output_color_type().0.samples();
    if reader.info().interlaced {
        return with_pixels(
            reader.output_buffer_size().unwrap_or(usize::MAX),
            context,
            |pixels| {
                reader.next_frame(pixels).map_err(damaged("PNG"))?;
                rows.draw_all(pixels, width, channels)
            },
        );
    }
    while let Some(row) = reader.next_row().map_err(damaged("PNG"))? {
        rows.draw(row.data(), channels, height)?;
    }
    Ok(())
}

/// Reads the first frame.
fn read_gif(bytes: &[u8], context: &Context, rows: &mut Rows) -> Result<(), Fault> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    options.set_memory_limit(gif::MemoryLimit::Bytes(NonZeroU64::MAX));
    let mut decoder = options.read_info(bytes).map_err(damaged("GIF"))?;
    let frame = decoder.next_frame_info().map_err(damaged("GIF"))?;
    let frame = frame.ok_or_else(|| damaged("GIF")("it has no frame"))?;
    let [left, top, width, height] = [frame.left, frame.top, frame.width, frame.height];
    let (width, height, is_interlaced) =
        (usize::from(width), usize::from(height), frame.interlaced);
    if top > 0 {
        rows.canvas.next_rows(&top.into())?;
    }
    // The rows of an interlaced frame come out of order, so they are decoded together.
    let batch = if is_interlaced { height } else { 1 };
    with_pixels(4 * width * batch, context, |pixels| {
        for _ in (0..height).step_by(batch.max(1)).filter(|_| width > 0) {
            if is_interlaced {
                decoder.read_into_buffer(pixels).map_err(damaged("GIF"))?;
            } else if !decoder.fill_buffer(pixels).map_err(damaged("GIF"))? {
                return Err(damaged("GIF")("rows are missing"));
            }
            for row in pixels.chunks_exact(4 * width) {
                rows.canvas.run(left.into(), 0)?;
                rows.draw(row, 4, height)?;
            }
        }
        Ok(())
    })
}

fn read_bmp(bytes: &[u8], context: &Context, rows: &mut Rows) -> Result<(), Fault> {
    let decoder = BmpDecoder::new(Cursor::new(bytes)).map_err(damaged("BMP"))?;
    let (width, channels) = (decoder.dimensions().0, decoder.color_type().channel_count());
    let length = usize::try_from(decoder.total_bytes()).unwrap_or(usize::MAX);
    with_pixels(length, context, |pixels| {
        decoder.read_image(pixels).map_err(damaged("BMP"))?;
        rows.draw_all(pixels, width as usize, channels.into())
    })
}

struct Rows<'r, 'a, 'b> {
    canvas: &'r mut Canvas<'a, 'b>,
    done: usize,
}

impl Rows<'_, '_, '_> {
    fn draw_all(&mut self, pixels: &[u8], width: usize, channels: usize) -> Result<(), Fault> {
        let mut rows = pixels.chunks_exact((width * channels).max(1));
        let height = rows.len();
        rows.try_for_each(|row| self.draw(row, channels, height))
    }

    /// Draws the next of `height` rows. A pixel is grey or red, green and blue, then perhaps alpha.
    fn draw(&mut self, row: &[u8], channels: usize, height: usize) -> Result<(), Fault> {
        for pixel in row.chunks_exact(channels) {
            let (colour, alpha) = pixel.split_at(channels - (1 - channels % 2));
            let lives = alpha != [0] && colour.iter().any(|&part| part != u8::MAX);
            self.canvas.run(1, lives.into())?;
        }
        self.done += 1;
        self.canvas
            .control()
            .set_progress(self.done as f64 / height as f64);
        Ok(self.canvas.next_rows(&1u8.into())?)
    }
}
