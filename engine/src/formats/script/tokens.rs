//! The words between `[[` and `]]` in a pattern's comments.

use std::ops::Range;

/// A word, and its place among the comments.
pub(super) struct Token<'a> {
    pub text: &'a str,
    pub line: usize,
    pub bytes: Range<usize>,
    /// Whether it comes straight after a `[[`.
    is_first: bool,
}

/// Words of all the scripts of a file that are kept.
pub(super) const MAX_TOKENS: usize = 1 << 18;

pub(super) struct Tokens<'a> {
    pub all: Vec<Token<'a>>,
    /// The index of the next one.
    pub at: usize,
    /// There were more than can be kept.
    pub is_cut: bool,
}

impl<'a> Tokens<'a> {
    pub fn of(comments: &'a [String]) -> Tokens<'a> {
        let mut words = Tokens::words(comments);
        Tokens {
            all: words.by_ref().take(MAX_TOKENS).collect(),
            at: 0,
            is_cut: words.next().is_some(),
        }
    }

    /// All the words that are inside brackets.
    pub fn words(comments: &'a [String]) -> impl Iterator<Item = Token<'a>> {
        let words = comments.iter().enumerate().flat_map(|(line, comment)| {
            comment.split_whitespace().map(move |text| {
                let start = text.as_ptr().addr() - comment.as_ptr().addr();
                let bytes = start..start + text.len();
                (text, line, bytes)
            })
        });
        let mut is_open = false;
        let mut last = "";
        words.filter_map(move |(text, line, bytes)| {
            let was_open = is_open;
            is_open = text == "[[" || is_open && text != "]]";
            let is_first = std::mem::replace(&mut last, text) == "[[";
            (was_open && text != "[[").then_some(Token {
                text,
                line,
                bytes,
                is_first,
            })
        })
    }

    pub fn next(&mut self) -> Option<&'a str> {
        self.next_as(Some)
    }

    /// Takes the next word if `read` makes something of it.
    pub fn next_as<T>(&mut self, read: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        let value = read(self.all.get(self.at)?.text)?;
        self.at += 1;
        Some(value)
    }

    /// Takes the next word if it is this one.
    pub fn skip(&mut self, word: &str) -> bool {
        self.next_as(|next| (next == word).then_some(())).is_some()
    }

    /// Takes `2`, `-.5` or `1/3`.
    pub fn number(&mut self) -> Option<f64> {
        self.next_as(number)
    }

    /// Takes a number that is not negative, less its fraction.
    pub fn count(&mut self) -> Option<u64> {
        self.number().filter(|&n| n >= 0.0).map(|n| n as u64)
    }

    /// Takes pixels a cell. A negative number is cells a pixel.
    pub fn zoom(&mut self) -> Option<f64> {
        let zoom = self.number()?;
        Some(if zoom < 0.0 { -1.0 / zoom } else { zoom }).filter(|zoom| zoom.is_normal())
    }

    /// Whether a word to come starts as a number does. With `ahead` 0, it is the next one.
    pub fn is_number(&self, ahead: usize) -> bool {
        let starts = |c: char| c.is_ascii_digit() || matches!(c, '-' | '+' | '.');
        (self.all.get(self.at + ahead)).is_some_and(|word| word.text.starts_with(starts))
    }

    /// Takes a text in quotes, in which `\n` is a line end. With no closing quote, it ends with its script.
    pub fn string(&mut self) -> Option<String> {
        let mut text = self.next_as(|word| word.strip_prefix('"'))?.to_owned();
        while (!text.ends_with('"') || text.ends_with("\\\""))
            && (self.all.get(self.at)).is_some_and(|next| next.text != "]]" && !next.is_first)
            && let Some(word) = self.next()
        {
            text.push(' ');
            text.push_str(word);
        }
        let text = text.strip_suffix('"').unwrap_or(&text);
        Some(text.replace("\\n", "\n").replace("\\\"", "\""))
    }
}

pub(super) fn number(word: &str) -> Option<f64> {
    let (above, below) = word.split_once('/').unwrap_or((word, "1"));
    let value = above.parse::<f64>().ok()? / below.parse::<f64>().ok()?;
    Some(value).filter(|value| value.is_finite())
}

/// `text` as [`Tokens::string`] reads it, and with nothing in it that would end the script.
pub(super) fn quoted(text: &str) -> String {
    let escaped = text.replace('"', "\\\"").replace('\n', "\\n");
    let words = escaped.split_whitespace().map(|word| match word {
        "[[" => "[ [",
        "]]" => "] ]",
        word => word,
    });
    let text = Vec::from_iter(words).join(" ");
    let gap = if text.ends_with('\\') { " " } else { "" };
    format!("\"{text}{gap}\"")
}
