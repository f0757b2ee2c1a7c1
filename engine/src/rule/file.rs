//! Golly's `.rule` files and their sections.

use std::borrow::Cow;
use std::sync::Arc;

use super::error::{Fault, excerpt};
use super::section::Line;
use super::{
    Appearance, Definition, Dynamics, Lattice, RuleError, Transitions, icons, table, tree,
};
use crate::room::Room;

/// The largest rule file, in bytes.
pub(crate) const MAX_RULE_FILE_BYTES: usize = 32 << 20;
/// What a rule may take, however low the memory limit.
pub(crate) const FREE_RULE_BYTES: usize = 8 << 20;
/// The longest name of a rule file's rule, in bytes: a file name's limit, less the extension.
const MAX_NAME_LENGTH: usize = 250;

/// Whether `name` can be one word of a pattern's header, and cannot be taken for a path that leaves
/// a folder.
pub(super) fn is_valid_name(name: &str) -> bool {
    let forbidden = |c: char| c.is_control() || c.is_whitespace() || c == ':';
    let climbs =
        name.contains(['/', '\\']) && (name.contains("..") || name.starts_with(['/', '\\']));
    (1..=MAX_NAME_LENGTH).contains(&name.len()) && !name.contains(forbidden) && !climbs
}

/// A rule file, or one block of a pattern file, not yet compiled.
pub(super) struct RuleFile {
    /// With `\n` for line ends.
    text: String,
    file_name: String,
    first_line: usize,
    /// The lines at the start of `text` that the file does not have.
    added_lines: usize,
    /// Counts the text, and then what is compiled from it.
    room: Room,
}

/// The first word of a line that starts a section.
fn keyword(line: &str) -> Option<&str> {
    (line.split([' ', '\t', '#']).next()).filter(|word| word.starts_with('@'))
}

fn starts_section(line: &str, wanted: &str) -> bool {
    keyword(line).is_some_and(|word| word.eq_ignore_ascii_case(wanted))
}

fn without_comment(line: &str) -> &str {
    line.split('#').next().unwrap_or(line).trim_end()
}

fn is_rule_line(line: &str) -> bool {
    starts_section(line.trim(), "@RULE")
}

/// The name on a `@RULE` line.
fn name_on(line: &str) -> &str {
    (without_comment(line).split_whitespace().nth(1)).unwrap_or_default()
}

/// Makes a file's text start with `@RULE name`, so that a pattern can hold it as a block. A file is found
/// by its file name, so its own `@RULE` line may have another name, or other lines above it.
pub(super) fn make_block(text: &mut String, name: &str) {
    let mut lines = Vec::from_iter(text.split_inclusive('\n'));
    match lines.iter().position(|line| is_rule_line(line)) {
        Some(0) if name_on(lines[0]) == name => return,
        Some(header) => _ = lines.remove(header),
        None => {}
    }
    *text = format!("@RULE {name}\n{}", lines.concat());
}

fn with_plain_line_ends(text: &str) -> String {
    let mut pieces = text.split('\r');
    let mut plain = String::with_capacity(text.len());
    plain.extend(pieces.next());
    for piece in pieces {
        plain.push('\n');
        plain.push_str(piece.strip_prefix('\n').unwrap_or(piece));
    }
    plain
}

impl RuleFile {
    pub(super) fn new(bytes: &[u8], file_name: &str, limit: &Room) -> Result<RuleFile, RuleError> {
        if bytes.len() > MAX_RULE_FILE_BYTES {
            let cause = format!("a rule file can be at most {MAX_RULE_FILE_BYTES} bytes");
            return Err(Fault::new(1, cause).in_file(file_name));
        }
        let lack = |cause| RuleError::memory(file_name, cause);
        let mut decoded = limit.another();
        // Only invalid UTF-8 is decoded into a copy, where a byte may become three.
        if str::from_utf8(bytes).is_err() {
            decoded.take(3 * bytes.len()).map_err(lack)?;
        }
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        let mut room = limit.another();
        room.take(text.len()).map_err(lack)?;
        Ok(RuleFile {
            text: with_plain_line_ends(&text),
            file_name: file_name.into(),
            first_line: 1,
            added_lines: 0,
            room,
        })
    }

    /// Makes an old `.table` or `.tree` file, which is one section with no header, a whole file.
    pub(super) fn with_headers(mut self, name: &str, section: &str) -> RuleFile {
        let headers = format!("@RULE {name}\n{section}\n");
        self.text.reserve_exact(headers.len());
        self.text.insert_str(0, &headers);
        self.added_lines = 2;
        self
    }

