//! Where tiles lie, and which of them meet across the edges of a torus.

use super::{HALO, SIDE};
use crate::Grid;
use crate::geometry::{Area, Topology, intersect};

/// A tile's row and column, in that order so that sorting makes bands.
pub(super) type Place = (i64, i64);

pub(super) struct Geometry {
    /// The top left cell of the tile at (0, 0), which is that of a leaf.
    corner: [i64; 2],
    inside: Area,
    /// The shifts onto the copies of the grid within a halo of it, and within a tile's side.
    near: Vec<(i64, i64)>,
    far: Vec<(i64, i64)>,
    /// All the tiles, if the grid is no larger than one.
    whole: Option<Vec<Place>>,
}

/// Cells of a tile that lie near another one.
pub(super) struct Piece {
    pub(super) place: Place,
    /// From the other tile's corner to this one's, as it is seen from there.
    pub(super) offset: [i64; 2],
    /// In the coordinates of this tile's block.
    pub(super) cells: Area,
}

fn moved(area: &Area, by: [i64; 2]) -> Area {
    [0, 1].map(|axis| area[axis].start + by[axis]..area[axis].end + by[axis])
}

impl Geometry {
    /// The grid is a plane or a torus.
    pub(super) fn new(grid: Option<&Grid>) -> Geometry {
        let [left, top] = grid.map_or([0, 1], |grid| [grid.left(), grid.top()]);
        let endless = -(1 << 62)..1 << 62;
        let mut geometry = Geometry {
            corner: [left & !31, ((top - 1) & !31) + 1],
            inside: grid.map_or([endless.clone(), endless], |grid| grid.area(0)),
            near: vec![(0, 0)],
            far: vec![(0, 0)],
            whole: None,
        };
        let Some(grid) = grid else {
            return geometry;
        };
        let sides = [grid.width(), grid.height()].map(i64::from);
        if sides.iter().all(|side| (1..=SIDE).contains(side)) {
            geometry.whole = Some(geometry.places(&geometry.inside).collect());
        }
        if grid.topology() == Topology::Torus {
            geometry.near.extend(grid.copies_within(HALO));
            // A torus of a few cells has a hundred thousand copies within a tile's side.
            if geometry.whole.is_none() {
                geometry.far.extend(grid.copies_within(SIDE));
            }
        }
        geometry
    }

    pub(super) fn corner(&self, (row, column): Place) -> [i64; 2] {
        [self.corner[0] + column * SIDE, self.corner[1] + row * SIDE]
    }

    pub(super) fn place(&self, x: i64, y: i64) -> Place {
        let [column, row] = [x - self.corner[0], y - self.corner[1]].map(|at| at.div_euclid(SIDE));
        (row, column)
    }

    fn places(&self, [columns, rows]: &Area) -> impl Iterator<Item = Place> + use<> {
        let first = self.place(columns.start, rows.start);
        let last = self.place(columns.end - 1, rows.end - 1);
        (first.0..=last.0).flat_map(move |row| (first.1..=last.1).map(move |column| (row, column)))
    }

    /// The cells of the grid in a tile, or within `margin` of its square.
    fn cells(&self, place: Place, margin: i64) -> Area {
        let square = self.corner(place).map(|at| at - margin..at + SIDE + margin);
        intersect(&square, &self.inside).expect("every tile meets the grid")
    }

    fn in_block(&self, area: &Area, place: Place) -> Area {
        moved(area, self.corner(place).map(|at| HALO - at))
    }

    /// The part of a tile's block that is inside the grid.
    pub(super) fn inside_block(&self, place: Place) -> Area {
        self.in_block(&self.cells(place, HALO), place)
    }

    /// Visits the parts of the grid that lie within `margin` of a tile's cells, each with the shift
    /// that brings it there.
    fn around(
        &self,
        (place, margin): (Place, i64),
        copies: &[(i64, i64)],
        mut visit: impl FnMut(Area, [i64; 2]),
    ) {
        let area = (self.cells(place, 0)).map(|side| side.start - margin..side.end + margin);
        let is_within = intersect(&area, &self.inside).as_ref() == Some(&area);
        for &(dx, dy) in if is_within { &copies[..1] } else { copies } {
            if let Some(part) = intersect(&moved(&area, [-dx, -dy]), &self.inside) {
                visit(part, [dx, dy]);
            }
        }
    }

    /// Visits what a tile's block is made of.
    pub(super) fn pieces(&self, target: Place, mut visit: impl FnMut(Piece)) {
        let to = self.corner(target);
        self.around((target, HALO), &self.near, |part, shift| {
            for place in self.places(&part) {
                let from = self.corner(place);
                let cells =
                    intersect(&part, &self.cells(place, 0)).expect("it is one of its tiles");
                visit(Piece {
                    place,
                    offset: [0, 1].map(|axis| from[axis] + shift[axis] - to[axis]),
                    cells: self.in_block(&cells, place),
                });
            }
        });
    }

    /// Visits the tiles that a tile's cells can reach in [`SIDE`] generations, some more than once.
    pub(super) fn reach(&self, place: Place, mut visit: impl FnMut(Place)) {
        match &self.whole {
            Some(whole) => whole.iter().copied().for_each(visit),
            None => self.around((place, SIDE), &self.far, |part, _| {
                self.places(&part).for_each(&mut visit);
            }),
        }
    }
}
