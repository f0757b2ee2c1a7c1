//! The spellings of Larger than Life, and of its superset "higher-range outer totalistic" (HROT).
//!
//! All text here is in upper case, with no blanks.

use super::neighbourhood::Neighbourhood;
use super::{Ranged, SumRule, Sums};
use crate::rule::{Definition, Lattice};

const MAX_RANGE: i64 = 500;
/// A triangular neighbourhood is twice as wide as its range.
const MAX_TRIANGULAR_RANGE: i64 = MAX_RANGE / 2;
const MAX_GAUSSIAN_RANGE: i64 = 50;

/// What every spelling says.
struct Fields<'a> {
    range: i64,
    states: i64,
    /// Whether a cell counts itself, in the spellings that say.
    middle: Option<i64>,
    survival: Vec<(i64, i64)>,
    birth: Vec<(i64, i64)>,
    /// What follows the `N`.
    neighbourhood: &'a str,
}

pub(super) fn parse(text: &str) -> Option<Result<Definition, String>> {
    let fields = evans(text)
        .or_else(|| catagolue(text))
        .map(Ok)
        .or_else(|| {
            let mut rest = Cursor(text);
            let range = rest.number_after("R").ok()?;
            rest.0.starts_with(',').then(|| lettered(range, rest))
        })?;
    Some(fields.and_then(define))
}

/// The text that is still to be read.
struct Cursor<'a>(&'a str);

impl Cursor<'_> {
    fn skip(&mut self, prefix: &str) -> bool {
        let rest = self.0.strip_prefix(prefix);
        self.0 = rest.unwrap_or(self.0);
        rest.is_some()
    }

    fn expected(&self, what: &str) -> String {
        match self.0.chars().next() {
            Some(found) => format!("expected {what}, but found {found:?}"),
            None => format!("expected {what} at the end"),
        }
    }

    fn expect(&mut self, prefix: &str) -> Result<(), String> {
        match self.skip(prefix) {
            true => Ok(()),
            false => Err(self.expected(&format!("{prefix:?}"))),
        }
    }

    fn number_after(&mut self, prefix: &str) -> Result<i64, String> {
        self.expect(prefix)?;
        let rest = self.0.trim_start_matches(|c: char| c.is_ascii_digit());
        let digits = &self.0[..self.0.len() - rest.len()];
        if digits.is_empty() {
            return Err(self.expected("a number"));
        }
        self.0 = rest;
        // Every limit is far lower, so a number that overflows is refused all the same.
        Ok(digits.parse().unwrap_or(u32::MAX).into())
    }

    fn pair(&mut self, before: &str, between: &str) -> Result<Vec<(i64, i64)>, String> {
        Ok(vec![(
            self.number_after(before)?,
            self.number_after(between)?,
        )])
    }

    /// Numbers and ranges, as in `2,4-6`, and the comma after them unless the text ends.
    fn list(&mut self, letter: &str) -> Result<Vec<(i64, i64)>, String> {
        self.expect(letter)?;
        let mut runs = Vec::new();
        while self.0.starts_with(|c: char| c.is_ascii_digit()) {
            let first = self.number_after("")?;
            runs.push(match self.0.starts_with('-') {
                true => (first, self.number_after("-")?),
                false => (first, first),
            });
            if !self.0.is_empty() {
                self.expect(",")?;
            }
        }
        if runs.is_empty() && !self.0.is_empty() {
            self.expect(",")?;
        }
        Ok(runs)
    }
}

/// Kellie Evans's spelling: `5,34,45,34,58`.
fn evans(text: &str) -> Option<Fields<'_>> {
    bare(Cursor(text), 2, ["", ",", ",", ",", ","])
}

/// Catagolue's spelling: `R5B34T45S34T58`, after `G4` if there are four states.
fn catagolue(text: &str) -> Option<Fields<'_>> {
    let mut rest = Cursor(text);
    let states = rest.number_after("G").unwrap_or(2);
    bare(rest, states, ["R", "B", "T", "S", "T"])
}

/// The five numbers of a rule on a square that counts its middle, each after its mark.
fn bare<'a>(mut rest: Cursor<'a>, states: i64, marks: [&str; 5]) -> Option<Fields<'a>> {
    let fields = Fields {
        range: rest.number_after(marks[0]).ok()?,
        states,
        middle: Some(1),
        birth: rest.pair(marks[1], marks[2]).ok()?,
        survival: rest.pair(marks[3], marks[4]).ok()?,
        neighbourhood: "M",
    };
    rest.0.is_empty().then_some(fields)
}