    /// The block of this name, among those that each start with a `@RULE` line.
    pub(super) fn among(
        blocks: &str,
        name: &str,
        file_name: &str,
        first_line: usize,
        limit: &Room,
    ) -> Result<Option<RuleFile>, RuleError> {
        // Those that a pattern file held have plain line ends already, and are not copied.
        let blocks = match blocks.contains('\r') {
            true => Cow::Owned(with_plain_line_ends(blocks)),
            false => Cow::Borrowed(blocks),
        };
        let place = |same: fn(&str, &str) -> bool| {
            (blocks.lines()).position(|line| is_rule_line(line) && same(name_on(line), name))
        };
        let Some(start) = place(|a, b| a == b).or_else(|| place(str::eq_ignore_ascii_case)) else {
            return Ok(None);
        };
        let mut lines = blocks.split_inclusive('\n');
        let above: usize = lines.by_ref().take(start).map(str::len).sum();
        let own = (lines.enumerate()).take_while(|&(i, line)| i == 0 || !is_rule_line(line));
        let text = &blocks[above..][..own.map(|(_, line)| line.len()).sum()];
        Ok(Some(RuleFile {
            first_line: first_line + start,
            ..RuleFile::new(text.trim_start().as_bytes(), file_name, limit)?
        }))
    }

    /// Those that are neither blank nor a comment, trimmed.
    fn lines(&self) -> impl Iterator<Item = Line<'_>> + Clone {
        let number = |i: usize| self.first_line + i.saturating_sub(self.added_lines);
        (self.text.lines().enumerate())
            .map(move |(i, line)| (number(i), line.trim()))
            .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
    }

    /// The first line that `is_header`, and the lines from there to the next section.
    fn section(
        &self,
        is_header: impl Fn(&str) -> bool,
    ) -> Option<(Line<'_>, impl Iterator<Item = Line<'_>> + Clone)> {
        let mut rest = self.lines();
        let header = rest.find(|(_, line)| is_header(line))?;
        Some((header, rest.take_while(|(_, line)| !line.starts_with('@'))))
    }

    fn body(&self, wanted: &'static str) -> impl Iterator<Item = &str> {
        let section = self.section(move |line| starts_section(line, wanted));
        (section.into_iter()).flat_map(|(_, body)| body.map(|(_, line)| line))
    }

    /// The line that starts the transitions. A description may have a line that starts with
    /// `@TABLE` too, so one with nothing else on it comes first.
    fn transitions_header(&self) -> Option<&str> {
        let headers = (self.lines().map(|(_, line)| line))
            .filter(|line| starts_section(line, "@TABLE") || starts_section(line, "@TREE"));
        headers.min_by_key(|line| keyword(line) != Some(without_comment(line)))
    }

    /// A file of colours or icons has none.
    pub(super) fn has_transitions(&self) -> bool {
        self.transitions_header().is_some()
    }

    /// Compiles the file. `None` if it has no transitions.
    pub(super) fn definition(mut self) -> Result<Option<Definition>, RuleError> {
        let mut room = std::mem::take(&mut self.room);
        let compiled = (self.compile(&mut room)).map_err(|fault| fault.in_file(&self.file_name))?;
        Ok(compiled.map(|definition| Definition {
            source: Some(self.text),
            _room: room,
            ..definition
        }))
    }

    fn compile(&self, room: &mut Room) -> Result<Option<Definition>, Fault> {
        let ((number, header), _) = (self.section(|line| starts_section(line, "@RULE")))
            .ok_or_else(|| Fault::new(1, "not a rule file: no @RULE line"))?;
        let name = name_on(header);
        if !is_valid_name(name) {
            let cause = format!("\"{}\" cannot be the name of a rule", excerpt(name));
            return Err(Fault::new(number, cause));
        }
        let header = self.transitions_header();
        let Some(((number, header), body)) = self.section(|line| Some(line) == header) else {
            return Ok(None);
        };
        let body = body.map(|(number, line)| (number, without_comment(line)));
        let (transitions, lattice) = match starts_section(header, "@TREE") {
            true => (
                Transitions::Tree(tree::parse(number, body, room)?),
                Lattice::Square,
            ),
            false => table::parse(number, body, room)?,
        };
        room.shrink_to(self.text.len() + transitions.bytes());
        if transitions.next([0; 9]) != 0 {
            let cause = "a rule under which cells grow from empty space is not supported";
            return Err(Fault::new(number, cause));
        }
        Ok(Some(Definition {
            appearance: Appearance {
                lattice,
                ..self.appearance(transitions.states())
            },
            ..Definition::new(name.into(), Dynamics::Table(Arc::new(transitions)))
        }))
    }

    /// The colours, names and icons, for a rule of so many states.
    pub(super) fn appearance(&self, states: u16) -> Appearance {
        let mut appearance = Appearance {
            icons: icons::parse(self.body("@ICONS"), states),
            ..Appearance::default()
        };
        (self.body("@COLORS"))
            .for_each(|line| appearance.read_color(without_comment(line), states));
        (self.body("@NAMES")).for_each(|line| appearance.read_name(line, states));
        appearance
    }
}
