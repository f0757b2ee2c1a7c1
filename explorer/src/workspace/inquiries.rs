//! The commands that find something out about a document, and change nothing.

use hashlife_engine::internal::changed_places;
use hashlife_engine::{Control, Error, IdentifyOptions, Identity, Point, Snapshot};

use super::document::Document;
use crate::failure::{Failure, refused};
use crate::protocol::Velocity;

/// The most places on a tour.
const TOUR_PLACES: usize = 12;
/// A tour looks this far ahead, which hides the blinkers and pulsars of ash; failing that, it looks
/// one generation ahead.
const TOUR_GENERATIONS: [u32; 2] = [6, 1];

/// A selection is judged as an object on its own, away from any edges.
pub(super) fn identify(document: &Document, control: &Control) -> Result<Identity, Error> {
    let cells = match document.selection() {
        Some(selection) => selection.piece(document.now())?.cells().clone(),
        None => document.now().clone(),
    };
    let mut options = IdentifyOptions::default();
    options.config = cells.config().clone();
    cells.identify(&options, control)
}

pub(super) fn velocity(document: &Document, control: &Control) -> Result<Velocity, Failure> {
    let identity = identify(document, control)?;
    let moves = |cells: &Point| *cells != Point::default();
    match identity.displacement.filter(moves).zip(identity.period) {
        Some((cells, period)) => Ok(Velocity {
            cells,
            generations: period.into(),
        }),
        None => Err(refused(
            "The selection is not a spaceship, so there is nothing to follow",
        )),
    }
}

/// Cells, far apart, that are about to change.
pub(super) fn activity(now: &Snapshot) -> Result<Vec<Point>, Failure> {
    for generations in TOUR_GENERATIONS {
        let places = changed_places(&now.advance(generations)?, now, TOUR_PLACES);
        if !places.is_empty() {
            return Ok(places);
        }
    }
    Err(refused("Nothing is changing"))
}
