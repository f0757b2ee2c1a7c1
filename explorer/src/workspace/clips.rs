//! Copying, and the pattern that is about to be pasted. Both are shared by all tabs.

use std::io::{self, Write};

use hashlife_engine::internal::{Annotation, Place, ViewScript};
use hashlife_engine::{
    BigInt, BigUint, Format, Metadata, Point, Rect, Reservation, Snapshot, Transform,
};

use super::document::Document;
use super::lane::lane;
use super::piece::{Piece, as_start};
use crate::failure::{Failure, refused};
use crate::host::Clipboard;
use crate::protocol::{Clip, Notes, Outcome};
use crate::{rects, words};

/// Copies of more cells than this, or wider than 2^30, go to the clipboard as macrocell.
const MAX_RLE_COPY: u32 = 4_000_000;

#[derive(Default)]
pub(super) struct Clips {
    held: Option<Held>,
}

/// What was last copied or picked up.
struct Held {
    /// With its middle at the origin, under its own rule, and before any advance.
    start: Piece,
    /// Counted from the corner of `start`.
    annotations: Vec<Annotation>,
    /// The text that stands for it on the clipboard. A copy of ours reserves the memory of that text
    /// twice, for this string and for the clipboard's.
    text: Option<(String, Option<Reservation>)>,
    /// `start` under the rule of the tab that it is over, and how far it has been advanced there.
    floating: Option<(Piece, BigUint)>,
}

impl Clips {
    /// A copy of all the cells takes all the notes along. A copy of a part takes the labels in it.
    pub fn copy(
        &mut self,
        piece: &Piece,
        document: &Document,
        clipboard: &mut dyn Clipboard,
    ) -> Result<Outcome, Failure> {
        // The text is for other programs, which should get neither our position nor our generation.
        let tight = Piece::of_all(piece.cells())?;
        let cells = as_start(tight.as_ref().unwrap_or(piece).cells());
        let notes = document.notes();
        let is_whole = cells.try_population()? == document.now().population();
        let is_inside =
            |it: &Annotation| is_whole || rects::holds(piece.area(), &it.places[0].cell);
        let annotations = Vec::from_iter(notes.annotations().filter(is_inside));
        let mut corner = rects::corner(piece.area());
        if let Some(tight) = &tight {
            corner = rects::corner(&rects::moved(tight.area(), &corner));
        }
        let metadata = if is_whole {
            notes.for_file(document.now())
        } else {
            let mut metadata = Metadata::default();
            metadata.comments =
                ViewScript::default().comments_for(&seen_from(&corner, &annotations));
            metadata
        };
        let narrow = (cells.bounds()).is_none_or(|it| it.width.bits().max(it.height.bits()) < 31);
        let (format, name) = match narrow && *cells.try_population()? <= MAX_RLE_COPY.into() {
            true => (Format::Rle, "RLE"),
            false => (Format::Macrocell, "macrocell"),
        };
        let count = words::count(cells.population());
        let (text, said) = match written(&cells, &metadata, format, clipboard.max_bytes())? {
            Some(text) => (text, format!("Copied {count} cells as {name}")),
            None => (
                format!(
                    "Hashlife holds a copy of {count} cells that is too large for the clipboard."
                ),
                format!(
                    "Copied {count} cells for pasting here only: the clipboard takes at most {} MB. \
                     For another program, save a file",
                    clipboard.max_bytes() / 1_000_000
                ),
            ),
        };
        let reserved = cells.config().reserve(2 * text.len() as u64)?;
        clipboard.write(&text)?;
        self.hold(piece, &annotations, Some((text, Some(reserved))));
        Ok(Outcome::Said(said))
    }

    /// Whether `text` stands for what is held. That is then pasted in its place, since the text has
    /// lost the selection's empty margins.
    pub fn holds(&self, text: &str) -> bool {
        let own = self.held.as_ref().and_then(|held| held.text.as_ref());
        own.is_some_and(|(own, _)| own == text)
    }

    /// Takes up a pattern that was read, from `text` if that is the clipboard's.
    pub fn take_up(
        &mut self,
        cells: &Snapshot,
        notes: &Notes,
        text: Option<String>,
    ) -> Result<(), Failure> {
        let piece = Piece::of_all(cells)?.ok_or_else(nothing_to_paste)?;
        self.hold(
            &piece,
            &Vec::from_iter(notes.annotations()),
            text.map(|text| (text, None)),
        );
        Ok(())
    }

    /// Lets what is held float over `world`, as it was copied.
    pub fn float(&mut self, world: &Snapshot) -> Result<Outcome, Failure> {
        let held = self.held.as_mut().ok_or_else(nothing_to_paste)?;
        let theirs = held.start.cells().rule();
        let ours = world.rule().with_grid(None);
        let related = ours
            .variant()
            .and_then(|variant| theirs.to_variant(variant));
        let remark = match related {
            _ if *theirs == ours => None,
            Some(rule) if rule == ours => Some(format!("Converted from {theirs} to {ours}")),
            _ => Some(format!(
                "This pattern was made for {theirs}; the rule here is {ours}"
            )),
        };
        match (held.show(held.start.clone(), BigUint::ZERO, world), remark) {
            (
                Err(Failure::Engine(error @ hashlife_engine::Error::BadState { .. })),
                Some(remark),
            ) => Err(refused(format!("{remark}: {error}"))),
            (clip, remark) => clip.map(|clip| Outcome::Clip { clip, remark }),
        }
    }