/// What follows the range in `R5,C0,M1,S34..58,B34..45,NM` or in `R5,C2,S33-57,B34-45`.
fn lettered(range: i64, mut rest: Cursor<'_>) -> Result<Fields<'_>, String> {
    let states = rest.number_after(",C")?;
    rest.expect(",")?;
    let (middle, survival, birth);
    if rest.0.starts_with('M') {
        middle = Some(rest.number_after("M")?);
        (survival, birth) = (rest.pair(",S", "..")?, rest.pair(",B", "..")?);
        rest.skip(",");
    } else {
        (middle, survival, birth) = (None, rest.list("S")?, rest.list("B")?);
    }
    if rest.0.is_empty() {
        rest.0 = "NM";
    }
    rest.expect("N")?;
    Ok(Fields {
        range,
        states,
        middle,
        survival,
        birth,
        neighbourhood: rest.0,
    })
}

fn define(fields: Fields) -> Result<Definition, String> {
    let (range, middle) = (fields.range, fields.middle.unwrap_or(0));
    let mut text = fields.neighbourhood.chars();
    let letter = text.next().ok_or("expected a neighbourhood after the N")?;
    let most = match letter {
        'L' => MAX_TRIANGULAR_RANGE,
        'G' => MAX_GAUSSIAN_RANGE,
        _ => MAX_RANGE,
    };
    if !(1..=most).contains(&range) {
        return Err(format!("the range must be from 1 to {most}"));
    } else if fields.states > 256 {
        return Err("the number of states must be at most 256".into());
    } else if middle > 1 {
        return Err("M must be 0 or 1".into());
    }
    let states = fields.states.max(2) as u16;
    let (shape, values, lattice) = neighbourhood(letter, text.as_str(), range, states)?;

    // A weighted or Gaussian count is the whole sum. The others leave the middle out, or add 1.
    let (positive, centre) = (shape.totals().0, shape.weight(0, 0));
    let heaviest = values.iter().flatten().max().map_or(1, |&v| v.into());
    let (highest, own) = match letter {
        'W' => (positive * heaviest, 0),
        'G' => (positive, -middle),
        _ => (positive - centre, centre - middle),
    };
    let checked = |what: &str, runs: &[(i64, i64)], lowest: i64| {
        let highest = highest + middle;
        match runs
            .iter()
            .find(|r| r.0 < lowest || r.0 > r.1 || r.1 > highest)
        {
            Some((first, last)) if first > last => {
                Err(format!("the {what} counts {first} to {last} run backwards"))
            }
            Some(_) => Err(format!("{what} counts must be from {lowest} to {highest}")),
            None => Ok(Sums::new(runs.iter().copied())),
        }
    };
    let survival = checked("survival", &fields.survival, middle)?;
    let birth = checked("birth", &fields.birth, 0)?;
    let name = spell(&fields, &survival, &birth);
    let mut rule = SumRule::new(shape, states, values, [birth, survival.plus(own)])?;
    rule.is_gollys = true;
    Ok(super::define(name, Ranged::Sums(Box::new(rule)), lattice))
}

/// Golly's spelling, which keeps the notation but turns the bare ones into the one with an `M`.
fn spell(fields: &Fields, survival: &Sums, birth: &Sums) -> String {
    let [survival, birth] = [survival, birth].map(|sums| {
        let runs = sums.runs().iter().map(|(first, last)| match fields.middle {
            Some(_) => format!("{first}..{last}"),
            None if first == last => first.to_string(),
            None => format!("{first}-{last}"),
        });
        Vec::from_iter(runs).join(",")
    });
    let states = if fields.states > 2 { fields.states } else { 0 };
    let start = format!("R{},C{states}", fields.range);
    match (fields.middle, fields.neighbourhood) {
        (Some(middle), shape) => format!("{start},M{middle},S{survival},B{birth},N{shape}"),
        (None, "M") => format!("{start},S{survival},B{birth}"),
        (None, shape) => format!("{start},S{survival},B{birth},N{shape}"),
    }
}

/// The weights, the states' values and the lattice that `letter` and the `text` after it give.
fn neighbourhood(
    letter: char,
    text: &str,
    range: i64,
    states: u16,
) -> Result<(Neighbourhood, Option<Vec<i8>>, Lattice), String> {
    if !matches!(letter, '@' | 'W') {
        let shape = Neighbourhood::named(letter, range)
            .ok_or_else(|| format!("{letter:?} is not a neighbourhood"))?;
        let lattice = match letter {
            'H' | 'A' | '3' => Lattice::Hexagonal,
            'L' => Lattice::Triangular,
            _ => Lattice::Square,
        };
        return match text.chars().next() {
            Some(extra) => Err(format!("unexpected {extra:?} after the neighbourhood")),
            None => Ok((shape, None, lattice)),
        };
    }
    let (text, lattice) = match (text.strip_suffix('H'), text.strip_suffix('L')) {
        (Some(text), _) => (text, Lattice::Hexagonal),
        (_, Some(text)) => (text, Lattice::Triangular),
        _ => (text, Lattice::Square),
    };
    let (text, values) = match text.split_once(',') {
        Some((text, values)) if letter == 'W' => (text, Some(hexadecimal(values)?)),
        _ => (text, None),
    };
    if values.as_ref().is_some_and(|v| v.len() != states.into()) {
        return Err(format!("expected a weight for each of the {states} states"));
    }
    let cells = (2 * range as usize + 1).pow(2);
    let weights = weights(letter, &hexadecimal(text)?, cells)?;
    let shape = Neighbourhood::listed([range; 2], weights, lattice == Lattice::Triangular);
    Ok((shape, values, lattice))
}

fn weights(letter: char, digits: &[i8], cells: usize) -> Result<Vec<i16>, String> {
    let signed = |value: i16, sign: i16| if value < sign { value } else { sign - value };
    let found = digits.len();
    match letter {
        '@' if found == cells / 4 => {
            let bits = |&digit: &i8| [3, 2, 1, 0].map(|bit| i16::from(digit >> bit & 1));
            let mut weights = Vec::from_iter(digits.iter().flat_map(bits));
            weights.insert(cells / 2, 0);
            Ok(weights)
        }
        '@' => Err(format!("N@ takes {} digits here, not {found}", cells / 4)),
        _ if found == cells => Ok(digits.iter().map(|&d| signed(d.into(), 0x8)).collect()),
        _ if found == 2 * cells => Ok((digits.chunks(2))
            .map(|pair| signed(16 * i16::from(pair[0]) + i16::from(pair[1]), 0x80))
            .collect()),
        _ => Err(format!(
            "NW takes {cells} or {} digits here, not {found}",
            2 * cells
        )),
    }
}

fn hexadecimal(text: &str) -> Result<Vec<i8>, String> {
    let digit = |c: char| match c.to_digit(16) {
        Some(digit) => Ok(digit as i8),
        None => Err(format!("{c:?} is not a hexadecimal digit")),
    };
    text.chars().map(digit).collect()
}
