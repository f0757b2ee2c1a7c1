//! The live cells of one generation, as a patch for each tile that has any.

use ahash::AHashMap;

use super::patch::{Area, Patch, Piece, Sheet, both};

/// A tile's column and row.
pub(super) type Place = [i64; 2];

/// How one axis is cut into tiles.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub(super) side: i64,
    /// Where tile 0 starts. It is zero on a bounded axis.
    pub(super) offset: i64,
    /// The cells of a bounded axis, which start at zero.
    pub(super) length: Option<i64>,
    pub(super) wraps: bool,
}

impl Axis {
    fn start(&self, tile: i64) -> i64 {
        (self.offset + tile * self.side).min(self.length.unwrap_or(i64::MAX))
    }

    /// Visits each tile that shows in `from..to`, with how far that is from where it lies.
    #[inline(always)]
    fn visit(&self, mut from: i64, mut to: i64, mut visit: impl FnMut(i64, i64)) {
        if let (Some(length), false) = (self.length, self.wraps) {
            (from, to) = (from.max(0), to.min(length));
        }
        while from < to {
            let laps = self.length.map_or(0, |n| from - from.rem_euclid(n));
            let tile = (from - laps - self.offset).div_euclid(self.side);
            visit(tile, laps);
            from = laps + self.start(tile + 1);
        }
    }
}

/// How the grid is cut into tiles.
#[derive(Clone, Copy)]
pub(super) struct Tiling(pub(super) [Axis; 2]);

impl Tiling {
    pub(super) fn area(&self, place: Place) -> Area {
        Area {
            start: both(|axis| self.0[axis].start(place[axis])),
            end: both(|axis| self.0[axis].start(place[axis] + 1)),
        }
    }

    /// Visits each tile that shows in `area`, with how far that is from where it lies.
    #[inline(always)]
    pub(super) fn visit(&self, area: &Area, mut visit: impl FnMut(Place, [i64; 2])) {
        let [across, down] = &self.0;
        down.visit(area.start[1], area.end[1], |row, dy| {
            across.visit(area.start[0], area.end[0], |column, dx| {
                visit([column, row], [dx, dy]);
            });
        });
    }

    /// The tiling that has `bounds` in the middle of a tile, along each unbounded axis.
    pub(super) fn centred_on(mut self, bounds: &Area) -> Tiling {
        for (index, axis) in self.0.iter_mut().enumerate() {
            if axis.length.is_none() {
                axis.offset = (bounds.start[index] + bounds.end[index] - axis.side) / 2;
            }
        }
        self
    }
}

pub(super) struct Field {
    pub(super) tiling: Tiling,
    /// None is empty.
    patches: AHashMap<Place, Patch>,
    /// The sum of all states.
    mass: u64,
    bytes: usize,
}

impl Field {
    pub(super) fn new(tiling: Tiling) -> Field {
        Field {
            tiling,
            patches: AHashMap::new(),
            mass: 0,
            bytes: 0,
        }
    }

    pub(super) fn mass(&self) -> u64 {
        self.mass
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn patches(&self) -> impl ExactSizeIterator<Item = &Patch> {
        self.patches.values()
    }

    pub(super) fn bounds(&self) -> Option<Area> {
        self.patches().map(|patch| patch.area).reduce(Area::hull)
    }

    /// Gives cells to a tile that has none.
    pub(super) fn put(&mut self, place: Place, patch: Patch) {
        if patch.mass > 0 {
            self.mass += patch.mass;
            self.bytes += patch.bytes();
            self.patches.insert(place, patch);
        }
    }

    /// Empties a tile, and returns what it had.
    pub(super) fn take(&mut self, place: Place) -> Patch {
        let patch = self.patches.remove(&place).unwrap_or_default();
        self.mass -= patch.mass;
        self.bytes -= patch.bytes();
        patch
    }

    /// Visits the parts of patches that show in `area`.
    #[inline(always)]
    pub(super) fn visit<'a>(&'a self, area: &Area, mut visit: impl FnMut(Piece<'a>)) {
        self.tiling.visit(area, |place, laps| {
            let whole = self.patches.get(&place).map(|patch| patch.moved(laps));
            if let Some(piece) = whole.and_then(|piece| piece.within(area)) {
                visit(piece);
            }
        });
    }

    pub(super) fn pieces(&self, area: &Area) -> Vec<Piece<'_>> {
        let mut pieces = Vec::with_capacity(9);
        self.visit(area, |piece| pieces.push(piece));
        pieces
    }

    /// The cells that show in `area`.
    pub(super) fn cut(&self, area: Area, room: &mut Vec<u8>) -> Patch {
        let pieces = self.pieces(&area);
        match pieces.iter().map(|piece| piece.area).reduce(Area::hull) {
            Some(bounds) => Sheet::new(bounds, &pieces, room).to_patch(),
            None => Patch::default(),
        }
    }

    /// The same cells, moved `by`, on another tiling of the same grid. `check` is told the bytes
    /// that they take so far.
    pub(super) fn relaid<E>(
        &self,
        tiling: Tiling,
        by: [i64; 2],
        mut check: impl FnMut(usize) -> Result<(), E>,
    ) -> Result<Field, E> {
        let mut places = Vec::new();
        for patch in self.patches() {
            tiling.visit(&patch.area.moved(by), |place, _| places.push(place));
        }
        places.sort_unstable();
        places.dedup();
        let (mut field, mut room) = (Field::new(tiling), Vec::new());
        for place in places {
            let mut patch = self.cut(tiling.area(place).moved(by.map(|by| -by)), &mut room);
            patch.area = patch.area.moved(by);
            field.put(place, patch);
            check(field.bytes)?;
        }
        Ok(field)
    }
}