    /// Turns the floating pattern, or moves it in time. It is worked out from its start each time,
    /// so it goes back as easily as forwards.
    pub fn change(
        &mut self,
        transform: Option<Transform>,
        by: &BigInt,
        world: &Snapshot,
    ) -> Result<Outcome, Failure> {
        let held = self.held.as_mut().ok_or_else(nothing_to_paste)?;
        let (_, generations) = held.floating.as_ref().ok_or_else(nothing_to_paste)?;
        let generations = (BigInt::from(generations.clone()) + by).to_biguint();
        let generations = generations.ok_or_else(|| refused("The paste is as it was copied"))?;
        let start = match transform {
            Some(transform) => held.start.turned(transform)?,
            None => held.start.clone(),
        };
        let area = held.start.area().clone();
        let clip = held.show(start, generations, world)?;
        let places = held.annotations.iter_mut().flat_map(|it| &mut it.places);
        for (place, transform) in places.zip(transform.into_iter().cycle()) {
            turn(place, transform, &area);
        }
        Ok(Outcome::Clip { clip, remark: None })
    }

    pub fn floating(&self) -> Result<&Piece, Failure> {
        let floating = self.held.as_ref().and_then(|held| held.floating.as_ref());
        floating
            .map(|(piece, _)| piece)
            .ok_or_else(nothing_to_paste)
    }

    /// The labels of the floating pattern, when that is held at a cell.
    pub fn annotations_at(&self, at: &Point) -> impl Iterator<Item = Annotation> {
        self.held.iter().flat_map(move |held| {
            let corner = rects::corner(&rects::moved(held.start.area(), at));
            held.annotations.iter().map(move |it| it.moved(&corner))
        })
    }

    /// For when another pattern is being fetched: if that fails, this one must not be placed.
    pub fn drop_floating(&mut self) {
        self.held.iter_mut().for_each(|held| held.floating = None);
    }

    fn hold(
        &mut self,
        piece: &Piece,
        annotations: &[Annotation],
        text: Option<(String, Option<Reservation>)>,
    ) {
        self.held = Some(Held {
            start: piece.centred(),
            annotations: seen_from(&rects::corner(piece.area()), annotations),
            text,
            floating: None,
        });
    }
}

impl Held {
    /// Floats `start` under the rule of `world`, `by` generations on. A failure changes nothing.
    fn show(&mut self, start: Piece, by: BigUint, world: &Snapshot) -> Result<Clip, Failure> {
        let mut piece = start.converted(world.rule())?;
        if by.bits() > 0 {
            piece = piece.advanced(&by, piece.cells())?;
        }
        let clip = Clip {
            cells: piece.cells().clone(),
            area: piece.area().clone(),
            generations: by.clone(),
            // The lane is only a courtesy, so a failure of its own does not spoil the paste.
            lane: lane(piece.cells()).unwrap_or_default(),
        };
        self.start = start;
        self.floating = Some((piece, by));
        Ok(clip)
    }
}

fn seen_from(corner: &Point, annotations: &[Annotation]) -> Vec<Annotation> {
    let back = rects::offset(corner, &Point::default());
    annotations.iter().map(|it| it.moved(&back)).collect()
}

/// Moves a place as a transform moves the cells of `area`. It is counted from the area's corner.
fn turn(place: &mut Place, transform: Transform, area: &Rect) {
    use Transform::{AntiTranspose, FlipX, FlipY, Rotate180, RotateCcw, RotateCw};
    let Place { cell, fraction } = place;
    let flip = |whole: &mut BigInt, fraction: &mut f64, side: &BigUint| {
        *whole = BigInt::from(side.clone()) - 1 - &*whole - u8::from(*fraction > 0.0);
        *fraction = (1.0 - *fraction).fract();
    };
    if matches!(transform, FlipX | Rotate180 | RotateCcw | AntiTranspose) {
        flip(&mut cell.x, &mut fraction[0], &area.width);
    }
    if matches!(transform, FlipY | Rotate180 | RotateCw | AntiTranspose) {
        flip(&mut cell.y, &mut fraction[1], &area.height);
    }
    if !matches!(transform, FlipX | FlipY | Rotate180) {
        std::mem::swap(&mut cell.x, &mut cell.y);
        fraction.reverse();
    }
}

fn nothing_to_paste() -> Failure {
    refused("There are no cells to paste")
}

/// The text of a pattern, unless it is longer than `most` bytes.
fn written(
    cells: &Snapshot,
    metadata: &Metadata,
    format: Format,
    most: usize,
) -> Result<Option<String>, Failure> {
    struct Limited {
        bytes: Vec<u8>,
        most: usize,
    }
    impl Write for Limited {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.bytes.extend_from_slice(bytes);
            (self.bytes.len() <= self.most)
                .then_some(bytes.len())
                .ok_or(io::ErrorKind::StorageFull.into())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let mut text = Limited {
        bytes: Vec::new(),
        most,
    };
    match cells.write(&mut text, format, metadata) {
        _ if text.bytes.len() > most => Ok(None),
        Ok(()) => Ok(Some(String::from_utf8_lossy(&text.bytes).into_owned())),
        Err(error) => Err(error.into()),
    }
}

#[cfg(test)]
mod tests {
    use hashlife_engine::{Config, Rule};

    use super::*;

    #[test]
    fn text_past_the_limit_is_given_up_and_never_cut_short() {
        let cells = Snapshot::from_cells(
            Rule::life(),
            &Config::default(),
            [(0, 0, 1), (1, 0, 1), (2, 0, 1)],
        )
        .unwrap();
        let whole = "x = 3, y = 1, rule = B3/S23\n3o!\n";
        let text = |most| written(&cells, &Metadata::default(), Format::Rle, most).unwrap();
        assert_eq!(text(whole.len()).as_deref(), Some(whole));
        assert_eq!(text(whole.len() - 1), None);
    }
}
