//! Arithmetic on rectangles of cells, at any distance from the origin.

use hashlife_engine::{BigInt, BigUint, Point, Rect, Transform};

fn signed(length: &BigUint) -> BigInt {
    length.clone().into()
}

/// The top left cell.
pub fn corner(cells: &Rect) -> Point {
    Point::new(cells.x.clone(), cells.y.clone())
}

/// The bottom right cell.
pub fn far_corner(cells: &Rect) -> Point {
    Point::new(
        &cells.x + signed(&cells.width) - 1,
        &cells.y + signed(&cells.height) - 1,
    )
}

pub fn middle(cells: &Rect) -> Point {
    Point::new(
        &cells.x + (signed(&cells.width) >> 1u32),
        &cells.y + (signed(&cells.height) >> 1u32),
    )
}

pub fn single(cell: &Point) -> Rect {
    Rect::new(cell.x.clone(), cell.y.clone(), 1u32, 1u32)
}

/// The rectangle of a size whose `middle` is a given cell.
pub fn around(middle: &Point, width: BigUint, height: BigUint) -> Rect {
    let half = |length| signed(length) >> 1u32;
    let x = &middle.x - half(&width);
    let y = &middle.y - half(&height);
    Rect::new(x, y, width, height)
}

/// The rectangle with these two cells in opposite corners.
pub fn spanning(a: &Point, b: &Point) -> Rect {
    let side = |a: &BigInt, b: &BigInt| (a.min(b).clone(), (a - b).magnitude() + 1u32);
    let ((x, width), (y, height)) = (side(&a.x, &b.x), side(&a.y, &b.y));
    Rect::new(x, y, width, height)
}

/// How far it is from one cell to another.
pub fn offset(from: &Point, to: &Point) -> Point {
    Point::new(&to.x - &from.x, &to.y - &from.y)
}

pub fn moved(cells: &Rect, by: &Point) -> Rect {
    Rect {
        x: &cells.x + &by.x,
        y: &cells.y + &by.y,
        ..cells.clone()
    }
}

/// Larger by `by` on every side.
pub fn grown(cells: &Rect, by: &BigUint) -> Rect {
    Rect::new(
        &cells.x - signed(by),
        &cells.y - signed(by),
        &cells.width + by * 2u32,
        &cells.height + by * 2u32,
    )
}

/// Where a rectangle lies once it is transformed about its middle.
pub fn turned(cells: &Rect, transform: Transform) -> Rect {
    if matches!(
        transform,
        Transform::FlipX | Transform::FlipY | Transform::Rotate180
    ) {
        return cells.clone();
    }
    // Rounding towards zero lets a second turn undo the shift exactly.
    let shift: BigInt = (signed(&cells.width) - signed(&cells.height)) / 2;
    let x = &cells.x + &shift;
    let y = &cells.y - shift;
    Rect::new(x, y, cells.height.clone(), cells.width.clone())
}

/// The cells that are in both; perhaps none.
pub fn overlap(a: &Rect, b: &Rect) -> Rect {
    let axis = |a: &BigInt, a_length, b: &BigInt, b_length| {
        let start = a.max(b);
        let end = (a + signed(a_length)).min(b + signed(b_length));
        (
            start.clone(),
            (end - start).to_biguint().unwrap_or_default(),
        )
    };
    let (x, width) = axis(&a.x, &a.width, &b.x, &b.width);
    let (y, height) = axis(&a.y, &a.height, &b.y, &b.height);
    Rect::new(x, y, width, height)
}

pub fn holds(cells: &Rect, cell: &Point) -> bool {
    overlap(cells, &single(cell)) == single(cell)
}
