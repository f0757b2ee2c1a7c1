//! The lines of the 5S project's lists of the smallest spaceships. Each is a whole pattern.
//!
//! ```text
//! 5, B3/S23, 1, 1, 4, bo$2bo$3o!        population, rule, dx, dy, period, RLE
//! ```

use super::number::is_integer;
use super::text::{to_string, trim_start};

/// How much of a line may lie before its cells: the longest rule, and four numbers.
const MAX_HEAD_BYTES: usize = 2200;

pub(super) struct Entry<'a> {
    population: &'a [u8],
    pub rule: &'a [u8],
    dx: &'a [u8],
    dy: &'a [u8],
    period: &'a [u8],
    /// Where the cells start in the line.
    pub cells: usize,
}

/// A list that has been through a spreadsheet has semicolons or tabs.
fn is_separator(byte: &u8) -> bool {
    b",;\t".contains(byte)
}

fn trim(field: &[u8]) -> &[u8] {
    trim_start(field).trim_ascii_end()
}

/// Splits off the first field, if it is a count.
fn population(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let digits = line.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let (count, rest) = line.split_at(digits);
    let blanks = rest.iter().take_while(|&&byte| byte == b' ').count();
    let (separator, rest) = rest[blanks..].split_first()?;
    (digits > 0 && is_separator(separator)).then_some((count, rest))
}

/// Whether the second field of a line is like a rule.
fn has_rule(line: &[u8]) -> bool {
    let rule = line.split(is_separator).nth(1);
    rule.is_some_and(|rule| rule.contains(&b'/') && !trim(rule).contains(&b' '))
}

/// Whether a line starts as an entry does, whatever became of its end.
pub(super) fn starts_like_entry(line: &[u8]) -> bool {
    population(line).is_some() && has_rule(line)
}

/// Whether a line is an entry, or has all the fields of one and a flaw among them.
pub(super) fn is_meant_as_entry(line: &[u8]) -> bool {
    let head = &line[..line.len().min(MAX_HEAD_BYTES)];
    let is_flawed = || {
        let fields = head.split(is_separator);
        let numbers = fields.clone().filter(|field| is_integer(trim(field)));
        has_rule(head) && fields.count() >= 6 && numbers.count() >= 3
    };
    Entry::of(line).is_some() || is_flawed()
}

impl<'a> Entry<'a> {
    /// A rule may have commas of its own, so the fields after it are counted from the end.
    pub fn of(line: &'a [u8]) -> Option<Entry<'a>> {
        let (population, rest) = population(&line[..line.len().min(MAX_HEAD_BYTES)])?;
        let start = line.len().min(MAX_HEAD_BYTES) - rest.len();
        let rest = rest.split(|&byte| byte == b'!').next()?;
        let separator = rest.iter().rposition(is_separator)?;
        let cells = trim(&rest[separator + 1..]);
        let is_run = |byte: &u8| byte.is_ascii_alphanumeric() || b".$".contains(byte);

        let mut head = &rest[..separator];
        let mut last_number = || {
            let end = head.iter().rposition(|byte| !b",;\t ".contains(byte))?;
            let separator = head[..end].iter().rposition(is_separator)?;
            let number = trim(&head[separator + 1..=end]);
            head = &head[..separator];
            is_integer(number).then_some(number)
        };
        let period = last_number()?;
        let dy = last_number()?;
        let dx = last_number()?;
        let has_cells = cells.iter().all(is_run) && !cells.iter().all(u8::is_ascii_digit);
        let names_rule = !trim(head).is_empty() && !is_integer(trim(head));
        (has_cells && names_rule).then_some(Entry {
            population,
            rule: head,
            dx,
            dy,
            period,
            cells: start + separator + 1,
        })
    }

    /// What the list says of the pattern.
    pub fn comment(&self) -> String {
        let population = to_string(self.population);
        let (dx, dy) = (to_string(self.dx), to_string(self.dy));
        let period = to_string(self.period);
        format!("Listed with {population} cells and the velocity ({dx}, {dy})c/{period}")
    }
}
