//! What a canonical spelling means, for one cell at a time.

use base64::Engine as _;

use super::Law;

/// Places among the nine cells, clockwise from the north.
const MOORE: &[usize] = &[1, 2, 5, 8, 7, 6, 3, 0];
const HEXAGON: &[usize] = &[1, 5, 8, 7, 3, 0];
const VON_NEUMANN: &[usize] = &[1, 5, 7, 3];

/// Each letter after a ring that has it, for up to half of the neighbours.
const LETTERS: &str = "01000000c 10000000e \
    01010000c 10100000e 10010000k 11000000a 10001000i 01000100n \
    01010100c 10101000e 10100100k 11100000a 01110000i 11010000n 10010100y 11000100q 10110000j 11001000r \
    01010101c 10101010e 11010010k 11110000a 11011000i 01110100n 11010100y 11100100q 10101100j 11101000r \
    10011100t 01101100w 11001100z \
    110000o 101000m 100100p 111000o 110100m 101010p";

/// A rule of two states with no B0 emulation: whether the middle one of nine cells lives next.
type Life = Box<dyn Fn([bool; 9]) -> bool>;

pub(super) fn law(name: &str) -> Law {
    if let Some((even, odd)) = name.split_once('|') {
        let laws = [law(even), law(odd)];
        return Box::new(move |cells, odd| laws[usize::from(odd)](cells, false));
    }
    type Marking = fn([u8; 9], &[u8], &dyn Fn([bool; 9]) -> bool) -> u8;
    let suffixes: [(_, Marking); 3] = [
        ("History", superset),
        ("Super", superset),
        ("Investigator", investigator),
    ];
    for (suffix, marking) in suffixes {
        if let Some(base) = name.strip_suffix(suffix) {
            let (life, ring, _) = read(if base == "Life" { "B3/S23" } else { base }, true);
            return Box::new(move |cells, _| {
                let neighbours: Vec<u8> = ring.iter().map(|&i| cells[i]).collect();
                marking(cells, &neighbours, &|live| stored(&life, live, false))
            });
        }
    }
    if name == "WireWorld" {
        return Box::new(|cells, _| match cells[4] {
            3 if matches!(cells.iter().filter(|&&state| state == 1).count(), 1 | 2) => 1,
            state => [0, 2, 3, 3][usize::from(state)],
        });
    }
    if name == "JvN29" {
        return Box::new(|cells, _| von_neumann(cells));
    }
    if let Some(list) = name.strip_prefix("2PCA4,") {
        let list: Vec<u8> = list
            .split(',')
            .map(|state| state.parse().unwrap())
            .collect();
        return Box::new(move |[_, n, _, w, _, e, _, s, _], _| {
            list[usize::from((n & 1) * 4 + (e & 2) * 4 + (s & 4) / 4 + (w & 8) / 4)]
        });
    }
    let (life, _, states) = read(name, false);
    Box::new(
        move |cells, odd| match (cells[4], stored(&life, cells.map(|c| c == 1), odd)) {
            (0 | 1, true) => 1,
            (0, false) => 0,
            (state, _) => ((u16::from(state) + 1) % states) as u8,
        },
    )
}

/// A stored cell is one that differs from the background. Under B0 the background is alive for
/// ever, or in odd generations.
fn stored(life: &Life, cells: [bool; 9], odd: bool) -> bool {
    let background = life([false; 9]) && (odd || life([true; 9]));
    life(cells.map(|cell| cell != background)) != life([background; 9])
}

/// The rule, its neighbours and its number of states.
fn read(name: &str, marked: bool) -> (Life, &'static [usize], u16) {
    if let Some(text) = name.strip_prefix("MAP") {
        let length = [86, 22, 6].into_iter().find(|&length| text.len() >= length);
        let (digits, states) = text.split_at(length.unwrap());
        let (order, ring): (&[usize], _) = match digits.len() {
            86 => (&[0, 1, 2, 3, 4, 5, 6, 7, 8], MOORE),
            22 if marked || !states.is_empty() => (&[0, 1, 3, 4, 5, 7, 8], HEXAGON),
            22 => (&[7, 8, 3, 4, 5, 0, 1], HEXAGON),
            _ => (&[1, 3, 4, 5, 7], VON_NEUMANN),
        };
        let bytes = base64::prelude::BASE64_STANDARD
            .decode(format!("{digits}AA"))
            .unwrap();
        let life = move |cells: [bool; 9]| {
            let index = order
                .iter()
                .fold(0, |index, &i| 2 * index + usize::from(cells[i]));
            bytes[index / 8] >> (7 - index % 8) & 1 == 1
        };
        return (
            Box::new(life),
            ring,
            states.trim_matches('/').parse().unwrap_or(2),
        );
    }
    if let Some(number) = name.strip_prefix('W') {
        let number: u8 = number.parse().unwrap();
        let life = move |cells: [bool; 9]| {
            let [a, b, c, ..] = cells.map(u8::from);
            cells[4] || number >> (4 * a + 2 * b + c) & 1 == 1
        };
        return (Box::new(life), MOORE, 2);
    }
    let ring = match name.chars().last() {
        Some('H') => HEXAGON,
        Some('V') => VON_NEUMANN,
        _ => MOORE,
    };
    let fields: Vec<&str> = name.trim_end_matches(['H', 'V']).split('/').collect();
    let (lists, states) = match fields[..] {
        [survival, birth, states] => ([birth, survival], states.parse().unwrap()),
        _ => ([&fields[0][1..], &fields[1][1..]], 2),
    };
    let lists = lists.map(String::from);
    let life = move |cells: [bool; 9]| {
        let neighbours: Vec<bool> = ring.iter().map(|&i| cells[i]).collect();
        is_listed(&lists[usize::from(cells[4])], &neighbours)
    };
    (Box::new(life), ring, states)
}

