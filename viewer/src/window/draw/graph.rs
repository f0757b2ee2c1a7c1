//! The live graph of the population.

use hashlife_explorer::protocol::Moment;
use hashlife_explorer::words;
use hashlife_picture::internal::Area;

use super::fonts::Font;
use super::widgets::Ui;

/// Populations that span more than this many doublings are drawn on a logarithmic scale.
const LINEAR_RANGE: f64 = 12.0;

/// The populations that a curve runs between, as base-2 logarithms.
pub(super) struct Range {
    least: f64,
    most: f64,
    logarithmic: bool,
}

/// Each moment's population as a height from 0 to 1.
pub(super) fn heights<'a>(moments: impl Iterator<Item = &'a Moment> + Clone) -> (Vec<f64>, Range) {
    let magnitudes = moments.map(|moment| moment.magnitude);
    let (least, most) = (
        magnitudes.clone().fold(f64::INFINITY, f64::min),
        magnitudes.clone().fold(0.0, f64::max),
    );
    let logarithmic = most - least.max(0.0) > LINEAR_RANGE;
    let value = |magnitude: f64| {
        if logarithmic {
            magnitude.max(0.0)
        } else {
            (magnitude - most).exp2()
        }
    };
    let span = value(most) - value(least);
    let height = |magnitude| {
        if span > 0.0 {
            (value(magnitude) - value(least)) / span
        } else {
            0.5
        }
    };
    (
        magnitudes.map(height).collect(),
        Range {
            least,
            most,
            logarithmic,
        },
    )
}

impl Ui<'_> {
    pub fn graph(&mut self) {
        let (colors, samples) = (self.colors, self.explorer.document().samples());
        let (true, Some(first), Some(last)) = (
            self.explorer.preferences().graph,
            samples.front(),
            samples.back(),
        ) else {
            return;
        };
        let (width, height) = (
            (self.picture.width / 4).clamp(250, 420),
            (self.picture.height / 5).clamp(120, 190),
        );
        let card = Area::new(10, self.picture.bottom() - height - 10, width, height);
        self.card(card);
        let (heights, range) = heights(samples.iter());
        let (left, right) = (card.x + 10, card.right() - 10);
        let title = if range.logarithmic {
            "Population (log)"
        } else {
            "Population"
        };
        self.surface
            .text(Font::SMALL, title, left, card.y + 14, colors.text);
        let mut ends = [range.least, range.most].map(words::magnitude).to_vec();
        ends.dedup();
        let span = ends.join(" – ");
        self.surface
            .text_before(Font::SMALL, &span, right, card.y + 14, colors.dim);
        let plot = Area::new(left, card.y + 28, right - left, card.height - 52);
        if samples.len() < 2 {
            return self
                .surface
                .centred(Font::SMALL, "Run to see it change", plot, colors.dim);
        }
        self.curve(&heights, plot, colors.accent);
        let below = card.bottom() - 13;
        self.surface.text(
            Font::SMALL,
            &format!("gen {}", words::count(&first.generation)),
            left,
            below,
            colors.dim,
        );
        self.surface.text_before(
            Font::SMALL,
            &words::count(&last.generation),
            right,
            below,
            colors.dim,
        );
    }
}
