//! Bounded grids, in Golly's suffix notation: their extent, and how their edges join.

use std::fmt;
use std::str::FromStr;

use super::Motion;

/// The longest side of a bounded grid, which is Golly's too.
const MAX_GRID_SIDE: u32 = 2_000_000_000;

/// How the edges of a grid join.
#[derive(Copy, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Topology {
    /// Not at all: everything outside is dead.
    Plane,
    /// Each to the opposite one.
    Torus,
    /// As a torus, with one pair reversed.
    Klein,
    /// As a torus, with both pairs reversed.
    Cross,
    /// The top to the left, and the bottom to the right.
    Sphere,
}

/// One dimension of a grid, and how the two edges that run along it join.
#[derive(Copy, Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Side {
    /// Zero if unbounded.
    length: u32,
    twisted: bool,
    /// Smaller than `length` in magnitude.
    shift: i64,
}

impl Side {
    fn start(self) -> i64 {
        -i64::from(self.length / 2)
    }

    /// Where `position` comes out after crossing one of the two edges: the first (top or left) if
    /// `direction` is -1, the other if it is 1. Positions count from the grid's corner.
    fn cross(self, position: i64, direction: i64) -> i64 {
        let length = i64::from(self.length);
        match (length, self.twisted) {
            (0, _) => position,
            // Golly's help draws this shift the other way; this is how Golly runs it.
            (_, true) => (length - 1 - position - self.shift).rem_euclid(length),
            (_, false) => (position + direction * self.shift).rem_euclid(length),
        }
    }

    fn parse(text: &str) -> Result<Side, GridError> {
        let (length, rest) = split_number(text)?;
        let (twisted, rest) = rest.strip_prefix('*').map_or((false, rest), |r| (true, r));
        let (shift, rest) = match rest.strip_prefix(['+', '-']) {
            Some(digits) => {
                let (size, after) = split_number(digits)?;
                let sign = if rest.starts_with('-') { -1 } else { 1 };
                (sign * i64::from(size), after)
            }
            None => (0, rest),
        };
        match rest.chars().next() {
            Some(c) => Err(GridError(format!("unexpected {c:?} in the grid's size"))),
            None => Ok(Side {
                length,
                twisted,
                shift: shift.checked_rem(length.into()).unwrap_or(shift),
            }),
        }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.length)?;
        if self.twisted {
            f.write_str("*")?;
        }
        if self.shift != 0 {
            write!(f, "{:+}", self.shift)?;
        }
        Ok(())
    }
}

/// Splits the leading digits off `text`. No digits make zero.
fn split_number(text: &str) -> Result<(u32, &str), GridError> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    match &text[..text.len() - rest.len()] {
        "" => Ok((0, rest)),
        digits => match digits.parse() {
            Ok(number) if number <= MAX_GRID_SIDE => Ok((number, rest)),
            _ => Err(GridError(format!(
                "a grid's side or shift can be at most {MAX_GRID_SIDE}"
            ))),
        },
    }
}

/// Why a text is not a [`Grid`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct GridError(String);

/// A bounded grid: a plane with dead edges, a torus, a Klein bottle, a cross-surface or a sphere.
///
/// ```
/// let grid: hashlife_engine::Grid = "t30+5,20".parse()?;
/// assert_eq!((grid.left(), grid.width()), (-15, 30));
/// assert_eq!(grid.to_string(), "T30+5,20");
/// # Ok::<(), hashlife_engine::GridError>(())
/// ```
#[derive(Copy, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    topology: Topology,
    across: Side,
    down: Side,
}

impl Grid {
    /// The number of columns, or 0 if they are unbounded.
    pub fn width(&self) -> u32 {
        self.across.length
    }

    /// The number of rows, or 0 if they are unbounded.
    pub fn height(&self) -> u32 {
        self.down.length
    }

    /// The x of the first column, or 0 if the columns are unbounded.
    pub fn left(&self) -> i64 {
        self.across.start()
    }

