//! A census as one web page, with its pictures inside it.

use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use hashlife_engine::{Census, Config, Pattern, ReadOptions, Rule, Snapshot};

use super::text::{headline, list, unsettled_heading};
use crate::Theme;
use crate::labels::{grouped, plain};
use crate::render::View;

const PICTURE_SIDE: u32 = 96;
const STYLE: &str = "\
body { font: 15px/1.4 system-ui, sans-serif; margin: 2em auto; max-width: 70em; padding: 0 1em }
table { border-collapse: collapse }
th, td { border-bottom: 1px solid #ddd; padding: .3em .8em; text-align: left }
.count { text-align: right; font-variant-numeric: tabular-nums }
.soups { word-spacing: .5em }
code { overflow-wrap: anywhere }
img { display: block }";

/// The whole page. A rule that cannot be found, or does not fit the memory limit, leaves it without pictures.
pub fn page(census: &Census, config: &Config, rule_dirs: &[PathBuf]) -> String {
    let artist = Artist {
        census,
        config,
        rule: config.find_rule(census.rule(), rule_dirs).ok(),
    };
    let title = escape(&format!(
        "Census of {} {}",
        census.rule(),
        census.symmetry()
    ));
    let command = format!(
        "hashlife soup --catagolue {} --symmetry {} --rule {} --out soup.rle",
        quote(&format!("{}N", census.seed())),
        census.symmetry(),
        quote(census.rule()),
    );
    let mut page = format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width\">\n<title>{title}</title>\n\
         <style>\n{STYLE}\n</style>\n</head>\n<body>\n<h1>{title}</h1>\n<p>{}</p>\n\
         <p>To get soup N: <code>{}</code></p>\n",
        escape(&headline(census)),
        escape(&command),
    );

    page += "<h2>Objects</h2>\n<table>\n\
             <tr><th></th><th class=\"count\">Count</th><th>Object</th>\
             <th>First soups</th></tr>\n";
    for find in census.finds() {
        let sample = || artist.soup(*find.samples.first()?);
        page += &format!(
            "<tr><td>{}</td><td class=\"count\">{}</td><td><code>{}</code><br>{}</td>\
             <td class=\"soups\">{}</td></tr>\n",
            (artist.object(&find.apgcode).or_else(sample)).unwrap_or_default(),
            grouped(find.count),
            escape(&find.apgcode),
            escape(find.name.as_deref().unwrap_or_default()),
            list(&find.samples),
        );
    }
    page += "</table>\n<h2>Longest-lived soups</h2>\n<table>\n\
             <tr><th></th><th class=\"count\">Generations</th><th>Soup</th></tr>\n";
    for soup in census.longest() {
        page += &format!(
            "<tr><td>{}</td><td class=\"count\">{}</td><td>{}</td></tr>\n",
            artist.soup(soup.soup).unwrap_or_default(),
            grouped(soup.generations),
            soup.soup,
        );
    }
    page += "</table>\n";
    if !census.unsettled().is_empty() {
        let (heading, soups) = (unsettled_heading(census), list(census.unsettled()));
        page += &format!("<h2>{heading}</h2>\n<p class=\"soups\">{soups}</p>\n");
    }
    page + "</body>\n</html>\n"
}

/// Makes `<img>` elements.
struct Artist<'a> {
    census: &'a Census,
    config: &'a Config,
    rule: Option<Rule>,
}

impl Artist<'_> {
    fn object(&self, apgcode: &str) -> Option<String> {
        let mut options = ReadOptions::default();
        options.config = self.config.clone();
        options.rule = Some(self.rule.clone().filter(|_| apgcode.starts_with('x'))?);
        let pattern = Pattern::from_bytes(apgcode.as_bytes(), apgcode, &options).ok()?;
        image(
            &pattern.universe.try_snapshot().ok()?,
            PICTURE_SIDE,
            apgcode,
        )
    }

    fn soup(&self, number: u64) -> Option<String> {
        let cells = (self.census.symmetry()).soup(&format!("{}{number}", self.census.seed()));
        let cells = Snapshot::from_cells(self.rule.clone()?, self.config, cells).ok()?;
        // An oblong soup gets two pixels for each cell, and a margin.
        let length = u32::try_from(&cells.bounds()?.width).ok()?;
        let width = PICTURE_SIDE.max(3 * length);
        image(&cells, width, &format!("soup {number}"))
    }
}

fn image(cells: &Snapshot, width: u32, label: &str) -> Option<String> {
    let mut view = View {
        size: Some((width, PICTURE_SIDE)),
        ..View::default()
    };
    (view.style.theme, view.style.grid_lines) = (Theme::Light, true);
    let mut png = Vec::new();
    view.write_png(cells, &mut png).ok()?;
    Some(format!(
        "<img alt=\"{0}\" title=\"{0}\" src=\"data:image/png;base64,{1}\">",
        escape(label),
        BASE64_STANDARD.encode(png)
    ))
}

fn escape(text: &str) -> String {
    html_escape::encode_quoted_attribute(&plain(text)).into_owned()
}

/// One word for a POSIX shell.
fn quote(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
