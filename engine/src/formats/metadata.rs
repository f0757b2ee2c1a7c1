//! The words that come with a pattern.

use std::sync::Arc;

use crate::room::Room;

/// A pattern's name, author and comments. They are a stranger's text, but reading and writing
/// both replace control characters, so that it cannot steer a terminal or pass for cells.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Metadata {
    /// What the pattern is called.
    pub name: Option<String>,
    /// Who made or found it.
    pub author: Option<String>,
    /// The other comments, one line each, without their `#C` or `!`.
    pub comments: Vec<String>,
    /// Whether the cells of the comments' `PASTE` commands were added when the file was read.
    pub(super) has_pasted: bool,
    /// Counts the comments of a file against the memory limit that it was read under.
    pub(super) _room: Option<Arc<Room>>,
}

/// Only the words are compared.
impl PartialEq for Metadata {
    fn eq(&self, other: &Metadata) -> bool {
        self.name == other.name && self.author == other.author && self.comments == other.comments
    }
}

impl Eq for Metadata {}

/// The labels of name, author and rule in formats that have only one kind of comment.
pub(super) const NAME_LABEL: &str = "Name:";
pub(super) const AUTHOR_LABEL: &str = "Author:";
pub(super) const RULE_LABEL: &str = "Rule:";

/// Starts each line of a rule's own text in a macrocell file. Golly skips it, like any comment.
pub(super) const RULE_TEXT_MARK: &str = "#@";

/// `text` on one line: each control character but the tab becomes a space.
pub(super) fn printable(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    let is_kept = |c: char| !c.is_control() || c == '\t';
    line.extend(text.chars().map(|c| if is_kept(c) { c } else { ' ' }));
    line
}
