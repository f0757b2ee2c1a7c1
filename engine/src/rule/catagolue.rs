//! Catagolue's spellings, rewritten as Golly's.

/// The number of states in a leading `g4`, which may be empty, and the rest.
fn split_states(text: &str) -> (&str, &str) {
    let Some(text) = text.strip_prefix(['g', 'G']) else {
        return ("", text);
    };
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// `g4b2s345` or `G4/B2/S345`, with its number of states at the end.
pub(super) fn generations(text: &str) -> Option<String> {
    let (states, rest) = split_states(text);
    let rest = rest.trim_start_matches('/');
    let counts = rest.trim_end_matches(['h', 'H', 'v', 'V']);
    (!states.is_empty() && rest.starts_with(['b', 'B', 's', 'S']))
        .then(|| format!("{counts}/{states}{}", &rest[counts.len()..]))
}

/// `r2b000008s03ff00` as HROT. Each hexadecimal number has a bit for each count, from 1 in its low
/// bit. A final `z` is survival on 0.
pub(super) fn higher_range(text: &str) -> Option<String> {
    let text = text.to_ascii_lowercase();
    let (states, rest) = split_states(&text);
    let (range, rest) = rest.strip_prefix('r')?.split_once('b')?;
    let (birth, survival) = rest.split_once('s')?;
    let range = usize::from(range.parse::<u8>().ok()?);
    let list = |digits: &str, zero: bool| {
        let mut counts = Vec::from_iter(zero.then_some(0));
        for (place, digit) in digits.chars().rev().enumerate() {
            let bits = digit.to_digit(16)?;
            counts.extend(
                (0..4)
                    .filter(|bit| bits >> bit & 1 == 1)
                    .map(|bit| 4 * place + bit + 1),
            );
        }
        let counts: Vec<String> = counts.iter().map(usize::to_string).collect();
        (digits.len() == range * (range + 1)).then(|| counts.join(","))
    };
    let without_zero = survival.strip_suffix('z');
    let survival = list(without_zero.unwrap_or(survival), without_zero.is_some())?;
    let states = if states.is_empty() { "2" } else { states };
    Some(format!(
        "R{range},C{states},S{survival},B{}",
        list(birth, false)?
    ))
}
