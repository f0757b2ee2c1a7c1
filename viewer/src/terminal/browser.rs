//! The pattern browser: the folder tree on the left, and a list on the right.

use hashlife_explorer::Field;

use super::panels::{around_caret, option};
use super::screen::{Screen, wrap};
use crate::browser::{Browser, Use};

const TREE_COLUMNS: usize = 26;
/// The search above the lists; below them, a description of two lines and the keys.
const TRIM_ROWS: usize = 4;

pub(super) fn draw(browser: &mut Browser, screen: &mut Screen) {
    let (inks, end) = (screen.inks, screen.columns);
    let (rows, split) = (
        screen.rows.saturating_sub(TRIM_ROWS).max(1),
        TREE_COLUMNS.min(end / 3),
    );
    (0..screen.rows).for_each(|row| screen.blank(0..end, row));

    search_line(browser.search(), screen);
    let tree = browser.tree();
    let shown = tree.iter().position(|branch| branch.is_shown).unwrap_or(0);
    for (row, branch) in (1..=rows).zip(&tree[(shown + 2).min(tree.len()).saturating_sub(rows)..]) {
        let (name, ink) = option(&branch.name, branch.is_shown, inks);
        screen.text(2 * branch.depth, row, split, &name, ink);
    }

    let in_sight = browser.lay_out(1, rows);
    if in_sight.is_empty() {
        screen.text(split + 2, 1, end, browser.excuse(), inks.dim);
    }
    for (row, index) in (1..).zip(in_sight) {
        let (title, ink) = option(
            &browser.matches()[index].title,
            index == browser.chosen(),
            inks,
        );
        screen.text(split + 1, row, end, &title, ink);
    }
    let about = browser
        .matches()
        .get(browser.chosen())
        .map_or("", |item| &item.about);
    for (row, line) in (rows + 1..rows + 3).zip(wrap(about, end.saturating_sub(2))) {
        screen.text(1, row, end, &line, inks.dim);
    }
    keys_line(rows + 3, screen);
}

fn search_line(search: &Field, screen: &mut Screen) {
    let (inks, end) = (screen.inks, screen.columns);
    let start = screen.text(1, 0, end, "Patterns  ", inks.accent);
    let (text, caret) = around_caret(search, end.saturating_sub(start + 1));
    let (text, ink) = match text {
        "" => (search.placeholder, inks.dim),
        _ if search.selected => (text, inks.chosen),
        _ => (text, inks.text),
    };
    screen.text(start, 0, end, text, ink);
    screen.cursor = Some((start + caret, 0));
}

fn keys_line(row: usize, screen: &mut Screen) {
    let (inks, end) = (screen.inks, screen.columns);
    let uses = Use::ALL.map(|(_, key, name)| (key, name));
    let mut column = 1;
    for (key, name) in uses
        .into_iter()
        .chain([("Tab", "Next folder"), ("Escape", "Close")])
    {
        column = screen.text(column, row, end, key, inks.accent) + 1;
        column = screen.text(column, row, end, name, inks.dim) + 2;
    }
}
