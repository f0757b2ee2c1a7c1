//! A pattern in the browser, and how a search finds it.

use std::path::PathBuf;

use hashlife_explorer::protocol::Source;

#[derive(Clone)]
pub(crate) struct Item {
    pub title: String,
    /// What it does, or where it is.
    pub about: String,
    pub source: Source,
    /// The folder that it is in, relative to the root of its shelf.
    pub(super) folder: PathBuf,
    /// What is searched, put into lower case once and not at each key: the title, `about`, and then
    /// the words of a file's comments.
    text: String,
    title_end: usize,
    about_end: usize,
}

/// How well an item answers a search, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    WholeTitle,
    InTitle,
    InAbout,
    InComments,
}

impl Item {
    /// An item in the root folder of its shelf.
    pub(super) fn new(title: String, about: String, source: Source) -> Item {
        let mut text = title.to_lowercase();
        let title_end = text.len();
        text.extend([" ", &about.to_lowercase()]);
        Item {
            title,
            about,
            source,
            folder: PathBuf::new(),
            title_end,
            about_end: text.len(),
            text,
        }
    }

    /// Lets a search find it by these words too, which are in lower case.
    pub(super) fn add_comments(&mut self, words: &str) {
        self.text.reserve_exact(1 + words.len());
        self.text.extend([" ", words]);
    }

    /// None unless it has every word of `search`, which is in lower case.
    pub(super) fn rank(&self, search: &str) -> Option<Rank> {
        let has_all = |text: &str| search.split_whitespace().all(|word| text.contains(word));
        let title = &self.text[..self.title_end];
        if !has_all(&self.text) {
            None
        } else if title == search.trim() {
            Some(Rank::WholeTitle)
        } else if has_all(title) {
            Some(Rank::InTitle)
        } else if has_all(&self.text[..self.about_end]) {
            Some(Rank::InAbout)
        } else {
            Some(Rank::InComments)
        }
    }
}
