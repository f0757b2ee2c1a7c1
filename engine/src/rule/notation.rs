//! Rules that are spelled out: B/S and S/B, Generations, MAP and Wolfram, and two that alternate.

use base64::Engine as _;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::conditions::{self, Neighbours, Table};
use super::hensel::{CENTRE, E, N, NE, NW, S, SE, SW, W};
use super::{Definition, Dynamics, Lattice, catagolue};

/// What a notation says.
pub(super) struct Spelled {
    /// The canonical spelling.
    pub(super) name: String,
    /// For even and odd generations, with B0 emulated.
    pub(super) tables: [Table; 2],
    pub(super) states: u16,
    pub(super) neighbours: Neighbours,
    /// Whether cells are born on no neighbours and then die again.
    pub(super) strobes: bool,
    births_on_none: bool,
}

impl Spelled {
    fn new(name: String, table: Table, states: u16, neighbours: Neighbours) -> Spelled {
        Spelled {
            name,
            tables: emulate_b0(table),
            states,
            neighbours,
            strobes: table[0] && !table[511],
            births_on_none: table[0],
        }
    }

    pub(super) fn definition(self) -> Definition {
        let (tables, states) = (Box::new(self.tables), self.states);
        let mut definition = Definition::new(self.name, Dynamics::Bits { tables, states });
        definition.flashes = self.strobes;
        if self.neighbours == Neighbours::Hexagonal {
            definition.appearance.lattice = Lattice::Hexagonal;
        }
        definition
    }

    /// The rule that follows this one in even generations, and `odd` in the others.
    pub(super) fn alternating_with(self, odd: Spelled) -> Result<Spelled, String> {
        if self.births_on_none || odd.births_on_none {
            return Err("rules that alternate cannot have birth on 0 neighbours".into());
        }
        if (self.states, self.neighbours) != (odd.states, odd.neighbours) {
            return Err("rules that alternate need the same states and neighbourhood".into());
        }
        Ok(Spelled {
            name: format!("{}|{}", self.name, odd.name),
            tables: [self.tables[0], odd.tables[0]],
            ..self
        })
    }
}

/// Reads a rule without its grid suffix. The error is the cause alone.
pub(super) fn parse(text: &str) -> Result<Definition, String> {
    read(text, false).map(Spelled::definition)
}

/// Reads one rule that does not alternate with another. `marked` is whether a suffix such as
/// `History` followed it.
pub(super) fn read(text: &str, marked: bool) -> Result<Spelled, String> {
    let text: String = text.split_whitespace().collect();
    let lower = text.to_ascii_lowercase();
    let spelled = if lower.starts_with("map") {
        parse_map(&text[3..], marked)?
    } else if let Some(number) = lower.strip_prefix('w') {
        parse_wolfram(number)?
    } else if lower == "life" {
        // Golly ships a Life.rule, which must not take Life off the bit-parallel path.
        parse_counts("b3/s23")?
    } else {
        parse_counts(&lower)?
    };
    if spelled.states > 2 && spelled.births_on_none {
        return Err("a Generations rule cannot have birth on 0 neighbours".into());
    }
    Ok(spelled)
}

/// Whether `text` is Generations with birth on no neighbours, which lifelib runs.
pub(super) fn is_generations_with_b0(text: &str) -> bool {
    let reordered = catagolue::generations(text);
    parse_counts(reordered.as_deref().unwrap_or(text))
        .is_ok_and(|spelled| spelled.states > 2 && spelled.births_on_none)
}

/// Whether `text` was probably meant as notation rather than as a name.
pub(super) fn resembles(text: &str) -> bool {
    let after_letter = text.strip_prefix(['b', 'B', 's', 'S', 'w', 'W']);
    text.is_empty()
        || text.contains(['/', '|'])
        || catagolue::generations(text).is_some()
        || text.starts_with("MAP")
        || (after_letter.unwrap_or(text)).starts_with(|c: char| c.is_ascii_digit())
}

/// The tables for even and odd generations, under which the background stays dead.
///
/// With B0 the true background comes alive. If it then stays alive, the stored cells are the true
/// ones inverted. If it dies again, they are inverted in odd generations only.
fn emulate_b0(table: Table) -> [Table; 2] {
    let inverted = |input: usize, output: bool| std::array::from_fn(|i| table[i ^ input] ^ output);
    match (table[0], table[511]) {
        (false, _) => [table; 2],
        (true, true) => [inverted(511, true); 2],
        (true, false) => [inverted(0, true), inverted(511, false)],
    }
}

/// Wolfram's one-dimensional rules: each row grows the next one below it, and no cell dies.
fn parse_wolfram(number: &str) -> Result<Spelled, String> {
    match number.parse::<u8>() {
        Ok(number) if number % 2 == 0 => {
            let table = std::array::from_fn(|i| i & CENTRE != 0 || number >> (i >> 6) & 1 != 0);
            Ok(Spelled::new(
                format!("W{number}"),
                table,
                2,
                Neighbours::Moore,
            ))
        }
        _ => Err("a Wolfram rule is W and an even number from 0 to 254".into()),
    }
}

