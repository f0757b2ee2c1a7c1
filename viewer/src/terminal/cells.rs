//! The pattern, as characters that each hold several pixels.

use hashlife_engine::internal::Align;
use hashlife_explorer::stage::{Detail, Stage};
use hashlife_explorer::{Explorer, Pane, rects};
use hashlife_picture::internal::{Color, Palette, ThemeColors, mix};

use super::bars::BAR_ROWS;
use super::screen::{Colors, Ink, Screen, width, wrap};

/// The characters that a terminal draws cells with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Glyphs {
    /// Two pixels a character, each with its own colour.
    #[default]
    HalfBlocks,
    /// Eight pixels a character, in one colour.
    Braille,
}

/// The bit of each dot of a braille character, by row and column.
const DOTS: [[u32; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];
const BLANK_BRAILLE: u32 = 0x2800;

impl Glyphs {
    /// The pixels across and down one character.
    pub(super) fn pixels(self) -> (usize, usize) {
        match self {
            Glyphs::HalfBlocks => (1, 2),
            Glyphs::Braille => (2, 4),
        }
    }

    /// The pixels that a terminal of this many columns and rows has for the pattern.
    pub(super) fn picture_size(self, (columns, rows): (u16, u16)) -> (u32, u32) {
        let (across, down) = self.pixels();
        let rows = usize::from(rows).saturating_sub(BAR_ROWS).max(1);
        ((usize::from(columns) * across) as u32, (rows * down) as u32)
    }
}

pub(super) struct Cells {
    pub glyphs: Glyphs,
    stage: Stage,
}

/// A pixel shows a live cell, or else the backdrop with any marks on it.
#[derive(Clone, Copy)]
struct Pixel {
    color: Color,
    lit: bool,
}

impl Cells {
    pub fn new(glyphs: Glyphs) -> Cells {
        Cells {
            glyphs,
            stage: Stage::default(),
        }
    }

    pub fn draw(&mut self, explorer: &Explorer, colors: Colors, screen: &mut Screen) {
        let (across, down) = self.glyphs.pixels();
        let (columns, rows) = explorer.size();
        let mut painted = vec![0; columns as usize * rows as usize];
        self.stage.paint(
            explorer,
            Detail::Coarse,
            &mut painted,
            &mut |pane, overlay, painted| {
                overlay.paint_figures(painted);
                let theme = explorer.preferences().style.theme;
                let palette = Palette::with_look(theme, pane.frame.snapshot.rule(), &pane.look);
                let pixels = marked(explorer, pane, painted, &palette, colors);
                let pitch = pane.area.width as usize;
                let left = (pane.area.x as usize).div_ceil(across);
                let end = left + pitch / across;
                for (row, band) in pixels.chunks_exact(pitch * down).enumerate() {
                    for column in 0..pitch / across {
                        let pixel = |x: usize, y: usize| band[y * pitch + column * across + x];
                        let (character, ink) = match self.glyphs {
                            Glyphs::HalfBlocks => half_block(pixel(0, 0), pixel(0, 1)),
                            Glyphs::Braille => braille(pixel, palette.background()),
                        };
                        screen.put(left + column, row, character, ink);
                    }
                }
                let is_inside = |[x, y]: [f64; 2]| pane.camera.frame().contains(x as i32, y as i32);
                for text in overlay.texts.iter().filter(|text| is_inside(text.at)) {
                    for (row, line) in (text.at[1] as usize / down..).zip(text.text.lines()) {
                        let before = match text.align {
                            Align::Left => 0,
                            Align::Center => width(line) / 2,
                            Align::Right => width(line),
                        };
                        let column = (text.at[0] as usize / across).saturating_sub(before);
                        screen.text(left + column, row, end, line, screen.inks.text);
                    }
                }
                let caption = wrap(pane.caption, end - left);
                for (row, line) in (0..rows as usize / down)
                    .rev()
                    .skip(1)
                    .zip(caption.iter().rev())
                {
                    let column = (left + end).saturating_sub(width(line)) / 2;
                    screen.text(column, row, end, line, screen.inks.text);
                }
                if pitch < columns as usize {
                    let ink = if pane.is_front {
                        screen.inks.chosen
                    } else {
                        screen.inks.dim
                    };
                    screen.text(left, 0, end, &pane.frame.name, ink);
                }
            },
        );
        if let (Colors::None, Some((x, y))) = (colors, explorer.pointer_position()) {
            let x = x + explorer.front_area().x;
            screen.cursor = Some((x.max(0) as usize / across, y.max(0) as usize / down));
        }
    }
}

/// A tab's pixels, with its selection and the cell under the mouse tinted.
fn marked(
    explorer: &Explorer,
    pane: &Pane,
    painted: &[Color],
    palette: &Palette,
    colors: Colors,
) -> Vec<Pixel> {
    let backdrops = [palette.background(), palette.outside()];
    let pixel = |&color| match (backdrops.contains(&color), colors) {
        (true, Colors::None) => Pixel {
            color: palette.background(),
            lit: false,
        },
        (false, Colors::None) => Pixel {
            color: palette.foreground(),
            lit: true,
        },
        (dead, _) => Pixel { color, lit: !dead },
    };
    let mut pixels: Vec<Pixel> = painted.iter().map(pixel).collect();

    let camera = pane.camera;
    let theme = explorer.preferences().style.theme;
    let hovered = explorer.hovered_cell().filter(|_| pane.is_front);
    let hovered = hovered.as_ref().map(rects::single);
    let marks = [
        (pane.selection, theme.selection(), 0.3),
        (hovered.as_ref(), theme.accent(), 0.55),
    ];
    for (cells, color, strength) in marks.into_iter().filter(|_| colors != Colors::None) {
        let Some(cells) = cells else { continue };
        let area = camera.area_of(cells).within(camera.frame());
        for (x, y) in
            (area.y..area.bottom()).flat_map(|y| (area.x..area.right()).map(move |x| (x, y)))
        {
            if !camera.is_turned() || rects::holds(cells, &camera.cell_at(x, y)) {
                let pixel = &mut pixels[(y * pane.area.width + x) as usize];
                pixel.color = mix(pixel.color, color, strength);
            }
        }
    }
    pixels
}

/// The shape follows the live cells, so that it reads without colour too.
fn half_block(top: Pixel, bottom: Pixel) -> (char, Ink) {
    let (character, front, back) = if top.color == bottom.color {
        (if top.lit { '█' } else { ' ' }, top.color, top.color)
    } else if bottom.lit && !top.lit {
        ('▄', bottom.color, top.color)
    } else {
        ('▀', top.color, bottom.color)
    };
    (character, Ink { front, back })
}

fn braille(pixel: impl Fn(usize, usize) -> Pixel, background: Color) -> (char, Ink) {
    let mut dots = 0;
    let mut ink = Ink {
        front: background,
        back: background,
    };
    for (x, y) in (0..4).flat_map(|y| [(0, y), (1, y)]) {
        match pixel(x, y) {
            Pixel { lit: true, color } => {
                dots |= DOTS[y][x];
                ink.front = color;
            }
            Pixel { color, .. } if color != background => ink.back = color,
            _ => {}
        }
    }
    (
        char::from_u32(BLANK_BRAILLE | dots)
            .filter(|_| dots != 0)
            .unwrap_or(' '),
        ink,
    )
}
