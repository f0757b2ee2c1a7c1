//! Text as outlines, at any size and angle.

use ab_glyph::{Font, FontRef, OutlineCurve, Point};
use hashlife_engine::internal::Align;
use tiny_skia::{Path, PathBuilder, Transform};

use super::Text;
use crate::labels::font;

/// No more of a text than this is drawn.
pub(super) const MAX_CHARACTERS: usize = 2000;
/// The height of the letters' middle over their baseline, as a share of a line's.
const MIDDLE: f32 = 0.3;
/// No part of a glyph is further from its origin than so many lines' heights.
const GLYPH_REACH: f64 = 2.0;

/// In the font's own units.
fn line_width(font: &FontRef, line: &str) -> f32 {
    line.chars()
        .map(|it| font.h_advance_unscaled(font.glyph_id(it)))
        .sum()
}

/// The outlines of the glyphs of `text` that fall in a picture of `size` pixels. Each uses up one of
/// `glyphs_left`. `None` if there is nothing to draw.
pub(super) fn outline(text: &Text, size: [f64; 2], glyphs_left: &mut usize) -> Option<Path> {
    let font = font();
    let height = font.height_unscaled();
    let shown = String::from_iter(text.text.chars().take(MAX_CHARACTERS));
    let top = (1.0 - shown.lines().count() as f32) / 2.0 + MIDDLE;
    let scale = text.size as f32 / height;
    let placed = Transform::from_scale(scale, scale)
        .post_rotate(text.angle as f32)
        .post_translate(text.at[0] as f32, text.at[1] as f32);
    let is_in_sight = |origin: [f32; 2]| {
        let mut point = tiny_skia::Point::from_xy(origin[0], origin[1]);
        placed.map_point(&mut point);
        let reach = GLYPH_REACH * text.size;
        let is_near = |at: f32, side: f64| (-reach..side + reach).contains(&f64::from(at));
        is_near(point.x, size[0]) && is_near(point.y, size[1])
    };
    let mut path = PathBuilder::new();
    for (row, line) in shown.lines().enumerate() {
        let width = line_width(&font, line);
        let mut left = match text.align {
            Align::Left => 0.0,
            Align::Center => -width / 2.0,
            Align::Right => -width,
        };
        for glyph in line.chars().map(|character| font.glyph_id(character)) {
            let origin = [left, (top + row as f32) * height];
            if *glyphs_left > 0
                && is_in_sight(origin)
                && let Some(outline) = font.outline(glyph)
            {
                *glyphs_left -= 1;
                trace(&outline.curves, origin, &mut path);
            }
            left += font.h_advance_unscaled(glyph);
        }
    }
    path.finish()?.transform(placed)
}

/// Adds a glyph's curves, whose y points up, with their origin at `left` on a `baseline`.
fn trace(curves: &[OutlineCurve], [left, baseline]: [f32; 2], path: &mut PathBuilder) {
    let at = |point: &Point| (left + point.x, baseline - point.y);
    for curve in curves {
        let (OutlineCurve::Line(start, _)
        | OutlineCurve::Quad(start, ..)
        | OutlineCurve::Cubic(start, ..)) = curve;
        let (x, y) = at(start);
        if path.last_point() != Some((x, y).into()) {
            path.move_to(x, y);
        }
        match curve {
            OutlineCurve::Line(_, end) => path.line_to(at(end).0, at(end).1),
            OutlineCurve::Quad(_, via, end) => {
                path.quad_to(at(via).0, at(via).1, at(end).0, at(end).1)
            }
            OutlineCurve::Cubic(_, a, b, end) => {
                path.cubic_to(at(a).0, at(a).1, at(b).0, at(b).1, at(end).0, at(end).1);
            }
        }
    }
}

/// The lines of `text`, broken between words where they would pass `room` characters.
pub(super) fn wrapped(text: &str, room: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for paragraph in text.lines() {
        let mut line = String::new();
        for word in paragraph.split(' ') {
            if !line.is_empty() && line.chars().count() + word.chars().count() >= room {
                lines.push(std::mem::take(&mut line));
            }
            line += if line.is_empty() { "" } else { " " };
            line += word;
        }
        lines.push(line);
    }
    lines
}
