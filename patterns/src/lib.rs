//! The built-in pattern library: an index over the RLE files in `data/`.
//!
//! ```
//! let glider = hashlife_patterns::find("glider").unwrap();
//! assert!(glider.rle.ends_with("bo$2bo$3o!\n"));
//! ```

mod index;

use index::INDEX;

/// A pattern that ships with the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Builtin {
    /// What the user types, such as `gosper-gun`.
    pub name: &'static str,
    /// What the pattern is called in prose.
    pub title: &'static str,
    /// One sentence on what it does.
    pub about: &'static str,
    /// Who found it, or `unknown`.
    pub discoverer: &'static str,
    /// The pattern as an RLE file, with its rule and its top left corner at the origin.
    pub rle: &'static str,
}

impl Builtin {
    /// What it is and who found it, for a list of patterns.
    pub fn description(&self) -> String {
        format!("{} Discoverer: {}.", self.about, self.discoverer)
    }
}

/// Every built-in pattern, by kind, the simplest first.
pub fn all() -> &'static [Builtin] {
    INDEX
}

/// The pattern of this name, in any letter case, with a space or `_` allowed for `-`.
pub fn find(name: &str) -> Option<&'static Builtin> {
    let name = name.trim().replace([' ', '_'], "-");
    INDEX
        .iter()
        .find(|pattern| pattern.name.eq_ignore_ascii_case(&name))
}

/// The text of the pattern that a word stands for: a built-in's RLE, or the word itself if it is
/// meant as an apgcode, such as `xq4_153`, rather than as a file's name.
pub fn text_of(word: &str) -> Option<&str> {
    let is_apgcode = word.starts_with('x')
        && word.contains('_')
        && (word.bytes()).all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    (find(word).map(|builtin| builtin.rle)).or(is_apgcode.then_some(word))
}