    /// The y of the first row, or 0 if the rows are unbounded.
    pub fn top(&self) -> i64 {
        self.down.start()
    }

    /// The same grid with each side raised to `length`, even one that is unbounded.
    pub(crate) fn at_least(mut self, length: u32) -> Grid {
        for side in [&mut self.across, &mut self.down] {
            side.length = side.length.max(length);
        }
        self
    }

    pub(crate) fn topology(&self) -> Topology {
        self.topology
    }

    /// For a torus, two translations that generate its periodic tiling of the plane: the one that
    /// crosses the columns, then the one that crosses the rows. An unbounded side gives (0, 0).
    pub(crate) fn lattice(&self) -> [(i64, i64); 2] {
        [
            (self.width().into(), -self.down.shift),
            (-self.across.shift, self.height().into()),
        ]
    }

    /// For a twisted grid, the two motions that take it onto a copy across an edge. With their
    /// inverses, they tile the plane with it.
    pub(super) fn joins(&self) -> [Motion; 2] {
        let (width, height) = (i64::from(self.width()), i64::from(self.height()));
        // The sum of a coordinate and its mirror image.
        let sum = |side: Side| 2 * side.start() + i64::from(side.length) - 1 - side.shift;
        let along = |side: Side| {
            if side.twisted {
                (-1, sum(side))
            } else {
                (1, 0)
            }
        };
        if self.topology == Topology::Sphere {
            // Quarter turns about the top left corner and the bottom right one.
            let corners = [self.left(), self.left() + width];
            return corners.map(|corner| Motion::new([0, -1, 1, 0], 2 * corner - 1, 0));
        }
        let ((x_sign, dx), (y_sign, dy)) = (along(self.across), along(self.down));
        [
            Motion::new([x_sign, 0, 0, 1], dx, height),
            Motion::new([1, 0, 0, y_sign], width, dy),
        ]
    }

    /// Calls `f` with each cell of the one-cell ring outside the grid that shows the cell (x, y).
    /// A coordinate along an unbounded side is passed through unchanged.
    pub(crate) fn ghosts(&self, x: i64, y: i64, mut f: impl FnMut(i64, i64)) {
        if self.topology == Topology::Plane {
            return;
        }
        let (width, height) = (i64::from(self.width()), i64::from(self.height()));
        let (x, y) = (x - self.left(), y - self.top());
        let mut ghost = |x, y| f(x + self.left(), y + self.top());
        let sphere = self.topology == Topology::Sphere;
        for (edge, direction) in [(0, -1), (height - 1, 1)] {
            if height > 0 && y == edge {
                match sphere {
                    true => ghost(edge + direction, x),
                    false => ghost(self.across.cross(x, direction), y - direction * height),
                }
            }
        }
        for (edge, direction) in [(0, -1), (width - 1, 1)] {
            if width > 0 && x == edge {
                match sphere {
                    true => ghost(y, edge + direction),
                    false => ghost(x - direction * width, self.down.cross(y, direction)),
                }
            }
        }
        if width > 0 && height > 0 {
            for corner in [(-1, -1), (width, -1), (-1, height), (width, height)] {
                if self.shown_at_corner(corner) == (x, y) {
                    ghost(corner.0, corner.1);
                }
            }
        }
    }

    /// The cell that a corner of the ring shows. Both count from the grid's own corner.
    fn shown_at_corner(&self, (x, y): (i64, i64)) -> (i64, i64) {
        let (width, height) = (i64::from(self.width()), i64::from(self.height()));
        if matches!(self.topology, Topology::Cross | Topology::Sphere) {
            return (x.clamp(0, width - 1), y.clamp(0, height - 1));
        }
        // At most one pair of edges is twisted or shifted, so the two crossings are independent.
        (
            self.across.cross(x, y.signum()),
            self.down.cross(y, x.signum()),
        )
    }

