//! Where a script's labels, arrows and polygons are in a picture, and how strongly they show.

use hashlife_engine::internal::{Annotation, Drawing, Place, ViewScript};
use hashlife_engine::{BigUint, Point, Snapshot};

use super::lettering::MAX_CHARACTERS;
use super::{Figure, Ink, Overlay, Text};
use crate::labels::{grouped, plain};
use crate::paint::pack;
use crate::tour::generations_since;

/// An annotation fades over this share of its range of zooms, at each end. One with a greatest
/// distance from the picture's middle fades over the same share of that.
const FADING: f64 = 0.25;
/// Nothing is drawn that reaches further from the picture than this many pixels.
const FURTHEST: f64 = 1e6;
/// The most annotations that are drawn at once, which bounds the time of a frame.
const MAX_SHOWN: usize = 500;
/// Labels are added until they have this many bytes, since even a letter out of sight is measured.
const MAX_LABEL_BYTES: usize = 40_000;
/// A generation or a population in a label is written out up to this many bits.
const MAX_COUNT_BITS: u64 = 256;

impl Overlay {
    /// Adds the annotations that show on `cells`. The script's generation 0 is `start`.
    pub fn add_annotations(&mut self, script: &ViewScript, cells: &Snapshot, start: &BigUint) {
        let time = generations_since(start, cells);
        let mut label_bytes = 0;
        for annotation in &script.annotations {
            if self.figures.len() + self.texts.len() >= MAX_SHOWN {
                return;
            }
            let alpha = annotation.pen.alpha
                * alpha_at_zoom(annotation, self.camera.zoom())
                * alpha_at_time(annotation, time);
            let is_label = matches!(annotation.drawing, Drawing::Label(_));
            if alpha > 0.0 && !(is_label && label_bytes >= MAX_LABEL_BYTES) {
                let texts = self.texts.len();
                let points = annotation
                    .places
                    .iter()
                    .map(|it| self.spot(script, annotation, it, time));
                self.add_annotation(annotation, points.collect(), alpha, cells);
                label_bytes += self.texts.get(texts).map_or(0, |label| label.text.len());
            }
        }
    }

    /// Where in the picture one of an annotation's places is, `time` generations into the script.
    fn spot(
        &self,
        script: &ViewScript,
        annotation: &Annotation,
        place: &Place,
        time: f64,
    ) -> [f64; 2] {
        let pen = &annotation.pen;
        let age = time - pen.times.map_or(0.0, |[first, _]| first as f64);
        let track = script.track.filter(|_| !annotation.is_fixed);
        let track: [f64; 2] = track.unwrap_or_default().into();
        let beyond =
            [0, 1].map(|axis| place.fraction[axis] + pen.velocity[axis] * age + track[axis] * time);
        let cell = Point::new(
            &script.origin.x + &place.cell.x,
            &script.origin.y + &place.cell.y,
        );
        self.camera.spot(&cell, beyond)
    }

    fn add_annotation(
        &mut self,
        annotation: &Annotation,
        mut points: Vec<[f64; 2]>,
        alpha: f64,
        cells: &Snapshot,
    ) {
        let pen = &annotation.pen;
        let [width, height] = self.size();
        let pixels_a_cell = self.camera.zoom().exp2();
        let [x, y] = points[0];
        let away = (x - width / 2.0).hypot(y - height / 2.0) / pixels_a_cell;
        let nearness = pen
            .distance
            .map_or(1.0, |most| (1.0 - away / most) / FADING);
        if nearness <= 0.0 || points.as_flattened().iter().any(|at| at.abs() > FURTHEST) {
            return;
        }
        let size = match pen.size_is_fixed {
            true => pen.size * self.scale,
            false => (pen.size * pixels_a_cell / annotation.zoom).min(height),
        };
        let ink = Ink {
            color: pen.color.map_or(self.ink.color, pack),
            alpha: alpha * nearness.min(1.0),
            shadow: self.ink.shadow.filter(|_| pen.shadow),
        };
        let own_angle = pen.angle
            - if pen.angle_is_fixed {
                self.camera.angle()
            } else {
                0.0
            };
        let width = match &annotation.drawing {
            Drawing::Label(text) => {
                let end = text.char_indices().nth(MAX_CHARACTERS);
                let text = &text[..end.map_or(text.len(), |(at, _)| at)];
                let angle = own_angle + self.camera.angle();
                // A bound on the label's size, to skip it cheaply if it is out of sight. `#G` and `#P`
                // may become long numbers, and hardly any letter is wider than a line is high.
                let longest = text.lines().map(str::len).max().unwrap_or(0);
                let counts = text.matches("#G").count() + text.matches("#P").count();
                let across = size * (longest + counts * MAX_COUNT_BITS as usize / 2) as f64;
                let down = size * text.lines().count() as f64 / 2.0;
                let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
                    .map(|[i, j]| turned_about([x + i * across, y + j * down], [x, y], angle, 1.0));
                if self.may_show(&corners, size) {
                    self.texts.push(Text {
                        text: filled_in(text, cells),
                        at: [x, y],
                        align: pen.align,
                        size,
                        angle,
                        ink,
                    });
                }
                return;
            }
            Drawing::Arrow => {
                let (tail, tip) = (points[0], points[1]);
                let [left, right] =
                    [-45.0, 45.0].map(|degrees| turned_about(tail, tip, degrees, pen.head));
                points.extend([left, tip, right]);
                Some(size.max(1.0))
            }
            Drawing::Line => Some(size.max(1.0)),
            Drawing::Fill => None,
        };
        let points = points
            .iter()
            .map(|&point| turned_about(point, [x, y], own_angle, 1.0));
        let points = Vec::from_iter(points);
        if self.may_show(&points, width.unwrap_or(0.0) + 2.0) {
            self.figures.push(Figure { points, width, ink });
        }
    }

