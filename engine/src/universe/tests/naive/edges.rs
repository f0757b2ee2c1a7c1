//! Which cell a step over the edge of a bounded grid arrives at.

/// The top and bottom edges, or the left and right ones.
#[derive(Clone, Copy)]
struct Pair {
    /// Zero if unbounded.
    length: i64,
    twisted: bool,
    shift: i64,
}

impl Pair {
    /// Where a place along these edges comes out, after `steps` (-1, 0 or 1) over them.
    fn carry(self, place: i64, steps: i64) -> i64 {
        match (steps, self.twisted) {
            (0, _) => place,
            (_, true) => self.length - 1 - place - self.shift,
            (_, false) => place + steps * self.shift,
        }
    }
}

pub(super) struct Edges {
    letter: char,
    /// The edges that run along x, then those along y.
    pairs: [Pair; 2],
}

impl Edges {
    /// From a suffix in its canonical spelling, such as `K30*+1,20`.
    pub(super) fn new(suffix: &str) -> Edges {
        let (letter, sizes) = (suffix.chars().next().unwrap(), &suffix[1..]);
        let (width, height) = sizes.split_once(',').unwrap_or((sizes, sizes));
        let pairs = [width, height].map(|text| {
            let (length, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
            Pair {
                length: length.trim_end_matches('*').parse().unwrap(),
                twisted: length.ends_with('*') || letter == 'C',
                shift: shift.parse().unwrap_or(0),
            }
        });
        Edges { letter, pairs }
    }

    /// For each axis, the place counted from the grid's corner, and -1, 0 or 1 for before, in or
    /// after the grid.
    fn locate(&self, (x, y): (i64, i64)) -> [(i64, i64); 2] {
        [(x, self.pairs[0].length), (y, self.pairs[1].length)].map(|(at, length)| {
            let at = at + length / 2;
            let steps = i64::from(at >= length) - i64::from(at < 0);
            (at, if length == 0 { 0 } else { steps })
        })
    }

    pub(super) fn contain(&self, at: (i64, i64)) -> bool {
        matches!(self.locate(at), [(_, 0), (_, 0)])
    }

    /// The cell that lies at a place in the grid or just outside it.
    pub(super) fn cell_at(&self, at: (i64, i64)) -> Option<(i64, i64)> {
        let ([(x, right), (y, down)], [across, upright]) = (self.locate(at), self.pairs);
        let (x, y) = match (self.letter, right != 0, down != 0) {
            (_, false, false) => return Some(at),
            ('P', ..) => return None,
            // Such a corner is its own neighbour.
            ('C' | 'S', true, true) => (x - right, y - down),
            ('S', ..) => (y - down, x - right),
            _ => (across.carry(x, down), upright.carry(y, right)),
        };
        let wrap = |at: i64, length| at.checked_rem_euclid(length).unwrap_or(at) - length / 2;
        Some((wrap(x, across.length), wrap(y, upright.length)))
    }
}