    /// Reads what follows a rule's colon. As in Golly, no bounded side means no grid.
    pub(crate) fn parse_suffix(text: &str) -> Result<Option<Grid>, GridError> {
        let text: String = text.split_whitespace().collect();
        let mut chars = text.chars();
        let Some(letter) = chars.next() else {
            return Ok(None);
        };
        let topology = match letter.to_ascii_uppercase() {
            'P' => Topology::Plane,
            'T' => Topology::Torus,
            'K' => Topology::Klein,
            'C' => Topology::Cross,
            'S' => Topology::Sphere,
            _ => {
                return Err(GridError(format!(
                    "a grid starts with P, T, K, C or S, not {letter:?}"
                )));
            }
        };
        let sizes = chars.as_str();
        let (across, down) = sizes.split_once(',').unwrap_or((sizes, ""));
        let across = Side::parse(across)?;
        let down = match down {
            "" => Side {
                length: across.length,
                ..Side::default()
            },
            _ => Side::parse(down)?,
        };
        let mut grid = Grid {
            topology,
            across,
            down,
        };
        grid.normalize().map_err(|cause| GridError(cause.into()))?;
        Ok((across.length > 0 || down.length > 0).then_some(grid))
    }

    /// Checks the twists and shifts against the topology, and fills in the implied ones.
    fn normalize(&mut self) -> Result<(), &'static str> {
        use Topology::{Cross, Klein, Plane, Sphere, Torus};
        let Grid { across, down, .. } = self;
        let unbounded = across.length == 0 || down.length == 0;
        let shifted = across.shift != 0 || down.shift != 0;
        match self.topology {
            Plane | Torus | Cross | Sphere if across.twisted || down.twisted => {
                Err("only a Klein bottle takes a '*'")
            }
            Plane | Cross | Sphere if shifted => Err("only a torus or Klein bottle takes a shift"),
            Klein | Cross | Sphere if unbounded => {
                Err("only a plane or torus can have an unbounded side")
            }
            Torus if shifted && unbounded => Err("a torus with an unbounded side takes no shift"),
            Torus if across.shift != 0 && down.shift != 0 => Err("only one side can be shifted"),
            Sphere if across.length != down.length => Err("a sphere's sides must be equal"),
            Klein if across.twisted && down.twisted => Err("only one side can have a '*'"),
            Klein => {
                let (twisted, straight) = match across.twisted {
                    true => (across, down),
                    false => (down, across),
                };
                if straight.shift != 0 {
                    return Err("a Klein bottle's shift belongs on the side with the '*'");
                }
                twisted.twisted = true;
                // Golly takes every shift as 1 on an even side, and as none on an odd one.
                twisted.shift = i64::from(twisted.shift != 0 && twisted.length % 2 == 0);
                Ok(())
            }
            Cross => {
                (across.twisted, down.twisted) = (true, true);
                Ok(())
            }
            Plane | Torus | Sphere => Ok(()),
        }
    }
}

impl FromStr for Grid {
    type Err = GridError;

