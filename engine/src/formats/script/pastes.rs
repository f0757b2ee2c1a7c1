//! The commands of a script that add cells: `PASTE`, and `RLE`, `PASTET` and `PASTEMODE` for it.

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use super::tokens::{Tokens, number};
use crate::rule::Matrix;

const IDENTITY: Matrix = [1, 0, 0, 1];

/// Positions beyond this are no longer whole numbers to LifeViewer.
const MAX_OFFSET: f64 = (1u64 << 53) as f64;

/// Cells are turned about the origin, and then moved.
#[derive(Clone, Copy)]
pub(crate) struct Placing {
    pub matrix: Matrix,
    pub x: i64,
    pub y: i64,
}

/// What a pasted cell does to the one under it.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Mode {
    #[default]
    Or,
    Xor,
    /// The whole box is replaced, with its dead cells.
    Copy,
    Erase,
    Other,
}

/// A paste at generation 0.
pub(crate) struct Paste {
    pub rle: Rc<str>,
    /// That of the named RLE, and then the paste's own.
    pub placings: [Placing; 2],
    /// Generations that the cells are run for first.
    pub age: u64,
    pub mode: Mode,
    /// Its words, by their index.
    pub(super) tokens: Range<usize>,
}

#[derive(Default)]
pub(crate) struct Pastes {
    pub at_start: Vec<Paste>,
    pub has_timed: bool,
    /// Some paste has random cells, an unknown name or an unusual mode.
    pub has_others: bool,
    named: HashMap<String, (Rc<str>, Placing)>,
    is_timed: bool,
    mode: Mode,
}

impl Pastes {
    /// Reads the arguments of `command`, if it is one of these.
    pub(super) fn read(&mut self, command: &str, tokens: &mut Tokens) -> bool {
        match command {
            "RLE" => {
                if let (Some(name), Some(rle)) = (tokens.next(), tokens.next()) {
                    let rle = joined(rle, tokens).into();
                    let cells = (rle, placing(tokens));
                    // To LifeViewer a second RLE of one name is an error, and the first stands.
                    self.named.entry(name.into()).or_insert(cells);
                }
            }
            "PASTE" => self.read_paste(tokens),
            "PASTET" => {
                // Whatever follows a 0, if it is no command, is a list of later times.
                let is_later = |word: &str| word != "]]" && !is_command(word);
                self.is_timed = tokens.number() != Some(0.0)
                    || tokens
                        .next_as(|word| is_later(word).then_some(()))
                        .is_some();
                tokens.skip("EVERY");
            }
            "PASTEMODE" => {
                self.mode = match tokens.next() {
                    Some("OR" | "7" | "0111") => Mode::Or,
                    Some("XOR" | "6" | "0110") => Mode::Xor,
                    Some("COPY" | "X" | "3" | "0011") => Mode::Copy,
                    Some("DIFF" | "4" | "0100") => Mode::Erase,
                    _ => Mode::Other,
                }
            }
            "PASTEDELTA" | "RECIPE" => {}
            _ => return false,
        }
        true
    }

    fn read_paste(&mut self, tokens: &mut Tokens) {
        let start = tokens.at - 1;
        let first = tokens.next().unwrap_or_default();
        let is_named = self.named.contains_key(split_age(first).0);
        let text = if is_named {
            first.to_owned()
        } else {
            joined(first, tokens)
        };
        let (what, age) = split_age(&text);
        let unmoved = Placing {
            matrix: IDENTITY,
            x: 0,
            y: 0,
        };
        let cells = self.named.get(what).cloned();
        let cells = cells.or_else(|| is_cells(what).then(|| (what.into(), unmoved)));
        let own = placing(tokens);
        // These repeat the paste at later times, and move the time of those that follow.
        self.is_timed |= tokens.skip("XT") || tokens.skip("YT");
        match (cells, age) {
            _ if self.is_timed => self.has_timed = true,
            (Some((rle, inner)), Some(age)) if self.mode != Mode::Other => {
                self.at_start.push(Paste {
                    rle,
                    placings: [inner, own],
                    age,
                    mode: self.mode,
                    tokens: start..tokens.at,
                });
            }
            _ => self.has_others = true,
        }
    }
}

/// Every command is in capitals.
pub(super) fn is_command(word: &str) -> bool {
    let letters = word.trim_end_matches(['1', '2']);
    !letters.is_empty()
        && letters
            .bytes()
            .all(|byte| byte.is_ascii_uppercase() || byte == b'1')
        && !letters.starts_with('1')
}

fn is_cells(word: &str) -> bool {
    let belongs =
        |byte| matches!(byte, b'0'..=b'9' | b'$' | b'.' | b'b' | b'o'..=b'z' | b'A'..=b'X');
    let cells = word.strip_suffix('!').unwrap_or(word);
    cells.bytes().all(belongs) && number(word).is_none() && !is_command(word) && !word.is_empty()
}

/// RLE may be cut into words, and so be spread over lines.
fn joined(first: &str, tokens: &mut Tokens) -> String {
    let mut rle = first.to_owned();
    while !rle.ends_with(['!', ']'])
        && let Some(more) = tokens.next_as(|word| is_cells(split_age(word).0).then_some(word))
    {
        rle += more;
    }
    rle
}

/// Splits `glider[4]`. The age is `None` if it is no number.
fn split_age(word: &str) -> (&str, Option<u64>) {
    match word.strip_suffix(']').and_then(|word| word.split_once('[')) {
        Some((what, age)) => (what, age.parse().ok()),
        None => (word, Some(0)),
    }
}

fn placing(tokens: &mut Tokens) -> Placing {
    let [x, y] = [(); 2].map(|()| {
        tokens
            .number()
            .unwrap_or(0.0)
            .clamp(-MAX_OFFSET, MAX_OFFSET) as i64
    });
    let matrix = tokens.next_as(|word| match word {
        "IDENTITY" => Some(IDENTITY),
        "FLIP" => Some([-1, 0, 0, -1]),
        "FLIPX" => Some([-1, 0, 0, 1]),
        "FLIPY" => Some([1, 0, 0, -1]),
        "SWAPXY" => Some([0, 1, 1, 0]),
        "SWAPXYFLIP" => Some([0, -1, -1, 0]),
        "RCW" => Some([0, -1, 1, 0]),
        "RCCW" => Some([0, 1, -1, 0]),
        _ => None,
    });
    let matrix = matrix.unwrap_or(IDENTITY);
    Placing { matrix, x, y }
}
