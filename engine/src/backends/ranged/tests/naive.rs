//! Random rules of these families, and a stepper for them that shares nothing with the engine.
//!
//! It works from the definitions: it sums every neighbour of every cell, and under B0 it follows
//! the true background.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

pub(super) type Cells = BTreeMap<(i64, i64), u8>;

/// A bounded grid's sides, of which one may be 0 for unbounded, and whether it is a torus.
#[derive(Clone, Copy)]
pub(super) struct Board(pub [i64; 2], pub bool);

impl Board {
    /// The cell that shows at a place.
    pub(super) fn cell(board: Option<Board>, (x, y): (i64, i64)) -> Option<(i64, i64)> {
        let Board(sides, wraps) = board.unwrap_or(Board([0, 0], false));
        let along = |at: i64, side: i64| match at + side / 2 {
            _ if side == 0 => Some(at),
            from_edge if wraps => Some(from_edge.rem_euclid(side) - side / 2),
            from_edge => (0..side).contains(&from_edge).then_some(at),
        };
        Some((along(x, sides[0])?, along(y, sides[1])?))
    }
}

pub(super) struct Naive {
    /// Without the grid.
    pub text: String,
    pub range: i64,
    pub states: u16,
    pub is_gollys: bool,
    kind: Kind,
}

enum Kind {
    Counting(Counting),
    Margolus([u8; 16]),
}

struct Counting {
    /// (dx, dy, weight) where x + y is even.
    neighbours: Vec<(i64, i64, i64)>,
    flips: bool,
    /// What each state counts as.
    worth: Vec<i64>,
    /// What a cell in state 1 adds to its own count.
    own: i64,
    birth: Vec<(i64, i64)>,
    survival: Vec<(i64, i64)>,
}

fn weight(letter: char, r: i64, x: i64, y: i64) -> i64 {
    let (ax, ay) = (x.abs(), y.abs());
    let inside = match letter {
        'G' => return (r + 1 - ax) * (r + 1 - ay),
        _ if (x, y) == (0, 0) => false,
        'M' => true,
        'N' => ax + ay <= r,
        'C' => (x as f64).hypot(y as f64) < r as f64 + 0.5,
        '2' => x * x + y * y <= r * r,
        'B' => ax % 2 != ay % 2,
        'D' => ax % 2 == ay % 2,
        '+' => ax.min(ay) == 0,
        'X' => ax == ay,
        '*' => ax == ay || ax.min(ay) == 0,
        '#' => ax == 1 || ay == 1,
        'H' => (y - r..=y + r).contains(&x),
        'A' => ax.min(ay) == 0 || x == y,
        '3' => (x == 0 && y < 0) || (y == 0 && x < 0) || (x == y && x > 0),
        'L' if y < 0 => ax <= 2 * r + 1 - ay,
        'L' => ax <= 2 * r - ay,
        _ => unreachable!(),
    };
    inside.into()
}

/// A few runs of counts, mostly near the count of a soup's edge, or else many short ones.
fn random_runs(rng: &mut Rng, lowest: i64, highest: i64, runs: usize) -> Vec<(i64, i64)> {
    let run = |_| {
        let top = if runs > 9 { highest } else { highest / 2 };
        let first = rng.i64(lowest..=top.max(lowest));
        let last = first + rng.i64(0..=highest / (3 * runs as i64));
        (first.min(highest), last.min(highest))
    };
    (0..runs).map(run).collect()
}

impl Naive {
    pub(super) const LETTERS: &str = "MNC2BD+X*#HA3LG@W";

