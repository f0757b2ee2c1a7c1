//! Reading Xlife, the parent of Life 1.05 and 1.06: sections of cells, named blocks, and includes.
//!
//! ```text
//! #I :bar 10 0 1 -1 4     the block bar: moved by (10, 0), turned once, flipped, 4 generations on
//! #B bar                  a block, which is drawn only where it is included
//! #P -1 0                 a picture; #A and #R are lists of cells, #D of steps, and #M is RLE
//! ***
//! #E
//! ```

use std::collections::HashMap;

use super::canvas::Extent;
use super::comments::{Notes, tagged};
use super::context::RuleName;
use super::fault::Fault;
use super::plaintext::is_live;
use super::text::{self, Document, Line, strip_prefix, words};
use super::{number, rle_header};
use crate::rule::Matrix;
use crate::{Config, Control, Reservation};

/// The budget is charged each time that a file has listed this many more cells.
const CELLS_BETWEEN_CHARGES: usize = 1 << 16;

/// An include takes about as much memory as so many cells.
const INCLUDE_CELLS: usize = 12;

/// What an `#I` line asks for.
pub(super) struct Include {
    /// Empty for this file.
    pub file: String,
    /// Empty for all that lies outside the file's blocks.
    pub block: String,
    pub offset: (i64, i64),
    pub matrix: Matrix,
    /// Generations that everything else runs before it is added.
    pub delay: u64,
    pub at: usize,
}

#[derive(Default)]
pub(super) struct Block {
    pub cells: Vec<(i64, i64)>,
    pub includes: Vec<Include>,
    /// Whether it has rows, of a picture or of RLE. Xlife counts the line that opens their section
    /// as the first of them, and files that flip or turn their parts rely on that.
    pub has_rows: bool,
}

/// One file, with its includes still to be followed.
pub(super) struct File {
    /// By name. What lies outside them all has the empty name.
    pub blocks: HashMap<String, Block>,
    pub notes: Notes,
    pub rule: Option<RuleName>,
    room: Reservation,
}

#[derive(Clone, Copy, PartialEq)]
enum Section {
    /// Pairs from the section's corner, or rows of a picture.
    Cells,
    /// Pairs, each from the cell before.
    Steps,
    Runs,
    /// The text after the `!` of the runs.
    Prose,
}

/// Whether a line is one that no other format has. Under `#Life`, it may not pass for a comment.
pub(super) fn is_only_xlife(line: &[u8], is_under_header: bool) -> bool {
    match tagged(line) {
        Some((b'I', rest)) => {
            let is_bare = words(rest).count() == 1 && !rest.contains(&b':');
            include(rest, 0).is_some() && !(is_under_header && is_bare)
        }
        Some((b'B', name)) => words(name).count() == 1 && !is_under_header,
        Some((b'M', size)) => {
            !is_under_header && (size.is_empty() || rle_header::states_size(size))
        }
        _ => false,
    }
}

/// Whether what looked like Life 1.05 or 1.06 needs this reader.
pub(super) fn is_used_in(document: Document) -> bool {
    let lines = || document.preamble().chain(document.hashed_lines());
    let has_header = document.lines().take(1).any(is_life_header);
    let mut descriptions = [false; 2];
    let is_xlife = lines().any(|line| match tagged(line.text) {
        _ if is_only_xlife(line.text, has_header) => true,
        _ if has_header => false,
        Some((b'A', [])) => true,
        Some((b'R', offset)) => numbers::<2>(offset).is_some() && words(offset).count() != 1,
        Some((b'D', text)) => {
            descriptions[usize::from(text.is_empty())] = true;
            false
        }
        // Xlife takes a space for a dead cell.
        Some((b'P', _)) => {
            let rows = text::lines(document.text, line.next).filter(|row| !row.text.is_empty());
            let mut rows = rows
                .take_while(|row| !row.text.starts_with(b"#"))
                .peekable();
            let indent = rows.peek().map(|row| row.indent(document.text));
            rows.any(|row| Some(row.indent(document.text)) != indent || row.text.contains(&b' '))
                || has_blank_row(document.text, line)
        }
        _ => false,
    });
    // A `#D` that never describes anything starts a list of steps.
    is_xlife || descriptions == [false, true] && !lines().any(|line| line.text.starts_with(b"#P"))
}

/// Whether Golly would take the file for Life 1.05, by its first line, and close up its blank rows.
pub(super) fn has_rows_that_golly_skips(document: Document) -> bool {
    let is_block = |line: &Line| line.text.starts_with(b"#P ");
    let first = text::lines(document.text, 0).find(|line| !line.text.is_empty());
    let mut blocks = document.hashed_lines().filter(is_block);
    first.as_ref().is_some_and(is_block) && blocks.any(|top| has_blank_row(document.text, top))
}

