//! A rectangle of cells that is moved, turned and advanced by itself: a selection or a paste. All of
//! it works on the tree, so the cost does not follow the area.

use hashlife_engine::{BigUint, Error, Point, Rect, Rule, Snapshot, Transform};

use crate::failure::{Failure, refused};
use crate::protocol::PasteMode;
use crate::rects;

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
        let inside = snapshot
            .crop(&area)?
            .with_rule(snapshot.rule().with_grid(None))?;
        let cells = inside.shift(&Point::new(-&area.x, -&area.y))?;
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
        let at_origin = Rect::new(0, 0, self.area.width.clone(), self.area.height.clone());
        Ok(Piece {
            cells: self.cells.transform_with(transform, &at_origin)?,
            area: rects::turned(&self.area, transform),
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
        let alone = self.pasted(&world.cleared(), PasteMode::Or)?;
        let later = advanced_in_place(&alone, by)?;
        let area = later.bounds().unwrap_or(&self.area).clone();
        Ok(Piece::of(&later, area)?)
    }

    pub fn pasted(&self, onto: &Snapshot, mode: PasteMode) -> Result<Snapshot, Error> {
        let placed = self.cells.shift(&rects::corner(&self.area))?;
        match mode {
            PasteMode::Or => onto.union(&placed),
            PasteMode::Xor => onto.xor(&placed),
            PasteMode::Copy => onto.erase(&self.area)?.union(&placed),
            PasteMode::And => onto.difference(&onto.crop(&self.area)?.difference(&placed)?),
        }
    }
}