    /// A rule of Golly's with this neighbourhood and range.
    pub(super) fn larger_than_life(rng: &mut Rng, letter: char, r: i64) -> Naive {
        let mut states = [2, 2, 2, 3, 5, 256][rng.usize(..6)];
        let across = if letter == 'L' { 2 * r } else { r };
        let offsets = (-r..=r).flat_map(|y| (-across..=across).map(move |x| (x, y)));
        let (mut shape, mut flips) = (letter.to_string(), letter == 'L');
        let (mut worth, wide) = (vec![0, 1], rng.bool());
        let mut draw = |(x, y)| match letter {
            '@' => (x, y, (rng.bool() && (x, y) != (0, 0)).into()),
            'W' if (x, y) == (r, r) => (x, y, 7),
            'W' if wide => (x, y, rng.i64(-40..128)),
            'W' => (x, y, rng.i64(-3..8)),
            _ => (x, y, weight(letter, r, x, y)),
        };
        let mut neighbours = Vec::from_iter(offsets.map(&mut draw));
        if letter == '@' {
            neighbours.remove(neighbours.len() / 2);
            neighbours[0].2 = 1;
            for four in neighbours.chunks(4) {
                shape += &format!("{:x}", four.iter().fold(0, |bits, n| 2 * bits + n.2));
            }
        } else if letter == 'W' {
            for &(.., weight) in &neighbours {
                shape += &match wide {
                    true => format!("{:02x}", weight.abs() + 128 * i64::from(weight < 0)),
                    false => format!("{:x}", weight.abs() + 8 * i64::from(weight < 0)),
                };
            }
            if rng.bool() {
                states = states.min(5);
                worth = (0..states).map(|_| rng.i64(0..16)).collect();
                (worth[0], worth[1]) = (worth[0] % 2, worth[1].max(1));
                shape.push(',');
                shape.extend(worth.iter().map(|worth| format!("{worth:x}")));
            }
        }
        if matches!(letter, '@' | 'W') && rng.u8(..3) == 0 {
            shape.push('L');
            flips = true;
        }
        neighbours.retain(|n| n.2 != 0);
        let positive: i64 = neighbours.iter().map(|n| n.2.max(0)).sum();
        let highest = positive * worth.iter().max().unwrap();
        worth.resize(states.into(), 0);

        let middle = (rng.u8(..3) == 0).then(|| rng.i64(0..2));
        let runs = match middle {
            Some(_) => 1,
            None if highest > 500 && highest < 10_000 && r < 4 && rng.bool() => 70,
            None => rng.usize(1..4),
        };
        let mut birth = random_runs(rng, 1, highest, runs);
        let mut survival = random_runs(rng, middle.unwrap_or(0), highest, runs);
        if states == 2 && rng.u8(..4) == 0 {
            birth[0].0 = 0;
            if rng.bool() {
                survival[0].1 = highest + middle.unwrap_or(0);
            }
        }
        let spell = |runs: &[(i64, i64)]| {
            let dash = if middle.is_some() { ".." } else { "-" };
            Vec::from_iter(runs.iter().map(|(a, b)| format!("{a}{dash}{b}"))).join(",")
        };
        let m = middle.map_or(String::new(), |m| format!(",M{m}"));
        let (s, b) = (spell(&survival), spell(&birth));
        let counting = Counting {
            neighbours,
            flips,
            worth,
            own: middle.filter(|_| letter != 'W').unwrap_or(0),
            birth,
            survival,
        };
        if states > 2 && counting.fate(0, false, |_, _| 0) {
            return Naive::larger_than_life(rng, letter, r);
        }
        Naive {
            text: format!("R{r},C{states}{m},S{s},B{b},N{shape}"),
            range: across,
            states,
            is_gollys: true,
            kind: Kind::Counting(counting),
        }
    }

    pub(super) fn triangular(rng: &mut Rng) -> Naive {
        // The twelve, by how far round the triangle they lie: three share an edge, three face a
        // corner, and six lie between.
        let edges = [(-1, 0), (1, 0), (0, -1)];
        let facing = [(-2, -1), (2, -1), (0, 1)];
        let between = [(-1, -1), (1, -1), (-2, 0), (2, 0), (-1, 1), (1, 1)];
        let suffixes = ["LE", "LR", "LI", "LO", "LB", "LV", "L"];
        let choice = rng.usize(1..8);
        let parts = [&edges[..], &facing, &between].into_iter().enumerate();
        let parts = parts.filter(|(bit, _)| choice >> bit & 1 == 1);
        let neighbours = Vec::from_iter(parts.flat_map(|p| p.1).map(|&(x, y)| (x, y, 1)));
        let states = [2, 2, 4][rng.usize(..3)];
        let mut counts = |lowest: i64| {
            let counts = (lowest..=neighbours.len() as i64).filter(|_| rng.u8(..5) < 2);
            Vec::from_iter(counts.map(|count| (count, count)))
        };
        let (birth, survival) = (counts((states > 2).into()), counts(0));
        let [b, s] = [&birth, &survival].map(|runs| {
            String::from_iter(runs.iter().map(|r| b"0123456789XYZ"[r.0 as usize] as char))
        });
        Naive {
            text: format!("B{b}/S{s}/{states}{}", suffixes[choice - 1]),
            range: 2,
            states,
            is_gollys: false,
            kind: Kind::Counting(Counting {
                neighbours,
                flips: true,
                worth: vec![0, 1, 0, 0],
                own: 0,
                birth,
                survival,
            }),
        }
    }

