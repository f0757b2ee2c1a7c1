//! Writing name, author and comments so that no reader takes them for anything else.

use std::borrow::Cow;
use std::io::{self, Write};

use super::Out;
use crate::Rule;
use crate::formats::Metadata;
use crate::formats::metadata::{AUTHOR_LABEL, NAME_LABEL, RULE_LABEL, printable};

/// Longer comments are wrapped, and longer names cut, because Golly fails on very long lines.
const MAX_LINE_BYTES: usize = 8000;

/// `#N`, `#O` and `#C` lines, for RLE and macrocell.
pub(super) fn write_tagged(metadata: &Metadata, out: &mut Out) -> io::Result<()> {
    write_field(out, "#N", &metadata.name)?;
    write_field(out, "#O", &metadata.author)?;
    lines(metadata).try_for_each(|line| writeln!(out, "{}", format!("#C {line}").trim_end()))
}

/// Lines that all start with `mark`, for plaintext and Life 1.05.
pub(super) fn write_labelled(metadata: &Metadata, mark: &str, out: &mut Out) -> io::Result<()> {
    write_field(out, &format!("{mark}{NAME_LABEL}"), &metadata.name)?;
    write_field(out, &format!("{mark}{AUTHOR_LABEL}"), &metadata.author)?;
    for line in lines(metadata) {
        // The reader drops one leading space, and takes no line that has one for a label.
        let starts = |start: &&str| {
            line.get(..start.len())
                .is_some_and(|s| s.eq_ignore_ascii_case(start))
        };
        let space = if line.starts_with(char::is_whitespace)
            || [NAME_LABEL, AUTHOR_LABEL, RULE_LABEL].iter().any(starts)
        {
            " "
        } else {
            ""
        };
        writeln!(out, "{}", format!("{mark}{space}{line}").trim_end())?;
    }
    Ok(())
}

/// The text of a rule that came inside a pattern, and so has no file to be found in.
pub(super) fn rule_text(rule: &Rule) -> Option<Cow<'_, str>> {
    let text = rule.source().filter(|_| rule.is_embedded())?.trim();
    let is_unprintable = |c: char| c.is_control() && !"\t\n".contains(c);
    // The text may be large, and seldom needs a copy.
    Some(match text.contains(is_unprintable) {
        true => text.replace(is_unprintable, " ").into(),
        false => text.into(),
    })
}

fn write_field(out: &mut Out, label: &str, value: &Option<String>) -> io::Result<()> {
    let value = printable(value.as_deref().unwrap_or_default());
    match value[..value.floor_char_boundary(MAX_LINE_BYTES)].trim() {
        "" => Ok(()),
        value => writeln!(out, "{label} {value}"),
    }
}

fn lines(metadata: &Metadata) -> impl Iterator<Item = String> {
    metadata
        .comments
        .iter()
        .flat_map(|comment| comment.split('\n'))
        .flat_map(|line| {
            let mut rest = Some(line);
            std::iter::from_fn(move || {
                let (head, tail) = rest?.split_at(rest?.floor_char_boundary(MAX_LINE_BYTES));
                rest = Some(tail).filter(|tail| !tail.is_empty());
                Some(printable(head))
            })
        })
}
