//! A census as one web page that asks for nothing else, or as a table for a notebook.

use std::collections::BTreeMap;
use std::path::PathBuf;

use hashlife_engine::internal::rule_block;
use hashlife_engine::{Census, Config, Find, Snapshot};
use html_escape::encode_text;

use super::artist::{Artist, escape, rle};
use super::catagolue::object_page;
use super::kinds::{WHAT_FINDS_ARE, by_kind, is_find};
use super::text::{counted, headline, list, subject, unsettled_heading};
use crate::labels::grouped;

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");
const DIALOG: &str = "<dialog><header><b></b><button id=\"copy\"></button>\
    <button id=\"close\">Close</button></header><div></div>\
    <textarea readonly rows=\"4\" aria-label=\"RLE\"></textarea></dialog>\n";
/// So many unsettled soups can be shown. The others are only listed, since there may be millions.
const MAX_SHOWN_UNSETTLED: usize = 200;
/// The most finds in a notebook, and the most other objects.
const SUMMARY_OBJECTS: usize = 12;

/// LifeViewer commands for playing an object, a spaceship and a soup.
const PLAY_IN_PLACE: &str = "GPS 8 ZOOM 12";
const PLAY_FOLLOWING: &str = "GPS 8 AUTOFIT";
const PLAY_SOUP: &str = "GPS 60 ZOOM 3";

/// The whole page. With the `explorer`'s script, its objects and soups can be played.
pub fn page(
    census: &Census,
    config: &Config,
    rule_dirs: &[PathBuf],
    explorer: Option<&str>,
) -> String {
    let mut cards = Cards {
        artist: Artist::new(census, config, rule_dirs),
        patterns: BTreeMap::new(),
    };
    let title = escape(&format!("Census of {}", subject(census)));
    let purpose = explorer.map_or("for its RLE", |_| "to play it, and for its RLE");
    let mut page = format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width\">\n<link rel=\"icon\" href=\"data:,\">\n\
         <title>{title}</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n<h1>{title}</h1>\n\
         <p>{}</p>\n<p>Click a picture or a soup's number {purpose}.{}</p>\n",
        escape(&headline(census)),
        how_to_get_soups(census),
    );

    let (finds, others): (Vec<_>, Vec<_>) = census.finds().into_iter().partition(|o| is_find(o));
    let none = if finds.is_empty() {
        " There are none."
    } else {
        ""
    };
    page += &format!("<h2>Finds</h2>\n<p>{WHAT_FINDS_ARE}{none}</p>\n");
    page += &cards.groups(&finds);
    if !others.is_empty() {
        page += "<h2>Other objects</h2>\n";
        page += &cards.groups(&others);
    }
    page += &cards.longest_lived();
    page += &cards.unsettled();

    page += DIALOG;
    page.extend(cards.patterns.into_values());
    if let Some(script) = explorer {
        // A page cannot look for a rule's file.
        if let Some(block) = cards.artist.rule.as_ref().and_then(rule_block) {
            page += &format!("<pre hidden id=\"rule\">{}</pre>\n", encode_text(&block));
        }
        page += &format!("<script>{script}</script>\n");
    }
    page + &format!("<script>\n{SCRIPT}</script>\n</body>\n</html>\n")
}

/// The headline, the first finds and the commonest objects, with no script or style sheet.
pub fn summary(census: &Census, config: &Config, rule_dirs: &[PathBuf]) -> String {
    let artist = Artist::new(census, config, rule_dirs);
    let (finds, others): (Vec<_>, Vec<_>) = census.finds().into_iter().partition(|o| is_find(o));
    let finds = by_kind(&finds).into_values().flatten().collect();
    let mut html = format!("<div><p>{}</p>\n", escape(&headline(census)));
    for (heading, objects) in [("Finds", finds), ("Commonest objects", others)] {
        let shown = &objects[..objects.len().min(SUMMARY_OBJECTS)];
        if shown.is_empty() {
            continue;
        }
        html += &format!(
            "<p><b>{heading}</b> ({} of {})</p>\n\
             <div style=\"display: flex; flex-wrap: wrap; gap: 1em\">\n",
            shown.len(),
            grouped(objects.len()),
        );
        for object in shown {
            html += &format!(
                "<div style=\"width: 9em; overflow-wrap: anywhere\">{}<br>{}<br>{} {}</div>\n",
                artist.picture(object).unwrap_or_default(),
                code(object, census),
                grouped(object.count),
                escape(object.name.as_deref().unwrap_or_default()),
            );
        }
        html += "</div>\n";
    }
    html + "</div>\n"
}

/// Makes the page's cards, and collects the patterns that their buttons show.
struct Cards<'a> {
    artist: Artist<'a>,
    /// Hidden elements with RLE, by their ids. A soup is often a sample of many objects.
    patterns: BTreeMap<String, String>,
}