    pub(super) fn margolus(rng: &mut Rng) -> Naive {
        let mut table = [0; 16].map(|_| rng.u8(..16));
        (table[0], table[15]) = if rng.bool() { (15, 0) } else { (0, table[15]) };
        Naive {
            text: format!("M{}", table.map(|block| block.to_string()).join(",")),
            range: 1,
            states: 2,
            is_gollys: false,
            kind: Kind::Margolus(table),
        }
    }

    /// Whether the true background is alive, and so the stored cells are inverted.
    fn is_inverted(&self, odd: bool) -> bool {
        match &self.kind {
            Kind::Margolus(table) => odd && table[0] == 15,
            Kind::Counting(rule) => {
                rule.fate(0, false, |_, _| 0) && (odd || rule.fate(1, false, |_, _| 1))
            }
        }
    }

    pub(super) fn step(&self, cells: &Cells, board: Option<Board>, odd: bool) -> Cells {
        let [before, after] = [odd, !odd].map(|odd| u8::from(self.is_inverted(odd)));
        let hashed = ahash::AHashMap::from_iter(cells.clone());
        let state = |x, y| {
            let stored = Board::cell(board, (x, y)).and_then(|cell| hashed.get(&cell));
            stored.unwrap_or(&0) ^ before
        };
        let (r, mut near) = (self.range, BTreeSet::new());
        // Whole squares of places at a time, so that each is listed few times.
        let squares = BTreeSet::from_iter(cells.keys().map(|(x, y)| (x >> 3 << 3, y >> 3 << 3)));
        for (x, y) in squares {
            let around = (x - r..x + 8 + r).flat_map(|x| (y - r..y + 8 + r).map(move |y| (x, y)));
            near.extend(around.filter_map(|place| Board::cell(board, place)));
        }
        let corner = match board {
            Some(Board([width, height], _)) if self.is_gollys => width / 2 + height / 2,
            _ => 0,
        };
        let next = |(x, y): (i64, i64)| match &self.kind {
            Kind::Margolus(table) => {
                let (dx, dy) = ((x + i64::from(odd)) & 1, (y + i64::from(odd)) & 1);
                let bit = |at: i64| state(x - dx + at % 2, y - dy + at / 2) << at;
                table[usize::from((0..4).map(bit).sum::<u8>())] >> (dx + 2 * dy) & 1
            }
            Kind::Counting(rule) => match state(x, y) {
                own @ 0..2
                    if rule.fate(own, (x + y + corner) & 1 == 1, |dx, dy| {
                        state(x + dx, y + dy)
                    }) =>
                {
                    1
                }
                0 => 0,
                own => ((u16::from(own) + 1) % self.states) as u8,
            },
        };
        let all = near.into_iter().map(|cell| (cell, next(cell) ^ after));
        all.filter(|&(_, state)| state != 0).collect()
    }
}

impl Counting {
    /// Whether a cell in state 0 or 1 is in state 1 next.
    fn fate(&self, own: u8, odd_place: bool, state: impl Fn(i64, i64) -> u8) -> bool {
        let down = if odd_place && self.flips { -1 } else { 1 };
        let part = |&(x, y, weight): &(i64, i64, i64)| {
            weight * self.worth[usize::from(state(x, y * down))]
        };
        let count = self.neighbours.iter().map(part).sum::<i64>() + self.own * i64::from(own);
        let runs = if own == 0 {
            &self.birth
        } else {
            &self.survival
        };
        runs.iter().any(|run| (run.0..=run.1).contains(&count))
    }
}
