//! The text of the `@RULE` blocks that a pattern carries.

use super::fault::Fault;
use super::input::Input;
use super::text::{self, Line, strip_prefix, words};
use crate::room::Room;
use crate::rule::MAX_RULE_FILE_BYTES;
use crate::{Config, Control};

/// The text of the blocks is cut here, which is past the limit for a rule.
const MAX_BLOCK_BYTES: usize = MAX_RULE_FILE_BYTES + (1 << 20);

/// Blocks this small are not counted against the memory limit.
const FREE_BYTES: usize = 1 << 20;

/// Where a line lies.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Place {
    #[default]
    Outside,
    /// The prose between `@RULE` and the next section.
    Description,
    Sections,
}

impl Place {
    pub fn opens(line: &[u8]) -> bool {
        strip_prefix(line, "@RULE").is_some_and(|rest| text::blank_length(rest) > 0)
    }

    /// Moves past a line, and says whether that is in a block.
    pub fn takes(&mut self, line: Line) -> bool {
        if Place::opens(line.text) {
            *self = Place::Description;
        } else if *self == Place::Description && matches!(line.text, [b'@', b'A'..=b'Z', ..]) {
            *self = Place::Sections;
        }
        let is_inside = *self != Place::Outside;
        if line.closes && *self == Place::Sections {
            *self = Place::Outside;
        }
        is_inside
    }
}

/// One or more blocks, as a rule file.
#[derive(Default)]
pub(super) struct Blocks {
    pub text: String,
    pub first_line: usize,
    room: Room,
}

impl Blocks {
    pub fn new(config: &Config, control: &Control) -> Blocks {
        Blocks {
            room: config.room(FREE_BYTES, control),
            ..Blocks::default()
        }
    }

    /// The blocks among the lines from byte `start` to byte `end`.
    pub fn read(input: &Input, start: usize, end: usize, config: &Config) -> Result<Blocks, Fault> {
        let mut blocks = Blocks::new(config, &input.gauge().control);
        let mut place = Place::default();
        let text = &input.text()[..end];
        for line in text::lines(text, start).filter(|&line| place.takes(line)) {
            if blocks.text.is_empty() {
                blocks.first_line = input.line_number(line.at);
            }
            // A quoted line loses its indentation with its marks.
            let is_quoted = !text[line.start..line.at].trim_ascii().is_empty();
            let start = if is_quoted { line.at } else { line.start };
            blocks.takes(&text[start..line.at + line.text.len()])?;
        }
        Ok(blocks)
    }

    /// Adds a line, unless there is no block yet and it opens none.
    pub fn takes(&mut self, line: &[u8]) -> Result<bool, Fault> {
        let belongs = !self.text.is_empty() || Place::opens(line.trim_ascii_start());
        if belongs && self.text.len() < MAX_BLOCK_BYTES {
            self.room.take(text::string_length(line) + 1)?;
            self.text += &text::to_string(line);
            self.text.push('\n');
        }
        Ok(belongs)
    }

    /// The name of the first rule.
    pub fn name(&self) -> &[u8] {
        let first = self.text.lines().next().unwrap_or_default();
        words(first.as_bytes()).nth(1).unwrap_or_default()
    }
}
