//! The rules of MCell's families, in the notations that we run.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

/// How two rule tables that MCell's users built on begin: Life with a history, and plain Life.
const HISTORY_TABLE: &str = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2";
const LIFE_TABLE: &str = "1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1";

/// Weighted Life's names for the nine cells, in reading order.
const PLACES: [&str; 9] = ["NW", "NN", "NE", "WW", "ME", "EE", "SW", "SS", "SE"];

/// What the letters of a file's cells stand for.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Letters {
    #[default]
    States,
    /// History with marked cells, which numbers its states 8, 3 and 5 where we have 4, 5 and 3.
    MarkedHistory,
    /// Under Margolus, any letter but A is a wall.
    Walls,
}

/// The rule that `#GAME` and `#RULE` name, or why there is none.
pub(super) fn translate(game: &str, rule: &str) -> Result<(String, Letters), String> {
    if let Some(rest) = rule.strip_prefix(HISTORY_TABLE) {
        let letters = if rest.starts_with(',') {
            Letters::MarkedHistory
        } else {
            Letters::States
        };
        return Ok(("LifeHistory".into(), letters));
    }
    let tidy = rule.replace(' ', "").to_ascii_uppercase();
    let ours = match game.to_ascii_lowercase().as_str() {
        _ if rule.starts_with(LIFE_TABLE) => Some("B3/S23".into()),
        "life" | "generations" | "larger than life" => Some(rule.into()),
        "margolus" => return Ok((rule.into(), Letters::Walls)),
        "vote" | "vote for life" => vote(&tidy),
        "weighted life" => weighted_life(&tidy),
        "weighted generations" => weighted_generations(&tidy),
        _ => {
            return Err(format!(
                "MCell's {game:.40?} family of rules is not supported"
            ));
        }
    };
    let flaw = || format!("MCell's {game:.40?} family has no rule {rule:.80?}");
    Ok((ours.ok_or_else(flaw)?, Letters::States))
}

/// `56789`: the counts, of nine cells, at which the middle one lives.
fn vote(rule: &str) -> Option<String> {
    let counts: Vec<u32> = (rule.chars().filter(|c| !",/".contains(*c)))
        .map(|c| c.to_digit(10))
        .collect::<Option<_>>()?;
    let list = |own: u32| -> String {
        let lives = (0..9).filter(|others| counts.contains(&(others + own)));
        lives.map(|others| others.to_string()).collect()
    };
    Some(format!("B{}/S{}", list(0), list(1)))
}

/// `NW1,NN2,...,HI0,RS3,RB4`: a weight for each cell, the states, and the sums that give life.
/// A negative sum counts as 0, which only a `MAP` can say.
fn weighted_life(rule: &str) -> Option<String> {
    let (mut weights, mut states) = ([1, 1, 1, 1, 0, 1, 1, 1, 1], 2);
    let (mut births, mut survivals) = (Vec::new(), Vec::new());
    for field in rule.split(',').filter(|field| !field.is_empty()) {
        let (key, value) = field.split_at_checked(2)?;
        let value = i32::from(value.parse::<i16>().ok()?);
        match key {
            "HI" => states = value,
            // MCell ignores RB0.
            "RB" => births.extend(Some(value).filter(|&sum| sum > 0)),
            "RS" => survivals.push(value),
            _ => weights[PLACES.iter().position(|&place| place == key)?] = value,
        }
    }
    let mut table = [0u8; 64];
    for index in 0..512 {
        let live = (0..9).filter(|place| index >> (8 - place) & 1 == 1);
        let sum = live.map(|place| weights[place]).sum::<i32>().max(0);
        let sums = if index & 16 == 0 { &births } else { &survivals };
        table[index / 8] |= u8::from(sums.contains(&sum)) << (7 - index % 8);
    }
    let map = format!("MAP{}", STANDARD_NO_PAD.encode(table));
    Some(if states > 2 {
        format!("{map}/{states}")
    } else {
        map
    })
}

/// `WeightedGen,C4,SW0;2;0;1,PW1;1;1;1;1;1;1;1,RS6;7,RB4`: a neighbour counts as the weight of its
/// state times that of its place.
fn weighted_generations(rule: &str) -> Option<String> {
    let list = |key: &str| -> Option<Vec<u32>> {
        let field = rule.split(',').find_map(|field| field.strip_prefix(key));
        let numbers = field
            .unwrap_or_default()
            .split(';')
            .filter(|n| !n.is_empty());
        numbers
            .map(|number| number.parse::<u16>().ok().map(u32::from))
            .collect()
    };
    let states = *list("C")?
        .first()
        .filter(|&&states| (2..=256).contains(&states))?;
    let (mut by_state, mut by_place) = (list("SW")?, list("PW")?);
    by_state.resize(states as usize, 0);
    by_place.resize(8, 1);
    by_place.insert(4, 0);
    let heaviest = *by_state.iter().max().filter(|&&weight| weight < 16)?;
    by_place.iter().max().filter(|&&weight| weight < 128)?;
    let most = heaviest * by_place.iter().sum::<u32>();
    let sums = |key| -> Option<String> {
        let possible = list(key)?.into_iter().filter(|&sum| sum <= most);
        Some(
            possible
                .map(|sum| sum.to_string())
                .collect::<Vec<_>>()
                .join(","),
        )
    };
    let by_place: String = by_place
        .iter()
        .map(|weight| format!("{weight:02x}"))
        .collect();
    let by_state: String = by_state
        .iter()
        .map(|weight| format!("{weight:x}"))
        .collect();
    let (survivals, births) = (sums("RS")?, sums("RB")?);
    Some(format!(
        "R1,C{states},S{survivals},B{births},NW{by_place},{by_state}"
    ))
}
