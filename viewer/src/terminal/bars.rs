//! The lines under the pattern: the status, and a message or the first keys to learn.

use hashlife_explorer::{Action, Explorer, Tool};

use super::screen::{Screen, width, wrap};
use crate::app::App;

pub(super) const BAR_ROWS: usize = 2;
/// A longer message than this many lines is cut short.
const MESSAGE_LINES: usize = 4;

pub(super) fn draw(app: &App, screen: &mut Screen) {
    let explorer = &app.explorer;
    let message = match (explorer.notice(), app.progress()) {
        (Some(notice), _) => Some((
            notice.text.clone(),
            if notice.is_error {
                screen.inks.error
            } else {
                screen.inks.accent
            },
        )),
        (None, Some(progress)) => {
            let percent = progress
                .percent
                .map(|percent| format!("{percent}% "))
                .unwrap_or_default();
            Some((percent + &progress.text, screen.inks.accent))
        }
        (None, None) => None,
    };
    let mut top = screen.rows - 1;
    if let Some((text, ink)) = message {
        let lines = wrap(&text, screen.columns.saturating_sub(2));
        top = screen
            .rows
            .saturating_sub(lines.len().clamp(1, MESSAGE_LINES));
        for (row, line) in (top..screen.rows).zip(&lines) {
            screen.blank(0..screen.columns, row);
            screen.text(1, row, screen.columns, line, ink);
        }
    } else {
        hints(explorer, screen, top);
    }
    status(explorer, screen, top.saturating_sub(1));
    if explorer.is_on(Action::Graph) && top >= 2 {
        graph(explorer, screen, top - 2);
    }
}

fn status(explorer: &Explorer, screen: &mut Screen, row: usize) {
    let (inks, end, facts) = (screen.inks, screen.columns, explorer.status());
    let needed: usize = facts
        .iter()
        .map(|(label, value, _)| label.len() + width(value) + 3)
        .sum();
    screen.blank(0..end, row);
    let mut column = screen.text(
        1,
        row,
        end,
        if explorer.is_on(Action::Run) {
            "►"
        } else {
            "‖"
        },
        inks.accent,
    );
    for (label, value, action) in facts {
        let label = match action {
            _ if needed + 1 < end => label,
            Action::GoToGeneration | Action::Graph => &label[..3],
            _ => "",
        };
        column =
            screen.text(column + 1, row, end, label, inks.dim) + usize::from(!label.is_empty());
        column = screen.text(column, row, end, &value, inks.text) + 1;
    }
}

fn hints(explorer: &Explorer, screen: &mut Screen, row: usize) {
    let (inks, end) = (screen.inks, screen.columns);
    screen.blank(0..end, row);
    let key = |action| explorer.keymap().name(action);
    let mut column = 1;
    let mut pairs = Vec::new();
    let what = explorer.describe_selection();
    pairs.extend(what.map(|what| match explorer.floating() {
        Some(_) => (what, format!("Enter pastes ({})", explorer.paste_mode())),
        None => (what, "selected".into()),
    }));
    if let Some(cell) = explorer
        .describe_cell()
        .filter(|_| explorer.floating().is_none())
    {
        let mut tool = match explorer.tool_in_effect() {
            Tool::Shape(shape) => format!("{shape:?}").to_lowercase(),
            tool => format!("{tool:?}").to_lowercase(),
        };
        if explorer.tool_in_effect().draws() && explorer.snapshot().rule().states() > 2 {
            tool = format!("{tool} {}", explorer.describe_state(explorer.pen()));
        }
        pairs.push((cell, tool));
    }
    pairs.extend([
        (key(Action::Help), "keys".into()),
        ("Q".into(), "quit".into()),
    ]);
    pairs.extend(
        explorer
            .hints()
            .into_iter()
            .filter(|(name, _)| *name != key(Action::Help))
            .map(|(name, what)| (name, what.into())),
    );
    let (mut tabs, mark) = (
        explorer.tabs(),
        if explorer.is_unsaved() { " *" } else { "" },
    );
    let mut name = format!("{}{mark}", explorer.frame().name);
    if let count @ 2.. = tabs.len() {
        let place = tabs
            .position(|(id, _)| id == explorer.front_tab())
            .unwrap_or(0);
        name = format!("[{}/{count}] {name}", place + 1);
    }
    let start = end.saturating_sub(width(&name) + 1).max(end * 2 / 3);
    for (name, what) in pairs {
        if column + width(&name) + 1 + width(&what) < start {
            column = screen.text(column, row, end, &name, inks.accent) + 1;
            column = screen.text(column, row, end, &what, inks.dim) + 2;
        }
    }
    screen.text(start, row, end, &name, inks.text);
}

/// The population at the last steps, one column each, between their lowest and highest.
fn graph(explorer: &Explorer, screen: &mut Screen, row: usize) {
    const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let samples = explorer.document().samples();
    let recent = samples
        .iter()
        .skip(samples.len().saturating_sub(screen.columns));
    let heights: Vec<f64> = recent.map(|sample| sample.magnitude.max(0.0)).collect();
    let (low, high) = heights
        .iter()
        .fold((f64::MAX, 0f64), |(low, high), &height| {
            (low.min(height), high.max(height))
        });
    screen.blank(0..screen.columns, row);
    for (column, height) in heights.into_iter().enumerate() {
        let level = (height - low) / (high - low).max(f64::MIN_POSITIVE) * 7.0;
        screen.put(
            column,
            row,
            BARS[level.round() as usize],
            screen.inks.accent,
        );
    }
}
