//! The cells of a census's objects and soups, as pictures and as RLE.

use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use hashlife_engine::{
    Census, Config, Find, Format, Metadata, Pattern, ReadOptions, Rule, Snapshot,
};

use crate::Theme;
use crate::labels::plain;
use crate::render::View;

const PICTURE_SIDE: u32 = 96;
/// The widest picture, in pixels. It holds the longest built-in soup, of 256 cells.
const MAX_WIDTH: u32 = 3 * 256;

/// Rebuilds and draws a census's objects and soups. Its methods return `None` if the rule cannot be
/// found, or does not fit the memory limit.
pub(super) struct Artist<'a> {
    pub census: &'a Census,
    pub rule: Option<Rule>,
    config: &'a Config,
}

impl<'a> Artist<'a> {
    pub fn new(census: &'a Census, config: &'a Config, rule_dirs: &[PathBuf]) -> Artist<'a> {
        Artist {
            census,
            config,
            rule: config.find_rule(census.rule(), rule_dirs).ok(),
        }
    }

    /// The cells that a code spells out, if it does.
    pub fn object(&self, apgcode: &str) -> Option<Snapshot> {
        let mut options = ReadOptions::default();
        options.config = self.config.clone();
        options.rule = Some(self.rule.clone().filter(|_| apgcode.starts_with('x'))?);
        let pattern = Pattern::from_bytes(apgcode.as_bytes(), apgcode, &options).ok()?;
        pattern.universe.try_snapshot().ok()
    }

    pub fn soup(&self, number: u64) -> Option<Snapshot> {
        Snapshot::from_cells(self.rule.clone()?, self.config, self.census.soup(number)?).ok()
    }

    /// An `<img>` of the object, or else of its first soup.
    pub fn picture(&self, object: &Find) -> Option<String> {
        match self.object(&object.apgcode) {
            Some(cells) => image(&cells, PICTURE_SIDE, &object.apgcode),
            None => self.soup_picture(*object.samples.first()?),
        }
    }

    pub fn soup_picture(&self, number: u64) -> Option<String> {
        let cells = self.soup(number)?;
        // An oblong soup gets two pixels for each cell, and a margin.
        let length = u32::try_from(&cells.bounds()?.width).ok()?;
        let width = (3 * length).clamp(PICTURE_SIDE, MAX_WIDTH);
        image(&cells, width, &format!("soup {number}"))
    }
}

pub(super) fn rle(cells: &Snapshot) -> Option<String> {
    let mut text = Vec::new();
    cells
        .write(&mut text, Format::Rle, &Metadata::default())
        .ok()?;
    String::from_utf8(text).ok()
}

fn image(cells: &Snapshot, width: u32, label: &str) -> Option<String> {
    let mut view = View {
        size: Some((width, PICTURE_SIDE)),
        ..View::default()
    };
    view.style.theme = Theme::Light;
    view.style.grid_lines = true;
    let mut png = Vec::new();
    view.write_png(cells, &mut png).ok()?;
    Some(format!(
        "<img alt=\"{0}\" title=\"{0}\" src=\"data:image/png;base64,{1}\">",
        escape(label),
        BASE64_STANDARD.encode(png)
    ))
}

/// One line of text, for an element or an attribute.
pub(super) fn escape(text: &str) -> String {
    html_escape::encode_quoted_attribute(&plain(text)).into_owned()
}