impl Cards<'_> {
    fn groups(&mut self, objects: &[&Find]) -> String {
        let mut html = "<div class=\"groups\">\n".to_owned();
        for (kind, objects) in by_kind(objects) {
            let cards: String = objects.iter().map(|object| self.object(object)).collect();
            html += &format!(
                "<section><h3>{kind}</h3>\n<div class=\"cards\">\n{cards}</div></section>\n"
            );
        }
        html + "</div>\n"
    }

    fn object(&mut self, object: &Find) -> String {
        let picture = self.artist.picture(object).unwrap_or_default();
        let button = match (self.artist.object(&object.apgcode), object.samples.first()) {
            (Some(cells), _) => {
                let moves = object.apgcode.starts_with("xq");
                let script = if moves { PLAY_FOLLOWING } else { PLAY_IN_PLACE };
                let id = format!("object{}", self.patterns.len());
                self.keep(&id, &object.apgcode, &cells, script);
                self.button(&id, &picture)
            }
            (None, Some(&soup)) => self.soup(soup, &picture),
            (None, None) => String::new(),
        };
        let census = self.artist.census;
        format!(
            "<div class=\"card\"><div>{button}</div><div><p>{}</p><p><b>{}</b> {}</p>\
             <p class=\"soups\">Soups {}</p></div></div>\n",
            code(object, census),
            grouped(object.count),
            escape(object.name.as_deref().unwrap_or_default()),
            self.soups(&object.samples),
        )
    }

    fn longest_lived(&mut self) -> String {
        let census = self.artist.census;
        if census.longest().is_empty() {
            return String::new();
        }
        let mut html = "<h2>Longest-lived soups</h2>\n<div class=\"cards\">\n".to_owned();
        for soup in census.longest() {
            let picture = self.artist.soup_picture(soup.soup).unwrap_or_default();
            html += &format!(
                "<div class=\"card\"><div>{}</div><div><p><b>{}</b></p><p>Soup {}</p></div></div>\n",
                self.soup(soup.soup, &picture),
                counted(soup.generations, "generation"),
                self.soups(&[soup.soup]),
            );
        }
        html + "</div>\n"
    }

    fn unsettled(&mut self) -> String {
        let census = self.artist.census;
        let soups = census.unsettled();
        if soups.is_empty() {
            return String::new();
        }
        let (shown, listed) = soups.split_at(soups.len().min(MAX_SHOWN_UNSETTLED));
        format!(
            "<h2>{}</h2>\n<p class=\"soups\">{} {}</p>\n",
            unsettled_heading(census),
            self.soups(shown),
            list(listed),
        )
    }

    fn soups(&mut self, numbers: &[u64]) -> String {
        let buttons = numbers
            .iter()
            .map(|&number| self.soup(number, &number.to_string()));
        buttons.collect::<Vec<_>>().join(" ")
    }

    fn soup(&mut self, number: u64, content: &str) -> String {
        let id = format!("soup{number}");
        if !self.patterns.contains_key(&id)
            && let Some(cells) = self.artist.soup(number)
        {
            let title = format!("Soup {}{number}", self.artist.census.seed());
            self.keep(&id, &title, &cells, PLAY_SOUP);
        }
        self.button(&id, content)
    }

    /// Adds the hidden element with the RLE of `cells`, for a [`button`](Self::button) to show.
    fn keep(&mut self, id: &str, title: &str, cells: &Snapshot, script: &str) {
        if let Some(rle) = rle(cells) {
            let element = format!(
                "<pre hidden id=\"{id}\" title=\"{}\" data-script=\"{script}\">{}</pre>\n",
                escape(title),
                encode_text(&rle),
            );
            self.patterns.insert(id.to_owned(), element);
        }
    }

    /// A button that shows the pattern `id`, or just the `content` if there is no such pattern.
    fn button(&self, id: &str, content: &str) -> String {
        match self.patterns.contains_key(id) {
            true => format!("<button data-show=\"{id}\">{content}</button>"),
            false => content.to_owned(),
        }
    }
}

/// The apgcode, as a link if Catagolue may have a page for it.
fn code(object: &Find, census: &Census) -> String {
    let code = format!("<code>{}</code>", escape(&object.apgcode));
    match object_page(&object.apgcode, census.rule()) {
        Some(address) => format!("<a href=\"{address}\" title=\"On Catagolue\">{code}</a>"),
        None => code,
    }
}

fn how_to_get_soups(census: &Census) -> String {
    if census.has_own_soups() {
        return String::new();
    }
    let command = format!(
        "hashlife soup --catagolue {} --symmetry {} --rule {} --out soup.rle",
        quote(&format!("{}N", census.seed())),
        census.symmetry(),
        quote(census.rule()),
    );
    format!(" To get any soup N: <code>{}</code>", escape(&command))
}

/// One word for a POSIX shell.
fn quote(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