    fn from_str(text: &str) -> Result<Grid, GridError> {
        Grid::parse_suffix(text)?
            .ok_or_else(|| GridError("a grid needs a bounded side, as in T100,80".into()))
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Grid { across, down, .. } = self;
        match self.topology {
            Topology::Plane => write!(f, "P{across},{down}"),
            Topology::Torus => write!(f, "T{across},{down}"),
            Topology::Klein => write!(f, "K{across},{down}"),
            Topology::Cross => write!(f, "C{},{}", across.length, down.length),
            Topology::Sphere => write!(f, "S{across}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The grid, lettered in row order, inside its ring of ghosts; rows are split by spaces.
    fn picture(text: &str) -> String {
        let grid: Grid = text.parse().unwrap();
        let (width, height) = (grid.width() as usize, grid.height() as usize);
        let mut rows = vec![vec!['.'; width + 2]; height + 2];
        for (i, letter) in ('A'..).take(width * height).enumerate() {
            let mut put = |x: i64, y: i64| {
                let cell = &mut rows[(y - grid.top() + 1) as usize][(x - grid.left() + 1) as usize];
                assert_eq!(*cell, '.', "{text} shows two cells at ({x}, {y})");
                *cell = letter;
            };
            let x = grid.left() + (i % width) as i64;
            let y = grid.top() + (i / width) as i64;
            put(x, y);
            grid.ghosts(x, y, put);
        }
        let rows: Vec<String> = rows.iter().map(String::from_iter).collect();
        rows.join(" ")
    }

    #[test]
    fn edges_join_as_in_golly() {
        for (grid, expected) in [
            ("P2,1", ".... .AB. ...."),
            ("T1,1", "AAA AAA AAA"),
            ("T4,3", "LIJKLI DABCDA HEFGHE LIJKLI DABCDA"),
            ("T4+1,3", "KLIJKL DABCDA HEFGHE LIJKLI ABCDAB"),
            ("T4,3+1", "HIJKLA LABCDE DEFGHI HIJKLA LABCDE"),
            ("K4*,3", "ILKJIL DABCDA HEFGHE LIJKLI ADCBAD"),
            ("K4,3*", "DIJKLA LABCDI HEFGHE DIJKLA LABCDI"),
            ("K4*+1,3", "LKJILK DABCDA HEFGHE LIJKLI DCBADC"),
            ("K3,4*+1", "LJKLJ IABCG FDEFD CGHIA LJKLJ IABCG"),
            ("C4,3", "ALKJID LABCDI HEFGHE DIJKLA IDCBAL"),
            ("S3", "AADGC AABCG BDEFH CGHII GCFII"),
        ] {
            assert_eq!(picture(grid), expected, "{grid}");
        }
    }

    #[test]
    fn a_ghost_of_a_torus_is_a_lattice_step_away() {
        for text in ["T5+2,3", "T4,5-3", "T0,4", "T3,0"] {
            let grid: Grid = text.parse().unwrap();
            let [a, b] = grid.lattice();
            let (x, y) = (grid.left(), grid.top());
            let mut ghosts = Vec::new();
            grid.ghosts(x, y, |gx, gy| ghosts.push((gx - x, gy - y)));
            assert!(!ghosts.is_empty());
            for ghost in ghosts {
                let mut steps = (-2..=2).flat_map(|i| (-2..=2).map(move |j| (i, j)));
                assert!(steps.any(|(i, j)| ghost == (i * a.0 + j * b.0, i * a.1 + j * b.1)));
            }
        }
    }

    #[test]
    fn spellings_become_canonical() {
        for (text, canonical) in [
            ("t10", "T10,10"),
            ("T,10", "T0,10"),
            ("p 30, 0", "P30,0"),
            ("T10-13,10", "T10-3,10"),
            ("T10+10,10", "T10,10"),
            ("K10,10", "K10,10*"),
            ("K10*-3,10", "K10*+1,10"),
            ("K11*+1,10", "K11*,10"),
            ("C10", "C10,10"),
            ("S10,10", "S10"),
        ] {
            assert_eq!(text.parse::<Grid>().unwrap().to_string(), canonical);
        }
    }

    #[test]
    fn impossible_grids_are_refused_with_the_cause() {
        for (text, cause) in [
            ("X10", "'X'"),
            ("T10x10", "'x'"),
            ("T0,0", "bounded side"),
            ("T3000000000,5", "at most"),
            ("T10+1,10+1", "one side"),
            ("T10+1,0", "no shift"),
            ("P10+1,10", "shift"),
            ("K10*,10*", "one side"),
            ("K10+1,10*", "belongs"),
            ("C10,0", "unbounded"),
            ("S10,12", "equal"),
        ] {
            let message = text.parse::<Grid>().unwrap_err().to_string();
            assert!(message.contains(cause), "{text}: {message}");
        }
    }
}
