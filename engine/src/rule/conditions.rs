//! Lists of birth or survival conditions, such as `2-a34`.

use super::hensel::{self, E, HEXAGON, N, S, SQUARE, W};

/// Whether a cell lives next, by the index of its neighbourhood.
pub(super) type Table = [bool; 512];

/// Which of the eight cells around a cell are its neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Neighbours {
    Moore,
    /// All but the north-east and the south-west.
    Hexagonal,
    VonNeumann,
}

impl Neighbours {
    fn ring(self) -> &'static [usize] {
        match self {
            Neighbours::Moore => SQUARE,
            Neighbours::Hexagonal => HEXAGON,
            Neighbours::VonNeumann => &[N, E, S, W],
        }
    }

    /// Their bits in the index of a neighbourhood.
    pub(super) fn cells(self) -> usize {
        self.ring().iter().sum()
    }

    fn arrangements(self, count: usize) -> impl Iterator<Item = usize> {
        let all = self.cells();
        (0..512_usize)
            .filter(move |cells| cells & !all == 0 && cells.count_ones() as usize == count)
    }
}

/// Which arrangements of `neighbours` a list names.
pub(super) fn parse(text: &str, neighbours: Neighbours) -> Result<Table, String> {
    let ring = neighbours.ring();
    let most = ring.len();
    // A count that occurs twice with a minus lacks the letters of both: `2-a2-e` is `2-ae`.
    let (mut named, mut excepted, mut has_minus) = ([false; 512], [false; 512], [false; 9]);
    let mut chars = text.chars().peekable();
    while let Some(digit) = chars.next() {
        let count = match digit.to_digit(10) {
            Some(count) if count as usize <= most => count as usize,
            Some(_) => return Err(format!("'{digit}' is more than the {most} neighbours")),
            None => return Err(format!("unexpected {digit:?}")),
        };
        let except = chars.next_if_eq(&'-').is_some();
        if !chars.peek().is_some_and(char::is_ascii_alphabetic) {
            (neighbours.arrangements(count)).for_each(|cells| named[cells] = true);
        }
        has_minus[count] |= except;
        let chosen = if except { &mut excepted } else { &mut named };
        while let Some(letter) = chars.next_if(char::is_ascii_alphabetic) {
            let (_, cells) = hensel::letters(ring, count)
                .find(|&(known, _)| known == letter)
                .ok_or_else(|| format!("{letter:?} cannot follow '{count}' here"))?;
            hensel::images(ring, cells).for_each(|image| chosen[image] = true);
        }
    }
    for count in (0..=most).filter(|&count| has_minus[count]) {
        (neighbours.arrangements(count)).for_each(|cells| named[cells] |= !excepted[cells]);
    }
    Ok(named)
}

/// The shortest list that names the arrangements in `table`. On a tie it has no minus, as in Golly,
/// unless it is hexagonal, as in LifeViewer.
pub(super) fn spell(table: &Table, neighbours: Neighbours) -> String {
    let ring = neighbours.ring();
    let mut text = String::new();
    for count in 0..=ring.len() {
        if !neighbours.arrangements(count).any(|cells| table[cells]) {
            continue;
        }
        text += &count.to_string();
        let letters = |present: bool| -> String {
            let chosen = hensel::letters(ring, count).filter(|&(_, c)| table[c] == present);
            chosen.map(|(letter, _)| letter).collect()
        };
        let (with, without) = (letters(true), letters(false));
        if without.is_empty() {
            continue;
        }
        if with.len() > without.len() + usize::from(ring == SQUARE) {
            text = text + "-" + &without;
        } else {
            text += &with;
        }
    }
    text
}
