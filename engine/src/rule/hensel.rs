//! The letters for the arrangements of a number of neighbours: Alan Hensel's, and the hexagon's.
//!
//! Two arrangements have the same letter if a rotation or reflection turns one into the other.

// A cell's bit in a neighbourhood's index.
pub(super) const NW: usize = 1 << 8;
pub(super) const N: usize = 1 << 7;
pub(super) const NE: usize = 1 << 6;
pub(super) const W: usize = 1 << 5;
pub(crate) const CENTRE: usize = 1 << 4;
pub(super) const E: usize = 1 << 3;
pub(super) const SW: usize = 1 << 2;
pub(super) const S: usize = 1 << 1;
pub(super) const SE: usize = 1;

/// The neighbours, clockwise.
pub(crate) const SQUARE: &[usize] = &[N, NE, E, SE, S, SW, W, NW];
pub(super) const HEXAGON: &[usize] = &[N, E, SE, S, W, NW];

/// One arrangement for each letter of 0 to 4 neighbours, in alphabetical order. The letters of 5
/// to 8 neighbours stand for the complements of those of 3 to 0.
const ON_SQUARE: [&[(char, usize)]; 5] = [
    &[],
    &[('c', NE), ('e', N)],
    &[
        ('a', N | NE),
        ('c', NE | SE),
        ('e', N | E),
        ('i', N | S),
        ('k', N | SE),
        ('n', NE | SW),
    ],
    &[
        ('a', N | NE | E),
        ('c', NE | SE | SW),
        ('e', N | E | S),
        ('i', NW | N | NE),
        ('j', N | NE | W),
        ('k', N | E | SW),
        ('n', N | NE | SE),
        ('q', N | NE | SW),
        ('r', N | NE | S),
        ('y', N | SE | SW),
    ],
    &[
        ('a', N | NE | E | SE),
        ('c', NE | SE | SW | NW),
        ('e', N | E | S | W),
        ('i', N | NE | SE | S),
        ('j', N | NE | S | W),
        ('k', N | NE | SE | W),
        ('n', NW | N | NE | SE),
        ('q', N | NE | E | SW),
        ('r', N | NE | E | S),
        ('t', NW | N | NE | S),
        ('w', N | NE | SW | W),
        ('y', N | NE | SE | SW),
        ('z', N | NE | S | SW),
    ],
];

/// The same for 0 to 3 of six neighbours: ortho, meta and para, as on a benzene ring.
const ON_HEXAGON: [&[(char, usize)]; 4] = [
    &[],
    &[],
    &[('o', N | E), ('m', N | SE), ('p', N | S)],
    &[('o', N | E | SE), ('m', N | E | S), ('p', N | SE | W)],
];

/// The letters for `count` of the cells of `ring` in the order of a canonical spelling, each with
/// one of its arrangements.
pub(crate) fn letters(ring: &[usize], count: usize) -> impl Iterator<Item = (char, usize)> {
    let fewer = count.min(ring.len() - count);
    let flip = if fewer < count { ring.iter().sum() } else { 0 };
    let arrangements = match ring {
        SQUARE => ON_SQUARE[fewer],
        HEXAGON => ON_HEXAGON[fewer],
        _ => &[],
    };
    (arrangements.iter()).map(move |&(letter, cells)| (letter, cells ^ flip))
}

/// The rotations and reflections of an arrangement; some may be equal.
pub(crate) fn images(ring: &[usize], cells: usize) -> impl Iterator<Item = usize> {
    let size = ring.len();
    let turns = (0..size).step_by(if ring == SQUARE { 2 } else { 1 });
    let moves = turns.flat_map(move |turn| [(turn, 1), (turn, size - 1)]);
    moves.map(move |(turn, step)| {
        let live = (0..size).filter(|&i| cells & ring[i] != 0);
        live.map(|i| ring[(i * step + turn) % size]).sum()
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    #[test]
    fn every_arrangement_has_exactly_one_letter() {
        let square = (1..)
            .zip([8, 28, 56, 70, 56, 28, 8])
            .map(|row| (SQUARE, row));
        let hexagon = (2..).zip([15, 20, 15]).map(|row| (HEXAGON, row));
        for (ring, (count, arrangements)) in square.chain(hexagon) {
            let classes = letters(ring, count).map(|(_, cells)| images(ring, cells));
            let classes = classes.map(HashSet::<usize>::from_iter);
            let all: Vec<usize> = classes.flatten().collect();
            assert!(all.iter().all(|cells| cells.count_ones() as usize == count));
            assert_eq!(all.len(), arrangements);
            assert_eq!(HashSet::<usize>::from_iter(all).len(), arrangements);
        }
    }
}
