//! Catagolue's soups: 256 bits of SHA-256, laid out with a symmetry.

use std::fmt;
use std::str::FromStr;

use sha2::{Digest, Sha256};

use super::SearchError;
use crate::objects::{Cell, sort};

/// One of Catagolue's shapes of soup, such as `C1`, `D4_+1` or `8x32`.
///
/// ```
/// use hashlife_engine::Symmetry;
///
/// let symmetry: Symmetry = "d2_+1".parse()?;
/// assert_eq!(symmetry.to_string(), "D2_+1");
/// let cells = symmetry.soup("alpha0");
/// assert!(cells.iter().all(|&(x, y, state)| cells.contains(&(x, -y, state))));
/// # Ok::<(), hashlife_engine::SearchError>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Symmetry(usize);

/// What the 16x16 bits become before they are copied.
#[derive(Clone, Copy, PartialEq)]
enum Seed {
    /// Rows of so many cells.
    Rows(i64),
    /// The upper triangle and its mirror image.
    Diagonal,
    /// The same, and the lower triangle with its mirror image in the next quadrant.
    Crossed,
}

/// The group that copies the seed.
#[derive(Clone, Copy)]
enum Copies {
    One,
    HalfTurn,
    QuarterTurns,
    Mirror,
    Mirrors,
}

struct Shape {
    name: &'static str,
    seed: Seed,
    copies: Copies,
    /// 0 where the axis runs through column or row 0, and 1 where it runs just before it.
    gap: (i64, i64),
}

const SHAPES: [Shape; 20] = {
    use {Copies::*, Seed::*};
    const fn shape(name: &'static str, seed: Seed, copies: Copies, gap: (i64, i64)) -> Shape {
        Shape {
            name,
            seed,
            copies,
            gap,
        }
    }
    [
        shape("C1", Rows(16), One, (0, 0)),
        shape("C2_1", Rows(16), HalfTurn, (0, 0)),
        shape("C2_2", Rows(16), HalfTurn, (1, 0)),
        shape("C2_4", Rows(16), HalfTurn, (1, 1)),
        shape("C4_1", Rows(16), QuarterTurns, (0, 0)),
        shape("C4_4", Rows(16), QuarterTurns, (1, 1)),
        shape("D2_+1", Rows(16), Mirror, (0, 0)),
        shape("D2_+2", Rows(16), Mirror, (0, 1)),
        shape("D2_x", Diagonal, One, (0, 0)),
        shape("D4_+1", Rows(16), Mirrors, (0, 0)),
        shape("D4_+2", Rows(16), Mirrors, (1, 0)),
        shape("D4_+4", Rows(16), Mirrors, (1, 1)),
        shape("D4_x1", Crossed, HalfTurn, (0, 0)),
        shape("D4_x4", Crossed, HalfTurn, (1, 1)),
        shape("D8_1", Diagonal, Mirrors, (0, 0)),
        shape("D8_4", Diagonal, Mirrors, (1, 1)),
        shape("8x32", Rows(32), One, (0, 0)),
        shape("4x64", Rows(64), One, (0, 0)),
        shape("2x128", Rows(128), One, (0, 0)),
        shape("1x256", Rows(256), One, (0, 0)),
    ]
};

impl Symmetry {
    /// Every symmetry, from `C1`, which is the default.
    pub fn all() -> impl Iterator<Item = Symmetry> {
        (0..SHAPES.len()).map(Symmetry)
    }

    /// The `(x, y, state)` cells, in row order, of the soup that Catagolue knows as `id`: a seed,
    /// and then the soup's number in decimal.
    pub fn soup(self, id: &str) -> Vec<(i64, i64, u8)> {
        let mut cells = Vec::new();
        self.fill(id, &mut cells);
        cells
    }

    pub(super) fn fill(self, id: &str, cells: &mut Vec<Cell>) {
        let shape = &SHAPES[self.0];
        let width = match shape.seed {
            Seed::Rows(width) => width,
            _ => 16,
        };
        cells.clear();
        let digest = Sha256::digest(id);
        for (first, bytes) in (0..).step_by(64).zip(digest.as_chunks().0) {
            let mut bits = u64::from_be_bytes(*bytes).reverse_bits();
            while bits != 0 {
                let bit = first + i64::from(bits.trailing_zeros());
                cells.push((bit & (width - 1), bit >> width.ilog2(), 1));
                bits &= bits - 1;
            }
        }
        if matches!((shape.seed, shape.copies), (Seed::Rows(_), Copies::One)) {
            return;
        }
        // Catagolue keeps the soups of older searchers, which laid these out by columns.
        let by_columns = shape.name == "C2_2" && !id.starts_with("l_");
        for (x, y, _) in std::mem::take(cells) {
            let (x, y) = if by_columns { (y, x) } else { (x, y) };
            if matches!(shape.seed, Seed::Rows(_)) || x >= y {
                shape.copy(x, y, cells);
            }
            if !matches!(shape.seed, Seed::Rows(_)) && x > y {
                shape.copy(y, x, cells);
            }
            if shape.seed == Seed::Crossed && x <= y {
                shape.copy(x, -y - shape.gap.1, cells);
                shape.copy(y, -x - shape.gap.1, cells);
            }
        }
        sort(cells);
        cells.dedup();
    }
}

impl Shape {
    fn copy(&self, x: i64, y: i64, cells: &mut Vec<Cell>) {
        let (across, over) = (-x - self.gap.0, -y - self.gap.1);
        let places: &[_] = match self.copies {
            Copies::One => &[(x, y)],
            Copies::HalfTurn => &[(x, y), (across, over)],
            Copies::QuarterTurns => &[(x, y), (across, over), (y, across), (over, x)],
            Copies::Mirror => &[(x, y), (x, over)],
            Copies::Mirrors => &[(x, y), (across, over), (x, over), (across, y)],
        };
        cells.extend(places.iter().map(|&(x, y)| (x, y, 1)));
    }
}

impl FromStr for Symmetry {
    type Err = SearchError;

    fn from_str(text: &str) -> Result<Symmetry, SearchError> {
        let is_named = |shape: &Shape| shape.name.eq_ignore_ascii_case(text.trim());
        let found = SHAPES.iter().position(is_named).map(Symmetry);
        found.ok_or_else(|| SearchError::UnknownSymmetry {
            name: text.chars().take(40).collect(),
        })
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(SHAPES[self.0].name)
    }
}

impl fmt::Debug for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Symmetry({self})")
    }
}
