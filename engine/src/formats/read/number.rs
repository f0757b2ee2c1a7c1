//! Whole numbers of any size, up to a limit.

use num_bigint::{BigInt, BigUint};

use super::{fault::Fault, text::words};

/// Digits in a position or a generation. Parsing is quadratic, and this many take a moment.
const MAX_DIGITS: usize = 110_000;

/// Digits that always fit a `u64` or an `i64`, with room to add.
pub(super) const SMALL_DIGITS: usize = 18;

pub(super) fn is_integer(word: &[u8]) -> bool {
    let digits = unsigned(word);
    !digits.is_empty() && digits.iter().all(u8::is_ascii_digit)
}

fn unsigned(word: &[u8]) -> &[u8] {
    word.strip_prefix(b"-")
        .or_else(|| word.strip_prefix(b"+"))
        .unwrap_or(word)
}

/// Parses `word`, which is `what` on the line that holds byte `at`.
pub(super) fn integer(word: &[u8], what: &str, at: usize) -> Result<BigInt, Fault> {
    let not_a_number = || {
        let start = String::from_utf8_lossy(&word[..word.len().min(20)]);
        Fault::at(at, format!("{what} must be a whole number, not {start:?}"))
    };
    let digits = unsigned(word);
    if !is_integer(word) {
        return Err(not_a_number());
    }
    let size = if digits.len() <= SMALL_DIGITS {
        digits
            .iter()
            .fold(0, |n: u64, digit| n * 10 + u64::from(digit - b'0'))
            .into()
    } else if digits.len() <= MAX_DIGITS {
        BigInt::parse_bytes(digits, 10).ok_or_else(not_a_number)?
    } else {
        return Err(Fault::at(
            at,
            format!("{what} has more than the limit of {MAX_DIGITS} digits"),
        ));
    };
    Ok(if word[0] == b'-' { -size } else { size })
}

/// A generation count, which people write with commas or spaces.
pub(super) fn generation(text: &[u8], at: usize) -> Result<BigUint, Fault> {
    // Enough for a sign and one digit too many.
    let digits: Vec<u8> = words(text)
        .flatten()
        .copied()
        .take(MAX_DIGITS + 2)
        .collect();
    BigUint::try_from(integer(&digits, "the generation", at)?)
        .map_err(|_| Fault::at(at, "the generation cannot be negative"))
}

/// A run's `count` with more `digits` behind it, in a format whose boards are small.
pub(super) fn with_digits(count: u32, digits: &[u8], at: usize) -> Result<u32, Fault> {
    let append = |count: u32, digit: &u8| count.checked_mul(10)?.checked_add((digit - b'0').into());
    (digits.iter().try_fold(count, append))
        .ok_or_else(|| Fault::at(at, "a run is longer than any board"))
}
