//! The `@ICONS` section of a rule file: small XPM pictures, or the name of a shape.

use ahash::AHashMap;

/// The sides that an icon can have, in pixels.
const SIDES: [usize; 3] = [7, 15, 31];
const BLACK: [u8; 3] = [0; 3];

/// A small square picture that stands for a state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Icon {
    side: usize,
    /// In row order.
    pixels: Vec<[u8; 3]>,
    /// Whether its set is all grey, and so takes the colours of the states.
    tinted: bool,
}

impl Icon {
    /// The width and the height in pixels: 7, 15 or 31.
    pub fn side(&self) -> usize {
        self.side
    }

    /// The red, green and blue of a pixel, for a state that has the colour `state_color`. `None`
    /// where the background shows, and outside the icon.
    pub fn pixel(&self, x: usize, y: usize, state_color: [u8; 3]) -> Option<[u8; 3]> {
        let pixel = (x < self.side && y < self.side).then(|| self.pixels[y * self.side + x])?;
        let shade = |channel: u8| (u16::from(channel) * u16::from(pixel[0]) / 255) as u8;
        (pixel != BLACK).then(|| match self.tinted {
            true => state_color.map(shade),
            false => pixel,
        })
    }
}

/// Whether a shape covers a point. Both coordinates run from -1 to 1, and y grows downwards.
pub(super) type Shape<'a> = &'a dyn Fn(f32, f32) -> bool;

/// A set of each size, with an icon for each shape.
pub(super) fn draw(shapes: &[Shape]) -> Vec<Vec<Icon>> {
    let icon = |side: usize, covers: Shape| {
        let at = |i: usize| (2 * i + 1) as f32 / side as f32 - 1.0;
        let pixel = |i| [255 * u8::from(covers(at(i % side), at(i / side))); 3];
        Icon {
            side,
            pixels: (0..side * side).map(pixel).collect(),
            tinted: true,
        }
    };
    let set = |side| shapes.iter().map(|shape| icon(side, shape)).collect();
    SIDES.map(set).into()
}

/// The sets of a section, smallest first. One that is malformed is left out: an icon is no reason
/// to refuse a rule.
pub(super) fn parse<'a>(lines: impl Iterator<Item = &'a str>, states: u16) -> Vec<Vec<Icon>> {
    let mut lines = lines.filter(|line| !line.starts_with('/')).peekable();
    let mut sets: Vec<Vec<Icon>> = Vec::new();
    while let Some(line) = lines.next() {
        match line {
            "circles" => return draw(&[&|x, y| x * x + y * y < 0.9]),
            "diamonds" => return draw(&[&|x, y| x.abs() + y.abs() < 1.0]),
            "hexagons" => return draw(&[&|x, y| (x - y).abs() < 1.0]),
            // A square cell stands for two triangles, and a state's bits say which are alive.
            "triangles" => return draw(&[&|x, y| x < y, &|x, y| x > y, &|x, y| x != y]),
            "XPM" => {
                let quoted = std::iter::from_fn(|| lines.next_if(|line| line.starts_with('"')));
                let strings = quoted.filter_map(|line| line.split('"').nth(1));
                if let Some(set) = parse_xpm(strings, usize::from(states) - 1) {
                    sets.retain(|other| other[0].side != set[0].side);
                    sets.push(set);
                }
            }
            _ => {}
        }
    }
    sets.sort_by_key(|set| set[0].side);
    sets
}

/// At least one icon and at most `most`, from a header, the colours, and the icons' rows.
fn parse_xpm<'a>(mut strings: impl Iterator<Item = &'a str>, most: usize) -> Option<Vec<Icon>> {
    let mut header = strings.next()?.split_whitespace();
    let mut number = || header.next()?.parse::<usize>().ok();
    let (side, height, colors, code_length) = (number()?, number()?, number()?, number()?);
    if !SIDES.contains(&side) || height < side || !(1..=2).contains(&code_length) {
        return None;
    }
    let mut palette = AHashMap::new();
    for _ in 0..colors {
        let (code, rest) = strings.next()?.split_at_checked(code_length)?;
        palette.insert(code.as_bytes(), parse_color(rest)?);
    }
    let tinted = palette.values().all(|&[r, g, b]| r == g && g == b);
    let icon = |_| {
        let mut pixels = Vec::new();
        for _ in 0..side {
            let row = strings.next()?.as_bytes().get(..side * code_length)?;
            for code in row.chunks(code_length) {
                pixels.push(*palette.get(code)?);
            }
        }
        Some(Icon {
            side,
            pixels,
            tinted,
        })
    };
    (0..most.min(height / side)).map(icon).collect()
}

/// Reads `c #rrggbb`, `c #rrrrggggbbbb` or `c None`.
fn parse_color(text: &str) -> Option<[u8; 3]> {
    let value = text.split_whitespace().nth(1)?;
    if value.eq_ignore_ascii_case("none") {
        return Some(BLACK);
    }
    let digits = (value.strip_prefix('#')).filter(|digits| matches!(digits.len(), 6 | 12))?;
    let channel =
        |i: usize| u8::from_str_radix(digits.get(i * digits.len() / 3..)?.get(..2)?, 16).ok();
    Some([channel(0)?, channel(1)?, channel(2)?])
}
