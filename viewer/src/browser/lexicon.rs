//! Reads the Life Lexicon from the pages that Golly installs. An entry there looks like this:
//!
//! ```text
//! <p><a name=term>:</a><b>term</b> The definition, with <a href="...">links</a>.
//! <center><table><tr><td><pre><a href="lexpatt:">
//! .O.
//! OOO
//! </a></pre></td></tr></table></center>
//! More of the definition, and perhaps more diagrams.
//! ```

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use hashlife_explorer::protocol::Source;
use hashlife_explorer::words;

use super::item::Item;

/// A page is read up to here. The longest real one has a twentieth of it.
const MAX_PAGE: u64 = 4 << 20;
const ENTRY: &str = ":</a><b>";
const DIAGRAM: &str = r#"<a href="lexpatt:">"#;
/// Goes with each pattern, since the definition is the Lexicon's own text.
const CREDIT: &str = "From Stephen Silver's Life Lexicon.";

/// The Lexicon's folder, if `patterns` is Golly's collection and Golly's help is installed.
pub(super) fn beside(patterns: &Path) -> Option<PathBuf> {
    let folder = patterns.parent()?.join("Help").join("Lexicon");
    (patterns.ends_with("Patterns") && folder.is_dir()).then_some(folder)
}

/// An item for each diagram, in the Lexicon's order.
pub(super) fn items_in(folder: &Path) -> Vec<Item> {
    let is_page = |path: &PathBuf| {
        let name = words::file_name(path);
        name.starts_with("lex") && name.ends_with(".htm") && path.is_file()
    };
    let files = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut pages: Vec<_> = files.map(|file| file.path()).filter(is_page).collect();
    pages.sort();
    let mut items = Vec::new();
    for page in pages {
        let mut html = Vec::new();
        // A page that cannot be read costs only its own entries.
        let _ = File::open(page).and_then(|file| file.take(MAX_PAGE).read_to_end(&mut html));
        let html = String::from_utf8_lossy(&html);
        let entries = html.split(ENTRY).skip(1).filter_map(Entry::parse);
        items.extend(entries.flat_map(|entry| entry.items()));
    }
    items
}

struct Entry {
    term: String,
    paragraphs: Vec<String>,
    diagrams: Vec<String>,
}

impl Entry {
    /// `html` runs from the term to the next entry's, or to the end of the page.
    fn parse(html: &str) -> Option<Entry> {
        let (term, body) = html.split_once("</b>")?;
        // Below an `<hr>` there are only links to the other pages.
        let body = body.split("<hr>").next()?;
        let mut parts = body.split("<pre>");
        let mut prose = vec![parts.next()?];
        let mut diagrams = Vec::new();
        for (block, after) in parts.filter_map(|part| part.split_once("</pre>")) {
            // Any other block is a table, which would make no sense as running text.
            diagrams.extend(block.strip_prefix(DIAGRAM).map(text_of));
            prose.push(after);
        }
        let paragraphs = prose.into_iter().flat_map(|html| html.split("<p>"));
        let paragraphs = paragraphs.map(line_of).filter(|line| !line.is_empty());
        Some(Entry {
            term: line_of(term),
            paragraphs: paragraphs.collect(),
            diagrams,
        })
    }

    fn items(&self) -> Vec<Item> {
        let item = |(number, diagram): (usize, &String)| {
            let title = match number {
                1 => self.term.clone(),
                _ => format!("{} ({number})", self.term),
            };
            // Files and pictures are named after it, and terms such as "c/2" are common.
            let name = title.replace(['/', '\\', ':', '*', '?', '"', '<', '>', '|'], "-");
            let source = Source::Text {
                name: format!("{name} (Lexicon)"),
                text: self.file(&title, diagram.trim()).into(),
            };
            Item::new(title, self.paragraphs.join(" "), source)
        };
        (1..).zip(&self.diagrams).map(item).collect()
    }

    /// A pattern file of a diagram, with the definition as its comments. Nearly all diagrams are
    /// plaintext, and the others are RLE or macrocell.
    fn file(&self, title: &str, diagram: &str) -> String {
        let comments = |mark: &str| -> String {
            let lines = self.paragraphs.iter().map(String::as_str).chain([CREDIT]);
            lines.map(|line| format!("{mark}{line}\n")).collect()
        };
        match diagram.split_once('\n') {
            Some((header, nodes)) if header.starts_with("[M2]") => {
                format!("{header}\n#N {title}\n{}{nodes}\n", comments("#C "))
            }
            _ if diagram.ends_with('!') => format!("#N {title}\n{}{diagram}\n", comments("#C ")),
            _ => {
                // Some live cells are letters, for the definition to refer to.
                let cells = diagram.replace(char::is_alphabetic, "O");
                format!("!Name: {title}\n{}{cells}\n", comments("!"))
            }
        }
    }
}

/// The text of some HTML: with no tags, and with its entities decoded.
fn text_of(html: &str) -> String {
    let html = html.replace("<sup>", "^");
    let mut parts = html.split('<');
    let mut text = parts.next().unwrap_or_default().to_owned();
    text.extend(parts.filter_map(|part| Some(part.split_once('>')?.1)));
    html_escape::decode_html_entities(&text).into_owned()
}

/// The same, on one line.
fn line_of(html: &str) -> String {
    let text = words::plain(&text_of(html));
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