    /// Whether the bounds of some points come within `margin` pixels of the picture.
    fn may_show(&self, points: &[[f64; 2]], margin: f64) -> bool {
        self.size().into_iter().enumerate().all(|(axis, side)| {
            points.iter().any(|point| point[axis] >= -margin)
                && points.iter().any(|point| point[axis] <= side + margin)
        })
    }
}

/// A point, turned clockwise about a pivot and brought to a share of its distance from there.
fn turned_about(point: [f64; 2], pivot: [f64; 2], degrees: f64, share: f64) -> [f64; 2] {
    let (sine, cosine) = degrees.to_radians().sin_cos();
    let [x, y] = [0, 1].map(|axis| (point[axis] - pivot[axis]) * share);
    [
        pivot[0] + x * cosine - y * sine,
        pivot[1] + x * sine + y * cosine,
    ]
}

fn alpha_at_zoom(annotation: &Annotation, zoom: f64) -> f64 {
    let [least, most] = annotation.zooms().map(f64::log2);
    let along = (zoom - least) / (most - least).max(f64::EPSILON);
    (along.min(1.0 - along) / FADING).clamp(0.0, 1.0)
}

fn alpha_at_time(annotation: &Annotation, time: f64) -> f64 {
    let Some([first, last]) = annotation.pen.times else {
        return 1.0;
    };
    let inside = (time - first as f64).min(last as f64 - time) + 1.0;
    (inside / annotation.pen.fade.max(1) as f64).clamp(0.0, 1.0)
}

/// A label's text, with the generation for `#G` and the population for `#P`.
fn filled_in(text: &str, cells: &Snapshot) -> String {
    let mut text = Vec::from_iter(text.lines().map(plain)).join("\n");
    if text.contains("#G") && cells.generation().bits() <= MAX_COUNT_BITS {
        text = text.replace("#G", &grouped(cells.generation()));
    }
    if text.contains("#P") && cells.population().bits() <= MAX_COUNT_BITS {
        text = text.replace("#P", &grouped(cells.population()));
    }
    text
}

#[cfg(test)]
mod tests {
    use hashlife_engine::{Config, Metadata, Rule};

    use super::super::lettering;
    use super::*;
    use crate::Theme;
    use crate::camera::Camera;
    use crate::paint::Palette;

    /// The overlay of some commands, around the origin at a pixel a cell.
    fn overlay(commands: &str) -> Overlay {
        let mut metadata = Metadata::default();
        metadata.comments = vec![format!("[[ {commands} ]]")];
        let script = ViewScript::default().reread(&metadata);
        let cells = Snapshot::empty(Rule::life(), &Config::default()).unwrap();
        let mut camera = Camera::new(200, 200);
        camera.set_zoom(0.0);
        let palette = Palette::with_look(Theme::Dark, cells.rule(), &Default::default());
        let mut overlay = Overlay::new(&camera, &palette, 1.0);
        overlay.add_annotations(&script, &cells, &BigUint::ZERO);
        overlay
    }

    #[test]
    fn what_is_out_of_sight_does_not_count_against_the_limit() {
        let long = "word ".repeat(100);
        let unseen = format!(
            "ARROW 900 0 950 0 1 POLYFILL 0 -900 9 -900 9 -800 1 LABEL 0 900 1 \"{long}\" "
        );
        let overlay =
            overlay(&(unseen.repeat(MAX_SHOWN) + "POLYLINE -900 0 900 0 1 LABEL 0 0 1 \"Seen\""));
        assert_eq!((overlay.figures.len(), overlay.texts.len()), (1, 1));
        assert_eq!(overlay.texts[0].text, "Seen");
    }

    #[test]
    fn a_frame_measures_only_so_many_letters_and_draws_only_those_in_sight() {
        let label = format!("LABEL 0 0 1 \"{}\" ", "n".repeat(MAX_CHARACTERS));
        let overlay = overlay(&label.repeat(MAX_SHOWN));
        assert_eq!(overlay.texts.len(), MAX_LABEL_BYTES / MAX_CHARACTERS);
        let mut glyphs_left = 1000;
        let outline = lettering::outline(&overlay.texts[0], [200.0; 2], &mut glyphs_left);
        let bounds = outline.unwrap().bounds();
        assert!(bounds.left() < 0.0 && bounds.right() > 200.0);
        assert!(glyphs_left > 950);
        assert!(lettering::outline(&overlay.texts[0], [200.0; 2], &mut 0).is_none());
    }
}
