//! Velocities, and the straight lines between them. It knows nothing of cells.

use num_integer::Integer;

use crate::objects::Vector;

/// The furthest that a node may move in a period, so that products of four distances fit.
const MAX_SHIFT: i128 = 1 << 30;

/// A place in the plane of velocities, in cells a period.
pub(super) type Place = (f64, f64);

/// Nodes that all left one point at time zero. The whole figure swells in proportion to time.
pub(super) struct Graph {
    pub period: u64,
    /// How far each node moves in a period.
    pub nodes: Vec<Vector>,
    pub edges: Vec<(usize, usize)>,
    /// How many times longer the period is than at first.
    scale: i128,
}

/// The nearer half of an edge, or a node alone.
pub(super) struct Limb {
    pub node: usize,
    /// The node at the edge's far end.
    far: usize,
    pub ends: [Place; 2],
}

impl Graph {
    pub fn new(period: u64, nodes: Vec<Vector>) -> Graph {
        Graph {
            period,
            nodes,
            edges: Vec::new(),
            scale: 1,
        }
    }

    /// The pairs of nodes with no third between them.
    pub fn neighbours(&self) -> Vec<(usize, usize)> {
        let is_clear = |&(a, b): &(usize, usize)| self.between(a, b).next().is_none();
        self.pairs().filter(is_clear).collect()
    }

    /// Lengthens the period until a stream between any two nodes also repeats as seen from a node
    /// that it passes. False if that is too long.
    pub fn align(&mut self) -> bool {
        let mut scale = self.scale;
        for (a, b) in self.pairs() {
            for denominator in self.between(a, b) {
                scale = scale.lcm(&denominator).min(MAX_SHIFT);
            }
        }
        self.lengthen(scale / self.scale)
    }

    /// Where two edges cross, as a shift and the number of periods that it takes.
    pub fn crossing(&self) -> Option<((i128, i128), i128)> {
        let mut pairs = (self.edges.iter()).flat_map(|e| self.edges.iter().map(move |f| (e, f)));
        pairs.find_map(|(&(a, b), &(c, d))| {
            let (along, other, apart) = (self.span(a, b), self.span(c, d), self.span(a, c));
            let (whole, part) = (cross(along, other), cross(apart, other));
            let inside = |part: i128| 0 < part && part < whole;
            (inside(part) && inside(cross(apart, along))).then(|| {
                let common = whole.gcd(&part);
                let at =
                    |start: i64, length: i128| (i128::from(start) * whole + length * part) / common;
                let start = self.nodes[a];
                ((at(start.0, along.0), at(start.1, along.1)), whole / common)
            })
        })
    }

    /// Adds a node that moves by `shift` in `periods`. False if that is too long.
    pub fn add(&mut self, shift: (i128, i128), periods: i128) -> bool {
        self.lengthen(periods) && {
            self.nodes.push((shift.0 as i64, shift.1 as i64));
            self.align()
        }
    }

    /// The point at `share` of the way from one node to another.
    pub fn place(&self, a: usize, b: usize, share: f64) -> Place {
        let (start, (dx, dy)) = (self.nodes[a], self.span(a, b));
        (
            start.0 as f64 + share * dx as f64,
            start.1 as f64 + share * dy as f64,
        )
    }

    pub fn limbs(&self) -> Vec<Limb> {
        let alone = (0..self.nodes.len()).map(|node| (node, node));
        let halves = self.edges.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
        let limb = |(node, far)| Limb {
            node,
            far,
            ends: [0.0, 0.5].map(|share| self.place(node, far, share)),
        };
        alone.chain(halves).map(limb).collect()
    }

    /// Limbs of different nodes are at least this far apart along some axis, in cells a period,
    /// unless they are the halves of one edge. No edges may cross.
    pub fn gap(&self) -> f64 {
        let limbs = self.limbs();
        let mut gap = f64::INFINITY;
        for limb in &limbs {
            let is_apart = |other: &&Limb| {
                other.node != limb.node && (other.node, other.far) != (limb.far, limb.node)
            };
            for other in limbs.iter().filter(is_apart) {
                gap = (limb.ends.iter()).fold(gap, |gap, &end| gap.min(distance(end, other.ends)));
            }
        }
        gap / std::f64::consts::SQRT_2
    }

    /// From node `a` to node `b`.
    pub fn span(&self, a: usize, b: usize) -> (i128, i128) {
        let (a, b) = (self.nodes[a], self.nodes[b]);
        ((b.0 - a.0).into(), (b.1 - a.1).into())
    }

    fn pairs(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        (0..self.nodes.len()).flat_map(|b| (0..b).map(move |a| (a, b)))
    }

    /// For each node on the way from `a` to `b`, the denominator of its share of that way.
    fn between(&self, a: usize, b: usize) -> impl Iterator<Item = i128> {
        let way = self.span(a, b);
        (0..self.nodes.len()).filter_map(move |node| {
            let part = self.span(a, node);
            let (along, whole) = (dot(part, way), dot(way, way));
            (cross(part, way) == 0 && 0 < along && along < whole).then(|| whole / whole.gcd(&along))
        })
    }

    fn lengthen(&mut self, factor: i128) -> bool {
        let sizes = self.nodes.iter().flat_map(|node| [node.0, node.1]);
        let largest = sizes.fold(self.period, |largest, size| {
            largest.max(size.unsigned_abs())
        });
        if factor.saturating_mul(largest.into()) >= MAX_SHIFT {
            return false;
        }
        self.scale *= factor;
        self.period *= factor as u64;
        for node in &mut self.nodes {
            *node = (node.0 * factor as i64, node.1 * factor as i64);
        }
        true
    }
}

pub(super) fn dot(a: (i128, i128), b: (i128, i128)) -> i128 {
    a.0 * b.0 + a.1 * b.1
}

fn cross(a: (i128, i128), b: (i128, i128)) -> i128 {
    a.0 * b.1 - a.1 * b.0
}

/// From a point to a segment.
fn distance(point: Place, [start, end]: [Place; 2]) -> f64 {
    let (x, y) = (point.0 - start.0, point.1 - start.1);
    let (dx, dy) = (end.0 - start.0, end.1 - start.1);
    let share = ((x * dx + y * dy) / (dx * dx + dy * dy).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
    (x - share * dx).hypot(y - share * dy)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_node_on_the_way_splits_a_pair_and_lengthens_the_period_once() {
        let mut graph = Graph::new(12, vec![(0, 0), (1, 1), (3, 3)]);
        assert_eq!(graph.neighbours(), [(0, 1), (1, 2)]);
        assert!(graph.align() && graph.align());
        assert_eq!((graph.period, graph.nodes[2]), (36, (9, 9)));
    }

    #[test]
    fn crossing_edges_meet_at_a_new_node() {
        let mut graph = Graph::new(4, vec![(0, 0), (1, 1), (2, 0), (-1, 1)]);
        graph.edges = vec![(0, 1), (2, 3)];
        let (shift, periods) = graph.crossing().unwrap();
        assert_eq!((shift, periods), ((1, 1), 2));
        assert!(graph.add(shift, periods));
        assert_eq!((graph.period, graph.nodes[4]), (8, (1, 1)));
        graph.edges = vec![(0, 4), (1, 4), (2, 4), (3, 4)];
        assert_eq!(graph.crossing(), None);
    }
}
