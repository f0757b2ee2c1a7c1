//! A grid of coloured characters, and the bytes that turn one such grid into another.

use std::io::{self, Write};

use crossterm::{cursor, queue, style, terminal};
use hashlife_picture::Theme;
use hashlife_picture::internal::{Color, ThemeColors, mix};
use unicode_width::UnicodeWidthChar;

/// Stands in the second column of a wide character.
const COVERED: char = '\0';

/// The colours that a terminal has.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Colors {
    None,
    Palette,
    True,
}

impl Colors {
    pub fn detect() -> Colors {
        let variable = |name| std::env::var(name).unwrap_or_default();
        match variable("COLORTERM").as_str() {
            _ if !variable("NO_COLOR").is_empty() => Colors::None,
            "truecolor" | "24bit" => Colors::True,
            _ => Colors::Palette,
        }
    }

    fn convert(self, color: Color) -> style::Color {
        let [_, r, g, b] = color.to_be_bytes();
        match self {
            Colors::True => style::Color::Rgb { r, g, b },
            _ => style::Color::AnsiValue(nearest_of_256([r, g, b])),
        }
    }
}

/// The nearer of xterm's 6 by 6 by 6 colour cube and its 24 greys.
fn nearest_of_256(rgb: [u8; 3]) -> u8 {
    const LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
    let level = |value: u8| {
        (0..6)
            .min_by_key(|&i| LEVELS[usize::from(i)].abs_diff(value))
            .unwrap_or(0u8)
    };
    let error = |shown: [u8; 3]| {
        (0..3)
            .map(|i| u32::from(shown[i].abs_diff(rgb[i])).pow(2))
            .sum::<u32>()
    };
    let cube = rgb.map(level);
    let grey = ((rgb.map(u16::from).iter().sum::<u16>() / 3).saturating_sub(3) / 10).min(23) as u8;
    if error([8 + 10 * grey; 3]) < error(cube.map(|i| LEVELS[usize::from(i)])) {
        232 + grey
    } else {
        16 + 36 * cube[0] + 6 * cube[1] + cube[2]
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Ink {
    pub front: Color,
    pub back: Color,
}

/// Pieces of text, one after another.
pub(super) type Line = Vec<(String, Ink)>;

/// The inks of text.
#[derive(Clone, Copy)]
pub(super) struct Inks {
    pub text: Ink,
    pub dim: Ink,
    pub accent: Ink,
    pub error: Ink,
    pub chosen: Ink,
}

pub(super) struct Screen {
    pub columns: usize,
    pub rows: usize,
    pub inks: Inks,
    /// Where the terminal's own cursor shows.
    pub cursor: Option<(usize, usize)>,
    characters: Vec<(char, Ink)>,
}

impl Screen {
    pub fn new((columns, rows): (u16, u16), theme: Theme) -> Screen {
        let back = mix(theme.background(), theme.foreground(), 0.1);
        let on_panel = |front| Ink { front, back };
        let inks = Inks {
            text: on_panel(theme.foreground()),
            dim: on_panel(mix(back, theme.foreground(), 0.6)),
            accent: on_panel(theme.accent()),
            error: on_panel(theme.pick(0xff8a80, 0xc01c28)),
            chosen: Ink {
                front: theme.background(),
                back: theme.accent(),
            },
        };
        let (columns, rows) = (usize::from(columns), usize::from(rows));
        Screen {
            columns,
            rows,
            inks,
            cursor: None,
            characters: vec![(' ', inks.text); columns * rows],
        }
    }

    /// Sets one narrow character, if it is on the screen.
    pub fn put(&mut self, column: usize, row: usize, character: char, ink: Ink) {
        if column >= self.columns || row >= self.rows {
            return;
        }
        // Half of a wide character cannot stay.
        let line = &mut self.characters[row * self.columns..][..self.columns];
        if line[column].0 == COVERED {
            line[column - 1].0 = ' ';
        }
        if let Some(next) = line.get_mut(column + 1).filter(|next| next.0 == COVERED) {
            next.0 = ' ';
        }
        line[column] = (character, ink);
    }

    /// Writes as much of `text` as fits before column `end`, and returns the column after it. All
    /// text comes this way, and nothing that a terminal would act on gets through.
    pub fn text(
        &mut self,
        mut column: usize,
        row: usize,
        end: usize,
        text: &str,
        ink: Ink,
    ) -> usize {
        for character in text.chars().filter(|&c| advance(c) > 0) {
            if column + advance(character) > end.min(self.columns) {
                break;
            }
            self.put(column, row, character, ink);
            if advance(character) == 2 {
                self.put(column + 1, row, COVERED, ink);
            }
            column += advance(character);
        }
        column
    }

    pub fn blank(&mut self, columns: std::ops::Range<usize>, row: usize) {
        columns.for_each(|column| self.put(column, row, ' ', self.inks.text));
    }

    /// Overwrites what differs from `shown`, as one update. Nothing is cleared, so nothing flickers.
    pub fn send(
        &self,
        shown: Option<&Screen>,
        colors: Colors,
        out: &mut impl Write,
    ) -> io::Result<()> {
        let shown = shown.filter(|shown| (shown.columns, shown.rows) == (self.columns, self.rows));
        if shown
            .is_some_and(|shown| shown.characters == self.characters && shown.cursor == self.cursor)
        {
            return Ok(());
        }
        queue!(out, terminal::BeginSynchronizedUpdate, cursor::Hide)?;
        let (mut pen, mut front, mut back) = (None, None, None);
        for (index, &(character, ink)) in self.characters.iter().enumerate() {
            if character == COVERED
                || shown.is_some_and(|shown| shown.characters[index] == (character, ink))
            {
                continue;
            }
            let (column, row) = (index % self.columns, index / self.columns);
            if pen != Some((column, row)) {
                queue!(out, cursor::MoveTo(column as u16, row as u16))?;
            }
            if colors != Colors::None {
                if character != ' ' && front.replace(ink.front) != Some(ink.front) {
                    queue!(out, style::SetForegroundColor(colors.convert(ink.front)))?;
                }
                if back.replace(ink.back) != Some(ink.back) {
                    queue!(out, style::SetBackgroundColor(colors.convert(ink.back)))?;
                }
            }
            write!(out, "{character}")?;
            pen = Some((column + 1, row));
        }
        if let Some((column, row)) = self.cursor {
            queue!(out, cursor::MoveTo(column as u16, row as u16), cursor::Show)?;
        }
        queue!(out, terminal::EndSynchronizedUpdate)
    }
}

/// The columns that a character takes. Controls and marks take none, and are left out.
fn advance(character: char) -> usize {
    character
        .width()
        .filter(|&width| width <= 2 && !character.is_control())
        .unwrap_or(0)
}

pub(super) fn width(text: &str) -> usize {
    text.chars().map(advance).sum()
}

/// `text` in lines of at most `room` columns, broken at spaces where it can be.
pub(super) fn wrap(text: &str, room: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for mut rest in text.lines() {
        while !rest.is_empty() {
            let mut used = 0;
            let overflow = rest.char_indices().find(|&(at, character)| {
                used += advance(character);
                used > room && at > 0
            });
            let end = overflow.map_or(rest.len(), |(at, _)| {
                rest[..at]
                    .rfind(' ')
                    .filter(|&space| space > 0)
                    .unwrap_or(at)
            });
            lines.push(rest[..end].to_owned());
            rest = rest[end..].trim_start();
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    fn showing(texts: &[(usize, &str)]) -> Screen {
        let mut screen = Screen::new((12, 1), Theme::Dark);
        for &(column, text) in texts {
            screen.text(column, 0, 12, text, screen.inks.text);
        }
        screen
    }

    fn line(screen: &Screen) -> String {
        screen
            .characters
            .iter()
            .map(|&(character, _)| character)
            .filter(|&c| c != COVERED)
            .collect()
    }

    #[test]
    fn no_control_character_reaches_the_screen() {
        assert_eq!(
            line(&showing(&[(0, "a\u{1b}[2J\u{9b}\u{202e}\n\0b")])),
            "a[2Jb       "
        );
    }

    #[test]
    fn a_wide_character_is_whole_or_absent() {
        assert_eq!(
            line(&showing(&[(0, "生命遊戲"), (3, "ab"), (11, "生")])),
            "生 ab 戲    "
        );
    }

    #[test]
    fn only_what_changed_is_sent() {
        let sent = |text| {
            let mut bytes = Vec::new();
            showing(&[(0, text)])
                .send(Some(&showing(&[(0, "WXYZ")])), Colors::None, &mut bytes)
                .unwrap();
            String::from_utf8(bytes).unwrap()
        };
        assert_eq!(sent("WXYZ"), "");
        assert!(
            sent("WXQZ").contains("\u{1b}[1;3HQ") && !sent("WXQZ").contains(['W', 'X', 'Z', 'J'])
        );
    }
}
