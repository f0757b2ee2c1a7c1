//! The selected rectangle, and the edits of what is in it.

use hashlife_engine::{BigUint, Error, Point, Rect, Snapshot};

use super::piece::{Piece, advanced_in_place};
use crate::failure::{Failure, refused};
use crate::protocol::{PasteMode, SelectionEdit};
use crate::rects;

#[derive(Clone)]
pub(super) struct Selection {
    area: Rect,
    /// While one move follows another, the cells that are moving and all the others. So a selection
    /// passes over its neighbours, and neither takes them along nor wipes them out.
    lifted: Option<(Piece, Snapshot)>,
    /// Whether `object` found it, in the cells as they are now.
    is_object: bool,
}

impl Selection {
    pub fn new(area: Rect) -> Selection {
        Selection {
            area,
            lifted: None,
            is_object: false,
        }
    }

    /// The object at the live cell nearest to `near`: the smallest rectangle that nothing is near
    /// enough to touch. If `before` was found in the same way and has that cell, it takes in its
    /// nearest neighbours instead.
    pub fn object(
        now: &Snapshot,
        near: &Point,
        before: Option<&Selection>,
    ) -> Result<Selection, Failure> {
        let cell = (now.nearest_cell(near)).ok_or_else(|| refused("There are no live cells"))?;
        let before = before.filter(|it| it.is_object && rects::holds(&it.area, &cell));
        let before = before.map(Selection::area);
        let mut area = before.cloned().unwrap_or_else(|| rects::single(&cell));
        let mut gap = BigUint::from(2 * now.rule().range());
        loop {
            let reached = now.crop(&rects::grown(&area, &gap))?;
            match reached.bounds().filter(|bounds| **bounds != area) {
                Some(bounds) => area = bounds.clone(),
                None if before == Some(&area) && now.bounds() != before => gap <<= 1,
                None => break,
            }
        }
        Ok(Selection {
            is_object: true,
            ..Selection::new(area)
        })
    }

    pub fn area(&self) -> &Rect {
        &self.area
    }

    /// For when the cells have changed in another way: the selection is then what lies in it.
    pub fn set_down(&mut self) {
        self.lifted = None;
        self.is_object = false;
    }

    pub fn piece(&self, now: &Snapshot) -> Result<Piece, Error> {
        match &self.lifted {
            Some((piece, _)) => Ok(piece.clone()),
            None => Piece::of(now, self.area.clone()),
        }
    }

    /// The selected cells, wherever it is cheapest to have them.
    pub fn cells(&self, now: &Snapshot) -> Result<Snapshot, Error> {
        let inside = |bounds: &Rect| rects::overlap(bounds, &self.area) == *bounds;
        match &self.lifted {
            Some((piece, _)) => Ok(piece.cells().clone()),
            None if now.bounds().is_none_or(inside) => Ok(now.clone()),
            None => now.crop(&self.area),
        }
    }

    /// The cells and the selection after an edit.
    pub fn edited(
        &self,
        now: &Snapshot,
        edit: &SelectionEdit,
    ) -> Result<(Snapshot, Selection), Failure> {
        let rest = || match &self.lifted {
            Some((_, rest)) => Ok(rest.clone()),
            None => now.erase(&self.area),
        };
        let in_place = |cells| Ok((cells, Selection::new(self.area.clone())));
        let (piece, rest) = match edit {
            SelectionEdit::Delete | SelectionEdit::Cut => return in_place(rest()?),
            SelectionEdit::Crop => return in_place(now.crop(&self.area)?),
            SelectionEdit::Shift(by) => (self.piece(now)?.shifted(by), rest()?),
            SelectionEdit::Turn(transform) => (self.piece(now)?.turned(*transform)?, rest()?),
            SelectionEdit::AdvanceInside(by) => (self.piece(now)?.advanced(by, now)?, rest()?),
            SelectionEdit::AdvanceOutside(by) => {
                (self.piece(now)?, advanced_in_place(&rest()?, by)?)
            }
        };
        let cells = piece.pasted(&rest, PasteMode::Or)?;
        let area = piece.area().clone();
        let lifted = Some((piece, rest));
        Ok((
            cells,
            Selection {
                lifted,
                ..Selection::new(area)
            },
        ))
    }
}