/// The cells of a `MAP`'s index, from its high bit down.
fn map_order(neighbours: Neighbours, many_states: bool) -> &'static [usize] {
    match (neighbours, many_states) {
        (Neighbours::Moore, _) => &[NW, N, NE, W, CENTRE, E, SW, S, SE],
        // With two states, Golly reads the hexagon's bottom row first.
        (Neighbours::Hexagonal, false) => &[S, SE, W, CENTRE, E, NW, N],
        (Neighbours::Hexagonal, true) => &[NW, N, W, CENTRE, E, S, SE],
        (Neighbours::VonNeumann, _) => &[N, W, CENTRE, E, S],
    }
}

/// A hexagonal `MAP` of two states, in the order that it has when a suffix such as `History` is
/// added or taken away. Any other spelling is as it was.
pub(super) fn with_other_map_order(name: &str) -> String {
    let digits = name.strip_prefix("MAP").filter(|digits| digits.len() == 22);
    let Some(bytes) = digits.and_then(|digits| BASE64.decode(digits).ok()) else {
        return name.into();
    };
    let mut swapped = [0; 16];
    for bit in (0..128).filter(|bit| bytes[bit / 8] << (bit % 8) & 0x80 != 0) {
        // The top and the bottom row change places.
        let to = bit >> 5 | bit & 0b11100 | (bit & 3) << 5;
        swapped[to / 8] |= 0x80 >> (to % 8);
    }
    format!("MAP{}", BASE64.encode(swapped))
}

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_encode_padding(false)
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

fn parse_map(text: &str, marked: bool) -> Result<Spelled, String> {
    use Neighbours::{Hexagonal, Moore, VonNeumann};
    let wrong_length = || "MAP takes 86, 22 or 6 base64 characters".to_string();
    // A slash is also a base64 digit, so only the length tells where a count of states starts.
    let (length, neighbours) = [(86, Moore), (22, Hexagonal), (6, VonNeumann)]
        .into_iter()
        .find(|&(length, _)| text.is_char_boundary(length))
        .ok_or_else(wrong_length)?;
    let (digits, rest) = text.split_at(length);
    let states = match rest.trim_start_matches('=') {
        "" => 2,
        rest => parse_states(rest.strip_prefix('/').ok_or_else(wrong_length)?)?,
    };
    if let Some(c) = (digits.chars()).find(|&c| !c.is_ascii_alphanumeric() && !"+/".contains(c)) {
        return Err(format!("{c:?} is not a base64 character"));
    }
    let bytes = BASE64.decode(digits).map_err(|error| error.to_string())?;
    let generations = rest.contains('/');
    let order = map_order(neighbours, generations || marked);
    let table = std::array::from_fn(|cells| {
        let bit = (order.iter()).fold(0, |index, cell| 2 * index + usize::from(cells & cell != 0));
        bytes[bit / 8] << (bit % 8) & 0x80 != 0
    });
    let name = match generations {
        false => format!("MAP{digits}"),
        true => format!("MAP{digits}/{states}"),
    };
    Ok(Spelled::new(name, table, states, neighbours))
}

fn parse_states(text: &str) -> Result<u16, String> {
    if let Some(c) = text.chars().find(|c| !c.is_ascii_digit()) {
        return Err(format!("unexpected {c:?} in the number of states"));
    }
    match text.parse() {
        Ok(states @ 2..=256) => Ok(states),
        _ => Err("the number of states must be from 2 to 256".into()),
    }
}

/// Reads the notations that list neighbour counts. `text` is in lower case.
fn parse_counts(text: &str) -> Result<Spelled, String> {
    let (neighbours, suffix) = match text.chars().last() {
        Some('h') => (Neighbours::Hexagonal, "H"),
        Some('v') => (Neighbours::VonNeumann, "V"),
        Some(_) => (Neighbours::Moore, ""),
        None => return Err("it is empty".into()),
    };
    let (birth, survival, states) = split_fields(&text[..text.len() - suffix.len()])?;
    let halves = [
        conditions::parse(birth, neighbours)?,
        conditions::parse(survival, neighbours)?,
    ];
    let cells = neighbours.cells();
    let table = std::array::from_fn(|i| halves[usize::from(i & CENTRE != 0)][i & cells]);
    let [birth, survival] = halves.map(|half| conditions::spell(&half, neighbours));
    let name = match states {
        2 => format!("B{birth}/S{survival}{suffix}"),
        _ => format!("{survival}/{birth}/{states}{suffix}"),
    };
    Ok(Spelled::new(name, table, states, neighbours))
}

/// The birth conditions, the survival conditions and the number of states.
pub(super) fn split_fields(text: &str) -> Result<(&str, &str, u16), String> {
    let mut fields = Vec::new();
    for mut part in text.split(['/', '_']) {
        // A B or an S starts a field even with no slash before it.
        while let Some((at, _)) = part.match_indices(['b', 's']).find(|&(at, _)| at > 0) {
            fields.push(&part[..at]);
            part = &part[at..];
        }
        fields.push(part);
    }
    let (first, second, states) = match fields[..] {
        [only] if only.starts_with(['b', 's']) => (only, "", 2),
        [_] => return Err("expected B and S, as in B3/S23".into()),
        [first, second] => (first, second, 2),
        [first, second, states] => {
            let states = states.strip_prefix(['c', 'g']).unwrap_or(states);
            (first, second, parse_states(states)?)
        }
        _ => return Err("it has more than three parts".into()),
    };
    let (birth, survival) = match first.starts_with('b') || second.starts_with('s') {
        true => (first, second),
        false => (second, first),
    };
    Ok((
        birth.strip_prefix('b').unwrap_or(birth),
        survival.strip_prefix('s').unwrap_or(survival),
        states,
    ))
}
