//! The pattern browser's panel.

use hashlife_explorer::Code;
use hashlife_picture::internal::Area;

use lucide_icons::Icon;

use super::fonts::Font;
use super::target::Target;
use super::widgets::{BUTTON, LINE, Ui};
use crate::browser::{Branch, Browser, Item, Use};
use crate::window::thumbnails::Thumbnails;

pub(super) const THUMBNAIL: Area = Area {
    x: 7,
    y: 7,
    width: 128,
    height: 88,
};
const CARD: (i32, i32) = (THUMBNAIL.width + 14, THUMBNAIL.height + 34);
const SIDEBAR: i32 = 176;
const BRANCH: i32 = 26;
const SEARCH_HEIGHT: i32 = 42;
const FOOTER_HEIGHT: i32 = 3 * LINE + 8;
/// The most cards across and down.
const MOST_CARDS: (i32, i32) = (8, 5);

impl Ui<'_> {
    /// `scroll` is that of the folder tree; the cards' is the browser's own.
    pub fn gallery(
        &mut self,
        browser: &mut Browser,
        thumbnails: &mut Thumbnails,
        scroll: &mut Option<i32>,
    ) {
        let columns = ((self.room(i32::MAX) - SIDEBAR) / CARD.0).clamp(1, MOST_CARDS.0);
        let rows = ((self.window.height - 88 - SEARCH_HEIGHT - FOOTER_HEIGHT) / CARD.1)
            .clamp(1, MOST_CARDS.1);
        let (width, height) = (columns * CARD.0, rows * CARD.1);
        let body = self.panel(
            "Patterns",
            SIDEBAR + width,
            SEARCH_HEIGHT + height + FOOTER_HEIGHT,
            Target::Key(Code::Escape),
        );
        self.text_field(browser.search(), Area { height: 32, ..body }, true);
        let grid = Area::new(body.x + SIDEBAR, body.y + SEARCH_HEIGHT, width, height);
        self.tree(
            &browser.tree(),
            Area::new(body.x, grid.y, SIDEBAR - 14, height),
            scroll,
        );

        let shown = browser.lay_out(columns as usize, rows as usize);
        let matches = browser.matches();
        thumbnails.ask_for(
            matches[shown.clone()]
                .iter()
                .map(|it| it.source.clone())
                .collect(),
        );
        let hovered = match self.hover {
            Some((Target::Item(index, _), _)) => Some(index),
            _ => None,
        };
        for (place, index) in (0..).zip(shown.clone()) {
            let (x, y) = (place % columns * CARD.0, place / columns * CARD.1);
            let area = Area::new(grid.x + x, grid.y + y, CARD.0, CARD.1);
            let (chosen, hovered) = (index == browser.chosen(), hovered == Some(index));
            if chosen || hovered {
                let edge = if chosen {
                    self.colors.accent
                } else {
                    self.colors.edge
                };
                self.boxed(area.inset(1), self.colors.chosen(), edge);
            }
            self.pattern_card(&matches[index], thumbnails, area);
            self.target(Target::Item(index, Use::Open), area);
            if chosen || hovered {
                self.uses(index, area);
            }
        }
        let total = matches.len().div_ceil(columns as usize) as i32;
        self.scrollbar(grid, shown.start as i32 / columns, rows, total);
        if shown.is_empty() {
            self.surface
                .centred(Font::BODY, browser.excuse(), grid, self.colors.dim);
        }

        let footer = Area::new(body.x, grid.bottom() + 6, body.width, 1);
        self.surface.fill(footer, self.colors.edge);
        if let Some(item) = matches.get(hovered.unwrap_or(browser.chosen())) {
            self.about(item, thumbnails, footer);
        }
    }

    /// What is known of a pattern, in three lines below the line `edge`.
    fn about(&mut self, item: &Item, thumbnails: &Thumbnails, edge: Area) {
        let fonts = &mut self.surface.fonts;
        let about = fonts.wrapped(Font::BODY, &item.about, edge.width, 2);
        let caption = thumbnails.get(&item.source).map_or("", |it| &it.caption);
        let caption = fonts.wrapped(Font::SMALL, caption, edge.width, 3 - about.len());
        let below = self.lines(Font::BODY, &about, edge.x, edge.y + 8, self.colors.text);
        self.lines(Font::SMALL, &caption, edge.x, below, self.colors.dim);
    }

    /// Until it is scrolled, the tree shows the folder that is open.
    fn tree(&mut self, tree: &[Branch], area: Area, scroll: &mut Option<i32>) {
        let shown = tree.iter().position(|branch| branch.is_shown).unwrap_or(0) as i32;
        let scroll = scroll.get_or_insert((shown + 3) * BRANCH - area.height);
        self.scrolled(area, scroll, tree.len() as i32 * BRANCH);
        self.surface.clip = area.within(self.window);
        let (colors, rows) = (self.colors, (area.y - *scroll..).step_by(BRANCH as usize));
        let in_sight = |(y, _): &(i32, _)| (area.y - BRANCH..area.bottom()).contains(y);
        for (y, (index, branch)) in rows.zip(tree.iter().enumerate()).filter(in_sight) {
            let (row, middle) = (Area::new(area.x, y, area.width, BRANCH), y + BRANCH / 2);
            let hovered = self.target(Target::Branch(index), row);
            self.highlight(row.inset(1), 6, branch.is_shown, hovered);
            let count = branch.count.map_or("…".into(), |count| count.to_string());
            let end = (self.surface).text_before(
                Font::SMALL,
                &count,
                row.right() - 8,
                middle,
                colors.dim,
            );
            let font = if branch.depth == 0 {
                Font::BODY
            } else {
                Font::SMALL
            };
            let x = row.x + 8 + 10 * branch.depth as i32;
            let name = self.surface.fonts.fitted(font, &branch.name, end - x - 5);
            self.surface.text(font, &name, x, middle, colors.text);
        }
        self.surface.clip = self.window;
    }

    fn pattern_card(&mut self, item: &Item, thumbnails: &Thumbnails, card: Area) {
        let picture = Area {
            x: card.x + THUMBNAIL.x,
            y: card.y + THUMBNAIL.y,
            ..THUMBNAIL
        };
        self.surface.fill(picture, self.colors.well);
        match thumbnails.get(&item.source).map(|it| &it.pixels) {
            Some(Ok(pixels)) => self
                .surface
                .blit(picture, pixels, thumbnails.size().0 as usize),
            Some(Err(reason)) => {
                self.surface
                    .centred(Font::SMALL, reason, picture, self.colors.dim)
            }
            None => {}
        }
        let title = Area::new(picture.x, picture.bottom(), picture.width, 25);
        self.surface
            .centred(Font::SMALL, &item.title, title, self.colors.text);
    }

    /// The buttons in a card's corner, for what a click on the card itself does not do.
    fn uses(&mut self, index: usize, card: Area) {
        let icons = [Icon::SquarePlus, Icon::ClipboardPaste];
        for (place, (&(how, key, name), icon)) in (0..).zip(Use::ALL[1..].iter().zip(icons)) {
            let x = card.right() - 9 - (2 - place) * (BUTTON + 1);
            let area = Area::new(x, card.y + 9, BUTTON, BUTTON);
            let hovered = self.target(Target::Item(index, how), area);
            self.boxed(area, self.colors.panel, self.colors.edge);
            self.icon(
                icon,
                area,
                if hovered {
                    self.colors.accent
                } else {
                    self.colors.text
                },
            );
            if hovered {
                self.tooltip = Some((name.into(), key.into(), area));
            }
        }
    }
}
