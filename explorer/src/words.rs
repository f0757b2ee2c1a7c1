//! Numbers of any size, and other people's text, as they are shown.

use std::f64::consts::LOG10_2;
use std::path::Path;

use hashlife_engine::{BigInt, BigUint, Point};
use hashlife_picture::internal::log2;
use num_traits::Signed;

pub use hashlife_picture::internal::{grouped, plain};

/// Numbers of up to this many bits, about fifteen digits, are shown in full.
const EXACT_BITS: u64 = 49;

/// `1,234`, or when that would be long `2^100`, `2^100+5` or `≈1.235e58`.
pub fn count(number: &BigUint) -> String {
    if number.bits() <= EXACT_BITS {
        return grouped(number);
    }
    let power = number.bits() - 1;
    match number - (BigUint::from(1u32) << power) {
        rest if rest.bits() == 0 => format!("2^{power}"),
        rest if rest.bits() <= 20 => format!("2^{power}+{rest}"),
        _ => format!("≈{}", magnitude(log2(number))),
    }
}

/// The number whose base-2 logarithm is given, to the nearest whole or four figures.
pub fn magnitude(log2: f64) -> String {
    if log2 < 40.0 {
        return grouped(format!("{:.0}", log2.exp2()));
    }
    // The nudge keeps 9.9996 from being shown as 10.000.
    let exponent = (log2 * LOG10_2 + 2.2e-5).floor();
    format!("{:.3}e{exponent}", 10f64.powf(log2 * LOG10_2 - exponent))
}

/// A coordinate: plain digits, since a comma separates it from the other. A long one keeps its last
/// digits, as in `-7.92…407e28`, so that neighbouring cells still differ.
pub fn coordinate(number: &BigInt) -> String {
    let sign = if number.is_negative() { "-" } else { "" };
    let size = number.magnitude();
    if size.bits() <= EXACT_BITS {
        return number.to_string();
    }
    // Only the first digits are wanted, and writing out all of them costs their square.
    let dropped = ((size.bits() as f64 * LOG10_2) as u32).saturating_sub(8);
    let first = (size / BigUint::from(10u32).pow(dropped)).to_string();
    let exponent = dropped as usize + first.len() - 1;
    format!(
        "{sign}{}.{}…{:03}e{exponent}",
        &first[..1],
        &first[1..3],
        size % 1000u32
    )
}

/// A cell's position.
pub fn cell(cell: &Point) -> String {
    format!("{}, {}", coordinate(&cell.x), coordinate(&cell.y))
}

/// A count as it could be typed.
pub fn typed(number: &BigUint) -> String {
    match number.bits() {
        bits if bits > 20 && number.count_ones() == 1 => format!("2^{}", bits - 1),
        _ => number.to_string(),
    }
}

/// A zoom as `8 px/cell` or `2^40 cells/px`.
pub fn scale(zoom: f64) -> String {
    match zoom.round() as i64 {
        0.. => format!("{:.0} px/cell", zoom.exp2()),
        zoom @ -9..0 => format!("{} cells/px", 1 << -zoom),
        zoom => format!("2^{} cells/px", -zoom),
    }
}

/// The last part of a path.
pub fn file_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or(path.as_os_str());
    plain(&name.to_string_lossy())
}

/// `text` with a capital, unless it starts with a name such as a file's.
pub fn sentence(text: &str) -> String {
    let mut text = text.to_owned();
    let first_word = text.split(' ').next().unwrap_or_default();
    if !first_word.is_empty()
        && first_word
            .trim_end_matches(':')
            .bytes()
            .all(|byte| byte.is_ascii_lowercase())
    {
        text[..1].make_ascii_uppercase();
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_exact_or_marked_as_approximate() {
        let power = |base: u32, exponent| BigUint::from(base).pow(exponent);
        assert_eq!(count(&0u32.into()), "0");
        assert_eq!(count(&1_234_567u32.into()), "1,234,567");
        assert_eq!(count(&power(2, 100)), "2^100");
        assert_eq!(count(&(power(2, 100) + 5u32)), "2^100+5");
        assert_eq!(count(&power(10, 30)), "≈1.000e30");
        assert_eq!(count(&(power(10, 600) * 1234u32)), "≈1.234e603");
    }

    #[test]
    fn far_coordinates_keep_their_first_and_last_digits() {
        let power = |base: u32, exponent| BigInt::from(base).pow(exponent);
        assert_eq!(coordinate(&(-1_234_567).into()), "-1234567");
        assert_eq!(coordinate(&-(power(2, 96) + 71u32)), "-7.92…407e28");
        assert_eq!(coordinate(&(power(10, 300) - 1u32)), "9.99…999e299");
        assert_eq!(coordinate(&(power(10, 300) + 5u32)), "1.00…005e300");
    }
}
