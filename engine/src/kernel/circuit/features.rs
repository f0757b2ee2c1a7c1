//! Facts about a neighbourhood that take few gates, and from which a kind of rule follows.
//!
//! ```text
//!   a n b
//!   w . e
//!   d s c
//! ```

use super::network::{Kind, Network, Signal};

/// The kinds of rule, each of which has its own facts.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Family {
    Totalistic,
    VonNeumann,
    Hexagonal,
    Isotropic,
    Any,
}

impl Family {
    /// Those with fewer kinds of neighbourhood come first.
    pub(super) const ALL: [Family; 5] = [
        Family::Totalistic,
        Family::VonNeumann,
        Family::Hexagonal,
        Family::Isotropic,
        Family::Any,
    ];

    pub(super) fn features(self, net: &mut Network) -> Vec<Signal> {
        let [n, centre, s] = [0, 1, 2].map(|row| net.gate(Kind::Row(row), &[]));
        let mut features = vec![centre];
        if matches!(self, Family::Totalistic | Family::Isotropic | Family::Any) {
            let column = net.add(n, s, centre);
            let [ones, twos] = column.map(|bit| {
                let [west, east] = net.beside(bit);
                net.add(west, east, bit)
            });
            let count = [ones[0], ones[1], twos[0], twos[1]];
            features.extend(count_bits(net, count));
            features.push(life(net, count, centre));
            if self == Family::Totalistic {
                features.extend([ones[1], twos[0], twos[1], net.or(ones[1], twos[0])]);
                return features;
            }
        }
        let ([a, b], [w, e], [d, c]) = (net.beside(n), net.beside(centre), net.beside(s));
        if self == Family::Hexagonal {
            let (first, second) = (net.add(a, n, w), net.add(c, s, e));
            let carry = net.and(first[0], second[0]);
            features.push(net.xor(first[0], second[0]));
            features.extend(net.add(first[1], second[1], carry));
            return features;
        }
        features.extend(ring(net, [n, e, s, w]));
        if self == Family::VonNeumann {
            return features;
        }
        features.extend(ring(net, [a, b, c, d]));
        if self == Family::Any {
            features.extend([a, n, b, w, e, d, s, c]);
            return features;
        }
        // How the edges lie to the corners. These three tell apart all that the two rings do not.
        let (upper, lower) = (net.either([a, w], [b, e]), net.either([d, w], [c, e]));
        features.push(net.either([n, upper], [s, lower]));
        let (first, second) = (net.either([n, b], [w, d]), net.either([s, d], [e, b]));
        features.push(net.either([a, first], [c, second]));
        let touching = [(n, a, b), (e, b, c), (s, c, d), (w, d, a)].map(|(edge, left, right)| {
            let one = net.xor(left, right);
            net.and(edge, one)
        });
        features.extend(touching.into_iter().reduce(|odd, next| net.xor(odd, next)));
        features
    }
}

/// The four bits of `ones + 2 (a + b) + 4 fours`.
fn count_bits(net: &mut Network, [ones, a, b, fours]: [Signal; 4]) -> [Signal; 4] {
    let carry = net.and(a, b);
    [
        ones,
        net.xor(a, b),
        net.xor(fours, carry),
        net.and(fours, carry),
    ]
}

/// Life itself, from which many rules differ little: three of the nine, or four with the centre.
fn life(net: &mut Network, count: [Signal; 4], centre: Signal) -> Signal {
    let [ones, twos, fours, _] = count_bits(net, count);
    let (alike, differs) = (!net.xor(ones, twos), net.xor(ones, fours));
    let (three_or_four, allowed) = (net.and(alike, differs), net.or(ones, centre));
    net.and(three_or_four, allowed)
}

/// Of four cells in a ring: whether an odd number live, two opposite ones, and two adjacent ones.
fn ring(net: &mut Network, [a, b, c, d]: [Signal; 4]) -> [Signal; 3] {
    let odd = [c, b, d]
        .into_iter()
        .fold(a, |odd, next| net.xor(odd, next));
    [
        odd,
        net.either([a, c], [b, d]),
        !net.either([!a, !c], [!b, !d]),
    ]
}