/// Whether the picture under the `#P` line `top` has a blank line above one of its rows. That is a
/// row to Xlife, while Life 1.05 writes a dot. A text with a blank line after every line is only
/// double-spaced.
fn has_blank_row(text: &[u8], top: Line) -> bool {
    let below = text::lines(text, top.next).take_while(|line| !line.text.starts_with(b"#"));
    let mut blanks = 0;
    let mut has_gap = false;
    let mut is_double_spaced = true;
    for line in below {
        match line.text.first() {
            None => blanks += 1,
            Some(&mark) if is_live(mark).is_some() => {
                has_gap |= blanks > 0;
                is_double_spaced &= std::mem::take(&mut blanks) == 1;
            }
            Some(_) => return false,
        }
    }
    has_gap && !is_double_spaced
}

fn is_life_header(line: Line) -> bool {
    strip_prefix(line.text, "#Life").is_some()
}

/// Up to `N` numbers, with 0 for the rest; `None` if there is anything else.
fn numbers<const N: usize>(text: &[u8]) -> Option<[i64; N]> {
    let mut numbers = [0; N];
    for (index, word) in words(text).enumerate() {
        *numbers.get_mut(index)? = str::from_utf8(word).ok()?.parse::<i32>().ok()?.into();
    }
    Some(numbers)
}

/// Reads `name x y turns flip delay`. The flip comes first, and negates y.
fn include(text: &[u8], at: usize) -> Option<Include> {
    let text = text::trim_start(text);
    let name = words(text).next().filter(|name| text.starts_with(name))?;
    let [x, y, turns, flip, delay] = numbers(&text[name.len()..])?;
    let name = text::to_string(name);
    let (file, block) = name.split_once(':').unwrap_or((&name, ""));
    let (cos, sin) = [(1, 0), (0, 1), (-1, 0), (0, -1)][turns.rem_euclid(4) as usize];
    let flip = if flip == -1 { -1 } else { 1 };
    Some(Include {
        file: file.to_owned(),
        block: block.to_owned(),
        offset: (x, y),
        matrix: [cos, -sin * flip, sin, cos * flip],
        delay: delay.max(0) as u64,
        at,
    })
}

impl File {
    pub fn parse(document: Document, config: &Config) -> Result<File, Fault> {
        let control = &document.gauge.control;
        let mut parser = Parser {
            control,
            text: document.text,
            file: File {
                blocks: HashMap::new(),
                notes: Notes::new(config, control),
                rule: None,
                room: config.empty_reservation(),
            },
            open: Block::default(),
            outer: None,
            section: Section::Cells,
            corner: (0, 0),
            pen: (0, 0),
            count: 0,
            stated: None,
            end_of_runs: 0,
            margin: 0,
            listed: 0,
        };
        for line in document.preamble() {
            parser.read_remark(line)?;
        }
        for line in document.lines_to_draw() {
            match (line.text, parser.section) {
                ([b'#', ..], _) | (_, Section::Prose) => parser.read_remark(line)?,
                (_, Section::Runs) => parser.read_runs(line)?,
                ([b'+' | b'-' | b'0'..=b'9', ..], _) => parser.read_pair(line)?,
                _ => parser.read_row(line)?,
            }
        }
        parser.check_runs()?;
        parser.close_block();
        parser.file.blocks.insert(String::new(), parser.open);
        Ok(parser.file)
    }
}

struct Parser<'a> {
    control: &'a Control,
    text: &'a [u8],
    file: File,
    /// What is being read. Inside a block, `outer` has its name, and what lies outside.
    open: Block,
    outer: Option<(String, Block)>,
    section: Section,
    corner: (i64, i64),
    /// From the corner.
    pen: (i64, i64),
    count: u32,
    /// The size in the `#M` line of this section, and a byte of the section's latest line.
    stated: Option<[u64; 2]>,
    end_of_runs: usize,
    /// The indentation of the section's first line, which is none of the picture's.
    margin: usize,
    listed: usize,
}

