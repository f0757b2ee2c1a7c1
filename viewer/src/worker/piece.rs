//! A rectangle of cells that is moved, turned and advanced by itself: a selection or a paste. All of
//! it works on the tree, so the cost does not follow the area.

use hashlife_engine::{BigUint, Error, Point, Rect, Rule, Snapshot, Transform, Universe};

use super::failure::{Failure, refused};
use crate::protocol::PasteMode;
use crate::rects;

/// A universe to work on a snapshot in. It shares the snapshot's memory.
pub(super) fn universe_of(snapshot: &Snapshot) -> Result<Universe, Error> {
    Universe::from_snapshot(snapshot, snapshot.config())
}

/// A snapshot as `change` leaves it.
pub(super) fn changed(
    snapshot: &Snapshot,
    change: impl FnOnce(&mut Universe) -> Result<(), Error>,
) -> Result<Snapshot, Error> {
    let mut universe = universe_of(snapshot)?;
    change(&mut universe)?;
    Ok(universe.snapshot())
}

/// The same cells as generation 0. Under a rule whose odd and even generations differ, an odd one
/// must stay odd.
pub(super) fn as_start(cells: &Snapshot) -> Snapshot {
    let odd = cells.rule().alternates() && cells.generation().bit(0);
    cells.with_generation(BigUint::from(odd))
}

/// Part of a pattern some generations on, but numbered as it was.
pub(super) fn advanced_in_place(part: &Snapshot, by: &BigUint) -> Result<Snapshot, Failure> {
    if part.rule().alternates() && by.bit(0) {
        return Err(refused(
            "This rule's odd and even generations differ, so a part can only take an even step",
        ));
    }
    Ok(part
        .advance(by.clone())?
        .with_generation(part.generation().clone()))
}

#[derive(Clone)]
pub(super) struct Piece {
    /// With the corner of `area` at the origin, and with no grid.
    cells: Snapshot,
    area: Rect,
}

impl Piece {
    pub fn of(snapshot: &Snapshot, area: Rect) -> Result<Piece, Error> {
        let cells = universe_of(snapshot)?.copy(&area)?;
        Ok(Piece { cells, area })
    }

    /// The live cells with no margin, if there are any.
    pub fn of_all(snapshot: &Snapshot) -> Result<Option<Piece>, Error> {
        let bounds = snapshot.bounds().cloned();
        bounds.map(|bounds| Piece::of(snapshot, bounds)).transpose()
    }

    pub fn cells(&self) -> &Snapshot {
        &self.cells
    }

    pub fn area(&self) -> &Rect {
        &self.area
    }

    pub fn shifted(&self, by: &Point) -> Piece {
        Piece {
            cells: self.cells.clone(),
            area: rects::moved(&self.area, by),
        }
    }

    /// With its middle at the origin.
    pub fn centred(&self) -> Piece {
        self.shifted(&rects::offset(
            &rects::middle(&self.area),
            &Point::default(),
        ))
    }

    pub fn turned(&self, transform: Transform) -> Result<Piece, Error> {
        let Piece { cells, area } = self;
        Ok(Piece {
            cells: universe_of(cells)?.transformed(cells, &area.width, &area.height, transform)?,
            area: rects::turned(area, transform),
        })
    }

    /// The same cells under another rule, with the states of a History form converted.
    pub fn converted(&self, rule: &Rule) -> Result<Piece, Error> {
        Ok(Piece {
            cells: self.cells.convert(rule.with_grid(None))?,
            area: self.area.clone(),
        })
    }

    /// What it becomes alone in the universe of `world`. The rectangle follows the live cells.
    pub fn advanced(&self, by: &BigUint, world: &Snapshot) -> Result<Piece, Failure> {
        let empty = changed(world, |universe| {
            universe.clear();
            Ok(())
        })?;
        let later = advanced_in_place(&self.pasted(&empty, PasteMode::Or)?, by)?;
        let area = later.bounds().unwrap_or(&self.area).clone();
        Ok(Piece::of(&later, area)?)
    }

    pub fn pasted(&self, onto: &Snapshot, mode: PasteMode) -> Result<Snapshot, Error> {
        use hashlife_engine::PasteMode::{Or, Xor};
        let at = rects::corner(&self.area);
        changed(onto, |universe| match mode {
            PasteMode::Or => universe.paste(&self.cells, &at, Or),
            PasteMode::Xor => universe.paste(&self.cells, &at, Xor),
            PasteMode::Copy => {
                universe.erase(&self.area)?;
                universe.paste(&self.cells, &at, Or)
            }
            PasteMode::And => {
                let under = universe.copy(&self.area)?;
                let dropped = under.difference(&self.cells)?;
                universe.paste(&dropped, &at, Xor)
            }
        })
    }
}
