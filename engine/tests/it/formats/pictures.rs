//! PNG, GIF and BMP as cells.

use hashlife_engine::Format;

use super::{cells, open, refused};

/// Red, green, blue and alpha: white, black, nearly white; transparent, white, red.
const PIXELS: [[u8; 4]; 6] = [
    [255, 255, 255, 255],
    [0, 0, 0, 255],
    [255, 254, 255, 255],
    [0, 0, 0, 0],
    [255, 255, 255, 255],
    [255, 0, 0, 255],
];

#[track_caller]
fn check(bytes: &[u8], format: Format) {
    let picture = open(bytes);
    assert_eq!(picture.format, format);
    assert_eq!(
        cells(&picture.universe.snapshot()),
        [(1, 0, 1), (2, 0, 1), (2, 1, 1)]
    );
    refused(&bytes[..bytes.len() * 2 / 3], "damaged or cut short");
}

#[test]
fn a_png_in_colour_or_one_bit_a_pixel() {
    use png::{BitDepth, ColorType};
    for (colour, depth, data) in [
        (ColorType::Rgba, BitDepth::Eight, PIXELS.as_flattened()),
        (
            ColorType::Grayscale,
            BitDepth::One,
            &[0b1000_0000, 0b1100_0000],
        ),
    ] {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, 3, 2);
        encoder.set_color(colour);
        encoder.set_depth(depth);
        encoder
            .write_header()
            .unwrap()
            .write_image_data(data)
            .unwrap();
        check(&bytes, Format::Png);
    }
}

#[test]
fn the_first_frame_of_a_gif() {
    for interlaced in [false, true] {
        let palette = PIXELS.map(|[red, green, blue, _]| [red, green, blue]);
        let mut encoder = gif::Encoder::new(Vec::new(), 3, 2, palette.as_flattened()).unwrap();
        let mut frame = gif::Frame::from_indexed_pixels(3, 2, [0, 1, 2, 3, 4, 5], Some(3));
        frame.interlaced = interlaced;
        encoder.write_frame(&frame).unwrap();
        check(&encoder.into_inner().unwrap(), Format::Gif);
    }
}

#[test]
fn a_bmp_in_colour_or_one_bit_a_pixel() {
    let words: [u32; 13] = [78, 0, 54, 40, 3, 2, 1 | 24 << 16, 0, 24, 0, 0, 0, 0];
    let lower = [255, 255, 255, 255, 255, 255, 0, 0, 255, 0, 0, 0];
    let upper = [255, 255, 255, 0, 0, 0, 255, 254, 255, 0, 0, 0];
    let header = words.map(u32::to_le_bytes);
    check(
        &[b"BM", header.as_flattened(), &lower, &upper].concat(),
        Format::Bmp,
    );
    // One bit a pixel, with a palette of black and white.
    let words: [u32; 17] = [
        70,
        0,
        62,
        40,
        3,
        2,
        1 | 1 << 16,
        0,
        8,
        0,
        0,
        2,
        0,
        0,
        0xff_ffff,
        0xc0,
        0x80,
    ];
    check(
        &[b"BM", words.map(u32::to_le_bytes).as_flattened()].concat(),
        Format::Bmp,
    );
    assert_eq!(open("BMW, a ship by Bob\nbo$2bo$3o!").format, Format::Rle);
}
