//! From snapshots to the lists of cells that [`crate::objects`] works on.

use std::ops::ControlFlow;

use num_traits::ToPrimitive;

use crate::objects::{Catalogue, Cell, Lab, Limits, aligned, sort};
use crate::{Control, Engine, Error, Point, Reservation, Rule, Snapshot};

/// The most cells that are taken out of the tree to be sorted into objects.
const MAX_LISTED_CELLS: usize = 1 << 22;
/// Listed cells lie this near their origin, which leaves room to move them.
const MAX_LISTED_DISTANCE: u64 = 1 << 60;
/// A listed cell, and what sorting it into a group takes.
const BYTES_PER_CELL: usize = 96;
/// The most cells, summed over one period, that are stepped to see whether they repeat.
pub(super) const MAX_TRIAL_WORK: u64 = 1 << 21;

/// A list of cells that counts against the memory limit.
pub(crate) struct Listed {
    pub cells: Vec<Cell>,
    _memory: Reservation,
}

/// The live cells relative to `origin`, unless they are too many or too far away.
pub(crate) fn list(
    pattern: &Snapshot,
    origin: &Point,
    control: &Control,
) -> Result<Option<Listed>, Error> {
    let mut memory = pattern.config().empty_reservation();
    let mut cells = Vec::new();
    if let Some(bounds) = pattern.bounds() {
        let side = (&bounds.width).max(&bounds.height);
        let offsets = [&bounds.x - &origin.x, &bounds.y - &origin.y].map(|offset| {
            let is_near = offset.magnitude() + side <= MAX_LISTED_DISTANCE.into();
            offset.to_i64().filter(|_| is_near)
        });
        let count = pattern.population_under(control)?.to_usize();
        let ([Some(left), Some(top)], Some(count @ ..=MAX_LISTED_CELLS)) = (offsets, count) else {
            return Ok(None);
        };
        memory.grow_under((count * BYTES_PER_CELL) as u64, control)?;
        cells.reserve_exact(count);
        let _ = pattern.tree().visit_cells::<()>(bounds, |x, y, state| {
            cells.push((left + x, top + y, state));
            ControlFlow::Continue(())
        });
        sort(&mut cells);
    }
    Ok(Some(Listed {
        cells,
        _memory: memory,
    }))
}

/// An origin at or next to the top left corner of a pattern's bounds.
pub(super) fn corner(cells: &Snapshot) -> Point {
    let corner = cells.bounds().map(|b| Point::new(b.x.clone(), b.y.clone()));
    aligned_point(cells.rule(), corner.unwrap_or_default())
}

/// [`aligned`], for a place anywhere.
pub(super) fn aligned_point(rule: &Rule, at: Point) -> Point {
    let odd = (at.x.bit(0).into(), at.y.bit(0).into());
    let (x, y) = aligned(rule, odd);
    Point::new(at.x + (x - odd.0), at.y + (y - odd.1))
}

/// A catalogue for the parts of `whole`, in its rule and its budget.
pub(super) fn catalogue_for(whole: &Snapshot, control: &Control) -> Catalogue {
    let rule = whole.rule().with_grid(None);
    let config = whole.config().clone().engine(Engine::Auto).threads(1);
    let jump = move |cells: &[Cell], time: i64, generations: u64, control: &Control| {
        let origin = &Point::default();
        let empty = Snapshot::empty(rule.clone(), &config)?;
        let start = empty.with_cells_under(origin, cells.iter().copied(), control)?;
        let end = start
            .with_generation(time as u8 & 1)
            .advance_under(&generations.into(), control)?;
        let too_large = Error::TooLarge {
            what: "the number of cells in an object",
            limit: MAX_LISTED_CELLS as u64,
        };
        Ok(list(&end, origin, control)?.ok_or(too_large)?.cells)
    };
    let memory = whole.config().chosen_budget();
    Catalogue::new(Lab::new(
        whole.rule(),
        Box::new(jump),
        memory.account(),
        control,
    ))
}

impl Snapshot {
    /// Catagolue's apgcode, if the cells are back within `max_period` generations and are not too
    /// many to follow. The rule's bounded grid is ignored. An object that is too large for
    /// Catagolue to spell out is `ov_s` and its population, or `ov_p` or `ov_q` and its period.
    ///
    /// For one small object this is much cheaper than [`identify`](Self::identify).
    pub fn apgcode(&self, max_period: u64) -> Result<Option<String>, Error> {
        self.apgcode_under(max_period, &Control::current())
    }

    pub(crate) fn apgcode_under(
        &self,
        max_period: u64,
        control: &Control,
    ) -> Result<Option<String>, Error> {
        let Some(mut listed) = list(self, &corner(self), control)? else {
            return Ok(None);
        };
        let limits = Limits {
            work: MAX_TRIAL_WORK,
            ..Limits::known(max_period)
        };
        let mut catalogue = catalogue_for(self, control);
        let time = self.generation().bit(0).into();
        let object = catalogue.object(&mut listed.cells, time, &limits)?;
        object.map(|object| catalogue.apgcode(&object)).transpose()
    }
}