impl Parser<'_> {
    fn read_remark(&mut self, line: Line) -> Result<(), Fault> {
        let pair = |rest| numbers::<2>(rest).map(|[x, y]| (x, y));
        let mut stated = None;
        let (section, corner) = match tagged(line.text) {
            Some((b'A', [])) => (Section::Cells, (0, 0)),
            Some((b'R', rest)) if let Some(corner) = pair(rest) => (Section::Cells, corner),
            Some((b'P', rest)) => {
                let flaw = || Fault::at(line.at, "expected two numbers, x and y");
                (Section::Cells, pair(rest).ok_or_else(flaw)?)
            }
            Some((b'D', [])) => (Section::Steps, (0, 0)),
            Some((b'M', size)) => {
                let rule;
                (rule, stated) = rle_header::rule_and_size(size, line.at);
                self.file.rule = rule.or(self.file.rule.take());
                (Section::Runs, (0, 0))
            }
            Some((b'B', name)) if words(name).count() == 1 => {
                self.close_block();
                let name = text::to_string(text::trim_start(name)).into_owned();
                self.outer = Some((name, std::mem::take(&mut self.open)));
                (Section::Cells, (0, 0))
            }
            Some((b'E', _)) if self.outer.is_some() => {
                self.close_block();
                (Section::Cells, (0, 0))
            }
            _ => return self.read_note(line),
        };
        self.check_runs()?;
        self.stated = stated;
        self.end_of_runs = line.at;
        (self.section, self.corner, self.pen, self.count) = (section, corner, (0, 1), 0);
        self.margin = line.indent(self.text);
        Ok(())
    }

    /// Refuses a section of RLE that ends with no `!`, and short of the size in its `#M` line.
    fn check_runs(&self) -> Result<(), Fault> {
        let Some(size) = self.stated.filter(|_| self.section == Section::Runs) else {
            return Ok(());
        };
        let (x, y) = self.pen;
        let drawn = Extent {
            width: if y > 1 { size[0] } else { x as u64 },
            height: y as u64 - u64::from(x == 0),
            has_open_row: x == 0,
        };
        rle_header::check_size(size, drawn, self.end_of_runs)
    }

    fn read_note(&mut self, line: Line) -> Result<(), Fault> {
        match tagged(line.text) {
            Some((b'I', rest)) => {
                let flaw = || Fault::at(line.at, "expected #I name x y turns flip delay");
                self.open
                    .includes
                    .push(include(rest, line.at).ok_or_else(flaw)?);
                self.charge(INCLUDE_CELLS)?;
            }
            Some((b'r' | b'R', rule)) => self.file.rule = RuleName::new(rule, line.at),
            // A block's name and comments are not the pattern's.
            _ if self.outer.is_some() || is_life_header(line) => {}
            Some((b'D', comment)) => self.file.notes.read_labelled(comment),
            _ => (self.file.notes).read_line(line.text.strip_prefix(b"##").unwrap_or(line.text)),
        }
        Ok(())
    }

    fn close_block(&mut self) {
        if let Some((name, outer)) = self.outer.take() {
            let block = std::mem::replace(&mut self.open, outer);
            self.file.blocks.entry(name).or_insert(block);
        }
    }

    fn read_pair(&mut self, line: Line) -> Result<(), Fault> {
        let pair = numbers::<2>(line.text).filter(|_| words(line.text).count() == 2);
        let flaw = || Fault::at(line.at, "expected two numbers, x and y, of at most 32 bits");
        let [x, y] = pair.ok_or_else(flaw)?;
        if self.section == Section::Steps {
            self.corner = (self.corner.0 + x, self.corner.1 + y);
            return self.push(0, 0);
        }
        self.push(x, y)
    }

    fn read_row(&mut self, line: Line) -> Result<(), Fault> {
        let indent = line.indent(self.text).saturating_sub(self.margin);
        self.open.has_rows |= !line.text.is_empty();
        for (x, &character) in line.text.iter().enumerate() {
            let wanted = ". for a dead cell, * for a live one, or a pair of numbers";
            let flaw = || Fault::unexpected(self.text, line.at + x, wanted);
            if character != b' ' && is_live(character).ok_or_else(flaw)? {
                self.push((indent + x) as i64, self.pen.1)?;
            }
        }
        self.pen.1 += 1;
        Ok(())
    }

    fn read_runs(&mut self, line: Line) -> Result<(), Fault> {
        self.open.has_rows = true;
        if !line.text.is_empty() {
            self.end_of_runs = line.at;
        }
        for (at, &letter) in (line.at..).zip(line.text) {
            let (count, (x, y)) = (i64::from(self.count.max(1)), self.pen);
            self.pen = match letter {
                b'0'..=b'9' => {
                    self.count = number::with_digits(self.count, &[letter], at)?;
                    continue;
                }
                b' ' | b'\t' => continue,
                b'b' => (x + count, y),
                b'o'..=b'z' => {
                    (x..x + count).try_for_each(|x| self.push(x, y))?;
                    (x + count, y)
                }
                b'$' => (0, y + count),
                b'!' => {
                    self.section = Section::Prose;
                    return Ok(());
                }
                _ => return Err(Fault::unexpected(self.text, at, "b, o, $, a count or !")),
            };
            self.count = 0;
        }
        Ok(())
    }

    fn push(&mut self, x: i64, y: i64) -> Result<(), Fault> {
        self.charge(1)?;
        self.open.cells.try_reserve(1)?;
        self.open.cells.push((self.corner.0 + x, self.corner.1 + y));
        Ok(())
    }

    /// Counts the room of so many cells against the budget.
    fn charge(&mut self, cells: usize) -> Result<(), Fault> {
        let before = self.listed / CELLS_BETWEEN_CHARGES;
        self.listed += cells;
        if self.listed / CELLS_BETWEEN_CHARGES > before {
            self.control.check()?;
            (self.file.room)
                .resize_under((self.listed * size_of::<(i64, i64)>()) as u64, self.control)?;
        }
        Ok(())
    }
}