fn is_listed(list: &str, ring: &[bool]) -> bool {
    let count = ring.iter().filter(|&&live| live).count();
    let Some((_, rest)) = list.split_once(&count.to_string()) else {
        return false;
    };
    let letters = rest.split(|c: char| c.is_ascii_digit()).next().unwrap();
    if letters.is_empty() {
        return true;
    }
    // With over half of the neighbours alive, the dead ones give the letter.
    let digit = |&live: &bool| {
        if live == (2 * count <= ring.len()) {
            '1'
        } else {
            '0'
        }
    };
    let (size, mut images) = (ring.len(), Vec::new());
    for turn in (0..size).step_by(size / 4) {
        let turned: Vec<char> = ring
            .iter()
            .cycle()
            .skip(turn)
            .take(size + 1)
            .map(digit)
            .collect();
        images.push(String::from_iter(&turned[..size]));
        images.push(String::from_iter(turned[1..].iter().rev()));
    }
    let mut known = LETTERS.split(' ').map(|word| word.split_at(word.len() - 1));
    let (_, letter) = known
        .find(|(shape, _)| images.iter().any(|image| image == shape))
        .unwrap();
    letters.contains(letter) != letters.starts_with('-')
}

/// History is Super's first seven states.
fn superset(cells: [u8; 9], neighbours: &[u8], life: &dyn Fn([bool; 9]) -> bool) -> u8 {
    let (state, lives) = (cells[4], life(cells.map(|state| state % 2 == 1)));
    let beside = |state: u8| neighbours.contains(&state);
    let mut parents: Vec<u8> = neighbours
        .iter()
        .copied()
        .filter(|state| state % 2 == 1)
        .collect();
    parents.sort_unstable();
    parents.dedup();
    match state {
        7 | 8 | 13.. if beside(6) => 0,
        _ if state % 2 == 1 && lives && !beside(6) => state,
        1 | 3 | 7 | 9 | 11 => state + 1,
        5 => 4,
        _ if state % 2 == 1 => 0,
        6 => 6,
        4 | 8 if lives => state - 1,
        _ if lives => match parents[..] {
            [only @ 9..=25] | [3, only @ 13..=25] | [7, only @ (9 | 11)] => only,
            _ if parents.iter().all(|&parent| parent == 7 || parent >= 13) => 13,
            _ => 1,
        },
        14 => 0,
        16 if !parents.is_empty() || beside(14) => 14,
        18 if beside(22) => 22,
        20 if beside(18) => 18,
        22 if beside(20) => 20,
        24 if !parents.is_empty() || beside(14) || beside(18) => 18,
        _ => state,
    }
}

fn investigator(cells: [u8; 9], neighbours: &[u8], life: &dyn Fn([bool; 9]) -> bool) -> u8 {
    let beside = |states: &[u8]| neighbours.iter().any(|state| states.contains(state));
    let lives = |also: [u8; 2]| {
        let counted = |state| matches!(state, 1 | 2 | 4 | 6 | 8 | 10 | 12 | 15 | 16);
        u8::from(life(
            cells.map(|state| counted(state) || also.contains(&state)),
        ))
    };
    match cells[4] {
        0 if beside(&[8, 9, 12, 13, 14]) => 1,
        0 if beside(&[15, 16]) && !beside(&[1]) => 0,
        0 => lives([17, 19]),
        1 if beside(&[2, 3, 6, 7, 14, 16]) => 0,
        1 => lives([18, 20]),
        state @ (6 | 10 | 12 | 19) => state + 1,
        state @ (7 | 11 | 13 | 20) => state - 1,
        state => state,
    }
}

fn von_neumann([_, n, _, w, state, e, _, s, _]: [u8; 9]) -> u8 {
    // Each neighbour, and the heading of an arrow there that points at the middle.
    let sides = [(e, 2), (n, 3), (w, 0), (s, 1)];
    let any = |first: u8| {
        sides
            .iter()
            .any(|&(other, inwards)| other == first + inwards)
    };
    let (ordinary, special) = (any(13), any(21));
    match state {
        0..=8 if ordinary || special => [1, 3, 5, 7, 11, 17, 19, 25, 10][usize::from(state)],
        0..=8 => [0, 2, 4, 6, 8, 12, 18, 20, 9][usize::from(state)],
        9..=16 | 25.. if special => 0,
        17..=24 if ordinary => 0,
        9..=24 => {
            let (first, heading) = (if state < 17 { 9 } else { 17 }, (state - 9) % 4);
            let mut behind = (0..4)
                .filter(|&side| side != heading)
                .map(|side| sides[usize::from(side)]);
            let fed = behind.any(|(other, inwards)| other == first + 4 + inwards || other >= 27);
            first + heading + 4 * u8::from(fed)
        }
        25.. => 25 + (state - 25) % 2 * 2 + u8::from(ordinary && !any(9)),
    }
}
